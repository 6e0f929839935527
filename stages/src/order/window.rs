//! Global data order: which data lies within the short reach of a base register, such as `gp` or the ToC pointer.
//!
//! What code can reach in no other way goes first. With `--reorder-data` the rest of the window goes to the sections that
//! save the most instructions for their size. That is a knapsack, and taking them greedily comes close to the best.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::Orderer;
use crate::bind::{Binding, Traits};
use crate::classify::{Destination, Standard, View};
use crate::context::{Cx, table};
use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::elf::RelocationInfo;
use crate::gather::{Member, Run, Runs};
use crate::ids::{Referent, SectionId, Set};
use crate::relocation::Needs;
use crate::target::{GotBase, TOC_ALIGNMENT, Target, with_target};

impl<'a> Orderer<'_, 'a> {
    /// Moves sections to the front of the window's own list.
    pub fn fill_window(self, cx: &Cx<'_, 'a>, lists: &mut [Runs<'a>]) {
        let has_own_order = cx.options.is_partial() || self.resolved.directives.script.lays_out;
        let Some(window) = self.resolved.target.window.filter(|_| !has_own_order) else {
            if cx.options.order.reorder_data {
                let why = if has_own_order {
                    "a script or the final link places the data"
                } else {
                    "this machine has no base register for data"
                };
                let problem = Problem::Ineffective { what: "--reorder-data".into(), why };
                self.remarks.send(Diagnostic::from(problem).with_severity(Severity::Warning));
            }
            return;
        };
        // Writable data cannot join a home that the loader protects. Layout then lets it follow closely, if asked to.
        let is_split = window.is_protected(cx.options);
        let is_apart = |place: Standard| is_split && place > Standard::RelroPadding;
        let places = || window.places().filter(|&place| cx.options.order.reorder_data || !is_apart(place));
        let members = || {
            places()
                .flat_map(|place| &lists[Destination::from(place).index()])
                .flat_map(|run| run.members)
                .copied()
        };
        let needed: Set<_> =
            self.live.demands.in_window.iter().filter_map(|&referent| self.section_of(referent)).collect();
        let mut chosen: Vec<Member> = members().filter(|member| needed.contains(&member.section)).collect();
        // The smallest first, so that a large array with a use at its start pushes nothing out.
        chosen.sort_by_key(|member| member.size);

        if cx.options.order.reorder_data {
            let uses = self.count_uses(cx);
            let uses_of = |member: &Member| u64::from(uses[member.section.index()].load(Relaxed));
            let mut wanted: Vec<_> = members()
                .filter(|member| {
                    uses_of(member) > 0 && member.size <= window.size && !needed.contains(&member.section)
                })
                .collect();
            wanted.sort_by(|a, b| (uses_of(b) * room(a)).cmp(&(uses_of(a) * room(b))));
            let end = chosen.iter().fold(0, |end, member| member.start(end) + member.size);
            let mut left = window.size.saturating_sub(end + self.room_for_got());
            wanted.retain(|member| left.checked_sub(room(member)).map(|rest| left = rest).is_some());
            // In this order no padding is needed beyond each section's own.
            wanted.sort_by_key(|member| std::cmp::Reverse(member.alignment_log2));
            chosen.extend(wanted);
        }

        for (home, are_apart) in [(window.home, false), (Standard::Data, true)] {
            let sources: Vec<Destination> =
                places().filter(|&place| is_apart(place) == are_apart).map(Into::into).collect();
            let is_source =
                |member: &&Member| sources.contains(&self.sections.get(member.section).destination);
            move_to_front(
                cx,
                lists,
                &sources,
                home.into(),
                chosen.iter().filter(is_source).copied().collect(),
            );
        }
    }

    /// If the GOT shares the window, it comes after what is moved there, and must not be pushed out.
    fn room_for_got(self) -> u64 {
        let target = self.resolved.target;
        let globals =
            self.symbols.globals.iter().copied().flatten().map(|global| self.live.needs(global.name));
        let mut locals = self.live.demands.local_needs.clone();
        locals.dedup();
        let words: usize =
            globals.chain(locals.into_iter().map(|(_, needs)| needs)).map(Needs::word_count).sum();
        // Besides those there are a header, a pair for the module's own variables, and padding before writable data.
        u64::from(target.got_base == GotBase::Toc)
            * ((words as u64 + 3) * target.format.word_size() + TOC_ALIGNMENT)
    }

    /// By section: how many instructions would go if it were in the window.
    fn count_uses(self, cx: &Cx<'_, 'a>) -> &'a [AtomicU32] {
        let uses: &[AtomicU32] = table(cx, self.resolved.section_count);
        self.for_each_movable(
            cx,
            |view| with_target!(self.resolved.target.machine, T => self.count_in::<T>(view, uses)),
        );
        uses
    }

    /// Whatever is wrong with a relocation has been reported by the scan.
    fn count_in<T: Target>(self, view: View, uses: &[AtomicU32]) {
        let relocations = view.relocations().unwrap_or_default().iter().map(|entry| entry.get());
        for entry in relocations.filter(|entry| T::gains_by_window(entry.kind())) {
            if let Some(section) =
                view.object.referent(entry.symbol()).ok().and_then(|referent| self.section_of(referent))
            {
                uses[section.index()].fetch_add(1, Relaxed);
            }
        }
    }

    fn section_of(self, referent: Referent) -> Option<SectionId> {
        let binding = match referent {
            Referent::Global(name) => self.symbols.binding(name),
            Referent::Local(id) => Binding::of_definition(
                self.resolved.object(id.object),
                self.sections,
                id.index,
                &self.resolved.symbol(id),
            )
            .ok()?,
        };
        self.holder(binding.node).filter(|_| !binding.traits.intersects(Traits::UNUSUAL))
    }
}

fn move_to_front<'a>(
    cx: &Cx<'_, 'a>,
    lists: &mut [Runs<'a>],
    sources: &[Destination],
    home: Destination,
    mut chosen: Vec<Member>,
) {
    if chosen.is_empty() {
        return;
    }
    let moved: Set<SectionId> = chosen.iter().map(|member| member.section).collect();
    let has_moved = |run: &&Run| run.members.iter().any(|member| moved.contains(&member.section));
    // The home takes on their attributes too.
    let mut models = lists[home.index()].clone();
    for source in sources {
        let runs = &mut lists[source.index()];
        let count = models.len();
        models.extend(runs.iter().filter(has_moved));
        if models.len() > count {
            let members = runs.iter().flat_map(|run| run.members);
            let staying: Vec<_> =
                members.filter(|member| !moved.contains(&member.section)).copied().collect();
            *runs = Run::recut(runs, cx.arena().copy(&staying));
        }
    }
    chosen.extend(lists[home.index()].iter().flat_map(|run| run.members));
    lists[home.index()] = Run::recut(&models, cx.arena().copy(&chosen));
}

/// With its padding.
fn room(member: &Member) -> u64 {
    member.start(member.size.max(1))
}
