//! `.got`: words that hold an address or a TLS offset, so that code need not contain it.

use super::slots::Entry;
use super::{Contribution, entries_of};
use crate::bind::Traits;
use crate::classify::Standard;
use crate::context::Link;
use crate::diagnostic::Result;
use crate::elf::{Cursor, Rela};
use crate::locate::Image;
use crate::relocation::Needs;

/// The words that each need takes, in the order that a symbol's words are laid out.
const WORDS: [(Needs, &[Meaning]); 4] = [
    (Needs::GOT, &[Meaning::Address]),
    (Needs::TLS_INITIAL, &[Meaning::ThreadOffset]),
    (Needs::TLS_GENERAL, &[Meaning::Module, Meaning::ModuleOffset]),
    (Needs::TLS_DESCRIPTOR, &[Meaning::Descriptor, Meaning::Zero]),
];

pub struct Got {
    words: Vec<Word>,
    /// The words that need only the load address added.
    pub relative: Vec<u32>,
    /// The words that need any other dynamic relocation.
    pub dynamic: Vec<u32>,
    pub uses_static_tls: bool,
}

#[derive(Clone, Copy)]
struct Word {
    meaning: Meaning,
    /// Absent for the pair that stands for this module's own variables, which comes first.
    entry: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Address,
    ThreadOffset,
    Module,
    ModuleOffset,
    Descriptor,
    Zero,
}

impl Got {
    pub fn new(link: &Link, entries: &mut [Entry], uses_tls_module: bool) -> Self {
        let words = Vec::with_capacity(entries.len());
        let mut got = Self { words, relative: Vec::new(), dynamic: Vec::new(), uses_static_tls: false };
        if uses_tls_module {
            got.push(link, Meaning::Module, None, Traits::empty());
            got.push(link, Meaning::Zero, None, Traits::empty());
        }
        for (number, entry) in (0..).zip(entries) {
            entry.first_word = got.words.len() as u32;
            for (_, meanings) in WORDS.iter().filter(|(need, _)| entry.needs.contains(*need)) {
                meanings.iter().for_each(|&meaning| got.push(link, meaning, Some(number), entry.traits));
            }
            got.uses_static_tls |= link.is_shared() && entry.needs.contains(Needs::TLS_INITIAL);
        }
        got
    }

    fn push(&mut self, link: &Link, meaning: Meaning, entry: Option<u32>, traits: Traits) {
        let index = self.words.len() as u32;
        self.words.push(Word { meaning, entry });
        match meaning {
            Meaning::Zero => {}
            _ if traits.contains(Traits::PREEMPTIBLE) => self.dynamic.push(index),
            Meaning::Address if link.is_position_independent() && !traits.contains(Traits::ABSOLUTE) => {
                self.relative.push(index)
            }
            // Only the loader knows a library's module number, and where its variables lie.
            Meaning::ThreadOffset | Meaning::Module | Meaning::Descriptor if link.is_shared() => {
                self.dynamic.push(index)
            }
            _ => {}
        }
    }

    pub fn contribute(&self, out: &mut Vec<Contribution>) {
        out.push(Contribution::table::<u64>(Standard::Got, self.words.len(), write));
    }

    /// The offset in the table of the words for one need of a symbol.
    #[inline]
    pub fn offset(entry: &Entry, need: Needs) -> u64 {
        let earlier = WORDS
            .iter()
            .take_while(|(other, _)| *other != need)
            .filter(|(other, _)| entry.needs.contains(*other));
        8 * (u64::from(entry.first_word) + earlier.map(|(_, meanings)| meanings.len() as u64).sum::<u64>())
    }
}

fn write(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let words = &image.slots.got.words;
    for word in &words[entries_of(piece, words.len())] {
        out.put(if word.meaning == Meaning::Descriptor { 0 } else { value(image, word)? });
    }
    Ok(())
}

/// What the word holds, or what the loader adds its part to.
fn value(image: &Image, word: &Word) -> Result<u64> {
    let entry = word.entry.map(|entry| &image.slots.entries[entry as usize]);
    let Some(entry) = entry.filter(|entry| !entry.traits.contains(Traits::PREEMPTIBLE)) else { return Ok(0) };
    let address = image.address_of(entry.referent)?;
    Ok(match word.meaning {
        Meaning::Address => address,
        Meaning::ThreadOffset if !image.link.is_shared() => address.wrapping_sub(image.thread_pointer),
        Meaning::ThreadOffset | Meaning::ModuleOffset | Meaning::Descriptor => {
            address.wrapping_sub(image.tls_start)
        }
        Meaning::Module | Meaning::Zero => 0,
    })
}

/// The dynamic relocation of a word that has one.
pub fn relocation(image: &Image, index: u32) -> Result<Rela> {
    let (word, kinds) = (&image.slots.got.words[index as usize], &image.resolved.target.dynamic);
    let entry = word.entry.map(|entry| &image.slots.entries[entry as usize]);
    let symbol = entry
        .filter(|entry| entry.traits.contains(Traits::PREEMPTIBLE))
        .map_or(0, |entry| image.dynamic.symbols.index(entry.referent));
    let kind = match word.meaning {
        Meaning::Address if symbol == 0 => kinds.relative,
        Meaning::Address => kinds.got,
        Meaning::ThreadOffset => kinds.tls_thread_offset,
        Meaning::Module => kinds.tls_module,
        Meaning::ModuleOffset | Meaning::Zero => kinds.tls_module_offset,
        Meaning::Descriptor => kinds.tls_descriptor,
    };
    Ok(crate::elf::rela(image.got + 8 * u64::from(index), kind, symbol, value(image, word)?))
}
