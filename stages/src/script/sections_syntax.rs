//! The grammar of `SECTIONS`: output sections, overlays, and the items inside them.

use super::command::argument;
use super::expression::{BinaryOperator, SectionProperty};
use super::expression_syntax::{label, operand};
use super::parser::Parser;
use super::sections::*;
use super::syntax_error::{Failure, Parsed};
use super::token::{Spelling, accept, accept_keyword, blanks, expect, parenthesized, word};
use super::{Command, Expression, Name, Position};
use crate::elf;

const SECTION_TYPES: [(&str, u32); 7] = [
    ("SHT_PROGBITS", elf::SHT_PROGBITS),
    ("SHT_STRTAB", elf::SHT_STRTAB),
    ("SHT_NOTE", elf::SHT_NOTE),
    ("SHT_NOBITS", elf::SHT_NOBITS),
    ("SHT_INIT_ARRAY", elf::SHT_INIT_ARRAY),
    ("SHT_FINI_ARRAY", elf::SHT_FINI_ARRAY),
    ("SHT_PREINIT_ARRAY", elf::SHT_PREINIT_ARRAY),
];

impl Parser<'_, '_> {
    pub(super) fn sections_entry(&mut self, input: &mut &[u8]) -> Parsed<()> {
        if let Some(index) = self.statement(input)? {
            self.steps.push(Step::Assign(index));
        } else if accept_keyword(input, "ENTRY")? {
            self.commands.push(Command::Entry(parenthesized(input, argument)?));
        } else if accept_keyword(input, "OVERLAY")? {
            self.overlay(input)?;
        } else {
            self.output_section(input)?;
        }
        Ok(())
    }

    pub(super) fn output_section(&mut self, input: &mut &[u8]) -> Parsed<()> {
        let mut section = self.start_section(input)?;
        if !input.starts_with(b":") && !SectionKind::comes_next(input) {
            section.address = Some(self.formula(input)?);
        }
        if input.starts_with(b"(") {
            section.kind = parenthesized(input, SectionKind::parse)?;
        }
        expect(input, ":")?;
        while !input.starts_with(b"{") {
            if let Some(address) = self.clause(input, "AT")? {
                section.load_address = Some(address);
            } else if let Some(alignment) = self.clause(input, "ALIGN")? {
                section.alignment = Some(alignment);
            } else if let Some(alignment) = self.clause(input, "SUBALIGN")? {
                section.input_alignment = Some(alignment);
            } else if accept_keyword(input, "ALIGN_WITH_INPUT")? {
                section.pads_load_address = true;
            } else if accept_keyword(input, "ONLY_IF_RO")? {
                section.only_if_writable = Some(false);
            } else if accept_keyword(input, "ONLY_IF_RW")? {
                section.only_if_writable = Some(true);
            } else {
                break;
            }
        }
        self.finish_section(input, section)
    }

    fn start_section(&self, input: &mut &[u8]) -> Parsed<OutputSection> {
        let at = self.position(input);
        Ok(OutputSection::new(
            word(input, Spelling::Label, "an output section, an assignment or `}`")?.to_name(),
            at,
        ))
    }

    fn finish_section(&mut self, input: &mut &[u8], mut section: OutputSection) -> Parsed<()> {
        let index = self.script.sections.len();
        self.block(input, |parser, input| {
            section.items.extend(parser.item(input, index)?);
            Ok(())
        })?;
        section.placing = self.placing(input, section.load_address.is_some())?;
        self.script.sections.push(section);
        self.steps.push(Step::Section(index));
        Ok(())
    }

