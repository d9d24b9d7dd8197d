"""The filter protocol's framing: lines of JSON, each of which may be followed by raw bytes."""

from __future__ import annotations

import contextlib
import io
import json
import os
import sys
from pathlib import Path

from ._channel import Message, Payload
from ._shared import SharedImages

_LONGEST_LINE = 16_000_000
_BLOCK = 1 << 20
_F_SETPIPE_SZ = 1031  # The fcntl module names it only from Python 3.10.

_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Pipes:
    """The channel to Weir. Making one takes standard input and output away from the rest of the process.

    From then on, whatever is printed goes to standard error, also from native code, and standard input is empty.
    """

    def __init__(self) -> None:
        self._in = io.BufferedReader(io.FileIO(os.dup(0), "r"), 8192)
        self._out = io.BufferedWriter(io.FileIO(os.dup(1), "w"), 65536)
        self._unread = 0
        self._images = SharedImages()
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        if sys.platform == "linux":
            import fcntl

            # A larger pipe passes an image in fewer turns. The system may refuse it, or the input may be no pipe.
            with contextlib.suppress(OSError):
                fcntl.fcntl(self._in, _F_SETPIPE_SZ, _BLOCK)

    def send(self, message: Message, payload: Payload = None) -> None:
        """Buffers a message, which goes out at the latest with the next `receive`."""
        if payload is None:
            self._write_line(self._images.asking(message))
        elif isinstance(payload, Path):
            self._send_file(message, payload)
        else:
            self._write_line({**message, "bytes": len(payload)})
            self._out.write(payload)

    def receive(self) -> Message:
        """Waits for the next message, and raises EOFError at the end of the input."""
        self._out.flush()
        # Bytes are left over if, say, there was no memory for an image.
        while self._unread:
            self.read_into(memoryview(bytearray(min(self._unread, _BLOCK))))
        line = self._in.readline()
        if not line.endswith(b"\n"):
            raise EOFError("Weir has closed the worker's input.")
        message: Message = json.loads(line)
        self._unread = message.get("bytes", 0)
        if not self._images.can_read(message):
            self.send(self._images.request)
            return self.receive()
        return message

    def read_into(self, buffer: memoryview) -> None:
        """Fills the buffer. All but the few kilobytes at its ends go straight from the pipe into it."""
        if self._images.ready is not None:
            buffer[:] = self._images.ready[: len(buffer)]
            return
        if self._in.readinto(buffer) < len(buffer):
            raise EOFError("Weir has closed the worker's input.")
        self._unread -= len(buffer)

    def _write_line(self, message: Message) -> None:
        line = _encode(message).encode() + b"\n"
        if len(line) > _LONGEST_LINE:
            raise ValueError(f"These values take {len(line)} bytes as JSON, and the limit is 16 MB. Use a blob.")
        self._out.write(line)

    def _send_file(self, message: Message, path: Path) -> None:
        with path.open("rb") as file:
            left = os.fstat(file.fileno()).st_size
            self._write_line({**message, "bytes": left})
            try:
                while left:
                    block = file.read(min(left, _BLOCK))
                    if not block:
                        raise OSError("it became shorter while it was read")
                    left -= self._out.write(block)
            except BaseException as e:
                # Weir would take any further message for the rest of the file, so the worker cannot go on.
                try:
                    print(f"Cannot send {path}: {e}", file=sys.stderr, flush=True)
                finally:
                    os._exit(1)
