//! x86-64, as the System V psABI describes it.

mod plt;
mod rewrite;

use goblin::elf::reloc::*;

use super::{Description, DynamicKinds, Field, Formula, Howto, Patch, PropertyRule, Target, TlsModel};
use crate::elf::{Class, EM_X86_64, Format, Rela};
use crate::options::Machine;

// The forms for APX instructions, whose prefixes are longer.
const R_X86_64_CODE_4_GOTPCRELX: u32 = 43;
const R_X86_64_CODE_4_GOTTPOFF: u32 = 44;
const R_X86_64_CODE_4_GOTPC32_TLSDESC: u32 = 45;
const R_X86_64_CODE_6_GOTTPOFF: u32 = 50;
// Marks that old compilers left for collecting unused virtual functions.
const R_X86_64_GNU_VTINHERIT: u32 = 250;
const R_X86_64_GNU_VTENTRY: u32 = 251;

pub struct X86_64;

impl Target for X86_64 {
    const DESCRIPTION: &'static Description = &Description {
        machine: Machine::X86_64,
        name: "x86-64",
        elf_machine: EM_X86_64,
        format: Format { class: Class::Elf64, has_addends: true },
        format_name: "elf64-x86-64",
        interpreter: "/lib64/ld-linux-x86-64.so.2",
        triple: "x86_64-linux-gnu",
        page_size: 0x1000,
        image_base: 0x40_0000,
        code_fill: 0x90,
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
        plt: plt::PLT,
        relocation_name,
        // The executable's variables lie just below the thread pointer.
        thread_pointer: |start, size, alignment| start.wrapping_add(size.next_multiple_of(alignment)),
        protection_property: 0xc000_0002,
        property_rule: |property| match property {
            0xc000_0002..=0xc000_7fff => Some(PropertyRule::All),
            0xc000_8000..=0xc000_ffff => Some(PropertyRule::Any),
            0xc001_0000..=0xc001_7fff => Some(PropertyRule::AnyIfComplete),
            _ => None,
        },
    };

    const HOWTOS: [Option<Howto>; 256] = {
        let (mut table, mut kind) = ([None; 256], 0);
        while kind < table.len() {
            table[kind] = howto(kind as u32);
            kind += 1;
        }
        table
    };

    #[inline]
    fn can_bypass_got(code: &[u8], relocation: &Rela) -> bool {
        rewrite::can_bypass_got(code, relocation)
    }

    #[inline]
    fn bypass_got(code: &mut [u8], offset: usize) -> Option<()> {
        rewrite::bypass_got(code, offset)
    }

    fn after_bypassing_got(_: u32) -> u32 {
        R_X86_64_PC32
    }

    fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
        rewrite::rewrite_tls(code, offset, relocation, to)
    }
}

const fn howto(kind: u32) -> Option<Howto> {
    use Field::{Either8, Either16, Signed8, Signed16, Signed32, Unsigned32, Word};
    let (formula, field) = match kind {
        R_X86_64_NONE | R_X86_64_GNU_VTINHERIT | R_X86_64_GNU_VTENTRY => (Formula::None, Field::None),
        R_X86_64_8 => (Formula::Absolute, Either8),
        R_X86_64_16 => (Formula::Absolute, Either16),
        R_X86_64_32 => (Formula::Absolute, Unsigned32),
        R_X86_64_32S => (Formula::Absolute, Signed32),
        R_X86_64_64 => (Formula::Absolute, Word),
        R_X86_64_PC8 => (Formula::Relative, Signed8),
        R_X86_64_PC16 => (Formula::Relative, Signed16),
        R_X86_64_PC32 => (Formula::Relative, Signed32),
        R_X86_64_PC64 => (Formula::Relative, Word),
        R_X86_64_PLT32 => (Formula::Call, Signed32),
        R_X86_64_GOTPCREL => (Formula::Slot, Signed32),
        R_X86_64_GOTPCREL64 => (Formula::Slot, Word),
        R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX | R_X86_64_CODE_4_GOTPCRELX => {
            (Formula::RelaxableSlot, Signed32)
        }
        R_X86_64_GOT32 => (Formula::SlotFromGot, Signed32),
        R_X86_64_GOT64 | R_X86_64_GOTPLT64 => (Formula::SlotFromGot, Word),
        R_X86_64_GOTPC32 => (Formula::Got, Signed32),
        R_X86_64_GOTPC64 => (Formula::Got, Word),
        R_X86_64_GOTOFF64 => (Formula::FromGot, Word),
        R_X86_64_PLTOFF64 => (Formula::CallFromGot, Word),
        R_X86_64_SIZE32 => (Formula::Size, Unsigned32),
        R_X86_64_SIZE64 => (Formula::Size, Word),
        R_X86_64_TLSGD => (Formula::TlsGeneral, Signed32),
        R_X86_64_TLSLD => (Formula::TlsLocal, Signed32),
        R_X86_64_DTPOFF32 => (Formula::TlsModuleOffset, Signed32),
        R_X86_64_DTPOFF64 => (Formula::TlsModuleOffset, Word),
        R_X86_64_GOTTPOFF | R_X86_64_CODE_4_GOTTPOFF | R_X86_64_CODE_6_GOTTPOFF => {
            (Formula::TlsInitial, Signed32)
        }
        R_X86_64_TPOFF32 => (Formula::TlsThreadOffset, Signed32),
        R_X86_64_TPOFF64 => (Formula::TlsThreadOffset, Word),
        R_X86_64_GOTPC32_TLSDESC | R_X86_64_CODE_4_GOTPC32_TLSDESC => (Formula::TlsDescriptor, Signed32),
        R_X86_64_TLSDESC_CALL => (Formula::TlsDescriptorCall, Field::None),
        _ => return None,
    };
    Some(Howto { formula, field })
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
