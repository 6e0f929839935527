//! Changes to the end of the file after addresses have been given out. What lies there is not loaded, so it can
//! grow, shrink or go without moving anything that is.

use super::segments::place_in_file;
use super::{Layout, Output, tables};
use crate::classify::{Destination, Standard};
use crate::diagnostic::Result;
use crate::elf::{self, align_up};
use crate::gather::Attributes;

impl Layout<'_> {
    /// The first of the output sections that follow all the loaded ones.
    pub fn first_unloaded(&self) -> usize {
        self.outputs.iter().rposition(|output| output.has_flag(elf::SHF_ALLOC)).map_or(0, |last| last + 1)
    }

    /// Where those start in the file. There is always one: the names of the sections.
    pub fn unloaded_offset(&self) -> u64 {
        self.outputs[self.first_unloaded()].offset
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
        let (names, first) =
            (self.index_of(Standard::SectionNames).expect("every file has them"), self.first_unloaded());
        self.tables.header_count =
            tables::name_and_number(self.contents.resolved.target.format, &mut self.outputs, names)?;
        self.section_headers_offset = align_up(place_in_file(&mut self.outputs[first..], start), 8);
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
