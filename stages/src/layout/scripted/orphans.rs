//! Orphans: the sections that no rule of the script takes.
//!
//! Each name becomes an output section, after the one that is most like it: code after `.text`, or failing that
//! after the last section with the same flags. Later orphans of a kind follow the first.

use super::plan::{Draft, Entry, Plan};
use crate::classify::{Destination, Routes};
use crate::diagnostic::{Diagnostic, Problem, Severity, text};
use crate::elf::*;
use crate::gather::Attributes;
use crate::ids::{Map, SectionId};
use crate::layout::Contents;
use crate::options::{Options, Orphans};
use crate::script::Step;
use crate::synthetic::Anchor;

pub struct Orphan<'s, 'a> {
    draft: Draft<'s, 'a>,
    /// Whether it joins an output section of the same name, if there is one.
    may_join: bool,
    /// An option gives it an address, from which no other section is to go on.
    has_address: bool,
    /// Its first input section. The linker's own tables count as the last sections of the first object.
    rank: (SectionId, u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Code,
    ReadOnly,
    ThreadLocal,
    Data,
    Zeroed,
    Relocations,
    Note,
    Unloaded,
    /// Debug information, or a section with an address of its own.
    Last,
    Group,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Features: u8 {
        const ALLOCATED = 1;
        const IN_FILE = 1 << 1;
        const READ_ONLY = 1 << 2;
        const CODE = 1 << 3;
        const THREAD_LOCAL = 1 << 4;
        const DEBUG = 1 << 5;
    }
}

impl<'s, 'a> Orphan<'s, 'a> {
    pub fn list(
        options: &Options,
        contents: &Contents<'a>,
        entries: Map<Destination, Vec<Entry<'s, 'a>>>,
    ) -> Vec<Self> {
        let sections = &contents.sections;
        let after_first_object =
            SectionId(contents.resolved.objects.get(2).map_or(u32::MAX, |object| object.first_section));
        let mut orphans = Vec::new();
        for (destination, entries) in entries {
            let name = sections.output_name(destination);
            let rank = match (sections.first_of(destination), entries.first()) {
                (Some(first), _) => (first, u32::MAX),
                (_, Some(Entry::Runs(_, [first, ..]))) => (first.members[0].section, u32::MAX),
                (_, Some(Entry::Table(table))) if matches!(table.anchor, Some(Anchor::Commons(..))) => {
                    (SectionId(u32::MAX), destination.0)
                }
                _ => (after_first_object, destination.0),
            };
            let mut draft = Draft::new(name, destination);
            draft.extend(entries);
            let has_address = options.layout.section_starts.iter().any(|start| start.0 == name);
            orphans.push(Self { has_address, draft, may_join: !sections.stands_alone(destination), rank });
        }
        orphans.sort_unstable_by_key(|orphan| orphan.rank);
        orphans
    }
}

/// Adds the orphans to the plan, and numbers its sections in their final order.
pub fn place<'s, 'a>(plan: &mut Plan<'s, 'a>, orphans: Vec<Orphan<'s, 'a>>) {
    let mut by_name: Map<&[u8], usize> =
        plan.drafts.iter().enumerate().rev().map(|(index, draft)| (draft.name, index)).collect();
    let mut list = List::new(&plan.steps);
    let mut latest: Map<(Kind, u64), usize> = Map::default();
    for Orphan { mut draft, may_join, has_address, .. } in orphans {
        if may_join && let Some(&index) = by_name.get(draft.name) {
            plan.drafts[index].extend(draft.entries);
            continue;
        }
        let kind = if has_address { Kind::Last } else { Kind::of(&draft) };
        let key = match kind {
            // Notes go by falling alignment, since each alignment needs a `PT_NOTE` of its own.
            Kind::Note => (kind, draft.alignment),
            Kind::ThreadLocal => (kind, features(&draft).contains(Features::IN_FILE).into()),
            _ => (kind, 0),
        };
        let (after, model) = match latest.get(&key) {
            Some(&node) => (node, node),
            None => list.first_place(plan, &draft, kind),
        };
        if let (Some(Step::Section(model)), true) = (list.nodes[model].0, draft.has_flag(SHF_ALLOC)) {
            draft.placing = plan.drafts[model].placing;
        }
        latest.insert(key, list.insert(after, Step::Section(plan.drafts.len())));
        if may_join {
            by_name.insert(draft.name, plan.drafts.len());
        }
        plan.drafts.push(draft);
    }
    let mut drafts: Vec<_> = std::mem::take(&mut plan.drafts).into_iter().map(Some).collect();
    let steps = list.after(List::HEAD).map(|(_, step)| {
        let Step::Section(index) = step else { return step };
        plan.drafts.extend(drafts[index].take());
        Step::Section(plan.drafts.len() - 1)
    });
    plan.steps = steps.collect();
}

/// The steps, linked, so that any number of orphans can be put between them.
struct List {
    nodes: Vec<(Option<Step>, Option<usize>)>,
}

impl List {
    const HEAD: usize = 0;

