//! Which sections each segment holds: as `PHDRS` says, or else as the sections' addresses allow.

use std::ops::Range;

use super::plan::Plan;
use crate::classify::Standard;
use crate::context::Link;
use crate::diagnostic::{Problem, text};
use crate::elf::*;
use crate::layout::assignments::Calculator;
use crate::layout::{Layout, Output};
use crate::options::Paging;
use crate::script::{Context, Formula, Name};

#[derive(Default)]
pub struct Draft {
    pub kind: u32,
    /// In the order of their load addresses.
    pub outputs: Vec<usize>,
    pub has_file_header: bool,
    pub has_program_headers: bool,
    /// These override what the sections suggest.
    pub flags: Option<u32>,
    pub load_address: Option<u64>,
    pub addresses: Option<Range<u64>>,
}

pub fn plan<'s, 'a>(
    link: &Link,
    plan: &Plan<'s, 'a>,
    calculator: &mut Calculator<'s, 'a>,
    layout: &Layout<'a>,
) -> Vec<Draft> {
    if link.options.is_partial() || layout.is_flat() {
        return Vec::new();
    }
    if !plan.script.segments.is_empty() {
        return with_attributes(layout, requested(plan, calculator, layout));
    }
    let outputs = &layout.outputs;
    let loaded: Vec<usize> = (0..outputs.len()).filter(|&index| outputs[index].is_loaded()).collect();
    let table = |kind, section: Standard| {
        let index = layout
            .index_of(section)
            .filter(|&index| outputs[index].is_loaded() && outputs[index].is_in_file())?;
        let portion = layout.portion(section)?;
        Some(Draft {
            addresses: Some(portion.address..portion.address.wrapping_add(portion.size)),
            ..Draft::new(kind, vec![index])
        })
    };
    let mut segments = Vec::new();
    if let Some(interpreter) = table(PT_INTERP, Standard::Interpreter) {
        segments
            .extend([Draft { has_program_headers: true, ..Draft::new(PT_PHDR, Vec::new()) }, interpreter]);
    }
    let mut loads = loads(link, layout, in_load_order(outputs, loaded.clone()));
    add_headers(
        link,
        layout,
        &mut loads,
        calculator.headers_size,
        plan.counts_headers || !segments.is_empty(),
    );
    // The loader wants them in the order of their addresses, wherever they are stored.
    if layout.contents.resolved.is_dynamic {
        loads.sort_by_key(|load| {
            (!load.has_file_header, load.outputs.first().map(|&first| outputs[first].address))
        });
    }
    segments.extend(loads);
    segments.extend(table(PT_DYNAMIC, Standard::Dynamic));

    let are_joined_notes = |&a: &usize, &b: &usize| {
        let (a, b) = (&outputs[a], &outputs[b]);
        (a.attributes.kind, a.alignment, align_up(a.end(), b.alignment))
            == (b.attributes.kind, b.alignment, b.address)
    };
    let notes = loaded.chunk_by(are_joined_notes).filter(|run| outputs[run[0]].attributes.kind == SHT_NOTE);
    segments.extend(notes.map(|run| Draft::new(PT_NOTE, run.to_vec())));

    let is_thread_local = |index: &usize| outputs[*index].has_flag(SHF_TLS);
    if let (Some(first), Some(last)) =
        (loaded.iter().position(is_thread_local), loaded.iter().rposition(is_thread_local))
    {
        if let Some(&stray) = loaded[first..last].iter().find(|index| !is_thread_local(index)) {
            let message =
                format!("the section {} lies between thread-local sections", text(outputs[stray].name));
            calculator.complaints.push(Problem::Conflict(message).into());
        }
        for pair in loaded[first..=last].windows(2).map(|pair| [&outputs[pair[0]], &outputs[pair[1]]]) {
            if pair[0].is_thread_bss() && pair[1].is_in_file() && pair[0].end() > pair[1].address {
                let message = format!(
                    "the zeroed thread-local section {} has to follow {}",
                    text(pair[0].name),
                    text(pair[1].name)
                );
                calculator.complaints.push(Problem::Conflict(message).into());
            }
        }
        segments.push(Draft { flags: Some(PF_R), ..Draft::new(PT_TLS, loaded[first..=last].to_vec()) });
    }
    segments.extend(loaded.iter().filter_map(|&index| {
        Some(Draft::new(PT_GNU_MBIND + outputs[index].memory_kind(&layout.contents)?, vec![index]))
    }));
    segments.extend(table(PT_GNU_PROPERTY, Standard::Properties));
    segments.extend(table(PT_GNU_EH_FRAME, Standard::FrameIndex));
    segments.extend(table(PT_ARM_EXIDX, Standard::UnwindIndex));
    if !link.options.layout.no_stack_segment {
        segments.push(Draft {
            flags: Some(layout.contents.notes.stack_flags()),
            ..Draft::new(PT_GNU_STACK, Vec::new())
        });
    }

    let data = calculator.evaluator.data_segment;
    if let Some((end, _)) = data.relro_end {
        let is_protected = |index: &usize| {
            (data.start..end).contains(&outputs[*index].address) && outputs[*index].room() > 0
        };
        let protected: Vec<usize> = loaded.into_iter().filter(is_protected).collect();
        if let Some(&first) = protected.first() {
            let addresses = Some(outputs[first].address..end);
            segments.push(Draft { flags: Some(PF_R), addresses, ..Draft::new(PT_GNU_RELRO, protected) });
        }
    }
    segments.extend((0..link.options.layout.spare_segments).map(|_| Draft::default()));
    with_attributes(layout, segments)
}

