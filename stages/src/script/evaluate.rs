//! The values of expressions, by GNU ld's rules for numbers, absolute addresses and offsets in sections.
//!
//! The distinction shows in the result. Inside an output section `. = 16` is an offset, and `x = 16` a symbol
//! of that section. An operation on two offsets in one section works on the offsets; on different sections,
//! it first makes both absolute.

use super::data_segment::DataSegment;
use super::expression::{BinaryOperator, Constant, SectionProperty, UnaryOperator, round_up};
use super::{Definitions, Expression, Name, Script};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub offset: u64,
    pub base: Base,
    /// How many addresses in the output went into it, less those that were subtracted. With exactly one, it
    /// moves with the load address even if it has been made absolute.
    pub addresses: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Number,
    Absolute,
    /// An output section, as the [`World`] numbers them.
    Section(usize),
}

/// What an assignment gave its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assigned<'s> {
    pub value: Value,
    /// The value came from the location counter between sections. The symbol then joins a section nearby.
    pub is_from_dot: bool,
    /// If the expression read exactly one symbol: the input's symbol that this one is an alias of.
    pub alias: Option<&'s [u8]>,
}

/// Where an expression stands.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub dot: u64,
    pub section: Option<usize>,
    /// The index of the first assignment that is not yet done.
    pub next: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Undefined(Name),
    /// The symbol is assigned later, or that assignment has failed.
    Unknown(Name),
    Discarded(Name),
    Imported(Name),
    NoSection(Name),
    NoRegion(Name),
    DivisionByZero,
    Assertion(Name),
}

/// What an expression can ask about the link.
pub trait World {
    /// A symbol as the inputs or the linker define it, whatever the script assigns to it.
    fn symbol(&self, name: &[u8]) -> Result<Value, Fault>;
    fn is_defined(&self, name: &[u8]) -> bool;
    fn find_section(&self, name: &[u8]) -> Option<usize>;
    fn of_section(&self, section: usize, property: SectionProperty) -> u64;
    fn constant(&self, constant: Constant) -> u64;
    /// The address that an option such as `-Ttext-segment` gives.
    fn segment_start(&self, name: &[u8]) -> Option<u64>;
}

/// Values last from one pass over the script to the next, which is how a forward reference gets one.
pub struct Evaluator<'s> {
    script: &'s Script,
    definitions: &'s Definitions,
    /// By assignment.
    pub assigned: Vec<Option<Assigned<'s>>>,
    /// By region: its origin and length.
    pub regions: Vec<(u64, u64)>,
    pub data_segment: DataSegment,
    /// About the expression in hand.
    is_from_dot: bool,
    symbols_read: usize,
    alias: Option<&'s [u8]>,
}

impl Value {
    pub fn number(offset: u64) -> Self {
        Self { offset, base: Base::Number, addresses: 0 }
    }

    pub fn absolute(offset: u64) -> Self {
        Self { offset, base: Base::Absolute, addresses: 0 }
    }

    pub fn in_section(section: usize, offset: u64) -> Self {
        Self { offset, base: Base::Section(section), addresses: 1 }
    }

    pub fn address(self, world: &dyn World) -> u64 {
        let Base::Section(section) = self.base else { return self.offset };
        world.of_section(section, SectionProperty::Address).wrapping_add(self.offset)
    }

    fn made_absolute(self, world: &dyn World) -> Self {
        Self { offset: self.address(world), base: Base::Absolute, ..self }
    }

    /// What a number means when it is assigned: inside an output section, an offset in it.
    pub fn placed(self, context: Context) -> Self {
        match (self.base, context.section) {
            (Base::Number, Some(section)) => Self::in_section(section, self.offset),
            (Base::Number, None) => Self { base: Base::Absolute, ..self },
            _ => self,
        }
    }
}

impl Assigned<'_> {
    /// Whether the loader has to add the load address to it.
    pub fn moves(&self) -> bool {
        matches!(self.value.base, Base::Section(_)) || self.is_from_dot || self.value.addresses == 1
    }
}

