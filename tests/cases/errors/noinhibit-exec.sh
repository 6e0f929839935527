# --noinhibit-exec writes the output in spite of undefined and duplicate symbols and values that do not fit.
# @except riscv64: it has no relocation of 16 bits
compile main.c <<< 'extern int value; void missing(void); int main(int count) { if (count > 1) missing(); printf("%d\n", value); }' -w
compile first.c <<< 'int value = 1;'
compile second.c <<< 'int value = 2;'
compile far.s <<< $'.data\n.2byte value'
fails cc -no-pie main.o first.o second.o far.o
succeeds cc -no-pie main.o first.o second.o far.o -Wl,--noinhibit-exec
says missing value 'R_.*16'
on sluice lacks error: cat messages
prints 1 run
fails cc -no-pie main.o absent.o -Wl,--noinhibit-exec
