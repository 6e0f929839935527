//! Expressions and their values.

use super::Name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Number(u64),
    Symbol(Name),
    /// `DEFINED(name)`: 1 or 0.
    Defined(Name),
    Unary(UnaryOperator, Box<Expression>),
    Binary(BinaryOperator, Box<Expression>, Box<Expression>),
    /// `condition ? then : otherwise`
    Conditional(Box<Expression>, Box<Expression>, Box<Expression>),
}

/// Operators and built-in functions of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    Not,
    Complement,
    Absolute,
    Log2Ceil,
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
}

impl Expression {
    /// The value, given those of the symbols. `value_of` returns `None` for one that is not defined.
    pub fn evaluate(&self, value_of: &mut dyn FnMut(&[u8]) -> Option<u64>) -> Result<u64, String> {
        match self {
            Self::Number(value) => Ok(*value),
            Self::Symbol(name) => value_of(name)
                .ok_or_else(|| format!("undefined symbol `{}` in expression", String::from_utf8_lossy(name))),
            Self::Defined(name) => Ok(value_of(name).is_some().into()),
            Self::Unary(operator, operand) => Ok(operator.apply(operand.evaluate(value_of)?)),
            // Unlike C, `&&` and `||` evaluate both sides. Only `?:` skips one.
            Self::Binary(operator, left, right) => {
                operator.apply(left.evaluate(value_of)?, right.evaluate(value_of)?)
            }
            Self::Conditional(condition, then, otherwise) => {
                if condition.evaluate(value_of)? != 0 { then } else { otherwise }.evaluate(value_of)
            }
        }
    }

    /// The symbols whose values it may read, from left to right. `DEFINED(name)` is not a reference.
    pub fn symbols(&self) -> Vec<&[u8]> {
        match self {
            Self::Number(_) | Self::Defined(_) => Vec::new(),
            Self::Symbol(name) => vec![name],
            Self::Unary(_, operand) => operand.symbols(),
            Self::Binary(_, left, right) => [left.symbols(), right.symbols()].concat(),
            Self::Conditional(condition, then, otherwise) => {
                [condition.symbols(), then.symbols(), otherwise.symbols()].concat()
            }
        }
    }

    /// The symbol that the value moves with, when it is that symbol plus or minus an absolute amount.
    pub fn base_symbol(&self) -> Option<&[u8]> {
        let (count, symbol) = self.addresses();
        symbol.filter(|_| count == 1)
    }

    /// Whether it asks if a symbol is defined, or chooses by or between symbols. What that comes to, and
    /// whether it moves with the load address, depends on where in the link the expression stands.
    pub fn is_conditional_on_symbols(&self) -> bool {
        match self {
            Self::Number(_) | Self::Symbol(_) => false,
            Self::Defined(_) => true,
            Self::Unary(_, operand) => operand.is_conditional_on_symbols(),
            Self::Binary(_, left, right) => {
                left.is_conditional_on_symbols() || right.is_conditional_on_symbols()
            }
            Self::Conditional(condition, then, otherwise) => {
                !self.symbols().is_empty()
                    || [condition, then, otherwise].iter().any(|part| part.is_conditional_on_symbols())
            }
        }
    }

    /// How many addresses are added, less those subtracted, and the first of those that remain.
    fn addresses(&self) -> (i32, Option<&[u8]>) {
        use BinaryOperator::{Add, Align, Max, Min, Subtract};
        match self {
            Self::Symbol(name) => (1, Some(name)),
            Self::Binary(operator @ (Add | Subtract), left, right) => {
                let (left, right) = (left.addresses(), right.addresses());
                let count = if *operator == Add { left.0 + right.0 } else { left.0 - right.0 };
                (count, if left.0 > 0 { left.1 } else { right.1 })
            }
            Self::Binary(Align, value, _) => value.addresses(),
            Self::Binary(Min | Max, first, second) | Self::Conditional(_, first, second) => {
                let first = first.addresses();
                if first.0 == second.addresses().0 { first } else { (0, None) }
            }
            _ => (0, None),
        }
    }
}

impl UnaryOperator {
    fn apply(self, value: u64) -> u64 {
        match self {
            Self::Negate => value.wrapping_neg(),
            Self::Not => (value == 0).into(),
            Self::Complement => !value,
            Self::Absolute => value,
            Self::Log2Ceil => (u64::BITS - value.saturating_sub(1).leading_zeros()).into(),
        }
    }
}

impl BinaryOperator {
    /// Arithmetic wraps at 64 bits. Division is signed; comparisons and shifts are not.
    fn apply(self, left: u64, right: u64) -> Result<u64, String> {
        Ok(match self {
            Self::Divide | Self::Remainder if right == 0 => return Err("division by zero".to_owned()),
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
            Self::Align => left.div_ceil(right.max(1)).wrapping_mul(right.max(1)),
        })
    }
}
