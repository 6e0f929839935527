//! Calls, which have to leave r2 right for the function and again for its caller.
//!
//! A function that uses the ToC has two entry points. The global one works r2 out from r12, which must hold its address.
//! A caller of the same module has r2 already, and goes to the local one, a few instructions on. If a call may change
//! r2, a stub saves it, and the `nop` that the compiler left after the call becomes the load that restores it.

use goblin::elf::reloc::*;

use super::encode::*;
use super::plt::LOCAL_ENTRY;
use super::types::{R_PPC64_REL24_P9NOTOC, bits};
use crate::bind::Traits;
use crate::elf::Cursor;
use crate::target::{Branch, Form, Misfit, Route, ThunkRules};

const REACH: u64 = 32 << 20;
/// Room in each stretch for its island.
const MARGIN: u64 = 4 << 20;

/// Goes anywhere within 2 GiB, with the destination in r12. It does not need r2, and changes r0.
const LONG: Form = Form(0);
/// The same, with Power10's `paddi`.
const PREFIXED: Form = Form(1);
/// `LONG`, after saving r2.
const SAVING: Form = Form(2);
/// `LONG`, but it keeps r0 and r12, in which the routines that save registers take their arguments.
const CAREFUL: Form = Form(3);

/// What the top bits of `st_other` say of a function that has one entry point and does not keep r2.
const CHANGES_TOC: u8 = 1;
/// What sets `bl` apart from `b`.
const LINK: u32 = 1;
const MFLR_R12: u32 = 0x7d88_02a6;

pub const RULES: ThunkRules = ThunkRules {
    spacing: REACH - MARGIN,
    // An instruction with a prefix must not cross a multiple of 64.
    alignment: 16,
    route,
    aim: Some(aim),
    size: |form| match form {
        PREFIXED => 16,
        LONG => 32,
        _ => 48,
    },
    write,
    mapping: None,
    landing: None,
    erratum: None,
};

/// Whether the caller keeps the ToC pointer in r2. Power10 code does not.
fn has_toc(branch: &Branch) -> bool {
    !matches!(branch.kind, R_PPC64_REL24_NOTOC | R_PPC64_REL24_P9NOTOC)
}

fn route(branch: &Branch) -> Route {
    if branch.is_to_nothing() {
        return Route { destination: branch.place.wrapping_add(4), thunk: None };
    }
    let entry = branch.callee.entry_bits();
    let local_entry = match entry {
        _ if branch.is_through_plt => LOCAL_ENTRY,
        0 | CHANGES_TOC => 0,
        log2 => 1 << log2,
    };
    let destination = branch.destination.wrapping_add(if has_toc(branch) { local_entry } else { 0 });
    let reach = if branch.kind == R_PPC64_REL14 { 32 << 10 } else { REACH };
    let is_near = destination.wrapping_sub(branch.place).wrapping_add(reach) < 2 * reach;
    let thunk = match has_toc(branch) {
        true if local_entry == 0 && entry == CHANGES_TOC => Some(SAVING),
        true if is_near => None,
        false if is_near && local_entry == 0 => None,
        _ if local_entry == 0 && entry == 0 && branch.code[1] != NOP => Some(CAREFUL),
        _ if branch.kind == R_PPC64_REL24_NOTOC => Some(PREFIXED),
        _ => Some(LONG),
    };
    Route { destination, thunk }
}

fn aim(branch: &Branch, route: &Route, thunk: Option<u64>, code: &mut [u8]) -> Result<(), Misfit> {
    if route.thunk.is_some() && thunk.is_none() {
        return Err(Misfit::Unfit("needs a thunk, which only an executable section can have"));
    }
    if has_toc(branch) && (branch.is_through_plt || route.thunk == Some(SAVING)) {
        // GCC leaves no room after a function's call of itself, which comes back with the same r2.
        // A jump is another matter: the stub would overwrite the r2 that the caller's caller has saved.
        let is_own = branch.is_through_plt
            && branch.code[0] & LINK != 0
            && !branch.callee.intersects(Traits::IMPORTED | Traits::UNDEFINED);
        if matches!(branch.code[1], NOP | RESTORE_TOC) && branch.kind == R_PPC64_REL24 {
            replace(code, 4, RESTORE_TOC).ok_or(Misfit::OutsideSection)?;
        } else if !is_own {
            return Err(Misfit::Unfit(
                "has no nop after it where r2 could be restored; recompile with -fPIC",
            ));
        }
    }
    bits(branch.kind).store(code, thunk.unwrap_or(route.destination).wrapping_sub(branch.place) as i64)
}

fn write(out: &mut Cursor, form: Form, address: u64, destination: u64) -> Option<()> {
    if form == PREFIXED {
        let start = out.take(8);
        put_all(&mut Cursor::new(start), &[&[PADDI_PREFIX, instruction(ADDI, R12, 0, 0)]]);
        Bits::Prefixed.store(start, destination.wrapping_sub(address) as i64).ok()?;
        put_all(out, &[&[MTCTR_R12, BCTR]]);
        return Some(());
    }
    // Below the 288 bytes that a function may use without a frame, the ABI keeps some more for such code.
    let spill = |opcode| [instruction(opcode, 0, SP, -304), instruction(opcode, R12, SP, -296)];
    let (first, last): (&[u32], &[u32]) = match form {
        SAVING => (&[SAVE_TOC], &[BCTR, NOP, NOP, NOP]),
        CAREFUL => (&spill(STD), &[spill(LD)[0], spill(LD)[1], BCTR]),
        _ => (&[], &[BCTR]),
    };
    let add = reach(ADDI, R12, R12, destination.wrapping_sub(address + 4 * first.len() as u64 + 8))?;
    put_all(out, &[first, &[MFLR_R0, READ_PC, MFLR_R12, MTLR_R0], &add, &[MTCTR_R12], last]);
    Some(())
}
