# -x leaves out all locals and -X the .L labels; by default only labels in merged sections go.
# @except riscv64: there labels are discarded by default
compile labels.s -Wa,-L <<'EOF'
.data
.globl global
global: named: .Ldata: .dc.a .Lmerged
.section .rodata.str,"aMS",%progbits,1
.Lmerged: .asciz "text"
EOF
names() { ld -shared labels.o "$@" && nm --format=just-symbols a.out | grep -v '^_' | xargs; }
prints '.Ldata global named' names
prints '.Ldata .Lmerged global named' names --discard-none
prints 'global named' names -X
prints global names -x
