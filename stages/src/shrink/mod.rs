//! Relaxation that takes bytes out of code.
//!
//! Shorter code brings more into reach, so the link is laid out again until that gains next to nothing. It can also put
//! something out of reach, because padding grows and data does not move with the code. So every pass judges every site
//! afresh, and only a layout in which no site changed its size is written. A site that has had to grow never shrinks
//! that far again, which makes the passes end.

mod edits;
mod section;

pub use edits::{Edited, Edits};
use section::{Change, Shrinkable};

use crate::batches::Batches;
use crate::context::{self, Cx};
use crate::diagnostic::{Problem, Result, all};
use crate::gather::Gathered;
use crate::ids::SectionId;
use crate::locate::Image;
use crate::target::{Liberties, Target, with_target};

const BYTES_PER_CHUNK: usize = 96 << 10;
/// Another pass that shrinks is worth its time if the last one saved more than this fraction of the code.
const WORTHWHILE: u64 = 2048;
/// After this many passes sites only grow, and after twice as many they all go back to their longest form.
const PATIENCE: usize = 8;
/// Only padding in sections that a script has left less aligned than they ask for can take this many.
const MAX_PASSES: usize = 256;

pub struct Shrinker<'a> {
    chunks: Vec<Vec<Shrinkable<'a>>>,
    numbers: &'a [u32],
    code_size: u64,
    passes: usize,
    mood: Mood,
}

/// What a pass may do to a site.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mood {
    Shrink,
    /// It may grow if it has to.
    Hold,
    GiveUp,
}

impl<'a> Shrinker<'a> {
    /// Finds the sites. `None` if the link has none.
    pub fn new(cx: &Cx<'_, 'a>, image: &Image<'_, 'a>) -> Result<Option<Self>> {
        let Some(shrinking) = with_target!(image.resolved.target.machine, T => T::SHRINKING) else {
            return Ok(None);
        };
        if cx.options.is_partial() {
            return Ok(None);
        }
        let liberties = Liberties {
            may_relax: !cx.options.no_relax,
            is_address_fixed: !cx.is_position_independent(),
            has_window: image.may_use_window(),
            flags: 0,
        };
        let runs: Vec<_> = image.layout.code().flat_map(|output| output.runs()).collect();
        let batches = Batches::whole(runs.iter().map(|run| run.1 as usize), BYTES_PER_CHUNK);
        let chunks = all(cx.for_each_with("find sites", batches.iter(), Vec::new, |sites, spans| {
            let mut found = Vec::new();
            for members in spans.iter().map(|span| runs[span.list].2) {
                for (index, member) in members.iter().enumerate() {
                    image.sections.prefetch_contents(&image.resolved, |steps| {
                        Some(members.get(index + steps)?.section)
                    });
                    let view = image.sections.view(&image.resolved, member.section);
                    found.extend(Shrinkable::survey(cx.arena(), view, &shrinking, liberties, sites)?);
                }
            }
            Ok(found)
        }))?;

        let numbers = context::table(cx, image.resolved.section_count);
        (1..).zip(chunks.iter().flatten()).for_each(|(number, section)| numbers[section.id.index()] = number);
        for (folded, keeper) in &image.live.folded {
            numbers[folded.index()] = numbers[keeper.index()];
        }
        let code_size = runs.iter().map(|run| run.1).sum();
        let has_sites = chunks.iter().any(|chunk| !chunk.is_empty());
        Ok(has_sites.then_some(Self { chunks, numbers, code_size, passes: 0, mood: Mood::Shrink }))
    }

    /// Judges every site by the image's addresses, and leaves the edits in the image. Returns the input sections with
    /// their new sizes, if any site has changed its own.
    pub fn pass(&mut self, cx: &Cx<'_, 'a>, image: &mut Image<'_, 'a>) -> Result<Option<Gathered<'a>>> {
        let (mood, window_alignment, before) = (self.mood, image.window_alignment(), &*image);
        let changes = all(cx.for_each_with("relax", &mut self.chunks, Vec::new, |edits, chunk| {
            chunk.iter_mut().try_fold(Change::default(), |change, section| {
                with_target!(before.resolved.target.machine, T => {
                    Ok(change.join(section.judge::<T>(before, mood, window_alignment, edits)?))
                })
            })
        }))?;
        let change = changes.into_iter().fold(Change::default(), Change::join);
        self.passes += 1;
        if self.passes > MAX_PASSES {
            return Err(
                Problem::Limit(format!("code still changes its size after {MAX_PASSES} passes")).into()
            );
        }
        self.mood = match self.passes {
            ..PATIENCE if change.saved > self.code_size / WORTHWHILE => mood,
            passes if passes < 2 * PATIENCE => Mood::Hold,
            _ => Mood::GiveUp,
        };

        let lists = self.chunks.iter().flatten().map(|section| (section.id, section.edits));
        let lists: Vec<_> = [(SectionId(0), Edits::default())].into_iter().chain(lists).collect();
        let (old, new) = (image.edited, Edited { numbers: self.numbers, lists: cx.arena().copy(&lists) });
        image.layout.contents.edited = new;
        Ok(change.moves_code.then(|| {
            image.gathered.resized(cx, |member| {
                member.size + old.of(member.section).removed() - new.of(member.section).removed()
            })
        }))
    }
}
