//! Compressed sections. One starts with a header that gives the method, and the size and alignment of what
//! follows once it is expanded. In GNU's older form the name starts with `.zdebug`, and the header is `ZLIB` and the size.

use std::borrow::Cow;

use super::{Class, read};
use crate::diagnostic::Problem;

/// The size is only a claim until the data bears it out, and memory is set aside on that claim.
const MAX_EXPANDED_SIZE: u64 = u32::MAX as u64;
/// A zstd block of four bytes can stand for 128 KiB. zlib does less well.
const BEST_RATIO: u64 = 32 << 10;
const DAMAGED: Problem = Problem::Malformed("compressed data is damaged, or not of the size that it claims");
pub const ELFCOMPRESS_ZLIB: u32 = 1;
pub const ELFCOMPRESS_ZSTD: u32 = 2;
const GNU_MAGIC: &[u8] = b"ZLIB";

/// What a section is called once it is expanded.
#[inline]
pub fn plain_name(name: &[u8]) -> Cow<'_, [u8]> {
    if has_older_name(name) { [b".", &name[2..]].concat().into() } else { name.into() }
}

#[inline]
pub fn has_older_name(name: &[u8]) -> bool {
    name.starts_with(b".zdebug")
}

pub struct Compressed<'a> {
    method: u32,
    pub size: u64,
    pub alignment: u64,
    stream: &'a [u8],
}

impl<'a> Compressed<'a> {
    /// Each of the header's three fields takes the room of an address.
    pub fn parse(bytes: &'a [u8], class: Class) -> Result<Self, Problem> {
        let word = class.word_size();
        let (fields, header_size) = match bytes.strip_prefix(GNU_MAGIC).and_then(<[u8]>::first_chunk) {
            Some(size) => (
                (Some(ELFCOMPRESS_ZLIB), Some(u64::from_be_bytes(*size)), Some(1)),
                GNU_MAGIC.len() + size.len(),
            ),
            None => (
                (read(bytes, 0), class.read::<u64>(bytes, word), class.read(bytes, 2 * word)),
                3 * word as usize,
            ),
        };
        match fields {
            (_, Some(size), _) if size > MAX_EXPANDED_SIZE => {
                Err(Problem::Limit("a compressed section expands to 4 GiB or more".into()))
            }
            (_, Some(size), _) if size / BEST_RATIO > bytes.len() as u64 => Err(DAMAGED),
            (Some(method @ (ELFCOMPRESS_ZLIB | ELFCOMPRESS_ZSTD)), Some(size), Some(alignment)) => {
                Ok(Self { method, size, alignment, stream: &bytes[header_size..] })
            }
            (Some(method), _, Some(_)) => Err(Problem::Unsupported(format!("compression method {method}"))),
            _ => Err(Problem::Malformed("a compression header is cut short")),
        }
    }

    /// Fills `bytes`, which has the size that the header claims.
    pub fn expand_into(&self, bytes: &mut [u8]) -> Result<(), Problem> {
        let filled = if self.method == ELFCOMPRESS_ZSTD {
            zstd_safe::decompress(bytes, self.stream).ok()
        } else {
            let (filled, status) = zlib_rs::decompress_slice(bytes, self.stream, Default::default());
            (status == zlib_rs::ReturnCode::Ok).then_some(filled.len())
        };
        if filled != Some(bytes.len()) {
            return Err(DAMAGED);
        }
        Ok(())
    }
}
