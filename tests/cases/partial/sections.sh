# With -r a section keeps its name and flags, so that the final link can still order, merge and collect it.
compile first.s <<'EOF'
.section .text.unused,"ax"
unused: .skip 4
.section .data.kept,"awR"
retained: .long 1
.section .notes,"e"
.long 1
.section .gnu.warning.risky
.string "risky is risky"
.data
.globl risky
risky: .long 0
EOF
constructor() { echo "__attribute__((constructor($1))) static void early(void) { printf(\"%s $1 \", \"$2\"); }"; }
constructor 300 'same text' | compile second.c -O1
constructor 200 'same text' | compile third.c -O1
compile fourth.s <<< $'.section .data.kept,"aw"\nunretained: .long 2\n.section .ctors.00001,"aw"\n.section marker,"a"'
constructor 250 between | compile main.c
compile rest.c <<< 'extern int risky; int main(void) { return risky; }'
silently ld -r first.o second.o third.o fourth.o -o all.o
for name in .text.unused .init_array.00200 .init_array.00300 .ctors.00001 marker; do section $name size all.o; done
has '\.notes .* E ' sections all.o
has '\.rodata\.str1\.[148]  .* 01 AMS ' sections all.o
succeeds link main.o all.o rest.o -Wl,--gc-sections
on sluice,bfd says 'risky is risky'
prints 'same text 200 between 250 same text 300 ' run
prints 1 grep -c 'same text' <(strings a.out)
has ' retained$' symbols
lacks ' unused$' symbols
on sluice lacks ' unretained$' symbols
lacks '\.notes' sections
