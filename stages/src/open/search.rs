//! Where to look for an input, by GNU ld's rules.

use std::ffi::OsStr;
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::remap::Substitutes;
use crate::context::Link;
use crate::options::ByteOrder;
use crate::script::ScriptInput;
use crate::storage::Store;
use crate::target::Description;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Request<'a> {
    pub wanted: Wanted<'a>,
    pub whole_archive: bool,
    pub static_only: bool,
    pub binary: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wanted<'a> {
    Path(&'a Path),
    /// The operand of `--just-symbols`.
    Symbols(&'a Path),
    /// The operand of `-l`.
    Library(&'a OsStr),
    /// The operand of `-T`.
    Script(&'a Path),
    /// A relative path in a script.
    InScript {
        name: &'a Path,
        script: &'a Path,
    },
}

#[derive(Clone)]
pub struct Searcher<'a> {
    pub store: &'a Store,
    pub target: &'static Description,
    pub byte_order: Option<ByteOrder>,
    pub substitutes: Arc<Substitutes<'a>>,
    sysroot: Option<&'a Path>,
    folders: Vec<PathBuf>,
    only_command_line_folders: bool,
}

/// The folders that `-l` searches, apart from any that scripts add.
pub fn search_folders(link: &Link, target: &'static Description) -> Vec<PathBuf> {
    Searcher::new(link, target).folders
}

impl Request<'_> {
    /// Roughly, in objects. An archive that is linked whole has every member's header read.
    pub fn cost(&self) -> usize {
        match self.wanted {
            _ if self.wanted.is_object() => 1,
            _ if self.whole_archive => 16,
            _ => 3,
        }
    }
}

impl Wanted<'_> {
    /// A guess from the name.
    pub fn is_object(&self) -> bool {
        matches!(self, Self::Path(path) if path.as_os_str().as_bytes().ends_with(b".o"))
    }
}

impl<'a> Searcher<'a> {
    pub fn new(link: &Link<'a>, target: &'static Description) -> Self {
        let options = &link.options.search;
        let mut searcher = Self {
            byte_order: options.byte_order,
            store: link.store,
            target,
            substitutes: Arc::default(),
            sysroot: options.sysroot.as_deref(),
            folders: Vec::new(),
            only_command_line_folders: options.no_default_folders,
        };
        searcher.folders = options.folders.iter().map(|folder| searcher.expand_sysroot(folder)).collect();
        for library in
            [&format!("lib/{}", target.triple), &format!("lib{}", 8 * target.format.word_size()), "lib"]
        {
            for prefix in ["=/usr/local/", "=/", "=/usr/"] {
                searcher.add_script_folder([prefix, library].concat().as_bytes());
            }
        }
        searcher
    }

    pub fn add_script_folder(&mut self, folder: &[u8]) {
        if !self.only_command_line_folders {
            self.folders.push(self.expand_sysroot(Path::new(OsStr::from_bytes(folder))));
        }
    }

    pub fn wanted_by_script(&self, script: &'a Path, input: &ScriptInput) -> Wanted<'a> {
        let name = Path::new(OsStr::from_bytes(&input.name));
        if input.is_library {
            return Wanted::Library(self.store.keep_path(name).as_os_str());
        }
        // A script inside the sysroot was written for the system that the sysroot stands for.
        let path = match self.sysroot {
            Some(root)
                if name.is_absolute() && is_inside(&self.store.locate(script), &self.store.locate(root)) =>
            {
                under(root, &input.name)
            }
            _ => self.expand_sysroot(name),
        };
        let path = self.store.keep_path(&path);
        if path == name && name.is_relative() {
            Wanted::InScript { name: path, script }
        } else {
            Wanted::Path(path)
        }
    }

    /// The paths to try, in order, for a request that involves a search.
    pub fn candidates(&self, request: &Request) -> impl Iterator<Item = PathBuf> {
        let (first, names): (Vec<PathBuf>, Vec<PathBuf>) = match request.wanted {
            Wanted::Path(path) | Wanted::Symbols(path) => (vec![path.into()], Vec::new()),
            Wanted::Script(path) => (vec![path.into()], vec![path.into()]),
            Wanted::InScript { name, script } => {
                (vec![script.with_file_name(name), name.into()], vec![name.into()])
            }
            Wanted::Library(name) => (Vec::new(), library_file_names(name.as_bytes(), request.static_only)),
        };
        let searched = (0..self.folders.len() * names.len())
            .map(move |step| self.folders[step / names.len()].join(&names[step % names.len()]));
        first.into_iter().chain(searched).map(|path| match self.substitutes.find(&path) {
            Some(substitute) if self.store.has_file(&path) => substitute.into(),
            _ => path,
        })
    }

    /// Even the name of a file may start at the sysroot.
    pub fn under_sysroot(&self, path: &'a Path) -> &'a Path {
        match path.as_os_str().as_bytes() {
            [b'=' | b'$', ..] => self.store.keep_path(&self.expand_sysroot(path)),
            _ => path,
        }
    }

    /// A leading `=` or `$SYSROOT` stands for the sysroot.
    fn expand_sysroot(&self, path: &Path) -> PathBuf {
        let bytes = path.as_os_str().as_bytes();
        match bytes.strip_prefix(b"=").or_else(|| bytes.strip_prefix(b"$SYSROOT")) {
            Some(rest) => under(self.sysroot.unwrap_or(Path::new("")), rest),
            None => path.to_owned(),
        }
    }
}

fn library_file_names(name: &[u8], static_only: bool) -> Vec<PathBuf> {
    let file = |parts: &[&[u8]]| PathBuf::from(OsStr::from_bytes(&parts.concat()));
    match name.strip_prefix(b":") {
        Some(exact) => vec![file(&[exact])],
        None if static_only => vec![file(&[b"lib", name, b".a"])],
        None => vec![file(&[b"lib", name, b".so"]), file(&[b"lib", name, b".a"])],
    }
}

pub(super) fn under(root: &Path, path: &[u8]) -> PathBuf {
    OsStr::from_bytes(&[root.as_os_str().as_bytes(), path].concat()).into()
}

fn is_inside(file: &Path, folder: &Path) -> bool {
    matches!((file.canonicalize(), folder.canonicalize()), (Ok(file), Ok(folder)) if file.starts_with(&folder))
}

impl fmt::Display for Wanted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) | Self::Script(path) | Self::Symbols(path) => write!(out, "{}", path.display()),
            Self::Library(name) => write!(out, "-l{}", name.display()),
            Self::InScript { name, script } => {
                write!(out, "{}, which {} names", name.display(), script.display())
            }
        }
    }
}
