//! Symbols that the linker defines: its own, if they are referred to and no object has them, and those of
//! `--defsym` and of assignments in scripts.

use super::bids::{Bids, Class, Remark};
use super::{Binding, Nodes, Traits};
use crate::classify::{Destination, Sections, Standard};
use crate::context::Link;
use crate::diagnostic::{Diagnostic, Problem, Result, text};
use crate::ids::{Map, NameId, Set};
use crate::resolve::Resolved;

#[derive(Clone, Copy)]
pub struct Provision {
    pub value: Provided,
    pub binding: Binding,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provided {
    FileHeader,
    Start(Destination),
    End(Destination),
    CodeEnd,
    DataEnd,
    ImageEnd,
    /// What offsets in this module's thread-local variables count from.
    TlsModuleBase,
    /// One end of the table of emulated thread-local variables.
    EmulatedTls {
        is_end: bool,
    },
    /// The result of the script assignment with this index.
    Assignment(usize),
}

pub fn find<'a>(
    link: &Link,
    resolved: &Resolved<'a>,
    sections: &Sections,
    bids: &Bids<'a>,
    nodes: Nodes,
) -> Result<Map<NameId, Provision>> {
    let mut finder = Finder { resolved, bids, found: Map::default() };
    // Only the final link knows where the parts of the image start and end.
    if link.options.is_partial() {
        finder.assign(link, sections)?;
        return Ok(finder.found);
    }
    for (name, value, remark) in standard_symbols(link, resolved) {
        let kind = if value == Provided::TlsModuleBase { Traits::THREAD_LOCAL } else { Traits::empty() };
        finder.offer(name.as_bytes(), value, Binding { node: Nodes::NONE, traits: kind }, remark);
    }
    let mut offered = Set::default();
    for &(destination, _) in
        sections.findings.enumerable.iter().filter(|(destination, _)| offered.insert(*destination))
    {
        let node =
            if link.options.layout.start_stop_gc { Nodes::NONE } else { nodes.enumeration(destination) };
        for (prefix, value) in
            [("__start_", Provided::Start(destination)), ("__stop_", Provided::End(destination))]
        {
            let name = [prefix.as_bytes(), sections.output_name(destination)].concat();
            finder.offer(&name, value, Binding { node, traits: Traits::empty() }, Remark::PROTECTED);
        }
    }
    // Input sections of this name come first.
    for (name, is_end) in [(&b"__start_emutls_vars"[..], false), (b"__stop_emutls_vars", true)] {
        if resolved.find(name).is_some_and(|name| !finder.found.contains_key(&name)) {
            let binding = Binding { node: Nodes::NONE, traits: Traits::empty() };
            finder.offer(name, Provided::EmulatedTls { is_end }, binding, Remark::HIDDEN);
        }
    }
    finder.assign(link, sections)?;
    Ok(finder.found)
}

fn standard_symbols(link: &Link, resolved: &Resolved) -> Vec<(&'static str, Provided, Remark)> {
    let start = |section: Standard| Provided::Start(section.into());
    let end = |section: Standard| Provided::End(section.into());
    let (hidden, visible) = (Remark::HIDDEN, Remark::empty());
    let mut symbols = vec![
        ("__ehdr_start", Provided::FileHeader, hidden),
        ("_GLOBAL_OFFSET_TABLE_", start(Standard::GotPlt), hidden),
        ("_TLS_MODULE_BASE_", Provided::TlsModuleBase, hidden),
        ("__preinit_array_start", start(Standard::PreinitArray), hidden),
        ("__preinit_array_end", end(Standard::PreinitArray), hidden),
        ("__init_array_start", start(Standard::InitArray), hidden),
        ("__init_array_end", end(Standard::InitArray), hidden),
        ("__fini_array_start", start(Standard::FiniArray), hidden),
        ("__fini_array_end", end(Standard::FiniArray), hidden),
        ("__bss_start", start(Standard::Bss), visible),
    ];
    symbols.extend(["etext", "_etext", "__etext"].map(|name| (name, Provided::CodeEnd, visible)));
    symbols.extend(["edata", "_edata"].map(|name| (name, Provided::DataEnd, visible)));
    symbols.extend(["end", "_end"].map(|name| (name, Provided::ImageEnd, visible)));
    if !link.is_shared() {
        symbols.push(("__executable_start", Provided::FileHeader, visible));
        symbols.push(("__tdata_start", start(Standard::ThreadData), hidden));
        // A static program applies its own IRELATIVE relocations. With a dynamic section, that is done for it.
        let format = resolved.target.format;
        let table = Standard::plt_relocations(format);
        let names = if format.has_addends {
            ["__rela_iplt_start", "__rela_iplt_end"]
        } else {
            ["__rel_iplt_start", "__rel_iplt_end"]
        };
        symbols.push((names[0], if resolved.is_dynamic { end(table) } else { start(table) }, hidden));
        symbols.push((names[1], end(table), hidden));
    }
    if resolved.is_dynamic {
        symbols.push(("_DYNAMIC", start(Standard::Dynamic), hidden));
    }
    if link.options.eh_frame_hdr {
        symbols.push(("__GNU_EH_FRAME_HDR", start(Standard::FrameIndex), hidden));
    }
    symbols
}

