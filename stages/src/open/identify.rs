//! Opens one input and tells what kind of file it is.

use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::binary::embed;
use super::search::{Request, Searcher, Wanted};
use super::{IndexRun, Library, symbols_only};
use crate::diagnostic::{Diagnostic, Problem, Result};
use crate::elf::archive::{ArchiveFile, Contents, is_archive};
use crate::elf::library::LibraryFile;
use crate::elf::{self, Origin, Parsed};
use crate::ids::FileId;
use crate::target::Description;

pub struct Opened<'a> {
    pub path: &'a Path,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Object(&'a [u8]),
    Archive(Box<ArchiveContents<'a>>),
    Library(Box<Library<'a>>),
    Script(&'a [u8]),
}

pub struct ArchiveContents<'a> {
    pub file: ArchiveFile<'a>,
    /// Where the members that matter are.
    pub offsets: Vec<u64>,
    /// Here members are numbered from zero.
    pub runs: Vec<IndexRun>,
}

pub fn open_request<'a>(searcher: &Searcher<'a>, request: &Request<'a>) -> Result<Opened<'a>> {
    let cannot_open = |path: &Path, cause| Problem::io("open", &cause).at(path);
    if let Wanted::Path(path) | Wanted::Symbols(path) = request.wanted {
        let path = searcher.substitutes.find(path).unwrap_or_else(|| searcher.under_sysroot(path));
        let data = searcher.store.read(path).map_err(|cause| cannot_open(path, cause))?;
        return identify(path, data, request, searcher);
    }
    let mut failure = Diagnostic::from(Problem::NotFound(request.wanted.to_string()));
    for path in searcher.candidates(request) {
        match searcher.store.read(&path) {
            // Folders for several architectures often share a search path.
            Ok(data) if is_foreign(data, searcher.target) => {
                failure.notes.push(format!(
                    "skipped {}, which is incompatible with {}",
                    path.display(),
                    searcher.target.name
                ));
            }
            Ok(data) => return identify(searcher.store.keep_path(&path), data, request, searcher),
            Err(cause) => match cause.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => {}
                ErrorKind::PermissionDenied => {
                    failure.notes.push(format!("cannot read {}: {cause}", path.display()))
                }
                _ => return Err(cannot_open(&path, cause).into()),
            },
        }
    }
    Err(failure.into())
}

fn identify<'a>(
    path: &'a Path,
    data: &'a [u8],
    request: &Request<'a>,
    searcher: &Searcher<'a>,
) -> Result<Opened<'a>> {
    let (origin, target) = (Origin::file(path), searcher.target);
    let kind = if request.binary {
        Kind::Object(searcher.store.arena.copy(&embed(path, data, target)))
    } else if let Wanted::Symbols(_) = request.wanted {
        let arena = &searcher.store.arena;
        Kind::Object(arena.copy(&symbols_only::extract(origin, data, target, arena)?))
    } else if is_archive(data) {
        Kind::Archive(Box::new(
            list_members(data, request.whole_archive).map_err(|cause| origin.malformed(cause))?,
        ))
    } else if elf::file_type(data) == Some(elf::ET_DYN) {
        elf::check_machine(origin, data, target)?;
        let file =
            LibraryFile::parse(data, &searcher.store.arena).map_err(|cause| origin.malformed(cause))?;
        // Without a soname, the loader is to search for the library as the linker did.
        let found_as = match request.wanted {
            Wanted::Library(_) => path.file_name().unwrap_or_default(),
            Wanted::InScript { name, .. } => name.as_os_str(),
            _ => path.as_os_str(),
        };
        Kind::Library(Box::new(Library { path, name: file.soname.unwrap_or(found_as.as_bytes()), file }))
    } else if data.starts_with(elf::ELFMAG) || memchr::memchr(0, data).is_some() {
        Kind::Object(data)
    } else {
        Kind::Script(data)
    };
    Ok(Opened { path, kind })
}

/// The index says where the members are, so none of them has to be touched.
fn list_members(data: &[u8], whole: bool) -> Parsed<ArchiveContents<'_>> {
    let file = ArchiveFile::parse(data)?;
    let Some(index) = file.index.filter(|_| !whole) else {
        return Ok(ArchiveContents {
            file,
            offsets: file.member_offsets().collect::<Parsed<_>>()?,
            runs: Vec::new(),
        });
    };
    let mut runs: Vec<(u64, u32)> = Vec::new();
    for (count, offset) in (1..).zip(index.offsets()) {
        match runs.last_mut() {
            Some(run) if run.0 == offset => run.1 = count,
            _ => runs.push((offset, count)),
        }
    }
    let mut offsets: Vec<u64> = runs.iter().map(|run| run.0).collect();
    offsets.sort_unstable();
    offsets.dedup();
    let member = |offset| FileId(offsets.partition_point(|&other| other < offset) as u32);
    let runs = runs.into_iter().map(|(offset, end)| IndexRun { member: member(offset), end }).collect();
    Ok(ArchiveContents { file, offsets, runs })
}

/// Whether this is an ELF file, or an archive that starts with one, for another target.
fn is_foreign(data: &[u8], target: &Description) -> bool {
    first_elf_file(data).is_some_and(|data| !elf::is_for(data, target))
}

/// The file itself or an archive's first member, if that is an ELF file.
pub fn first_elf_file(data: &[u8]) -> Option<&[u8]> {
    let first_member = || {
        let archive = ArchiveFile::parse(data).ok()?;
        let offset = archive.member_offsets().next()?.ok()?;
        match archive.member(offset).ok()?.contents {
            Contents::Here(data) => Some(data),
            _ => None,
        }
    };
    if is_archive(data) { first_member() } else { Some(data) }.filter(|data| data.starts_with(elf::ELFMAG))
}
