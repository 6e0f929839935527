//! Groups the output sections into segments, and gives them addresses and file offsets.
//!
//! Segments with different permissions never share a page of memory. They may share a page of the file,
//! which is then mapped twice, so the file needs no padding.

use std::ops::Range;

use super::order::is_relro;
use super::{Contents, Output};
use crate::classify::Standard;
use crate::diagnostic::{Problem, Result};
use crate::elf::*;
use crate::options::Options;
use crate::target::Description;

#[derive(Clone)]
pub struct Segment {
    pub header: ProgramHeader,
    outputs: Range<usize>,
}

pub struct Addresses {
    pub segments: Vec<Segment>,
    pub base_address: u64,
    pub file_size: u64,
}

pub fn assign_addresses(options: &Options, contents: &Contents, outputs: &mut [Output]) -> Result<Addresses> {
    let target = contents.resolved.target;
    if options.is_partial() {
        let file_size = place_in_file(outputs, target.format.size::<Header>());
        return Ok(Addresses { segments: Vec::new(), base_address: 0, file_size });
    }
    let page = options.layout.page_sizes(target.page_size).0;
    let usual_base =
        if options.kind.is_position_independent() { 0 } else { align_up(target.image_base, page) };
    let base_address = options.layout.image_base.unwrap_or(usual_base);
    if !base_address.is_multiple_of(page) {
        return Err(Problem::Conflict(format!(
            "the image base {base_address:#x} is not a multiple of the page size {page:#x}"
        ))
        .into());
    }

    // Each thread's block is aligned as a whole, so the template has to start at its strictest alignment.
    let tls_alignment =
        outputs.iter().filter(|output| is_thread_local(output)).map(|output| output.alignment).max();
    if let Some(first) = outputs.iter_mut().find(|output| is_thread_local(output)) {
        first.alignment = tls_alignment.unwrap_or(1);
    }
    let loaded = outputs.partition_point(|output| output.has_flag(SHF_ALLOC));
    let mut loads = plan_loads(options, &outputs[..loaded], page);
    let mut others = plan_others(options, contents, &outputs[..loaded]);
    others.extend(plan_attributes(target, outputs));
    others.extend((0..options.layout.spare_segments).map(|_| Segment::new(PT_NULL, 0, 0, 0..0)));
    let has_interpreter = others.first().is_some_and(|segment| segment.header.p_type == PT_INTERP);
    let count = loads.len() + others.len() + usize::from(has_interpreter);
    if count >= u16::MAX.into() {
        return Err(Problem::Limit("more than 65534 segments".into()).into());
    }

    let (header_size, table_size) =
        (target.format.size::<Header>(), count as u64 * target.format.size::<ProgramHeader>());
    let headers_size = header_size + table_size;
    let relro_page = options.layout.common_page_size.unwrap_or(page).min(page);
    let mut cursor = Position { address: base_address.wrapping_add(headers_size), offset: headers_size };
    loads[0].header.p_align = loads[0].header.p_align.min(1 << base_address.trailing_zeros().min(63));
    // A window of data that starts in the protected part takes in writable data only if no page's rest lies between.
    let closes_gap =
        options.order.reorder_data && target.window.is_some_and(|window| window.is_protected(options));
    let (mut after_code, mut after_padding, mut shadow_end) = (false, false, 0);
    for (index, load) in loads.iter_mut().enumerate() {
        let is_code = load.header.p_flags & PF_X != 0;
        let separate = if after_padding
            || options.layout.separate_segments
            || (options.layout.separate_code == Some(true) && (is_code || after_code))
        {
            page
        } else {
            1
        };
        let (before, members) = (cursor, &mut outputs[load.outputs.clone()]);
        // A segment's zeroed tail has no bytes in the file, but tools that match sections to segments by offset
        // act as if it had. If the next segment's own tail would lie across that shadow's end, it starts there.
        for earliest in [before.offset, shadow_end] {
            let mut start = Position { address: base_address, offset: 0 };
            if index > 0 {
                let (offset, fresh_page) =
                    (align_up(earliest, members[0].alignment.max(separate)), align_up(before.address, page));
                start = Position {
                    address: fresh_page.wrapping_add(offset.wrapping_sub(fresh_page) % load.header.p_align),
                    offset,
                };
                cursor = start;
            }
            cursor.place(members, start, relro_page);
            let padding = members
                .iter()
                .find(|output| closes_gap && output.destination == Standard::RelroPadding.into());
            after_padding = padding.is_some();
            if let Some(padding) = padding {
                let alignment = members.iter().map(|output| output.alignment).fold(1, u64::max);
                let shift = padding.size / alignment * alignment;
                start = Position { address: start.address.wrapping_add(shift), offset: start.offset + shift };
                cursor = start;
                cursor.place(members, start, relro_page);
            }
            load.cover(start, cursor.offset, cursor.address);
            let lies_across = |output: &Output| {
                !output.is_in_file() && output.offset < shadow_end && shadow_end < output.offset + output.size
            };
            if shadow_end > before.offset + page || !members.iter().any(lies_across) {
                break;
            }
        }
        shadow_end = load.header.p_offset.wrapping_add(load.header.p_memsz);
        if cursor.address < base_address || cursor.offset >= MAX_SIZE {
            return Err(Problem::Limit("the output does not fit in the address space".into()).into());
        }
        after_code = is_code;
    }
    if options.layout.separate_code == Some(true) && after_code {
        cursor.offset = align_up(cursor.offset, page);
    }
    cursor.offset = place_in_file(&mut outputs[loaded..], cursor.offset);

    others.iter_mut().for_each(|segment| segment.cover_outputs(outputs));
    let mut segments = Vec::new();
    if has_interpreter {
        let start = Position { address: base_address + header_size, offset: header_size };
        segments.push(Segment::new(PT_PHDR, PF_R, target.format.word_size(), 0..0));
        segments[0].cover(start, start.offset + table_size, start.address + table_size);
        segments.push(others.remove(0));
    }
    segments.extend(loads.into_iter().chain(others));
    Ok(Addresses { segments, base_address, file_size: cursor.offset })
}

