//! Where the walk starts: the nodes that are live although no relocation refers to them.

use crate::bind::{Nodes, Symbols, Traits};
use crate::classify::Sections;
use crate::context::Cx;
use crate::ids::{NameId, ObjectId};
use crate::resolve::Resolved;

/// Why a node is a root.
#[derive(Clone, Copy)]
pub enum Root {
    /// The entry point, or a name that an option or a script asks for.
    Requested(NameId),
    /// The loader calls it, through `DT_INIT` or `DT_FINI`.
    Hook(NameId),
    /// A section that is kept for its own sake.
    Section,
    /// Another module may refer to it.
    Exported(NameId),
}

/// Returns what `keep` makes of each root. A node may be a root for several reasons.
pub fn roots<R: Send>(
    cx: &Cx,
    resolved: &Resolved,
    sections: &Sections,
    symbols: &Symbols,
    keep: impl Fn(u32, Root) -> R + Sync,
) -> impl Iterator<Item = R> {
    let (asked, expected) = match cx.options.symbols.keep_visible {
        true => (Traits::LOCALIZED, Traits::empty()),
        false => (Traits::EXPORTED, Traits::EXPORTED),
    };
    let exported = cx.for_each("find roots", symbols.globals.chunks(8), |chunks| {
        let globals = chunks.iter().copied().flatten();
        globals
            .filter(|global| global.binding.traits & asked == expected)
            .filter(|global| global.binding.node != Nodes::NONE)
            .map(|global| keep(global.binding.node, Root::Exported(global.name)))
            .collect::<Vec<_>>()
    });
    let requested = resolved.object(ObjectId(0)).mentions.iter().map(|mention| mention.name());
    let hooks = cx.options.dynamic.hooks().into_iter().filter_map(|name| symbols.defined(resolved, name));
    // Nothing defines `__start_X` in a partial link, so no edge leads from a use of it to the sections.
    let enumerable = sections.findings.enumerable.iter().take_while(|_| cx.options.is_partial());
    let enumerated = enumerable.filter(|(destination, _)| {
        let name = sections.output_name(*destination);
        [&b"__start_"[..], b"__stop_"].iter().any(|prefix| resolved.find(&[prefix, name].concat()).is_some())
    });
    let kept = sections.findings.roots.iter().chain(enumerated.map(|(_, section)| section));
    (requested.map(|name| (symbols.binding(name).node, Root::Requested(name))))
        .chain(symbols.script.used.iter().map(|&(name, node)| (node, Root::Requested(name))))
        .chain(hooks.map(|name| (symbols.binding(name).node, Root::Hook(name))))
        .filter(|&(node, _)| node != Nodes::NONE)
        .chain(kept.map(|section| (section.0, Root::Section)))
        .map(move |(node, root)| keep(node, root))
        .chain(exported.into_iter().flatten())
}
