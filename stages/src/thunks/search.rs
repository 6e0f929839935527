//! Looks through the code, as it is laid out, for what needs a place in an island.

use super::island::{self, Island, Resident};
use super::{Key, Planner, Site};
use crate::batches::Batches;

use crate::context::Cx;
use crate::elf::{self, Rela, RelocationInfo};
use crate::gather::Member;
use crate::ids::SectionId;
use crate::layout::Output;
use crate::locate::Image;
use crate::relocate::Relocator;
use crate::target::{Erratum, Howto, Target, ThunkRules};

const BYTES_PER_CHUNK: usize = 512 << 10;

/// Consecutive code that one island serves.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// Its last input section, which the island follows, and that section's own size.
    pub host: SectionId,
    pub host_size: u64,
    pub alignment: u64,
    /// Whether it ends its output section.
    pub is_last: bool,
}

impl Stretch {
    /// In the order of the file.
    pub fn cut(image: &Image, rules: &ThunkRules) -> Vec<Self> {
        let mut stretches: Vec<Self> = Vec::new();
        for output in image.layout.code() {
            let (first, mut start) = (stretches.len(), None);
            for (address, size, members) in output.runs() {
                let is_code = |member: &&Member| {
                    member.size > 0 && image.sections.view(&image.resolved, member.section).is_code()
                };
                let Some(last) = members.iter().rfind(is_code) else { continue };
                match start {
                    Some(start) if address.wrapping_add(size).wrapping_sub(start) <= rules.spacing => {
                        _ = stretches.pop()
                    }
                    _ => start = Some(address),
                }
                stretches.push(Self {
                    host: last.section,
                    host_size: last.size,
                    alignment: rules.alignment,
                    is_last: false,
                });
            }
            stretches[first..].last_mut().into_iter().for_each(|stretch| stretch.is_last = true);
        }
        stretches
    }
}

/// Most programs are small enough that their relocations need not be read for this.
pub fn may_need_thunks(image: &Image, rules: &ThunkRules) -> bool {
    let start = image.layout.code().map(|output| output.address).min().unwrap_or(0);
    let end = image.layout.code().map(|output| output.address.saturating_add(output.size)).max().unwrap_or(0);
    rules.aim.is_some() || end - start > rules.spacing || image.live.demands.has_unusual_calls
}

/// What is missing from which island, in the order of the file.
pub fn wanted<T: Target>(cx: &Cx, image: &Image, planner: &Planner) -> Vec<(usize, Resident)> {
    let Planner { rules, erratum, ref islands, .. } = *planner;
    let (runs, reads_branches): (Vec<_>, _) =
        (image.layout.code().flat_map(Output::runs).collect(), may_need_thunks(image, rules));
    let batches = Batches::whole(runs.iter().map(|run| run.1 as usize), BYTES_PER_CHUNK);
    let lists = cx.for_each("find thunks", batches.iter(), |spans| {
        let mut search = Search { image, islands, wanted: Vec::new() };
        for (mut address, _, members) in spans.iter().map(|span| runs[span.list]) {
            for member in members {
                address = member.start(address);
                if reads_branches {
                    search.read_branches::<T>(member.section, address, rules);
                }
                if let Some(erratum) = erratum
                    .filter(|erratum| (erratum.next_start)(address).wrapping_sub(address) < member.size)
                {
                    search.read_code(member.section, address, erratum);
                }
                address = address.wrapping_add(member.size);
            }
        }
        search.wanted
    });
    lists.concat()
}

/// Whatever is wrong with a section or a relocation is passed over here, and reported when it is written.
struct Search<'s, 'r, 'a> {
    image: &'s Image<'r, 'a>,
    islands: &'s [Island],
    wanted: Vec<(usize, Resident)>,
}

impl Search<'_, '_, '_> {
    fn read_branches<T: Target>(&mut self, section: SectionId, address: u64, rules: &ThunkRules) {
        let image = self.image;
        let relocator = Relocator::new(image, section);
        let relocations = image.sections.view(&image.resolved, section).relocations().unwrap_or_default();
        for relocation in relocations.iter().map(elf::Unaligned::get) {
            let place = address.wrapping_add(relocation.r_offset);
            if T::howto(relocation.kind()).is_some_and(Howto::is_branch)
                && !relocator.is_routine_call::<T>(&relocation, place)
                && let Ok((_, route, Some(key))) = relocator.route::<T>(&relocation, place)
            {
                let site = Site { section, relocation };
                self.want(self.serving(section), Resident::Thunk(key, site));
                if let Some(form) = rules.landing.filter(|_| image.notes.has_marked_branches) {
                    self.want(
                        island::near(self.islands, image, route.destination),
                        Resident::Thunk(Key { form, ..key }, site),
                    );
                }
            }
        }
    }

    /// A sequence counts only if it starts at a relocation. Otherwise it could be data.
    fn read_code(&mut self, section: SectionId, address: u64, erratum: &Erratum) {
        let view = self.image.sections.view(&self.image.resolved, section);
        let contents = view.contents().unwrap_or_default();
        let starts = std::iter::successors(Some((erratum.next_start)(address)), |start| {
            Some((erratum.next_start)(start.checked_add(1)?))
        });
        let mut found: Vec<(u64, bool, Rela)> = (starts.map(|start| start.wrapping_sub(address)))
            .map_while(|start| Some((start, contents.get(start as usize..)?)))
            .filter_map(|(start, code)| {
                Some((start, false, elf::rela(start + (erratum.find)(code)?, 0, 0, 0)))
            })
            .collect();
        if found.is_empty() || !view.is_code() {
            return;
        }
        for relocation in view.relocations().unwrap_or_default().iter().map(elf::Unaligned::get) {
            let after = found.partition_point(|(start, ..)| *start <= relocation.r_offset);
            for (start, is_relocated, last) in found[..after].iter_mut().rev().take(2) {
                *is_relocated |= *start == relocation.r_offset;
                if last.r_offset == relocation.r_offset && last.kind() == 0 {
                    *last = relocation;
                }
            }
        }
        for (_, _, relocation) in found.into_iter().filter(|(_, is_relocated, _)| *is_relocated) {
            self.want(self.serving(section), Resident::Moved(Site { section, relocation }));
        }
    }

    fn serving(&self, section: SectionId) -> Option<usize> {
        island::serving(self.islands, self.image.layout.placements.of_plain(section))
    }

    fn want(&mut self, island: Option<usize>, resident: Resident) {
        self.wanted.extend(
            island.filter(|&island| !self.islands[island].has(&resident)).map(|island| (island, resident)),
        );
    }
}
