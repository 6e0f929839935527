//! Which linker is under test.

use std::env;
use std::path::{self, PathBuf};

pub struct Linker {
    /// `sluice`, `bfd`, `lld` or `gold`.
    pub name: String,
    pub program: PathBuf,
}

impl Linker {
    pub fn from_environment() -> Self {
        let name = env::var("SLUICE_TEST_LINKER").unwrap_or_else(|_| "sluice".into());
        let program = match (name.as_str(), env::var_os("SLUICE_TEST_BINARY")) {
            ("sluice", Some(binary)) => path::absolute(binary).expect("SLUICE_TEST_BINARY is a path"),
            ("sluice", None) => env!("CARGO_BIN_EXE_sluice").into(),
            ("bfd" | "lld" | "gold", _) => format!("ld.{name}").into(),
            _ => panic!("SLUICE_TEST_LINKER is `{name}`; it must be sluice, bfd, lld or gold"),
        };
        Self { name, program }
    }

    pub fn is_sluice(&self) -> bool {
        self.name == "sluice"
    }
}
