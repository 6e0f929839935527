//! Options for a link that did not have them, so that each kind of damage meets each feature.

use fastrand::Rng;

use crate::Bundle;

/// `options.txt` has one choice on each line.
const CHOICES: &str = include_str!("../options.txt");

/// Adds an option or takes an argument away.
pub fn vary(bundle: &mut Bundle, rng: &mut Rng) {
    let mut words: Vec<&[u8]> = bundle.words().collect();
    if words.len() > 2 && rng.usize(..40) < words.len() {
        words.remove(rng.usize(..words.len()));
    } else {
        let choice = CHOICES.lines().nth(rng.usize(..CHOICES.lines().count())).unwrap();
        if choice.starts_with("-r ") || choice == "-r" {
            words.retain(|word| ![&b"-shared"[..], b"-pie"].contains(word));
        }
        let at = if rng.bool() { 0 } else { words.len() };
        words.splice(at..at, choice.split(' ').map(str::as_bytes));
    }
    bundle.arguments = words.join(&b'\n');
}
