//! The instruction rewrites that the psABI allows once the linker knows where a symbol is.

use super::x86::*;
use super::*;

/// `mov %gs:0, %eax`
const LOAD_THREAD_POINTER: &[u8] = &[0x65, 0xa1, 0, 0, 0, 0];
/// The short forms of `mov address, %eax` and `mov $value, %eax`.
const LOAD_EAX: u8 = 0xa1;
const SET_EAX: u8 = 0xb8;
const EBX: u8 = 3;

/// Whether the field that follows is the whole address of a slot, or is added to the GOT's base. `lea` only ever
/// wants the slot's offset.
#[inline]
pub fn base_of_slot(before: &[u8]) -> Base {
    let has_index = |modrm: u8| modrm & 0xc7 == 0x84;
    match *before {
        [.., opcode, modrm] if has_no_register(modrm) && opcode != LEA && !has_index(opcode) => Base::Zero,
        _ => Base::Got,
    }
}

#[inline]
pub fn can_bypass_got(code: &[u8], relocation: &Rela) -> bool {
    let before = code.get(..relocation.r_offset as usize).unwrap_or_default();
    let is_plain = |modrm| has_no_register(modrm) || base_register(modrm).is_some();
    relocation.r_addend == 0
        && match (relocation.kind(), before) {
            (R_386_TLS_IE, [.., LOAD_EAX]) => true,
            (R_386_TLS_IE | R_386_TLS_GOTIE, &[.., MOV | ADD, modrm]) | (R_386_GOT32X, &[.., MOV, modrm]) => {
                is_plain(modrm)
            }
            (R_386_GOT32X, &[.., 0xff, modrm]) => is_plain(modrm) && matches!(modrm & 0x38, 0x10 | 0x20),
            _ => false,
        }
}

#[inline]
pub fn bypass_got(code: &mut [u8], offset: usize) -> Option<Patch> {
    let [opcode, modrm] = code.get_mut(..offset)?.last_chunk_mut()?;
    let (kind, addend) = if *opcode != MOV {
        [*opcode, *modrm] = direct_branch(*modrm);
        (R_386_PC32, FIELD_BIAS)
    } else if has_no_register(*modrm) {
        make_immediate(opcode, modrm);
        (R_386_32, 0)
    } else {
        *opcode = LEA;
        (R_386_GOTOFF, 0)
    };
    Some(Patch { offset, kind, addend })
}

pub fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
    let is_local = to == TlsModel::LocalExec;
    let kind = if is_local { R_386_TLS_LE } else { R_386_TLS_GOTIE };
    let field_at = |offset| Some(Patch { offset, kind, addend: relocation.r_addend });
    match (relocation.kind(), code.get_mut(..offset)?) {
        (R_386_TLS_GD, _) => {
            let (start, length, got) = call_sequence(code, offset, true)?;
            // lea offset(%eax), %eax, or add slot(%got), %eax
            let add = if is_local { [LEA, 0x80] } else { [ADD, 0x80 | got] };
            replace(code.get_mut(start..start + length)?, &[LOAD_THREAD_POINTER, &add, &[0; 4]]);
            field_at(start + LOAD_THREAD_POINTER.len() + add.len())
        }
        (R_386_TLS_LDM, _) => {
            let (start, length, _) = call_sequence(code, offset, false)?;
            replace(code.get_mut(start..start + length)?, &[LOAD_THREAD_POINTER]);
            Some(Patch::NONE)
        }
        (R_386_TLS_DESC_CALL, _) => remove_descriptor_call(code, offset).map(|()| Patch::NONE),
        (R_386_TLS_IE, [.., opcode @ LOAD_EAX]) => {
            *opcode = SET_EAX;
            field_at(offset)
        }
        (R_386_TLS_GOTDESC, [.., opcode, modrm]) if *opcode != LEA || base_register(*modrm).is_none() => None,
        (_, [.., opcode, modrm]) => {
            if is_local {
                make_immediate(opcode, modrm)
            } else {
                *opcode = MOV
            }
            field_at(offset)
        }
        _ => None,
    }
}

/// The start and length of `lea argument(%got), %eax` and the call of `___tls_get_addr` after it, and the register
/// that holds the GOT's base. The general-dynamic form is `padded` to leave room for the rewrite.
fn call_sequence(code: &[u8], offset: usize, padded: bool) -> Option<(usize, usize, u8)> {
    let (before, after) = (code.get(..offset)?, code.get(offset + 4..)?);
    match (before, after) {
        ([.., LEA, 0x04, 0x1d], [0xe8, ..]) => Some((offset - 3, 12, EBX)),
        (&[.., LEA, modrm], _) if modrm & 0x38 == 0 => {
            let length = match after {
                [0xe8, ..] if !padded => 11,
                [0xe8, _, _, _, _, NO_OP, ..] | [0xff, 0x90..=0x97, ..] | [0x67, 0xe8, ..] => 12,
                _ => return None,
            };
            // %eax is overwritten before the rewritten code needs the base.
            Some((offset - 2, length, base_register(modrm).filter(|&got| got != 0 || !padded)?))
        }
        _ => None,
    }
}

/// The register of a memory operand that is one register plus a 32-bit displacement.
fn base_register(modrm: u8) -> Option<u8> {
    (modrm & 0xc0 == 0x80 && modrm & 7 != 4).then_some(modrm & 7)
}
