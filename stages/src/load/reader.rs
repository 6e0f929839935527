//! Reads one object's headers and global symbols.

use std::cell::Cell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::command_line;
use super::mentions::{Mention, Use, Versioned, key_and_name};
use crate::context::Link;
use crate::diagnostic::{Errors, Problem, Result};
use crate::elf::archive::{ArchiveFile, Contents};
use crate::elf::object::ObjectFile;
use crate::elf::{self, Malformed, NOT_AN_OBJECT, Origin};
use crate::ids::{FileId, Map, NameId};
use crate::lto::{Extent, Pass, SLIM_MARK, is_bitcode, may_pass_on_ir};
use crate::open::{Inputs, Source};
use crate::storage::{Interner, prefetch_at};

pub struct Reader<'a> {
    pub names: Interner<'a>,
    /// `--wrap=f` turns a reference to `f` into one to `__wrap_f`, and one to `__real_f` into one to `f`.
    redirections: Map<NameId, NameId>,
    /// With `-r`, a version is just a part of a name until the final link.
    ignores_versions: bool,
    /// Whether IR may go into the output.
    passes_on_ir: bool,
}

pub fn parse<'a>(link: &Link<'a>, inputs: &Inputs<'a>, file: FileId) -> Result<&'a ObjectFile<'a>> {
    let (origin, data) = match inputs.files[file.index()] {
        Source::CommandLine => return Ok(command_line::object(link, inputs)),
        Source::File { path, data } => (Origin::file(path), data),
        Source::Member { archive, offset } => {
            let archive = &inputs.archives[archive];
            let file = archive.file.as_ref().expect("only real archives have members at offsets");
            extract(link, archive.path, file, offset)?
        }
    };
    let data = match link.pass {
        Pass::BeforeCompiling(survey) => {
            let locate = || {
                let (extent, is_unindexed) = locate(link, inputs, file, origin, data.len())?;
                // The plugin opens the path itself, and might find another file there.
                if link.store.is_in_memory(&extent.path) {
                    let feature = "link-time optimisation of an input that is not on disk";
                    return Err(Problem::Unsupported(feature.into()).at(origin).into());
                }
                Ok((Extent { path: link.store.locate(&extent.path).into(), ..extent }, is_unindexed))
            };
            survey.stand_in(link, inputs.target, file, (origin, data), locate)?.unwrap_or(data)
        }
        Pass::AfterCompiling(relink) if let Some(remains) = relink.remains(file) => {
            link.arena().copy(&remains.finish(inputs.target))
        }
        _ => data,
    };
    match elf::file_type(data) {
        Some(kind) => {
            elf::check_machine(origin, data, inputs.target)?;
            if kind != elf::ET_REL {
                return Err(Problem::Incompatible("it is not a relocatable object".into()).at(origin).into());
            }
        }
        None if is_bitcode(data) => return Err(Problem::NeedsPlugin.at(origin).into()),
        None => return Err(origin.malformed(NOT_AN_OBJECT)),
    }
    let mut object = ObjectFile::parse(origin, data, inputs.target, link.arena())
        .map_err(|cause| origin.malformed(cause))?;
    if let Some(prepare) = inputs.target.customs.prepare.filter(|_| !link.options.is_partial()) {
        prepare(&mut object, link.options, link.arena()).map_err(|cause| origin.malformed(cause))?;
    }
    let object = &link.arena().copy(&[object])[0];
    if let Pass::BeforeCompiling(survey) = link.pass {
        survey.note_source(object, file);
    }
    Ok(object)
}

/// IR counts as an object until the plugin has declined it.
pub fn is_not_an_object(link: &Link, errors: &Errors) -> bool {
    errors.0.iter().all(|error| match &error.problem {
        Problem::NeedsPlugin => !matches!(link.pass, Pass::Only),
        problem => *problem == Problem::Malformed(NOT_AN_OBJECT.0),
    })
}

fn extract<'a>(
    link: &Link<'a>,
    path: &'a Path,
    archive: &ArchiveFile<'a>,
    offset: u64,
) -> Result<(Origin<'a>, &'a [u8])> {
    let member = archive.member(offset).map_err(|cause| Origin::file(path).malformed(cause))?;
    let origin = Origin { path, member: Some(member.name) };
    let read_file = || -> Result<&'a [u8]> {
        let file = path.with_file_name(OsStr::from_bytes(member.name));
        Ok(link.store.read(&file).map_err(|cause| Problem::io("open", &cause).at(origin))?)
    };
    match member.contents {
        Contents::Here(data) => Ok((origin, data)),
        Contents::File => Ok((origin, read_file()?)),
        Contents::Nested(offset) => {
            let inner = ArchiveFile::parse(read_file()?).and_then(|archive| archive.member(offset));
            let inner = inner.map_err(|cause| origin.malformed(cause))?;
            let Contents::Here(data) = inner.contents else {
                return Err(origin.malformed(Malformed("a thin archive refers to another thin archive")));
            };
            Ok((Origin { path, member: Some(inner.name) }, data))
        }
    }
}

