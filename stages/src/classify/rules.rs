//! The rules for one section: by type, by flags and by name.

use std::borrow::Cow;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::findings::{Findings, MergeKind, Mergeable};
use super::groups::DISCARDED;
use super::partial::{self, Identity};
use super::{Destination, Flags, Role, Routed, Routes, Section, Standard};
use crate::context::Link;
use crate::diagnostic::{Problem, Result};
use crate::elf::properties::read_properties;
use crate::elf::*;
use crate::ids::SectionId;
use crate::lto::is_ir_section;
use crate::options::{Options, OutputKind, Strip};
use crate::resolve::Object;
use crate::storage::{Arena, Interner, prefetch};
use crate::target::Description;

const MAX_ALIGNMENT_LOG2: u32 = 32;

pub(super) struct Classifier<'r, 'a> {
    options: &'r Options,
    target: &'static Description,
    custom_names: &'r Interner<'a>,
    spare_ids: std::ops::Range<u32>,
    relocations: &'r [AtomicU32],
    /// Whether a later phase may leave loaded sections out.
    may_drop: bool,
    /// Present with `-r`.
    partial: Option<partial::Rules<'a>>,
    /// Present under a script.
    routes: Option<&'r Routes<'a>>,
    /// Whether neither is.
    is_usual: bool,
    arena: &'a Arena,
    pub findings: Findings,
}

impl<'r, 'a> Classifier<'r, 'a> {
    pub fn new(
        link: &'r Link<'a>,
        target: &'static Description,
        custom_names: &'r Interner<'a>,
        relocations: &'r [AtomicU32],
        routes: Option<&'r Routes<'a>>,
        keeps_ir: bool,
    ) -> Self {
        let (options, partial) =
            (link.options, link.options.is_partial().then(|| partial::Rules::new(link, keeps_ir)));
        let may_drop = options.gc_sections || options.fold.mode.is_some();
        let (is_usual, arena) = (partial.is_none() && routes.is_none(), link.arena());
        Self {
            routes,
            is_usual,
            arena,
            options,
            target,
            custom_names,
            spare_ids: 0..0,
            relocations,
            may_drop,
            partial,
            findings: Findings::default(),
        }
    }

