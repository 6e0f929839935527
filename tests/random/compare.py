#!/usr/bin/env python3
"""Links random programs with Sluice and with GNU ld, runs both, and compares what they print.

The linker is $SLUICE_TEST_BINARY, or else the release build.
"""

import argparse
import difflib
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

from plans import Plan, Planner
from units import Unit, random_unit, spares

HERE = Path(__file__).resolve().parent
TARGET = HERE.parents[1] / "target"
# A command that takes this long has hung, however busy the machine is.
SECONDS = 900


class Bench:
    def __init__(self, folder: Path, triple: str | None, emulator: str | None) -> None:
        self.folder, self.triple = folder, triple
        self.gcc = f"{triple}-gcc" if triple else "gcc"
        self.emulator = [emulator, "-L", f"/usr/{triple}"] if emulator else []
        self.pool = folder / "pool"
        self.pool.mkdir(parents=True, exist_ok=True)
        (self.pool / "ld").unlink(missing_ok=True)
        (self.pool / "ld").symlink_to(
            os.path.abspath(os.getenv("SLUICE_TEST_BINARY", TARGET / "release/sluice"))
        )

    def compile(self, unit: Unit) -> None:
        """An object is kept from one run to the next, unless its source or its flags change."""
        compiler = (
            [self.gcc]
            if unit.compiler == "gcc"
            else ["clang", *[f"--target={self.triple}"] * bool(self.triple)]
        )
        source = self.pool / (unit.name + (".cc" if unit.is_cxx else ".c"))
        command = [
            *compiler,
            "-c",
            "-w",
            unit.model,
            *unit.flags,
            *["-std=gnu++17"] * unit.is_cxx,
            source.name,
        ]
        text = f"// {shlex.join(command)}\n{unit.source}\n"
        if not source.with_suffix(".o").exists() or source.read_text() != text:
            source.with_suffix(".o").unlink(missing_ok=True)
            source.write_text(text)
            subprocess.run(command, cwd=self.pool, check=True)

    def fill_pool(self, size: int) -> list[Unit]:
        units = [
            random_unit(number, self.triple in (None, "i686-linux-gnu")) for number in range(1, size + 1)
        ]
        for unit in [*units, *spares(), Unit("main", source=(HERE / "main.c").read_text())]:
            self.compile(unit)
        subprocess.run(
            ["ar", "rcs", "spares.a", *(unit.path for unit in spares())], cwd=self.pool, check=True
        )
        return units

    def build_and_run(self, plan: Plan, linker: str) -> tuple[bool, str]:
        """Returns whether the program ran to its end, and what it or the linker said."""
        folder = self.folder / linker
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name, text in plan.texts.items():
            (folder / name).write_text(text)
        commands = [["ar", "rcs", name, *members] for name, members in plan.archives.items()]
        for link in plan.links:
            choice = ["-B../pool", *link.only_for_sluice] if linker == "sluice" else ["-fuse-ld=bfd"]
            commands.append([self.gcc, "-fno-use-linker-plugin", *choice, *link.arguments])
        commands.append([*self.emulator, "./a.out"])
        (folder / "commands").write_text("".join(f"{shlex.join(command)}\n" for command in commands))
        for command in commands:
            done = subprocess.run(
                command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=SECONDS
            )
            if done.returncode:
                return False, f"{done.stdout}{done.stderr}{command[0]} ended with status {done.returncode}\n"
        if linker == "sluice" and b"sluice" not in (folder / "a.out").read_bytes().lower():
            return False, "Sluice did not link the program\n"
        return True, done.stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=2000, help="how many to compare (2000)")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first program (0)")
    parser.add_argument("--units", type=int, default=120, help="the size of the pool (120)")
    parser.add_argument("--triple", help="the prefix of a cross compiler, such as i686-linux-gnu")
    parser.add_argument("--emulator", help="what runs its programs, such as qemu-i386")
    parser.add_argument("--folder", type=Path, help="where to work")
    asked = parser.parse_args()
    folder = asked.folder or TARGET / "tmp/random" / (asked.triple or "host")
    bench = Bench(folder, asked.triple, asked.emulator)
    pool = bench.fill_pool(asked.units)

    counts: Counter[str] = Counter()
    seed = asked.first
    # On this signal, the program at hand is the last.
    signal.signal(signal.SIGTERM, lambda *_: counts.update(stop=1))
    while counts["agree"] + counts["differ"] < asked.programs and not counts["stop"]:
        plan = Planner(seed, pool).program()
        works, expected = bench.build_and_run(plan, "bfd")
        if not works:
            counts["unusable"] += 1
            if counts["unusable"] > 20 + counts["agree"] + counts["differ"]:
                sys.exit(f"Most programs fail with GNU ld, as seed {seed} does:\n{expected}")
        elif (found := bench.build_and_run(plan, "sluice")[1]) == expected:
            counts.update(agree=1, links=len(plan.links))
        else:
            counts["differ"] += 1
            lines = difflib.unified_diff(expected.splitlines(), found.splitlines(), "GNU ld", "Sluice", n=1)
            changes = [line.rstrip() for line in lines]
            print(f"--first={seed} --programs=1", *changes[:8], *changes[8:][-3:], sep="\n", flush=True)
        seed += 1
    print(
        f"{counts['agree']} programs ({counts['links']} links) agree and {counts['differ']} differ."
        f" {counts['unusable']} more do not link or run with GNU ld. The last one's files are in {folder}."
    )
    return bool(counts["differ"])


if __name__ == "__main__":
    sys.exit(main())
