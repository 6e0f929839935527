//! Lay out: puts everything in an output section, and gives each output section an address and an offset.

mod assignments;
mod order;
mod output;
mod placement;
mod provided;
mod revise;
mod scripted;
mod segments;
mod shares;
mod tables;
mod usual;

use std::ops::Range;
use std::sync::Arc;

pub use output::{Filler, Output, Part, Source};
pub use placement::{Location, Placed, Placement, Placements};
pub use segments::Segment;
pub use shares::Share;
use tables::Tables;

use crate::bind::Symbols;
use crate::classify::{Destination, Sections, Standard};
use crate::context::{Cx, Remarks};
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, Severity};
use crate::elf;
use crate::gather::Gathered;
use crate::ids::Map;
use crate::mark::Live;
use crate::merge::Merged;
use crate::options::Options;
use crate::resolve::Resolved;
use crate::shrink::Edited;
use crate::synthetic::dynamic::Dynamic;
use crate::synthetic::frames::Frames;
use crate::synthetic::notes::Notes;
use crate::synthetic::packed_relocations::PackedRelocations;
use crate::synthetic::slots::Slots;
use crate::synthetic::symbol_table::SymbolTable;
use crate::synthetic::{self, Anchor, Contribution};

/// Everything that goes into the output, sized but not yet placed.
#[derive(Clone)]
pub struct Contents<'a> {
    pub resolved: Arc<Resolved<'a>>,
    pub sections: Arc<Sections<'a>>,
    pub symbols: Arc<Symbols<'a>>,
    pub live: Arc<Live<'a>>,
    pub gathered: Arc<Gathered<'a>>,
    /// Constants, and debug strings.
    pub merged: [Arc<Merged<'a>>; 2],
    pub notes: Arc<Notes<'a>>,
    pub slots: Arc<Slots<'a>>,
    pub dynamic: Arc<Dynamic<'a>>,
    pub frames: Arc<Frames<'a>>,
    pub symbol_table: Arc<SymbolTable<'a>>,
    /// What relaxation has done to the code. The sizes in `gathered` allow for it.
    pub edited: Edited<'a>,
    /// For how many entries of `.ARM.exidx`.
    pub unwind_index_room: usize,
}

pub struct Layout<'a> {
    pub contents: Contents<'a>,
    /// In the order of the section headers, which need not be that of the file.
    pub outputs: Vec<Output<'a>>,
    /// By destination: the index of its output section.
    by_destination: Vec<Option<u32>>,
    anchors: Map<Anchor, Placement>,
    /// Where the linker's own tables are in the output sections that they share.
    portions: Map<Standard, Range<u64>>,
    pub placements: Placements<'a>,
    pub packed: PackedRelocations,
    pub segments: Vec<Segment>,
    pub base_address: u64,
    pub section_headers_offset: u64,
    pub tables: Tables<'a>,
    /// The value of each of the script's assignments.
    assigned: Vec<Location>,
    pub regions: Vec<RegionUse>,
    /// The errors and warnings about a script's layout. They are held back, in case it is not the last.
    verdict: Vec<Diagnostic>,
}

/// Where a table is: all of an output section, or the part of one that a script has given it.
pub struct Portion {
    pub address: u64,
    pub offset: u64,
    pub size: u64,
    pub is_written: bool,
}

/// How full a memory region is.
pub struct RegionUse {
    pub name: String,
    pub used: u64,
    pub length: u64,
}

#[allow(clippy::too_many_arguments, reason = "each argument is an edge of the task graph")]
pub fn lay_out<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    symbols: Arc<Symbols<'a>>,
    live: Arc<Live<'a>>,
    gathered: Arc<Gathered<'a>>,
    constants: Arc<Merged<'a>>,
    strings: Arc<Merged<'a>>,
    notes: Arc<Notes<'a>>,
    slots: Arc<Slots<'a>>,
    dynamic: Arc<Dynamic<'a>>,
    frames: Arc<Frames<'a>>,
    symbol_table: Arc<SymbolTable<'a>>,
) -> Result<Layout<'a>> {
    let merged = [constants, strings];
    let contents = Contents {
        resolved,
        sections,
        symbols,
        live,
        gathered,
        merged,
        notes,
        slots,
        dynamic,
        frames,
        symbol_table,
        edited: Edited::default(),
        unwind_index_room: 0,
    };
    arrange(cx, contents)
}

/// It has no effect beyond its result, so it can be called again with sections of other sizes.
pub fn arrange<'a>(cx: &Cx<'_, 'a>, contents: Contents<'a>) -> Result<Layout<'a>> {
    let sections = contents.sections.clone();
    let mut layout = Layout {
        outputs: Vec::new(),
        by_destination: vec![None; sections.destination_bound()],
        anchors: Map::default(),
        portions: Map::default(),
        placements: Placements::new(cx, &contents),
        packed: PackedRelocations::default(),
        segments: Vec::new(),
        base_address: 0,
        section_headers_offset: 0,
        tables: Tables::default(),
        assigned: Vec::new(),
        regions: Vec::new(),
        verdict: Vec::new(),
        contents,
    };
    if let Some(routes) = &sections.routes {
        scripted::arrange(cx, routes, &mut layout)?;
    } else {
        usual::arrange(cx, &mut layout)?;
        if !layout.contents.resolved.directives.script.assignments.is_empty() {
            assignments::assign_all(cx.shared(), &mut layout);
        }
    }
    Ok(layout)
}

