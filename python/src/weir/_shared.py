"""Gets images through memory that Weir shares, which is faster than the pipe."""

from __future__ import annotations

import mmap
from pathlib import Path

from ._channel import Message


class SharedImages:
    """Asks for shared memory until that turns out to be out of reach, as it is from a container."""

    def __init__(self) -> None:
        self.request: Message = {}
        # The pixels of the last answer, if they are in shared memory.
        self.ready: memoryview | None = None
        self._reachable = True
        self._path = ""
        self._mapped: memoryview | None = None

    def asking(self, message: Message) -> Message:
        """Returns the message as it is to be sent."""
        if message["type"] != "image" or not self._reachable:
            return message
        self.request = message
        return {**message, "shared": True}

    def can_read(self, answer: Message) -> bool:
        """Takes note of an answer. If this is false, the request must be sent again."""
        self.ready = None
        if answer["type"] != "image" or "path" not in answer:
            return True
        if answer["path"] != self._path:
            try:
                with Path(answer["path"]).open("rb") as file:
                    self._mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            except OSError:
                self._reachable = False
                return False
            self._path = answer["path"]
        self.ready = self._mapped
        return True
