//! The append-only store of everything that phase results borrow.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use memmap2::{Mmap, MmapOptions};
use parking_lot::Mutex;
use rustix::io::Errno;

use super::{Arena, Outputs};
use crate::diagnostic::{Diagnostic, Problem, Result};
use crate::options::{InputView, Options};

/// Below this size, copying a file costs less than mapping it, faulting it in and unmapping it.
const SMALLEST_MAPPED: u64 = 32 << 10;
/// Linux allows a process 65,530 mappings by default. Further files are copied.
const MOST_MAPPINGS: usize = 50_000;
/// A pipe or a device has no size, and may have no end.
const LONGEST_STREAM: u64 = 1 << 30;

/// The contents of a file that is not on disk.
pub type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

type FilesRead<'a> = Vec<(PathBuf, &'a [u8])>;

/// Where a link finds its inputs and leaves its outputs. By default, all are on disk.
#[derive(Clone, Default)]
pub struct Files {
    /// Inputs by the path that options, scripts or a library search will ask for. They hide files on disk.
    pub inputs: HashMap<PathBuf, Bytes>,
    /// Whether those are the only inputs that exist.
    pub only_these_inputs: bool,
    /// Whether the output and the reports are returned instead of being written.
    pub outputs_in_memory: bool,
}

impl fmt::Debug for Files {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Files")
            .field("inputs", &self.inputs.keys().collect::<BTreeSet<_>>())
            .field("only_these_inputs", &self.only_these_inputs)
            .field("outputs_in_memory", &self.outputs_in_memory)
            .finish()
    }
}

/// Owns the input files and the working memory of one link. Nothing is freed until it is dropped, so a
/// program that is about to exit can leave that to the kernel.
#[derive(Default)]
pub struct Store {
    pub(crate) arena: Arena,
    pub outputs: Outputs,
    /// Whether the process ends after the link, which then need not free the results of its phases.
    pub(crate) is_last: bool,
    files: Files,
    view: OnceLock<InputView>,
    /// Files that a compiler has made during the link. They are where their paths say, and are no inputs.
    products: OnceLock<HashSet<PathBuf>>,
    /// Present for `--reproduce`.
    record: OnceLock<Mutex<FilesRead<'static>>>,
    mappings: Mutex<Vec<Arc<Mapping>>>,
    /// What pipes have given. The inputs may be opened again, for another machine or another pass.
    streams: Mutex<HashMap<PathBuf, Vec<u8>>>,
    /// The device and inode of every file read.
    identities: Mutex<Vec<(u64, u64)>>,
    /// A search passes over a file that it cannot read. That must not hide a failure of the system.
    system_failure: OnceLock<Diagnostic>,
}

pub(crate) struct Mapping {
    pages: Mmap,
    path: PathBuf,
    metadata: Metadata,
}

impl Store {
    pub fn new(files: Files) -> Self {
        Self { outputs: Outputs::new(files.outputs_in_memory), files, ..Self::default() }
    }

    /// For a process that ends without dropping it.
    pub fn for_last_link() -> Self {
        Self { is_last: true, ..Self::default() }
    }

    /// Whether dropping the store takes so long that it is worth leaving to another thread or process.
    pub fn is_slow_to_drop(&self) -> bool {
        let mapped: u64 = self.mappings.lock().iter().map(|mapping| mapping.metadata.len()).sum();
        mapped + self.arena.bytes_used() + self.outputs.replaced_bytes() > 8 << 20
    }

    /// What to say if reading `address` has raised `SIGBUS`, and it is that of an input.
    pub fn explain_fault(&self, address: usize) -> Option<Diagnostic> {
        let mappings = self.mappings.lock();
        let holds = |pages: &[u8]| address.wrapping_sub(pages.as_ptr().addr()) < pages.len();
        let mapping = mappings.iter().find(|mapping| holds(&mapping.pages))?;
        Some(mapping.change().unwrap_or_else(|| Problem::io("read", &Errno::IO.into()).at(&*mapping.path)))
    }

    /// If not, the link is not to look at the disk for hints or for the loader's settings either.
    pub(crate) fn has_inputs_on_disk(&self) -> bool {
        !self.files.only_these_inputs
    }

    pub(crate) fn prepare(&self, options: &Options) {
        self.view.get_or_init(|| options.search.view.clone());
        if options.report.reproduction.is_some() {
            self.record.get_or_init(Mutex::default);
        }
    }

    pub(crate) fn note_products(&self, paths: &[PathBuf]) {
        self.products.get_or_init(|| paths.iter().cloned().collect());
    }

