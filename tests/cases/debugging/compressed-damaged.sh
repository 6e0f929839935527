# A compressed section that is not what it claims to be is an error, unless it is stripped.
# @differs on bfd lld gold: the wording and the size limit are ours
compile main.c -g -gz=zlib <<< 'int main(void) { FILE file = *stdout; return file._fileno - 1; }'
start=$(section .debug_info offset main.o)
damaged() {
    cp main.o damaged.o
    printf "$2" | dd of=damaged.o bs=1 seek=$((start + $1)) conv=notrunc status=none
    fails link damaged.o
    says "damaged.o:\(.debug_info\).*$3"
    link damaged.o -Wl,--strip-debug
    run
}
damaged 0 '\x09' 'compression method 9'
damaged $((word + 2))  '\x01' 'not of the size'
damaged $word  '\x01\x00' 'not of the size'
((word == 4)) || damaged 12 '\x01' '4 GiB'
damaged 40 'garbage' 'damaged'

printf '.section .zdebug_info\n.ascii "ZLIB"\n' | compile short.s
fails link main.o short.o
says 'short.o.*cut short'
