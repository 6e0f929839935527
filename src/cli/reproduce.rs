//! `--reproduce`: the response file that runs a link again from its unpacked inputs.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use sluice_stages::options::{Options, Reproduction};

use super::response_file::quote;

/// Whether the arguments have to be kept for [`plan`].
pub(super) fn may_be_asked_for(arguments: &[OsString]) -> bool {
    arguments.iter().any(|argument| {
        ["--repro", "-repro"].iter().any(|start| argument.as_bytes().starts_with(start.as_bytes()))
    })
}

/// `arguments` have had their own response files expanded.
pub(super) fn plan(archive: &Path, arguments: &[OsString], link: &Options) -> Reproduction {
    let here = std::env::current_dir().unwrap_or_else(|_| "/".into());
    let folder = here.join(link.search.view.folder.as_deref().unwrap_or(Path::new("")));
    let option = |name: &str, value: &OsStr| [OsStr::new(name), value].join(OsStr::new("="));
    let view =
        [option("--chroot", Reproduction::INPUTS.as_ref()), option("--input-directory", folder.as_ref())];

    // Of several settings the last counts. Files are written beside the response file.
    let mut overrides = view.to_vec();
    overrides.push("--reproduce=".into());
    let written = [
        ("--output", &link.output),
        ("-Map", &link.report.map),
        ("--dependency-file", &link.report.dependency_file),
    ];
    overrides
        .extend(written.iter().filter_map(|(name, path)| Some(option(name, path.as_deref()?.file_name()?))));
    // These may have come from the environment.
    overrides.extend(link.dynamic.run_paths.first().map(|path| option("-rpath", path)));
    overrides.extend(link.search.loader_folders.as_deref().map(|folders| option("-rpath-link", folders)));

    // `-R` looks at its file at once, so the view also goes first. After `--` come only files.
    let (options, files) =
        arguments.split_at(arguments.iter().position(|word| word == "--").unwrap_or(arguments.len()));
    let words = view.iter().chain(options).chain(&overrides).chain(files);
    let response_file = words.flat_map(|word| quote(word.as_bytes()).chain(*b"\n")).collect();
    Reproduction { archive: archive.into(), folder, response_file }
}
