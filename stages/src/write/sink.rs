//! Where the output's bytes go. The file appears under its name whole, or not at all.
//!
//! It is written without a name, so that a link that fails or is killed leaves nothing behind, and then takes
//! the old file's place. The old file is never written to: it may be running, or have other hard links.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rustix::fs::{AtFlags, CWD, FallocateFlags, Mode, OFlags};
use rustix::io::Errno;
use tempfile::TempPath;

use crate::diagnostic::{Errors, Problem, Result};
use crate::storage::Store;

const TMPFS_MAGIC: u64 = 0x0102_1994;

pub struct Sink {
    path: PathBuf,
    /// The umask takes away from this.
    mode: u32,
    kind: Kind,
}

enum Kind {
    Unnamed(File),
    /// For a file system that has no unnamed files.
    Named(File, TempPath),
    /// For a device or a pipe, which is written to in order and never replaced, or for a caller who wants the bytes.
    Buffer(Mutex<Vec<u8>>),
}

impl Sink {
    pub fn create(store: &Store, path: &Path, size: u64, is_executable: bool) -> Result<Self> {
        let mode = if is_executable { 0o777 } else { 0o666 };
        let failed = |cause: io::Error| Errors::from(Problem::io("create the output", &cause).at(path));
        let is_descriptor =
            ["/dev/fd", "/dev/stdout", "/dev/stderr", "/proc"].iter().any(|prefix| path.starts_with(prefix));
        let kind = match fs::metadata(path) {
            _ if store.outputs.are_in_memory() => buffer(size).map_err(failed)?,
            Ok(old) if old.is_dir() => return Err(failed(Errno::ISDIR.into())),
            Ok(old) if !old.is_file() || is_descriptor => buffer(size).map_err(failed)?,
            Ok(old) if !path.is_symlink() => {
                store.refuse_input(path, &old)?;
                create_file(store, path, size, mode).map_err(failed)?
            }
            _ => create_file(store, path, size, mode).map_err(failed)?,
        };
        Ok(Self { path: path.into(), mode, kind })
    }

    /// Memory for bytes that are to be turned into something else.
    pub fn draft(path: &Path, size: u64) -> Result<Self> {
        let kind = buffer(size).map_err(|cause| failed_write(path, &cause))?;
        Ok(Self { path: path.into(), mode: 0, kind })
    }

    /// The path and the bytes of a [`Self::draft`].
    pub fn into_draft(self) -> (PathBuf, Vec<u8>) {
        let Kind::Buffer(buffer) = self.kind else { unreachable!("a draft is in memory") };
        (self.path, buffer.into_inner())
    }

    pub fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        match &self.kind {
            Kind::Unnamed(file) | Kind::Named(file, _) => {
                sluice_graphs::exclusive(|| file.write_all_at(bytes, offset))
                    .map_err(|cause| failed_write(&self.path, &cause))
            }
            Kind::Buffer(buffer) => {
                buffer.lock()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
                Ok(())
            }
        }
    }

    pub fn publish(self, store: &Store) -> Result<()> {
        let path = &self.path;
        let published = match self.kind {
            Kind::Buffer(buffer) => store.outputs.write(path, buffer.into_inner()),
            Kind::Named(file, name) => replace(store, path, file, name),
            Kind::Unnamed(file) => match link(&file, path) {
                Ok(()) => Ok(()),
                Err(_) => name_beside(store, path, file, self.mode)
                    .and_then(|(file, name)| replace(store, path, file, name)),
            },
        };
        published.map_err(|cause| failed_write(path, &cause))
    }
}

fn failed_write(path: &Path, cause: &io::Error) -> Errors {
    Problem::io("write the output", cause).at(path).into()
}

fn buffer(size: u64) -> io::Result<Kind> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize)?;
    bytes.resize(size as usize, 0);
    Ok(Kind::Buffer(Mutex::new(bytes)))
}

fn create_file(store: &Store, path: &Path, size: u64, mode: u32) -> io::Result<Kind> {
    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    let kind = match rustix::fs::open(folder_of(path), flags, Mode::from_raw_mode(mode)) {
        Ok(file) => Kind::Unnamed(file.into()),
        Err(Errno::OPNOTSUPP | Errno::ISDIR | Errno::INVAL) => {
            let (file, name) = temporary(store, path, |name| create_new(name, mode))?;
            Kind::Named(file, name)
        }
        Err(cause) => return Err(cause.into()),
    };
    // Reserving the blocks in one go spares each write from doing it. In memory it would only add a pass.
    if let Kind::Unnamed(file) | Kind::Named(file, _) = &kind
        && rustix::fs::fstatfs(file)?.f_type as u64 != TMPFS_MAGIC
        && let Err(cause @ (Errno::NOSPC | Errno::FBIG | Errno::DQUOT)) =
            rustix::fs::fallocate(file, FallocateFlags::empty(), 0, size)
    {
        return Err(cause.into());
    }
    Ok(kind)
}

/// Gives an unnamed file a name that is not taken. Before Linux 6.10 that takes a detour through `/proc`.
fn link(file: &File, path: &Path) -> io::Result<()> {
    match rustix::fs::linkat(file, "", CWD, path, AtFlags::EMPTY_PATH) {
        Err(Errno::NOENT | Errno::PERM) => rustix::fs::linkat(
            CWD,
            format!("/proc/self/fd/{}", file.as_raw_fd()),
            CWD,
            path,
            AtFlags::SYMLINK_FOLLOW,
        ),
        linked => linked,
    }
    .map_err(Into::into)
}

/// Gives an unnamed file a temporary name, by copying it if it cannot be linked.
fn name_beside(store: &Store, path: &Path, mut file: File, mode: u32) -> io::Result<(File, TempPath)> {
    if let Ok(((), name)) = temporary(store, path, |name| link(&file, name)) {
        return Ok((file, name));
    }
    let (mut copy, name) = temporary(store, path, |name| create_new(name, mode))?;
    io::copy(&mut file, &mut copy)?;
    Ok((copy, name))
}

fn replace(store: &Store, path: &Path, file: File, name: TempPath) -> io::Result<()> {
    // A program cannot be run while it is open for writing.
    drop(file);
    // Freeing a large file takes long, and happens when its last descriptor closes.
    if let Ok(old) = rustix::fs::open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())
    {
        let size = rustix::fs::fstat(&old)?.st_size as u64;
        store.outputs.keep_replaced(old, size);
    }
    name.persist(path).map_err(|failure| failure.error)
}

/// Has `create` make a file beside `path`, under a name that is not taken.
fn temporary<T>(
    store: &Store,
    path: &Path,
    create: impl Fn(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let create = |name: &Path| store.outputs.create_temporary(name, || create(name));
    Ok(tempfile::Builder::new().prefix(".sluice-").make_in(folder_of(path), create)?.into_parts())
}

fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(mode).open(path)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
