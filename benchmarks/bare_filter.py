"""Runs the example's filter blur with no Weir: each process decodes JPEGs with OpenCV, and the results are thrown away.

Usage: bare_filter.py FOLDER SECONDS PROCESSES SCALE. It prints the frames a second of all processes together.
"""

import itertools
import multiprocessing
import os
import random
import sys
import time
from pathlib import Path
from types import SimpleNamespace

# With a process on each core, further threads would only slow the loop down.
os.environ["OMP_NUM_THREADS"] = "1"
sys.dont_write_bytecode = True
sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("python/src", "examples/filters")]

import cv2  # noqa: E402
from quality import blur  # noqa: E402

CHUNK = 20  # Ten seconds at two frames a second, as Weir gets them.
OUT = SimpleNamespace(row=dict, columns=dict, blob=lambda name, data: None)


def score(paths, scale):
    frames = (SimpleNamespace(name=path.name, image=cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)) for path in paths)
    blur(SimpleNamespace(frames=lambda: frames), OUT, scale)


def work(chunks, seconds, scale):
    cv2.setNumThreads(1)
    score(chunks[0], scale)
    start = time.perf_counter()
    done = 0
    for chunk in itertools.cycle(chunks):
        score(chunk, scale)
        done += len(chunk)
        if (elapsed := time.perf_counter() - start) >= seconds:
            return done / elapsed


if __name__ == "__main__":
    folder, seconds, processes, scale = Path(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
    chunks = list(itertools.batched(sorted(folder.rglob("*.jpg")), CHUNK, strict=False))
    random.shuffle(chunks)
    with multiprocessing.Pool(processes) as pool:
        print(sum(pool.starmap(work, [(chunks[n::processes], seconds, scale) for n in range(processes)])))
