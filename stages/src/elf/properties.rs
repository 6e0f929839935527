//! `.note.gnu.property`: what an object's code supports, uses and needs.

use goblin::elf::note::NT_GNU_PROPERTY_TYPE_0;

use super::{Class, Malformed, Parsed, read, slice};

/// Calls `found` with the type and value of each 32-bit property in the section.
pub fn read_properties(mut notes: &[u8], class: Class, mut found: impl FnMut(u32, u32)) -> Parsed<()> {
    const CUT_SHORT: Malformed = Malformed("a property note is cut short");
    let word = |bytes, offset| read::<u32>(bytes, offset).map(u64::from).ok_or(CUT_SHORT);
    let from =
        |bytes: &'_ [u8], offset: u64| bytes.len().min(offset.next_multiple_of(class.word_size()) as usize);
    while !notes.is_empty() {
        let (name_size, size, kind) = (word(notes, 0)?, word(notes, 4)?, word(notes, 8)?);
        let start = 12 + name_size.next_multiple_of(4);
        let mut list = slice(notes, start, size).ok_or(CUT_SHORT)?;
        if kind == u64::from(NT_GNU_PROPERTY_TYPE_0) && slice(notes, 12, name_size) == Some(b"GNU\0") {
            while !list.is_empty() {
                let (property, size) = (word(list, 0)?, word(list, 4)?);
                if size == 4 {
                    found(property as u32, word(list, 8)? as u32);
                }
                list = &list[from(list, 8 + size)..];
            }
        }
        notes = &notes[from(notes, start + size)..];
    }
    Ok(())
}
