//! Gives the sections their places in the file, and completes the program headers.
//!
//! The loader maps pages, so a segment's offset equals its address modulo the page size. Inside a segment,
//! sections are as far apart in the file as they are in memory.

use super::segments::Draft;
use crate::context::Link;
use crate::diagnostic::{Diagnostic, Problem, text};
use crate::elf::*;
use crate::layout::{Layout, Output, Segment};
use crate::options::Paging;

pub fn assign(link: &Link, drafts: &[Draft], layout: &mut Layout, complaints: &mut Vec<Diagnostic>) {
    if layout.is_flat() {
        return flatten(layout, complaints);
    }
    let (options, format) = (&link.options.layout, layout.contents.resolved.target.format);
    let page = if options.paging == Paging::OnDemand {
        options.page_sizes(layout.contents.resolved.target.page_size).0
    } else {
        1
    };
    let mut placer = Placer {
        page,
        file_header_size: format.size::<Header>(),
        headers_size: layout.headers_size(drafts.len()),
        end: layout.headers_size(drafts.len()),
        is_placed: vec![false; layout.outputs.len()],
        outputs: &mut layout.outputs,
        complaints,
    };
    let mut headers = vec![ProgramHeader::default(); drafts.len()];
    let mut loads: Vec<usize> = (0..drafts.len()).filter(|&index| drafts[index].kind == PT_LOAD).collect();
    loads.sort_by_key(|&index| {
        let draft = &drafts[index];
        (
            !draft.has_headers(),
            draft.load_address.or(draft.outputs.first().map(|&first| placer.outputs[first].load_address())),
        )
    });
    loads.iter().for_each(|&index| headers[index] = placer.place_load(&drafts[index]));
    placer.place_the_rest();

    let with_headers =
        loads.first().filter(|&&index| drafts[index].has_headers()).map(|&index| headers[index]);
    for (draft, header) in drafts.iter().zip(&mut headers) {
        if draft.kind != PT_LOAD {
            *header = placer.describe_other(draft, with_headers, format.word_size());
        }
        let access = |flag, permission| {
            u32::from(draft.outputs.iter().any(|&index| placer.outputs[index].has_flag(flag))) * permission
        };
        let is_unreadable =
            |&index: &usize| options.execute_only && placer.outputs[index].has_flag(SHF_EXECINSTR);
        let is_readable = draft.has_headers() || !draft.outputs.iter().all(is_unreadable);
        header.p_type = draft.kind;
        header.p_flags = draft.flags.unwrap_or(
            (u32::from(is_readable) * PF_R) | access(SHF_WRITE, PF_W) | access(SHF_EXECINSTR, PF_X),
        );
        header.p_paddr = draft.load_address.unwrap_or(header.p_paddr);
        if draft.kind == PT_GNU_STACK {
            (header.p_memsz, header.p_align) = (options.stack_size.unwrap_or(0), 16);
        }
    }
    let end = placer.end;
    if end >= MAX_SIZE {
        complaints.push(Problem::Limit("the output exceeds 1 TiB".into()).into());
    }
    layout.base_address =
        with_headers.filter(|header| header.p_offset == 0).map_or(0, |header| header.p_vaddr);
    layout.segments = headers.into_iter().map(Segment::from).collect();
    layout.section_headers_offset = align_up(end, 8);
}

impl Draft {
    fn has_headers(&self) -> bool {
        self.has_file_header || self.has_program_headers
    }
}

struct Placer<'r, 'a> {
    page: u64,
    file_header_size: u64,
    headers_size: u64,
    /// Of the file so far.
    end: u64,
    is_placed: Vec<bool>,
    outputs: &'r mut [Output<'a>],
    complaints: &'r mut Vec<Diagnostic>,
}

impl Placer<'_, '_> {
    fn complain(&mut self, message: String) {
        self.complaints.push(Problem::Conflict(message).into());
    }

    fn place_load(&mut self, draft: &Draft) -> ProgramHeader {
        let p_align =
            draft.outputs.iter().map(|&index| self.outputs[index].alignment).fold(self.page, u64::max);
        let headers_start = if draft.has_file_header { 0 } else { self.file_header_size };
        let Some(first) = draft.outputs.first().map(|&first| &self.outputs[first]) else {
            let (p_offset, size) =
                if draft.has_headers() { (headers_start, self.headers_size - headers_start) } else { (0, 0) };
            let p_vaddr = draft.addresses.as_ref().map_or(p_offset, |addresses| addresses.start);
            return ProgramHeader {
                p_offset,
                p_vaddr,
                p_paddr: p_vaddr,
                p_filesz: size,
                p_memsz: size,
                p_align,
                ..ProgramHeader::default()
            };
        };
        let (address, load_address, name) = (first.address, first.load_address(), first.name);
        let start = self.end.saturating_add(address.wrapping_sub(self.end) % p_align);
        let lead = if draft.has_headers() { start - headers_start } else { 0 };
        if lead > address {
            self.complain(format!(
                "there is no room for the program headers before the section {}",
                text(name)
            ));
        }
        let (mut file_size, mut memory_size) = (0, 0);
        for &index in &draft.outputs {
            let output = &mut self.outputs[index];
            // What is in the file goes by load address, which differs for the sections of an overlay.
            let distance = match output.address.checked_sub(address).filter(|_| !output.is_in_file()) {
                Some(distance) => distance,
                None => output.load_address().wrapping_sub(load_address),
            };
            if std::mem::replace(&mut self.is_placed[index], true) && output.is_in_file() && output.size > 0 {
                let name = output.name;
                self.complain(format!("the section {} is in two loaded segments", text(name)));
                continue;
            }
            if output.is_in_file() && output.size > 0 && distance < file_size {
                let name = output.name;
                self.complain(format!("the section {} overlaps another in its segment", text(name)));
                continue;
            }
            output.offset = start.saturating_add(if output.is_in_file() || output.is_thread_bss() {
                distance
            } else {
                file_size
            });
            let end = distance.saturating_add(output.room());
            file_size = if output.is_in_file() { file_size.max(end) } else { file_size };
            memory_size = if output.is_thread_bss() { memory_size } else { memory_size.max(end) };
        }
        let has_contents = file_size > 0
            || draft.has_headers()
            || draft.outputs.iter().any(|&index| self.outputs[index].is_in_file());
        self.end = if has_contents { start.saturating_add(file_size) } else { self.end };
        ProgramHeader {
            p_offset: if has_contents { start - lead } else { start % p_align },
            p_vaddr: address.wrapping_sub(lead),
            p_paddr: load_address.wrapping_sub(lead),
            p_filesz: lead.saturating_add(file_size),
            p_memsz: lead.saturating_add(memory_size),
            p_align,
            ..ProgramHeader::default()
        }
    }

