# -Ttext-segment and --image-base set the address of the first segment.
compile main.c -fno-pie <<< 'extern char __ehdr_start[]; int main(void) { printf("%p\n", __ehdr_start); }'
starts_there() { cc -no-pie main.o -Wl,"$1" && prints 0x10000000 run; }
on sluice,bfd starts_there -Ttext-segment=0x10000000
on sluice,lld starts_there --image-base=0x10000000
