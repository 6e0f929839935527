# -z pack-relative-relocs packs runs, gaps and unaligned pointers rightly, and asks glibc for support.
# @for kind: static-pie pie shared
# @differs on lld gold: they lack the option
# eu-elflint does not know the section type, and GNU ld writes it only for x86.
[[ $machine =~ 86 ]] || export SLUICE_TEST_AUDITS=repeat
compile main.c <<'EOF'
static char target[2];
static char *dense[1000] = {[0 ... 999] = target + 1};
static struct { char *pointer; long gap[62]; } near[3] = {[0 ... 2] = {target}};
static struct { char *pointer; long gap[63]; } edge[3] = {[0 ... 2] = {target}};
static struct { char *pointer; long gap[500]; } far[3] = {[0 ... 2] = {target}};
static struct __attribute__((packed)) { char before; char *pointer; } odd[9] = {[0 ... 8] = {1, target}};
int main(void) {
    for (int i = 0; i < 1000; i++) assert(dense[i] == target + 1);
    for (int i = 0; i < 3; i++) {
        assert(near[i].pointer == target && edge[i].pointer == target && far[i].pointer == target);
        assert(!near[i].gap[0] && !edge[i].gap[62] && !far[i].gap[63]);
    }
    for (int i = 0; i < 9; i++) assert(odd[i].before == 1 && odd[i].pointer == target);
    puts("ran");
}
EOF
link main.o -Wl,-z,pack-relative-relocs
prints ran run
holds "$(section .relr.dyn size) < 1000 && $(section "$rela.dyn" size) < 2000"
[[ $kind == static-pie ]] || has GLIBC_ABI_DT_RELR readelf -V "$output"
link main.o -Wl,-z,pack-relative-relocs,-z,nopack-relative-relocs
lacks RELR dynamic
