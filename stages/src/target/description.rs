//! The part of a target that is plain data, for the phases that are compiled only once.

use strum::VariantArray;

use super::abi::{Abi, AttributeSection};
use super::{Customs, Field, Plt, PltStyle, Target, ThunkRules, Window, describe, with_target};
use crate::classify::Standard;
use crate::elf::Format;
use crate::options::Machine;

pub struct Description {
    pub machine: Machine,
    pub name: &'static str,
    pub elf_machine: u16,
    pub format: Format,
    /// What `-m` calls it.
    pub emulations: &'static [&'static str],
    /// What `OUTPUT_FORMAT` calls it.
    pub format_name: &'static str,
    pub interpreter: &'static str,
    /// Its folder under `/usr/lib` on a multiarch system.
    pub triple: &'static str,
    pub page_size: u64,
    pub image_base: u64,
    /// The instructions with which GNU ld fills gaps in code, from the shortest to the longest.
    pub nops: &'static [&'static [u8]],
    pub dynamic: DynamicKinds,
    pub got_base: GotBase,
    pub plt: fn(PltStyle) -> Plt,
    /// The bit of `st_other` for a function whose arguments would not survive lazy binding, and the dynamic tag that
    /// makes the loader look for it.
    pub variant_calls: Option<(u8, u64)>,
    /// Present if a branch may need help to reach its destination.
    pub thunks: Option<ThunkRules>,
    pub relocation_name: fn(u32) -> String,
    /// The thread pointer, as an address beside a TLS template with this start, size and alignment.
    pub thread_pointer: fn(u64, u64, u64) -> u64,
    /// How far into a module's thread-local variables the offsets for `__tls_get_addr` count from.
    pub tls_module_bias: u64,
    /// Present if files say which variant of the ABI they follow.
    pub abi: Option<&'static Abi>,
    pub window: Option<&'static Window>,
    /// Whether the assembler keeps so many `.L` labels that the output leaves them out, as with `-X`.
    pub discards_labels: bool,
    /// The property whose bits say which control-flow protections the code supports.
    pub protection_property: Option<u32>,
    pub property_rule: fn(u32) -> Option<PropertyRule>,
    pub customs: Customs,
}

/// The target's numbers for the relocations that the loader applies.
pub struct DynamicKinds {
    pub relative: u32,
    pub indirect: u32,
    pub got: u32,
    pub plt: u32,
    pub copy: u32,
    pub tls_module: u32,
    pub tls_module_offset: u32,
    pub tls_thread_offset: u32,
    pub tls_descriptor: u32,
}

/// The section that `_GLOBAL_OFFSET_TABLE_` names. Its first word holds the address of `.dynamic`, except in a ToC.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GotBase {
    Got,
    GotPlt,
    /// The GOT is part of the window of data, whose first word holds the address of its middle.
    Toc,
}

/// How the values that objects give a GNU property combine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PropertyRule {
    /// A bit is set if every object sets it.
    All,
    /// A bit is set if any object sets it.
    Any,
    /// As `Any`, but the property is dropped unless every object has it.
    AnyIfComplete,
    /// The value is a number, and the largest counts.
    Largest,
}

impl Description {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        Machine::VARIANTS.iter().copied().map(describe)
    }

    /// The section that `_GLOBAL_OFFSET_TABLE_` names.
    pub fn got_base_section(&self) -> Standard {
        match self.got_base {
            GotBase::Got | GotBase::Toc => Standard::Got,
            GotBase::GotPlt => Standard::GotPlt,
        }
    }

    /// Fills a gap that ends where an instruction starts, so that execution can run through it.
    #[inline(always)]
    pub fn pad_code(&self, gap: &mut [u8]) {
        match self.nops.first().copied().unwrap_or(&[0]) {
            &[byte] => gap.fill(byte),
            nop => gap.rchunks_mut(nop.len()).for_each(|room| room.copy_from_slice(&nop[..room.len()])),
        }
    }

    pub fn attribute_section(&self) -> Option<&'static AttributeSection> {
        self.abi?.attributes.as_ref()
    }

    /// The addend that a REL relocation keeps in its field. A bad type or offset is reported when it is applied.
    pub fn read_addend(&self, kind: u32, contents: &[u8], offset: u64) -> i64 {
        let addend = contents.get(offset as usize..).and_then(|bytes| {
            with_target!(self.machine, T => match T::howto(kind)?.field {
                Field::Special => T::decode(kind, bytes),
                field => field.load(bytes),
            })
        });
        addend.unwrap_or(0)
    }
}

impl Machine {
    /// What `OUTPUT_FORMAT` and objcopy call its files.
    pub fn format_name(self) -> &'static str {
        describe(self).format_name
    }

    /// The names that `-m` takes, each with its machine.
    pub fn emulations() -> impl Iterator<Item = (&'static str, Self)> {
        Description::all().flat_map(|target| target.emulations.iter().map(|&name| (name, target.machine)))
    }

    /// The names that GNU ld has for the machines' file formats.
    pub fn format_names() -> impl Iterator<Item = &'static str> {
        Description::all().map(|target| target.format_name)
    }
}
