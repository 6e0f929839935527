//! Locate: gives every symbol its address. The result, the image, is all that a writer needs.

mod bans;
mod describe;
mod provided;
mod renumbering;
mod shortcuts;
mod window;

use std::ops::Deref;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

pub use describe::Described;
use renumbering::Renumbering;
pub use shortcuts::{Applies, Shortcut};

use crate::bind::{Global, Traits};
use crate::classify::Standard;
use crate::context::{self, Cx, Link, Remarks};
use crate::debug::DebugOutput;
use crate::diagnostic::{Result, all};
use crate::elf::object::Home;
use crate::elf::{self, Malformed, Parsed, Sym};
use crate::ids::{NameId, Referent, SectionId, SymbolId};
pub use crate::layout::Location;
use crate::layout::{Contents, Layout, Placed, Placement, Placements, arrange};
use crate::relocation::Needs;
use crate::resolve::Object;
use crate::shrink::Shrinker;
use crate::storage::prefetch_element;
use crate::synthetic::variables::Spot;
use crate::synthetic::{Anchor, frames, unwind_index};
use crate::thunks::{Planner, Thunks};

pub struct Image<'r, 'a> {
    pub link: &'r Link<'a>,
    pub layout: Layout<'a>,
    /// The address of each output section, packed for the relocation loops.
    addresses: Vec<u64>,
    /// By set of pools, where each pool starts.
    pools: [Vec<Location>; 2],
    /// By name.
    values: &'a [Value],
    /// By symbol number.
    pub shortcuts: &'a [Shortcut],
    pub renumbering: Renumbering<'a>,
    pub got: u64,
    /// `_GLOBAL_OFFSET_TABLE_`, or the middle of the window of data if the target has one.
    pub got_base: u64,
    first_stub: u64,
    pub tls_start: u64,
    pub thread_pointer: u64,
    pub entry: u64,
    pub thunks: Thunks,
    /// The sorted table of `.eh_frame_hdr`.
    pub frame_index: &'a [[i32; 2]],
    pub unwind_index: Vec<unwind_index::Entry>,
    pub debug: DebugOutput<'a>,
}

/// What a relocation needs to know about a global symbol, in one cache line.
#[derive(bytemuck::Zeroable)]
struct Value {
    /// The definition's address. An imported function's is that of its canonical PLT entry, if it has one.
    address: AtomicU64,
    output: AtomicU32,
    traits: AtomicU32,
}

pub fn locate<'r, 'a>(cx: &Cx<'r, 'a>, layout: Layout<'a>, remarks: Remarks) -> Result<Image<'r, 'a>> {
    let resolved = &layout.contents.resolved;
    renumbering::check_symbol_count(cx.options, &layout)?;
    let values = &*context::table(cx, resolved.names.id_bound());
    // A partial link applies no relocations.
    let shortcuts = &*context::table(cx, if cx.options.is_partial() { 0 } else { resolved.symbol_count });
    let mut image = draft(cx, layout, values, shortcuts)?;
    // The size of code can depend on addresses. Then the link is laid out again until they agree.
    let (mut planner, mut shrinker) = (Planner::new(&image), Shrinker::new(cx, &image)?);
    let (unmarked, mut mark_count) = (image.symbol_table.clone(), 0);
    loop {
        let resized = match (&mut planner, &mut shrinker) {
            (Some(planner), _) => planner.pass(cx, &image)?,
            (_, Some(shrinker)) => shrinker.pass(cx, &mut image)?,
            _ => None,
        };
        image.unwind_index = unwind_index::list(cx, &image)?;
        let marks = planner.as_ref().map(|planner| planner.marks(&image)).unwrap_or_default();
        if resized.is_none()
            && marks.len() == mark_count
            && image.unwind_index.len() <= image.unwind_index_room
        {
            break;
        }
        let mut contents = image.layout.contents;
        contents.gathered = resized.map_or(contents.gathered, Into::into);
        contents.unwind_index_room = contents.unwind_index_room.max(image.unwind_index.len());
        if std::mem::replace(&mut mark_count, marks.len()) != marks.len() {
            contents.symbol_table = unmarked.with_marks(cx, marks.iter().map(|(name, _)| *name))?.into();
        }
        image = draft(cx, arrange(cx, contents)?, values, shortcuts)?;
    }
    image.layout.report(&remarks)?;
    if !cx.options.is_partial() {
        cx.for_each("locate locals", image.resolved.local_batches.iter(), |spans| {
            spans.iter().for_each(|span| image.add_local_shortcuts(span));
        });
    }
    if let Some(planner) = planner {
        image.thunks = planner.finish(cx, &image)?;
    }
    if cx.options.keeps_relocations() {
        image.renumbering = Renumbering::new(cx, &image);
    }
    image.frame_index = frames::sort_index(cx, &image)?;

    if let bans @ [_, ..] = &image.resolved.directives.script.bans[..] {
        bans::check(cx, &image, bans)?;
    }
    image.entry = provided::entry(&image, &remarks)?;
    Ok(image)
}