    fn new(steps: &[Step]) -> Self {
        let mut list = Self { nodes: vec![(None, None)] };
        steps.iter().fold(Self::HEAD, |last, &step| list.insert(last, step));
        list
    }

    fn insert(&mut self, after: usize, step: Step) -> usize {
        let node = self.nodes.len();
        let next = self.nodes[after].1.replace(node);
        self.nodes.push((Some(step), next));
        node
    }

    fn after(&self, node: usize) -> impl Iterator<Item = (usize, Step)> {
        std::iter::successors(self.nodes[node].1, |&node| self.nodes[node].1)
            .filter_map(|node| Some((node, self.nodes[node].0?)))
    }

    /// For the first orphan of its kind: the node that it goes after, and the section that it takes after.
    fn first_place(&self, plan: &Plan, orphan: &Draft, kind: Kind) -> (usize, usize) {
        let sections: Vec<(usize, &Draft)> = (self.after(Self::HEAD))
            .filter_map(|(node, step)| {
                if let Step::Section(index) = step { Some((node, &plan.drafts[index])) } else { None }
            })
            .collect();
        let position = match kind {
            Kind::Group => return (Self::HEAD, Self::HEAD),
            Kind::Last => {
                return (self.after(Self::HEAD).last().map_or(Self::HEAD, |(node, _)| node), Self::HEAD);
            }
            _ => model(&sections, orphan, kind),
        };
        let model = position.map_or(Self::HEAD, |position| sections[position].0);
        let gap: Vec<(usize, Step)> =
            self.after(model).take_while(|(_, step)| matches!(step, Step::Assign(_))).collect();
        let next = sections.get(position.map_or(0, |position| position + 1));
        let is_prepared_for =
            next.is_some_and(|(_, next)| next.attributes.is_none() || next.has_flag(SHF_ALLOC));
        let steps: Vec<Step> = gap.iter().map(|(_, step)| *step).collect();
        let count =
            if is_prepared_for { plan.script.split_gap(&steps, position.is_none()) } else { gap.len() };
        (gap[..count].last().map_or(model, |(node, _)| *node), model)
    }
}

/// The position of the section that an orphan follows. `None` puts it first.
fn model(sections: &[(usize, &Draft)], orphan: &Draft, kind: Kind) -> Option<usize> {
    let last = |wanted: &dyn Fn(&Draft) -> bool| sections.iter().rposition(|(_, draft)| wanted(draft));
    let is_note = |draft: &Draft| draft.attributes.is_some() && Kind::of(draft) == Kind::Note;
    if let Some(first) = sections.iter().position(|(_, draft)| is_note(draft)).filter(|_| kind == Kind::Note)
    {
        let notes = (first..sections.len()).filter(|&index| sections[index].1.attributes.is_some());
        let notes = notes.take_while(|&index| is_note(sections[index].1));
        return notes
            .filter(|&index| sections[index].1.alignment >= orphan.alignment)
            .last()
            .or(first.checked_sub(1));
    }
    if kind == Kind::Relocations {
        let end =
            sections.iter().position(|(_, draft)| draft.name.starts_with(b".rel")).unwrap_or(sections.len());
        let last = |wanted: Features| {
            sections[..end].iter().rposition(|(_, draft)| features(draft).contains(wanted))
        };
        return last(Features::ALLOCATED | Features::READ_ONLY)
            .or(last(Features::ALLOCATED))
            .or(end.checked_sub(1));
    }
    if let Some(named) = sections.iter().position(|(_, draft)| Some(draft.name) == kind.usual_name()) {
        return Some(named);
    }
    let own = features(orphan);
    let basic = Features::ALLOCATED | Features::IN_FILE;
    let that_matter = match kind {
        Kind::Code => basic | Features::CODE | Features::THREAD_LOCAL,
        Kind::ReadOnly | Kind::Note => basic | Features::READ_ONLY,
        Kind::Data => basic | Features::THREAD_LOCAL,
        Kind::Zeroed => Features::ALLOCATED,
        _ => Features::DEBUG,
    };
    // An empty section could be of any type. One that has only the script's own data is of none. One that
    // starts with zeroed data counts as zeroed, as in GNU ld.
    let has_type = |draft: &Draft| match draft.attributes {
        Some(_) => first_type(draft) == orphan.own_attributes().kind,
        None => !draft.has_flag(SHF_ALLOC),
    };
    let is_like = |draft: &Draft, mask: Features, same_type: bool| {
        !(features(draft) ^ own).intersects(mask) && (!same_type || has_type(draft))
    };
    if kind == Kind::ThreadLocal {
        // The template is in one piece, with its zeroed part last.
        let is_part = |draft: &Draft| features(draft).contains(Features::THREAD_LOCAL);
        let may_precede =
            |draft: &Draft| features(draft).contains(Features::IN_FILE) || !own.contains(Features::IN_FILE);
        return match sections.iter().position(|(_, draft)| is_part(draft)) {
            Some(first) => last(&|draft| is_part(draft) && may_precede(draft)).or(first.checked_sub(1)),
            None => last(&|draft| features(draft).contains(basic)),
        };
    }
    let exact = Features::all() - Features::DEBUG;
    let attempts =
        [(exact, true), (that_matter, kind != Kind::Unloaded), (exact, false), (that_matter, false)];
    attempts.into_iter().find_map(|(mask, same_type)| last(&|draft| is_like(draft, mask, same_type)))
}

fn first_type(draft: &Draft) -> u32 {
    match draft.entries.iter().find(|entry| !matches!(entry, Entry::Item(_) | Entry::Runs(_, []))) {
        Some(Entry::Runs(_, [first, ..])) if first.attributes.kind == SHT_NOBITS => SHT_NOBITS,
        _ => draft.own_attributes().kind,
    }
}

/// An empty section with one of the usual names is taken to be what the name says.
fn features(draft: &Draft) -> Features {
    let Attributes { kind, flags, .. } = draft.own_attributes();
    let (flags, is_in_file) = match draft.name {
        _ if draft.attributes.is_some() || flags & SHF_ALLOC != 0 => (flags, kind != SHT_NOBITS),
        b".text" => (SHF_ALLOC | SHF_EXECINSTR, true),
        b".rodata" | b".interp" => (SHF_ALLOC, true),
        b".tdata" => (SHF_ALLOC | SHF_WRITE | SHF_TLS, true),
        b".data" => (SHF_ALLOC | SHF_WRITE, true),
        b".bss" => (SHF_ALLOC | SHF_WRITE, false),
        _ => (SHF_WRITE, false),
    };
    let is_debug = flags & SHF_ALLOC == 0 && crate::classify::is_debug(draft.name);
    let list = [
        (flags & SHF_ALLOC != 0, Features::ALLOCATED),
        (is_in_file, Features::IN_FILE),
        (flags & SHF_WRITE == 0, Features::READ_ONLY),
        (flags & SHF_EXECINSTR != 0, Features::CODE),
        (flags & SHF_TLS != 0, Features::THREAD_LOCAL),
        (is_debug, Features::DEBUG),
    ];
    list.into_iter().filter_map(|(is_set, feature)| is_set.then_some(feature)).collect()
}

impl Kind {
    fn of(draft: &Draft) -> Self {
        let has = |feature| features(draft).contains(feature);
        match draft.own_attributes().kind {
            SHT_GROUP => Self::Group,
            _ if has(Features::DEBUG) => Self::Last,
            _ if !has(Features::ALLOCATED) => Self::Unloaded,
            SHT_NOTE => Self::Note,
            _ if has(Features::THREAD_LOCAL) => Self::ThreadLocal,
            SHT_NOBITS => Self::Zeroed,
            _ if !has(Features::READ_ONLY) => Self::Data,
            SHT_RELA | SHT_REL => Self::Relocations,
            _ if has(Features::CODE) => Self::Code,
            _ => Self::ReadOnly,
        }
    }

