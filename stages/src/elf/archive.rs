//! `ar` archives in the GNU format: regular and thin, with a 32-bit index, a 64-bit one or none.

use std::mem::offset_of;

use goblin::archive::{MAGIC, MemberHeader, SIZEOF_HEADER};

use super::{Malformed, Parsed, slice};

const THIN_MAGIC: &[u8; 8] = b"!<thin>\n";

pub fn is_archive(data: &[u8]) -> bool {
    data.starts_with(MAGIC) || data.starts_with(THIN_MAGIC)
}

#[derive(Clone, Copy)]
pub struct ArchiveFile<'a> {
    data: &'a [u8],
    thin: bool,
    long_names: &'a [u8],
    first_member: u64,
    pub index: Option<Index<'a>>,
}

/// Which member defines which name: big-endian member offsets, then as many NUL-terminated names.
#[derive(Clone, Copy)]
pub struct Index<'a> {
    width: usize,
    offsets: &'a [u8],
    pub names: &'a [u8],
}

pub struct Member<'a> {
    pub name: &'a [u8],
    pub contents: Contents<'a>,
}

pub enum Contents<'a> {
    Here(&'a [u8]),
    /// In a thin archive: the file that the member's name gives, relative to the archive.
    File,
    /// In a thin archive: the member at this offset of the archive that the name gives.
    Nested(u64),
}

impl<'a> ArchiveFile<'a> {
    pub fn parse(data: &'a [u8]) -> Parsed<Self> {
        let thin = data.starts_with(THIN_MAGIC);
        let mut archive = Self { data, thin, long_names: &[], first_member: MAGIC.len() as u64, index: None };
        while archive.first_member < data.len() as u64 {
            let offset = archive.first_member;
            let (name, size) = archive.header(offset)?;
            match name {
                b"/" => archive.index = Some(Index::parse(archive.body(offset, size)?, 4)?),
                b"/SYM64/" => archive.index = Some(Index::parse(archive.body(offset, size)?, 8)?),
                b"//" => archive.long_names = archive.body(offset, size)?,
                _ => break,
            }
            archive.first_member = after(offset, size);
        }
        Ok(archive)
    }

    /// The offset of each member in turn.
    pub fn member_offsets(&self) -> impl Iterator<Item = Parsed<u64>> {
        let mut next = self.first_member;
        std::iter::from_fn(move || {
            let offset = std::mem::replace(&mut next, u64::MAX);
            (offset < self.data.len() as u64).then(|| {
                let (_, size) = self.header(offset)?;
                next = after(offset, if self.thin { 0 } else { size });
                Ok(offset)
            })
        })
    }

    pub fn member(&self, offset: u64) -> Parsed<Member<'a>> {
        const BAD_NAME: Malformed = Malformed("an archive member's name is out of range");
        let (name, size) = self.header(offset)?;
        let mut contents = if self.thin { Contents::File } else { Contents::Here(self.body(offset, size)?) };
        let name = if let Some(reference) = name.strip_prefix(b"/") {
            // GNU ar can leave the `/` that ended a short name of 15 bytes at the end of the field.
            let reference = reference.strip_suffix(b" /").map_or(reference, <[u8]>::trim_ascii_end);
            let mut numbers = reference.split(|&byte| byte == b':').map(decimal);
            let start = numbers.next().flatten().ok_or(BAD_NAME)?;
            if let (true, Some(inner)) = (self.thin, numbers.next()) {
                contents = Contents::Nested(inner.ok_or(BAD_NAME)?);
            }
            let rest = self.long_names.get(start as usize..).ok_or(BAD_NAME)?;
            &rest[..memchr::memchr(b'\n', rest).ok_or(BAD_NAME)?]
        } else if let (Some(length), Contents::Here(body)) =
            (name.strip_prefix(b"#1/").and_then(decimal), &contents)
        {
            // The BSD form, which llvm-ar can write: the name leads the body.
            let (name, body) = body.split_at_checked(length as usize).ok_or(BAD_NAME)?;
            contents = Contents::Here(body);
            name.split(|&byte| byte == 0).next().unwrap_or_default()
        } else {
            name
        };
        Ok(Member { name: name.strip_suffix(b"/").unwrap_or(name), contents })
    }

    /// How far into the archive the contents of one of its members start.
    pub fn position(&self, contents: &[u8]) -> u64 {
        (contents.as_ptr().addr() - self.data.as_ptr().addr()) as u64
    }

    /// The raw name and the size in the header at `offset`.
    fn header(&self, offset: u64) -> Parsed<(&'a [u8], u64)> {
        let header = slice(self.data, offset, SIZEOF_HEADER as u64)
            .ok_or(Malformed("an archive member's header is cut short"))?;
        let (size, terminator) = (offset_of!(MemberHeader, file_size), offset_of!(MemberHeader, terminator));
        let size = decimal(&header[size..terminator]).filter(|_| &header[terminator..] == b"`\n");
        let name = header[..offset_of!(MemberHeader, timestamp)].trim_ascii_end();
        Ok((name, size.ok_or(Malformed("an archive member's header is corrupt"))?))
    }

    fn body(&self, offset: u64, size: u64) -> Parsed<&'a [u8]> {
        slice(self.data, offset + SIZEOF_HEADER as u64, size)
            .ok_or(Malformed("an archive member is cut short"))
    }
}

impl<'a> Index<'a> {
    fn parse(body: &'a [u8], width: usize) -> Parsed<Self> {
        let parts = body.split_at_checked(width).and_then(|(count, rest)| {
            rest.split_at_checked(usize::try_from(big_endian(count)).ok()?.checked_mul(width)?)
        });
        let (offsets, names) = parts.ok_or(Malformed("the archive's index is cut short"))?;
        Ok(Self { width, offsets, names })
    }

    /// For each name in turn, the offset of the member that defines it.
    pub fn offsets(&self) -> impl ExactSizeIterator<Item = u64> + use<'a> {
        self.offsets.chunks_exact(self.width).map(big_endian)
    }
}

#[inline]
fn big_endian(bytes: &[u8]) -> u64 {
    match bytes.try_into() {
        Ok(narrow) => u32::from_be_bytes(narrow).into(),
        Err(_) => bytes.iter().fold(0, |value, &byte| (value << 8) | u64::from(byte)),
    }
}

/// Where the header that follows a member starts. Members are padded to an even size.
fn after(offset: u64, size: u64) -> u64 {
    (offset + SIZEOF_HEADER as u64 + size).next_multiple_of(2)
}

fn decimal(field: &[u8]) -> Option<u64> {
    std::str::from_utf8(field.trim_ascii()).ok()?.parse().ok()
}
