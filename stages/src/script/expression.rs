//! Expressions, and what their operators do to plain numbers.

use super::{Name, Position};

/// An expression, with the position of the statement or clause that it is in.
#[derive(Clone, Debug)]
pub struct Formula {
    pub expression: Expression,
    pub at: Position,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Number(u64),
    Symbol(Name),
    /// The location counter, `.`.
    Dot,
    /// `DEFINED(name)`: 1 or 0.
    Defined(Name),
    Constant(Constant),
    OfSection(SectionProperty, Name),
    Origin(Name),
    Length(Name),
    /// `SEGMENT_START(segment, default)`
    SegmentStart(Name, Box<Expression>),
    /// `ASSERT(condition, message)`, whose value is the condition's.
    Assert(Box<Expression>, Name),
    Unary(UnaryOperator, Box<Expression>),
    Binary(BinaryOperator, Box<Expression>, Box<Expression>),
    /// `condition ? then : otherwise`
    Conditional(Box<Expression>, Box<Expression>, Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    MaxPageSize,
    CommonPageSize,
    SizeOfHeaders,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionProperty {
    Address,
    LoadAddress,
    Size,
    Alignment,
}

/// Operators and built-in functions of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    Not,
    Complement,
    Absolute,
    Log2Ceil,
    /// `ALIGN` with one argument: the location counter, rounded up.
    AlignDot,
    DataSegmentEnd,
}

/// Operators and built-in functions of two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Min,
    Max,
    Align,
    DataSegmentAlign,
    DataSegmentRelroEnd,
}

impl Expression {
    /// Calls `visit` with the expression and with each part of it, from left to right.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        match self {
            Self::SegmentStart(_, inner) | Self::Assert(inner, _) | Self::Unary(_, inner) => {
                inner.walk(visit)
            }
            Self::Binary(_, left, right) => [left, right].into_iter().for_each(|part| part.walk(visit)),
            Self::Conditional(condition, then, otherwise) => {
                [condition, then, otherwise].into_iter().for_each(|part| part.walk(visit))
            }
            _ => {}
        }
    }

    /// The symbols whose values it may read, from left to right.
    pub fn symbols(&self) -> Vec<&[u8]> {
        self.names(|part| if let Self::Symbol(name) = part { Some(name) } else { None })
    }

    /// The symbols that it asks `DEFINED` about.
    pub fn tested_symbols(&self) -> Vec<&[u8]> {
        self.names(|part| if let Self::Defined(name) = part { Some(name) } else { None })
    }

    /// The symbols that it cannot do without, and for which archives are therefore searched.
    pub fn required_symbols(&self) -> Vec<&[u8]> {
        let (mut symbols, tested) = (self.symbols(), self.tested_symbols());
        symbols.retain(|name| !tested.contains(name));
        symbols
    }

    fn names(&self, pick: fn(&Self) -> Option<&Name>) -> Vec<&[u8]> {
        let mut names = Vec::new();
        self.walk(&mut |part| names.extend(pick(part).map(Vec::as_slice)));
        names
    }

    pub(super) fn binary(self, operator: BinaryOperator, right: Self) -> Self {
        Self::Binary(operator, self.into(), right.into())
    }
}

impl UnaryOperator {
    pub(super) fn apply(self, value: u64) -> u64 {
        match self {
            Self::Negate => value.wrapping_neg(),
            Self::Not => (value == 0).into(),
            Self::Complement => !value,
            Self::Log2Ceil => (u64::BITS - value.saturating_sub(1).leading_zeros()).into(),
            Self::Absolute | Self::AlignDot | Self::DataSegmentEnd => value,
        }
    }
}

impl BinaryOperator {
    /// Arithmetic wraps at 64 bits. Division is signed; comparisons and shifts are not. Only a division by
    /// zero has no result.
    pub(super) fn apply(self, left: u64, right: u64) -> Option<u64> {
        Some(match self {
            Self::Divide | Self::Remainder if right == 0 => return None,
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.cast_signed().wrapping_div(right.cast_signed()).cast_unsigned(),
            Self::Remainder => left.cast_signed().wrapping_rem(right.cast_signed()).cast_unsigned(),
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::ShiftLeft => left << (right % 64),
            Self::ShiftRight => left >> (right % 64),
            Self::Less => (left < right).into(),
            Self::LessOrEqual => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::GreaterOrEqual => (left >= right).into(),
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::BitAnd => left & right,
            Self::BitXor => left ^ right,
            Self::BitOr => left | right,
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Align => round_up(left, right),
            Self::DataSegmentAlign | Self::DataSegmentRelroEnd => right,
        })
    }
}

/// A script may align to any number, not only to a power of two.
pub(super) fn round_up(value: u64, multiple: u64) -> u64 {
    value.div_ceil(multiple.max(1)).wrapping_mul(multiple.max(1))
}
