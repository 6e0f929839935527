"""Installs the linkers that Sluice is compared with."""

import subprocess
from pathlib import Path

from job import CACHE
from linker import Linker

PREFIX = CACHE / "peers"
PATHS = {
    "wild": PREFIX / "bin/wild",
    "mold": PREFIX / "bin/mold",
    "qld": PREFIX / "bin/qld",
    "lld": PREFIX / "bin/ld.lld",
    "gold": Path("/usr/bin/ld.gold"),
    "bfd": Path("/usr/bin/ld.bfd"),
}
NAMES = list(PATHS)
FASTEST = ["wild", "mold", "qld", "lld"]


def prepare(names: list[str]) -> list[Linker]:
    for name in names:
        if name in FASTEST and not PATHS[name].exists():
            install(name)
    return [Linker(name, PATHS[name]) for name in dict.fromkeys(names)]


def install(name: str) -> None:
    # Debian's mold and lld are years old, so these come from conda-forge. micromamba refuses a prefix
    # that it did not create, so it goes first whichever peer is wanted.
    if not (PREFIX / "conda-meta").exists():
        run(
            "micromamba",
            "create",
            "-y",
            "-q",
            "-p",
            str(PREFIX),
            "-c",
            "conda-forge",
            "mold=2.40.4",
            "lld=22.1.6",
        )
    cargo_install = ("cargo", "install", "--locked", "--root", str(PREFIX))
    if name == "qld":
        run(*cargo_install, "qld@0.1.1")
    elif name == "wild":
        run(*cargo_install, "wild-linker@0.11.0")


def run(*command: str) -> None:
    subprocess.run(command, stdout=2, check=True)
