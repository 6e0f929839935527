//! The pools of merged strings and constants, as parts of their output sections.

use super::{Anchor, Contribution, WritePiece};
use crate::elf;
use crate::merge::Merged;

/// The two results of merging, by their number in [`Anchor::Pool`].
pub const CONSTANTS: usize = 0;
pub const DEBUG_STRINGS: usize = 1;

pub fn contribute(merged: &Merged, set: usize, out: &mut Vec<Contribution>) {
    let (flags, write): (u32, WritePiece) =
        if set == CONSTANTS { (elf::SHF_ALLOC, write::<CONSTANTS>) } else { (0, write::<DEBUG_STRINGS>) };
    for (number, pool) in merged.pools.iter().enumerate() {
        let sizes = pool.batches.clone().map(|batch| merged.batch_size(batch));
        out.push(Contribution {
            flags: flags | elf::SHF_MERGE | if pool.kind.is_strings { elf::SHF_STRINGS } else { 0 },
            entry_size: pool.kind.unit.into(),
            anchor: Some(Anchor::Pool { set, pool: number }),
            first_piece: pool.batches.start,
            ..Contribution::new(pool.kind.destination, 1 << pool.kind.alignment_log2, sizes, write)
        });
    }
}

fn write<const SET: usize>(
    image: &crate::locate::Image,
    batch: usize,
    out: &mut elf::Cursor,
) -> crate::diagnostic::Result<()> {
    image.merged[SET].write_batch(batch, out);
    Ok(())
}
