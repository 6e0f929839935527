//! Memory regions: where the next section goes in each, where it is loaded, and whether it fits.

use std::cmp::Reverse;

use super::plan::Draft;
use crate::diagnostic::{Diagnostic, Problem, text};
use crate::elf::{self, align_up};
use crate::layout::{Layout, Output, RegionUse, Source};
use crate::script::{Qualities, Region};

const LARGEST_INPUTS_SHOWN: usize = 5;

pub struct Usage<'s> {
    regions: &'s [Region],
    /// One for each region, and a last one for all of memory.
    states: Vec<State>,
    /// The sections that are loaded but in no region, although there are regions.
    homeless: Vec<usize>,
}

#[derive(Default)]
struct State {
    origin: u64,
    length: u64,
    next: u64,
    /// The latest section whose load address is not in a region of its own.
    latest: Option<Latest>,
    outputs: Vec<usize>,
    /// The first section that does not fit, and whether the script gave its address.
    misfit: Option<(usize, bool)>,
    /// How far beyond the end of the region any section reaches.
    excess: u64,
}

#[derive(Clone, Copy)]
struct Latest {
    address: u64,
    load_address: u64,
    size: u64,
}

impl<'s> Usage<'s> {
    pub fn new(regions: &'s [Region], bounds: &[(u64, u64)]) -> Self {
        let bounds = bounds.iter().copied().chain([(0, u64::MAX)]);
        let states =
            bounds.map(|(origin, length)| State { origin, length, next: origin, ..State::default() });
        Self { regions, states: states.collect(), homeless: Vec::new() }
    }

    pub fn move_outside_regions(&mut self, address: u64) {
        self.states[self.regions.len()].next = address;
    }

    pub fn next_address(&self, region: usize) -> u64 {
        self.states[region].next
    }

    /// The region that the script names, or the first whose attributes suit the section.
    pub fn choose(&self, draft: &Draft, output: &Output, has_address: bool) -> usize {
        let (is_code, is_writable) = (output.has_flag(elf::SHF_EXECINSTR), output.has_flag(elf::SHF_WRITE));
        let list = [
            (true, Qualities::ALLOCATED),
            (!is_writable, Qualities::READ_ONLY),
            (is_code, Qualities::CODE),
            (!is_code && (is_writable || output.is_in_file()), Qualities::DATA),
            (output.is_in_file(), Qualities::INITIALISED),
        ];
        let qualities: Qualities =
            list.into_iter().filter_map(|(has, quality)| has.then_some(quality)).collect();
        let suits =
            |region: &Region| region.accepted.intersects(qualities) && !region.refused.intersects(qualities);
        let is_free = !has_address && output.has_flag(elf::SHF_ALLOC);
        draft
            .region
            .or_else(|| self.regions.iter().position(suits).filter(|_| is_free))
            .unwrap_or(self.regions.len())
    }

    /// For a section without `AT(...)`. `alignments` are the one that it asks for, and the one that it got.
    pub fn load_address(
        &self,
        draft: &Draft,
        output: &Output,
        region: usize,
        alignments: [u64; 2],
        padding: u64,
    ) -> u64 {
        if let Some(load_region) = draft.load_region {
            let next = self.states[load_region].next;
            return match draft.statement.is_some_and(|statement| statement.pads_load_address) {
                true => next.wrapping_add(padding),
                false => align_up(next, alignments[usize::from(load_region == region)]),
            };
        }
        // It keeps the distance between address and load address that the section before it has.
        let is_below = |latest: &Latest| {
            output.size > 0 && output.address < latest.address && output.end() <= latest.address
        };
        let Some(latest) =
            self.states[region].latest.filter(|it| output.has_flag(elf::SHF_ALLOC) && !is_below(it))
        else {
            return output.address;
        };
        let follows_in_overlay =
            draft.statement.and_then(|it| it.overlay).is_some_and(|overlay| !overlay.is_first);
        let distance =
            if follows_in_overlay { latest.size } else { output.address.wrapping_sub(latest.address) };
        align_up(latest.load_address.wrapping_add(distance), alignments[1])
    }

