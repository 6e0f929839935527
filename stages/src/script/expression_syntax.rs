//! The grammar of expressions: C's operators and precedence, with ld's own numbers and functions.

use super::expression::BinaryOperator::{self, *};
use super::expression::{Expression, UnaryOperator};
use super::syntax_error::{Failure, Parsed};
use super::token::{Spelling, accept, blanks, deeper, expect, parenthesized, word};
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

/// What follows the `target` of an assignment: the operator and its right side.
pub fn assigned_value(input: &mut &[u8], target: &[u8]) -> Parsed<Expression> {
    let mut grammar = Grammar { operands: 0 };
    for (spelling, operator) in COMPOUND_ASSIGNMENTS {
        if accept(input, spelling)? {
            let old = Expression::Symbol(target.to_vec());
            return Ok(Expression::Binary(operator, old.into(), grammar.expression(input, 0)?.into()));
        }
    }
    expect(input, "=")?;
    grammar.expression(input, 0)
}

pub fn symbol(input: &mut &[u8]) -> Parsed<Name> {
    let start = *input;
    let name = word(input, Spelling::Symbol, "a symbol")?;
    if name.is(".") {
        return Err(Failure::at(start, "unsupported use of the location counter"));
    }
    Ok(name.to_name())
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
        {
            expect(input, spelling)?;
            left = Expression::Binary(operator, left.into(), self.infix(input, precedence, depth)?.into());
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
        if name.is("SIZEOF_HEADERS") {
            return Err(Failure::at(start, "unsupported function `SIZEOF_HEADERS`"));
        }
        if input.starts_with(b"(") {
            return parenthesized(input, |input| {
                self.call(input, name.keyword(), start, deeper(input, depth)?)
            });
        }
        *input = start;
        symbol(input).map(Expression::Symbol)
    }

    /// The arguments of `function`, whose name is at `start`.
    fn call(&mut self, input: &mut &[u8], function: &str, start: &[u8], depth: usize) -> Parsed<Expression> {
        let mut argument = |input: &mut &[u8]| self.expression(input, depth).map(Box::new);
        let operator = match function {
            "DEFINED" => return symbol(input).map(Expression::Defined),
            "ABSOLUTE" => return Ok(Expression::Unary(UnaryOperator::Absolute, argument(input)?)),
            "LOG2CEIL" => return Ok(Expression::Unary(UnaryOperator::Log2Ceil, argument(input)?)),
            "MIN" => Min,
            "MAX" => Max,
            "ALIGN" => Align,
            _ => return Err(Failure::at(start, format!("unsupported function `{function}`"))),
        };
        let first = argument(input)?;
        if operator == Align && input.starts_with(b")") {
            return Err(Failure::at(start, "unsupported use of the location counter by `ALIGN`"));
        }
        expect(input, ",")?;
        Ok(Expression::Binary(operator, first, argument(input)?))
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