/// Where a plugin can read a file for itself, and whether no archive index lists the file's names.
fn locate(link: &Link, inputs: &Inputs, file: FileId, origin: Origin, size: usize) -> Result<(Extent, bool)> {
    let Source::Member { archive, offset } = inputs.files[file.index()] else {
        return Ok((Extent { path: origin.path.into(), offset: 0, size, origin: origin.into() }, true));
    };
    let mut holder = inputs.archives[archive].file.expect("only real archives have members at offsets");
    let (mut path, mut offset, is_unindexed) = (origin.path.to_owned(), offset, holder.index.is_none());
    loop {
        let member = holder.member(offset).map_err(|cause| origin.malformed(cause))?;
        let named = path.with_file_name(OsStr::from_bytes(member.name));
        match member.contents {
            Contents::Here(data) => {
                return Ok((
                    Extent { path, offset: holder.position(data), size, origin: origin.into() },
                    is_unindexed,
                ));
            }
            Contents::File => {
                return Ok((Extent { path: named, offset: 0, size, origin: origin.into() }, is_unindexed));
            }
            Contents::Nested(inner) => {
                let data = link.store.read(&named).map_err(|cause| Problem::io("open", &cause).at(origin))?;
                holder = ArchiveFile::parse(data).map_err(|cause| origin.malformed(cause))?;
                (path, offset) = (named, inner);
            }
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(link: &Link<'a>, names: Interner<'a>) -> Self {
        let id =
            |prefix: &[u8], name: &[u8]| NameId(names.intern(link.arena().copy(&[prefix, name].concat())));
        let redirections = (link.options.symbols.wrap.iter())
            .flat_map(|name| [(id(b"", name), id(b"__wrap_", name)), (id(b"__real_", name), id(b"", name))])
            .collect();
        let passes_on_ir = may_pass_on_ir(link);
        Self { names, redirections, ignores_versions: link.options.is_partial(), passes_on_ir }
    }

    /// Fills `mentions` from the global symbols that start at `first`, and returns the versioned ones.
    pub fn read_mentions(
        &self,
        file: &ObjectFile<'a>,
        first: usize,
        mentions: &mut [Mention],
    ) -> Result<Vec<Versioned<'a>>> {
        let cells = Cell::from_mut(mentions).as_slice_of_cells();
        let mut versioned = Vec::new();
        let keys =
            (first..).zip(&file.globals()[first..]).zip(cells).map_while(|((global, symbol), mention)| {
                let symbol = symbol.get();
                if let Some(later) = file.globals().get(global + 16) {
                    prefetch_at::<3>(file.symbol_names, later.get().st_name.into());
                }
                mention.set(Mention::of(&symbol));
                let (key, versioned_name) = key_and_name(file.symbol_names.get(symbol.st_name as usize..)?)?;
                if let Some(name) = versioned_name {
                    versioned.push(Versioned::new(global, name));
                }
                Some(key)
            });
        let (mut count, mut is_slim) = (0, false);
        self.names.intern_all(keys, |key, id| {
            let mention = cells[count].get();
            cells[count].set(mention.with_name(NameId(id)));
            is_slim |= mention.usage() == Use::Common && key == SLIM_MARK;
            count += 1;
        });
        if count < mentions.len() {
            return Err(file.malformed(Malformed("a symbol's name lies outside its string table")));
        }
        if is_slim && !self.passes_on_ir {
            return Err(Problem::NeedsPlugin.at(file.origin).into());
        }
        if self.ignores_versions {
            for Versioned { global, .. } in versioned.drain(..) {
                let name = file
                    .symbol_name((file.first_global + global) as u32)
                    .map_err(|cause| file.malformed(cause))?;
                mentions[global - first] =
                    mentions[global - first].with_name(NameId(self.names.intern(name)));
            }
        }
        if self.names.id_bound() > Mention::MAX_NAMES {
            return Err(Problem::Limit(format!("more than {} global names", Mention::MAX_NAMES)).into());
        }
        if !self.redirections.is_empty() && !command_line::is_origin_of(file) {
            for mention in mentions.iter_mut().filter(|mention| mention.is_reference()) {
                if let Some(&name) = self.redirections.get(&mention.name()) {
                    *mention = mention.with_name(name);
                }
            }
        }
        Ok(versioned)
    }
}
