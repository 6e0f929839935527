//! A command line and its files as one string of bytes. `links.py` writes and unpacks the same format.
//!
//! It is a list of fields, each led by its length in four bytes: the arguments, one to a line, and then the
//! name and the contents of each file.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub struct Bundle {
    pub arguments: Vec<u8>,
    pub files: Vec<File>,
}

pub struct File {
    pub name: Vec<u8>,
    pub bytes: Vec<u8>,
}

impl Bundle {
    pub fn decode(mut data: &[u8]) -> Option<Self> {
        let mut field = || {
            let length = u32::from_le_bytes(data.split_off(..4)?.try_into().ok()?);
            data.split_off(..length as usize).map(<[u8]>::to_vec)
        };
        let arguments = field()?;
        let files = std::iter::from_fn(|| Some(File { name: field()?, bytes: field()? })).collect();
        Some(Self { arguments, files })
    }

    pub fn encode(&self) -> Vec<u8> {
        let files = self.files.iter().flat_map(|file| [&file.name, &file.bytes]);
        let mut data = Vec::new();
        for field in [&self.arguments].into_iter().chain(files) {
            data.extend_from_slice(&(field.len() as u32).to_le_bytes());
            data.extend_from_slice(field);
        }
        data
    }

    pub fn words(&self) -> impl Iterator<Item = &[u8]> {
        self.arguments.split(|&byte| byte == b'\n').filter(|word| !word.is_empty())
    }

    pub fn is_response_file(&self, file: &File) -> bool {
        self.words().any(|word| word.starts_with(b"@")) && file.is_text()
    }

    /// A version script, a dynamic list or an ordering file: a text that an option other than `-T` names.
    pub fn is_list(&self, file: &File) -> bool {
        const OPTIONS: [&[u8]; 3] = [b"version-script", b"-list", b"ordering-file"];
        let mut before: &[u8] = &[];
        self.words().any(|word| {
            let before = std::mem::replace(&mut before, word);
            let option =
                word.strip_suffix(&file.name[..]).map(|rest| rest.strip_suffix(b"=").unwrap_or(before));
            option.is_some_and(|option| OPTIONS.iter().any(|end| option.ends_with(end)))
        })
    }
}

impl File {
    pub fn path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.name))
    }

    pub fn is_elf(&self) -> bool {
        self.bytes.starts_with(b"\x7fELF")
    }

    pub fn is_library(&self) -> bool {
        self.is_elf() && self.bytes.get(16) == Some(&(object::elf::ET_DYN.0 as u8))
    }

    pub fn is_archive(&self) -> bool {
        self.bytes.starts_with(b"!<")
    }

    pub fn is_text(&self) -> bool {
        !self.is_elf() && !self.is_archive()
    }
}
