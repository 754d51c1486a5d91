#!/usr/bin/env python3
"""Ten times the usual size: time, memory and files, and how they grow. It needs GNU time.

partition  a 17M-cell windtunnel for 1,000 ranks. It needs 9 GB of memory, and 11 GB in $TMPDIR.
report     records of 2,000 ranks and 1,000 iterations. Their times are made up, by scale_run.c. It needs
           Chromium, the target `scale_run`, and 3 GB in $TMPDIR."""

import json
import resource
import shlex
import shutil
import sys
import tempfile
import time
from pathlib import Path

import common

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "system"))
import browser  # noqa: E402
import synthetic  # noqa: E402

SLACK = 1.25  # on growth in proportion to the job
FEW_SECONDS = 3
RANKS_PER_NODE = 40
RECORD_CELLS, WARMUP = 400_000, 5
UNITS = {"wall": ("wall time, s", 1), "cpu": ("CPU time, s", 1), "memory": ("peak memory, MB", 1e6),
         "files": ("files, MB", 1e6)}


def size_of(path):
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def cost_of(*command):
    """Returns what the command cost, and its standard output.

    GNU time reads the memory, since the peak of a child of ours would include this script's."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    result = common.run(["time", "--format=\n%M", *map(str, command)])
    wall, after = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {"wall": wall, "cpu": cpu, "memory": 1024 * int(result.stderr.split()[-1])}, result.stdout


def growth_rows(table, name, large, small, growth):
    for key, (words, unit) in UNITS.items():
        if key in large:
            # Wall time includes the wait for the disk, so the bound is on CPU time.
            bound = None if key == "wall" else round(SLACK * growth, 1)
            table.row(f"{name}: {words}", large[key] / unit, small[key] / unit, within=bound)


def partition_cost(haloflow, cells, ranks, out=None):
    cost, output = cost_of(haloflow, "partition", "windtunnel", "--cells", cells, "--ranks", ranks,
                           "--ranks-per-node", RANKS_PER_NODE, "--json", *(["--out", out] if out else []))
    if out:
        cost["files"] = size_of(out)
        shutil.rmtree(out)
    layout = json.loads(output)["layouts"][0]
    return {**cost, "cells": layout["mesh"]["cells"], "imbalance": layout["partition"]["imbalance"]}


def partitions_measure(arguments, scratch):
    large, small = (arguments.cells, 1000), (arguments.cells // 10, 100)
    table = common.Table(f"windtunnel, {RANKS_PER_NODE} ranks a node", "1,000 ranks", "100 ranks")
    for name, out in (("partition", None), ("partition --out", scratch / "prepared")):
        usual, tenfold = (partition_cost(arguments.haloflow, *job, out) for job in (small, large))
        if not out:
            table.row("cells", tenfold["cells"], usual["cells"])
            table.row("imbalance", tenfold["imbalance"], usual["imbalance"], at_most=1.03)
        growth_rows(table, name, tenfold, usual, tenfold["cells"] / usual["cells"])
    return table.status


def sweep_make(arguments, folder, ranks, iterations):
    """Returns the folders of its runs, by their ranks. With --launch each layout is run twice."""
    launcher = Path(arguments.haloflow).resolve().with_name("scale_run")
    if not launcher.exists():
        sys.exit(f"{launcher} is missing: build the target scale_run")
    _, output = cost_of(arguments.haloflow, "sweep", "windtunnel", "--cells", RECORD_CELLS, "--ranks", ranks,
                        "--warmup", WARMUP, "--iterations", iterations - WARMUP, "--repeats", 1, "--no-probe",
                        "--launch", f"{shlex.quote(str(launcher))} {{ranks}}", "--out", folder, "--json")
    return {point["ranks"]: folder / point["runs"][0] for point in json.loads(output)["points"]}


def page_cost(path):
    """From Chromium's start to its end, with a screenshot. The page must have drawn every chart."""
    picture = path.with_suffix(".png")
    cost, _ = cost_of(*browser.command(path.with_suffix(".profile")), "--window-size=1300,1000",
                      f"--screenshot={picture}", path.as_uri())
    document, console = browser.load(path)
    if console or not picture.exists() or not all(figure.find("text") for figure in document.find("figure")):
        sys.exit(f"{path} was not drawn: {console}")
    return {"wall": cost["wall"]}


def costs_on(arguments, folder, scratch, is_run=True):
    """By the name of each step."""
    def command(*words, out=None):
        cost, _ = cost_of(arguments.haloflow, *words, *(["--out", out] if out else []))
        return {**cost, "files": size_of(out)} if out else cost

    out = Path(tempfile.mkdtemp(dir=scratch))
    costs = {"report": command("report", folder, out=out / "page.html"),
             "Chromium": page_cost(out / "page.html"),
             "compare": command("compare", folder, folder, out=out / "comparison")}
    if not is_run:
        return {**costs, "status": command("status", folder)}
    return {"rank 0 ends the run": {**json.loads((folder / "closing.json").read_text()),
                                    "files": size_of(folder)},
            **costs, "trace": command("trace", folder, out=out / "trace.json"),
            "trace --replay": command("trace", folder, "--replay", scratch / "probe")}


def records_measure(arguments, scratch):
    if not browser.CHROMIUM:
        sys.exit("Chromium is not installed")
    synthetic.write(scratch / "probe" / "probe.json", synthetic.probe(2000 // RANKS_PER_NODE))
    long = sweep_make(arguments, scratch / "long", "200,1000,2000", 1000)
    short = sweep_make(arguments, scratch / "short", "2000", 100)
    large, status = costs_on(arguments, long[2000], scratch), 0
    for title, folder in (("200 x 1,000", long[200]), ("2,000 x 100", short[2000])):
        small = costs_on(arguments, folder, scratch)
        table = common.Table("One run, ranks x iterations", "2,000 x 1,000", title)
        for name in large:
            growth_rows(table, name, large[name], small[name], 10)
        status |= table.status

    sweep = costs_on(arguments, scratch / "long", scratch, is_run=False)
    table = common.Table("Two runs each of 200, 1,000 and 2,000 ranks x 1,000", "the sweep", "its largest")
    status_cost = sweep.pop("status")
    for name in sweep:
        growth_rows(table, name, sweep[name], large[name], 6)
    table.row("status: wall time, s", status_cost["wall"], at_most=FEW_SECONDS)
    (scratch / "empty.html").touch()
    table.row("Chromium on an empty page, s", page_cost(scratch / "empty.html")["wall"])
    for name, costs in (("one run", large), ("the sweep", sweep)):
        table.row(f"report + Chromium on {name}, s", costs["report"]["wall"] + costs["Chromium"]["wall"],
                  at_most=FEW_SECONDS)
    return status | table.status


def main():
    parser = common.command_line(__doc__, case=None)
    parser.add_argument("--only", choices=("partition", "report"), help="one of the two parts")
    common.add_option(parser, "--cells", common.count, 17_000_000, "of the larger mesh to partition")
    arguments = parser.parse_args()
    status = 0
    for name, measure in (("partition", partitions_measure), ("report", records_measure)):
        if arguments.only in (None, name):
            with tempfile.TemporaryDirectory() as scratch:
                status |= measure(arguments, Path(scratch))
    return status


if __name__ == "__main__":
    sys.exit(main())
