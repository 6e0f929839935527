//! Finds the first input section description that takes a section, without trying each of them.
//!
//! File patterns are matched once for each file, and section patterns once for each section, both through an
//! index. Only the rules that pair a matching file pattern with a matching section pattern are looked at.

use super::glob::Glob;
use super::pattern_index::PatternIndex;
use super::sections::Wildcard;
use super::{Name, Pattern, Script};
use crate::ids::Map;

pub struct RuleIndex {
    files: Vec<FilePattern>,
    file_index: PatternIndex,
    section_index: PatternIndex,
    /// By section pattern: each file pattern that a rule pairs it with, and that rule. Sorted.
    pairs: Vec<Vec<(usize, Candidate)>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    choice: Choice,
    /// File patterns.
    excluded: Vec<usize>,
    required_flags: u32,
    forbidden_flags: u32,
}

/// A rule, and which of its section patterns matched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    pub rule: usize,
    pub wildcard: usize,
}

/// The file patterns that match one file, in order.
pub struct FileMatches {
    selecting: Vec<usize>,
    excluding: Vec<usize>,
}

enum FilePattern {
    /// A file's path, or a member's name. An archive's path stands for its members if it is exact, and in
    /// `EXCLUDE_FILE` also if it is a glob.
    Plain { glob: Glob, is_exact: bool },
    /// `ARCHIVE:MEMBER`, where an empty archive means a file that is in none.
    Qualified { archive: Option<Glob>, member: Glob },
}

#[derive(Default)]
struct Numbers<'s> {
    list: Vec<&'s [u8]>,
    by_text: Map<&'s [u8], usize>,
}

impl RuleIndex {
    pub fn new(script: &Script) -> Self {
        let (mut files, mut sections) = (Numbers::default(), Numbers::default());
        let mut pairs: Vec<Vec<(usize, Candidate)>> = Vec::new();
        for (number, rule) in script.rules.iter().enumerate() {
            for (wildcard, Wildcard { pattern, excluded_files, .. }) in rule.sections.iter().enumerate() {
                let excluded = rule.files.excluded_files.iter().chain(excluded_files);
                let candidate = Candidate {
                    choice: Choice { rule: number, wildcard },
                    excluded: excluded.map(|pattern| files.of(pattern)).collect(),
                    required_flags: rule.required_flags,
                    forbidden_flags: rule.forbidden_flags,
                };
                let section = sections.of(pattern);
                pairs.resize(sections.list.len(), Vec::new());
                pairs[section].push((files.of(&rule.files.pattern), candidate));
            }
        }
        pairs.iter_mut().for_each(|pairs| pairs.sort());
        let (keys, files): (Vec<Pattern>, _) =
            files.list.iter().map(|text| FilePattern::with_key(text)).unzip();
        let sections: Vec<Pattern> = sections.list.iter().map(|text| Pattern::from_option(text)).collect();
        Self {
            files,
            file_index: PatternIndex::new(keys.iter()),
            section_index: PatternIndex::new(sections.iter()),
            pairs,
        }
    }

    pub fn match_file(&self, archive: Option<&[u8]>, name: &[u8]) -> FileMatches {
        let mut excluding = Vec::new();
        for text in archive.into_iter().chain([name]) {
            self.file_index.for_each_match(text, |pattern| excluding.push(pattern));
        }
        excluding.sort_unstable();
        excluding.dedup();
        excluding.retain(|&pattern| self.files[pattern].matches(archive, name, true));
        let selects = |pattern: &usize| self.files[*pattern].matches(archive, name, false);
        FileMatches { selecting: excluding.iter().copied().filter(selects).collect(), excluding }
    }

    /// `is_open` says whether a rule may take anything at all.
    pub fn find(
        &self,
        file: &FileMatches,
        name: &[u8],
        flags: u32,
        is_open: impl Fn(usize) -> bool,
    ) -> Option<Choice> {
        let takes = |candidate: &&Candidate| {
            flags & candidate.required_flags == candidate.required_flags
                && flags & candidate.forbidden_flags == 0
                && is_open(candidate.choice.rule)
                && !candidate.excluded.iter().any(|pattern| file.excluding.binary_search(pattern).is_ok())
        };
        let mut best: Option<Choice> = None;
        self.section_index.for_each_match(name, |section| {
            let pairs = &self.pairs[section];
            for &pattern in &file.selecting {
                let from = &pairs[pairs.partition_point(|pair| pair.0 < pattern)..];
                let found = from.iter().take_while(|pair| pair.0 == pattern).map(|pair| &pair.1).find(takes);
                best = best.into_iter().chain(found.map(|candidate| candidate.choice)).min();
            }
        });
        best
    }
}

impl FilePattern {
    /// Also returns a pattern that either the file's name or its archive's has to match.
    fn with_key(text: &[u8]) -> (Pattern, Self) {
        let Some(colon) = memchr::memchr(b':', text) else {
            let key = Pattern::from_option(text);
            let is_exact = key.literal;
            return (key, Self::Plain { glob: Glob::new(text), is_exact });
        };
        let (archive, member) =
            (&text[..colon], if colon + 1 == text.len() { b"*" } else { &text[colon + 1..] });
        let key = if member == b"*" && colon > 0 { archive } else { member };
        let archive = (colon > 0).then(|| Glob::new(archive));
        (Pattern::from_option(key), Self::Qualified { archive, member: Glob::new(member) })
    }

    fn matches(&self, its_archive: Option<&[u8]>, name: &[u8], is_excluding: bool) -> bool {
        let is_in = |archive: &Glob| its_archive.is_some_and(|path| archive.matches(path));
        match self {
            Self::Plain { glob, is_exact } => {
                glob.matches(name) || ((*is_exact || is_excluding) && is_in(glob))
            }
            Self::Qualified { archive, member } => {
                member.matches(name) && archive.as_ref().map_or(its_archive.is_none(), is_in)
            }
        }
    }
}

impl<'s> Numbers<'s> {
    fn of(&mut self, text: &'s Name) -> usize {
        *self.by_text.entry(text).or_insert_with(|| {
            self.list.push(text);
            self.list.len() - 1
        })
    }
}
