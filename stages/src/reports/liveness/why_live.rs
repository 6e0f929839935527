//! `--why-live`: a shortest chain of references from a root to each symbol that the patterns name.
//!
//! The parallel walk of `mark` keeps no paths, and the ones that it takes depend on timing. So this searches
//! the same graph again, breadth first and in input order, until it has met every symbol that it is to explain.

use std::fmt::Write;

use sluice_graphs::render::printable;

use super::Liveness;
use super::definitions::Definition;
use super::patterns::Patterns;
use crate::bind::{Nodes, Traits};
use crate::context::Cx;
use crate::diagnostic::Place;
use crate::elf::object::is_label;
use crate::elf::{self, Rela, RelocationInfo};
use crate::ids::{Map, NameId, Referent, SectionId, Set};
use crate::mark::{Root, Via};

const CHAINS_PER_CHUNK: usize = 32;
/// A chain that has grown this long ends where it joins an earlier one, or a deep graph would fill the disk.
const LONG_CHAIN: usize = 64;

/// What has to be explained: a node, or a name that no input section defines.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Node(u32),
    Name(NameId),
}

/// How the search first came to a goal.
#[derive(Clone, Copy)]
enum Arrival {
    Root(Root),
    /// From the node at this position of the search.
    Edge(u32, Via),
}

struct Search {
    /// The nodes, in the order that they were found.
    steps: Vec<(u32, Arrival)>,
    goals: Map<Goal, Arrival>,
}

pub fn explain(cx: &Cx, liveness: &Liveness) -> String {
    let globs = &cx.options.report.liveness.why_live;
    if globs.is_empty() {
        return String::new();
    }
    let patterns = Patterns::new(globs);
    let (defined, others) = (patterns.find(cx, liveness), find_others(cx, liveness, &patterns));
    let goals = defined.iter().map(|symbol| (Goal::Node(symbol.node), Some(symbol)));
    let goals: Vec<_> = goals.chain(others.into_iter().map(|name| (Goal::Name(name), None))).collect();
    if goals.is_empty() {
        return "no symbol matches --why-live\n".into();
    }
    let search = Search::new(liveness, goals.iter().map(|(goal, _)| *goal));

    let mut is_shown = vec![false; search.steps.len()];
    let chains = goals.into_iter().map(|(goal, symbol)| (goal, symbol, search.chain(goal, &mut is_shown)));
    let chains: Vec<_> = chains.collect();
    let texts = cx.for_each("write chains", chains.chunks(CHAINS_PER_CHUNK), |chains| {
        let lines =
            chains.iter().flat_map(|(goal, symbol, chain)| tell(liveness, &search, *goal, *symbol, chain));
        lines.map(|line| printable(&line) + "\n").collect::<String>()
    });
    texts.concat()
}

/// The matching names that are imported, undefined, absolute or defined by the linker.
fn find_others(cx: &Cx, liveness: &Liveness, patterns: &Patterns) -> Vec<NameId> {
    let found = cx.for_each("match other names", liveness.symbols.globals.chunks(8), |chunks| {
        let globals = chunks.iter().copied().flatten();
        let others = globals.filter(|global| {
            global.binding.node == Nodes::NONE || global.binding.traits.contains(Traits::PROVIDED)
        });
        let names = others.map(|global| global.name);
        names.filter(|&name| patterns.matches(liveness.resolved.name(name))).collect::<Vec<_>>()
    });
    found.concat()
}

impl Search {
    fn new(liveness: &Liveness, goals: impl Iterator<Item = Goal>) -> Self {
        let is_possible = |goal: &Goal| !matches!(*goal, Goal::Node(node) if !liveness.live.has_node(node));
        let mut wanted: Set<Goal> = goals.filter(is_possible).collect();
        let wants_names = wanted.iter().any(|goal| matches!(goal, Goal::Name(_)));
        let mut search = Self { steps: Vec::new(), goals: Map::default() };
        let mut is_seen = vec![false; liveness.symbols.nodes.count as usize];
        let mut arrive = |search: &mut Self, node: u32, arrival: Arrival| {
            let is_new = !std::mem::replace(&mut is_seen[node as usize], true);
            let name = if wants_names { arrival.name(liveness) } else { None };
            for goal in [is_new.then_some(Goal::Node(node)), name.map(Goal::Name)].into_iter().flatten() {
                if wanted.remove(&goal) {
                    search.goals.insert(goal, arrival);
                }
            }
            if is_new {
                search.steps.push((node, arrival));
            }
            wanted.is_empty()
        };

        liveness.roots.iter().for_each(|&(node, root)| _ = arrive(&mut search, node, Arrival::Root(root)));
        let mut position = 0;
        while let Some(&(from, _)) = search.steps.get(position) {
            liveness.graph.prefetch(|distance| search.steps.get(position + distance).map(|(node, _)| *node));
            let mut edges = liveness.graph.edges(from);
            if edges.any(|(to, via)| arrive(&mut search, to, Arrival::Edge(position as u32, via))) {
                break;
            }
            position += 1;
        }
        search
    }

