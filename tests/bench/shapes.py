"""Jobs of unusual shape, made from the inputs of other jobs or from copies of one compiled object."""

import random
import shlex
from pathlib import Path

import peers
from job import Job

OBJECTS = 50_000
LIBRARIES = 300
EXPORTS_OF_A_LIBRARY = 400
USED_FROM_A_LIBRARY = 20

# A compiler run for each of thousands of units would take many minutes. Instead one unit is compiled with
# these markers in its names and strings, and each copy gets numbers of the same width in their place.
SELF, NEXT = "QSELFQ", "QNEXTQ"

UNIT = f"""
#include <stdlib.h>
long step_{NEXT}(long sum);
static int calls;
const char *name_{SELF} = "unit {SELF}";
long step_{SELF}(long sum) {{ return step_{NEXT}(sum + ++calls * strtol("{SELF}", 0, 10)); }}
"""


def tiny_objects(job: Job) -> str:
    """Each object adds its number to a sum and calls another, in an order unlike the command line's."""
    unit = compile_c(job, "unit", UNIT, "-O2")
    order = list(range(OBJECTS))
    random.Random(0).shuffle(order)
    paths = [f"objects/{number // 100:03}/unit{number:05}.o" for number in range(OBJECTS)]
    for number, following in zip(order, [*order[1:], OBJECTS], strict=True):
        path = job.folder / paths[number]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(numbered(unit, number, following))
    (job.folder / "objects.rsp").write_text("\n".join(paths) + "\n")

    main = f"""
        #include <stdio.h>
        long step_{order[0]:06}(long sum);
        long step_{OBJECTS:06}(long sum) {{ return sum; }}
        int main(void) {{ printf("%ld\\n", step_{order[0]:06}(0)); }}
    """
    compile_c(job, "main", main, "-O2")
    job.write_args(c_program(["main.o", "@objects.rsp"]))
    return f'[ "$("$1")" = {sum(order)} ]'


def many_libraries(job: Job) -> str:
    """The program uses a few functions of each library. Each needs the next; one in three has versions."""
    library = "#include <stdlib.h>\n" + f"extern long lib{NEXT}_state;\nlong lib{SELF}_state;\n"
    library += "".join(
        f'long lib{SELF}_operation_{index}(void) {{ return lib{NEXT}_state + atol("{SELF}") + {index}; }}\n'
        for index in range(EXPORTS_OF_A_LIBRARY)
    )
    template = compile_c(job, "library", library, "-O1 -fPIC")
    (job.folder / "lib").mkdir()
    (job.folder / "versions").write_text("PART_1.0 { global: lib*; local: *; };\n")
    for number in reversed(range(LIBRARIES)):
        following = min(number + 1, LIBRARIES - 1)
        (job.folder / "library.o").write_bytes(numbered(template, number, following))
        needs = f"-Llib -lpart{following} -Wl,-rpath,'$ORIGIN'" if following != number else ""
        versions = "-Wl,--version-script=versions" if number % 3 == 0 else ""
        name = f"libpart{number}.so"
        job.shell(f"gcc -shared -fuse-ld=gold library.o -o lib/{name} -Wl,-soname,{name} {needs} {versions}")

    choose = random.Random(0).sample
    calls = [
        (n, index)
        for n in range(LIBRARIES)
        for index in choose(range(EXPORTS_OF_A_LIBRARY), USED_FROM_A_LIBRARY)
    ]
    functions = [f"lib{number:06}_operation_{index}" for number, index in calls]
    main = "#include <stdio.h>\n" + "".join(f"long {function}(void);\n" for function in functions)
    main += "int main(void) {\nlong sum = 0;\n" + "".join(f"sum += {function}();\n" for function in functions)
    compile_c(job, "main", main + 'printf("%ld\\n", sum);\n}\n', "-O0")
    libraries = [f"-lpart{number}" for number in range(LIBRARIES)]
    job.write_args(c_program(["main.o", "-Llib", *libraries, "-rpath", str(job.folder / "lib")]))
    return f'[ "$("$1")" = {sum(map(sum, calls))} ]'


def huge_object(job: Job) -> str:
    """typst with its own crates combined by `-r`, as in a kernel or a unity build."""
    typst = Job("typst-debug")
    args = typst.args()
    own = [arg for arg in args if is_own_object(typst, arg) or Path(arg).name.startswith("libtypst")]
    (lld,) = peers.prepare(["lld"])
    job.shell(shlex.join([str(lld.path), "-r", "-o", "typst.o", *own]))
    job.write_args(replace(args, own, ["typst.o"]))
    return typst.check()


def clang_no_gc(job: Job) -> str:
    clang = Job("clang")
    job.write_args(replace(clang.args(), ["--gc-sections"], []))
    return clang.check()


def gtest_stripped(job: Job) -> str:
    gtest = Job("gtest-debug")
    job.write_args([*gtest.args(), "--strip-all"])
    return gtest.check()


def compile_c(job: Job, name: str, source: str, flags: str) -> bytes:
    (job.folder / f"{name}.c").write_text(source)
    job.shell(f"gcc -c {flags} {name}.c")
    return (job.folder / f"{name}.o").read_bytes()


def numbered(template: bytes, number: int, following: int) -> bytes:
    return template.replace(SELF.encode(), b"%06d" % number).replace(NEXT.encode(), b"%06d" % following)


def c_program(inputs: list[str]) -> list[str]:
    """gcc's command line for a C program, around these inputs."""
    hello = Job("c-hello")
    return replace(hello.args(), [arg for arg in hello.args() if is_own_object(hello, arg)], inputs)


def is_own_object(job: Job, arg: str) -> bool:
    return Path(arg).parts[-3:-1] == (job.name, "objects")


def replace(args: list[str], old: list[str], new: list[str]) -> list[str]:
    """Removes all of `old`, and puts `new` where the first of them stood."""
    first = args.index(old[0])
    return args[:first] + new + [arg for arg in args[first:] if arg not in old]
