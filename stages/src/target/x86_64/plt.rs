//! The procedure linkage table, in the shapes that debuggers and `objdump` recognise.

use crate::elf::Cursor;
use crate::target::x86::{enter_loader, relative};
use crate::target::{Plt, PltEntry, PltStyle, Unbound};

const ENDBR64: &[u8] = &[0xf3, 0x0f, 0x1e, 0xfa];
const PUSH_SLOT: &[u8] = &[0xff, 0x35];
const JUMP_THROUGH_SLOT: &[u8] = &[0xff, 0x25];

pub fn shape(style: PltStyle) -> Plt {
    let unbound = if style.is_marked { Unbound::Stub(write_lazy_stub) } else { Unbound::InEntry(6) };
    Plt {
        header_size: 16,
        entry_size: 16,
        alignment: 16,
        reserved_slots: 3,
        write_header,
        write_entry,
        unbound,
        tags: &[],
    }
}

fn write_header(out: &mut Cursor, header: &PltEntry) -> Option<()> {
    relative(out, PUSH_SLOT, header.address, header.slots + 8)?;
    relative(out, JUMP_THROUGH_SLOT, header.address + 6, header.slots + 16)?;
    out.put_bytes(&[0x0f, 0x1f, 0x40, 0x00]);
    Some(())
}

fn write_entry(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    if entry.style.is_marked {
        out.put_bytes(ENDBR64);
        relative(out, JUMP_THROUGH_SLOT, entry.address + 4, entry.slot)?;
        out.put_bytes(&[0x66, 0x0f, 0x1f, 0x44, 0x00, 0x00]);
        return Some(());
    }
    relative(out, JUMP_THROUGH_SLOT, entry.address, entry.slot)?;
    enter_loader(out, entry, entry.address + 6, entry.index)
}

fn write_lazy_stub(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    out.put_bytes(ENDBR64);
    enter_loader(out, entry, entry.address + 4, entry.index)?;
    out.put_bytes(&[0x66, 0x90]);
    Some(())
}
