//! Finds the source file and line of an instruction in an object's DWARF line table.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use gimli::{
    AttributeValue, DebugLine, DebugLineOffset, EndianSlice, LineProgramHeader, LineRow, LittleEndian,
};

use crate::classify::{Sections, View};
use crate::elf::object::Home;
use crate::elf::{self, RelocationInfo};
use crate::resolve::Resolved;
use crate::target::{Target, with_target};

/// Every section of an object starts at 0. We pretend that the one in question starts here, clear of the rest.
const BASE: u64 = 1 << 31;

type Bytes<'b> = EndianSlice<'b, LittleEndian>;

/// `file:line` for an offset in a section of code.
pub fn source_line<'a>(
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    code: View<'_, 'a>,
    offset: u64,
) -> Option<String> {
    let named = |name: &str| {
        let indexes = 0..code.object.file.elf.headers.len() as u32;
        let mut views = indexes.map(|index| sections.view(resolved, code.object.section(index)));
        // A section that is being stripped has not been expanded.
        views.find(|view| {
            view.name() == name.as_bytes() && view.header().sh_flags & u64::from(elf::SHF_COMPRESSED) == 0
        })
    };
    let table = relocated(resolved, named(".debug_line")?, code.index())?;
    let string = |value: AttributeValue<Bytes>| -> Option<PathBuf> {
        let (section, offset) = match value {
            AttributeValue::String(bytes) => return Some(OsStr::from_bytes(bytes.slice()).into()),
            AttributeValue::DebugLineStrRef(offset) => (".debug_line_str", offset.0),
            AttributeValue::DebugStrRef(offset) => (".debug_str", offset.0),
            _ => return None,
        };
        Some(OsStr::from_bytes(elf::string_at(named(section)?.contents().ok()?, offset as u32).ok()?).into())
    };

    let (header, row) = find_row(&table, code.word_size() as u8, BASE.checked_add(offset)?)?;
    let file = row.file(&header)?;
    // Folder 0 is where the compiler ran, and a path relative to it is the one that the user typed.
    let folder = file.directory(&header).filter(|_| file.directory_index() != 0).and_then(string);
    Some(format!("{}:{}", folder.unwrap_or_default().join(string(file.path_name())?).display(), row.line()?))
}

fn find_row(table: &[u8], word_size: u8, address: u64) -> Option<(LineProgramHeader<Bytes<'_>>, LineRow)> {
    let mut start = 0;
    while start < table.len() {
        let mut rows = DebugLine::new(table, LittleEndian)
            .program(DebugLineOffset(start), word_size, None, None)
            .ok()?
            .rows();
        start += rows.header().unit_length() + usize::from(rows.header().format().initial_length_size());
        let mut previous: Option<LineRow> = None;
        while let Some((header, row)) = rows.next_row().ok()? {
            if let Some(previous) =
                previous.filter(|previous| (previous.address()..row.address()).contains(&address))
            {
                return Some((header.clone(), previous));
            }
            previous = (!row.end_sequence()).then_some(*row);
        }
    }
    None
}

/// The line table with its addresses and string offsets filled in.
fn relocated(resolved: &Resolved, table: View, code: u32) -> Option<Vec<u8>> {
    let (file, mut bytes) = (table.object.file, table.contents().ok()?.to_vec());
    for entry in table.relocations().ok()?.iter().map(|entry| entry.get()) {
        let symbol = file.symbol(entry.symbol()).ok()?;
        let base = if file.home(entry.symbol(), &symbol).ok()? == Home::Section(code) { BASE } else { 0 };
        let value = base.wrapping_add(symbol.st_value).wrapping_add_signed(entry.r_addend);
        let howto = with_target!(resolved.target.machine, T => T::howto(entry.kind()));
        let size = howto.map_or(0, |howto| howto.field.size() as usize);
        bytes
            .get_mut(entry.r_offset as usize..)?
            .get_mut(..size)?
            .copy_from_slice(&value.to_le_bytes()[..size]);
    }
    Some(bytes)
}
