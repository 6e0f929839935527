//! Compiles the one function that stable Rust cannot define.

fn main() {
    println!("cargo::rerun-if-changed=src/lto/message.c");
    cc::Build::new().file("src/lto/message.c").compile("sluice_plugin_message");
}
