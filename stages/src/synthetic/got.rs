//! `.got`: words that hold an address or a TLS offset, so that code need not contain it.

use super::slots::Entry;
use super::{Anchor, Contribution, entries_of};
use crate::bind::Traits;
use crate::classify::Standard;
use crate::context::Link;
use crate::diagnostic::Result;
use crate::elf::{Cursor, Format, Rela};
use crate::locate::Image;
use crate::relocation::{Meaning, Needs};
use crate::target::{Description, GotBase, TOC_ALIGNMENT};

/// In place of an entry, for the pair of words that stands for this module's own variables. It comes first,
/// after the header.
const OWN_MODULE: u32 = u32::MAX;

pub struct Got<'a> {
    pub format: Format,
    words: &'a [Word],
    /// The words that need only the load address added.
    pub relative: &'a [u32],
    /// The words that need any other dynamic relocation.
    pub dynamic: &'a [u32],
    /// The words whose dynamic relocation may run one of our resolvers. They are not in `dynamic`.
    pub late: &'a [u32],
    pub uses_static_tls: bool,
    has_toc: bool,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Word {
    meaning: Meaning,
    /// The index of its symbol's entry, or `OWN_MODULE`.
    entry: u32,
}

impl<'a> Got<'a> {
    pub fn new(
        link: &Link<'a>,
        target: &Description,
        entries: &mut [Entry],
        uses_tls_module: bool,
        uses_base: bool,
    ) -> Self {
        let is_used = || {
            uses_base || uses_tls_module || entries.iter().any(|entry| entry.needs.intersects(Needs::SLOTS))
        };
        let header = (target.got_base == GotBase::Got && is_used()).then_some(Meaning::Header);
        let has_toc = target.got_base == GotBase::Toc && (is_used() || !entries.is_empty());
        let own_module: &[Meaning] = if uses_tls_module { &[Meaning::Module, Meaning::Zero] } else { &[] };
        let mut count = usize::from(header.is_some()) + own_module.len();
        for entry in &mut *entries {
            entry.first_word = count as u32;
            count += entry.needs.word_count();
        }
        // Relative relocations fill this from the front and the others from the back.
        let (words, relocated): (&mut [Word], &mut [u32]) =
            (link.arena().zeroed(count), link.arena().zeroed(count));
        let (mut next, mut relative_end, mut dynamic_start) = (0, 0, count);
        let mut all_traits = Traits::empty();
        let mut push = |meaning, entry, traits: Traits| {
            words[next] = Word { meaning, entry };
            let is_dynamic = match meaning {
                Meaning::Zero | Meaning::Header | Meaning::Argument => false,
                _ if traits.contains(Traits::PREEMPTIBLE) => true,
                // Only the loader knows a library's module number, and where its variables lie.
                Meaning::ThreadOffset | Meaning::Module | Meaning::Descriptor => link.is_shared(),
                Meaning::Address | Meaning::ModuleOffset => false,
            };
            if is_dynamic {
                dynamic_start -= 1;
                all_traits |= traits;
                relocated[dynamic_start] = next as u32;
            } else if meaning == Meaning::Address
                && link.is_position_independent()
                && !traits.contains(Traits::ABSOLUTE)
            {
                relocated[relative_end] = next as u32;
                relative_end += 1;
            }
            next += 1;
        };
        header.iter().chain(own_module).for_each(|&meaning| push(meaning, OWN_MODULE, Traits::empty()));
        for (number, entry) in (0..).zip(&*entries) {
            entry.needs.words().for_each(|meaning| push(meaning, number, entry.traits));
        }
        relocated[dynamic_start..].reverse();
        let mut late_start = count;
        if all_traits.contains(Traits::RUNS_RESOLVER) {
            let is_late = |&word: &u32| {
                entries
                    .get(words[word as usize].entry as usize)
                    .is_some_and(|entry| entry.traits.contains(Traits::RUNS_RESOLVER))
            };
            relocated[dynamic_start..].sort_by_key(is_late);
            late_start -= relocated[dynamic_start..].iter().filter(|word| is_late(word)).count();
        }
        let uses_static_tls =
            link.is_shared() && entries.iter().any(|entry| entry.needs.contains(Needs::TLS_INITIAL));
        Self {
            format: target.format,
            words,
            relative: &relocated[..relative_end],
            dynamic: &relocated[dynamic_start..late_start],
            late: &relocated[late_start..],
            uses_static_tls,
            has_toc,
        }
    }

