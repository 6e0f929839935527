//! Fold: keeps one of each set of identical sections (`--icf`).
//!
//! Two sections are identical if their bytes and their unwind records are, and their relocations refer to the
//! same things or to sections that are identical in turn. Recursion makes that definition circular. So
//! sections start out together if they agree in everything else, and are parted only when there is a reason to.

mod candidates;
mod pinned;
mod refine;
mod signature;

use std::cmp::Reverse;
use std::fmt::Write;
use std::sync::Arc;

use crate::bind::Symbols;
use crate::classify::{Sections, View};
use crate::context::{Cx, Remarks};
use crate::diagnostic::Result;
use crate::ids::SectionId;
use crate::mark::Live;
use crate::merge::Merged;
use crate::resolve::Resolved;
use crate::unwind::Unwind;

#[derive(Clone, Copy)]
struct Program<'r, 'a> {
    resolved: &'r Resolved<'a>,
    sections: &'r Sections<'a>,
    symbols: &'r Symbols<'a>,
    live: &'r Live<'a>,
}

#[allow(clippy::too_many_arguments, reason = "each argument is an edge of the task graph")]
pub fn fold<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    symbols: Arc<Symbols<'a>>,
    unwind: Arc<Unwind<'a>>,
    constants: Arc<Merged<'a>>,
    mut live: Live<'a>,
    remarks: Remarks,
) -> Result<Live<'a>> {
    let program = Program { resolved: &resolved, sections: &sections, symbols: &symbols, live: &live };
    let pinned = pinned::find(cx, program, &remarks)?;
    let candidates = candidates::find(cx, program, &pinned)?;
    let (classes, edges) = signature::compare(cx, program, &unwind, &constants, &candidates)?;
    let classes = refine::refine(&classes, &edges);

    // The copy that stays has to satisfy the alignment of all, so it is the first of the most strictly aligned.
    let mut keepers = vec![(0, Reverse(SectionId(u32::MAX))); candidates.len()];
    for (&section, &class) in candidates.iter().zip(&classes) {
        let keeper = &mut keepers[class as usize];
        *keeper = (sections.get(section).alignment_log2, Reverse(section)).max(*keeper);
    }
    let pairs =
        candidates.iter().zip(classes).map(|(&section, class)| (section, keepers[class as usize].1.0));
    live.fold(pairs.filter(|(section, keeper)| section != keeper).collect(), symbols.nodes);
    Ok(live)
}

/// `--print-icf-sections`, in lld's words.
pub fn list_folded<'a>(
    _: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    live: Arc<Live<'a>>,
) -> Result<String> {
    let place = |section| sections.view(&resolved, section).place(None);
    let (mut pairs, mut lines) = (live.folded.clone(), String::new());
    pairs.sort_by_key(|&(_, keeper)| keeper);
    for class in pairs.chunk_by(|a, b| a.1 == b.1) {
        let _ = writeln!(lines, "selected section {}", place(class[0].1));
        for &(section, _) in class {
            let _ = writeln!(lines, "  removing identical section {}", place(section));
        }
    }
    Ok(lines)
}

impl<'r, 'a> Program<'r, 'a> {
    #[inline]
    fn view(&self, section: SectionId) -> View<'r, 'a> {
        self.sections.view(self.resolved, section)
    }
}
