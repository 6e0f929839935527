//! What the output says about the protections that it supports, and what to do when it loses one.

use crate::diagnostic::Severity;

/// Something that `.note.gnu.property` can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Property {
    #[strum(to_string = "IBT")]
    MarkedBranches,
    #[strum(to_string = "SHSTK")]
    ShadowStack,
    /// The code allows the processor to ignore the bits of an address above the 48th, or the 57th.
    #[strum(to_string = "LAM_U48")]
    Masking48,
    #[strum(to_string = "LAM_U57")]
    Masking57,
    /// The code needs this level of the x86-64 instruction set, from 1 to 4.
    Level(u8),
    /// No module may copy this one's variables, or give its functions another address.
    IndirectExternAccess,
}

#[derive(Clone, Debug, Default)]
pub struct Cautions {
    /// `-z cet-report` and `-z lam-report`: how to report an object that lacks a property.
    pub missing: Vec<(Property, Severity)>,
    /// `-z force-ibt`: even an object whose lack the output passes over is reported.
    pub despite_forcing: bool,
    /// `--warn-execstack`: even `-z execstack` draws a message.
    pub stack_option: bool,
    /// `--error-execstack`.
    pub stack_is_error: bool,
    /// `--[no-]warn-rwx-segments`.
    pub segments: Option<bool>,
    /// `--error-rwx-segments`.
    pub segment_is_error: bool,
}

impl Cautions {
    pub(crate) fn checks_segments(&self) -> bool {
        self.segments.unwrap_or(self.segment_is_error)
    }

    pub(crate) fn any(&self) -> bool {
        !self.missing.is_empty() || self.stack_option || self.checks_segments()
    }
}
