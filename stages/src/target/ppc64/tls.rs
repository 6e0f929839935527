//! The rewrite of calls of `__tls_get_addr`, in an executable.
//!
//! The instructions that make the argument have relocations of their own. Each one that belongs to the call has a mark
//! before its usual relocation. The thread pointer is r13.

use goblin::elf::reloc::*;

use super::encode::*;
use super::types::*;
use crate::elf::{Rela, RelocationInfo, read};
use crate::target::{Patch, TlsModel};

/// How far into the variables the thread pointer, and what `__tls_get_addr` returns, point.
pub const THREAD_BIAS: u64 = 0x7000;
pub const MODULE_BIAS: u64 = 0x8000;

const THREAD: u32 = 13;
const RESULT: u32 = 3;
/// `add r3, r3, r13`
const ADD_THREAD_POINTER: u32 = 0x7c63_6a14;

/// Some old compilers do not mark the call. To rewrite only its argument would be wrong.
pub fn bar_unmarked(entries: &mut [Rela]) {
    if !entries.iter().any(|entry| matches!(entry.kind(), R_PPC64_TLSGD | R_PPC64_TLSLD)) {
        let is_argument = |entry: &&mut Rela| {
            matches!(
                entry.kind(),
                R_PPC64_GOT_TLSGD16 | R_PPC64_GOT_TLSGD16_LO | R_PPC64_GOT_TLSLD16 | R_PPC64_GOT_TLSLD16_LO
            )
        };
        entries.iter_mut().filter(is_argument).for_each(|entry| entry.set_kind(UNMARKED_TLS));
    }
}

pub fn rewrite(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
    let (old, is_local) = (read::<u32>(code, offset as u64)?, to == TlsModel::LocalExec);
    // With a prefix, the registers are in the second word.
    let last = offset + if opcode(old) == PREFIX { 4 } else { 0 };
    let result = result_register(read(code, last as u64)?);
    let from_thread = instruction(ADDIS, result, THREAD, 0);
    let is_call = old & 1 == 1 && matches!(opcode(old), 18 | 19);
    let (new, kind) = match relocation.kind() {
        R_PPC64_GOT_TLSGD16_HA if !is_local => (old, R_PPC64_GOT_TPREL16_HA),
        R_PPC64_GOT_TLSGD16_HI if !is_local => (old, R_PPC64_GOT_TPREL16_HI),
        R_PPC64_GOT_TLSGD16 if !is_local => {
            (instruction(LD, result, base_register(old), 0), R_PPC64_GOT_TPREL16_DS)
        }
        R_PPC64_GOT_TLSGD16_LO if !is_local => {
            (instruction(LD, result, base_register(old), 0), R_PPC64_GOT_TPREL16_LO_DS)
        }
        R_PPC64_GOT_TLSGD_PCREL34 if !is_local => {
            replace(code, offset, PLD_PREFIX)?;
            replace(code, offset + 4, instruction(PLD, result, 0, 0))?;
            return Some(Patch { offset, kind: R_PPC64_GOT_TPREL_PCREL34, addend: relocation.r_addend });
        }
        R_PPC64_GOT_TLSGD16_HA | R_PPC64_GOT_TLSGD16_HI | R_PPC64_GOT_TLSLD16_HA | R_PPC64_GOT_TLSLD16_HI => {
            (NOP, R_PPC64_NONE)
        }
        R_PPC64_GOT_TLSGD16 | R_PPC64_GOT_TLSGD16_LO | R_PPC64_GOT_TLSGD_PCREL34 => {
            (from_thread, R_PPC64_TPREL16_HA)
        }
        R_PPC64_GOT_TLSLD16 | R_PPC64_GOT_TLSLD16_LO | R_PPC64_GOT_TLSLD_PCREL34 => {
            (from_thread, R_PPC64_NONE)
        }
        // With `-fno-plt` the call takes several instructions, and an unmarked one restores r2.
        R_PPC64_TLSGD | R_PPC64_TLSLD if !is_call => (if old == SAVE_TOC { old } else { NOP }, R_PPC64_NONE),
        R_PPC64_TLSGD if !is_local => (ADD_THREAD_POINTER, R_PPC64_NONE),
        R_PPC64_TLSGD => (instruction(ADDI, RESULT, RESULT, 0), R_PPC64_TPREL16_LO),
        R_PPC64_TLSLD => {
            (instruction(ADDI, RESULT, RESULT, (MODULE_BIAS - THREAD_BIAS) as i64), R_PPC64_NONE)
        }
        _ => return None,
    };
    replace(code, offset, NOP)?;
    replace(code, last, new)?;
    Some(Patch { offset: last, kind, addend: relocation.r_addend })
}
