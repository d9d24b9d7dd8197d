"""Filters that judge a camera's picture. They need NumPy and Pillow."""

import io

import numpy as np
from PIL import Image

import weir

LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def sharpness(image):
    """The variance of the Laplacian of the grey image, which is low where a picture has few sharp edges."""
    grey = image @ LUMA
    laplacian = grey[:-2, 1:-1] + grey[2:, 1:-1] + grey[1:-1, :-2] + grey[1:-1, 2:] - 4 * grey[1:-1, 1:-1]
    return float(laplacian.var()) if laplacian.size else 0.0


@weir.filter(columns={"mean": float}, rows={"frame": str, "score": float})
def blur(granule, out, scale=1):
    """Scores the sharpness of each frame, and keeps the least sharp. With a scale of 2, it reads every second pixel."""
    scores, worst = [], None
    for frame in granule.frames():
        image = frame.image[::scale, ::scale]
        score = sharpness(image)
        out.row(frame=frame.name, score=score)
        if not scores or score < min(scores):
            worst = image
        scores.append(score)
    if scores:
        out.columns(mean=np.mean(scores))
        png = io.BytesIO()
        Image.fromarray(worst).save(png, "PNG", compress_level=1)
        out.blob("worst.png", png.getvalue())


@weir.filter(columns={"change": float}, state=True)
def motion(granule, out):
    """Measures how much each frame differs from the one before it, which may be the last of the chunk before."""
    changes = []
    for frame in granule.frames():
        grey = frame.scaled(64) @ LUMA
        last = granule.state.get("last")
        if last is not None and last.shape == grey.shape:
            changes.append(np.abs(grey - last).mean())
        granule.state["last"] = grey
    if changes:
        out.columns(change=np.mean(changes))
