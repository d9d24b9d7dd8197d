"""What must hold after the operators' mistakes. Each check yields findings as a kind and what it is about."""

from collections import Counter

from history import place, revision_key

DELETIONS_BY_RULE = ("deletion_ordered", "rolled_off", "replaced")


def recoveries_keep_every_row(history):
    for before in history.evidence.remembered:
        for row in Counter(before) - history.evidence.present:
            yield "row lost with the catalog", row


def went_with_a_spool(history, revision, lost):
    """The blob was cataloged and not yet stored when the harness deleted the spool."""
    return any(
        loss["spool_lost"]
        and revision.row["written_at"] < loss["at"] < lost["written_at"]
        and not any(copy["blob"] == lost["blob"] and copy["written_at"] < loss["at"] for copy in revision.all("stored"))
        for loss in history.evidence.entries("catalog lost")
    )


def stays_lost(history, revision, blob):
    """Input that comes again refills the primary blobs of a lost spool, but not the derived ones."""
    return blob in revision.blobs("derived") and any(
        lost["blob"] == blob and went_with_a_spool(history, revision, lost) for lost in revision.all("copy_lost")
    )


def copies_of_second_homes(history):
    """Each copy that another home has stored and not deleted, with the checksum that it should have."""
    for tables in history.evidence.second_homes:
        sums = {
            (revision_key(row), blob["name"]): blob["sha256"] for row in tables["granules"] for blob in row["blobs"]
        }
        deleted = {place(row) for row in tables["ledger"] if row["event"] == "copy_deleted"}
        for row in tables["ledger"]:
            if row["event"] == "stored" and place(row) not in deleted:
                yield row, sums[revision_key(row), row["blob"]]


def second_homes_keep_apart(history):
    """That they leave the job's copies alone follows from the checks of those."""
    for run in history.evidence.entries("second home"):
        if run["same_site"] and run["exit"] == 0:
            yield "second home not refused", run["output"]
        elif not run["same_site"] and run["exit"] != 0:
            yield "second site failed", run["output"]
    places = {place(row) for row in history.ledger if row["event"] == "stored"}
    for copy, sha256 in copies_of_second_homes(history):
        content = history.evidence.objects.get(place(copy))
        if content is None or content.sha256 != sha256:
            yield "copy of a second home gone", copy["uri"]
        if place(copy) in places:
            yield "object shared by two homes", copy["uri"]
        places.add(place(copy))


def required_pauses(history):
    """From each loss of the catalog until the operator resumed, and for as long as the clock was wrong."""
    found = history.evidence
    for start, end in (("catalog lost", "resume"), ("clock wrong", "clock right")):
        for mistake in found.entries(start):
            ends = [entry["at"] for entry in found.entries(end) if entry["at"] > mistake["at"]]
            yield mistake, min(ends, default=found.read_at)


def recorded_pauses(history):
    resumed = {
        (row["rule"], row["uri"]): row["written_at"]
        for row in reversed(history.ledger)
        if row["event"] == "deletions_resumed"
    }
    for row in history.ledger:
        if row["event"] == "deletions_paused":
            yield row["written_at"], resumed.get((row["rule"], row["uri"]), history.evidence.read_at)


def deletions_wait(history):
    pauses = list(recorded_pauses(history))
    for mistake, end in list(required_pauses(history)):
        if not any(mistake["at"] <= start <= end for start, _ in pauses):
            yield "deletions not paused", f"after {mistake['type']} at {mistake['at']}"
        # A running process sees a new clock only a moment later, so there `ahead` tells what it decided by that clock.
        if mistake["type"] == "catalog lost":
            pauses.append((mistake["at"], end))
    for row in history.ledger:
        if row["event"] in DELETIONS_BY_RULE:
            subject = f"{row['event']} of {row['granule_id'] or row['operation_id']}"
            if row["ahead"]:
                yield "deleted by a wrong clock", subject
            if any(start < row["event_time"] < end for start, end in pauses):
                yield "deleted during a pause", subject


def work_done(history):
    """The figures that show that the mistakes could have done harm. None may be 0."""
    found = history.evidence

    def due_during(kind):
        ends = [end for mistake, end in required_pauses(history) if mistake["type"] == kind]
        return sum(
            any(
                history.rule_against(each, end) and not (each.doom() and each.doom()["written_at"] < end)
                for end in ends
            )
            for each in history.revisions
            if not each.of_granule("held")
        )

    theirs = [row["event"] for tables in found.second_homes for row in tables["ledger"]]
    return {
        "copies of second homes": theirs.count("stored"),
        "  deleted by them": theirs.count("copy_deleted"),
        "rows recovered": sum(sum(before.values()) for before in found.remembered),
        "due after a recovery": due_during("catalog lost"),
        "due by a wrong clock": due_during("clock wrong"),
    }


CHECKS = (recoveries_keep_every_row, second_homes_keep_apart, deletions_wait)
