"""Help, and the one message that a wrong command line gets."""

import re

from harness import ROOT, SystemTest

COMMANDS = ("sweep", "run", "status", "predict", "compare", "report", "probe", "trace", "check", "partition",
            "init")


class Help(SystemTest):
    def test_lists_the_commands(self):
        text = self.haloflow("--help").stdout
        for command in COMMANDS:
            self.assertRegex(text, rf"\n  {command} ")

    def test_no_arguments_is_a_usage_error(self):
        self.assertIn("Usage:", self.haloflow(status=2).stderr)

    def test_every_option_is_in_the_manual(self):
        manual = (ROOT / "docs" / "commands.md").read_text()
        for command in ("run", "sweep", "partition"):
            section = manual.split(f"\n## {command}\n")[1].split("\n## ")[0]
            options = re.findall(r"^  (--[a-z-]+)", self.haloflow(command, "--help").stdout, re.M)
            self.assertIn("--json", options)
            for option in options:
                self.assertIn(f"`{option}", section, command)

    def test_comes_once_under_a_launcher(self):
        self.assertEqual(self.haloflow("run", "--help", ranks=2).stdout.count("Usage:"), 1)

    def test_fits_a_terminal(self):
        for arguments in [[], *([command] for command in COMMANDS)]:
            for line in self.haloflow(*arguments, "--help").stdout.splitlines():
                self.assertLessEqual(len(line), 80, line)

    def test_explains_the_values_that_a_command_takes(self):
        self.assertRegex(self.haloflow("predict", "--help").stdout, r"\n  PRESET .*infiniband")
        self.assertNotIn("PRESET", self.haloflow("run", "--help").stdout)


class Version(SystemTest):
    def test_names_the_build_and_its_libraries(self):
        self.assertRegex(self.haloflow("--version").stdout,
                         r"^haloflow \d+\.\d+\.\d+\ncompiler: .*-std=.*\nMPI: .*\d.*\nlauncher: /.*\n"
                         r"METIS: \d+\.\d+\.\d+, (32|64)-bit indices.*\nHDF5: \d+\.\d+\.\d+.*\nkernels: \w+")

    def test_agrees_with_a_record(self):
        version = self.haloflow_json("--version")
        record = self.haloflow_json("run", "cavity", "--cells", 64, "--iterations", 1, ranks=1)
        for key in ("version", "compiler", "flags"):
            self.assertEqual(version[key], record[key])
        self.assertEqual(version["mpi"]["version"], record["mpi_library"])
        self.assertEqual(version["kernels"]["default"], record["nodes"][0]["vector_instructions"])

    def test_takes_nothing_else(self):
        self.assert_refused(["--version", "sweep"], "only --json")


class Usage(SystemTest):
    def test_near_names_get_a_hint(self):
        self.assert_refused(["swep"], "did you mean 'sweep'")
        self.assert_refused(["sweep", "cavity", "--rnaks", "1"], "did you mean --ranks?")
        self.assert_refused(["sweep", "cavity", "--latency=1us"], "did you mean --add-latency?")
        self.assert_refused(["sweep", "cavity", "--colour"], "haloflow sweep --help")

    def test_bad_values_name_their_option(self):
        for option, value in [("--ranks", "0"), ("--ranks", "-1"), ("--ranks", "1,,2"), ("--ranks", "1.5"),
                              ("--repeats", "9G"), ("--add-latency", "60"), ("--layouts", "2"),
                              ("--layouts", "2x"), ("--cells", "many"), ("--out", "")]:
            with self.subTest(option=option, value=value):
                self.assert_refused(["sweep", "cavity", option, value], option)

    def test_a_missing_value_does_not_swallow_the_next_option(self):
        self.assert_refused(["sweep", "cavity", "--ranks", "1", "--out", "--json"], "--out needs a value")

    def test_an_option_is_given_once(self):
        self.assert_refused(["partition", "cavity", "--ranks", "1", "--ranks", "2"], "twice")

    def test_the_local_launcher_is_the_default(self):
        self.assert_refused(["sweep", "cavity", "--ranks", 1, "--out", "study", "--launcher", "local",
                             "--dry-run"], "need --launcher slurm")

    def test_there_is_one_case(self):
        self.assert_refused(["partition", "--ranks", "1"], "needs a CASE")
        self.assert_refused(["partition", "cavity", "--ranks", "1", "2"], "one CASE")

    def test_many_ranks_give_one_message(self):
        self.assert_refused(["run", "cavity", "--treads", "2"], "--threads", ranks=3)
        self.assert_refused(["rnu", "cavity"], "'run'", ranks=3)

    def test_sweep_does_not_go_under_a_launcher(self):
        self.assert_refused(["sweep", "cavity", "--ranks", "1", "--out", "study"], "by itself", ranks=2)
        self.assertEqual(list(self.scratch.iterdir()), [])
