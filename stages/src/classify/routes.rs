//! Under a script: which of its input section descriptions takes each section.
//!
//! Each rule is a destination of its own, so gathering and merging work as they do without a script. So is the
//! tail of each output section, where the orphans of the same name go.

use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::groups::DISCARDED;
use super::rules::is_identifier;
use super::{Destination, Flags, Role, Section, Standard};
use crate::batches::{Batches, Span, cut};
use crate::context::Cx;
use crate::elf::{self, SectionHeader};
use crate::ids::SectionId;
use crate::options::{Options, Orphans, Paging};
use crate::resolve::{Object, Resolved};
use crate::script::*;

const SECTIONS_PER_CHUNK: usize = 32 << 10;
/// How far to follow sections that describe sections that describe others.
const MAX_CHAIN: usize = 16;
/// In place of a route's number: no rule and no output section takes the section.
const NONE: u32 = u32::MAX;
const DROPPED: u32 = u32::MAX - 1;

pub struct Routes<'a> {
    index: RuleIndex,
    /// `--unique=PATTERN`.
    unique: PatternSet,
    unique_orphans: bool,
    discards_orphans: bool,
    /// By `SectionId`.
    numbers: &'a [u32],
    /// The rules, then the tails.
    routes: Vec<Route>,
    first_tail: usize,
    /// The first output section that takes any common symbols gets those that no rule takes.
    commons_outlet: Option<usize>,
    /// By the script's output section.
    pub outlets: Vec<Outlet<'a>>,
}

#[derive(Clone, Copy)]
struct Route {
    outlet: usize,
    keep: bool,
}

/// What an output section does to the sections that it takes.
pub struct Outlet<'a> {
    pub name: &'a [u8],
    /// False if its `ONLY_IF_RO` or `ONLY_IF_RW` does not hold.
    is_open: bool,
    discards: bool,
    pub is_writable: bool,
    /// `SUBALIGN`.
    pub alignment_log2: Option<u8>,
}

#[derive(Clone, Copy)]
pub enum Routed<'r, 'a> {
    Discarded,
    Orphan,
    To { destination: Destination, outlet: &'r Outlet<'a>, keep: bool },
}

/// By output section: whether it took anything, and whether it took anything writable.
type Takings = Vec<(bool, bool)>;

impl<'a> Routes<'a> {
    /// `relocations` tells which sections belong to a group that lost.
    pub(super) fn new(
        cx: &Cx<'_, 'a>,
        resolved: &Resolved<'a>,
        batches: &Batches,
        relocations: &[AtomicU32],
    ) -> Self {
        let (script, options) = (&resolved.directives.script, &cx.options.layout);
        let rules = script.rules.iter().map(|rule| Route { outlet: rule.section, keep: rule.keep });
        let tails = (0..script.sections.len()).map(|outlet| Route { outlet, keep: false });
        let unique: Vec<Pattern> =
            options.unique_sections.iter().map(|text| Pattern::from_option(text)).collect();
        let mut routes = Self {
            index: RuleIndex::new(script),
            unique: PatternSet::new(&unique),
            unique_orphans: options.unique_orphans,
            discards_orphans: options.orphans == Orphans::Discard,
            numbers: &[],
            routes: rules.chain(tails).collect(),
            first_tail: script.rules.len(),
            commons_outlet: None,
            outlets: outlets(cx, resolved),
        };
        let numbers: &mut [u32] = cx.arena().zeroed(resolved.section_count);
        let mut closed = None;
        // A constraint is judged by what the section would take. If it fails, the later rules get their turn.
        let takings = loop {
            let chunks = cx.for_each("route", batches.with(numbers), |(spans, mut numbers)| {
                let mut takings = vec![(false, false); routes.outlets.len()];
                for span in spans {
                    let numbers = cut(&mut numbers, span.items.len());
                    routes.route(cx.options, resolved, span, relocations, closed, numbers, &mut takings);
                }
                takings
            });
            let taken = |outlet: usize| {
                chunks.iter().fold((false, false), |all, it| (all.0 | it[outlet].0, all.1 | it[outlet].1))
            };
            let takings: Takings = (0..routes.outlets.len()).map(taken).collect();
            let fails = |&outlet: &usize| {
                takings[outlet].0 && script.sections[outlet].only_if_writable == Some(!takings[outlet].1)
            };
            closed = routes.routes.iter().map(|route| route.outlet).find(fails);
            let Some(outlet) = closed else { break takings };
            routes.outlets[outlet].is_open = false;
        };
        for ((outlet, section), (_, is_writable)) in
            routes.outlets.iter_mut().zip(&script.sections).zip(takings)
        {
            outlet.is_open &= is_writable || section.only_if_writable != Some(true);
            outlet.is_writable = (is_writable && !section.kind.is_read_only)
                || (options.paging == Paging::Omagic && outlet.name == b".text");
        }
        let names_commons = |rule: &&Rule| rule.sections.iter().any(|wildcard| wildcard.pattern == b"COMMON");
        let mut outlets = script.rules.iter().filter(names_commons).map(|rule| rule.section);
        routes.commons_outlet = outlets.find(|&outlet| routes.outlets[outlet].exists());
        routes.numbers = numbers;
        routes
    }