    /// The arrivals from the goal back to a root. Empty if the search did not reach it.
    fn chain(&self, goal: Goal, is_shown: &mut [bool]) -> Vec<Arrival> {
        let mut chain = Vec::from_iter(self.goals.get(&goal).copied());
        while let Some(&Arrival::Edge(from, _)) = chain.last() {
            if std::mem::replace(&mut is_shown[from as usize], true) && chain.len() >= LONG_CHAIN {
                break;
            }
            chain.push(self.steps[from as usize].1);
        }
        chain
    }
}

impl Arrival {
    /// The global name that was used to get here.
    fn name(self, liveness: &Liveness) -> Option<NameId> {
        match self {
            Self::Root(Root::Requested(name) | Root::Hook(name) | Root::Exported(name)) => Some(name),
            Self::Edge(_, Via::Relocation(section, entry)) => {
                match liveness.section(section.0)?.object.referent(entry.symbol()).ok()? {
                    Referent::Global(name) => Some(name),
                    Referent::Local(_) => None,
                }
            }
            _ => None,
        }
    }

    /// The symbol that was used to get here, unless that was only a section or a label.
    fn symbol<'a>(self, liveness: &Liveness<'_, 'a>) -> Option<&'a [u8]> {
        match (self.name(liveness), self) {
            (Some(name), _) => Some(liveness.resolved.name(name)),
            (None, Self::Edge(_, Via::Relocation(section, entry))) => {
                let file = liveness.section(section.0)?.object.file;
                let is_section = elf::st_type(file.symbol(entry.symbol()).ok()?.st_info) == elf::STT_SECTION;
                file.symbol_name(entry.symbol()).ok().filter(|name| !is_section && !is_label(name))
            }
            _ => None,
        }
    }
}

/// A heading, and a line for each link of the chain.
fn tell(
    liveness: &Liveness,
    search: &Search,
    goal: Goal,
    symbol: Option<&Definition>,
    chain: &[Arrival],
) -> Vec<String> {
    let (link, resolved) = (liveness.link, liveness.resolved);
    let (name, home) = match goal {
        Goal::Node(node) => {
            (symbol.map_or(&[][..], |symbol| symbol.name), format!("in {}", liveness.place(node)))
        }
        Goal::Name(name) => (resolved.name(name), origin(liveness, name)),
    };
    let mut heading = format!("{} {home}", link.display(name));
    if !link.options.gc_sections {
        return vec![heading + " is live, as everything is without --gc-sections"];
    }
    let _ = write!(heading, " is {}", if chain.is_empty() { "not live" } else { "live" });

    let (mut lines, mut subject) = (vec![heading], Some(name));
    for &arrival in chain {
        // A section stays or goes as a whole, so a use of any symbol in it keeps the others.
        if let Some(used) = arrival.symbol(liveness).filter(|&used| subject.is_some_and(|name| name != used))
        {
            lines.push(format!("  kept with {}", link.display(used)));
        }
        let (from, via) = match arrival {
            Arrival::Root(root) => {
                lines.push(format!("  which is {}", liveness.describe_root(root)));
                return lines;
            }
            Arrival::Edge(position, via) => (search.steps[position as usize].0, via),
        };
        let line;
        (line, subject) = match via {
            Via::Relocation(section, entry) => tell_use(liveness, from, section, &entry),
            Via::Companion => {
                (format!("  a companion of {} in {}", liveness.name(from), liveness.place(from)), None)
            }
            Via::Enumeration => (format!("  listed from {}", liveness.name(from)), None),
        };
        lines.push(line);
    }
    lines.extend((!chain.is_empty()).then(|| "  and so on, as above".into()));
    lines
}

/// Also returns the symbol that holds the relocation.
fn tell_use<'a>(
    liveness: &Liveness<'_, 'a>,
    from: u32,
    section: SectionId,
    entry: &Rela,
) -> (String, Option<&'a [u8]>) {
    let (user, how) = match section.0 == from {
        true => (liveness.definitions.covering(liveness, from, entry.r_offset), "used by"),
        false => (liveness.definitions.filling(liveness, from), "used to unwind"),
    };
    let name = user.map_or_else(|| liveness.section_name(from), |user| liveness.link.display(user.name));
    let place = Place { offset: Some(entry.r_offset), ..liveness.place(section.0) };
    (format!("  {how} {name}: {} at {place}", liveness.relocation_name(entry)), user.map(|user| user.name))
}

fn origin(liveness: &Liveness, name: NameId) -> String {
    let traits = liveness.symbols.binding(name).traits;
    match liveness.resolved.import(name).filter(|_| traits.contains(Traits::IMPORTED)) {
        Some(import) => {
            format!("from {}", liveness.resolved.libraries[import.library.index()].path.display())
        }
        None if traits.contains(Traits::PROVIDED) => "from the linker".into(),
        None if traits.contains(Traits::UNDEFINED) => "(undefined)".into(),
        None => "(absolute)".into(),
    }
}
