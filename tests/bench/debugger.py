"""Runs gdb on the outputs that have debug information."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from job import Job


class Session(NamedTuple):
    arguments: list[str]
    file: str
    # The line to stop at is found by its text, as the first match after the start of this function.
    function: str
    statement: str
    caller: str
    local: str
    value: str


SESSIONS = {
    "gtest-debug": Session(
        arguments=["--gtest_list_tests"],
        file="gtest.cc",
        function="testing::internal::UnitTestImpl::RunAllTests",
        statement="if (g_help_flag)",
        caller="main",
        local="gtest_is_initialized_before_run_all_tests",
        value="true",
    ),
    "ripgrep-debug": Session(
        arguments=["--threads=1", "needle", "args"],
        file="main.rs",
        function="rg::search",
        statement="let mut stats",
        caller="rg::main",
        local="searched",
        value="false",
    ),
}


def problems(job: Job, output: Path) -> list[str]:
    session = SESSIONS.get(job.name)
    if session is None:
        return []
    transcript = run_gdb(job, output, session)
    function, file, statement = map(re.escape, (session.function, session.file, session.statement))
    expectations = {
        "stop at a source line": rf"Breakpoint 1, {function} .* at \S*{file}:\d+\n\d+\s+{statement}",
        "print a backtrace": rf"^#[1-9]\d* .* in {session.caller} \(.*\) at \S+:\d+$",
        "print a local variable": rf"^\$1 = {session.value}$",
    }
    missing = [
        what for what, pattern in expectations.items() if not re.search(pattern, transcript, re.MULTILINE)
    ]
    return [f"gdb does not {' or '.join(missing)}:\n{transcript[-2000:]}"] if missing else []


def run_gdb(job: Job, output: Path, session: Session) -> str:
    # `forward-search` leaves the number of the line that it found in `$_`.
    commands = [
        "set listsize 1",
        f"list {session.function}",
        f"forward-search {session.statement}",
        'eval "break %d", $_',
        "run",
        "backtrace",
        f"print {session.local}",
    ]
    gdb = ["timeout", "300", "gdb", "-batch", "-nx", *(f"-ex={command}" for command in commands)]
    return subprocess.run(
        [*gdb, "--args", str(output), *session.arguments],
        cwd=job.folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    ).stdout
