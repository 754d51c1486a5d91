"""Prepared folders: `partition --out`, and what a sweep prepares for itself."""

import json
import random
import shutil
import struct
import subprocess

import mixed_case
from decompose import decompose
from foam_case import write_case
from harness import MPIEXEC, WHOLE_STACKS, SystemTest
from test_cyclic import periodic_case, skewed_inlet

SWEEP = ("--iterations", 2, "--warmup", 1, "--no-probe", "--method", "tuned", "--out", "study")
NOT_PREPARED = "cuts the kept case"


def untimed(record):
    same = ("mesh", "layout", "partition", "checksums", "substitutions", "settings", "results")
    return ([record[key] for key in same], [step["residuals"] for step in record["iterations"]],
            [rank["processor_faces"] for rank in record["ranks"]])


class Prepared(SystemTest):
    def solve(self, case, *options, ranks=2):
        result = self.haloflow("run", case, "--iterations", 3, "--json", *options, ranks=ranks)
        record = json.loads(result.stdout)
        self.assertEqual(NOT_PREPARED in result.stderr, case == "kept" and "partition" in record["setup"])
        return record

    def prepare(self, case, *options, **more):
        return self.haloflow("partition", case, "--ranks", 2, "--out", "kept", *options, **more)

    def files(self):
        return {path.name: path.read_bytes() for path in (self.scratch / "kept").iterdir()}

    def test_a_turbulent_run_with_threads_and_nodes_is_the_same_bit_for_bit(self):
        layout = ("--threads", 2, "--ranks-per-node", 1)
        self.prepare("windtunnel", "--cells", "3k", *layout)
        record = self.solve("kept", *layout)
        self.assertNotIn("partition", record["setup"])
        self.assertEqual(untimed(record), untimed(self.solve("windtunnel", "--cells", "3k", *layout)))

    def test_the_original_may_go_and_other_layouts_are_cut_from_the_kept_case(self):
        case = periodic_case(self.scratch / "a $case", 3, skewed_inlet(3))
        decompose(case, 2, lambda cell: cell % 2)
        ways = [(2, ()), (2, ("--decomposition", "own")), (1, ())]
        expected = [untimed(self.solve(case, *options, ranks=ranks)) for ranks, options in ways]
        report = self.haloflow_json("check", case)
        self.prepare(case)
        shutil.rmtree(case)
        before = self.files()
        records = [self.solve("kept", *options, ranks=ranks) for ranks, options in ways]
        self.assertEqual([untimed(record) for record in records], expected)
        self.assertEqual(["partition" in record["setup"] for record in records], [False, False, True])
        self.assertEqual(self.haloflow_json("check", "kept"), {**report, "case": "kept"})
        self.assertEqual(self.files(), before)

    def test_fields_are_the_same(self):
        case = mixed_case.write_mixed_case(self.scratch / "case")
        self.prepare(case)
        self.solve(case, "--fields", "--out", "one")
        self.assertNotIn("partition", self.solve("kept", "--fields", "--out", "other")["setup"])
        dumps = [subprocess.run(["h5dump", "-m", "%.17g", "fields.vtkhdf"], cwd=self.scratch / name,
                                check=True, capture_output=True).stdout for name in ("one", "other")]
        self.assertEqual(*dumps)

    def test_layouts_are_added_but_another_case_needs_overwrite(self):
        self.prepare("cavity", "--cells", 64)
        before = self.files()
        self.haloflow("partition", "kept", "--ranks", "2,3", "--out", "kept")
        after = self.files()
        self.assertEqual(len(after), 3)
        self.assertLess(before.items(), after.items())
        self.assert_refused(("partition", "cavity", "--cells", 512, "--ranks", 2, "--out", "kept"),
                            "--overwrite")
        self.assertEqual(self.files(), after)
        self.prepare("cavity", "--cells", 512, "--overwrite")
        self.assertEqual(self.files().keys(), before.keys())

    def test_damage_is_refused_by_name(self):
        self.prepare("cavity", "--cells", 512)
        chance = random.Random(1)
        for name, whole in self.files().items():
            path, ranks = self.scratch / "kept" / name, 1 if name == "case.h5" else 2
            path.write_bytes(whole[:len(whole) // 2])
            self.assert_refused(("run", "kept"), name, "damaged", ranks=ranks)
            damaged = bytearray(whole)
            for place in chance.sample(range(len(whole) // 8, len(whole) // 2), 20):
                damaged[place] ^= 4
            path.write_bytes(damaged)
            self.assert_refused(("run", "kept"), name, "damaged", ranks=ranks, env=WHOLE_STACKS)
            path.write_bytes(whole)

    def test_a_partition_of_another_case_is_refused(self):
        self.prepare("cavity", "--cells", 64)
        self.haloflow("partition", "cavity", "--cells", 512, "--ranks", 1, "--out", "other")
        shutil.copy(self.scratch / "other/case.h5", self.scratch / "kept")
        self.assert_refused(("run", "kept"), "partition_ranks2", "another case", ranks=2)
        self.assert_refused(("run", "windtunnel", "--prepared", "other"), "not prepared from windtunnel")

    def runs(self):
        return [json.loads(path.read_text()) for path in sorted(self.scratch.glob("study/*/run.json"))]

    def test_a_sweep_prepares_once_names_the_case_and_tidies_up(self):
        write_case(self.scratch / "case")
        self.haloflow("sweep", "case", "--ranks", "1,2", "--repeats", 2, *SWEEP)
        runs = self.runs()
        self.assertGreater(len(runs), 2)
        self.assertEqual({(run["case"], "partition" in run["setup"]) for run in runs}, {("case", False)})
        self.assertEqual(list(self.scratch.glob("study/prepared*")), [])
        write_case(self.scratch / "case", overrides={"constant/transportProperties": {"nu": 0.123}})
        self.assert_refused(("sweep", "case", "--ranks", "1,2", "--repeats", 2, *SWEEP), "--overwrite")
        self.assertEqual(self.runs(), runs)

    def test_under_launch_the_first_run_cuts_for_the_rest(self):
        self.haloflow("sweep", "cavity", "--cells", 512, "--ranks", 2, "--repeats", 2, *SWEEP,
                      "--launch", f"{MPIEXEC} -n {{ranks}}")
        cut = ["partition" in run["setup"] for run in self.runs()]
        self.assertEqual(cut.count(True), 1)
        self.assertGreater(len(cut), 1)

    def test_a_sweep_reads_the_whole_mesh_only_for_a_layout_that_is_not_prepared(self):
        self.prepare("cavity", "--cells", 512)
        path = self.scratch / "kept/case.h5"
        whole = path.read_bytes()
        face_starts = struct.pack("<4q", 400, 404, 408, 412)
        self.assertEqual(whole.count(face_starts), 1)
        path.write_bytes(whole.replace(face_starts, bytes(len(face_starts))))
        sweep = ("sweep", "kept", "--repeats", 1, "--overwrite", *SWEEP)
        self.haloflow(*sweep, "--ranks", 2, "--ranks-per-node", 2, "--launcher", "slurm", "--dry-run")
        self.haloflow(*sweep, "--ranks", 2)
        self.haloflow(*sweep, "--ranks", 2, "--launch", f"{MPIEXEC} -n {{ranks}}")
        self.assert_refused((*sweep, "--ranks", 1), "case.h5", "damaged")

    def test_a_prepared_folder_within_the_sweeps_own_stays(self):
        for name, status in (("prepared", 0), ("prepared_by_sweep", 2)):
            self.haloflow("partition", "cavity", "--cells", 64, "--ranks", 1, "--out", f"study/{name}")
            self.haloflow("sweep", f"study/{name}", "--ranks", 1, "--repeats", 1, "--overwrite", *SWEEP,
                          status=status)
            self.assertEqual(len(list(self.scratch.glob(f"study/{name}/*.h5"))), 2)

    def test_a_sweep_and_a_prediction_leave_the_users_folder_alone(self):
        self.prepare("cavity", "--cells", 512)
        before = self.files()
        self.haloflow("sweep", "kept", "--ranks", "1,2", "--repeats", 1, *SWEEP)
        self.assertEqual({(run["case"], "partition" in run["setup"]) for run in self.runs()},
                         {("kept", False)})
        prediction = self.haloflow_json("predict", "study", "--nodes", 2, "--ranks-per-node", 2,
                                        "--latency", "2us")
        self.assertIn(4, [point["ranks"] for point in prediction["points"]])
        self.assertEqual(self.files(), before)
