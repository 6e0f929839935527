//! The procedure linkage table. Each entry leaves the address of its slot in x16, which tells the loader what to bind.

use super::immediate::*;
use crate::elf::Cursor;
use crate::target::{Plt, PltEntry, PltStyle, Unbound};

const DT_AARCH64_BTI_PLT: u64 = 0x7000_0001;
const DT_AARCH64_PAC_PLT: u64 = 0x7000_0003;
/// `stp x16, x30, [sp, #-16]!`
const SAVE: u32 = 0xa9bf_7bf0;
/// `autia1716`: checks the signature of the pointer in x17, which was made with its slot's address.
const AUTHENTICATE: u32 = 0xd503_219f;

pub fn shape(style: PltStyle) -> Plt {
    let tags: &[(u64, u64)] = match (style.is_marked, style.is_signed) {
        (false, false) => &[],
        (true, false) => &[(DT_AARCH64_BTI_PLT, 0)],
        (false, true) => &[(DT_AARCH64_PAC_PLT, 0)],
        (true, true) => &[(DT_AARCH64_BTI_PLT, 0), (DT_AARCH64_PAC_PLT, 0)],
    };
    let entry_size = if tags.is_empty() { 16 } else { 24 };
    Plt {
        header_size: 32,
        entry_size,
        alignment: 16,
        reserved_slots: 3,
        write_header,
        write_entry,
        unbound: Unbound::Header,
        tags,
    }
}

fn write_header(out: &mut Cursor, header: &PltEntry) -> Option<()> {
    jump_through(out, header, &[SAVE], header.slots + 16, &[])
}

fn write_entry(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    jump_through(out, entry, &[], entry.slot, if entry.style.is_signed { &[AUTHENTICATE] } else { &[] })
}

/// Any entry may be reached indirectly, by a thunk if not by a pointer, so all are marked.
fn jump_through(out: &mut Cursor, entry: &PltEntry, first: &[u32], slot: u64, last: &[u32]) -> Option<()> {
    let mark: &[u32] = if entry.style.is_marked { &[MARK] } else { &[] };
    let [page, add] = address_into_x16(entry.address + 4 * (mark.len() + first.len()) as u64, slot)?;
    let load = Immediate::Low(3, Range::Unchecked).insert(with_registers(LDR, X17, X16), slot as i64).ok()?;
    let code = [mark, first, &[page, load, add], last, &[with_registers(BR, 0, X17)]];
    code.into_iter().flatten().for_each(|&instruction| out.put(instruction));
    Some(())
}
