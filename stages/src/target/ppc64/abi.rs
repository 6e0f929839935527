//! Which objects can be linked together, and what the output then says about itself.

use crate::classify::Standard;
use crate::elf::attributes::Value;
use crate::options::Options;
use crate::target::abi::{Abi, AttributeSection, Clash, Declaration, Merged};

/// In `e_flags`. It is 0 in an object that has nothing which depends on it.
const VERSION: u32 = 3;
/// The attribute with two bits for how floating-point values are passed, and two for the format of `long double`.
const FLOATS: u64 = 4;

pub const ABI: Abi = Abi {
    attributes: Some(AttributeSection {
        place: Standard::GnuAttributes,
        vendor: "gnu",
        is_text: |tag| tag % 2 == 1 || tag == 32,
        segment: None,
    }),
    merge,
};

fn merge<'a>(all: &[Declaration<'a>], _: &Options) -> Result<Merged<'a>, Clash> {
    if let Some(index) = all.iter().position(|each| each.flags & VERSION & 1 != 0) {
        let words = format!("follows version {} of the ABI, and not version 2", all[index].flags & VERSION);
        return Err(Clash { offender: (index, words), earlier: None });
    }
    let agree = |shift: u8, names: [&str; 3]| {
        let value_of =
            |each: &Declaration| Some((each.number(FLOATS)? >> shift) & 3).filter(|&value| value != 0);
        let agreed = Clash::agree(all, value_of, |value| format!("uses {}", names[value as usize - 1]))?;
        Ok(agreed.unwrap_or(0) << shift)
    };
    let floats = agree(0, ["hard float", "soft float", "single-precision hard float"])?
        | agree(2, ["IBM's 128-bit long double", "a 64-bit long double", "IEEE's 128-bit long double"])?;
    let attributes = (floats != 0).then_some((FLOATS, Value::Number(floats))).into_iter().collect();
    Ok(Merged { flags: 2, attributes, ..Merged::default() })
}
