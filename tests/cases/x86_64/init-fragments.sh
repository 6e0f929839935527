# The pieces of .init and .fini form one function each, so gaps between them must be harmless to run.
# @for kind: static pie
compile pieces.s <<'EOF'
.section .init,"ax"
.balign 64
call up
.section .fini,"ax"
.balign 64
call down
EOF
compile main.c <<< 'void up(void) { printf("up "); } void down(void) { puts(" down"); } int main(void) { printf("main"); }'
link main.o pieces.o -Wl,--gc-sections
prints 'up main down' run
