//! The grammar of version scripts and dynamic lists.

use super::Name;
use super::pattern::Pattern;
use super::syntax_error::{Failure, Parsed, SyntaxError};
use super::token::{Spelling, Word, accept, deeper, expect, parse_all, word};

/// An empty file is an error, as in GNU ld. It is what a failed generator leaves, and would export every symbol.
pub fn parse_version_script(text: &[u8]) -> Result<Vec<VersionNode>, SyntaxError> {
    parse_all(text, |input| {
        let mut nodes = vec![version_node(input)?];
        while !input.is_empty() {
            nodes.push(version_node(input)?);
        }
        Ok(nodes)
    })
}

/// A dynamic list is one or more `{ pattern; ... };` blocks.
pub fn parse_dynamic_list(text: &[u8]) -> Result<Vec<Pattern>, SyntaxError> {
    parse_all(text, |input| {
        let mut patterns = Vec::new();
        loop {
            let start = *input;
            let block = version_node(input)?;
            if block.name.is_some() || !block.locals.is_empty() {
                return Err(Failure::at(start, "a dynamic list cannot have a version name or `local:`"));
            }
            patterns.extend(block.globals);
            if input.is_empty() {
                return Ok(patterns);
            }
        }
    })
}

/// `name { global: patterns; local: patterns; } parents;`
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VersionNode {
    /// `None` for an anonymous node, which chooses what is exported but defines no version.
    pub name: Option<Name>,
    pub parents: Vec<Name>,
    pub globals: Vec<Pattern>,
    pub locals: Vec<Pattern>,
}

pub(super) fn version_node(input: &mut &[u8]) -> Parsed<VersionNode> {
    let mut node = VersionNode::default();
    if !input.starts_with(b"{") {
        node.name = Some(word(input, Spelling::Pattern, "a version name or `{`")?.to_name());
    }
    expect(input, "{")?;
    let mut patterns = &mut node.globals;
    while !accept(input, "}")? {
        // `global` and `local` are labels only before a colon, and otherwise symbols like any other.
        let first = pattern_word(input)?;
        if first.is("global") && accept(input, ":")? {
            patterns = &mut node.globals;
        } else if first.is("local") && accept(input, ":")? {
            patterns = &mut node.locals;
        } else {
            entry(input, first, false, 0, patterns)?;
        }
    }
    while node.name.is_some() && !input.starts_with(b";") {
        node.parents.push(word(input, Spelling::Pattern, "`;`")?.to_name());
    }
    expect(input, ";")?;
    Ok(node)
}

/// A pattern or an `extern` block, of which the `first` word has been read.
fn entry(input: &mut &[u8], first: Word, cxx: bool, depth: usize, patterns: &mut Vec<Pattern>) -> Parsed<()> {
    if first.is("extern") && input.starts_with(b"\"") {
        let depth = deeper(input, depth)?;
        let cxx = language_is_cxx(input)?;
        expect(input, "{")?;
        while !accept(input, "}")? {
            let first = pattern_word(input)?;
            entry(input, first, cxx, depth, patterns)?;
        }
    } else if first.quoted {
        patterns.push(Pattern { text: first.to_name(), cxx, literal: true });
    } else {
        patterns.push(Pattern { cxx, ..Pattern::from_option(first.text) });
    }
    if input.starts_with(b"}") { Ok(()) } else { expect(input, ";") }
}

fn pattern_word<'a>(input: &mut &'a [u8]) -> Parsed<Word<'a>> {
    word(input, Spelling::Pattern, "a symbol pattern or `}`")
}

fn language_is_cxx(input: &mut &[u8]) -> Parsed<bool> {
    let start = *input;
    match word(input, Spelling::Pattern, "a language")?.text {
        b"C" | b"c" => Ok(false),
        b"C++" | b"c++" => Ok(true),
        other => {
            Err(Failure::at(start, format!("unsupported language `{}`", String::from_utf8_lossy(other))))
        }
    }
}
