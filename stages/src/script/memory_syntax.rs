//! The grammar of the entries of `MEMORY` and `PHDRS`.

use super::Formula;
use super::expression_syntax::label;
use super::parser::Parser;
use super::sections::{Qualities, Region, SegmentRequest};
use super::sections_syntax::named_number;
use super::syntax_error::{Failure, Parsed};
use super::token::{Spelling, accept, accept_keyword, blanks, expect, word};
use crate::elf;

const SEGMENT_TYPES: [(&str, u32); 12] = [
    ("PT_NULL", elf::PT_NULL),
    ("PT_LOAD", elf::PT_LOAD),
    ("PT_DYNAMIC", elf::PT_DYNAMIC),
    ("PT_INTERP", elf::PT_INTERP),
    ("PT_NOTE", elf::PT_NOTE),
    ("PT_SHLIB", elf::PT_SHLIB),
    ("PT_PHDR", elf::PT_PHDR),
    ("PT_TLS", elf::PT_TLS),
    ("PT_GNU_EH_FRAME", elf::PT_GNU_EH_FRAME),
    ("PT_GNU_STACK", elf::PT_GNU_STACK),
    ("PT_GNU_RELRO", elf::PT_GNU_RELRO),
    ("PT_GNU_PROPERTY", elf::PT_GNU_PROPERTY),
];

impl Parser<'_, '_> {
    /// `NAME (QUALITIES) : ORIGIN = expression, LENGTH = expression`
    pub(super) fn region(&mut self, input: &mut &[u8]) -> Parsed<()> {
        let name = label(input)?;
        let [accepted, refused] = if accept(input, "(")? { qualities(input)? } else { Default::default() };
        expect(input, ":")?;
        let origin = self.bound(input, ["ORIGIN", "org", "o"])?;
        let length = self.bound(input, ["LENGTH", "len", "l"])?;
        self.script.regions.push(Region { name, origin, length, accepted, refused });
        self.script.lays_out = true;
        Ok(())
    }

    fn bound(&self, input: &mut &[u8], spellings: [&str; 3]) -> Parsed<Formula> {
        let (start, wanted) = (*input, format!("`{}`", spellings[0]));
        if !spellings.contains(&word(input, Spelling::Symbol, &wanted)?.keyword()) {
            return Err(Failure::expected(start, &wanted));
        }
        expect(input, "=")?;
        let formula = self.formula(input)?;
        accept(input, ",")?;
        Ok(formula)
    }

    /// `NAME TYPE FILEHDR PHDRS AT(address) FLAGS(flags);`
    pub(super) fn segment(&mut self, input: &mut &[u8]) -> Parsed<()> {
        let mut segment = SegmentRequest {
            name: label(input)?,
            kind: named_number(input, &SEGMENT_TYPES, "a segment type")?,
            has_file_header: false,
            has_program_headers: false,
            load_address: None,
            flags: None,
        };
        loop {
            if accept_keyword(input, "FILEHDR")? {
                segment.has_file_header = true;
            } else if accept_keyword(input, "PHDRS")? {
                segment.has_program_headers = true;
            } else if let Some(address) = self.clause(input, "AT")? {
                segment.load_address = Some(address);
            } else if let Some(flags) = self.clause(input, "FLAGS")? {
                segment.flags = Some(flags);
            } else {
                self.script.segments.push(segment);
                self.script.lays_out = true;
                return expect(input, ";");
            }
        }
    }
}

/// The letters before a `!`, and those after it.
fn qualities(input: &mut &[u8]) -> Parsed<[Qualities; 2]> {
    let (mut lists, mut is_refused) = ([Qualities::empty(); 2], false);
    while !accept(input, ")")? {
        let list = &mut lists[usize::from(is_refused)];
        match input.first().map(u8::to_ascii_lowercase) {
            Some(b'!') => is_refused = !is_refused,
            Some(b'r') => *list |= Qualities::READ_ONLY,
            Some(b'w') => *list |= Qualities::DATA,
            Some(b'x') => *list |= Qualities::CODE,
            Some(b'a') => *list |= Qualities::ALLOCATED,
            Some(b'i' | b'l') => *list |= Qualities::INITIALISED,
            _ => return Err(Failure::expected(input, "one of `rwxail!` or `)`")),
        }
        *input = &input[1..];
        blanks(input)?;
    }
    Ok(lists)
}
