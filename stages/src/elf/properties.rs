//! `.note.gnu.property`: what an object's code supports, uses and needs.

use goblin::elf::note::NT_GNU_PROPERTY_TYPE_0;

use super::{Class, Malformed, Parsed, read, slice};

/// Its value is a word.
pub const STACK_SIZE: u32 = 1;
/// It has no value.
pub const NO_COPY_ON_PROTECTED: u32 = 2;

/// The size of a property's value. All others that we know are sets of 32 bits.
pub fn value_size(property: u32, class: Class) -> u64 {
    match property {
        STACK_SIZE => class.word_size(),
        NO_COPY_ON_PROTECTED => 0,
        _ => 4,
    }
}

/// Calls `found` with the type and value of each property in the section that has the expected size.
pub fn read_properties(mut notes: &[u8], class: Class, mut found: impl FnMut(u32, u64)) -> Parsed<()> {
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
                if size == value_size(property as u32, class) {
                    let bytes = slice(list, 8, size).ok_or(CUT_SHORT)?;
                    found(
                        property as u32,
                        bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)),
                    );
                }
                list = &list[from(list, 8 + size)..];
            }
        }
        notes = &notes[from(notes, start + size)..];
    }
    Ok(())
}
