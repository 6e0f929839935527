//! A symbol for each output section, which kept relocations use to refer to what has no name.

use crate::elf;
use crate::layout::Output;

/// They follow the null symbol.
#[derive(Default)]
pub struct SectionSymbols {
    /// The output section of each.
    pub outputs: Vec<u32>,
    /// By output section: the index of its symbol, or else of the one before it.
    indexes: Vec<u32>,
}

impl SectionSymbols {
    pub fn new(outputs: &[Output]) -> Self {
        let mut symbols = Self::default();
        for (index, output) in (0..).zip(outputs) {
            if output.has_header && output.attributes.kind != elf::SHT_GROUP {
                symbols.outputs.push(index);
            }
            symbols.indexes.push(symbols.count() as u32);
        }
        symbols
    }

    pub fn count(&self) -> usize {
        self.outputs.len()
    }

    /// The index of the symbol that serves an output section, and the section that it belongs to.
    #[inline]
    pub fn of(&self, output: u32) -> Option<(u32, usize)> {
        let index = *self.indexes.get(output as usize)?;
        Some((index, *self.outputs.get((index as usize).checked_sub(1)?)? as usize))
    }
}
