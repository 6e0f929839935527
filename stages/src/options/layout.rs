//! Where sections and segments go.

use std::path::PathBuf;

use super::{Name, Property};

#[derive(Clone, Debug, Default)]
pub struct LayoutOptions {
    /// `-z norelro`.
    pub no_relro: bool,
    /// `-z [no]separate-code`: code shares no page of the file with anything else. If absent, only under a script.
    pub separate_code: Option<bool>,
    /// `-z separate-loadable-segments`: no two segments share a page of the file.
    pub separate_segments: bool,
    /// `-z keep-text-section-prefix`.
    pub keep_text_prefixes: bool,
    /// `--execute-only`.
    pub execute_only: bool,
    /// `-z nognustack`.
    pub no_stack_segment: bool,
    /// `--spare-program-headers`.
    pub spare_segments: u16,
    /// `-z nosectionheader`.
    pub no_section_headers: bool,
    /// `--sort-common`.
    pub sort_commons: Option<Direction>,
    /// `-z [no]execstack`. If absent, the inputs decide.
    pub executable_stack: Option<bool>,
    pub stack_size: Option<u64>,
    pub max_page_size: Option<u64>,
    pub common_page_size: Option<u64>,
    /// `--image-base` or `-Ttext-segment`.
    pub image_base: Option<u64>,
    /// `--fix-cortex-a53-843419`: work round the erratum that the target describes.
    pub fix_erratum: bool,
    /// `-z pac-plt`.
    pub signed_plt: bool,
    /// `-z ibt` or `-z force-bti`, `-z shstk` and `-z ibtplt`.
    pub force_ibt: bool,
    pub force_shadow_stack: bool,
    pub ibt_plt: bool,
    /// The other keywords that add a property.
    pub properties: Vec<Property>,
    /// `-z start-stop-gc`: a reference to `__start_X` does not keep the sections `X`.
    pub start_stop_gc: bool,
    /// `-dT`.
    pub default_script: Option<PathBuf>,
    /// `--oformat`. If absent, a script decides.
    pub format: Option<OutputFormat>,
    pub paging: Paging,
    /// `--section-start`, `-Ttext`, `-Tdata` and `-Tbss`. The last for a name counts.
    pub section_starts: Vec<(Name, u64)>,
    /// `-Trodata-segment` and `-Tldata-segment`.
    pub read_only_base: Option<u64>,
    pub large_data_base: Option<u64>,
    pub orphans: Orphans,
    pub sort_sections: Option<crate::script::SortKey>,
    /// `--unique`, without and with a pattern.
    pub unique_orphans: bool,
    pub unique_sections: Vec<Name>,
    /// `--no-check-sections`.
    pub no_overlap_check: bool,
}

impl LayoutOptions {
    /// Whether any option is one whose meaning is given by the default script.
    pub(crate) fn needs_script(&self) -> bool {
        self.paging != Paging::OnDemand
            || !self.section_starts.is_empty()
            || self.read_only_base.or(self.large_data_base).is_some()
            || self.orphans != Orphans::Place
            || self.sort_sections.is_some()
            || self.unique_orphans
            || !self.unique_sections.is_empty()
    }

    /// The largest page size and the common one, on a target whose largest is usually `usual`.
    pub(crate) fn page_sizes(&self, usual: u64) -> (u64, u64) {
        let largest = self.max_page_size.unwrap_or(usual.max(self.common_page_size.unwrap_or(1)));
        (largest, self.common_page_size.unwrap_or(4096).min(largest))
    }

    /// What a script's `SEGMENT_START(name, default)` gets from the command line.
    pub(crate) fn segment_start(&self, name: &[u8]) -> Option<u64> {
        match name {
            b"text-segment" => self.image_base,
            b"rodata-segment" => self.read_only_base,
            b"ldata-segment" => self.large_data_base,
            _ => self
                .section_starts
                .iter()
                .rfind(|start| start.0.strip_prefix(b".") == Some(name))
                .map(|start| start.1),
        }
    }

    /// Whether the output gets a property whatever the inputs say.
    pub(crate) fn forces(&self, property: Property) -> bool {
        match property {
            Property::MarkedBranches => self.force_ibt,
            Property::ShadowStack => self.force_shadow_stack,
            _ => self.properties.contains(&property),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    Elf,
    /// An image of memory, without headers.
    Binary,
    /// That image as lines of text, which programmers of flash memory read.
    IntelHex,
    SRecords,
}

impl OutputFormat {
    /// The format that `--oformat` or `OUTPUT_FORMAT` names, unless it is ELF, whose name depends on the machine.
    pub fn flat(name: &[u8]) -> Option<Self> {
        match name {
            b"binary" => Some(Self::Binary),
            b"ihex" => Some(Self::IntelHex),
            b"srec" => Some(Self::SRecords),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Ascending,
    Descending,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paging {
    /// The loader can map the segments from the file.
    #[default]
    OnDemand,
    /// `-n`: it has to read them.
    Nmagic,
    /// `-N`: and code is writable, with data in the same page.
    Omagic,
}

/// `--orphan-handling`: what becomes of a section that no rule of the script takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orphans {
    #[default]
    Place,
    Warn,
    Error,
    Discard,
}
