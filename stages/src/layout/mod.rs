//! Lay out: puts everything in an output section, and gives each output section an address and an offset.

mod order;
mod placement;
mod revise;
mod segments;
mod tables;

use std::ops::Range;
use std::sync::Arc;

pub use placement::{Placed, Placement, Placements};
pub use segments::Segment;
use tables::Tables;

use crate::bind::{Provided, Symbols};
use crate::classify::{Destination, Sections, Standard};
use crate::context::Cx;
use crate::diagnostic::{Problem, Result, text};
use crate::elf::{self, align_up};
use crate::gather::{Attributes, Gathered, Member, Run};
use crate::ids::Map;
use crate::mark::Live;
use crate::merge::Merged;
use crate::options::Options;
use crate::resolve::Resolved;
use crate::synthetic::dynamic::Dynamic;
use crate::synthetic::frames::Frames;
use crate::synthetic::notes::Notes;
use crate::synthetic::packed_relocations::PackedRelocations;
use crate::synthetic::slots::Slots;
use crate::synthetic::symbol_table::SymbolTable;
use crate::synthetic::{self, Anchor, Contribution, WritePiece};

/// Everything that goes into the output, sized but not yet placed.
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
}

pub struct Layout<'a> {
    pub contents: Contents<'a>,
    /// In the order of the file.
    pub outputs: Vec<Output<'a>>,
    /// By destination: the index of its output section.
    by_destination: Vec<Option<u32>>,
    anchors: Map<Anchor, Placement>,
    pub placements: Placements<'a>,
    pub packed: PackedRelocations,
    pub segments: Vec<Segment>,
    pub base_address: u64,
    pub section_headers_offset: u64,
    pub tables: Tables<'a>,
}

/// An output section.
#[derive(Clone)]
pub struct Output<'a> {
    pub name: &'a [u8],
    pub destination: Destination,
    pub attributes: Attributes,
    pub alignment: u64,
    pub link: Option<Standard>,
    pub info: u32,
    pub parts: Vec<Part<'a>>,
    pub size: u64,
    pub address: u64,
    pub offset: u64,
    /// False if it is empty, and exists only to give symbols an address.
    pub has_header: bool,
    /// The index of its header, or else of a neighbour's.
    pub header_index: u32,
    pub name_offset: u32,
    /// Its part of the kept relocations. If there are any, their header follows its own.
    pub relocations: Range<u64>,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// From the start of the output section.
    pub offset: u64,
    pub size: u64,
    pub source: Source<'a>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Inputs(&'a [Member]),
    Generated(WritePiece, usize),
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
    };
    let mut builder = Builder::new(&contents.sections);
    builder.add_contents(cx.options, &contents)?;
    let Builder { mut outputs, anchors, .. } = builder;

    outputs.sort_by_cached_key(|output| order::key(output, &contents.sections, cx.options));
    let frames = outputs.iter().position(|output| output.destination == Standard::Frames.into());
    let tables = tables::close(cx, &contents, &mut outputs, frames)?;
    let mut by_destination = vec![None; contents.sections.destination_bound()];
    for (index, output) in (0..).zip(&outputs) {
        by_destination[output.destination.index()] = Some(index);
    }
    if outputs.len() > Placement::MAX_OUTPUTS {
        return Err(Problem::Limit(format!("more than {} output sections", Placement::MAX_OUTPUTS)).into());
    }
    let placed = |destination: Destination, offset| {
        Placement::new(by_destination[destination.index()].unwrap_or(0), offset)
    };
    let anchors = anchors
        .into_iter()
        .map(|(anchor, destination, offset)| (anchor, placed(destination, offset)))
        .collect();
    let placements = Placements::new(cx, &contents, &outputs, placed(Standard::Frames.into(), 0));

    let format = contents.resolved.target.format;
    let mut packed = PackedRelocations::default();
    if contents.dynamic.has_packed_relocations {
        let in_sections = contents
            .live
            .demands
            .packed
            .iter()
            .map(|&(section, offset)| placements.of_plain(section).plus(offset));
        let in_got = contents
            .slots
            .got
            .relative
            .iter()
            .map(|&word| placed(Standard::Got.into(), format.word_size() * u64::from(word)));
        packed = PackedRelocations::new(format, in_sections.chain(in_got).collect());
        outputs[placed(Standard::PackedRelocations.into(), 0).output()]
            .add_generated(&packed.contribution(format))?;
    }

    let segments::Addresses { segments, base_address, file_size } =
        segments::assign_addresses(cx.options, &contents, &mut outputs)?;
    let section_headers_offset = align_up(file_size, 8);
    Ok(Layout {
        contents,
        outputs,
        by_destination,
        anchors,
        placements,
        packed,
        segments,
        base_address,
        section_headers_offset,
        tables,
    })
}

