# An object for another machine or word size is refused by name.
# @for target: i386 aarch64
compile ours.s <<< '.globl _start; _start: ret'
clang --target="$target-linux-gnu" -c -x c - -o theirs.o <<< 'int theirs;'
fails ld ours.o theirs.o
says 'theirs\.o'
