//! Carries out a script's assignments against a layout, be it the usual one or the script's own.

use super::{Layout, Location, Placed};
use crate::bind::{Meaning, Provided, Traits};
use crate::context::Link;
use crate::diagnostic::{Diagnostic, Problem, Severity, text};
use crate::elf;
use crate::ids::Map;
use crate::script::*;

pub struct Calculator<'s, 'a> {
    link: &'s Link<'a>,
    script: &'s Script,
    definitions: &'s Definitions,
    pub evaluator: Evaluator<'s>,
    /// Output sections by name.
    sections: Map<&'a [u8], usize>,
    /// `SIZEOF_HEADERS`.
    pub headers_size: u64,
    /// By assignment: where it stood in the latest walk.
    sites: Vec<Site>,
    /// What is wrong if the latest walk is the last.
    pub complaints: Vec<Diagnostic>,
    /// Those that may be mere consequences of the others.
    unknowns: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Default)]
pub struct Site {
    pub context: Context,
    /// The output section that a symbol which is set from the location counter here belongs with.
    pub neighbour: usize,
}

struct Known<'r, 'a> {
    link: &'r Link<'a>,
    layout: &'r Layout<'a>,
    sections: &'r Map<&'a [u8], usize>,
    headers_size: u64,
}

/// For a link whose script does not lay it out.
pub fn assign_all<'a>(link: &Link<'a>, layout: &mut Layout<'a>) {
    let (resolved, symbols) = (layout.contents.resolved.clone(), layout.contents.symbols.clone());
    let script = &resolved.directives.script;
    let mut calculator = Calculator::new(link, script, &symbols.script.definitions, layout);
    calculator.headers_size = layout.headers_size(layout.segments.len());
    // The first time gives the symbols their values, which assertions may need sooner.
    for _ in 0..2 {
        calculator.start_walk();
        let mut dot = 0;
        for next in 0..script.assignments.len() {
            let site = Site { context: Context { dot, section: None, next }, neighbour: 0 };
            dot = calculator.carry_out(layout, site).unwrap_or(dot);
        }
        calculator.catch_up(layout);
    }
    calculator.finish(layout);
}

impl<'s, 'a> Calculator<'s, 'a> {
    pub fn new(
        link: &'s Link<'a>,
        script: &'s Script,
        definitions: &'s Definitions,
        layout: &Layout<'a>,
    ) -> Self {
        Self {
            link,
            script,
            definitions,
            evaluator: Evaluator::new(script, definitions),
            sections: layout
                .outputs
                .iter()
                .enumerate()
                .rev()
                .map(|(index, output)| (output.name, index))
                .collect(),
            headers_size: 0,
            sites: vec![Site::default(); script.assignments.len()],
            complaints: Vec::new(),
            unknowns: Vec::new(),
        }
    }

    pub fn is_made(&self, assignment: usize) -> bool {
        self.definitions.is_made[assignment]
    }

    pub fn start_walk(&mut self) {
        self.complaints.clear();
        self.unknowns.clear();
    }

    /// The absolute value of an expression, or `None` after a complaint.
    pub fn number(&mut self, layout: &Layout<'a>, context: Context, formula: &'s Formula) -> Option<u64> {
        let known =
            Known { link: self.link, layout, sections: &self.sections, headers_size: self.headers_size };
        let value = self.evaluator.evaluate(&known, context, &formula.expression);
        let address = value.map(|value| value.placed(context).address(&known));
        address.map_err(|fault| self.complain(layout, &formula.at, fault)).ok()
    }

    /// Carries out the next assignment. If that is to the location counter, returns its new value.
    pub fn carry_out(&mut self, layout: &Layout<'a>, site: Site) -> Option<u64> {
        let assignment = &self.script.assignments[site.context.next];
        if assignment.symbol().is_none() {
            let value = self.number(layout, site.context, &assignment.value);
            return value.filter(|_| assignment.target == Target::Dot);
        }
        if self.definitions.is_made[site.context.next] {
            self.sites[site.context.next] = site;
            let _ = self.assign(layout, site.context.next);
        }
        None
    }

