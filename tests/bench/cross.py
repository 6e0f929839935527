"""Large links for other processors, made of renamed copies of Debian's cross libraries."""

import shlex
import shutil

from job import Job
from programs import SOURCES
from shapes import SELF, numbered

INPUT_BYTES = 400_000_000
# The sanitizer's library is there for its debug information.
LIBRARIES = ["libstdc++.a", "libasan.a"]


def copied_libraries(machine: str, job: Job) -> str:
    """Each copy is linked whole, and has a program of its own that throws an exception through it."""
    triple = f"{machine}-linux-gnu"
    shutil.copy(SOURCES / "throw_in_thread.cc", job.folder)
    job.shell(f"{triple}-g++ -c throw_in_thread.cc -o program.o")
    originals = ["program.o", *(job.shell(f"{triple}-g++ -print-file-name={name}") for name in LIBRARIES)]

    templates = {}
    for original, name in zip(originals, ["program.o", *LIBRARIES], strict=True):
        # A name that both libraries define, such as `operator new`, means that of the first.
        own = originals[2:] if original in originals[2:] else originals[:2]
        suffix = f"_{len(own)}{SELF}"
        names = job.shell(f"{triple}-nm --quiet --defined-only --format=posix {shlex.join(own)}").splitlines()
        # Type `n` is the signature of a COMDAT group.
        symbols = {words[0] for words in map(str.split, names) if len(words) > 2 and words[1] not in "abdrt"}
        renames = (
            f"{symbol} {symbol}{suffix}\n" for symbol in sorted(symbols) if not symbol.startswith(".L")
        )
        (job.folder / "renames").write_text("".join(renames))
        job.shell(f"{triple}-objcopy --redefine-syms=renames {original} template")
        templates[name] = (job.folder / "template").read_bytes()

    copies = range(INPUT_BYTES // sum(map(len, templates.values())))
    inputs = []
    for number in copies:
        for name, template in templates.items():
            inputs.append(f"{number}-{name}")
            (job.folder / inputs[-1]).write_bytes(numbered(template, number, number))
    calls = "".join(f"int main_2{number:06}(void); main_2{number:06}();\n" for number in copies)
    (job.folder / "main.c").write_text(f"int main(void) {{\n{calls}}}\n")
    job.shell(f"{triple}-gcc -c main.c")

    plan = f"{triple}-gcc -### -no-pie -fno-use-linker-plugin main.o -Wl,--whole-archive {shlex.join(inputs)}"
    job.write_args(shlex.split(job.shell(f"{plan} -Wl,--no-whole-archive -lm 2>&1 | grep collect2"))[1:])
    return f'[ "$(qemu-{machine} -L /usr/{triple} "$1" | grep -c caught)" = {len(copies)} ]'