    fn usual_name(self) -> Option<&'static [u8]> {
        Some(match self {
            Self::Code => b".text",
            Self::ReadOnly => b".rodata",
            Self::Data => b".data",
            Self::Zeroed => b".bss",
            Self::Note => b".interp",
            Self::Unloaded => b".comment",
            _ => return None,
        })
    }
}

/// `--orphan-handling=warn` and `=error`, for the input sections.
pub fn report(options: &Options, contents: &Contents, routes: &Routes, verdict: &mut Vec<Diagnostic>) {
    if complaint(options, b"").is_none() {
        return;
    }
    let sections = &contents.sections;
    let is_orphan = |destination| routes.rule(destination).is_none();
    let runs = (0..)
        .map(Destination)
        .zip(&contents.gathered.runs)
        .filter(|(destination, _)| is_orphan(*destination));
    let plain = runs.flat_map(|(_, runs)| runs).flat_map(|run| run.members).map(|member| member.section);
    let mergeable = sections.findings.loaded_mergeable.iter().chain(&sections.findings.unloaded_mergeable);
    let merged = mergeable.filter(|it| is_orphan(it.kind.destination)).map(|it| it.section);
    let mut orphans: Vec<SectionId> =
        plain.chain(merged.filter(|&id| contents.live.has(id, sections.get(id)))).collect();
    orphans.sort_unstable();
    for view in orphans
        .into_iter()
        .map(|id| sections.view(&contents.resolved, id))
        .filter(|view| view.header().sh_type != SHT_GROUP)
    {
        verdict.extend(
            complaint(options, view.name())
                .map(|it| Diagnostic { place: Some(view.object.file.origin.into()), ..it }),
        );
    }
}

pub fn complaint(options: &Options, name: &[u8]) -> Option<Diagnostic> {
    let severity = match options.layout.orphans {
        Orphans::Place | Orphans::Discard => return None,
        Orphans::Warn => Severity::Warning,
        Orphans::Error => Severity::Error,
    };
    Some(Diagnostic::from(Problem::Orphan(text(name))).with_severity(severity))
}
