import os
import select
import signal
import sys

import pytest
from fake_weir import FakeWeir, pixels

DONE = {"type": "done"}


def test_declares_its_columns_traits_and_files(worker, tmp_path):
    packages = tmp_path / "venv" / "lib" / "site-packages"
    packages.mkdir(parents=True)
    for file in (packages / "library.py", tmp_path / "sibling.py", tmp_path / "unused.py", tmp_path / "model.bin"):
        file.touch()
    weir = worker("""
        import datetime, sys, typing
        sys.path.append(sys.path[1] + "/venv/lib/site-packages")
        import library, sibling

        @weir.filter(columns={"a": typing.List[str], "b": list[datetime.datetime]}, rows={"c": bool},
                     state=True, detections=True, files=["model.bin"], version="2")
        def f(granule, out): pass
    """)
    assert weir.start() == {
        "type": "declaration",
        "columns": {"a": "list[text]", "b": "list[time]"},
        "rows": {"c": "bool"},
        "traits": ["detections", "state"],
        "files": [str(tmp_path / name) for name in ("own.py", "sibling.py", "model.bin")],
        "version": "2",
    }
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ("@weir.filter\ndef f(g, o, scale): pass", {"scael": 1}, "unexpected keyword argument 'scael'"),
        ("@weir.filter\ndef f(g, o, scale): pass", {}, "missing a required argument: 'scale'"),
        ("@weir.filter\ndef blur(g, o): pass", {}, "own.py has no function f. Its functions are: blur."),
        ("def f(g, o): pass", {}, "f is not a filter"),
        ("@weir.filter(files=['gone'])\ndef f(g, o): pass", {}, "gone, which is not a file"),
        ("import absent", {}, "name another Python under `interpreter`.\nTraceback"),
        ("def f(:", {}, "SyntaxError: "),
    ],
)
def test_says_why_it_cannot_start(worker, source, options, expected):
    answer = worker(source).start(**options)
    assert answer["type"] == "error"
    assert expected in answer["message"]
    assert "importlib" not in answer["message"]


def test_gives_writable_arrays_and_fetches_each_once(worker):
    weir = worker(
        """
        @weir.filter(detections=True)
        def f(granule, out, size):
            first, second = granule.frames()
            second.image[0, 0, 0] = 99
            assert second.image.shape == (700, 1000, 3) and second.image.dtype == "uint8"
            out.blob("image", second.image)
            assert first.scaled(size).shape == (4, 8, 3)
            assert first.region(0.5, 1.5, 2, 1).shape == (2, 3, 3)
            assert [frame.name for frame in granule.frames()] == ["0.jpg", "1.jpg"]
            assert first.detections == [weir.Detection("car", 0.5, 1, 0, 2, 1)]
            out.detection(second, "plate", 0.9, 1, 2, 3, 4)
            out.reject_frame(first, "It is black.")
        """,
        packages=True,
    )
    weir.start(size=8)
    assert weir.granule(size=(1000, 700)) == [
        {"type": "blob", "name": "image", "data": bytes([99]) + pixels(1, 1000, 700)[1:]},
        {"type": "detection", "index": 1, "label": "plate", "confidence": 0.9, "x": 1, "y": 2, "width": 3, "height": 4},
        {"type": "reject_frame", "index": 0, "message": "It is black."},
        DONE,
    ]
    assert [request for request in weir.requests if request["type"] == "image"] == [
        {"type": "image", "index": 1, "shared": True},
        {"type": "image", "index": 0, "size": 8, "shared": True},
        {"type": "image", "index": 0, "region": [0, 1, 3, 2], "shared": True},
    ]


