//! Classify: decides what each input section is for, and which output section it joins.

mod compressed;
mod destination;
mod findings;
mod groups;
mod partial;
mod requests;
mod routes;
mod rules;

use std::sync::Arc;

use compressed::Expanded;
pub use destination::{Destination, Standard};
use findings::Findings;
pub use findings::{MergeKind, Mergeable};
pub use requests::with_requested_libraries;
pub use routes::{Routed, Routes, alignment_log2, file_names};
use rules::Classifier;
pub use rules::{is_debug, is_identifier};
use strum::EnumCount;

use crate::batches::{Batches, cut};
use crate::context::{self, Cx};
use crate::diagnostic::{Place, Result, all};
use crate::elf::{Rela, SectionHeader, Table};
use crate::ids::{ObjectId, SectionId, Set};
use crate::resolve::{Object, Resolved};
use crate::storage::{Interner, prefetch_at, prefetch_element};

const SECTIONS_PER_CHUNK: usize = 2048;

pub struct Sections<'a> {
    /// By `SectionId`.
    table: &'a [Section],
    /// How passes over all sections are split.
    pub batches: Batches,
    /// The names of output sections that are not standard. Each is claimed by its first input section.
    custom_names: Interner<'a>,
    /// Present if a script lays out the output.
    pub routes: Option<Routes<'a>>,
    /// Sorted pairs of a section and another that must be kept if it is.
    pub companions: Vec<(SectionId, SectionId)>,
    /// Discarded sections whose references go to a kept copy.
    pub twins: Vec<(SectionId, SectionId)>,
    pub findings: Findings,
    pub expanded: &'a Expanded<'a>,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Section {
    pub object: ObjectId,
    /// The index of its relocation section, or 0.
    pub relocations: u32,
    pub destination: Destination,
    pub role: Role,
    pub alignment_log2: u8,
    pub flags: Flags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
#[repr(u8)]
pub enum Role {
    /// For the linker's eyes only, or stripped.
    #[allow(dead_code, reason = "it is what a zeroed record says")]
    Ignored = 0,
    /// A later copy of a COMDAT group.
    Discarded,
    /// Copied to the output as one piece.
    Plain,
    /// Strings or constants, of which the output needs one copy each.
    Mergeable,
    /// `.eh_frame`.
    Unwind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Flags(u16);

bitflags::bitflags! {
    impl Flags: u16 {
        const LOADED = 1;
        const WRITABLE = 1 << 1;
        const THREAD_LOCAL = 1 << 2;
        /// May lie beyond the reach of a 32-bit displacement.
        const FAR = 1 << 3;
        /// Linked only if the garbage collector reaches it, and it is not folded.
        const COLLECTABLE = 1 << 4;
        /// The first of some pair in [`Sections::companions`].
        const HAS_COMPANIONS = 1 << 5;
        /// A `.ctors` or `.dtors` list that joins an array which runs in the other direction.
        const REVERSED = 1 << 6;
        /// Kept for its own sake, and with it whatever it refers to.
        const ROOT = 1 << 8;
        /// Its real contents are in [`Sections::expanded`].
        const COMPRESSED = 1 << 7;
        /// A member of a group that the output keeps, and so an output section by itself.
        const GROUPED = 1 << 15;
    }
}

pub fn classify<'a>(cx: &Cx<'_, 'a>, resolved: Arc<Resolved<'a>>) -> Result<Sections<'a>> {
    if cx.options.search.follows_requests && !cx.options.is_partial() {
        requests::check(cx, &resolved)?;
    }
    let counts = resolved.objects.iter().map(|object| object.file.elf.headers.len());
    let batches = Batches::new(counts.map(|count| (count, count)), SECTIONS_PER_CHUNK);
    let survey = groups::survey(cx, &resolved, &batches)?;

    let routes =
        resolved.directives.script.lays_out.then(|| Routes::new(cx, &resolved, &batches, survey.relocations));

    let keeps_ir = crate::lto::keeps_ir(cx, &resolved)?;
    let table: &mut [Section] = context::table(cx, resolved.section_count);
    let named = if cx.options.is_partial() { resolved.section_count } else { 0 };
    let custom_names = Interner::with_room_apart(cx.arena(), 64 + named / 4, named / 2);
    let found = cx.for_each("classify", batches.with(table), |(spans, mut table)| {
        cx.describe(|| resolved.describe(spans[0].list));
        let mut classifier = Classifier::new(
            cx.shared(),
            resolved.target,
            &custom_names,
            survey.relocations,
            routes.as_ref(),
            keeps_ir,
        );
        for span in spans {
            classifier.classify(
                &resolved.objects[span.list],
                span.items.start,
                cut(&mut table, span.items.len()),
            )?;
        }
        Ok(classifier.findings)
    });
    let mut findings = Findings::join(all(found)?);
    findings.unwind_indexes.sort_unstable();

    // Before COMDAT groups, a section's name was its signature.
    let mut signatures = Set::default();
    for &id in &findings.link_once {
        let section = &mut table[id.index()];
        let object = resolved.object(section.object);
        let name = object.file.elf.section_name(&object.file.elf.headers[object.index_of(id) as usize].get());
        if !signatures.insert(name.map_err(|cause| object.file.malformed(cause))?) {
            section.role = Role::Discarded;
        }
    }

    routes.iter().for_each(|routes| routes.adjust(cx, table));

    // One writable input makes its whole output section writable.
    let custom = findings.custom.iter().map(|id| table[id.index()]);
    let writable: Set<_> = custom
        .filter(|section| section.flags.contains(Flags::WRITABLE))
        .map(|section| section.destination)
        .collect();
    for id in &findings.custom {
        let section = &mut table[id.index()];
        section.flags.set(Flags::WRITABLE, writable.contains(&section.destination));
    }

    let mut companions = survey.rings;
    companions.append(&mut findings.dependents);
    if !findings.groups.is_empty() {
        companions.extend(partial::settle_groups(cx, &resolved, table, &findings.groups)?);
    }
    companions.sort();
    for (section, companion) in &companions {
        table[section.index()].flags |= Flags::HAS_COMPANIONS;
        table[companion.index()].flags |= Flags::COLLECTABLE;
    }
    let expanded = compressed::expand(cx, &resolved, table, &findings.compressed)?;
    Ok(Sections { table, batches, custom_names, routes, companions, twins: survey.twins, findings, expanded })
}

