//! Blanks, comments, punctuation and names.
//!
//! The language has no single set of tokens: `a-b` is one name in a list of files and a subtraction in an
//! expression. So there is no token stream, and the grammar asks for the kind of name that it wants. Each
//! parser here also consumes the blanks after its token, which leaves the input at the next one.

use winnow::Parser;
use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::token::{take_till, take_until, take_while};

use super::syntax_error::{Failure, Parsed, SyntaxError};
use super::{MAX_NESTING, Name};

pub fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}

/// Runs `parser` over the whole of `text`.
pub fn parse_all<T>(text: &[u8], parser: impl FnOnce(&mut &[u8]) -> Parsed<T>) -> Result<T, SyntaxError> {
    let source = without_byte_order_mark(text);
    let mut input = source;
    match blanks(&mut input).and_then(|()| parser(&mut input)) {
        Ok(value) if input.is_empty() => Ok(value),
        Ok(_) => Err(Failure::expected(input, "the end of the text").locate(source)),
        Err(failure) => Err(failure.locate(source)),
    }
}

/// Skips white space and comments.
pub fn blanks(input: &mut &[u8]) -> Parsed<()> {
    let spaces = take_while(1.., |byte: u8| byte.is_ascii_whitespace()).void();
    let line_comment = (b'#', take_till(0.., b'\n')).void();
    repeat(0.., alt((spaces, line_comment, block_comment))).parse_next(input)
}

fn block_comment(input: &mut &[u8]) -> Parsed<()> {
    let start = *input;
    "/*".parse_next(input)?;
    let body: Parsed<_> = (take_until(0.., "*/"), "*/").void().parse_next(input);
    body.map_err(|_| Failure::at(start, "this comment is never closed"))
}

/// Consumes `punctuation` if it comes next.
pub fn accept(input: &mut &[u8], punctuation: &str) -> Parsed<bool> {
    Ok(opt((punctuation, blanks)).parse_next(input)?.is_some())
}

/// Consumes `keyword` if it comes next, and is not just the start of a longer name.
pub fn accept_keyword(input: &mut &[u8], keyword: &str) -> Parsed<bool> {
    let is_next =
        input.strip_prefix(keyword.as_bytes()).is_some_and(|rest| Spelling::Symbol.step(rest).is_none());
    Ok(is_next && accept(input, keyword)?)
}

pub fn expect(input: &mut &[u8], punctuation: &str) -> Parsed<()> {
    if accept(input, punctuation)? {
        Ok(())
    } else {
        Err(Failure::expected(input, &format!("`{punctuation}`")))
    }
}

pub fn parenthesized<T>(input: &mut &[u8], inner: impl FnOnce(&mut &[u8]) -> Parsed<T>) -> Parsed<T> {
    expect(input, "(")?;
    let value = inner(input)?;
    expect(input, ")")?;
    Ok(value)
}

/// The depth one level further in, if the limit allows it.
pub fn deeper(input: &[u8], depth: usize) -> Parsed<usize> {
    if depth == MAX_NESTING {
        return Err(Failure::at(input, format!("nested more than {MAX_NESTING} levels deep")));
    }
    Ok(depth + 1)
}

/// A name as it was written. Quotes keep it from being a keyword, a number or a glob.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a [u8],
    pub quoted: bool,
}

impl Word<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        !self.quoted && self.text == keyword.as_bytes()
    }

    pub fn keyword(&self) -> &str {
        if self.quoted { "" } else { str::from_utf8(self.text).unwrap_or_default() }
    }

    pub fn to_name(self) -> Name {
        self.text.to_vec()
    }
}

/// Which bytes a name may hold without quotes.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// In `INPUT` and `GROUP`, where even `a.o,b.o` is one file.
    File,
    /// The argument of a command, such as `i386:x86-64`.
    Argument,
    /// In an expression. `a/2` is one symbol, so a division needs a space.
    Symbol,
    /// In a version script: a glob, in which `::` does not end the name but `:` does.
    Pattern,
    /// Of an output section, a memory region or a segment. It may have a `-`, and ends at `:` or `=`.
    Label,
    /// A glob for files or input sections. It goes on through a comma, and through the `/*` of `lib/*.o`.
    Wildcard,
}

impl Spelling {
    /// Whether the name goes on into `rest`, and by how many bytes.
    fn step(self, rest: &[u8]) -> Option<usize> {
        let punctuation: &[u8] = match (self, rest) {
            (Self::Wildcard, [_, ..]) => b"/~-+=:[]@%,*?^!",
            (_, [] | [b'/', b'*', ..]) => return None,
            (Self::Label, _) => b"/~-+[]@%",
            (Self::Pattern, [b':', b':', ..]) => return Some(2),
            (Self::File, [b',', next, ..]) if next.is_ascii_whitespace() => return None,
            (Self::File, _) => b"/~-+=:[]@%,",
            (Self::Argument, _) => b"/~-+=:[]@%",
            (Self::Symbol, _) => b"/~",
            (Self::Pattern, _) => b"*?[]-!^",
        };
        let byte = rest[0];
        let is_letter = byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_.$\\".contains(&byte);
        (is_letter || punctuation.contains(&byte)).then_some(1)
    }
}

/// A quoted or bare name. `wanted` describes it if there is none.
pub fn word<'a>(input: &mut &'a [u8], spelling: Spelling, wanted: &str) -> Parsed<Word<'a>> {
    let start = *input;
    let word = if start.starts_with(b"\"") {
        // There are no escapes: the next quote ends the name.
        let text: Parsed<_> = delimited(b'"', take_till(0.., b'"'), b'"').parse_next(input);
        Word { text: text.map_err(|_| Failure::at(start, "this quote is never closed"))?, quoted: true }
    } else {
        while let Some(bytes) = spelling.step(input) {
            *input = &input[bytes..];
        }
        if input.len() == start.len() {
            return Err(Failure::expected(start, wanted));
        }
        Word { text: &start[..start.len() - input.len()], quoted: false }
    };
    blanks(input)?;
    Ok(word)
}
