//! What it takes to run a link again somewhere else.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

/// Where the paths of inputs lead. Messages and the output have them as they were written.
#[derive(Clone, Debug, Default)]
pub struct InputView {
    /// `--input-directory`: what a relative path starts from.
    pub folder: Option<PathBuf>,
    /// `--chroot`: what an absolute path starts from. `..` then undoes the name before it, and stops there.
    pub root: Option<PathBuf>,
}

impl InputView {
    pub fn locate<'p>(&self, path: &'p Path) -> Cow<'p, Path> {
        let path = self.folder.as_ref().map_or(Cow::Borrowed(path), |folder| folder.join(path).into());
        let Some(root) = self.root.as_ref().filter(|_| path.is_absolute()) else { return path };
        let mut inside = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Normal(name) => inside.push(name),
                Component::ParentDir => _ = inside.pop(),
                _ => {}
            }
        }
        root.join(inside).into()
    }
}

/// `--reproduce`.
#[derive(Clone, Debug)]
pub struct Reproduction {
    pub archive: PathBuf,
    /// The absolute path that relative ones start from.
    pub folder: PathBuf,
    pub response_file: Vec<u8>,
}

impl Reproduction {
    /// The folder in the archive that stands for the root of the file system.
    pub const INPUTS: &str = "inputs.d";
}
