//! What classifying notes about sections, beside their own records.

use super::Destination;
use crate::ids::{ObjectId, SectionId};

/// The sections that some later phase has to find again, each list in input order.
#[derive(Default)]
pub struct Findings {
    /// Kept whether or not anything refers to them.
    pub roots: Vec<SectionId>,
    /// Each `.eh_frame`, with its size.
    pub unwind: Vec<(SectionId, u32)>,
    pub loaded_mergeable: Vec<Mergeable>,
    pub unloaded_mergeable: Vec<Mergeable>,
    /// Sections whose name is a C identifier, which code can find through `__start_NAME`.
    pub enumerable: Vec<(Destination, SectionId)>,
    /// Each GNU property of each object, with its value.
    pub properties: Vec<(u32, ObjectId, u64)>,
    /// Sections of build attributes.
    pub attributes: Vec<SectionId>,
    pub wanting_executable_stack: Vec<ObjectId>,
    /// The object of each `.gnu.warning` section.
    pub warning: Vec<ObjectId>,
    /// Sorted pairs of code and its part of `.ARM.exidx`, unless the link is partial.
    pub unwind_indexes: Vec<(SectionId, SectionId)>,
    /// `SHF_GNU_MBIND` sections, each with the kind of memory that it asks for.
    pub memory_kinds: Vec<(SectionId, u32)>,
    pub(super) compressed: Vec<SectionId>,
    /// Loaded sections of other than standard names.
    pub(super) custom: Vec<SectionId>,
    pub(super) link_once: Vec<SectionId>,
    /// The groups that a partial link keeps.
    pub(super) groups: Vec<SectionId>,
    /// `SHF_LINK_ORDER` sections, each after the section that it describes.
    pub(super) dependents: Vec<(SectionId, SectionId)>,
}

#[derive(Clone, Copy)]
pub struct Mergeable {
    pub section: SectionId,
    pub size: u32,
    pub kind: MergeKind,
}

/// Sections can share pieces only if they agree in all of this.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MergeKind {
    pub destination: Destination,
    /// The size of a constant, or of one character of a string.
    pub unit: u16,
    pub is_strings: bool,
    pub alignment_log2: u8,
}

impl Findings {
    pub(super) fn join(parts: Vec<Self>) -> Self {
        macro_rules! concatenate {
            ($($list:ident),*) => {
                Self { $($list: parts.iter().map(|part| &part.$list[..]).collect::<Vec<_>>().concat()),* }
            };
        }
        concatenate!(
            roots,
            unwind,
            loaded_mergeable,
            unloaded_mergeable,
            enumerable,
            properties,
            attributes,
            wanting_executable_stack,
            warning,
            unwind_indexes,
            memory_kinds,
            compressed,
            custom,
            link_once,
            groups,
            dependents
        )
    }
}
