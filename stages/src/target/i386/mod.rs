//! i386, as the System V psABI describes it.
//!
//! The processor cannot address data from the program counter. Position-independent code works out the GOT's base
//! into a register, and counts from there.

mod plt;
mod rewrite;

use goblin::elf::header::EM_386;
use goblin::elf::reloc::*;

use super::howto::howtos;
use super::{
    Base, Customs, Description, DynamicKinds, Field, Formula, GotBase, Howto, Howtos, Misfit, Patch, Target,
    TlsModel, x86,
};
use crate::elf::{Class, Format, Rela, RelocationInfo};
use crate::options::Machine;

pub struct I386;

impl Target for I386 {
    const DESCRIPTION: &'static Description = &Description {
        machine: Machine::I386,
        name: "i386",
        elf_machine: EM_386,
        format: Format { class: Class::Elf32, has_addends: false },
        emulations: &["elf_i386"],
        format_name: "elf32-i386",
        interpreter: "/lib/ld-linux.so.2",
        triple: "i386-linux-gnu",
        page_size: 0x1000,
        image_base: 0x804_8000,
        nops: x86::NOPS.split_at(2).0,
        dynamic: DynamicKinds {
            relative: R_386_RELATIVE,
            indirect: R_386_IRELATIVE,
            got: R_386_GLOB_DAT,
            plt: R_386_JMP_SLOT,
            copy: R_386_COPY,
            tls_module: R_386_TLS_DTPMOD32,
            tls_module_offset: R_386_TLS_DTPOFF32,
            tls_thread_offset: R_386_TLS_TPOFF,
            tls_descriptor: R_386_TLS_DESC,
        },
        got_base: GotBase::GotPlt,
        plt: plt::shape,
        variant_calls: None,
        thunks: None,
        relocation_name: |kind| format!("R_{}", r_to_str(kind, EM_386)),
        thread_pointer: x86::thread_pointer,
        tls_module_bias: 0,
        abi: None,
        window: None,
        discards_labels: false,
        protection_property: Some(x86::PROTECTION_PROPERTY),
        property_rule: x86::property_rule,
        customs: Customs { nulls_weak_pointers: true, ..Customs::USUAL },
    };

    const HOWTOS: Howtos = howtos!(howto);

    const DISPLACEMENT: Option<Field> = Some(Field::Word32);

    const OFFSET: Field = Field::Word32;

    /// Code for a fixed address names a slot without a register, and the same types then mean the slot's address.
    /// Its calls have the type of any other distance, but do not make a PLT entry the function's address.
    #[inline]
    fn refine<'c>(
        howto: Howto,
        relocation: &Rela,
        is_address_fixed: bool,
        code: impl FnOnce() -> &'c [u8],
    ) -> Howto {
        match relocation.kind() {
            R_386_GOT32 | R_386_GOT32X => {
                let before = code().get(..relocation.r_offset as usize).unwrap_or_default();
                Howto { base: rewrite::base_of_slot(before), ..howto }
            }
            R_386_PC32 if is_address_fixed && x86::is_branch(code(), relocation) => {
                Howto { formula: Formula::Call, ..howto }
            }
            _ => howto,
        }
    }

    /// The one special field is that of `R_386_TLS_LE_32`, which code subtracts.
    fn encode(_: u32, bytes: &mut [u8], value: i64) -> Result<(), Misfit> {
        Field::Word32.store(bytes, 0, value.wrapping_neg() as u64)
    }

    fn decode(_: u32, bytes: &[u8]) -> Option<i64> {
        Field::Word32.load(bytes).map(i64::wrapping_neg)
    }

    /// Every distance fits, so code that is not position-independent can still go into a library.
    #[inline]
    fn loader_applies(kind: u32, _: bool) -> bool {
        kind == R_386_PC32
    }

    fn is_branch(code: &[u8], relocation: &Rela) -> bool {
        x86::is_branch(code, relocation)
    }

    #[inline]
    fn can_bypass_got(code: &[u8], relocation: &Rela) -> bool {
        rewrite::can_bypass_got(code, relocation)
    }

    #[inline]
    fn bypass_got(code: &mut [u8], offset: usize, _: &Rela) -> Option<Patch> {
        rewrite::bypass_got(code, offset)
    }

    fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
        rewrite::rewrite_tls(code, offset, relocation, to)
    }
}

const fn howto(kind: u32) -> Option<(Formula, Base, Field)> {
    use Base::{Got, Place, Zero};
    use Field::{Either8, Signed8, Special, Word32, Wrapping16};
    Some(match kind {
        R_386_NONE | x86::GNU_VTINHERIT | x86::GNU_VTENTRY => (Formula::None, Zero, Field::None),
        R_386_8 => (Formula::Absolute, Zero, Either8),
        R_386_16 => (Formula::Absolute, Zero, Wrapping16),
        R_386_32 => (Formula::Absolute, Zero, Word32),
        R_386_PC8 => (Formula::Relative, Place, Signed8),
        R_386_PC16 => (Formula::Relative, Place, Wrapping16),
        R_386_PC32 => (Formula::Relative, Place, Word32),
        R_386_PLT32 => (Formula::Call, Place, Word32),
        R_386_GOT32 => (Formula::Slot, Got, Word32),
        R_386_GOT32X => (Formula::RelaxableSlot, Got, Word32),
        R_386_GOTPC => (Formula::Got, Place, Word32),
        R_386_GOTOFF => (Formula::Relative, Got, Word32),
        R_386_SIZE32 => (Formula::Size, Zero, Word32),
        R_386_TLS_GD => (Formula::TlsGeneral, Got, Word32),
        R_386_TLS_LDM => (Formula::TlsLocal, Got, Word32),
        R_386_TLS_LDO_32 | R_386_TLS_DTPOFF32 => (Formula::TlsModuleOffset, Zero, Word32),
        R_386_TLS_IE => (Formula::TlsInitial, Zero, Word32),
        R_386_TLS_GOTIE => (Formula::TlsInitial, Got, Word32),
        R_386_TLS_LE => (Formula::TlsThreadOffset, Zero, Word32),
        R_386_TLS_LE_32 => (Formula::TlsThreadOffset, Zero, Special),
        R_386_TLS_GOTDESC => (Formula::TlsDescriptor, Got, Word32),
        R_386_TLS_DESC_CALL => (Formula::TlsDescriptorCall, Zero, Field::None),
        _ => return None,
    })
}
