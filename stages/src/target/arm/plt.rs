//! The procedure linkage table, in Arm code. Each entry leaves the address of its slot in `ip`, which tells the loader
//! what to bind.

use crate::elf::Cursor;
use crate::target::{Plt, PltEntry, PltStyle, Unbound};

const IP: u32 = 12;
const LR: u32 = 14;
const PC: u32 = 15;
/// `push {lr}`
const SAVE: u32 = 0xe52d_e004;

pub fn shape(_: PltStyle) -> Plt {
    Plt {
        header_size: 20,
        entry_size: 16,
        alignment: 4,
        reserved_slots: 3,
        write_header,
        write_entry,
        unbound: Unbound::Header,
        tags: &[],
    }
}

fn write_header(out: &mut Cursor, header: &PltEntry) -> Option<()> {
    out.put(SAVE);
    jump_through(out, LR, header.address + 4, header.slots + 8);
    Some(())
}

fn write_entry(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    jump_through(out, IP, entry.address, entry.slot);
    Some(())
}

/// Three `add`s and `ldr pc, [register, #offset]!`, which between them have room for any distance.
fn jump_through(out: &mut Cursor, register: u32, address: u64, slot: u64) {
    let distance = slot.wrapping_sub(address + 8) as u32;
    let add = |source: u32, first: u32| {
        0xe280_0000 | (source << 16) | (register << 12) | ((32 - first) << 7) | ((distance >> first) & 0xff)
    };
    let load = 0xe5b0_f000 | (register << 16) | (distance & 0xfff);
    [add(PC, 28), add(register, 20), add(register, 12), load].into_iter().for_each(|word| out.put(word));
}