/// Places sections that are in no segment, and returns where they end.
pub(super) fn place_in_file(outputs: &mut [Output], start: u64) -> u64 {
    outputs.iter_mut().fold(start, |end, output| {
        output.offset = align_up(end, output.alignment);
        output.offset + if output.is_in_file() { output.size } else { 0 }
    })
}

#[derive(Clone, Copy)]
struct Position {
    address: u64,
    offset: u64,
}

impl Position {
    /// Places the sections of the segment that begins at `start`.
    fn place(&mut self, outputs: &mut [Output], start: Self, relro_page: u64) {
        let mut thread_bss_end = 0;
        for output in outputs {
            let is_thread_bss = is_thread_local(output) && !output.is_in_file();
            output.address = align_up(
                if is_thread_bss { self.address.max(thread_bss_end) } else { self.address },
                output.alignment,
            );
            // The loader protects whole pages. `strip` rebuilds segments from sections, so the rest of the
            // last page has to be a section too.
            if output.destination == Standard::RelroPadding.into() {
                output.size = align_up(output.address, relro_page).wrapping_sub(output.address);
            }
            let end = output.address.wrapping_add(output.size);
            let offset = start.offset.wrapping_add(output.address.wrapping_sub(start.address));
            output.offset = if output.is_in_file() || is_thread_bss { offset } else { self.offset };
            if is_thread_bss {
                // Only a template for each thread: it takes no room in the image.
                thread_bss_end = end;
            } else if output.has_header {
                self.address = end;
                if output.is_in_file() && output.size > 0 {
                    self.offset = offset + output.size;
                }
            }
        }
    }
}

fn is_thread_local(output: &Output) -> bool {
    output.has_flag(SHF_TLS) && output.has_flag(SHF_ALLOC) && output.has_header
}

fn permissions(output: &Output, options: &Options) -> u32 {
    match (output.has_flag(SHF_WRITE), output.has_flag(SHF_EXECINSTR)) {
        (false, true) if options.layout.execute_only => PF_X,
        (is_writable, is_code) => PF_R | (u32::from(is_writable) * PF_W) | (u32::from(is_code) * PF_X),
    }
}

/// The first segment also holds the file's headers.
fn plan_loads(options: &Options, outputs: &[Output], page: u64) -> Vec<Segment> {
    let mut loads = vec![Segment::new(PT_LOAD, PF_R, page, 0..0)];
    let (mut in_relro, mut in_bss) = (false, false);
    for (index, output) in outputs.iter().enumerate() {
        let last = loads.len() - 1;
        if output.has_header {
            let relro = is_relro(output, options);
            if permissions(output, options) != loads[last].header.p_flags
                || (relro != in_relro && (relro || output.is_in_file()))
                || (in_bss && output.is_in_file())
            {
                loads.push(Segment::new(PT_LOAD, permissions(output, options), page, index..index));
            }
            (in_relro, in_bss) = (relro, !output.is_in_file() && !is_thread_local(output));
        }
        let load = loads.last_mut().expect("there is always a first segment");
        load.outputs.end = index + 1;
        load.header.p_align = load.header.p_align.max(output.alignment);
    }
    loads
}