impl Section {
    #[inline(always)]
    pub fn prefetch_relocation_header(&self, object: &Object) {
        prefetch_element(object.file.elf.headers, self.relocations as usize);
    }

    #[inline(always)]
    pub fn prefetch_relocations(&self, object: &Object) {
        if let Some(header) =
            object.file.elf.headers.get(self.relocations as usize).filter(|_| self.relocations != 0)
        {
            prefetch_at::<4>(object.file.relocation_data, header.get().sh_offset);
        }
    }
}

impl<'a> Sections<'a> {
    #[inline(always)]
    pub fn prefetch(&self, section: SectionId) {
        prefetch_element(self.table, section.index());
    }

    #[inline]
    pub fn get(&self, section: SectionId) -> &'a Section {
        &self.table[section.index()]
    }

    /// Sections are small, and reaching one's bytes takes three cache misses in a row. `ahead` gives the section
    /// that a pass will come to in so many steps.
    #[inline(always)]
    pub fn prefetch_contents(&self, resolved: &Resolved<'a>, ahead: impl Fn(usize) -> Option<SectionId>) {
        if let Some(section) = ahead(9) {
            self.prefetch(section);
        }
        if let Some(view) = ahead(6).map(|section| self.view(resolved, section)) {
            prefetch_element(view.object.file.elf.headers, view.index() as usize);
            view.section.prefetch_relocation_header(view.object);
        }
        if let Some(view) = ahead(3).map(|section| self.view(resolved, section)) {
            prefetch_at::<4>(view.object.file.elf.data, view.header().sh_offset);
            view.section.prefetch_relocations(view.object);
        }
    }

    /// The sections of one object, by index.
    #[inline]
    pub fn of(&self, object: &Object) -> &'a [Section] {
        &self.table[object.first_section as usize..][..object.file.elf.headers.len()]
    }

    #[inline]
    pub fn view<'r>(&self, resolved: &'r Resolved<'a>, id: SectionId) -> View<'r, 'a> {
        let section = self.get(id);
        View { id, section, object: resolved.object(section.object), expanded: self.expanded }
    }

    /// The members of a group that the output keeps, live or not, apart from their relocation sections.
    pub fn group_members(
        &self,
        resolved: &Resolved,
        group: SectionId,
    ) -> Result<impl Iterator<Item = SectionId>> {
        partial::group_members(resolved.object(self.get(group).object), self.table, group)
    }

    /// The parts of `.ARM.exidx` that describe a section.
    #[inline]
    pub fn unwind_indexes_of(&self, code: SectionId) -> impl Iterator<Item = SectionId> {
        let pairs = &self.findings.unwind_indexes;
        let rest = &pairs[pairs.partition_point(|pair| pair.0 < code)..];
        rest.iter().take_while(move |pair| pair.0 == code).map(|pair| pair.1)
    }

    /// One more than the highest destination.
    pub fn destination_bound(&self) -> usize {
        Standard::COUNT + self.route_count() + self.custom_names.id_bound()
    }

    fn route_count(&self) -> usize {
        self.routes.as_ref().map_or(0, Routes::count)
    }

    fn custom_id(&self, destination: Destination) -> Option<u32> {
        Some(destination.number_beyond_standard()?.checked_sub(self.route_count())? as u32)
    }

    pub fn output_name(&self, destination: Destination) -> &'a [u8] {
        let by_script =
            || self.routes.as_ref().and_then(|routes| Some(routes.outlets[routes.outlet(destination)?].name));
        match (destination.standard(), self.custom_id(destination)) {
            (Some(standard), _) => standard.header().0.as_bytes(),
            (_, Some(id)) => partial::name_in(self.custom_names.key(id)),
            _ => by_script().unwrap_or_default(),
        }
    }

    /// Whether more than its name sets a destination apart, so that it must not join another of that name.
    pub fn stands_alone(&self, destination: Destination) -> bool {
        self.custom_id(destination).is_some_and(|id| self.custom_names.key(id).contains(&0))
    }

    /// The first input section of a destination that is named after its inputs.
    pub fn first_of(&self, destination: Destination) -> Option<SectionId> {
        self.custom_names.claimant(self.custom_id(destination)?).map(SectionId)
    }

    /// A key that puts the standard places and a script's in their order, and then the others in order of appearance.
    pub fn rank(&self, destination: Destination) -> u64 {
        self.first_of(destination).map_or(destination.0.into(), |first| (1 << 32) + u64::from(first.0))
    }
}

