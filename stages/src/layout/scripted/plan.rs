//! Joins the script's statements with what there is to link: the output sections, in order, and what is in each.

use super::orphans::{self, Orphan};
use super::tables;
use crate::classify::{Destination, Routes, Standard};
use crate::context::Cx;
use crate::diagnostic::Result;
use crate::elf::*;
use crate::gather::{Attributes, Run};
use crate::ids::Map;
use crate::layout::{Contents, Layout, Output};
use crate::options::{Options, Paging};
use crate::script::{
    self, BinaryOperator, Expression, Item, OutputSection, Placing, Script, Step, UnaryOperator,
};
use crate::synthetic::Contribution;

pub struct Plan<'s, 'a> {
    pub script: &'s Script,
    /// A section's index is that of its draft, and of its output section.
    pub steps: Vec<Step>,
    pub drafts: Vec<Draft<'s, 'a>>,
    /// A script that leaves room for the headers wants them loaded.
    pub counts_headers: bool,
}

pub struct Draft<'s, 'a> {
    pub name: &'a [u8],
    pub destination: Destination,
    /// Absent for an orphan.
    pub statement: Option<&'s OutputSection>,
    /// An orphan has the regions and segments of the section that it was put after.
    pub placing: Option<&'s Placing>,
    pub region: Option<usize>,
    pub load_region: Option<usize>,
    /// From an option, or because the section is not loaded. It overrides the script's.
    pub address: Option<u64>,
    pub entries: Vec<Entry<'s, 'a>>,
    /// Those of its inputs, if it has any.
    pub attributes: Option<Attributes>,
    pub alignment: u64,
    /// What `SUBALIGN` was taken to say.
    pub input_alignment_log2: Option<u8>,
    /// Whether it has a header even if it is empty.
    pub is_kept: bool,
}

pub enum Entry<'s, 'a> {
    /// Anything but input sections.
    Item(&'s Item),
    Runs(Destination, &'s [Run<'a>]),
    Table(Contribution),
}

impl<'s, 'a> Plan<'s, 'a> {
    /// Also gives the layout its output sections, still empty.
    pub fn new(
        cx: &Cx<'_, 'a>,
        contents: &'s Contents<'a>,
        routes: &Routes<'a>,
        layout: &mut Layout<'a>,
    ) -> Result<Self> {
        let script = &contents.resolved.directives.script;
        let mut entries: Map<Destination, Vec<Entry>> = Map::default();
        for (destination, runs) in
            (0..).map(Destination).zip(&contents.gathered.runs).filter(|(_, runs)| !runs.is_empty())
        {
            entries.insert(destination, vec![Entry::Runs(destination, runs)]);
        }
        tables::route(cx.options, contents, routes, &mut entries, &mut layout.verdict);
        orphans::report(cx.options, contents, routes, &mut layout.verdict);

        let (mut steps, mut drafts) = (Vec::new(), Vec::new());
        for &step in &script.steps {
            match step {
                Step::Assign(_) => steps.push(step),
                Step::Section(index) if routes.outlets[index].exists() => {
                    steps.push(Step::Section(drafts.len()));
                    drafts.push(Draft::of_statement(script, index, routes, &mut entries));
                }
                Step::Section(_) => {}
            }
        }
        let mut counts_headers = false;
        let mut used_segments = Vec::new();
        for formula in script.certain_formulas() {
            formula.expression.walk(&mut |part| match part {
                Expression::Constant(script::Constant::SizeOfHeaders) => counts_headers = true,
                Expression::SegmentStart(name, _) => used_segments.push([b".", &name[..]].concat()),
                _ => {}
            });
        }
        let mut plan = Self { script, steps, drafts, counts_headers };
        orphans::place(&mut plan, Orphan::list(cx.options, contents, entries));
        plan.choose_addresses(cx.options, &used_segments);
        plan.choose_regions();
        plan.align_thread_local_template();
        plan.create_outputs(cx.options, contents, layout)?;
        Ok(plan)
    }

    /// A script that asks for `SEGMENT_START("text")` takes `-Ttext` to mean that, and not the section.
    fn choose_addresses(&mut self, options: &Options, used_segments: &[Vec<u8>]) {
        let starts = options.layout.section_starts.iter().filter(|(name, _)| !used_segments.contains(name));
        let mut starts: Map<&[u8], u64> = starts.map(|(name, address)| (&name[..], *address)).collect();
        for draft in &mut self.drafts {
            let is_unloaded = !draft.has_flag(SHF_ALLOC);
            let is_zero = match draft.statement {
                None => is_unloaded || options.is_partial(),
                // Debug information refers to itself by offsets, which an address would falsify.
                Some(statement) => {
                    is_unloaded && statement.address.is_none() && draft.name.starts_with(b".debug")
                }
            };
            draft.address = starts.remove(draft.name).or(is_zero.then_some(0));
        }
    }

