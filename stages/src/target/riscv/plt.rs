//! The procedure linkage table.
//!
//! An entry leaves its own end in `t1` and what it loaded in `t3`. Before binding that is the header's address, so the
//! header can tell from the two which slot is meant.

use goblin::elf::reloc::{R_RISCV_PCREL_HI20, R_RISCV_PCREL_LO12_I};

use super::encode::{NOP, encode};
use crate::elf::Cursor;
use crate::target::{Plt, PltEntry, PltStyle, Unbound};

pub fn shape(_: PltStyle) -> Plt {
    Plt {
        header_size: 32,
        entry_size: 16,
        alignment: 16,
        reserved_slots: 2,
        write_header,
        write_entry,
        unbound: Unbound::Header,
        tags: &[],
    }
}

fn write_header(out: &mut Cursor, header: &PltEntry) -> Option<()> {
    let code = [
        0x0000_0397, // auipc t2, %hi(.got.plt)
        0x41c3_0333, // sub t1, t1, t3
        0x0003_be03, // ld t3, %lo(.got.plt)(t2): the loader's function
        0xfd43_0313, // addi t1, t1, -(32 + 12): the entry's offset
        0x0003_8293, // addi t0, t2, %lo(.got.plt)
        0x0013_5313, // srli t1, t1, 1: the slot's offset
        0x0082_b283, // ld t0, 8(t0): the module
        0x000e_0067, // jr t3
    ];
    write(out, &code, &[2, 4], header.slots.wrapping_sub(header.address))
}

fn write_entry(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    let code = [
        0x0000_0e17, // auipc t3, %hi(slot)
        0x000e_3e03, // ld t3, %lo(slot)(t3)
        0x000e_0367, // jalr t1, t3
        NOP,
    ];
    write(out, &code, &[1], entry.slot.wrapping_sub(entry.address))
}

/// The first instruction takes the upper part of the distance, and the `followers` the lower.
fn write(out: &mut Cursor, code: &[u32], followers: &[usize], distance: u64) -> Option<()> {
    let bytes = out.take(size_of_val(code));
    bytes.copy_from_slice(crate::elf::bytes_of(code));
    encode(R_RISCV_PCREL_HI20, bytes, distance as i64).ok()?;
    followers
        .iter()
        .try_for_each(|index| encode(R_RISCV_PCREL_LO12_I, &mut bytes[4 * index..], distance as i64).ok())
}
