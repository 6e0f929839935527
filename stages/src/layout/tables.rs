//! The tables that close the file. They describe the other output sections, so they are made once those are
//! in order, however that order came about.

use super::{Contents, Output};
use crate::classify::Standard;
use crate::context::Cx;
use crate::diagnostic::{Problem, Result};
use crate::elf;
use crate::gather::Attributes;
use crate::synthetic::kept_relocations::KeptRelocations;
use crate::synthetic::section_symbols::SectionSymbols;
use crate::synthetic::{Contribution, ENTRIES_PER_PIECE, groups, section_names};

#[derive(Default)]
pub struct Tables<'a> {
    /// The number of section headers, the null one included.
    pub header_count: usize,
    /// How many of them are in each piece of their table.
    pub header_pieces: Vec<usize>,
    /// By output section: the header that its symbols name, or 0 if they are absolute. A section that has an
    /// address can borrow a neighbour's header. One that was left out of the file cannot.
    pub homes: Vec<u32>,
    pub kept_relocations: KeptRelocations<'a>,
    pub section_symbols: SectionSymbols,
}

/// Appends the tables, and numbers the section headers. `frames` is the output section that has `.eh_frame`.
pub fn close<'a>(
    cx: &Cx<'_, 'a>,
    contents: &Contents<'a>,
    outputs: &mut Vec<Output<'a>>,
    frames: Option<usize>,
) -> Result<Tables<'a>> {
    let mut tables = Tables::default();
    if cx.options.keeps_groups() {
        groups::resize_all(cx, contents, outputs)?;
    }
    if cx.options.keeps_relocations() {
        tables.section_symbols = SectionSymbols::new(cx, outputs);
        let relocations;
        (tables.kept_relocations, relocations) = KeptRelocations::plan(cx, contents, outputs, frames)?;
        outputs.push(Output { has_header: false, ..table(&relocations)? });
    }

    // A symbol's own field cannot hold a section index from the reserved range on.
    let mut count = 4;
    let needs_wide_indexes = outputs.iter().any(|output| {
        count += output.header_count();
        count >= elf::SHN_LORESERVE as usize
    });
    for contribution in
        contents.symbol_table.contributions(tables.section_symbols.count(), needs_wide_indexes)
    {
        outputs.push(table(&contribution)?);
    }

    let last = outputs.len();
    outputs.push(table(&Contribution::new(Standard::SectionNames, 1, [], section_names::write))?);
    tables.name_and_number(contents.resolved.target.format, outputs, last)?;
    Ok(tables)
}

impl Tables<'_> {
    /// Gives each output section its index and the offset of its name, and sizes `names`, which holds the names.
    pub(super) fn name_and_number(
        &mut self,
        format: elf::Format,
        outputs: &mut [Output],
        names: usize,
    ) -> Result<()> {
        let (mut index, mut count, mut plan) = (1, 1, section_names::Plan::default());
        self.header_pieces.clear();
        (self.header_count, self.homes) = (0, Vec::with_capacity(outputs.len()));
        for piece in outputs.chunks_mut(ENTRIES_PER_PIECE) {
            plan.add_piece(format, piece);
            for output in piece {
                index = if output.has_header { count as u32 } else { index };
                output.header_index = index;
                self.homes.push(if output.has_header || output.has_flag(elf::SHF_ALLOC) { index } else { 0 });
                count += output.header_count();
            }
            self.header_pieces.push(count - std::mem::replace(&mut self.header_count, count));
        }
        (outputs[names].parts, outputs[names].size) = (Default::default(), 0);
        outputs[names].add_generated(&plan.finish())?;
        u32::try_from(outputs[names].size)
            .map_err(|_| Problem::Limit("the sections' names exceed 4 GiB".into()))?;
        Ok(())
    }
}

fn table<'a>(contribution: &Contribution) -> Result<Output<'a>> {
    let (name, kind, flags) = contribution.destination.standard().map_or(("", 0, 0), Standard::header);
    let attributes = Attributes { kind, flags, entry_size: contribution.entry_size };
    let mut output =
        Output { has_header: true, ..Output::new(name.as_bytes(), contribution.destination, attributes) };
    output.add_generated(contribution)?;
    Ok(output)
}
