//! Which member of an archive defines which name.

use std::ops::Range;

use super::mentions::{Versioned, key_and_name};
use super::{Loaded, guess};
use crate::batches::{Batches, cut};
use crate::context::{self, Cx, Link};
use crate::diagnostic::{Result, all};
use crate::elf::{Malformed, Origin};
use crate::ids::{FileId, NameId};
use crate::open::{Archive, IndexRun, Inputs};
use crate::storage::Interner;

const BYTES_PER_CHUNK: usize = 32 << 10;
/// For an archive that has no index to count.
const NAMES_PER_MEMBER: usize = 64;

pub struct Index<'a> {
    names: &'a [NameId],
    runs: Vec<IndexRun>,
}

/// A range of the names in an archive's index.
struct Part<'r, 'a> {
    archive: usize,
    text: &'a [u8],
    first: u32,
    names: &'r mut [NameId],
}

impl<'a> Index<'a> {
    /// Members with names that they define, in the order of the index. A member can appear more than once.
    pub fn members(&self) -> impl Iterator<Item = (FileId, &[NameId])> {
        let starts = std::iter::once(0).chain(self.runs.iter().map(|run| run.end as usize));
        self.runs.iter().zip(starts).map(|(run, start)| (run.member, &self.names[start..run.end as usize]))
    }

    /// One item of [`Self::members`].
    pub fn run(&self, run: usize) -> (FileId, &[NameId]) {
        let start = run.checked_sub(1).map_or(0, |before| self.runs[before].end);
        (self.runs[run].member, &self.names[start as usize..self.runs[run].end as usize])
    }

    pub fn name_count(&self) -> usize {
        self.names.len()
    }

    fn extend(
        &mut self,
        link: &Link<'a>,
        table: &Interner,
        more: impl IntoIterator<Item = (FileId, Vec<NameId>)>,
    ) {
        let mut names = self.names.to_vec();
        for (member, defined) in more {
            guess::note_provider(table, member, &defined);
            names.extend(defined);
            self.runs.push(IndexRun { member, end: names.len() as u32 });
        }
        self.names = link.arena().copy(&names);
    }
}

pub fn expected_names(archive: &Archive) -> usize {
    archive.runs.last().map_or(archive.members.len() * NAMES_PER_MEMBER, |run| run.end as usize)
}

