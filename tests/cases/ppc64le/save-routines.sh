# The linker supplies the routines with which `-Os` code saves and restores registers of each kind.
# @for kind: static shared
compile clobber.c -Os <<'END'
#define TWELVE(p) p "20", p "21", p "22", p "23", p "24", p "25", p "26", p "27", p "28", p "29", p "30", p "31"
void nothing(void);
void integers(void) { __asm__ volatile("li 20, 0; li 29, 0" ::: TWELVE("r")); nothing(); }
void floats(void) { __asm__ volatile("fsub 20, 20, 20; fsub 31, 31, 31; li 20, 0" ::: TWELVE("r"), TWELVE("fr")); nothing(); }
void vectors(void) { __asm__ volatile("vxor 20, 20, 20; vxor 31, 31, 31" ::: TWELVE("v")); nothing(); }
END
compile main.c -O1 <<'END'
void integers(void), floats(void), vectors(void);
void nothing(void) {}
int main(void) {
    register long r __asm__("r20") = 1;
    register double f __asm__("fr31") = 2;
    register __vector int v __asm__("v20") = {3};
    __asm__ volatile("" : "+r"(r), "+d"(f), "+v"(v));
    integers(), floats(), vectors();
    __asm__ volatile("" : "+r"(r), "+d"(f), "+v"(v));
    printf("%ld %g %d\n", r, f, v[0]);
}
END
for family in savegpr0 restgpr0 savegpr1 restgpr1 savefpr restfpr savevr restvr; do has "U _${family}_" nm clobber.o; done
link main.o clobber.o
prints '1 2 3' run
