//! RISC-V 64, as its ELF psABI describes it.
//!
//! An address takes two instructions: one for its upper 20 bits and one for the rest. If the address is relative to the
//! program counter, both count from the first, so the second one's relocation names no symbol but a label on the first.

mod abi;
mod encode;
mod isa;
mod plt;
mod relax;
mod tls;

use goblin::elf::header::EM_RISCV;
use goblin::elf::reloc::*;

use super::howto::howtos;
use super::{
    Base, Customs, Description, DynamicKinds, Field, Formula, GotBase, Howtos, Misfit, Patch, Shrinking,
    Target, TlsModel, Window,
};
use crate::classify::Standard;
use crate::elf::{Class, Format, Rela};
use crate::options::Machine;

const R_RISCV_GOT32_PCREL: u32 = 41;
const STO_RISCV_VARIANT_CC: u8 = 0x80;
const DT_RISCV_VARIANT_CC: u64 = 0x7000_0001;

/// The types that followers come to, which no file has. Each has its leader's formula, and the follower's field.
const FIRST_JOINED: u32 = 560;
const JOINED: [(u32, u32); 11] = [
    (R_RISCV_PCREL_LO12_I, R_RISCV_PCREL_HI20),
    (R_RISCV_PCREL_LO12_I, R_RISCV_GOT_HI20),
    (R_RISCV_PCREL_LO12_S, R_RISCV_PCREL_HI20),
    (R_RISCV_PCREL_LO12_S, R_RISCV_GOT_HI20),
    (R_RISCV_PCREL_LO12_I, R_RISCV_TLS_GOT_HI20),
    (R_RISCV_PCREL_LO12_S, R_RISCV_TLS_GOT_HI20),
    (R_RISCV_PCREL_LO12_I, R_RISCV_TLS_GD_HI20),
    (R_RISCV_PCREL_LO12_S, R_RISCV_TLS_GD_HI20),
    (R_RISCV_TLSDESC_LOAD_LO12, R_RISCV_TLSDESC_HI20),
    (R_RISCV_TLSDESC_ADD_LO12, R_RISCV_TLSDESC_HI20),
    (R_RISCV_TLSDESC_CALL, R_RISCV_TLSDESC_HI20),
];

pub struct RiscV64;

impl Target for RiscV64 {
    const DESCRIPTION: &'static Description = &Description {
        machine: Machine::RiscV64,
        name: "riscv64",
        elf_machine: EM_RISCV,
        format: Format { class: Class::Elf64, has_addends: true },
        emulations: &["elf64lriscv", "elf64lriscv_lp64f", "elf64lriscv_lp64"],
        format_name: "elf64-littleriscv",
        interpreter: "/lib/ld-linux-riscv64-lp64d.so.1",
        triple: "riscv64-linux-gnu",
        page_size: 0x1000,
        image_base: 0x1_0000,
        nops: &[&[0]],
        dynamic: DynamicKinds {
            relative: R_RISCV_RELATIVE,
            indirect: R_RISCV_IRELATIVE,
            got: R_RISCV_64,
            plt: R_RISCV_JUMP_SLOT,
            copy: R_RISCV_COPY,
            tls_module: R_RISCV_TLS_DTPMOD64,
            tls_module_offset: R_RISCV_TLS_DTPREL64,
            tls_thread_offset: R_RISCV_TLS_TPREL64,
            tls_descriptor: tls::R_RISCV_TLSDESC,
        },
        got_base: GotBase::Got,
        plt: plt::shape,
        variant_calls: Some((STO_RISCV_VARIANT_CC, DT_RISCV_VARIANT_CC)),
        thunks: None,
        relocation_name: |kind| format!("R_{}", r_to_str(in_file(kind), EM_RISCV)),
        thread_pointer: |start, _, _| start,
        tls_module_bias: 0x800,
        protection_property: None,
        // The properties are protections of control flow. Our PLT has no landing pads, so the output claims none.
        property_rule: |_| None,
        abi: Some(&abi::ABI),
        window: Some(&Window {
            symbol: "__global_pointer$",
            size: 0x1000,
            is_in_libraries: false,
            home: Standard::SmallData,
            donors: &[Standard::SmallBss, Standard::Data, Standard::Bss],
            place_of: small_data_place,
        }),
        discards_labels: true,
        customs: Customs::USUAL,
    };

    const HOWTOS: Howtos = howtos!(howto);

    const OFFSET: Field = Field::Either32;

    const SHRINKING: Option<Shrinking> = Some(Shrinking {
        find_sites: relax::find_sites,
        choose: relax::choose,
        rewrite: relax::rewrite,
        padding: R_RISCV_ALIGN,
        pad: relax::pad,
        is_follower,
        follow,
        is_leader: |kind| JOINED.iter().any(|&(_, leader)| leader == kind),
        subtrahend: encode::subtrahend,
    });

    #[inline(always)]
    fn encode(kind: u32, bytes: &mut [u8], value: i64) -> Result<(), Misfit> {
        encode::encode(in_file(kind), bytes, value)
    }

    #[inline(always)]
    fn needs_window(kind: u32) -> bool {
        matches!(kind, R_RISCV_GPREL_I | R_RISCV_GPREL_S)
    }

    #[inline(always)]
    fn gains_by_window(kind: u32) -> bool {
        matches!(kind, R_RISCV_HI20 | R_RISCV_PCREL_HI20)
    }

    fn can_bypass_got(_: &[u8], _: &Rela) -> bool {
        false
    }

    /// The call of `__tls_get_addr` is not marked as part of a sequence.
    #[inline(always)]
    fn rewrites_tls(formula: Formula) -> bool {
        matches!(formula, Formula::TlsDescriptor | Formula::TlsDescriptorCall)
    }

    fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
        tls::rewrite_descriptor(code, offset, relocation, to)
    }
}

