"""What must hold after a drain. Each check yields findings as a kind and what it is about."""

from collections import Counter, defaultdict

import mistakes
import results
from history import input_key, place, revision_key

DETECTION = ("frame", "label", "confidence", "x", "y", "width", "height")

# A camera's state stays in the spool, with a version for each chunk that was not yet committed when the last one came.
MOST_VERSIONS_OF_A_STATE = 10


def each_input_is_in_one_place(history):
    places = Counter()
    for revision in history.revisions:
        places.update(input_key(entry) for entry in revision.inputs if entry)
        if not all(revision.inputs):
            yield "input never delivered", revision
        if any(entry and "reject" in entry for entry in revision.inputs):
            yield "bad input cataloged", revision
    for source, code in {(row["source"], row["code"]) for row in history.input_rejects}:
        entry = history.deliveries.get(source)
        if entry is None:
            yield "input never delivered", source
        elif code != entry.get("reject") and not (code == "superseded" and is_revised(history, entry)):
            yield "wrong reject", f"{source} as {code}"
    # A bad file is recorded once more at each path that it has been moved to.
    at_one_path = Counter()
    for source, count in Counter(row["source"] for row in history.input_rejects).items():
        if entry := history.deliveries.get(source):
            delivery = input_key(entry), entry["source"]
            at_one_path[delivery] = max(at_one_path[delivery], count)
    for (key, _), count in at_one_path.items():
        places[key] += count
    for key, entry in history.inputs.items():
        if places[key] != 1:
            yield "input doubled" if places[key] else "input lost", entry["source"]
    for key, count in Counter(map(revision_key, history.evidence.granules)).items():
        if count > 1:
            yield "granule doubled", key


def is_revised(history, message):
    return any(
        (other["collection"], other.get("granule_id")) == (message["collection"], message["granule_id"])
        and other["index"] > message["index"]
        for other in history.inputs.values()
    )


def detections_are_there_once(history):
    rows = defaultdict(list)
    for row in history.evidence.detections:
        rows[revision_key(row)].append(row)
    for revision in history.revisions:
        own = rows.pop(revision_key(revision.row), [])
        if max(tally(own).values(), default=1) > 1:
            yield "detections doubled", revision
        elif Counter(row["label"] for row in own) != Counter(revision.row["counts"] or {}):
            yield "detections differ from the counts", revision
        for copy, content in contents(history, revision):
            if copy["blob"] == "detections.parquet" and (content.rows is None or tally(content.rows) != tally(own)):
                yield "detections differ from their blob", revision
    for key in rows:
        yield "detections without a granule", key


def tally(detections):
    return Counter(tuple(row[column] for column in DETECTION) for row in detections)


def contents(history, revision):
    objects = history.evidence.objects
    return [(copy, objects[place(copy)]) for copy in revision.standing() if place(copy) in objects]


def copies_are_whole(history):
    for revision in history.revisions:
        for name in revision.blobs():
            copies = sum(copy["blob"] == name for copy in revision.standing())
            if not copies and mistakes.stays_lost(history, revision, name):
                continue
            if copies != 1 and not revision.doom() and not (copies and revision.of_granule("held")):
                yield "blob doubled" if copies else "blob without a copy", f"{revision} {name}"
        for copy in revision.standing():
            if place(copy) not in history.evidence.objects:
                yield "copy gone without an order", copy["uri"]
        for copy in revision.all("copy_lost"):
            if not mistakes.went_with_a_spool(history, revision, copy):
                yield "copy lost for a time", f"{revision} {copy['blob']}: {copy['reason']}"
        for copy, content in contents(history, revision):
            if copy["blob"] not in revision.blobs():
                yield "copy of no blob", copy["uri"]
            elif content.sha256 != revision.blobs()[copy["blob"]]["sha256"]:
                yield "copy damaged", copy["uri"]


def copies_hold_the_inputs(history):
    for revision in history.revisions:
        if not all(revision.inputs):
            continue
        if revision.row["camera"] is None:
            files = {
                name: blob["sha256"] for name, blob in revision.blobs().items() if not results.is_the_filters(name)
            }
            if files != revision.inputs[0]["files"]:
                yield "files differ from the input", revision
            continue
        if {entry["camera"] for entry in revision.inputs} != {revision.row["camera"]}:
            yield "frames of another camera", revision
        for copy, content in contents(history, revision):
            if copy["blob"] == "frames.tar" and sorted(content.members or []) != revision.files():
                yield "frames differ from the input", copy["uri"]