/// Locates the sections and the global symbols.
fn draft<'r, 'a>(
    cx: &Cx<'r, 'a>,
    layout: Layout<'a>,
    values: &'a [Value],
    shortcuts: &'a [Shortcut],
) -> Result<Image<'r, 'a>> {
    let target = layout.contents.resolved.target;
    let start_of = |section| layout.start_of(section);
    let tls = if cx.options.is_partial() { Default::default() } else { layout.thread_local_template() };
    let (stubs, stubs_offset) = layout.contents.slots.plt.stubs();
    let mut image = Image {
        link: cx.shared(),
        addresses: layout.outputs.iter().map(|output| output.address).collect(),
        pools: Default::default(),
        values,
        shortcuts,
        renumbering: Renumbering::default(),
        got: start_of(Standard::Got),
        got_base: start_of(target.got_base_section()),
        first_stub: start_of(stubs) + stubs_offset,
        tls_start: tls.p_vaddr,
        thread_pointer: (target.thread_pointer)(tls.p_vaddr, tls.p_memsz, tls.p_align.max(1)),
        entry: 0,
        frame_index: &[],
        unwind_index: Vec::new(),
        thunks: Thunks::default(),
        debug: DebugOutput::default(),
        layout,
    };
    image.pools = [0, 1].map(|set| {
        (0..image.merged[set].pools.len())
            .map(|pool| image.location(image.layout.anchor(Anchor::Pool { set, pool })))
            .collect()
    });
    all(cx.for_each("locate globals", image.symbols.globals.chunks(2), |chunks| {
        chunks.iter().copied().flatten().try_for_each(|global| image.locate_global(global))
    }))?;
    provided::locate_all(&image);
    if let Some(window) = image.resolved.target.window {
        image.got_base = image.window_base(window);
    }
    Ok(image)
}

impl<'a> Deref for Image<'_, 'a> {
    type Target = Contents<'a>;

    #[inline]
    fn deref(&self) -> &Contents<'a> {
        &self.layout.contents
    }
}

impl Image<'_, '_> {
    #[inline]
    pub fn format(&self) -> elf::Format {
        self.resolved.target.format
    }

    #[inline]
    fn locate_global(&self, global: &Global) -> Result<()> {
        let traits = global.binding.traits;
        let location =
            if !traits.intersects(Traits::PROVIDED | Traits::IMPORTED | Traits::UNDEFINED | Traits::COMMON) {
                self.locate_symbol(global.owner, &global.symbol)?
            } else if traits.contains(Traits::PROVIDED) {
                return Ok(());
            } else if traits.contains(Traits::COMMON) {
                let number = global.binding.node - self.symbols.nodes.first_common;
                self.slots.variables.commons[number as usize].map(|spot| self.locate_spot(spot))
            } else {
                Some(self.locate_external(global.name, traits))
            };
        self.set_value(global.name, location, traits);
        Ok(())
    }

    fn locate_external(&self, name: NameId, traits: Traits) -> Location {
        let import = self.resolved.import(name).filter(|_| traits.contains(Traits::IMPORTED));
        match (
            import.and_then(|import| self.slots.variables.copy_of(&self.resolved, import)),
            self.slots.entry(Referent::Global(name)),
        ) {
            (Some(spot), _) => self.locate_spot(spot),
            (None, Some(entry)) if entry.needs.contains(Needs::CANONICAL) => {
                Location::absolute(self.plt_address(entry.plt))
            }
            // An undefined weak variable is never read, but its offset still has to fit.
            _ => Location::absolute(if traits.contains(Traits::THREAD_LOCAL) { self.tls_start } else { 0 }),
        }
    }

    fn set_value(&self, name: NameId, location: Option<Location>, mut traits: Traits) {
        if !self.link.options.is_partial() {
            self.add_global_shortcut(name, location, traits);
        }
        let value = &self.values[name.index()];
        traits.set(Traits::DISCARDED, location.is_none());
        let Location { address, output } = location.unwrap_or(Location::absolute(0));
        value.address.store(address, Relaxed);
        value.output.store(output, Relaxed);
        value.traits.store(traits.bits(), Relaxed);
    }

    #[inline(always)]
    pub fn prefetch_value(&self, name: NameId) {
        prefetch_element(self.values, name.index());
    }