pub fn read_all<'a>(cx: &Cx<'_, 'a>, inputs: &Inputs<'a>, loaded: &Loaded<'a>) -> Result<Vec<Index<'a>>> {
    let (archives, table) = (&inputs.archives, &loaded.reader.names);
    let count = |archive: &Archive| archive.runs.last().map_or(0, |run| run.end as usize);
    let text = |archive: &Archive<'a>| {
        archive
            .file
            .and_then(|file| file.index)
            .filter(|_| count(archive) > 0)
            .map_or(&[][..], |index| index.names)
    };
    let batches = Batches::new(
        archives.iter().map(|archive| (text(archive).len(), text(archive).len() + 256)),
        BYTES_PER_CHUNK,
    );

    // A name belongs to the span that holds its terminator.
    let terminators = cx.for_each("count names", batches.iter(), |spans| {
        cx.describe(|| archives[spans[0].list].path);
        let counts = spans
            .iter()
            .map(|span| memchr::memchr_iter(0, &text(&archives[span.list])[span.items.clone()]).count());
        counts.collect::<Vec<_>>()
    });
    let mut names: &'a mut [NameId] = context::table(cx, archives.iter().map(count).sum());
    let (mut unread, mut counted) = (&mut *names, vec![0; archives.len()]);
    let mut chunks: Vec<Vec<Part>> = Vec::new();
    for (spans, terminators) in batches.iter().zip(terminators) {
        let parts = spans.iter().zip(terminators).map(|(span, terminators)| {
            let (text, first) = (text(&archives[span.list]), counted[span.list]);
            counted[span.list] = count(&archives[span.list]).min(first + terminators);
            let names = cut(&mut unread, counted[span.list] - first);
            Part {
                archive: span.list,
                text: &text[whole_names(text, &span.items)],
                first: first as u32,
                names,
            }
        });
        chunks.push(parts.collect());
    }
    if let Some((archive, _)) =
        archives.iter().zip(counted).find(|(archive, counted)| *counted < count(archive))
    {
        return Err(Origin::file(archive.path).malformed(Malformed("the archive's index is cut short")));
    }
    let versioned = cx.for_each("read indexes", chunks, |parts| {
        cx.describe(|| archives[parts[0].archive].path);
        parts.into_iter().flat_map(|part| part.read(table, archives)).collect::<Vec<_>>()
    });
    let mut indexes: Vec<Index> = archives
        .iter()
        .map(|archive| Index { names: cut(&mut names, count(archive)), runs: archive.runs.clone() })
        .collect();

    let mut versioned = versioned.concat();
    for (number, archive) in archives.iter().enumerate().filter(|(_, archive)| count(archive) == 0) {
        let members = read_members(cx, inputs, loaded, archive)?;
        let defined = |object: &super::Object| {
            object
                .mentions
                .iter()
                .filter(|mention| !mention.is_reference())
                .map(|mention| mention.name())
                .collect()
        };
        indexes[number].extend(
            cx.shared(),
            table,
            members.iter().map(|(member, object)| (*member, defined(object))),
        );
        versioned.extend(
            members.iter().flat_map(|(member, object)| {
                object.versioned.iter().map(|symbol| (number, *member, *symbol))
            }),
        );
    }
    // `foo@@V` also satisfies a reference to `foo@V`.
    versioned.retain(|(.., symbol)| symbol.is_default);
    for symbols in versioned.chunk_by(|a, b| a.0 == b.0) {
        let alias = |symbol: &Versioned| NameId(table.intern(cx.arena().copy(&symbol.explicit_name())));
        indexes[symbols[0].0].extend(
            cx.shared(),
            table,
            symbols.iter().map(|(_, member, symbol)| (*member, vec![alias(symbol)])),
        );
    }
    Ok(indexes)
}

fn whole_names(text: &[u8], bytes: &Range<usize>) -> Range<usize> {
    memchr::memrchr(0, &text[..bytes.start]).map_or(0, |end| end + 1)..bytes.end
}

impl<'a> Part<'_, 'a> {
    /// Returns the names that have a version, each with its archive and member.
    fn read(self, table: &Interner<'a>, archives: &[Archive]) -> Vec<(usize, FileId, Versioned<'a>)> {
        let runs = &archives[self.archive].runs;
        let runs_from = |number: u32| &runs[runs.partition_point(|run| run.end <= number)..];
        let (mut rest, mut versioned) = (self.text, Vec::new());
        let keys = (self.first..self.first + self.names.len() as u32).map_while(|number| {
            let (key, versioned_name) = key_and_name(rest)?;
            rest = &rest[versioned_name.unwrap_or(key).len() + 1..];
            if let Some(name) = versioned_name {
                versioned.push((self.archive, runs_from(number)[0].member, Versioned::new(0, name)));
            }
            Some(key)
        });
        let (mut next, mut runs) = (0, runs_from(self.first));
        table.intern_all(keys, |_, id| {
            if runs[0].end <= self.first + next as u32 {
                runs = &runs[1..];
            }
            self.names[next] = NameId(id);
            guess::note_provider(table, runs[0].member, &[NameId(id)]);
            next += 1;
        });
        versioned
    }
}

/// Without an index, every member has to be read.
fn read_members<'a>(
    cx: &Cx<'_, 'a>,
    inputs: &Inputs<'a>,
    loaded: &Loaded<'a>,
    archive: &Archive,
) -> Result<Vec<(FileId, super::Object<'a>)>> {
    let members: Vec<FileId> = archive.members.clone().map(FileId).collect();
    let read = cx.for_each("index members", members.chunks(super::FILES_PER_CHUNK), |members| {
        all(members.iter().filter_map(|&member| match loaded.object(cx.shared(), inputs, member) {
            // An archive may hold files of any kind, and `ar` leaves those out of its index too.
            Err(errors) if archive.file.is_some() && super::reader::is_not_an_object(cx, errors) => None,
            object => Some(object.clone().map(|object| (member, object))),
        }))
    });
    Ok(all(read)?.concat())
}
