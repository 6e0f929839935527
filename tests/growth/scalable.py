"""Links that can be made at any size. Each function makes the inputs and returns the arguments."""

import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from inputs import SELF, archive, assemble, copy, ends, function, name, start, template, text

Maker = Callable[[int], list[str]]


@dataclass
class Shape:
    make: Maker
    # The smaller size.
    size: int
    # Otherwise the output is a program to run, unless it is made with -r.
    fails: bool = False


def library(path: str, *arguments: str) -> str:
    subprocess.run([os.environ["SLUICE_TEST_BINARY"], "-shared", "-o", path, *arguments], check=True)
    return f"./{path}"


def objects(count: int) -> list[str]:
    return [ends(count), *(copy(template(), number, ".o") for number in range(count))]


def archives(count: int) -> list[str]:
    return [ends(count), *(archive(f"{number}.a", [number]) for number in range(count))]


def archives_backwards(count: int) -> list[str]:
    first, *rest = archives(count)
    return [first, "--start-group", *reversed(rest), "--end-group"]


def members_backwards(count: int) -> list[str]:
    return [ends(count), archive("all.a", reversed(range(count)))]


def members_by_turns(count: int) -> list[str]:
    halves = [archive(f"{first}.a", range(first, count, 2)) for first in (0, 1)]
    return [ends(count), "--start-group", *halves, "--end-group"]


def libraries(count: int) -> list[str]:
    """Without `.gnu.hash`, which would not suit the copies' names. So the program does not call them."""
    exports = [f"f{SELF}_{index}" for index in range(20)]
    code = assemble("one.o", [function(export, "ret") for export in exports])
    one = Path(library("one.so", code, "--hash-style=sysv")).read_bytes()
    calls = [f"call {name(number)}_{index}" for number in range(count) for index in range(5)]
    copies = [f"./{copy(one, number, '.so')}" for number in range(count)]
    return [start(), assemble("calls.o", calls), "--as-needed", *copies]


def chain(count: int, *options: str) -> list[str]:
    """One object with a section for each function. They differ only in how far they are from the end."""
    body = ".cfi_startproc; jmp {}; .cfi_endproc"
    lines = (
        f".section .text.{name(number)}; {function(name(number), body.format(name(number + 1)))}"
        for number in range(count)
    )
    return [ends(count), assemble("chain.o", lines), *options]


def chain_with(*options: str) -> Maker:
    return lambda count: chain(count, *options)


def ordered(count: int) -> list[str]:
    return chain(count, "--symbol-ordering-file", text("order", map(name, reversed(range(count)))))


def output_sections(count: int) -> list[str]:
    lines = (f'.section {name(number)}, "a"; .quad __start_{name(number)}' for number in range(count))
    return [start(), assemble("sections.o", lines)]


def groups(count: int) -> list[str]:
    signatures = [f"f{SELF}", *(f"shared{index}" for index in range(10))]
    lines = (
        f'.section .text.{key}, "axG", @progbits, {key}, comdat; {function(key, "ret")}' for key in signatures
    )
    unit = Path(assemble("unit.o", lines)).read_bytes()
    return [start(), *(copy(unit, number, ".o") for number in range(count))]


def each(line: str, count: int) -> list[str]:
    return [line.format(name=name(number), next=name(number + 1)) for number in range(count)]


def definitions(count: int) -> str:
    return assemble("definitions.o", each(function("{name}", "ret"), count))


def references(count: int, *options: str) -> list[str]:
    return [start(), assemble("references.o", each(function("use_{name}", "jmp {name}"), count)), *options]


def with_lines(line: str, count: int) -> list[str]:
    return [start(), assemble("lines.o", each(line, count))]


def exports(count: int, *options: str) -> list[str]:
    return [start(), definitions(count), "-pie", "--export-dynamic", *options]


def patterns(pattern: str, count: int) -> list[str]:
    return exports(
        count, "--version-script", text("versions", ["V {", *each(pattern, count), "local: *; };"])
    )


def versions(count: int) -> list[str]:
    return exports(count, "--version-script", text("versions", each("V{name} {{ {name}; }};", count)))


def options(option: str, count: int) -> list[str]:
    return [*references(count), definitions(count), *each(option, count), "--unresolved-symbols=ignore-all"]


def assignments(count: int) -> list[str]:
    return [ends(count), *each("--defsym={name}={next}", count)[::-1]]


def imports(count: int) -> list[str]:
    return references(count, library("all.so", definitions(count)))


def versioned_imports(count: int) -> list[str]:
    script = text("versions", ["V { *; };"])
    provider = library("all.so", definitions(count), "--hash-style=sysv", "--version-script", script)
    return [*with_lines(".symver {name}, {name}@V; jmp {name}", count), provider]


def copied_variables(count: int) -> list[str]:
    variable = ".data; .globl {name}; .type {name}, @object; .size {name}, 8; {name}: .quad 1"
    return [
        *with_lines("mov {name}, %eax", count),
        library("all.so", assemble("data.o", each(variable, count))),
    ]


def duplicates(count: int) -> list[str]:
    return [start(), definitions(count), "./definitions.o", "--error-limit=0"]


def scripted(count: int) -> list[str]:
    rules = each("*(.text.{name})", count)
    return chain(count, "-T", text("script", ["SECTIONS { . = 0x400000; .text : { *(.text)", *rules, "} }"]))


SHAPES = {
    "objects": Shape(objects, 3000),
    "archives": Shape(archives, 2000),
    "archives-backwards": Shape(archives_backwards, 2000),
    "members-backwards": Shape(members_backwards, 6000),
    "members-by-turns": Shape(members_by_turns, 6000),
    "libraries": Shape(libraries, 200),
    "sections": Shape(chain_with("--eh-frame-hdr"), 10_000),
    "sections-gc": Shape(chain_with("--gc-sections"), 10_000),
    "sections-icf": Shape(chain_with("--icf=all"), 10_000),
    "sections-relocatable": Shape(chain_with("-r"), 10_000),
    "sections-emit-relocs": Shape(chain_with("--emit-relocs"), 10_000),
    "sections-map": Shape(chain_with("-Map=map", "--cref"), 10_000),
    "sections-ordered": Shape(ordered, 10_000),
    "sections-scripted": Shape(scripted, 5000),
    "output-sections": Shape(output_sections, 3000),
    "groups": Shape(groups, 1000),
    "strings": Shape(
        partial(with_lines, '.section .rodata.str, "aMS", @progbits, 1; .asciz "{name}"'), 20_000
    ),
    "commons": Shape(partial(with_lines, ".comm {name}, 8, 8"), 20_000),
    "exports": Shape(exports, 20_000),
    "imports": Shape(imports, 10_000),
    "versioned-imports": Shape(versioned_imports, 6000),
    "copied-variables": Shape(copied_variables, 5000),
    "versions": Shape(versions, 1500),
    "patterns-exact": Shape(partial(patterns, "{name};"), 10_000),
    "patterns-prefix": Shape(partial(patterns, "{name}*;"), 10_000),
    "patterns-infix": Shape(partial(patterns, "*{name}*;"), 3000),
    "wrapped": Shape(partial(options, "--wrap={name}"), 5000),
    "required": Shape(partial(options, "--require-defined={name}"), 5000),
    "assignments": Shape(assignments, 5000),
    "undefined": Shape(references, 10_000, fails=True),
    "undefined-all-shown": Shape(lambda count: references(count, "--error-limit=0"), 2000, fails=True),
    "undefined-warned": Shape(lambda count: references(count, "--warn-unresolved-symbols"), 2000),
    "duplicates": Shape(duplicates, 5000, fails=True),
}
