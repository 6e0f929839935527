//! Interworking and veneers.
//!
//! The compiler does not know which instruction set a function of another file is in. A call changes sets if the
//! linker makes its `bl` a `blx`. A jump cannot, so it goes through a thunk, which the ABI calls a veneer, as does a
//! branch that falls short. Each thunk is in the instruction set of its callers, and may use only `ip`.

use goblin::elf::reloc::*;

use super::abi::Features;
use super::encode::{Bits, is_blx};
use super::types::{R_ARM_THM_CALL, bits};
use crate::bind::Traits;
use crate::elf::Cursor;
use crate::target::{Branch, Form, Mapping, Misfit, Route, ThunkRules};

/// `ldr ip, [pc]; add pc, pc, ip; .word`
const ARM_TO_ARM: Form = Form(0);
/// `ldr ip, [pc, #4]; add ip, pc, ip; bx ip; .word`
const ARM_TO_THUMB: Form = Form(1);
/// `movw ip; movt ip; add ip, pc; bx ip`. It has no data, so it suits memory that can only be executed.
const THUMB_TO_ARM: Form = Form(2);
const THUMB_TO_THUMB: Form = Form(3);
/// `push {r0}; ldr r0, [pc, #8]; mov ip, r0; pop {r0}; add ip, pc; bx ip; .word`
const OLD_THUMB_TO_ARM: Form = Form(4);
const OLD_THUMB_TO_THUMB: Form = Form(5);
/// `add r0, lr, r0; ldr r1, [r0, #4]; bx r1`: calls the function of a TLS descriptor.
const ARM_DESCRIPTOR: Form = Form(6);
const THUMB_DESCRIPTOR: Form = Form(7);

const BL: u32 = 0xeb00_0000;
const BLX: u32 = 0xfa00_0000;
/// What sets Thumb's `bl` apart from its `blx`.
const STAYS_IN_THUMB: u32 = 1 << 28;
/// `add ip, pc; bx ip`
const THUMB_GO: u32 = 0x4760_44fc;

pub const RULES: ThunkRules = ThunkRules {
    // The shortest branch that may have a thunk reaches 1 MiB.
    spacing: 768 << 10,
    alignment: 4,
    route,
    aim: Some(aim),
    size: |form| match form {
        THUMB_DESCRIPTOR => 8,
        ARM_TO_THUMB | OLD_THUMB_TO_ARM | OLD_THUMB_TO_THUMB => 16,
        _ => 12,
    },
    write,
    mapping: Some(Mapping {
        of_plt: "$a",
        of_thunk: |form| match form {
            ARM_TO_ARM => &[("$a", 0), ("$d", 8)],
            ARM_TO_THUMB => &[("$a", 0), ("$d", 12)],
            OLD_THUMB_TO_ARM | OLD_THUMB_TO_THUMB => &[("$t", 0), ("$d", 12)],
            ARM_DESCRIPTOR => &[("$a", 0)],
            _ => &[("$t", 0)],
        },
    }),
    landing: None,
    erratum: None,
};

/// The instruction of a branch.
struct Jump {
    bits: Bits,
    is_thumb: bool,
    /// Whether it is a `bl` without a condition, or a `blx`.
    is_call: bool,
    /// Whether it changes the instruction set as it stands.
    switches: bool,
}

impl Jump {
    fn of(branch: &Branch) -> Self {
        let (bits, instruction) = (bits(branch.kind), branch.code[0]);
        let is_thumb = bits != Bits::Branch;
        let (is_call, switches) = match branch.kind {
            R_ARM_THM_CALL | R_ARM_THM_TLS_CALL => (true, instruction & STAYS_IN_THUMB == 0),
            _ if is_thumb => (false, false),
            _ => (instruction >> 24 == BL >> 24 || is_blx(instruction), is_blx(instruction)),
        };
        Self { bits, is_thumb, is_call, switches }
    }

    /// How far ahead of an instruction the program counter is. The addend allows for that.
    fn lead(&self) -> u32 {
        if self.is_thumb { 4 } else { 8 }
    }

    /// To an address with the bit for its instruction set. Arm code lies at a multiple of 4 from any `blx` to it.
    fn distance(&self, place: u64, destination: u64) -> i64 {
        let counter = (place as u32).wrapping_add(self.lead());
        let from = if destination & 1 == 0 { counter & !3 } else { counter };
        ((destination as u32 & !1).wrapping_sub(from) as i32).into()
    }
}

