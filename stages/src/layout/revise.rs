//! Changes to the end of the file after addresses have been given out. What lies there is not loaded, so it can
//! grow, shrink or go without moving anything that is.

use super::segments::place_in_file;
use super::{Layout, Output};
use crate::classify::{Destination, Standard};
use crate::diagnostic::Result;
use crate::elf::align_up;
use crate::gather::Attributes;

impl Layout<'_> {
    /// Where the sections that are not loaded can start. A script may list them among the others, but in the file
    /// they come last.
    pub fn unloaded_offset(&self) -> u64 {
        let present = || self.outputs.iter().filter(|output| output.has_header && output.is_in_file());
        let first = present().filter(|output| !output.is_loaded()).map(|output| output.offset).min();
        let ends = present().filter(|output| output.is_loaded()).map(|output| output.offset + output.size);
        ends.chain(first).max().unwrap_or(0)
    }

    /// Adds an empty section, and returns its index.
    pub fn append(&mut self, section: Standard, alignment: u64) -> usize {
        let ((name, kind, flags), destination) = (section.header(), Destination::from(section));
        let output = Output::new(name.as_bytes(), destination, Attributes { kind, flags, entry_size: 0 });
        self.by_destination[destination.index()] = Some(self.outputs.len() as u32);
        self.outputs.push(Output { alignment, has_header: true, ..output });
        self.outputs.len() - 1
    }

    /// Names, numbers and places the sections that are not loaded once more, from the offset `start`.
    pub fn reflow(&mut self, start: u64) -> Result<()> {
        let names = self.index_of(Standard::SectionNames).expect("every file has them");
        self.tables.name_and_number(self.contents.resolved.target.format, &mut self.outputs, names)?;
        let unloaded = self
            .outputs
            .chunk_by_mut(|a, b| a.is_loaded() == b.is_loaded())
            .filter(|run| !run[0].is_loaded());
        self.section_headers_offset = align_up(unloaded.fold(start, |end, run| place_in_file(run, end)), 8);
        Ok(())
    }
}

impl Output<'_> {
    /// Leaves the section out of the file.
    pub fn omit(&mut self) {
        (self.has_header, self.size) = (false, 0);
        self.parts.clear();
    }
}