impl<'s> Evaluator<'s> {
    pub fn new(script: &'s Script, definitions: &'s Definitions) -> Self {
        Self {
            script,
            definitions,
            assigned: vec![None; script.assignments.len()],
            regions: vec![(0, 0); script.regions.len()],
            data_segment: DataSegment::default(),
            is_from_dot: false,
            symbols_read: 0,
            alias: None,
        }
    }

    /// Carries out the assignment that is next in `context`.
    pub fn assign(&mut self, world: &dyn World, context: Context) -> Result<Value, Fault> {
        (self.is_from_dot, self.symbols_read) = (false, 0);
        let expression = &self.script.assignments[context.next].value.expression;
        let value = self.evaluate(world, context, expression).map(|value| value.placed(context));
        let alias = self.alias.filter(|_| self.symbols_read == 1);
        self.assigned[context.next] = (value.as_ref().ok()).map(|&value| Assigned {
            value,
            is_from_dot: self.is_from_dot && value.base == Base::Absolute,
            alias,
        });
        value
    }

    pub fn evaluate(
        &mut self,
        world: &dyn World,
        context: Context,
        expression: &'s Expression,
    ) -> Result<Value, Fault> {
        // This frame is kept small, since a tree can be as deep as it has operands.
        match expression {
            // Unlike C, `&&` and `||` evaluate both sides. Only `?:` skips one.
            Expression::Binary(operator, left, right) => {
                let operands = [self.evaluate(world, context, left)?, self.evaluate(world, context, right)?];
                self.binary(world, context, *operator, operands)
            }
            other => self.evaluate_other(world, context, other),
        }
    }

    fn evaluate_other(
        &mut self,
        world: &dyn World,
        context: Context,
        expression: &'s Expression,
    ) -> Result<Value, Fault> {
        let region = |name: &Name| self.script.region(name).ok_or_else(|| Fault::NoRegion(name.clone()));
        Ok(match expression {
            Expression::Number(number) => self.literal(context, *number),
            Expression::Symbol(name) => self.symbol(world, context, name)?,
            Expression::Dot => self.like_dot(world, context, context.dot),
            Expression::Defined(name) => {
                let is_assigned = self.definitions.latest(name, context.next).is_some();
                Value::number((is_assigned || world.is_defined(name)).into())
            }
            Expression::Constant(constant) => Value::number(world.constant(*constant)),
            Expression::OfSection(property, name) => {
                let section = world.find_section(name).ok_or_else(|| Fault::NoSection(name.clone()))?;
                match (property, world.of_section(section, *property)) {
                    (SectionProperty::Address, _) => Value::in_section(section, 0),
                    (SectionProperty::LoadAddress, address) => {
                        Value { addresses: 1, ..Value::absolute(address) }
                    }
                    (_, number) => Value::number(number),
                }
            }
            Expression::Origin(name) => self.like_dot(world, context, self.regions[region(name)?].0),
            Expression::Length(name) => Value::number(self.regions[region(name)?].1),
            Expression::SegmentStart(name, default) => {
                let default = self.evaluate(world, context, default)?.address(world);
                self.like_dot(world, context, world.segment_start(name).unwrap_or(default))
            }
            Expression::Assert(condition, message) => match self.evaluate(world, context, condition)? {
                Value { offset: 0, .. } => return Err(Fault::Assertion(message.clone())),
                value => value,
            },
            Expression::Unary(operator, operand) => {
                let operand = self.evaluate(world, context, operand)?;
                self.unary(world, context, *operator, operand)
            }
            Expression::Binary(..) => self.evaluate(world, context, expression)?,
            Expression::Conditional(condition, then, otherwise) => {
                let before = (self.symbols_read, self.alias);
                let condition = self.evaluate(world, context, condition)?;
                (self.symbols_read, self.alias) = before;
                self.evaluate(world, context, if condition.offset != 0 { then } else { otherwise })?
            }
        })
    }

