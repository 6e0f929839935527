//! A symbol name or glob, as a script or an option gives it.

use super::Name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub text: Name,
    /// Matched against the demangled name, or the name itself if that is not mangled.
    pub cxx: bool,
    /// `text` is one exact name and not a glob.
    pub literal: bool,
}

impl Pattern {
    /// An unquoted pattern. Without an unescaped `*`, `?` or `[` it is an exact name, and ranks as one.
    pub fn from_option(text: &[u8]) -> Self {
        let mut name = Vec::with_capacity(text.len());
        let mut bytes = text.iter().copied();
        while let Some(byte) = bytes.next() {
            match byte {
                b'*' | b'?' | b'[' => return Self { text: text.to_vec(), cxx: false, literal: false },
                b'\\' => name.push(bytes.next().unwrap_or(byte)),
                _ => name.push(byte),
            }
        }
        Self { text: name, cxx: false, literal: true }
    }
}
