# Makefiles ask the linker for the format to give objcopy, and for its sysroot.
# @differs on lld: it answers neither
prints elf64-x86-64 ld --print-output-format
prints elf32-i386 ld -m elf_i386 --print-output-format
prints /some/root ld --sysroot=/some/root --print-sysroot
