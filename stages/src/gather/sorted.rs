//! The order that a script's `SORT` family and `--sort-section` give the sections of one rule.

use std::cmp::Ordering;

use super::Member;
use crate::classify::{Routes, View, file_names};
use crate::script::{Rule, SortKey, Wildcard};

pub struct Sorter<'r> {
    rule: &'r Rule,
    number: usize,
    /// By section pattern: whether what it matches is sorted.
    is_sorted: Vec<bool>,
    /// Those of the first pattern that is.
    keys: Vec<SortKey>,
    is_reversed: bool,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    member: Member,
    /// An archive and its member, or a file twice.
    file: [&'a [u8]; 2],
    name: &'a [u8],
    priority: Option<u32>,
    alignment: u64,
}

impl<'r> Sorter<'r> {
    /// `None` if the rule leaves its sections in input order.
    pub fn new(rules: &'r [Rule], number: usize, by_option: Option<SortKey>) -> Option<Self> {
        let rule = &rules[number];
        let keys: Vec<Vec<SortKey>> =
            rule.sections.iter().map(|wildcard| keys_of(wildcard, by_option)).collect();
        let first = keys.iter().position(|keys| !keys.is_empty());
        (first.is_some() || sorts_files(rule)).then(|| Self {
            rule,
            number,
            is_sorted: keys.iter().map(|keys| !keys.is_empty()).collect(),
            keys: keys[first.unwrap_or(0)].clone(),
            is_reversed: rule.sections[first.unwrap_or(0)].is_reversed,
        })
    }

    pub fn sort<'v, 'a: 'v>(
        &self,
        routes: &Routes,
        members: &mut Vec<Member>,
        view: impl Fn(&Member) -> View<'v, 'a>,
    ) {
        let entry = |&member: &Member| {
            let view = view(&member);
            let ((archive, file), name) = (file_names(view.object), view.name());
            let priority = self.keys.contains(&SortKey::Priority).then(|| super::priority_in(name)).flatten();
            Entry {
                member,
                file: [archive.unwrap_or(file), file],
                name,
                priority,
                alignment: view.header().sh_addralign.max(1),
            }
        };
        let mut entries: Vec<Entry> = members.iter().map(entry).collect();
        if sorts_files(self.rule) || !self.is_sorted.contains(&false) {
            entries.sort_by(|a, b| self.compare(a, b));
        } else {
            entries = self.interleave(entries, |entry| {
                let view = view(&entry.member);
                let (file, flags) = (routes.match_file(view.object), view.header().sh_flags as u32);
                self.is_sorted[routes.wildcard(&file, entry.name, flags, self.number)]
            });
        }
        *members = entries.iter().map(|entry| entry.member).collect();
    }

    /// For `*(.text SORT(.text.*))`. In GNU ld an unsorted section goes to the end of the list so far, and a
    /// sorted one before the first that is greater.
    fn interleave<'a>(&self, entries: Vec<Entry<'a>>, is_sorted: impl Fn(&Entry) -> bool) -> Vec<Entry<'a>> {
        // Each section that went to the end: the greatest up to it, and the sections that end with it.
        let mut stops: Vec<(Entry, Vec<Entry>)> = Vec::new();
        for entry in entries {
            let stop = stops.partition_point(|(greatest, _)| self.compare(greatest, &entry).is_le());
            if stop < stops.len() && is_sorted(&entry) {
                stops[stop].1.push(entry);
            } else {
                let greatest = stops.last().filter(|_| stop < stops.len()).map_or(entry, |last| last.0);
                stops.push((greatest, vec![entry]));
            }
        }
        stops.iter_mut().for_each(|(_, entries)| entries.sort_by(|a, b| self.compare(a, b)));
        stops.into_iter().flat_map(|(_, entries)| entries).collect()
    }

    fn compare(&self, a: &Entry, b: &Entry) -> Ordering {
        let directed = |order: Ordering, is_reversed: bool| if is_reversed { order.reverse() } else { order };
        let by_file = if sorts_files(self.rule) { a.file.cmp(&b.file) } else { Ordering::Equal };
        self.keys.iter().fold(directed(by_file, self.rule.files.is_reversed), |order, key| {
            order.then_with(|| {
                let order = match key {
                    SortKey::Name => a.name.cmp(b.name),
                    SortKey::Alignment => b.alignment.cmp(&a.alignment),
                    SortKey::Priority => (a.priority, a.name).cmp(&(b.priority, b.name)),
                };
                directed(order, self.is_reversed)
            })
        })
    }
}

fn sorts_files(rule: &Rule) -> bool {
    rule.files.sort.as_ref().map_or(rule.files.is_reversed, |keys| !keys.is_empty())
}

/// The option's key comes after the script's. The pieces of `.init` and `.fini` are one function, and stay put.
fn keys_of(wildcard: &Wildcard, by_option: Option<SortKey>) -> Vec<SortKey> {
    let by_option = by_option.filter(|_| !matches!(&wildcard.pattern[..], b".init" | b".fini"));
    match wildcard.sort.as_deref() {
        None if wildcard.is_reversed => vec![by_option.unwrap_or(SortKey::Name)],
        None => by_option.into_iter().collect(),
        Some(&[key]) => [key].into_iter().chain(by_option).collect(),
        Some(keys) => keys.to_vec(),
    }
}
