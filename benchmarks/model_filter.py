"""A filter that runs a model, as a data scientist's would."""

import functools
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

import weir

MODEL = Path(__file__).resolve().parents[2] / "shared/data/cameras/models/yolox_nano.onnx"
SIZE = 416


@functools.cache
def session():
    cv2.setNumThreads(1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(MODEL, options)


@weir.filter(columns={"mean": float}, rows={"frame": str, "score": float})
def yolox(granule, out):
    """Scores each frame by YOLOX's highest confidence that it shows a person."""
    scores = []
    for frame in granule.frames():
        planes = cv2.resize(frame.image, (SIZE, SIZE)).transpose(2, 0, 1)[None, ::-1].astype(np.float32)
        cells = session().run(None, {"images": planes})[0][0]
        scores.append((cells[:, 4] * cells[:, 5]).max())
        out.row(frame=frame.name, score=scores[-1])
    out.columns(mean=np.mean(scores))
