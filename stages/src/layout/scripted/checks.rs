//! What a script can get wrong without any one statement being at fault.

use crate::bind::Provided;
use crate::context::Link;
use crate::diagnostic::{Diagnostic, Problem, text};
use crate::elf;
use crate::layout::{Layout, Output};

/// Sections must lie in the address space, and must not overlap unless they are overlays.
pub fn check_addresses(link: &Link, layout: &Layout, complaints: &mut Vec<Diagnostic>) {
    if link.options.is_partial() {
        return;
    }
    let highest = u64::MAX >> (64 - 8 * layout.contents.resolved.target.format.word_size());
    let mut outputs: Vec<&Output> =
        layout.outputs.iter().filter(|output| output.is_loaded() && output.room() > 0).collect();
    let fits = |start: u64, size: u64| start.checked_add(size - 1).is_some_and(|last| last <= highest);
    for output in outputs
        .iter()
        .filter(|it| !fits(it.address, it.size) || (it.is_in_file() && !fits(it.load_address(), it.size)))
    {
        complaints.push(
            Problem::Limit(format!("the section {} does not fit in the address space", text(output.name)))
                .into(),
        );
    }
    if !complaints.is_empty() {
        return;
    }

    outputs.sort_by_key(|output| output.address);
    // Sections that start at one address are taken to be meant as overlays.
    if !link.options.layout.no_overlap_check
        && !outputs.windows(2).any(|pair| pair[0].address == pair[1].address)
    {
        complaints.extend(overlaps(&outputs, "address", |output| output.address));
    }
    if complaints.is_empty() && (layout.is_flat() || !link.options.layout.no_overlap_check) {
        outputs.retain(|output| output.is_in_file());
        outputs.sort_by_key(|output| output.load_address());
        complaints.extend(overlaps(&outputs, "load address", Output::load_address));
    }
}

fn overlaps<'a>(sorted: &[&Output<'a>], by: &'static str, start: fn(&Output<'a>) -> u64) -> Vec<Diagnostic> {
    let describe = |output: &Output<'a>| {
        format!("{} [{:#x}, {:#x}]", text(output.name), start(output), start(output) + (output.size - 1))
    };
    let pairs = sorted.windows(2).filter(|pair| start(pair[1]) - start(pair[0]) < pair[0].size);
    pairs
        .map(|pair| Problem::Overlap { by, section: describe(pair[1]), earlier: describe(pair[0]) }.into())
        .collect()
}

/// What the code expects of the program headers.
pub fn check_headers(layout: &Layout, complaints: &mut Vec<Diagnostic>) {
    let has = |wanted: &dyn Fn(&elf::ProgramHeader) -> bool| {
        layout.segments.iter().any(|segment| wanted(&segment.header))
    };
    let symbols = &layout.contents.symbols;
    let needs_header = symbols
        .provided
        .iter()
        .any(|(&name, it)| it.value == Provided::FileHeader && symbols.is_strongly_referenced(name));
    if needs_header
        && !has(&|header| header.p_type == elf::PT_LOAD && header.p_offset == 0 && header.p_filesz > 0)
    {
        let problem = Diagnostic::from(Problem::UndefinedSymbol("__ehdr_start".into()));
        complaints.push(problem.with_note("the script does not load the file's header"));
    }
    if layout.segments.len() >= u16::MAX.into() {
        complaints.push(Problem::Limit("more than 65534 segments".into()).into());
    }
}
