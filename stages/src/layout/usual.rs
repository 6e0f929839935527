//! The layout of a link that has no script to say otherwise.

use std::ops::Range;

use strum::EnumCount;

use super::{Contents, Layout, Output, Placement, order, segments};
use crate::bind::Provided;
use crate::classify::{Destination, Sections, Standard};
use crate::context::Cx;
use crate::diagnostic::Result;
use crate::elf::{self, align_up};
use crate::gather::{Attributes, Run};
use crate::lists;
use crate::options::Options;
use crate::synthetic::{Anchor, Contribution, ENTRIES_PER_PIECE};

const OUTPUTS_PER_CHUNK: usize = 512;

pub fn arrange<'a>(cx: &Cx<'_, 'a>, layout: &mut Layout<'a>) -> Result<()> {
    let contributions = layout.contents.contributions(cx.options);
    let mut builder = Builder::new(cx, &layout.contents, &contributions)?;
    builder.add_contents(cx.options, &layout.contents, &contributions)?;
    let Builder { outputs, by_destination, anchors, got, .. } = builder;
    layout.portions.extend(got.map(|range| (Standard::Got, range)));
    (layout.outputs, layout.by_destination) = (outputs, by_destination);
    if !cx.options.is_partial() {
        layout.outputs.sort_by_cached_key(|output| order::key(output, &layout.contents.sections, cx.options));
        layout.register_outputs(0)?;
    }
    layout.close(cx)?;
    for (anchor, destination, offset) in anchors {
        layout
            .anchors
            .insert(anchor, Placement::new(layout.index_of(destination).unwrap_or(0) as u32, offset));
    }

    // Offsets inside the sections do not depend on addresses here, so one pass is enough.
    layout.place_sections(cx);
    if let Some(index) = layout.index_of(Standard::PackedRelocations) {
        let table = layout.pack_relocations();
        layout.outputs[index].add_generated(&table)?;
    }
    let addresses = segments::assign_addresses(cx.options, &layout.contents, &mut layout.outputs)?;
    (layout.segments, layout.base_address) = (addresses.segments, addresses.base_address);
    layout.section_headers_offset = align_up(addresses.file_size, 8);
    Ok(())
}

/// Creates output sections as things are added to them.
struct Builder<'r, 'a> {
    sections: &'r Sections<'a>,
    outputs: Vec<Output<'a>>,
    by_destination: Vec<Option<u32>>,
    anchors: Vec<(Anchor, Destination, u64)>,
    /// The linker's own part of `.got`, if inputs come before it.
    got: Option<Range<u64>>,
}

impl<'r, 'a> Builder<'r, 'a> {
    /// Starts with an output section for each destination that has contents, in the order of an object. A partial
    /// link has very many, so they are made in parallel, and those that are not standard get their inputs at once.
    fn new(cx: &Cx, contents: &'r Contents<'a>, contributions: &[Contribution]) -> Result<Self> {
        let (sections, runs) = (&*contents.sections, &contents.gathered.runs);
        let keyed = |place, kind| (order::key_in_object(kind, output_of(place), sections), output_of(place));
        let blocks = lists::blocks(0..runs.len(), ENTRIES_PER_PIECE);
        let mut places: Vec<Vec<_>> = cx.for_each("list outputs", blocks, |block| {
            let kind = |index: usize| Some(runs[index].first()?.attributes.kind);
            block.filter_map(|index| Some(keyed(Destination(index as u32), kind(index)?))).collect()
        });
        let generated = contributions.iter().filter(|it| !it.piece_sizes.is_empty());
        places.push(generated.map(|it| keyed(it.destination, elf::SHT_PROGBITS)).collect());
        let places: Vec<_> = places.iter().map(Vec::as_slice).collect();
        let mut places = lists::sorted(cx, &places, |(key, _)| *key, |(_, place)| *place);
        places.dedup();

        let parts = places.chunks(OUTPUTS_PER_CHUNK).map(|places| (places.len(), places));
        let outputs = lists::concat(cx, "make outputs", parts, |places| -> Result<_> {
            let mut outputs: Vec<_> = places.iter().map(|&place| empty_output(sections, place)).collect();
            for output in outputs.iter_mut().filter(|output| output.destination.standard().is_none()) {
                add_runs(output, &runs[output.destination.index()])?;
            }
            Ok(outputs)
        })?;
        let mut by_destination = vec![None; runs.len()];
        (0..).zip(places).for_each(|(index, place)| by_destination[place.index()] = Some(index));
        Ok(Self { sections, outputs, by_destination, anchors: Vec::new(), got: None })
    }

