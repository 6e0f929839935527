# Sections marked SHF_EXCLUDE and the compilers' notes to the linker stay out; other unloaded ones are kept.
# @for compiler: gcc clang
compile extra.s <<'EOF'
.section .excluded,"e"
.ascii "gone"
.section .kept,""
.ascii "first"
EOF
compile more.s <<< $'.section .kept,""\n.ascii "second"'
compile main.c <<< 'int main(void) { return 0; }'
link main.o extra.o more.o
run
lacks 'excluded|GNU-stack|\.group|\.rela\.text' sections
on sluice,lld lacks addrsig sections
has firstsecond readelf -p .kept a.out
