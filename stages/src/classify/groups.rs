//! COMDAT groups: of all the groups with one signature, only the first in input order is linked.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::compressed::plain_size;
use crate::batches::{Batches, Span};
use crate::context::{self, Cx};
use crate::diagnostic::{Problem, Result, all};
use crate::elf::{self, Malformed, Parsed, SectionHeader, Table, Unaligned};
use crate::ids::{NameId, ObjectId, Referent, SectionId};
use crate::resolve::{Object, Resolved};
use crate::storage::Interner;

/// In place of a relocation section's index: the section belongs to a group that lost.
pub const DISCARDED: u32 = u32::MAX;

pub struct Survey<'a> {
    /// By section: the index of its relocations, 0 if it has none, or `DISCARDED`.
    pub relocations: &'a [AtomicU32],
    /// Each member of a kept group, with the next member. A group lives or dies as one.
    pub rings: Vec<(SectionId, SectionId)>,
    /// Discarded sections that are not loaded, each with its kept copy.
    pub twins: Vec<(SectionId, SectionId)>,
}

#[derive(Clone, Copy)]
struct Group<'a> {
    section: SectionId,
    object: ObjectId,
    /// The lowest rival so far, inverted. Absent unless the group is COMDAT.
    claim: Option<&'a AtomicU32>,
    members: Table<'a, u32>,
}

struct Claims<'r, 'a> {
    resolved: &'r Resolved<'a>,
    by_name: &'a [AtomicU32],
    /// For signatures that are not the name of any global symbol.
    others: Interner<'a>,
}

/// Links each section to its relocations, and settles the groups.
pub fn survey<'a>(cx: &Cx<'_, 'a>, resolved: &Resolved<'a>, batches: &Batches) -> Result<Survey<'a>> {
    let arena = cx.arena();
    let relocations: &[AtomicU32] = context::table(cx, resolved.section_count);
    let others = Interner::new(arena, resolved.section_count / 32);
    let claims = Claims { resolved, by_name: context::table(cx, resolved.names.id_bound()), others };

    let groups = all(cx.for_each_with("claim groups", batches.iter(), Vec::new, |groups, spans| {
        cx.describe(|| resolved.describe(spans[0].list));
        groups.clear();
        spans.iter().try_for_each(|span| claims.read_headers(span, relocations, groups))?;
        Ok(&*arena.copy(groups))
    }))?;

    let settled =
        cx.for_each("discard groups", groups.into_iter().filter(|groups| !groups.is_empty()), |groups| {
            let mut survey = Survey { relocations, rings: Vec::new(), twins: Vec::new() };
            for group in groups {
                let object = resolved.object(group.object);
                let winner = group.claim.map_or(group.section, |claim| SectionId(!claim.load(Relaxed)));
                if winner != group.section && cx.options.is_partial() {
                    relocations[group.section.index()].store(DISCARDED, Relaxed);
                }
                let settled = match winner == group.section {
                    true if cx.options.gc_sections => survey.tie_together(object, group),
                    true => Ok(()),
                    false => survey.discard(resolved, object, group, winner),
                };
                settled.map_err(|cause| object.file.malformed(cause))?;
            }
            Ok((survey.rings, survey.twins))
        });
    let (rings, twins): (Vec<_>, Vec<_>) = all(settled)?.into_iter().unzip();
    Ok(Survey { relocations, rings: rings.concat(), twins: twins.concat() })
}

