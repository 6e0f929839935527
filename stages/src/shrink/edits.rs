//! What has been changed in each code section, and where that leaves the bytes in between.

use crate::ids::SectionId;
use crate::target::{Shrinking, Variant};

/// The edits of the whole link.
#[derive(Clone, Copy, Default)]
pub struct Edited<'a> {
    /// By section: its index in `lists`. The first list is empty.
    pub(super) numbers: &'a [u32],
    pub(super) lists: &'a [(SectionId, Edits<'a>)],
}

/// The edits of one section, by offset.
#[derive(Clone, Copy, Default)]
pub struct Edits<'a>(pub(super) &'a [Edit]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Edit {
    /// The bytes of the input that it replaces.
    pub(super) offset: u32,
    pub(super) end: u32,
    /// By this edit and all before it.
    pub(super) removed: u32,
    /// The type of the relocation that it is for.
    pub(super) kind: u8,
    pub(super) variant: Variant,
}

impl<'a> Edited<'a> {
    #[inline]
    pub fn of(self, section: SectionId) -> Edits<'a> {
        self.numbers.get(section.index()).map_or(Edits::default(), |&number| self.lists[number as usize].1)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.lists.is_empty()
    }

    /// The sections that have lost bytes.
    pub fn shrunk(self) -> impl Iterator<Item = SectionId> {
        self.lists.iter().filter(|(_, edits)| edits.removed() > 0).map(|(section, _)| *section)
    }
}

impl Edits<'_> {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// In all.
    #[inline]
    pub fn removed(self) -> u64 {
        self.removed_by(self.0.len())
    }

    #[inline]
    fn removed_by(self, count: usize) -> u64 {
        count.checked_sub(1).map_or(0, |last| self.0[last].removed.into())
    }

    /// Where an offset of the input is in the output. One among removed bytes comes to what follows them.
    #[inline]
    pub fn map(self, offset: u64) -> u64 {
        self.map_after(self.count_before(offset), offset)
    }

    /// The size that a range of the input has left.
    #[inline]
    pub fn size(self, offset: u64, size: u64) -> u64 {
        self.map(offset.wrapping_add(size)).wrapping_sub(self.map(offset))
    }

    /// The offset in the input, for a message.
    pub fn unmap(self, offset: u64) -> u64 {
        offset + self.removed_by(self.0.partition_point(|edit| u64::from(edit.end - edit.removed) <= offset))
    }

    /// An offset may lie before its section's start, where nothing has moved.
    #[inline]
    fn count_before(self, offset: u64) -> usize {
        self.0.partition_point(|edit| i64::from(edit.offset) < offset as i64)
    }

    #[inline]
    fn map_after(self, count: usize, offset: u64) -> u64 {
        match count.checked_sub(1).map(|last| (last, &self.0[last])) {
            None => offset,
            Some((_, edit)) if offset >= edit.end.into() => offset - u64::from(edit.removed),
            Some((last, edit)) => (offset - self.removed_by(last)).min((edit.end - edit.removed).into()),
        }
    }

    /// The offset and the type that a relocation has in the output. `count` is what the last call left in it, which
    /// saves a search as long as the offsets rise.
    #[inline(always)]
    pub fn follow(self, count: &mut usize, offset: u64, kind: u32) -> (u64, u32) {
        let is_before = |index: usize| self.0.get(index).is_some_and(|edit| u64::from(edit.offset) < offset);
        *count += usize::from(is_before(*count));
        if is_before(*count) || (*count > 0 && !is_before(*count - 1)) {
            *count = self.count_before(offset);
        }
        let here = self.0.get(*count).filter(|edit| (edit.offset.into(), edit.kind.into()) == (offset, kind));
        (self.map_after(*count, offset), here.map_or(kind, |edit| edit.variant.kind.into()))
    }

    /// Copies the section's contents, as edited.
    #[inline(always)]
    pub fn copy(self, shrinking: &Shrinking, input: &[u8], output: &mut [u8]) {
        let (mut read, mut written) = (0, 0);
        for edit in self.0 {
            let (offset, end) = (edit.offset as usize, edit.end as usize);
            let (start, stop) = (written + (offset - read), end - edit.removed as usize);
            output[written..start].copy_from_slice(&input[read..offset]);
            match u32::from(edit.kind) == shrinking.padding {
                true => (shrinking.pad)(&mut output[start..stop]),
                false => (shrinking.rewrite)(edit.variant, &input[offset..end], &mut output[start..stop]),
            }
            (read, written) = (end, stop);
        }
        output[written..].copy_from_slice(&input[read..]);
    }
}
