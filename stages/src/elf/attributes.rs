//! Build attributes: what an object says about the processor and the conventions that it was compiled for.
//!
//! The section starts with `A`. Each vendor then has a block with a length and a name, and in it lists of tags and
//! values, each list with a scope and a length. Only the scope of the whole file is in use.

use std::collections::BTreeMap;

use super::{Malformed, Parsed, read, string_at};

const VERSION: u8 = b'A';
const WHOLE_FILE: u8 = 1;
const DAMAGED: Malformed = Malformed("the build attributes are damaged");

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    Number(u64),
    Text(std::borrow::Cow<'a, [u8]>),
}

/// By tag.
pub type Attributes<'a> = BTreeMap<u64, Value<'a>>;

/// One vendor's attributes. Nothing but the tag says whether a value is a string.
pub fn parse<'a>(section: &'a [u8], vendor: &str, is_text: fn(u64) -> bool) -> Parsed<Attributes<'a>> {
    let mut attributes = Attributes::new();
    let mut blocks =
        if section.is_empty() { section } else { section.strip_prefix(&[VERSION]).ok_or(DAMAGED)? };
    while !blocks.is_empty() {
        let mut lists = take_counted(&mut blocks, 0)?;
        if take_string(&mut lists)? != vendor.as_bytes() {
            continue;
        }
        while let Some(&scope) = lists.first() {
            let mut list = take_counted(&mut lists, 1)?;
            while scope == WHOLE_FILE && !list.is_empty() {
                let tag = take_number(&mut list)?;
                let value = match is_text(tag) {
                    true => Value::Text(take_string(&mut list)?.into()),
                    false => Value::Number(take_number(&mut list)?),
                };
                attributes.insert(tag, value);
            }
        }
    }
    Ok(attributes)
}

/// Takes something that has its length at `offset`, and returns what follows the length.
fn take_counted<'a>(bytes: &mut &'a [u8], offset: usize) -> Parsed<&'a [u8]> {
    let length = read::<u32>(bytes, offset as u64).ok_or(DAMAGED)?;
    bytes.split_off(..length as usize).and_then(|whole| whole.get(offset + 4..)).ok_or(DAMAGED)
}

fn take_string<'a>(bytes: &mut &'a [u8]) -> Parsed<&'a [u8]> {
    let string = string_at(bytes, 0).map_err(|_| DAMAGED)?;
    *bytes = &bytes[string.len() + 1..];
    Ok(string)
}

fn take_number(bytes: &mut &[u8]) -> Parsed<u64> {
    let mut reader = gimli::EndianSlice::new(bytes, gimli::LittleEndian);
    let number = gimli::Reader::read_uleb128(&mut reader).map_err(|_| DAMAGED)?;
    *bytes = reader.slice();
    Ok(number)
}

/// The contents of a section, which is empty if there are no attributes.
pub fn serialise(attributes: &Attributes, vendor: &str) -> Vec<u8> {
    let mut list = Vec::new();
    for (&tag, value) in attributes {
        put_number(&mut list, tag);
        match value {
            Value::Number(number) => put_number(&mut list, *number),
            Value::Text(text) => list.extend(text.iter().chain(&[0])),
        }
    }
    if list.is_empty() {
        return list;
    }
    let list_size = 5 + list.len() as u32;
    let block_size = 4 + vendor.len() as u32 + 1 + list_size;
    let parts: [&[u8]; _] = [
        &[VERSION],
        &block_size.to_le_bytes(),
        vendor.as_bytes(),
        &[0, WHOLE_FILE],
        &list_size.to_le_bytes(),
        &list,
    ];
    parts.concat()
}

fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
