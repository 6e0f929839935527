//! Relaxation of accesses through the ToC.
//!
//! Code of the medium model reaches data with `addis` from r2 and a second instruction. If the compiler cannot be sure
//! that a symbol is near, it puts its address in the object's `.toc`, a GOT of its own, and loads it from there.
//!
//! We make each such load refer to the symbol itself, through a slot that can be bypassed. So a symbol has at most one
//! slot in the output, and most have none. Nor does `.toc` tie all of an object's functions to all that any of them
//! uses, which would defeat garbage collection and folding.

use goblin::elf::reloc::*;

use super::encode::*;
use super::types::*;
use crate::elf::object::{Home, ObjectFile};
use crate::elf::relocations::Edited;
use crate::elf::{self, Rela, RelocationInfo, SectionHeader, Unaligned, read};
use crate::ids::Map;
use crate::target::Patch;

pub fn relax(object: &ObjectFile, headers: &mut [Unaligned<SectionHeader>], tables: &mut [Edited]) {
    // Nothing says which `addis` goes with which use, so either all of an object's may go or none.
    if !with_instructions(object, tables).all(|(entry, instruction)| can_be_near(entry.kind(), instruction)) {
        return;
    }
    let is_toc = |header: &Unaligned<SectionHeader>| {
        object.elf.section_name_onwards(&header.get()).starts_with(b".toc\0")
    };
    if let Some(toc) = headers.iter().position(is_toc)
        && !redirect_loads(object, toc as u32, tables)
    {
        headers[toc].0.sh_flags |= u64::from(elf::SHF_EXCLUDE);
    }
    for entry in tables.iter_mut().flat_map(|(_, entries)| entries.iter_mut()) {
        entry.set_kind(match entry.kind() {
            R_PPC64_TOC16_HA => NEAR_HA,
            R_PPC64_TOC16_LO => NEAR_LO,
            R_PPC64_TOC16_LO_DS => NEAR_LO_DS,
            kind => kind,
        });
    }
}

/// Each relocation, with the word that it applies to or else 0.
fn with_instructions<'t>(
    object: &'t ObjectFile,
    tables: &'t [Edited],
) -> impl Iterator<Item = (&'t Rela, u32)> {
    tables.iter().flat_map(|(section, entries)| {
        let code =
            object.elf.header(*section).and_then(|header| object.elf.contents(&header)).unwrap_or_default();
        entries.iter().map(move |entry| (entry, read(code, entry.r_offset).unwrap_or(0)))
    })
}

/// An instruction that writes the address back to its base register must not be given r2.
fn can_be_near(kind: u32, instruction: u32) -> bool {
    match (kind, opcode(instruction)) {
        (R_PPC64_TOC16_HI, _) => false,
        (R_PPC64_TOC16_HA, opcode) => opcode == ADDIS && base_register(instruction) == TOC,
        (R_PPC64_TOC16_LO | R_PPC64_TOC16_LO_DS, opcode) => match opcode {
            6 | ADDI | PLD | 61 => true,
            32..=56 => opcode % 2 == 0,
            LD | STD => instruction & 3 != 1,
            _ => false,
        },
        _ => true,
    }
}

/// Returns whether anything still refers to the section.
fn redirect_loads(object: &ObjectFile, toc: u32, tables: &mut [Edited]) -> bool {
    let home =
        |index: u32| object.symbol(index).and_then(|symbol| Ok((object.home(index, &symbol)?, symbol))).ok();
    let offset_in_toc = |entry: &Rela| {
        let (_, symbol) = home(entry.symbol()).filter(|(home, _)| *home == Home::Section(toc))?;
        Some(symbol.st_value.wrapping_add_signed(entry.r_addend))
    };
    if (object.first_global..object.symbols.len())
        .any(|index| home(index as u32).is_some_and(|it| it.0 == Home::Section(toc)))
    {
        return true;
    }
    // A slot holds no addend, so with one the symbol must be sure to need none.
    let is_plain_local = |index: u32| {
        (index as usize) < object.first_global
            && home(index).is_some_and(|(home, symbol)| {
                matches!(home, Home::Section(_)) && elf::st_type(symbol.st_info) != elf::STT_GNU_IFUNC
            })
    };
    let mut addresses: Map<u64, Rela> = (tables.iter().filter(|(section, _)| *section == toc))
        .flat_map(|(_, entries)| entries.iter())
        .filter(|entry| entry.kind() == R_PPC64_ADDR64 && offset_in_toc(entry).is_none())
        .filter(|entry| entry.r_addend == 0 || is_plain_local(entry.symbol()))
        .map(|entry| (entry.r_offset, *entry))
        .collect();
    for (entry, instruction) in with_instructions(object, tables) {
        let is_load =
            entry.kind() == R_PPC64_TOC16_LO_DS && opcode(instruction) == LD && instruction & 3 == 0;
        if !is_load && entry.kind() != R_PPC64_TOC16_HA {
            offset_in_toc(entry).map(|offset| addresses.remove(&offset));
        }
    }
    let mut is_used = false;
    for entry in tables.iter_mut().flat_map(|(_, entries)| entries.iter_mut()) {
        match offset_in_toc(entry).map(|offset| addresses.get(&offset)) {
            Some(Some(address)) => {
                let kind = if entry.kind() == R_PPC64_TOC16_HA { ENTRY_HA } else { ENTRY_LO_DS };
                *entry = elf::rela(entry.r_offset, kind, address.symbol(), address.r_addend as u64);
            }
            found => is_used |= found.is_some(),
        }
    }
    is_used
}

pub fn can_bypass(code: &[u8], relocation: &Rela) -> bool {
    let word = |offset| read::<u32>(code, relocation.r_offset.wrapping_add(offset));
    match relocation.kind() {
        ENTRY_HA | ENTRY_LO_DS => true,
        R_PPC64_GOT_PCREL34 | R_PPC64_PLT_PCREL34 | R_PPC64_PLT_PCREL34_NOTOC => {
            word(0).map(|prefix| prefix & !0x3_ffff) == Some(PLD_PREFIX) && word(4).map(opcode) == Some(PLD)
        }
        _ => false,
    }
}

/// The load becomes an addition.
pub fn bypass(code: &mut [u8], offset: usize, relocation: &Rela) -> Option<Patch> {
    let mut add = |offset: usize| {
        let old = read(code, offset as u64)?;
        replace(code, offset, instruction(ADDI, result_register(old), base_register(old), 0))
    };
    let kind = match relocation.kind() {
        ENTRY_HA => NEAR_HA,
        ENTRY_LO_DS => add(offset).map(|()| NEAR_LO)?,
        _ => add(offset + 4).and_then(|()| replace(code, offset, PADDI_PREFIX)).map(|()| R_PPC64_PCREL34)?,
    };
    Some(Patch { offset, kind, addend: relocation.r_addend })
}