impl<'a> Layout<'a> {
    pub fn index_of(&self, destination: impl Into<Destination>) -> Option<usize> {
        self.by_destination[destination.into().index()].map(|index| index as usize)
    }

    pub fn find(&self, destination: impl Into<Destination>) -> Option<&Output<'a>> {
        self.index_of(destination).map(|index| &self.outputs[index])
    }

    pub fn anchor(&self, anchor: Anchor) -> Placement {
        self.anchors[&anchor]
    }

    pub fn file_size(&self) -> u64 {
        self.section_headers_offset
            + self.tables.header_count as u64
                * self.contents.resolved.target.format.size::<elf::SectionHeader>()
    }
}

/// Creates output sections as things are added to them.
struct Builder<'r, 'a> {
    sections: &'r Sections<'a>,
    outputs: Vec<Output<'a>>,
    by_destination: Vec<Option<usize>>,
    anchors: Vec<(Anchor, Destination, u64)>,
}

impl<'r, 'a> Builder<'r, 'a> {
    fn new(sections: &'r Sections<'a>) -> Self {
        Self {
            sections,
            outputs: Vec::with_capacity(48),
            by_destination: vec![None; sections.destination_bound()],
            anchors: Vec::new(),
        }
    }

    fn add_contents(&mut self, options: &Options, contents: &Contents<'a>) -> Result<()> {
        for (destination, runs) in (0..).map(Destination).zip(&contents.gathered.runs) {
            runs.iter().try_for_each(|run| self.output(destination, Some(run.attributes)).add_run(run))?;
        }
        let mut contributions = Vec::with_capacity(48);
        contents
            .merged
            .iter()
            .enumerate()
            .for_each(|(set, merged)| synthetic::merged::contribute(merged, set, &mut contributions));
        contents.notes.contribute(options, &contents.gathered, &mut contributions);
        contents.slots.got.contribute(&mut contributions);
        contents.slots.plt.contribute(&contents.resolved, &mut contributions);
        contents.slots.variables.contribute(&mut contributions);
        contents.dynamic.contribute(options, &contents.slots, &mut contributions);
        contents.frames.contribute(options, &mut contributions);

        contributions.iter().try_for_each(|contribution| self.add(contribution))?;

        // The rest prepares the sections for loading.
        if options.is_partial() {
            return Ok(());
        }

        // The loader can clear the rest of a page only if it may write to it.
        for output in self.outputs.iter_mut().filter(|output| {
            output.has_flag(elf::SHF_ALLOC) && !output.has_flag(elf::SHF_WRITE | elf::SHF_TLS)
        }) {
            if !output.is_in_file() {
                output.attributes.kind = elf::SHT_PROGBITS;
            }
        }

        order::drop_stray_headers(&mut self.outputs, options);

        // These are sized later.
        if contents.dynamic.has_packed_relocations {
            self.output(Standard::PackedRelocations.into(), None).attributes.entry_size =
                contents.resolved.target.format.word_size();
            self.output(Standard::PackedRelocations.into(), None).has_header = true;
        }
        if self.outputs.iter().any(|output| order::is_relro(output, options) && output.has_header) {
            self.output(Standard::RelroPadding.into(), None).has_header = true;
        }

        for provision in contents.symbols.provided.values() {
            if let Provided::Start(destination) | Provided::End(destination) = provision.value {
                self.output(destination, None);
            }
        }
        Ok(())
    }

