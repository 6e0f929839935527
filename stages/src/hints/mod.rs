//! Hints: what helps with an undefined or duplicate symbol. They take searches, so only a failed link pays for them.

mod libraries;
mod near_miss;
mod source_line;

pub use source_line::{definition_line, source_line};

use crate::context::Cx;
use crate::resolve::Resolved;

/// For each undefined name, the likely reasons and remedies.
pub fn explain_undefined(cx: &Cx, resolved: &Resolved, names: &[&[u8]]) -> Vec<Vec<String>> {
    let near_misses = near_miss::find(cx, resolved, names);
    let libraries = libraries::find(cx, resolved, names);
    // A library that has the very name is a better lead than another name that looks like it.
    let choose = |(near_miss, library): (Option<near_miss::NearMiss>, Option<String>)| {
        let near_miss = near_miss.filter(|found| found.is_same_name || library.is_none());
        near_miss.map(|found| found.note).into_iter().chain(library).collect()
    };
    near_misses.into_iter().zip(libraries).map(choose).collect()
}