    #[inline]
    pub fn value(&self, name: NameId) -> (Location, Traits) {
        let Value { address, output, traits } = &self.values[name.index()];
        (
            Location { address: address.load(Relaxed), output: output.load(Relaxed) },
            Traits::from_bits_retain(traits.load(Relaxed)),
        )
    }

    #[inline]
    fn locate_symbol(&self, id: SymbolId, symbol: &Sym) -> Result<Option<Location>> {
        let object = self.resolved.object(id.object);
        let home = object.file.home(id.index, symbol);
        home.and_then(|home| self.locate_in(self.placements_of(object), home, symbol, 0))
            .map_err(|cause| object.file.malformed(cause))
    }

    #[inline]
    pub fn placements_of(&self, object: &Object) -> Placements<'_> {
        self.layout.placements.of_object(object)
    }

    /// Where a symbol that an object defines went, as a base to add `addend` to. `None` if it was not linked.
    #[inline(always)]
    pub fn locate_in(
        &self,
        placements: Placements,
        home: Home,
        symbol: &Sym,
        addend: i64,
    ) -> Parsed<Option<Location>> {
        let Home::Section(section) = home else { return Ok(Some(Location::absolute(symbol.st_value))) };
        // A section symbol names a place by value + addend. A named symbol names it by value alone, and its addend may
        // then point outside the string or the instruction there.
        let inner_addend =
            || if elf::st_type(symbol.st_info) == elf::STT_SECTION { addend as u64 } else { 0 };
        Ok(match placements.get(section as usize) {
            Placed::Nowhere => None,
            Placed::At(placement) => Some(self.location(placement).plus(symbol.st_value)),
            Placed::Shrunk(placement, section) => {
                let offset = self.edited.of(section).map(symbol.st_value.wrapping_add(inner_addend()));
                Some(self.location(placement).plus(offset.wrapping_sub(inner_addend())))
            }
            Placed::Merged { set, section } => {
                let addend = inner_addend();
                let piece = self.locate_merged(set, section, symbol.st_value.wrapping_add(addend));
                Some(
                    piece
                        .ok_or(Malformed("a reference lies beyond the end of a merged section"))?
                        .plus(addend.wrapping_neg()),
                )
            }
        })
    }

    #[inline(always)]
    pub fn locate_merged(&self, set: usize, section: u32, offset: u64) -> Option<Location> {
        let (pool, offset) = self.merged[set].locate(section, offset)?;
        Some(self.pools[set][pool].plus(offset))
    }

    /// Where a symbol is defined. For an IFUNC that is its resolver.
    pub fn definition_of(&self, referent: Referent) -> Result<Location> {
        match referent {
            Referent::Global(name) => Ok(self.value(name).0),
            Referent::Local(symbol) => Ok(self
                .locate_symbol(symbol, &self.resolved.symbol(symbol))?
                .unwrap_or(Location::absolute(0))),
        }
    }

    /// The address that the program sees.
    pub fn address_of(&self, referent: Referent) -> Result<u64> {
        match self.slots.entry(referent) {
            Some(entry) if entry.traits.contains(Traits::INDIRECT) => Ok(self.plt_address(entry.plt)),
            _ => Ok(self.definition_of(referent)?.address),
        }
    }

    #[inline]
    pub fn location(&self, placement: Placement) -> Location {
        Location { address: self.address(placement), output: placement.output() as u32 }
    }

    #[inline]
    pub fn address(&self, placement: Placement) -> u64 {
        self.addresses[placement.output()].wrapping_add(placement.offset())
    }

    #[inline]
    pub fn section_address(&self, section: SectionId) -> u64 {
        self.address(self.layout.placements.of_plain(section))
    }

    /// The address of an offset in an input section.
    #[inline]
    pub fn address_in(&self, section: SectionId, offset: u64) -> u64 {
        match self.layout.placements.get(section.index()) {
            Placed::At(placement) => self.address(placement).wrapping_add(offset),
            _ => self.section_address(section).wrapping_add(self.edited.of(section).map(offset)),
        }
    }

    pub fn locate_spot(&self, spot: Spot) -> Location {
        self.location(self.layout.anchor(spot.area)).plus(spot.offset)
    }

    #[inline]
    pub fn plt_address(&self, index: u32) -> u64 {
        self.first_stub + u64::from(index) * self.slots.plt.shape.entry_size
    }

    /// Where the records of `.eh_frame` start.
    pub fn frames_start(&self) -> Location {
        let output = self.layout.index_of(Standard::Frames).map_or(Location::NO_OUTPUT, |index| index as u32);
        Location { address: self.start_of(Standard::Frames), output }
    }

    /// The address of an output section, or 0 if there is none.
    pub fn start_of(&self, section: Standard) -> u64 {
        self.layout.start_of(section)
    }
}
