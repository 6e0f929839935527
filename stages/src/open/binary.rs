//! `-b binary`: any file as the data of an object, with symbols for its start, its end and its size.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::elf::builder::ObjectBuilder;
use crate::elf::object::Home;
use crate::elf::{self, Sym};
use crate::target::Description;

pub fn embed(path: &Path, data: &[u8], target: &Description) -> Vec<u8> {
    let spell = |&byte: &u8| if byte.is_ascii_alphanumeric() { byte } else { b'_' };
    let stem: Vec<u8> = path.as_os_str().as_bytes().iter().map(spell).collect();
    let mut object = ObjectBuilder::new();
    let section =
        Home::Section(object.section(b".data", elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_WRITE, data));
    let size = data.len() as u64;
    for (suffix, home, st_value) in
        [("_start", section, 0), ("_end", section, size), ("_size", Home::Absolute, size)]
    {
        let symbol = Sym { st_info: elf::STB_GLOBAL << 4, st_value, ..Sym::default() };
        object.global(&[b"_binary_", &stem[..], suffix.as_bytes()].concat(), home, symbol);
    }
    object.finish(target)
}
