"""What a filter reads: a granule, its files, and the results of earlier filters."""

from __future__ import annotations

import itertools
import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

from ._channel import Exchange, Message
from ._errors import Error
from ._frame import Frame
from ._values import decode_all, listed, parse_time


@dataclass(frozen=True)
class File:
    """A file of a granule. Its path lasts until the filter returns, and is only for reading."""

    name: str
    path: Path


def files_from(entries: list[Message]) -> list[File]:
    """Reads a message's list of files."""
    return [File(entry["name"], Path(entry["path"])) for entry in entries]


class Result:
    """What an earlier filter gave for this granule."""

    def __init__(self, exchange: Exchange, filter_id: str, message: Message) -> None:
        types = message.get("types") or {}
        self.columns: dict[str, Any] = decode_all(message.get("columns") or {}, types.get("columns") or {})
        self.rows: list[dict[str, Any]] = [
            decode_all(row, types.get("rows") or {}) for row in message.get("rows") or ()
        ]
        self._exchange = exchange
        self._filter_id = filter_id

    def blob(self, name: str) -> bytes:
        """Returns one of that filter's blobs, such as "worst.png", or raises `weir.Refusal` if it gave none such."""
        request = {"type": "file", "name": f"{self._filter_id}/{name}"}
        return bytes(self._exchange.fetch(request, lambda answer: bytearray(answer.get("bytes", 0))))


class _Results(dict[str, Result]):
    def __missing__(self, filter_id: str) -> NoReturn:
        raise KeyError(
            f"There is no result of {filter_id}. A filter sees those that it comes `after`, "
            f"unless their `when` did not hold. This one sees: {listed(self)}."
        )


class Granule:
    """A chunk of a camera's footage, or a satellite granule. It can be used until the filter returns.

    `camera` is None for a satellite granule, and a time is None if it is not known. `results` has the result of each
    filter that this one comes after, by its id.
    """

    def __init__(self, exchange: Exchange, message: Message, pickled_state: bytes, has_state: bool) -> None:
        self.collection: str = message["collection"]
        self.version: str = message["version"]
        self.id: str = message["id"]
        self.camera: str | None = message.get("camera")
        self.begin_time: datetime | None = parse_time(message.get("begin_time"))
        self.end_time: datetime | None = parse_time(message.get("end_time"))
        self.results: Mapping[str, Result] = _Results(
            {name: Result(exchange, name, result) for name, result in (message.get("results") or {}).items()}
        )
        self._searched: bool = message.get("detected", True)
        self._exchange = exchange
        self._files: list[File] | None = None
        self._has_state = has_state
        self._state: dict[Any, Any] = pickle.loads(pickled_state) if has_state and pickled_state else {}

    def __repr__(self) -> str:
        return f"<Granule {self.collection}/{self.version}/{self.id}>"

    def frames(self) -> Iterator[Frame]:
        """Yields the frames in order, from the first at each call. No pixels are fetched until they are used."""
        for index in itertools.count():
            answer = self._exchange.ask({"type": "frame", "index": index})
            if answer["type"] == "end":
                return
            yield Frame(self._exchange, index, answer, self._searched)

    @property
    def files(self) -> list[File]:
        """The granule's files. Weir puts them on the local disk when they are first asked for."""
        if self._files is None:
            self._files = files_from(self._exchange.ask({"type": "files"})["files"])
        return self._files

    @property
    def state(self) -> dict[Any, Any]:
        """What the filter keeps from one chunk of this camera to the next. It starts empty, and must be picklable."""
        self._require_state()
        return self._state

    @state.setter
    def state(self, state: dict[Any, Any]) -> None:
        self._require_state()
        if not isinstance(state, dict):
            raise TypeError(f"granule.state must be a dict, not a {type(state).__name__}.")
        self._state = state

    def _require_state(self) -> None:
        if not self._has_state:
            raise Error("granule.state needs @weir.filter(state=True).")
