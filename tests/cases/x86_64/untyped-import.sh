# A label without a type in a library's code may be a function or a constant. Only a call shows that a PLT entry can
# stand for it, and a program that reads it must not get that entry's bytes.
# @for kind: no-pie pie
# @differs on bfd gold lld: the first two make a program that does not work, and lld refuses more
compile labels.s <<'EOF'
.globl seven, eight
seven: mov $7, %eax
    ret
eight: .long 8
EOF
cc -shared labels.o -o liblabels.so
program() { compile main.s <<< ".globl main; main: $1"; }

program 'lea seven(%rip), %rax; cmp seven@GOTPCREL(%rip), %rax; je seven@PLT; ud2'
link main.o liblabels.so
ends_with 7 run
# Old assemblers gave a jump the relocation that is now for data.
program '.byte 0xe9; .long seven - . - 4'
link main.o liblabels.so
ends_with 7 run
program 'mov eight@GOTPCREL(%rip), %rax; mov (%rax), %eax; ret'
link main.o liblabels.so
ends_with 8 run

for use in 'mov eight(%rip), %eax; ret' 'ret; .data; .long eight - .'; do
    program "$use"
    fails link main.o liblabels.so
    says 'liblabels.so: eight has no type'
done