    /// Notes a section as the one whose load address the next follows. An empty one counts only if it moves on.
    pub fn remember(&mut self, draft: &Draft, output: &Output, region: usize, is_partial: bool) {
        let latest = &mut self.states[region].latest;
        let moves_on = latest.map_or(output.load_offset != 0, |latest| output.address >= latest.address);
        let counts =
            output.has_flag(elf::SHF_ALLOC) && !output.is_thread_bss() && (output.size > 0 || moves_on);
        let starts_overlay =
            draft.statement.and_then(|it| it.overlay).is_some_and(|overlay| overlay.is_first);
        if (counts || starts_overlay) && draft.load_region.is_none() && !is_partial {
            *latest = Some(Latest {
                address: output.address,
                load_address: output.load_address(),
                size: output.size,
            });
        }
    }

    pub fn advance(
        &mut self,
        index: usize,
        draft: &Draft,
        output: &Output,
        region: usize,
        end: u64,
        has_address: bool,
    ) {
        if region == self.regions.len() && region > 0 && !has_address && output.room() > 0 {
            self.homeless.push(index);
        }
        self.states[region].take(index, end, has_address);
        let takes_room =
            output.is_in_file() || draft.statement.is_some_and(|statement| statement.pads_load_address);
        if let Some(load_region) =
            draft.load_region.filter(|&load_region| load_region != region && takes_room)
        {
            self.states[load_region].take(index, output.load_address().wrapping_add(output.room()), false);
        }
    }

    pub fn complaints(&self, layout: &Layout) -> Vec<Diagnostic> {
        let name = |output: usize| text(layout.outputs[output].name);
        let homeless = self.homeless.iter().map(|&output| {
            Problem::Conflict(format!(
                "no memory region is given for the section {}, and none suits it",
                name(output)
            ))
            .into()
        });
        let misfits = self.regions.iter().zip(&self.states).filter_map(|(region, state)| {
            let ((output, has_address), region) = (state.misfit?, text(&region.name));
            let address = layout.outputs[output].address;
            if has_address && address.wrapping_sub(state.origin) > state.length {
                let message = format!(
                    "the address {address:#x} of the section {} is not within the region {region}",
                    name(output)
                );
                return Some(Problem::Conflict(message).into());
            }
            let mut diagnostic = Diagnostic::from(Problem::RegionOverflow {
                section: name(output),
                region,
                excess: state.excess,
            });
            diagnostic.notes = largest_inputs(layout, &state.outputs);
            Some(diagnostic)
        });
        homeless.chain(misfits).collect()
    }

    pub fn report(&self) -> Vec<RegionUse> {
        let uses = self.regions.iter().zip(&self.states).map(|(region, state)| RegionUse {
            name: text(&region.name),
            used: state.next.wrapping_sub(state.origin),
            length: state.length,
        });
        uses.collect()
    }
}

impl State {
    fn take(&mut self, output: usize, end: u64, has_address: bool) {
        self.next = end;
        self.outputs.push(output);
        let used = end.wrapping_sub(self.origin);
        if used > self.length {
            self.misfit.get_or_insert((output, has_address));
            self.excess = self.excess.max(used - self.length);
        }
    }
}

/// The lines that tell where the room went.
fn largest_inputs(layout: &Layout, outputs: &[usize]) -> Vec<String> {
    let parts = outputs.iter().flat_map(|&output| &layout.outputs[output].parts);
    let mut members: Vec<_> = parts
        .flat_map(|part| if let Source::Inputs(members) = part.source { members } else { &[] })
        .collect();
    members.retain(|member| member.size > 0);
    members.sort_unstable_by_key(|member| (Reverse(member.size), member.section));
    let contents = &layout.contents;
    let lines = members.iter().take(LARGEST_INPUTS_SHOWN).map(|member| {
        format!(
            "{:>10} bytes  {}",
            member.size,
            contents.sections.view(&contents.resolved, member.section).place(None)
        )
    });
    members.first().map(|_| "its largest inputs are:".to_owned()).into_iter().chain(lines).collect()
}
