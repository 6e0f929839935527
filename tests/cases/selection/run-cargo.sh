# `sluice --run cargo` links programs and build scripts with Sluice, in place of rustc's bundled lld.
# @differs on bfd lld gold: they lack --run
export CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup} HOME=$PWD
mkdir src
printf '[package]\nname = "hello"\nedition = "2021"\n[workspace]\n' > Cargo.toml
echo 'fn main() { println!("cargo:rustc-env=WORD=built"); }' > build.rs
echo 'fn main() { println!(env!("WORD")); }' > src/main.rs
prints built "$sluice" --run cargo run --quiet --offline
has Sluice readelf -p .comment target/debug/hello
has Sluice readelf -p .comment target/debug/build/hello/*/out/build_script_build
