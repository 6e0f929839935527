//! What a target says about the variants of its ABI, which files declare in `e_flags` and in build attributes.

use crate::classify::Standard;
use crate::elf::attributes::Attributes;
use crate::options::Options;

pub struct Abi {
    pub attributes: Option<AttributeSection>,
    /// Combines what the inputs declare. Each declaration comes once, in the order of the first file to make it.
    pub merge: for<'a> fn(&[Declaration<'a>], &Options) -> Result<Merged<'a>, Clash>,
}

pub struct AttributeSection {
    pub place: Standard,
    pub vendor: &'static str,
    /// Whether a tag's value is a string.
    pub is_text: fn(u64) -> bool,
    /// The type of the program header that points to it, if there is one.
    pub segment: Option<u32>,
}

pub struct Declaration<'a> {
    pub flags: u32,
    pub attributes: Attributes<'a>,
    /// Data follows no calling convention, and a tool that wraps it in an object leaves the flags at 0.
    pub has_code: bool,
    /// A shared library has to agree with the output, but adds nothing to it.
    pub is_library: bool,
}

#[derive(Default)]
pub struct Merged<'a> {
    pub flags: u32,
    pub attributes: Attributes<'a>,
    /// Whether the program has another use for the register that would point into the window of small data.
    pub forgoes_window: bool,
    /// The target's bits for the instructions that thunks may use.
    pub features: u32,
    /// Differences that do harm only if the files exchange such values.
    pub doubts: Vec<Clash>,
}

/// Why a declaration cannot be linked. Each has its index, and words that go on from "it".
pub struct Clash {
    pub offender: (usize, String),
    pub earlier: Option<(usize, String)>,
}

impl Clash {
    /// The value on which the declarations that have one agree.
    pub fn agree<V: PartialEq + Copy>(
        declarations: &[Declaration],
        value_of: impl Fn(&Declaration) -> Option<V>,
        describe: impl Fn(V) -> String,
    ) -> Result<Option<V>, Self> {
        let mut values =
            declarations.iter().enumerate().filter_map(|(index, each)| Some((index, value_of(each)?)));
        let Some((first, agreed)) = values.next() else { return Ok(None) };
        match values.find(|(_, value)| *value != agreed) {
            Some((index, value)) => {
                Err(Self { offender: (index, describe(value)), earlier: Some((first, describe(agreed))) })
            }
            None => Ok(Some(agreed)),
        }
    }
}

impl Declaration<'_> {
    /// A numeric attribute. 0 is what an absent one means.
    pub fn number(&self, tag: u64) -> Option<u64> {
        match self.attributes.get(&tag) {
            Some(&crate::elf::attributes::Value::Number(number)) if number != 0 => Some(number),
            _ => None,
        }
    }
}
