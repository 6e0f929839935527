//! The rewrite of an access through a TLS descriptor, in an executable.
//!
//! The code loads the distance from its call to the descriptor from a pool, and gets the variable's offset back. The
//! addend of that word is its own distance from the call, plus 1 in Thumb code.

use goblin::elf::reloc::*;

use crate::elf::{Rela, RelocationInfo};
use crate::target::{Patch, TlsModel};

pub fn rewrite_descriptor(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
    let instruction: u32 = match (relocation.kind(), to) {
        (R_ARM_TLS_GOTDESC, TlsModel::LocalExec) => {
            return Some(Patch { offset, kind: R_ARM_TLS_LE32, addend: 0 });
        }
        (R_ARM_TLS_GOTDESC, TlsModel::InitialExec) => {
            let lead = if relocation.r_addend & 1 == 0 { 8 } else { 4 + 1 };
            return Some(Patch {
                offset,
                kind: R_ARM_TLS_IE32,
                addend: relocation.r_addend.wrapping_sub(lead),
            });
        }
        // `mov r0, r0`
        (R_ARM_TLS_CALL, TlsModel::LocalExec) => 0xe1a0_0000,
        // `ldr r0, [pc, r0]`
        (R_ARM_TLS_CALL, TlsModel::InitialExec) => 0xe79f_0000,
        // `mov r8, r8`, twice
        (R_ARM_THM_TLS_CALL, TlsModel::LocalExec) => 0x46c0_46c0,
        // `add r0, pc; ldr r0, [r0]`
        (R_ARM_THM_TLS_CALL, TlsModel::InitialExec) => 0x6800_4478,
        _ => return None,
    };
    *code.get_mut(offset..)?.first_chunk_mut()? = instruction.to_le_bytes();
    Some(Patch::NONE)
}
