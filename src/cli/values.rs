//! Turns the values of options into typed ones.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::str::FromStr;

use sluice_graphs::render::Format;
use sluice_stages::options::{
    BuildId, Compression, Compressor, Machine, Name, NetworkFormat, OutputFormat, Permutation, Shuffle,
};

use super::error::Objection;

pub(super) fn name(value: &OsStr) -> Name {
    value.as_bytes().to_vec()
}

pub(super) fn machine(value: &OsStr) -> Result<Machine, Objection> {
    let found = Machine::emulations().find(|(name, _)| value == *name);
    found
        .map(|(_, machine)| machine)
        .ok_or(Objection::Unsupported("this machine; -V lists those that it does"))
}

/// Whether a file format is ELF rather than `binary`.
pub(super) fn is_elf_format(value: &OsStr) -> Result<bool, Objection> {
    let is_elf = Machine::format_names().chain(["elf", "default"]).any(|name| value == name);
    (is_elf || value == "binary")
        .then_some(is_elf)
        .ok_or(Objection::Unsupported("formats other than ELF and raw data"))
}

pub(super) fn output_format(value: &OsStr) -> Result<OutputFormat, Objection> {
    match (OutputFormat::flat(value.as_bytes()), is_elf_format(value)) {
        (Some(flat), _) => Ok(flat),
        (None, Ok(_)) => Ok(OutputFormat::Elf),
        (None, Err(_)) => Err(Objection::Unsupported("formats other than ELF, binary, ihex and srec")),
    }
}

/// A number as C writes it: hexadecimal after `0x`, octal after `0`, and otherwise decimal.
pub(super) fn number(value: &OsStr) -> Result<u64, Objection> {
    match value.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => in_radix(digits, 16),
        [b'0', digits @ ..] if !digits.is_empty() => in_radix(digits, 8),
        digits => in_radix(digits, 10),
    }
}

pub(super) fn hexadecimal(value: &OsStr) -> Result<u64, Objection> {
    match value.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] | digits => in_radix(digits, 16),
    }
}

fn in_radix(digits: &[u8], radix: u32) -> Result<u64, Objection> {
    let number = str::from_utf8(digits).ok().and_then(|digits| u64::from_str_radix(digits, radix).ok());
    number.ok_or_else(|| expected("a number of at most 64 bits"))
}

pub(super) fn count(value: &OsStr) -> Result<usize, Objection> {
    Ok(number(value)?.try_into().unwrap_or(usize::MAX))
}

pub(super) fn small_count(value: &OsStr) -> Result<u16, Objection> {
    number(value)?.try_into().map_err(|_| expected("a number below 65536"))
}

/// JSON, or nothing for no note. Escapes get its commas past `-Wl,`.
pub(super) fn package_metadata(value: &OsStr) -> Result<Option<String>, Objection> {
    let named =
        [("[comma]", b','), ("[lbrace]", b'{'), ("[quot]", b'"'), ("[rbrace]", b'}'), ("[space]", b' ')];
    let (mut bytes, mut rest) = (Vec::new(), value.as_bytes());
    while let [first, tail @ ..] = rest {
        let by_name =
            || named.iter().find_map(|(name, byte)| Some((*byte, tail.strip_prefix(name.as_bytes())?)));
        let by_number = || {
            let (digits, tail) =
                tail.split_at_checked(2).filter(|(digits, _)| digits.iter().all(u8::is_ascii_hexdigit))?;
            Some((in_radix(digits, 16).ok()? as u8, tail))
        };
        let (byte, tail) =
            (*first == b'%').then(|| by_name().or_else(by_number)).flatten().unwrap_or((*first, tail));
        bytes.push(byte);
        rest = tail;
    }
    match String::from_utf8(bytes) {
        Ok(json) if json.is_empty() => Ok(None),
        Ok(json) if json.parse::<serde_json::Value>().is_ok() => Ok(Some(json)),
        _ => Err(expected("JSON")),
    }
}

pub(super) fn page_size(value: &OsStr) -> Result<u64, Objection> {
    Some(number(value)?).filter(|size| size.is_power_of_two()).ok_or_else(|| expected("a power of two"))
}

/// No value leaves the choice to Sluice.
pub(super) fn thread_count(value: &OsStr) -> Result<Option<NonZeroUsize>, Objection> {
    if value.is_empty() {
        return Ok(None);
    }
    NonZeroUsize::new(count(value)?).map(Some).ok_or_else(|| expected("at least 1"))
}

pub(super) fn parsed<T: FromStr<Err: Display>>(value: &OsStr) -> Result<T, Objection> {
    value.to_string_lossy().parse().map_err(|error: T::Err| Objection::Invalid(error.to_string()))
}

