"""haloflow probe."""

import json
import os

from harness import SystemTest


class Probe(SystemTest):
    def test_one_rank_measures_its_node_and_keeps_the_record(self):
        table = self.haloflow("probe", "--out", "machine").stdout
        self.assertIn("at least two ranks", table)
        record = json.loads((self.scratch / "machine" / "probe.json").read_text())
        self.assertEqual((record["kind"], record["within_node"], record["between_nodes"]),
                         ("probe", None, None))
        node, = record["nodes"]
        self.assertGreater(node["memory_bandwidth"][0]["total"], 0)
        self.assertGreater(node["core_speed"], 0)
        self.assertTrue(0 <= node["noise"]["lost_fraction"] < 1)
        self.assert_refused(["probe", "--out", "machine"], "--overwrite", ranks=2)

    def test_stand_in_nodes_have_a_network_between_them(self):
        record = self.haloflow_json("probe", "--ranks-per-node", "1", "--pin", ranks=2)
        if record["layout"]["oversubscribed"]:
            self.skipTest("needs two CPUs")
        self.assertTrue(record["layout"]["stand_in_nodes"])
        self.assertIsNone(record["within_node"])
        between = record["between_nodes"]
        self.assertEqual(between["sizes"][0]["latency"], between["latency"])
        self.assertEqual([node["latency_between"] for node in record["nodes"]], 2 * [between["latency"]])
        self.assertEqual([entry["ranks"] for entry in record["allreduce"]], [2, 2, 2, 2])
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_ranks_that_share_a_cpu_give_findings_and_no_timings(self):
        allowed = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, allowed)
        os.sched_setaffinity(0, {min(allowed)})
        unbound = {"OMPI_MCA_hwloc_base_binding_policy": "none",  # or Open MPI binds outside those CPUs
                   "PRTE_MCA_hwloc_default_binding_policy": "none"}
        record = self.haloflow_json("probe", ranks=2, env=unbound)
        self.assertTrue(record["layout"]["oversubscribed"])
        self.assertEqual((record["within_node"], record["allreduce"]), (None, []))
        self.assertIsNone(record["nodes"][0]["core_speed"])
        self.assertIn("shared-core", [finding["id"] for finding in record["findings"]])

    def test_bad_usage_gives_one_message(self):
        self.assert_refused(["probe", "--add-latency", "60us"], "real network", ranks=2)
        self.assert_refused(["probe", "cavity"], "cavity", ranks=2)
