//! The first pass over the symbols: each bids for its name, and leaves its remarks on it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use crate::batches::{Batches, Span};
use crate::classify::{Role, Section, Sections};
use crate::context::{Cx, table};
use crate::diagnostic::{Result, all};
use crate::elf::object::Home;
use crate::elf::{self, Parsed};
use crate::ids::{NameId, ObjectId, SymbolId};
use crate::load::Use;
use crate::resolve::{Displacer, Object, Resolved, is_excluded};

#[derive(Clone, Copy)]
pub struct Bids<'a> {
    best: &'a [AtomicU64],
    remarks: &'a [AtomicU8],
}

/// A class and a symbol, packed so that the better bid is the greater number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bid(u64);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// No linked object mentions the name.
    Absent,
    /// Only the command line refers to it.
    Request,
    Reference,
    Weak,
    Common,
    Strong,
}

bitflags::bitflags! {
    /// What any symbol with the name says about it, winner or not.
    #[derive(Clone, Copy)]
    pub struct Remark: u8 {
        const STRONG_REFERENCE = 1;
        const HIDDEN = 1 << 1;
        const PROTECTED = 1 << 2;
        const VERSIONED = 1 << 3;
        const PROVIDED = 1 << 4;
    }
}

/// Returns the bids, and the common symbols in input order.
pub fn collect<'a>(
    cx: &Cx<'_, 'a>,
    resolved: &Resolved<'a>,
    sections: &Sections<'a>,
    batches: &Batches,
) -> Result<(Bids<'a>, Vec<(NameId, SymbolId)>)> {
    let count = resolved.names.id_bound();
    let bids = Bids { best: table(cx, count), remarks: table(cx, count) };
    let commons = cx.for_each("bid", batches.iter(), |spans| {
        cx.describe(|| resolved.describe(spans[0].list));
        let mut commons = Vec::new();
        for span in spans {
            let object = &resolved.objects[span.list];
            bids.place(object, sections.of(object), span, &mut commons)
                .map_err(|cause| object.file.malformed(cause))?;
            if is_excluded(cx.options, object.file.origin) {
                bids.hide_definitions(resolved, object, sections.of(object), span);
            }
        }
        Ok(commons)
    });
    for (&name, displacer) in
        resolved.displaced_commons.iter().filter(|(name, _)| bids.winner(**name).class() == Class::Common)
    {
        let Bid(bid) = match *displacer {
            Displacer::Library(_) => Bid::new(Class::Reference, bids.winner(name).symbol()),
            Displacer::Weak(symbol) => Bid::new(Class::Weak, symbol),
        };
        bids.best[name.index()].store(bid, Relaxed);
    }
    Ok((bids, all(commons)?.concat()))
}

#[inline]
pub fn is_discarded(home: Home, sections: &[Section]) -> bool {
    matches!(home, Home::Section(index) if sections[index as usize].role == Role::Discarded)
}

impl Bids<'_> {
    fn place(
        &self,
        object: &Object,
        sections: &[Section],
        span: &Span,
        commons: &mut Vec<(NameId, SymbolId)>,
    ) -> Parsed<()> {
        let first = (object.file.first_global + span.items.start) as u32;
        // The command line's definitions only announce a script's assignments, which may want an object's value.
        let (reference, weak) = if object.id == ObjectId(0) {
            (Class::Request, Class::Request)
        } else {
            (Class::Reference, Class::Weak)
        };
        let symbols =
            object.mentions[span.items.clone()].iter().zip(&object.file.globals()[span.items.clone()]);
        for (index, (mention, symbol)) in (first..).zip(symbols) {
            let (name, id) = (mention.name(), SymbolId { object: object.id, index });
            // A definition in a group that lost is a reference to the copy that won.
            let survives = || Ok(!is_discarded(object.file.home(index, &symbol.get())?, sections));
            let (class, mut remark) = match mention.usage() {
                Use::Definition if survives()? => (Class::Strong, Remark::empty()),
                Use::WeakDefinition if survives()? => (weak, Remark::empty()),
                Use::WeakReference | Use::WeakDefinition => (reference, Remark::empty()),
                Use::Common => {
                    commons.push((name, id));
                    (Class::Common, Remark::STRONG_REFERENCE)
                }
                _ => (reference, Remark::STRONG_REFERENCE),
            };
            if mention.is_restricted() {
                let is_protected = elf::st_visibility(symbol.get().st_other) == elf::STV_PROTECTED;
                remark |= if is_protected { Remark::PROTECTED } else { Remark::HIDDEN };
            }
            self.remark(name, remark);
            let (best, Bid(bid)) = (&self.best[name.index()], Bid::new(class, id));
            if best.load(Relaxed) < bid {
                best.fetch_max(bid, Relaxed);
            }
        }
        if span.items.start == 0 {
            object
                .versioned
                .iter()
                .for_each(|symbol| self.remark(object.mentions[symbol.global].name(), Remark::VERSIONED));
        }
        Ok(())
    }

    /// As with a visibility of its own, a definition hides its name even if another one wins it.
    fn hide_definitions(&self, resolved: &Resolved, object: &Object, sections: &[Section], span: &Span) {
        let first = (object.file.first_global + span.items.start) as u32;
        for (index, mention) in (first..).zip(&object.mentions[span.items.clone()]) {
            let home = object.file.home(index, &object.file.symbols[index as usize].get());
            let defines = home.is_ok_and(|home| match home {
                Home::Undefined => false,
                Home::Common => !resolved.displaced_commons.contains_key(&mention.name()),
                home => !is_discarded(home, sections),
            });
            if defines {
                self.remark(mention.name(), Remark::HIDDEN);
            }
        }
    }

    #[inline]
    pub fn winner(&self, name: NameId) -> Bid {
        Bid(self.best[name.index()].load(Relaxed))
    }

    #[inline]
    pub fn remarks(&self, name: NameId) -> Remark {
        Remark::from_bits_retain(self.remarks[name.index()].load(Relaxed))
    }

    #[inline]
    pub fn remark(&self, name: NameId, remark: Remark) {
        if !self.remarks(name).contains(remark) {
            self.remarks[name.index()].fetch_or(remark.bits(), Relaxed);
        }
    }
}

impl Bid {
    const CLASS_SHIFT: u32 = 61;
    const POSITION: u64 = (1 << Self::CLASS_SHIFT) - 1;

    #[inline]
    pub fn new(class: Class, symbol: SymbolId) -> Self {
        let position = (u64::from(symbol.object.0) << 32) | u64::from(symbol.index);
        Self(((class as u64) << Self::CLASS_SHIFT) | (!position & Self::POSITION))
    }

    #[inline]
    pub fn class(self) -> Class {
        use Class::*;
        [Absent, Request, Reference, Weak, Common, Strong, Strong, Strong]
            [(self.0 >> Self::CLASS_SHIFT) as usize]
    }

    #[inline]
    pub fn symbol(self) -> SymbolId {
        let position = !self.0 & Self::POSITION;
        SymbolId { object: ObjectId((position >> 32) as u32), index: position as u32 }
    }
}
