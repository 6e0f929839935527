//! Where the symbols that the linker defines are, and what thread-local ones count from.

use super::{Layout, Location, Output};
use crate::bind::Provided;
use crate::classify::{Destination, Standard};
use crate::elf;
use crate::synthetic::Anchor;
use crate::target::GotBase;

impl Layout<'_> {
    /// What `PT_TLS` says, or would if a script had not left it out.
    pub fn thread_local_template(&self) -> elf::ProgramHeader {
        let parts = self.outputs.iter().filter(|output| output.has_flag(elf::SHF_TLS) && output.is_loaded());
        let parts = Vec::from_iter(parts);
        let parts = || parts.iter();
        let p_vaddr = parts().map(|output| output.address).min().unwrap_or(0);
        let p_memsz = parts().map(|output| output.end().wrapping_sub(p_vaddr)).max().unwrap_or(0);
        let p_align = parts().map(|output| output.alignment).fold(1, u64::max);
        elf::ProgramHeader { p_vaddr, p_memsz, p_align, ..elf::ProgramHeader::default() }
    }

    pub fn locate_provided(&self, value: Provided) -> Location {
        let outputs = &self.outputs;
        let header = Location { address: self.base_address, output: 0 };
        let start = |index: usize| Location { address: outputs[index].address, output: index as u32 };
        let end_of_last = |wanted: fn(&Output) -> bool| {
            let last = outputs
                .iter()
                .rposition(|output| output.is_loaded() && !output.is_thread_bss() && wanted(output));
            last.map_or(header, |index| start(index).plus(outputs[index].size))
        };
        // The start of what a destination holds, and its size.
        let bounds = |destination: Destination| match self
            .portion(destination)
            .zip(self.index_of(destination))
        {
            Some((portion, index)) => (Location { address: portion.address, ..start(index) }, portion.size),
            None => (header, 0),
        };
        match value {
            Provided::FileHeader => header,
            Provided::Assignment { index, .. } => self.assigned[index],
            Provided::Start(destination) => bounds(destination).0,
            Provided::End(destination) => bounds(destination).0.plus(bounds(destination).1),
            Provided::CodeEnd => end_of_last(|output| output.has_flag(elf::SHF_EXECINSTR)),
            Provided::DataEnd => {
                end_of_last(|output| output.is_in_file() && !output.has_flag(elf::SHF_X86_64_LARGE))
            }
            Provided::ImageEnd => end_of_last(|_| true),
            Provided::Window => self.middle_of_window().unwrap_or(header),
            Provided::Routine(offset) => bounds(Standard::Routines.into()).0.plus(offset),
            Provided::EmulatedTls { is_end } => bounds(Standard::Got.into())
                .0
                .plus(self.contents.slots.emulated_tls_bounds[usize::from(is_end)]),
            Provided::TlsModuleBase => {
                outputs.iter().position(|output| output.has_flag(elf::SHF_TLS)).map_or(header, start)
            }
        }
    }

    /// The window starts with its own section. If the data ends before the window would, it takes in earlier data too.
    fn middle_of_window(&self) -> Option<Location> {
        let window = self.contents.resolved.target.window?;
        if self.contents.resolved.target.got_base == GotBase::Toc {
            return Some(self.location(*self.anchors.get(&Anchor::Toc)?).plus(window.size / 2));
        }
        let places = window.places().filter_map(|place| self.index_of(place));
        let filled: Vec<usize> = places.filter(|&index| self.outputs[index].size > 0).collect();
        let outputs = || filled.iter().map(|&index| &self.outputs[index]);
        let (first, end) = (outputs().map(|output| output.address).min()?, outputs().map(Output::end).max()?);
        let start = outputs().next()?.address.min(first.max(end.saturating_sub(window.size)));
        // It may lie outside any section.
        Some(Location::absolute(start).plus(window.size / 2))
    }
}
