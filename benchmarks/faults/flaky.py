"""The workflow's own filter. It gives what the audit can work out from the journal, and then often misbehaves."""

import contextlib
import ctypes
import hashlib
import itertools
import os
import random
import resource
import select
import sys
from pathlib import Path

import weir

ROWS = {"name": str, "sha256": str}
TRIES = Path("tries")


def throw():
    raise RuntimeError("it chose to throw")


def leave():
    os._exit(3)


def abort():
    os.abort()


def segfault():
    ctypes.string_at(0)


def hang():
    select.select([], [], [], 60)


def chatter():
    print('{"type": "done"}')
    os.write(sys.__stdout__.fileno(), b"\xff\x00 no message\n" * 20)
    print("noise " * 20_000, file=sys.stderr)


def behave():
    pass


WEIGHTS = {throw: 6, leave: 6, abort: 3, segfault: 3, hang: 5, chatter: 10, behave: 67}


@weir.filter(columns={"digest": str}, rows=ROWS)
def list_files(granule, out, seed):
    misbehave(seed, give_listing(granule, out))


@weir.filter(columns={"digest": str, "chunks": int, "previous": str}, rows=ROWS, state=True)
def list_and_count(granule, out, seed):
    digest = give_listing(granule, out)
    chunks = granule.state.get("chunks", 0) + 1
    out.columns(chunks=chunks, previous=granule.state.get("digest"))
    granule.state.update(chunks=chunks, digest=digest)
    misbehave(seed, digest)


def give_listing(granule, out):
    """Returns the listing's checksum."""
    files = sorted((file.name, hashlib.sha256(file.path.read_bytes()).hexdigest()) for file in granule.files)
    listing = "".join(f"{sha256}  {name}\n" for name, sha256 in files).encode()
    digest = hashlib.sha256(listing).hexdigest()
    for name, sha256 in files:
        out.row(name=name, sha256=sha256)
    out.blob("listing.txt", listing)
    out.columns(digest=digest)
    return digest


def misbehave(seed, digest):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    chance = random.Random(f"{seed} {digest} {count_try(digest)}")
    chance.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]()


def count_try(digest):
    """Lets another try at the same files end otherwise. Folders keep the count, since workers do not last."""
    for number in itertools.count():
        with contextlib.suppress(FileExistsError):
            (TRIES / f"{digest}-{number}").mkdir(parents=True)
            return number
