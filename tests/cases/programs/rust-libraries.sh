# rustc can load a proc macro, and C can call a cdylib that exports only its interface.
# @only x86_64: Rust's library is installed for the host alone
cat > answer.rs <<'EOF'
extern crate proc_macro;
#[proc_macro]
pub fn answer(_: proc_macro::TokenStream) -> proc_macro::TokenStream { "42".parse().unwrap() }
EOF
cat > face.rs <<'EOF'
#[no_mangle]
pub extern "C" fn show() { println!("{}", answer::answer!()); }
EOF
rustc --crate-type=proc-macro answer.rs
rustc --crate-type=cdylib --extern answer=libanswer.so face.rs
compile main.c <<< 'void show(void); int main(void) { show(); }'
link main.o -L. -lface
prints 42 run
prints show exports libface.so