    fn placing(&self, input: &mut &[u8], has_load_address: bool) -> Parsed<Placing> {
        let mut placing = Placing::default();
        loop {
            let start = *input;
            if accept(input, ">")? {
                placing.region = Some(label(input)?);
            } else if accept_keyword(input, "AT")? {
                expect(input, ">")?;
                placing.load_region = Some(label(input)?);
                if has_load_address {
                    return Err(Failure::at(
                        start,
                        "a section cannot have both a load address and a load region",
                    ));
                }
            } else if accept(input, ":")? {
                placing.segments.push(label(input)?);
            } else if accept(input, "=")? {
                placing.fill = Some(self.fill(input)?);
            } else {
                accept(input, ",")?;
                return Ok(placing);
            }
        }
    }

    /// The sections of an overlay share one address, and are loaded one after another.
    fn overlay(&mut self, input: &mut &[u8]) -> Parsed<()> {
        let address = (!input.starts_with(b":")).then(|| self.formula(input)).transpose()?;
        expect(input, ":")?;
        let is_sealed = accept_keyword(input, "NOCROSSREFS")?;
        let load_address = self.clause(input, "AT")?;
        let input_alignment = self.clause(input, "SUBALIGN")?;
        let first = self.script.sections.len();
        self.block(input, |parser, input| {
            let section = parser.start_section(input)?;
            let (name, at) = (section.name.clone(), section.at.clone());
            parser.finish_section(input, section)?;
            parser.provide_load_bounds(name, at);
            Ok(())
        })?;
        let shared = self.placing(input, load_address.is_some())?;
        let sections = &mut self.script.sections[first..];
        let count = sections.len();
        for (index, section) in sections.iter_mut().enumerate() {
            section.overlay = Some(Overlay { is_first: index == 0, is_last: index + 1 == count });
            section.input_alignment = input_alignment.clone();
            let Placing { segments, fill, .. } = std::mem::take(&mut section.placing);
            let segments = if segments.is_empty() { shared.segments.clone() } else { segments };
            section.placing = Placing { segments, fill: fill.or(shared.fill.clone()), ..shared.clone() };
        }
        if let Some(first) = sections.first_mut() {
            (first.address, first.load_address) = (address, load_address);
        }
        if is_sealed {
            let sections = sections.iter().map(|section| section.name.clone()).collect();
            self.script.bans.push(CrossReferenceBan { sections, only_to_first: false });
        }
        Ok(())
    }

    fn provide_load_bounds(&mut self, section: Name, at: Position) {
        let stem: Name =
            section.iter().copied().filter(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').collect();
        let start = Expression::OfSection(SectionProperty::LoadAddress, section.clone());
        let stop =
            start.clone().binary(BinaryOperator::Add, Expression::OfSection(SectionProperty::Size, section));
        for (prefix, value) in [("__load_start_", start), ("__load_stop_", stop)] {
            let target = Target::Symbol([prefix.as_bytes(), &stem].concat());
            let index = self.add(Assignment { provide: true, ..Assignment::new(target, value, at.clone()) });
            self.steps.push(Step::Assign(index));
        }
    }

    /// `None` for a command that means nothing in ELF.
    fn item(&mut self, input: &mut &[u8], section: usize) -> Parsed<Option<Item>> {
        if let Some(index) = self.statement(input)? {
            self.script.assignments[index].section = Some(section);
            return Ok(Some(Item::Assign(index)));
        }
        for (keyword, size) in [("BYTE", 1), ("SHORT", 2), ("LONG", 4), ("QUAD", 8), ("SQUAD", 8)] {
            if let Some(value) = self.clause(input, keyword)? {
                return Ok(Some(Item::Data(size, value)));
            }
        }
        if accept_keyword(input, "FILL")? {
            return Ok(Some(Item::Fill(parenthesized(input, |input| self.fill(input))?)));
        }
        if accept_keyword(input, "ASCIZ")? {
            let text = word(input, Spelling::Argument, "a string")?.text;
            return Ok(Some(Item::Text(unescaped_and_terminated(text))));
        }
        if accept_keyword(input, "CREATE_OBJECT_SYMBOLS")? || accept_keyword(input, "LINKER_VERSION")? {
            return Ok(None);
        }
        let rule = super::rule_syntax::rule(input)?;
        if rule.files.pattern == b"CONSTRUCTORS" {
            return Ok(None);
        }
        if !rule.files.pattern.iter().any(|byte| b"*?[:".contains(byte)) {
            self.commands.push(Command::Mention(rule.files.pattern.clone()));
        }
        self.script.rules.push(Rule { section, ..rule });
        Ok(Some(Item::Inputs(self.script.rules.len() - 1)))
    }

    fn fill(&self, input: &mut &[u8]) -> Parsed<Fill> {
        if let [b'0', b'x' | b'X', rest @ ..] = *input {
            let (digits, mut after) =
                rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_hexdigit()).count());
            let has_suffix = after.first().is_some_and(u8::is_ascii_alphanumeric);
            blanks(&mut after)?;
            let has_operator = after.first().is_some_and(|byte| b"+-*/%&|^<>?".contains(byte));
            if !digits.is_empty() && !has_suffix && (!has_operator || after.starts_with(b"/DISCARD/")) {
                *input = after;
                return Ok(Fill::Bytes(digits.rchunks(2).rev().map(|pair| byte_from(pair, 16)).collect()));
            }
        }
        self.formula(input).map(Fill::Value)
    }
}

