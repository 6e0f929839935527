//! The relocation types.

use goblin::elf::header::EM_ARM;
use goblin::elf::reloc::*;

use super::encode::{Bits, Grouped};
use crate::elf::object::ObjectFile;
use crate::elf::{Parsed, RelocationInfo, relocations};
use crate::options::{Options, Target2};
use crate::storage::Arena;
use crate::target::{Base, Field, Formula};

// Today's names for what goblin has under older ones, or not at all.
pub const R_ARM_THM_CALL: u32 = R_ARM_THM_PC22;
const R_ARM_LDR_PC_G0: u32 = R_ARM_PC13;
const R_ARM_THM_ALU_ABS_G0_NC: u32 = 132;
const R_ARM_THM_ALU_ABS_G3: u32 = 135;
/// No file has this one: `R_ARM_V4BX` under `--fix-v4bx`.
const BX_TO_REPLACE: u32 = 560;

pub fn name(kind: u32) -> String {
    let modern = match kind {
        R_ARM_THM_CALL => "THM_CALL",
        R_ARM_LDR_PC_G0 => "LDR_PC_G0",
        R_ARM_GOTOFF => "GOTOFF32",
        R_ARM_GOTPC => "BASE_PREL",
        R_ARM_GOT32 => "GOT_BREL",
        R_ARM_THM_PC11 => "THM_JUMP11",
        R_ARM_THM_PC9 => "THM_JUMP8",
        R_ARM_THM_ALU_ABS_G0_NC..=R_ARM_THM_ALU_ABS_G3 => {
            let suffix = if kind == R_ARM_THM_ALU_ABS_G3 { "" } else { "_NC" };
            return format!("R_ARM_THM_ALU_ABS_G{}{suffix}", kind - R_ARM_THM_ALU_ABS_G0_NC);
        }
        BX_TO_REPLACE => "V4BX",
        _ => return format!("R_{}", r_to_str(kind, EM_ARM)),
    };
    format!("R_ARM_{modern}")
}

/// The ABI leaves it to the platform what constructor lists (`TARGET1`) and the types in exception tables (`TARGET2`)
/// hold. Linux reaches such a type through the GOT, and a system without a loader directly.
pub fn settle_by_platform<'a>(
    object: &mut ObjectFile<'a>,
    options: &Options,
    arena: &'a Arena,
) -> Parsed<()> {
    let asked = &options.machines;
    let has_loader = asked.is_for_linux || options.kind.is_position_independent();
    let target2 = match asked.target2.unwrap_or(if has_loader { Target2::Slot } else { Target2::Relative }) {
        Target2::Absolute => R_ARM_ABS32,
        Target2::Relative => R_ARM_REL32,
        Target2::Slot => R_ARM_GOT_PREL,
    };
    relocations::edit(object, arena, |_, tables| {
        for entry in tables.iter_mut().flat_map(|(_, entries)| entries.iter_mut()) {
            entry.set_kind(match entry.kind() {
                R_ARM_TARGET1 if asked.is_target1_relative => R_ARM_REL32,
                R_ARM_TARGET1 => R_ARM_ABS32,
                R_ARM_TARGET2 => target2,
                R_ARM_V4BX if asked.replaces_bx => BX_TO_REPLACE,
                kind => kind,
            });
        }
    })
}

