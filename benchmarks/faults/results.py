"""What must hold of the results of `flaky.py`. Each check yields findings as a kind and what it is about."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from evidence import FILTER, sha256
from history import Revision, revision_key

BLOB = f"{FILTER}/listing.txt"

# What a reject's message has, for each way in which the filter fails.
CAUSES = {
    "an exception": ("it chose to throw",),
    "an exit": ("exited with the status 3",),
    "a native crash": ("ended by SIGABRT", "ended by SIGSEGV"),
    "a timeout": ("within its timeout", "has timed out"),
}


@dataclass
class Run:
    """One result of the filter. `operation` is None for a granule's first."""

    revision: Revision
    operation: str | None
    made_at: datetime
    result: dict
    blobs: dict[str, str]
    """The checksums of the filter's blobs, by their plain names."""

    def __str__(self):
        return f"{self.revision} in {self.operation or 'its first run'}"

    @property
    def ok(self):
        return self.result["status"] == "ok"

    @property
    def columns(self):
        return json.loads(self.result["column_values"])

    @property
    def rows(self):
        return [(row["name"], row["sha256"]) for row in json.loads(self.result["row_values"])]


def is_the_filters(blob_name):
    return FILTER in blob_name.split("/")[:-1]


def runs_of(revision):
    """Oldest first."""
    holders = [(None, revision.row["processed_at"], revision.row, "")]
    for row in revision.all("reprocessed"):
        made = row["reprocessing"]
        holders.append((row["operation_id"], row["event_time"], made, made["result_id"] + "/"))
    return [
        Run(
            revision,
            operation,
            made_at,
            result,
            {
                blob["name"].removeprefix(prefix): blob["sha256"]
                for blob in holder["blobs"]
                if is_the_filters(blob["name"])
            },
        )
        for operation, made_at, holder, prefix in holders
        for result in holder["filter_results"] or []
        if result["filter_id"] == FILTER
    ]


def all_runs(history):
    return [run for revision in history.revisions for run in runs_of(revision)]


def digest_of(files):
    return sha256("".join(f"{checksum}  {name}\n" for name, checksum in files).encode())


def results_are_there_once(history):
    for revision in history.revisions:
        runs = Counter(run.operation for run in runs_of(revision))
        for operation, count in runs.items():
            if count > 1:
                yield "result doubled", f"{revision} in {operation or 'its first run'}"
        if None not in runs:
            yield "result lost", revision
        answered = runs.keys() | {row["operation_id"] for row in revision.all("request_failed")}
        for request in revision.all("reprocess_requested"):
            if request["operation_id"] not in answered and not revision.doom():
                yield "reprocessing not done", f"{revision} in {request['operation_id']}"


def results_follow_from_the_inputs(history):
    """The checks of copies show that each blob is stored with its checksum, also where the filter has failed."""
    for run in all_runs(history):
        if not run.ok:
            if run.result["status"] != "failed" or run.columns or run.rows or run.blobs:
                yield "failure left a result", run
        elif all(run.revision.inputs):
            files = run.revision.files()
            if run.columns.get("digest") != digest_of(files):
                yield "wrong column", run
            if run.rows != files:
                yield "wrong rows", run
            if run.blobs != {BLOB: digest_of(files)}:
                yield "wrong derived blob", run


def failures_have_one_reject(history):
    """A timeout may also be the machine's doing. Any other cause that the filter did not choose is Weir's."""
    failures = Counter(
        (run.revision.row["collection"], "filter://{}/{revision}/{granule_id}".format(FILTER, **run.revision.row))
        for run in all_runs(history)
        if not run.ok
    )
    rejects = Counter((row["collection"], row["source"]) for row in history.filter_rejects)
    for subject in failures - rejects:
        yield "failure without a reject", subject
    for subject in rejects - failures:
        yield "reject without a failure", subject
    for row in history.filter_rejects:
        if cause_of(row) is None:
            yield "filter blamed wrongly", f"{row['source']}: {row['message'][:300]}"


def cause_of(reject):
    return next((cause for cause, signs in CAUSES.items() if any(sign in reject["message"] for sign in signs)), None)


def newest_results_are_published(history):
    rows = defaultdict(list)
    for row in history.evidence.published[f"{FILTER}_rows"]:
        rows[revision_key(row)].append((row["row_index"], (row["name"], row["sha256"])))
    columns = {revision_key(row): row.get(FILTER) or {} for row in history.evidence.published["live_granules"]}
    for revision in history.revisions:
        if revision.doom() or revision.newer():
            continue
        key = revision_key(revision.row)
        newest = next((run for run in reversed(runs_of(revision)) if run.ok), None)
        if sorted(rows.pop(key, [])) != list(enumerate(newest.rows if newest else [])):
            yield "published rows differ", revision
        if key not in columns or not_null(columns[key]) != not_null(newest.columns if newest else {}):
            yield "published columns differ", revision
    for key in rows:
        yield "published rows of no live granule", key


def not_null(columns):
    return {name: value for name, value in columns.items() if value is not None}


def state_follows_the_catalog(history):
    """Each result names the chunk whose state it found. A reprocessing has a state of its own."""
    cameras = defaultdict(list)
    for run in sorted(all_runs(history), key=lambda run: run.made_at):
        if run.ok and run.revision.row["camera"] is not None:
            cameras[run.revision.row["collection"], run.revision.row["camera"], run.operation].append(run)
    losses = [loss["at"] for loss in history.evidence.entries("catalog lost") if loss["spool_lost"]]
    for runs in cameras.values():
        counts = {None: 0} | {run.columns.get("digest"): run.columns.get("chunks", 0) for run in runs}
        newest = None
        for run in runs:
            previous = run.columns.get("previous")
            if counts.get(previous) != run.columns.get("chunks", 0) - 1:
                yield "state of no cataloged chunk", run
            if newest and run.revision.row["begin_time"] < newest.revision.row["begin_time"]:
                continue  # Late footage goes on with a second state.
            kept = newest and not any(newest.made_at < loss < run.made_at for loss in losses)
            if kept and previous != newest.columns.get("digest"):
                yield "state skipped a chunk", run
            newest = run


def work_done(history):
    """The figures that show that the filter was put to the test. None may be 0."""
    runs = all_runs(history)
    causes = Counter(map(cause_of, history.filter_rejects))
    return {
        "results of the filter": sum(run.ok for run in runs),
        "  with a state": sum(run.ok and bool(run.columns.get("previous")) for run in runs),
        "  from a reprocessing": sum(run.ok and run.operation is not None for run in runs),
        "  their published rows": len(history.evidence.published[f"{FILTER}_rows"]),
        "failures of the filter": sum(not run.ok for run in runs),
        **{f"  by {cause}": causes[cause] for cause in CAUSES},
    }


CHECKS = (
    results_are_there_once,
    results_follow_from_the_inputs,
    failures_have_one_reject,
    newest_results_are_published,
    state_follows_the_catalog,
)
