//! Relocatable objects.

use super::*;

#[derive(Clone, Copy)]
pub struct ObjectFile<'a> {
    pub origin: Origin<'a>,
    pub elf: ElfFile<'a>,
    pub symbols: Table<'a, Sym>,
    pub symbol_names: &'a [u8],
    /// Local symbols come first in the table.
    pub first_global: usize,
    /// The section of each symbol whose own 16-bit field says `SHN_XINDEX`.
    pub wide_indexes: Table<'a, u32>,
    /// What the offsets of relocation sections count from: the file, unless its tables had to be widened.
    pub relocation_data: &'a [u8],
}

/// Where a symbol is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Undefined,
    Absolute,
    Common,
    /// The index of a section that exists.
    Section(u32),
}

/// Whether a symbol is only the assembler's. `$x` and the like mark where code and data begin.
pub fn is_label(name: &[u8]) -> bool {
    matches!(name, [] | [b'.', b'L', ..] | [b'$', ..])
}

impl<'a> ObjectFile<'a> {
    pub fn parse(origin: Origin<'a>, data: &'a [u8], target: &Description, arena: &'a Arena) -> Parsed<Self> {
        let mut elf = ElfFile::parse(data, arena)?;
        let is_usual = elf.class == Class::Elf64 && !relocations::has_other_formats(&elf);
        let relocation_data = if is_usual { data } else { relocations::widen(&mut elf, target, arena)? };
        let mut object = Self {
            origin,
            elf,
            symbols: &[],
            symbol_names: &[],
            first_global: 0,
            wide_indexes: &[],
            relocation_data,
        };
        // Assemblers put these tables last, so the search ends at once.
        let last_of_type =
            |kind| elf.headers.iter().rev().map(Unaligned::get).find(|header| header.sh_type == kind);
        if let Some(header) = last_of_type(SHT_SYMTAB) {
            if elf.contents(&header)?.len() as u64 > MAX_COUNT as u64 * elf.class.size::<Sym>() {
                return Err(Malformed("it has more than 2^28 symbols"));
            }
            object.symbols = elf.wide_table(&header, arena)?;
            object.symbol_names = elf.linked_strings(&header)?;
            object.first_global = header.sh_info as usize;
            if object.first_global > object.symbols.len() || (object.first_global == 0 && header.sh_size > 0)
            {
                return Err(Malformed("the number of local symbols is out of range"));
            }
        }
        if elf.headers.len() >= SHN_LORESERVE as usize
            && let Some(header) = last_of_type(SHT_SYMTAB_SHNDX)
        {
            object.wide_indexes = elf.table(&header)?;
        }
        Ok(object)
    }

    pub fn globals(&self) -> Table<'a, Sym> {
        &self.symbols[self.first_global..]
    }

    #[inline]
    pub fn symbol(&self, index: u32) -> Parsed<Sym> {
        self.symbols
            .get(index as usize)
            .map(Unaligned::get)
            .ok_or(Malformed("a symbol index is out of range"))
    }

    #[inline]
    pub fn home(&self, index: u32, symbol: &Sym) -> Parsed<Home> {
        const OUT_OF_RANGE: Malformed = Malformed("a symbol's section index is out of range");
        let section = match u32::from(symbol.st_shndx) {
            SHN_UNDEF => return Ok(Home::Undefined),
            section @ ..SHN_LORESERVE => section,
            SHN_ABS => return Ok(Home::Absolute),
            SHN_COMMON | SHN_X86_64_LCOMMON => return Ok(Home::Common),
            SHN_XINDEX => self.wide_indexes.get(index as usize).ok_or(OUT_OF_RANGE)?.get(),
            _ => return Err(OUT_OF_RANGE),
        };
        if (section as usize) < self.elf.headers.len() {
            Ok(Home::Section(section))
        } else {
            Err(OUT_OF_RANGE)
        }
    }

    /// A symbol's name. A section symbol goes by the name of its section.
    pub fn symbol_name(&self, index: u32) -> Parsed<&'a [u8]> {
        let symbol = self.symbol(index)?;
        match self.home(index, &symbol)? {
            Home::Section(section) if st_type(symbol.st_info) == STT_SECTION => {
                self.elf.section_name(&self.elf.header(section)?)
            }
            _ => string_at(self.symbol_names, symbol.st_name),
        }
    }

    /// The entries of relocation section `index`; none for index 0.
    #[inline]
    pub fn relocations(&self, index: u32) -> Parsed<Table<'a, Rela>> {
        if index == 0 {
            return Ok(&[]);
        }
        ElfFile { data: self.relocation_data, ..self.elf }.table(&self.elf.header(index)?)
    }

    #[cold]
    pub fn malformed(&self, cause: Malformed) -> Errors {
        self.origin.malformed(cause)
    }

    pub fn place(&self, section: u32, offset: Option<u64>) -> Place {
        let name = self.elf.header(section).and_then(|header| self.elf.section_name(&header));
        Place {
            section: Some(name.map_or_else(|_| format!("section {section}"), text)),
            offset,
            ..self.origin.into()
        }
    }

    /// Where a symbol is defined, as exactly as can be told.
    pub fn place_of_symbol(&self, index: u32) -> Place {
        match self.symbol(index).and_then(|symbol| Ok((self.home(index, &symbol)?, symbol.st_value))) {
            Ok((Home::Section(section), value)) => self.place(section, Some(value)),
            _ => self.origin.into(),
        }
    }

    /// The name of the function that covers an offset of a section.
    pub fn function_at(&self, section: u32, offset: u64) -> Option<&'a [u8]> {
        let (index, _) = (0..).zip(self.symbols.iter().map(Unaligned::get)).find(|(index, symbol)| {
            st_type(symbol.st_info) == STT_FUNC
                && offset.wrapping_sub(symbol.st_value) < symbol.st_size
                && self.home(*index, symbol).is_ok_and(|home| home == Home::Section(section))
        })?;
        self.symbol_name(index).ok()
    }
}
