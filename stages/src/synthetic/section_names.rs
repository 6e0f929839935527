//! `.shstrtab`: the names of the output sections. `.rela.text` ends in `.text`, so the two share their bytes.

use super::{Contribution, ENTRIES_PER_PIECE, entries_of};
use crate::classify::Standard;
use crate::diagnostic::Result;
use crate::elf::{Cursor, Format};
use crate::layout::Output;
use crate::locate::Image;

/// Gives each output section the offset of its name. A NUL goes before each name, and one after the last.
pub fn plan(format: Format, outputs: &mut [Output]) -> Contribution {
    let (mut sizes, mut end) = (Vec::new(), 0);
    for outputs in outputs.chunks_mut(ENTRIES_PER_PIECE) {
        let start = end;
        for output in outputs.iter_mut().filter(|output| output.has_header) {
            end += 1 + prefix(format, output).len();
            output.name_offset = end as u32;
            end += output.name.len();
        }
        sizes.push((end - start) as u64);
    }
    sizes.last_mut().into_iter().for_each(|size| *size += 1);
    Contribution::new(Standard::SectionNames, 1, sizes, write)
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
