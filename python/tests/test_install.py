import shutil
import subprocess
import sys

from fake_weir import PYTHON

USE = """
import weir.testing

@weir.filter(columns={"red": int})
def red(granule, out):
    out.columns(red=next(granule.frames()).image[0, 0, 0])

print(weir.testing.run(red, frames=[memoryview(b"abc").cast("B", [1, 1, 3])]).columns)
"""


def test_installs_with_pip_and_needs_nothing_else(tmp_path):
    # A build writes into its source folder, so it gets a copy.
    source = shutil.copytree(PYTHON, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    target = tmp_path / "target"
    offline = ["--no-build-isolation", "--no-index", "--no-cache-dir", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", target, source], check=True)

    assert (target / "weir" / "py.typed").exists()
    assert subprocess.check_output([sys.executable, "-E", "-S", "-c", USE], cwd=target, text=True) == "{'red': 97}\n"
