"""The worker's life: it starts one filter, and runs it on each granule that Weir sends."""

from __future__ import annotations

import contextlib
import faulthandler
import os
import signal
import threading
import time
import traceback
from pathlib import Path

from ._call import BoundFilter
from ._channel import Message
from ._errors import Error
from ._granule import files_from
from ._loading import load_function, source_files
from ._pipes import Pipes

_PROTOCOL = 1
_LONGEST_TEXT = 30_000


def serve(path: Path, name: str) -> None:
    """Serves the file's filter of that name until the input ends."""
    pipes = Pipes()
    faulthandler.enable()
    # Ctrl-C reaches the whole process group, and Weir ends its workers itself once it has stopped.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    input_ended = threading.Event()
    threading.Thread(target=_watch, args=(os.getppid(), input_ended), name="weir-watch", daemon=True).start()
    try:
        with contextlib.suppress(EOFError, BrokenPipeError):
            _converse(pipes, path, name)
    finally:
        input_ended.set()


def _watch(parent: int, input_ended: threading.Event) -> None:
    """Ends the process if a filter hangs after Weir has gone, or if one of its threads holds up the exit."""
    while os.getppid() == parent:
        if input_ended.wait(0.25):
            time.sleep(2)
            os._exit(0)
    os._exit(1)


def _converse(pipes: Pipes, path: Path, name: str) -> None:
    bound: BoundFilter | None = None
    while True:
        message = pipes.receive()
        payload = bytearray(message.get("bytes", 0))
        pipes.read_into(memoryview(payload))
        try:
            answer: Message = {"type": "done"}
            if message["type"] == "start":
                bound, answer = _start(message, path, name)
            elif bound is None:
                raise Error("The filter has not started.")
            elif message["type"] == "granule":
                bound.run(pipes, message, bytes(payload))
            elif message["type"] == "check":
                bound.check(files_from(message["originals"]), files_from(message["replacements"]))
            else:
                raise Error(f"The worker did not expect a message of the type {message['type']}.")
        except BaseException as e:  # A filter that calls sys.exit fails for this granule only.
            answer = {"type": "error", "message": _describe(e)}
        pipes.send(answer)


def _start(message: Message, path: Path, name: str) -> tuple[BoundFilter, Message]:
    if message["protocol"] != _PROTOCOL:
        raise Error(f"This worker speaks protocol {_PROTOCOL}, not {message['protocol']}.")
    bound = BoundFilter(load_function(path, name), message.get("options") or {})
    declaration = bound.declaration
    return bound, {
        "type": "declaration",
        "columns": declaration.columns,
        "rows": declaration.rows,
        "traits": declaration.traits(),
        "files": source_files(path, declaration.files),
        "version": declaration.version,
    }


def _describe(error: BaseException) -> str:
    """Returns the cause, and below it the traceback from the user's first frame on."""
    try:
        text = str(error)
    except Exception:
        text = ""
    cause = _shortened(f"{type(error).__name__}: {text}" if text else type(error).__name__)
    frames = error.__traceback__
    while frames is not None and _is_machinery(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    if frames is None and isinstance(error, Error):
        return cause
    return cause + "\n" + _shortened("".join(traceback.format_exception(type(error), error, frames)).rstrip())


def _is_machinery(filename: str) -> bool:
    return filename.startswith("<frozen importlib") or Path(filename).parent == Path(__file__).parent


def _shortened(text: str) -> str:
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]} [...] {text[-half:]}"
