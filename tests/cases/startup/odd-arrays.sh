# A read-only or PROGBITS .init_array input joins the one output section and is not collected.
# @for kind: static pie
entry() { compile "$1.s" -Wa,-W <<< $'.section .placeholder,'"$2"$'\n.balign '$word$'\n.dc.a '"$1"; }
entry progbits '"aw",%progbits'
entry readonly '"a",%init_array'
entry usual '"aw",%init_array'
for name in progbits readonly usual; do llvm-objcopy --rename-section .placeholder=.init_array "$name.o"; done
has '\.init_array +PROGBITS' sections progbits.o
has '\.init_array +INIT_ARRAY.* A ' sections readonly.o
compile main.c <<'EOF'
void progbits(void) { printf("1 "); }
void readonly(void) { printf("2 "); }
void usual(void) { printf("3 "); }
int main(void) { puts("main"); }
EOF
link progbits.o readonly.o usual.o main.o -Wl,--gc-sections
prints '1 2 3 main' run
prints 1 grep -c ' \.init_array ' <(sections)
