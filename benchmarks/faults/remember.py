"""Notes, for the audit, every row of a catalog that is about to be lost. Its argument is the run's folder."""

import json
import sys
from pathlib import Path

import evidence

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    servers = json.loads((folder / "journal.jsonl").read_text().partition("\n")[0])
    with (folder / evidence.REMEMBERED).open("a") as notes:
        print(json.dumps(evidence.fingerprints(evidence.read_tables(servers))), file=notes)