    pub fn contribute(&self, out: &mut Vec<Contribution>) {
        if self.has_toc {
            let header = Contribution::new(
                Standard::Toc,
                TOC_ALIGNMENT,
                [self.format.word_size()],
                |image, _, out| {
                    image.format().put(out, image.got_base);
                    Ok(())
                },
            );
            out.push(Contribution { anchor: Some(Anchor::Toc), ..header });
        }
        out.push(Contribution::records::<u64>(self.format, Standard::Got, self.words.len(), write));
    }

    pub fn own_module_offset(&self) -> u64 {
        u64::from(self.words.first().is_some_and(|word| word.meaning == Meaning::Header))
            * self.format.word_size()
    }

    /// The offset in the table of the words for one need of a symbol.
    #[inline]
    pub fn offset(&self, entry: &Entry, need: Needs) -> u64 {
        self.format.word_size() * (u64::from(entry.first_word) + entry.needs.words_before(need) as u64)
    }
}

fn write(image: &Image, piece: usize, out: &mut Cursor) -> Result<()> {
    let words = &image.slots.got.words;
    for word in &words[entries_of(piece, words.len())] {
        let is_blank = matches!(word.meaning, Meaning::Descriptor | Meaning::Argument)
            && (image.format().has_addends
                || (word.meaning == Meaning::Descriptor) == image.resolved.target.customs.has_function_first);
        image.format().put(out, if is_blank { 0 } else { value(image, word)? });
    }
    Ok(())
}

/// What the word holds, or what the loader adds its part to.
fn value(image: &Image, word: &Word) -> Result<u64> {
    let entry = image.slots.entries.get(word.entry as usize);
    if entry.is_some_and(|entry| entry.traits.contains(Traits::PREEMPTIBLE)) {
        return Ok(0);
    }
    let constant = match word.meaning {
        Meaning::Header => image.start_of(Standard::Dynamic),
        // The executable is always module 1.
        Meaning::Module => u64::from(!image.link.is_shared()),
        _ => 0,
    };
    let Some(entry) = entry else { return Ok(constant) };
    let address = image.address_of(entry.referent)?;
    Ok(match word.meaning {
        Meaning::Address => address,
        Meaning::ThreadOffset if !image.link.is_shared() => address.wrapping_sub(image.thread_pointer),
        Meaning::ModuleOffset => {
            address.wrapping_sub(image.tls_start).wrapping_sub(image.resolved.target.tls_module_bias)
        }
        Meaning::ThreadOffset | Meaning::Descriptor | Meaning::Argument => {
            address.wrapping_sub(image.tls_start)
        }
        Meaning::Module | Meaning::Header | Meaning::Zero => constant,
    })
}

/// The dynamic relocation of a word that has one.
pub fn relocation(image: &Image, index: u32) -> Result<Rela> {
    let (word, kinds) = (&image.slots.got.words[index as usize], &image.resolved.target.dynamic);
    let entry = image.slots.entries.get(word.entry as usize);
    let symbol = entry
        .filter(|entry| entry.traits.contains(Traits::PREEMPTIBLE))
        .map_or(0, |entry| image.dynamic.symbols.index(entry.referent));
    let kind = match word.meaning {
        Meaning::Address if symbol == 0 => kinds.relative,
        Meaning::Address => kinds.got,
        Meaning::ThreadOffset => kinds.tls_thread_offset,
        Meaning::Module => kinds.tls_module,
        Meaning::ModuleOffset => kinds.tls_module_offset,
        Meaning::Descriptor => kinds.tls_descriptor,
        Meaning::Zero | Meaning::Header | Meaning::Argument => unreachable!("these words have no relocation"),
    };
    Ok(crate::elf::rela(
        image.got + image.format().word_size() * u64::from(index),
        kind,
        symbol,
        value(image, word)?,
    ))
}
