//! Memory that outlives the task graph: the input files, big arrays and the table of names.

mod arena;
mod interner;
mod store;

pub(crate) use arena::Arena;
pub(crate) use interner::Interner;
pub use store::Store;
