//! Memory that outlives the task graph: the input files, big arrays and the table of names.

mod arena;
mod interner;
mod prefetch;
mod store;

pub(crate) use arena::Arena;
pub(crate) use interner::Interner;
pub(crate) use prefetch::{prefetch, prefetch_at, prefetch_element};
pub use store::Store;