    /// Routes the span's sections, or only those of an output section that has just been `closed`.
    #[allow(clippy::too_many_arguments)]
    fn route(
        &self,
        options: &Options,
        resolved: &Resolved,
        span: &Span,
        relocations: &[AtomicU32],
        closed: Option<usize>,
        numbers: &mut [u32],
        takings: &mut Takings,
    ) {
        let (object, script) = (&resolved.objects[span.list], &resolved.directives.script);
        let (file, keeps_groups) = (self.match_file(object), options.keeps_groups());
        for (index, number) in span.items.clone().zip(numbers) {
            let header = object.file.elf.headers[index].get();
            let outlet_of = |number: u32| self.routes.get(number as usize).map(|route| route.outlet);
            if closed.is_none() || outlet_of(*number) == closed {
                let is_linked = relocations[object.section(index as u32).index()].load(Relaxed) != DISCARDED;
                *number = match (is_linked && may_be_copied(&header))
                    .then(|| object.file.elf.section_name(&header))
                {
                    Some(Ok(name)) => {
                        let name = &*elf::compressed::plain_name(name);
                        let flags = header.sh_flags as u32;
                        let stays_apart =
                            (keeps_groups && flags & elf::SHF_GROUP != 0) || self.is_unique(name);
                        self.by_rule(&file, name, flags, stays_apart)
                            .unwrap_or_else(|| self.by_name(script, name, stays_apart || self.unique_orphans))
                    }
                    _ => NONE,
                };
            }
            if let Some(outlet) = outlet_of(*number) {
                takings[outlet] = (true, takings[outlet].1 || header.sh_flags as u32 & elf::SHF_WRITE != 0);
            }
        }
    }

    /// A section that is to stay apart can only be discarded.
    fn by_rule(&self, file: &FileMatches, name: &[u8], flags: u32, stays_apart: bool) -> Option<u32> {
        let may_take = |rule: usize| {
            let outlet = &self.outlets[self.routes[rule].outlet];
            outlet.is_open && (outlet.discards || !stays_apart)
        };
        self.index.find(file, name, flags, may_take).map(|choice| choice.rule as u32)
    }

    fn by_name(&self, script: &Script, name: &[u8], stays_apart: bool) -> u32 {
        match script.sections_named(name).iter().find(|&&outlet| self.outlets[outlet].is_open) {
            _ if self.discards_orphans => DROPPED,
            Some(outlet) if !stays_apart => (self.first_tail + outlet) as u32,
            _ => NONE,
        }
    }

    pub fn match_file(&self, object: &Object) -> FileMatches {
        let (archive, name) = file_names(object);
        self.index.match_file(archive, name)
    }

    /// Whether a section that no rule has taken gets an output section of its own.
    pub(super) fn is_unique_orphan(&self, name: &[u8]) -> bool {
        self.unique_orphans || self.is_unique(name)
    }

    fn is_unique(&self, name: &[u8]) -> bool {
        !self.unique.is_empty() && self.unique.matches(name)
    }

    #[inline]
    pub fn of(&self, section: SectionId) -> Routed<'_, 'a> {
        self.routed(self.numbers[section.index()])
    }

    /// A section that describes a discarded one goes with it.
    #[inline]
    pub(super) fn of_section(&self, object: &Object, index: u32, header: &SectionHeader) -> Routed<'_, 'a> {
        let described = |header: &SectionHeader| {
            let is_ordered = header.sh_flags as u32 & elf::SHF_LINK_ORDER != 0;
            Some((header.sh_link, object.file.elf.header(header.sh_link).ok().filter(|_| is_ordered)?))
        };
        let mut chain =
            std::iter::successors(described(header), |(_, header)| described(header)).take(MAX_CHAIN);
        match chain.any(|(index, _)| matches!(self.of(object.section(index)), Routed::Discarded)) {
            true => Routed::Discarded,
            false => self.of(object.section(index)),
        }
    }

    /// `__start_NAME` finds a section only if its output section has the same name. Returns what stands for that.
    pub(super) fn enumerable(&self, destination: Destination, name: &[u8]) -> Option<Destination> {
        let outlet = self.outlet(destination)?;
        (self.outlets[outlet].name == name && is_identifier(name)).then(|| self.of_tail(outlet))
    }

    /// Gives each section the alignment and the access that its output section dictates.
    pub(super) fn adjust(&self, cx: &Cx, table: &mut [Section]) {
        cx.for_each("adjust", table.chunks_mut(SECTIONS_PER_CHUNK), |sections| {
            for section in sections.iter_mut().filter(|section| section.role == Role::Plain) {
                if let Some(outlet) = self.outlet(section.destination).map(|outlet| &self.outlets[outlet]) {
                    section.alignment_log2 = outlet.alignment_log2.unwrap_or(section.alignment_log2);
                    section.flags.set(Flags::WRITABLE, outlet.is_writable);
                }
            }
        });
    }

