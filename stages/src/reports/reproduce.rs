//! `--reproduce`: a tar file with every input that the link read, from which it can be run again anywhere.
//!
//! The command line stays as it is, since paths find their way into the output. The response file only adds
//! options that have those paths looked up in the unpacked folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use std::path::Path;

use crate::diagnostic::{Problem, Result};
use crate::options::{InputView, Reproduction};
use crate::storage::Store;

const BUFFER_SIZE: usize = 256 << 10;

/// Runs after the link, whether or not that failed.
pub fn write_reproduction(reproduction: &Reproduction, store: &Store) -> Result<()> {
    let path = &reproduction.archive;
    path.metadata().map_or(Ok(()), |old| store.refuse_input(path, &old))?;
    let written = match store.outputs.are_in_memory() {
        true => pack(reproduction, store, Vec::new()).and_then(|bytes| store.outputs.write(path, bytes)),
        false => File::create(path)
            .and_then(|file| pack(reproduction, store, BufWriter::with_capacity(BUFFER_SIZE, file))?.flush()),
    };
    Ok(written.map_err(|cause| Problem::io("write", &cause).at(&**path))?)
}

fn pack<W: Write>(reproduction: &Reproduction, store: &Store, out: W) -> io::Result<W> {
    let top = Path::new(reproduction.archive.file_stem().unwrap_or_default());
    let mut archive = tar::Builder::new(out);
    let mut add = |name: &Path, bytes: &[u8]| {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        archive.append_data(&mut header, top.join(name), bytes)
    };
    add(Path::new("response.txt"), &reproduction.response_file)?;
    add(Path::new("version.txt"), concat!("Sluice ", env!("CARGO_PKG_VERSION"), "\n").as_bytes())?;
    let inputs =
        InputView { root: Some(Reproduction::INPUTS.into()), folder: Some(reproduction.folder.clone()) };
    let files: BTreeMap<_, _> = store
        .files_read()
        .into_iter()
        .map(|(path, bytes)| (inputs.locate(&path).into_owned(), bytes))
        .collect();
    files.iter().try_for_each(|(name, bytes)| add(name, bytes))?;
    archive.into_inner()
}
