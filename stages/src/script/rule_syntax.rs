//! The grammar of an input section description: `KEEP(FILES(SECTIONS...))`, with its sorts and exclusions.

use super::sections::{Rule, SortKey, Wildcard};
use super::sections_syntax::named_number;
use super::syntax_error::Parsed;
use super::token::{Spelling, accept, accept_keyword, deeper, expect, parenthesized, word};
use crate::elf;

const FLAGS: [(&str, u32); 11] = [
    ("SHF_WRITE", elf::SHF_WRITE),
    ("SHF_ALLOC", elf::SHF_ALLOC),
    ("SHF_EXECINSTR", elf::SHF_EXECINSTR),
    ("SHF_MERGE", elf::SHF_MERGE),
    ("SHF_STRINGS", elf::SHF_STRINGS),
    ("SHF_INFO_LINK", elf::SHF_INFO_LINK),
    ("SHF_LINK_ORDER", elf::SHF_LINK_ORDER),
    ("SHF_OS_NONCONFORMING", elf::SHF_OS_NONCONFORMING),
    ("SHF_GROUP", elf::SHF_GROUP),
    ("SHF_TLS", elf::SHF_TLS),
    ("SHF_EXCLUDE", elf::SHF_EXCLUDE),
];

const SORTS: [(&str, Option<SortKey>); 5] = [
    ("SORT", Some(SortKey::Name)),
    ("SORT_BY_NAME", Some(SortKey::Name)),
    ("SORT_BY_ALIGNMENT", Some(SortKey::Alignment)),
    ("SORT_BY_INIT_PRIORITY", Some(SortKey::Priority)),
    ("SORT_NONE", None),
];

pub(super) fn rule(input: &mut &[u8]) -> Parsed<Rule> {
    match accept_keyword(input, "KEEP")? {
        true => Ok(Rule { keep: true, ..parenthesized(input, selection)? }),
        false => selection(input),
    }
}

fn selection(input: &mut &[u8]) -> Parsed<Rule> {
    let mut rule = Rule::default();
    if accept_keyword(input, "INPUT_SECTION_FLAGS")? {
        expect(input, "(")?;
        while !accept(input, ")")? {
            let flags =
                if accept(input, "!")? { &mut rule.forbidden_flags } else { &mut rule.required_flags };
            *flags |= named_number(input, &FLAGS, "a section flag")?;
            accept(input, "&")?;
        }
    }
    rule.files = wildcard(input, "an input section description, an assignment or `}`", 0)?;
    if !accept(input, "(")? {
        rule.sections.push(Wildcard { pattern: b"*".to_vec(), ..Wildcard::default() });
        return Ok(rule);
    }
    while rule.sections.is_empty() || !accept(input, ")")? {
        rule.sections.push(wildcard(input, "a section name", 0)?);
        accept(input, ",")?;
    }
    Ok(rule)
}

fn wildcard(input: &mut &[u8], wanted: &str, depth: usize) -> Parsed<Wildcard> {
    let inner = |input: &mut &[u8]| wildcard(input, wanted, deeper(input, depth)?);
    for (keyword, key) in SORTS {
        if accept_keyword(input, keyword)? {
            let inner = parenthesized(input, inner)?;
            let mut keys: Vec<_> = key.into_iter().chain(inner.sort.into_iter().flatten()).collect();
            keys.dedup();
            return Ok(Wildcard { sort: Some(keys), ..inner });
        }
    }
    if accept_keyword(input, "REVERSE")? {
        return Ok(Wildcard { is_reversed: true, ..parenthesized(input, inner)? });
    }
    if accept_keyword(input, "EXCLUDE_FILE")? {
        let mut excluded_files = Vec::new();
        expect(input, "(")?;
        while !accept(input, ")")? {
            excluded_files.push(word(input, Spelling::Wildcard, "a file name or `)`")?.to_name());
        }
        let mut wildcard = inner(input)?;
        wildcard.excluded_files.extend(excluded_files);
        return Ok(wildcard);
    }
    Ok(Wildcard { pattern: word(input, Spelling::Wildcard, wanted)?.to_name(), ..Wildcard::default() })
}
