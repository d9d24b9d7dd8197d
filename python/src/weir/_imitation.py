"""Weir's side of the protocol, played in memory for `weir.testing`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ._channel import Message, Payload
from ._errors import Refusal
from ._granule import File


class Imitation:
    """A channel that answers requests from what a test has given, and keeps the results in `given`."""

    def __init__(
        self, frames: Sequence[Message], images: Sequence[Any], files: Sequence[File], blobs: Mapping[str, bytes]
    ) -> None:
        self.given: list[tuple[Message, bytes]] = []
        self._frames = frames
        if any(isinstance(image, (str, os.PathLike)) for image in images):
            raise TypeError("A frame is an array of pixels, and not a path. Read the file first, as with Pillow.")
        self._images = [memoryview(image) for image in images]
        self._files = files
        self._blobs = blobs
        self._request: Message = {}
        self._payload = b""
        for image in self._images:
            if image.format != "B" or (image.shape or ())[2:] != (3,) or not image.nbytes:
                raise TypeError("A frame's image must be an array of uint8, of height x width x 3.")

    def send(self, message: Message, payload: Payload = None) -> None:
        """Notes a request, or keeps a result."""
        if message["type"] in ("frame", "image", "files", "file"):
            self._request = message
        else:
            self.given.append((message, payload.read_bytes() if isinstance(payload, Path) else payload or b""))

    def receive(self) -> Message:
        """Answers the last request."""
        request = self._request
        if request["type"] == "frame":
            return self._frames[request["index"]] if request["index"] < len(self._frames) else {"type": "end"}
        if request["type"] == "files":
            return {"type": "files", "files": [{"name": file.name, "path": str(file.path)} for file in self._files]}
        if request["type"] == "image":
            return self._image(request)
        if request["name"] not in self._blobs:
            raise Refusal(f"There is no blob {request['name']}.")
        self._payload = self._blobs[request["name"]]
        return {"type": "file", "bytes": len(self._payload)}

    def read_into(self, buffer: memoryview) -> None:
        """Gives the bytes of the last answer."""
        buffer[:] = self._payload

    def _image(self, request: Message) -> Message:
        image = self._images[request["index"]]
        height, width, _ = image.shape or ()
        pixels = image.tobytes()
        if "size" in request:
            if not 1 <= request["size"] <= 8192:
                raise Refusal(f"A size is from 1 to 8192, not {request['size']}.")
            factor = request["size"] / max(width, height)
            xs, ys = _nearest(width, factor), _nearest(height, factor)
            starts = (3 * (y * width + x) for y in ys for x in xs)
            self._payload = b"".join(pixels[start : start + 3] for start in starts)
            return {"type": "image", "width": len(xs), "height": len(ys)}
        x, y, across, down = request.get("region", (0, 0, width, height))
        left, top, right, bottom = max(x, 0), max(y, 0), min(x + across, width), min(y + down, height)
        if left >= right or top >= bottom:
            raise Refusal(f"The region {request['region']} is outside the frame of {width} x {height} pixels.")
        self._payload = b"".join(
            pixels[3 * (row * width + left) : 3 * (row * width + right)] for row in range(top, bottom)
        )
        return {"type": "image", "width": right - left, "height": bottom - top}


def _nearest(length: int, factor: float) -> list[int]:
    """Returns, for each pixel along a scaled side, the nearest one of the original."""
    count = max(1, int(length * factor + 0.5))
    return [(2 * i + 1) * length // (2 * count) for i in range(count)]