    fn literal(&self, context: Context, number: u64) -> Value {
        let is_address = context.section.is_none() && !self.script.has_sane_expressions;
        if is_address { Value::absolute(number) } else { Value::number(number) }
    }

    fn like_dot(&mut self, world: &dyn World, context: Context, address: u64) -> Value {
        self.is_from_dot = true;
        match context.section {
            Some(section) => Value::in_section(
                section,
                address.wrapping_sub(world.of_section(section, SectionProperty::Address)),
            ),
            None => Value { addresses: 1, ..Value::absolute(address) },
        }
    }

    fn symbol(&mut self, world: &dyn World, context: Context, name: &'s [u8]) -> Result<Value, Fault> {
        // In `x = x + 1`, the first time, `x` is the input's.
        let is_own = || self.script.assignments.get(context.next).is_some_and(|it| it.symbol() == Some(name));
        let meant = (self.definitions.latest(name, context.next))
            .or_else(|| self.definitions.last(name).filter(|_| !(is_own() && world.is_defined(name))));
        let value;
        (value, self.alias) = match meant {
            Some(index) => {
                let assigned = self.assigned[index].ok_or_else(|| Fault::Unknown(name.to_vec()))?;
                (assigned.value, assigned.alias)
            }
            None => (world.symbol(name)?, Some(name)),
        };
        self.symbols_read += 1;
        Ok(match value.base {
            Base::Absolute => Value { base: self.literal(context, 0).base, ..value },
            _ => value,
        })
    }

    fn unary(
        &mut self,
        world: &dyn World,
        context: Context,
        operator: UnaryOperator,
        operand: Value,
    ) -> Value {
        match operator {
            UnaryOperator::AlignDot => {
                return self.like_dot(world, context, round_up(context.dot, operand.offset));
            }
            UnaryOperator::Absolute => {
                self.is_from_dot = false;
                return operand.made_absolute(world);
            }
            UnaryOperator::DataSegmentEnd => self.data_segment.end(operand.address(world)),
            _ => {}
        }
        let addresses = match operator {
            UnaryOperator::Negate => operand.addresses.wrapping_neg(),
            UnaryOperator::DataSegmentEnd => operand.addresses,
            _ => 0,
        };
        let base = if operator == UnaryOperator::Log2Ceil { Base::Number } else { operand.base };
        Value { offset: operator.apply(operand.offset), base, addresses }
    }

    fn binary(
        &mut self,
        world: &dyn World,
        context: Context,
        operator: BinaryOperator,
        mut operands: [Value; 2],
    ) -> Result<Value, Fault> {
        use BinaryOperator::*;
        let [left, right] = operands.map(|operand| operand.base);
        if left != right && left != Base::Number && right != Base::Number {
            self.is_from_dot = false;
            operands = operands.map(|operand| operand.made_absolute(world));
        }
        let [left, right] = operands;
        let offset = match operator {
            DataSegmentAlign => {
                let start = self.data_segment.align(context.dot, left.offset, right.offset);
                return Ok(self.like_dot(world, context, start));
            }
            DataSegmentRelroEnd => self.data_segment.end_relro(right.offset, left.offset),
            _ => operator.apply(left.offset, right.offset).ok_or(Fault::DivisionByZero)?,
        };
        let shared = if left.base == Base::Number { right.base } else { left.base };
        let base = match operator {
            Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual | And | Or => Base::Number,
            Min | Max | Align | DataSegmentRelroEnd => shared,
            _ if left.base == right.base => self.literal(context, 0).base,
            _ => shared,
        };
        let addresses = match operator {
            Add => left.addresses.wrapping_add(right.addresses),
            Subtract => left.addresses.wrapping_sub(right.addresses),
            Min | Max if offset == left.offset => left.addresses,
            Min | Max | DataSegmentRelroEnd => right.addresses,
            Align => left.addresses,
            _ => 0,
        };
        Ok(Value { offset, base, addresses })
    }
}
