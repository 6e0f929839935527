//! Decides which pattern of a version script or dynamic list claims a symbol.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::pattern::Pattern;
use super::pattern_index::{PatternIndex, fixed_hasher};
use super::version::VersionNode;

pub struct VersionMatcher {
    index: PatternIndex,
    /// One for each pattern in `index`.
    rules: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Local,
    /// Exported, in the node with this index.
    Global(usize),
}

impl VersionMatcher {
    pub fn new(nodes: &[VersionNode]) -> Result<Self, String> {
        check_names(nodes)?;
        check_contradictions(nodes)?;
        let patterns = || {
            nodes.iter().enumerate().flat_map(|(index, node)| {
                let globals = node.globals.iter().map(move |pattern| (pattern, index, true));
                globals.chain(node.locals.iter().map(move |pattern| (pattern, index, false)))
            })
        };
        Ok(Self {
            index: PatternIndex::new(patterns().map(|(pattern, ..)| pattern)),
            rules: patterns().map(|(pattern, node, global)| Rule::new(pattern, node, global)).collect(),
        })
    }

    /// The scope of a symbol that has no version of its own; `None` if no pattern matches.
    pub fn find(&self, name: &[u8]) -> Option<Scope> {
        let mut best = None;
        self.index.for_each_match(name, |position| best = best.max(Some(self.rules[position])));
        best.map(Rule::scope)
    }

    /// The scope of `name@VERSION`. Only the node of that version has a say, and there any global pattern
    /// beats any local one, even an exact name.
    pub fn find_in(&self, node: usize, name: &[u8]) -> Option<Scope> {
        let mut scope = None;
        self.index.for_each_match(name, |position| {
            let rule = self.rules[position];
            if rule.node == node && (rule.global || scope.is_none()) {
                scope = Some(rule.scope());
            }
        });
        scope
    }
}

/// What a pattern says. Of those that match a name the greatest wins, so the order of these fields is
/// GNU ld's order of precedence: exact names, then globs, then `*`. Among exact names the first node
/// decides. Among globs global beats local, however specific, and then the last node wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rule {
    precision: Precision,
    global: bool,
    node: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precision {
    Everything,
    Glob,
    Exact { node: Reverse<usize> },
}

impl Rule {
    fn new(pattern: &Pattern, node: usize, global: bool) -> Self {
        let precision = match (pattern.literal, &pattern.text[..]) {
            (true, _) => Precision::Exact { node: Reverse(node) },
            (false, b"*") => Precision::Everything,
            (false, _) => Precision::Glob,
        };
        Self { precision, global, node }
    }

    fn scope(self) -> Scope {
        if self.global { Scope::Global(self.node) } else { Scope::Local }
    }
}

fn check_names(nodes: &[VersionNode]) -> Result<(), String> {
    let mut defined = HashSet::with_hasher(fixed_hasher());
    for node in nodes {
        if let Some(parent) = node.parents.iter().find(|parent| !defined.contains(parent)) {
            let parent = String::from_utf8_lossy(parent);
            return Err(format!("version `{parent}` is not defined before the version that depends on it"));
        }
        match &node.name {
            None if nodes.len() > 1 => {
                return Err("an anonymous version cannot be combined with other versions".to_owned());
            }
            Some(name) if !defined.insert(name) => {
                return Err(format!("version `{}` is defined twice", String::from_utf8_lossy(name)));
            }
            _ => {}
        }
    }
    Ok(())
}

/// One pattern may be both global and local within a node, but not across two.
fn check_contradictions(nodes: &[VersionNode]) -> Result<(), String> {
    let mut globals = HashSet::with_hasher(fixed_hasher());
    let mut locals = HashSet::with_hasher(fixed_hasher());
    for (previous, node) in nodes.iter().zip(nodes.iter().skip(1)) {
        globals.extend(&previous.globals);
        locals.extend(&previous.locals);
        let was_local = node.globals.iter().find(|pattern| locals.contains(pattern));
        if let Some(pattern) =
            was_local.or_else(|| node.locals.iter().find(|pattern| globals.contains(pattern)))
        {
            let text = String::from_utf8_lossy(&pattern.text);
            return Err(format!("`{text}` is global in one version and local in another"));
        }
    }
    Ok(())
}

/// Patterns of which any may match, as in a dynamic list.
pub struct PatternSet(Option<PatternIndex>);

impl PatternSet {
    pub fn new(patterns: &[Pattern]) -> Self {
        Self((!patterns.is_empty()).then(|| PatternIndex::new(patterns.iter())))
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        let mut matched = false;
        if let Some(index) = &self.0 {
            index.for_each_match(name, |_| matched = true);
        }
        matched
    }

    /// The position of the matching pattern that has the lowest key, and of several the first.
    pub fn best_match<K: Ord>(&self, name: &[u8], key: impl Fn(usize) -> K) -> Option<usize> {
        let mut best = None;
        self.0.as_ref()?.for_each_match(name, |position| {
            best = best.into_iter().chain([position]).min_by_key(|&position| (key(position), position));
        });
        best
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}
