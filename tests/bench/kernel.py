"""The final link of the small Linux that `tests/projects/linux` builds and boots."""

import shlex

from job import REPOSITORY, Job

BUILD = "linux/build"
OPTIONS = (
    "-m elf_x86_64 -z noexecstack --emit-relocs --discard-none -z max-page-size=0x200000 --build-id=sha1 "
    f"--orphan-handling=warn --script={BUILD}/arch/x86/kernel/vmlinux.lds"
)
INPUTS = (
    f"--whole-archive {BUILD}/vmlinux.a {BUILD}/.vmlinux.export.o {BUILD}/init/version-timestamp.o "
    f"--no-whole-archive {BUILD}/.tmp_vmlinux.kallsyms2.o"
)


def vmlinux(job: Job) -> str:
    """The check is the kernel's next step, which reads every relocation and refuses a stray absolute one."""
    job.shell(f"SLUICE_PROJECTS=$PWD {shlex.quote(str(REPOSITORY / 'tests/projects/linux'))}")
    job.write_args(f"{OPTIONS} {INPUTS}".split())
    starts_right = "nm \"$1\" | grep -q '^ffffffff81000000 T _text$'"
    return f'{BUILD}/arch/x86/tools/relocs "$1" > /dev/null && {starts_right}'
