"""Reads what the fault harness has left: its journal, the tables and every object. Uses nothing of Weir."""

import hashlib
import io
import json
import os
import sqlite3
import subprocess
import sys
import tarfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import pyarrow.parquet
import strictyaml
from pyarrow import fs
from pyiceberg.table import StaticTable

TABLES = ("granules", "detections", "ledger", "rejects")
FILTER = "flaky"
PUBLISHED = ("live_granules", f"{FILTER}_rows")
REMEMBERED = "remembered.jsonl"
POINTERS = "SELECT table_name, metadata_location FROM iceberg_tables WHERE table_namespace = 'weir'"


@dataclass
class Content:
    """What an object holds. `members` are a tar's names and checksums, and `rows` those of a Parquet file."""

    sha256: str
    members: list[tuple[str, str]] | None = None
    rows: list[dict] | None = None


@dataclass
class Evidence:
    workflow: dict
    journal: list[dict]
    granules: list[dict]
    detections: list[dict]
    ledger: list[dict]
    rejects: list[dict]
    published: dict[str, list[dict]]
    """By the table's name. One that the job has yet to make is empty."""
    objects: dict[tuple[str, str], Content]
    """By tier and key."""
    spool: list[str]
    read_at: datetime
    second_homes: list[dict[str, list[dict]]]
    """The tables of each other home that has used the tiers."""
    remembered: list[dict[str, int]]
    """The fingerprints of the rows, each time that the catalog was about to be lost."""
    present: Counter
    """Those of the rows now."""

    def entries(self, kind):
        return [entry for entry in self.journal if entry["type"] == kind]


def read(folder):
    journal = [json.loads(line) for line in (folder / "journal.jsonl").read_text().splitlines()]
    for entry in journal:
        entry["at"] = datetime.fromisoformat(entry["at"])
    servers = next(entry for entry in journal if entry["type"] == "servers")
    workflow = strictyaml.dirty_load((folder / "workflow.yaml").read_text(), allow_flow_style=True).data
    read_at = datetime.now().astimezone()
    locations = table_locations(servers)
    tables = read_tables_at(locations)
    objects = {}
    for tier in workflow["tiers"]:
        objects |= {(tier["name"], key): content for key, content in read_tier(tier["uri"], folder, servers)}
    spool = folder / "disk/home/spool"
    waiting = [str(Path(root, name).relative_to(spool)) for root, _, names in os.walk(spool) for name in names]
    notes = folder / REMEMBERED
    found = Evidence(
        workflow,
        journal,
        published={name: read_table(locations[name]) if name in locations else [] for name in PUBLISHED},
        objects=objects,
        spool=[key for key in waiting if not is_bookkeeping(key)],
        read_at=read_at,
        second_homes=[read_sqlite_tables(file) for file in sorted(folder.glob("second/*/home/catalog.db"))],
        remembered=[json.loads(line) for line in notes.read_text().splitlines()] if notes.exists() else [],
        present=fingerprints(tables),
        **tables,
    )
    correct_times(found)
    return found


def is_bookkeeping(key):
    """A store's labels and descriptions lie in `.weir`. So do unfinished writes, which must not be left over."""
    return key.startswith(".weir/") and not key.startswith(".weir/partial")


def fingerprints(tables):
    """How often each row is there. A fingerprint covers every column, and begins with what the row is."""
    return Counter(
        f"{name} {row.get('event') or ''} {row.get('granule_id') or row.get('source') or ''} "
        + sha256(json.dumps(row, sort_keys=True, default=str).encode())[:16]
        for name, rows in tables.items()
        for row in rows
    )


def correct_times(found):
    """Sets the times that a wrong clock gave to the true ones. A row's `ahead` says how wrong its `event_time` was."""
    rows = [row for name in TABLES for row in getattr(found, name)]
    for row in rows:
        row["ahead"] = timedelta()
    for wrong, right in zip(found.entries("clock wrong"), found.entries("clock right"), strict=False):
        ahead = timedelta(seconds=wrong["seconds_ahead"])
        for row in rows:
            for column in ("written_at", "event_time", "started_at", "processed_at"):
                if row.get(column) and wrong["at"] <= row[column] - ahead <= right["at"]:
                    row[column] -= ahead
                    if column == "event_time":
                        row["ahead"] = ahead


def read_tables(servers):
    return read_tables_at(table_locations(servers))


def table_locations(servers):
    """PyIceberg has no driver for PostgreSQL here, so psql says where each table's metadata lies."""
    psql = [Path(sys.executable).with_name("psql"), "--no-psqlrc", "--no-align", "--tuples-only", "--host=127.0.0.1"]
    psql += [f"--port={servers['postgres_port']}", f"--username={servers['user']}", "--dbname=postgres"]
    psql += [f"--command={POINTERS}"]
    pointers = subprocess.check_output(psql, env={"PGPASSWORD": servers["password"]}, text=True)
    return dict(line.split("|", 1) for line in pointers.splitlines())


def read_sqlite_tables(file):
    with closing(sqlite3.connect(file)) as database:
        return read_tables_at(dict(database.execute(POINTERS)))


def read_tables_at(locations):
    return {name: read_table(locations[name]) for name in TABLES}


def read_table(location):
    return StaticTable.from_metadata(location).scan().to_arrow().to_pylist(maps_as_pydicts="strict")


def store_of(uri, folder, servers):
    """The file system and the root of a tier."""
    if not uri.startswith("s3://"):
        return fs.LocalFileSystem(), str(folder / uri)
    # The SDK would otherwise ask a cloud's metadata service for its defaults.
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    store = fs.S3FileSystem(
        endpoint_override=servers["s3"], region="us-east-1", access_key=servers["user"], secret_key=servers["password"]
    )
    return store, uri.removeprefix("s3://")


def read_tier(uri, folder, servers):
    store, root = store_of(uri, folder, servers)

    def read_object(path):
        with store.open_input_stream(path, compression=None) as stream:
            return path.removeprefix(root + "/"), describe(path, stream.read())

    listing = store.get_file_info(fs.FileSelector(root, recursive=True, allow_not_found=True))
    paths = [
        entry.path for entry in listing if entry.is_file and not is_bookkeeping(entry.path.removeprefix(root + "/"))
    ]
    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(read_object, paths))


def describe(name, data):
    content = Content(sha256(data))
    try:
        if name.endswith(".tar"):
            with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
                content.members = [(member.name, sha256(tar.extractfile(member).read())) for member in tar]
        elif name.endswith(".parquet"):
            content.rows = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data)).read().to_pylist()
    except (tarfile.TarError, pyarrow.ArrowException, OSError):
        pass  # The checks miss its frames or rows, and say so.
    return content


def sha256(data):
    return hashlib.sha256(data).hexdigest()