def test_works_without_numpy_and_from_several_threads(worker):
    weir = worker("""
        from concurrent.futures import ThreadPoolExecutor

        @weir.filter(columns={"corners": list[int]})
        def f(granule, out):
            with ThreadPoolExecutor(4) as pool:
                images = list(pool.map(lambda frame: frame.image, granule.frames()))
            assert isinstance(images[0], memoryview) and images[0].shape == (2, 4, 3) and not images[0].readonly
            out.columns(corners=[image[1, 3, 2] for image in images])
    """)
    weir.start()
    assert weir.granule(frames=50) == [{"type": "columns", "values": {"corners": list(range(23, 73))}}, DONE]


def test_reads_times_and_earlier_results(worker):
    weir = worker("""
        from datetime import datetime

        @weir.filter(columns={"times": list[datetime]})
        def f(granule, out):
            blur = granule.results["blur"]
            frame = next(granule.frames())
            out.columns(times=[granule.begin_time, granule.end_time, frame.time, blur.columns["left_out"],
                               blur.columns["at"], *blur.rows[0]["seen"]])
            out.blob("copy", blur.blob("worst.png"))
            blur.blob("other.png")
    """)
    weir.start()
    blur = {
        "columns": {"at": "2026-05-01T14:00:00+02:00"},
        "rows": [{"seen": ["2026-05-02T00:00:00Z"]}],
        "types": {"columns": {"at": "time", "left_out": "time"}, "rows": {"seen": "list[time]"}},
    }
    columns, blob, error = weir.granule(results={"blur": blur}, blobs={"blur/worst.png": b"\n\0"})
    assert columns["values"]["times"] == [
        "2026-05-01T12:00:00.123456Z",
        None,
        "2026-05-01T12:00:00.200000Z",
        None,
        "2026-05-01T12:00:00Z",
        "2026-05-02T00:00:00Z",
    ]
    assert blob["data"] == b"\n\0"
    assert error["message"].startswith("Refusal: There is no blur/other.png.\n")


def test_prints_and_reads_do_not_reach_the_protocol(worker):
    weir = worker("""
        import os, sys
        print("at import")

        @weir.filter
        def f(granule, out):
            print('{"type": "error"}')
            os.write(1, b"native\\n")
            os.system("echo child")
            assert sys.stdin.read() == ""
    """)
    assert weir.start()["type"] == "declaration"
    assert weir.granule() == [DONE]
    assert weir.log.read_text().splitlines() == ["at import", '{"type": "error"}', "native", "child"]


def test_outlives_exceptions_and_ctrl_c(worker, tmp_path):
    weir = worker("""
        import sys
        kept = []

        @weir.filter
        def f(granule, out):
            kept.extend(granule.frames())
            if granule.id == "divide": 1 / 0
            if granule.id == "exit": sys.exit(3)
            if granule.id == "stale": kept[0].image
            if granule.id == "long": raise ValueError("x" * 20_000_000)
    """)
    weir.start()
    assert weir.granule(id="divide")[0]["message"].splitlines()[:3] == [
        "ZeroDivisionError: division by zero",
        "Traceback (most recent call last):",
        f'  File "{tmp_path / "own.py"}", line 9, in f',
    ]
    assert weir.granule(id="exit")[0]["message"].startswith("SystemExit: 3\n")
    assert "already returned" in weir.granule(id="stale")[0]["message"]
    assert len(weir.granule(id="long")[0]["message"]) < 100_000
    weir.process.send_signal(signal.SIGINT)
    assert weir.granule() == [DONE]


def test_stays_in_step_after_an_image_for_which_there_is_no_memory(worker, tmp_path):
    (tmp_path / "numpy.py").write_text("uint8 = None\ndef empty(shape, dtype): raise MemoryError")
    weir = worker("@weir.filter\ndef f(granule, out): [frame.image for frame in granule.frames()]")
    weir.start()
    assert weir.granule()[0]["message"].startswith("MemoryError\n")
    assert weir.granule(frames=0) == [DONE]


def test_a_native_crash_leaves_a_traceback(worker):
    weir = worker("""
        import os, resource
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        @weir.filter
        def f(granule, out): os.abort()
    """)
    weir.start()
    with pytest.raises(EOFError, match=r'own\.py", line 7 in f'):
        weir.granule()


