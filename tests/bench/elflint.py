"""What eu-elflint says of an output that it does not also say of GNU ld's."""

import hashlib
import re
import subprocess
from pathlib import Path

import peers
from job import CACHE, Job, output_folder

# The parts of a complaint that differ between two linkers' outputs: names, indexes and addresses.
PARTICULARS = re.compile(r"(?<!\w)'[^']*'|(?<=\d )\(\S*\)|\b0x[0-9a-f]+\b| *\b\d+\b")


def new_complaints(job: Job, output: Path) -> list[str]:
    """One example of each kind."""
    ours = complaints(output)
    accepted = kinds_for_gnu_ld(job) if ours else set()
    return [f"eu-elflint: {example}" for kind, example in ours.items() if kind not in accepted]


def complaints(output: Path) -> dict[str, str]:
    command = ["eu-elflint", "--gnu-ld", "--quiet", str(output)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    lines = (done.stdout + done.stderr).splitlines()
    if done.returncode and not lines:
        lines = [f"exit status {done.returncode}"]
    return {PARTICULARS.sub("_", line): line for line in lines if line}


def kinds_for_gnu_ld(job: Job) -> set[str]:
    """GNU ld is slow on the large jobs, so its result is kept for as long as what it depends on."""
    (gnu_ld,) = peers.prepare(["bfd"])
    elflint_version = subprocess.check_output(["eu-elflint", "--version"], text=True)
    key = "\n".join([gnu_ld.version(), elflint_version, PARTICULARS.pattern, *job.args()])
    saved = CACHE / "elflint" / f"{job.name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    if not saved.exists():
        saved.parent.mkdir(exist_ok=True)
        with output_folder() as folder:
            gnu_ld.link(job, folder / "out")
            (folder / "kinds").write_text("".join(f"{kind}\n" for kind in complaints(folder / "out")))
            (folder / "kinds").replace(saved)
    return set(saved.read_text().splitlines())
