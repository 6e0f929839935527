//! The order of the output sections: by what the loader has to do with them, so that few segments suffice.

use super::Output;
use crate::classify::{Destination, Sections, Standard};
use crate::elf::*;
use crate::options::Options;

/// Empty sections lead their class: at the end of a segment, tools would take them to be outside it.
pub fn key(output: &Output, sections: &Sections, options: &Options) -> (Class, bool, u64) {
    // Small data ends its class and small zeroed data starts the next, so that one register reaches both.
    let rank = if output.destination == Standard::SmallData.into() {
        u64::MAX
    } else {
        sections.rank(output.destination)
    };
    (Class::of(output, options), !is_empty(output), rank)
}

/// An object keeps the order of its inputs, except that a group has to come before its members.
pub fn key_in_object(kind: u32, destination: Destination, sections: &Sections) -> u64 {
    let is_plain = kind != SHT_GROUP || destination.standard().is_some();
    (u64::from(is_plain) << 63) | sections.rank(destination)
}

/// An empty section is not worth a segment. If its whole class is empty, it loses its header and only gives
/// its symbols an address. So does one that is named after its inputs, as in GNU ld.
pub fn drop_stray_headers(outputs: &mut [Output], options: &Options) {
    let in_use = outputs
        .iter()
        .filter(|output| !is_empty(output))
        .fold(0u32, |bits, output| bits | (1 << Class::of(output, options) as u32));
    for output in outputs {
        let is_custom = output.destination.standard().is_none() && output.has_flag(SHF_ALLOC);
        output.has_header &= in_use & (1 << Class::of(output, options) as u32) != 0
            && !(is_custom && is_empty(output) && !options.keeps_relocations());
    }
}

fn is_empty(output: &Output) -> bool {
    let is_sized_later =
        matches!(output.destination.standard(), Some(Standard::RelroPadding | Standard::PackedRelocations));
    output.size == 0 && !is_sized_later && !output.has_flag(SHF_TLS)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Interpreter,
    /// Near the start, so that they fall in the first page, which a core dump keeps. Wider ones come first,
    /// because each alignment needs a `PT_NOTE` of its own.
    WideNote,
    Note,
    ReadOnly,
    Code,
    WritableCode,
    ThreadData,
    ThreadBss,
    /// Written by the loader and then made read-only.
    Relocated,
    RelocatedBss,
    Data,
    Bss,
    /// The large code model's sections go last, where they push nothing else out of reach.
    LargeBss,
    LargeReadOnly,
    LargeData,
    NotLoaded,
}

impl Class {
    pub fn of(output: &Output, options: &Options) -> Self {
        let standard = output.destination.standard();
        let (is_writable, is_bss) = (output.has_flag(SHF_WRITE), !output.is_in_file());
        let choose = |condition, yes, no| if condition { yes } else { no };
        if !output.has_flag(SHF_ALLOC) {
            Self::NotLoaded
        } else if output.has_flag(SHF_TLS) {
            choose(is_bss, Self::ThreadBss, Self::ThreadData)
        } else if output.has_flag(SHF_EXECINSTR) {
            choose(is_writable, Self::WritableCode, Self::Code)
        } else if output.has_flag(SHF_X86_64_LARGE) {
            choose(is_bss, Self::LargeBss, choose(is_writable, Self::LargeData, Self::LargeReadOnly))
        } else if is_writable && is_fixed_after_loading(output, options) {
            choose(is_bss, Self::RelocatedBss, Self::Relocated)
        } else if is_writable {
            choose(is_bss, Self::Bss, Self::Data)
        } else if output.attributes.kind == SHT_NOTE {
            choose(output.alignment > 4, Self::WideNote, Self::Note)
        } else {
            choose(standard == Some(Standard::Interpreter), Self::Interpreter, Self::ReadOnly)
        }
    }
}

fn is_fixed_after_loading(output: &Output, options: &Options) -> bool {
    match output.destination.standard() {
        // With lazy binding, the loader writes these slots while the program runs.
        Some(Standard::GotPlt | Standard::LinkageSlots) => options.dynamic.bind_now,
        Some(Standard::Frames) => true,
        Some(standard) => (Standard::PreinitArray..=Standard::RelroPadding).contains(&standard),
        None => output.name == b".jcr",
    }
}

/// Whether `PT_GNU_RELRO` covers the section.
pub fn is_relro(output: &Output, options: &Options) -> bool {
    !options.layout.no_relro
        && (Class::ThreadData..=Class::RelocatedBss).contains(&Class::of(output, options))
}