/// An unknown extension is refused now, not after the link.
pub(super) fn graph_file(value: &OsStr) -> Result<PathBuf, Objection> {
    match Format::from_path(value.as_ref()) {
        Err(unknown) if !value.is_empty() => Err(Objection::Invalid(unknown.to_string())),
        _ => Ok(value.into()),
    }
}

pub(super) fn network_file(value: &OsStr) -> Result<(PathBuf, NetworkFormat), Objection> {
    let format = NetworkFormat::from_path(value.as_ref());
    Ok((value.into(), format.ok_or_else(|| expected("a name that ends in .dot, .graphml or .json"))?))
}

pub(super) fn build_id(style: &OsStr) -> Result<Option<BuildId>, Objection> {
    Ok(Some(match style.as_bytes() {
        b"none" => return Ok(None),
        b"" | b"fast" => BuildId::Fast,
        b"md5" => BuildId::Cryptographic(16),
        b"sha1" | b"tree" => BuildId::Cryptographic(20),
        b"sha256" => BuildId::Cryptographic(32),
        b"uuid" => BuildId::Random,
        [b'0', b'x' | b'X', digits @ ..] => BuildId::Given(hex_bytes(digits)?),
        _ => return Err(expected("fast, md5, sha1, sha256, uuid, 0xHEX or none")),
    }))
}

/// GNU ld skips `-` and `:` between the bytes, so that a UUID can be given as it is printed.
fn hex_bytes(text: &[u8]) -> Result<Vec<u8>, Objection> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let pairs = text.split(|byte| b"-:".contains(byte)).flat_map(|run| run.chunks(2));
    let bytes: Option<Vec<u8>> =
        pairs.map(|pair| Some((digit(&pair[0])? * 16 + digit(pair.get(1)?)?) as u8)).collect();
    bytes.filter(|bytes| !bytes.is_empty()).ok_or_else(|| expected("pairs of hexadecimal digits"))
}

/// `METHOD` or `METHOD:LEVEL`.
pub(super) fn compressor(value: &OsStr) -> Result<Option<Compressor>, Objection> {
    let mut parts = value.as_bytes().splitn(2, |&byte| byte == b':');
    let (method, levels) = match parts.next().unwrap_or_default() {
        b"none" if value == "none" => return Ok(None),
        b"zlib" | b"zlib-gabi" => (Compression::Zlib, 0..=9),
        b"zlib-gnu" => (Compression::GnuZlib, 0..=9),
        b"zstd" => (Compression::Zstd, 1..=22),
        _ => return Err(expected("none, zlib, zlib-gabi, zlib-gnu or zstd")),
    };
    // Unless asked, the fastest. `objcopy` can do better when there is time.
    let level = parts.next().map_or(Ok(1), |digits| in_radix(digits, 10))?;
    if !levels.contains(&level) {
        return Err(expected(&format!("a level from {} to {}", levels.start(), levels.end())));
    }
    Ok(Some(Compressor { method, level: level as u8 }))
}

/// `NAME=VALUE`, where the name may be a pattern.
pub(super) fn rule<T>(
    text: &OsStr,
    value: fn(&OsStr) -> Result<T, Objection>,
) -> Result<(Name, T), Objection> {
    let bytes = text.as_bytes();
    let equals = bytes.iter().rposition(|&byte| byte == b'=').filter(|&at| at > 0 && at + 1 < bytes.len());
    let equals = equals.ok_or_else(|| expected("NAME=VALUE"))?;
    Ok((bytes[..equals].to_vec(), value(OsStr::from_bytes(&bytes[equals + 1..]))?))
}

/// lld's `PATTERN=SEED`, or mold's `SEED` or nothing.
pub(super) fn shuffle(value: &OsStr) -> Result<Shuffle, Objection> {
    let mut parts = value.as_bytes().rsplitn(2, |&byte| byte == b'=');
    let (seed, pattern) = (parts.next().unwrap_or_default(), parts.next());
    let permutation = match (pattern, seed) {
        (Some(_), b"-1") => Permutation::Reversed,
        (Some(_), b"0") | (None, b"") => Permutation::Random,
        _ => Permutation::Seeded(number(OsStr::from_bytes(seed))?),
    };
    Ok(Shuffle { pattern: pattern.unwrap_or(b"*").into(), permutation })
}

pub(super) fn definition(value: &OsStr) -> Result<Name, Objection> {
    Some(name(value)).filter(|text| text.contains(&b'=')).ok_or_else(|| expected("SYMBOL=EXPRESSION"))
}

pub(super) fn archive_names(list: &OsStr) -> impl Iterator<Item = OsString> {
    let names = list.as_bytes().split(|byte| b",:".contains(byte));
    names.filter(|name| !name.is_empty()).map(|name| OsStr::from_bytes(name).into())
}

fn expected(what: &str) -> Objection {
    Objection::Invalid(format!("expected {what}"))
}
