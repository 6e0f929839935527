//! Which objects can be linked together, and what the output then says about itself.

use super::isa::Isa;
use crate::classify::Standard;
use crate::diagnostic::text;
use crate::elf::attributes::{Attributes, Value};
use crate::options::Options;

use crate::target::abi::{Abi, AttributeSection, Clash, Declaration, Merged};

// In `e_flags`.
pub const COMPRESSED: u32 = 1;
const FLOAT_ABI: u32 = 3 << 1;
const EMBEDDED: u32 = 1 << 3;
const TOTAL_STORE_ORDER: u32 = 1 << 4;

// The tags of attributes.
const STACK_ALIGNMENT: u64 = 4;
const ARCHITECTURE: u64 = 5;
const UNALIGNED_ACCESS: u64 = 6;
const PRIVILEGED_VERSION: [u64; 3] = [8, 10, 12];
const ATOMIC_ABI: u64 = 14;
const X3_USE: u64 = 16;

/// The mapping of atomic operations that can be mixed with either of the others.
const ATOMICS_A6S: u64 = 2;
const X3_IS_GP: u64 = 1;

const PT_RISCV_ATTRIBUTES: u32 = 0x7000_0003;

pub const ABI: Abi = Abi {
    attributes: Some(AttributeSection {
        place: Standard::RiscVAttributes,
        vendor: "riscv",
        is_text: |tag| tag % 2 == 1,
        segment: Some(PT_RISCV_ATTRIBUTES),
    }),
    merge,
};

fn merge<'a>(all: &[Declaration<'a>], _: &Options) -> Result<Merged<'a>, Clash> {
    let convention = |each: &Declaration| each.flags & (FLOAT_ABI | EMBEDDED);
    let agreed = Clash::agree(all, |each| each.has_code.then(|| convention(each)), describe_convention)?;
    let objects = || all.iter().enumerate().filter(|(_, each)| !each.is_library);
    let flags = objects()
        .fold(agreed.or(all.iter().map(convention).max()).unwrap_or(0), |flags, (_, each)| {
            flags | (each.flags & (COMPRESSED | TOTAL_STORE_ORDER))
        });

    let mut attributes = Attributes::new();
    let mut isa = Isa::default();
    for (index, each) in objects() {
        let refuse = |why| Err(Clash { offender: (index, why), earlier: None });
        for (&tag, value) in &each.attributes {
            match (tag, value) {
                (ARCHITECTURE, Value::Text(name)) => {
                    if isa.add(name).is_none() {
                        return refuse(format!("is for the unknown architecture {}", text(name)));
                    }
                    if isa.has("f") && isa.has("zfinx") {
                        return refuse(
                            "brings the extensions f and zfinx together, which exclude each other".into(),
                        );
                    }
                    attributes.insert(tag, Value::Text(isa.to_string().into_bytes().into()));
                }
                (STACK_ALIGNMENT..=X3_USE, Value::Number(_)) => {}
                // The psABI lets a tool pass over a tag that it does not know only if the tag says so.
                _ if tag % 128 < 64 => return refuse(format!("has the unknown attribute {tag}")),
                _ => {}
            }
        }
    }

    let any = |tag| objects().find_map(|(_, each)| each.number(tag));
    let agree =
        |tag, what: &str| Clash::agree(all, |each| each.number(tag), |value| format!("has {what} {value}"));
    let atomics = Clash::agree(
        all,
        |each| each.number(ATOMIC_ABI).filter(|&abi| abi != ATOMICS_A6S),
        |abi| format!("follows the atomic ABI {}", if abi == 1 { "A6C" } else { "A7" }),
    )?;
    let x3_use = agree(X3_USE, "Tag_RISCV_x3_reg_usage")?;
    let numbers = [
        (STACK_ALIGNMENT, agree(STACK_ALIGNMENT, "a stack alignment of")?),
        (UNALIGNED_ACCESS, any(UNALIGNED_ACCESS)),
        (ATOMIC_ABI, atomics.or(any(ATOMIC_ABI))),
        (X3_USE, x3_use),
    ];
    let latest = objects().map(|(_, each)| PRIVILEGED_VERSION.map(|tag| each.number(tag))).max();
    for (tag, number) in
        numbers.into_iter().chain(PRIVILEGED_VERSION.into_iter().zip(latest.unwrap_or_default()))
    {
        attributes.extend(number.map(|number| (tag, Value::Number(number))));
    }
    Ok(Merged {
        flags,
        attributes,
        forgoes_window: x3_use.is_some_and(|usage| usage != X3_IS_GP),
        ..Merged::default()
    })
}

fn describe_convention(flags: u32) -> String {
    let floats = ["soft", "single", "double", "quad"][(flags & FLOAT_ABI) as usize >> 1];
    format!("follows the {floats}-float ABI{}", if flags & EMBEDDED != 0 { " for 16 registers" } else { "" })
}