@pytest.mark.parametrize("file", ["own.py", "random.py", "json.py", "weir.py", "my.own-filter.py"])
def test_state_with_a_class_of_the_users_reaches_another_worker(worker, file):
    source = """
        import dataclasses, json, random

        @dataclasses.dataclass
        class Seen:
            count: "int" = 0

        @weir.filter(columns={"count": int}, state=True)
        def f(granule, out):
            json.dumps(random.random())
            granule.state.setdefault("seen", Seen()).count += 1
            out.columns(count=granule.state["seen"].count)
    """
    state = None
    for count in (1, 2):
        weir = worker(source, file)
        weir.start()
        columns, message, _ = weir.granule(state=state)
        assert columns["values"] == {"count": count}
        state = message["data"]


def test_replaces_files_and_checks_them(worker, tmp_path):
    big = tmp_path / "big.nc"
    big.write_bytes(os.urandom(2_500_000))
    weir = worker("""
        @weir.filter(replaces=True, check=lambda old, new: old[0].path.exists() and new[0].name == "good")
        def f(granule, out):
            for file in granule.files:
                out.replace(file.name, file.path)
    """)
    assert weir.start()["traits"] == ["replacements", "check"]
    assert weir.granule(files=[tmp_path / "gone.nc"])[0]["message"].startswith("FileNotFoundError")
    assert weir.granule(files=[big]) == [{"type": "replacement", "name": "big.nc", "data": big.read_bytes()}, DONE]
    for name, expected in (("good", "done"), ("bad", "error")):
        files = [{"name": name, "path": str(big)}]
        weir.send({"type": "check", "originals": files, "replacements": files})
        assert weir.receive()["type"] == expected


@pytest.mark.parametrize("within_a_granule", [False, True])
def test_exits_when_its_input_ends(worker, within_a_granule):
    weir = worker("@weir.filter\ndef f(granule, out): list(granule.frames())")
    weir.start()
    if within_a_granule:
        weir.begin()
    weir.process.stdin.close()
    assert weir.process.wait(30) == 0
    assert weir.log.read_text() == ""


def test_a_hung_worker_does_not_outlive_its_parent(script, tmp_path):
    (tmp_path / "hang.py").write_text("import os, time\nos.write(int(os.environ['ALIVE']), b'!')\ntime.sleep(60)")
    watched, alive = os.pipe()
    parent = [sys.executable, "-S", "-c", "import subprocess, sys; subprocess.run(sys.argv[1:], close_fds=False)"]
    weir = FakeWeir(
        [*parent, sys.executable, "-S", script, tmp_path / "hang.py", "f"],
        tmp_path,
        pass_fds=[alive],
        env={**os.environ, "ALIVE": str(alive)},
    )
    os.close(alive)
    weir.send({"type": "start", "protocol": 1})
    assert os.read(watched, 1) == b"!"
    weir.process.kill()
    # The pipe ends once no process has it open.
    assert select.select([watched], [], [], 20)[0]
    os.close(watched)
    weir.close()


def test_takes_images_through_the_pipe_where_shared_memory_is_out_of_reach(worker, tmp_path):
    weir = worker("@weir.filter\ndef f(granule, out): out.blob('image', next(granule.frames()).image)")
    weir.start()
    weir.begin()
    assert weir.receive()["type"] == "frame"
    weir.send({"type": "frame", "name": "a.jpg"})
    assert weir.receive() == {"type": "image", "index": 0, "shared": True}

    weir.send({"type": "image", "width": 1, "height": 1, "path": str(tmp_path / "absent")})

    assert weir.receive() == {"type": "image", "index": 0}
    weir.send({"type": "image", "width": 1, "height": 1}, b"rgb")
    assert weir.receive()["data"] == b"rgb"
