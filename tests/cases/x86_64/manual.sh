# The manual's commands work as they are written.
# @differs on bfd lld gold gnu-script: the manual is about Sluice as it is installed
# @for page: usage scripts scheduling shrinking
checkout=$harness_folder/../..
source "$checkout/tests/install/pages.sh"
export PATH=${sluice%/*}:$PATH XDG_CACHE_HOME=$PWD/cache
# try PATTERN...: the first block that matches each, in one shell.
try() { succeeds bash -euo pipefail -c "$(for pattern; do block "docs/$page.md" "$pattern" || echo false; done)"; }

case $page in
    usage)
        echo 'int b(void); int main(void) { __builtin_printf("%d\n", b()); }' > a.c
        echo 'int b(void) { return 42; }' > b.c
        clang -c -O2 -flto=thin a.c b.c
        try thinlto-index-only
        prints 42 run
        try 'readelf -p'
        says Sluice
        gcc -c a.c -o parser.o && gcc -c b.c -o lexer.o
        try 'sluice -r'
        mv frontend.o main.o
        try --reproduce
        prints 42 run case/a.out
        rm -r case/inputs.d
        try print-man-page
        says --print-ld-dir
        ;;
    scripts)
        compile start.s <<< '.globl _start; _start: jmp main'
        compile main.s <<< '.globl main; main: ret'
        echo 'MEMORY { FLASH : ORIGIN = 0x8000, LENGTH = 1K } SECTIONS { .text : { *(.text) } > FLASH }' > firmware.ld
        try firmware
        says 'FLASH: +6 B' SECTIONS
        prints 6 stat -c %s firmware.bin
        ;;
    scheduling)
        mkdir docs && cp -R "$checkout/docs/samples" docs
        try 'sluice-dag stats' 'sluice-dag simulate'
        says resolve
        for file in a.out.html speed-up.{svg,csv} predicted.html run.html actors.svg tasks.stg; do test -s "$file"; done
        ;;
    shrinking)
        try 'cat > app.c' why-live= dump-gc-graph=
        says 'live bytes' 'regex\.o.*is live' 'regex\.o\).regcomp'
        has is_number cat near.svg
        ;;
esac
