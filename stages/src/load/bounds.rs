//! A library's `__start_X` and `__stop_X`. A program that has sections `X` defines its own in their place, even if none
//! of its objects mentions them, so these are the only definitions of a library that enter the table of names.

use crate::classify::is_identifier;
use crate::context::Link;
use crate::elf;
use crate::open::Library;
use crate::storage::Interner;

/// The library's few section headers say which names to ask it for.
pub fn note_section_bounds<'a>(link: &Link<'a>, Library { file, .. }: &Library<'a>, names: &Interner<'a>) {
    let sections = file.elf.headers.iter().filter_map(|header| file.elf.section_name(&header.get()).ok());
    for section in sections.filter(|name| !name.is_empty() && is_identifier(name)) {
        for name in [&b"__start_"[..], b"__stop_"].map(|prefix| [prefix, section].concat()) {
            if file.is_hashed() && file.find(&name, elf::gnu_hash(&name), |_| true).is_some() {
                names.intern(link.arena().copy(&name));
            }
        }
    }
}
