//! `.sfpr`: the functions that an ABI has the linker supply. They are small, so a link has all of them or none.

use super::Contribution;
use crate::bind::{Provided, Symbols};
use crate::classify::Standard;
use crate::target::Description;

pub fn contribute(target: &Description, symbols: &Symbols, out: &mut Vec<Contribution>) {
    if let Some(make) = target.customs.routines
        && symbols.provided.values().any(|provision| matches!(provision.value, Provided::Routine(_)))
    {
        out.push(Contribution::new(Standard::Routines, 4, [make().code.len() as u64], |image, _, out| {
            image.resolved.target.customs.routines.iter().for_each(|make| out.put_bytes(&make().code));
            Ok(())
        }));
    }
}
