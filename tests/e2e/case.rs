//! Finds the case files and expands their directive lines into variants.

use std::fs;
use std::path::{Path, PathBuf};

/// A case with one value chosen for each of its `@for` lines.
#[derive(Clone)]
pub struct Variant {
    pub script: PathBuf,
    /// `topic/name`.
    case: String,
    /// Shell variables and their values.
    pub settings: Vec<(String, String)>,
    /// The linkers on which the case is known not to hold.
    pub differs_on: Vec<String>,
}

impl Variant {
    /// `topic/name:value:value`.
    pub fn name(&self) -> String {
        self.settings.iter().fold(self.case.clone(), |name, (_, value)| format!("{name}:{value}"))
    }

    fn with(&self, variable: &str, value: &str) -> Self {
        let mut variant = self.clone();
        variant.settings.push((variable.into(), value.into()));
        variant
    }

    fn has_all(&self, values: &[&str]) -> bool {
        values.iter().all(|wanted| self.settings.iter().any(|(_, value)| value == wanted))
    }
}

pub fn find_variants(cases: &Path) -> Vec<Variant> {
    let scripts = sorted_entries(cases).into_iter().flat_map(|topic| sorted_entries(&topic));
    scripts.flat_map(|script| expand(cases, script)).collect()
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn expand(cases: &Path, script: PathBuf) -> Vec<Variant> {
    let case = script.strip_prefix(cases).unwrap().with_extension("").display().to_string();
    let text = fs::read_to_string(&script).unwrap();
    let header: Vec<_> = text.lines().map_while(|line| line.strip_prefix("# ")).collect();
    assert!(
        header.first().is_some_and(|line| !line.starts_with('@')),
        "{case} must open with a comment that says which rule it checks"
    );

    let mut variants =
        vec![Variant { script, case: case.clone(), settings: Vec::new(), differs_on: Vec::new() }];
    for directive in header.iter().filter_map(|line| line.strip_prefix('@')) {
        let (head, tail) = directive.split_once(':').unwrap_or((directive, ""));
        let head: Vec<_> = head.split_whitespace().collect();
        let tail: Vec<_> = tail.split_whitespace().collect();
        match head[..] {
            ["for", variable] => {
                let choices = |variant: &Variant| -> Vec<_> {
                    tail.iter().map(|value| variant.with(variable, value)).collect()
                };
                variants = variants.iter().flat_map(choices).collect();
            }
            ["except", ref values @ ..] if !tail.is_empty() => {
                variants.retain(|variant| !variant.has_all(values));
            }
            ["differs", "on", ref words @ ..] if !tail.is_empty() => {
                let mut parts = words.splitn(2, |word| *word == "with");
                let (linkers, values) = (parts.next().unwrap_or(&[]), parts.next().unwrap_or(&[]));
                assert!(!linkers.contains(&"sluice"), "{case} must hold on Sluice");
                for variant in variants.iter_mut().filter(|variant| variant.has_all(values)) {
                    variant.differs_on.extend(linkers.iter().map(|linker| linker.to_string()));
                }
            }
            _ => panic!("{case}: `@{directive}` is not a directive, or lacks its reason"),
        }
    }
    assert!(!variants.is_empty(), "{case} has no variants left");
    variants
}
