//! One word for each symbol, local or global, so that most relocations cost the walk and the scan one load
//! and no unpredictable branch.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::bind::{Binding, Nodes, Symbols, Traits};
use crate::classify::Sections;
use crate::context::{Cx, table};
use crate::resolve::{Numbering, Resolved};
use crate::target::Routine;

const NODE_BITS: u32 = 29;

/// By symbol number: the node that a reference keeps alive, and the routine uses that need no more scanning.
#[derive(Clone, Copy)]
pub struct Marks<'a> {
    words: &'a [AtomicU32],
}

impl<'a> Marks<'a> {
    pub fn new(cx: &Cx<'_, 'a>, resolved: &Resolved<'a>, sections: &Sections, symbols: &Symbols) -> Self {
        let words: &[AtomicU32] = table(cx, resolved.symbol_count);
        let set = |number: usize, Binding { node, traits }: Binding| {
            let settled = if traits.intersects(Traits::UNUSUAL) {
                Routine::empty()
            } else {
                Routine::CALL | Routine::RELATIVE
            };
            words[number]
                .store(node.min(symbols.nodes.nowhere()) | (u32::from(settled.bits()) << NODE_BITS), Relaxed);
        };
        cx.for_each("index globals", symbols.globals.chunks(4), |chunks| {
            chunks.iter().copied().flatten().for_each(|global| set(global.name.index(), global.binding));
        });
        cx.for_each("index locals", resolved.local_batches.iter(), |spans| {
            cx.describe(|| resolved.describe(spans[0].list));
            for span in spans {
                let object = &resolved.objects[span.list];
                for (index, symbol) in
                    (span.items.start as u32..).zip(&object.file.symbols[span.items.clone()])
                {
                    // The scan reports a malformed symbol if anything uses it.
                    let binding = Binding::of_definition(object, sections, index, &symbol.get());
                    set(
                        object.local_number(index),
                        binding.unwrap_or(Binding { node: Nodes::NONE, traits: Traits::UNUSUAL }),
                    );
                }
            }
        });
        Self { words }
    }

    #[inline(always)]
    pub fn node(self, numbering: Numbering, symbol: u32) -> Option<u32> {
        Some(self.words[numbering.of(symbol)?].load(Relaxed) % (1 << NODE_BITS))
    }

    /// Whether another use of this kind would tell the scan nothing new.
    #[inline(always)]
    pub fn is_settled(self, number: usize, usage: Routine) -> bool {
        (self.words[number].load(Relaxed) >> NODE_BITS) as u8 & usage.bits() != 0
    }

    /// Two threads may race here. The loser's use is then scanned once more, which does no harm.
    #[inline]
    pub fn settle(self, number: usize, usage: Routine) {
        let word = &self.words[number];
        word.store(word.load(Relaxed) | (u32::from(usage.bits()) << NODE_BITS), Relaxed);
    }
}
