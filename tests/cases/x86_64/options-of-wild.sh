# The debug file, the names of slots, the statistics and Android's tags, which wild has options for.
# @differs on bfd lld gold: they lack these options
compile main.c -g -ffunction-sections <<< 'int unused(void) { return 1; } int main(void) { puts("here"); }'
# eu-elflint knows neither debug files nor Android.
SLUICE_TEST_AUDITS=repeat link main.o -Wl,--build-id=0x1234,-s,--only-keep-debug -o main.debug
lacks '\.(text|interp|dynsym) +(PROGBITS|DYNSYM)' sections main.debug
link main.o -Wl,--build-id=0x1234,--strip-debug
succeeds debug 'symbol-file main.debug' 'break main' run
says 'Breakpoint 1, main .* at main.c:1'

link main.o -Wl,--got-plt-syms,--gc-sections,--write-gc-stats=stats,--no-fallocate-output-file
prints here run
has "call +$(address 'puts$plt' | sed 's/0x0*//') " disassembly main
has "^$(address '__libc_start_main$got' | cut -c3-) .*GLOB_DAT.*__libc_start_main" relocations
has '^ +[1-9][0-9]* of .* main.o$' cat stats

link main.o -Wl,--pack-dyn-relocs=relr,-z,nopack-relative-relocs
prints here run
has '\(RELR\)' dynamic
SLUICE_TEST_AUDITS=repeat link main.o -Wl,-z,pack-relative-relocs,--pack-dyn-relocs=none,--use-android-relr-tags
has '6fffe003' dynamic
lacks '\(RELR\)' dynamic
