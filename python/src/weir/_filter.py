"""The decorator that makes a function a filter."""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, overload

from ._values import type_names

if TYPE_CHECKING:
    from ._granule import File

    Check = Callable[[list[File], list[File]], object]

F = TypeVar("F", bound=Callable[..., object])


@dataclass(frozen=True)
class Declaration:
    """What the decorator was told, with the types as the protocol names them."""

    columns: dict[str, str]
    rows: dict[str, str]
    detections: bool
    state: bool
    replaces: bool
    check: Check | None
    files: tuple[str, ...]
    version: str

    def traits(self) -> list[str]:
        """The protocol's names for what the filter may do."""
        traits = {
            "detections": self.detections,
            "state": self.state,
            "replacements": self.replaces,
            "check": self.check is not None,
        }
        return [name for name, declared in traits.items() if declared]


def declaration_of(function: object) -> Declaration | None:
    """Returns a filter's declaration, and None for anything that is not a filter."""
    declaration = inspect.getattr_static(function, "_weir_declaration", None)
    return declaration if isinstance(declaration, Declaration) else None


@overload
def filter(function: F, /) -> F: ...


@overload
def filter(
    *,
    columns: Mapping[str, object] | None = None,
    rows: Mapping[str, object] | None = None,
    detections: bool = False,
    state: bool = False,
    replaces: bool = False,
    check: Check | None = None,
    files: Iterable[str | os.PathLike[str]] = (),
    version: str = "",
) -> Callable[[F], F]: ...


def filter(
    function: Callable[..., object] | None = None,
    /,
    *,
    columns: Mapping[str, object] | None = None,
    rows: Mapping[str, object] | None = None,
    detections: bool = False,
    state: bool = False,
    replaces: bool = False,
    check: Check | None = None,
    files: Iterable[str | os.PathLike[str]] = (),
    version: str = "",
) -> Any:
    """Makes a filter of `function(granule, out, **options)`, which can still be called as before.

    Args:
        columns: The type of each column that `out.columns` may set: int, float, str, bool or datetime, or a list of
            one of them, such as list[float].
        rows: The same for the columns of `out.row`.
        detections: Whether it calls `out.detection`.
        state: Whether it uses `granule.state`. It then gets each camera's chunks in time order.
        replaces: Whether it calls `out.replace`, as a transform does.
        check: A function of two lists of files, the originals and their replacements. The originals are kept if it
            raises, or returns a false value other than None.
        files: Further files that its results depend on, such as a model, relative to the filter's own file. Their
            content goes into its fingerprint.
        version: Any text, which also goes into the fingerprint.
    """
    if check is not None and not (callable(check) and replaces):
        raise TypeError("check= takes a function of the originals and the replacements, and needs replaces=True.")
    if isinstance(files, (str, os.PathLike)):
        raise TypeError(f"files= takes a list of paths, such as [{os.fspath(files)!r}].")
    declaration = Declaration(
        columns=type_names(columns or {}),
        rows=type_names(rows or {}),
        detections=detections,
        state=state,
        replaces=replaces,
        check=check,
        files=tuple(os.fspath(file) for file in files),
        version=str(version),
    )

    def decorate(body: Callable[..., object]) -> Callable[..., object]:
        if not callable(body):
            raise TypeError("weir.filter takes its settings as keywords, such as columns={'mean': float}.")
        if inspect.isgeneratorfunction(body) or inspect.iscoroutinefunction(body) or inspect.isasyncgenfunction(body):
            raise TypeError("A filter is a plain function that gives its results to `out`, without yield or async.")

        # The wrapper lets one function be declared twice, in different ways.
        @functools.wraps(body)
        def declared(*arguments: Any, **options: Any) -> object:
            return body(*arguments, **options)

        vars(declared)["_weir_declaration"] = declaration
        return declared

    return decorate if function is None else decorate(function)
