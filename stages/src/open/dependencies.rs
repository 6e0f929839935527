//! Finds the libraries that other libraries depend on, where the loader would.
//!
//! The output does not name them. But one may use a name that the program defines, which then has to be
//! exported, and only with all of them in hand can we tell that a name is defined nowhere.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::search::{Request, Searcher, Wanted};
use super::{Inputs, Library};
use crate::context::Link;
use crate::elf::{self, library::LibraryFile};
use crate::ids::{LibraryId, Map};
use crate::script::{Pattern, PatternSet};
use crate::storage::Store;

/// How deeply `ld.so.conf` may include other files.
const MAX_INCLUDE_DEPTH: usize = 8;

pub struct Closure {
    /// The libraries that the loader will load.
    pub libraries: Vec<LibraryId>,
    /// False if there are more, which could not be found.
    pub is_complete: bool,
}

impl<'a> Inputs<'a> {
    /// Adds to the list of libraries whatever `needed` depend on, directly or not.
    pub fn open_dependencies(&mut self, link: &Link<'a>, needed: &[LibraryId]) -> Closure {
        let mut closure = Closure { libraries: needed.to_vec(), is_complete: true };
        let mut unvisited: Map<&[u8], Option<LibraryId>> =
            (0..).zip(&self.libraries).map(|(id, library)| (library.name, Some(LibraryId(id)))).collect();
        unvisited.extend(needed.iter().map(|id| (self.libraries[id.index()].name, None)));
        let finder = OnceCell::new();
        let mut next = 0;
        while let Some(user) = closure.libraries.get(next).map(|id| id.index()) {
            for name in self.libraries[user].file.needed.clone() {
                let dependency = unvisited.entry(name).or_insert_with(|| {
                    let found =
                        finder.get_or_init(|| Finder::new(link, self)).find(&self.libraries[user], name);
                    closure.is_complete &= found.is_some();
                    self.libraries.push(found?);
                    Some(LibraryId(self.libraries.len() as u32 - 1))
                });
                closure.libraries.extend(dependency.take());
            }
            next += 1;
        }
        closure
    }
}

struct Finder<'r, 'a> {
    link: &'r Link<'a>,
    searcher: Searcher<'a>,
    configured: Vec<PathBuf>,
}

impl<'r, 'a> Finder<'r, 'a> {
    fn new(link: &'r Link<'a>, inputs: &Inputs) -> Self {
        let mut finder = Self { link, searcher: Searcher::new(link, inputs.target), configured: Vec::new() };
        if link.store.has_inputs_on_disk() {
            finder.read_configuration(&finder.in_sysroot(b"/etc/ld.so.conf"), 0);
        }
        finder
    }

    fn find(&self, user: &Library, name: &'a [u8]) -> Option<Library<'a>> {
        let (options, file_name) = (self.link.options, Path::new(OsStr::from_bytes(name)));
        if name.contains(&b'/') {
            return self.open(file_name, name);
        }
        let origin = user.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let expand = |folder: &[u8], in_sysroot: bool| match folder
            .strip_prefix(b"$ORIGIN")
            .or(folder.strip_prefix(b"${ORIGIN}"))
        {
            Some(rest) => path(&[origin.as_os_str().as_bytes(), rest].concat()),
            None if in_sysroot => self.in_sysroot(folder),
            None => path(folder),
        };
        let lists = (options.search.dependency_folders.iter().map(|list| (list.as_bytes(), false)))
            .chain(options.dynamic.run_paths.iter().map(|list| (list.as_bytes(), true)))
            .chain(options.search.loader_folders.iter().map(|list| (list.as_bytes(), false)))
            .chain(user.file.run_path.map(|list| (list, true)));
        let listed = lists.flat_map(|(list, in_sysroot)| {
            list.split(|&byte| byte == b':').map(move |folder| expand(folder, in_sysroot))
        });
        let exact = [b":", name].concat();
        let request = Request {
            wanted: Wanted::Library(OsStr::from_bytes(&exact)),
            whole_archive: false,
            static_only: false,
            binary: false,
        };
        let folders = listed.chain(self.configured.iter().cloned());
        folders
            .map(|folder| folder.join(file_name))
            .chain(self.searcher.candidates(&request))
            .find_map(|path| self.open(&path, name))
    }

    /// Like the loader, this passes over a file that it cannot use.
    fn open(&self, path: &Path, name: &'a [u8]) -> Option<Library<'a>> {
        let data = self.link.store.read(path).ok()?;
        let is_usable = elf::file_type(data) == Some(elf::ET_DYN) && elf::is_for(data, self.searcher.target);
        let file = LibraryFile::parse(data, self.link.arena()).ok().filter(|_| is_usable)?;
        Some(Library { path: self.link.store.keep_path(path), name, file })
    }

    fn read_configuration(&mut self, file: &Path, depth: usize) {
        for line in self.link.store.read(file).unwrap_or_default().split(|&byte| byte == b'\n') {
            let line = line.split(|&byte| byte == b'#').next().unwrap_or_default().trim_ascii();
            match line.strip_prefix(b"include ").map(<[u8]>::trim_ascii) {
                Some(pattern) if depth < MAX_INCLUDE_DEPTH => {
                    let pattern = if pattern.starts_with(b"/") {
                        self.in_sysroot(pattern)
                    } else {
                        file.with_file_name(path(pattern))
                    };
                    matching_files(self.link.store, &pattern)
                        .iter()
                        .for_each(|file| self.read_configuration(file, depth + 1));
                }
                None if line.starts_with(b"/") => self.configured.push(self.in_sysroot(line)),
                _ => {}
            }
        }
    }

    fn in_sysroot(&self, folder: &[u8]) -> PathBuf {
        let root = self.link.options.search.sysroot.as_deref().filter(|_| folder.starts_with(b"/"));
        super::search::under(root.unwrap_or(Path::new("")), folder)
    }
}

fn matching_files(store: &Store, pattern: &Path) -> Vec<PathBuf> {
    let names = PatternSet::new(&[Pattern::from_option(pattern.file_name().unwrap_or_default().as_bytes())]);
    let entries = pattern
        .parent()
        .and_then(|folder| store.locate(folder).read_dir().ok())
        .into_iter()
        .flatten()
        .flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| names.matches(entry.file_name().as_bytes()))
        .map(|entry| pattern.with_file_name(entry.file_name()))
        .collect();
    files.sort();
    files
}

fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
