"""Audits the folder of a run of the fault harness, whose S3 and PostgreSQL must be running. Exits 1 on any finding."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import evidence
import mistakes
import results
from checks import CHECKS, contents
from history import History

SHOWN_OF_A_KIND = 5


def work_done(history):
    """The figures that show a real trial, by name. None may be 0."""
    found = history.evidence
    drain = next((entry["at"] for entry in found.entries("drain")), found.read_at)
    faults = min((entry["at"] for entry in found.entries("fault")), default=drain)

    def amid_faults(rows):
        return sum(faults < row["written_at"] < drain for row in rows)

    def events(event):
        return [row for row in history.ledger if row["event"] == event]

    rules = [
        history.rule_against(each, row["event_time"]) for each in history.revisions for row in each.all("rolled_off")
    ]
    held = [each for each in history.revisions if history.held_since(each)]
    tars = [content.members or [] for each in history.revisions for _, content in contents(history, each)]
    return {
        "inputs": len(history.inputs),
        "inputs delivered again": len(found.entries("input")) - len(history.inputs),
        "rejects": len(history.input_rejects),
        "granules": len(found.granules),
        "granules amid faults": amid_faults(found.granules),
        **{
            f"granules of {name}": sum(row["collection"] == name for row in found.granules)
            for name in history.collections
        },
        "detections": len(found.detections),
        "copies made": len(events("stored")),
        "copies made amid faults": amid_faults(events("stored")),
        "copies deleted": len(events("copy_deleted")),
        "copies deleted amid faults": amid_faults(events("copy_deleted")),
        "demotions": len(events("demotion_ordered")),
        "revisions replaced": len(events("replaced")),
        "roll-offs by science date": rules.count("science_date"),
        "roll-offs by tiering": rules.count("tiering"),
        "kept by a hold": sum(bool(history.rule_against(each, found.read_at)) for each in held),
        **mistakes.work_done(history),
        **results.work_done(history),
        "objects read": len(found.objects),
        "frames compared": sum(map(len, tars)),
    }


def findings(history):
    """What each finding is about, by its kind."""
    found = defaultdict(list)
    for check in CHECKS:
        for kind, subject in check(history):
            found[kind].append(str(subject))
    for figure, count in work_done(history).items():
        if count == 0:
            found["never happened"].append(figure)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    history = History(evidence.read(parser.parse_args().folder.resolve()))
    for figure, count in work_done(history).items():
        print(f"{figure:28}{count}")
    found = findings(history)
    for kind, subjects in found.items():
        for subject in sorted(subjects)[:SHOWN_OF_A_KIND]:
            print(f"{kind}: {subject}")
    if found:
        print("FAILED: " + ", ".join(f"{kind} ({len(subjects)})" for kind, subjects in found.items()))
        return 1
    print("PASSED: nothing lost, doubled, or deleted without an order")
    return 0


if __name__ == "__main__":
    sys.exit(main())
