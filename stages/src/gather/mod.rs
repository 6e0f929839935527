//! Gather: lists the live input sections of each destination, in order, as runs.

mod builder;
mod sorted;

use std::sync::Arc;

use builder::Builder;
use smallvec::SmallVec;
use sorted::Sorter;

use crate::bind::Symbols;
use crate::classify::{Destination, Sections, Standard, View};
use crate::context::{Cx, Remarks};
use crate::diagnostic::{Result, all};
use crate::elf::{self, SectionHeader, align_up};
use crate::ids::SectionId;
use crate::lists;
use crate::mark::Live;
use crate::options::Options;
use crate::order::Orderer;
use crate::resolve::Resolved;
use crate::script::SortKey;
use crate::storage::Arena;

/// A run is written in one go, so it is kept small, and a larger section is a run of its own.
const RUN_SIZE: u64 = 128 << 10;

const RUNS_PER_CHUNK: usize = 64;

/// The priority of constructors that have none.
const UNNUMBERED: u64 = u64::MAX;

pub struct Gathered<'a> {
    /// By destination.
    pub runs: Vec<Runs<'a>>,
    /// Under a script: the standard sections whose name an output section with inputs has.
    named: Vec<Standard>,
}

/// A partial link has a destination for each section, and so very many lists of one run.
pub type Runs<'a> = SmallVec<Run<'a>, 1>;

/// Input sections that follow one another in the output.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub members: &'a [Member],
    pub extent: Extent,
    pub attributes: Attributes,
    /// Whether any member is a list of constructors or destructors with a priority.
    has_priorities: bool,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub section: SectionId,
    pub alignment_log2: u8,
    pub size: u64,
}

/// Where a sequence of sections ends, as a function of where it starts: `align_up(start + lead) + rest`.
///
/// However many steps of "align, then add a size" are taken, the result has this form. So runs can be
/// measured in parallel, and still be padded exactly as if they had been placed one section at a time.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    lead: u64,
    alignment_log2: u8,
    rest: u64,
}

/// What an output section's header takes from its inputs.
#[derive(Clone, Copy)]
pub struct Attributes {
    pub kind: u32,
    pub flags: u32,
    pub entry_size: u64,
}

impl Extent {
    #[inline]
    fn push(&mut self, member: &Member) {
        if member.alignment_log2 > self.alignment_log2 {
            self.lead += align_up(self.rest, self.alignment());
            (self.alignment_log2, self.rest) = (member.alignment_log2, 0);
        }
        self.rest = member.start(self.rest) + member.size;
    }

    #[inline]
    fn has_room_for(&self, member: &Member) -> bool {
        member.start(self.lead + self.rest) + member.size <= RUN_SIZE
    }

    pub fn alignment(&self) -> u64 {
        1 << self.alignment_log2
    }

    pub fn end(&self, start: u64) -> u64 {
        align_up(start.wrapping_add(self.lead), self.alignment()).wrapping_add(self.rest)
    }
}

impl Member {
    /// Where the section starts if the one before it ends at `offset`.
    #[inline]
    pub fn start(&self, offset: u64) -> u64 {
        align_up(offset, 1 << self.alignment_log2)
    }
}

impl Attributes {
    /// Flags that describe the contents only if every input has them.
    const UNANIMOUS: u32 = Self::MERGEABLE | elf::SHF_X86_64_LARGE | elf::SHF_EXCLUDE;
    const MERGEABLE: u32 = elf::SHF_MERGE | elf::SHF_STRINGS;
    const INHERITED: u32 = elf::SHF_ALLOC
        | elf::SHF_WRITE
        | elf::SHF_EXECINSTR
        | elf::SHF_TLS
        | elf::SHF_LINK_ORDER
        | elf::SHF_GNU_RETAIN
        | elf::SHF_GROUP;
    /// Flags that only a linker acts on.
    const FOR_LINKER: u32 = Self::MERGEABLE | elf::SHF_EXCLUDE | elf::SHF_GNU_RETAIN | elf::SHF_GROUP;

    /// The flags that input sections pass on to the output.
    fn passed_flags(options: &Options) -> u32 {
        let dropped = match (options.is_partial(), options.keeps_groups()) {
            (false, _) => Self::FOR_LINKER,
            (true, false) => elf::SHF_GROUP,
            (true, true) => 0,
        };
        (Self::INHERITED | Self::UNANIMOUS) & !dropped
    }

    #[inline]
    fn of(header: &SectionHeader, passed_flags: u32) -> Self {
        Self {
            kind: header.sh_type,
            flags: header.sh_flags as u32 & passed_flags,
            entry_size: header.sh_entsize,
        }
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        let same_entries = self.entry_size == other.entry_size;
        let unanimous = if same_entries { Self::UNANIMOUS } else { Self::UNANIMOUS & !Self::MERGEABLE };
        Self {
            kind: if self.kind == other.kind { self.kind } else { elf::SHT_PROGBITS },
            flags: ((self.flags | other.flags) & Self::INHERITED) | (self.flags & other.flags & unanimous),
            entry_size: if same_entries { self.entry_size } else { 0 },
        }
    }
}