struct Finder<'r, 'a> {
    resolved: &'r Resolved<'a>,
    bids: &'r Bids<'a>,
    found: Map<NameId, Provision>,
}

impl Finder<'_, '_> {
    fn offer(&mut self, name: &[u8], value: Provided, binding: Binding, remark: Remark) {
        if let Some(name) = self.resolved.find(name).filter(|&name| self.is_wanted(name)) {
            self.define(name, value, binding, remark);
        }
    }

    fn is_wanted(&self, name: NameId) -> bool {
        match self.bids.winner(name).class() {
            Class::Absent => {
                self.resolved.is_known_to_libraries(name) && self.resolved.import(name).is_none()
            }
            class => class <= Class::Reference,
        }
    }

    fn define(&mut self, name: NameId, value: Provided, mut binding: Binding, remark: Remark) {
        binding.traits |= Traits::PROVIDED;
        self.bids.remark(name, remark | Remark::PROVIDED);
        self.found.insert(name, Provision { value, binding });
    }

    /// An assignment that is a symbol plus a constant lies in that symbol's section. Any other is absolute.
    fn assign(&mut self, link: &Link, sections: &Sections) -> Result<()> {
        let assignments = &self.resolved.directives.assignments;
        let mut made = Vec::new();
        for (index, assignment) in assignments.iter().enumerate() {
            if assignment.value.is_conditional_on_symbols() {
                let name = link.display(&assignment.name);
                return Err(Problem::Unsupported(format!(
                    "DEFINED, or ?: with symbols, in the definition of {name}"
                ))
                .into());
            }
            let name = self.resolved.find(&assignment.name);
            if let Some(name) = name.filter(|&name| !assignment.provide || self.is_wanted(name)) {
                let remark = if assignment.hidden { Remark::HIDDEN } else { Remark::empty() };
                let binding = Binding { node: Nodes::NONE, traits: Traits::ABSOLUTE };
                self.define(name, Provided::Assignment(index), binding, remark);
                made.push((name, &assignment.value));
            }
        }
        for (name, expression) in made {
            for used in expression.symbols().into_iter().filter_map(|used| self.resolved.find(used)) {
                if self.is_wanted(used) && !self.found.contains_key(&used) {
                    let assigned = link.display(self.resolved.name(name));
                    let problem = Diagnostic::from(self.resolved.undefined_symbol(link, used));
                    return Err(problem.with_note(format!("used in the definition of {assigned}")).into());
                }
            }
            let binding = self.binding_of_base(name, sections)?;
            self.define(name, self.found[&name].value, binding, Remark::empty());
        }
        Ok(())
    }

    fn binding_of_base(&self, mut name: NameId, sections: &Sections) -> Result<Binding> {
        let assignments = &self.resolved.directives.assignments;
        for _ in 0..=assignments.len() {
            let base = match self.found.get(&name) {
                Some(Provision { value: Provided::Assignment(index), .. }) => {
                    assignments[*index].value.base_symbol()
                }
                Some(provision) => return Ok(provision.binding),
                None if self.bids.winner(name).class() == Class::Common => {
                    return Ok(Binding { node: Nodes::NONE, traits: Traits::empty() });
                }
                None => {
                    let owner = self.bids.winner(name).symbol();
                    let object = self.resolved.object(owner.object);
                    return Binding::of_definition(
                        object,
                        sections,
                        owner.index,
                        &self.resolved.symbol(owner),
                    )
                    .map_err(|cause| object.file.malformed(cause));
                }
            };
            match base.and_then(|base| self.resolved.find(base)) {
                Some(base) => name = base,
                None => return Ok(Binding { node: Nodes::NONE, traits: Traits::ABSOLUTE }),
            }
        }
        Err(Problem::Conflict(format!("{} is defined in terms of itself", text(self.resolved.name(name))))
            .into())
    }
}
