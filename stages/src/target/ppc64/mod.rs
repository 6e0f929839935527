//! Little-endian PowerPC64, as version 2 of its ELF ABI describes it.
//!
//! Before Power10 the processor cannot address data from the program counter. Each module has a table of contents, the
//! ToC, which is its GOT with the compiler's own additions, and r2 points 32 KiB into it.

mod abi;
mod branches;
mod encode;
mod plt;
mod routines;
mod tls;
mod toc;
mod types;

use goblin::elf::header::EM_PPC64;
use goblin::elf::reloc::*;

use super::howto::howtos;
use super::{
    Customs, Description, DynamicKinds, Field, GotBase, Howtos, Misfit, Patch, Target, TlsModel, Window,
};
use crate::classify::Standard;
use crate::elf::object::ObjectFile;
use crate::elf::{Class, Format, Parsed, Rela, RelocationInfo, relocations};
use crate::options::{Machine, Options, OutputKind};
use crate::storage::Arena;

pub struct Ppc64;

impl Target for Ppc64 {
    const DESCRIPTION: &'static Description = &Description {
        machine: Machine::Ppc64,
        name: "PowerPC64",
        elf_machine: EM_PPC64,
        format: Format { class: Class::Elf64, has_addends: true },
        emulations: &["elf64lppc"],
        format_name: "elf64-powerpcle",
        interpreter: "/lib64/ld64.so.2",
        triple: "powerpc64le-linux-gnu",
        page_size: 0x1_0000,
        image_base: 0x1000_0000,
        nops: &[&encode::NOP.to_le_bytes()],
        dynamic: DynamicKinds {
            relative: R_PPC64_RELATIVE,
            indirect: R_PPC64_IRELATIVE,
            got: R_PPC64_GLOB_DAT,
            plt: R_PPC64_JMP_SLOT,
            copy: R_PPC64_COPY,
            tls_module: R_PPC64_DTPMOD64,
            tls_module_offset: R_PPC64_DTPREL64,
            tls_thread_offset: R_PPC64_TPREL64,
            // The ABI has no descriptors.
            tls_descriptor: R_PPC64_NONE,
        },
        got_base: GotBase::Toc,
        plt: plt::shape,
        variant_calls: None,
        thunks: Some(branches::RULES),
        relocation_name: types::name,
        thread_pointer: |start, _, _| start.wrapping_add(tls::THREAD_BIAS),
        tls_module_bias: tls::MODULE_BIAS,
        abi: Some(&abi::ABI),
        window: Some(&Window {
            symbol: ".TOC.",
            size: 0x1_0000,
            is_in_libraries: true,
            home: Standard::Toc,
            donors: &[
                Standard::FarToc,
                Standard::RelocatedData,
                Standard::ReadOnly,
                Standard::Data,
                Standard::Bss,
            ],
            place_of: |name| (name == b".toc").then_some(Standard::FarToc),
        }),
        discards_labels: false,
        protection_property: None,
        property_rule: |_| None,
        customs: Customs {
            plt: Standard::Linkage,
            plt_slots: Standard::LinkageSlots,
            has_lazy_resolvers: false,
            rebases_local_tls: false,
            prepare: Some(prepare),
            routines: Some(routines::all),
            ..Customs::USUAL
        },
    };

    const HOWTOS: Howtos = howtos!(types::howto);

    const OFFSET: Field = Field::Either32;

    const SLOTS_HOLD_ADDENDS: bool = true;

    #[inline]
    fn encode(kind: u32, bytes: &mut [u8], value: i64) -> Result<(), Misfit> {
        types::bits(kind).store(bytes, value)
    }

    /// Those of the small code model, which has one instruction for an access.
    #[inline(always)]
    fn needs_window(kind: u32) -> bool {
        matches!(
            kind,
            R_PPC64_TOC16
                | R_PPC64_TOC16_DS
                | R_PPC64_GOT16
                | R_PPC64_GOT16_DS
                | R_PPC64_GOT_TLSGD16
                | R_PPC64_GOT_TLSLD16
                | R_PPC64_GOT_TPREL16_DS
        )
    }

    #[inline(always)]
    fn gains_by_window(kind: u32) -> bool {
        matches!(kind, types::NEAR_HA | types::ENTRY_HA)
    }

    fn can_bypass_got(code: &[u8], relocation: &Rela) -> bool {
        toc::can_bypass(code, relocation)
    }

    fn bypass_got(code: &mut [u8], offset: usize, relocation: &Rela) -> Option<Patch> {
        toc::bypass(code, offset, relocation)
    }

    fn rewrite_tls(code: &mut [u8], offset: usize, relocation: &Rela, to: TlsModel) -> Option<Patch> {
        tls::rewrite(code, offset, relocation, to)
    }

    fn swallows_next(kind: u32) -> bool {
        matches!(kind, R_PPC64_TLSGD | R_PPC64_TLSLD)
    }
}

fn prepare<'a>(object: &mut ObjectFile<'a>, options: &Options, arena: &'a Arena) -> Parsed<()> {
    let file = *object;
    relocations::edit(object, arena, |headers, tables| {
        for (_, entries) in tables.iter_mut() {
            if options.kind != OutputKind::Shared {
                tls::bar_unmarked(entries);
            }
            if options.machines.avoids_power10 {
                let calls = entries.iter_mut().filter(|entry| entry.kind() == R_PPC64_REL24_NOTOC);
                calls.for_each(|entry| entry.set_kind(types::R_PPC64_REL24_P9NOTOC));
            }
        }
        // Kept relocations have to describe the instructions.
        if !options.no_relax && !options.machines.keeps_toc && !options.keeps_relocations() {
            toc::relax(&file, headers, tables);
        }
    })
}
