"""Holds the simulator against real two-worker links, and measures what recording costs."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from job import Job, output_folder
from linker import Linker
from report import figure, hardware, table

LARGEST_JOBS = ["ripgrep-debug", "gtest-debug", "libllvm", "clang", "typst-debug"]
DEFAULT_RUNS = 21
MOST_ERROR = 0.15
MOST_COST = 0.10
HEADINGS = [
    "Job",
    "1 worker",
    "2 predicted",
    "2 measured",
    "Error",
    "Work / span",
    "Write bound",
    "Recording",
]


class Lap(NamedTuple):
    """Three links in a row, in an order that rotates, so that drift in the machine's speed falls on all."""

    alone_ms: float
    predicted_ms: float
    measured_ms: float
    parallelism: float
    write_bound: float
    recorded_command_ms: float
    plain_command_ms: float


def check(sluice: Linker, jobs: list[Job], runs: int | None) -> bool:
    rows, is_good = [], True
    for job in jobs:
        print(f"simulating {job.name}", file=sys.stderr)
        with output_folder() as folder:
            # The first lap fills the page cache and is not counted.
            laps = [run_lap(sluice, job, folder, number) for number in range(1 + (runs or DEFAULT_RUNS))]
        middle = Lap(*map(median, zip(*laps[1:], strict=True)))
        error = middle.predicted_ms / middle.measured_ms - 1
        cost = middle.recorded_command_ms / middle.plain_command_ms - 1
        is_good &= abs(error) <= MOST_ERROR and cost < MOST_COST
        times = map(figure, (middle.alone_ms, middle.predicted_ms, middle.measured_ms))
        bounds = map(figure, (middle.parallelism, middle.write_bound))
        rows.append([job.name, *times, f"{error:+.1%}", *bounds, f"{cost:+.1%}"])
    print(f"## The simulator against real links\n\n{hardware()}.\nTimes are medians, in ms.\n")
    print(table(HEADINGS, rows))
    return is_good


def run_lap(sluice: Linker, job: Job, folder: Path, number: int) -> Lap:
    output, one, two, predicted = (folder / name for name in ("out", "1.json", "2.json", "predicted.json"))
    links = [("--threads=1", f"--dump-dag={one}"), ("--threads=2", f"--dump-dag={two}"), ("--threads=2",)]
    wall_ms = [0.0] * len(links)
    for turn in range(len(links)):
        which = (number + turn) % len(links)
        wall_ms[which] = sluice.link(job, output, *links[which]).wall_ms
        output.unlink()

    tool = sluice.path.with_name("sluice-dag")
    subprocess.check_output([tool, "simulate", one, "--workers", "2", "-o", predicted])
    alone: dict[str, Any] = json.loads(subprocess.check_output([tool, "stats", "--json", one]))
    predicted_ms, measured_ms = (json.loads(path.read_text())["wall_ns"] / 1e6 for path in (predicted, two))
    return Lap(
        alone["wall_ns"] / 1e6,
        predicted_ms,
        measured_ms,
        alone["parallelism"],
        alone["exclusive_bound"],
        wall_ms[1],
        wall_ms[2],
    )