def deletions_follow_orders(history):
    for revision in history.revisions:
        for deletion in revision.all("copy_deleted"):
            order = revision.order_to_delete(deletion)
            if order is None or order["written_at"] > deletion["started_at"]:
                yield "deleted before an order", f"{revision} {deletion['blob']} in {deletion['tier']}"


def orders_follow_rules(history):
    ordered = {row["operation_id"]: row for row in history.ledger if row["event"] == "deletion_ordered"}
    for revision in history.revisions:
        for row in revision.all("rolled_off"):
            if not is_before(ordered.get(row["operation_id"]), row):
                yield "rolled off before an order", revision
            if not history.rule_against(revision, row["event_time"]):
                yield "rolled off by no rule", revision
        for row in revision.all("replaced"):
            if not any(newer.arrival() and newer.arrival() <= row["event_time"] for newer in revision.newer()):
                yield "replaced by nothing", revision
        for row in revision.all("removal_ordered"):
            if not is_demoted(history, revision, row):
                yield "removed by no rule", f"{revision} {row['blob']} in {row['tier']}"
        for newer in revision.newer():
            if all(revision.inputs + newer.inputs) and newer.inputs[0]["index"] < revision.inputs[0]["index"]:
                yield "revisions out of order", revision


def is_demoted(history, revision, removal):
    """The tier's policy was due, and the blob had been stored where that policy sends it.

    A demotion destroys nothing, so it may go by a wrong clock.
    """
    return any(
        is_before(demotion, copy)
        and is_before(copy, removal)
        and (copy["blob"], copy["tier"]) == (removal["blob"], demotion["tier"])
        and history.tiering_due(revision, removal["tier"], demotion["event_time"] + demotion["ahead"]).get("to")
        == demotion["tier"]
        for demotion in revision.all("demotion_ordered")
        for copy in revision.all("stored")
    )


def is_before(one, other):
    return one is not None and one["written_at"] < other["written_at"]


def holds_keep_their_granules(history):
    recorded = {row["reason"] for row in history.ledger if row["event"] == "held"}
    for hold in history.promised_holds():
        if hold["reason"] not in recorded:
            yield "hold lost", hold["reason"]
    for revision in history.revisions:
        since = history.held_since(revision)
        if since is None:
            continue
        # A hold may come too late for a surplus copy or an old revision whose deletion had been proposed.
        proposals = [revision.first("removal_proposed", row) or row for row in revision.all("removal_ordered")]
        proposals += [revision.first("replacement_proposed") or row for row in revision.all("replaced")]
        if revision.all("rolled_off") or any(row["written_at"] > since for row in proposals):
            yield "deleted against a hold", revision


def nothing_is_left_over(history):
    known = {place(copy) for copy, _ in mistakes.copies_of_second_homes(history)}
    for revision in history.revisions:
        for copy in revision.all("stored"):
            known.add(place(copy))
            if revision.order_to_delete(copy) and (
                place(copy) in history.evidence.objects or not revision.first("copy_deleted", copy)
            ):
                yield "deletion not finished", copy["uri"]
    for tier, key in history.evidence.objects.keys() - known:
        yield "unknown object", f"{key} in {tier}"
    states = Counter(key.rpartition("/")[0] for key in history.evidence.spool if key.startswith("states/live/"))
    for key in history.evidence.spool:
        if not 0 < states[key.rpartition("/")[0]] <= MOST_VERSIONS_OF_A_STATE:
            yield "left in the spool", key


def rules_were_applied(history):
    """A job that deletes nothing would pass all the checks above."""
    for revision in history.revisions:
        if revision.doom() or revision.of_granule("held"):
            continue
        tiers = {copy["tier"] for copy in revision.standing() if copy["blob"] in revision.blobs("primary")}
        waits = any("tiering" in history.tiers[tier] for tier in tiers)
        if waits or revision.newer() or history.rule_against(revision, history.evidence.read_at):
            yield "rule not applied", revision


CHECKS = (
    each_input_is_in_one_place,
    detections_are_there_once,
    copies_are_whole,
    copies_hold_the_inputs,
    deletions_follow_orders,
    orders_follow_rules,
    holds_keep_their_granules,
    nothing_is_left_over,
    rules_were_applied,
    *mistakes.CHECKS,
    *results.CHECKS,
)
