# Code that lies over 2 GiB from address 0 can still test and call an undefined weak symbol.
# @for option: --relax --no-relax
compile start.s <<'EOF'
.globl _start; .weak absent
_start: lla a0, absent; beqz a0, 1f; call absent
1: li a7, 93; ecall
EOF
ld start.o -Ttext-segment=0x180000000 "$option"
run
