"""A race as Markdown: one table for each measure."""

import os
import platform
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from corpus import GROUPS
from job import CACHE
from race import Results, Score

LARGE_OUTPUT_KIB = 40e6 / 1024


class Measure(NamedTuple):
    title: str
    of: Callable[[Score], float]
    # The ratio is theirs over ours, so that higher is better. Otherwise it is ours as a share of theirs.
    as_speedup: bool = False
    # The linker to compare with, if it took part. Otherwise that is the best of the others on each job.
    yardstick: str | None = None


MEASURES = [
    Measure("Wall time, ms", lambda score: score.wall_ms, as_speedup=True),
    Measure("CPU time, ms", lambda score: score.cpu_ms),
    Measure("Peak memory, MiB", lambda score: score.peak_mib),
    Measure("Output size, KiB", lambda score: score.size_kib, yardstick="lld"),
]


def race_tables(results: Results) -> str:
    conditions = results.conditions
    names = [linker.name for linker in results.linkers]
    mode = "relinking" if conditions.relink else "fresh outputs"
    flags = f", with `{' '.join(conditions.flags)}`" if conditions.flags else ""
    versions = "; ".join(f"{linker.name}: {linker.version()}" for linker in results.linkers)
    title = f"## {names[0]} against {', '.join(names[1:])}: {mode} on {file_system(conditions.tmpfs)}{flags}"
    parts = [title, f"{hardware()}.\n{versions}.\nEach figure is a median."]
    for measure in MEASURES:
        parts += [f"### {measure.title}", measure_table(results, measure)]
    return "\n\n".join(parts) + "\n"


def measure_table(results: Results, measure: Measure) -> str:
    ours, *rivals = names = [linker.name for linker in results.linkers]
    if measure.yardstick is not None and measure.yardstick in rivals:
        rivals = [measure.yardstick]
    rival = rivals[0] if len(rivals) == 1 else "best peer"

    ratios, rows = {}, []
    for job, scores in results.scores.items():
        theirs = [measure.of(scores[name]) for name in rivals if name in scores]
        if theirs and ours in scores:
            share = measure.of(scores[ours]) / min(theirs)
            ratios[job] = 1 / share if measure.as_speedup else share
        runs = max((score.runs for score in scores.values()), default=0)
        figures = [figure(measure.of(scores[name])) if name in scores else "failed" for name in names]
        rows.append([job, str(runs), *figures, f"{ratios[job]:.2f}" if job in ratios else "none"])

    heading = f"{rival} / {ours}" if measure.as_speedup else f"{ours} / {rival}"
    return "\n\n".join([table(["Job", "Runs", *names, heading], rows), summary(results, measure, ratios)])


def summary(results: Results, measure: Measure, ratios: dict[str, float]) -> str:
    groups = {f"{name} jobs": list(jobs) for name, jobs in GROUPS.items()}
    groups["outputs over 40 MB"] = [
        job
        for job, scores in results.scores.items()
        if any(score.size_kib > LARGE_OUTPUT_KIB for score in scores.values())
    ]
    lines = []
    for name, jobs in groups.items():
        if known := {job: ratios[job] for job in jobs if job in ratios}:
            worst = (min if measure.as_speedup else max)(known, key=known.__getitem__)
            lines.append(
                f"- {name[0].upper()}{name[1:]} ({len(known)} of {len(jobs)}): "
                f"geometric mean **{geometric_mean(known.values()):.2f}**, worst {known[worst]:.2f} ({worst})"
            )
    return "\n".join(lines)


def table(headings: list[str], rows: list[list[str]]) -> str:
    """Padded, so that it also reads well in a terminal."""
    first, *widths = (max(4, *map(len, column)) for column in zip(headings, *rows, strict=True))

    def line(cells: list[str]) -> str:
        return "| " + " | ".join([cells[0].ljust(first), *map(str.rjust, cells[1:], widths)]) + " |"

    rule = ["-" * first, *("-" * (width - 1) + ":" for width in widths)]
    return "\n".join(map(line, [headings, rule, *rows]))


def figure(value: float) -> str:
    return f"{value:.1f}" if value < 100 else f"{value:,.0f}"


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cores = len(os.sched_getaffinity(0))
    processor = model[1] if model else platform.machine()
    return f"{processor}, {cores} cores, {memory:.0f} GiB, Linux {platform.release()}"


def file_system(tmpfs: bool) -> str:
    command = ["df", "--output=fstype", "/dev/shm" if tmpfs else str(CACHE)]
    return subprocess.check_output(command, text=True).split()[-1]
