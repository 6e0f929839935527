//! The names that units list themselves, in `.debug_gnu_pubnames` and `.debug_gnu_pubtypes`.
//!
//! Such a section is a series of lists. Each starts with the offset of its unit, which is all that needs
//! relocating, so the names are read where they lie. An entry is an offset, a byte that says what the name is,
//! and the name.

use gimli::{LittleEndian, Reader};

use super::units::{BYTES_PER_CHUNK, UNIT_BITS, Units};
use super::{Bytes, Mention, find, unreadable};
use crate::batches::Batches;
use crate::context::Cx;
use crate::diagnostic::{Errors, Result, all};
use crate::elf::{Rela, Table};
use crate::gather::Member;
use crate::ids::SectionId;
use crate::layout::Source;
use crate::locate::Image;
use crate::relocate::{Relocator, Window};
use crate::target::with_target;

pub const SECTIONS: [&str; 2] = [".debug_gnu_pubnames", ".debug_gnu_pubtypes"];

/// Also notes in each unit whether it has a list.
pub fn names<'a>(
    cx: &Cx<'_, 'a>,
    image: &Image<'_, 'a>,
    units: &mut Units,
) -> Result<Vec<&'a [Mention<'a>]>> {
    let parts = SECTIONS
        .iter()
        .filter_map(|name| find(image, name))
        .flat_map(|index| &image.layout.outputs[index].parts);
    let members: Vec<&Member> = parts
        .flat_map(|part| if let Source::Inputs(members) = part.source { members } else { &[] })
        .collect();
    let batches = Batches::whole(members.iter().map(|member| member.size as usize), BYTES_PER_CHUNK);
    let parts = all(cx.for_each_with("read name lists", batches.iter(), Vec::new, |mentions, spans| {
        mentions.clear();
        let listed = all(spans.iter().map(|span| read(image, units, members[span.list].section, mentions)))?;
        Ok((&*cx.arena().copy(mentions), listed.concat()))
    }))?;
    parts.iter().flat_map(|(_, listed)| listed).for_each(|&unit| units.list[unit].has_list = true);
    Ok(parts.into_iter().map(|(mentions, _)| mentions).collect())
}

/// Returns the units whose lists the section holds.
fn read<'a>(
    image: &Image<'_, 'a>,
    units: &Units,
    section: SectionId,
    mentions: &mut Vec<Mention<'a>>,
) -> Result<Vec<usize>> {
    let view = image.sections.view(&image.resolved, section);
    let mut relocations = view.relocations()?.to_vec();
    relocations.sort_by_key(|entry| entry.get().r_offset);
    let (bytes, mut listed) = (Bytes::new(view.contents()?, LittleEndian), Vec::new());
    let mut rest = bytes;
    while !rest.is_empty() {
        let start = rest.offset_from(bytes) as u64;
        let explain = |cause| Errors::from(unreadable(view.place(Some(start)), cause));
        let (format, field, entries) = split_list(&mut rest).map_err(explain)?;
        let offset = relocated(image, section, &relocations, field.offset_from(bytes) as u64, &field)?;
        let unit = units.at(offset).ok_or_else(|| explain(gimli::Error::NoEntryAtGivenOffset(offset)))?;
        read_entries(entries, format, unit as u32, mentions).map_err(explain)?;
        listed.push(unit);
    }
    Ok(listed)
}

/// The field that has the offset of the list's unit, and its entries.
fn split_list<'a>(rest: &mut Bytes<'a>) -> gimli::Result<(gimli::Format, Bytes<'a>, Bytes<'a>)> {
    let (length, format) = rest.read_initial_length()?;
    let mut list = rest.split(length)?;
    let (_version, field) = (list.read_u16()?, list.split(format.word_size().into())?);
    let _unit_length = list.read_offset(format)?;
    Ok((format, field, list))
}

/// The final value of a field that lies at `offset` of a section.
fn relocated(
    image: &Image,
    section: SectionId,
    sorted: Table<Rela>,
    offset: u64,
    field: &[u8],
) -> Result<u64> {
    let before = |limit| sorted.partition_point(|entry| entry.get().r_offset < limit);
    let mut value = [0; size_of::<u64>()];
    let window = Window { bytes: &mut value[..field.len()], input_offset: offset, address: 0 };
    window.bytes.copy_from_slice(field);
    let (relocator, relocations) =
        (Relocator::new(image, section), &sorted[before(offset)..before(offset + 1)]);
    with_target!(image.resolved.target.machine, T => relocator.apply::<T>(relocations, window))?;
    Ok(u64::from_le_bytes(value))
}

fn read_entries<'a>(
    mut entries: Bytes<'a>,
    format: gimli::Format,
    unit: u32,
    mentions: &mut Vec<Mention<'a>>,
) -> gimli::Result<()> {
    while entries.read_offset(format)? != 0 {
        let kind = u32::from(entries.read_u8()?);
        let length = memchr::memchr(0, &entries).unwrap_or(entries.len());
        mentions.push((entries.split(length)?.slice(), (kind << UNIT_BITS) | unit));
        entries.skip(1)?;
    }
    Ok(())
}
