# GCC's partitions can be compiled under make's jobserver.
# @differs on lld: it cannot read GCC's IR
compile main.c -flto <<< 'int value(void); int main(void) { printf("%d\n", value()); }'
compile value.c -flto <<< 'int value(void) { return 7; }'
printf 'all: ; +@gcc -B%s -flto=jobserver -flto-partition=max main.o value.o\n' "$ld_folder" > Makefile
silently make -s -j2
prints 7 run
