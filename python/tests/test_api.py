from datetime import datetime, timezone

import numpy as np
import pytest

import weir
from weir.testing import Frame, Result, run

NOON = datetime(2026, 5, 1, 12, tzinfo=timezone.utc)
IMAGE = np.arange(4 * 6 * 3, dtype=np.uint8).reshape(4, 6, 3)


def stored(declared, value):
    return run(weir.filter(columns={"a": declared})(lambda granule, out: out.columns(a=value))).columns["a"]


@pytest.mark.parametrize(
    ("declared", "value", "expected"),
    [
        (float, 2, 2.0),
        (float, np.float32(0.5), 0.5),
        (float, float("inf"), None),
        (int, np.uint8(3), 3),
        (bool, np.True_, True),
        (str, np.str_("é"), "é"),
        (str, None, None),
        (datetime, NOON, NOON),
        (list[float], np.array([1, np.nan]), [1.0, None]),
        (list[int], (np.int64(1), 2), [1, 2]),
    ],
)
def test_takes_values(declared, value, expected):
    assert repr(stored(declared, value)) == repr(expected)


@pytest.mark.parametrize(
    ("declared", "value", "message"),
    [
        (int, 1.5, "'a' takes int, but got the float 1.5"),
        (int, True, "takes int"),
        (int, 2**63, "64 bits"),
        (bool, 1, "takes bool"),
        (list[str], "abc", "takes list"),
        (list[float], np.zeros((2, 2)), "takes float"),
        (datetime, NOON.replace(tzinfo=None), "no time zone"),
        (list, [], "cannot have the type"),
        (list[list[int]], [], "cannot have the type"),
        ("float", 1.0, "cannot have the type"),
    ],
)
def test_refuses_values_and_types(declared, value, message):
    with pytest.raises((TypeError, ValueError), match=message):
        stored(declared, value)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda granule, out: out.columns(mean=1), "'mean' is not among"),
        (lambda granule, out: out.row(a=1), "rows="),
        (lambda granule, out: granule.state, "state=True"),
        (lambda granule, out: out.replace("a", b""), "replaces=True"),
        (lambda granule, out: out.detection(next(granule.frames()), "car", 1, 0, 0, 1, 1), "detections=True"),
        (lambda granule, out: out.blob("a", 5), "Expected bytes or text"),
        (lambda granule, out: out.reject_frame("0000.jpg", "bad"), "detections=True"),
        (lambda granule, out: granule.results["blur"], "comes `after`"),
        (lambda granule, out: next(granule.frames()).region(9, 9, 1, 1), "outside the frame"),
        (lambda granule, out: (yield), "without yield"),
    ],
)
def test_names_a_mistake(body, message):
    with pytest.raises((weir.Error, TypeError, KeyError), match=message):
        run(weir.filter(body), frames=[IMAGE])


def test_the_function_stays_callable():
    assert weir.filter(lambda granule, out, scale=1: scale)(None, None, scale=2) == 2


def test_gives_everything_back():
    car = weir.Detection("car", 0.5, -1, 1.5, 3, 9)
    names = {"self": int, "name": str, "frame": datetime}

    @weir.filter(columns=names, rows=names, detections=True, state=True)
    def everything(granule, out):
        plain, own = granule.frames()
        np.testing.assert_array_equal(plain.image, IMAGE[:, ::-1])
        np.testing.assert_array_equal(own.region(-1, 1.5, 3, 9), IMAGE[1:, :2])
        np.testing.assert_array_equal(own.scaled(3), IMAGE[1::2, 1::2])
        out.columns(self=granule.results["before"].columns["count"])
        out.columns(name=granule.results["before"].blob("a.txt").decode())
        out.row(name=own.name, frame=own.time)
        out.blob("text", "é")
        out.detection(own, **vars(own.detections[0]))
        out.reject_frame(plain, "dark")
        granule.state["seen"].append(2)

    state = {"seen": [1]}
    assert run(
        everything,
        frames=[IMAGE[:, ::-1], Frame(IMAGE, "own.jpg", NOON, [car])],
        state=state,
        results={"before": Result(columns={"count": 7}, blobs={"a.txt": b"hello"})},
    ) == Result(
        columns={"self": 7, "name": "hello", "frame": None},
        rows=[{"self": None, "name": "own.jpg", "frame": NOON}],
        blobs={"text": "é".encode()},
        detections={"own.jpg": [car]},
        state={"seen": [1, 2]},
        rejected_frames={"0000.jpg": "dark"},
    )
    assert state == {"seen": [1]}


@pytest.mark.parametrize(("verdict", "passes"), [(None, True), (np.True_, True), (np.False_, False), (0, False)])
def test_runs_the_check(tmp_path, verdict, passes):
    @weir.filter(replaces=True, check=lambda originals, replacements: verdict)
    def shrink(granule, out):
        out.replace("a.nc", b"less")

    if passes:
        assert run(shrink, files=[tmp_path / "a.nc"]).replacements == {"a.nc": b"less"}
    else:
        with pytest.raises(weir.Error, match="check"):
            run(shrink, files=[tmp_path / "a.nc"])


def test_the_check_sees_all_that_would_be_stored_even_after_a_mere_drop(tmp_path):
    seen = []

    @weir.filter(replaces=True, check=lambda originals, after: seen.extend(after))
    def thin(granule, out):
        out.drop("a.jpg")

    assert run(thin, files=[tmp_path / "a.jpg", tmp_path / "b.jpg"]).dropped == ["a.jpg"]
    assert [file.path for file in seen] == [tmp_path / "b.jpg"]


@pytest.mark.parametrize(
    ("body", "error", "cause"),
    [
        (lambda granule, out: {"mean": 1.0}, weir.Error, "returned a dict"),
        (lambda granule, out: setattr(out, "mean", 1.0), AttributeError, "mean"),
    ],
)
def test_a_result_that_does_not_go_through_out_is_an_error(body, error, cause):
    with pytest.raises(error, match=cause):
        run(weir.filter(columns={"mean": float})(body))
