//! Evaluates assignments before there is a layout, with made-up addresses.
//!
//! That is enough to learn a constant, whether a symbol moves with the load address, and what it is an alias of.

use super::{Constant, Context, Definitions, Evaluator, Fault, Script, SectionProperty, Value, World};

pub struct Guess<'r> {
    pub script: &'r Script,
    /// The largest page size, and the common one.
    pub pages: (u64, u64),
    /// What the inputs define. Sections are numbered as in the script, and any others after those.
    pub symbol: &'r dyn Fn(&[u8]) -> Option<Value>,
}

impl<'r> Guess<'r> {
    /// An assignment that fails is left without a value. Layout reports it.
    pub fn evaluate_all(&self, definitions: &'r Definitions) -> Evaluator<'r> {
        let mut evaluator = Evaluator::new(self.script, definitions);
        for &next in &definitions.order {
            let section = self.script.assignments[next].section;
            let dot = self.of_section(section.unwrap_or(0), SectionProperty::Address) + 16;
            let _ = evaluator.assign(self, Context { dot, section, next });
        }
        evaluator
    }
}

impl World for Guess<'_> {
    fn symbol(&self, name: &[u8]) -> Result<Value, Fault> {
        (self.symbol)(name).ok_or_else(|| Fault::Undefined(name.to_vec()))
    }

    fn is_defined(&self, name: &[u8]) -> bool {
        (self.symbol)(name).is_some()
    }

    fn find_section(&self, name: &[u8]) -> Option<usize> {
        Some(self.script.sections_named(name).first().copied().unwrap_or(u32::MAX as usize))
    }

    fn of_section(&self, section: usize, property: SectionProperty) -> u64 {
        match property {
            SectionProperty::Address | SectionProperty::LoadAddress => (section as u64 + 1) << 20,
            SectionProperty::Size | SectionProperty::Alignment => 16,
        }
    }

    fn constant(&self, constant: Constant) -> u64 {
        if constant == Constant::CommonPageSize { self.pages.1 } else { self.pages.0 }
    }

    fn segment_start(&self, _: &[u8]) -> Option<u64> {
        None
    }
}