    /// Assigns every symbol again, after those that it reads. So forward references cost one more pass,
    /// however long a chain they make.
    pub fn catch_up(&mut self, layout: &Layout<'a>) {
        for &index in &self.definitions.order {
            if let Err(fault) = self.assign(layout, index) {
                self.complain(layout, &self.script.assignments[index].value.at, fault);
            }
        }
    }

    fn assign(&mut self, layout: &Layout<'a>, index: usize) -> Result<Value, Fault> {
        let known =
            Known { link: self.link, layout, sections: &self.sections, headers_size: self.headers_size };
        self.evaluator.assign(&known, self.sites[index].context)
    }

    /// Finding the line takes long, so only the first few complaints are kept.
    pub fn complain_at(&mut self, at: &Position, message: impl FnOnce() -> String) {
        if self.has_room() {
            self.complaints.push(at.conflict(message()));
        }
    }

    fn has_room(&self) -> bool {
        self.complaints.len() <= self.link.options.report.error_limit()
    }

    #[cold]
    fn complain(&mut self, layout: &Layout, at: &Position, fault: Fault) {
        let about = |name: &[u8], before: &str, after: &str| {
            at.of_name(name).conflict(format!("{before}{}{after}", text(name)))
        };
        let complaint = match fault {
            _ if !self.has_room() => return,
            Fault::Unknown(name) if self.unknowns.is_empty() => {
                let severity =
                    if self.link.options.tolerate_errors { Severity::Warning } else { Severity::Error };
                return self
                    .unknowns
                    .push(about(&name, "", " is defined in terms of itself").with_severity(severity));
            }
            Fault::Unknown(_) => return,
            Fault::Undefined(name) => {
                let resolved = &layout.contents.resolved;
                at.of_name(&name).blame(match resolved.find(&name) {
                    Some(name) => resolved.undefined_symbol(self.link, name),
                    None => Problem::UndefinedSymbol(self.link.display(&name)),
                })
            }
            Fault::Imported(name) => {
                about(&name, "", " is in a shared library, so its address is not known yet")
            }
            Fault::Discarded(name) => about(&name, "", " is in a section that is not linked"),
            Fault::NoSection(name) => about(&name, "there is no output section ", ""),
            Fault::NoRegion(name) => about(&name, "there is no memory region ", ""),
            Fault::DivisionByZero => at.conflict("division by zero"),
            Fault::Assertion(message) => at.blame(Problem::Assertion(text(&message))),
        };
        self.complaints.push(complaint);
    }

    /// Hands the symbols' values and the complaints to the layout.
    pub fn finish(mut self, layout: &mut Layout<'a>) {
        let known =
            Known { link: self.link, layout, sections: &self.sections, headers_size: self.headers_size };
        let homes = homes(layout);
        let locations = self.evaluator.assigned.iter().zip(&self.sites).map(|(assigned, site)| {
            let Some(Assigned { value, is_from_dot, alias }) = *assigned else {
                return Location::absolute(0);
            };
            let output = match value.base {
                Base::Section(section) if layout.outputs[section].has_header => Some(section),
                Base::Section(section) => homes[section],
                _ if is_from_dot => homes.get(site.neighbour).or(homes.last()).copied().flatten(),
                _ => None,
            };
            // An alias of a Thumb function is one too.
            let has_state_bit =
                alias.is_some_and(|name| layout.contents.symbols.script.with_state_bit.contains(name));
            Location {
                address: value.address(&known) | u64::from(has_state_bit),
                output: output.map_or(Location::NO_OUTPUT, |it| it as u32),
            }
        });
        layout.assigned = locations.collect();
        if self.link.is_position_independent() {
            self.check_guesses(layout);
        }
        layout.verdict.extend(if self.complaints.is_empty() { self.unknowns } else { self.complaints });
    }

