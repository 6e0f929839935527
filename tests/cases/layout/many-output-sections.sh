# An output with more than 65,280 sections stores its counts and its symbols' sections in extension fields.
# @differs on bfd: it needs minutes to place them
awk 'BEGIN { for (i = 0; i < 66000; i++) printf ".section s%d,\"aw\"\n.globl v%d\nv%d: .long %d\n", i, i, i, i }' | compile many.s
compile main.c <<< 'extern int v65999; int main(void) { printf("%d\n", v65999); }'
SLUICE_TEST_AUDITS=repeat link main.o many.o
prints 65999 run
has ' s65999\s.* v65999$' objdump -t a.out
