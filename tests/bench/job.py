"""A link job as it lies on disk."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("SLUICE_BENCH") or Path.home() / ".cache/sluice-bench").absolute()


class Manner(StrEnum):
    """How a job is run."""

    PLAIN = auto()
    # With the variables that gcc sets for its LTO plugin.
    UNDER_GCC = auto()
    # The linker has to fail, and its messages stand for the output.
    FAILING = auto()
    # The files listed in `inputs` are first dropped from the page cache.
    COLD = auto()
    # `make -j2` runs the job's Makefile in place of the linker.
    MAKE = auto()


class Job(NamedTuple):
    """A folder with two files, both of which are used from within that folder.

    `args` is the linker's command line without `-o`, one argument a line. `check` is a shell script that
    succeeds if the linked file "$1" works. It is written last, so it also marks the job as complete.
    """

    name: str

    @property
    def folder(self) -> Path:
        return CACHE / "jobs" / self.name

    def is_built(self) -> bool:
        return (self.folder / "check").exists()

    def args(self) -> list[str]:
        return (self.folder / "args").read_text().splitlines()

    def write_args(self, args: Iterable[str]) -> None:
        (self.folder / "args").write_text("".join(f"{arg}\n" for arg in args))

    def manner(self) -> Manner:
        path = self.folder / "manner"
        return Manner(path.read_text()) if path.exists() else Manner.PLAIN

    def set_manner(self, manner: Manner) -> None:
        (self.folder / "manner").write_text(manner)

    def check(self) -> str:
        return (self.folder / "check").read_text().strip()

    def accepts(self, output: Path) -> bool:
        # `timeout` ends the whole process group, so a mislinked program that spins is not left behind.
        command = ["timeout", "300", "sh", "check", str(output)]
        return (
            subprocess.call(command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
            == 0
        )

    def shell(self, command: str) -> str:
        done = subprocess.run(
            command, shell=True, cwd=self.folder, check=True, text=True, stdout=subprocess.PIPE
        )
        return done.stdout.strip()


@contextmanager
def output_folder(tmpfs: bool = False) -> Iterator[Path]:
    """A private folder on the file system of the inputs, or in memory."""
    with tempfile.TemporaryDirectory(prefix="sluice-outputs-", dir="/dev/shm" if tmpfs else CACHE) as folder:
        yield Path(folder)
