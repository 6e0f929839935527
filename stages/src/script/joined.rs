//! All the scripts of a link and its `--defsym` options, joined into one list of statements.

use super::sections::*;
use super::{Formula, Name, Position};
use crate::diagnostic::{Errors, Result, text};
use crate::ids::Map;

#[derive(Default)]
pub struct Script {
    /// Whether it decides the layout. If not, it can still define symbols.
    pub lays_out: bool,
    /// These three are complete once the script is finished. The steps and the assignments are then in the
    /// order in which they are carried out, and the rules in the order in which they are tried.
    pub steps: Vec<Step>,
    pub assignments: Vec<Assignment>,
    pub rules: Vec<Rule>,
    pub sections: Vec<OutputSection>,
    pub regions: Vec<Region>,
    pub segments: Vec<SegmentRequest>,
    pub bans: Vec<CrossReferenceBan>,
    /// `LD_FEATURE("SANE_EXPR")`: a number is a number everywhere, and never an absolute address.
    pub has_sane_expressions: bool,
    /// `FORCE_COMMON_ALLOCATION` and `FORCE_GROUP_ALLOCATION`, which matter only with `-r`.
    pub allocates_commons: bool,
    pub allocates_groups: bool,
    pub(super) aliases: Vec<(Name, Name, Position)>,
    pub(super) insertions: Vec<Insertion>,
    /// The sections of `OVERWRITE_SECTIONS`.
    pub(super) overwrites: Vec<Step>,
    /// By [`Stage`].
    staged: [Vec<Step>; 3],
    replaces_default: bool,
    region_numbers: Map<Name, usize>,
    section_numbers: Map<Name, Vec<usize>>,
}

/// Where a script's statements go among those of the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Named by `-T`, or made of `--defsym`.
    Explicit,
    Default,
    /// Named like an object file.
    Implicit,
}

pub(super) struct Insertion {
    pub steps: Vec<Step>,
    pub is_after: bool,
    pub section: Name,
    pub at: Position,
}

impl Script {
    pub(super) fn add_steps(&mut self, stage: Stage, steps: Vec<Step>, has_sections: bool) {
        self.staged[stage as usize].extend(steps);
        self.replaces_default |= has_sections && stage != Stage::Implicit;
    }

    /// Whether a `SECTIONS` command has taken the place of the default script.
    pub fn replaces_default(&self) -> bool {
        self.replaces_default
    }