pub const fn howto(kind: u32) -> Option<(Formula, Base, Field)> {
    use Base::{AlignedPlace, Got, Place, Zero};
    use Field::{Either8, Either16, Special, Word32};
    Some(match kind {
        R_ARM_NONE | R_ARM_V4BX | R_ARM_GNU_VTENTRY | R_ARM_GNU_VTINHERIT => {
            (Formula::None, Zero, Field::None)
        }
        BX_TO_REPLACE => (Formula::None, Zero, Special),
        R_ARM_ABS8 => (Formula::Absolute, Zero, Either8),
        R_ARM_ABS16 => (Formula::Absolute, Zero, Either16),
        R_ARM_ABS32 | R_ARM_TARGET1 => (Formula::Absolute, Zero, Word32),
        R_ARM_REL32 | R_ARM_TARGET2 => (Formula::Relative, Place, Word32),
        R_ARM_MOVW_ABS_NC | R_ARM_MOVT_ABS | R_ARM_THM_MOVW_ABS_NC | R_ARM_THM_MOVT_ABS => {
            (Formula::Absolute, Zero, Special)
        }
        R_ARM_THM_ALU_ABS_G0_NC..=R_ARM_THM_ALU_ABS_G3 => (Formula::Absolute, Zero, Special),
        R_ARM_MOVW_PREL_NC | R_ARM_MOVT_PREL | R_ARM_THM_MOVW_PREL_NC | R_ARM_THM_MOVT_PREL => {
            (Formula::Relative, Place, Special)
        }
        R_ARM_LDR_PC_G0 | R_ARM_ALU_PC_G0_NC..=R_ARM_LDC_PC_G2 => (Formula::Relative, Place, Special),
        R_ARM_THM_PC8 | R_ARM_THM_PC12 | R_ARM_THM_ALU_PREL_11_0 => {
            (Formula::Relative, AlignedPlace, Special)
        }
        R_ARM_PC24 | R_ARM_PLT32 | R_ARM_CALL | R_ARM_JUMP24 => (Formula::Call, Place, Special),
        R_ARM_THM_CALL | R_ARM_THM_JUMP24 | R_ARM_THM_JUMP19 | R_ARM_THM_PC11 | R_ARM_THM_PC9 => {
            (Formula::Call, Place, Special)
        }
        // An exception table names its personality routine this way, which may be a library's.
        R_ARM_PREL31 => (Formula::Call, Place, Special),
        R_ARM_GOTOFF => (Formula::Relative, Got, Word32),
        R_ARM_GOTPC => (Formula::Got, Place, Word32),
        R_ARM_GOT32 => (Formula::Slot, Got, Word32),
        R_ARM_GOT_ABS => (Formula::Slot, Zero, Word32),
        R_ARM_GOT_PREL => (Formula::Slot, Place, Word32),
        R_ARM_TLS_GD32 => (Formula::TlsGeneral, Place, Word32),
        R_ARM_TLS_LDM32 => (Formula::TlsLocal, Place, Word32),
        R_ARM_TLS_LDO32 | R_ARM_TLS_DTPOFF32 => (Formula::TlsModuleOffset, Zero, Word32),
        R_ARM_TLS_IE32 => (Formula::TlsInitial, Place, Word32),
        R_ARM_TLS_LE32 => (Formula::TlsThreadOffset, Zero, Word32),
        R_ARM_TLS_GOTDESC => (Formula::TlsDescriptor, Place, Special),
        R_ARM_TLS_CALL | R_ARM_THM_TLS_CALL => (Formula::TlsDescriptorCall, Place, Special),
        _ => return None,
    })
}

/// Where the value of a type with a special field goes.
#[inline]
pub fn bits(kind: u32) -> Bits {
    let group = |first: u32| (kind - first) as u8;
    match kind {
        R_ARM_PC24 | R_ARM_PLT32 | R_ARM_CALL | R_ARM_JUMP24 | R_ARM_TLS_CALL => Bits::Branch,
        R_ARM_THM_CALL | R_ARM_THM_JUMP24 | R_ARM_THM_TLS_CALL => Bits::ThumbBranch,
        R_ARM_THM_JUMP19 => Bits::ThumbConditional,
        R_ARM_THM_PC11 => Bits::ThumbShort(11),
        R_ARM_THM_PC9 => Bits::ThumbShort(8),
        R_ARM_PREL31 => Bits::Low31,
        R_ARM_MOVW_ABS_NC | R_ARM_MOVW_PREL_NC => Bits::Move(0),
        R_ARM_MOVT_ABS | R_ARM_MOVT_PREL => Bits::Move(16),
        R_ARM_THM_MOVW_ABS_NC | R_ARM_THM_MOVW_PREL_NC => Bits::ThumbMove(0),
        R_ARM_THM_MOVT_ABS | R_ARM_THM_MOVT_PREL => Bits::ThumbMove(16),
        R_ARM_THM_ALU_ABS_G0_NC..=R_ARM_THM_ALU_ABS_G3 => Bits::ThumbByte(8 * group(R_ARM_THM_ALU_ABS_G0_NC)),
        R_ARM_THM_PC8 => Bits::ThumbWords,
        R_ARM_THM_PC12 => Bits::ThumbLoad,
        R_ARM_THM_ALU_PREL_11_0 => Bits::ThumbAdd,
        R_ARM_ALU_PC_G0_NC => Bits::Group(0, Grouped::Add),
        R_ARM_ALU_PC_G1_NC => Bits::Group(1, Grouped::Add),
        R_ARM_ALU_PC_G0 => Bits::Group(0, Grouped::LastAdd),
        R_ARM_ALU_PC_G1 => Bits::Group(1, Grouped::LastAdd),
        R_ARM_ALU_PC_G2 => Bits::Group(2, Grouped::LastAdd),
        R_ARM_LDR_PC_G0 => Bits::Group(0, Grouped::Load),
        R_ARM_LDR_PC_G1 | R_ARM_LDR_PC_G2 => Bits::Group(1 + group(R_ARM_LDR_PC_G1), Grouped::Load),
        R_ARM_LDRS_PC_G0..=R_ARM_LDRS_PC_G2 => Bits::Group(group(R_ARM_LDRS_PC_G0), Grouped::LoadHalf),
        R_ARM_LDC_PC_G0..=R_ARM_LDC_PC_G2 => Bits::Group(group(R_ARM_LDC_PC_G0), Grouped::LoadFloat),
        R_ARM_TLS_GOTDESC => Bits::Descriptor,
        BX_TO_REPLACE => Bits::Bx,
        _ => unreachable!("the type has no special field"),
    }
}
