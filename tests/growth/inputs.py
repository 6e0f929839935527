"""Makes x86-64 inputs by the ten thousand, in the current folder."""

import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

# A tool run for each of thousands of files would take minutes. Instead one file is made with these markers in
# its names, and each copy gets numbers of the same width in their place.
SELF, NEXT = "QSELFQ", "QNEXTQ"
EXIT_STATUS = 42
EXIT = f"mov $60, %eax; mov ${EXIT_STATUS}, %edi; syscall"


def name(number: int) -> str:
    return f"f{number:06}"


def function(label: str, body: str) -> str:
    return f".globl {label}; .type {label}, @function; {label}: {body}; .size {label}, . - {label}"


def assemble(path: str, lines: Iterable[str]) -> str:
    subprocess.run(["as", "--noexecstack", "-o", path], input="\n".join([*lines, ""]).encode(), check=True)
    return path


def text(path: str, lines: Iterable[str]) -> str:
    Path(path).write_text("\n".join([*lines, ""]))
    return path


def ends(count: int) -> str:
    """An object that starts a chain of `count` functions, and exits when the last one jumps back to it."""
    return assemble("ends.o", [function("_start", f"jmp {name(0)}"), function(name(count), EXIT)])


def start() -> str:
    return assemble("start.o", [function("_start", EXIT)])


@cache
def template() -> bytes:
    return Path(assemble("template.o", [function(f"f{SELF}", f"jmp f{NEXT}")])).read_bytes()


def numbered(file: bytes, number: int) -> bytes:
    return file.replace(SELF.encode(), b"%06d" % number).replace(NEXT.encode(), b"%06d" % (number + 1))


def copy(file: bytes, number: int, suffix: str) -> str:
    Path(name(number) + suffix).write_bytes(numbered(file, number))
    return name(number) + suffix


def archive(path: str, links: Iterable[int]) -> str:
    """An archive with a member for each of these links of the chain, in this order."""

    def member(title: str, body: bytes) -> bytes:
        return f"{title:<48}{len(body):<10}`\n".encode() + body + b"\n" * (len(body) % 2)

    numbers = list(links)
    members = [member(f"{name(number)}.o/", numbered(template(), number)) for number in numbers]
    names = b"".join(name(number).encode() + b"\0" for number in numbers)
    first = len(b"!<arch>\n" + member("/", bytes(4 + 4 * len(numbers)) + names))
    fields = [len(numbers), *range(first, first + len(members) * len(members[0]), len(members[0]))]
    index = member("/", b"".join(field.to_bytes(4, "big") for field in fields) + names)
    Path(path).write_bytes(b"".join([b"!<arch>\n", index, *members]))
    return path
