//! Which member of an archive defines which name.

use super::Loaded;
use super::mentions::{Versioned, key_and_name};
use crate::context::Link;
use crate::diagnostic::Result;
use crate::elf::{Malformed, Origin};
use crate::ids::{FileId, NameId};
use crate::open::{Archive, IndexRun, Inputs};

/// For an archive that has no index to count.
const NAMES_PER_MEMBER: usize = 64;

pub struct Index<'a> {
    names: &'a [NameId],
    runs: Vec<IndexRun>,
}

impl Index<'_> {
    /// Members with names that they define, in the order of the index. A member can appear more than once.
    pub fn members(&self) -> impl Iterator<Item = (FileId, &[NameId])> {
        let starts = std::iter::once(0).chain(self.runs.iter().map(|run| run.end as usize));
        self.runs.iter().zip(starts).map(|(run, start)| (run.member, &self.names[start..run.end as usize]))
    }
}

pub fn expected_names(archive: &Archive) -> usize {
    archive.runs.last().map_or(archive.members.len() * NAMES_PER_MEMBER, |run| run.end as usize)
}

pub fn read<'a>(
    link: &Link<'a>,
    inputs: &Inputs<'a>,
    loaded: &Loaded<'a>,
    archive: usize,
) -> Result<Index<'a>> {
    let (archive, table) = (&inputs.archives[archive], &loaded.reader.names);
    let mut names = Vec::with_capacity(expected_names(archive));
    let mut runs = archive.runs.clone();
    // `foo@@V` also satisfies a reference to `foo@V`.
    let mut aliases: Vec<(FileId, Versioned)> = Vec::new();

    if let (Some(index), Some(last)) = (archive.file.and_then(|file| file.index), archive.runs.last()) {
        let mut rest = index.names;
        let keys = (0..last.end).map_while(|number| {
            let (key, versioned_name) = key_and_name(rest)?;
            rest = &rest[versioned_name.unwrap_or(key).len() + 1..];
            if let Some(name) = versioned_name {
                let member = runs[runs.partition_point(|run| run.end <= number)].member;
                aliases.push((member, Versioned::new(0, name)));
            }
            Some(key)
        });
        table.intern_all(keys, |_, id| names.push(NameId(id)));
        if names.len() < last.end as usize {
            let origin = Origin { path: archive.path, member: None };
            return Err(origin.malformed(Malformed("the archive's index is cut short")));
        }
    } else {
        for member in archive.members.clone().map(FileId) {
            let object = match loaded.object(link, inputs, member) {
                Ok(object) => object,
                // An archive may hold files of any kind, and `ar` leaves those out of its index too.
                Err(errors) if archive.file.is_some() && super::reader::is_not_an_object(errors) => continue,
                Err(errors) => return Err(errors.clone()),
            };
            names.extend(
                object
                    .mentions
                    .iter()
                    .filter(|mention| !mention.is_reference())
                    .map(|mention| mention.name()),
            );
            runs.push(IndexRun { member, end: names.len() as u32 });
            aliases.extend(object.versioned.iter().map(|symbol| (member, *symbol)));
        }
    }

    for (member, symbol) in aliases.into_iter().filter(|(_, symbol)| symbol.is_default) {
        names.push(NameId(table.intern(link.arena().copy(&symbol.explicit_name()))));
        runs.push(IndexRun { member, end: names.len() as u32 });
    }
    let index = Index { names: link.arena().copy(&names), runs };
    index.members().for_each(|(member, names)| super::guess::note_provider(table, member, names));
    Ok(index)
}