/// The segments that point into the loaded ones. `PT_INTERP` is first.
fn plan_others(options: &Options, contents: &Contents, outputs: &[Output]) -> Vec<Segment> {
    let around = |kind, flags, wanted: &dyn Fn(&Output) -> bool| {
        let wanted = |output: &Output| output.has_header && wanted(output);
        let (first, last) = (outputs.iter().position(wanted)?, outputs.iter().rposition(wanted)?);
        let alignment = if kind == PT_GNU_RELRO { 1 } else { outputs[first].alignment };
        Some(Segment::new(kind, flags, alignment, first..last + 1))
    };
    let only =
        |kind, flags, section: Standard| around(kind, flags, &|output| output.destination == section.into());
    let mut segments: Vec<Segment> = Vec::new();
    segments.extend(only(PT_INTERP, PF_R, Standard::Interpreter));
    segments.extend(only(
        PT_DYNAMIC,
        if options.dynamic.is_read_only { PF_R } else { PF_R | PF_W },
        Standard::Dynamic,
    ));
    for (index, note) in outputs
        .iter()
        .enumerate()
        .filter(|(_, output)| output.attributes.kind == SHT_NOTE && output.has_header)
    {
        match segments.last_mut() {
            Some(Segment { header, outputs })
                if header.p_type == PT_NOTE && header.p_align == note.alignment && outputs.end == index =>
            {
                outputs.end += 1
            }
            _ => segments.push(Segment::new(PT_NOTE, PF_R, note.alignment, index..index + 1)),
        }
    }
    segments.extend(around(PT_TLS, PF_R, &is_thread_local));
    segments.extend(outputs.iter().enumerate().filter_map(|(index, output)| {
        let kind = PT_GNU_MBIND + output.memory_kind(contents)?;
        Some(Segment::new(kind, permissions(output, options), output.alignment, index..index + 1))
    }));
    segments.extend(only(PT_GNU_PROPERTY, PF_R, Standard::Properties));
    segments.extend(only(PT_GNU_EH_FRAME, PF_R, Standard::FrameIndex));
    segments.extend(only(PT_ARM_EXIDX, PF_R, Standard::UnwindIndex));

    let mut stack = Segment::new(PT_GNU_STACK, contents.notes.stack_flags(), 16, 0..0);
    stack.header.p_memsz = options.layout.stack_size.unwrap_or(0);
    segments.extend((!options.layout.no_stack_segment).then_some(stack));
    segments.extend(around(PT_GNU_RELRO, PF_R, &|output| is_relro(output, options)));
    segments
}

/// The one segment that points to something which is not loaded.
fn plan_attributes(target: &Description, outputs: &[Output]) -> Option<Segment> {
    let section = target.attribute_section()?;
    let index = outputs.iter().position(|output| output.destination == section.place.into())?;
    Some(Segment::new(section.segment?, PF_R, 1, index..index + 1))
}

impl From<ProgramHeader> for Segment {
    fn from(header: ProgramHeader) -> Self {
        Self { header, outputs: 0..0 }
    }
}

impl Segment {
    fn new(p_type: u32, p_flags: u32, p_align: u64, outputs: Range<usize>) -> Self {
        Self { header: ProgramHeader { p_type, p_flags, p_align, ..ProgramHeader::default() }, outputs }
    }

    fn cover(&mut self, start: Position, end_offset: u64, end_address: u64) {
        (self.header.p_offset, self.header.p_vaddr, self.header.p_paddr) =
            (start.offset, start.address, start.address);
        (self.header.p_filesz, self.header.p_memsz) =
            (end_offset - start.offset, end_address.wrapping_sub(start.address));
    }

    fn cover_outputs(&mut self, outputs: &[Output]) {
        let outputs = &outputs[self.outputs.clone()];
        if let (Some(first), Some(last)) = (outputs.first(), outputs.last()) {
            let in_file = outputs.iter().rfind(|output| output.is_in_file() && output.size > 0);
            let end_offset = in_file.map_or(first.offset, |output| output.offset + output.size);
            self.cover(
                Position { address: first.address, offset: first.offset },
                end_offset,
                last.address.wrapping_add(last.size),
            );
        }
    }
}
