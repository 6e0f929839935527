# After -r, crtbegin's label still marks the start of the unwind records that a static program registers.
compile main.cc <<< 'int main() { try { throw 1; } catch (int) { puts("caught"); } }'
path() { cc -print-file-name="$1"; }
ld -r "$(path crtbeginT.o)" main.o -o joined.o
cxx -static -nostdlib "$(path crt1.o)" "$(path crti.o)" joined.o -Wl,--start-group -lstdc++ -lgcc -lgcc_eh -lc -Wl,--end-group \
    "$(path crtend.o)" "$(path crtn.o)"
prints caught run
