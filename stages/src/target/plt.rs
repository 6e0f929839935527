//! What a target says about its procedure linkage table.

use crate::elf::Cursor;

/// What a link asks of its PLT.
#[derive(Clone, Copy, Default)]
pub struct PltStyle {
    /// Whether indirect branches may land only on marked instructions.
    pub is_marked: bool,
    /// Whether the loader signs what it puts in the slots.
    pub is_signed: bool,
    pub is_position_independent: bool,
    /// Whether some entry is a function's address, so that code of any module may arrive there.
    pub has_addresses: bool,
}

/// Writes code at `address`, unless something is out of its reach. What it leaves of the room is padded.
pub type WriteCode = fn(&mut Cursor, &PltEntry) -> Option<()>;

/// The shape of the PLT in one style.
pub struct Plt {
    pub header_size: u64,
    pub entry_size: u64,
    pub alignment: u64,
    /// The words at the start of `.got.plt` that are the loader's.
    pub reserved_slots: usize,
    /// Writes the code that enters the loader.
    pub write_header: WriteCode,
    /// Writes the entry that calls go to.
    pub write_entry: WriteCode,
    pub unbound: Unbound,
    /// Entries of `.dynamic` that tell the loader of this shape.
    pub tags: &'static [(u64, u64)],
}

/// Where the slot of an imported function points until the loader binds it.
#[derive(Clone, Copy)]
pub enum Unbound {
    Header,
    /// This far into its entry.
    InEntry(u64),
    /// To a stub of its own. These make up `.plt`, and the entries move to `.plt.sec`.
    Stub(WriteCode),
    /// To one of a run of short branches after the header. The loader fills the slots in itself. A tag of `.dynamic`
    /// gives it the address of the header, plus the number beside it here.
    Ladder {
        write: WriteCode,
        size: u64,
        tag: (u64, u64),
    },
}

#[derive(Clone, Copy)]
pub struct PltEntry {
    pub style: PltStyle,
    pub index: u32,
    pub address: u64,
    /// The start of `.got.plt`.
    pub slots: u64,
    pub got_base: u64,
    /// The slot that it jumps through.
    pub slot: u64,
    /// The address of the PLT's header, if the entry can be bound lazily.
    pub header: Option<u64>,
    /// Whether it is the function's address.
    pub is_address: bool,
}
