#!/usr/bin/env python3
"""Turns links into the fuzzers' inputs, and back. `src/bundle.rs` describes the format.

links.py unpack INPUT FOLDER   writes the files of a finding, and its command line as `arguments`
links.py ARGUMENT...           stands in for the linker: saves the link under $SEEDS, then runs $LINKER
"""

import hashlib
import os
import sys
from pathlib import Path

# Small inputs link quickly, and have little to damage that does not matter.
LARGEST_FILE = 24_000
LARGEST_LINK = 48_000
# The system's files are left out, and so is an option that names one.
TAKES_A_PATH = {b"-plugin", b"-dynamic-linker", b"-L", b"-o", b"-rpath", b"-rpath-link", b"-T"}


def files_named(text: bytes) -> dict[bytes, bytes]:
    """The files in this folder that `text` names, or that they name in turn."""
    small = [path for path in Path().iterdir() if path.is_file() and path.stat().st_size <= LARGEST_FILE]
    unnamed = {os.fsencode(path): path for path in sorted(small) if os.access(path, os.R_OK)}
    files = {}
    while named := [name for name in unnamed if name in text or as_option(name) in text]:
        for name in named:
            files[name] = unnamed.pop(name).read_bytes()
            if not files[name].startswith((b"\x7fELF\2\1\1\0" + bytes(8) + b"\1", b"!<arch>")):
                text += files[name]
    return {name: data for name, data in files.items() if not name.endswith((b".c", b".cc", b".s"))}


def as_option(name: bytes) -> bytes:
    return b"-l" + name.removeprefix(b"lib").rpartition(b".")[0] if name.startswith(b"lib") else name


def save(arguments: list[bytes], folder: Path) -> None:
    words: list[bytes] = []
    for word in arguments:
        if b"/" not in word and words[-1:] != [b"-o"] and not word.startswith(b"-plugin-opt"):
            words.append(word)
        elif words and words[-1] in TAKES_A_PATH:
            words.pop()
    files = files_named(b"\n".join(words))
    libraries = {as_option(name) for name in files}
    kept = [word for word in words if not word.startswith(b"-l") or word in libraries or b":" in word]
    if kept != words:
        kept = [b"--unresolved-symbols=ignore-all", b"-L.", *kept]
    # A search spells a name with its folder.
    names = {name: b"./" + name if as_option(name) in kept and name not in kept else name for name in files}
    fields = [b"\n".join(kept), *(field for name in files for field in (names[name], files[name]))]
    data = b"".join(len(field).to_bytes(4, "little") + field for field in fields)
    if files and len(data) <= LARGEST_LINK:
        (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


def unpack(data: bytes, folder: Path) -> None:
    fields = [b"arguments"]
    while data:
        end = 4 + int.from_bytes(data[:4], "little")
        fields.append(data[4:end])
        data = data[end:]
    folder.mkdir(parents=True)
    for name, contents in zip(fields[::2], fields[1::2], strict=False):
        (folder / Path(os.fsdecode(name)).name).write_bytes(contents)


if __name__ == "__main__":
    if sys.argv[1:2] == ["unpack"]:
        unpack(Path(sys.argv[2]).read_bytes(), Path(sys.argv[3]))
    else:
        save([os.fsencode(argument) for argument in sys.argv[1:]], Path(os.environ["SEEDS"]))
        os.execv(os.environ["LINKER"], [os.environ["LINKER"], *sys.argv[1:]])
