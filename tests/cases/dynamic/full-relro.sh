# Under -z now the slots of imported functions are read-only, too.
# @for kind: no-pie pie shared
compile main.c <<< 'int main(void) { puts("ran"); }'
link main.o -Wl,-z,now
prints ran run
slot=0x$(relocations | awk '$5 ~ /^puts@/ { print $1 }')
start=$(segment GNU_RELRO address)
holds "$start <= $slot && $slot < ($start + $(segment GNU_RELRO memory-size)) / 4096 * 4096"
