# A Rust program with an rlib, threads, thread-local data and unwinding runs.
# @for runtime: dynamic static
# @for relocation_model: pic static
# @only x86_64: Rust's library is installed for the host alone
cat > counter.rs <<'EOF'
thread_local!(static COUNT: std::cell::Cell<u32> = const { std::cell::Cell::new(40) });
pub fn bump() -> u32 { COUNT.set(COUNT.get() + 1); COUNT.get() }
EOF
cat > main.rs <<'EOF'
fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let panicked = std::thread::spawn(|| assert_eq!(counter::bump(), 0)).join().is_err();
    counter::bump();
    println!("{panicked} {}", counter::bump());
}
EOF
flags=(-Crelocation-model="$relocation_model")
[[ $runtime == dynamic ]] || flags+=(-Ctarget-feature=+crt-static)
rustc "${flags[@]}" --crate-type=rlib counter.rs
rustc "${flags[@]}" --extern counter=libcounter.rlib main.rs -o a.out
prints 'true 42' run
