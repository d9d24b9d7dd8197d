"""Imports a user's file, and finds the files that its filter is made of."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

from ._errors import Error
from ._filter import declaration_of
from ._values import listed


def load_function(path: Path, name: str) -> Callable[..., object]:
    """Imports the file, with its folder on sys.path, and returns its function of that name."""
    if not path.is_file():
        raise Error(f"There is no file {path}.")
    module = _import(path)
    function: object = getattr(module, name, None)
    if callable(function):
        return function
    functions = [
        key
        for key, value in vars(module).items()
        if declaration_of(value) or (inspect.isfunction(value) and value.__module__ == module.__name__)
    ]
    raise Error(f"{path.name} has no function {name}. Its functions are: {listed(functions)}.")


def _import(path: Path) -> ModuleType:
    # The module has its usual name if it can, so that its siblings import the same one. Pickles hold the name too.
    name = path.stem
    if name.isidentifier() and not _is_taken(name, path):
        sys.path.insert(1, str(path.parent))
    else:
        # A file such as random.py must not hide the real module from itself or from libraries.
        name = "_weir_filter_" + re.sub(r"\W", "_", name)
        sys.path.append(str(path.parent))
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except ModuleNotFoundError as e:
        e.msg += f" in {sys.executable}. Install it there, or name another Python under `interpreter`."
        raise
    return module


def _is_taken(name: str, path: Path) -> bool:
    if name in sys.modules:
        return True
    spec = importlib.util.find_spec(name)
    return spec is not None and spec.origin != str(path)


def source_files(path: Path, declared: Iterable[str]) -> list[str]:
    """Lists the user's file, the user's own modules that are imported by now, and the files that were declared."""
    folder = path.parent
    imported = sorted(file for file in _module_files() if _is_own(file, folder))
    further = [folder / name for name in declared]
    for file in further:
        if not file.is_file():
            raise Error(f"The filter's files= names {file}, which is not a file.")
    return list(dict.fromkeys(map(str, [path, *imported, *further])))


def _module_files() -> Iterable[Path]:
    for module in list(sys.modules.values()):
        # A plain getattr would make a lazy module load.
        file = inspect.getattr_static(module, "__file__", None)
        if isinstance(file, str):
            yield Path(os.path.normpath(file))


def _is_own(file: Path, folder: Path) -> bool:
    if not file.is_relative_to(folder) or {"site-packages", "dist-packages"} & set(file.relative_to(folder).parts):
        return False
    # This package and the interpreter may themselves lie below the user's folder.
    libraries = (Path(__file__).parent, Path(os.__file__).parent)
    return not any(file.is_relative_to(library) for library in libraries) and file.is_file()
