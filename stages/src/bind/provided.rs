//! The linker's own symbols, which it defines if they are referred to and no object has them.

use super::assigned::ScriptSymbols;
use super::bids::{Bids, Class, Remark};
use super::commons::Commons;
use super::{Binding, Nodes, Traits};
use crate::classify::{Destination, Sections, Standard};
use crate::context::Link;
use crate::diagnostic::Result;
use crate::ids::{Map, NameId, Set};
use crate::options::Visibility;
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
    /// The middle of the target's window of data.
    Window,
    /// At this offset among the functions that the target supplies.
    Routine(u64),
    /// What offsets in this module's thread-local variables count from.
    TlsModuleBase,
    /// One end of the table of emulated thread-local variables.
    EmulatedTls {
        is_end: bool,
    },
    /// The result of the script assignment with this index, and its type.
    Assignment {
        index: usize,
        kind: u8,
    },
}

pub fn find<'a>(
    link: &Link,
    resolved: &Resolved<'a>,
    sections: &Sections,
    bids: &Bids<'a>,
    commons: &Commons,
    nodes: Nodes,
) -> Result<(Map<NameId, Provision>, ScriptSymbols)> {
    let mut finder = Finder { resolved, bids, found: Map::default() };
    // Only the final link knows where the parts of the image start and end.
    if !link.options.is_partial() {
        offer_all(&mut finder, link, sections, nodes);
    }
    let script = finder.assign(link, sections, commons, nodes)?;
    Ok((finder.found, script))
}

fn offer_all(finder: &mut Finder, link: &Link, sections: &Sections, nodes: Nodes) {
    let resolved = finder.resolved;
    for (name, value, remark) in standard_symbols(link, resolved) {
        let kind = if value == Provided::TlsModuleBase { Traits::THREAD_LOCAL } else { Traits::empty() };
        finder.offer(name.as_bytes(), value, Binding { node: Nodes::NONE, traits: kind }, remark);
    }
    // It tells `__cxa_atexit` which module a destructor belongs to, and any address in the module will do. The
    // compiler's start files define it, so code that is linked without them, and asks only weakly, expects a null.
    let is_needed = |name| finder.bids.remarks(name).contains(Remark::STRONG_REFERENCE);
    if resolved.find(b"__dso_handle").is_some_and(is_needed) {
        let binding = Binding { node: Nodes::NONE, traits: Traits::empty() };
        finder.offer(b"__dso_handle", Provided::FileHeader, binding, Remark::HIDDEN);
    }
    for (name, offset) in resolved.target.customs.routines.map(|make| make().names).unwrap_or_default() {
        let binding = Binding { node: Nodes::NONE, traits: Traits::empty() };
        finder.offer(name.as_bytes(), Provided::Routine(offset), binding, Remark::HIDDEN);
    }
    let visibility = match link.options.symbols.start_stop_visibility {
        Visibility::Default => Remark::empty(),
        Visibility::Protected => Remark::PROTECTED,
        Visibility::Hidden => Remark::HIDDEN,
    };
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
            finder.offer(&name, value, Binding { node, traits: Traits::empty() }, visibility);
        }
    }
    // Input sections of this name come first.
    for (name, is_end) in [(&b"__start_emutls_vars"[..], false), (b"__stop_emutls_vars", true)] {
        if resolved.find(name).is_some_and(|name| !finder.found.contains_key(&name)) {
            let binding = Binding { node: Nodes::NONE, traits: Traits::empty() };
            finder.offer(name, Provided::EmulatedTls { is_end }, binding, Remark::HIDDEN);
        }
    }
}

pub fn is_section_bound(name: &[u8]) -> bool {
    name.starts_with(b"__start_") || name.starts_with(b"__stop_")
}

fn standard_symbols(link: &Link, resolved: &Resolved) -> Vec<(&'static str, Provided, Remark)> {
    let start = |section: Standard| Provided::Start(section.into());
    let end = |section: Standard| Provided::End(section.into());
    let (hidden, visible) = (Remark::HIDDEN, Remark::empty());
    let mut symbols = vec![
        ("__ehdr_start", Provided::FileHeader, hidden),
        ("_GLOBAL_OFFSET_TABLE_", start(resolved.target.got_base_section()), hidden),
        ("_TLS_MODULE_BASE_", Provided::TlsModuleBase, hidden),
    ];
    if resolved.is_dynamic {
        symbols.push(("_DYNAMIC", start(Standard::Dynamic), hidden));
    }
    if link.options.eh_frame_hdr {
        symbols.push(("__GNU_EH_FRAME_HDR", start(Standard::FrameIndex), hidden));
    }
    let window = resolved.target.window;
    symbols.extend(
        window
            .filter(|window| window.is_in_libraries)
            .map(|window| (window.symbol, Provided::Window, hidden)),
    );
    // The rest are the business of the script, if there is one.
    if resolved.directives.script.lays_out {
        return symbols;
    }
    let of_program = window.filter(|window| !window.is_in_libraries && !link.is_shared());
    symbols.extend(of_program.map(|window| (window.symbol, Provided::Window, visible)));
    let customs = &resolved.target.customs;
    if customs.has_unwind_index {
        symbols.push(("__exidx_start", start(Standard::UnwindIndex), hidden));
        symbols.push(("__exidx_end", end(Standard::UnwindIndex), hidden));
    }
    for (names, value) in customs.bss_names.into_iter().zip([start(Standard::Bss), Provided::ImageEnd]) {
        symbols.extend(names.iter().map(|&name| (name, value, visible)));
    }
    symbols.extend([
        ("__preinit_array_start", start(Standard::PreinitArray), hidden),
        ("__preinit_array_end", end(Standard::PreinitArray), hidden),
        ("__init_array_start", start(Standard::InitArray), hidden),
        ("__init_array_end", end(Standard::InitArray), hidden),
        ("__fini_array_start", start(Standard::FiniArray), hidden),
        ("__fini_array_end", end(Standard::FiniArray), hidden),
        (
            "__bss_start",
            start(window.and_then(|window| (window.place_of)(b".sbss")).unwrap_or(Standard::Bss)),
            visible,
        ),
    ]);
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
    symbols
}

pub(super) struct Finder<'r, 'a> {
    pub resolved: &'r Resolved<'a>,
    pub bids: &'r Bids<'a>,
    pub found: Map<NameId, Provision>,
}

impl Finder<'_, '_> {
    fn offer(&mut self, name: &[u8], value: Provided, binding: Binding, remark: Remark) {
        if let Some(name) = self.resolved.find(name).filter(|&name| self.is_wanted(name)) {
            self.define(name, value, binding, remark);
        }
    }

    /// A library that has sections `X` keeps its own `__start_X` to itself, so one that has none needs ours.
    fn is_left_to_library(&self, name: NameId) -> bool {
        self.resolved.import(name).is_some() && !is_section_bound(self.resolved.name(name))
    }

    pub fn is_wanted(&self, name: NameId) -> bool {
        match self.bids.winner(name).class() {
            Class::Absent => {
                self.resolved.is_known_to_libraries(name, crate::elf::STT_NOTYPE)
                    && !self.is_left_to_library(name)
            }
            class => class <= Class::Reference,
        }
    }

    pub fn define(&mut self, name: NameId, value: Provided, mut binding: Binding, remark: Remark) {
        binding.traits |= Traits::PROVIDED;
        self.bids.remark(name, remark | Remark::PROVIDED);
        self.found.insert(name, Provision { value, binding });
    }
}
