# Initial-exec accesses work in each register and form, and the offset that code subtracts has the other sign.
# @for kind: static no-pie
for register in eax ecx edx ebx ebp esi edi; do
    cat <<EOF
.globl load_$register, add_$register
load_$register: push %$register; mov value@indntpoff, %$register; add %gs:0, %$register; jmp 1f
add_$register: push %$register; mov %gs:0, %$register; add value@indntpoff, %$register
1: xchg %$register, (%esp); pop %eax; ret
EOF
done | compile access.s
compile subtract.s <<< '.globl subtract; subtract: mov %gs:0, %eax; sub $value@tpoff, %eax; ret'
compile main.c <<'EOF'
__thread int before = 1, value = 2;
#define CHECK(r) { int *load_##r(void), *add_##r(void); assert(load_##r() == &value && add_##r() == &value); }
int *subtract(void);
int main(void) { CHECK(eax) CHECK(ecx) CHECK(edx) CHECK(ebx) CHECK(ebp) CHECK(esi) CHECK(edi) assert(subtract() == &value); }
EOF
link main.o access.o subtract.o
run
