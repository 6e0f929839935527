//! A folder in which every name for a linker leads to this program.
//!
//! gcc has no option that takes the path of a linker, only `-B`, which takes a folder to look in.
//! `cargo install` installs nothing but programs, so we make that folder on demand.

use std::fs::{self, DirBuilder};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, io};

use xxhash_rust::xxh3::xxh3_64;

use super::Failure;

/// The default name, and those that `-fuse-ld` asks for.
const NAMES: [&str; 6] = ["ld", "ld.sluice", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"];

/// The subfolder that holds `real-ld`. gcc's `collect2` looks for that name in all its folders before
/// it looks for any other, which is the only way past the `-B` folder with lld that rustc puts first.
/// Only `--run` uses it, because CMake cannot identify a linker by that name.
pub(super) const FORCED: &str = "forced";

/// Returns the folder, after making or repairing it. Many processes may do so at once.
pub(super) fn ensure() -> Result<PathBuf, Failure> {
    let program = env::current_exe().map_err(Failure::OwnPath)?;
    let make_in = |root: PathBuf| make(&root, &program).map_err(|cause| Failure::LdDir { path: root, cause });
    // Package builders often have no home, or one that they cannot write to.
    let temporary = || make_in(env::temp_dir().join(format!("sluice-{}", user_id())));
    match cache_folder() {
        Some(cache) => make_in(cache.join("sluice")).or_else(|first| temporary().map_err(|_| first)),
        None => temporary(),
    }
}

fn cache_folder() -> Option<PathBuf> {
    let absolute = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))
}

fn make(root: &Path, program: &Path) -> io::Result<PathBuf> {
    let root = std::path::absolute(root)?;
    make_private(&root)?;
    // Each installed copy has a folder of its own, which stays valid when that copy is upgraded.
    let folder = root.join(format!("ld-{:016x}", xxh3_64(program.as_os_str().as_bytes())));
    make_private(&folder)?;
    for name in NAMES {
        point(&folder.join(name), program)?;
    }
    make_private(&folder.join(FORCED))?;
    point(&folder.join(FORCED).join("real-ld"), program)?;
    Ok(folder)
}

/// Compilers will run what is in the folder, so nobody else may be able to change it.
fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    if found.is_dir() && found.uid() == user_id() && found.mode() & 0o022 == 0 {
        Ok(())
    } else {
        Err(io::Error::other("it is not a folder that only this user can change"))
    }
}

/// Makes `link` lead to `program`. A compiler that looks meanwhile must not find the name missing,
/// or it would quietly go on to another linker.
fn point(link: &Path, program: &Path) -> io::Result<()> {
    match symlink(program, link) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
        made => return made,
    }
    if fs::read_link(link).is_ok_and(|target| target == program) {
        return Ok(());
    }
    let replacement = link.with_added_extension(std::process::id().to_string());
    symlink(program, &replacement)?;
    fs::rename(&replacement, link).inspect_err(|_| drop(fs::remove_file(&replacement)))
}

fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}
