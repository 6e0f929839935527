// The first process: loads a module, calls the vDSO, and restarts the machine, which ends QEMU.
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

// The C library would fall back on a system call in silence, so the function is looked up here.
static void *find_in_vdso(const char *name) {
    char *base = (char *)getauxval(AT_SYSINFO_EHDR);
    Elf64_Ehdr *header = (Elf64_Ehdr *)base;
    Elf64_Phdr *segments = (Elf64_Phdr *)(base + header->e_phoff);
    char *tables[DT_NUM] = {0};
    for (int i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type != PT_DYNAMIC) continue;
        for (Elf64_Dyn *entry = (Elf64_Dyn *)(base + segments[i].p_vaddr); entry->d_tag; entry++)
            if (entry->d_tag < DT_NUM) tables[entry->d_tag] = base + entry->d_un.d_ptr;
    }
    Elf64_Sym *symbols = (Elf64_Sym *)tables[DT_SYMTAB];
    for (Elf64_Word i = 0; i < ((Elf64_Word *)tables[DT_HASH])[1]; i++)
        if (!strcmp(tables[DT_STRTAB] + symbols[i].st_name, name)) return base + symbols[i].st_value;
    return NULL;
}

int main(void) {
    if (syscall(SYS_finit_module, open("/greeter.ko", O_RDONLY), "word=hello", 0) == 0)
        puts("init: the module is loaded");

    // The coarse clock comes straight from the kernel's page, which the vDSO finds through a script's symbol.
    int (*gettime)(clockid_t, struct timespec *) = find_in_vdso("__vdso_clock_gettime");
    struct timespec ours, kernels;
    if (gettime && !gettime(CLOCK_REALTIME_COARSE, &ours) && !syscall(SYS_clock_gettime, CLOCK_REALTIME, &kernels) &&
        ours.tv_sec > 0 && ours.tv_sec <= kernels.tv_sec && kernels.tv_sec - ours.tv_sec < 60)
        puts("init: the vDSO tells the time");

    fflush(stdout);
    tcdrain(STDOUT_FILENO);
    return reboot(RB_AUTOBOOT);
}
