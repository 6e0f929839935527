//! AArch64, as Arm's ELF and System V supplements describe it.
//!
//! No instruction has room for an address. Code forms one from its 4 KiB page, which `adrp` counts from the page of
//! the program counter, and its offset in that page, which the load address does not change.

mod branches;
mod erratum;
mod immediate;
mod plt;
mod rewrite;
mod types;

use goblin::elf::header::EM_AARCH64;
use goblin::elf::reloc::*;

use super::howto::howtos;
use super::{
    Customs, Description, DynamicKinds, Field, Formula, GotBase, Howtos, Misfit, Patch, PropertyRule, Target,
    TlsModel,
};
use crate::elf::{Class, Format, Rela};
use crate::options::Machine;

/// The property whose bits say that code has BTI marks and signs its return addresses.
const FEATURES: u32 = 0xc000_0000;
const STO_AARCH64_VARIANT_PCS: u8 = 0x80;
const DT_AARCH64_VARIANT_PCS: u64 = 0x7000_0005;
/// The thread pointer points to two words of the C library's, and the executable's variables follow those.
const THREAD_CONTROL_BLOCK_SIZE: u64 = 16;

pub struct AArch64;

impl Target for AArch64 {
    const DESCRIPTION: &'static Description = &Description {
        machine: Machine::AArch64,
        name: "AArch64",
        elf_machine: EM_AARCH64,
        format: Format { class: Class::Elf64, has_addends: true },
        emulations: &["aarch64linux", "aarch64elf"],
        format_name: "elf64-littleaarch64",
        interpreter: "/lib/ld-linux-aarch64.so.1",
        triple: "aarch64-linux-gnu",
        page_size: 0x1_0000,
        image_base: 0x40_0000,
        nops: &[&immediate::NOP.to_le_bytes()],
        dynamic: DynamicKinds {
            relative: R_AARCH64_RELATIVE,
            indirect: R_AARCH64_IRELATIVE,
            got: R_AARCH64_GLOB_DAT,
            plt: R_AARCH64_JUMP_SLOT,
            copy: R_AARCH64_COPY,
            tls_module: R_AARCH64_TLS_DTPMOD,
            tls_module_offset: R_AARCH64_TLS_DTPREL,
            tls_thread_offset: R_AARCH64_TLS_TPREL,
            tls_descriptor: R_AARCH64_TLSDESC,
        },
        got_base: GotBase::Got,
        plt: plt::shape,
        variant_calls: Some((STO_AARCH64_VARIANT_PCS, DT_AARCH64_VARIANT_PCS)),
        thunks: Some(branches::RULES),
        relocation_name: types::name,
        thread_pointer: |start, _, alignment| start.wrapping_sub(THREAD_CONTROL_BLOCK_SIZE.max(alignment)),
        tls_module_bias: 0,
        abi: None,
        window: None,
        discards_labels: false,
        protection_property: Some(FEATURES),
        property_rule: |property| (property == FEATURES).then_some(PropertyRule::All),
        customs: Customs::USUAL,
    };

    const HOWTOS: Howtos = howtos!(types::howto);

    const OFFSET: Field = Field::Either32;

    const SLOTS_HOLD_ADDENDS: bool = true;

    #[inline(always)]
    fn encode(kind: u32, bytes: &mut [u8], value: i64) -> Result<(), Misfit> {
        let bytes = bytes.first_chunk_mut().ok_or(Misfit::OutsideSection)?;
        *bytes = types::immediate(kind).insert(u32::from_le_bytes(*bytes), value)?.to_le_bytes();
        Ok(())
    }

    /// Of the loads from the GOT, only those of a TLS offset can always do without.
    fn can_bypass_got(_: &[u8], relocation: &Rela) -> bool {
        rewrite::is_initial_exec_pair(relocation)
    }

    #[inline(always)]
    fn shorten(code: &mut [u8], offset: usize, pair: [&Rela; 2], place: u64, address: u64) {
        rewrite::shorten(code, offset, pair, place, address);
    }

    /// The ABI fixes no sequence for the call of `__tls_get_addr`, and the C library always has the function.
    fn rewrites_tls(formula: Formula) -> bool {
        formula != Formula::TlsGeneral
    }

    fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
        rewrite::rewrite_tls(code, offset, relocation, to)
    }

    fn swallows_next(kind: u32) -> bool {
        matches!(kind, R_AARCH64_TLSLD_ADD_LO12_NC | R_AARCH64_TLSLD_ADR_PREL21)
    }
}
