//! Dynamic relocations for the absolute addresses in `.eh_frame`.
//!
//! Compilers give addresses there as distances, unless the code is not position-independent. Where an absolute one
//! is left for the loader, the section becomes relocated data. The scan finds such pointers, but which of their
//! records reach the output, and where, is known only once the section is planned.

use super::Contribution;
use crate::classify::Standard;
use crate::diagnostic::Result;
use crate::elf::{self, Cursor, Rela, RelocationInfo};
use crate::ids::Referent;
use crate::layout::Contents;
use crate::locate::Image;
use crate::mark::FramePointer;
use crate::relocate::Relocator;

pub fn contribute(contents: &Contents, out: &mut Vec<Contribution>) {
    if contents.live.demands.frame_pointers.is_empty() {
        return;
    }
    let format = contents.resolved.target.format;
    let counts = (0..contents.frames.piece_count()).map(|piece| pointers(contents, piece).count());
    let table = Contribution::of_entries(
        Standard::relocations(format),
        format.word_size(),
        format.size::<Rela>(),
        counts,
        write,
    );
    out.push(table.linked_to(Standard::DynamicSymbols, 0));
}

/// The pointers in a piece of `.eh_frame`, each with its relocation and its offset in the output.
fn pointers<'r>(contents: &'r Contents, piece: usize) -> impl Iterator<Item = (&'r FramePointer, Rela, u64)> {
    let found = &contents.live.demands.frame_pointers;
    contents.frames.records(piece, &contents.sections, &contents.live).flat_map(
        move |(table, record, start)| {
            table.relocations(record).iter().map(|entry| entry.get()).filter_map(move |entry| {
                let index = found
                    .binary_search_by_key(&(table.section, entry.r_offset), FramePointer::position)
                    .ok()?;
                Some((&found[index], entry, start + entry.r_offset - u64::from(record.offset)))
            })
        },
    )
}

fn write(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    for (pointer, entry, offset) in pointers(image, piece) {
        let (kind, symbol, base) = match pointer.name {
            Some(name) => (entry.kind(), image.dynamic.symbols.index(Referent::Global(name)), 0),
            None => (
                image.resolved.target.dynamic.relative,
                0,
                Relocator::new(image, pointer.section).address_of(&entry)?,
            ),
        };
        let place = image.start_of(Standard::Frames) + offset;
        image.format().put(out, elf::rela(place, kind, symbol, base.wrapping_add_signed(entry.r_addend)));
    }
    Ok(())
}
