//! Runs each variant of each script in `tests/cases/` as a named test. See `docs/testing.md`.

mod audit;
mod case;
mod default_script;
mod linker;
mod signature;
mod target;
mod trial;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};

use crate::linker::Linker;

fn main() -> ExitCode {
    // Cases reach the linker through a link to this program, so that every link is audited.
    let program = std::env::args_os().next().unwrap_or_default();
    if Path::new(&program).ends_with("ld") {
        return audit::stand_in_for_ld();
    }

    let linker = Arc::new(Linker::from_environment());
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let trials = case::find_variants(&tests.join("cases"))
        .into_iter()
        .map(|variant| {
            let differs = variant.differs_on.contains(&linker.name)
                || (default_script::is_asked() && variant.differs_on.iter().any(|name| name == "gnu-script"));
            let (linker, prelude) = (linker.clone(), tests.join("e2e/prelude.sh"));
            Trial::test(variant.name(), move || Ok(trial::run(&variant, &prelude, &linker)?))
                .with_ignored_flag(differs)
        })
        .collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
