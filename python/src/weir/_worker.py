"""The script that Weir runs for a Python filter: `python _worker.py FILE FUNCTION`."""

import sys
from pathlib import Path


def main() -> None:
    """Makes this copy of the package the one that `import weir` finds, and serves the filter."""
    if len(sys.argv) != 3:
        sys.exit(f"usage: {sys.argv[0]} FILE FUNCTION")
    package = Path(__file__).resolve().parent
    sys.path[:] = [str(package.parent), *(entry for entry in sys.path if Path(entry).resolve() != package)]
    # Cached bytecode would litter the user's folder, and can hide an edit that keeps a file's size and second.
    sys.dont_write_bytecode = True

    from weir._serving import serve

    file = Path(sys.argv[1])
    path, name = file.parent.resolve() / file.name, sys.argv[2]
    # A library that reads the command line should find no arguments there.
    sys.argv[:] = [str(path)]
    serve(path, name)


if __name__ == "__main__":
    main()
