//! The procedure linkage table. Here `.plt` is the name of the slots, and the code is in `.glink`.
//!
//! An entry has two entry points, like a function. A pointer, and a caller without a ToC, use the global one, with its
//! address in r12. The local one saves the caller's r2, and finds the slot from that.

use super::encode::*;
use crate::elf::Cursor;
use crate::target::{Plt, PltEntry, PltStyle, Unbound};

const DT_PPC64_GLINK: u64 = 0x7000_0000;
const DT_PPC64_OPT: u64 = 0x7000_0003;
/// Keeps the loader from binding a slot to a local entry point, which a caller without a ToC must not use.
const PPC64_OPT_MULTI_TOC: u64 = 2;

const HEADER_SIZE: u64 = 64;
pub const LOCAL_ENTRY: u64 = 12;
const R11: u32 = 11;

pub fn shape(_: PltStyle) -> Plt {
    Plt {
        header_size: HEADER_SIZE,
        entry_size: 32,
        alignment: 16,
        reserved_slots: 2,
        write_header,
        write_entry,
        unbound: Unbound::Ladder { write: write_rung, size: 4, tag: (DT_PPC64_GLINK, HEADER_SIZE - 32) },
        tags: &[(DT_PPC64_OPT, PPC64_OPT_MULTI_TOC)],
    }
}

/// The rung that jumped here is in r12. The loader wants its number in r0, and the second slot in r11.
fn write_header(out: &mut Cursor, header: &PltEntry) -> Option<()> {
    const MFLR_R11: u32 = 0x7d68_02a6;
    /// `sub r12, r12, r11`
    const SUBTRACT: u32 = 0x7d8b_6050;
    /// `srdi r0, r0, 2`
    const DIVIDE: u32 = 0x7800_f082;
    let number = [SUBTRACT, instruction(ADDI, 0, R12, 8 - HEADER_SIZE as i64), DIVIDE];
    let slots = reach(ADDI, R11, R11, header.slots.wrapping_sub(header.address + 8))?;
    let enter = [instruction(LD, R12, R11, 0), instruction(LD, R11, R11, 8), MTCTR_R12, BCTR];
    put_all(out, &[&[MFLR_R0, READ_PC, MFLR_R11, MTLR_R0], &number, &slots, &enter]);
    Some(())
}

fn write_rung(out: &mut Cursor, rung: &PltEntry) -> Option<()> {
    let bytes = out.take(4);
    replace(bytes, 0, B)?;
    Bits::Branch(26).store(bytes, rung.header?.wrapping_sub(rung.address) as i64).ok()
}

fn write_entry(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    let global = reach(LD, R12, R12, entry.slot.wrapping_sub(entry.address))?;
    let local = reach(LD, R12, TOC, entry.slot.wrapping_sub(entry.got_base))?;
    put_all(out, &[&global, &[B | 16, SAVE_TOC], &local, &[MTCTR_R12, BCTR]]);
    Some(())
}
