//! The relocation types.

use goblin::elf::header::EM_PPC64;
use goblin::elf::reloc::*;

use super::encode::Bits;
use crate::target::{Base, Field, Formula};

macro_rules! newer_types {
    ($($name:ident = $number:literal,)*) => {
        $(pub const $name: u32 = $number;)*
        const NEWER: &[(u32, &str)] = &[$(($name, stringify!($name)),)*];
    };
}

// What goblin lacks.
newer_types! {
    R_PPC64_PLTSEQ = 119,
    R_PPC64_PLTCALL = 120,
    R_PPC64_PLTSEQ_NOTOC = 121,
    R_PPC64_PLTCALL_NOTOC = 122,
    R_PPC64_PCREL_OPT = 123,
    R_PPC64_REL24_P9NOTOC = 124,
    R_PPC64_D34 = 128,
    R_PPC64_PLT_PCREL34 = 134,
    R_PPC64_PLT_PCREL34_NOTOC = 135,
    R_PPC64_TPREL34 = 146,
    R_PPC64_DTPREL34 = 147,
    R_PPC64_GOT_TLSGD_PCREL34 = 148,
    R_PPC64_GOT_TLSLD_PCREL34 = 149,
    R_PPC64_GOT_TPREL_PCREL34 = 150,
    R_PPC64_REL16_HIGH = 240,
    R_PPC64_REL16_HIGHA = 241,
    R_PPC64_REL16_HIGHER = 242,
    R_PPC64_REL16_HIGHERA = 243,
    R_PPC64_REL16_HIGHEST = 244,
    R_PPC64_REL16_HIGHESTA = 245,
}

// No file has the rest. These are the two halves of an offset from r2, in code that can do without the first.
pub const NEAR_HA: u32 = 560;
pub const NEAR_LO: u32 = 561;
pub const NEAR_LO_DS: u32 = 562;
/// The same, in a load of the symbol's address.
pub const ENTRY_HA: u32 = 563;
pub const ENTRY_LO_DS: u32 = 564;
/// The argument for a call of `__tls_get_addr` that cannot be found.
pub const UNMARKED_TLS: u32 = 565;

pub fn name(kind: u32) -> String {
    let kind = match kind {
        NEAR_HA | ENTRY_HA => R_PPC64_TOC16_HA,
        NEAR_LO => R_PPC64_TOC16_LO,
        NEAR_LO_DS | ENTRY_LO_DS => R_PPC64_TOC16_LO_DS,
        UNMARKED_TLS => return "R_PPC64_GOT_TLSGD16 or R_PPC64_GOT_TLSLD16".into(),
        kind => kind,
    };
    NEWER.iter().find(|(newer, _)| *newer == kind).map_or(r_to_str(kind, EM_PPC64), |(_, name)| name).into()
}

pub const fn howto(kind: u32) -> Option<(Formula, Base, Field)> {
    use Base::{Got, Place, Zero};
    use Field::{Either32, Signed32, Word64};
    Some(match kind {
        // Marks for rewrites that are optional.
        R_PPC64_NONE | R_PPC64_TLS | R_PPC64_TOCSAVE | R_PPC64_ENTRY | R_PPC64_PLTSEQ..=R_PPC64_PCREL_OPT => {
            (Formula::None, Zero, Field::None)
        }
        R_PPC64_GNU_VTINHERIT | R_PPC64_GNU_VTENTRY => (Formula::None, Zero, Field::None),
        R_PPC64_ADDR32 | R_PPC64_UADDR32 => (Formula::Absolute, Zero, Either32),
        R_PPC64_ADDR64 | R_PPC64_UADDR64 => (Formula::Absolute, Zero, Word64),
        R_PPC64_REL32 => (Formula::Relative, Place, Signed32),
        R_PPC64_REL64 => (Formula::Relative, Place, Word64),
        R_PPC64_TPREL64 => (Formula::TlsThreadOffset, Zero, Word64),
        R_PPC64_DTPREL64 => (Formula::TlsModuleOffset, Zero, Word64),
        R_PPC64_TLSGD => (Formula::TlsGeneral, Got, Field::None),
        R_PPC64_TLSLD | UNMARKED_TLS => (Formula::TlsLocal, Got, Field::None),
        _ => match in_instruction(kind) {
            Some((formula, base, _)) => (formula, base, Field::Special),
            None => return None,
        },
    })
}

