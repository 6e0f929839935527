//! The instruction rewrites that the psABI allows once the linker knows where a symbol is.

use super::x86::*;
use super::*;
use crate::elf::RelocationInfo;

const REX2: u8 = 0xd5;
/// `mov %fs:0, %rax`
const LOAD_THREAD_POINTER: &[u8] = &[0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0];

#[inline]
pub fn can_bypass_got(code: &[u8], relocation: &Rela) -> bool {
    let before = code.get(..relocation.r_offset as usize).unwrap_or_default();
    // Any other addend reads only a part of the slot.
    relocation.r_addend == FIELD_BIAS
        && match (relocation.kind(), before) {
            // Some assemblers use these types after APX's two-byte prefix too, whose second byte can look like a REX
            // prefix. Nothing tells which it is, and a load from the GOT is right for both.
            (R_X86_64_GOTTPOFF | R_X86_64_GOTPC32_TLSDESC, [.., REX2, _, _, _]) => false,
            (R_X86_64_GOTPC32_TLSDESC | R_X86_64_CODE_4_GOTPC32_TLSDESC, _) => true,
            (R_X86_64_GOTTPOFF, [.., 0x48 | 0x4c, MOV | ADD, modrm]) => has_no_register(*modrm),
            (R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX | R_X86_64_CODE_4_GOTPCRELX, [.., MOV, modrm]) => {
                has_no_register(*modrm)
            }
            (R_X86_64_GOTPCRELX, [.., 0xff, 0x15 | 0x25]) => true,
            _ => false,
        }
}

#[inline]
pub fn bypass_got(code: &mut [u8], offset: usize) -> Option<Patch> {
    let opcode = code.get_mut(..offset)?.last_chunk_mut()?;
    *opcode = match *opcode {
        [0xff, modrm] => direct_branch(modrm),
        [_, modrm] => [LEA, modrm],
    };
    Some(Patch { offset, kind: R_X86_64_PC32, addend: FIELD_BIAS })
}

pub fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
    let field_at = |offset| match to {
        TlsModel::LocalExec => {
            Patch { offset, kind: R_X86_64_TPOFF32, addend: relocation.r_addend.wrapping_sub(FIELD_BIAS) }
        }
        TlsModel::InitialExec => Patch { offset, kind: R_X86_64_GOTTPOFF, addend: relocation.r_addend },
    };
    match relocation.kind() {
        R_X86_64_TLSGD => {
            // lea offset(%rax), %rax, or add slot(%rip), %rax
            let add: &[u8] = if to == TlsModel::LocalExec { &[0x48, LEA, 0x80] } else { &[0x48, ADD, 0x05] };
            let (start, length) = call_sequence(code, offset, true)?;
            replace(code.get_mut(start..start + length)?, &[LOAD_THREAD_POINTER, add, &[0; 4]]);
            Some(field_at(start + LOAD_THREAD_POINTER.len() + add.len()))
        }
        R_X86_64_TLSLD => {
            let (start, length) = call_sequence(code, offset, false)?;
            replace(code.get_mut(start..start + length)?, &[LOAD_THREAD_POINTER]);
            Some(Patch::NONE)
        }
        R_X86_64_TLSDESC_CALL => remove_descriptor_call(code, offset).map(|()| Patch::NONE),
        kind => {
            let [prefix, opcode, modrm] = code.get_mut(..offset)?.last_chunk_mut()?;
            let is_descriptor = kind != R_X86_64_GOTTPOFF;
            if !has_no_register(*modrm) || (is_descriptor && *opcode != LEA) {
                return None;
            }
            if to == TlsModel::InitialExec {
                *opcode = MOV;
            } else {
                // The register moves to another field, and its high bits in the prefix move with it.
                let high_bits = if kind == R_X86_64_CODE_4_GOTPC32_TLSDESC { 0x44 } else { 0x04 };
                *prefix = (*prefix & !high_bits) | ((*prefix & high_bits) >> 2);
                make_immediate(opcode, modrm);
            }
            Some(field_at(offset))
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