impl SectionKind {
    /// Whether these are the parentheses of a section's type, and not part of its address.
    pub(super) fn comes_next(mut input: &[u8]) -> bool {
        input.starts_with(b"(") && parenthesized(&mut input, Self::parse).is_ok()
    }

    fn parse(input: &mut &[u8]) -> Parsed<Self> {
        let (start, plain) = (*input, Self::default());
        if input.starts_with(b")") {
            return Ok(plain);
        }
        Ok(match word(input, Spelling::Symbol, "a section type")?.keyword() {
            "NOLOAD" => Self { is_zeroed: true, ..plain },
            "INFO" | "COPY" | "DSECT" | "OVERLAY" => Self { is_unloaded: true, ..plain },
            "READONLY" if accept(input, "(")? => {
                expect(input, "TYPE")?;
                let elf_type = Some(elf_type(input)?);
                expect(input, ")")?;
                Self { is_read_only: true, elf_type, ..plain }
            }
            "READONLY" => Self { is_read_only: true, ..plain },
            "TYPE" => Self { elf_type: Some(elf_type(input)?), ..plain },
            _ => return Err(Failure::expected(start, "a section type")),
        })
    }
}

fn elf_type(input: &mut &[u8]) -> Parsed<u32> {
    expect(input, "=")?;
    named_number(input, &SECTION_TYPES, "a section type")
}

/// One of `names`, or a number in its place.
pub(super) fn named_number(input: &mut &[u8], names: &[(&str, u32)], wanted: &str) -> Parsed<u32> {
    let start = *input;
    let number = match input.first().filter(|&&byte| byte != b'(').map(|_| operand(input)).transpose()? {
        Some(Expression::Number(number)) => number.try_into().ok(),
        Some(Expression::Symbol(name)) => {
            names.iter().find(|known| known.0.as_bytes() == name).map(|known| known.1)
        }
        _ => None,
    };
    number.ok_or_else(|| Failure::at(start, format!("this is not {wanted}")))
}

fn unescaped_and_terminated(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let byte;
        (byte, text) = match text {
            [] => return [bytes, vec![0]].concat(),
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b'r', rest @ ..] => (b'\r', rest),
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', b'0'..=b'7', ..] => {
                let count = text[1..].iter().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
                (byte_from(&text[1..=count], 8), &text[count + 1..])
            }
            [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
    }
}

fn byte_from(digits: &[u8], radix: u32) -> u8 {
    digits
        .iter()
        .filter_map(|&digit| char::from(digit).to_digit(radix))
        .fold(0, |value, digit| value * radix + digit) as u8
}