/// Where the value of a type with a special field goes.
#[inline]
pub fn bits(kind: u32) -> Bits {
    in_instruction(kind).expect("the type has a special field").2
}

#[rustfmt::skip]
#[inline]
const fn in_instruction(kind: u32) -> Option<(Formula, Base, Bits)> {
    use Base::{Got, Place, Zero};
    use Bits::*;
    use Formula::*;
    // Each kind of value has a family of types with the same fields in the same order.
    const HALVES: [Bits; 4] = [Whole, Part(0), High, HighAdjusted];
    const SCALED: [Bits; 4] = [WholeScaled, LowScaled, High, HighAdjusted];
    const UPPER: [Bits; 6] = [Part(16), Adjusted(16), Part(32), Adjusted(32), Part(48), Adjusted(48)];
    const fn nth(family: &[Bits], steps: u32) -> Bits { family[steps as usize] }
    Some(match kind {
        R_PPC64_ADDR16 | R_PPC64_UADDR16 => (Absolute, Zero, Either),
        R_PPC64_ADDR16_LO..=R_PPC64_ADDR16_HA => (Absolute, Zero, nth(&HALVES, kind - R_PPC64_ADDR16)),
        R_PPC64_ADDR16_DS | R_PPC64_ADDR16_LO_DS => (Absolute, Zero, nth(&SCALED, kind - R_PPC64_ADDR16_DS)),
        R_PPC64_ADDR16_HIGH | R_PPC64_ADDR16_HIGHA => (Absolute, Zero, nth(&UPPER, kind - R_PPC64_ADDR16_HIGH)),
        R_PPC64_ADDR16_HIGHER..=R_PPC64_ADDR16_HIGHESTA => (Absolute, Zero, nth(&UPPER, 2 + kind - R_PPC64_ADDR16_HIGHER)),
        R_PPC64_ADDR24 => (Absolute, Zero, Branch(26)),
        R_PPC64_ADDR14 => (Absolute, Zero, Branch(16)),
        R_PPC64_D34 => (Absolute, Zero, Prefixed),

        R_PPC64_REL24 | R_PPC64_REL24_NOTOC | R_PPC64_REL24_P9NOTOC => (Call, Place, Branch(26)),
        R_PPC64_REL14 => (Call, Place, Branch(16)),
        R_PPC64_REL16..=R_PPC64_REL16_HA => (Relative, Place, nth(&HALVES, kind - R_PPC64_REL16)),
        R_PPC64_REL16_HIGH..=R_PPC64_REL16_HIGHESTA => (Relative, Place, nth(&UPPER, kind - R_PPC64_REL16_HIGH)),
        R_PPC64_PCREL34 => (Relative, Place, Prefixed),

        R_PPC64_TOC16..=R_PPC64_TOC16_HA => (Relative, Got, nth(&HALVES, kind - R_PPC64_TOC16)),
        R_PPC64_TOC16_DS | R_PPC64_TOC16_LO_DS => (Relative, Got, nth(&SCALED, kind - R_PPC64_TOC16_DS)),
        NEAR_HA => (Relative, Got, NearHigh),
        NEAR_LO => (Relative, Got, NearLow),
        NEAR_LO_DS => (Relative, Got, NearLowScaled),
        ENTRY_HA => (RelaxableSlot, Got, NearHigh),
        ENTRY_LO_DS => (RelaxableSlot, Got, NearLowScaled),

        R_PPC64_GOT16..=R_PPC64_GOT16_HA => (Slot, Got, nth(&HALVES, kind - R_PPC64_GOT16)),
        R_PPC64_GOT16_DS | R_PPC64_GOT16_LO_DS => (Slot, Got, nth(&SCALED, kind - R_PPC64_GOT16_DS)),
        R_PPC64_GOT_PCREL34 => (RelaxableSlot, Place, Prefixed),
        // Code from `-fno-plt` loads a function's address itself, and any slot that has it will do.
        R_PPC64_PLT16_LO..=R_PPC64_PLT16_HA => (Slot, Got, nth(&HALVES, 1 + kind - R_PPC64_PLT16_LO)),
        R_PPC64_PLT16_LO_DS => (Slot, Got, LowScaled),
        R_PPC64_PLT_PCREL34 | R_PPC64_PLT_PCREL34_NOTOC => (RelaxableSlot, Place, Prefixed),

        R_PPC64_GOT_TLSGD16..=R_PPC64_GOT_TLSGD16_HA => (TlsGeneral, Got, nth(&HALVES, kind - R_PPC64_GOT_TLSGD16)),
        R_PPC64_GOT_TLSGD_PCREL34 => (TlsGeneral, Place, Prefixed),
        R_PPC64_GOT_TLSLD16..=R_PPC64_GOT_TLSLD16_HA => (TlsLocal, Got, nth(&HALVES, kind - R_PPC64_GOT_TLSLD16)),
        R_PPC64_GOT_TLSLD_PCREL34 => (TlsLocal, Place, Prefixed),
        R_PPC64_GOT_TPREL16_DS..=R_PPC64_GOT_TPREL16_HA => (TlsInitial, Got, nth(&SCALED, kind - R_PPC64_GOT_TPREL16_DS)),
        R_PPC64_GOT_TPREL_PCREL34 => (TlsInitial, Place, Prefixed),

        R_PPC64_TPREL16..=R_PPC64_TPREL16_HA => (TlsThreadOffset, Zero, nth(&HALVES, kind - R_PPC64_TPREL16)),
        R_PPC64_TPREL16_DS | R_PPC64_TPREL16_LO_DS => (TlsThreadOffset, Zero, nth(&SCALED, kind - R_PPC64_TPREL16_DS)),
        R_PPC64_TPREL16_HIGH | R_PPC64_TPREL16_HIGHA => (TlsThreadOffset, Zero, nth(&UPPER, kind - R_PPC64_TPREL16_HIGH)),
        R_PPC64_TPREL16_HIGHER..=R_PPC64_TPREL16_HIGHESTA => (TlsThreadOffset, Zero, nth(&UPPER, 2 + kind - R_PPC64_TPREL16_HIGHER)),
        R_PPC64_TPREL34 => (TlsThreadOffset, Zero, Prefixed),

        R_PPC64_DTPREL16..=R_PPC64_DTPREL16_HA => (TlsModuleOffset, Zero, nth(&HALVES, kind - R_PPC64_DTPREL16)),
        R_PPC64_DTPREL16_DS | R_PPC64_DTPREL16_LO_DS => (TlsModuleOffset, Zero, nth(&SCALED, kind - R_PPC64_DTPREL16_DS)),
        R_PPC64_DTPREL16_HIGH | R_PPC64_DTPREL16_HIGHA => (TlsModuleOffset, Zero, nth(&UPPER, kind - R_PPC64_DTPREL16_HIGH)),
        R_PPC64_DTPREL16_HIGHER..=R_PPC64_DTPREL16_HIGHESTA => (TlsModuleOffset, Zero, nth(&UPPER, 2 + kind - R_PPC64_DTPREL16_HIGHER)),
        R_PPC64_DTPREL34 => (TlsModuleOffset, Zero, Prefixed),
        _ => return Option::None,
    })
}
