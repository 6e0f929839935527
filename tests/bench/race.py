"""Runs linkers in turn on each job and takes medians."""

import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from job import Job, output_folder
from linker import Linker
from measure import Cost, RunError

SECONDS_FOR_A_JOB = 10
FEWEST_RUNS = 9
MOST_RUNS = 101


class Conditions(NamedTuple):
    runs: int | None
    relink: bool
    tmpfs: bool
    flags: tuple[str, ...]


class Score(NamedTuple):
    wall_ms: float
    cpu_ms: float
    peak_mib: float
    size_kib: float
    runs: int


class Results(NamedTuple):
    """The first linker is the one under test. A linker that failed a job has no score for it."""

    linkers: list[Linker]
    conditions: Conditions
    scores: dict[str, dict[str, Score]]

    @property
    def complete(self) -> bool:
        """Whether the first linker and at least one other finished every job."""
        return all(self.linkers[0].name in scores and len(scores) > 1 for scores in self.scores.values())


def race(linkers: list[Linker], jobs: list[Job], conditions: Conditions) -> Results:
    scores = {}
    for job in jobs:
        print(f"racing {job.name}", file=sys.stderr)
        with output_folder(conditions.tmpfs) as folder:
            scores[job.name] = race_job(linkers, job, conditions, folder)
    return Results(linkers, conditions, scores)


def race_job(linkers: list[Linker], job: Job, conditions: Conditions, folder: Path) -> dict[str, Score]:
    costs: dict[Linker, list[Cost]] = {linker: [] for linker in linkers}
    sizes = {}

    def lap(number: int, check: bool) -> None:
        # Each lap starts with another linker, so that drift in the machine's speed falls on all alike.
        running = list(costs)
        first = number % max(len(running), 1)
        for linker in running[first:] + running[:first]:
            output = folder / f"out{linkers.index(linker)}"
            try:
                costs[linker].append(linker.link(job, output, *conditions.flags))
                if not output.exists() or (check and not job.accepts(output)):
                    raise RunError("the output does not work")
                sizes[linker] = output.stat().st_size
            except RunError as error:
                print(f"{job.name}: {linker.name}: {error}", file=sys.stderr)
                del costs[linker]
            # Removed at once, an output is not written back to disk during another linker's turn.
            if not conditions.relink:
                output.unlink(missing_ok=True)

    # The first lap fills the page cache and is not counted.
    start = time.perf_counter()
    lap(0, check=False)
    runs = conditions.runs or runs_for(time.perf_counter() - start)
    for number in range(1, runs + 1):
        lap(number, check=number == runs)
    return {linker.name: score(samples[1:], sizes[linker]) for linker, samples in costs.items()}


def runs_for(lap_seconds: float) -> int:
    """Short links are the noisiest and the cheapest to repeat."""
    return max(FEWEST_RUNS, min(MOST_RUNS, int(SECONDS_FOR_A_JOB / lap_seconds)))


def score(costs: list[Cost], size: int) -> Score:
    wall, cpu, peak = (median(column) for column in zip(*costs, strict=True))
    return Score(wall, cpu, peak, size / 1024, len(costs))
