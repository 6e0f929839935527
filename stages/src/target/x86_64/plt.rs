//! The procedure linkage table, in the shapes that debuggers and `objdump` recognise.

use crate::elf::Cursor;
use crate::target::{Plt, PltEntry};

pub const PLT: Plt =
    Plt { header_size: 16, entry_size: 16, write_header, write_entry, write_lazy_stub, lazy_offset: 6 };

const ENDBR64: &[u8] = &[0xf3, 0x0f, 0x1e, 0xfa];
const PUSH_SLOT: &[u8] = &[0xff, 0x35];
const JUMP_THROUGH_SLOT: &[u8] = &[0xff, 0x25];
const TRAP: u8 = 0xcc;

fn write_header(out: &mut Cursor, address: u64, got_plt: u64) -> Option<()> {
    relative(out, PUSH_SLOT, address, got_plt + 8)?;
    relative(out, JUMP_THROUGH_SLOT, address + 6, got_plt + 16)?;
    out.put_bytes(&[0x0f, 0x1f, 0x40, 0x00]);
    Some(())
}

fn write_entry(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    if entry.marked {
        out.put_bytes(ENDBR64);
        relative(out, JUMP_THROUGH_SLOT, entry.address + 4, entry.slot)?;
        out.put_bytes(&[0x66, 0x0f, 0x1f, 0x44, 0x00, 0x00]);
        return Some(());
    }
    relative(out, JUMP_THROUGH_SLOT, entry.address, entry.slot)?;
    enter_loader(out, entry, entry.address + 6)
}

fn write_lazy_stub(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    out.put_bytes(ENDBR64);
    enter_loader(out, entry, entry.address + 4)?;
    out.put_bytes(&[0x66, 0x90]);
    Some(())
}

/// `push $index; jmp header`, ten bytes.
fn enter_loader(out: &mut Cursor, entry: &PltEntry, address: u64) -> Option<()> {
    let Some(header) = entry.header else {
        out.put_bytes(&[TRAP; 10]);
        return Some(());
    };
    out.put(0x68u8);
    out.put(entry.index);
    relative(out, &[0xe9], address + 5, header)
}

/// An instruction at `address` that ends with the distance to `target`, if that fits.
fn relative(out: &mut Cursor, opcode: &[u8], address: u64, target: u64) -> Option<()> {
    let next = address + opcode.len() as u64 + 4;
    out.put_bytes(opcode);
    out.put(i32::try_from(target.wrapping_sub(next) as i64).ok()?);
    Some(())
}
