//! The first pass: each IR file takes part in resolution as an object that has only symbols.
//!
//! Only the plugin can list those symbols, but it compiles every file that it has been shown, in the order
//! shown, and GCC's cannot be told to forget one. We read members in parallel and on a guess. So the lists
//! come from a second copy of the plugin, the scout, which is never asked to compile.

use std::fs::File;
use std::os::fd::IntoRawFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::fs::{MemfdFlags, memfd_create};

use super::interface::Kind;
use super::plugin::{Extent, Plugin, Symbol};
use crate::context::Link;
use crate::diagnostic::{Problem, Result};
use crate::elf::builder::ObjectBuilder;
use crate::elf::object::{Home, ObjectFile};
use crate::elf::{self, ElfFile, Origin, Sym};
use crate::ids::{FileId, Map, Set};
use crate::options::{Input, Name, Options};
use crate::target::Description;

/// How the names of GCC's sections of IR start.
pub const GCC_IR: &[u8] = b".gnu.lto_";

pub struct Survey {
    scout: Plugin,
    /// Every file that the scout claimed.
    pub claimed: Mutex<Map<FileId, Arc<IrFile>>>,
    /// With `--eager-plugin`: the objects that it did not claim, and the text files that it did.
    pub declined: Mutex<Map<FileId, Extent>>,
    pub texts: Mutex<Set<PathBuf>>,
    /// Which file each parsed object came from, by its address.
    sources: Mutex<Map<usize, FileId>>,
}

pub struct IrFile {
    pub extent: Extent,
    /// In the order of the stand-in's global symbols.
    pub symbols: Vec<Symbol>,
    pub is_bitcode: bool,
    /// Whether it is read just to learn its names: it has no archive index to speak for it.
    pub is_unindexed: bool,
}

impl Survey {
    pub fn new(plugin: &Path, arguments: &[Name], options: &Options) -> Result<Self> {
        let copy =
            copy_in_memory(plugin).map_err(|cause| Problem::io("copy the plugin", &cause).at(plugin))?;
        let scout = Plugin::load(&copy, arguments, options)?;
        let (claimed, declined, texts, sources) = Default::default();
        Ok(Self { scout, claimed, declined, texts, sources })
    }

    pub fn claims_text(&self, link: &Link, path: &Path, size: usize) -> Result<bool> {
        let is_claimed = link.options.lto.is_eager
            && !link.store.is_in_memory(path)
            && self.scout.claim(&Extent::of_file(link.store, path, size), None)?.is_some();
        self.texts.lock().extend(is_claimed.then(|| path.to_owned()));
        Ok(is_claimed)
    }

    /// The object that stands in for a file, if it holds IR that the plugin takes.
    pub fn stand_in<'a>(
        &self,
        link: &Link<'a>,
        target: &Description,
        file: FileId,
        (origin, data): (Origin, &[u8]),
        locate: impl FnOnce() -> Result<(Extent, bool)>,
    ) -> Result<Option<&'a [u8]>> {
        let is_eager = link.options.lto.is_eager && is_read_as_it_is(link, origin.path);
        if !is_eager && !is_bitcode(data) && !has_ir_sections(link, data) {
            return Ok(None);
        }
        let (extent, is_unindexed) = locate()?;
        let Some(symbols) = self.scout.claim(&extent, None)? else {
            self.declined.lock().extend(is_eager.then_some((file, extent)));
            return Ok(None);
        };
        let object = link.arena().copy(&describe(&symbols).finish(target));
        let ir = IrFile { extent, symbols, is_bitcode: is_bitcode(data), is_unindexed };
        self.claimed.lock().insert(file, Arc::new(ir));
        Ok(Some(object))
    }

    pub fn note_source(&self, object: &ObjectFile, file: FileId) {
        self.sources.lock().insert(std::ptr::from_ref(object).addr(), file);
    }

    /// The command line's object is not parsed, and is file 0.
    pub fn source(&self, object: &ObjectFile) -> FileId {
        self.sources.lock().get(&std::ptr::from_ref(object).addr()).copied().unwrap_or_default()
    }
}

pub fn is_bitcode(data: &[u8]) -> bool {
    data.starts_with(b"BC\xc0\xde")
}

/// Whether a section with this name, or a name that starts so, holds IR.
pub fn is_ir_section(name: &[u8]) -> bool {
    name.starts_with(GCC_IR) || name.starts_with(b".llvm.lto\0")
}

/// Whether the plugin would find at this path the bytes that the link uses.
fn is_read_as_it_is(link: &Link, path: &Path) -> bool {
    let converts = |input: &Input| match input {
        Input::File(named, flags) => flags.binary && named == path,
        Input::Symbols(named) => named == path,
        _ => false,
    };
    !link.store.is_in_memory(path) && !link.options.inputs.iter().any(converts)
}

fn has_ir_sections(link: &Link, data: &[u8]) -> bool {
    let has_some = |file: ElfFile| {
        file.headers.iter().any(|header| is_ir_section(file.section_name_onwards(&header.get())))
    };
    elf::file_type(data) == Some(elf::ET_REL) && ElfFile::parse(data, link.arena()).is_ok_and(has_some)
}

/// The loader loads one file only once, so a second instance needs a file of its own.
fn copy_in_memory(path: &Path) -> std::io::Result<PathBuf> {
    let mut copy = File::from(memfd_create("plugin", MemfdFlags::CLOEXEC)?);
    std::io::copy(&mut File::open(path)?, &mut copy)?;
    Ok(format!("/proc/self/fd/{}", copy.into_raw_fd()).into())
}

/// COMDAT keys become real groups, so that IR and machine code compete for them by the one rule.
fn describe(symbols: &[Symbol]) -> ObjectBuilder {
    const VISIBILITIES: [u8; 4] = [elf::STV_DEFAULT, elf::STV_PROTECTED, elf::STV_INTERNAL, elf::STV_HIDDEN];
    let mut object = ObjectBuilder::new();
    let mut sections: Map<Option<&[u8]>, u32> = Map::default();
    for symbol in symbols {
        let key = symbol.comdat_key.as_deref();
        let home = match symbol.kind {
            Kind::Reference | Kind::WeakReference => Home::Undefined,
            Kind::Common => Home::Common,
            Kind::Definition | Kind::WeakDefinition => {
                Home::Section(*sections.entry(key).or_insert_with(|| {
                    let section = object.section(b"IR", elf::SHT_PROGBITS, elf::SHF_ALLOC, &[]);
                    key.inspect(|key| object.group(key, &[section]));
                    section
                }))
            }
        };
        let is_weak = matches!(symbol.kind, Kind::WeakDefinition | Kind::WeakReference);
        let entry = Sym {
            st_info: (if is_weak { elf::STB_WEAK } else { elf::STB_GLOBAL }) << 4,
            st_other: VISIBILITIES[symbol.visibility],
            st_size: symbol.size,
            ..Sym::default()
        };
        object.global(&symbol.name, home, entry);
    }
    object
}
