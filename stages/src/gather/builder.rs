//! Collects sections into runs, with one run open for each destination.

use super::{Attributes, Extent, Member, Run, UNNUMBERED, priority};
use crate::batches::{Span, cut};
use crate::classify::{Destination, Flags, Role, Sections, Standard, View};
use crate::context::Link;
use crate::diagnostic::Result;
use crate::elf::{self, Malformed};
use crate::mark::Live;
use crate::resolve::Resolved;
use crate::storage::{Arena, prefetch_element};

pub struct Builder<'a> {
    arena: &'a Arena,
    passed_flags: u32,
    /// By destination: one more than the index of its run in `open`.
    numbers: Vec<u32>,
    /// One for each of `touched`, and then spare ones.
    open: Vec<OpenRun>,
    touched: Vec<Destination>,
    /// Their members are still in `members`, in the same order.
    closed: Vec<(Destination, Run<'a>, usize)>,
    members: Vec<Member>,
    finished: Vec<(Destination, Run<'a>)>,
}

#[derive(Clone, Default)]
struct OpenRun {
    members: Vec<Member>,
    extent: Extent,
    attributes: Option<Attributes>,
    has_priorities: bool,
}

impl<'a> Builder<'a> {
    pub fn new(link: &Link<'a>) -> Self {
        Self {
            arena: link.arena(),
            passed_flags: Attributes::passed_flags(link.options),
            numbers: Vec::new(),
            open: Vec::new(),
            touched: Vec::new(),
            closed: Vec::new(),
            members: Vec::new(),
            finished: Vec::new(),
        }
    }

    pub fn add_span(
        &mut self,
        resolved: &Resolved<'a>,
        sections: &Sections<'a>,
        live: &Live,
        span: &Span,
    ) -> Result<()> {
        let object = &resolved.objects[span.list];
        for (index, section) in (span.items.start as u32..).zip(&sections.of(object)[span.items.clone()]) {
            let id = object.section(index);
            prefetch_element(object.file.elf.headers, index as usize + 32);
            if section.role == Role::Plain && live.has(id, section) {
                self.add(View { id, section, object, expanded: sections.expanded })?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn add(&mut self, view: View<'_, 'a>) -> Result<()> {
        let (header, destination) = (view.header(), view.section.destination);
        view.contents()?;
        if header.sh_size > elf::MAX_SIZE
            || (view.section.flags.contains(Flags::REVERSED) && header.sh_size % view.word_size() != 0)
        {
            return Err(view.object.file.malformed(Malformed("a section's size is out of range")));
        }
        let member =
            Member { section: view.id, alignment_log2: view.section.alignment_log2, size: header.sh_size };
        let attributes = Attributes::of(&header, self.passed_flags);
        if header.sh_type == elf::SHT_GROUP || view.section.flags.contains(Flags::GROUPED) {
            self.add_alone(destination, member, attributes);
            return Ok(());
        }
        let number = self.open_run(destination);
        if !self.open[number].extent.has_room_for(&member) {
            self.close(number);
        }
        let run = &mut self.open[number];
        run.has_priorities |=
            matches!(destination.standard(), Some(Standard::InitArray | Standard::FiniArray))
                && priority(view).0 != UNNUMBERED;
        run.members.push(member);
        run.extent.push(&member);
        run.attributes = Some(run.attributes.map_or(attributes, |earlier| earlier.join(attributes)));
        Ok(())
    }

    /// For a section that no other will join, and which so needs no open run.
    fn add_alone(&mut self, destination: Destination, member: Member, attributes: Attributes) {
        let mut run = Run { members: &[], extent: Extent::default(), attributes, has_priorities: false };
        run.extent.push(&member);
        self.closed.push((destination, run, 1));
        self.members.push(member);
    }

    #[inline]
    fn open_run(&mut self, destination: Destination) -> usize {
        if let Some(&number @ 1..) = self.numbers.get(destination.index()) {
            return number as usize - 1;
        }
        self.touched.push(destination);
        self.numbers.resize(self.numbers.len().max(destination.index() + 1), 0);
        self.numbers[destination.index()] = self.touched.len() as u32;
        self.open.resize_with(self.open.len().max(self.touched.len()), OpenRun::default);
        self.touched.len() - 1
    }

    fn close(&mut self, number: usize) {
        let (destination, run) = (self.touched[number], &mut self.open[number]);
        if let Some(attributes) = run.attributes.take() {
            let (extent, has_priorities) =
                (std::mem::take(&mut run.extent), std::mem::take(&mut run.has_priorities));
            self.closed.push((
                destination,
                Run { members: &[], extent, attributes, has_priorities },
                run.members.len(),
            ));
            self.members.append(&mut run.members);
        }
    }

    pub fn finish(&mut self) -> &'a [(Destination, Run<'a>)] {
        (0..self.touched.len()).for_each(|number| self.close(number));
        self.touched.drain(..).for_each(|destination| self.numbers[destination.index()] = 0);
        let mut members = self.arena.copy(&self.members);
        self.members.clear();
        let complete =
            |(destination, run, count)| (destination, Run { members: cut(&mut members, count), ..run });
        self.finished.clear();
        self.finished.extend(self.closed.drain(..).map(complete));
        self.arena.copy(&self.finished)
    }
}
