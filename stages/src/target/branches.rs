//! What a target with short branches says about them. `thunks/` does the rest.

use crate::elf::Cursor;

/// The bytes of an instruction that an erratum's fix moves, and of the branch that takes its place.
pub type Instruction = [u8; 4];

/// A kind of thunk, numbered by the target.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form(pub u8);

pub struct ThunkRules {
    /// How much code one island serves. Every branch must reach this far, and across the island too.
    pub spacing: u64,
    pub alignment: u64,
    pub route: fn(&Branch) -> Route,
    pub size: fn(Form) -> u64,
    /// Writes a thunk, given its own address and its destination, if it reaches.
    pub write: fn(&mut Cursor, Form, u64, u64) -> Option<()>,
    /// A thunk ends with an indirect branch. Where those must land on a mark, this form goes near the destination,
    /// which may have none.
    pub landing: Option<Form>,
    pub erratum: Option<Erratum>,
}

/// A relocation with [`super::Formula::Call`].
pub struct Branch {
    pub kind: u32,
    pub place: u64,
    /// The symbol or its PLT entry, plus the addend.
    pub destination: u64,
    /// Whether the symbol is weak and has no definition.
    pub is_absent: bool,
}

pub struct Route {
    /// What the field, or else the thunk, is to reach.
    pub destination: u64,
    pub thunk: Option<Form>,
}

/// A sequence of instructions that some processors get wrong at certain addresses. Moving its last instruction
/// into an island breaks it up.
pub struct Erratum {
    /// The first address from this one on where a sequence is at risk.
    pub next_start: fn(u64) -> u64,
    /// The offset of the instruction to move, if the code starts with such a sequence.
    pub find: fn(&[u8]) -> Option<u64>,
    /// Adding a multiple of this to an address changes nothing.
    pub period: u64,
    /// A branch from one address to another, if it reaches.
    pub jump: fn(u64, u64) -> Option<Instruction>,
}
