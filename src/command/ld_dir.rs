//! A folder in which every name for a linker leads to this program.
//!
//! gcc has no option that takes the path of a linker, only `-B`, which takes a folder to look in.
//! The packages bring that folder along. `cargo install` installs nothing but programs, so we also make it on demand.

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
    if let Some(folder) = packaged(&program) {
        return Ok(folder);
    }
    let make_in = |root: PathBuf| make(&root, &program).map_err(|cause| Failure::LdDir { path: root, cause });
    // Package builders often have no home, or one that they cannot write to.
    let temporary = || make_in(env::temp_dir().join(format!("sluice-{}", user_id())));
    match cache_folder() {
        Some(cache) => make_in(cache.join("sluice")).or_else(|first| temporary().map_err(|_| first)),
        None => temporary(),
    }
}

/// Whether `--run` can put the folder in its lists, which have no quoting for their separators.
pub(super) fn is_listable(folder: &Path) -> bool {
    !folder.as_os_str().as_bytes().iter().any(|byte| b" :".contains(byte))
}

/// `PREFIX/libexec/sluice` for `PREFIX/bin/sluice`, if it is complete and only the program's owner can change it.
fn packaged(program: &Path) -> Option<PathBuf> {
    let (libexec, owner) = (program.parent()?.with_file_name("libexec"), program.metadata().ok()?.uid());
    let folder = libexec.join("sluice");
    let is_safe =
        [&libexec, &folder, &folder.join(FORCED)].into_iter().all(|folder| is_private(folder, owner));
    let is_complete = || links(&folder).all(|link| link.canonicalize().is_ok_and(|target| target == program));
    (is_safe && is_listable(&folder) && is_complete()).then_some(folder)
}

fn links(folder: &Path) -> impl Iterator<Item = PathBuf> {
    NAMES.iter().map(|name| folder.join(name)).chain([folder.join(FORCED).join("real-ld")])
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
    make_private(&folder.join(FORCED))?;
    links(&folder).try_for_each(|link| point(&link, program))?;
    Ok(folder)
}

/// Compilers will run what is in the folder, so nobody else may be able to change it.
fn is_private(folder: &Path, owner: u32) -> bool {
    fs::symlink_metadata(folder)
        .is_ok_and(|found| found.is_dir() && found.uid() == owner && found.mode() & 0o022 == 0)
}

fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    if is_private(folder, user_id()) {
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
