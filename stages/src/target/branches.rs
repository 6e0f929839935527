//! What a target with short branches says about them. `thunks/` does the rest.

use super::Misfit;
use crate::bind::Traits;
use crate::elf::Cursor;

/// The bytes of an instruction that an erratum's fix moves, and of the branch that takes its place.
pub type Instruction = [u8; 4];

/// A kind of thunk, numbered by the target.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form(pub u8);

/// Completes the branch that the bytes start with, given its route and the address of its thunk.
type Aim = fn(&Branch, &Route, Option<u64>, &mut [u8]) -> Result<(), Misfit>;

pub struct ThunkRules {
    /// How much code one island serves. Every branch must reach this far, and across the island too.
    pub spacing: u64,
    pub alignment: u64,
    pub route: fn(&Branch) -> Route,
    /// Present if a branch depends on what it calls, and not only on the distance. Then every one is routed.
    pub aim: Option<Aim>,
    pub size: fn(Form) -> u64,
    /// Writes a thunk, given its own address and its destination, if it reaches.
    pub write: fn(&mut Cursor, Form, u64, u64) -> Option<()>,
    pub mapping: Option<Mapping>,
    /// A thunk ends with an indirect branch. Where those must land on a mark, this form goes near the destination,
    /// which may have none.
    pub landing: Option<Form>,
    pub erratum: Option<Erratum>,
}

/// Mapping symbols tell a disassembler and a debugger where each instruction set, or data, begins.
pub struct Mapping {
    pub of_plt: &'static str,
    /// Each with its offset.
    pub of_thunk: fn(Form) -> &'static [(&'static str, u64)],
}

/// A relocation that [`super::Howto::is_branch`].
pub struct Branch {
    pub kind: u32,
    pub place: u64,
    /// The instruction and what follows it in the input, or zeros.
    pub code: [u32; 2],
    /// The symbol or its PLT entry, plus the addend.
    pub destination: u64,
    pub callee: Traits,
    pub is_through_plt: bool,
    /// The target's bits for what the processor can do, from [`super::abi::Merged`].
    pub features: u32,
}

impl Branch {
    /// Whether the symbol is weak and has neither a definition nor a PLT entry.
    pub fn is_to_nothing(&self) -> bool {
        self.callee.is_absent() && !self.is_through_plt
    }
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
