//! Finds source files and lines in an object's DWARF data.

use std::borrow::Cow;
use std::convert::Infallible;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use gimli::{AttributeValue, DwarfSections, EndianSlice, LittleEndian, Operation, SectionId, UnitRef};

use crate::classify::{Sections, View};
use crate::elf::object::Home;
use crate::elf::{self, Rela, RelocationInfo};
use crate::ids::SymbolId;
use crate::resolve::Resolved;
use crate::target::{Field, Target, with_target};

/// Every section of an object starts at 0. We pretend that the one in question starts here, clear of the rest.
const BASE: u64 = 1 << 31;

const NEEDED: [SectionId; 7] = {
    use SectionId::*;
    [DebugInfo, DebugAbbrev, DebugLine, DebugLineStr, DebugStr, DebugStrOffsets, DebugAddr]
};

type Bytes<'b> = EndianSlice<'b, LittleEndian>;
type Unit<'u, 'b> = UnitRef<'u, Bytes<'b>>;

/// A file, by its index in a unit's line table, and a line.
type Position = (u64, u64);

/// `file:line` for an offset in a section of code.
pub fn source_line<'a>(
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    code: View<'_, 'a>,
    offset: u64,
) -> Option<String> {
    search_units(resolved, sections, code, |unit| find_instruction(unit, BASE.checked_add(offset)?))
}

/// `file:line` for the function or variable that a symbol defines.
pub fn definition_line<'a>(resolved: &Resolved<'a>, sections: &Sections<'a>, id: SymbolId) -> Option<String> {
    let (object, symbol) = (resolved.object(id.object), resolved.symbol(id));
    let Home::Section(section) = object.file.home(id.index, &symbol).ok()? else { return None };
    let section = sections.view(resolved, object.section(section));
    if section.header().sh_flags & u64::from(elf::SHF_EXECINSTR) != 0 {
        return source_line(resolved, sections, section, symbol.st_value);
    }
    search_units(resolved, sections, section, |unit| find_variable(unit, BASE.checked_add(symbol.st_value)?))
}

fn search_units<'a>(
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    subject: View<'_, 'a>,
    find: impl Fn(Unit) -> Option<Position>,
) -> Option<String> {
    let indexes = 0..subject.object.file.elf.headers.len() as u32;
    let views = indexes.map(|index| sections.view(resolved, subject.object.section(index)));
    // A section that is being stripped has not been expanded, and one in a group holds only types or macros.
    let unwanted = u64::from(elf::SHF_ALLOC | elf::SHF_COMPRESSED | elf::SHF_GROUP);
    let candidates: Vec<_> = views
        .filter(|view| view.header().sh_flags & unwanted == 0 && view.name().starts_with(b".debug_"))
        .collect();
    let Ok(data) = DwarfSections::load(|id| {
        let view = candidates.iter().find(|view| NEEDED.contains(&id) && view.name() == id.name().as_bytes());
        Ok::<_, Infallible>(
            view.and_then(
                |&view| with_target!(resolved.target.machine, T => relocated::<T>(view, subject.index())),
            )
            .unwrap_or_default(),
        )
    });
    let dwarf = data.borrow(|bytes| Bytes::new(bytes, LittleEndian));
    let mut headers = dwarf.units();
    while let Some(header) = headers.next().ok()? {
        let unit = dwarf.unit(header).ok()?;
        if let Some((file, line)) = find(unit.unit_ref(&dwarf)) {
            return Some(format!("{}:{line}", path(unit.unit_ref(&dwarf), file)?.display()));
        }
    }
    None
}

fn path(unit: Unit, file: u64) -> Option<PathBuf> {
    let string = |value| Some(PathBuf::from(OsStr::from_bytes(unit.attr_string(value).ok()?.slice())));
    let header = unit.line_program.as_ref()?.header();
    let file = header.file(file)?;
    // Folder 0 is where the compiler ran, and a path relative to it is the one that the user typed.
    let folder = file.directory(header).filter(|_| file.directory_index() != 0).and_then(string);
    Some(folder.unwrap_or_default().join(string(file.path_name())?))
}

fn find_instruction(unit: Unit, address: u64) -> Option<Position> {
    let (mut rows, mut previous) = (unit.line_program.clone()?.rows(), None::<gimli::LineRow>);
    while let Some((_, row)) = rows.next_row().ok()? {
        if let Some(previous) =
            previous.filter(|previous| (previous.address()..row.address()).contains(&address))
        {
            return Some((previous.file_index(), previous.line()?.get()));
        }
        previous = (!row.end_sequence()).then_some(*row);
    }
    None
}

fn find_variable(unit: Unit, address: u64) -> Option<Position> {
    let address_in = |location: AttributeValue<Bytes>| match location
        .exprloc_value()?
        .operations(unit.encoding())
        .next()
        .ok()??
    {
        Operation::Address { address } => Some(address),
        Operation::AddressIndex { index } => unit.address(index).ok(),
        // The offset of a thread-local variable.
        Operation::UnsignedConstant { value } => Some(value),
        _ => None,
    };
    let mut entries = unit.entries();
    while let Some(entry) = entries.next_dfs().ok()? {
        if entry.attr_value(gimli::DW_AT_location).and_then(address_in) == Some(address) {
            // A definition repeats only what differs from its declaration.
            let declaration = match entry.attr_value(gimli::DW_AT_specification) {
                Some(AttributeValue::UnitRef(offset)) => unit.entry(offset).ok(),
                _ => None,
            };
            let attribute = |name| entry.attr_value(name).or_else(|| declaration.as_ref()?.attr_value(name));
            let AttributeValue::FileIndex(file) = attribute(gimli::DW_AT_decl_file)? else { return None };
            return Some((file, attribute(gimli::DW_AT_decl_line)?.udata_value()?));
        }
    }
    None
}

/// A debug section with its addresses, lengths and string offsets filled in.
fn relocated<'a, T: Target>(table: View<'_, 'a>, code: u32) -> Option<Cow<'a, [u8]>> {
    let (file, mut bytes) = (table.object.file, Cow::from(table.contents().ok()?));
    let value_of = |entry: &Rela| {
        let symbol = file.symbol(entry.symbol()).ok()?;
        let base = if file.home(entry.symbol(), &symbol).ok()? == Home::Section(code) { BASE } else { 0 };
        Some(base.wrapping_add(symbol.st_value).wrapping_add_signed(entry.r_addend))
    };
    let mut entries = table.relocations().ok()?.iter().map(|entry| entry.get()).peekable();
    while let Some(entry) = entries.next() {
        let mut value = value_of(&entry)?;
        let completes = |next: &Rela| T::SHRINKING.is_some_and(|shrinking| shrinking.subtracts(&entry, next));
        if let Some(subtrahend) = entries.next_if(completes) {
            value = value.wrapping_sub(value_of(&subtrahend)?);
        }
        // A value that does not fit belongs to something other than the section in question.
        let field = T::howto(entry.kind()).map_or(Field::None, |howto| howto.field);
        let _ = T::store(entry.kind(), field, bytes.to_mut(), entry.r_offset as usize, value);
    }
    Some(bytes)
}
