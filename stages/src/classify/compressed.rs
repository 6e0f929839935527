//! Expands the sections that a compiler compressed (`-gz`), so that later phases see only their real bytes.
//!
//! Such a section starts with a header that gives the method, and the size and alignment of what follows
//! once it is expanded.

use super::Section;
use crate::batches::Batches;
use crate::context::Cx;
use crate::diagnostic::{Problem, Result, all};
use crate::elf::object::ObjectFile;
use crate::elf::{self, Malformed, SectionHeader};
use crate::ids::SectionId;
use crate::resolve::Resolved;

const BYTES_PER_CHUNK: usize = 128 << 10;
/// The size is only a claim until the data bears it out, and memory is set aside on that claim.
const MAX_EXPANDED_SIZE: u64 = u32::MAX as u64;
const HEADER_SIZE: usize = 24;
const ELFCOMPRESS_ZLIB: u32 = 1;
const ELFCOMPRESS_ZSTD: u32 = 2;

/// The contents of each compressed section that the link uses, sorted by section.
#[derive(Clone, Copy)]
pub struct Expanded<'a>(&'a [(SectionId, &'a [u8])]);

struct Compressed<'a> {
    method: u32,
    size: u64,
    alignment: u64,
    stream: &'a [u8],
}

pub fn expand<'a>(
    cx: &Cx<'_, 'a>,
    resolved: &Resolved<'a>,
    table: &[Section],
    sections: &[SectionId],
) -> Result<&'a Expanded<'a>> {
    if sections.is_empty() {
        return Ok(&Expanded(&[]));
    }
    let parsed = all(sections.iter().map(|&id| {
        let object = resolved.object(table[id.index()].object);
        Ok((id, object, Compressed::parse(object.file, object.index_of(id))?))
    }))?;
    let batches = Batches::whole(parsed.iter().map(|(_, _, section)| section.size as usize), BYTES_PER_CHUNK);
    let expanded = cx.for_each("expand sections", batches.iter(), |spans| {
        all(spans.iter().map(|span| {
            let (id, object, section) = &parsed[span.list];
            let bytes = cx.arena().zeroed(section.size as usize);
            if section.expand_into(bytes) != Some(bytes.len()) {
                let problem =
                    Problem::Malformed("compressed data is damaged, or not of the size that it claims");
                return Err(problem.at(object.file.place(object.index_of(*id), None)).into());
            }
            Ok((*id, &*bytes))
        }))
    });
    Ok(&cx.arena().copy(&[Expanded(cx.arena().copy(&all(expanded)?.concat()))])[0])
}

/// The header that a compressed section would have if it were not compressed.
#[cold]
pub fn expanded_header(file: &ObjectFile, index: u32, header: &SectionHeader) -> Result<SectionHeader> {
    // The loader maps bytes as they are, so the gABI allows compression only where it never looks.
    if header.sh_flags & u64::from(elf::SHF_ALLOC) != 0 {
        return Err(file.malformed(Malformed("a compressed section is marked as loaded")));
    }
    let Compressed { size, alignment, .. } = Compressed::parse(file, index)?;
    Ok(SectionHeader { sh_size: size, sh_addralign: alignment, ..*header })
}

impl<'a> Expanded<'a> {
    #[cold]
    pub fn contents(&self, section: SectionId) -> &'a [u8] {
        self.0[self.0.partition_point(|(id, _)| *id < section)].1
    }

    /// Makes a section's header describe what [`Self::contents`] returns.
    #[inline]
    pub fn correct(&self, section: SectionId, header: &mut SectionHeader) {
        header.sh_size = self.contents(section).len() as u64;
        header.sh_flags &= !u64::from(elf::SHF_COMPRESSED);
    }
}

impl<'a> Compressed<'a> {
    fn parse(file: &ObjectFile<'a>, index: u32) -> Result<Self> {
        let bytes = file.elf.header(index).and_then(|header| file.elf.contents(&header));
        let bytes = bytes.map_err(|cause| file.malformed(cause))?;
        let problem = match (elf::read(bytes, 0), elf::read(bytes, 8), elf::read(bytes, 16)) {
            (_, Some(size), _) if size > MAX_EXPANDED_SIZE => {
                Problem::Limit("a compressed section expands to 4 GiB or more".into())
            }
            (Some(method @ (ELFCOMPRESS_ZLIB | ELFCOMPRESS_ZSTD)), Some(size), Some(alignment)) => {
                return Ok(Self { method, size, alignment, stream: &bytes[HEADER_SIZE..] });
            }
            (Some(method), _, Some(_)) => Problem::Unsupported(format!("compression method {method}")),
            _ => Problem::Malformed("a compression header is cut short"),
        };
        Err(problem.at(file.place(index, None)).into())
    }

    /// Returns how many bytes the stream held, unless it is damaged or they do not fit.
    fn expand_into(&self, bytes: &mut [u8]) -> Option<usize> {
        if self.method == ELFCOMPRESS_ZSTD {
            return zstd_safe::decompress(bytes, self.stream).ok();
        }
        let (filled, status) = zlib_rs::decompress_slice(bytes, self.stream, Default::default());
        (status == zlib_rs::ReturnCode::Ok).then_some(filled.len())
    }
}