    /// Puts everything in order, and checks the names of regions and segments.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.steps = std::mem::take(&mut self.staged).concat();
        let insertions = std::mem::take(&mut self.insertions);
        let overwrites = std::mem::take(&mut self.overwrites);
        overwrites.iter().try_for_each(|&step| self.overwrite(step))?;
        // A section that is inserted, or overwrites another, gets the first pick of the inputs wherever it goes.
        let inserted = insertions.iter().flat_map(|insertion| &insertion.steps);
        let others = self.steps.iter().filter(|step| !overwrites.contains(step));
        let mut rules = Vec::with_capacity(self.rules.len());
        for &step in overwrites.iter().chain(inserted).chain(others) {
            let Step::Section(section) = step else { continue };
            for item in &mut self.sections[section].items {
                if let Item::Inputs(rule) = item {
                    rules.push(std::mem::take(&mut self.rules[*rule]));
                    *rule = rules.len() - 1;
                }
            }
        }
        self.rules = rules;
        insertions.into_iter().try_for_each(|insertion| self.insert(insertion))?;
        self.renumber_assignments();
        for (number, section) in self.sections.iter().enumerate() {
            self.section_numbers.entry(section.name.clone()).or_default().push(number);
        }
        self.check_names()
    }

    /// The new section takes the place of the first of its name, which is left as a `/DISCARD/` of nothing.
    fn overwrite(&mut self, step: Step) -> Result<()> {
        let Step::Section(new) = step else { return Ok(()) };
        let OutputSection { name, at, .. } = &self.sections[new];
        let named = self.steps.iter().enumerate().find_map(|(position, &step)| match step {
            Step::Section(old) if self.sections[old].name == *name => Some((position, old)),
            _ => None,
        });
        let Some((position, old)) = named else {
            let problem = at.conflict(format!("there is no output section {} to overwrite", text(name)));
            return Err(problem.with_note("add a new one with SECTIONS and INSERT").into());
        };
        self.sections[old] = OutputSection::new(b"/DISCARD/".to_vec(), at.clone());
        self.steps[position] = step;
        self.steps.push(Step::Section(old));
        Ok(())
    }

    fn insert(&mut self, Insertion { steps, is_after, section, at }: Insertion) -> Result<()> {
        let section_at = |position: usize| match self.steps[position] {
            Step::Section(index) => Some(&self.sections[index]),
            Step::Assign(_) => None,
        };
        let named = (0..self.steps.len()).find(|&step| section_at(step).is_some_and(|it| it.name == section));
        let missing =
            || at.of_name(&section).conflict(format!("there is no output section {}", text(&section)));
        let named = named.ok_or_else(missing)?;
        let previous =
            if is_after { Some(named) } else { (0..named).rfind(|&step| section_at(step).is_some()) };
        let start = previous.map_or(0, |step| step + 1);
        let end =
            (start..self.steps.len()).find(|&step| section_at(step).is_some()).unwrap_or(self.steps.len());
        let position = start + self.split_gap(&self.steps[start..end], previous.is_none());
        self.steps.splice(position..position, steps);
        Ok(())
    }

    /// How many of the assignments between two output sections belong to the first, so that a new section goes
    /// after them. One that moves the location counter prepares for the second, unless it is the very first.
    pub fn split_gap(&self, gap: &[Step], is_at_start: bool) -> usize {
        let moves_dot =
            |step| matches!(step, Step::Assign(index) if self.assignments[index].target == Target::Dot);
        (0..gap.len()).filter(|&index| moves_dot(gap[index])).nth(is_at_start.into()).unwrap_or(gap.len())
    }

    fn renumber_assignments(&mut self) {
        let mut old: Vec<_> = std::mem::take(&mut self.assignments).into_iter().map(Some).collect();
        let mut renumber = |index: &mut usize| {
            self.assignments.extend(old[*index].take());
            *index = self.assignments.len() - 1;
        };
        for step in &mut self.steps {
            match step {
                Step::Assign(index) => renumber(index),
                Step::Section(section) => self.sections[*section].items.iter_mut().for_each(|item| {
                    if let Item::Assign(index) = item {
                        renumber(index);
                    }
                }),
            }
        }
    }

    fn check_names(&mut self) -> Result<()> {
        let mut errors = Errors::default();
        let unknown = |at: &Position, kind: &str, name: &Name| {
            at.of_name(name).conflict(format!("there is no {kind} {}", text(name)))
        };
        let twice =
            |at: &Position, name: &Name| at.conflict(format!("there are two memory regions {}", text(name)));
        for (number, Region { name, origin, .. }) in self.regions.iter().enumerate() {
            errors
                .0
                .extend(self.region_numbers.insert(name.clone(), number).map(|_| twice(&origin.at, name)));
        }
        for (alias, region, at) in &self.aliases {
            errors.0.extend(match self.region_numbers.get(region) {
                Some(&number) => self.region_numbers.insert(alias.clone(), number).map(|_| twice(at, alias)),
                None => Some(unknown(at, "memory region", region)),
            });
        }
        for OutputSection { placing, at, .. } in &self.sections {
            let regions = placing.region.iter().chain(&placing.load_region);
            let missing = regions.filter(|name| self.region(name).is_none());
            errors.0.extend(missing.map(|name| unknown(at, "memory region", name)));
            let is_known =
                |name: &&Name| *name == b"NONE" || self.segments.iter().any(|it| it.name == **name);
            errors.0.extend(
                placing
                    .segments
                    .iter()
                    .filter(|name| !is_known(name))
                    .map(|name| unknown(at, "segment", name)),
            );
        }
        errors.into_result()
    }

    /// The index of the region with this name or alias.
    pub fn region(&self, name: &[u8]) -> Option<usize> {
        self.region_numbers.get(name).copied()
    }

    /// The indexes of the output sections with this name.
    pub fn sections_named(&self, name: &[u8]) -> &[usize] {
        self.section_numbers.get(name).map_or(&[], Vec::as_slice)
    }

    /// Every expression that is evaluated whatever the inputs are: all but those of `PROVIDE`.
    pub fn certain_formulas(&self) -> impl Iterator<Item = &Formula> {
        let assigned = self.assignments.iter().filter(|assignment| !assignment.provide);
        (assigned.map(|assignment| &assignment.value))
            .chain(self.sections.iter().flat_map(OutputSection::formulas))
            .chain(self.regions.iter().flat_map(|region| [&region.origin, &region.length]))
            .chain(self.segments.iter().flat_map(|segment| segment.load_address.iter().chain(&segment.flags)))
    }

    /// The symbol and the expression of each `PROVIDE`.
    pub fn provisions(&self) -> impl Iterator<Item = (&[u8], &Formula)> {
        let provisions = self.assignments.iter().filter(|assignment| assignment.provide);
        provisions.filter_map(|assignment| Some((assignment.symbol()?, &assignment.value)))
    }
}
