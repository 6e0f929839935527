//! The instruction rewrites that the ABI allows once the linker knows where a symbol is.

use goblin::elf::reloc::*;

use super::immediate::*;
use crate::elf::{Rela, RelocationInfo, read};
use crate::target::{Patch, TlsModel};

/// `movz x0, #0, lsl 16` and `movk x0, #0`
const SET_HIGH: u32 = 0xd2a0_0000;
const KEEP_LOW: u32 = 0xf280_0000;
/// `mrs x0, tpidr_el0`
const READ_THREAD_POINTER: u32 = 0xd53b_d040;
const BL: u32 = 0x9400_0000;

pub fn is_initial_exec_pair(relocation: &Rela) -> bool {
    matches!(relocation.kind(), R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 | R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC)
}

/// Each instruction of a sequence has a relocation, and is rewritten on its own.
pub fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
    let old: u32 = read(code, offset as u64)?;
    let high = |register| (SET_HIGH | register, R_AARCH64_TLSLE_MOVW_TPREL_G1);
    let low = |register| (KEEP_LOW | register, R_AARCH64_TLSLE_MOVW_TPREL_G0_NC);
    let is_local = to == TlsModel::LocalExec;
    let (new, kind) = match relocation.kind() {
        R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 => high(result_register(old)),
        R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC if result_register(old) == base_register(old) => {
            low(result_register(old))
        }
        R_AARCH64_TLSDESC_ADR_PAGE21 | R_AARCH64_TLSDESC_LD_PREL19 if is_local => high(0),
        R_AARCH64_TLSDESC_LD64_LO12 | R_AARCH64_TLSDESC_ADR_PREL21 if is_local => low(0),
        R_AARCH64_TLSDESC_ADR_PAGE21 => (ADRP, R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21),
        R_AARCH64_TLSDESC_LD64_LO12 => (LDR, R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC),
        R_AARCH64_TLSDESC_LD_PREL19 => (LDR_LITERAL, R_AARCH64_TLSIE_LD_GOTTPREL_PREL19),
        R_AARCH64_TLSDESC_ADR_PREL21
        | R_AARCH64_TLSDESC_ADD_LO12
        | R_AARCH64_TLSDESC_CALL
        | R_AARCH64_TLSLD_ADR_PAGE21 => (NOP, R_AARCH64_NONE),
        R_AARCH64_TLSLD_ADD_LO12_NC | R_AARCH64_TLSLD_ADR_PREL21 => {
            read::<u32>(code, offset as u64 + 4).filter(|call| call & 0xfc00_0000 == BL)?;
            put(code, offset + 4, NOP);
            (READ_THREAD_POINTER, R_AARCH64_NONE)
        }
        _ => return None,
    };
    put(code, offset, new);
    Some(Patch { offset, kind, addend: relocation.r_addend })
}

/// Within 1 MiB, `adrp` and the `add` or the load from the GOT after it become `nop; adr`.
///
/// `adr` needs nothing from the first instruction, so the result is right even for code that jumps between the two.
/// That does not hold for turning a load into an `add`, which is why a symbol further away keeps its load.
#[inline(always)]
pub fn shorten(code: &mut [u8], offset: usize, [first, second]: [&Rela; 2], place: u64, address: u64) {
    let operation = match (first.kind(), second.kind()) {
        (R_AARCH64_ADR_PREL_PG_HI21, R_AARCH64_ADD_ABS_LO12_NC) => ADD,
        (R_AARCH64_ADR_GOT_PAGE, R_AARCH64_LD64_GOT_LO12_NC) => LDR,
        _ => return,
    };
    let is_pair = (first.symbol(), first.r_addend, first.r_offset.wrapping_add(4))
        == (second.symbol(), second.r_addend, second.r_offset);
    if is_pair
        && let (Some(page), Some(rest)) =
            (read::<u32>(code, (offset as u64).wrapping_sub(4)), read::<u32>(code, offset as u64))
        && let register = result_register(page)
        && page & 0x9f00_0000 == ADRP
        && rest & 0xffc0_03ff == with_registers(operation, register, register)
        && let Ok(short) = Immediate::Bytes.insert(ADR | register, address.wrapping_sub(place) as i64)
    {
        put(code, offset - 4, NOP);
        put(code, offset, short);
    }
}

/// Replaces an instruction that has just been read.
#[inline(always)]
fn put(code: &mut [u8], offset: usize, instruction: u32) {
    code[offset..offset + 4].copy_from_slice(&instruction.to_le_bytes());
}