    /// Where an input is on disk.
    pub(crate) fn locate<'p>(&self, path: &'p Path) -> Cow<'p, Path> {
        self.view.get().map_or(path.into(), |view| view.locate(path))
    }

    /// Whether there is such an input, and it can be read twice, unlike a pipe.
    pub(crate) fn has_file(&self, path: &Path) -> bool {
        self.is_in_memory(path) || (self.has_inputs_on_disk() && self.locate(path).is_file())
    }

    pub(crate) fn is_in_memory(&self, path: &Path) -> bool {
        self.files.inputs.contains_key(path)
    }

    pub(crate) fn files_read(&self) -> FilesRead<'_> {
        self.record.get().map_or(Vec::new(), |record| record.lock().clone())
    }

    pub(crate) fn read(&self, path: &Path) -> io::Result<&[u8]> {
        if self.products.get().is_some_and(|products| products.contains(path)) {
            return self.read_from_disk(path);
        }
        let bytes = self.read_input(path)?;
        if let Some(record) = self.record.get() {
            // SAFETY: the bytes last as long as the store, and `files_read` lends them for no longer.
            record.lock().push((path.into(), unsafe { &*std::ptr::from_ref(bytes) }));
        }
        Ok(bytes)
    }

    fn read_input(&self, path: &Path) -> io::Result<&[u8]> {
        if let Some(bytes) = self.files.inputs.get(path) {
            return Ok((**bytes).as_ref());
        } else if self.files.only_these_inputs {
            return Err(Errno::NOENT.into());
        }
        self.read_from_disk(&self.locate(path)).inspect_err(|cause| {
            if let Some(Errno::MFILE | Errno::NFILE | Errno::NOMEM | Errno::IO) = Errno::from_io_error(cause)
            {
                self.system_failure.get_or_init(|| Problem::io("open", cause).at(path));
            }
        })
    }

    fn read_from_disk(&self, path: &Path) -> io::Result<&[u8]> {
        if let Some(bytes) = self.streams.lock().get(path) {
            return Ok(self.arena.copy(bytes));
        }
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            let mut bytes = Vec::new();
            if file.take(LONGEST_STREAM + 1).read_to_end(&mut bytes)? as u64 > LONGEST_STREAM {
                return Err(io::Error::other("it is not a regular file, and is longer than 1 GiB"));
            }
            return Ok(self.arena.copy(self.streams.lock().entry(path.into()).or_insert(bytes)));
        }
        self.identities.lock().push((metadata.dev(), metadata.ino()));
        if metadata.len() < SMALLEST_MAPPED || self.mappings.lock().len() >= MOST_MAPPINGS {
            let bytes = self.arena.zeroed(metadata.len() as usize);
            file.read_exact(bytes)?;
            return Ok(bytes);
        }
        // SAFETY: like every linker, we rely on nobody rewriting an input while it is being linked. If someone
        // does, `Mapping::change` keeps the output from being published.
        let pages = unsafe { MmapOptions::new().len(metadata.len() as usize).map_copy_read_only(&file)? };
        // SAFETY: the pages stay where they are until the store drops the mapping.
        let bytes = unsafe { std::slice::from_raw_parts(pages.as_ptr(), pages.len()) };
        let mapping = Arc::new(Mapping { pages, path: path.into(), metadata });
        self.mappings.lock().push(mapping);
        Ok(bytes)
    }

    /// Fails if the file at `path`, which is about to be lost, is one that the link has read.
    pub(crate) fn refuse_input(&self, path: &Path, file: &Metadata) -> Result<()> {
        match self.identities.lock().contains(&(file.dev(), file.ino())) {
            true => Err(Problem::Conflict("the output file is also an input".into()).at(path).into()),
            false => Ok(()),
        }
    }

    /// Writes a file beside the output, unless it is an input.
    pub(crate) fn save_report(&self, path: &Path, parts: &[impl AsRef<[u8]>]) -> Result<()> {
        path.metadata().map_or(Ok(()), |old| self.refuse_input(path, &old))?;
        let written = self.outputs.write_parts(path, parts.iter().map(AsRef::as_ref));
        written.map_err(|cause| Problem::io("write", &cause).at(path).into())
    }

    pub(crate) fn mappings(&self) -> Vec<Arc<Mapping>> {
        self.mappings.lock().clone()
    }

    pub(crate) fn system_failure(&self) -> Option<Diagnostic> {
        self.system_failure.get().cloned()
    }

    pub(crate) fn keep_path(&self, path: &Path) -> &Path {
        Path::new(OsStr::from_bytes(self.arena.copy(path.as_os_str().as_bytes())))
    }
}

impl Mapping {
    /// An error if the file has been written to since it was mapped. Deleting or replacing it does no harm.
    pub fn change(&self) -> Option<Diagnostic> {
        let (then, now) = (&self.metadata, self.path.metadata().ok()?);
        let stamp = |file: &Metadata| (file.len(), file.mtime(), file.mtime_nsec());
        ((then.dev(), then.ino()) == (now.dev(), now.ino()) && stamp(then) != stamp(&now))
            .then(|| Problem::Conflict("the file changed during the link".into()).at(&*self.path))
    }
}
