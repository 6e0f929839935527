//! What `SECTIONS`, `MEMORY` and `PHDRS` say, as plain data.

use super::{Formula, Name, Position};

/// A statement outside any output section, as an index into the [`super::Script`]'s lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Assign(usize),
    Section(usize),
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub target: Target,
    /// `x += 1` arrives as `x = x + 1`.
    pub value: Formula,
    /// Define the symbol only if something refers to it and no object defines it.
    pub provide: bool,
    pub hidden: bool,
    /// The output section that it is inside.
    pub section: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Symbol(Name),
    Dot,
    /// An `ASSERT` that stands alone.
    Nothing,
}

/// `NAME ADDRESS (KIND) : AT(...) ALIGN(...) SUBALIGN(...) { ITEMS } >REGION AT>REGION :SEGMENT =FILL`
#[derive(Clone, Debug)]
pub struct OutputSection {
    pub name: Name,
    pub at: Position,
    pub address: Option<Formula>,
    pub kind: SectionKind,
    pub load_address: Option<Formula>,
    pub alignment: Option<Formula>,
    /// `ALIGN_WITH_INPUT`: the load address gets the same padding as the address.
    pub pads_load_address: bool,
    /// `SUBALIGN`.
    pub input_alignment: Option<Formula>,
    /// `ONLY_IF_RW` is `Some(true)`, and `ONLY_IF_RO` is `Some(false)`.
    pub only_if_writable: Option<bool>,
    pub items: Vec<Item>,
    pub placing: Placing,
    /// For a section of an `OVERLAY`.
    pub overlay: Option<Overlay>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SectionKind {
    /// `NOLOAD`: it takes memory, but has no bytes in the file.
    pub is_zeroed: bool,
    /// `INFO`, `COPY`, `DSECT` or `OVERLAY`: the reverse.
    pub is_unloaded: bool,
    pub is_read_only: bool,
    /// `TYPE =`.
    pub elf_type: Option<u32>,
}

/// What follows an output section's closing brace.
#[derive(Clone, Debug, Default)]
pub struct Placing {
    pub region: Option<Name>,
    pub load_region: Option<Name>,
    pub segments: Vec<Name>,
    pub fill: Option<Fill>,
}

#[derive(Clone, Copy, Debug)]
pub struct Overlay {
    pub is_first: bool,
    pub is_last: bool,
}

#[derive(Clone, Debug)]
pub enum Item {
    Assign(usize),
    /// An index into the script's rules.
    Inputs(usize),
    /// `BYTE` to `QUAD`, with the number of bytes.
    Data(usize, Formula),
    /// `ASCIZ`, with its terminator.
    Text(Vec<u8>),
    Fill(Fill),
}

#[derive(Clone, Debug)]
pub enum Fill {
    /// A bare hexadecimal number stands for as many bytes as it is written with.
    Bytes(Vec<u8>),
    /// Anything else is four bytes, the most significant first.
    Value(Formula),
}

/// An input section description, such as `KEEP(*crt0.o(.text .text.*))`.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// The output section that it is inside.
    pub section: usize,
    pub keep: bool,
    /// `INPUT_SECTION_FLAGS`.
    pub required_flags: u32,
    pub forbidden_flags: u32,
    pub files: Wildcard,
    pub sections: Vec<Wildcard>,
}

#[derive(Clone, Debug, Default)]
pub struct Wildcard {
    pub pattern: Name,
    /// `EXCLUDE_FILE`.
    pub excluded_files: Vec<Name>,
    /// The outermost first. `SORT_NONE` is present and empty, and so immune to `--sort-section`.
    pub sort: Option<Vec<SortKey>>,
    pub is_reversed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SortKey {
    Name,
    /// The strictest first.
    Alignment,
    /// The number at the end of a name such as `.init_array.00101`.
    Priority,
}

#[derive(Clone, Debug)]
pub struct Region {
    pub name: Name,
    pub origin: Formula,
    pub length: Formula,
    /// A section that names no region goes to the first that accepts one of its qualities and refuses none.
    pub accepted: Qualities,
    pub refused: Qualities,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Qualities: u8 {
        const READ_ONLY = 1;
        const DATA = 1 << 1;
        const CODE = 1 << 2;
        const ALLOCATED = 1 << 3;
        const INITIALISED = 1 << 4;
    }
}

/// An entry of `PHDRS`.
#[derive(Clone, Debug)]
pub struct SegmentRequest {
    pub name: Name,
    pub kind: u32,
    pub has_file_header: bool,
    pub has_program_headers: bool,
    pub load_address: Option<Formula>,
    pub flags: Option<Formula>,
}

/// `NOCROSSREFS`, or `NOCROSSREFS_TO`.
#[derive(Clone, Debug)]
pub struct CrossReferenceBan {
    pub sections: Vec<Name>,
    pub only_to_first: bool,
}

impl Assignment {
    pub fn symbol(&self) -> Option<&[u8]> {
        if let Target::Symbol(name) = &self.target { Some(name) } else { None }
    }
}

impl OutputSection {
    pub(super) fn new(name: Name, at: Position) -> Self {
        Self {
            name,
            at,
            address: None,
            kind: SectionKind::default(),
            load_address: None,
            alignment: None,
            pads_load_address: false,
            input_alignment: None,
            only_if_writable: None,
            items: Vec::new(),
            placing: Placing::default(),
            overlay: None,
        }
    }

    pub fn discards(&self) -> bool {
        self.name == b"/DISCARD/"
    }

    /// Every expression in it, apart from those of assignments.
    pub(super) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let clauses = [&self.address, &self.load_address, &self.alignment, &self.input_alignment];
        let fill = if let Some(Fill::Value(formula)) = &self.placing.fill { Some(formula) } else { None };
        let items = self.items.iter().filter_map(|item| match item {
            Item::Data(_, formula) | Item::Fill(Fill::Value(formula)) => Some(formula),
            _ => None,
        });
        clauses.into_iter().flatten().chain(fill).chain(items)
    }
}
