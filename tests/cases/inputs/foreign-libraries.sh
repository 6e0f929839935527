# Libraries from other linkers are read with either hash table, with their versions.
# @for maker: bfd gold lld
# @for hash: sysv gnu
# @except riscv64 gold: gold does not link for it
mkdir foreign
compile x.c -fPIC <<< 'int data = 40; __thread int mine = 1; int function(void) { return 1; }'
echo 'V1 { data; mine; }; V2 { function; } V1;' > versions
gcc -fuse-ld="$maker" -shared x.o -Wl,--hash-style="$hash",--version-script=versions,-s -o foreign/libx.so
compile main.c <<'EOF'
extern int data, function(void);
extern __thread int mine;
int main(void) { printf("%d\n", data + mine + function()); }
EOF
link main.o foreign/libx.so
prints 42 run
has function@V2 imports
