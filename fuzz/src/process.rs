//! The process that a target runs in: its folder, and what becomes of a panic.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::{env, fs};

use libfuzzer_sys::Corpus;

/// Where to keep the first input for each line that panics, if the run is to go on after a panic.
static SURVEY: OnceLock<PathBuf> = OnceLock::new();
/// The first panic of the current input: where, and the message.
static PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);
static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub fn prepare() {
    crate::memory::limit();
    if let Some(folder) = env::var_os("SLUICE_FUZZ_SURVEY") {
        fs::create_dir_all(&folder).unwrap();
        SURVEY.get_or_init(|| fs::canonicalize(folder).unwrap());
        panic::set_hook(Box::new(|panic| {
            let place = panic.location().unwrap().to_string().replace('/', "-");
            PANIC.lock().unwrap().get_or_insert((place, panic.to_string()));
        }));
    }
    // One level down, so that `..` is ours too.
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tmp").join(std::process::id().to_string());
    fs::create_dir_all(own.join("work")).unwrap();
    env::set_current_dir(own.join("work")).unwrap();
}

/// Whether every path that can be spelt with this text is in the process's own folder.
pub fn stays_inside(text: &[u8]) -> bool {
    !text.contains(&b'/')
}

/// Runs a check, which returns nothing for an input that is of no use.
pub fn attempt(input: &[u8], check: impl FnOnce() -> Option<()>) -> Corpus {
    // Outside a survey, libFuzzer's hook ends the process at the first panic.
    let checked = panic::catch_unwind(AssertUnwindSafe(check));
    if let (Some((place, message)), Some(folder)) = (PANIC.lock().unwrap().take(), SURVEY.get())
        && SEEN.lock().unwrap().insert(place.clone())
    {
        eprintln!("finding: {message}");
        fs::write(folder.join(place.trim_start_matches(['-', '.'])), input).unwrap();
    }
    if matches!(checked, Ok(Some(()))) { Corpus::Keep } else { Corpus::Reject }
}
