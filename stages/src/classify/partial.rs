//! The rules for a partial link (`-r`), whose output is an object again.
//!
//! The final link has yet to sort, collect and deduplicate the sections, and does so by their names, flags and
//! groups. So a section keeps its name here, and joins others only if nothing could tell them apart later.

use super::groups::read_group;
use super::{Flags, Role, Section, Standard};
use crate::context::{Cx, Link};
use crate::diagnostic::{Result, all};
use crate::elf::*;
use crate::ids::SectionId;
use crate::lto::is_ir_section;
use crate::resolve::{Object, Resolved};
use crate::storage::Arena;

const GROUPS_PER_CHUNK: usize = 2048;
const KEY_BLOCK_SIZE: usize = 16 << 10;

/// What decides which output section an input section joins.
pub enum Identity<'a> {
    Standard(Standard),
    /// The name. If that is not enough, a NUL and whatever else has to agree follow it.
    Key(&'a [u8]),
    /// The name and its NUL, for a section that joins no other.
    Alone(&'a [u8]),
}

pub struct Rules<'a> {
    arena: &'a Arena,
    keeps_groups: bool,
    splits: bool,
    /// Whether the inputs' IR describes all of the output.
    keeps_ir: bool,
    /// Room for the next keys.
    block: &'a mut [u8],
}

impl<'a> Rules<'a> {
    pub fn new(link: &Link<'a>, keeps_ir: bool) -> Self {
        Self {
            arena: link.arena(),
            keeps_groups: link.options.keeps_groups(),
            splits: link.options.partial.splits_by_file,
            keeps_ir,
            block: &mut [],
        }
    }

    /// Whether a section whose type or flags keep it out of a final link has to reach that link.
    pub fn passes_on(&self, object: &Object, header: &SectionHeader) -> bool {
        match header.sh_type {
            SHT_GROUP => self.keeps_groups,
            SHT_RELA => false,
            _ if is_ir_section(object.file.elf.section_name_onwards(header)) => self.keeps_ir,
            // Excluded sections of other types, such as `.llvm_addrsig`, hold symbol indexes that would be stale.
            kind => matches!(kind, SHT_PROGBITS | SHT_NOBITS | SHT_NOTE),
        }
    }

    /// Whether a section that speaks to the linker by its name is meant for the final link.
    pub fn is_for_final_link(&self, name: &[u8]) -> bool {
        name.starts_with(b".gnu.warning")
            || name.ends_with(b"-split-stack")
            || (self.keeps_ir && name.starts_with(b".gnu.lto_"))
    }

    pub fn identity(
        &mut self,
        object: &Object<'a>,
        name: &'a [u8],
        header: &SectionHeader,
        section: &mut Section,
    ) -> Parsed<Identity<'a>> {
        let (file, flags) = (&object.file.elf, header.sh_flags as u32);
        let standard = Standard::for_input(file.section_name_onwards(header))
            .filter(|standard| standard.header().0.as_bytes() == name);
        let number = |index: u32| object.section(index).0.to_le_bytes();
        Ok(if standard == Some(Standard::Frames) {
            Identity::Standard(Standard::Frames)
        } else if self.stands_alone(header) {
            section.flags.set(Flags::GROUPED, self.keeps_groups && flags & SHF_GROUP != 0);
            // An expanded `.zdebug` section has a name that is not in the file.
            let in_file = file.section_name_onwards(header);
            Identity::Alone(match in_file.get(..=name.len()) {
                Some(key) if key.as_ptr() == name.as_ptr() => key,
                _ => self.key(&[name, b"\0"]),
            })
        } else if flags & SHF_LINK_ORDER != 0 {
            // The output section can describe only one other.
            let described = file.header(header.sh_link)?;
            let tag = [0, b'L', u8::from(flags & SHF_GNU_RETAIN != 0)];
            if self.stands_alone(&described) || described.sh_flags as u32 & (SET_APART | SHF_LINK_ORDER) != 0
            {
                Identity::Key(self.key(&[name, &tag, b"\0", &number(header.sh_link)]))
            } else {
                Identity::Key(self.key(&[name, &tag, file.section_name(&described)?]))
            }
        } else if flags & SET_APART != 0 {
            Identity::Key(self.key(&[name, b"\0F", &(flags & SET_APART).to_le_bytes()]))
        } else {
            standard.map_or(Identity::Key(name), Identity::Standard)
        })
    }

    fn stands_alone(&self, header: &SectionHeader) -> bool {
        let flags = header.sh_flags as u32;
        // Padding between mergeable sections has to be a whole number of their entries.
        let pads_badly = flags & SHF_MERGE != 0
            && !header.sh_entsize.is_power_of_two()
            && !header.sh_entsize.is_multiple_of(header.sh_addralign.max(1));
        header.sh_type == SHT_GROUP
            || (self.keeps_groups && flags & SHF_GROUP != 0)
            || pads_badly
            || self.splits
    }

    fn key(&mut self, parts: &[&[u8]]) -> &'a [u8] {
        let size = parts.iter().map(|part| part.len()).sum();
        if self.block.len() < size {
            self.block = self.arena.zeroed(size.max(KEY_BLOCK_SIZE));
        }
        let key = crate::batches::cut(&mut self.block, size);
        let mut out = Cursor::new(key);
        parts.iter().for_each(|part| out.put_bytes(part));
        key
    }
}

/// The name that a key starts with.
pub fn name_in(key: &[u8]) -> &[u8] {
    &key[..memchr::memchr(0, key).unwrap_or(key.len())]
}

/// The flags that decide whether a section is linked at all.
const SET_APART: u32 = SHF_GNU_RETAIN | SHF_EXCLUDE;

/// Drops each group that has no members left. Returns pairs of a member and its group, for the groups that
/// the garbage collector may empty.
pub fn settle_groups(
    cx: &Cx,
    resolved: &Resolved,
    table: &mut [Section],
    groups: &[SectionId],
) -> Result<Vec<(SectionId, SectionId)>> {
    let settled = all(cx.for_each("settle groups", groups.chunks(GROUPS_PER_CHUNK), |groups| {
        let (mut emptied, mut dependents) = (Vec::new(), Vec::new());
        for &group in groups {
            let object = resolved.object(table[group.index()].object);
            let mut members = group_members(object, table, group)?.peekable();
            if members.peek().is_none() {
                emptied.push(group);
            } else if cx.options.gc_sections {
                let loaded = members.find(|member| table[member.index()].flags.contains(Flags::LOADED));
                dependents.extend(loaded.map(|member| (member, group)));
            }
        }
        Ok((emptied, dependents))
    }))?;
    for group in settled.iter().flat_map(|(emptied, _)| emptied) {
        table[group.index()].role = Role::Ignored;
    }
    Ok(settled.into_iter().flat_map(|(_, dependents)| dependents).collect())
}

/// `table` has every section of the link.
pub fn group_members(
    object: &Object,
    table: &[Section],
    group: SectionId,
) -> Result<impl Iterator<Item = SectionId>> {
    let header = object.file.elf.headers[object.index_of(group) as usize].get();
    let (_, members) = read_group(object, &header).map_err(|cause| object.file.malformed(cause))?;
    if members.iter().any(|member| member.get() as usize >= object.file.elf.headers.len()) {
        return Err(object.file.malformed(Malformed("a group's member is out of range")));
    }
    Ok(members.iter().map(|member| object.section(member.get())).filter(|member| {
        let section = &table[member.index()];
        section.role == Role::Plain && section.flags.contains(Flags::GROUPED)
    }))
}
