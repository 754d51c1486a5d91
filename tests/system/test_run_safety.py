"""What `run` refuses, and what it leaves alone."""

import json
import os
import resource
import subprocess

from foam_case import write_case
from harness import BINARY, TIMEOUT, SystemTest, haloflow

CAVITY = ("run", "cavity", "--cells", "512", "--iterations", "2")


class RefusalTest(SystemTest):
    def test_a_missing_case_gets_one_message_and_leaves_nothing(self):
        for ranks in (1, 3):
            self.assert_refused(("run", "absent", "--out", "new/deep"), "absent", ranks=ranks)
            self.assert_refused(("run", "absent"), "absent", ranks=ranks)
        self.assertEqual(os.listdir(self.scratch), [])

    def test_a_wrong_option_gets_one_message(self):
        self.assert_refused((*CAVITY, "--colour"), "--colour", ranks=3)
        self.assert_refused((*CAVITY, "--kernels", "abacus"), "abacus", ranks=3)

    def test_more_parts_than_cells(self):
        self.assert_refused(("run", "cavity", "--cells", 8, "--threads", 3), "than cells (8)", ranks=3)

    def test_a_damaged_case_gets_one_message(self):
        write_case(self.scratch / "duct", overrides={"constant/transportProperties": {"nu": "thick"}})
        self.assert_refused(("run", "duct", "--threads", 2), "transportProperties", "thick", ranks=3)
        self.assertEqual(os.listdir(self.scratch), ["duct"])

    def test_divergence_ends_every_rank_with_one_message(self):
        # SIMPLE with no relaxation at all.
        write_case(self.scratch / "duct", overrides={
            "system/fvSolution": {"SIMPLE": {"consistent": "no"},
                                  "relaxationFactors": {"equations": {"U": 1}}},
            "system/fvSchemes": {"divSchemes": {"div(phi,U)": "bounded Gauss upwind"}}})
        for ranks, threads in ((1, 1), (2, 1), (3, 2)):
            self.assert_refused(("run", "duct", "--iterations", 2000, "--threads", threads), "diverged",
                                status=1, ranks=ranks)
        self.assertEqual(os.listdir(self.scratch), ["duct"])

    def test_copies_from_another_launcher_stop(self):
        for name in ("OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"):
            self.assert_refused(CAVITY, name, "launcher", env={name: "4"})
        self.assertEqual(os.listdir(self.scratch), [])

    def test_fewer_threads_than_asked_for(self):
        self.assert_refused((*CAVITY, "--threads", 2), "OMP_THREAD_LIMIT", env={"OMP_THREAD_LIMIT": "1"})


class OutFolderTest(SystemTest):
    def test_a_record_is_replaced_only_when_asked(self):
        self.haloflow(*CAVITY, "--out", "out")
        record = self.scratch / "out" / "run.json"
        before = record.read_bytes()
        self.assert_refused((*CAVITY, "--out", "out"), "out", "--overwrite", ranks=2)
        self.assert_refused(("run", "absent", "--out", "out", "--overwrite"), "absent")
        self.assertEqual(record.read_bytes(), before)
        self.haloflow(*CAVITY, "--out", "out", "--overwrite", ranks=2)
        self.assertEqual(json.loads(record.read_text())["layout"]["ranks"], 2)

    def test_each_run_gets_a_fresh_folder(self):
        self.haloflow(*CAVITY)
        self.haloflow(*CAVITY)
        self.assertEqual(sorted(os.listdir(self.scratch)), ["cavity-run-1", "cavity-run-2"])

    def test_a_folder_that_cannot_be_written_is_refused_before_the_case_is_read(self):
        (self.scratch / "file").write_text("kept")
        for out in ("file", "file/below"):
            self.assert_refused(("run", "absent", "--out", out), f"cannot write to {out}", ranks=2)

    def test_no_path_leads_into_the_case(self):
        (self.scratch / "bike").mkdir()
        (self.scratch / "link").symlink_to("bike")
        for out in ("bike", "bike/result", "link/result", "bike/new/../../result"):
            self.assert_refused(("run", "bike/", "--out", out), "within the case folder")
        self.assertEqual(os.listdir(self.scratch / "bike"), [])

    def test_a_run_from_within_the_case_writes_beside_it(self):
        case = write_case(self.scratch / "duct")
        before = sorted(case.rglob("*"))
        result = haloflow("run", ".", "--iterations", 2, cwd=case)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(sorted(case.rglob("*")), before)
        self.assertTrue((self.scratch / "duct-run-1" / "run.json").exists())

    def test_without_room_the_results_are_printed_and_the_earlier_record_stays(self):
        self.haloflow(*CAVITY, "--out", "out")
        before = {path: path.read_bytes() for path in (self.scratch / "out").iterdir()}
        # The limit on a file's size comes after MPI_Init, which makes files of its own.
        # Python ignores SIGXFSZ, and so must the run.
        command = [BINARY, *CAVITY[:-1], "3000", "--out", "out", "--overwrite"]
        with subprocess.Popen(command, cwd=self.scratch, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              text=True, restore_signals=False) as process:
            process.stderr.readline()
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
            stdout, stderr = process.communicate(timeout=TIMEOUT)
        self.assertEqual(process.returncode, 1, stderr)
        self.assertIn("haloflow: cannot write", stderr)
        self.assertIn("3,000 iterations", stdout)
        self.assertEqual({path: path.read_bytes() for path in (self.scratch / "out").iterdir()}, before)

    def test_any_name_will_do(self):
        for out in ("12:30 run", "caf\udce9"):
            record = self.haloflow_json(*CAVITY, "--out", out, ranks=2)
            self.assertIn(out.replace("\udce9", "?"), record["command"])
            self.assertEqual(sorted(os.listdir(self.scratch / out)), ["run.h5", "run.json"])
