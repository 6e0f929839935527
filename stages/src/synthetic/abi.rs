//! The output's `e_flags` and build attributes, which say what variant of the ABI it follows.

use super::Contribution;
use crate::classify::{Sections, Standard};
use crate::context::Remarks;
use crate::diagnostic::{Place, Problem, Result, Severity};
use crate::elf::{self, ElfFile, Origin, attributes};
use crate::ids::Set;
use crate::options::Options;
use crate::resolve::Resolved;
use crate::target::abi::{Abi, Clash, Declaration};

#[derive(Default)]
pub struct OutputAbi {
    pub flags: u32,
    pub forgoes_window: bool,
    pub features: u32,
    section: Option<Standard>,
    attributes: Vec<u8>,
}

impl OutputAbi {
    pub fn new<'a>(
        abi: &Abi,
        resolved: &Resolved<'a>,
        sections: &Sections<'a>,
        options: &Options,
        remarks: &Remarks,
    ) -> Result<Self> {
        // The thousands of objects of a link say only a few different things.
        let (mut seen, mut origins, mut declarations) = (Set::default(), Vec::new(), Vec::new());
        let mut declare = |origin: Origin<'a>, file: &ElfFile, bytes: &'a [u8], is_library| -> Result<()> {
            let mut headers = file.headers.iter().map(|header| header.get());
            let has_code =
                headers.any(|header| header.sh_flags as u32 & elf::SHF_EXECINSTR != 0 && header.sh_size > 0);
            if seen.insert((file.flags(), bytes, has_code, is_library)) {
                let parsed =
                    abi.attributes.as_ref().map(|kind| attributes::parse(bytes, kind.vendor, kind.is_text));
                let attributes =
                    parsed.transpose().map_err(|cause| origin.malformed(cause))?.unwrap_or_default();
                declarations.push(Declaration { flags: file.flags(), attributes, has_code, is_library });
                origins.push(origin);
            }
            Ok(())
        };
        for own in by_object(resolved, sections) {
            let (file, bytes) = own?;
            declare(file.origin, &file.elf, bytes, false)?;
        }
        for library in resolved.needed.iter().map(|library| &resolved.libraries[library.index()]) {
            declare(Origin::file(library.path), &library.file.elf, &[], true)?;
        }

        let explain = |Clash { offender, earlier }, problem: fn(String) -> Problem| {
            let other =
                earlier.map(|(index, words)| format!(", but {} {words}", Place::from(origins[index])));
            problem(format!("it {}{}", offender.1, other.unwrap_or_default())).at(origins[offender.0])
        };
        let merged =
            (abi.merge)(&declarations, options).map_err(|clash| explain(clash, Problem::Incompatible))?;
        for doubt in merged.doubts {
            remarks.send(explain(doubt, Problem::Conflict).with_severity(Severity::Warning));
        }
        let attributes =
            abi.attributes.as_ref().map(|kind| attributes::serialise(&merged.attributes, kind.vendor));
        Ok(Self {
            flags: merged.flags,
            forgoes_window: merged.forgoes_window,
            features: merged.features,
            section: abi.attributes.as_ref().map(|kind| kind.place),
            attributes: attributes.unwrap_or_default(),
        })
    }

    pub fn contribute(&self, out: &mut Vec<Contribution>) {
        if let Some(section) = self.section.filter(|_| !self.attributes.is_empty()) {
            out.push(Contribution::new(section, 1, [self.attributes.len() as u64], |image, _, out| {
                out.put_bytes(&image.notes.abi.attributes);
                Ok(())
            }));
        }
    }
}

/// Each object once for each of its sections of attributes, or once without any.
fn by_object<'r, 'a>(
    resolved: &'r Resolved<'a>,
    sections: &'r Sections<'a>,
) -> impl Iterator<Item = Result<(&'a elf::object::ObjectFile<'a>, &'a [u8])>> {
    let mut rest = &sections.findings.attributes[..];
    resolved.objects.iter().flat_map(move |object| {
        let count = rest.iter().take_while(|&&id| sections.get(id).object == object.id).count();
        let own = rest.split_off(..count).unwrap_or_default();
        let contents = own.iter().map(|&id| sections.view(resolved, id).contents());
        contents.chain(own.is_empty().then_some(Ok(&[][..]))).map(|bytes| Ok((object.file, bytes?)))
    })
}