    /// For something that is not an input section, but that scripts know by one of these names.
    pub fn of_other(&self, file: &FileMatches, names: &[&str], flags: u32) -> Routed<'_, 'a> {
        let number = names.iter().find_map(|name| self.by_rule(file, name.as_bytes(), flags, false));
        self.routed(number.unwrap_or(if self.discards_orphans { DROPPED } else { NONE }))
    }

    /// For the common symbols of a file that would go to `section` without a script. `None` if they are discarded.
    pub fn of_commons(&self, file: &FileMatches, section: Standard) -> Option<Destination> {
        let name = match section {
            Standard::ThreadBss => ".tcommon",
            Standard::LargeBss => "LARGE_COMMON",
            _ => "COMMON",
        };
        match self.of_other(file, &[name], section.header().2) {
            Routed::Discarded => None,
            Routed::Orphan => Some(
                self.commons_outlet
                    .filter(|_| name == "COMMON")
                    .map_or(section.into(), |outlet| self.of_tail(outlet)),
            ),
            Routed::To { destination, .. } => Some(destination),
        }
    }

    #[inline]
    fn routed(&self, number: u32) -> Routed<'_, 'a> {
        match self.routes.get(number as usize).map(|route| (&self.outlets[route.outlet], route.keep)) {
            None if number == NONE => Routed::Orphan,
            Some((outlet, keep)) if !outlet.discards => {
                Routed::To { destination: Self::of_rule(number as usize), outlet, keep }
            }
            _ => Routed::Discarded,
        }
    }

    /// Which of a rule's section patterns took a section.
    pub fn wildcard(&self, file: &FileMatches, name: &[u8], flags: u32, rule: usize) -> usize {
        self.index.find(file, name, flags, |other| other == rule).map_or(0, |choice| choice.wildcard)
    }

    /// How many destinations the script has.
    pub(super) fn count(&self) -> usize {
        self.routes.len()
    }

    pub fn of_rule(rule: usize) -> Destination {
        Destination::beyond_standard(rule)
    }

    pub fn of_tail(&self, outlet: usize) -> Destination {
        Destination::beyond_standard(self.first_tail + outlet)
    }

    pub fn rule(&self, destination: Destination) -> Option<usize> {
        destination.number_beyond_standard().filter(|&number| number < self.first_tail)
    }

    /// The script's output section that a destination is part of.
    pub fn outlet(&self, destination: Destination) -> Option<usize> {
        Some(self.routes.get(destination.number_beyond_standard()?)?.outlet)
    }
}

impl Outlet<'_> {
    /// Whether it is an output section at all.
    pub fn exists(&self) -> bool {
        self.is_open && !self.discards
    }
}

fn outlets<'a>(cx: &Cx<'_, 'a>, resolved: &Resolved) -> Vec<Outlet<'a>> {
    let script = &resolved.directives.script;
    let has_alignments = script.sections.iter().any(|section| section.input_alignment.is_some());
    let definitions = has_alignments.then(|| Definitions::new(script, |_| true, |_| Interest::None));
    let guess =
        Guess { script, pages: cx.options.layout.page_sizes(resolved.target.page_size), symbol: &|_| None };
    let mut evaluator = definitions.as_ref().map(|definitions| guess.evaluate_all(definitions));
    let outlets = script.sections.iter().map(|section| {
        // Layout checks this against the real value.
        let alignment =
            section.input_alignment.as_ref().zip(evaluator.as_mut()).and_then(|(formula, evaluator)| {
                evaluator.evaluate(&guess, Context::default(), &formula.expression).ok()
            });
        Outlet {
            name: cx.arena().copy(&section.name),
            is_open: true,
            discards: section.discards(),
            is_writable: false,
            alignment_log2: alignment.map(|value| alignment_log2(value.offset)),
        }
    });
    outlets.collect()
}

/// A script's alignment is rounded up to a power of two.
pub fn alignment_log2(alignment: u64) -> u8 {
    alignment.clamp(1, 1 << 32).next_power_of_two().ilog2() as u8
}

/// The archive that an object is in, and its own name, as file patterns see them.
pub fn file_names<'a>(object: &Object<'a>) -> (Option<&'a [u8]>, &'a [u8]) {
    let (path, member) = (object.file.origin.path.as_os_str().as_bytes(), object.file.origin.member);
    (member.map(|_| path), member.unwrap_or(path))
}

/// Spares the matching for the tables that describe the object itself.
#[inline]
fn may_be_copied(header: &SectionHeader) -> bool {
    !matches!(header.sh_type, elf::SHT_NULL | elf::SHT_RELA | elf::SHT_REL | elf::SHT_SYMTAB | elf::SHT_GROUP)
}
