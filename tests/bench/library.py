"""Times `sluice::link` against the command. `examples/link.rs` makes the call, and prints its time."""

import subprocess
from statistics import median

from job import Job, output_folder
from linker import Linker
from report import figure, hardware, table

DEFAULT_RUNS = 11


def compare(sluice: Linker, jobs: list[Job], runs: int | None) -> None:
    example = sluice.path.parent / "examples/link"
    rows = []
    for job in jobs:
        with output_folder() as folder:
            output, laps = folder / "out", []
            for _ in range(1 + (runs or DEFAULT_RUNS)):
                command_ms = sluice.link(job, output).wall_ms
                output.unlink()
                printed = subprocess.check_output([example, *job.args(), "-o", output], cwd=job.folder)
                output.unlink()
                laps.append((float(printed), command_ms))
        library, command = map(median, zip(*laps[1:], strict=True))
        rows.append([job.name, figure(library), figure(command), f"{library / command:.2f}"])
    print(f"## The library against the command: wall time, ms\n\n{hardware()}.\n")
    print(table(["Job", "Library", "Command", "Library / command"], rows))
