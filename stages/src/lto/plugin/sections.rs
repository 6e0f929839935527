//! The callbacks by which a plugin reads the sections of an object that it is offered, and puts them in order.

use std::ffi::{CString, c_char, c_uint, c_void};
use std::io;
use std::mem::MaybeUninit;

use super::{Offered, answer, shared, with_file};
use crate::elf::{self, ElfFile, SectionHeader};
use crate::lto::interface::*;
use crate::storage::Arena;

pub struct Section {
    header: SectionHeader,
    name: CString,
}

pub fn callbacks() -> [(Tag, *const ()); 8] {
    [
        (Tag::GetSectionCount, get_count as _),
        (Tag::GetSectionType, get_type as _),
        (Tag::GetSectionName, get_name as _),
        (Tag::GetSectionContents, get_contents as _),
        (Tag::GetSectionAlignment, get_alignment as _),
        (Tag::GetSectionSize, get_size as _),
        (Tag::AllowOrdering, allow_ordering as _),
        (Tag::SetOrder, set_order as _),
    ]
}

unsafe extern "C" {
    fn strdup(string: *const c_char) -> *mut c_char;
}

impl Offered {
    /// A file in some other format has none.
    fn sections(&mut self) -> io::Result<&[Section]> {
        if self.sections.is_none() {
            let (data, arena) = (self.view()?, Arena::default());
            let read = || -> elf::Parsed<Vec<Section>> {
                let file = ElfFile::parse(data, &arena)?;
                let section = |header: SectionHeader| {
                    Ok(Section {
                        header,
                        name: CString::new(file.section_name(&header)?).unwrap_or_default(),
                    })
                };
                file.headers.iter().map(|header| section(header.get())).collect()
            };
            let sections = elf::file_type(data).map_or(Ok(Vec::new()), |_| read());
            self.sections = Some(sections.map_err(|cause| io::Error::other(cause.0))?);
        }
        Ok(self.sections.as_deref().unwrap_or_default())
    }
}

/// Answers with one fact about a section.
fn tell<T>(section: RawSection, out: &mut MaybeUninit<T>, fact: impl FnOnce(&Section) -> T) -> Status {
    answer(section.file, |file| {
        let Some(section) = file.sections()?.get(section.index as usize) else { return Ok(BAD_HANDLE) };
        out.write(fact(section));
        Ok(OK)
    })
}

extern "C" fn get_count(handle: *const c_void, out: &mut MaybeUninit<c_uint>) -> Status {
    answer(handle, |file| {
        out.write(file.sections()?.len() as c_uint);
        Ok(OK)
    })
}

extern "C" fn get_type(section: RawSection, out: &mut MaybeUninit<c_uint>) -> Status {
    tell(section, out, |section| section.header.sh_type)
}

extern "C" fn get_alignment(section: RawSection, out: &mut MaybeUninit<c_uint>) -> Status {
    tell(section, out, |section| section.header.sh_addralign as c_uint)
}

extern "C" fn get_size(section: RawSection, out: &mut MaybeUninit<u64>) -> Status {
    tell(section, out, |section| section.header.sh_size)
}

/// The plugin frees the name.
extern "C" fn get_name(section: RawSection, out: &mut MaybeUninit<*mut c_char>) -> Status {
    // SAFETY: the name is a C string.
    tell(section, out, |section| unsafe { strdup(section.name.as_ptr()) })
}

extern "C" fn get_contents(
    section: RawSection,
    start: &mut MaybeUninit<*const u8>,
    size: &mut MaybeUninit<usize>,
) -> Status {
    answer(section.file, |file| {
        let Some(&Section { header, .. }) = file.sections()?.get(section.index as usize) else {
            return Ok(BAD_HANDLE);
        };
        let contents =
            ElfFile::contents_in(file.view()?, &header).map_err(|cause| io::Error::other(cause.0))?;
        start.write(contents.as_ptr());
        size.write(contents.len());
        Ok(OK)
    })
}

/// The order is taken up by the second pass, so there is nothing to prepare.
extern "C" fn allow_ordering() -> Status {
    OK
}

unsafe extern "C" fn set_order(sections: *const RawSection, count: c_uint) -> Status {
    for position in 0..count as usize {
        // SAFETY: the plugin passes `count` records.
        let RawSection { file, index } = unsafe { sections.add(position).read() };
        match with_file(file, |file| Ok(file.extent.origin.clone())) {
            Ok(origin) => shared(|shared| shared.products.order.push((origin, index))),
            Err(failure) => return failure,
        }
    }
    OK
}
