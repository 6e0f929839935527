//! The second pass: the same link, with the compiler's objects in place of the IR.
//!
//! The compiler has acted on what the first pass decided, so that must stand. Searching the archives afresh
//! could choose other members, now that the IR's definitions and references have moved or gone.

use std::path::{Path, PathBuf};

use crate::context::Link;
use crate::elf::builder::ObjectBuilder;
use crate::ids::{FileId, LibraryId, Set};
use crate::open::{Inputs, Source, Step};
use crate::options::Name;

pub struct Relink {
    /// The files that the first pass took, in order.
    pub(super) taken: Vec<FileId>,
    pub(super) needed: Vec<LibraryId>,
    /// IR files that have nothing more to give, and are read as [`Self::remains`].
    pub(super) spent: Set<FileId>,
    /// The text files that the plugin claimed.
    pub(super) texts: Set<PathBuf>,
    /// The COMDAT groups that IR won, if anything else uses them.
    pub(super) groups: Vec<Name>,
    /// Names that the compiler's objects must not export.
    pub hidden: Vec<Name>,
    /// The first pass's lines for `--why-extract`.
    pub extractions: String,
    /// How many objects the compiler made. They are the last files.
    pub(super) product_count: usize,
}

impl Relink {
    /// Replaces the steps of the command line by the outcome of the first pass, and a search for whatever
    /// the compiler has newly called, such as `memcpy`.
    pub fn rearrange<'a>(&self, link: &Link<'a>, inputs: &mut Inputs<'a>) {
        let products = inputs.files.len() - self.product_count..inputs.files.len();
        for (number, file) in (1..).zip(&mut inputs.files[products.clone()]) {
            if let Source::File { path, .. } = file {
                // Their own names are random, and they are gone by the time that anyone reads a message.
                inputs.paths.retain(|opened| opened != path);
                *path = link.store.keep_path(Path::new(&format!("<LTO object {number}>")));
            }
        }

        // The products go where the first IR file was. So they come before every native copy of a COMDAT
        // group or a weak symbol that lost to IR, and win again.
        let first = self.first_spent().unwrap_or(self.taken.len());
        let (before, after) = self.taken.split_at(first);
        let objects = (before.iter().copied())
            .chain(products.map(|file| FileId(file as u32)))
            .chain(after.first().copied())
            .chain(after.iter().copied().filter(|file| !self.spent.contains(file)));
        let mut steps: Vec<Step> = objects.map(Step::Object).collect();
        steps.extend(self.needed.iter().map(|&id| Step::Library { id, as_needed: false }));

        let start = after.first().filter(|_| !link.reach_back).map_or(0, |&file| search_start(inputs, file));
        steps.extend(inputs.steps[start..].iter().filter(|step| !matches!(step, Step::Object(_))));
        inputs.steps = steps;
    }

    /// What is left of a file, if it held IR: an object without symbols.
    ///
    /// The first is still linked, and holds an empty group for each that IR won. GCC turns a winning group
    /// into plain definitions, which would otherwise clash with the native copies that lost.
    pub fn remains(&self, file: FileId) -> Option<ObjectBuilder> {
        let mut object = self.spent.contains(&file).then(ObjectBuilder::new)?;
        if self.first_spent().is_some_and(|first| self.taken[first] == file) {
            self.groups.iter().for_each(|signature| object.group(signature, &[]));
        }
        Some(object)
    }

    /// Whether the link has one of the objects that [`Self::remains`] makes.
    pub fn has_remains(&self) -> bool {
        self.first_spent().is_some()
    }

    fn first_spent(&self) -> Option<usize> {
        self.taken.iter().position(|file| self.spent.contains(file))
    }
}

/// The step that brought in a file, or the start of the group around that step.
fn search_start(inputs: &Inputs, file: FileId) -> usize {
    let mut groups = Vec::new();
    for (position, step) in inputs.steps.iter().enumerate() {
        match *step {
            Step::StartGroup => groups.push(position),
            Step::EndGroup => _ = groups.pop(),
            Step::Object(other) if other != file => {}
            Step::Archive(archive) if !inputs.archives[archive].members.contains(&file.0) => {}
            Step::Library { .. } => {}
            Step::Object(_) | Step::Archive(_) => return groups.first().copied().unwrap_or(position),
        }
    }
    0
}
