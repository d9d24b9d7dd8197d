"""Runs a Python filter with no Weir: each process decodes JPEGs with OpenCV, and the results are thrown away.

Usage: bare_filter.py FILE:FUNCTION FOLDER SECONDS PROCESSES. It prints the frames a second of all processes together.
"""

import itertools
import multiprocessing
import os
import random
import runpy
import sys
import time
from pathlib import Path
from types import SimpleNamespace

# With a process on each core, further threads would only slow the loop down.
os.environ["OMP_NUM_THREADS"] = "1"
sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parents[1] / "python/src"))

import cv2  # noqa: E402

CHUNK = 20  # Ten seconds at two frames a second, as Weir gets them.
OUT = SimpleNamespace(row=dict, columns=dict, blob=lambda name, data: None)


def score(function, paths):
    frames = (SimpleNamespace(name=path.name, image=cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)) for path in paths)
    function(SimpleNamespace(frames=lambda: frames), OUT)


def work(code, chunks, seconds):
    file, name = code.rsplit(":", 1)
    function = runpy.run_path(file)[name]
    cv2.setNumThreads(1)
    score(function, chunks[0])
    start = time.perf_counter()
    done = 0
    for chunk in itertools.cycle(chunks):
        score(function, chunk)
        done += len(chunk)
        if (elapsed := time.perf_counter() - start) >= seconds:
            return done / elapsed


if __name__ == "__main__":
    code, folder, seconds, processes = sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4])
    chunks = list(itertools.batched(sorted(folder.rglob("*.jpg")), CHUNK, strict=False))
    random.shuffle(chunks)
    with multiprocessing.Pool(processes) as pool:
        print(sum(pool.starmap(work, [(code, chunks[n::processes], seconds) for n in range(processes)])))
