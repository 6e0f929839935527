//! Finds a row of the option table by name.
//!
//! The compiler builds and sorts the index, and it holds offsets instead of pointers, so it costs a
//! link neither construction nor relocation. Being sorted, it also keeps together the words that an
//! abbreviation could stand for.

use super::table::{Arity, Row, TOPICS};

static INDEX: [Entry; collect(&mut [])] = {
    let mut entries = [Entry::BLANK; collect(&mut [])];
    collect(&mut entries);
    sort(&mut entries);
    entries
};

/// The entries with exactly this name, in table order. There are several if its choices are spread over rows.
pub(super) fn exact(kind: Kind, name: &[u8]) -> &'static [Entry] {
    let rest = from(kind, name);
    &rest[..rest.iter().take_while(|entry| entry.kind == kind && entry.name() == name).count()]
}

/// The words that `prefix` may abbreviate, in sorted order.
pub(super) fn abbreviated(prefix: &[u8]) -> impl Iterator<Item = &'static Entry> {
    from(Kind::Word, prefix)
        .iter()
        .take_while(move |entry| entry.kind == Kind::Word && entry.name().starts_with(prefix))
        .filter(|entry| entry.abbreviates)
}

fn from(kind: Kind, name: &[u8]) -> &'static [Entry] {
    &INDEX[INDEX.partition_point(|entry| entry.precedes(kind, name))..]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Letter,
    Word,
    Keyword,
}

/// One spelling of one row.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    kind: Kind,
    abbreviates: bool,
    pub arity: Arity,
    topic: u8,
    row: u8,
    /// Where the name lies in the row's syntax, without its dashes.
    start: u16,
    length: u8,
}

impl Entry {
    const BLANK: Self = Self {
        kind: Kind::Word,
        abbreviates: true,
        arity: Arity::None,
        topic: 0,
        row: 0,
        start: 0,
        length: 0,
    };

    pub const fn row(&self) -> &'static Row {
        &TOPICS[self.topic as usize].rows[self.row as usize]
    }

    pub const fn name(&self) -> &'static [u8] {
        self.row().syntax.as_bytes().split_at(self.start as usize).1.split_at(self.length as usize).0
    }

    const fn precedes(&self, kind: Kind, name: &[u8]) -> bool {
        if self.kind as u8 != kind as u8 {
            return (self.kind as u8) < kind as u8;
        }
        let own = self.name();
        let mut at = 0;
        while at < own.len() && at < name.len() {
            if own[at] != name[at] {
                return own[at] < name[at];
            }
            at += 1;
        }
        own.len() < name.len()
    }
}

/// Counts the spellings in the table, and stores as many as `entries` has room for.
const fn collect(entries: &mut [Entry]) -> usize {
    let (mut count, mut topic) = (0, 0);
    while topic < TOPICS.len() {
        let rows = TOPICS[topic].rows;
        assert!(rows.len() <= u8::MAX as usize, "this topic must be split");
        let mut row = 0;
        while row < rows.len() {
            let syntax = rows[row].syntax.as_bytes();
            let of_row =
                Entry { topic: topic as u8, row: row as u8, arity: rows[row].arity(), ..Entry::BLANK };
            let mut at = 0;
            loop {
                let entry = spelling_at(syntax, at, of_row);
                if count < entries.len() {
                    entries[count] = entry;
                }
                count += 1;
                match syntax.split_at(entry.start as usize + entry.length as usize).1 {
                    [b',', b' ', rest @ ..] => at = syntax.len() - rest.len(),
                    _ => break,
                }
            }
            row += 1;
        }
        topic += 1;
    }
    count
}

const fn spelling_at(syntax: &[u8], at: usize, of_row: Entry) -> Entry {
    let (kind, abbreviates, name) = match syntax.split_at(at).1 {
        [b'-', b'z', b' ', name @ ..] => (Kind::Keyword, false, name),
        [b'+', b'-', b'-', name @ ..] | [b'+', b'-', name @ ..] => (Kind::Word, false, name),
        [b'-', b'-', name @ ..] | [b'-', name @ ..] => (Kind::Word, true, name),
        _ => panic!("a spelling starts with a dash"),
    };
    let mut length = 0;
    while length < name.len() && !matches!(name[length], b',' | b'[' | b'=') {
        length += 1;
    }
    let kind = if length == 1 { Kind::Letter } else { kind };
    Entry { kind, abbreviates, start: (syntax.len() - name.len()) as u16, length: length as u8, ..of_row }
}

/// A stable binary insertion sort, since `slice::sort` cannot run in the compiler.
const fn sort(entries: &mut [Entry]) {
    let mut sorted = 0;
    while sorted < entries.len() {
        let entry = entries[sorted];
        let (mut low, mut high) = (0, sorted);
        while low < high {
            let middle = (low + high) / 2;
            if entry.precedes(entries[middle].kind, entries[middle].name()) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        let mut hole = sorted;
        while hole > low {
            entries[hole] = entries[hole - 1];
            hole -= 1;
        }
        entries[low] = entry;
        sorted += 1;
    }
}
