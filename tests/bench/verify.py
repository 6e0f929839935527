"""Checks that a linker's outputs are reproducible, work, are well formed and can be debugged."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import debian
import debugger
import elflint
from job import Job, output_folder
from linker import Linker
from measure import RunError

THREADS = [1, 2, 7, 32]


def verify(linker: Linker, jobs: list[Job], seeds: int) -> bool:
    debian.require(["elfutils", "gdb"])
    failed = 0
    for job in jobs:
        with output_folder() as folder:
            found = list(problems(linker, job, seeds, folder / "out"))
        print(f"- {job.name}: {'FAILED' if found else 'ok'}", *found, sep="\n  - ", flush=True)
        failed += bool(found)
    print(f"\n{len(jobs) - failed} of {len(jobs)} jobs passed.")
    return not failed


def problems(linker: Linker, job: Job, seeds: int, output: Path) -> Iterator[str]:
    try:
        expected = digest_of_link(linker, job, output, [])
    except RunError as error:
        yield f"the link fails: {error}"
        return
    if not job.accepts(output):
        yield f"the output fails its check: {job.check()}"
    yield from elflint.new_complaints(job, output)
    yield from debugger.problems(job, output)

    variants = [[f"--threads={count}"] for count in THREADS]
    variants += [
        [f"--schedule=random:{seed + 1}", f"--threads={THREADS[seed % len(THREADS)]}"]
        for seed in range(seeds)
    ]
    for flags in variants:
        try:
            if digest_of_link(linker, job, output, flags) != expected:
                yield f"other bytes with {' '.join(flags)}"
        except RunError as error:
            yield f"the link fails with {' '.join(flags)}: {error}"


def digest_of_link(linker: Linker, job: Job, output: Path, flags: list[str]) -> bytes:
    output.unlink(missing_ok=True)
    linker.link(job, output, *flags)
    if not output.exists():
        raise RunError("it wrote no output")
    with output.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
