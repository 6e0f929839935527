//! Which output section an input section joins. These are the rules of GNU ld's default script.

use strum::{EnumCount, VariantArray};

use crate::elf::*;

/// A place in the output: a [`Standard`] one, then one that a script describes, then the output section of some
/// other name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Zeroable)]
pub struct Destination(pub u32);

impl Destination {
    pub fn beyond_standard(number: usize) -> Self {
        Self((Standard::COUNT + number) as u32)
    }

    pub fn number_beyond_standard(self) -> Option<usize> {
        self.index().checked_sub(Standard::COUNT)
    }

    pub fn standard(self) -> Option<Standard> {
        Standard::VARIANTS.get(self.index()).copied()
    }

    /// The place whose output section this one is part of.
    pub fn output(self) -> Self {
        self.standard().map_or(self, |standard| standard.output().into())
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Standard> for Destination {
    fn from(standard: Standard) -> Self {
        Self(standard as u32)
    }
}

macro_rules! standard_sections {
    ($($variant:ident $name:literal $kind:ident $flags:expr,)*) => {
        /// The places that the linker knows by name, in the order of the output.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumCount, VariantArray)]
        pub enum Standard { $($variant,)* }

        impl Standard {
            /// The output section's name, its type, and the flags that it has whatever its inputs say.
            pub fn header(self) -> (&'static str, u32, u32) {
                match self { $(Self::$variant => ($name, $kind, $flags),)* }
            }
        }
    };
}

const READ: u32 = SHF_ALLOC;
const CODE: u32 = SHF_ALLOC | SHF_EXECINSTR;
const DATA: u32 = SHF_ALLOC | SHF_WRITE;

standard_sections! {
    Interpreter ".interp" SHT_PROGBITS READ,
    Properties ".note.gnu.property" SHT_NOTE READ,
    BuildId ".note.gnu.build-id" SHT_NOTE READ,
    Package ".note.package" SHT_NOTE READ,
    Hash ".hash" SHT_HASH READ,
    GnuHash ".gnu.hash" SHT_GNU_HASH READ,
    DynamicSymbols ".dynsym" SHT_DYNSYM READ,
    DynamicStrings ".dynstr" SHT_STRTAB READ,
    Versions ".gnu.version" SHT_GNU_VERSYM READ,
    VersionDefinitions ".gnu.version_d" SHT_GNU_VERDEF READ,
    VersionNeeds ".gnu.version_r" SHT_GNU_VERNEED READ,
    Relocations ".rela.dyn" SHT_RELA READ,
    PltRelocations ".rela.plt" SHT_RELA READ,
    ImplicitRelocations ".rel.dyn" SHT_REL READ,
    ImplicitPltRelocations ".rel.plt" SHT_REL READ,
    PackedRelocations ".relr.dyn" SHT_RELR READ,
    ReadOnly ".rodata" SHT_PROGBITS 0,
    FrameIndex ".eh_frame_hdr" SHT_PROGBITS READ,
    Frames ".eh_frame" SHT_PROGBITS READ,
    ExceptionTables ".gcc_except_table" SHT_PROGBITS 0,
    UnwindTables ".ARM.extab" SHT_PROGBITS 0,
    UnwindIndex ".ARM.exidx" SHT_ARM_EXIDX READ,
    Init ".init" SHT_PROGBITS 0,
    Plt ".plt" SHT_PROGBITS CODE,
    MarkedPlt ".plt.sec" SHT_PROGBITS CODE,
    Linkage ".glink" SHT_PROGBITS CODE,
    Routines ".sfpr" SHT_PROGBITS CODE,
    TextUnlikely ".text" SHT_PROGBITS 0,
    TextExit ".text" SHT_PROGBITS 0,
    TextStartup ".text" SHT_PROGBITS 0,
    TextHot ".text" SHT_PROGBITS 0,
    TextSorted ".text" SHT_PROGBITS 0,
    Text ".text" SHT_PROGBITS 0,
    Fini ".fini" SHT_PROGBITS 0,
    ThreadData ".tdata" SHT_PROGBITS DATA | SHF_TLS,
    ThreadBss ".tbss" SHT_NOBITS DATA | SHF_TLS,
    PreinitArray ".preinit_array" SHT_PREINIT_ARRAY DATA,
    InitArray ".init_array" SHT_INIT_ARRAY DATA,
    FiniArray ".fini_array" SHT_FINI_ARRAY DATA,
    Constructors ".ctors" SHT_PROGBITS DATA,
    Destructors ".dtors" SHT_PROGBITS DATA,
    RelocatedData ".data.rel.ro" SHT_PROGBITS DATA,
    Dynamic ".dynamic" SHT_DYNAMIC READ,
    Toc ".got" SHT_PROGBITS DATA,
    Got ".got" SHT_PROGBITS DATA,
    FarToc ".toc" SHT_PROGBITS DATA,
    GotPlt ".got.plt" SHT_PROGBITS DATA,
    LinkageSlots ".plt" SHT_NOBITS DATA,
    RelocatedBss ".bss.rel.ro" SHT_NOBITS DATA,
    RelroPadding ".padding.relro" SHT_NOBITS DATA,
    Data ".data" SHT_PROGBITS DATA,
    SmallConstants ".sdata" SHT_PROGBITS 0,
    SmallData ".sdata" SHT_PROGBITS DATA,
    SmallBss ".sbss" SHT_NOBITS DATA,
    Bss ".bss" SHT_NOBITS DATA,
    LargeBss ".lbss" SHT_NOBITS DATA | SHF_X86_64_LARGE,
    LargeReadOnly ".lrodata" SHT_PROGBITS 0,
    LargeData ".ldata" SHT_PROGBITS 0,
    RiscVAttributes ".riscv.attributes" SHT_RISCV_ATTRIBUTES 0,
    ArmAttributes ".ARM.attributes" SHT_ARM_ATTRIBUTES 0,
    GnuAttributes ".gnu.attributes" SHT_GNU_ATTRIBUTES 0,
    Comment ".comment" SHT_PROGBITS 0,
    StackNote ".note.GNU-stack" SHT_PROGBITS 0,
    DebugIndex ".gdb_index" SHT_PROGBITS 0,
    DebugLink ".gnu_debuglink" SHT_PROGBITS 0,
    KeptRelocations "relocations" SHT_PROGBITS 0,
    Symbols ".symtab" SHT_SYMTAB 0,
    WideIndexes ".symtab_shndx" SHT_SYMTAB_SHNDX 0,
    Strings ".strtab" SHT_STRTAB 0,
    SectionNames ".shstrtab" SHT_STRTAB 0,
}

impl Standard {
    pub const ARRAYS: [Self; 3] = [Self::PreinitArray, Self::InitArray, Self::FiniArray];
    /// Under a script, these are whichever output section has their name.
    pub const FOUND_BY_NAME: [Self; 5] =
        [Self::PreinitArray, Self::InitArray, Self::FiniArray, Self::Interpreter, Self::Text];

    /// `.rela.dyn`, or `.rel.dyn` where addends are implicit.
    pub fn relocations(format: Format) -> Self {
        if format.has_addends { Self::Relocations } else { Self::ImplicitRelocations }
    }

    /// `.rela.plt` or `.rel.plt`.
    pub fn plt_relocations(format: Format) -> Self {
        if format.has_addends { Self::PltRelocations } else { Self::ImplicitPltRelocations }
    }

    /// The place whose output section this one is part of.
    pub fn output(self) -> Self {
        match self {
            _ if (Self::TextUnlikely..Self::Text).contains(&self) => Self::Text,
            Self::SmallConstants => Self::SmallData,
            Self::Toc => Self::Got,
            _ => self,
        }
    }

    /// Whether the kernel or the C runtime reads these sections without any relocation referring to them.
    pub fn is_root(self) -> bool {
        matches!(self, Self::Interpreter | Self::Init | Self::Fini)
            || (Self::PreinitArray..=Self::Destructors).contains(&self)
    }

    /// Compilers sort functions by how often they run, and say so in the names of their sections.
    pub const TEXT_PREFIXES: [&str; 6] =
        [".text.unlikely", ".text.exit", ".text.startup", ".text.hot", ".text.split", ".text.unknown"];

    /// Which of those a name has. The name is given as for [`Self::for_input`].
    pub fn text_prefix(name: &[u8]) -> Option<&'static [u8]> {
        let mut prefixes = Self::TEXT_PREFIXES.into_iter().map(str::as_bytes);
        prefixes.find(|prefix| matches!(name.strip_prefix(*prefix), Some([0 | b'.', ..])))
    }

    /// The place for an input section, given its name and whatever follows that in the string table.
    /// Under `-ffunction-sections` names are long, and only their first few bytes matter.
    #[inline]
    pub fn for_input(name: &[u8]) -> Option<Self> {
        let is =
            |whole: &str| name.strip_prefix(whole.as_bytes()).is_some_and(|rest| rest.first() == Some(&0));
        let starts = |prefix: &str| name.starts_with(prefix.as_bytes());
        let family = |stem: &str| {
            name.strip_prefix(stem.as_bytes()).is_some_and(|rest| matches!(rest, [0 | b'.', ..]))
        };
        Some(match name.get(1)? {
            b't' if family(".text") => match name.get(6) {
                Some(b'u') if family(".text.unlikely") => Self::TextUnlikely,
                Some(b'e') if family(".text.exit") => Self::TextExit,
                Some(b's') if family(".text.startup") => Self::TextStartup,
                Some(b's') if starts(".text.sorted.") => Self::TextSorted,
                Some(b'h') if family(".text.hot") => Self::TextHot,
                _ => Self::Text,
            },
            b't' if family(".tdata") => Self::ThreadData,
            b't' if family(".tbss") || is(".tcommon") => Self::ThreadBss,
            b'r' if family(".rodata") => Self::ReadOnly,
            b'd' if family(".data.rel.ro") => Self::RelocatedData,
            b'd' if family(".data") => Self::Data,
            b'd' if family(".dtors") => Self::Destructors,
            b'b' if family(".bss") => Self::Bss,
            b'e' if is(".eh_frame") => Self::Frames,
            b'g' if is(".got") => Self::Got,
            b'g' if family(".gcc_except_table") => Self::ExceptionTables,
            b'g' if starts(".gnu.linkonce.t.") => Self::Text,
            b'g' if starts(".gnu.linkonce.r.") => Self::ReadOnly,
            b'g' if starts(".gnu.linkonce.d.rel.ro.") => Self::RelocatedData,
            b'g' if starts(".gnu.linkonce.d.") => Self::Data,
            b'g' if starts(".gnu.linkonce.b.") => Self::Bss,
            b'g' if starts(".gnu.linkonce.td.") => Self::ThreadData,
            b'g' if starts(".gnu.linkonce.tb.") => Self::ThreadBss,
            b'A' if starts(".ARM.extab") => Self::UnwindTables,
            b'c' if is(".comment") => Self::Comment,
            b'c' if family(".ctors") => Self::Constructors,
            b'i' if is(".init") => Self::Init,
            b'i' if family(".init_array") => Self::InitArray,
            b'i' if is(".interp") => Self::Interpreter,
            b'f' if is(".fini") => Self::Fini,
            b'f' if family(".fini_array") => Self::FiniArray,
            b'p' if is(".preinit_array") => Self::PreinitArray,
            b'l' if family(".lbss") => Self::LargeBss,
            b'l' if family(".lrodata") => Self::LargeReadOnly,
            b'l' if family(".ldata") => Self::LargeData,
            _ => return None,
        })
    }
}
