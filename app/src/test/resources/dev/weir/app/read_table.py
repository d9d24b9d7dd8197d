"""Prints a table of a Weir home as JSON, spelled as `weir sql --json` spells it. Usage: HOME TABLE."""

import json
import sys

from pyiceberg.catalog.sql import SqlCatalog


def iso(time):
    fraction = f".{time.microsecond:06d}".removesuffix("000").removesuffix(".000")
    return f"{time:%Y-%m-%dT%H:%M:%S}{fraction}Z"


home, name = sys.argv[1:]
catalog = SqlCatalog("weir", uri=f"sqlite:///{home}/catalog.db")
rows = catalog.load_table(f"weir.{name}").scan().to_arrow().to_pylist(maps_as_pydicts="strict")
json.dump(rows, sys.stdout, default=iso)
