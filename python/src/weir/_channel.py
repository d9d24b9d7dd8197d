"""How a filter reaches Weir while it works on one granule. The messages are those of Weir's filter protocol."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, Union

from ._errors import Error, Refusal

Message = dict[str, Any]

# The bytes that follow a message, or a file that holds them.
Payload = Union[bytes, Path, None]


class Channel(Protocol):
    """Weir's side of the conversation: a pair of pipes in a job, and an imitation in `weir.testing`."""

    def send(self, message: Message, payload: Payload = None) -> None:
        """Sends a request or a result."""

    def receive(self) -> Message:
        """Returns Weir's next message."""

    def read_into(self, buffer: memoryview) -> None:
        """Fills the buffer with the bytes that follow the message last received."""


class Exchange:
    """One granule's use of a channel. A filter's threads may share it."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._lock = threading.Lock()
        self._ended = False

    def tell(self, message: Message, payload: Payload = None) -> None:
        """Gives a result."""
        with self._lock:
            self._send(message, payload)

    def ask(self, request: Message) -> Message:
        """Returns the answer to a request."""
        with self._lock:
            return self._ask(request)

    def fetch(self, request: Message, allocate: Callable[[Message], Any]) -> Any:
        """Returns the bytes of the answer to a request, in the buffer that `allocate` makes for that answer."""
        with self._lock:
            buffer = allocate(self._ask(request))
            self._channel.read_into(memoryview(buffer).cast("B"))
            return buffer

    def end(self) -> None:
        """Keeps whatever outlives the filter's call from being taken for part of the next granule."""
        with self._lock:
            self._ended = True

    def _ask(self, request: Message) -> Message:
        self._send(request, None)
        answer = self._channel.receive()
        if answer["type"] == "refusal":
            raise Refusal(answer["message"])
        return answer

    def _send(self, message: Message, payload: Payload) -> None:
        if self._ended:
            raise Error("This belongs to a granule for which the filter has already returned.")
        self._channel.send(message, payload)
