# Notes of either alignment can be found through the program headers alone.
for alignment in 4 8; do
    compile "note$alignment.s" <<EOF
.section .note.aligned$alignment,"a",%note
.balign $alignment
.long 4, 4, $alignment
.asciz "own"
.long 0
.balign $alignment
EOF
done
compile main.c <<'EOF'
#include <link.h>
int visit(struct dl_phdr_info *module, size_t size, void *sum) {
    for (const ElfW(Phdr) *header = module->dlpi_phdr; header < module->dlpi_phdr + module->dlpi_phnum; header++) {
        size_t mask = header->p_align - 1;
        for (size_t at = 0; header->p_type == PT_NOTE && at < header->p_memsz;) {
            ElfW(Nhdr) *note = (void *)(module->dlpi_addr + header->p_vaddr + at);
            if (!strcmp((char *)(note + 1), "own")) *(int *)sum += note->n_type;
            at += ((sizeof *note + note->n_namesz + mask & ~mask) + note->n_descsz + mask) & ~mask;
        }
    }
    return 1;
}
int main(void) { int sum = 0; dl_iterate_phdr(visit, &sum); printf("%d\n", sum); }
EOF
link note4.o main.o note8.o -Wl,--build-id
prints 12 run
