//! Replaces each `@FILE` argument by the words in that file.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use super::error::UsageError;

pub(super) const MAX_DEPTH: usize = 64;
/// Bounds the work of files that each include the next one several times.
pub(super) const MAX_FILES: usize = 100_000;
/// Of all files together. A device may have no end.
const MAX_BYTES: u64 = 256 << 20;

pub(super) fn expand(arguments: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, UsageError> {
    let mut expansion =
        Expansion { arguments: Vec::with_capacity(arguments.size_hint().0), files: 0, bytes: 0 };
    for argument in arguments {
        expansion.add(argument, 0)?;
    }
    Ok(expansion.arguments)
}

struct Expansion {
    arguments: Vec<OsString>,
    files: usize,
    bytes: u64,
}

impl Expansion {
    fn add(&mut self, argument: OsString, depth: usize) -> Result<(), UsageError> {
        if let Some(path) = argument.as_bytes().strip_prefix(b"@") {
            let path = Path::new(OsStr::from_bytes(path));
            match read_text(path, MAX_BYTES - self.bytes) {
                Ok(text) => return self.include(path, &text, depth + 1),
                // As in GNU ld, an argument that names no file stands for itself: `-rpath @loader_path`.
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                Err(cause) => return Err(UsageError::UnreadableResponseFile { path: path.into(), cause }),
            }
        }
        self.arguments.push(argument);
        Ok(())
    }

    fn include(&mut self, path: &Path, text: &[u8], depth: usize) -> Result<(), UsageError> {
        (self.files, self.bytes) = (self.files + 1, self.bytes + text.len() as u64);
        if depth > MAX_DEPTH || self.files > MAX_FILES {
            return Err(UsageError::TooManyResponseFiles { path: path.into() });
        }
        for word in words(text).map(OsString::from_vec) {
            match word.as_bytes() {
                [b'@', ..] => self.add(word, depth)?,
                _ => self.arguments.push(word),
            }
        }
        Ok(())
    }
}

/// Paths are bytes, so the text is not decoded. Only UTF-16 cannot be read that way.
fn read_text(path: &Path, room: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut text = Vec::with_capacity(file.metadata()?.len().min(room) as usize + 1);
    if file.take(room + 1).read_to_end(&mut text)? as u64 > room {
        return Err(io::Error::other("response files may hold 256 MiB in all"));
    } else if text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff") {
        return Err(io::Error::other("it is UTF-16; save it as UTF-8"));
    }
    Ok(text)
}

/// White space separates words. Either kind of quote protects it, and a backslash protects any one
/// character, even inside quotes.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let mut rest = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    std::iter::from_fn(move || {
        rest = &rest[rest.iter().position(|&byte| !is_space(byte))?..];
        let mut word = rest.split_off(..plain_length(rest))?.to_vec();
        let mut quote = None;
        while let Some(&byte) = rest.split_off_first() {
            match (byte, quote) {
                (b'\\', _) => {
                    rest = rest.strip_prefix(b"\r").filter(|after| after.starts_with(b"\n")).unwrap_or(rest);
                    word.extend(rest.split_off_first());
                }
                (_, Some(open)) if byte == open => quote = None,
                (b'\'' | b'"', None) => quote = Some(byte),
                (_, None) if is_space(byte) => break,
                _ => word.push(byte),
            }
        }
        Some(word)
    })
}

/// The opposite of [`words`], for one word.
pub(super) fn quote(word: &[u8]) -> impl Iterator<Item = u8> {
    let escaped = word.iter().flat_map(|&byte| {
        let is_special = is_space(byte) || b"'\"\\".contains(&byte);
        is_special.then_some(b'\\').into_iter().chain([byte])
    });
    escaped.chain(word.is_empty().then_some(*b"''").into_iter().flatten())
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// How many leading bytes are certainly not spaces, quotes or backslashes: for most paths, all of them.
fn plain_length(text: &[u8]) -> usize {
    let special = |byte: u8| (byte <= b'\'') | (byte == b'\\');
    // Without an early exit inside a block, each block is a few vector instructions.
    let blocks = text.as_chunks::<16>().0.iter();
    let skipped =
        16 * blocks.take_while(|block| !block.iter().fold(false, |any, &byte| any | special(byte))).count();
    skipped + text[skipped..].iter().take_while(|&&byte| !special(byte)).count()
}
