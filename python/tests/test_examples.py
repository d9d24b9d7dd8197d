import io
import runpy

import numpy as np
import pytest
from fake_weir import EXAMPLES, FakeWeir, pixels
from netCDF4 import Dataset
from PIL import Image

import weir
from weir.testing import run

quality, embedding, ocean = (runpy.run_path(str(EXAMPLES / f"{name}.py")) for name in ("quality", "embedding", "ocean"))

NOISE = np.random.default_rng(1).integers(0, 256, (48, 64, 3), np.uint8)


def flat(level):
    return np.full((48, 64, 3), level, np.uint8)


def test_blur_keeps_the_least_sharp_frame():
    result = run(quality["blur"], frames=[NOISE, flat(9), NOISE], options={"scale": 2})
    scores = [row["score"] for row in result.rows]
    assert scores[1] < 0.01 < 1000 < scores[0]
    assert result.columns["mean"] == pytest.approx(np.mean(scores))
    np.testing.assert_array_equal(Image.open(io.BytesIO(result.blobs["worst.png"])), flat(9)[::2, ::2])
    assert run(quality["blur"]).columns == {"mean": None}


def test_motion_looks_across_chunks():
    first = run(quality["motion"], frames=[flat(10)])
    assert first.columns == {"change": None}
    second = run(quality["motion"], frames=[flat(30), flat(20)], state=first.state)
    assert second.columns["change"] == pytest.approx(15)


def test_embeddings_of_like_chunks_are_close():
    dark, darker, bright = (run(embedding["embed"], frames=[flat(v), NOISE]).columns["vector"] for v in (40, 20, 230))
    assert np.linalg.norm(dark) == pytest.approx(1)
    assert np.dot(dark, darker) > 0.9 > 0 > np.dot(dark, bright)


def write_netcdf(path, shape):
    with Dataset(path, "w", format="NETCDF3_CLASSIC") as dataset:
        dataset.title = "Made up"
        dimensions = [dataset.createDimension(f"d{i}", length).name for i, length in enumerate(shape)]
        dataset.createVariable("crs", "i4")[...] = 7
        height = dataset.createVariable("height", "i2", dimensions, fill_value=-1)
        height.scale_factor = 0.5
        height[:] = np.ma.masked_equal(np.resize([1.0, 2.0, 6.0, 0.0], shape), 0)
    return path


@pytest.mark.parametrize("shape", [(400,), (1, 20, 40)])
def test_summary_of_a_track_and_of_a_grid(tmp_path, shape):
    files = [tmp_path / "a.md5", write_netcdf(tmp_path / "a.nc", shape)]
    result = run(ocean["summary"], files=files, options={"variable": "absent"})
    assert result.columns == {"mean": 3.0, "title": "Made up"}
    assert len(Image.open(io.BytesIO(result.blobs["browse.png"])).getcolors()) > 1
    assert run(ocean["summary"], files=files, options={"variable": "crs"}).columns["mean"] == 7


def test_compress_shrinks_a_file_and_its_check_sees_a_change(tmp_path):
    original, changed = write_netcdf(tmp_path / "a.nc", (300, 400)), tmp_path / "changed.nc"
    changed.write_bytes(run(ocean["compress"], files=[original]).replacements["a.nc"])
    assert changed.stat().st_size < original.stat().st_size / 4
    with Dataset(changed, "a") as dataset:
        dataset["height"][0, 0] = 5
    with pytest.raises(AssertionError, match="height has changed"):
        ocean["same_values"]([weir.File("a.nc", original)], [weir.File("a.nc", changed)])


def test_brightness_speaks_the_protocol(tmp_path):
    node = FakeWeir(["node", EXAMPLES / "brightness.mjs"], tmp_path)
    try:
        assert node.start()["rows"] == {"frame": "text", "brightness": "float"}
        row, columns, done = node.granule(frames=1)
        expected = (np.frombuffer(pixels(0, 64, 32), np.uint8).reshape(-1, 3) @ [0.299, 0.587, 0.114]).mean()
        assert row["values"] == {"frame": "0.jpg", "brightness": pytest.approx(expected)}
        assert (columns["values"], done) == ({"mean": pytest.approx(expected)}, {"type": "done"})
        assert node.granule(frames=0)[0]["values"] == {"mean": None}
        node.process.stdin.close()
        assert node.process.wait(30) == 0
    finally:
        node.close()
