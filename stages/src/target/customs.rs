//! The points on which most ABIs agree. A target names only those where its own differs.

use crate::classify::Standard;
use crate::elf::Parsed;
use crate::elf::object::ObjectFile;
use crate::options::Options;
use crate::storage::Arena;

pub type Prepare = for<'a> fn(&mut ObjectFile<'a>, &Options, &'a Arena) -> Parsed<()>;

pub struct Customs {
    /// The sections of the PLT's code and of its slots.
    pub plt: Standard,
    pub plt_slots: Standard,
    /// Whether the loader runs the resolvers of IFUNCs that it finds among the lazy relocations.
    pub has_lazy_resolvers: bool,
    /// Whether a TLS descriptor has its function before its argument.
    pub has_function_first: bool,
    /// Whether rewritten local-dynamic code adds its offsets to the thread pointer itself.
    pub rebases_local_tls: bool,
    /// Whether bit 0 of a function's address names its instruction set.
    pub has_state_bit: bool,
    /// Whether the unwinder searches `.ARM.exidx`.
    pub has_unwind_index: bool,
    /// Whether a pointer to an undefined weak name is null for good in a program at a fixed address.
    pub nulls_weak_pointers: bool,
    /// Other names for the start of the zeroed data, and for the end of the image.
    pub bss_names: [&'static [&'static str]; 2],
    /// Gives other types to the relocations whose meaning depends on an option or on the rest of their object, so that
    /// the phases can take each by itself. It is not for a partial link.
    pub prepare: Option<Prepare>,
    /// Makes the functions that the ABI has the linker supply.
    pub routines: Option<fn() -> Routines>,
}

#[derive(Default)]
pub struct Routines {
    pub code: Vec<u8>,
    /// Each with its offset.
    pub names: Vec<(String, u64)>,
}

impl Customs {
    pub const USUAL: Self = Self {
        plt: Standard::Plt,
        plt_slots: Standard::GotPlt,
        has_lazy_resolvers: true,
        has_function_first: true,
        rebases_local_tls: true,
        has_state_bit: false,
        has_unwind_index: false,
        nulls_weak_pointers: false,
        bss_names: [&[], &[]],
        prepare: None,
        routines: None,
    };
}
