//! The sites of one code section.

use super::Mood;
use super::edits::{Edit, Edits};
use crate::classify::View;
use crate::diagnostic::{Problem, Result};
use crate::elf::{self, Malformed};
use crate::ids::SectionId;
use crate::locate::Image;
use crate::relocate::Relocator;
use crate::storage::Arena;
use crate::target::{Liberties, Reach, Shrinking, Site, Target};

pub struct Shrinkable<'a> {
    pub id: SectionId,
    /// By offset.
    sites: &'a mut [Site],
    pub edits: Edits<'a>,
}

/// What a pass has done.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub saved: u64,
    pub moves_code: bool,
}

impl Change {
    pub fn join(self, other: Self) -> Self {
        Self { saved: self.saved + other.saved, moves_code: self.moves_code | other.moves_code }
    }
}

impl<'a> Shrinkable<'a> {
    pub fn survey(
        arena: &'a Arena,
        view: View<'_, 'a>,
        shrinking: &Shrinking,
        liberties: Liberties,
        sites: &mut Vec<Site>,
    ) -> Result<Option<Self>> {
        if view.section.relocations == 0 || !view.is_code() {
            return Ok(None);
        }
        let (code, malformed) = (view.contents()?, |cause| view.object.file.malformed(cause));
        if i32::try_from(code.len()).is_err() {
            return Err(Problem::Limit("code that may shrink exceeds 2 GiB".into())
                .at(view.place(None))
                .into());
        }
        sites.clear();
        let liberties = Liberties { flags: view.object.file.elf.flags(), ..liberties };
        (shrinking.find_sites)(code, view.relocations()?, liberties, sites).map_err(malformed)?;
        sites.retain(|site| size(site, shrinking) > 0);
        if !sites.is_sorted_by_key(|site| site.offset) {
            sites.sort_by_key(|site| site.offset);
        }
        let end = sites.iter().try_fold(0, |end, site| {
            (end <= site.offset.into()).then(|| u64::from(site.offset) + u64::from(size(site, shrinking)))
        });
        if end.is_none_or(|end| end > code.len() as u64) {
            return Err(malformed(Malformed(
                "relocations that may shrink code overlap, or lie outside their section",
            )));
        }
        Ok((!sites.is_empty()).then(|| Self {
            id: view.id,
            sites: arena.copy(sites),
            edits: Edits::default(),
        }))
    }

    /// Chooses each site's form by the image's addresses, and makes the edits that follow from that.
    pub fn judge<T: Target>(
        &mut self,
        image: &Image<'_, 'a>,
        mood: Mood,
        window_alignment: u64,
        edits: &mut Vec<Edit>,
    ) -> Result<Change> {
        let (Some(shrinking), mut change) = (T::SHRINKING, Change::default()) else {
            return Ok(Change::default());
        };
        let (relocator, start) = (Relocator::new(image, self.id), image.section_address(self.id));
        let (mut removed, mut passed) = (0, 0);
        edits.clear();
        for site in &mut *self.sites {
            let (whole, kind) = (size(site, &shrinking), site.kind.into());
            let kept = if kind == shrinking.padding {
                let needed =
                    padding(image, self.id, site, start.wrapping_add((site.offset - removed).into()))?;
                change.moves_code |= u64::from(needed) != self.edits.size(site.offset.into(), whole.into());
                needed
            } else {
                let old = site.variant.size;
                site.floor = match mood {
                    Mood::Shrink => site.floor,
                    Mood::Hold => old,
                    Mood::GiveUp => site.size,
                };
                let place = start.wrapping_add(self.edits.follow(&mut passed, site.offset.into(), kind).0);
                // Whatever is wrong with the relocation is reported when it is applied.
                let value = relocator.value::<T>(&elf::rela(
                    site.offset.into(),
                    kind,
                    site.symbol,
                    site.addend as u64,
                ));
                site.variant = value.map_or(site.as_it_is(), |value| {
                    (shrinking.choose)(
                        site,
                        &Reach { place, value, window: image.got_base, window_alignment },
                    )
                });
                if site.variant.size > old {
                    site.floor = site.variant.size;
                }
                let saved = old.saturating_sub(site.variant.size).into();
                change = change.join(Change { saved, moves_code: site.variant.size != old });
                site.variant.size.into()
            };
            if kept < whole || site.variant.shape != 0 {
                removed += whole - kept;
                let Site { offset, kind, variant, .. } = *site;
                edits.push(Edit { offset, end: offset + whole, removed, kind, variant });
            }
        }
        if **edits != *self.edits.0 {
            self.edits = Edits(image.link.arena().copy(edits));
        }
        Ok(change)
    }
}

/// In the input.
#[inline]
fn size(site: &Site, shrinking: &Shrinking) -> u32 {
    if u32::from(site.kind) == shrinking.padding { site.addend as u32 } else { site.size.into() }
}

/// How much padding is needed if it starts at `address`. The assembler has emitted the most that can be. It has also
/// aligned the section as strictly, so unless a script says otherwise the answer holds wherever the section goes.
#[inline]
fn padding(image: &Image, section: SectionId, site: &Site, address: u64) -> Result<u32> {
    let most = site.addend as u32;
    let alignment = (most + 1).next_power_of_two();
    let needed = (address as u32).wrapping_neg() % alignment;
    if needed > most {
        let view = image.sections.view(&image.resolved, section);
        let problem = format!("{most} bytes of padding cannot align this code to {alignment} bytes");
        return Err(Problem::Conflict(problem).at(view.place(Some(site.offset.into()))).into());
    }
    Ok(needed)
}
