//! `--remap-inputs`: other files stand in for some inputs, in a link whose command line is hard to change.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::context::Link;
use crate::diagnostic::{Problem, Result};
use crate::options::Remapping;
use crate::script::Glob;

#[derive(Default)]
pub struct Substitutes<'a>(Vec<(Glob, &'a Path)>);

impl<'a> Substitutes<'a> {
    pub fn new(link: &Link<'a>) -> Result<Self> {
        let mut rules = Vec::new();
        for remapping in &link.options.search.remappings {
            match remapping {
                Remapping::Rule(text) => rules.extend(rule(text, |byte| *byte == b'=')),
                Remapping::List(path) => {
                    let text = link
                        .store
                        .read(path)
                        .map_err(|cause| Problem::io("open", &cause).at(path.as_path()))?;
                    for (number, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
                        let line = line[..memchr::memchr(b'#', line).unwrap_or(line.len())].trim_ascii();
                        // GNU ld also takes a space between the two.
                        match rule(line, |byte| *byte == b'=').or_else(|| rule(line, u8::is_ascii_whitespace))
                        {
                            Some(rule) => rules.push(rule),
                            None if line.is_empty() => {}
                            None => {
                                let problem = Problem::Conflict(format!("line {number} is not PATTERN=FILE"));
                                return Err(problem.at(path.as_path()).into());
                            }
                        }
                    }
                }
            }
        }
        Ok(Self(rules))
    }

    /// The first rule that matches counts.
    pub fn find(&self, path: &Path) -> Option<&'a Path> {
        self.0.iter().find(|(pattern, _)| pattern.matches(path.as_os_str().as_bytes())).map(|&(_, file)| file)
    }
}

fn rule(text: &[u8], is_separator: fn(&u8) -> bool) -> Option<(Glob, &Path)> {
    let at = text.iter().position(is_separator)?;
    let (pattern, file) = (text[..at].trim_ascii(), text[at + 1..].trim_ascii());
    (!pattern.is_empty() && !file.is_empty())
        .then(|| (Glob::new(pattern), Path::new(OsStr::from_bytes(file))))
}