/// The compiler puts variables and constants of up to 8 bytes in sections of their own.
fn small_data_place(name: &[u8]) -> Option<Standard> {
    let family =
        |stem: &str| name.strip_prefix(stem.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'.', ..]));
    if family(".sdata") || family(".gnu.linkonce.s") {
        Some(Standard::SmallData)
    } else if family(".srodata") {
        Some(Standard::SmallConstants)
    } else {
        (family(".sbss") || family(".gnu.linkonce.sb")).then_some(Standard::SmallBss)
    }
}

#[inline(always)]
fn is_follower(kind: u32) -> bool {
    matches!(
        kind,
        R_RISCV_PCREL_LO12_I | R_RISCV_PCREL_LO12_S | R_RISCV_TLSDESC_LOAD_LO12..=R_RISCV_TLSDESC_CALL
    )
}

/// Relaxation may have made the leader a `lui`, or removed it because `gp` reaches its symbol.
#[inline(always)]
fn follow(follower: u32, leader: u32) -> Option<u32> {
    Some(match (follower, leader) {
        (R_RISCV_PCREL_LO12_I, R_RISCV_NONE) => R_RISCV_GPREL_I,
        (R_RISCV_PCREL_LO12_S, R_RISCV_NONE) => R_RISCV_GPREL_S,
        (R_RISCV_PCREL_LO12_I, R_RISCV_HI20) => R_RISCV_LO12_I,
        (R_RISCV_PCREL_LO12_S, R_RISCV_HI20) => R_RISCV_LO12_S,
        pair => FIRST_JOINED + JOINED.iter().position(|&known| known == pair)? as u32,
    })
}

/// The follower's own type, for one of the joined types.
#[inline(always)]
fn in_file(kind: u32) -> u32 {
    JOINED.get(kind.wrapping_sub(FIRST_JOINED) as usize).map_or(kind, |&(follower, _)| follower)
}

const fn howto(kind: u32) -> Option<(Formula, Base, Field)> {
    use Base::{Got, Place, Zero};
    use Field::{Either32, Signed32, Special, Word32, Word64};
    Some(match kind {
        R_RISCV_NONE | R_RISCV_RELAX | R_RISCV_ALIGN => (Formula::None, Zero, Field::None),
        R_RISCV_PCREL_LO12_I | R_RISCV_PCREL_LO12_S | R_RISCV_TLSDESC_LOAD_LO12..=R_RISCV_TLSDESC_CALL => {
            (Formula::None, Zero, Field::None)
        }
        R_RISCV_32 => (Formula::Absolute, Zero, Either32),
        R_RISCV_64 => (Formula::Absolute, Zero, Word64),
        R_RISCV_HI20 | R_RISCV_LO12_I | R_RISCV_LO12_S | R_RISCV_RVC_LUI => {
            (Formula::Absolute, Zero, Special)
        }
        R_RISCV_32_PCREL => (Formula::Relative, Place, Signed32),
        R_RISCV_PCREL_HI20 => (Formula::Relative, Place, Special),
        R_RISCV_GPREL_I | R_RISCV_GPREL_S => (Formula::Relative, Got, Special),
        R_RISCV_PLT32 => (Formula::Call, Place, Signed32),
        R_RISCV_BRANCH..=R_RISCV_CALL_PLT | R_RISCV_RVC_BRANCH | R_RISCV_RVC_JUMP => {
            (Formula::Call, Place, Special)
        }
        R_RISCV_GOT_HI20 => (Formula::Slot, Place, Special),
        R_RISCV_GOT32_PCREL => (Formula::Slot, Place, Signed32),
        R_RISCV_ADD8..=R_RISCV_SUB64
        | R_RISCV_SUB6..=R_RISCV_SET32
        | R_RISCV_SET_ULEB128
        | R_RISCV_SUB_ULEB128 => (Formula::Term, Zero, Special),
        R_RISCV_TLS_GD_HI20 => (Formula::TlsGeneral, Place, Special),
        R_RISCV_TLS_GOT_HI20 => (Formula::TlsInitial, Place, Special),
        R_RISCV_TLS_DTPREL32 => (Formula::TlsModuleOffset, Zero, Word32),
        R_RISCV_TLS_DTPREL64 => (Formula::TlsModuleOffset, Zero, Word64),
        R_RISCV_TPREL_HI20..=R_RISCV_TPREL_LO12_S => (Formula::TlsThreadOffset, Zero, Special),
        R_RISCV_TPREL_ADD => (Formula::TlsThreadOffset, Zero, Field::None),
        R_RISCV_TLSDESC_HI20 => (Formula::TlsDescriptor, Place, Special),
        FIRST_JOINED.. if ((kind - FIRST_JOINED) as usize) < JOINED.len() => {
            return match JOINED[(kind - FIRST_JOINED) as usize] {
                (R_RISCV_TLSDESC_CALL, _) => Some((Formula::TlsDescriptorCall, Place, Field::None)),
                (_, leader) => howto(leader),
            };
        }
        _ => return None,
    })
}