/// The destination has the bit for its instruction set.
fn route(branch: &Branch) -> Route {
    if branch.kind == R_ARM_PREL31 {
        return Route { destination: branch.destination, thunk: None };
    }
    let (jump, features) = (Jump::of(branch), Features::from_bits_retain(branch.features));
    let is_short = matches!(jump.bits, Bits::ThumbShort(_));
    if matches!(branch.kind, R_ARM_TLS_CALL | R_ARM_THM_TLS_CALL) {
        let form = if jump.is_thumb { THUMB_DESCRIPTOR } else { ARM_DESCRIPTOR };
        return Route { destination: branch.place | u64::from(jump.is_thumb), thunk: Some(form) };
    }
    if branch.is_to_nothing() {
        let next = branch.place.wrapping_add(if is_short { 2 } else { 4 });
        return Route { destination: next | u64::from(jump.is_thumb), thunk: None };
    }

    // Only the address of a function tells its instruction set. With any other label, the programmer has chosen.
    let address = (branch.destination as u32).wrapping_add(jump.lead());
    let is_to_thumb = !branch.is_through_plt
        && (address & 1 == 1
            || features.contains(Features::ONLY_THUMB)
            || (!branch.callee.contains(Traits::TYPED_FUNCTION) && jump.is_thumb != jump.switches));
    let destination = u64::from(address | u32::from(is_to_thumb));
    let reach = match jump.bits {
        Bits::Branch => 32 << 20,
        Bits::ThumbConditional => 1 << 20,
        _ if jump.is_call && !features.contains(Features::LONG_BL) => 4 << 20,
        _ => 16 << 20,
    };
    let is_direct = (-reach..reach).contains(&jump.distance(branch.place, destination))
        && (is_to_thumb == jump.is_thumb || (jump.is_call && features.contains(Features::BLX)));
    let forms = match jump.is_thumb {
        false => [ARM_TO_ARM, ARM_TO_THUMB],
        true if features.contains(Features::MOVW) => [THUMB_TO_ARM, THUMB_TO_THUMB],
        true => [OLD_THUMB_TO_ARM, OLD_THUMB_TO_THUMB],
    };
    Route { destination, thunk: (!is_direct && !is_short).then_some(forms[usize::from(is_to_thumb)]) }
}

fn aim(branch: &Branch, route: &Route, thunk: Option<u64>, code: &mut [u8]) -> Result<(), Misfit> {
    if branch.kind == R_ARM_PREL31 {
        return Bits::Low31.store(code, (route.destination.wrapping_sub(branch.place) as i32).into());
    }
    let jump = Jump::of(branch);
    if branch.is_through_plt && Features::from_bits_retain(branch.features).contains(Features::ONLY_THUMB) {
        return Err(Misfit::Unfit("needs a PLT entry, which is Arm code, but the processor has only Thumb"));
    }
    if route.thunk.is_some() && thunk.is_none() {
        return Err(Misfit::Unfit("needs a thunk, which only an executable section can have"));
    }
    let hop = thunk.map_or(route.destination, |thunk| thunk | u64::from(jump.is_thumb));
    let switches = (hop & 1 == 1) != jump.is_thumb;
    if jump.is_call {
        let instruction = match (jump.is_thumb, switches) {
            (true, true) => branch.code[0] & !STAYS_IN_THUMB,
            (true, false) => branch.code[0] | STAYS_IN_THUMB,
            (false, true) => BLX,
            (false, false) => BL,
        };
        *code.first_chunk_mut().ok_or(Misfit::OutsideSection)? = instruction.to_le_bytes();
    } else if switches {
        return Err(Misfit::Unfit("cannot change between Arm and Thumb code"));
    }
    if hop & 3 == 2 {
        return Err(Misfit::Misaligned { alignment: 4 });
    }
    jump.bits.store(code, jump.distance(branch.place, hop))
}

/// Every thunk counts from the program counter, which is 12 beyond its start where it is added.
fn write(out: &mut Cursor, form: Form, address: u64, destination: u64) -> Option<()> {
    let distance = destination.wrapping_sub(address + 12) as u32;
    let half = |instruction, first| Bits::ThumbMove(first).insert(instruction, distance.into()).ok();
    let words: &[u32] = match form {
        ARM_TO_ARM => &[0xe59f_c000, 0xe08f_f00c, distance],
        ARM_TO_THUMB => &[0xe59f_c004, 0xe08f_c00c, 0xe12f_ff1c, distance],
        THUMB_TO_ARM | THUMB_TO_THUMB => &[half(0x0c00_f240, 0)?, half(0x0c00_f2c0, 16)?, THUMB_GO],
        OLD_THUMB_TO_ARM | OLD_THUMB_TO_THUMB => &[0x4802_b401, 0xbc01_4684, THUMB_GO, distance],
        ARM_DESCRIPTOR => &[0xe08e_0000, 0xe590_1004, 0xe12f_ff11],
        _ => &[0x6841_4470, 0x46c0_4708],
    };
    words.iter().for_each(|&word| out.put(word));
    Some(())
}
