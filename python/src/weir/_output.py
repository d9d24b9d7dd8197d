"""What a filter gives."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from ._channel import Exchange
from ._errors import Error
from ._filter import Declaration
from ._frame import Frame
from ._values import encode_all, number


class Output:
    """Takes a filter's results. They count only if the filter returns without an exception.

    A value may be None, or a NumPy scalar or array. NaN and infinity become null, and a time needs a time zone.
    """

    # With these, out.mean = 1.5 is an error.
    __slots__ = ("_declaration", "_exchange")

    def __init__(self, exchange: Exchange, declaration: Declaration) -> None:
        self._exchange = exchange
        self._declaration = declaration

    def columns(self, /, **values: object) -> None:
        """Sets columns of the granule. One that is never set is null."""
        self._exchange.tell({"type": "columns", "values": encode_all(values, self._declaration.columns, "columns")})

    def row(self, /, **values: object) -> None:
        """Adds a row to the filter's table."""
        if not self._declaration.rows:
            raise Error("out.row needs @weir.filter(rows={...}).")
        self._exchange.tell({"type": "row", "values": encode_all(values, self._declaration.rows, "rows")})

    def blob(self, name: str, data: object) -> None:
        """Adds a derived blob. `data` is bytes-like, or text, which is stored as UTF-8."""
        payload = data.encode() if isinstance(data, str) else _bytes(data, "bytes or text")
        self._exchange.tell({"type": "blob", "name": _text(name, "name")}, payload)

    def detection(
        self, frame: Frame, label: str, confidence: float, x: float, y: float, width: float, height: float
    ) -> None:
        """Adds an object to a frame. Its box is in pixels of the upright original, from the top left."""
        if not self._declaration.detections:
            raise Error("out.detection needs @weir.filter(detections=True).")
        given = {"confidence": confidence, "x": x, "y": y, "width": width, "height": height}
        numbers = {name: number(value, name) for name, value in given.items()}
        if not 0 <= numbers["confidence"] <= 1:
            raise ValueError(f"A confidence is from 0 to 1, not {confidence}.")
        self._exchange.tell(
            {"type": "detection", "index": self._index(frame), "label": _text(label, "label"), **numbers}
        )

    def replace(self, name: str, data_or_path: object) -> None:
        """In a transform, gives what takes the place of the granule's file of that name.

        That is bytes, or the Path of a file of any size, which may be deleted as soon as this returns.
        """
        if not self._declaration.replaces:
            raise Error("out.replace needs @weir.filter(replaces=True).")
        self._exchange.tell(
            {"type": "replacement", "name": _text(name, "name")},
            Path(data_or_path) if isinstance(data_or_path, os.PathLike) else _bytes(data_or_path, "bytes or a Path"),
        )

    def drop(self, name: str) -> None:
        """In a transform, leaves the still of that name out of its chunk. One that is not dropped or replaced stays."""
        if not self._declaration.replaces:
            raise Error("out.drop needs @weir.filter(replaces=True).")
        self._exchange.tell({"type": "drop", "name": _text(name, "name")})

    def reject_frame(self, frame: Frame, message: str) -> None:
        """Says that the detector failed on a still or a clip, which is then rejected and left out of its chunk."""
        if not self._declaration.detections:
            raise Error("out.reject_frame needs @weir.filter(detections=True).")
        self._exchange.tell({"type": "reject_frame", "index": self._index(frame), "message": str(message)})

    def _index(self, frame: Frame) -> int:
        if not isinstance(frame, Frame) or frame._exchange is not self._exchange:
            raise TypeError(f"Expected one of this granule's frames(), but got {frame!r}.")
        return frame._index


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"The {name} must be a str, but is {value!r}.")
    return str(value)


def _bytes(data: Any, expected: str) -> bytes:
    if isinstance(data, bytes):
        return data
    try:
        return memoryview(data).tobytes()
    except TypeError:
        raise TypeError(f"Expected {expected}, but got a {type(data).__name__}.") from None
