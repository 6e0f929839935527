//! The instruction rewrites that the psABI allows once the linker knows where a symbol is.

use super::*;
use crate::elf::RelocationInfo;

const MOV: u8 = 0x8b;
const LEA: u8 = 0x8d;
const ADD: u8 = 0x03;
/// `mov %fs:0, %rax`
const LOAD_THREAD_POINTER: &[u8] = &[0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0];
/// A displacement counts from the end of its own four bytes, which the assembler puts in the addend.
const FIELD_BIAS: i64 = -4;

#[inline]
pub fn can_bypass_got(code: &[u8], relocation: &Rela) -> bool {
    let before = code.get(..relocation.r_offset as usize).unwrap_or_default();
    // Any other addend reads only a part of the slot.
    relocation.r_addend == FIELD_BIAS
        && match (relocation.kind(), before) {
            (R_X86_64_GOTTPOFF, [.., 0x48 | 0x4c, MOV | ADD, modrm]) => is_rip_relative(*modrm),
            (R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX | R_X86_64_CODE_4_GOTPCRELX, [.., MOV, modrm]) => {
                is_rip_relative(*modrm)
            }
            (R_X86_64_GOTPCRELX, [.., 0xff, 0x15 | 0x25]) => true,
            _ => false,
        }
}

#[inline]
pub fn bypass_got(code: &mut [u8], offset: usize) -> Option<()> {
    let opcode = code.get_mut(..offset)?.last_chunk_mut()?;
    match *opcode {
        // call *slot(%rip) becomes addr32 call symbol, and jmp *slot(%rip) becomes nop; jmp symbol.
        [0xff, 0x15] => *opcode = [0x67, 0xe8],
        [0xff, _] => *opcode = [0x90, 0xe9],
        _ => opcode[0] = LEA,
    }
    Some(())
}

pub fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
    let addend = relocation.r_addend.wrapping_sub(if to == TlsModel::LocalExec { FIELD_BIAS } else { 0 });
    let field_at = |offset| Some(Patch { offset, field: Field::Signed32, addend });
    let no_field = Some(Patch { offset, field: Field::None, addend: 0 });
    match relocation.kind() {
        R_X86_64_TLSGD => {
            // lea offset(%rax), %rax, or add slot(%rip), %rax
            let add: &[u8] = if to == TlsModel::LocalExec { &[0x48, LEA, 0x80] } else { &[0x48, ADD, 0x05] };
            let (start, length) = call_sequence(code, offset, true)?;
            replace(code.get_mut(start..start + length)?, &[LOAD_THREAD_POINTER, add, &[0; 4]]);
            field_at(start + LOAD_THREAD_POINTER.len() + add.len())
        }
        R_X86_64_TLSLD => {
            let (start, length) = call_sequence(code, offset, false)?;
            replace(code.get_mut(start..start + length)?, &[LOAD_THREAD_POINTER]);
            no_field
        }
        R_X86_64_TLSDESC_CALL => {
            let call = code.get_mut(offset..)?.first_chunk_mut().filter(|call| **call == [0xff, 0x10])?;
            *call = [0x66, 0x90];
            no_field
        }
        kind => {
            let [prefix, opcode, modrm] = code.get_mut(..offset)?.last_chunk_mut()?;
            let is_descriptor = kind != R_X86_64_GOTTPOFF;
            if !is_rip_relative(*modrm) || (is_descriptor && *opcode != LEA) {
                return None;
            }
            if to == TlsModel::InitialExec {
                *opcode = MOV;
            } else {
                // With an immediate operand the register moves from ModRM.reg to ModRM.rm, and its high bits
                // in the prefix move with it.
                let high_bits = if kind == R_X86_64_CODE_4_GOTPC32_TLSDESC { 0x44 } else { 0x04 };
                *prefix = (*prefix & !high_bits) | ((*prefix & high_bits) >> 2);
                *opcode = if *opcode == ADD { 0x81 } else { 0xc7 };
                *modrm = 0xc0 | ((*modrm >> 3) & 7);
            }
            field_at(offset)
        }
    }
}

/// The start and length of `lea argument(%rip), %rdi` and the call of `__tls_get_addr` after it. The call is
/// direct, through the GOT (`-fno-plt`), or through a register (`-mcmodel=large`). The general-dynamic form
/// is `padded` with prefixes to leave room for the rewrite.
fn call_sequence(code: &[u8], offset: usize, padded: bool) -> Option<(usize, usize)> {
    let (before, after) = (code.get(..offset)?.strip_suffix(&[0x48, LEA, 0x3d])?, code.get(offset + 4..)?);
    match (padded, before, after) {
        (_, _, [0x48, 0xb8, _, _, _, _, _, _, _, _, 0x48 | 0x4c, 0x01, _, 0xff, 0xd0, ..]) => {
            Some((offset - 3, 22))
        }
        (
            true,
            [.., 0x66],
            [0x66, 0x66, 0x48, 0xe8, ..] | [0x66, 0x48, 0xff, 0x15, ..] | [0x66, 0x48, 0x67, 0xe8, ..],
        ) => Some((offset - 4, 16)),
        (false, _, [0xe8, ..]) => Some((offset - 3, 12)),
        (false, _, [0xff, 0x15, ..] | [0x67, 0xe8, ..]) => Some((offset - 3, 13)),
        _ => None,
    }
}

/// Overwrites `code` with `instructions`, and the rest of it with no-ops.
fn replace(code: &mut [u8], instructions: &[&[u8]]) {
    let mut out = crate::elf::Cursor::new(code);
    instructions.iter().for_each(|instruction| out.put_bytes(instruction));
    while out.remaining() > 0 {
        // Operand-size prefixes stretch a no-op.
        let no_op = out.take(out.remaining().min(4));
        no_op.fill(0x66);
        no_op[no_op.len() - 1] = 0x90;
    }
}

fn is_rip_relative(modrm: u8) -> bool {
    modrm & 0xc7 == 0x05
}
