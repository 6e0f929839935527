# With indirect branch tracking, PLT entries start with endbr64 and still bind lazily or at once.
# @differs on lld gold: they spell the options otherwise
# @for option: ibt ibtplt
# @for binding: lazy now
compile main.c -fno-pie -fcf-protection <<< 'int main(void) { int (*volatile say)(const char *) = puts; printf("%d ", 42); say("ran"); }'
cc -no-pie main.o -Wl,-z,"$option",-z,"$binding"
prints '42 ran' run
entry=0x$(readelf -W --dyn-syms a.out | awk '$8 ~ /^puts@/ { print $2 }')
has endbr64 objdump -d --start-address=$((entry)) --stop-address=$((entry + 4)) a.out
