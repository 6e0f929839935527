# The size report names crates, splits a section among its symbols, and keeps a hostile name as text.
# @differs on bfd lld gold: they lack the option
# @only x86_64: Rust's library is installed for the host alone
rustc --crate-type=rlib --crate-name=tables -o libtables-1234.rlib - <<< 'pub static WIDE: [u8; 900_000] = [1; 900_000];'
rustc -Cstrip=debuginfo --extern tables=libtables-1234.rlib -Clink-arg=-Wl,--size-report=size.txt -o a.out - \
    <<< 'fn main() { println!("{}", std::hint::black_box(&tables::WIDE)[9]) }'
prints 1 run
has '^ +900000 +[0-9.]+% +900000  tables$' cat size.txt
has '^ +900000 +[0-9.]+% +900000  tables::WIDE in libtables-1234.rlib\(' cat size.txt
has '[0-9]  std$' cat size.txt

compile main.c <<'END'
const char large[3000] = {1}, small[2000] = {1};
const char odd[1000] __asm__("\"</script><img src=x>\"") = {1};
int main(void) { puts("ran"); }
END
succeeds link main.o -Wl,--size-report=-
says '^Without --gc-sections' ' 3000  large in main\.o$' ' 2000  small in main\.o$'
link main.o -Wl,--size-report=size.html
lacks '<img' cat size.html
fails link main.o -Wl,--size-report=nowhere/size.txt -o other
says 'nowhere/size\.txt: cannot write'
