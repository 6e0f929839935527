"""What one command costs, counting the processes that it leaves behind."""

import contextlib
import ctypes
import os
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PR_SET_CHILD_SUBREAPER = 36


class Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float
    peak_mib: float


class RunError(Exception):
    """A command failed, or what it made does not work."""


def measure(argv: list[str], folder: Path, *, errors: Path | None = None, **variables: str) -> Cost:
    """Wall time ends when the command returns; CPU time and memory also cover its lingering workers.

    Several linkers fork and let the parent exit once the output is whole. As a subreaper we inherit the
    orphan, so we can bill it and keep it from running into the next measurement. The kernel carries peak
    memory across exec, so no figure is below the size of this interpreter.

    If `errors` is given, the command has to fail, and its messages are saved there.
    """
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "cannot adopt orphaned workers")
    environment = os.environ | variables
    with contextlib.chdir(folder), tempfile.TemporaryFile() as log:
        to_log = [(os.POSIX_SPAWN_DUP2, log.fileno(), stream) for stream in (1, 2)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(argv[0], argv, environment, file_actions=to_log), 0)
        wall = time.perf_counter() - start

        usages = [usage]
        with contextlib.suppress(ChildProcessError):
            while True:
                usages.append(os.wait4(-1, 0)[2])
        log.seek(0)
        if errors and os.waitstatus_to_exitcode(status) in (1, 255):
            errors.write_bytes(log.read())
        elif status or errors:
            message = log.read(1000).decode(errors="replace").strip()
            raise RunError(f"exit status {os.waitstatus_to_exitcode(status)}: {message}")
    cpu = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return Cost(wall * 1e3, cpu * 1e3, max(usage.ru_maxrss for usage in usages) / 1024)
