//! Range extension: where a branch cannot reach its destination, it goes to a thunk that can.
//!
//! Code is cut into stretches that any branch can span, and each stretch ends with an island for its thunks. To
//! layout an island is only an input section that has grown, so this works under any script. Growth moves code, which
//! can put more out of reach, so the link is laid out again until nothing new is wanted. Thunks are never taken
//! away, and that makes it settle. The fixes for a processor's errata live in the same islands.

mod island;
mod search;

use island::Island;
use search::Stretch;

use crate::context::Cx;
use crate::diagnostic::{Problem, Result, all};
use crate::elf::Rela;
use crate::gather::Gathered;
use crate::ids::{Map, Referent, SectionId};
use crate::locate::{Image, Location};
use crate::target::{Erratum, Form, ThunkRules, with_target};

/// Each pass adds less than the one before, and real programs need two or three.
const MAX_PASSES: usize = 32;

#[derive(Default)]
pub struct Thunks {
    /// In the order of the file.
    islands: Vec<Island>,
    /// Bytes that replace those of the input sections, by their offset in the file.
    edits: Vec<(u64, Vec<u8>)>,
    /// Where the mapping symbols are.
    pub marks: Vec<Location>,
}

/// Branches share a thunk if they agree in this.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub referent: Referent,
    pub addend: i64,
    pub form: Form,
}

/// A relocation, with its section.
#[derive(Clone, Copy)]
struct Site {
    section: SectionId,
    relocation: Rela,
}

/// Collects the thunks of a link, one layout after another.
pub struct Planner {
    rules: &'static ThunkRules,
    erratum: Option<&'static Erratum>,
    islands: Vec<Island>,
    passes: usize,
}

impl Planner {
    /// `None` if this link can have no use for an island.
    pub fn new(image: &Image) -> Option<Self> {
        let options = image.link.options;
        let rules = image.resolved.target.thunks.as_ref().filter(|_| !options.is_partial())?;
        let erratum = rules.erratum.as_ref().filter(|_| options.layout.fix_erratum);
        (erratum.is_some() || search::may_need_thunks(image, rules)).then(|| {
            let islands = Stretch::cut(image, rules).into_iter().map(Island::new).collect();
            Self { rules, erratum, islands, passes: 0 }
        })
    }

    /// Returns the input sections with their new sizes, unless this layout has room for all that it needs.
    pub fn pass<'a>(&mut self, cx: &Cx<'_, 'a>, image: &Image<'_, 'a>) -> Result<Option<Gathered<'a>>> {
        self.islands.iter_mut().for_each(|island| island.follow(image));
        let wanted = with_target!(image.resolved.target.machine, T => search::wanted::<T>(cx, image, self));
        if wanted.is_empty() {
            return Ok(None);
        }
        self.passes += 1;
        if self.passes > MAX_PASSES {
            return Err(Problem::Limit(format!(
                "thunks still move code out of reach after {MAX_PASSES} passes"
            ))
            .into());
        }
        wanted.into_iter().for_each(|(island, resident)| self.islands[island].add(resident, self.rules));
        let sizes: Map<_, _> =
            self.islands.iter().filter_map(|island| island.host_with_size(self.erratum)).collect();
        Ok(Some(
            image.gathered.resized(cx, |member| sizes.get(&member.section).copied().unwrap_or(member.size)),
        ))
    }

    /// The mapping symbols of the PLT and of the thunks so far.
    pub fn marks(&self, image: &Image) -> Vec<(&'static str, Location)> {
        let Some(mapping) = &self.rules.mapping else { return Vec::new() };
        let plt = image.resolved.target.customs.plt;
        let of_plt = (image.layout.index_of(plt).filter(|_| !image.slots.plt.is_empty()))
            .map(|output| (mapping.of_plt, Location { address: image.start_of(plt), output: output as u32 }));
        of_plt.into_iter().chain(self.islands.iter().flat_map(|island| island.marks(mapping))).collect()
    }

    /// Makes the islands' bytes for the last layout.
    pub fn finish(self, cx: &Cx, image: &Image) -> Result<Thunks> {
        let marks = self.marks(image).into_iter().map(|(_, location)| location).collect();
        let Self { rules, islands, .. } = self;
        let edits = cx.for_each("write thunks", islands.iter().filter(|island| !island.is_empty()), |island| {
            with_target!(image.resolved.target.machine, T => island.write::<T>(image, &islands, rules))
        });
        let mut edits: Vec<_> = all(edits)?.into_iter().flatten().collect();
        edits.sort_unstable_by_key(|(offset, _)| *offset);
        Ok(Thunks { islands, edits, marks })
    }
}

impl Thunks {
    /// The address of the thunk for a branch in a section.
    pub fn find(&self, image: &Image, section: SectionId, key: Key) -> Option<u64> {
        self.islands[island::serving(&self.islands, image.layout.placements.of_plain(section))?]
            .address_of(key)
    }

    /// Applies the edits that fall in `bytes`, which are at `offset` of the file.
    pub fn overlay(&self, offset: u64, bytes: &mut [u8]) {
        let end = offset + bytes.len() as u64;
        let first = self.edits.partition_point(|(start, edit)| start + edit.len() as u64 <= offset);
        for (start, edit) in self.edits[first..].iter().take_while(|(start, _)| *start < end) {
            let (from, to) = (offset.max(*start), end.min(start + edit.len() as u64));
            bytes[(from - offset) as usize..(to - offset) as usize]
                .copy_from_slice(&edit[(from - start) as usize..(to - start) as usize]);
        }
    }
}
