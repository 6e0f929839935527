//! The section groups that a partial link passes on.
//!
//! A group is a list of section indexes, and its header names its signature by a symbol index. It goes
//! through the link like any other input section, and only those numbers are rewritten.

use super::ENTRIES_PER_PIECE;
use crate::classify::View;
use crate::context::Cx;
use crate::diagnostic::{Problem, Result, all};
use crate::elf::{self, Cursor};
use crate::ids::SectionId;
use crate::layout::{Contents, Output, Source};
use crate::locate::Image;

/// Gives the output sections that are groups the size that they will have once rewritten.
pub fn resize_all(cx: &Cx, contents: &Contents, outputs: &mut [Output]) -> Result<()> {
    all(cx.for_each("size groups", outputs.chunks_mut(ENTRIES_PER_PIECE), |outputs| {
        for output in outputs {
            let Some(group) = input_of(output) else { continue };
            output.size = size(contents, group)?;
            output.parts[0].size = output.size;
        }
        Ok(())
    }))
    .map(drop)
}

/// The input section, if the output section is a group.
pub fn input_of(output: &Output) -> Option<SectionId> {
    match output.parts.first()?.source {
        Source::Inputs([group]) if output.attributes.kind == elf::SHT_GROUP => Some(group.section),
        _ => None,
    }
}

/// The flags, each member, and the relocation section of each member that has one.
fn size(contents: &Contents, group: SectionId) -> Result<u64> {
    let mut words = 1;
    for member in members(contents, group)? {
        words += 1 + u64::from(!member.relocations()?.is_empty());
    }
    Ok(words * size_of::<u32>() as u64)
}

/// The number of the piece is that of the input section.
pub fn write(image: &Image, group: usize, out: &mut Cursor) -> Result<()> {
    let group = image.sections.view(&image.resolved, SectionId(group as u32));
    out.put(elf::read::<u32>(group.contents()?, 0).unwrap_or(0));
    for member in members(image, group.id)? {
        let output = &image.layout.outputs[image.layout.placements.of_plain(member.id).output()];
        out.put(output.header_index);
        if output.has_relocations() {
            out.put(output.header_index + 1);
        }
    }
    Ok(())
}

/// The index of the signature in the output's symbol table.
pub fn signature(image: &Image, group: SectionId) -> Result<u32> {
    let group = image.sections.view(&image.resolved, group);
    let number = group.object.numbering().of(group.header().sh_info);
    number.and_then(|number| image.renumbering.get(number)).map(|(index, _)| index).ok_or_else(|| {
        let problem =
            Problem::Conflict("the signature of this group is not among the output's symbols".into());
        problem.at(group.place(None)).into()
    })
}

fn members<'r, 'a>(
    contents: &'r Contents<'a>,
    group: SectionId,
) -> Result<impl Iterator<Item = View<'r, 'a>>> {
    let members = contents.sections.group_members(&contents.resolved, group)?;
    let members = members.map(|member| contents.sections.view(&contents.resolved, member));
    Ok(members.filter(|member| contents.live.has(member.id, member.section)))
}
