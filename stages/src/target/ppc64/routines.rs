//! The routines that save and restore registers, which code compiled with `-Os` calls and no library has.
//!
//! Each family is one run of code that goes up to register 31, with a name for every register to start from.

use super::encode::*;
use crate::target::Routines;

const LFD: u32 = 50;
const STFD: u32 = 54;
/// `lvx v0, r12, r0` and `stvx v0, r12, r0`
const LOAD_VECTOR: u32 = 0x7c0c_00ce;
const STORE_VECTOR: u32 = 0x7c0c_01ce;

pub fn all() -> Routines {
    let mut routines = Routines::default();
    let mut family = |stem: &str, first: u32, step: &dyn Fn(u32, i64) -> Vec<u32>, end: &[u32]| {
        let Routines { code, names } = &mut routines;
        for register in first..32 {
            names.push((format!("{stem}{register}"), code.len() as u64));
            code.extend(step(register, i64::from(register) - 32).into_iter().flat_map(u32::to_le_bytes));
        }
        code.extend(end.iter().flat_map(|word| word.to_le_bytes()));
    };
    let below =
        |opcode, base| move |register, steps: i64| vec![instruction(opcode, register, base, 8 * steps)];
    let vector = |access: u32| {
        move |register: u32, steps: i64| {
            vec![instruction(ADDI, R12, 0, 16 * steps), access | (register << 21)]
        }
    };
    // Those that count from the stack pointer see to the return address too.
    let (save_link, leave) = ([instruction(STD, 0, SP, 16), BLR], [instruction(LD, 0, SP, 16), MTLR_R0, BLR]);
    family("_savegpr0_", 14, &below(STD, SP), &save_link);
    family("_restgpr0_", 14, &below(LD, SP), &leave);
    family("_savegpr1_", 14, &below(STD, R12), &[BLR]);
    family("_restgpr1_", 14, &below(LD, R12), &[BLR]);
    family("_savefpr_", 14, &below(STFD, SP), &save_link);
    family("_restfpr_", 14, &below(LFD, SP), &leave);
    family("_savevr_", 20, &vector(STORE_VECTOR), &[BLR]);
    family("_restvr_", 20, &vector(LOAD_VECTOR), &[BLR]);
    routines
}
