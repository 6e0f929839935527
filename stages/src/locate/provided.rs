//! The addresses of the symbols that the linker defines, and the entry point.

use super::Image;
use crate::bind::{Provided, Traits};
use crate::classify::Standard;
use crate::context::Remarks;
use crate::diagnostic::{Diagnostic, Problem, Result, Severity, text};
use crate::ids::Referent;
use crate::script::parse_number;

pub fn locate_all(image: &Image) {
    for (&name, provision) in &image.symbols.provided {
        let mut location = image.layout.locate_provided(provision.value);
        // In an executable, offsets in the module have been rewritten to count from the thread pointer.
        if provision.value == Provided::TlsModuleBase && !image.link.is_shared() {
            location.address = image.thread_pointer;
        }
        image.set_value(name, Some(location), image.symbols.binding(name).traits);
    }
}

/// The entry symbol, or a number in its place, or else the start of the code.
pub fn entry(image: &Image, remarks: &Remarks) -> Result<u64> {
    if image.link.options.is_partial() {
        return Ok(0);
    }
    let asked_for = image.resolved.directives.entry(image.link);
    let symbol = image.resolved.directives.entry.as_deref().unwrap_or(b"_start");
    if let Some(name) = image
        .symbols
        .defined(&image.resolved, symbol)
        .filter(|&name| !image.value(name).1.contains(Traits::DISCARDED))
    {
        return image.address_of(Referent::Global(name));
    }
    if let Some(address) = parse_number(symbol) {
        return Ok(address);
    }
    let Some(symbol) = asked_for else { return Ok(0) };
    let address = image.start_of(Standard::Text);
    remarks.send(
        Diagnostic::from(Problem::NoEntry { symbol: text(symbol), address }).with_severity(Severity::Warning),
    );
    Ok(address)
}
