//! The relocation types.

use goblin::elf::header::EM_AARCH64;
use goblin::elf::reloc::*;

use super::immediate::Immediate::{self, *};
use super::immediate::Range::{Checked, Unchecked};
use crate::target::howto::KINDS;
use crate::target::{Base, Field, Formula};

const R_AARCH64_PLT32: u32 = 314;
const R_AARCH64_GOTPCREL32: u32 = 315;

/// The offsets of thread-local variables, in the module and from the thread pointer, have one run of types each.
#[rustfmt::skip]
const OFFSETS: [Immediate; 16] = [
    SignedGroup(2), SignedGroup(1), Group(1, Unchecked), SignedGroup(0), Group(0, Unchecked),
    High, Low(0, Checked), Low(0, Unchecked),
    Low(0, Checked), Low(0, Unchecked), Low(1, Checked), Low(1, Unchecked),
    Low(2, Checked), Low(2, Unchecked), Low(3, Checked), Low(3, Unchecked),
];

enum Operand {
    Data(Field),
    Code(Immediate),
}

pub const fn howto(kind: u32) -> Option<(Formula, Base, Field)> {
    match meaning(kind) {
        Some((formula, base, Operand::Data(field))) => Some((formula, base, field)),
        Some((formula, base, Operand::Code(_))) => Some((formula, base, Field::Special)),
        None => None,
    }
}

/// The field of a type that patches an instruction.
#[inline(always)]
pub fn immediate(kind: u32) -> Immediate {
    static TABLE: [Immediate; KINDS] = {
        let (mut table, mut kind) = ([Bytes; KINDS], 0);
        while kind < KINDS {
            if let Some((_, _, Operand::Code(immediate))) = meaning(kind as u32) {
                table[kind] = immediate;
            }
            kind += 1;
        }
        table
    };
    TABLE[kind as usize]
}

pub fn name(kind: u32) -> String {
    match kind {
        R_AARCH64_PLT32 => "R_AARCH64_PLT32".into(),
        R_AARCH64_GOTPCREL32 => "R_AARCH64_GOTPCREL32".into(),
        _ => format!("R_{}", r_to_str(kind, EM_AARCH64)),
    }
}

