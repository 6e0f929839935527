//! Order: moves input sections within their output section, where the command line asks for that.
//!
//! Ordering files and call graphs all come down to a priority for each section. Sections of equal priority
//! keep their order, which is that of the inputs unless it has been shuffled.

mod call_graph;
mod lists;
mod shuffle;
mod window;

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use shuffle::Shuffler;

use crate::bind::Symbols;
use crate::classify::{Destination, Flags, Role, Sections, Standard, View};
use crate::context::{Cx, Remarks};
use crate::diagnostic::Result;
use crate::gather::{Member, Run, Runs};
use crate::ids::SectionId;
use crate::mark::Live;
use crate::resolve::Resolved;

/// Each source of priorities has this many. Past that, its sections tie.
const RANKS: usize = 1 << 29;
/// Execution falls through these input sections, whatever a script calls their output section.
const FRAGMENTS: [&[u8]; 2] = [b".init", b".fini"];
/// These output sections have their end marks in crtbegin and crtend.
const MARKED_LISTS: [&[u8]; 2] = [b".ctors", b".dtors"];

#[derive(Clone, Copy)]
pub struct Orderer<'r, 'a> {
    pub resolved: &'r Resolved<'a>,
    pub sections: &'r Sections<'a>,
    pub symbols: &'r Symbols<'a>,
    pub live: &'r Live<'a>,
    pub remarks: &'r Remarks,
}

/// By section. The lowest goes first, and 0 is for sections that nothing has asked about.
struct Priorities<'a>(&'a [AtomicI32]);

/// Who asks for a place. The value is the first priority in its gift.
#[derive(Clone, Copy)]
#[repr(i32)]
enum Source {
    SymbolList = -2 * RANKS as i32,
    CallGraph = -(RANKS as i32),
    /// gold puts the sections that its file names after all the others.
    SectionList = 1,
}

impl Priorities<'_> {
    /// A section that is asked for more than once takes the earliest of those places.
    #[inline]
    fn offer(&self, section: SectionId, source: Source, rank: usize) {
        let offered = source as i32 + rank.min(RANKS - 1) as i32;
        let lower = |known| (known == 0 || offered < known).then_some(offered);
        let _ = self.0[section.index()].try_update(Relaxed, Relaxed, lower);
    }

    /// Few sections have a priority, as a rule, so only those are sorted.
    fn sort(&self, members: &mut Vec<Member>) -> bool {
        let mut ranked = Vec::new();
        members.retain(|&member| {
            let priority = self.0[member.section.index()].load(Relaxed);
            ranked.extend((priority != 0).then_some((priority, member)));
            priority == 0
        });
        ranked.sort_by_key(|&(priority, _)| priority);
        let (early, late) = ranked.split_at(ranked.partition_point(|&(priority, _)| priority < 0));
        members.splice(..0, early.iter().map(|&(_, member)| member));
        members.extend(late.iter().map(|&(_, member)| member));
        !ranked.is_empty()
    }
}

impl<'r, 'a> Orderer<'r, 'a> {
    /// `lists` has the runs of each destination.
    pub fn reorder(self, cx: &Cx<'_, 'a>, lists: &mut [Runs<'a>]) -> Result<()> {
        let (asked, priorities) =
            (&cx.options.order, Priorities(cx.arena().zeroed(self.resolved.section_count)));
        if let Some(path) = &asked.section_list {
            self.follow_section_list(cx, path, &priorities)?;
        }
        if !asked.from_plugin.is_empty() {
            self.follow_plugin(&asked.from_plugin, &priorities);
        }
        if let Some(path) = &asked.symbol_list {
            self.follow_symbol_list(cx, path, &priorities)?;
        }
        if asked.follows_call_graph() {
            self.follow_call_graph(cx, &priorities)?;
        }
        let shufflers = asked.shuffles.iter().map(|shuffle| Shuffler::new(cx, self, shuffle));
        let shufflers = shufflers.collect::<Result<Vec<_>>>()?;

        // What the user asks for goes before what the compiler thinks of hot and cold code.
        for place in (Standard::TextUnlikely as usize..Standard::Text as usize).rev() {
            let runs = std::mem::take(&mut lists[place]);
            lists[Standard::Text as usize].splice(..0, runs);
        }
        let movable = (0..).map(Destination).zip(lists).filter(|(destination, runs)| {
            let first = runs.first().map(|run| self.view(run.members[0].section));
            first.is_some_and(|first| self.is_movable(first) && !FRAGMENTS.contains(&first.name()))
                && !MARKED_LISTS.contains(&self.sections.output_name(*destination))
        });
        cx.for_each("reorder", movable, |(_, runs)| {
            let mut members = runs.iter().map(|run| run.members).collect::<Vec<_>>().concat();
            let shuffled = shufflers.iter().filter(|shuffler| shuffler.apply(&mut members)).count();
            if priorities.sort(&mut members) || shuffled > 0 {
                *runs = Run::recut(runs, cx.arena().copy(&members));
            }
        });
        Ok(())
    }

    #[inline]
    fn view(&self, section: SectionId) -> View<'r, 'a> {
        self.sections.view(self.resolved, section)
    }

    #[inline]
    fn is_movable(&self, View { id, section, .. }: View) -> bool {
        section.role == Role::Plain && section.flags.contains(Flags::LOADED) && self.live.has(id, section)
    }

    /// The section that holds the bytes of a node of the liveness graph, if they can be moved.
    #[inline]
    fn holder(&self, node: u32) -> Option<SectionId> {
        let section = (node < self.symbols.nodes.first_enumeration).then_some(SectionId(node))?;
        let keeper = match self.live.folded.binary_search_by_key(&section, |&(folded, _)| folded) {
            Ok(index) => self.live.folded[index].1,
            Err(_) => section,
        };
        self.is_movable(self.view(keeper)).then_some(keeper)
    }

    /// Shows `visit` every section that can be moved, in parallel.
    fn for_each_movable(&self, cx: &Cx, visit: impl Fn(View<'r, 'a>) + Sync) {
        cx.for_each("match section names", self.sections.batches.iter(), |spans| {
            for span in spans {
                let object = &self.resolved.objects[span.list];
                let views = span.items.clone().map(|index| self.view(object.section(index as u32)));
                views.filter(|&view| self.is_movable(view)).for_each(&visit);
            }
        });
    }
}
