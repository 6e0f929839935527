//! The file header, the program headers, and the section headers.

use crate::classify::Standard;
use crate::context::Cx;
use crate::diagnostic::{Problem, Result};
use crate::elf::*;
use crate::layout::{Layout, Output, Part, Source};
use crate::locate::Image;
use crate::options::OutputKind;
use crate::synthetic::{entries_of, groups, section_names};

/// In place of a count that does not fit the file header, which then moves to the first section header.
const COUNT_IS_ELSEWHERE: u16 = 0;

/// `-z nosectionheader`. The loader reads only segments, and without headers nothing can find the other sections.
pub fn drop_section_headers<'r, 'a>(_: &Cx<'r, 'a>, mut image: Image<'r, 'a>) -> Result<Image<'r, 'a>> {
    let layout = &mut image.layout;
    if !layout.is_flat() {
        layout.outputs.iter_mut().filter(|output| !output.is_loaded()).for_each(Output::omit);
        let headers_size = layout.headers_size(layout.segments.len());
        (layout.section_headers_offset, layout.tables.header_count) =
            (layout.unloaded_offset().max(headers_size), 0);
    }
    Ok(image)
}

pub fn write_file_headers(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    let (layout, format) = (&image.layout, image.format());
    let ends = layout.segments.iter().map(|segment| {
        segment.header.p_vaddr.max(segment.header.p_paddr).saturating_add(segment.header.p_memsz)
    });
    if format.class == Class::Elf32 && ends.chain([layout.file_size()]).any(|end| end > 1 << 32) {
        return Err(Problem::Limit("the output does not fit in a 32-bit address space".into()).into());
    }
    let os_abi =
        if image.symbols.uses_gnu_extensions || image.slots.plt.has_indirect() { ELFOSABI_GNU } else { 0 };

    let if_loaded = |size: u64| if layout.segments.is_empty() { 0 } else { size };
    let if_listed = |number: u64| if layout.tables.header_count == 0 { 0 } else { number };
    let narrow = |number: usize, otherwise: u16| {
        if number < SHN_LORESERVE as usize { number as u16 } else { otherwise }
    };
    format.put(
        out,
        Header {
            e_ident: format.identification(os_abi),
            e_type: match image.link.options.kind {
                OutputKind::Executable => ET_EXEC,
                OutputKind::Pie | OutputKind::Shared => ET_DYN,
                OutputKind::Relocatable => ET_REL,
            },
            e_machine: image.resolved.target.elf_machine,
            e_version: 1,
            e_entry: image.entry,
            e_phoff: if_loaded(format.size::<Header>()),
            e_shoff: if_listed(layout.section_headers_offset),
            e_flags: image.notes.abi.flags,
            e_ehsize: format.size::<Header>() as u16,
            e_phentsize: if_loaded(format.size::<ProgramHeader>()) as u16,
            e_phnum: layout.segments.len() as u16,
            e_shentsize: if_listed(format.size::<SectionHeader>()) as u16,
            e_shnum: narrow(layout.tables.header_count, COUNT_IS_ELSEWHERE),
            e_shstrndx: narrow(header_index(layout, Standard::SectionNames) as usize, SHN_XINDEX as u16),
        },
    );
    layout.segments.iter().for_each(|segment| format.put(out, segment.header));
    Ok(())
}

/// The size of each piece of the table of section headers. The first also has the null header.
pub fn section_header_pieces(image: &Image) -> impl Iterator<Item = u64> {
    let tables = &image.layout.tables;
    let counts = tables.header_pieces.iter().filter(|_| tables.header_count > 0);
    counts.map(|&count| count as u64 * image.format().size::<SectionHeader>())
}

pub fn write_section_headers(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let (layout, format) = (&image.layout, image.format());
    let wide = |number: u32| if number < SHN_LORESERVE { 0 } else { number };
    if piece == 0 {
        format.put(
            out,
            SectionHeader {
                sh_size: wide(layout.tables.header_count as u32).into(),
                sh_link: wide(header_index(layout, Standard::SectionNames)),
                ..SectionHeader::default()
            },
        );
    }
    for output in
        layout.outputs[entries_of(piece, layout.outputs.len())].iter().filter(|output| output.has_header)
    {
        let mut header = SectionHeader {
            sh_name: output.name_offset,
            sh_type: output.attributes.kind,
            sh_flags: output.attributes.flags.into(),
            sh_addr: output.address,
            sh_offset: output.offset,
            sh_size: output.size,
            sh_link: output.link.map_or(0, |section| header_index(layout, section)),
            sh_info: output.info,
            sh_addralign: output.alignment,
            sh_entsize: output.attributes.entry_size,
        };
        if output.destination == Standard::plt_relocations(format).into() {
            header.sh_flags |= u64::from(SHF_INFO_LINK);
            header.sh_info = header_index(layout, image.resolved.target.customs.plt_slots);
        }
        if header.sh_type == SHT_RELR && image.link.options.dynamic.has_android_tags {
            header.sh_type = SHT_ANDROID_RELR;
        }
        if let Some(kind) = output.memory_kind(image) {
            (header.sh_flags, header.sh_info) = (header.sh_flags | u64::from(SHF_GNU_MBIND), kind);
        }
        if output.destination == Standard::UnwindIndex.into() {
            header.sh_flags |= u64::from(SHF_LINK_ORDER);
            header.sh_link = layout.code().max_by_key(|code| code.size).map_or(0, |code| code.header_index);
        }
        if output.has_flag(SHF_LINK_ORDER) {
            header.sh_link = described_section(image, output).unwrap_or(0);
        }
        if let Some(group) = groups::input_of(output) {
            (header.sh_link, header.sh_info) =
                (header_index(layout, Standard::Symbols), groups::signature(image, group)?);
        }
        format.put(out, header);
        if output.has_relocations() {
            format.put(out, relocation_header(image, output));
        }
    }
    Ok(())
}

fn relocation_header(image: &Image, output: &Output) -> SectionHeader {
    let (layout, format) = (&image.layout, image.format());
    SectionHeader {
        sh_name: output.name_offset - section_names::prefix(format, output).len() as u32,
        sh_type: if format.has_addends { SHT_RELA } else { SHT_REL },
        sh_flags: (SHF_INFO_LINK | (output.attributes.flags & SHF_GROUP)).into(),
        sh_addr: 0,
        sh_offset: layout.find(Standard::KeptRelocations).map_or(0, |table| table.offset)
            + output.relocations.start,
        sh_size: output.relocations.end - output.relocations.start,
        sh_link: header_index(layout, Standard::Symbols),
        sh_info: output.header_index,
        sh_addralign: format.word_size(),
        sh_entsize: format.size::<Rela>(),
    }
}

fn header_index(layout: &Layout, section: Standard) -> u32 {
    layout.find(section).filter(|output| output.has_header).map_or(0, |output| output.header_index)
}

/// For an `SHF_LINK_ORDER` section: the output section that its last input describes.
fn described_section<'a>(image: &Image, output: &Output<'a>) -> Option<u32> {
    let inputs =
        |part: &Part<'a>| if let Source::Inputs(members) = part.source { members.last() } else { None };
    let last = output.parts.iter().rev().find_map(inputs)?;
    let view = image.sections.view(&image.resolved, last.section);
    let described = image.sections.of(view.object).get(view.header().sh_link as usize)?.destination;
    Some(
        image
            .layout
            .find(described.standard().map_or(described, |standard| standard.output().into()))?
            .header_index,
    )
}