/// GNU ld adds this header even to those of `PHDRS`, and `SIZEOF_HEADERS` counts it.
fn with_attributes(layout: &Layout, mut segments: Vec<Draft>) -> Vec<Draft> {
    if let Some(section) = layout.contents.resolved.target.attribute_section()
        && let Some(kind) =
            section.segment.filter(|&kind| segments.iter().all(|segment| segment.kind != kind))
        && let Some(index) = layout.index_of(section.place).filter(|&index| layout.outputs[index].has_header)
    {
        segments.push(Draft { flags: Some(PF_R), ..Draft::new(kind, vec![index]) });
    }
    segments
}

impl Draft {
    fn new(kind: u32, outputs: Vec<usize>) -> Self {
        Self { kind, outputs, ..Self::default() }
    }
}

fn in_load_order(outputs: &[Output], mut indexes: Vec<usize>) -> Vec<usize> {
    indexes.sort_by_key(|&index| {
        let output = &outputs[index];
        (output.load_address(), output.address, output.room() > 0, !output.is_in_file() && output.room() > 0)
    });
    indexes
}

/// Sections share a segment for as long as one mapping can serve them.
fn loads(link: &Link, layout: &Layout, sorted: Vec<usize>) -> Vec<Draft> {
    let options = &link.options.layout;
    let page = options.page_sizes(layout.contents.resolved.target.page_size).0;
    let (is_paged, separates_code) =
        (options.paging == Paging::OnDemand, options.separate_code != Some(false));
    let mut loads: Vec<Draft> = Vec::new();
    let (mut last, mut flags): (Option<&Output>, u32) = (None, 0);
    for index in sorted {
        let output = &layout.outputs[index];
        let joins = last.is_some_and(|last| {
            let (start, end) = (output.load_address(), last.load_address().wrapping_add(last.room()));
            let is_zeroed = |output: &Output| !output.is_in_file() && !output.is_thread_bss();
            let changes_access = (output.has_flag(SHF_WRITE) && flags & SHF_WRITE == 0)
                || (separates_code && output.has_flag(SHF_EXECINSTR) != (flags & SHF_EXECINSTR != 0));
            let shares_a_page = is_paged && end.wrapping_sub(1) / page == start / page;
            let skips_a_page = start / page > end.div_ceil(page);
            let could_split =
                skips_a_page || (is_zeroed(last) && !is_zeroed(output)) || (is_paged && changes_access);
            last.load_offset == output.load_offset && start >= end && (shares_a_page || !could_split)
        });
        match loads.last_mut().filter(|_| joins) {
            Some(load) => load.outputs.push(index),
            // The zeroed part of the template alone is nothing to load.
            None if output.is_thread_bss() => continue,
            None => {
                loads.push(Draft::new(PT_LOAD, vec![index]));
                flags = 0;
            }
        }
        (last, flags) = (Some(output), flags | output.attributes.flags);
    }
    loads
}