impl<'a> Claims<'_, 'a> {
    fn read_headers(
        &self,
        span: &Span,
        relocations: &[AtomicU32],
        groups: &mut Vec<Group<'a>>,
    ) -> Result<()> {
        let object = &self.resolved.objects[span.list];
        let headers = object.file.elf.headers;
        let relocations = &relocations[object.first_section as usize..][..headers.len()];
        for (index, header) in (span.items.start as u32..).zip(&headers[span.items.clone()]) {
            let header = header.get();
            match header.sh_type {
                // An excluded section is dropped with its relocations, whatever their format.
                elf::SHT_RELA | elf::SHT_REL | elf::SHT_CREL
                    if header.sh_flags & u64::from(elf::SHF_EXCLUDE) != 0 => {}
                elf::SHT_RELA => match relocations.get(header.sh_info as usize) {
                    Some(target) if target.load(Relaxed) == 0 => target.store(index, Relaxed),
                    _ => {
                        return Err(object
                            .file
                            .malformed(Malformed("a relocation section has no target of its own")));
                    }
                },
                elf::SHT_GROUP => {
                    groups.push(
                        self.claim(object, index, &header).map_err(|cause| object.file.malformed(cause))?,
                    );
                }
                // clang gives its call graph REL relocations on any target, and excludes only the graph itself.
                elf::SHT_REL | elf::SHT_CREL
                    if (headers.get(header.sh_info as usize))
                        .is_some_and(|target| target.get().sh_flags & u64::from(elf::SHF_EXCLUDE) != 0) => {}
                elf::SHT_REL | elf::SHT_CREL => {
                    let problem = Problem::Unsupported("relocations of several formats in one object".into());
                    return Err(problem.at(object.file.place(index, None)).into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn claim(&self, object: &Object<'a>, index: u32, header: &SectionHeader) -> Parsed<Group<'a>> {
        let section = object.section(index);
        let (flags, members) = read_group(object, header)?;
        let claim = if flags & elf::GRP_COMDAT == 0 {
            None
        } else {
            // A signature is nearly always a global symbol, which already has a number.
            let name = match object.referent(header.sh_info)? {
                Referent::Global(name) => Ok(name),
                Referent::Local(_) => {
                    let signature = object.file.symbol_name(header.sh_info)?;
                    self.resolved.find(signature).ok_or(signature)
                }
            };
            let claim = match name {
                Ok(NameId(id)) => &self.by_name[id as usize],
                Err(signature) => self.others.tag(self.others.intern(signature)),
            };
            if claim.load(Relaxed) < !section.0 {
                claim.fetch_max(!section.0, Relaxed);
            }
            Some(claim)
        };
        Ok(Group { section, object: object.id, claim, members })
    }
}

pub(super) fn read_group<'a>(object: &Object<'a>, header: &SectionHeader) -> Parsed<(u32, Table<'a, u32>)> {
    let (flags, members) =
        object.file.elf.table(header)?.split_first().ok_or(Malformed("a group is empty"))?;
    Ok((flags.get(), members))
}

impl Survey<'_> {
    fn discard(
        &mut self,
        resolved: &Resolved,
        object: &Object,
        group: &Group,
        winner: SectionId,
    ) -> Parsed<()> {
        for member in group.members.iter().map(Unaligned::get) {
            if member as usize >= object.file.elf.headers.len() {
                return Err(Malformed("a group's member is out of range"));
            }
            self.relocations[object.section(member).index()].store(DISCARDED, Relaxed);
        }
        // `-g3` puts each header's macros in a group, and the object's own `.debug_macro` refers into it.
        let Some(first) = group.members.first().map(Unaligned::get) else { return Ok(()) };
        let header = object.file.elf.header(first)?;
        if header.sh_flags & u64::from(elf::SHF_ALLOC) == 0 {
            let keeper = &resolved.objects
                [resolved.objects.partition_point(|other| other.first_section <= winner.0) - 1];
            let (_, kept) = read_group(keeper, &keeper.file.elf.header(keeper.index_of(winner))?)?;
            if let Some(twin) = kept.first().map(Unaligned::get)
                && keeper
                    .file
                    .elf
                    .header(twin)
                    .is_ok_and(|twin| plain_size(keeper.file, &twin) == plain_size(object.file, &header))
            {
                self.twins.push((object.section(first), keeper.section(twin)));
            }
        }
        Ok(())
    }

    fn tie_together(&mut self, object: &Object, group: &Group) -> Parsed<()> {
        let headers = &object.file.elf;
        // Most groups are one section and its relocations.
        let has_relocations_in = |section: u32, index: u32| {
            (section as usize) < headers.headers.len()
                && self.relocations[object.section(section).index()].load(Relaxed) == index
        };
        match group.members {
            [] | [_] => return Ok(()),
            [first, second] if has_relocations_in(first.get(), second.get()) => return Ok(()),
            _ => {}
        }
        let (start, mut is_loaded) = (self.rings.len(), false);
        for member in group.members.iter().map(Unaligned::get) {
            let header = headers.header(member)?;
            if header.sh_type != elf::SHT_RELA {
                is_loaded |= header.sh_flags & u64::from(elf::SHF_ALLOC) != 0;
                self.rings.push((object.section(member), object.section(member)));
            }
        }
        let ring = &mut self.rings[start..];
        if is_loaded && ring.len() > 1 {
            (0..ring.len()).for_each(|index| ring[index].1 = ring[(index + 1) % ring.len()].0);
        } else {
            self.rings.truncate(start);
        }
        Ok(())
    }
}
