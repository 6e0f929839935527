#!/usr/bin/env python3
"""Links copies of one file, each cut short or with one byte changed, and counts the crashes and hangs."""

import argparse
import resource
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

SECONDS = 10
# A changed size or alignment may ask for a huge output, which is to fail like a full disk.
LARGEST_OUTPUT = 100 << 20


def damaged(original: bytes, seed: int) -> bytes:
    rng = Random(seed)
    at = rng.randrange(len(original))
    if seed % 10 == 0:
        return original[:at]
    return original[:at] + bytes([original[at] ^ rng.randrange(1, 256)]) + original[at + 1 :]


def confine() -> None:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_OUTPUT, LARGEST_OUTPUT))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS + 1))


def outcome(command: list[str]) -> str:
    done = subprocess.run(
        command, capture_output=True, preexec_fn=confine, restore_signals=False, check=False
    )
    if done.returncode == -signal.SIGXCPU:
        return "hung"
    if done.returncode not in (0, 1) or b"internal error" in done.stderr:
        return "crashed"
    return "refused" if done.returncode else "linked"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=1000)
    parser.add_argument("file", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="a link, to which each copy is added")
    asked = parser.parse_args()
    counts = Counter({"linked": 0, "refused": 0, "crashed": 0, "hung": 0})
    for seed in range(asked.copies):
        copy = asked.file.with_stem(f"damaged{seed}")
        copy.write_bytes(damaged(asked.file.read_bytes(), seed))
        result = outcome([*asked.command, str(copy)])
        counts[result] += 1
        if result in ("crashed", "hung"):
            print(copy, result)
        else:
            copy.unlink()
    print(", ".join(f"{count} {result}" for result, count in counts.items()))
    return bool(counts["crashed"] or counts["hung"])


if __name__ == "__main__":
    sys.exit(main())
