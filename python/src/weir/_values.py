"""The types of columns, and how their values are written in messages."""

from __future__ import annotations

import math
import re
import reprlib
from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any, get_args, get_origin

_NAMES = {int: "int", float: "float", str: "text", bool: "bool", datetime: "time"}


def type_names(types: Mapping[str, object]) -> dict[str, str]:
    """Translates the Python types of columns into the protocol's."""
    if not isinstance(types, Mapping) or not all(isinstance(name, str) for name in types):
        raise TypeError(f"Columns and rows are declared as a dict such as {{'mean': float}}, not as {types!r}.")
    return {name: _type_name(name, declared) for name, declared in types.items()}


def _type_name(column: str, declared: object) -> str:
    for python_type, name in _NAMES.items():
        if declared is python_type:
            return name
        if get_origin(declared) is list and get_args(declared) == (python_type,):
            return f"list[{name}]"
    raise TypeError(
        f"The column {column!r} cannot have the type {declared!r}. "
        "Use int, float, str, bool or datetime, or a list of one of them, such as list[float]."
    )


def encode_all(values: Mapping[str, object], types: Mapping[str, str], declared_in: str) -> dict[str, Any]:
    """Checks values against the columns that a filter has declared, and returns them ready for JSON."""
    for name in values:
        if name not in types:
            raise TypeError(f"{name!r} is not among the filter's {declared_in}=, which has: {listed(types)}.")
    return {name: encode(value, types[name], name) for name, value in values.items()}


def encode(value: Any, kind: str, name: str) -> Any:
    """Checks one value against a type of the protocol, and returns it ready for JSON."""
    if hasattr(value, "tolist"):  # This makes plain values of NumPy's arrays and scalars.
        value = value.tolist()
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, bool):
        if kind == "bool":
            return value
    elif kind == "float" and isinstance(value, (int, float)):
        return float(value)
    elif kind == "int" and isinstance(value, int):
        if not -(2**63) <= value < 2**63:
            raise ValueError(f"The value of {name!r} does not fit in 64 bits.")
        return int(value)
    elif kind == "text" and isinstance(value, str):
        return value
    elif kind == "time" and isinstance(value, datetime):
        if value.utcoffset() is None:
            raise ValueError(f"The time {value} of {name!r} has no time zone. Give it one, such as timezone.utc.")
        return value.astimezone(timezone.utc).isoformat().replace("+00:00", "Z")
    elif kind.startswith("list[") and isinstance(value, (list, tuple)):
        return [encode(item, kind[5:-1], name) for item in value]
    raise TypeError(f"{name!r} takes {kind}, but got the {type(value).__name__} {reprlib.repr(value)}.")


def number(value: object, name: str) -> float:
    """Returns a value that must be a finite number."""
    encoded: float | None = encode(value, "float", name)
    if encoded is None:
        raise ValueError(f"{name!r} must be a finite number, but is {value}.")
    return encoded


def decode_all(values: Mapping[str, Any], types: Mapping[str, str]) -> dict[str, Any]:
    """Returns the Python value of each column. One that is left out is None."""
    decoded = {**dict.fromkeys(types), **values}
    for name, kind in types.items():
        if kind == "time":
            decoded[name] = parse_time(decoded[name])
        elif kind == "list[time]" and decoded[name] is not None:
            decoded[name] = [parse_time(item) for item in decoded[name]]
    return decoded


def parse_time(text: str | None) -> datetime | None:
    """Reads an ISO 8601 time, to the microsecond."""
    if text is None:
        return None
    # Before Python 3.11, fromisoformat reads no Z, and only fractions of three or six digits.
    text = re.sub(r"\.\d+", lambda fraction: fraction[0].ljust(7, "0")[:7], text)
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def listed(names: Mapping[str, object] | list[str]) -> str:
    """Joins names for an error's message."""
    return ", ".join(names) or "none"
