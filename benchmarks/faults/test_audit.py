"""Damages a run that has passed, in many ways, and expects the audit to name each. Its argument is the run's folder."""

import copy
import json
import sys
import unittest
from datetime import timedelta
from pathlib import Path

import evidence
import mistakes
import results
from audit import findings
from history import History, place

FOLDER = Path(sys.argv.pop(1))
CLEAN = evidence.read(FOLDER)


class Damage(unittest.TestCase):
    def setUp(self):
        self.evidence = copy.deepcopy(CLEAN)
        self.history = History(self.evidence)

    def expect(self, *kinds):
        self.assertLessEqual(set(kinds), findings(History(self.evidence)).keys())

    def kept(self, collection):
        """A revision that has been demoted, and stays."""
        return next(
            each
            for each in self.history.revisions
            if each.row["collection"] == collection
            and each.first("removal_ordered")
            and not each.doom()
            and not self.history.rule_against(each, CLEAN.read_at)
        )

    def rolled_off(self, collection):
        return next(
            each for each in self.history.revisions if each.row["collection"] == collection and each.first("rolled_off")
        )

    def first_run(self, ok):
        """Of the filter, on a chunk that stays. If it went well, it found a state."""
        return next(
            run
            for run in results.all_runs(self.history)
            if run.operation is None
            and run.revision.row["camera"]
            and not run.revision.doom()
            and (run.ok and run.columns.get("previous") if ok else not run.ok)
        )

    def change_columns(self, run, **columns):
        run.result["column_values"] = json.dumps(run.columns | columns)

    def drop(self, event):
        self.evidence.ledger = [row for row in self.evidence.ledger if row["event"] != event]

    def test_none(self):
        self.assertEqual(findings(self.history), {})

    def test_objects_changed_in_the_stores(self):
        cold, root = evidence.store_of(self.history.tiers["cold"]["uri"], FOLDER, CLEAN.entries("servers")[0])
        tar, scan = (
            f"{root}/" + next(row["object_key"] for row in self.kept(name).standing() if row["tier"] == "cold")
            for name in ("kafka_frames", "folder_scans")
        )
        with cold.open_input_stream(tar) as stream:
            data = bytearray(stream.read())
        data[data.index(b"\xff\xd8\xff") + 1000] ^= 1
        with cold.open_output_stream(tar) as stream:
            stream.write(data)
        cold.delete_file(scan)
        (FOLDER / "disk/hot/stray").write_text("stray")
        (FOLDER / "disk/home/spool/stray").write_text("stray")
        self.evidence = evidence.read(FOLDER)
        self.expect(
            "copy damaged",
            "frames differ from the input",
            "copy gone without an order",
            "unknown object",
            "left in the spool",
        )

    def test_granule_lost(self):
        self.evidence.granules.remove(self.kept("folder_frames").row)
        self.expect("input lost", "detections without a granule", "unknown object")

    def test_granule_doubled(self):
        self.evidence.granules.append(self.kept("kafka_scans").row)
        self.expect("input doubled", "granule doubled")

    def test_frames_in_a_second_granule(self):
        self.evidence.granules.append(self.kept("kafka_frames").row | {"granule_id": "other"})
        self.expect("input doubled", "blob without a copy")

    def test_reject_lost(self):
        lost = self.history.deliveries[self.history.input_rejects[-1]["source"]]
        self.evidence.rejects = [
            row for row in self.evidence.rejects if self.history.deliveries.get(row["source"]) != lost
        ]
        self.expect("input lost")

    def test_reject_doubled(self):
        self.evidence.rejects.append(self.history.input_rejects[0])
        self.expect("input doubled")

    def test_good_input_rejected(self):
        self.history.input_rejects[0]["source"] = self.kept("kafka_frames").inputs[0]["source"]
        self.expect("wrong reject")

    def test_other_file_fetched(self):
        self.kept("kafka_scans").row["blobs"][0]["sha256"] = evidence.sha256(b"other")
        self.expect("files differ from the input")

    def test_detection_doubled(self):
        self.evidence.detections.append(self.evidence.detections[0])
        self.expect("detections doubled")

    def test_detections_lost(self):
        self.evidence.detections.clear()
        self.expect("detections differ from the counts", "detections differ from their blob")

    def test_deleted_with_no_order(self):
        self.drop("rolled_off")
        self.expect("deleted before an order", "copy gone without an order", "rule not applied")

    def test_deleted_before_its_order(self):
        revision = self.rolled_off("folder_scans")
        revision.all("copy_deleted")[-1]["started_at"] = revision.row["written_at"]
        self.expect("deleted before an order")

    def test_rolled_off_in_one_commit(self):
        self.drop("deletion_ordered")
        self.expect("rolled off before an order")

    def test_rolled_off_too_young(self):
        self.rolled_off("kafka_scans").inputs[0]["produced"] = (CLEAN.read_at - timedelta(days=29)).isoformat()
        self.expect("rolled off by no rule")

    def test_deleted_from_a_tier_too_soon(self):
        self.history.tiers["brief"]["tiering"]["after"] = "86400s"
        self.expect("rolled off by no rule")

    def test_demoted_too_soon(self):
        self.history.tiers["hot"]["tiering"]["after"] = "86400s"
        self.expect("removed by no rule")

    def test_replaced_by_a_revision_that_is_not_there(self):
        self.evidence.granules = [row for row in self.evidence.granules if row["revision"] == 1]
        self.expect("replaced by nothing")

    def test_rolled_off_against_a_hold(self):
        hold = {"event": "held", "event_id": "held", "reason": self.history.promised_holds()[0]["reason"]}
        self.evidence.ledger.append(self.rolled_off("folder_frames").first("rolled_off") | hold)
        self.expect("deleted against a hold")

    def test_hold_lost(self):
        self.drop("held")
        self.expect("hold lost")

    def test_deletion_forgotten(self):
        self.drop("copy_deleted")
        self.expect("deletion not finished")

    def test_job_that_worked_only_after_the_faults(self):
        self.evidence.entries("drain")[0]["at"] = self.evidence.entries("fault")[0]["at"]
        self.expect("never happened")

    def test_row_not_recovered(self):
        self.evidence.present.pop(next(iter(self.evidence.remembered[-1])))
        self.expect("row lost with the catalog")

    def test_second_home_let_in(self):
        self.evidence.entries("second home")[0]["exit"] = 0
        self.expect("second home not refused")

    def test_copy_of_a_second_home_deleted(self):
        theirs, _ = next(mistakes.copies_of_second_homes(self.history))
        del self.evidence.objects[place(theirs)]
        self.expect("copy of a second home gone")

    def test_object_of_no_home(self):
        self.evidence.second_homes.clear()
        self.expect("unknown object")

    def test_input_cataloged_again_after_its_move(self):
        move = self.evidence.entries("folder moved")[0]
        row = next(row for row in self.evidence.granules if (row["source"] or "").startswith(move["from"]))
        moved = row["source"].replace(move["from"], move["to"])
        self.evidence.granules.append(row | {"granule_id": "other", "source": moved, "inputs": []})
        self.expect("input doubled")

    def test_no_pause(self):
        self.drop("deletions_paused")
        self.expect("deletions not paused")

    def test_rolled_off_before_the_operator_said_so(self):
        for resume in self.evidence.entries("resume"):
            resume["at"] = CLEAN.read_at
        self.expect("deleted during a pause")

    def test_pause_that_the_job_ignored(self):
        self.drop("deletions_resumed")
        self.expect("deleted during a pause")

    def test_rolled_off_by_the_wrong_clock(self):
        self.rolled_off("folder_scans").first("rolled_off")["ahead"] = timedelta(days=400)
        self.expect("deleted by a wrong clock")

    def test_stored_copy_lost_with_the_spool(self):
        loss = next(entry for entry in self.evidence.entries("catalog lost") if entry["spool_lost"])
        stored = next(row for row in self.history.ledger if row["event"] == "stored")
        lost = {"event": "copy_lost", "event_id": "lost", "written_at": loss["at"] + timedelta(seconds=1)}
        self.evidence.ledger.append(stored | lost)
        self.expect("copy lost for a time")

    def test_result_lost(self):
        run = self.first_run(ok=True)
        run.revision.row["filter_results"].remove(run.result)
        self.expect("result lost")

    def test_result_doubled(self):
        run = self.first_run(ok=True)
        run.revision.row["filter_results"].append(run.result)
        self.expect("result doubled")

    def test_reprocessed_twice(self):
        row = next(row for row in self.history.ledger if row["event"] == "reprocessed")
        self.evidence.ledger.append(row | {"event_id": "again"})
        self.expect("result doubled")

    def test_reprocessing_forgotten(self):
        self.drop("reprocessed")
        self.expect("reprocessing not done", "copy of no blob")

    def test_result_of_other_files(self):
        self.first_run(ok=True).revision.inputs[0]["sha256"] = evidence.sha256(b"other")
        self.expect("wrong column", "wrong rows", "wrong derived blob")

    def test_row_of_a_result_doubled(self):
        result = self.first_run(ok=True).result
        result["row_values"] = json.dumps(json.loads(result["row_values"]) * 2)
        self.expect("wrong rows")

    def test_blob_of_a_reprocessing_gone(self):
        self.evidence.objects = {key: content for key, content in CLEAN.objects.items() if "rerun-" not in key[1]}
        self.expect("copy gone without an order")

    def test_result_kept_after_a_failure(self):
        self.first_run(ok=True).result["status"] = "failed"
        self.expect("failure left a result", "failure without a reject")

    def test_footage_dropped_after_a_failure(self):
        stored = self.first_run(ok=False).revision.all("stored")
        lost = {row["event_id"] for row in stored if row["blob"] == "frames.tar"}
        self.evidence.ledger = [row for row in self.evidence.ledger if row["event_id"] not in lost]
        self.expect("blob without a copy")

    def test_reject_of_a_failure_lost(self):
        self.evidence.rejects.remove(self.history.filter_rejects[0])
        self.expect("failure without a reject")

    def test_reject_of_a_failure_doubled(self):
        self.evidence.rejects.append(self.history.filter_rejects[0])
        self.expect("reject without a failure")

    def test_filter_blamed_for_a_full_disk(self):
        self.history.filter_rejects[0]["message"] = "flaky failed: No space left on device"
        self.expect("filter blamed wrongly")

    def test_published_row_doubled(self):
        rows = self.evidence.published["flaky_rows"]
        rows.append(rows[0])
        self.expect("published rows differ")

    def test_published_row_lost(self):
        self.evidence.published["flaky_rows"].pop()
        self.expect("published rows differ")

    def test_published_row_outlives_its_granule(self):
        rows = self.evidence.published["flaky_rows"]
        rows.append(rows[0] | self.rolled_off("folder_scans").row)
        self.expect("published rows of no live granule")

    def test_published_columns_lost(self):
        for row in self.evidence.published["live_granules"]:
            row["flaky"] = None
        self.expect("published columns differ")

    def test_chunk_counted_twice(self):
        run = self.first_run(ok=True)
        self.change_columns(run, chunks=run.columns["chunks"] + 1)
        self.expect("state of no cataloged chunk")

    def test_state_never_kept(self):
        for run in results.all_runs(self.history):
            if run.ok:
                self.change_columns(run, chunks=1, previous=None)
        self.expect("state skipped a chunk")

    def test_old_versions_of_a_state_kept(self):
        self.evidence.spool += [f"{self.evidence.spool[0]}{number}" for number in range(10)]
        self.expect("left in the spool")

    def test_state_of_a_reprocessing_kept(self):
        self.evidence.spool.append(self.evidence.spool[0].replace("/live/", "/operation/"))
        self.expect("left in the spool")

    def test_filter_that_always_ends_alike(self):
        for status, figure in (("ok", "failures of the filter"), ("failed", "results of the filter")):
            for run in results.all_runs(self.history):
                run.result["status"] = status
            self.assertIn(figure, findings(History(self.evidence))["never happened"])


if __name__ == "__main__":
    unittest.main()
