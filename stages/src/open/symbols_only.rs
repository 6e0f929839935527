//! `--just-symbols`: an object that has the global symbols of some other file at their addresses, and no more.

use super::CUSTOMARY_NAMES;
use crate::diagnostic::{Problem, Result};
use crate::elf::builder::ObjectBuilder;
use crate::elf::object::{Home, ObjectFile};
use crate::elf::{self, Malformed, Origin};
use crate::storage::Arena;
use crate::target::Description;

pub fn extract<'a>(
    origin: Origin<'a>,
    data: &'a [u8],
    target: &Description,
    arena: &'a Arena,
) -> Result<Vec<u8>> {
    let kind = elf::file_type(data)
        .ok_or_else(|| origin.malformed(Malformed("--just-symbols needs an ELF file")))?;
    elf::check_machine(origin, data, target)?;
    if kind == elf::ET_DYN {
        let problem =
            Problem::Incompatible("--just-symbols needs a file that is linked for a fixed address".into());
        return Err(problem.at(origin).into());
    }
    let copy_symbols = || -> elf::Parsed<ObjectBuilder> {
        let (file, mut object) = (ObjectFile::parse(origin, data, target, arena)?, ObjectBuilder::new());
        for (index, symbol) in
            (file.first_global as u32..).zip(file.globals().iter().map(|symbol| symbol.get()))
        {
            let name = file.symbol_name(index)?;
            let home = file.home(index, &symbol)?;
            // In an object, a value counts from its section, to which a script may have given an address.
            let base = match home {
                Home::Section(section) if kind == elf::ET_REL => file.elf.header(section)?.sh_addr,
                _ => 0,
            };
            let symbol = elf::Sym { st_value: base.wrapping_add(symbol.st_value), ..symbol };
            let has_address = matches!(home, Home::Absolute | Home::Section(_))
                && elf::st_type(symbol.st_info) != elf::STT_TLS;
            // Those are to describe the program that is being linked.
            if has_address && !CUSTOMARY_NAMES.contains(&name) {
                object.global(name, Home::Absolute, symbol);
            }
        }
        Ok(object)
    };
    Ok(copy_symbols().map_err(|cause| origin.malformed(cause))?.finish(target))
}
