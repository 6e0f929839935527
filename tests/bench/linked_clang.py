"""Whether a faster link made a slower program: times the clang that two linkers produced."""

import sys
from statistics import median

from job import Job, output_folder
from linker import Linker
from measure import RunError, measure
from report import figure, hardware, table

FUNCTION = """
long sum{n}(const int *values, long count) {{
  long total = 0;
  for (long i = 0; i < count; i++)
    total += values[i] > {n} ? values[i] * {n} : values[i] / ({n} + 3);
  return total;
}}
"""

# What is timed, its arguments, and the default number of runs.
WORKLOADS = [
    ("start-up", "-version", 101),
    ("compile", "-triple x86_64-linux-gnu -O2 -vectorize-loops -emit-obj sums.c -o sums.o", 11),
]


def compare(ours: Linker, theirs: Linker, clang: Job, runs: int | None) -> bool:
    try:
        rows = timings([ours, theirs], clang, runs)
    except RunError as error:
        print(f"the linked clang: {error}", file=sys.stderr)
        return False
    print(f"## The linked clang: wall time, ms\n\n{hardware()}.\n")
    print(table(["Work", "Runs", ours.name, theirs.name, f"{ours.name} / {theirs.name}"], rows))
    return True


def timings(linkers: list[Linker], clang: Job, runs: int | None) -> list[list[str]]:
    rows = []
    with output_folder() as folder:
        (folder / "sums.c").write_text("".join(FUNCTION.format(n=n) for n in range(300)))
        programs = [folder / linker.name for linker in linkers]
        for linker, program in zip(linkers, programs, strict=True):
            linker.link(clang, program)
        for name, arguments, default_runs in WORKLOADS:
            count = runs or default_runs
            laps = [
                [measure([str(program), *arguments.split()], folder).wall_ms for program in programs]
                for _ in range(1 + count)
            ]
            ours, theirs = (median(column) for column in zip(*laps[1:], strict=True))
            rows.append([name, str(count), figure(ours), figure(theirs), f"{ours / theirs:.2f}"])
    return rows
