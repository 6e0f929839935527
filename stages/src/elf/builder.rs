//! Makes a relocatable object in memory, so that an input in some other format is linked like any object.

use super::*;

/// Names of both sections and symbols go in the first section.
const STRINGS: u32 = 1;
const SYMBOLS: u32 = 2;
const WIDE_INDEXES: u32 = 3;

pub struct ObjectBuilder {
    /// `e_flags`.
    pub flags: u32,
    /// The file so far: room for its header, then the contents of the sections.
    bytes: Vec<u8>,
    headers: Vec<SectionHeader>,
    strings: Vec<u8>,
    /// Each symbol with its entry in the table of wide indexes.
    locals: Vec<(Sym, u32)>,
    globals: Vec<(Sym, u32)>,
}

impl ObjectBuilder {
    pub fn new() -> Self {
        let mut builder = Self {
            flags: 0,
            bytes: vec![0; size_of::<Header>()],
            headers: vec![SectionHeader::default()],
            strings: vec![0],
            locals: vec![Default::default()],
            globals: Vec::new(),
        };
        builder.section(b".strtab", SHT_STRTAB, 0, &[]);
        builder.section(b".symtab", SHT_SYMTAB, 0, &[]);
        builder.section(b".symtab_shndx", SHT_SYMTAB_SHNDX, 0, &[]);
        builder
    }

    /// Adds a section, and returns its index.
    pub fn section(&mut self, name: &[u8], sh_type: u32, flags: u32, contents: &[u8]) -> u32 {
        let (index, sh_name) = (self.headers.len() as u32, self.string(name));
        self.headers.push(SectionHeader { sh_name, sh_type, sh_flags: flags.into(), ..Default::default() });
        self.fill(index, contents);
        index
    }

    /// Adds a COMDAT group of these sections.
    pub fn group(&mut self, signature: &[u8], members: &[u32]) {
        let words = [&[GRP_COMDAT], members].concat();
        let group = self.section(b".group", SHT_GROUP, 0, bytes_of(&words));
        let header = &mut self.headers[group as usize];
        (header.sh_link, header.sh_info) = (SYMBOLS, self.locals.len() as u32);
        let st_name = self.string(signature);
        self.locals.push((Sym { st_name, ..Sym::default() }, 0));
    }

    /// Adds a global symbol. Its name and section are filled in here.
    pub fn global(&mut self, name: &[u8], home: object::Home, symbol: Sym) {
        let (section, wide) = match home {
            object::Home::Undefined => (SHN_UNDEF, 0),
            object::Home::Absolute => (SHN_ABS, 0),
            object::Home::Common => (SHN_COMMON, 0),
            object::Home::Section(index @ SHN_LORESERVE..) => (SHN_XINDEX, index),
            object::Home::Section(index) => (index, 0),
        };
        let st_name = self.string(name);
        self.globals.push((Sym { st_name, st_shndx: section as u16, ..symbol }, wide));
    }

    pub fn finish(mut self, target: &Description) -> Vec<u8> {
        let (symbols, wide): (Vec<Sym>, Vec<u32>) = self.locals.iter().chain(&self.globals).copied().unzip();
        let strings = std::mem::take(&mut self.strings);
        self.fill(STRINGS, &strings);
        self.fill(SYMBOLS, &encode(target.format, &symbols));
        self.fill(WIDE_INDEXES, bytes_of(&wide));
        let table = &mut self.headers[SYMBOLS as usize];
        (table.sh_link, table.sh_info) = (STRINGS, self.locals.len() as u32);
        table.sh_entsize = target.format.size::<Sym>();
        let table = &mut self.headers[WIDE_INDEXES as usize];
        (table.sh_link, table.sh_entsize) = (SYMBOLS, 4);
        // A count that does not fit the file header goes in the first section header.
        let count = self.headers.len() as u64;
        let e_shnum = if count < SHN_LORESERVE.into() { count as u16 } else { 0 };
        self.headers[0].sh_size = count - u64::from(e_shnum);
        self.align();

        let header = Header {
            e_ident: target.format.identification(0),
            e_type: ET_REL,
            e_machine: target.elf_machine,
            e_version: 1,
            e_flags: self.flags,
            e_ehsize: target.format.size::<Header>() as u16,
            e_shnum,
            e_shoff: self.bytes.len() as u64,
            e_shentsize: target.format.size::<SectionHeader>() as u16,
            e_shstrndx: STRINGS as u16,
            ..Header::default()
        };
        target.format.put(&mut Cursor::new(&mut self.bytes), header);
        self.bytes.extend(encode(target.format, &self.headers));
        self.bytes
    }

    fn align(&mut self) {
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
    }

    fn fill(&mut self, section: u32, contents: &[u8]) {
        self.align();
        let header = &mut self.headers[section as usize];
        (header.sh_offset, header.sh_size) = (self.bytes.len() as u64, contents.len() as u64);
        self.bytes.extend_from_slice(contents);
    }

    fn string(&mut self, string: &[u8]) -> u32 {
        let offset = self.strings.len() as u32;
        self.strings.extend_from_slice(string);
        self.strings.push(0);
        offset
    }
}

fn encode<R: Wide>(format: Format, records: &[R]) -> Vec<u8> {
    let mut bytes = vec![0; records.len() * format.size::<R>() as usize];
    let mut cursor = Cursor::new(&mut bytes);
    records.iter().for_each(|&record| format.put(&mut cursor, record));
    bytes
}