    /// The relocations were planned on a guess at which symbols are absolute.
    fn check_guesses(&mut self, layout: &Layout) {
        let provided = layout.contents.symbols.provided.values();
        let mut wrong: Vec<usize> = provided
            .filter_map(|provision| {
                let Provided::Assignment { index, .. } = provision.value else { return None };
                let is_absolute = provision.binding.traits.contains(Traits::ABSOLUTE);
                (self.evaluator.assigned[index]?.moves() == is_absolute).then_some(index)
            })
            .collect();
        wrong.sort_unstable();
        for index in wrong {
            let message = "whether this is absolute depends on the layout, so position-independent output cannot have it";
            self.complain_at(&self.script.assignments[index].value.at, || message.into());
        }
    }
}

/// For each output section, the nearest that can hold a symbol: itself, an earlier one, or else a later one.
fn homes(layout: &Layout) -> Vec<Option<usize>> {
    let can_hold = |&index: &usize| {
        let output = &layout.outputs[index];
        output.has_header && output.has_flag(elf::SHF_ALLOC) && !output.has_flag(elf::SHF_TLS)
    };
    let mut latest = (0..layout.outputs.len()).find(can_hold);
    let homes = (0..layout.outputs.len()).map(|index| {
        latest = Some(index).filter(can_hold).or(latest);
        latest
    });
    homes.collect()
}

impl World for Known<'_, '_> {
    fn symbol(&self, name: &[u8]) -> Result<Value, Fault> {
        let (layout, contents) = (self.layout, &self.layout.contents);
        let meaning =
            contents.symbols.script.meanings.get(name).ok_or_else(|| Fault::Undefined(name.to_vec()))?;
        let at_anchor = |anchor, offset| Some(layout.location(*layout.anchors.get(&anchor)?).plus(offset));
        let location =
            match *meaning {
                Meaning::Imported => return Err(Fault::Imported(name.to_vec())),
                Meaning::Absolute(value) => return Ok(Value::absolute(value)),
                Meaning::Provided(provided) => Some(layout.locate_provided(provided)),
                Meaning::Common(number) => contents.slots.variables.commons[number]
                    .and_then(|spot| at_anchor(spot.area, spot.offset)),
                Meaning::InSection(section, offset) => match layout.placements.get(section.index()) {
                    Placed::Nowhere => None,
                    Placed::At(placement) => Some(layout.location(placement).plus(offset)),
                    Placed::Shrunk(placement, section) => {
                        Some(layout.location(placement).plus(contents.edited.of(section).map(offset)))
                    }
                    Placed::Merged { set, section } => (contents.merged[set].locate(section, offset))
                        .and_then(|(pool, offset)| {
                            at_anchor(crate::synthetic::Anchor::Pool { set, pool }, offset)
                        }),
                },
            };
        let Location { address, output } = location.ok_or_else(|| Fault::Discarded(name.to_vec()))?;
        Ok(match layout.outputs.get(output as usize) {
            Some(section) => Value::in_section(output as usize, address.wrapping_sub(section.address)),
            None => Value::absolute(address),
        })
    }

    fn is_defined(&self, name: &[u8]) -> bool {
        self.layout.contents.symbols.script.meanings.contains_key(name)
    }

    fn find_section(&self, name: &[u8]) -> Option<usize> {
        self.sections.get(name).copied()
    }

    fn of_section(&self, section: usize, property: SectionProperty) -> u64 {
        let output = &self.layout.outputs[section];
        match property {
            SectionProperty::Address => output.address,
            SectionProperty::LoadAddress => output.load_address(),
            SectionProperty::Size => output.size,
            SectionProperty::Alignment => output.alignment,
        }
    }

    fn constant(&self, constant: Constant) -> u64 {
        let (largest, common) =
            self.link.options.layout.page_sizes(self.layout.contents.resolved.target.page_size);
        match constant {
            Constant::MaxPageSize => largest,
            Constant::CommonPageSize => common,
            Constant::SizeOfHeaders => self.headers_size,
        }
    }

    fn segment_start(&self, name: &[u8]) -> Option<u64> {
        self.link.options.layout.segment_start(name)
    }
}