    fn place_the_rest(&mut self) {
        for (output, _) in self.outputs.iter_mut().zip(&self.is_placed).filter(|(_, is_placed)| !**is_placed)
        {
            let alignment = if output.size > 0 { output.alignment } else { 1 };
            output.offset = self.end.saturating_add(output.address.wrapping_sub(self.end) % alignment);
            self.end = if output.is_in_file() { output.offset.saturating_add(output.size) } else { self.end };
        }
    }

    /// `loaded_headers` is the segment that loads the program headers.
    fn describe_other(
        &mut self,
        draft: &Draft,
        loaded_headers: Option<ProgramHeader>,
        word_size: u64,
    ) -> ProgramHeader {
        let mut header = ProgramHeader { p_align: word_size, ..ProgramHeader::default() };
        if draft.has_headers() {
            let Some(load) = loaded_headers else {
                self.complain("PT_PHDR needs the program headers to be loaded; leave SIZEOF_HEADERS free before the first section".into());
                return header;
            };
            header.p_offset = if draft.has_file_header { 0 } else { self.file_header_size };
            let headers_end =
                if draft.has_program_headers { self.headers_size } else { self.file_header_size };
            let members = draft.outputs.iter().map(|&index| &self.outputs[index]);
            let ends = members
                .filter(|output| output.is_in_file())
                .map(|output| output.offset.saturating_add(output.size));
            let (distance, size) = (
                header.p_offset.wrapping_sub(load.p_offset),
                ends.fold(headers_end, u64::max) - header.p_offset,
            );
            (header.p_vaddr, header.p_paddr) =
                (load.p_vaddr.wrapping_add(distance), load.p_paddr.wrapping_add(distance));
            (header.p_filesz, header.p_memsz) = (size, size);
            header.p_align =
                draft.outputs.iter().map(|&index| self.outputs[index].alignment).max().unwrap_or(word_size);
            return header;
        }
        let members = || draft.outputs.iter().map(|&index| &self.outputs[index]);
        let Some(first) = members().next() else { return header };
        let end_of = |wanted: fn(&&Output) -> bool| {
            members().filter(wanted).map(Output::end).max().unwrap_or(first.address)
        };
        let addresses = draft.addresses.clone().unwrap_or(first.address..end_of(|_| true));
        let in_file = end_of(|output| output.is_in_file()).min(addresses.end).max(addresses.start);
        header.p_offset = first.offset.wrapping_add(addresses.start.wrapping_sub(first.address));
        (header.p_vaddr, header.p_paddr) = (addresses.start, addresses.start.wrapping_add(first.load_offset));
        (header.p_filesz, header.p_memsz) =
            (in_file - addresses.start, addresses.end.wrapping_sub(addresses.start));
        header.p_align = if draft.kind == PT_GNU_RELRO {
            1
        } else {
            members().map(|output| output.alignment).fold(1, u64::max)
        };
        header
    }
}

/// `--oformat=binary`: an image of memory, from the lowest load address to the highest.
fn flatten(layout: &mut Layout, complaints: &mut Vec<Diagnostic>) {
    // Each line of text has its own address, so there the gaps take no room.
    if layout.contents.resolved.directives.is_text() {
        let stored = layout.outputs.iter_mut().filter(|output| output.is_in_flat_image());
        layout.section_headers_offset = stored.fold(0, |offset: u64, output| {
            output.offset = offset;
            offset.saturating_add(output.size)
        });
        if layout.section_headers_offset > 1 << 32 {
            complaints.push(Problem::Limit("an image in text exceeds 4 GiB".into()).into());
        }
        return;
    }
    let stored = || layout.outputs.iter().filter(|output| output.is_in_flat_image());
    let start = stored().map(Output::load_address).min().unwrap_or(0);
    let size =
        stored().map(|output| (output.load_address() - start).saturating_add(output.size)).max().unwrap_or(0);
    if size >= MAX_SIZE {
        complaints.push(Problem::Limit("the load addresses are more than 1 TiB apart".into()).into());
    }
    layout.outputs.iter_mut().for_each(|output| output.offset = output.load_address().wrapping_sub(start));
    layout.section_headers_offset = size;
}
