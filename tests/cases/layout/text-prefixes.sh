# -z keep-text-section-prefix keeps hot and cold code in sections of their own, which a program can move to huge pages.
# @for layout: usual script
# @differs on bfd gnu-script: GNU ld lacks the keyword
compile main.c -ffunction-sections <<< '
    __attribute__((section(".text.hot.often"))) int often(void) { return 1; }
    __attribute__((section(".text.unlikely"))) int seldom(void) { return 2; }
    __attribute__((section(".text.hotel"))) int hotel(void) { return 3; }
    int main(void) { printf("%d\n", often() + seldom() + hotel()); }'
options=(-Wl,--gc-sections)
[[ $layout == usual ]] || options+=(-Wl,--sort-section=name)
link main.o "${options[@]}" -Wl,-z,keep-text-section-prefix
prints 6 run
has '\.text\.hot\s.* often$' objdump -t a.out
has '\.text\.unlikely\s.* seldom$' objdump -t a.out
has '\.text\s.* hotel$' objdump -t a.out
link main.o "${options[@]}" -Wl,-z,keep-text-section-prefix,-z,nokeep-text-section-prefix
lacks '\.text\.' sections