pub fn gather<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    symbols: Arc<Symbols<'a>>,
    live: Arc<Live<'a>>,
    remarks: Remarks,
) -> Result<Gathered<'a>> {
    let new_builder = || Builder::new(cx.shared());
    let chunks = cx.for_each_with("gather", sections.batches.iter(), new_builder, |builder, spans| {
        cx.describe(|| resolved.describe(spans[0].list));
        let added = spans.iter().try_for_each(|span| builder.add_span(&resolved, &sections, &live, span));
        let runs = builder.finish();
        added.map(|()| runs)
    });
    let mut runs: Vec<Runs> = lists::defaults(cx, sections.destination_bound());
    let mut to_sort = vec![Standard::TextSorted.into()];
    for &(destination, run) in all(chunks)?.into_iter().flatten() {
        runs[destination.index()].push(run);
        to_sort.extend((run.has_priorities || run.is_link_ordered()).then_some(destination));
    }
    to_sort.sort_unstable_by_key(|destination| sections.rank(*destination));
    to_sort.dedup();
    // The linker makes this table anew from its inputs.
    runs[Destination::from(Standard::UnwindIndex).index()].clear();
    let builder = &mut new_builder();
    sort_lists(builder, &resolved, &sections, &mut runs, to_sort, None)?;
    let orderer = Orderer {
        resolved: &resolved,
        sections: &sections,
        symbols: &symbols,
        live: &live,
        remarks: &remarks,
    };
    // Ordering options overrule `--sort-section`, but not a script's own `SORT`.
    let mut by_option = cx.options.layout.sort_sections;
    if cx.options.order.is_asked() {
        if by_option.is_some() {
            sort_rules(cx, &resolved, &sections, &mut runs, by_option.take());
        }
        orderer.reorder(cx, &mut runs)?;
    }
    sort_rules(cx, &resolved, &sections, &mut runs, by_option);
    // The order that the ABI asks for has the last word.
    if cx.options.order.is_asked() || sections.routes.is_some() {
        let positions = positions(cx.arena(), resolved.section_count, &runs);
        let everything = (0..runs.len() as u32).map(Destination);
        sort_lists(builder, &resolved, &sections, &mut runs, everything, positions)?;
    }
    if cx.options.order.reorder_data || !live.demands.in_window.is_empty() {
        orderer.fill_window(cx, &mut runs);
    }
    Ok(Gathered { named: named_by_script(&sections, &runs), runs })
}

/// `positions` gives the place of each section in its list, if that is no longer input order.
fn sort_lists<'a>(
    builder: &mut Builder<'a>,
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    lists: &mut [Runs<'a>],
    candidates: impl IntoIterator<Item = Destination>,
    positions: Option<&[u32]>,
) -> Result<()> {
    for destination in candidates {
        let runs = &mut lists[destination.index()];
        let view = |member: &Member| sections.view(resolved, member.section);
        match destination.standard() {
            _ if runs.iter().any(|run| run.has_priorities) => {
                sort(builder, runs, |member| priority(view(member)), view)?
            }
            Some(Standard::TextSorted) => sort(builder, runs, |member| view(member).name(), view)?,
            None if runs.iter().any(Run::is_link_ordered) => {
                sort(builder, runs, |member| link_order(sections, view(member), positions), view)?
            }
            _ => {}
        }
    }
    Ok(())
}

/// By section, its place in its list. Only sections that follow others need to know.
fn positions<'a>(arena: &'a Arena, section_count: usize, lists: &[Runs]) -> Option<&'a [u32]> {
    lists.iter().flatten().any(Run::is_link_ordered).then(|| {
        let positions = arena.zeroed(section_count);
        let members = lists.iter().flatten().flat_map(|run| run.members);
        (0..).zip(members).for_each(|(position, member)| positions[member.section.index()] = position);
        &*positions
    })
}

