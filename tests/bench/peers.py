"""Installs the linkers that Sluice is compared with."""

import os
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

# wild 0.11 asks for Rust 1.99. Rust 1.95 builds it once these library features are switched on.
WILD_FEATURES = (
    "c_variadic,nonzero_from_str_radix,result_option_map_or_default,"
    "string_from_utf8_lossy_owned,strip_circumfix,substr_range"
)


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
        config = f"profile.release.package.libwild.rustflags=['-Zcrate-attr=feature({WILD_FEATURES})']"
        unstable = ("--ignore-rust-version", "-Zprofile-rustflags", "--config", config)
        run(*cargo_install, *unstable, "wild-linker@0.11.0", RUSTC_BOOTSTRAP="1")


def run(*command: str, **environment: str) -> None:
    subprocess.run(command, env=os.environ | environment, stdout=2, check=True)
