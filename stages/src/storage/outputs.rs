//! What a link's outputs leave for its caller to collect or to clean up.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::Mutex;

#[derive(Default)]
pub struct Outputs {
    /// Absent if they go to disk.
    in_memory: Option<Mutex<BTreeMap<PathBuf, Vec<u8>>>>,
    /// Names that unfinished outputs have had. They are random, so nobody else has used them since.
    temporary: Mutex<Vec<PathBuf>>,
    replaced: OnceLock<(OwnedFd, u64)>,
}

impl Outputs {
    pub(super) fn new(in_memory: bool) -> Self {
        Self { in_memory: in_memory.then(Mutex::default), ..Self::default() }
    }

    /// The files that were kept in memory.
    pub(crate) fn take(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        self.in_memory.as_ref().map(|files| std::mem::take(&mut *files.lock())).unwrap_or_default()
    }

    /// The file that the output replaced. Its blocks are freed when this descriptor closes.
    pub fn replaced(&self) -> Option<BorrowedFd<'_>> {
        self.replaced.get().map(|(file, _)| file.as_fd())
    }

    /// For a process that is about to die in the middle of a link: deletes what is unfinished, and holds up any
    /// thread that would start another file.
    pub fn abandon(&self) {
        // A signal's handler may have interrupted the holder of the lock.
        if let Some(names) = self.temporary.try_lock_for(Duration::from_millis(100)) {
            names.iter().for_each(|name| _ = std::fs::remove_file(name));
            std::mem::forget(names);
        }
    }

    pub(crate) fn are_in_memory(&self) -> bool {
        self.in_memory.is_some()
    }

    /// Writes a whole file in place, through any symbolic link or device.
    pub(crate) fn write(&self, path: &Path, bytes: Vec<u8>) -> std::io::Result<()> {
        let Some(files) = &self.in_memory else { return std::fs::write(path, bytes) };
        files.lock().insert(path.into(), bytes);
        Ok(())
    }

    /// The same for a file that was made in parts.
    pub(crate) fn write_parts<'p>(
        &self,
        path: &Path,
        mut parts: impl Iterator<Item = &'p [u8]>,
    ) -> std::io::Result<()> {
        if self.are_in_memory() {
            return self.write(path, parts.collect::<Vec<_>>().concat());
        }
        let mut file = std::fs::File::create(path)?;
        parts.try_for_each(|part| file.write_all(part))
    }

    /// Has `create` make a file under a temporary name, which [`Self::abandon`] will know of.
    pub(crate) fn create_temporary<T>(
        &self,
        name: &Path,
        create: impl FnOnce() -> std::io::Result<T>,
    ) -> std::io::Result<T> {
        self.temporary.lock().push(name.into());
        create().inspect_err(|_| self.temporary.lock().retain(|other| other != name))
    }

    pub(crate) fn keep_replaced(&self, file: OwnedFd, size: u64) {
        let _ = self.replaced.set((file, size));
    }

    pub(super) fn replaced_bytes(&self) -> u64 {
        self.replaced.get().map_or(0, |(_, size)| *size)
    }
}
