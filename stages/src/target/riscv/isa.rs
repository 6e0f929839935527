//! The string that names an instruction set, such as `rv64i2p1_m2p0_zicsr2p0`.

use std::collections::BTreeMap;
use std::fmt;

/// The order of the extensions that have one letter. Those that start with `z` go by their second letter.
const ORDER: &str = "eigmafdqlcbkjtpvnh";

/// Major and minor.
type Version = (u32, u32);

/// The union of instruction sets, with the latest version of each extension.
#[derive(Default)]
pub struct Isa<'a> {
    /// By place in the string.
    extensions: BTreeMap<(usize, usize, &'a str), Option<Version>>,
}

impl<'a> Isa<'a> {
    /// `None` if the string does not name a 64-bit instruction set.
    pub fn add(&mut self, string: &'a [u8]) -> Option<()> {
        let string = str::from_utf8(string).ok().filter(|string| string.is_ascii())?.strip_prefix("rv64")?;
        for mut word in string.split('_') {
            while let Some(first) = word.chars().next() {
                let length = match first {
                    'z' | 's' | 'x' => name_length(word),
                    'a'..='z' => 1,
                    _ => return None,
                };
                let (name, rest) = word.split_at(length);
                let version;
                (version, word) = split_version(rest);
                let known = self.extensions.entry(place(name)).or_default();
                *known = version.max(*known);
            }
        }
        Some(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.extensions.contains_key(&place(name))
    }
}

fn place(name: &str) -> (usize, usize, &str) {
    let rank = |letter: Option<char>| letter.and_then(|letter| ORDER.find(letter)).unwrap_or(ORDER.len());
    let mut letters = name.chars();
    match letters.next() {
        Some('z') => (1, rank(letters.next()), name),
        Some('s') => (2, 0, name),
        Some('x') => (3, 0, name),
        letter => (0, rank(letter), name),
    }
}

/// A long name may hold digits, so its version is found from the end.
fn name_length(word: &str) -> usize {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let name = word.trim_end_matches(is_digit);
    match name.strip_suffix('p') {
        Some(rest) if name.len() < word.len() && rest.ends_with(is_digit) => {
            rest.trim_end_matches(is_digit).len()
        }
        _ => name.len(),
    }
}

/// Splits `MAJOR[pMINOR]` off the front.
fn split_version(text: &str) -> (Option<Version>, &str) {
    fn number(text: &str) -> Option<(u32, &str)> {
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        Some((digits.parse().ok()?, rest))
    }
    let Some((major, rest)) = number(text) else { return (None, text) };
    let (minor, rest) = rest.strip_prefix('p').and_then(number).unwrap_or((0, rest));
    (Some((major, minor)), rest)
}

impl fmt::Display for Isa<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.extensions.iter().enumerate().try_for_each(|(index, ((.., name), version))| {
            write!(out, "{}{name}", if index == 0 { "rv64" } else { "_" })?;
            version.map_or(Ok(()), |(major, minor)| write!(out, "{major}p{minor}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_union_has_the_latest_versions_in_the_standard_order() {
        let mut isa = Isa::default();
        isa.add(b"rv64i2p0_c2p0_xthead1p0_zvl128b1p0_zba1p0").unwrap();
        isa.add(b"rv64i2p1ma2_svinval1p0_zve32x1p0_zicsr2p0_zicbop").unwrap();
        let union = "rv64i2p1_m_a2p0_c2p0_zicbop_zicsr2p0_zba1p0_zve32x1p0_zvl128b1p0_svinval1p0_xthead1p0";
        assert_eq!(isa.to_string(), union);
        assert_eq!(isa.add(b"rv32i2p0"), None);
    }
}
