//! Which objects can be linked together, and what the output then says about itself.

use crate::classify::Standard;
use crate::elf::attributes::{Attributes, Value};
use crate::options::Options;
use crate::target::abi::{Abi, AttributeSection, Clash, Declaration, Merged};

// In `e_flags`.
const VERSION_SHIFT: u32 = 24;
const SOFT_FLOAT: u32 = 0x200;
const HARD_FLOAT: u32 = 0x400;

// The tags of attributes.
const CPU_NAMES: [u64; 2] = [4, 5];
const ARCHITECTURE: u64 = 6;
const PROFILE: u64 = 7;
const FLOAT_UNIT: u64 = 10;
const R9_USE: u64 = 14;
const WCHAR_SIZE: u64 = 18;
const FLOAT_MODEL: u64 = 23;
const ALIGNMENT_PRESERVED: u64 = 25;
const ENUM_SIZE: u64 = 26;
const FLOAT_UNIT_USE: u64 = 27;
const FLOAT_ARGUMENTS: u64 = 28;
const WMMX_ARGUMENTS: u64 = 29;
const COMPATIBILITY: u64 = 32;
const HALF_FLOAT_FORMAT: u64 = 38;
/// Those where a higher value asks for more, so that the output has the highest.
const RISING: &[u64] =
    &[8, 9, 11, 12, 13, 15, 16, 17, 19, 20, 21, 22, 23, 24, 34, 36, 42, 44, 46, 48, 50, 52, 66, 68];
/// Those that hold for the output only if all inputs have the same value.
const UNANIMOUS: &[u64] = &[30, 31, 74, 76];

// Values of `ARCHITECTURE`.
const V6KZ: u64 = 7;
const V6T2: u64 = 8;
const V6K: u64 = 9;
const V7: u64 = 10;
/// v6-M, v6S-M, v7E-M, and the three kinds of v8-M.
const MICROCONTROLLERS: [u64; 6] = [11, 12, 13, 16, 17, 21];
/// The numbers are in the order of publication. In this one, each is more capable than those before it.
const BY_CAPABILITY: &[u64] = &[0, 1, 2, 3, 4, 5, 6, V6K, V6KZ, 11, 12, V6T2, V7, 13, 16, 17, 21, 15, 14];
/// By value of `FLOAT_UNIT`: the version, and the number of registers.
const FLOAT_UNITS: [(u8, u8); 9] =
    [(0, 0), (1, 16), (2, 16), (3, 32), (3, 16), (4, 32), (4, 16), (8, 32), (8, 16)];

/// As a value of `R9_USE`, `ENUM_SIZE` or `FLOAT_ARGUMENTS`: it goes with any other.
const INDIFFERENT: u64 = 3;

bitflags::bitflags! {
    /// What the linker's own code may use.
    #[derive(Clone, Copy)]
    pub struct Features: u32 {
        const BLX = 1;
        /// Thumb's `bl` reaches 16 MiB, and not 4.
        const LONG_BL = 1 << 1;
        const MOVW = 1 << 2;
        const ONLY_THUMB = 1 << 3;
    }
}

pub const ABI: Abi = Abi {
    attributes: Some(AttributeSection {
        place: Standard::ArmAttributes,
        vendor: "aeabi",
        is_text: |tag| {
            CPU_NAMES.contains(&tag) || tag == COMPATIBILITY || (tag > COMPATIBILITY && tag % 2 == 1)
        },
        segment: None,
    }),
    merge,
};

