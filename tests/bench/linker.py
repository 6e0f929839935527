"""A linker under test."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from job import Job, Manner
from measure import Cost, measure


class Linker(NamedTuple):
    name: str
    path: Path
    flags: tuple[str, ...] = ()

    def link(self, job: Job, output: Path, *flags: str) -> Cost:
        manner = job.manner()
        if manner == Manner.MAKE:
            return self.make(job, output)
        # wild collects garbage unless told not to, so every linker is given the same starting point.
        argv = [str(self.path), "--no-gc-sections", *job.args(), *self.flags, *flags, "-o", str(output)]
        if manner == Manner.UNDER_GCC:
            return measure(argv, job.folder, errors=None, COLLECT_GCC="gcc", COLLECT_GCC_OPTIONS="'-flto'")
        if manner == Manner.COLD:
            forget((job.folder / "inputs").read_text().splitlines())
        return measure(argv, job.folder, errors=output if manner == Manner.FAILING else None)

    def make(self, job: Job, output: Path) -> Cost:
        with tempfile.TemporaryDirectory(dir=output.parent) as folder:
            Path(folder, "ld").symlink_to(self.path)
            return measure(["/usr/bin/make", "-j2", f"LD_FOLDER={folder}", f"OUTPUT={output}"], job.folder)

    def version(self) -> str:
        done = subprocess.run([self.path, "--version"], capture_output=True, text=True, check=False)
        line = done.stdout.partition("\n")[0]
        return line.partition(" (compatible")[0].partition(" (http")[0] or "unknown version"


def forget(paths: list[str]) -> None:
    for path in paths:
        with open(path, "rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
