"""Jobs that time one feature each, on the inputs of another job.

A job's check also looks for the effect of the feature, so a linker that accepts an option and ignores it gets
no figure.
"""

import random
import shlex
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import peers
import programs
from job import Job, Manner
from shapes import compile_c, is_own_object, replace

PATTERNS = 5_000
ORDERED_SYMBOLS = 50_000
COPIES_WITH_NAMES = 25
SMALL_PROGRAMS = 50
FRAMEWORK = ("gtest-all.o", "gmock-all.o", "gmock_main.o")


def with_flags(base: Job, job: Job, flags: str, effect: str) -> str:
    job.write_args([*base.args(), *flags.split()])
    return f"{base.check()} && {effect}"


def link_with_lld(base: Job, job: Job, *flags: str) -> Path:
    (lld,) = peers.prepare(["lld"])
    lld.link(base, job.folder / "reference", *flags)
    return job.folder / "reference"


def saves_half_as_much_as_lld(base: Job, job: Job, flag: str, section: str) -> str:
    size = f'size -A "$1" | awk \'$1 == "{section}" {{ print $2 }}\''
    sizes = [int(job.shell(f"set {link_with_lld(base, job, *flags)}; {size}")) for flags in ([], [flag])]
    return with_flags(base, job, flag, f'[ "$({size})" -lt {sum(sizes) // 2} ]')


def symbols(base: Job, job: Job, options: str) -> list[str]:
    return sorted(set(job.shell(f"nm -j --defined-only {options} {link_with_lld(base, job)}").split()))


def objects_of(base: Job) -> list[str]:
    return [arg for arg in base.args() if is_own_object(base, arg) or arg.endswith(".rlib")]


def icf(base: Job, job: Job) -> str:
    return saves_half_as_much_as_lld(base, job, "--icf=all", ".text")


def tails(base: Job, job: Job) -> str:
    return saves_half_as_much_as_lld(base, job, "-O2", ".debug_str")


def partial(base: Job, job: Job) -> str:
    (lld,) = peers.prepare(["lld"])
    job.write_args(["-m", "elf_x86_64", "-r", *objects_of(base)])
    final = shlex.join([str(lld.path), *replace(base.args(), objects_of(base), ["partial.o"]), "-o", "final"])
    return f'ln -sf "$1" partial.o && {final} && set ./final && {base.check()}'


def emit_relocs(base: Job, job: Job) -> str:
    return with_flags(base, job, "--emit-relocs", 'readelf -SW "$1" | grep -qF .rela.text')


def compressed_input(base: Job, job: Job) -> str:
    copies = {path: str(job.folder / Path(path).name) for path in objects_of(base)}
    for path, copy in copies.items():
        job.shell(shlex.join(["objcopy", "--compress-debug-sections=zlib", path, copy]))
    job.write_args(copies.get(arg, arg) for arg in base.args())
    return f'{base.check()} && readelf -p .debug_str "$1" | grep -q UnitTestImpl'


def compressed_output(method: str) -> Callable[[Job, Job], str]:
    effect = f'readelf -tW "$1" | grep -qi " {method},"'
    return lambda base, job: with_flags(base, job, f"--compress-debug-sections={method}", effect)


def gdb_index(copies: int) -> Callable[[Job, Job], str]:
    """Copies of units that list their names, as lld and mold need. As in real C++, most code repeats."""

    def build(base: Job, job: Job) -> str:
        # wild links a file only once, however often it is named.
        files = [
            str(shutil.copy(path, job.folder / f"{number}-{Path(path).name}"))
            for number in range(copies)
            for path in objects_of(base)
        ]
        job.write_args(
            [*replace(base.args(), objects_of(base), files), "--gdb-index", "--allow-multiple-definition"]
        )
        return 'readelf -p .gdb_index "$1" | grep -qa testing::UnitTest::Run'

    return build


def link_map(base: Job, job: Job) -> str:
    return with_flags(base, job, "-Map=link.map", "grep -qw main link.map")


def version_script(base: Job, job: Job) -> str:
    """Half of the patterns are names. The rest have a wildcard at the end, or at both ends."""
    names = [name for name in symbols(base, job, "-D") if "@" not in name and len(name) > 8]
    chosen = random.Random(0).choices(names, k=PATTERNS)
    shapes = [(name, f"{name[:-2]}*", name, f"*{name[3:-1]}*") for name in chosen]
    patterns = dict.fromkeys(each[number % len(each)] for number, each in enumerate(shapes))
    lines = "".join(f"  {pattern};\n" for pattern in patterns)
    (job.folder / "versions").write_text(f"CHOSEN {{ global:\n{lines}  Py*; _Py*; LLVM*;\nlocal: *; }};\n")
    effect = f'nm -D "$1" | grep -qF " {chosen[0]}@@CHOSEN"'
    job.write_args([*base.args(), "--version-script=versions"])
    return effect


def ordering(base: Job, job: Job) -> str:
    names = [name for name in symbols(base, job, "-g") if name.startswith("_ZN") and "@" not in name]
    functions = set(job.shell("nm reference | awk '$2 ~ /[TW]/ { print $3 }'").split())
    names = [name for name in names if name in functions]
    random.Random(0).shuffle(names)
    (job.folder / "order").write_text("\n".join(names[:ORDERED_SYMBOLS]) + "\n")
    flags = [f"--symbol-ordering-file={job.folder}/order", "--no-warn-symbol-ordering"]
    first = 'nm -nj "$1" | grep -xFf order | head -1'
    expected = job.shell(f"set {link_with_lld(base, job, *flags)}; {first}")
    return with_flags(base, job, " ".join(flags), f'[ "$({first})" = {expected} ]')


