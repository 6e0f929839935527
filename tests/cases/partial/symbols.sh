# With -r a symbol keeps its binding, visibility and version, and the linker defines none of its own.
# @differs on lld: it exports __start_list
compile first.c -fcommon -fPIC <<'EOF'
int tentative[2];
HIDDEN int hidden = 1;
PROTECTED int guarded = 2;
int narrowed = 3;
WEAK int replaced = 4;
extern WEAK int optional, needed;
extern HIDDEN int hidden_elsewhere;
extern int __start_list[], _end;
SECTION("list") static int entry = 5;
void *uses[] = {&optional, &needed, &hidden_elsewhere, __start_list, &_end};
int old(void) { return 1; }
int new(void) { return 2; }
__asm__(".symver old, call@V1\n.symver new, call@@V2");
EOF
compile second.c -fcommon -fPIC <<'EOF'
ALIGNED(64) int tentative[8];
int replaced = 6;
extern HIDDEN int narrowed;
extern int needed;
int call(void);
int sum(void) { return narrowed + needed + call(); }
EOF
compile member.c -fPIC <<< 'int member;'
compile idle.c <<< 'int idle;'
archive libmore.a member.o idle.o
library libmore.so <<< 'int member;'
ld -r first.o second.o -u member -u asked --defsym alias=hidden+4 -L. -l:libmore.a --exclude-libs ALL -o all.o
table() { readelf -sW all.o; }
has '0040 +32 OBJECT +GLOBAL DEFAULT +COM tentative$' table
has 'GLOBAL HIDDEN +[0-9]+ hidden$' table
has 'GLOBAL PROTECTED +[0-9]+ guarded$' table
has 'GLOBAL HIDDEN +[0-9]+ narrowed$' table
has 'GLOBAL DEFAULT +[0-9]+ replaced$' table
has 'WEAK +DEFAULT +UND optional$' table
has 'GLOBAL HIDDEN +UND hidden_elsewhere$' table
on sluice,bfd has 'GLOBAL HIDDEN +[0-9]+ member$' table
for name in needed __start_list _end; do has "GLOBAL DEFAULT +UND $name$" table; done
on sluice,bfd has 'GLOBAL DEFAULT +UND asked$' table
lacks ' (idle|_start|_edata|__bss_start)$' table
holds "$(address alias all.o) == $(address hidden all.o) + 4"

compile rest.c -fPIC <<< 'int needed = 10, hidden_elsewhere, asked;'
echo 'V1 { global: call; }; V2 { global: call; sum; local: *; } V1;' > versions
cc -shared all.o rest.o -Wl,--version-script=versions -o liball.so
prints 'call@@V2 call@V1 sum@@V2' exports liball.so
compile main.c <<< 'int sum(void); int main(void) { printf("%d\n", sum()); }'
link main.o liball.so
prints 15 run

on sluice,bfd ld -r -d first.o second.o -o all.o
on sluice,bfd has ' B tentative$' symbols all.o
fails ld -r second.o second.o
says 'replaced'
fails ld -r first.o libmore.so
fails ld -r -shared first.o
on sluice,bfd ld -r -u member -L. -lmore -o all.o