    fn add(&mut self, contribution: &Contribution) -> Result<()> {
        if contribution.piece_sizes.is_empty() {
            return Ok(());
        }
        let kind =
            contribution.destination.standard().map_or(elf::SHT_PROGBITS, |standard| standard.header().1);
        let attributes = Attributes { kind, flags: contribution.flags, entry_size: contribution.entry_size };
        let output = self.output(contribution.destination, Some(attributes));
        let (destination, start) = (output.destination, output.add_generated(contribution)?);
        self.anchors.extend(contribution.anchor.map(|anchor| (anchor, destination, start)));
        Ok(())
    }

    /// The output section for a destination, with the attributes of something that is about to join it.
    fn output(&mut self, destination: Destination, joining: Option<Attributes>) -> &mut Output<'a> {
        let standard = destination.standard().map(Standard::output);
        let destination = standard.map_or(destination, Destination::from);
        let (_, kind, flags) = standard.map_or(("", elf::SHT_PROGBITS, 0), Standard::header);
        let index = *self.by_destination[destination.index()].get_or_insert(self.outputs.len());
        if index == self.outputs.len() {
            let attributes = Attributes { kind, flags: flags | elf::SHF_ALLOC, entry_size: 0 };
            self.outputs.push(Output::new(self.sections.output_name(destination), destination, attributes));
        }
        let output = &mut self.outputs[index];
        if let Some(joining) = joining {
            output.attributes = if output.has_header { output.attributes.join(joining) } else { joining };
            output.attributes.flags |= flags;
            output.has_header = true;
            // `.init_array` is an array of constructors even if its inputs call themselves plain data.
            if !matches!(kind, elf::SHT_PROGBITS | elf::SHT_NOBITS) {
                output.attributes.kind = kind;
            }
        }
        output
    }
}

impl<'a> Output<'a> {
    fn new(name: &'a [u8], destination: Destination, attributes: Attributes) -> Self {
        Self {
            name,
            destination,
            attributes,
            alignment: 1,
            link: None,
            info: 0,
            parts: Vec::new(),
            size: 0,
            address: 0,
            offset: 0,
            has_header: false,
            header_index: 0,
            name_offset: 0,
            relocations: 0..0,
        }
    }

    pub fn has_relocations(&self) -> bool {
        self.has_header && !self.relocations.is_empty()
    }

    /// Its own header, and that of its relocations.
    pub fn header_count(&self) -> usize {
        usize::from(self.has_header) + usize::from(self.has_relocations())
    }

    pub fn has_flag(&self, flag: u32) -> bool {
        self.attributes.flags & flag != 0
    }

    pub fn is_in_file(&self) -> bool {
        self.attributes.kind != elf::SHT_NOBITS
    }

    fn add_run(&mut self, run: &Run<'a>) -> Result<()> {
        self.alignment = self.alignment.max(run.extent.alignment());
        let start = run.members[0].start(self.size);
        self.add_part(start, run.extent.end(self.size) - start, Source::Inputs(run.members))
    }

    /// Returns where the contribution starts.
    fn add_generated(&mut self, contribution: &Contribution) -> Result<u64> {
        self.alignment = self.alignment.max(contribution.alignment);
        (self.link, self.info) = (contribution.link, contribution.info);
        self.size = align_up(self.size, contribution.alignment);
        let start = self.size;
        for (piece, &size) in
            (contribution.first_piece..).zip(&contribution.piece_sizes).filter(|(_, size)| **size > 0)
        {
            self.add_part(self.size, size, Source::Generated(contribution.write, piece))?;
        }
        Ok(start)
    }

    fn add_part(&mut self, offset: u64, size: u64, source: Source<'a>) -> Result<()> {
        self.parts.push(Part { offset, size, source });
        self.size = offset + size;
        if self.size >= elf::MAX_SIZE {
            return Err(
                Problem::Limit(format!("the output section {} exceeds 1 TiB", text(self.name))).into()
            );
        }
        Ok(())
    }
}
