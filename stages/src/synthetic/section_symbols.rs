//! A symbol for each output section, which kept relocations use to refer to what has no name.

use super::ENTRIES_PER_PIECE;
use crate::context::Cx;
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
    pub fn new(cx: &Cx, outputs: &[Output]) -> Self {
        let have_symbols =
            cx.for_each("choose section symbols", outputs.chunks(ENTRIES_PER_PIECE), |outputs| {
                let has_symbol =
                    |output: &Output| output.has_header && output.attributes.kind != elf::SHT_GROUP;
                outputs.iter().map(has_symbol).collect::<Vec<_>>()
            });
        let mut symbols = Self { outputs: Vec::new(), indexes: Vec::with_capacity(outputs.len()) };
        for (index, has_symbol) in (0..).zip(have_symbols.into_iter().flatten()) {
            symbols.outputs.extend(has_symbol.then_some(index));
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