fn merge<'a>(all: &[Declaration<'a>], options: &Options) -> Result<Merged<'a>, Clash> {
    // Versions 4 and 5 differ in nothing that matters to a link.
    let is_old = |each: &Declaration| each.has_code && each.flags >> VERSION_SHIFT < 4;
    if let Some(index) = all.iter().position(is_old) {
        return Err(Clash {
            offender: (index, "follows an ABI from before version 4 of the EABI".into()),
            earlier: None,
        });
    }
    let arguments = Clash::agree(all, float_arguments, |convention| {
        let place = ["core registers", "VFP registers", "a way of its own"][convention.min(2) as usize];
        format!("passes floating-point arguments in {place}")
    })?;
    let agree =
        |tag, what: &str| Clash::agree(all, |each| each.number(tag), |value| format!("has {what} {value}"));
    let decided = |each: &Declaration, tag| each.number(tag).filter(|&value| value != INDIFFERENT);
    let any = |tag| all.iter().find_map(|each| each.number(tag));
    let described = || all.iter().filter(|each| !each.attributes.is_empty());

    // `S` stands for either of `A` and `R`.
    let letter = |profile: u64| format!("is for the {} profile", profile as u8 as char);
    let is_for_microcontroller = |each: &Declaration| Some(each.number(PROFILE)? == u64::from(b'M'));
    let profile = Clash::agree(all, |each| each.number(PROFILE).filter(|&it| it != u64::from(b'S')), letter)?;
    Clash::agree(all, is_for_microcontroller, |is| letter(if is { b'M' } else { b'S' }.into()))?;
    let architecture = all.iter().filter_map(|each| each.number(ARCHITECTURE)).reduce(join_architectures);

    let mut doubts = Vec::new();
    let wchar_size =
        Clash::agree(all, |each| each.number(WCHAR_SIZE), |size| format!("has a wchar_t of {size} bytes"));
    doubts.extend(wchar_size.err().filter(|_| !options.machines.ignores_wchar_size));
    let enums = |size| format!("has {} enums", if size == 1 { "variable-size" } else { "32-bit" });
    let enum_size = Clash::agree(all, |each| decided(each, ENUM_SIZE), enums);
    doubts.extend(enum_size.err().filter(|_| !options.machines.ignores_enum_size));

    let units = all.iter().filter_map(|each| FLOAT_UNITS.get(each.number(FLOAT_UNIT)? as usize).copied());
    let unit = units.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
    let with_unit = all.iter().filter(|each| each.number(FLOAT_UNIT).is_some());
    let r9_use =
        Clash::agree(all, |each| decided(each, R9_USE), |usage| format!("has Tag_ABI_PCS_R9_use {usage}"))?;
    let numbers = [
        (ARCHITECTURE, architecture),
        (PROFILE, profile.or(any(PROFILE))),
        (FLOAT_UNIT, FLOAT_UNITS.iter().position(|&known| Some(known) == unit).map(|value| value as u64)),
        (FLOAT_UNIT_USE, unanimous(with_unit, FLOAT_UNIT_USE)),
        (R9_USE, r9_use),
        (WCHAR_SIZE, any(WCHAR_SIZE)),
        (ALIGNMENT_PRESERVED, described().map(|each| each.number(ALIGNMENT_PRESERVED)).min().flatten()),
        (ENUM_SIZE, all.iter().find_map(|each| decided(each, ENUM_SIZE)).or(any(ENUM_SIZE))),
        (FLOAT_ARGUMENTS, arguments.or(any(FLOAT_ARGUMENTS)).filter(|&convention| convention != 0)),
        (WMMX_ARGUMENTS, agree(WMMX_ARGUMENTS, "Tag_ABI_WMMX_args")?),
        (HALF_FLOAT_FORMAT, agree(HALF_FLOAT_FORMAT, "Tag_ABI_FP_16bit_format")?),
    ];
    let rising = RISING.iter().map(|&tag| (tag, all.iter().filter_map(|each| each.number(tag)).max()));
    let shared = UNANIMOUS.iter().map(|&tag| (tag, unanimous(described(), tag)));
    let numbers: Vec<_> = numbers.into_iter().chain(rising).chain(shared).collect();

    // The ABI lets a tool pass over a tag that it does not know only if the tag says so.
    let is_known = |tag: &u64| {
        numbers.iter().any(|(known, _)| known == tag) || CPU_NAMES.contains(tag) || *tag == COMPATIBILITY
    };
    for (index, each) in all.iter().enumerate() {
        if let Some(tag) = each.attributes.keys().find(|tag| *tag % 128 < 64 && !is_known(tag)) {
            return Err(Clash {
                offender: (index, format!("has the unknown attribute {tag}")),
                earlier: None,
            });
        }
    }
    let mut attributes: Attributes =
        numbers.iter().filter_map(|&(tag, number)| Some((tag, Value::Number(number?)))).collect();
    if let Some(model) = described().find(|each| each.number(ARCHITECTURE) == architecture) {
        attributes
            .extend(CPU_NAMES.iter().filter_map(|tag| Some((*tag, model.attributes.get(tag)?.clone()))));
    }

    let float_flag = match arguments {
        _ if options.is_partial() => 0,
        Some(1) => HARD_FLOAT,
        _ => SOFT_FLOAT,
    };
    let features = features(architecture.unwrap_or(0), profile).bits();
    Ok(Merged { flags: (5 << VERSION_SHIFT) | float_flag, attributes, features, doubts, ..Merged::default() })
}

/// `None` for code that has no such arguments. A shared library says it in its flags.
fn float_arguments(each: &Declaration) -> Option<u64> {
    if each.is_library {
        return (each.flags & (SOFT_FLOAT | HARD_FLOAT) != 0)
            .then_some((each.flags & HARD_FLOAT != 0).into());
    }
    let convention = each.number(FLOAT_ARGUMENTS).or(each.number(FLOAT_MODEL).map(|_| 0));
    convention.filter(|&convention| convention != INDIFFERENT)
}

fn unanimous<'d, 'a: 'd>(all: impl Iterator<Item = &'d Declaration<'a>>, tag: u64) -> Option<u64> {
    all.map(|each| each.number(tag)).reduce(|a, b| a.filter(|_| a == b)).flatten()
}

fn join_architectures(a: u64, b: u64) -> u64 {
    let rank =
        |value: &u64| (BY_CAPABILITY.iter().position(|known| known == value).unwrap_or(usize::MAX), *value);
    match if rank(&a) <= rank(&b) { [a, b] } else { [b, a] } {
        [V6K | V6KZ | 11 | 12, V6T2] => V7,
        [_, higher] => higher,
    }
}

fn features(architecture: u64, profile: Option<u64>) -> Features {
    let has_long_bl = architecture == V6T2 || architecture >= V7;
    let list = [
        (Features::BLX, architecture >= 3),
        (Features::LONG_BL, has_long_bl),
        (Features::MOVW, has_long_bl && !MICROCONTROLLERS[..2].contains(&architecture)),
        (Features::ONLY_THUMB, profile == Some(b'M'.into()) || MICROCONTROLLERS.contains(&architecture)),
    ];
    list.into_iter().filter_map(|(feature, is_there)| is_there.then_some(feature)).collect()
}
