//! Expands the sections that a compiler compressed (`-gz`), so that later phases see only their real bytes.

use super::Section;
use crate::batches::Batches;
use crate::context::Cx;
use crate::diagnostic::{Result, all};
use crate::elf::compressed::Compressed;
use crate::elf::object::ObjectFile;
use crate::elf::{self, Malformed, SectionHeader};
use crate::ids::SectionId;
use crate::resolve::Resolved;

const BYTES_PER_CHUNK: usize = 128 << 10;

/// The contents of each compressed section that the link uses, sorted by section.
#[derive(Clone, Copy)]
pub struct Expanded<'a>(&'a [(SectionId, &'a [u8])]);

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
        Ok((id, object, parse(object.file, object.index_of(id))?))
    }))?;
    let batches = Batches::whole(parsed.iter().map(|(_, _, section)| section.size as usize), BYTES_PER_CHUNK);
    let expanded = cx.for_each("expand sections", batches.iter(), |spans| {
        all(spans.iter().map(|span| {
            let (id, object, section) = &parsed[span.list];
            let bytes = cx.arena().zeroed(section.size as usize);
            section
                .expand_into(bytes)
                .map_err(|problem| problem.at(object.file.place(object.index_of(*id), None)))?;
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
    let Compressed { size, alignment, .. } = parse(file, index)?;
    Ok(SectionHeader { sh_size: size, sh_addralign: alignment, ..*header })
}

/// The size of a section once it is expanded, if it has to be. Damage is reported if the link comes to use it.
pub fn plain_size(file: &ObjectFile, header: &SectionHeader) -> u64 {
    let is_compressed = header.sh_flags & u64::from(elf::SHF_COMPRESSED) != 0
        || file.elf.section_name_onwards(header).starts_with(b".zdebug");
    let parsed =
        is_compressed.then(|| Compressed::parse(file.elf.contents(header).ok()?, file.elf.class).ok());
    parsed.flatten().map_or(header.sh_size, |compressed| compressed.size)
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

fn parse<'a>(file: &ObjectFile<'a>, index: u32) -> Result<Compressed<'a>> {
    let bytes = file.elf.header(index).and_then(|header| file.elf.contents(&header));
    let bytes = bytes.map_err(|cause| file.malformed(cause))?;
    Ok(Compressed::parse(bytes, file.elf.class).map_err(|problem| problem.at(file.place(index, None)))?)
}
