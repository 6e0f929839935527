#!/usr/bin/env python3
"""Stands in for `ld` while a job is built, as JOB/recorder/ld: saves the command line, then links.

Compiler drivers delete their objects after the link, so those are copied into the job. A build may link
many times. The last link is the one that is kept.
"""

import fcntl
import os
import shlex
import shutil
import sys
from pathlib import Path


def main() -> None:
    folder = Path(sys.argv[0]).absolute().parent.parent
    args = [word for arg in sys.argv[1:] for word in expand(arg)]
    output = args.index("-o") if "-o" in args else len(args)
    with open(sys.argv[0]) as lock:
        # cargo links several build scripts at once.
        fcntl.flock(lock, fcntl.LOCK_EX)
        record(args[:output] + args[output + 2 :], folder)
    os.execvp("ld.gold", ["ld.gold", *sys.argv[1:]])


def expand(arg: str) -> list[str]:
    return shlex.split(Path(arg[1:]).read_text()) if arg.startswith("@") else [arg]


def record(args: list[str], folder: Path) -> None:
    objects = folder / "objects"
    shutil.rmtree(objects, ignore_errors=True)
    objects.mkdir()
    with (folder / "args").open("w") as file:
        for arg in args:
            is_temporary = arg.endswith(".o") and not arg.startswith("/usr/")
            print(shutil.copy(arg, objects) if is_temporary else arg, file=file)


if __name__ == "__main__":
    main()
