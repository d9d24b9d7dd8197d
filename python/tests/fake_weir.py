"""Weir's side of the filter protocol, written from its description, for a worker that is a real process."""

import json
import subprocess
from pathlib import Path

PYTHON = Path(__file__).resolve().parent.parent
EXAMPLES = PYTHON.parent / "examples" / "filters"


def pixels(index, width, height):
    """The bytes of a made-up image, which count up from the frame's index."""
    count = width * height * 3
    return (bytes(range(256)) * (count // 256 + 2))[index : index + count]


class FakeWeir:
    def __init__(self, command, folder, **settings):
        self.log = folder / "stderr.txt"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, **settings
            )
        self.requests = []

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def send(self, message, data=None):
        if data is not None:
            message = {**message, "bytes": len(data)}
        self.process.stdin.write(json.dumps(message).encode() + b"\n" + (data or b""))
        self.process.stdin.flush()

    def receive(self):
        line = self.process.stdout.readline()
        if not line:
            raise EOFError(self.log.read_text())
        message = json.loads(line)
        if "bytes" in message:
            message["data"] = self.process.stdout.read(message.pop("bytes"))
        return message

    def start(self, **options):
        self.send({"type": "start", "protocol": 1, "id": "test", "options": options})
        return self.receive()

    def begin(self, state=None, **keys):
        self.send(
            {
                "type": "granule",
                "collection": "gate",
                "version": "1",
                "id": "north_1",
                "camera": "north",
                "begin_time": "2026-05-01T12:00:00.123456789Z",
                "end_time": None,
                "results": {},
                **keys,
            },
            state,
        )

    def granule(self, frames=2, size=(4, 2), blobs=(), files=(), **keys):
        """Serves one granule, and returns the messages that are no requests, up to `done` or `error`."""
        self.begin(**keys)
        given = []
        while not given or given[-1]["type"] not in ("done", "error"):
            message = self.receive()
            if message["type"] in ("frame", "image", "files", "file"):
                self.requests.append(message)
                self.send(*answer(message, frames, size, dict(blobs), files))
            else:
                given.append(message)
        return given


def answer(request, frames, size, blobs, files):
    index = request.get("index")
    if request["type"] == "frame":
        if index >= frames:
            return {"type": "end"}, None
        car = {"label": "car", "confidence": 0.5, "x": 1, "y": 0, "width": 2, "height": 1, "unknown": True}
        return {"type": "frame", "name": f"{index}.jpg", "time": "2026-05-01T12:00:00.2Z", "detections": [car]}, None
    if request["type"] == "image":
        width, height = request.get("region", size)[-2:]
        if "size" in request:
            width, height = request["size"], request["size"] // 2
        return {"type": "image", "width": width, "height": height}, pixels(index, width, height)
    if request["type"] == "files":
        return {"type": "files", "files": [{"name": path.name, "path": str(path)} for path in files]}, None
    if request["name"] in blobs:
        return {"type": "file"}, blobs[request["name"]]
    return {"type": "refusal", "message": f"There is no {request['name']}."}, None
