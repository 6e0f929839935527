//! `b` and `bl` reach 128 MiB. The ABI lets a linker send them further through x16, and no other branch.

use goblin::elf::reloc::*;

use super::erratum::ERRATUM_843419;
use super::immediate::*;
use crate::elf::Cursor;
use crate::target::{Branch, Form, Route, ThunkRules};

const REACH: u64 = 128 << 20;
/// Room in each stretch for its island.
const MARGIN: u64 = 8 << 20;

/// `adrp; add; br`, which reaches 4 GiB.
const RELATIVE: Form = Form(0);
/// The distance as a constant: `ldr x16, 1f; adr x17, .; add x16, x16, x17; br x16; 1: .xword`.
const FAR: Form = Form(1);
/// `bti c; b`
const LANDING: Form = Form(2);
/// `add x0, x0, x17`
const ADD_X17: u32 = 0x8b11_0000;

pub const RULES: ThunkRules = ThunkRules {
    spacing: REACH - MARGIN,
    alignment: 4,
    route,
    aim: None,
    size: |form| match form {
        RELATIVE => 12,
        FAR => 24,
        _ => 8,
    },
    write,
    mapping: None,
    landing: Some(LANDING),
    erratum: Some(ERRATUM_843419),
};

fn route(branch: &Branch) -> Route {
    let Branch { kind, place, destination, .. } = *branch;
    let is_within = |reach: u64| destination.wrapping_sub(place).wrapping_add(reach) < 2 * reach;
    let is_long = matches!(kind, R_AARCH64_CALL26 | R_AARCH64_JUMP26);
    if branch.is_to_nothing() && (is_long || matches!(kind, R_AARCH64_CONDBR19 | R_AARCH64_TSTBR14)) {
        // Address 0 may be out of reach, so the ABI makes such a branch go on to the next instruction.
        return Route { destination: place.wrapping_add(4), thunk: None };
    }
    let form = if is_within((4 << 30) - 2 * REACH) { RELATIVE } else { FAR };
    Route { destination, thunk: (is_long && !is_within(REACH)).then_some(form) }
}

fn write(out: &mut Cursor, form: Form, address: u64, destination: u64) -> Option<()> {
    let mut put = |code: &[u32]| code.iter().for_each(|&instruction| out.put(instruction));
    let go = with_registers(BR, 0, X16);
    match form {
        RELATIVE => {
            let [page, add] = address_into_x16(address, destination)?;
            put(&[page, add, go]);
        }
        FAR => {
            let load = Immediate::Words(19).insert(LDR_LITERAL | X16, 16).ok()?;
            put(&[load, ADR | X17, with_registers(ADD_X17, X16, X16), go]);
            out.put(destination.wrapping_sub(address + 4));
        }
        _ => put(&[MARK, jump(address + 4, destination)?]),
    }
    Some(())
}

/// `b`
pub fn jump(place: u64, destination: u64) -> Option<u32> {
    Immediate::Words(26).insert(B, destination.wrapping_sub(place) as i64).ok()
}
