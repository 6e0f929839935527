#!/usr/bin/env python3
"""Links each shape at two sizes, one ten times the other, and compares processor time and peak memory.

The linker is $SLUICE_TEST_BINARY, or else the release build.
"""

import argparse
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import EXIT_STATUS, text
from scalable import SHAPES, Shape

# Caches make the larger link dearer for each item, and sorting does too. A quadratic step makes it 100 times.
HIGHEST_RATIO = 25
# A link that takes this much processor time has hung.
SECONDS = 60


def link(shape: Shape, size: int, runs: int) -> tuple[float, int]:
    """Returns the seconds of the fastest run, and its peak KiB."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # A process inherits the peak of its parent, which therefore has to stay small.
        maker = multiprocessing.get_context("fork").Process(
            target=lambda: text("arguments", shape.make(size))
        )
        maker.start()
        maker.join()
        if maker.exitcode:
            raise RuntimeError("its inputs could not be made")
        cost = min(measure(shape) for _ in range(runs))
        is_program = not shape.fails and "-r" not in Path("arguments").read_text().split()
        if is_program and subprocess.run("./a.out").returncode != EXIT_STATUS:
            raise RuntimeError("the program is wrong")
        return cost


def measure(shape: Shape) -> tuple[float, int]:
    with open("messages", "w+") as messages:
        command = [os.environ["SLUICE_TEST_BINARY"], "@arguments", "--threads=1", "--no-fork"]
        process = subprocess.Popen(command, stdout=messages, stderr=messages)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (SECONDS, SECONDS))
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != shape.fails:
            messages.seek(0)
            raise RuntimeError(f"the link ended with status {process.returncode}: {messages.read(300)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def compare(title: str, shape: Shape, runs: int) -> bool:
    (time, memory), (more_time, more_memory) = (link(shape, shape.size * times, runs) for times in (1, 10))
    ratios = more_time / time, more_memory / memory
    print(
        f"{title:<22} {shape.size * 10:>7} {more_time:7.3f} s {ratios[0]:5.1f}x"
        f" {more_memory >> 10:5} MiB {ratios[1]:5.1f}x",
        flush=True,
    )
    return max(ratios) <= HIGHEST_RATIO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(SHAPES)}; by default all")
    parser.add_argument("--runs", type=int, default=3, help="how many links to take the fastest of")
    parser.add_argument("--untimed", action="store_true", help="only check the result at the larger size")
    asked = parser.parse_args()
    release = Path(__file__).parents[2] / "target/release/sluice"
    os.environ["SLUICE_TEST_BINARY"] = os.path.abspath(os.environ.get("SLUICE_TEST_BINARY", release))

    failed = []
    for title in asked.shapes or SHAPES:
        try:
            if asked.untimed:
                link(SHAPES[title], SHAPES[title].size * 10, 1)
            elif not compare(title, SHAPES[title], asked.runs):
                failed.append(title)
        except RuntimeError as error:
            print(f"{title}: {error}", flush=True)
            failed.append(title)
    if failed:
        print("Failed:", *failed)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
