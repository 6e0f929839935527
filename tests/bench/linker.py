"""A linker under test."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from job import Job
from measure import Cost, measure


class Linker(NamedTuple):
    name: str
    path: Path
    flags: tuple[str, ...] = ()

    def link(self, job: Job, output: Path, *flags: str) -> Cost:
        # wild collects garbage unless told not to, so every linker is given the same starting point.
        args = ["--no-gc-sections", *job.args(), *self.flags, *flags, "-o", str(output)]
        return measure([str(self.path), *args], job.folder)

    def version(self) -> str:
        done = subprocess.run([self.path, "--version"], capture_output=True, text=True, check=False)
        line = done.stdout.partition("\n")[0]
        return line.partition(" (compatible")[0].partition(" (http")[0] or "unknown version"