    /// Fills in the records of the object's sections from index `first`.
    pub fn classify(&mut self, object: &Object<'a>, first: usize, sections: &mut [Section]) -> Result<()> {
        let relocations = &self.relocations[object.first_section as usize + first..];
        for ((index, section), relocations) in (first as u32..).zip(sections).zip(relocations) {
            section.object = object.id;
            if let Some(later) = object.file.elf.headers.get(index as usize + 24) {
                prefetch(object.file.elf.section_name_onwards(&later.get()).as_ptr());
            }
            match relocations.load(Relaxed) {
                DISCARDED => section.role = Role::Discarded,
                relocations => {
                    let header = object.file.elf.headers[index as usize].get();
                    if self.has_contents(object, index, &header)?
                        || self.partial.as_ref().is_some_and(|rules| rules.passes_on(object, &header))
                    {
                        section.relocations = relocations;
                        self.classify_one(object, index, &header, section)?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn classify_one(
        &mut self,
        object: &Object<'a>,
        index: u32,
        header: &SectionHeader,
        section: &mut Section,
    ) -> Result<()> {
        let (id, malformed) = (object.section(index), |cause| object.file.malformed(cause));
        let name = object.file.elf.section_name_onwards(header);
        let mut flags = header.sh_flags as u32;
        let (mut is_root, mut least_alignment) = (flags & SHF_GNU_RETAIN != 0, 1);
        if name.starts_with(b".gnu.linkonce.") && flags & SHF_GROUP == 0 {
            self.findings.link_once.push(id);
        }

        section.destination = match Standard::for_input(name) {
            Some(_)
                if self.options.layout.keep_text_prefixes
                    && self.is_usual
                    && let Some(prefix) = Standard::text_prefix(name) =>
            {
                self.findings.custom.extend((flags & SHF_ALLOC != 0).then_some(id));
                self.custom_destination(prefix, id)
            }
            Some(standard) if self.is_usual => {
                let standard = redirect_constructors(object, standard, section);
                flags |= standard.header().2;
                is_root |= standard.is_root();
                standard.into()
            }
            standard => {
                let mut name = object.file.elf.section_name(header).map_err(malformed)?;
                if self.consume(object, header, name).map_err(malformed)? {
                    return Ok(());
                }
                let routed =
                    self.routes.map_or(Routed::Orphan, |routes| routes.of_section(object, index, header));
                if matches!(routed, Routed::Discarded) {
                    return Ok(());
                }
                if let Cow::Owned(plain) = compressed::plain_name(name) {
                    (name, flags) = (self.arena.copy(&plain), flags | SHF_COMPRESSED);
                }
                is_root |= matches!(header.sh_type, SHT_INIT_ARRAY | SHT_FINI_ARRAY | SHT_PREINIT_ARRAY)
                    || (header.sh_type == SHT_NOTE && flags & (SHF_GROUP | SHF_LINK_ORDER) == 0)
                    || name == b".jcr";
                let is_bound = flags & (SHF_GNU_MBIND | SHF_ALLOC) == SHF_GNU_MBIND | SHF_ALLOC;
                if is_bound {
                    least_alignment = self.note_memory_kind(id, header).map_err(malformed)?;
                }
                let small = self.small_data_place(name, flags);
                match (routed, &mut self.partial) {
                    _ if standard == Some(Standard::Frames) => Standard::Frames.into(),
                    (_, None) if header.sh_type == SHT_ARM_EXIDX && self.target.customs.has_unwind_index => {
                        if flags & SHF_LINK_ORDER == 0 || header.sh_link == 0 {
                            return Err(malformed(Malformed(
                                ".ARM.exidx does not say which code it describes",
                            )));
                        }
                        Standard::UnwindIndex.into()
                    }
                    (Routed::To { destination, outlet, keep }, _) => {
                        is_root |= keep || standard == Some(Standard::Interpreter);
                        let is_reversed = matches!(
                            (standard, outlet.name),
                            (Some(Standard::Constructors), b".init_array")
                                | (Some(Standard::Destructors), b".fini_array")
                        );
                        section.flags.set(Flags::REVERSED, is_reversed && !self.options.is_partial());
                        self.findings.enumerable.extend(
                            self.routes
                                .and_then(|routes| routes.enumerable(destination, name))
                                .map(|tail| (tail, id)),
                        );
                        destination
                    }
                    _ if is_bound && !(self.options.keeps_groups() && flags & SHF_GROUP != 0) => {
                        self.findings.custom.push(id);
                        self.custom_destination(
                            self.arena.concat(&[name, b"\0M", &header.sh_info.to_le_bytes()]),
                            id,
                        )
                    }
                    _ if !(self.options.keeps_groups()
                        && (header.sh_type == SHT_GROUP || flags & SHF_GROUP != 0))
                        && self.routes.is_some_and(|routes| routes.is_unique_orphan(name)) =>
                    {
                        self.custom_destination(self.arena.concat(&[name, b"\0U", &id.0.to_le_bytes()]), id)
                    }
                    (_, None) if let Some(small) = small => {
                        flags |= small.header().2;
                        small.into()
                    }
                    (_, None) => {
                        self.findings.custom.extend((flags & SHF_ALLOC != 0).then_some(id));
                        self.custom_destination(name, id)
                    }
                    (_, Some(rules)) => {
                        is_root |= standard.is_some_and(Standard::is_root);
                        self.findings.groups.extend((header.sh_type == SHT_GROUP).then_some(id));
                        match rules.identity(object, name, header, section).map_err(malformed)? {
                            Identity::Standard(standard) => standard.into(),
                            Identity::Key(key) => self.custom_destination(key, id),
                            Identity::Alone(key) => {
                                let number = self.custom_names.add_apart(key, &mut self.spare_ids);
                                self.numbered(number, id)
                            }
                        }
                    }
                }
            }
        };

        let expanded;
        let header = if flags & SHF_COMPRESSED == 0 {
            header
        } else {
            expanded = super::compressed::expanded_header(object.file, index, header)?;
            section.flags |= Flags::COMPRESSED;
            self.findings.compressed.push(id);
            &expanded
        };
        let alignment = header.sh_addralign.max(least_alignment);
        if !alignment.is_power_of_two() || alignment.ilog2() > MAX_ALIGNMENT_LOG2 {
            return Err(malformed(Malformed("a section's alignment is not a power of two up to 2^32")));
        }
        section.alignment_log2 = alignment.ilog2() as u8;
        section.flags.set(Flags::LOADED, flags & SHF_ALLOC != 0);
        section.flags.set(Flags::WRITABLE, flags & SHF_WRITE != 0);
        section.flags.set(Flags::THREAD_LOCAL, flags & SHF_TLS != 0);
        section.flags.set(Flags::FAR, flags & SHF_X86_64_LARGE != 0);
        section.flags.set(Flags::COLLECTABLE, self.may_drop && flags & SHF_ALLOC != 0);

        if flags & SHF_LINK_ORDER != 0 && header.sh_link != 0 {
            object.file.elf.header(header.sh_link).map_err(malformed)?;
            let described = object.section(header.sh_link);
            if self.relocations[described.index()].load(Relaxed) == DISCARDED {
                section.role = Role::Discarded;
                return Ok(());
            }
            if section.destination == Standard::UnwindIndex.into() {
                self.findings.unwind_indexes.push((described, id));
            }
            if self.options.gc_sections {
                self.findings.dependents.push((described, id));
            }
        }
        if is_root && self.options.gc_sections {
            section.flags |= Flags::ROOT;
            self.findings.roots.push(id);
        }

        section.role = if section.destination == Standard::Frames.into() {
            self.findings.unwind.push((id, header.sh_size as u32));
            section.flags.remove(Flags::COLLECTABLE | Flags::WRITABLE);
            Role::Unwind
        } else if flags & (SHF_MERGE | SHF_WRITE) == SHF_MERGE
            && self.partial.is_none()
            && let Some(mergeable) = mergeable(id, header, section)
        {
            // Tables are made for the size that it claims.
            if flags & SHF_COMPRESSED == 0 {
                object.file.elf.contents(header).map_err(malformed)?;
            }
            let Findings { loaded_mergeable, unloaded_mergeable, .. } = &mut self.findings;
            let list = if flags & SHF_ALLOC != 0 { loaded_mergeable } else { unloaded_mergeable };
            list.push(mergeable);
            Role::Mergeable
        } else {
            Role::Plain
        };
        Ok(())
    }

    /// Returns the alignment that the section needs: memory is bound by the page.
    #[cold]
    fn note_memory_kind(&mut self, id: SectionId, header: &SectionHeader) -> Parsed<u64> {
        if header.sh_info >= MEMORY_KINDS {
            return Err(Malformed("a section asks for a kind of memory that is out of range"));
        }
        self.findings.memory_kinds.push((id, header.sh_info));
        Ok(if self.partial.is_some() { 1 } else { self.options.layout.page_sizes(self.target.page_size).1 })
    }

    fn small_data_place(&self, name: &[u8], flags: u32) -> Option<Standard> {
        (self.target.window.filter(|_| self.is_usual && flags & (SHF_ALLOC | SHF_TLS) == SHF_ALLOC)?.place_of)(
            name,
        )
    }

    fn custom_destination(&mut self, name: &'a [u8], section: SectionId) -> Destination {
        let destination = self.numbered(self.custom_names.intern(name), section);
        if is_identifier(name) {
            self.findings.enumerable.push((destination, section));
        }
        destination
    }

    /// The destination that has this id among the custom names.
    fn numbered(&self, id: u32, section: SectionId) -> Destination {
        self.custom_names.claim(id, section.0);
        Destination::beyond_standard(self.routes.map_or(0, Routes::count) + id as usize)
    }

    /// Deals with a section that is not to be copied to the output, and says whether this is one.
    fn consume(&mut self, object: &Object<'a>, header: &SectionHeader, name: &[u8]) -> Parsed<bool> {
        let is_loaded = header.sh_flags & u64::from(SHF_ALLOC) != 0;
        match name {
            _ if self.partial.as_ref().is_some_and(|rules| rules.is_for_final_link(name)) => {
                return Ok(false);
            }
            b".note.GNU-stack" if header.sh_flags & u64::from(SHF_EXECINSTR) != 0 => {
                self.findings.wanting_executable_stack.push(object.id);
            }
            b".note.gnu.property" => read_properties(
                object.file.elf.contents(header)?,
                object.file.elf.class,
                |property, value| {
                    self.findings.properties.push((property, object.id, value));
                },
            )?,
            b".note.gnu.build-id" => return Ok(self.options.build_id.is_some()),
            b".note.GNU-stack" | b".note.GNU-split-stack" | b".note.GNU-no-split-stack" => {}
            b".gnu_debuglink" | b".sframe" | b".eh_frame_hdr" => {}
            _ if name.starts_with(b".gnu.warning") => {
                self.findings.warning.push(object.id);
                // A shared library passes it on to those who link the library.
                return Ok(self.options.kind != OutputKind::Shared);
            }
            _ if name.starts_with(b".gnu.lto_") => {}
            _ => return Ok(!is_loaded && self.options.strip != Strip::Nothing && is_debug(name)),
        }
        Ok(true)
    }

    /// Whether a section is of a kind that belongs in an output file.
    #[inline]
    fn has_contents(&mut self, object: &Object, index: u32, header: &SectionHeader) -> Result<bool> {
        let flags = header.sh_flags as u32;
        Ok(match header.sh_type {
            SHT_RELA | SHT_REL | SHT_CREL | SHT_GROUP | SHT_NULL | SHT_SYMTAB | SHT_SYMTAB_SHNDX
            | SHT_GNU_SFRAME => false,
            _ if flags & SHF_EXCLUDE != 0 => {
                // A fat object has IR beside its machine code. If there is a plugin, the IR is what counts.
                if self.options.lto.plugin.is_some()
                    && is_ir_section(object.file.elf.section_name_onwards(header))
                {
                    return Err(Problem::NeedsPlugin.at(object.file.origin).into());
                }
                false
            }
            SHT_PROGBITS | SHT_NOBITS | SHT_NOTE | SHT_X86_64_UNWIND => true,
            SHT_INIT_ARRAY | SHT_FINI_ARRAY | SHT_PREINIT_ARRAY => true,
            SHT_STRTAB => {
                flags & SHF_ALLOC != 0
                    || object.file.elf.section_name_onwards(header).starts_with(b".stabstr\0")
            }

            kind if self
                .target
                .attribute_section()
                .is_some_and(|section| section.place.header().1 == kind) =>
            {
                self.findings.attributes.push(object.section(index));
                false
            }
            SHT_GNU_ATTRIBUTES => false,
            super::requests::SHT_LLVM_DEPENDENT_LIBRARIES => self.partial.is_some(),
            // The gABI lets a linker treat these as plain data, unless the section says that it must not.
            SHT_LOOS..=SHT_HIOS if flags & SHF_OS_NONCONFORMING == 0 => true,
            SHT_LOUSER.. if flags & SHF_ALLOC == 0 => true,

            kind => {
                let problem = Problem::Unsupported(format!("unknown section type {kind:#x}"));
                return Err(problem.at(object.file.place(index, None)).into());
            }
        })
    }
}

/// Today's C runtimes do not run `.ctors` and `.dtors`, so those lists join `.init_array` and `.fini_array`.
/// The ones in crtbegin and crtend are not lists but their end marks, and stay behind.
#[inline]
fn redirect_constructors(object: &Object, standard: Standard, section: &mut Section) -> Standard {
    let array = match standard {
        Standard::Constructors => Standard::InitArray,
        Standard::Destructors => Standard::FiniArray,
        _ => return standard,
    };
    let origin = object.file.origin;
    let stem =
        origin.member.unwrap_or(origin.path.as_os_str().as_bytes()).strip_suffix(b".o").unwrap_or_default();
    let spellings = [stem, &stem[..stem.len().saturating_sub(1)]];
    if spellings.iter().any(|stem| stem.ends_with(b"crtbegin") || stem.ends_with(b"crtend")) {
        return standard;
    }
    section.flags |= Flags::REVERSED;
    array
}

fn mergeable(id: SectionId, header: &SectionHeader, section: &Section) -> Option<Mergeable> {
    let (size, unit) = (u32::try_from(header.sh_size).ok()?, u16::try_from(header.sh_entsize).ok()?);
    let kind = MergeKind {
        destination: section.destination,
        unit,
        is_strings: header.sh_flags & u64::from(SHF_STRINGS) != 0,
        alignment_log2: section.alignment_log2,
    };
    let is_data = header.sh_type == SHT_PROGBITS
        && header.sh_flags & u64::from(SHF_EXECINSTR | SHF_TLS | SHF_X86_64_LARGE) == 0;
    // Constants that are aligned more strictly than their size are meant to be read several at a time.
    let is_separable = kind.is_strings || unit.trailing_zeros() >= kind.alignment_log2.into();
    (is_data && is_separable && section.relocations == 0 && size > 0 && size.is_multiple_of(unit.into()))
        .then_some(Mergeable { section: id, size, kind })
}

pub fn is_identifier(name: &[u8]) -> bool {
    name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub fn is_debug(name: &[u8]) -> bool {
    [".debug", ".zdebug", ".stab", ".line", ".gnu.debuglto_", ".gnu.linkonce.wi.", ".gdb_index"]
        .iter()
        .any(|prefix| name.starts_with(prefix.as_bytes()))
}
