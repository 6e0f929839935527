//! One walk over the script with the location counter, which gives every section its address and its size.

use super::plan::{Draft, Entry, Plan};
use super::regions::Usage;
use crate::classify::alignment_log2;
use crate::context::Link;
use crate::diagnostic::{Problem, text};
use crate::elf::{self, align_up};
use crate::layout::assignments::{Calculator, Site};
use crate::layout::{Filler, Layout, Output, Part, Placement, Source};
use crate::script::{Context, Fill, Formula, Item, OutputSection, Step};
use crate::synthetic::Contribution;

pub struct Walker<'r, 's, 'a> {
    link: &'r Link<'a>,
    plan: &'r Plan<'s, 'a>,
    calculator: &'r mut Calculator<'s, 'a>,
    layout: &'r mut Layout<'a>,
    usage: Usage<'s>,
    context: Context,
    /// The output section that a symbol between sections belongs with.
    neighbour: usize,
    /// The start and the end of the overlay in hand.
    overlay: (u64, u64),
    /// Zeroed thread-local sections take no room, but must not overlap each other.
    thread_bss_end: Option<u64>,
}

impl<'r, 's, 'a> Walker<'r, 's, 'a> {
    pub fn walk(
        link: &'r Link<'a>,
        plan: &'r Plan<'s, 'a>,
        calculator: &'r mut Calculator<'s, 'a>,
        layout: &'r mut Layout<'a>,
    ) -> Usage<'s> {
        calculator.start_walk();
        for (index, region) in plan.script.regions.iter().enumerate() {
            let context = Context { next: plan.script.assignments.len(), ..Context::default() };
            let [origin, length] = [&region.origin, &region.length]
                .map(|it| calculator.number(layout, context, it).unwrap_or(0));
            calculator.evaluator.regions[index] = (origin, length);
        }
        let usage = Usage::new(&plan.script.regions, &calculator.evaluator.regions);
        let context = Context::default();
        let mut walker = Self {
            link,
            plan,
            calculator,
            layout,
            usage,
            context,
            neighbour: 0,
            overlay: (0, 0),
            thread_bss_end: None,
        };
        for (position, &step) in plan.steps.iter().enumerate() {
            match step {
                Step::Section(index) => walker.section(index),
                Step::Assign(index) => walker.assign_between_sections(index, &plan.steps[position..]),
            }
        }
        walker.usage
    }

    /// A symbol goes with the section before it, unless the location counter has been set for the one after.
    fn assign_between_sections(&mut self, index: usize, rest: &[Step]) {
        if let Some(dot) = self.assign(index) {
            self.context.dot = dot;
            let next = rest.iter().find_map(|&step| match step {
                Step::Section(next) => self.layout.outputs[next].has_header.then_some(next),
                Step::Assign(_) => None,
            });
            self.neighbour = next.unwrap_or(self.neighbour);
        }
        self.usage.move_outside_regions(self.context.dot);
    }

    fn assign(&mut self, next: usize) -> Option<u64> {
        let site = Site { context: Context { next, ..self.context }, neighbour: self.neighbour };
        self.context.next = next + 1;
        self.calculator.carry_out(self.layout, site)
    }

    /// The value of a clause, in which a number is not an offset even inside a section.
    fn number(&mut self, formula: Option<&'s Formula>) -> Option<u64> {
        self.calculator.number(self.layout, Context { section: None, ..self.context }, formula?)
    }

    fn section(&mut self, index: usize) {
        let (draft, outer_dot) = (&self.plan.drafts[index], self.context.dot);
        let clause = |pick: fn(&'s OutputSection) -> &'s Option<Formula>| {
            draft.statement.and_then(|it| pick(it).as_ref())
        };
        let overlay = draft.statement.and_then(|statement| statement.overlay);
        let asked_alignment = 1 << self.number(clause(|it| &it.alignment)).map_or(0, alignment_log2);
        if let Some(formula) = clause(|it| &it.input_alignment)
            && self
                .number(Some(formula))
                .is_some_and(|value| Some(alignment_log2(value)) != draft.input_alignment_log2)
        {
            self.calculator
                .complain_at(&formula.at, || "SUBALIGN cannot depend on the inputs or the layout".into());
        }

        let follows_in_overlay = overlay.is_some_and(|overlay| !overlay.is_first);
        let given = (draft.address.or(follows_in_overlay.then_some(self.overlay.0)))
            .or_else(|| self.number(clause(|it| &it.address)));
        let output = &mut self.layout.outputs[index];
        output.alignment = draft.alignment.max(asked_alignment);
        let region = self.usage.choose(draft, output, given.is_some());
        let alignment = if given.is_some() { asked_alignment } else { output.alignment };
        let after_thread_bss = self.thread_bss_end.filter(|_| output.is_thread_bss());
        let unaligned = given.or(after_thread_bss).unwrap_or(self.usage.next_address(region));
        let address = align_up(unaligned, alignment);
        output.address = address;

        self.context = Context { dot: address, section: Some(index), ..self.context };
        let has_symbols = self.fill_section(index, draft);
        self.context = Context { dot: address, section: None, ..self.context };

        let load_address = self.number(clause(|it| &it.load_address));
        let output = &mut self.layout.outputs[index];
        let padding = address.wrapping_sub(unaligned);
        let load_address = load_address.unwrap_or_else(|| {
            self.usage.load_address(draft, output, region, [asked_alignment, alignment], padding)
        });
        output.load_offset = load_address.wrapping_sub(address);
        self.usage.remember(draft, output, region, self.link.options.is_partial());

        let mut end =
            address.wrapping_add(if self.link.options.is_partial() { output.size } else { output.room() });
        if let Some(overlay) = overlay {
            self.overlay =
                if overlay.is_first { (address, end) } else { (self.overlay.0, self.overlay.1.max(end)) };
            end = if overlay.is_last { self.overlay.1 } else { end };
        }
        // A section that comes to nothing leaves no trace, not even its address.
        if !output.has_header && !has_symbols && overlay.is_none() {
            self.context.dot = outer_dot;
            return;
        }
        self.context.dot = end;
        if output.has_flag(elf::SHF_ALLOC) {
            self.thread_bss_end = output.is_thread_bss().then_some(address.wrapping_add(output.size));
            self.neighbour = index;
            self.usage.advance(index, draft, output, region, end, given.is_some());
        }
    }

    /// Returns whether the section defines any symbol.
    fn fill_section(&mut self, index: usize, draft: &'r Draft<'s, 'a>) -> bool {
        let is_code = self.layout.outputs[index].has_flag(elf::SHF_EXECINSTR);
        let fill = draft.statement.and_then(|statement| statement.placing.fill.as_ref());
        let mut body = Body {
            output: index,
            address: self.context.dot,
            parts: Vec::new(),
            size: 0,
            is_too_large: false,
            filler: fill
                .map_or(if is_code { Filler::Nops } else { Filler::Repeat(&[0]) }, |fill| self.filler(fill)),
        };
        let (mut has_symbols, mut table_in_hand) = (false, None);
        for entry in &draft.entries {
            match entry {
                Entry::Runs(_, runs) => {
                    for run in *runs {
                        let start = run.members[0].start(body.dot());
                        let size = run.extent.end(body.dot()).wrapping_sub(start);
                        body.add(start, size, Source::Inputs(run.members));
                    }
                }
                Entry::Table(table) => self.add_table(&mut body, table, &mut table_in_hand),
                Entry::Item(item) => has_symbols |= self.add_item(&mut body, item),
            }
            self.context.dot = body.dot();
        }
        if body.is_too_large {
            let problem = Problem::Limit(format!("the output section {} exceeds 1 TiB", text(draft.name)));
            self.calculator.complaints.push(problem.into());
        }
        let output: &mut Output = &mut self.layout.outputs[index];
        (output.parts, output.size, output.has_header) =
            (body.parts.into(), body.size, draft.is_kept || body.size > 0);
        let kind = draft.statement.map(|statement| statement.kind).unwrap_or_default();
        if draft.attributes.is_none()
            && body.size > 0
            && !kind.is_unloaded
            && !output.has_flag(elf::SHF_ALLOC)
        {
            output.attributes.flags |= elf::SHF_ALLOC;
            output.attributes.kind = kind.elf_type.unwrap_or(elf::SHT_NOBITS);
        }
        has_symbols
    }

    fn add_table(
        &mut self,
        body: &mut Body<'a>,
        table: &Contribution,
        in_hand: &mut Option<(crate::classify::Destination, u64)>,
    ) {
        body.skip_to(align_up(body.dot(), table.alignment));
        let start = body.size;
        for (piece, &size) in (table.first_piece..).zip(&table.piece_sizes).filter(|(_, size)| **size > 0) {
            body.add(body.dot(), size, Source::Generated(table.write, piece));
        }
        if let Some(anchor) = table.anchor {
            self.layout.anchors.insert(anchor, Placement::new(body.output as u32, start));
        } else if let Some(standard) = table.destination.standard() {
            // A table can come in several contributions, one after the other.
            *in_hand = in_hand
                .filter(|(earlier, _)| *earlier == table.destination)
                .or(Some((table.destination, start)));
            self.layout.portions.insert(standard, in_hand.map_or(start, |(_, start)| start)..body.size);
        }
    }

    /// Returns whether the item defines a symbol.
    fn add_item(&mut self, body: &mut Body<'a>, item: &'s Item) -> bool {
        let (arena, dot) = (self.link.arena(), body.dot());
        let mut add_bytes = |bytes: &[u8]| {
            body.add(dot, bytes.len() as u64, Source::Filler(Filler::Repeat(arena.copy(bytes))))
        };
        match item {
            Item::Assign(index) => {
                let assignment = &self.plan.script.assignments[*index];
                match self.assign(*index) {
                    Some(target) if target < dot => self.calculator.complain_at(&assignment.value.at, || {
                        format!("the location counter cannot move backwards, from {dot:#x} to {target:#x}")
                    }),
                    Some(target) => body.skip_to(target),
                    None => return assignment.symbol().is_some() && self.calculator.is_made(*index),
                }
            }
            Item::Data(size, formula) => {
                add_bytes(&self.number(Some(formula)).unwrap_or(0).to_le_bytes()[..*size])
            }
            Item::Text(bytes) => add_bytes(bytes),
            Item::Fill(fill) => body.filler = self.filler(fill),
            Item::Inputs(_) => {}
        }
        false
    }

    fn filler(&mut self, fill: &'s Fill) -> Filler<'a> {
        Filler::Repeat(match fill {
            Fill::Bytes(bytes) => self.link.arena().copy(bytes),
            Fill::Value(formula) => {
                self.link.arena().copy(&(self.number(Some(formula)).unwrap_or(0) as u32).to_be_bytes())
            }
        })
    }
}

/// The contents of the output section in hand. Every gap is a part too.
struct Body<'a> {
    output: usize,
    address: u64,
    parts: Vec<Part<'a>>,
    size: u64,
    is_too_large: bool,
    filler: Filler<'a>,
}

impl<'a> Body<'a> {
    fn dot(&self) -> u64 {
        self.address.wrapping_add(self.size)
    }

    fn skip_to(&mut self, address: u64) {
        if address != self.dot() {
            self.add(self.dot(), address.wrapping_sub(self.dot()), Source::Filler(self.filler));
        }
    }

    fn add(&mut self, address: u64, size: u64, source: Source<'a>) {
        self.skip_to(address);
        // The parts are left out, so that those that stay can still be placed.
        self.is_too_large |= self.size.saturating_add(size) >= elf::MAX_SIZE;
        if !self.is_too_large {
            self.parts.push(Part { offset: self.size, size, source, filler: Some(self.filler) });
            self.size += size;
        }
    }
}