#[rustfmt::skip]
const fn meaning(kind: u32) -> Option<(Formula, Base, Operand)> {
    use Base::{GotPage, OwnPage, Page, Place, Zero};
    use Formula::{Absolute, Call, Relative, Slot, TlsDescriptor, TlsDescriptorCall, TlsGeneral, TlsInitial};
    use Formula::{TlsLocal, TlsModuleOffset, TlsThreadOffset};
    use Operand::{Code, Data};
    Some(match kind {
        R_AARCH64_NONE => (Formula::None, Zero, Data(Field::None)),
        R_AARCH64_ABS64 => (Absolute, Zero, Data(Field::Word64)),
        R_AARCH64_ABS32 => (Absolute, Zero, Data(Field::Either32)),
        R_AARCH64_ABS16 => (Absolute, Zero, Data(Field::Either16)),
        R_AARCH64_PREL64 => (Relative, Place, Data(Field::Word64)),
        R_AARCH64_PREL32 => (Relative, Place, Data(Field::Signed32)),
        R_AARCH64_PREL16 => (Relative, Place, Data(Field::Signed16)),
        R_AARCH64_PLT32 => (Call, Place, Data(Field::Signed32)),
        R_AARCH64_GOTPCREL32 => (Slot, Place, Data(Field::Signed32)),
        R_AARCH64_GOTREL64 => (Relative, Base::Got, Data(Field::Word64)),
        R_AARCH64_GOTREL32 => (Relative, Base::Got, Data(Field::Signed32)),

        R_AARCH64_CALL26 | R_AARCH64_JUMP26 => (Call, Place, Code(Words(26))),
        R_AARCH64_CONDBR19 => (Call, Place, Code(Words(19))),
        R_AARCH64_TSTBR14 => (Call, Place, Code(Words(14))),
        R_AARCH64_LD_PREL_LO19 => (Relative, Place, Code(Words(19))),
        R_AARCH64_ADR_PREL_LO21 => (Relative, Place, Code(Bytes)),
        R_AARCH64_ADR_PREL_PG_HI21 => (Relative, Page, Code(Pages(Checked))),
        R_AARCH64_ADR_PREL_PG_HI21_NC => (Relative, Page, Code(Pages(Unchecked))),
        R_AARCH64_ADD_ABS_LO12_NC | R_AARCH64_LDST8_ABS_LO12_NC => (Relative, OwnPage, Code(Low(0, Unchecked))),
        R_AARCH64_LDST16_ABS_LO12_NC => (Relative, OwnPage, Code(Low(1, Unchecked))),
        R_AARCH64_LDST32_ABS_LO12_NC => (Relative, OwnPage, Code(Low(2, Unchecked))),
        R_AARCH64_LDST64_ABS_LO12_NC => (Relative, OwnPage, Code(Low(3, Unchecked))),
        R_AARCH64_LDST128_ABS_LO12_NC => (Relative, OwnPage, Code(Low(4, Unchecked))),

        R_AARCH64_GOT_LD_PREL19 => (Slot, Place, Code(Words(19))),
        R_AARCH64_ADR_GOT_PAGE => (Slot, Page, Code(Pages(Checked))),
        R_AARCH64_LD64_GOT_LO12_NC => (Slot, OwnPage, Code(Low(3, Unchecked))),
        R_AARCH64_LD64_GOTOFF_LO15 => (Slot, Base::Got, Code(SlotOffset)),
        R_AARCH64_LD64_GOTPAGE_LO15 => (Slot, GotPage, Code(SlotOffset)),

        // Runs of types that take the groups in turn, each first checked and then not.
        R_AARCH64_MOVW_UABS_G0..=R_AARCH64_MOVW_UABS_G3 => {
            let step = (kind - R_AARCH64_MOVW_UABS_G0) as u8;
            (Absolute, Zero, Code(Group(step / 2, if matches!(step, 0 | 2 | 4) { Checked } else { Unchecked })))
        }
        R_AARCH64_MOVW_PREL_G0..=R_AARCH64_MOVW_PREL_G3
            => (Relative, Place, group(kind - R_AARCH64_MOVW_PREL_G0)),
        R_AARCH64_MOVW_GOTOFF_G0..=R_AARCH64_MOVW_GOTOFF_G3
            => (Slot, Base::Got, group(kind - R_AARCH64_MOVW_GOTOFF_G0)),
        R_AARCH64_MOVW_SABS_G0..=R_AARCH64_MOVW_SABS_G2
            => (Absolute, Zero, group(2 * (kind - R_AARCH64_MOVW_SABS_G0))),

        R_AARCH64_TLSGD_ADR_PREL21 => (TlsGeneral, Place, Code(Bytes)),
        R_AARCH64_TLSGD_ADR_PAGE21 => (TlsGeneral, Page, Code(Pages(Checked))),
        R_AARCH64_TLSGD_ADD_LO12_NC => (TlsGeneral, OwnPage, Code(Low(0, Unchecked))),
        R_AARCH64_TLSLD_ADR_PREL21 => (TlsLocal, Place, Code(Bytes)),
        R_AARCH64_TLSLD_ADR_PAGE21 => (TlsLocal, Page, Code(Pages(Checked))),
        R_AARCH64_TLSLD_ADD_LO12_NC => (TlsLocal, OwnPage, Code(Low(0, Unchecked))),
        R_AARCH64_TLSDESC_ADR_PREL21 => (TlsDescriptor, Place, Code(Bytes)),
        R_AARCH64_TLSDESC_ADR_PAGE21 => (TlsDescriptor, Page, Code(Pages(Checked))),
        R_AARCH64_TLSDESC_ADD_LO12 => (TlsDescriptor, OwnPage, Code(Low(0, Unchecked))),
        R_AARCH64_TLSDESC_LD_PREL19 => (TlsDescriptor, Place, Code(Words(19))),
        R_AARCH64_TLSDESC_LD64_LO12 => (TlsDescriptor, OwnPage, Code(Low(3, Unchecked))),
        R_AARCH64_TLSDESC_CALL => (TlsDescriptorCall, Zero, Data(Field::None)),
        R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 => (TlsInitial, Page, Code(Pages(Checked))),
        R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC => (TlsInitial, OwnPage, Code(Low(3, Unchecked))),
        R_AARCH64_TLSIE_LD_GOTTPREL_PREL19 => (TlsInitial, Place, Code(Words(19))),
        R_AARCH64_TLSIE_MOVW_GOTTPREL_G1 => (TlsInitial, Base::Got, Code(SignedGroup(1))),
        R_AARCH64_TLSIE_MOVW_GOTTPREL_G0_NC => (TlsInitial, Base::Got, Code(Group(0, Unchecked))),
        R_AARCH64_TLSLD_MOVW_DTPREL_G2..=R_AARCH64_TLSLD_LDST64_DTPREL_LO12_NC
            => (TlsModuleOffset, Zero, Code(OFFSETS[(kind - R_AARCH64_TLSLD_MOVW_DTPREL_G2) as usize])),
        R_AARCH64_TLSLD_LDST128_DTPREL_LO12 => (TlsModuleOffset, Zero, Code(Low(4, Checked))),
        R_AARCH64_TLSLD_LDST128_DTPREL_LO12_NC => (TlsModuleOffset, Zero, Code(Low(4, Unchecked))),
        R_AARCH64_TLSLE_MOVW_TPREL_G2..=R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC
            => (TlsThreadOffset, Zero, Code(OFFSETS[(kind - R_AARCH64_TLSLE_MOVW_TPREL_G2) as usize])),
        R_AARCH64_TLSLE_LDST128_TPREL_LO12 => (TlsThreadOffset, Zero, Code(Low(4, Checked))),
        R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC => (TlsThreadOffset, Zero, Code(Low(4, Unchecked))),
        _ => return None,
    })
}

const fn group(step: u32) -> Operand {
    let group = step as u8 / 2;
    Operand::Code(if step.is_multiple_of(2) { SignedGroup(group) } else { Group(group, Unchecked) })
}
