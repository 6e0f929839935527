# --emit-relocs keeps each relocation, at its address and with a symbol and addend that give the stored value.
# @for kind: static no-pie pie shared
# @for gc: --no-gc-sections --gc-sections
# @differs on lld with --gc-sections: it drops the relocations of .eh_frame
compile table.s <<'EOF'
.section .rodata.str1.1,"aMS",%progbits,1
.string "unused"
.Ltext: .string "text"
.data
.long 0
local: .long 1
.section .table,"aw"
.balign 8
.globl table
table: .dc.a local, .Ltext, .Ltext + 1, hidden + 4
EOF
compile main.c -g -fasynchronous-unwind-tables -ffunction-sections <<'EOF'
HIDDEN int hidden[] = {2, 3};
extern void *table[];
static void idle(void) { puts("idle"); }
int main(void) { printf("%d %s %s %d\n", *(int *)table[0], (char *)table[1], (char *)table[2], *(int *)table[3]); }
EOF
link main.o table.o -Wl,--emit-relocs,"$gc",-X
prints '1 text ext 3' run
for name in .text .debug_info .table; do has "\.rela?$name +RELA? .* I " sections; done
[[ $machine == arm ]] || has '\.rela?.eh_frame +RELA? .* I ' sections
has ' printf' relocations
has 'main.c:4' addr2line -e "$output" "$(address main)"
place=$(address table)
while read -r offset _ _ value _ _ addend; do
    holds "0x$offset == $place"
    stored=$(od -An -tx4 -N4 -j $((place - $(section .table address) + $(section .table offset))) "$output" | xargs)
    # Without an addend the format is REL. lld leaves a pointer that the loader will set at zero.
    [[ -z $addend || $stored == 00000000 ]] || holds "0x$value + 0x$addend == 0x$stored"
    place=$((place + $(section .table size) / 4))
done < <(relocations | sed -n "/'.rela\?.table'/,/^$/p" | grep R_)
holds "$place == $(address table) + $(section .table size)"
fails link main.o table.o -Wl,--emit-relocs -s
