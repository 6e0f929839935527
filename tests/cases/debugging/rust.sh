# gdb stops at a Rust source line and shows the callers and a local.
# @only x86_64: Rust's library is installed for the host alone
cat > main.rs <<'EOF'
fn work(given: u32) -> u32 {
    let local = (given * 2, "text");
    std::hint::black_box(local).0
}
fn main() { assert_eq!(work(21), 42); }
EOF
rustc -g main.rs -o a.out
run
succeeds debug 'break main.rs:3' run backtrace 'print local'
says '#0 +main::work \(given=21\) at main.rs:3' '#1 .* main::main \(\) at main.rs:5' '\(42, "text"\)'
