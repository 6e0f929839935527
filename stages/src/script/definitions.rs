//! Which assignments define a symbol, and which of them each use of the symbol means.

use super::{Name, Script};
use crate::ids::{Map, Set};

#[derive(Default)]
pub struct Definitions {
    /// The assignments that are carried out, in order.
    by_name: Map<Name, Vec<usize>>,
    /// By assignment. False for a `PROVIDE` that nothing needs, and inside a section that is not made.
    pub is_made: Vec<bool>,
    /// The assignments to symbols, each after those whose values it reads.
    pub order: Vec<usize>,
    /// The names that are read or tested by expressions that are evaluated, each once.
    pub uses: Vec<Name>,
}

/// What the inputs say about a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interest {
    None,
    Referenced,
    Defined,
}

impl Definitions {
    /// `exists` tells the output sections that are made from those that are discarded or fail their constraint.
    pub fn new(
        script: &Script,
        exists: impl Fn(usize) -> bool,
        interest: impl Fn(&[u8]) -> Interest,
    ) -> Self {
        let assignments = &script.assignments;
        let is_reached = |index: usize| assignments[index].section.is_none_or(&exists);
        let mut is_made: Vec<bool> =
            (0..assignments.len()).map(|index| is_reached(index) && !assignments[index].provide).collect();
        let named = || {
            (0..assignments.len())
                .filter(|&index| is_reached(index))
                .filter_map(|index| Some((assignments[index].symbol()?, index)))
        };

        // Only the first assignment to a name can be a `PROVIDE` that counts. Once it does, so do its uses.
        let mut first: Map<&[u8], usize> = named().rev().collect();
        first.retain(|name, index| !is_made[*index] && interest(name) != Interest::Defined);
        let mut formulas: Vec<_> = script.certain_formulas().collect();
        let mut wanted: Vec<&[u8]> =
            formulas.iter().flat_map(|formula| formula.expression.symbols()).collect();
        wanted.extend(
            script.provisions().map(|(name, _)| name).filter(|name| interest(name) == Interest::Referenced),
        );
        while let Some(name) = wanted.pop() {
            if let Some(index) = first.remove(name) {
                is_made[index] = true;
                formulas.push(&assignments[index].value);
                wanted.extend(assignments[index].value.expression.symbols());
            }
        }

        let mut by_name: Map<Name, Vec<usize>> = Map::default();
        for (name, index) in named().filter(|&(_, index)| is_made[index]) {
            by_name.entry(name.to_vec()).or_default().push(index);
        }
        let mut seen = Set::default();
        let uses = formulas
            .iter()
            .flat_map(|it| [it.expression.symbols(), it.expression.tested_symbols()])
            .flatten();
        let uses = uses.filter(|name| seen.insert(*name)).map(<[u8]>::to_vec).collect();
        let mut definitions = Self { by_name, is_made, order: Vec::new(), uses };
        definitions.sort(script);
        definitions
    }

    /// A depth-first walk with a stack of its own, since a chain of assignments can be of any length.
    fn sort(&mut self, script: &Script) {
        let assignments = &script.assignments;
        let roots = (0..assignments.len())
            .filter(|&index| self.is_made[index] && assignments[index].symbol().is_some());
        let mut stack: Vec<(usize, bool)> = roots.rev().map(|index| (index, false)).collect();
        let mut is_entered = vec![false; assignments.len()];
        while let Some((index, is_leaving)) = stack.pop() {
            if is_leaving {
                self.order.push(index);
            } else if !std::mem::replace(&mut is_entered[index], true) {
                stack.push((index, true));
                let used = assignments[index].value.expression.symbols();
                stack.extend(
                    used.into_iter().filter_map(|name| self.meant(name, index)).map(|used| (used, false)),
                );
            }
        }
    }

    /// The assignment that `name` means to an expression that is evaluated before assignment `next` is done:
    /// the latest so far, or else the last of all.
    pub fn meant(&self, name: &[u8], next: usize) -> Option<usize> {
        self.latest(name, next).or(self.last(name))
    }

    pub fn latest(&self, name: &[u8], next: usize) -> Option<usize> {
        let indexes = self.by_name.get(name)?;
        indexes[..indexes.partition_point(|&index| index < next)].last().copied()
    }

    /// The assignment that gives a symbol its final value.
    pub fn last(&self, name: &[u8]) -> Option<usize> {
        self.by_name.get(name)?.last().copied()
    }
}
