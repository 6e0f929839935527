//! The numbers by which phase results refer to one another.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Zeroable)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An object file or archive member that the link could take, in command-line order.
    FileId,
    /// An object that the link does take, in the order that it was taken.
    ObjectId,
    /// A shared library, in command-line order.
    LibraryId,
    /// A global symbol's name. Its value depends on timing.
    NameId,
    /// An input section: its object's first id plus its index there. The order is input order.
    SectionId,
}

/// An entry of an object's symbol table. The order is input order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId {
    pub object: ObjectId,
    pub index: u32,
}

/// What a relocation refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    Global(NameId),
    Local(SymbolId),
}

/// Hash tables with fixed seeds. Their order is still no basis for output.
pub type Map<K, V> = std::collections::HashMap<K, V, std::hash::BuildHasherDefault<ahash::AHasher>>;
pub type Set<K> = std::collections::HashSet<K, std::hash::BuildHasherDefault<ahash::AHasher>>;
