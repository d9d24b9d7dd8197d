"""A cheap embedding of a chunk, which notebooks/similar_clips.ipynb searches. It needs NumPy."""

import numpy as np

import weir

GRID = 4


def mean_colours(image):
    """The mean colour of each cell of a grid over the image."""
    bands = np.array_split(image, GRID, axis=0)
    return [cell.mean(axis=(0, 1)) for band in bands for cell in np.array_split(band, GRID, axis=1)]


@weir.filter(columns={"vector": list[float]})
def embed(granule, out):
    """Gives a vector of length 1 that says which colours are where. A real model would take this one's place."""
    grids = [mean_colours(frame.scaled(64)) for frame in granule.frames()]
    if grids:
        # Measured from the middle grey, dark and bright scenes point in opposite directions.
        vector = np.mean(grids, axis=0).ravel() - 127.5
        out.columns(vector=vector / np.linalg.norm(vector))
