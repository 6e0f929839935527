//! Rewrites an executable's use of a TLS descriptor, which leaves the variable's offset from `tp` in `a0`.
//!
//! ```text
//! descriptor                initial exec              local exec
//! auipc X, %hi(pair)        auipc X, %hi(slot)        lui  X, %hi(offset)
//! ld    Y, %lo(pair)(X)     nop                       nop
//! addi  a0, X, %lo(pair)    ld    a0, %lo(slot)(X)    addi a0, X, %lo(offset)
//! jalr  t0, Y               nop                       nop
//! ```

use goblin::elf::reloc::*;

use super::encode::{ADDI, AUIPC, LD, LUI, NOP, OPCODE};
use super::{follow, in_file};
use crate::elf::{Rela, RelocationInfo};
use crate::target::{Patch, TlsModel};

pub const R_RISCV_TLSDESC: u32 = 12;

pub fn rewrite_descriptor(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
    let bytes = code.get_mut(offset..)?.first_chunk_mut()?;
    let old = u32::from_le_bytes(*bytes);
    let patch = |kind, addend| Patch { offset, kind, addend };
    let (new, patch) = match (in_file(relocation.kind()), to) {
        (R_RISCV_TLSDESC_HI20, _) if old & OPCODE != AUIPC || relocation.r_addend != 0 => return None,
        (R_RISCV_TLSDESC_HI20, TlsModel::InitialExec) => (old, patch(R_RISCV_TLS_GOT_HI20, 0)),
        (R_RISCV_TLSDESC_HI20, TlsModel::LocalExec) => (old - AUIPC + LUI, patch(R_RISCV_TPREL_HI20, 0)),
        (R_RISCV_TLSDESC_ADD_LO12, _) if old & 0x707f != ADDI => return None,
        // A follower's addend is its distance from the leader.
        (R_RISCV_TLSDESC_ADD_LO12, TlsModel::InitialExec) => {
            (old - ADDI + LD, patch(follow(R_RISCV_PCREL_LO12_I, R_RISCV_TLS_GOT_HI20)?, relocation.r_addend))
        }
        (R_RISCV_TLSDESC_ADD_LO12, TlsModel::LocalExec) => (old, patch(R_RISCV_TPREL_LO12_I, 0)),
        _ => (NOP, Patch::NONE),
    };
    *bytes = new.to_le_bytes();
    Some(patch)
}