/// A section together with its object.
#[derive(Clone, Copy)]
pub struct View<'r, 'a> {
    pub id: SectionId,
    pub section: &'a Section,
    pub object: &'r Object<'a>,
    pub expanded: &'a Expanded<'a>,
}

impl<'a> View<'_, 'a> {
    #[inline]
    pub fn index(&self) -> u32 {
        self.object.index_of(self.id)
    }

    #[inline]
    pub fn header(&self) -> SectionHeader {
        let mut header = self.object.file.elf.headers[self.index() as usize].get();
        if self.section.flags.contains(Flags::COMPRESSED) {
            self.expanded.correct(self.id, &mut header);
        }
        header
    }

    pub fn name(&self) -> &'a [u8] {
        self.object.file.elf.section_name(&self.header()).unwrap_or_default()
    }

    #[inline]
    pub fn contents(&self) -> Result<&'a [u8]> {
        if self.section.flags.contains(Flags::COMPRESSED) {
            return Ok(self.expanded.contents(self.id));
        }
        self.object.file.elf.contents(&self.header()).map_err(|cause| self.object.file.malformed(cause))
    }

    #[inline]
    pub fn relocations(&self) -> Result<Table<'a, Rela>> {
        self.object
            .file
            .relocations(self.section.relocations)
            .map_err(|cause| self.object.file.malformed(cause))
    }

    #[inline]
    pub fn is_code(&self) -> bool {
        self.header().sh_flags & u64::from(crate::elf::SHF_EXECINSTR) != 0
    }

    /// The size of a pointer.
    #[inline]
    pub fn word_size(&self) -> u64 {
        self.object.file.elf.class.word_size()
    }

    /// Where the pointer at `offset` of the input goes, which differs in a reversed list.
    #[inline]
    pub fn final_offset(&self, offset: u64) -> u64 {
        match self.section.flags.contains(Flags::REVERSED) {
            true => self.header().sh_size.wrapping_sub(offset).wrapping_sub(self.word_size()),
            false => offset,
        }
    }

    pub fn place(&self, offset: Option<u64>) -> Place {
        self.object.file.place(self.index(), offset)
    }
}
