//! Guesses which archive members the link will take, and reads them in parallel.
//!
//! The guess is a walk over a graph whose nodes are files: a reference leads to the first member on the
//! command line that defines the name. A wrong guess costs only time.

use petgraph::visit::{GraphBase, GraphRef, IntoNeighbors, NodeIndexable};
use sluice_graphs::{AtomicBitSet, Budget, reach};

use super::{Loaded, Mention, Object, Use};
use crate::batches::Batches;
use crate::context::{Cx, Link};
use crate::diagnostic::Place;
use crate::ids::{FileId, NameId};
use crate::open::Inputs;
use crate::storage::Interner;

const BUDGET: Budget = Budget { frontier: 3, nodes: 12, edges: 600 };
const MENTIONS_PER_CHUNK: usize = 8 << 10;
/// The rank of a name that needs no archive. No member has this id.
const CERTAIN: u32 = 0;

pub fn load_likely_members<'a>(
    cx: &Cx<'_, 'a>,
    inputs: &Inputs<'a>,
    loaded: &Loaded<'a>,
    certain: &[Object<'a>],
) {
    let names = &loaded.reader.names;
    let counts = certain.iter().map(|object| (object.mentions.len(), object.mentions.len()));
    let batches = Batches::new(counts, MENTIONS_PER_CHUNK);
    let wanted_by_objects = cx.for_each("find wanted members", batches.iter(), |spans| {
        let mentions = spans.iter().map(|span| &certain[span.list].mentions[span.items.clone()]);
        mentions.flat_map(|mentions| Providers { names, mentions: mentions.iter() }).collect::<Vec<_>>()
    });
    let wanted_by_libraries = loaded.library_wants.iter().flatten().filter_map(|&name| provider(names, name));
    let roots = wanted_by_objects.into_iter().flatten().chain(wanted_by_libraries);

    let graph = FileGraph { link: cx.shared(), inputs, loaded };
    let describe = |file| {
        if let Ok(object) = loaded.object(cx.shared(), inputs, file) {
            cx.describe(|| Place::from(object.file.origin));
        }
    };
    reach(
        cx,
        "read members",
        graph,
        roots,
        &AtomicBitSet::new(inputs.files.len()),
        BUDGET,
        describe,
        |(), _, _| (),
    );
}

#[inline]
pub fn note_provider(table: &Interner, member: FileId, names: &[NameId]) {
    for name in names {
        table.claim(name.0, member.0);
    }
}

pub fn note_certain_definitions(table: &Interner, mentions: &[Mention]) {
    for mention in mentions.iter().filter(|mention| !mention.is_reference()) {
        table.claim(mention.name().0, CERTAIN);
    }
}

/// The first archive member that defines a name, unless an object outside any archive does too.
pub fn provider(names: &Interner, name: NameId) -> Option<FileId> {
    names.claimant(name.0).filter(|&rank| rank != CERTAIN).map(FileId)
}

#[derive(Clone, Copy)]
struct FileGraph<'r, 'a> {
    link: &'r Link<'a>,
    inputs: &'r Inputs<'a>,
    loaded: &'r Loaded<'a>,
}

struct Providers<'r, 'a> {
    names: &'r Interner<'a>,
    mentions: std::slice::Iter<'a, Mention>,
}

impl Iterator for Providers<'_, '_> {
    type Item = FileId;

    fn next(&mut self) -> Option<FileId> {
        let mut references = self.mentions.by_ref().filter(|mention| mention.usage() == Use::Reference);
        references.find_map(|mention| provider(self.names, mention.name()))
    }
}

impl<'r, 'a> IntoNeighbors for FileGraph<'r, 'a> {
    type Neighbors = Providers<'r, 'a>;

    fn neighbors(self, file: FileId) -> Self::Neighbors {
        let object = self.loaded.object(self.link, self.inputs, file);
        let mentions = object.as_ref().map_or(&[][..], |object| object.mentions);
        Providers { names: &self.loaded.reader.names, mentions: mentions.iter() }
    }
}

impl GraphBase for FileGraph<'_, '_> {
    type NodeId = FileId;
    type EdgeId = (FileId, FileId);
}

impl GraphRef for FileGraph<'_, '_> {}

impl NodeIndexable for FileGraph<'_, '_> {
    fn node_bound(&self) -> usize {
        self.inputs.files.len()
    }

    fn to_index(&self, file: FileId) -> usize {
        file.index()
    }

    fn from_index(&self, index: usize) -> FileId {
        FileId(index as u32)
    }
}
