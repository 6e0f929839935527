//! Finds the case files and expands their directive lines into variants.

use std::fs;
use std::path::{Path, PathBuf};

use crate::target::{TARGETS, Target};

/// A case with one value chosen for each of its `@for` lines.
#[derive(Clone)]
pub struct Variant {
    pub script: PathBuf,
    /// `topic/name`.
    case: String,
    pub target: &'static Target,
    /// Shell variables and their values.
    pub settings: Vec<(String, String)>,
    /// The linkers on which the case is known not to hold.
    pub differs_on: Vec<String>,
}

impl Variant {
    /// `topic/name:value:value`, and `@target` unless that is the host.
    pub fn name(&self) -> String {
        let name = self.settings.iter().fold(self.case.clone(), |name, (_, value)| format!("{name}:{value}"));
        if self.target.triple.is_some() { format!("{name}@{}", self.target.name) } else { name }
    }

    fn with(&self, variable: &str, value: &str) -> Self {
        let mut variant = self.clone();
        variant.settings.push((variable.into(), value.into()));
        variant
    }

    fn has_all(&self, values: &[&str]) -> bool {
        values.iter().all(|wanted| {
            *wanted == self.target.name || self.settings.iter().any(|(_, value)| value == wanted)
        })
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

    let owner = case.split('/').next().and_then(Target::owning);
    let targets = TARGETS.iter().filter(|target| owner.is_none_or(|owner| owner.name == target.name));
    let mut variants: Vec<_> = targets
        .map(|target| Variant {
            script: script.clone(),
            case: case.clone(),
            target,
            settings: Vec::new(),
            differs_on: Vec::new(),
        })
        .collect();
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
            ["only", ref words @ ..] if !tail.is_empty() => {
                let (targets, values) = split_at_with(words);
                variants.retain(|variant| targets.contains(&variant.target.name) || !variant.has_all(values));
            }
            ["differs", "on", ref words @ ..] if !tail.is_empty() => {
                let (linkers, values) = split_at_with(words);
                assert!(!linkers.contains(&"sluice"), "{case} must hold on Sluice");
                for variant in variants.iter_mut().filter(|variant| variant.has_all(values)) {
                    variant.differs_on.extend(linkers.iter().map(|linker| linker.to_string()));
                }
            }
            _ => panic!("{case}: `@{directive}` is not a directive, or lacks its reason"),
        }
    }
    assert!(!variants.is_empty(), "{case} has no variants left");
    // Debian has musl-gcc for the host alone.
    variants.retain(|variant| variant.target.triple.is_none() || !variant.has_all(&["musl"]));
    // Its C library for these cannot relocate itself.
    variants.retain(|variant| {
        !["arm", "ppc64le", "riscv64"].iter().any(|name| variant.has_all(&[name, "static-pie"]))
    });
    variants.retain(|variant| variant.target.runs(&variant.name(), owner.is_some()));
    variants
}

/// The words of a directive before and after `with`.
fn split_at_with<'w>(words: &'w [&'w str]) -> (&'w [&'w str], &'w [&'w str]) {
    let mut parts = words.splitn(2, |word| *word == "with");
    (parts.next().unwrap_or(&[]), parts.next().unwrap_or(&[]))
}