def script(base: Job, job: Job) -> str:
    """GNU ld's own script for that kind of output."""
    kind = "-pie" if "-pie" in base.args() else ""
    job.shell(f"ld.bfd {kind} --verbose | sed '1,/^====/d; /^====/,$d' > default.ld")
    job.shell("sed -i 's/_edata = .;/& by_script = .;/; /^SEARCH_DIR/d; /^OUTPUT_ARCH/d' default.ld")
    return with_flags(base, job, "-T default.ld", 'nm "$1" | grep -qw by_script')


def lto(base: Job, job: Job) -> str:
    """One tiny unit of IR joins the link, so that little of the time is the compiler's."""
    compile_c(job, "unit", "int compiled_late(void) { return 7; }", "-O0 -fPIC -flto")
    plugin = [
        f"-plugin={job.shell('gcc -print-file-name=liblto_plugin.so')}",
        f"-plugin-opt={job.shell('gcc -print-prog-name=lto-wrapper')}",
        "-plugin-opt=-fresolution=unit.res",
    ]
    rest = [arg for arg in base.args() if "plugin" not in arg]
    job.write_args([*plugin, "unit.o", "-u", "compiled_late", *rest])
    job.set_manner(Manner.UNDER_GCC)
    return f'{base.check()} && nm "$1" | grep -qi "T compiled_late" && ! size -A "$1" | grep -qF .gnu.lto'


def undefined(base: Job, job: Job) -> str:
    job.write_args(arg for arg in base.args() if not arg.endswith(("libLLVMSupport.a", "-lstdc++")))
    job.set_manner(Manner.FAILING)
    return 'grep -qi "undefined" "$1"'


def cold(base: Job, job: Job) -> str:
    link_with_lld(base, job, f"--dependency-file={job.folder}/reference.d")
    job.shell("sed -n 's/:$//p' reference.d > inputs")
    job.write_args(base.args())
    job.set_manner(Manner.COLD)
    return base.check()


def make_small(_: Job, job: Job) -> str:
    """Each program is compiled and then linked."""
    shutil.copy(programs.SOURCES / "hello.c", job.folder)
    names = [f"hello{number}" for number in range(SMALL_PROGRAMS)]
    return write_makefile(job, dict.fromkeys(names, "gcc hello.c"), Job("c-hello").check())


def make_large(base: Job, job: Job) -> str:
    """Every test program is linked again, as after a change to a library."""
    framework = [path for path in objects_of(base) if path.endswith(FRAMEWORK)]
    tests = [path for path in objects_of(base) if "gmock" in Path(path).name and path not in framework]
    commands = {Path(test).stem: shlex.join(["g++", test, *framework]) for test in tests}
    return write_makefile(job, commands, '"$1" >/dev/null 2>&1')


def write_makefile(job: Job, commands: dict[str, str], check: str) -> str:
    rules = "".join(
        f"{name}:\n\t{command} -B$(LD_FOLDER) -o $(LD_FOLDER)/$@\n" for name, command in commands.items()
    )
    goal = f"all: {' '.join(commands)}\n\tmv $(LD_FOLDER)/$< $(OUTPUT)\n"
    (job.folder / "Makefile").write_text(goal + rules)
    job.set_manner(Manner.MAKE)
    return check


def gtest_small(job: Job) -> str:
    """The framework of gtest-debug without its tests, and with lists of names for `--gdb-index`."""
    sources, flags = programs.gtest_framework(job)
    with ThreadPoolExecutor() as pool:
        list(pool.map(job.shell, [f"g++ -c {flags} -ggnu-pubnames {source}" for source in sources]))
    programs.record(job, "g++ -B recorder *.o")
    return '"$1" | grep -q PASSED'


# Features where the compiler or the disk takes much of the time.
DILUTED = ("lto", "cold", "make")
# For each feature: how to build its jobs, and the jobs with the small and the large inputs.
TABLE: dict[str, tuple[Callable[[Job, Job], str], str, str]] = {
    "icf": (icf, "ripgrep-release", "clang"),
    "partial": (partial, "gtest-small", "gtest-debug"),
    "emit-relocs": (emit_relocs, "python", "clang"),
    "zlib-in": (compressed_input, "gtest-small", "gtest-debug"),
    "zlib-out": (compressed_output("zlib"), "gtest-small", "ripgrep-debug"),
    "zstd-out": (compressed_output("zstd"), "gtest-small", "typst-debug"),
    "map": (link_map, "cxx-static", "clang"),
    "tails": (tails, "gtest-small", "ripgrep-debug"),
    "versions": (version_script, "python", "libllvm"),
    "ordering": (ordering, "gtest-small", "clang"),
    "script": (script, "cxx-static", "clang"),
    "lto": (lto, "c-hello", "clang"),
    "undefined": (undefined, "gtest-small", "clang"),
    "cold": (cold, "cxx-static", "clang"),
}
JOBS = {
    f"{name}-{size}": (build, base)
    for name, (build, small, large) in TABLE.items()
    for size, base in (("small", small), ("large", large))
} | {
    "gdb-index-small": (gdb_index(1), "gtest-small"),
    "gdb-index-large": (gdb_index(COPIES_WITH_NAMES), "gtest-small"),
    "make-small": (make_small, "c-hello"),
    "make-large": (make_large, "gtest-debug"),
}
