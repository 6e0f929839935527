# Sections such as .text.NAME join their family; other names stay, and join by name whatever their flags and type.
compile main.c -ffunction-sections -fdata-sections <<'EOF'
extern int __start_mixed[], __stop_mixed[];
int data = 1, zeroed, *const pointer = &data;
const int constant = 1;
__thread int local = 1, local_zeroed;
SECTION(".textual") int unrelated = 1;
int main(void) {
    __start_mixed[0]++;
    for (int *p = __start_mixed; p < __stop_mixed; p++) printf("%d", *p);
}
EOF
compile one.s <<< $'.section mixed,"a"\n.long 1'
compile two.s <<< $'.section mixed,"aw",%nobits\n.skip 4'
compile three.s <<< $'.section mixed,"aw"\n.long 3'
link main.o one.o two.o three.o
on sluice,lld prints 203 run
has "^20?3$" run
lacks '\.(text|bss|rodata|tdata|tbss)\.|\.data\.data|\.ro\.' sections
has '\] \.textual ' sections
