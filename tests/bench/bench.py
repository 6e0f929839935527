#!/usr/bin/env python3
"""Races a linker against its peers on real link jobs, and verifies what it writes.

Jobs and peers are built on first use and kept in $SLUICE_BENCH. Results are Markdown on standard output.
"""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

import chart
import corpus
import library
import linked_clang
import peers
import report
import simulator
import verify
from job import REPOSITORY, Job
from linker import Linker
from race import Conditions, Results, race


def main() -> int:
    options = parse_arguments()
    if options.command == "setup":
        corpus.prepare(options.jobs)
        peers.prepare(options.peers)
        return 0

    ours = Linker("sluice", options.linker or build_sluice())
    if options.command == "clang":
        return 0 if time_linked_clang(ours, options.runs) else 1
    jobs = corpus.prepare(options.jobs)
    if options.command == "verify":
        return 0 if verify.verify(ours, jobs, options.seeds) else 1
    if options.command == "library":
        library.compare(ours, jobs, options.runs)
        return 0
    if options.command == "simulator":
        return 0 if simulator.check(ours, jobs, options.runs) else 1

    conditions = Conditions(options.runs, options.relink, options.tmpfs, tuple(shlex.split(options.flags)))
    match options.command:
        case "race":
            worked = race_peers(ours, peers.prepare(options.peers), jobs, conditions, options.chart)
        case "compare":
            linkers = [Linker("new", ours.path), Linker("old", options.old)]
            worked = run_and_print(linkers, jobs, conditions).complete
        case "threads":
            worked = race_threads(ours, jobs, conditions)
        case _:
            worked = run_everything(ours, peers.prepare(options.peers), jobs, conditions, options.chart)
    return 0 if worked else 1


def run_everything(
    ours: Linker, rivals: list[Linker], jobs: list[Job], fresh: Conditions, svg: Path | None
) -> bool:
    return all(
        [
            race_peers(ours, rivals, jobs, fresh, svg),
            race_peers(ours, rivals, jobs, fresh._replace(relink=True), None),
            race_peers(ours, rivals, jobs, fresh._replace(tmpfs=True), None),
            race_threads(ours, jobs, fresh),
            time_linked_clang(ours, fresh.runs),
        ]
    )


def race_peers(
    ours: Linker, rivals: list[Linker], jobs: list[Job], conditions: Conditions, svg: Path | None
) -> bool:
    results = run_and_print([ours, *rivals], jobs, conditions)
    if svg:
        svg.write_text(chart.render(results))
    return results.complete


def run_and_print(linkers: list[Linker], jobs: list[Job], conditions: Conditions) -> Results:
    results = race(linkers, jobs, conditions)
    print(report.race_tables(results), flush=True)
    return results


def race_threads(ours: Linker, jobs: list[Job], conditions: Conditions) -> bool:
    linkers = [
        Linker("2 threads", ours.path, ("--threads=2",)),
        Linker("1 thread", ours.path, ("--threads=1",)),
    ]
    return run_and_print(linkers, jobs, conditions).complete


def time_linked_clang(ours: Linker, runs: int | None) -> bool:
    (clang,) = corpus.prepare(["clang"])
    (lld,) = peers.prepare(["lld"])
    return linked_clang.compare(ours, lld, clang, runs)


def build_sluice() -> Path:
    command = ["cargo", "build", "--release", "--locked", "-p", "sluice-ld", "--bins", "--examples"]
    subprocess.run(command, cwd=REPOSITORY, check=True)
    return REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "release/sluice"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.set_defaults(relink=False, tmpfs=False)
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    setup = command("setup", "build the jobs and install the peers")
    everything = command("all", "race fresh, relinking and on tmpfs, then `threads` and `clang`")
    racing = command("race", "wall time, CPU time, peak memory and output size against the peers")
    compare = command("compare", "the same measures for two builds of Sluice")
    threads = command("threads", "two threads against one")
    clang = command("clang", "start-up and compile time of the linked clang against lld's")
    calling = command("library", "a call of the library against the command")
    verifying = command("verify", "determinism, each job's check, eu-elflint and gdb")
    simulating = command("simulator", "predicted against measured times, work over span, cost of recording")

    compare.add_argument("old", type=program, help="the build to compare with")
    for each in (everything, racing, compare, threads, clang, calling, verifying, simulating):
        each.add_argument("linker", nargs="?", type=program, help="default: build Sluice in release mode")
    for each in (setup, everything, racing, compare, threads, calling, verifying, simulating):
        each.add_argument(
            "--jobs",
            nargs="+",
            choices=[*corpus.GROUPS, *corpus.RECIPES],
            default=simulator.LARGEST_JOBS if each is simulating else ["core", "added"],
            metavar="JOB",
            help="any of %(choices)s",
        )
    for each in (setup, everything, racing):
        each.add_argument("--peers", nargs="+", choices=peers.NAMES, default=peers.FASTEST)
    for each in (everything, racing):
        each.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw the wall times")
    for each in (everything, racing, compare, threads, clang, calling, simulating):
        each.add_argument("--runs", type=positive, help="default: more for quicker jobs")
    for each in (everything, racing, compare, threads):
        each.add_argument("--flags", default="", help="options for every linker, as in --flags='-s -O2'")
    for each in (racing, compare, threads):
        each.add_argument("--relink", action="store_true", help="link over the previous output")
        each.add_argument("--tmpfs", action="store_true", help="write the outputs to /dev/shm")
    verifying.add_argument(
        "--seeds", type=int, default=4, help="how many random schedules (default %(default)s)"
    )
    return parser.parse_args()


def program(text: str) -> Path:
    # Symbolic links stay unresolved, because lld picks its flavour by the name that it is run under.
    path = Path(text).absolute()
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise argparse.ArgumentTypeError(f"{text} is not an executable file")
    return path


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"bench: {error}")
