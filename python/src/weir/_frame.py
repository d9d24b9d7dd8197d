"""A frame of a camera's chunk, whose pixels are fetched on demand."""

from __future__ import annotations

import functools
import importlib
import math
import operator
import warnings
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ._channel import Exchange, Message
from ._values import number, parse_time


@dataclass(frozen=True)
class Detection:
    """An object in a frame. Its box is in pixels of the upright original, from the top left."""

    label: str
    confidence: float
    x: float
    y: float
    width: float
    height: float


class Frame:
    """A still, or a frame of a video.

    An image is a writable NumPy array of uint8, of height x width x 3, in the order red, green and blue. Where NumPy
    cannot be imported, it is a memoryview of that shape. Asking for one raises `weir.Refusal` if Weir cannot give it.
    """

    def __init__(self, exchange: Exchange, index: int, message: Message, searched: bool) -> None:
        self.name: str = message["name"]
        self.time: datetime | None = parse_time(message.get("time"))
        self._searched = searched
        self._detections = [
            Detection(found["label"], found["confidence"], found["x"], found["y"], found["width"], found["height"])
            for found in message.get("detections") or ()
        ]
        self._exchange = exchange
        self._index = index
        self._image: Any = None

    def __repr__(self) -> str:
        return f"<Frame {self._index}: {self.name}>"

    @property
    def detections(self) -> list[Detection]:
        """What the filters that this one comes after have found in it."""
        if not self._searched and not self._detections:
            warnings.warn("frame.detections is empty, since no detector is listed under `after`.", stacklevel=2)
        return self._detections

    @property
    def image(self) -> Any:
        """The whole upright image. It is fetched once, and then kept for as long as this object is."""
        if self._image is None:
            self._image = self._fetch()
        return self._image

    def scaled(self, size: int) -> Any:
        """Returns the image, scaled so that its longer side has `size` pixels, from 1 to 8192."""
        return self._fetch(size=operator.index(size))

    def region(self, x: float, y: float, width: float, height: float) -> Any:
        """Returns a part of the image at full resolution. The box is rounded outwards, and cut to the frame."""
        x, y, width, height = number(x, "x"), number(y, "y"), number(width, "width"), number(height, "height")
        if width <= 0 or height <= 0:
            raise ValueError(f"A region needs a positive width and height, but has {width:g} x {height:g}.")
        left, top = math.floor(x), math.floor(y)
        return self._fetch(region=[left, top, math.ceil(x + width) - left, math.ceil(y + height) - top])

    def _fetch(self, **how: object) -> Any:
        return self._exchange.fetch({"type": "image", "index": self._index, **how}, _empty_image)


def _empty_image(answer: Message) -> Any:
    shape = [answer["height"], answer["width"], 3]
    numpy = _numpy()
    if numpy is None:
        return memoryview(bytearray(math.prod(shape))).cast("B", shape)
    return numpy.empty(shape, numpy.uint8)


@functools.cache
def _numpy() -> Any:
    try:
        return importlib.import_module("numpy")
    except ImportError:
        return None
