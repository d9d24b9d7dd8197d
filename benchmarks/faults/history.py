"""Joins the journal, the tables and the workflow into a story for each granule revision."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta


@dataclass
class Revision:
    row: dict
    inputs: list[dict | None]
    """The journal's entry for each input that the row names; None where the load never delivered it."""
    events: list[dict]
    """Its rows of the ledger, oldest first and without repeats."""
    siblings: list["Revision"] = field(repr=False, compare=False)
    """All revisions of its granule, itself included."""

    def __str__(self):
        return "{collection}/{granule_id} r{revision}".format(**self.row)

    def all(self, event, copy=None):
        return [row for row in self.events if row["event"] == event and (copy is None or same_copy(row, copy))]

    def first(self, event, copy=None):
        return next(iter(self.all(event, copy)), None)

    def of_granule(self, event):
        return [row for sibling in self.siblings for row in sibling.all(event)]

    def newer(self):
        return [sibling for sibling in self.siblings if sibling.row["revision"] > self.row["revision"]]

    def blobs(self, kind=None):
        """With those that reprocessing has added."""
        added = [blob for row in self.all("reprocessed") for blob in row["reprocessing"]["blobs"]]
        return {blob["name"]: blob for blob in self.row["blobs"] + added if kind in (None, blob["kind"])}

    def files(self):
        """The names and checksums of what the load delivered for it."""
        if self.row["camera"] is None:
            return sorted(self.inputs[0]["files"].items())
        frames = zip(self.row["inputs"], self.inputs, strict=True)
        return sorted((frame["name"], entry["sha256"]) for frame, entry in frames)

    def doom(self):
        """The row that orders all its copies deleted."""
        rolled_off = [row for row in self.of_granule("rolled_off") if row["revision"] >= self.row["revision"]]
        return min(rolled_off + self.all("replaced"), key=lambda row: row["written_at"], default=None)

    def order_to_delete(self, copy):
        orders = filter(None, [self.doom(), self.first("removal_ordered", copy)])
        return min(orders, key=lambda row: row["written_at"], default=None)

    def standing(self):
        """The copies that nothing has ordered deleted."""
        return [copy for copy in self.all("stored") if not self.order_to_delete(copy)]

    def arrival(self, tier=None):
        """When all its primary blobs had been stored in that tier, or in any."""
        stored = [row for row in reversed(self.all("stored")) if tier in (None, row["tier"])]
        times = {row["blob"]: row["event_time"] for row in stored}
        primaries = self.blobs("primary")
        return max(times[name] for name in primaries) if primaries.keys() <= times.keys() else None


class History:
    def __init__(self, evidence):
        self.evidence = evidence
        self.tiers = {tier["name"]: tier for tier in evidence.workflow["tiers"]}
        self.collections = {collection["name"]: collection for collection in evidence.workflow["collections"]}
        self.deliveries = {entry["source"]: entry for entry in evidence.entries("input")}
        for move in evidence.entries("folder moved"):
            self.deliveries |= {
                move["to"] + source.removeprefix(move["from"]): entry
                for source, entry in self.deliveries.items()
                if source.startswith(move["from"] + "/")
            }
        self.inputs = {input_key(entry): entry for entry in reversed(evidence.entries("input"))}
        self.input_rejects = [row for row in evidence.rejects if row["code"] != "filter_failed"]
        self.filter_rejects = [row for row in evidence.rejects if row["code"] == "filter_failed"]
        oldest_last = sorted(evidence.ledger, key=lambda row: row["written_at"], reverse=True)
        self.ledger = sorted({row["event_id"]: row for row in oldest_last}.values(), key=lambda row: row["written_at"])
        events = defaultdict(list)
        for row in self.ledger:
            events[revision_key(row)].append(row)
        granules = defaultdict(list)
        self.revisions = []
        for row in evidence.granules:
            sources = [frame["source"] for frame in row["inputs"]] or [row["source"]]
            siblings = granules[row["collection"], row["granule_id"]]
            inputs = [self.deliveries.get(source) for source in sources]
            siblings.append(Revision(row, inputs, events[revision_key(row)], siblings))
            self.revisions.append(siblings[-1])

    def tiering_due(self, revision, tier, time):
        """The tier's policy, if the revision had been there long enough at that time."""
        policy, arrival = self.tiers[tier].get("tiering"), revision.arrival(tier)
        due = policy and arrival and arrival + timedelta(seconds=int(policy["after"].removesuffix("s"))) <= time
        return policy if due else {}

    def rule_against(self, revision, time):
        """The rule that lets a granule roll off at that time. Its age is by the journal, and not by its row."""
        if revision.arrival() is None or revision.arrival() > time:
            return None
        for rule in self.collections[revision.row["collection"]].get("granule_invalidations", []):
            if rule["type"] == "science_date" and all(revision.inputs):
                produced = datetime.fromisoformat(revision.inputs[0]["produced"])
                if produced + timedelta(minutes=int(rule["maximum_minutes_old"])) <= time:
                    return "science_date"
        if self.tiering_due(revision, revision.row["routed_tier"], time).get("delete") == "true":
            return "tiering"
        return None

    def held_since(self, revision):
        """When `weir hold` first promised to keep the granule."""
        reasons = {row["reason"] for row in revision.of_granule("held")}
        return min((hold["at"] for hold in self.promised_holds() if hold["reason"] in reasons), default=None)

    def promised_holds(self):
        return [hold for hold in self.evidence.entries("hold") if hold["exit"] == 0]


def input_key(entry):
    """Deliveries of the same input share it."""
    return entry["collection"], entry["index"]


def revision_key(row):
    return row["collection"], row["granule_id"], row["revision"]


def same_copy(one, other):
    return all(one[column] == other[column] for column in ("blob", "tier", "order_id"))


def place(copy):
    return copy["tier"], copy["object_key"]
