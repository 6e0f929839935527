# An rlib is an archive whose metadata member stays out of the output; a Rust staticlib is one too.
# @only x86_64: Rust's library is installed for the host alone
cat > small.rs <<'EOF'
#![no_std]
#[no_mangle]
pub extern "C" fn small() -> u32 { 42 }
EOF
echo '#[no_mangle] pub extern "C" fn show(n: u32) { println!("{n}"); }' > large.rs
rustc --crate-type=rlib -O small.rs
rustc --crate-type=staticlib large.rs
compile main.c <<< 'unsigned small(void); void show(unsigned); int main(void) { show(small()); }'
link main.o -Wl,--whole-archive libsmall.rlib -Wl,--no-whole-archive liblarge.a -Wl,--gc-sections,-S
prints 42 run
lacks 'rmeta|llvmbc' sections