/// The headers are loaded if they fit before the first section in its page, or if they are wanted and fit below it.
fn add_headers(link: &Link, layout: &Layout, loads: &mut Vec<Draft>, size: u64, are_wanted: bool) {
    let options = &link.options.layout;
    let page = options.page_sizes(layout.contents.resolved.target.page_size).0;
    let Some(first) = loads.first().map(|load| &layout.outputs[load.outputs[0]]) else { return };
    let start = first.load_address();
    if options.paging != Paging::OnDemand
        || start.min(first.address) < size
        || !(are_wanted || start % page >= size % page)
    {
        return;
    }
    let base = (start - size) / page * page;
    let separate_base =
        if (base + size - 1) / page == start / page { base.checked_sub(page) } else { Some(base) };
    if let Some(base) =
        separate_base.filter(|_| options.separate_code != Some(false) && first.has_flag(SHF_EXECINSTR))
    {
        let address = base.wrapping_sub(first.load_offset);
        loads.insert(
            0,
            Draft {
                load_address: Some(base),
                addresses: Some(address..address),
                ..Draft::new(PT_LOAD, Vec::new())
            },
        );
    }
    (loads[0].has_file_header, loads[0].has_program_headers) = (true, true);
}

/// A section that names no segment goes where the one before it went.
fn requested<'s, 'a>(
    plan: &Plan<'s, 'a>,
    calculator: &mut Calculator<'s, 'a>,
    layout: &Layout<'a>,
) -> Vec<Draft> {
    let named = |index: usize| {
        plan.drafts[index].placing.map(|placing| &placing.segments[..]).filter(|names| !names.is_empty())
    };
    let mut latest: &[Name] = (0..plan.drafts.len()).find_map(named).unwrap_or_default();
    if latest.is_empty() && layout.outputs.iter().any(Output::is_loaded) {
        calculator.complaints.push(
            Problem::Conflict("the script has PHDRS, but assigns no section to any of them".into()).into(),
        );
    }
    // The headers start the file, and segments are loaded in the order of the file.
    let loads = plan.script.segments.iter().filter(|segment| segment.kind == PT_LOAD);
    if !loads.is_sorted_by_key(|load| !load.has_file_header && !load.has_program_headers) {
        let message = "a loaded segment has FILEHDR or PHDRS, but one before it has neither";
        calculator.complaints.push(Problem::Conflict(message.into()).into());
    }
    let mut members = vec![Vec::new(); plan.script.segments.len()];
    for index in 0..plan.drafts.len() {
        latest = named(index).unwrap_or(latest);
        let (output, statement) = (&layout.outputs[index], plan.drafts[index].statement);
        let inherits = output.is_loaded() && !statement.is_some_and(|it| it.kind.is_zeroed);
        for (segment, members) in
            plan.script.segments.iter().zip(&mut members).filter(|(it, _)| latest.contains(&it.name))
        {
            // An orphan that follows a table is no part of what the table's own segment describes.
            let is_member = match (statement, named(index)) {
                (Some(_), Some(_)) => output.has_header && (output.is_loaded() || segment.kind != PT_LOAD),
                _ => inherits && segment.kind != PT_INTERP,
            };
            members.extend(is_member.then_some(index));
        }
    }
    let declared = || plan.script.segments.iter().zip(&members);
    if declared().all(|(segment, _)| segment.kind != PT_LOAD) && layout.outputs.iter().any(Output::is_loaded)
    {
        calculator
            .complaints
            .push(Problem::Conflict("PHDRS has no PT_LOAD, so nothing would be loaded".into()).into());
    }
    for (segment, _) in declared().filter(|(it, members)| {
        !matches!(it.kind, PT_LOAD | PT_PHDR)
            && (it.has_file_header || it.has_program_headers)
            && !members.is_empty()
    }) {
        let message = format!(
            "the segment {} is not loaded, and cannot have both sections and FILEHDR or PHDRS",
            text(&segment.name)
        );
        calculator.complaints.push(Problem::Conflict(message).into());
    }
    let context = Context { next: plan.script.assignments.len(), ..Context::default() };
    let mut number = |formula: &'s Option<Formula>| calculator.number(layout, context, formula.as_ref()?);
    let drafts = plan.script.segments.iter().zip(members).map(|(segment, members)| Draft {
        has_file_header: segment.has_file_header,
        has_program_headers: segment.has_program_headers,
        flags: (number(&segment.flags).map(|flags| flags as u32))
            .or((segment.kind == PT_GNU_STACK).then(|| layout.contents.notes.stack_flags())),
        load_address: number(&segment.load_address),
        ..Draft::new(segment.kind, in_load_order(&layout.outputs, members))
    });
    drafts.collect()
}