impl Contents<'_> {
    /// Everything that is not an input section copied whole.
    fn contributions(&self, options: &Options) -> Vec<Contribution> {
        let mut contributions = Vec::with_capacity(48);
        self.merged
            .iter()
            .enumerate()
            .for_each(|(set, merged)| synthetic::merged::contribute(merged, set, &mut contributions));
        self.notes.contribute(options, &self.gathered, &mut contributions);
        self.slots.got.contribute(&mut contributions);
        self.slots.plt.contribute(&self.resolved, &mut contributions);
        self.slots.variables.contribute(&mut contributions);
        self.dynamic.contribute(options, &self.slots, &mut contributions);
        self.slots.plt.contribute_resolvers(&self.resolved, &mut contributions);
        self.frames.contribute(options, &mut contributions);
        synthetic::unwind_index::contribute(self.unwind_index_room, &mut contributions);
        synthetic::routines::contribute(self.resolved.target, &self.symbols, &mut contributions);
        synthetic::frame_pointers::contribute(self, &mut contributions);

        contributions
    }
}

impl<'a> Layout<'a> {
    /// Makes the output sections from index `first` on known by their destinations.
    fn register_outputs(&mut self, first: usize) -> Result<()> {
        for (index, output) in (0..).zip(&self.outputs).skip(first) {
            self.by_destination[output.destination.index()] = Some(index);
        }
        if self.outputs.len() > Placement::MAX_OUTPUTS {
            return Err(
                Problem::Limit(format!("more than {} output sections", Placement::MAX_OUTPUTS)).into()
            );
        }
        Ok(())
    }

    /// Adds the tables that describe the output sections so far.
    fn close(&mut self, cx: &Cx<'_, 'a>) -> Result<()> {
        let (count, frames) = (self.outputs.len(), self.index_of(Standard::Frames));
        self.tables = tables::close(cx, &self.contents, &mut self.outputs, frames)?;
        self.register_outputs(count)
    }

    fn place_sections(&self, cx: &Cx) {
        self.placements.fill(cx, &self.contents, &self.outputs, self.placement_of(Standard::Frames));
    }

    fn pack_relocations(&mut self) -> Contribution {
        let (contents, got) = (&self.contents, self.placement_of(Standard::Got));
        let format = contents.resolved.target.format;
        let in_sections = contents
            .live
            .demands
            .packed
            .iter()
            .map(|&(section, offset)| self.placements.of_plain(section).plus(offset));
        let in_got =
            contents.slots.got.relative.iter().map(|&word| got.plus(format.word_size() * u64::from(word)));
        let mut packed = PackedRelocations::new(format, in_sections.chain(in_got).collect());
        packed.pad_to(&self.packed);
        self.packed = packed;
        self.packed.contribution(format)
    }

    fn is_sound(&self) -> bool {
        self.verdict.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }

    /// Sends the warnings about the layout, and fails if there are errors.
    pub fn report(&self, remarks: &Remarks) -> Result<()> {
        let (errors, warnings): (Vec<_>, _) =
            self.verdict.iter().cloned().partition(|it| it.severity == Severity::Error);
        warnings.into_iter().for_each(|warning| remarks.send(warning));
        Errors(errors).into_result()
    }

    fn placement_of(&self, table: Standard) -> Placement {
        Placement::new(
            self.index_of(table).unwrap_or(0) as u32,
            self.portions.get(&table).map_or(0, |range| range.start),
        )
    }

    pub fn portion(&self, destination: impl Into<Destination>) -> Option<Portion> {
        let destination = destination.into();
        let output = self.find(destination)?;
        let range = destination
            .standard()
            .and_then(|table| self.portions.get(&table).cloned())
            .unwrap_or(0..output.size);
        Some(Portion {
            address: output.address.wrapping_add(range.start),
            offset: output.offset.wrapping_add(range.start),
            size: range.end - range.start,
            is_written: if self.is_flat() { output.is_in_flat_image() } else { output.is_in_file() },
        })
    }

    /// The address of a table, or 0 if there is none.
    pub fn start_of(&self, table: Standard) -> u64 {
        self.portion(table).map_or(0, |portion| portion.address)
    }

    fn location(&self, placement: Placement) -> Location {
        Location { address: self.outputs[placement.output()].address, output: placement.output() as u32 }
            .plus(placement.offset())
    }

    /// Whether the output is an image of memory, and no ELF file.
    pub fn is_flat(&self) -> bool {
        self.contents.resolved.directives.is_flat()
    }

    /// The size of the file header, with this many program headers.
    pub fn headers_size(&self, segment_count: usize) -> u64 {
        let format = self.contents.resolved.target.format;
        let size = format.size::<elf::Header>() + segment_count as u64 * format.size::<elf::ProgramHeader>();
        if self.is_flat() { 0 } else { size }
    }

    pub fn index_of(&self, destination: impl Into<Destination>) -> Option<usize> {
        self.by_destination[destination.into().index()].map(|index| index as usize)
    }

    pub fn find(&self, destination: impl Into<Destination>) -> Option<&Output<'a>> {
        self.index_of(destination).map(|index| &self.outputs[index])
    }

    pub fn code(&self) -> impl Iterator<Item = &Output<'a>> {
        self.outputs.iter().filter(|output| {
            output.has_flag(elf::SHF_EXECINSTR)
                && output.is_loaded()
                && output.is_in_file()
                && output.size > 0
        })
    }

    pub fn anchor(&self, anchor: Anchor) -> Placement {
        self.anchors[&anchor]
    }

    pub fn file_size(&self) -> u64 {
        let count = if self.is_flat() { 0 } else { self.tables.header_count as u64 };
        self.section_headers_offset
            + count * self.contents.resolved.target.format.size::<elf::SectionHeader>()
    }
}