    /// A section that follows another in its region also follows it in its load region.
    fn choose_regions(&mut self) {
        let mut previous = (None, None);
        for draft in &mut self.drafts {
            let has_address =
                draft.address.is_some() || draft.statement.is_some_and(|it| it.address.is_some());
            let has_load_address = draft.statement.is_some_and(|it| it.load_address.is_some());
            if let Some(placing) = draft.placing {
                draft.load_region = placing.load_region.as_ref().and_then(|name| self.script.region(name));
                draft.region = placing.region.as_ref().and_then(|name| self.script.region(name));
                draft.region = draft.region.or(draft.load_region.filter(|_| !has_address));
            }
            if !has_address && !has_load_address && draft.region == previous.0 {
                draft.load_region = draft.load_region.or(previous.1);
            }
            previous = (draft.region, draft.load_region);
        }
    }

    /// Each thread's block is aligned as a whole, so the template has to start at its strictest alignment.
    fn align_thread_local_template(&mut self) {
        let strictest =
            self.drafts.iter().filter(|draft| draft.has_flag(SHF_TLS)).map(|draft| draft.alignment).max();
        if let Some(first) = self.drafts.iter_mut().find(|draft| draft.has_flag(SHF_TLS)) {
            first.alignment = strictest.unwrap_or(1);
        }
    }

    fn create_outputs(
        &mut self,
        options: &Options,
        contents: &Contents<'a>,
        layout: &mut Layout<'a>,
    ) -> Result<()> {
        for (index, draft) in (0..).zip(&mut self.drafts) {
            let mut output = Output::new(draft.name, draft.destination, draft.final_attributes(options));
            let standard = |entry: &Entry| {
                if let Entry::Table(table) = entry { table.destination.standard() } else { None }
            };
            for entry in &draft.entries {
                match entry {
                    Entry::Item(_) => {}
                    Entry::Runs(destination, _) => layout.by_destination[destination.index()] = Some(index),
                    Entry::Table(table) => layout.by_destination[table.destination.index()] = Some(index),
                }
            }
            layout.by_destination[draft.destination.index()] = Some(index);
            // A table's header says what it is only if there is nothing else in the section.
            let mut inputs = draft.entries.iter().filter(|entry| !matches!(entry, Entry::Item(_)));
            if let Some(first @ Entry::Table(table)) = inputs.next()
                && standard(first).is_some()
                && inputs.all(|entry| standard(entry) == standard(first))
            {
                (output.destination, output.link, output.info) = (table.destination, table.link, table.info);
            }
            // The loader finds these by the name of the output section.
            for standard in
                Standard::FOUND_BY_NAME.into_iter().filter(|it| it.header().0.as_bytes() == draft.name)
            {
                let found = &mut layout.by_destination[Destination::from(standard).index()];
                *found = found.or(draft.attributes.map(|_| index));
            }
            if draft.input_alignment_log2.is_some() {
                draft.alignment = draft.alignment.max(draft.original_alignment(contents));
            }
            draft.is_kept |= (options.keeps_relocations() && draft.attributes.is_some())
                || (options.is_partial() && !draft.entries.is_empty());
            layout.outputs.push(output);
        }
        layout.register_outputs(0)
    }

    /// For a table whose size depends on the addresses.
    pub fn replace_table(&mut self, table: Contribution) {
        let mut entries = self.drafts.iter_mut().flat_map(|draft| &mut draft.entries);
        if let Some(entry) =
            entries.find(|entry| matches!(entry, Entry::Table(old) if old.destination == table.destination))
        {
            *entry = Entry::Table(table);
        }
    }
}

impl<'s, 'a> Draft<'s, 'a> {
    pub fn new(name: &'a [u8], destination: Destination) -> Self {
        Self {
            name,
            destination,
            statement: None,
            placing: None,
            region: None,
            load_region: None,
            address: None,
            entries: Vec::new(),
            attributes: None,
            alignment: 1,
            input_alignment_log2: None,
            is_kept: false,
        }
    }

    fn of_statement(
        script: &'s Script,
        index: usize,
        routes: &Routes<'a>,
        entries: &mut Map<Destination, Vec<Entry<'s, 'a>>>,
    ) -> Self {
        let (statement, outlet) = (&script.sections[index], &routes.outlets[index]);
        let mut draft = Self {
            statement: Some(statement),
            placing: Some(&statement.placing),
            input_alignment_log2: outlet.alignment_log2,
            ..Self::new(outlet.name, routes.of_tail(index))
        };
        for item in &statement.items {
            match item {
                Item::Inputs(rule) => {
                    let taken = entries.remove(&Routes::of_rule(*rule)).unwrap_or_default();
                    draft.is_kept |= script.rules[*rule].keep && !taken.is_empty();
                    draft.extend(taken);
                }
                item => {
                    draft.is_kept |=
                        matches!(item, Item::Assign(index) if may_move_dot(&script.assignments[*index]));
                    draft.entries.push(Entry::Item(item));
                }
            }
        }
        draft.extend(entries.remove(&draft.destination).unwrap_or_default());
        draft
    }

