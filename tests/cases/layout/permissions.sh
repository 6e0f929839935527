# Code, constants and data get the permissions that they ask for, and no segment is writable and executable.
# @for kind: static no-pie pie
# @for separation: separate-code noseparate-code
# @except arm separate-code: there the emulator lists code as only readable, whoever linked it
# @except riscv64: the same, and small constants share the writable `.sdata`
compile main.c <<'EOF'
const int constant = 1;
int data = 1, zeroed;
SECTION("own_code") int own(void) { return 0; }
void show(const void *place) {
    char line[500], permissions[5];
    unsigned long start, end;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps) && sscanf(line, "%lx-%lx %4s", &start, &end, permissions))
        if (start <= ADDRESS(place) && ADDRESS(place) < end) printf("%.3s ", permissions);
}
int main(void) { show(main), show(own), show(&data), show(&zeroed), show(&constant); }
EOF
link main.o -Wl,-z,"$separation"
has '^r-x r-x rw- rw- r-. $' run
lacks RWE segments
if [[ $separation == separate-code ]]; then
    has 'r-- $' run
    read -r offset size < <(segments | awk '/LOAD.* R E / { print $2, $5 }')
    next=$(segments | awk 'code == 1 { print $2 } code { code++ } /LOAD.* R E / { code = 1 }')
    holds "$offset % 4096 == 0 && $next / 4096 > ($offset + $size - 1) / 4096"
fi