    fn add_contents(
        &mut self,
        options: &Options,
        contents: &Contents<'a>,
        contributions: &[Contribution],
    ) -> Result<()> {
        let leads = |contribution: &&Contribution| contribution.anchor == Some(Anchor::Toc);
        contributions.iter().filter(leads).try_for_each(|contribution| self.add(contribution))?;
        let standard = (0..).map(Destination).zip(&contents.gathered.runs[..Standard::COUNT]);
        for (destination, runs) in standard.filter(|(_, runs)| !runs.is_empty()) {
            add_runs(self.output(destination), runs)?;
        }
        contributions.iter().filter(|it| !leads(it)).try_for_each(|contribution| self.add(contribution))?;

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
            self.output(Standard::PackedRelocations.into()).attributes.entry_size =
                contents.resolved.target.format.word_size();
            self.output(Standard::PackedRelocations.into()).has_header = true;
        }
        if self.outputs.iter().any(|output| order::is_relro(output, options) && output.has_header) {
            self.output(Standard::RelroPadding.into()).has_header = true;
        }

        for provision in contents.symbols.provided.values() {
            if let Provided::Start(destination) | Provided::End(destination) = provision.value {
                self.output(destination);
            }
        }
        Ok(())
    }

    fn add(&mut self, contribution: &Contribution) -> Result<()> {
        if contribution.piece_sizes.is_empty() {
            return Ok(());
        }
        let output = self.output(contribution.destination);
        admit(output, contribution.attributes());
        let (destination, start) = (output.destination, output.add_generated(contribution)?);
        if start > 0 && destination == Standard::Got.into() {
            self.got = Some(start..output.size);
        }
        self.anchors.extend(contribution.anchor.map(|anchor| (anchor, destination, start)));
        Ok(())
    }

    fn output(&mut self, destination: Destination) -> &mut Output<'a> {
        let destination = output_of(destination);
        let index = *self.by_destination[destination.index()].get_or_insert_with(|| {
            self.outputs.push(empty_output(self.sections, destination));
            self.outputs.len() as u32 - 1
        });
        &mut self.outputs[index as usize]
    }
}

/// Several standard destinations can share an output section.
fn output_of(destination: Destination) -> Destination {
    destination.standard().map_or(destination, |standard| standard.output().into())
}

/// The type and the flags that a destination has whatever is in it.
fn nature(destination: Destination) -> (u32, u32) {
    let (_, kind, flags) = destination.standard().map_or(("", elf::SHT_PROGBITS, 0), Standard::header);
    (kind, flags)
}

fn empty_output<'a>(sections: &Sections<'a>, destination: Destination) -> Output<'a> {
    let (kind, flags) = nature(destination);
    let attributes = Attributes { kind, flags: flags | elf::SHF_ALLOC, entry_size: 0 };
    Output::new(sections.output_name(destination), destination, attributes)
}

fn add_runs<'a>(output: &mut Output<'a>, runs: &[Run<'a>]) -> Result<()> {
    runs.iter().try_for_each(|run| {
        admit(output, run.attributes);
        output.add_run(run)
    })
}

/// Gives an output section the attributes of something that is about to join it.
fn admit(output: &mut Output, joining: Attributes) {
    let (kind, flags) = nature(output.destination);
    output.attributes = if output.has_header { output.attributes.join(joining) } else { joining };
    output.attributes.flags |= flags;
    output.has_header = true;
    // `.init_array` is an array of constructors even if its inputs call themselves plain data.
    if !matches!(kind, elf::SHT_PROGBITS | elf::SHT_NOBITS) {
        output.attributes.kind = kind;
    }
}
