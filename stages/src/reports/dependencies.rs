//! `--dependency-file`: a rule for make or ninja, which names every file that the link read.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::context::Cx;
use crate::diagnostic::{Problem, Result};
use crate::elf::archive::Contents;
use crate::ids::Set;
use crate::open::{Inputs, Source};
use crate::options::Remapping;

pub fn write_dependencies(link: &Cx, inputs: Arc<Inputs>) -> Result<String> {
    let Some(destination) = &link.options.report.dependency_file else { return Ok(String::new()) };
    let symbols = &link.options.symbols;
    let thin_members: Vec<_> = inputs.files.iter().filter_map(|file| thin_member(&inputs, file)).collect();
    let others = [&symbols.version_scripts, &symbols.dynamic_lists, &symbols.export_lists, &thin_members];
    let mut seen = Set::default();
    let paths = inputs.paths.iter().copied().chain(others.into_iter().flatten().map(PathBuf::as_path));
    let lists = link.options.search.remappings.iter().filter_map(|remapping| match remapping {
        Remapping::List(path) => Some(path.as_path()),
        Remapping::Rule(_) => None,
    });
    let paths = paths.chain(link.options.order.files()).chain(lists).chain(symbols.retained.as_deref());
    let words: Vec<_> = paths.filter(|path| seen.insert(*path)).map(escape).collect::<Result<_>>()?;

    let mut rules = [&escape(inputs.directives.output_path(link.options))?[..], b":"].concat();
    for word in &words {
        rules.extend([b" \\\n  ", &word[..]].concat());
    }
    rules.push(b'\n');
    // An empty rule for each input keeps make going when the input has been deleted.
    for word in &words {
        rules.extend([b"\n", &word[..], b":\n"].concat());
    }
    super::save(link, destination, &[rules])
}

fn thin_member(inputs: &Inputs, file: &Source) -> Option<PathBuf> {
    let Source::Member { archive, offset } = *file else { return None };
    let archive = &inputs.archives[archive];
    let member = archive.file?.member(offset).ok()?;
    (!matches!(member.contents, Contents::Here(_)))
        .then(|| archive.path.with_file_name(OsStr::from_bytes(member.name)))
}

/// A path as one word of a rule. Where make has no quoting that ninja also reads, the path is refused:
/// written as it is, it would turn the rule into an assignment, a recipe or another rule.
fn escape(path: &Path) -> Result<Vec<u8>> {
    let bytes = path.as_os_str().as_bytes();
    if bytes.iter().any(|byte| b"\n\r\t;=|".contains(byte)) || bytes.ends_with(b"\\") {
        return Err(Problem::Unsupported("a dependency file cannot express this path".into())
            .at(path)
            .into());
    }
    let mut word = Vec::new();
    for (position, &byte) in bytes.iter().enumerate() {
        match byte {
            b'$' => word.push(b'$'),
            // Backslashes stand for themselves, except in a run that leads up to a quoted character.
            b' ' | b'#' | b':' => {
                let run = bytes[..position].iter().rev().take_while(|&&byte| byte == b'\\').count();
                word.extend(std::iter::repeat_n(b'\\', run + 1));
            }
            _ => {}
        }
        word.push(byte);
    }
    Ok(word)
}
