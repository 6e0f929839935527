//! x86-64, as the System V psABI describes it.

mod plt;
mod rewrite;

use goblin::elf::reloc::*;

use super::howto::howtos;
use super::{
    Base, Customs, Description, DynamicKinds, Field, Formula, GotBase, Howtos, Patch, Target, TlsModel, x86,
};
use crate::elf::{Class, EM_X86_64, Format, Rela};
use crate::options::Machine;

// The forms for APX instructions, whose prefixes are longer.
const R_X86_64_CODE_4_GOTPCRELX: u32 = 43;
const R_X86_64_CODE_4_GOTTPOFF: u32 = 44;
const R_X86_64_CODE_4_GOTPC32_TLSDESC: u32 = 45;
const R_X86_64_CODE_6_GOTTPOFF: u32 = 50;

pub struct X86_64;

impl Target for X86_64 {
    const CHECKS_DESCRIPTORS: bool = true;

    const DESCRIPTION: &'static Description = &Description {
        machine: Machine::X86_64,
        name: "x86-64",
        elf_machine: EM_X86_64,
        format: Format { class: Class::Elf64, has_addends: true },
        emulations: &["elf_x86_64"],
        format_name: "elf64-x86-64",
        interpreter: "/lib64/ld-linux-x86-64.so.2",
        triple: "x86_64-linux-gnu",
        page_size: 0x1000,
        image_base: 0x40_0000,
        nops: &x86::NOPS,
        dynamic: DynamicKinds {
            relative: R_X86_64_RELATIVE,
            indirect: R_X86_64_IRELATIVE,
            got: R_X86_64_GLOB_DAT,
            plt: R_X86_64_JUMP_SLOT,
            copy: R_X86_64_COPY,
            tls_module: R_X86_64_DTPMOD64,
            tls_module_offset: R_X86_64_DTPOFF64,
            tls_thread_offset: R_X86_64_TPOFF64,
            tls_descriptor: R_X86_64_TLSDESC,
        },
        got_base: GotBase::GotPlt,
        plt: plt::shape,
        variant_calls: None,
        thunks: None,
        relocation_name,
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

    const DISPLACEMENT: Option<Field> = Some(Field::Signed32);

    const OFFSET: Field = Field::Unsigned32;

    #[inline]
    fn loader_applies(kind: u32, is_writable: bool) -> bool {
        kind == R_X86_64_PC32 && is_writable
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
    use Field::{Either8, Either16, Signed8, Signed16, Signed32, Unsigned32, Word64};
    Some(match kind {
        R_X86_64_NONE | x86::GNU_VTINHERIT | x86::GNU_VTENTRY => (Formula::None, Zero, Field::None),
        R_X86_64_8 => (Formula::Absolute, Zero, Either8),
        R_X86_64_16 => (Formula::Absolute, Zero, Either16),
        R_X86_64_32 => (Formula::Absolute, Zero, Unsigned32),
        R_X86_64_32S => (Formula::Absolute, Zero, Signed32),
        R_X86_64_64 => (Formula::Absolute, Zero, Word64),
        R_X86_64_PC8 => (Formula::Relative, Place, Signed8),
        R_X86_64_PC16 => (Formula::Relative, Place, Signed16),
        R_X86_64_PC32 => (Formula::Relative, Place, Signed32),
        R_X86_64_PC64 => (Formula::Relative, Place, Word64),
        R_X86_64_PLT32 => (Formula::Call, Place, Signed32),
        R_X86_64_GOTPCREL => (Formula::Slot, Place, Signed32),
        R_X86_64_GOTPCREL64 => (Formula::Slot, Place, Word64),
        R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX | R_X86_64_CODE_4_GOTPCRELX => {
            (Formula::RelaxableSlot, Place, Signed32)
        }
        R_X86_64_GOT32 => (Formula::Slot, Got, Signed32),
        R_X86_64_GOT64 | R_X86_64_GOTPLT64 => (Formula::Slot, Got, Word64),
        R_X86_64_GOTPC32 => (Formula::Got, Place, Signed32),
        R_X86_64_GOTPC64 => (Formula::Got, Place, Word64),
        R_X86_64_GOTOFF64 => (Formula::Relative, Got, Word64),
        R_X86_64_PLTOFF64 => (Formula::Call, Got, Word64),
        R_X86_64_SIZE32 => (Formula::Size, Zero, Unsigned32),
        R_X86_64_SIZE64 => (Formula::Size, Zero, Word64),
        R_X86_64_TLSGD => (Formula::TlsGeneral, Place, Signed32),
        R_X86_64_TLSLD => (Formula::TlsLocal, Place, Signed32),
        R_X86_64_DTPOFF32 => (Formula::TlsModuleOffset, Zero, Signed32),
        R_X86_64_DTPOFF64 => (Formula::TlsModuleOffset, Zero, Word64),
        R_X86_64_GOTTPOFF | R_X86_64_CODE_4_GOTTPOFF | R_X86_64_CODE_6_GOTTPOFF => {
            (Formula::TlsInitial, Place, Signed32)
        }
        R_X86_64_TPOFF32 => (Formula::TlsThreadOffset, Zero, Signed32),
        R_X86_64_TPOFF64 => (Formula::TlsThreadOffset, Zero, Word64),
        R_X86_64_GOTPC32_TLSDESC | R_X86_64_CODE_4_GOTPC32_TLSDESC => {
            (Formula::TlsDescriptor, Place, Signed32)
        }
        R_X86_64_TLSDESC_CALL => (Formula::TlsDescriptorCall, Zero, Field::None),
        _ => return None,
    })
}

fn relocation_name(kind: u32) -> String {
    let name = match kind {
        R_X86_64_CODE_4_GOTPCRELX => "X86_64_CODE_4_GOTPCRELX",
        R_X86_64_CODE_4_GOTTPOFF => "X86_64_CODE_4_GOTTPOFF",
        R_X86_64_CODE_4_GOTPC32_TLSDESC => "X86_64_CODE_4_GOTPC32_TLSDESC",
        R_X86_64_CODE_6_GOTTPOFF => "X86_64_CODE_6_GOTTPOFF",
        _ => r_to_str(kind, EM_X86_64),
    };
    format!("R_{name}")
}
