//! What i386 and x86-64 have in common.

use super::{PltEntry, PropertyRule};
use crate::elf::{Cursor, Rela};

pub const MOV: u8 = 0x8b;
pub const LEA: u8 = 0x8d;
pub const ADD: u8 = 0x03;
pub const NO_OP: u8 = 0x90;
/// A displacement counts from the end of its own four bytes, which the assembler puts in the addend.
pub const FIELD_BIAS: i64 = -4;
pub const PROTECTION_PROPERTY: u32 = 0xc000_0002;
/// Marks that old compilers left for collecting unused virtual functions.
pub const GNU_VTINHERIT: u32 = 250;
pub const GNU_VTENTRY: u32 = 251;

/// The executable's variables lie just below the thread pointer.
pub fn thread_pointer(start: u64, size: u64, alignment: u64) -> u64 {
    start.wrapping_add(size.next_multiple_of(alignment))
}

pub fn property_rule(property: u32) -> Option<PropertyRule> {
    match property {
        0xc000_0002..=0xc000_7fff => Some(PropertyRule::All),
        0xc000_8000..=0xc000_ffff => Some(PropertyRule::Any),
        0xc001_0000..=0xc001_7fff => Some(PropertyRule::AnyIfComplete),
        _ => None,
    }
}

/// Whether the relocated field is the 32-bit operand of `call`, `jmp` or a conditional jump.
pub fn is_branch(code: &[u8], relocation: &Rela) -> bool {
    relocation.r_addend == FIELD_BIAS
        && matches!(
            code.get(..relocation.r_offset as usize),
            Some([.., 0xe8 | 0xe9] | [.., 0x0f, 0x80..=0x8f])
        )
}

/// Whether a memory operand is a bare displacement: an address on i386, and a distance from `%rip` on x86-64.
pub fn has_no_register(modrm: u8) -> bool {
    modrm & 0xc7 == 0x05
}

/// Gives a `mov` or an `add` an immediate operand in place of its memory operand. The register moves from
/// ModRM.reg to ModRM.rm.
pub fn make_immediate(opcode: &mut u8, modrm: &mut u8) {
    *opcode = if *opcode == ADD { 0x81 } else { 0xc7 };
    *modrm = 0xc0 | ((*modrm >> 3) & 7);
}

/// `call *slot` becomes `addr32 call symbol`, and `jmp *slot` becomes `nop; jmp symbol`.
#[inline]
pub fn direct_branch(modrm: u8) -> [u8; 2] {
    if modrm & 0x38 == 0x10 { [0x67, 0xe8] } else { [NO_OP, 0xe9] }
}

/// Turns the call through a TLS descriptor into a no-op.
pub fn remove_descriptor_call(code: &mut [u8], offset: usize) -> Option<()> {
    *code.get_mut(offset..)?.first_chunk_mut().filter(|call| **call == [0xff, 0x10])? = [0x66, NO_OP];
    Some(())
}

/// Overwrites `code` with `instructions`, and the rest of it with no-ops.
pub fn replace(code: &mut [u8], instructions: &[&[u8]]) {
    let mut out = Cursor::new(code);
    instructions.iter().for_each(|instruction| out.put_bytes(instruction));
    while out.remaining() > 0 {
        // Operand-size prefixes stretch a no-op.
        let no_op = out.take(out.remaining().min(4));
        no_op.fill(0x66);
        no_op[no_op.len() - 1] = NO_OP;
    }
}

/// `push $argument; jmp header` at `address`, if the entry can be bound lazily.
pub fn enter_loader(out: &mut Cursor, entry: &PltEntry, address: u64, argument: u32) -> Option<()> {
    let Some(header) = entry.header else { return Some(()) };
    out.put(0x68u8);
    out.put(argument);
    relative(out, &[0xe9], address + 5, header)
}

/// An instruction at `address` that ends with the distance to `target`, if that fits.
pub fn relative(out: &mut Cursor, opcode: &[u8], address: u64, target: u64) -> Option<()> {
    let next = address + opcode.len() as u64 + 4;
    out.put_bytes(opcode);
    out.put(i32::try_from(target.wrapping_sub(next) as i64).ok()?);
    Some(())
}

/// By length. The longer ones came with the Pentium Pro.
pub const NOPS: [&[u8]; 10] = [
    &[NO_OP],
    &[0x66, NO_OP],
    &[0x0f, 0x1f, 0],
    &[0x0f, 0x1f, 0x40, 0],
    &[0x0f, 0x1f, 0x44, 0, 0],
    &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
    &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
    &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    &[0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    &[0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];
