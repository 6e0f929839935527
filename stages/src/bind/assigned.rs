//! The symbols that scripts and `--defsym` assign to, and the symbols that their expressions use.
//!
//! Their values have to wait for layout. The relocation scan cannot, and needs to know which of them are
//! absolute, so the assignments are first evaluated with made-up addresses.

use super::bids::{Class, Remark};
use super::commons::Commons;
use super::provided::{Finder, Provided, Provision};
use super::{Binding, Nodes, Traits};
use crate::classify::Sections;
use crate::context::Link;
use crate::diagnostic::Result;
use crate::elf::{self, object::Home};
use crate::ids::{Map, NameId, SectionId, Set, SymbolId};
use crate::options::Name;
use crate::script::{Definitions, Guess, Interest, Value};

#[derive(Default)]
pub struct ScriptSymbols {
    pub definitions: Definitions,
    /// What the names in expressions mean apart from the script's own assignments. Absent if nothing.
    pub meanings: Map<Name, Meaning>,
    /// Those of them that are Thumb functions. An expression sees the address without the bit that says so.
    pub with_state_bit: Set<Name>,
    /// The names that expressions use, whose definitions must survive garbage collection and the compiler. Each
    /// comes with its node, which an assignment to the same name may have hidden.
    pub used: Vec<(NameId, u32)>,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Absolute(u64),
    InSection(SectionId, u64),
    /// The common symbol with this number.
    Common(usize),
    Provided(Provided),
    Imported,
}

/// A meaning, with what an alias takes over from it.
#[derive(Clone, Copy)]
struct Original {
    meaning: Meaning,
    binding: Binding,
    kind: u8,
    has_state_bit: bool,
}

impl Original {
    fn new(meaning: Meaning, binding: Binding, kind: u8) -> Self {
        Self { meaning, binding, kind, has_state_bit: false }
    }
}

impl Finder<'_, '_> {
    pub(super) fn assign(
        &mut self,
        link: &Link,
        sections: &Sections,
        commons: &Commons,
        nodes: Nodes,
    ) -> Result<ScriptSymbols> {
        let (resolved, routes) = (self.resolved, sections.routes.as_ref());
        let script = &resolved.directives.script;
        if script.assignments.is_empty() && !script.lays_out {
            return Ok(ScriptSymbols::default());
        }
        let exists = |section: usize| routes.is_none_or(|routes| routes.outlets[section].exists());
        let definitions = Definitions::new(script, exists, |name| match resolved.find(name) {
            Some(name) if self.bids.winner(name).class() > Class::Reference => Interest::Defined,
            Some(name) if self.is_wanted(name) => Interest::Referenced,
            _ => Interest::None,
        });

        let (mut originals, mut used) = (Map::default(), Vec::new());
        for text in &definitions.uses {
            let Some(name) = resolved.find(&wrapped(link, text)) else { continue };
            let original = self.original(name, sections, commons, nodes)?;
            used.push((name, original.map_or(Nodes::NONE, |original| original.binding.node)));
            originals.extend(original.map(|original| (&text[..], original)));
        }
        let symbol = |name: &[u8]| {
            Some(match originals.get(name)?.meaning {
                Meaning::Absolute(value) => Value::absolute(value),
                Meaning::InSection(section, offset) => {
                    let destination = sections.get(section).destination;
                    let outlet = routes.and_then(|routes| routes.outlet(destination));
                    Value::in_section(
                        outlet.unwrap_or(script.sections.len() + destination.output().index()),
                        offset,
                    )
                }
                _ => Value::in_section(script.sections.len(), 0),
            })
        };
        let pages = link.options.layout.page_sizes(resolved.target.page_size);
        let guessed = Guess { script, pages, symbol: &symbol }.evaluate_all(&definitions).assigned;

        for (index, assignment) in script.assignments.iter().enumerate() {
            let name = assignment
                .symbol()
                .filter(|_| definitions.is_made[index])
                .and_then(|name| resolved.find(key_of(name)));
            let Some(name) = name else { continue };
            let alias = guessed[index].and_then(|assigned| originals.get(assigned.alias?));
            // A reference to `__start_X` keeps the sections `X`, whoever defines it.
            let node = self.found.get(&name).map_or(Nodes::NONE, |provision| provision.binding.node);
            let inherited = alias.map_or(Traits::empty(), |alias| alias.binding.traits);
            let traits = match guessed[index].is_none_or(|assigned| assigned.moves()) {
                true => inherited & Traits::OF_ALIASES,
                false => Traits::ABSOLUTE,
            } | (inherited & Traits::OF_CALLEES);
            let kind = alias.map(|alias| alias.kind).filter(|&kind| {
                !traits.contains(Traits::ABSOLUTE) || !matches!(kind, elf::STT_TLS | elf::STT_GNU_IFUNC)
            });
            let value = Provided::Assignment { index, kind: kind.unwrap_or(elf::STT_NOTYPE) };
            self.define(
                name,
                value,
                Binding { node, traits },
                if assignment.hidden { Remark::HIDDEN } else { Remark::empty() },
            );
        }
        let meanings = originals.iter().map(|(name, original)| (name.to_vec(), original.meaning)).collect();
        let with_state_bit = originals.iter().filter(|(_, original)| original.has_state_bit);
        let with_state_bit = with_state_bit.map(|(name, _)| name.to_vec()).collect();
        Ok(ScriptSymbols { definitions, meanings, with_state_bit, used })
    }

