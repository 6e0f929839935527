# The output of -r may have more than 65,280 sections, counting its groups and relocation sections.
awk 'BEGIN {
    for (i = 0; i < 22000; i++)
        printf ".section .data.v%d,\"awG\",%%progbits,v%d,comdat\n.globl v%d\n.balign 8\nv%d: .dc.a 1f\n1: .long %d\n", i, i, i, i, i
}' | compile many.s
compile main.c <<< 'extern int *v0, *v21759, *v21999; int main(void) { printf("%d %d %d\n", *v0, *v21759, *v21999); }'
# The lint takes minutes on so many groups.
SLUICE_TEST_AUDITS=repeat ld -r main.o many.o many.o -o all.o
has 'Number of section headers: +0 \(660' readelf -h all.o
link all.o
prints '0 21759 21999' run
