import faulthandler
import shutil
import sys
import textwrap

import pytest
from fake_weir import PYTHON, FakeWeir


@pytest.fixture(autouse=True)
def time_limit():
    """Ends the run if a test waits for ever for a worker's answer."""
    faulthandler.dump_traceback_later(120, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture(scope="session")
def script(tmp_path_factory):
    """The worker's script, in a copy of the package such as Weir makes."""
    package = tmp_path_factory.mktemp("private") / "weir"
    package.mkdir()
    for file in (PYTHON / "src" / "weir").glob("*.py"):
        shutil.copy(file, package)
    return package / "_worker.py"


@pytest.fixture
def worker(script, tmp_path):
    """Starts a worker for the function f of some source. It sees no installed package unless `packages` is set."""
    started = []

    def start(source, file="own.py", packages=False):
        (tmp_path / file).write_text("import weir\n" + textwrap.dedent(source))
        flags = [] if packages else ["-E", "-S"]
        started.append(FakeWeir([sys.executable, *flags, script, tmp_path / file, "f"], tmp_path))
        return started[-1]

    yield start
    for weir in started:
        weir.close()
