//! 32-bit Arm, as its ELF supplement and the rest of the EABI describe it.
//!
//! There are two instruction sets, Arm and Thumb, and bit 0 of a function's address says which it is in. Code keeps
//! addresses in pools of constants between its functions, so most relocations in code are plain words.

mod abi;
mod branches;
mod encode;
mod plt;
mod tls;
mod types;

use goblin::elf::header::EM_ARM;
use goblin::elf::reloc::*;

use super::howto::howtos;
use super::{
    Customs, Description, DynamicKinds, Field, Formula, GotBase, Howtos, Misfit, Patch, Target, TlsModel,
};
use crate::elf::{Class, Format, Rela};
use crate::options::Machine;

/// The thread pointer points to two words of the C library's, and the executable's variables follow those.
const THREAD_CONTROL_BLOCK_SIZE: u64 = 8;

pub struct Arm;

impl Target for Arm {
    const DESCRIPTION: &'static Description = &Description {
        machine: Machine::Arm,
        name: "Arm",
        elf_machine: EM_ARM,
        format: Format { class: Class::Elf32, has_addends: false },
        emulations: &["armelf_linux_eabi", "armelf"],
        format_name: "elf32-littlearm",
        interpreter: "/lib/ld-linux-armhf.so.3",
        triple: "arm-linux-gnueabihf",
        page_size: 0x1000,
        image_base: 0x1_0000,
        // Zeros do no harm in either instruction set.
        nops: &[&[0]],
        dynamic: DynamicKinds {
            relative: R_ARM_RELATIVE,
            indirect: R_ARM_IRELATIVE,
            got: R_ARM_GLOB_DAT,
            plt: R_ARM_JUMP_SLOT,
            copy: R_ARM_COPY,
            tls_module: R_ARM_TLS_DTPMOD32,
            tls_module_offset: R_ARM_TLS_DTPOFF32,
            tls_thread_offset: R_ARM_TLS_TPOFF32,
            tls_descriptor: R_ARM_TLS_DESC,
        },
        got_base: GotBase::GotPlt,
        plt: plt::shape,
        variant_calls: None,
        thunks: Some(branches::RULES),
        relocation_name: types::name,
        thread_pointer: |start, _, alignment| start.wrapping_sub(THREAD_CONTROL_BLOCK_SIZE.max(alignment)),
        tls_module_bias: 0,
        abi: Some(&abi::ABI),
        window: None,
        discards_labels: false,
        protection_property: None,
        property_rule: |_| None,
        customs: Customs {
            has_lazy_resolvers: false,
            has_function_first: false,
            has_state_bit: true,
            has_unwind_index: true,
            bss_names: [&["__bss_start__"], &["__bss_end__", "_bss_end__", "__end__"]],
            prepare: Some(types::settle_by_platform),
            ..Customs::USUAL
        },
    };

    const HOWTOS: Howtos = howtos!(types::howto);

    const OFFSET: Field = Field::Word32;

    #[inline]
    fn encode(kind: u32, bytes: &mut [u8], value: i64) -> Result<(), Misfit> {
        types::bits(kind).store(bytes, value)
    }

    fn encode_addend(kind: u32, bytes: &mut [u8], addend: i64) -> Result<(), Misfit> {
        types::bits(kind).store_addend(bytes, addend)
    }

    fn decode(kind: u32, bytes: &[u8]) -> Option<i64> {
        types::bits(kind).addend(bytes)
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
