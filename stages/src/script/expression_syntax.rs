//! The grammar of expressions: C's operators and precedence, with ld's own numbers and functions.

use super::expression::BinaryOperator::{self, *};
use super::expression::{Constant, Expression, SectionProperty, UnaryOperator};
use super::sections::SectionKind;
use super::syntax_error::{Failure, Parsed};
use super::token::{Spelling, accept, blanks, deeper, expect, parenthesized, parse_all, word};
use super::{MAX_OPERANDS, Name};

/// Each operator with its precedence. A spelling comes before any that is a prefix of it.
const INFIX: [(&str, BinaryOperator, u8); 18] = [
    ("||", Or, 1),
    ("&&", And, 2),
    ("|", BitOr, 3),
    ("^", BitXor, 4),
    ("&", BitAnd, 5),
    ("==", Equal, 6),
    ("!=", NotEqual, 6),
    ("<<", ShiftLeft, 8),
    (">>", ShiftRight, 8),
    ("<=", LessOrEqual, 7),
    (">=", GreaterOrEqual, 7),
    ("<", Less, 7),
    (">", Greater, 7),
    ("+", Add, 9),
    ("-", Subtract, 9),
    ("*", Multiply, 10),
    ("/", Divide, 10),
    ("%", Remainder, 10),
];

const COMPOUND_ASSIGNMENTS: [(&str, BinaryOperator); 9] = [
    ("+=", Add),
    ("-=", Subtract),
    ("*=", Multiply),
    ("/=", Divide),
    ("<<=", ShiftLeft),
    (">>=", ShiftRight),
    ("&=", BitAnd),
    ("|=", BitOr),
    ("^=", BitXor),
];

const PREFIX: [(&str, UnaryOperator); 3] =
    [("-", UnaryOperator::Negate), ("!", UnaryOperator::Not), ("~", UnaryOperator::Complement)];

pub fn expression(input: &mut &[u8]) -> Parsed<Expression> {
    Grammar { operands: 0 }.expression(input, 0)
}

/// A text that is a number and nothing else.
pub fn parse_number(text: &[u8]) -> Option<u64> {
    parse_all(text, number).ok()?
}

/// A number, a name or a call, without any operator that follows.
pub fn operand(input: &mut &[u8]) -> Parsed<Expression> {
    Grammar { operands: 0 }.operand(input, 0)
}

pub fn starts_with_assignment_operator(input: &[u8]) -> bool {
    input.starts_with(b"=")
        || COMPOUND_ASSIGNMENTS.iter().any(|(spelling, _)| input.starts_with(spelling.as_bytes()))
}

/// What follows the target of an assignment: the operator and its right side. `old` reads the target.
pub fn assigned_value(input: &mut &[u8], old: Expression) -> Parsed<Expression> {
    for (spelling, operator) in COMPOUND_ASSIGNMENTS {
        if accept(input, spelling)? {
            return Ok(old.binary(operator, expression(input)?));
        }
    }
    expect(input, "=")?;
    expression(input)
}

/// The name of an output section, a memory region or a segment.
pub fn label(input: &mut &[u8]) -> Parsed<Name> {
    Ok(word(input, Spelling::Label, "a name")?.to_name())
}

/// The parse of one expression, which counts its operands against the limit.
struct Grammar {
    operands: usize,
}

impl Grammar {
    fn expression(&mut self, input: &mut &[u8], depth: usize) -> Parsed<Expression> {
        let condition = self.infix(input, 0, depth)?;
        if !accept(input, "?")? {
            return Ok(condition);
        }
        let depth = deeper(input, depth)?;
        let then = self.expression(input, depth)?;
        expect(input, ":")?;
        Ok(Expression::Conditional(condition.into(), then.into(), self.expression(input, depth)?.into()))
    }

    /// A chain of the operators that bind tighter than `floor`, grouped from the left.
    fn infix(&mut self, input: &mut &[u8], floor: u8, depth: usize) -> Parsed<Expression> {
        let mut left = self.operand(input, depth)?;
        while let Some(&(spelling, operator, precedence)) =
            INFIX.iter().find(|(spelling, ..)| input.starts_with(spelling.as_bytes()))
            && precedence > floor
            && !input.starts_with(b"/DISCARD/")
        {
            expect(input, spelling)?;
            left = left.binary(operator, self.infix(input, precedence, depth)?);
        }
        Ok(left)
    }

    fn operand(&mut self, input: &mut &[u8], depth: usize) -> Parsed<Expression> {
        self.operands += 1;
        if self.operands > MAX_OPERANDS {
            return Err(Failure::at(input, format!("an expression has more than {MAX_OPERANDS} operands")));
        }
        for (spelling, operator) in PREFIX {
            if accept(input, spelling)? {
                return Ok(Expression::Unary(operator, self.operand(input, deeper(input, depth)?)?.into()));
            }
        }
        if accept(input, "+")? {
            return self.operand(input, deeper(input, depth)?);
        }
        if input.starts_with(b"(") {
            return parenthesized(input, |input| self.expression(input, deeper(input, depth)?));
        }
        if let Some(value) = number(input)? {
            return Ok(Expression::Number(value));
        }
        let start = *input;
        let name = word(input, Spelling::Symbol, "an expression")?;
        // In `.bss start (NOLOAD) :` the parentheses do not make a call.
        if input.starts_with(b"(") && !SectionKind::comes_next(input) {
            return parenthesized(input, |input| {
                self.call(input, name.keyword(), start, deeper(input, depth)?)
            });
        }
        Ok(match name.keyword() {
            "." => Expression::Dot,
            "SIZEOF_HEADERS" | "sizeof_headers" => Expression::Constant(Constant::SizeOfHeaders),
            _ => Expression::Symbol(name.to_name()),
        })
    }

