//! The layout of a link that has no script to say otherwise.

use std::ops::Range;

use super::{Contents, Layout, Output, Placement, order, segments};
use crate::bind::Provided;
use crate::classify::{Destination, Sections, Standard};
use crate::context::{Cx, roomy_list};
use crate::diagnostic::Result;
use crate::elf::{self, align_up};
use crate::gather::Attributes;
use crate::options::Options;
use crate::synthetic::{Anchor, Contribution};

pub fn arrange<'a>(cx: &Cx<'_, 'a>, layout: &mut Layout<'a>) -> Result<()> {
    let mut builder = Builder::new(cx, &layout.contents.sections);
    builder.add_contents(cx.options, &layout.contents)?;
    let Builder { mut outputs, anchors, got, .. } = builder;
    layout.portions.extend(got.map(|range| (Standard::Got, range)));
    let key = |output: &Output| order::key(output, &layout.contents.sections, cx.options);
    if !outputs.is_sorted_by_key(key) {
        outputs.sort_by_cached_key(key);
    }
    layout.outputs = outputs;
    layout.register_outputs(0)?;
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
    by_destination: Vec<Option<usize>>,
    anchors: Vec<(Anchor, Destination, u64)>,
    /// The linker's own part of `.got`, if inputs come before it.
    got: Option<Range<u64>>,
}

impl<'r, 'a> Builder<'r, 'a> {
    fn new(cx: &Cx, sections: &'r Sections<'a>) -> Self {
        Self {
            sections,
            outputs: roomy_list(cx, sections.destination_bound()),
            by_destination: vec![None; sections.destination_bound()],
            anchors: Vec::new(),
            got: None,
        }
    }

    fn add_contents(&mut self, options: &Options, contents: &Contents<'a>) -> Result<()> {
        let contributions = contents.contributions(options);
        let leads = |contribution: &&Contribution| contribution.anchor == Some(Anchor::Toc);
        contributions.iter().filter(leads).try_for_each(|contribution| self.add(contribution))?;
        // A partial link has very many output sections. Made in their final order, they need not be moved.
        let lists = &contents.gathered.runs;
        let with_runs = (0..)
            .map(Destination)
            .zip(lists)
            .filter_map(|(place, runs)| Some((place, runs.first()?.attributes.kind)));
        let generated = contributions
            .iter()
            .filter(|it| !it.piece_sizes.is_empty())
            .map(|it| (it.destination, elf::SHT_PROGBITS));
        let mut places: Vec<_> = (with_runs.chain(generated))
            .map(|(place, kind)| (order::key_in_object(kind, place, self.sections), place.0))
            .collect();
        places.sort();
        places.dedup_by_key(|(_, place)| *place);
        for destination in places.into_iter().map(|(_, place)| Destination(place)) {
            self.output(destination, None);
            for run in &lists[destination.index()] {
                self.output(destination, Some(run.attributes)).add_run(run)?;
            }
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
        let output = self.output(contribution.destination, Some(contribution.attributes()));
        let (destination, start) = (output.destination, output.add_generated(contribution)?);
        if start > 0 && destination == Standard::Got.into() {
            self.got = Some(start..output.size);
        }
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