    pub fn extend(&mut self, entries: Vec<Entry<'s, 'a>>) {
        let mut join = |attributes: Attributes, alignment: u64| {
            self.attributes = Some(self.attributes.map_or(attributes, |earlier| earlier.join(attributes)));
            self.alignment = self.alignment.max(alignment);
        };
        for entry in &entries {
            match entry {
                Entry::Item(_) => {}
                Entry::Runs(_, runs) => {
                    runs.iter().for_each(|run| join(run.attributes, run.extent.alignment()))
                }
                Entry::Table(table) => join(table.attributes(), table.alignment),
            }
        }
        self.entries.extend(entries);
    }

    pub fn has_flag(&self, flag: u32) -> bool {
        self.own_attributes().flags & flag != 0
    }

    /// Without inputs, a section takes memory only if it has data, or once it moves the location counter.
    pub fn own_attributes(&self) -> Attributes {
        let is_data = |item: &Item| matches!(item, Item::Data(..) | Item::Text(_));
        let items = self.statement.map_or(&[][..], |statement| &statement.items);
        let has_data = items.iter().any(is_data);
        let mut attributes = self.attributes.unwrap_or_else(|| {
            let starts_with_data =
                items.iter().find(|item| !matches!(item, Item::Inputs(_))).is_some_and(is_data);
            let flags = (u32::from(has_data) * SHF_ALLOC) | (u32::from(!starts_with_data) * SHF_WRITE);
            Attributes { kind: SHT_NOBITS, flags, entry_size: 0 }
        });
        let kind = self.statement.map(|statement| statement.kind).unwrap_or_default();
        if (has_data || self.attributes.is_none()) && attributes.kind == SHT_NOBITS {
            attributes.kind = if self.name.starts_with(b".note") { SHT_NOTE } else { SHT_PROGBITS };
        }
        let array = Standard::ARRAYS
            .into_iter()
            .map(Standard::header)
            .find(|header| header.0.as_bytes() == self.name);
        let given = kind.is_zeroed.then_some(SHT_NOBITS).or(kind.elf_type);
        attributes.kind = given.or(array.map(|header| header.1)).unwrap_or(attributes.kind);
        attributes.flags &=
            !((u32::from(kind.is_unloaded) * SHF_ALLOC) | (u32::from(kind.is_read_only) * SHF_WRITE));
        attributes
    }

    fn final_attributes(&self, options: &Options) -> Attributes {
        let mut attributes = self.own_attributes();
        if options.layout.paging == Paging::Omagic && self.name == b".text" {
            attributes.flags |= SHF_WRITE;
        }
        // Whatever the script adds is not one of the entries.
        let adds = |entry: &Entry| matches!(entry, Entry::Item(Item::Data(..) | Item::Text(_)));
        if self.entries.iter().any(adds) {
            (attributes.flags, attributes.entry_size) = (attributes.flags & !(SHF_MERGE | SHF_STRINGS), 0);
        }
        attributes
    }

    /// `SUBALIGN` can loosen the alignment of the inputs, but not that of the output section.
    fn original_alignment(&self, contents: &Contents) -> u64 {
        let runs =
            self.entries.iter().flat_map(|entry| if let Entry::Runs(_, runs) = entry { *runs } else { &[] });
        let members = runs.flat_map(|run| run.members);
        members
            .map(|member| contents.sections.view(&contents.resolved, member.section).header().sh_addralign)
            .fold(1, u64::max)
    }
}

/// Scripts have a few customary ways of touching the location counter that do not keep an empty section.
fn may_move_dot(assignment: &script::Assignment) -> bool {
    use Expression::{Binary, Conditional, Dot, Number, Unary};
    let compares = |expression: &Expression, wanted| matches!(expression, Binary(operator, left, right) if (*operator, &**left, &**right) == (wanted, &Dot, &Number(0)));
    assignment.target == script::Target::Dot
        && match &assignment.value.expression {
            Number(0) | Dot => false,
            Unary(UnaryOperator::AlignDot, inner) if let Conditional(test, _, otherwise) = &**inner => {
                !compares(test, BinaryOperator::NotEqual) || **otherwise != Number(1)
            }
            other => !compares(other, BinaryOperator::Add),
        }
}