    fn original(
        &self,
        name: NameId,
        sections: &Sections,
        commons: &Commons,
        nodes: Nodes,
    ) -> Result<Option<Original>> {
        if let Some(&Provision { value, binding }) = self.found.get(&name) {
            return Ok(Some(Original::new(Meaning::Provided(value), binding, elf::STT_NOTYPE)));
        }
        let winner = self.bids.winner(name);
        if winner.class() <= Class::Reference {
            let binding = Binding { node: Nodes::NONE, traits: Traits::empty() };
            let imported = Original::new(Meaning::Imported, binding, elf::STT_NOTYPE);
            return Ok(self.resolved.import(name).map(|_| imported));
        }
        let SymbolId { object, index } = winner.symbol();
        let (object, symbol) = (self.resolved.object(object), self.resolved.symbol(winner.symbol()));
        let kind = elf::st_type(symbol.st_info);
        if winner.class() == Class::Common {
            let binding = commons.binding(name, nodes);
            let meaning = Meaning::Common((binding.node - nodes.first_common) as usize);
            let kind = if kind == elf::STT_TLS { kind } else { elf::STT_OBJECT };
            return Ok(Some(Original::new(meaning, binding, kind)));
        }
        let malformed = |cause| object.file.malformed(cause);
        let has_state_bit = self.resolved.target.customs.has_state_bit
            && matches!(kind, elf::STT_FUNC | elf::STT_GNU_IFUNC)
            && symbol.st_value & 1 == 1;
        let value = symbol.st_value - u64::from(has_state_bit);
        let meaning = match object.file.home(index, &symbol).map_err(malformed)? {
            Home::Section(section) => Meaning::InSection(object.section(section), value),
            _ => Meaning::Absolute(value),
        };
        let binding = Binding::of_definition(object, sections, index, &symbol).map_err(malformed)?;
        Ok(Some(Original { meaning, binding, kind, has_state_bit }))
    }
}

/// `foo@@V` is the default `foo`, and goes by that name.
fn key_of(name: &[u8]) -> &[u8] {
    &name[..memchr::memmem::find(name, b"@@").unwrap_or(name.len())]
}

/// A name in an expression is a reference like any other, and `--wrap` redirects it.
fn wrapped(link: &Link, name: &[u8]) -> Name {
    let is_wrapped = |name: &[u8]| link.options.symbols.wrap.iter().any(|wrapped| wrapped == name);
    match name.strip_prefix(b"__real_") {
        _ if is_wrapped(name) => [b"__wrap_", name].concat(),
        Some(real) if is_wrapped(real) => real.to_vec(),
        _ => name.to_vec(),
    }
}
