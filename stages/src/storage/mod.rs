//! Memory that outlives the task graph: the input files, big arrays and the table of names.

mod arena;
mod interner;
mod outputs;
mod prefetch;
mod store;

pub(crate) use arena::{Arena, HUGE_PAGE, OUT_OF_MEMORY, huge_pages_in};
pub(crate) use interner::Interner;
pub use outputs::Outputs;
pub(crate) use prefetch::{prefetch, prefetch_at, prefetch_element};
pub use store::{Bytes, Files, Store};
