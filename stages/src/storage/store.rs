//! The append-only store of everything that phase results borrow.
#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::OnceLock;

use memmap2::{Mmap, MmapOptions};
use parking_lot::Mutex;

use super::Arena;

/// Below this size, copying a file costs less than mapping it, faulting it in and unmapping it.
const SMALLEST_MAPPED: u64 = 32 << 10;

/// Owns the input files and the working memory of one link. Nothing is freed until it is dropped, so a
/// program that is about to exit can leave that to the kernel.
#[derive(Default)]
pub struct Store {
    pub(crate) arena: Arena,
    mappings: Mutex<Vec<Mmap>>,
    /// The device and inode of every file read.
    identities: Mutex<Vec<(u64, u64)>>,
    replaced_output: OnceLock<(OwnedFd, u64)>,
}

impl Store {
    /// How many bytes the kernel has to release when the store goes.
    pub fn teardown_bytes(&self) -> u64 {
        let mapped: u64 = self.mappings.lock().iter().map(|mapping| mapping.len() as u64).sum();
        mapped + self.arena.bytes_used() + self.replaced_output.get().map_or(0, |(_, size)| *size)
    }

    /// The file that the output replaced. Its blocks are freed when this descriptor closes.
    pub fn replaced_output(&self) -> Option<BorrowedFd<'_>> {
        self.replaced_output.get().map(|(file, _)| file.as_fd())
    }

    pub(crate) fn keep_replaced_output(&self, file: OwnedFd, size: u64) {
        let _ = self.replaced_output.set((file, size));
    }

    pub(crate) fn read(&self, path: &Path) -> io::Result<&[u8]> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            return Ok(self.arena.copy(&bytes));
        }
        self.identities.lock().push((metadata.dev(), metadata.ino()));
        if metadata.len() < SMALLEST_MAPPED {
            let bytes = self.arena.zeroed(metadata.len() as usize);
            file.read_exact(bytes)?;
            return Ok(bytes);
        }
        // SAFETY: like every linker, we rely on nobody rewriting an input while it is being linked.
        let mapping = unsafe { MmapOptions::new().len(metadata.len() as usize).map_copy_read_only(&file)? };
        // SAFETY: the pages stay where they are until the store drops the mapping.
        let bytes = unsafe { std::slice::from_raw_parts(mapping.as_ptr(), mapping.len()) };
        self.mappings.lock().push(mapping);
        Ok(bytes)
    }

    pub(crate) fn has_read(&self, device: u64, inode: u64) -> bool {
        self.identities.lock().contains(&(device, inode))
    }

    pub(crate) fn keep_path(&self, path: &Path) -> &Path {
        Path::new(OsStr::from_bytes(self.arena.copy(path.as_os_str().as_bytes())))
    }
}
