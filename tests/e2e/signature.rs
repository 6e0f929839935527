//! Tells from `.comment` who linked a file. A compiler driver may quietly pick another linker.

use std::path::{Path, PathBuf};
use std::{fs, io};

use object::elf::{ET_DYN, ET_EXEC};
use object::{Object, ObjectSection};

/// The programs and shared libraries under `folder` that do not name Sluice.
/// Folders named `foreign` are passed over: they hold what a case links with another linker on purpose.
pub fn unsigned_outputs(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut unsigned = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() && entry.file_name() != "foreign" {
            unsigned.extend(unsigned_outputs(&entry.path())?);
        } else if entry.file_type()?.is_file() && is_unsigned_output(&fs::read(entry.path())?) {
            unsigned.push(entry.path());
        }
    }
    Ok(unsigned)
}

pub fn is_unsigned_output(bytes: &[u8]) -> bool {
    let is_output = match bytes {
        [0x7f, b'E', b'L', b'F', rest @ ..] if rest.len() >= 14 => {
            [ET_EXEC.0, ET_DYN.0].contains(&u16::from_le_bytes([rest[12], rest[13]]))
        }
        _ => false,
    };
    is_output && !comment(bytes).is_some_and(|comment| String::from_utf8_lossy(comment).contains("Sluice"))
}

fn comment(bytes: &[u8]) -> Option<&[u8]> {
    object::File::parse(bytes).ok()?.section_by_name(".comment")?.data().ok()
}
