"""Runs a filter in a test, with no job and no Java.

The filter gets the same classes as in a job, and its results are checked against its declaration in the same way.
One thing differs: `frame.scaled` picks the nearest pixels here, so its values are not exactly those of a job.
"""

from __future__ import annotations

import os
import pickle
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from ._call import BoundFilter
from ._channel import Message
from ._errors import Error
from ._filter import Declaration
from ._frame import Detection
from ._granule import File
from ._imitation import Imitation
from ._values import decode_all, encode, listed

__all__ = ["Frame", "Result", "run"]

_START = datetime(2026, 1, 1, tzinfo=timezone.utc)


@dataclass(frozen=True)
class Frame:
    """A frame that is more than an image. By default, frames are called 0000.jpg and so on, and are a second apart."""

    image: Any
    name: str | None = None
    time: datetime | None = None
    detections: Sequence[Detection] = ()


@dataclass
class Result:
    """What a filter gave. `detections` and `rejected_frames` are by the frame's name."""

    columns: dict[str, Any] = field(default_factory=dict)
    rows: list[dict[str, Any]] = field(default_factory=list)
    blobs: dict[str, bytes] = field(default_factory=dict)
    detections: dict[str, list[Detection]] = field(default_factory=dict)
    state: dict[Any, Any] = field(default_factory=dict)
    replacements: dict[str, bytes] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    rejected_frames: dict[str, str] = field(default_factory=dict)


def run(
    function: Callable[..., object],
    /,
    *,
    frames: Iterable[Any] = (),
    files: Iterable[str | os.PathLike[str]] = (),
    options: Mapping[str, object] | None = None,
    state: Mapping[Any, Any] | None = None,
    results: Mapping[str, Result] | None = None,
    collection: str = "test",
    version: str = "1",
    id: str = "granule",
    camera: str | None = None,
    begin_time: datetime | None = None,
    end_time: datetime | None = None,
) -> Result:
    """Runs a filter on one granule, and then its check if it changed any file. Their exceptions pass through.

    Args:
        function: The filter.
        frames: Arrays of uint8, of height x width x 3, or `Frame`s. With any, the camera is by default "camera", and
            the granule's times are by default those of the first and last frame.
        files: The paths of the granule's files.
        options: The filter's options, as a workflow would give them.
        state: The camera's state, such as that of the result for the chunk before. It is not changed.
        results: The results of earlier filters by their ids, from this function or made by hand.
    """
    bound = BoundFilter(function, options or {})
    stills = [frame if isinstance(frame, Frame) else Frame(frame) for frame in frames]
    described = [_frame_message(index, still, begin_time or _START) for index, still in enumerate(stills)]
    times = [frame["time"] for frame in described] or [None]
    originals = [File(Path(file).name, Path(file).absolute()) for file in files]
    results = results or {}
    blobs = {f"{name}/{blob}": data for name, result in results.items() for blob, data in result.blobs.items()}
    granule = {
        "collection": collection,
        "version": version,
        "id": id,
        "camera": camera or ("camera" if stills else None),
        "begin_time": encode(begin_time, "time", "begin_time") or times[0],
        "end_time": encode(end_time, "time", "end_time") or times[-1],
        # Without types, the values reach the filter as they are.
        "results": {name: {"columns": result.columns, "rows": result.rows} for name, result in results.items()},
    }
    weir = Imitation(described, [still.image for still in stills], originals, blobs)
    bound.run(weir, granule, pickle.dumps(dict(state or {})))
    result = _collect(weir.given, bound.declaration, [frame["name"] for frame in described])
    if result.replacements or result.dropped:
        _check(bound, originals, result.replacements, result.dropped)
    return result


def _frame_message(index: int, frame: Frame, start: datetime) -> Message:
    return {
        "type": "frame",
        "name": frame.name or f"{index:04}.jpg",
        "time": encode(frame.time or start + timedelta(seconds=index), "time", "time"),
        "detections": [asdict(detection) for detection in frame.detections],
    }


def _collect(given: list[tuple[Message, bytes]], declaration: Declaration, frame_names: list[str]) -> Result:
    result = Result()
    for message, payload in given:
        kind = message.pop("type")
        if kind == "columns":
            result.columns.update(message["values"])
        elif kind == "row":
            result.rows.append(decode_all(message["values"], declaration.rows))
        elif kind == "blob":
            result.blobs[message["name"]] = payload
        elif kind == "detection":
            frame = frame_names[message.pop("index")]
            result.detections.setdefault(frame, []).append(Detection(**message))
        elif kind == "state":
            result.state = pickle.loads(payload)
        elif kind == "replacement":
            result.replacements[message["name"]] = payload
        elif kind == "drop":
            result.dropped.append(message["name"])
        elif kind == "reject_frame":
            result.rejected_frames[frame_names[message["index"]]] = message["message"]
    result.columns = decode_all(result.columns, declaration.columns)
    return result


def _check(bound: BoundFilter, originals: list[File], replacements: Mapping[str, bytes], dropped: list[str]) -> None:
    names = [file.name for file in originals]
    with tempfile.TemporaryDirectory() as folder:
        for name, data in replacements.items():
            if name not in names:
                raise Error(f"There is no file {name} to replace. The granule's files are: {listed(names)}.")
            Path(folder, name).write_bytes(data)
        after = [File(f.name, Path(folder, f.name)) if f.name in replacements else f for f in originals]
        bound.check(originals, [file for file in after if file.name not in dropped])
