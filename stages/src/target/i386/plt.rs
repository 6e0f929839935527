//! The procedure linkage table.
//!
//! A position-independent entry finds its slot through `%ebx`, which a caller of the PLT sets to the GOT's base.
//! Nothing sets it for a call through a pointer. So an entry that is a function's address, as an IFUNC's is, finds
//! its slot by itself, and the whole table then has wider entries.

use crate::elf::Cursor;
use crate::target::x86::{MOV, NO_OP, enter_loader};
use crate::target::{Plt, PltEntry, PltStyle, Unbound};

const ENDBR32: &[u8] = &[0xf3, 0x0f, 0x1e, 0xfb];
/// Operations on a memory operand, as ModRM.reg.
const PUSH: u8 = 6 << 3;
const JUMP: u8 = 4 << 3;
const PUSH_EAX: u8 = 0x50;
/// `call 1f; 1: pop %eax`
const LOAD_OWN_ADDRESS: &[u8] = &[0xe8, 0, 0, 0, 0, 0x58];
/// `pop %eax; ret`
const RESTORE_AND_GO: &[u8] = &[0x58, 0xc3];
/// `push $offset; jmp header` ends an entry.
const LAZY_PART_SIZE: u64 = 10;
const RELOCATION_SIZE: u32 = 8;

pub fn shape(style: PltStyle) -> Plt {
    let size = if is_wide(style) { 32 } else { 16 };
    let unbound = if style.is_marked {
        Unbound::Stub(write_lazy_stub)
    } else {
        Unbound::InEntry(size - LAZY_PART_SIZE)
    };
    Plt {
        header_size: size,
        entry_size: size,
        alignment: 16,
        reserved_slots: 3,
        write_header,
        write_entry,
        unbound,
        tags: &[],
    }
}

fn is_wide(style: PltStyle) -> bool {
    style.is_position_independent && style.has_addresses
}

/// Pushes the second word of `.got.plt`, and jumps through the third.
fn write_header(out: &mut Cursor, header: &PltEntry) -> Option<()> {
    if !is_wide(header.style) {
        use_slot(out, PUSH, header, header.slots + 4);
        use_slot(out, JUMP, header, header.slots + 8);
        return Some(());
    }
    // add $distance, %eax; push 4(%eax); pop 8(%esp); push 8(%eax); pop 4(%esp)
    locate(out, 3, &[0x05], header.address, header.slots);
    out.put_bytes(&[0xff, 0x70, 4, 0x8f, 0x44, 0x24, 8, 0xff, 0x70, 8, 0x8f, 0x44, 0x24, 4]);
    out.put_bytes(RESTORE_AND_GO);
    Some(())
}

fn write_entry(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    let (end, mark) =
        (entry.address + out.remaining() as u64, if entry.style.is_marked { ENDBR32 } else { &[] });
    out.put_bytes(mark);
    if is_wide(entry.style) && entry.is_address {
        // mov distance(%eax), %eax; mov %eax, 4(%esp)
        locate(out, 2, &[MOV, 0x80], entry.address + mark.len() as u64, entry.slot);
        out.put_bytes(&[0x89, 0x44, 0x24, 4]);
        out.put_bytes(RESTORE_AND_GO);
    } else {
        use_slot(out, JUMP, entry, entry.slot);
    }
    if entry.style.is_marked {
        return Some(());
    }
    out.take(out.remaining() - LAZY_PART_SIZE as usize).fill(NO_OP);
    enter_loader(out, entry, end - LAZY_PART_SIZE, entry.index * RELOCATION_SIZE)
}

fn write_lazy_stub(out: &mut Cursor, entry: &PltEntry) -> Option<()> {
    out.put_bytes(ENDBR32);
    enter_loader(out, entry, entry.address + 4, entry.index * RELOCATION_SIZE)
}

/// An operation on `offset(%ebx)`, or on the slot's own address if that is fixed.
fn use_slot(out: &mut Cursor, operation: u8, entry: &PltEntry, slot: u64) {
    let (operand, base) = if entry.style.is_position_independent { (0x83, entry.slots) } else { (0x05, 0) };
    out.put_bytes(&[0xff, operation | operand]);
    out.put((slot - base) as u32);
}

/// Code at `address` that makes room for `words` on the stack, of which the last saves `%eax`, and loads `%eax` with
/// its own address. Then comes an instruction that ends with the distance from there to `target`. No register is
/// free, since any may hold an argument.
fn locate(out: &mut Cursor, words: usize, opcode: &[u8], address: u64, target: u64) {
    out.take(words).fill(PUSH_EAX);
    out.put_bytes(LOAD_OWN_ADDRESS);
    out.put_bytes(opcode);
    out.put(target.wrapping_sub(address + words as u64 + 5) as u32);
}
