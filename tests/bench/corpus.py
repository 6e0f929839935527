"""The list of jobs, and building those that are missing."""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import cross
import debian
import features
import kernel
import programs
import shapes
from job import Job


class Recipe(NamedTuple):
    # Fills the job's folder, writes its `args` and returns its check.
    build: Callable[[Job], str]
    packages: str = ""
    # The job whose inputs or command line it reuses.
    base: str | None = None


LLVM = (
    "llvm-19-dev libclang-19-dev libclang-cpp19 libpolly-19-dev "
    "libzstd-dev libxml2-dev libedit-dev libffi-dev libz3-dev zlib1g-dev"
)


def feature_jobs(diluted: bool) -> dict[str, Recipe]:
    return {
        name: Recipe(partial(build, Job(base)), base=base)
        for name, (build, base) in features.JOBS.items()
        if name.startswith(features.DILUTED) == diluted
    }


GROUPS = {
    "core": {
        "c-hello": Recipe(programs.c_hello),
        "clang-dso": Recipe(programs.clang_dso, LLVM),
        "cxx-static": Recipe(programs.cxx_static),
        "python": Recipe(programs.python, "libpython3.11-dev libexpat1-dev zlib1g-dev"),
        "ripgrep-debug": Recipe(programs.ripgrep_debug),
        "gtest-debug": Recipe(programs.gtest_debug, "googletest"),
        "libllvm": Recipe(programs.libllvm, LLVM),
        "clang": Recipe(programs.clang, LLVM),
        "typst-debug": Recipe(programs.typst_debug, "libssl-dev pkg-config"),
    },
    "added": {
        "tiny-objects": Recipe(shapes.tiny_objects, base="c-hello"),
        "huge-object": Recipe(shapes.huge_object, base="typst-debug"),
        "many-libraries": Recipe(shapes.many_libraries, base="c-hello"),
        "clang-no-gc": Recipe(shapes.clang_no_gc, base="clang"),
        "ripgrep-release": Recipe(programs.ripgrep_release),
        "gtest-stripped": Recipe(shapes.gtest_stripped, base="gtest-debug"),
        "gtest-small": Recipe(features.gtest_small, "googletest"),
    },
    "cross": {
        machine: Recipe(partial(cross.copied_libraries, machine), f"g++-{machine}-linux-gnu qemu-user")
        for machine in ("aarch64", "riscv64")
    },
    "scripted": {"vmlinux": Recipe(kernel.vmlinux)},
    "features": feature_jobs(diluted=False),
    "diluted": feature_jobs(diluted=True),
}
RECIPES = {name: recipe for group in GROUPS.values() for name, recipe in group.items()}


def prepare(names: list[str]) -> list[Job]:
    """The jobs with these names or in these groups, built and ready to link."""
    jobs = [Job(member) for name in names for member in GROUPS.get(name, [name])]
    for job in jobs:
        if not job.is_built():
            build(job)
    return list(dict.fromkeys(jobs))


def build(job: Job) -> None:
    recipe = RECIPES[job.name]
    if recipe.base:
        prepare([recipe.base])
    print(f"building {job.name}", file=sys.stderr)
    debian.require(["g++", *recipe.packages.split()])
    if job.folder.exists():
        shutil.rmtree(job.folder)
    job.folder.mkdir(parents=True)
    check = recipe.build(job)
    (job.folder / "check").write_text(check + "\n")
