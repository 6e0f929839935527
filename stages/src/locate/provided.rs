//! The addresses of the symbols that the linker defines, and the entry point.

use super::{Image, Location};
use crate::bind::{Provided, Traits};
use crate::classify::Standard;
use crate::context::Remarks;
use crate::diagnostic::{Diagnostic, Problem, Result, Severity, text};
use crate::elf;
use crate::ids::{NameId, Referent, Set};
use crate::layout::Output;
use crate::script::{Expression, parse_assignment};

pub fn locate_all(image: &Image) -> Result<()> {
    let mut pending = Vec::new();
    for (&name, provision) in &image.symbols.provided {
        match provision.value {
            Provided::Assignment(index) => pending.push((index, name)),
            value => {
                image.set_value(name, Some(locate_standard(image, value)), image.symbols.binding(name).traits)
            }
        }
    }
    pending.sort_unstable();

    // An assignment may use one that comes after it.
    let assignments = &image.resolved.directives.assignments;
    let mut unknown: Set<NameId> = pending.iter().map(|&(_, name)| name).collect();
    while let Some(&(first, _)) = pending.first() {
        let before = pending.len();
        for (index, name) in std::mem::take(&mut pending) {
            let expression = &assignments[index].value;
            if expression
                .symbols()
                .into_iter()
                .any(|used| image.resolved.find(used).is_some_and(|used| unknown.contains(&used)))
            {
                pending.push((index, name));
                continue;
            }
            image.set_value(name, Some(evaluate(image, expression)?), image.symbols.binding(name).traits);
            unknown.remove(&name);
        }
        if pending.len() == before {
            return Err(Problem::Conflict(format!(
                "{} is defined in terms of itself",
                text(&assignments[first].name)
            ))
            .into());
        }
    }
    Ok(())
}

fn evaluate(image: &Image, expression: &Expression) -> Result<Location> {
    let locate = |name: &[u8]| image.resolved.find(name).map(|name| image.value(name).0);
    let address = expression
        .evaluate(&mut |name| locate(name).map(|location| location.address))
        .map_err(Problem::Conflict)?;
    Ok(Location { address, ..expression.base_symbol().and_then(locate).unwrap_or(Location::absolute(0)) })
}

fn locate_standard(image: &Image, value: Provided) -> Location {
    let outputs = &image.layout.outputs;
    let start = |index: usize| Location { address: outputs[index].address, output: index as u32 };
    let end = |index: usize| start(index).plus(outputs[index].size);
    let header = Location { address: image.layout.base_address, output: 0 };
    let end_of_last = |wanted: fn(&Output) -> bool| {
        let is_loaded = |output: &Output| {
            output.has_flag(elf::SHF_ALLOC) && (output.is_in_file() || !output.has_flag(elf::SHF_TLS))
        };
        outputs
            .iter()
            .rposition(|output| is_loaded(output) && output.has_header && wanted(output))
            .map_or(header, end)
    };
    match value {
        Provided::FileHeader | Provided::Assignment(_) => header,
        Provided::Start(destination) => image.layout.index_of(destination).map_or(header, start),
        Provided::End(destination) => image.layout.index_of(destination).map_or(header, end),
        Provided::CodeEnd => end_of_last(|output| output.has_flag(elf::SHF_EXECINSTR)),
        Provided::DataEnd => {
            end_of_last(|output| output.is_in_file() && !output.has_flag(elf::SHF_X86_64_LARGE))
        }
        Provided::ImageEnd => end_of_last(|_| true),
        Provided::EmulatedTls { is_end } => {
            let offset = image.slots.emulated_tls_bounds[usize::from(is_end)];
            image.layout.index_of(Standard::Got).map_or(header, |got| start(got).plus(offset))
        }
        Provided::TlsModuleBase => {
            // In an executable, offsets in the module have been rewritten to count from the thread pointer.
            let address = if image.link.is_shared() { image.tls_start } else { image.thread_pointer };
            Location {
                address,
                ..outputs.iter().position(|output| output.has_flag(elf::SHF_TLS)).map_or(header, start)
            }
        }
    }
}

/// The entry symbol, or a number in its place, or else the start of the code.
pub fn entry(image: &Image, remarks: &Remarks) -> Result<u64> {
    if image.link.options.is_partial() {
        return Ok(0);
    }
    let asked_for = image.resolved.directives.entry(image.link);
    let symbol = asked_for.unwrap_or(b"_start");
    if let Some(name) = image
        .symbols
        .defined(&image.resolved, symbol)
        .filter(|&name| !image.value(name).1.contains(Traits::DISCARDED))
    {
        return image.address_of(Referent::Global(name));
    }
    if let Ok(Expression::Number(address)) =
        parse_assignment(&[b"entry=", symbol].concat()).map(|assignment| assignment.value)
    {
        return Ok(address);
    }
    let Some(symbol) = asked_for else { return Ok(0) };
    let address = image.start_of(Standard::Text);
    remarks.send(
        Diagnostic::from(Problem::NoEntry { symbol: text(symbol), address }).with_severity(Severity::Warning),
    );
    Ok(address)
}
