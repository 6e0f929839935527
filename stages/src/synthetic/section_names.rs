//! `.shstrtab`: the names of the output sections. `.rela.text` ends in `.text`, so the two share their bytes.

use super::{Contribution, entries_of};
use crate::classify::Standard;
use crate::diagnostic::Result;
use crate::elf::{Cursor, Format};
use crate::layout::Output;
use crate::locate::Image;

/// A NUL goes before each name, and one after the last.
#[derive(Default)]
pub struct Plan {
    sizes: Vec<u64>,
    end: usize,
}

impl Plan {
    /// Gives each of the next [`ENTRIES_PER_PIECE`](super::ENTRIES_PER_PIECE) output sections the offset of its name.
    pub fn add_piece(&mut self, format: Format, outputs: &mut [Output]) {
        let start = self.end;
        for output in outputs.iter_mut().filter(|output| output.has_header) {
            self.end += 1 + prefix(format, output).len();
            output.name_offset = self.end as u32;
            self.end += output.name.len();
        }
        self.sizes.push((self.end - start) as u64);
    }

    pub fn finish(mut self) -> Contribution {
        self.sizes.last_mut().into_iter().for_each(|size| *size += 1);
        Contribution::new(Standard::SectionNames, 1, self.sizes, write)
    }
}

/// What goes before an output section's name to make that of its relocation section.
pub fn prefix(format: Format, output: &Output) -> &'static [u8] {
    match (output.has_relocations(), format.has_addends) {
        (false, _) => b"",
        (true, false) => b".rel",
        (true, true) => b".rela",
    }
}

pub fn write(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let outputs = &image.layout.outputs;
    let range = entries_of(piece, outputs.len());
    for output in outputs[range.clone()].iter().filter(|output| output.has_header) {
        [b"\0", prefix(image.format(), output), output.name].into_iter().for_each(|part| out.put_bytes(part));
    }
    if range.end == outputs.len() {
        out.put(0u8);
    }
    Ok(())
}
