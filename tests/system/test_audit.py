"""Faults planted for real, on this machine's CPUs."""

import json
import os
import subprocess
import sys
import unittest

from harness import BINARY, MPIEXEC, OPEN_MPI, SANITIZED, SystemTest, finish

CPUS = sorted(os.sched_getaffinity(0))
# An iteration takes about as long in either build.
RUN = ["run", "cavity", "--cells", "4k" if SANITIZED else "20k", "--fixed-work", "--quiet"]
# What the machine, its other users or the build may add, whatever a test does.
NOT_PLANTED = {"slow-rank", "stolen-time", "cpu-quota", "hyperthreads", "unlike-cpus", "infiniband-rate",
               "unoptimised-build"}


@unittest.skipIf(len(CPUS) < 2, "needs two CPUs")
class AuditTest(SystemTest):
    def run_on(self, cpu_lists, *options, iterations=30):
        """Runs one rank on each list of CPUs, and returns what it printed and its record."""
        command = [MPIEXEC]
        for cpus in cpu_lists:
            command += ["-n", "1", "taskset", "-c", ",".join(map(str, cpus)), BINARY, *RUN,
                        "--iterations", str(iterations), "--out", "out", *options, ":"]
        result = finish(subprocess.Popen(command[:-1], cwd=self.scratch, stdout=subprocess.PIPE,
                                         stderr=subprocess.PIPE, text=True, start_new_session=True))
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout, json.loads((self.scratch / "out" / "run.json").read_text())

    def planted(self, record):
        return [finding["id"] for finding in record["findings"] if finding["id"] not in NOT_PLANTED]

    def test_a_pinned_run_is_healthy(self):
        _, record = self.run_on([CPUS[:1], CPUS[1:2]])
        self.assertEqual(self.planted(record), [])
        self.assertEqual([(rank["cpus"], rank["ran_on"], rank["pinned"]) for rank in record["ranks"]],
                         [(str(cpu), str(cpu), True) for cpu in CPUS[:2]])
        self.assertGreater(record["nodes"][0]["memory"], record["ranks"][0]["peak_memory"])
        if all(rank["off_cpu"] < 0.1 * rank["compute"] for rank in record["ranks"]):
            self.assertNotIn("another process", json.dumps(record["findings"]))

    def test_two_ranks_on_one_core(self):
        printed, record = self.run_on([CPUS[:1], CPUS[:1]])
        self.assertEqual(self.planted(record), ["shared-core"])
        self.assertIn("slow-rank", [entry["id"] for entry in record["unchecked"]])
        self.assertGreater(printed.index("ranks 0 and 1 are confined to 1 CPU"), printed.index("Stopped"))
        self.assertIn(record["findings"][0]["fix"], printed)

    def test_stand_in_nodes_still_share_their_host(self):
        _, record = self.run_on([CPUS[:1], CPUS[:1]], "--ranks-per-node", "1")
        self.assertEqual(self.planted(record), ["shared-core"])

    def test_two_threads_on_one_core(self):
        _, record = self.run_on([CPUS[:1]], "--threads", "2")
        self.assertIn("2 threads of rank 0", record["findings"][0]["evidence"])

    def test_no_pinning(self):
        _, record = self.run_on([CPUS, CPUS])
        if record["nodes"][0]["cores"] < 2:
            self.skipTest("needs two cores")
        self.assertIn("no-pinning", self.planted(record))
        self.assertEqual([rank["pinned"] for rank in record["ranks"]], [False, False])

    def test_a_run_too_short_to_judge_claims_no_clean_audit(self):
        printed = self.haloflow("run", "cavity", "--cells", 512, "--iterations", 2).stdout
        self.assertNotIn("The audit found nothing wrong", printed)
        self.assertIn("Not checked for slow-rank: fewer than 5", printed)

    def test_one_rank_needs_no_pinning(self):
        self.assertEqual(self.planted(self.run_on([CPUS])[1]), [])

    def test_a_busy_process_on_one_ranks_core(self):
        with subprocess.Popen(["taskset", "-c", str(CPUS[1]), sys.executable, "-c", "while 1: pass"]) as busy:
            try:
                _, record = self.run_on([CPUS[:1], CPUS[1:2]], iterations=200)
            finally:
                busy.kill()
        evidence = {finding["id"]: finding["evidence"] for finding in record["findings"]}
        self.assertIn("to another process", evidence.get("slow-rank", ""), record["findings"])


class LauncherTest(SystemTest):
    def test_copies_from_any_launcher_stop_and_name_the_right_one(self):
        for name in ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "MPI_LOCALNRANKS",
                     "SLURM_STEP_NUM_TASKS", "PMIX_RANK"):
            if name == "PMIX_RANK" and OPEN_MPI:
                continue  # it joins a PMIx launcher's job, and sets this itself when alone
            with self.subTest(name):
                self.assert_refused(RUN, "one-rank jobs", f"{name}=4", os.path.basename(MPIEXEC),
                                    "srun --mpi=", env={name: "4"})
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_one_rank_inside_a_larger_slurm_step_runs(self):
        self.haloflow(*RUN, "--iterations", 1, ranks=1, env={"SLURM_STEP_NUM_TASKS": "4"})
