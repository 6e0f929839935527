//! Finds the patterns that match a name without trying each of them.
//!
//! Exact names are hashed. Each glob is filed in a trie under one of its literal fragments, and is tried
//! only on names that contain that fragment.

use std::cmp::Reverse;
use std::collections::HashMap;

use ahash::RandomState;

use super::Name;
use super::glob::{Fragment, Glob};
use super::pattern::Pattern;
use crate::demangle::try_demangle;

/// Up to this many globs may share a prefix before a rarer fragment is worth a scan of the whole name.
const FEW_GLOBS: usize = 8;

/// Patterns, known by their position in the list that the index was built from.
pub struct PatternIndex {
    plain: Table,
    cxx: Option<Table>,
}

impl PatternIndex {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> Self {
        let (cxx, plain): (Vec<_>, Vec<_>) = patterns.enumerate().partition(|(_, pattern)| pattern.cxx);
        Self { plain: Table::new(&plain), cxx: (!cxx.is_empty()).then(|| Table::new(&cxx)) }
    }

    /// Calls `found` with the position of each pattern that matches, in no particular order.
    pub fn for_each_match(&self, name: &[u8], mut found: impl FnMut(usize)) {
        self.plain.for_each_match(name, &mut found);
        if let Some(cxx) = &self.cxx {
            cxx.for_each_match(try_demangle(name).as_ref().map_or(name, String::as_bytes), &mut found);
        }
    }
}

struct Table {
    /// The first pattern for each exact name, and any that repeat it.
    exact: HashMap<Name, (usize, Vec<usize>), RandomState>,
    globs: Vec<(usize, Glob)>,
    by_prefix: Trie,
    by_inner_fragment: Trie,
}

impl Table {
    fn new(patterns: &[(usize, &Pattern)]) -> Self {
        let mut exact = HashMap::with_capacity_and_hasher(patterns.len(), fixed_hasher());
        let mut globs = Vec::new();
        for &(position, pattern) in patterns {
            if pattern.literal {
                exact
                    .entry(pattern.text.clone())
                    .and_modify(|(_, repeats): &mut (_, Vec<_>)| repeats.push(position))
                    .or_insert((position, Vec::new()));
            } else {
                globs.push((position, Glob::new(&pattern.text)));
            }
        }

        let mut uses = HashMap::with_hasher(fixed_hasher());
        for fragment in globs.iter().flat_map(|(_, glob)| glob.fragments()) {
            *uses.entry(fragment).or_insert(0) += 1;
        }
        let (mut by_prefix, mut by_inner_fragment) = (Trie::new(), Trie::new());
        for (index, (_, glob)) in globs.iter().enumerate() {
            let rarest = glob.fragments().min_by_key(|fragment| {
                (FEW_GLOBS.max(uses[fragment]), !fragment.at_start, Reverse(fragment.bytes.len()))
            });
            let key = rarest.unwrap_or(Fragment { bytes: b"", at_start: true });
            if key.at_start { &mut by_prefix } else { &mut by_inner_fragment }.insert(key.bytes, index);
        }
        Self { exact, globs, by_prefix, by_inner_fragment }
    }

    fn for_each_match(&self, name: &[u8], found: &mut impl FnMut(usize)) {
        if let Some((first, repeats)) = self.exact.get(name) {
            found(*first);
            repeats.iter().copied().for_each(&mut *found);
        }
        let mut try_glob = |index: usize| {
            let (position, glob) = &self.globs[index];
            if glob.matches(name) {
                found(*position);
            }
        };
        self.by_prefix.values_along(name).for_each(&mut try_glob);
        if !self.by_inner_fragment.is_empty() {
            let mut candidates: Vec<_> = (0..name.len())
                .flat_map(|start| self.by_inner_fragment.values_along(&name[start..]))
                .collect();
            candidates.sort_unstable();
            candidates.dedup();
            candidates.into_iter().for_each(try_glob);
        }
    }
}

/// Fixed seeds spare a small link the system call for random ones.
pub fn fixed_hasher() -> RandomState {
    RandomState::with_seeds(1, 2, 3, 4)
}

/// Node 0 is the root.
struct Trie(Vec<TrieNode>);

#[derive(Default)]
struct TrieNode {
    /// Sorted by byte.
    children: Vec<(u8, usize)>,
    values: Vec<usize>,
}

impl TrieNode {
    fn slot(&self, byte: u8) -> Result<usize, usize> {
        self.children.binary_search_by_key(&byte, |&(label, _)| label)
    }
}

impl Trie {
    fn new() -> Self {
        Self(vec![TrieNode::default()])
    }

    fn is_empty(&self) -> bool {
        self.0.len() == 1 && self.0[0].values.is_empty()
    }

    fn insert(&mut self, key: &[u8], value: usize) {
        let mut node = 0;
        for &byte in key {
            node = match self.0[node].slot(byte) {
                Ok(slot) => self.0[node].children[slot].1,
                Err(slot) => {
                    let child = self.0.len();
                    self.0.push(TrieNode::default());
                    self.0[node].children.insert(slot, (byte, child));
                    child
                }
            };
        }
        self.0[node].values.push(value);
    }

    /// The values of every key that `text` starts with.
    fn values_along(&self, text: &[u8]) -> impl Iterator<Item = usize> {
        let mut bytes = text.iter();
        std::iter::successors(self.0.first(), move |node| {
            Some(&self.0[node.children[node.slot(*bytes.next()?).ok()?].1])
        })
        .flat_map(|node| node.values.iter().copied())
    }
}
