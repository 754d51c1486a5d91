"""The efficiency block, the exported timeline and the replay on a probed network."""

import json
import os
import unittest
from collections import defaultdict

from harness import SystemTest

CORES = len(os.sched_getaffinity(0))


class Trace(SystemTest):
    def record(self, *options, ranks=2, iterations=9):
        return self.haloflow_json("run", "cavity", "--cells", "8k", "--iterations", iterations,
                                  "--out", "out", *options, ranks=ranks)

    def slices(self):
        self.haloflow("trace", "out")
        events = json.loads((self.scratch / "out" / "trace.json").read_text())["traceEvents"]
        tracks = defaultdict(list)
        for event in events:
            if event["ph"] == "X":
                tracks[event["tid"]].append(event)
        return list(tracks.values())

    def write_probe(self, latency):
        (self.scratch / "probe").mkdir()
        (self.scratch / "probe" / "probe.json").write_text(json.dumps({
            "format": 1, "kind": "probe", "layout": {"ranks": 2, "nodes": 2}, "within_node": None,
            "between_nodes": {"latency": latency, "bandwidth": 1e10, "message_rate": None,
                              "send_overhead": None, "sizes": []}, "allreduce": [],
            "nodes": [{"host": host, "memory_bandwidth": [], "core_speed": None,
                       "noise": {"lost_fraction": None}} for host in "ab"],
            "findings": [], "unchecked": []}))

    def test_the_efficiency_block_adds_up(self):
        record = self.record("--threads", 2, ranks=3)
        block, summary = record["efficiency"], record["summary"]
        self.assertEqual(block["traced_iterations"], summary["timed_iterations"])
        self.assertAlmostEqual(block["wait_for_rank"] + block["wait_for_network"] + block["packing"],
                               summary["halo"] + summary["reduce"], 9)
        self.assertAlmostEqual(block["load_balance"] * block["serialisation"] * block["transfer"],
                               summary["compute"] / summary["seconds_per_iteration"], 9)
        self.assertAlmostEqual(block["ideal_seconds"] + block["wait_for_network"],
                               summary["seconds_per_iteration"], 9)
        self.assertGreater(block["packing"], 0)

    def test_traffic_agrees_with_the_ledger(self):
        record = self.record("--add-latency", "1us", ranks=4)
        for rank, entry in enumerate(record["ranks"]):
            sent = [row for row in record["traffic"] if row[0] == rank]
            self.assertEqual(len(sent), entry["neighbours"])
            self.assertAlmostEqual(sum(row[2] for row in sent), entry["messages"], 6)
            self.assertAlmostEqual(sum(row[3] for row in sent), entry["bytes"], 4)

    def test_one_rank_waits_for_nothing(self):
        record = self.record(ranks=1)
        self.assertEqual([record["efficiency"][name] for name in ("transfer", "hops", "wait_for_rank")],
                         [1, 0, 0])
        self.assertEqual(record["traffic"], [])

    def test_a_run_within_its_warmup_traces_that(self):
        self.assertEqual(self.record(iterations=3)["efficiency"]["traced_iterations"], 3)

    def test_a_long_run_traces_its_first_timed_iterations(self):
        record = self.record("--fixed-work", iterations=90)
        timed = [number for number, entry in enumerate(record["iterations"], 1) if entry["timed"]]
        self.assertGreater(len(timed), 64)
        for track in self.slices():
            self.assertEqual([s["args"]["number"] for s in track if s["cat"] == "iteration"], timed[:64])

    def test_slices_nest_and_fill_the_ledger(self):
        record = self.record()
        tracks = self.slices()
        self.assertEqual(len(tracks), 2)
        for track, rank in zip(tracks, record["ranks"]):
            ends = []
            for piece in track:
                start = round(1000 * piece["ts"])
                end = start + round(1000 * piece["dur"])
                depth = ["iteration", "phase", "event"].index(piece["cat"])
                self.assertTrue(all(earlier <= start for earlier in ends[depth:]))
                self.assertTrue(all(end <= outer for outer in ends[:depth]))
                ends[depth:] = [end]
            compute = [piece for piece in track if piece["name"] == "compute"]
            count = record["summary"]["timed_iterations"]
            self.assertAlmostEqual(sum(s["dur"] for s in compute) / 1e6 / count / rank["compute"], 1, 3)
            self.assertAlmostEqual(sum(s["args"]["work"] for s in compute) / count / rank["work"], 1, 3)

    def test_an_export_is_not_overwritten_unasked(self):
        self.record(ranks=1)
        (self.scratch / "kept").write_text("mine")
        self.assert_refused(["trace", "out", "--out", "kept"], "kept", "--overwrite")
        self.assertEqual((self.scratch / "kept").read_text(), "mine")
        self.haloflow("trace", "out", "--out", "kept", "--overwrite")
        self.assertIn("traceEvents", json.loads((self.scratch / "kept").read_text()))

    def test_a_missing_or_cut_file_is_refused(self):
        self.assert_refused(["trace", "out"], "out/run.h5")
        self.record(ranks=1)
        file = self.scratch / "out" / "run.h5"
        file.write_bytes(file.read_bytes()[:-2000])
        self.assert_refused(["trace", "out"], "out/run.h5")

    def test_an_oversubscribed_run_keeps_the_block_out_of_its_tables(self):
        result = self.haloflow("run", "cavity", "--cells", "8k", "--iterations", 2, "--out", "out",
                               "--threads", CORES, ranks=2)
        self.assertNotIn("efficiency", result.stdout)
        self.assertIn("contention", json.loads((self.scratch / "out" / "run.json").read_text())["efficiency"])
        self.write_probe(1e-3)
        self.assert_refused(["trace", "out", "--replay", "probe"], "oversubscribed")

    @unittest.skipIf(CORES < 2, "needs a core for each of two ranks")
    def test_added_latency_is_wait_for_the_network_and_replays(self):
        latency = 2e-3
        text = self.haloflow("run", "cavity", "--cells", "8k", "--iterations", 7, "--out", "out",
                             "--add-latency", "2ms", ranks=2).stdout
        self.assertIn("for a slower rank", text)
        block = json.loads((self.scratch / "out" / "run.json").read_text())["efficiency"]
        # A wait in which a rank lost its CPU to another program is held out of the network's share.
        self.assertGreater(block["wait_for_network"] + 2 * block["contention"]["held"],
                           0.8 * block["hops"] * latency)
        self.write_probe(latency)
        replay = self.haloflow_json("trace", "out", "--replay", "probe")
        self.assertGreater(replay["replayed"]["seconds_per_iteration"], 0.95 * block["hops"] * latency)
        self.assertAlmostEqual(replay["ideal"]["seconds_per_iteration"], block["ideal_seconds"], 5)

    @unittest.skipIf(CORES < 2, "needs a core for each of two ranks")
    def test_a_probe_without_the_path_that_the_run_used_is_refused(self):
        self.record()
        self.write_probe(1e-3)
        self.assert_refused(["trace", "out", "--replay", "probe"], "probe", "within a node")


if __name__ == "__main__":
    unittest.main()