    /// The arguments of `function`, whose name is at `start`.
    fn call(&mut self, input: &mut &[u8], function: &str, start: &[u8], depth: usize) -> Parsed<Expression> {
        let mut argument = |input: &mut &[u8]| self.expression(input, depth).map(Box::new);
        let mut unary = |operator, input: &mut &[u8]| Ok(Expression::Unary(operator, argument(input)?));
        let of_section = |property, input: &mut &[u8]| Ok(Expression::OfSection(property, label(input)?));
        let operator = match function {
            "DEFINED" => {
                return Ok(Expression::Defined(word(input, Spelling::Symbol, "a symbol")?.to_name()));
            }
            "ABSOLUTE" => return unary(UnaryOperator::Absolute, input),
            "LOG2CEIL" => return unary(UnaryOperator::Log2Ceil, input),
            "BLOCK" => return unary(UnaryOperator::AlignDot, input),
            "NEXT" => {
                return Ok(Expression::Unary(
                    UnaryOperator::Absolute,
                    unary(UnaryOperator::AlignDot, input)?.into(),
                ));
            }
            "DATA_SEGMENT_END" => return unary(UnaryOperator::DataSegmentEnd, input),
            "ADDR" => return of_section(SectionProperty::Address, input),
            "LOADADDR" => return of_section(SectionProperty::LoadAddress, input),
            "SIZEOF" => return of_section(SectionProperty::Size, input),
            "ALIGNOF" => return of_section(SectionProperty::Alignment, input),
            "ORIGIN" => return label(input).map(Expression::Origin),
            "LENGTH" => return label(input).map(Expression::Length),
            "CONSTANT" => return constant(input).map(Expression::Constant),
            "SEGMENT_START" => {
                let segment = label(input)?;
                expect(input, ",")?;
                return Ok(Expression::SegmentStart(segment, argument(input)?));
            }
            "ASSERT" => {
                let condition = argument(input)?;
                expect(input, ",")?;
                return Ok(Expression::Assert(
                    condition,
                    word(input, Spelling::Argument, "a message")?.to_name(),
                ));
            }
            "MIN" => Min,
            "MAX" => Max,
            "ALIGN" => Align,
            "DATA_SEGMENT_ALIGN" => DataSegmentAlign,
            "DATA_SEGMENT_RELRO_END" => DataSegmentRelroEnd,
            _ => return Err(Failure::at(start, format!("unknown function `{function}`"))),
        };
        let first = argument(input)?;
        if operator == Align && input.starts_with(b")") {
            return Ok(Expression::Unary(UnaryOperator::AlignDot, first));
        }
        expect(input, ",")?;
        Ok(Expression::Binary(operator, first, argument(input)?))
    }
}

fn constant(input: &mut &[u8]) -> Parsed<Constant> {
    let start = *input;
    match &label(input)?[..] {
        b"MAXPAGESIZE" => Ok(Constant::MaxPageSize),
        b"COMMONPAGESIZE" => Ok(Constant::CommonPageSize),
        _ => Err(Failure::at(start, "the constants are `MAXPAGESIZE` and `COMMONPAGESIZE`")),
    }
}

/// A number, if one comes next. It need not start with a digit: `ffh` is 255, and a symbol of that name
/// has to be quoted.
fn number(input: &mut &[u8]) -> Parsed<Option<u64>> {
    let length = input.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'$').count();
    let (token, rest) = input.split_at(length);
    let starts_with_digit = token.first().is_some_and(u8::is_ascii_digit);
    let is_part_of_name = !starts_with_digit && rest.first().is_some_and(|byte| b"_./\\~".contains(byte));
    let token = String::from_utf8_lossy(token);
    let lowercase = token.to_ascii_lowercase();
    let (digits, radix, scale) = split_number(&lowercase);
    if is_part_of_name || digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return if starts_with_digit {
            Err(Failure::at(input, format!("`{token}` is not a number")))
        } else {
            Ok(None)
        };
    }
    let value = u64::from_str_radix(digits, radix).ok().and_then(|value| value.checked_mul(scale));
    let value = value.ok_or_else(|| Failure::at(input, format!("`{token}` does not fit in 64 bits")))?;
    *input = rest;
    blanks(input)?;
    Ok(Some(value))
}

/// The digits, radix and multiplier. A number has a radix suffix, or else a prefix and `K` or `M`.
fn split_number(token: &str) -> (&str, u32, u64) {
    let (body, scale) = match (token.strip_suffix('k'), token.strip_suffix('m')) {
        (Some(body), _) => (body, 1 << 10),
        (_, Some(body)) => (body, 1 << 20),
        _ => (token, 1),
    };
    if let Some(digits) = body.strip_prefix("0x").or_else(|| body.strip_prefix('$')) {
        return (digits, 16, scale);
    }
    for (suffix, radix) in [('h', 16), ('x', 16), ('d', 10), ('o', 8), ('b', 2)] {
        if let Some(digits) = token.strip_suffix(suffix) {
            return (digits, radix, 1);
        }
    }
    (body, if body.starts_with('0') { 8 } else { 10 }, scale)
}