impl<'a> Run<'a> {
    /// The runs of the same sections in another order.
    pub fn recut(runs: &[Self], mut members: &'a [Member]) -> Runs<'a> {
        let has_priorities = runs.iter().any(|run| run.has_priorities);
        let Some(attributes) = runs.iter().map(|run| run.attributes).reduce(Attributes::join) else {
            return Runs::new();
        };
        let next_run = || {
            let (mut extent, mut count) = (Extent::default(), 0);
            while let Some(member) =
                members.get(count).filter(|member| count == 0 || extent.has_room_for(member))
            {
                extent.push(member);
                count += 1;
            }
            let members = members.split_off(..count).filter(|members| !members.is_empty())?;
            Some(Self { members, extent, attributes, has_priorities })
        };
        std::iter::from_fn(next_run).collect()
    }

    fn is_link_ordered(&self) -> bool {
        self.attributes.flags & elf::SHF_LINK_ORDER != 0
    }
}

/// Sorts what the script's rules sort. `by_option` is a further key for all of them.
fn sort_rules<'a>(
    cx: &Cx<'_, 'a>,
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    lists: &mut [Runs<'a>],
    by_option: Option<SortKey>,
) {
    let Some(routes) = &sections.routes else { return };
    let in_use = (0..).map(Destination).zip(lists).filter(|(_, runs)| !runs.is_empty());
    let sorted = in_use.filter_map(|(destination, runs)| {
        let rules = &resolved.directives.script.rules;
        Some((Sorter::new(rules, routes.rule(destination)?, by_option)?, runs))
    });
    cx.for_each("sort", sorted, |(sorter, runs)| {
        let mut members = runs.iter().flat_map(|run| run.members).copied().collect();
        sorter.sort(routes, &mut members, |member| sections.view(resolved, member.section));
        *runs = Run::recut(runs, cx.arena().copy(&members));
    });
}

fn named_by_script(sections: &Sections, lists: &[Runs]) -> Vec<Standard> {
    if sections.routes.is_none() {
        return Vec::new();
    }
    let in_use = (0..).map(Destination).zip(lists).filter(|(_, runs)| !runs.is_empty());
    let names = in_use.map(|(destination, _)| sections.output_name(destination));
    let standard = |name| Standard::FOUND_BY_NAME.into_iter().find(|it| it.header().0.as_bytes() == name);
    names.filter_map(standard).collect()
}

impl<'a> Gathered<'a> {
    /// The same sections in the same runs, with other sizes.
    pub fn resized(&self, cx: &Cx<'_, 'a>, size: impl Fn(&Member) -> u64 + Sync) -> Self {
        let mut runs = self.runs.clone();
        let mut all: Vec<&mut Run> = runs.iter_mut().flatten().collect();
        cx.for_each("resize", all.chunks_mut(RUNS_PER_CHUNK), |runs| {
            for run in
                runs.iter_mut().filter(|run| run.members.iter().any(|member| size(member) != member.size))
            {
                let members = cx.arena().copy(run.members);
                run.extent = Extent::default();
                for member in &mut *members {
                    member.size = size(member);
                    run.extent.push(member);
                }
                run.members = members;
            }
        });
        Self { runs, named: self.named.clone() }
    }

    pub fn has(&self, section: Standard) -> bool {
        !self.runs[Destination::from(section).index()].is_empty() || self.named.contains(&section)
    }
}

fn sort<'r, 'a: 'r, K: Ord>(
    builder: &mut Builder<'a>,
    runs: &mut Runs<'a>,
    key: impl Fn(&Member) -> K,
    view: impl Fn(&Member) -> View<'r, 'a>,
) -> Result<()> {
    let mut members: Vec<Member> = runs.iter().flat_map(|run| run.members).copied().collect();
    members.sort_by_cached_key(key);

    members.iter().try_for_each(|member| builder.add(view(member)))?;
    *runs = builder.finish().iter().map(|(_, run)| *run).collect();
    Ok(())
}

/// Numbered constructors run in rising order, then the rest.
fn priority<'a>(view: View<'_, 'a>) -> (u64, &'a [u8]) {
    priority_in(view.name()).map_or((UNNUMBERED, b""), |number| (number.into(), view.name()))
}

/// The number that a name ends with. `.ctors` and `.dtors` ran backwards, so their numbers count down.
fn priority_in(name: &[u8]) -> Option<u32> {
    let number = str::from_utf8(name.rsplit(|&byte| byte == b'.').next()?).ok()?.parse().ok()?;
    let counts_down = name.starts_with(b".ctors") || name.starts_with(b".dtors");
    Some(if counts_down { 65535u32.saturating_sub(number) } else { number })
}

/// An `SHF_LINK_ORDER` section goes where the section that it describes does.
fn link_order(sections: &Sections, view: View, positions: Option<&[u32]>) -> Option<(u64, u32)> {
    let header = view.header();
    let described = (header.sh_flags & u64::from(elf::SHF_LINK_ORDER) != 0 && header.sh_link != 0)
        .then(|| view.object.section(header.sh_link))?;
    let destination = sections.get(described).destination;
    Some(match positions {
        None => (sections.rank(destination), described.0),
        Some(positions) => (sections.rank(destination.output()), positions[described.index()]),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extent_equals_placing_the_sections_one_by_one() {
        let mut seed = 1u64;
        let mut random = |bound: u64| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) % bound
        };
        for _ in 0..2000 {
            let (start, mut extent) = (random(300), Extent::default());
            let mut end = start;
            for _ in 0..random(8) {
                let member =
                    Member { section: SectionId(0), alignment_log2: random(8) as u8, size: random(100) };
                extent.push(&member);
                end = member.start(end) + member.size;
            }
            assert_eq!(extent.end(start), end);
        }
    }
}
