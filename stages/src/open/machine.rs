//! Which machine the link is for. Compiler drivers always say, so only a link by hand has to look.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::identify::first_elf_file;
use super::{Inputs, Source};
use crate::context::Link;
use crate::diagnostic::{Diagnostic, Problem, Result};
use crate::elf;
use crate::elf::archive::Contents;
use crate::options::Input;
use crate::target::{Description, describe};

/// Opens the inputs for the target that `-m` names, or else for that of the first ELF file on the command line.
/// What a library search or a script leads to depends on the target, so if there is only that, each is tried.
pub fn open_for_target<'a>(
    link: &Link<'a>,
    open: impl Fn(&'static Description) -> Result<Inputs<'a>>,
) -> Result<Inputs<'a>> {
    let named = || {
        link.options.inputs.iter().find_map(|input| match input {
            Input::File(path, flags) if !flags.binary => target_of(peek(link, path)?),
            _ => None,
        })
    };
    if let Some(target) = link.options.machine.map(describe).or_else(named) {
        return open(target);
    }
    let is_mismatch = |error: &Diagnostic| match error.problem {
        Problem::NotFound(_) => !error.notes.is_empty(),
        ref problem => matches!(problem, Problem::Incompatible(_)),
    };
    let mut first = None;
    for target in Description::all() {
        let opened = open(target);
        let fits = match &opened {
            Ok(inputs) => first_object(link, inputs)
                .and_then(target_of)
                .is_none_or(|found| found.machine == target.machine),
            Err(errors) => !errors.0.iter().any(is_mismatch),
        };
        if fits {
            return opened;
        }
        first.get_or_insert(opened);
    }
    first.expect("there are targets")
}

fn target_of(data: &[u8]) -> Option<&'static Description> {
    let data = first_elf_file(data)?;
    Description::all().find(|target| elf::is_for(data, target))
}

fn first_object<'a>(link: &Link<'a>, inputs: &Inputs<'a>) -> Option<&'a [u8]> {
    match *inputs.files.get(1)? {
        Source::File { data, .. } => Some(data),
        Source::Member { archive, offset } => {
            let archive = &inputs.archives[archive];
            let member = archive.file?.member(offset).ok()?;
            match member.contents {
                Contents::Here(data) => Some(data),
                _ => peek(link, &archive.path.with_file_name(OsStr::from_bytes(member.name))),
            }
        }
        Source::CommandLine => None,
    }
}

/// A pipe can be read only once. Whatever is wrong with a file is reported when it is opened for the link.
fn peek<'a>(link: &Link<'a>, path: &Path) -> Option<&'a [u8]> {
    path.is_file().then(|| link.store.read(path).ok())?
}
