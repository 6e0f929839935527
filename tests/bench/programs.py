"""Jobs that are real programs, with the command line that their compiler driver really produced."""

import os
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from job import Job

HERE = Path(__file__).resolve().parent
SOURCES = HERE / "sources"
LLVM_SYSTEM_LIBRARIES = "-lz -lzstd -lxml2 -lz3 -ledit -lffi -ltinfo -lm"
CLANG_CHECK = "echo 'int f(int x){return x*7;}' | \"$1\" -triple aarch64 -O2 -S -o - - | grep -q lsl"
DEVELOPMENT = "CARGO_INCREMENTAL=1 CARGO_PROFILE_DEV_DEBUG=true"
RIPGREP = "ripgrep@14.1.1"
RIPGREP_CHECK = "echo needle | \"$1\" -q 'n.+le'"


def c_hello(job: Job) -> str:
    compile_main(job, "gcc", "hello.c")
    record(job, "gcc -B recorder main.o")
    return '[ "$("$1")" = hello ]'


def cxx_static(job: Job) -> str:
    compile_main(job, "g++", "throw_in_thread.cc")
    record(job, "g++ -B recorder -static main.o")
    return '[ "$("$1")" = caught ]'


def python(job: Job) -> str:
    config = job.shell("dirname $(dpkg -L libpython3.11-dev | grep /python.o$)")
    inputs = f"{config}/python.o {config}/libpython3.11.a -lexpat -lz -lm"
    record(job, f"gcc -B recorder -fno-lto -no-pie -rdynamic {inputs}")
    return 'PYTHONHOME=/usr "$1" -c \'import json, decimal, ssl; assert json.loads("[7]") == [7]\''


def clang(job: Job) -> str:
    compile_clang_main(job)
    archives = " ".join(llvm_archives(job, prefix) for prefix in ("clang", "Polly", "LLVM"))
    group = f"-Wl,--start-group {archives} -Wl,--end-group"
    record(job, f"g++ -B recorder main.o -Wl,--gc-sections {group} {LLVM_SYSTEM_LIBRARIES}")
    return CLANG_CHECK


def clang_dso(job: Job) -> str:
    compile_clang_main(job)
    lib = job.shell("llvm-config-19 --libdir")
    record(job, f"g++ -B recorder main.o {lib}/libclang-cpp.so.19.1 {lib}/libLLVM.so -Wl,-rpath,{lib}")
    return CLANG_CHECK


def libllvm(job: Job) -> str:
    whole = job.shell("llvm-config-19 --link-static --libfiles all-targets passes lto orcjit")
    record(
        job,
        f"g++ -B recorder -shared -Wl,-soname,libwhole.so,-z,defs "
        f"-Wl,--whole-archive {whole} -Wl,--no-whole-archive {llvm_archives(job, 'Polly')} "
        f"-Wl,--start-group {llvm_archives(job, 'LLVM')} -Wl,--end-group {LLVM_SYSTEM_LIBRARIES}",
    )
    return "python3 -c 'import ctypes, sys; assert ctypes.CDLL(sys.argv[1]).LLVMContextCreate()' \"$1\""


def gtest_framework(job: Job) -> tuple[list[Path], str]:
    """The sources of googletest, googlemock and their `main`, and the flags to compile them with."""
    root = Path(job.shell("dirname $(dpkg -L googletest | grep '/googlemock$' | head -1)"))
    mock, test = root / "googlemock", root / "googletest"
    sources = [test / "src/gtest-all.cc", mock / "src/gmock-all.cc", mock / "src/gmock_main.cc"]
    return sources, f"-w -g -O0 -DGMOCK_RENAME_MAIN -I{mock} -I{test} -I{mock}/include -I{test}/include"


def gtest_debug(job: Job) -> str:
    """C++ as it is built during development: -O0 -g, thick with COMDAT groups and debug strings."""
    sources, flags = gtest_framework(job)
    test, mock = (source.parents[1] for source in sources[:2])
    for project, suite in ((mock, "test/gmock_all_test.cc"), (test, "test/gtest_all_test.cc")):
        lines = (project / suite).read_text().splitlines()
        sources += [project / line.split('"')[1] for line in lines if line.startswith("#include")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(job.shell, [f"g++ -c {flags} {source}" for source in sources]))
    record(job, "g++ -B recorder *.o")
    return "\"$1\" --gtest_filter='*Matcher*:*Action*:*Assert*' >/dev/null 2>&1"


def ripgrep_debug(job: Job) -> str:
    cargo_install(job, DEVELOPMENT, f"--debug {RIPGREP}")
    return RIPGREP_CHECK


def ripgrep_release(job: Job) -> str:
    """Cargo's stock release profile. ripgrep's own adds debug information."""
    cargo_install(job, "CARGO_PROFILE_RELEASE_DEBUG=false", RIPGREP)
    return RIPGREP_CHECK


def typst_debug(job: Job) -> str:
    cargo_install(job, DEVELOPMENT, "--debug typst-cli@0.13.1")
    return "echo '= Title' | \"$1\" compile - - | grep -qa %PDF"


def record(job: Job, command: str) -> None:
    """Runs a command that finds its `ld` in the folder `recorder`, which leaves the job's `args`."""
    folder = job.folder / "recorder"
    folder.mkdir()
    shutil.copy(HERE / "recorder.py", folder / "ld")
    job.shell(command)
    shutil.rmtree(folder)


def compile_main(job: Job, compiler: str, source: str) -> None:
    shutil.copy(SOURCES / source, job.folder)
    job.shell(f"{compiler} -c {source} -o main.o")


def compile_clang_main(job: Job) -> None:
    compile_main(job, "g++ -O1 -w $(llvm-config-19 --cxxflags)", "clang_main.cc")


def llvm_archives(job: Job, prefix: str) -> str:
    return " ".join(sorted(map(str, Path(job.shell("llvm-config-19 --libdir")).glob(f"lib{prefix}*.a"))))


def cargo_install(job: Job, environment: str, arguments: str) -> None:
    # rustc uses its bundled lld, whatever -B says, until it is told not to.
    flags = ["-Clinker=cc", "-Clinker-features=-lld", f"-Clink-arg=-B{job.folder}/recorder"]
    environment += " CARGO_ENCODED_RUSTFLAGS=" + shlex.quote("\x1f".join(flags))
    record(job, f"{environment} cargo install -q --locked --root root --target-dir target {arguments}")
