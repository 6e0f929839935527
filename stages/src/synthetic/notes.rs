//! The small sections that describe the output as a whole: its properties, build id, loader and linker.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use goblin::elf::note::{NT_GNU_BUILD_ID, NT_GNU_PROPERTY_TYPE_0};

use super::Contribution;
use super::abi::OutputAbi;
use crate::bind::Traits;
use crate::classify::{Sections, Standard};
use crate::context::{Cx, Remarks};
use crate::diagnostic::{Errors, Problem, Result, Severity};
use crate::elf::properties::{NO_COPY_ON_PROTECTED, STACK_SIZE, value_size};
use crate::elf::{self, Cursor};
use crate::gather::Gathered;
use crate::locate::Image;
use crate::lto::Pass;
use crate::options::{BuildId, Interpreter, Options, Property};
use crate::relocation::Needs;
use crate::resolve::Resolved;
use crate::target::{Description, PropertyRule};

/// The size of a note's header together with the owner's name, `GNU` or `FDO`.
pub const NOTE_HEADER_SIZE: u64 = 16;
const NT_FDO_PACKAGING_METADATA: u32 = 0xcafe_1a7e;

const MARKED_BRANCHES: u32 = 1;
const SHADOW_STACK: u32 = 2;
const INDIRECT_ACCESS: u32 = 1;
const GNU_PROPERTY_1_NEEDED: u32 = 0xb000_8000;
const GNU_PROPERTY_X86_FEATURE_1_AND: u32 = 0xc000_0002;
const GNU_PROPERTY_X86_ISA_1_NEEDED: u32 = 0xc000_8002;

pub struct Notes<'a> {
    pub abi: OutputAbi,
    class: elf::Class,
    properties: BTreeMap<u32, u64>,
    interpreter: Option<&'a [u8]>,
    /// Whether indirect branches may land only on marked instructions, which the PLT has to respect.
    pub has_marked_branches: bool,
    pub has_executable_stack: bool,
}

pub fn combine_notes<'a>(
    cx: &Cx<'_, 'a>,
    resolved: Arc<Resolved<'a>>,
    sections: Arc<Sections<'a>>,
    remarks: Remarks,
) -> Result<Notes<'a>> {
    let (options, target) = (cx.shared().options, resolved.target);
    let mut properties = combine_properties(cx.pass, &resolved, &sections);
    let forced = (u32::from(options.layout.force_ibt) * MARKED_BRANCHES)
        | (u32::from(options.layout.force_shadow_stack) * SHADOW_STACK);
    let protections = target.protection_property.map_or(0, |property| {
        *properties.entry(property).and_modify(|bits| *bits |= u64::from(forced)).or_insert(forced.into())
            as u32
    });
    let has_marked_branches = options.layout.ibt_plt || protections & MARKED_BRANCHES != 0;
    for (property, bits) in options.layout.properties.iter().filter_map(|&forced| bits_of(target, forced)) {
        *properties.entry(property).or_default() |= u64::from(bits);
    }
    properties.entry(STACK_SIZE).and_modify(|size| *size = options.layout.stack_size.unwrap_or(0).max(*size));
    // That no input uses a feature says more than that nothing is known of it.
    properties.retain(|&property, value| {
        *value != 0
            || matches!(rule_for(target, property), Some(PropertyRule::AnyIfComplete | PropertyRule::Largest))
    });

    // An object without `.note.GNU-stack` has said nothing, and does not make the stack executable.
    let wanting = &sections.findings.wanting_executable_stack;
    if options.layout.executable_stack.is_none() && !options.report.no_warn_executable_stack {
        let messages =
            wanting.iter().map(|&object| Problem::ExecutableStack.at(resolved.object(object).file.origin));
        match options.report.cautions.stack_is_error {
            true => Errors(messages.collect()).into_result()?,
            false => messages.for_each(|message| remarks.send(message.with_severity(Severity::Warning))),
        }
    }
    let interpreter = match &options.dynamic.interpreter {
        Interpreter::Usual => Some(target.interpreter.as_bytes()),
        Interpreter::Path(path) => Some(path.as_bytes()),
        Interpreter::None => None,
    };
    Ok(Notes {
        abi: target
            .abi
            .map(|abi| OutputAbi::new(abi, &resolved, &sections, options, &remarks))
            .transpose()?
            .unwrap_or_default(),
        class: target.format.class,
        properties,
        interpreter: interpreter.filter(|_| resolved.is_dynamic && !cx.is_shared()),
        has_marked_branches,
        has_executable_stack: options.layout.executable_stack.unwrap_or(!wanting.is_empty()),
    })
}

/// The type and the bit that stand for a property, if the target has it.
pub fn bits_of(target: &Description, property: Property) -> Option<(u32, u32)> {
    Some(match property {
        Property::IndirectExternAccess => (GNU_PROPERTY_1_NEEDED, INDIRECT_ACCESS),
        _ if target.protection_property != Some(GNU_PROPERTY_X86_FEATURE_1_AND) => return None,
        Property::MarkedBranches => (GNU_PROPERTY_X86_FEATURE_1_AND, MARKED_BRANCHES),
        Property::ShadowStack => (GNU_PROPERTY_X86_FEATURE_1_AND, SHADOW_STACK),
        Property::Masking48 => (GNU_PROPERTY_X86_FEATURE_1_AND, 1 << 2),
        Property::Masking57 => (GNU_PROPERTY_X86_FEATURE_1_AND, 1 << 3),
        Property::Level(level) => (GNU_PROPERTY_X86_ISA_1_NEEDED, 1 << (level.clamp(1, 4) - 1)),
    })
}

fn rule_for(target: &Description, property: u32) -> Option<PropertyRule> {
    match property {
        STACK_SIZE | NO_COPY_ON_PROTECTED => Some(PropertyRule::Largest),
        0xb000_0000..=0xb000_7fff => Some(PropertyRule::All),
        0xb000_8000..=0xb000_ffff => Some(PropertyRule::Any),
        _ => (target.property_rule)(property),
    }
}

fn combine_properties(pass: Pass, resolved: &Resolved, sections: &Sections) -> BTreeMap<u32, u64> {
    // The objects that stand for the command line and for compiled IR have no code, and no say.
    let silent = 1 + usize::from(matches!(pass, Pass::AfterCompiling(relink) if relink.has_remains()));
    let mut by_property: BTreeMap<u32, Vec<(_, u64)>> = BTreeMap::new();
    for &(property, object, value) in &sections.findings.properties {
        let values = by_property.entry(property).or_default();
        match values.last_mut() {
            Some((last, bits)) if *last == object && property != STACK_SIZE => *bits |= value,
            _ => values.push((object, value)),
        }
    }
    let combined = by_property.into_iter().filter_map(|(property, values)| {
        let rule = rule_for(resolved.target, property)?;
        let is_complete = values.len() + silent == resolved.objects.len();
        let values = values.into_iter().map(|(_, value)| value);
        let value = values.reduce(|a, b| match rule {
            PropertyRule::All => a & b,
            PropertyRule::Largest => a.max(b),
            _ => a | b,
        })?;
        (is_complete || matches!(rule, PropertyRule::Any | PropertyRule::Largest))
            .then_some((property, value))
    });
    combined.collect()
}

impl Notes<'_> {
    /// The permissions of `PT_GNU_STACK`.
    pub fn stack_flags(&self) -> u32 {
        elf::PF_R | elf::PF_W | (u32::from(self.has_executable_stack) * elf::PF_X)
    }

    /// A property is a type, a size and a value, which is padded to a word.
    fn properties_size(&self) -> u64 {
        let padded = |&property| value_size(property, self.class).next_multiple_of(self.class.word_size());
        self.properties.keys().map(|property| 8 + padded(property)).sum()
    }

    pub fn contribute(&self, options: &Options, gathered: &Gathered, out: &mut Vec<Contribution>) {
        if let Some(path) = self.interpreter.filter(|_| !gathered.has(Standard::Interpreter)) {
            out.push(Contribution::new(
                Standard::Interpreter,
                1,
                [path.len() as u64 + 1],
                |image, _, out| {
                    out.put_string(image.notes.interpreter.unwrap_or_default());
                    Ok(())
                },
            ));
        }
        self.abi.contribute(out);
        if !self.properties.is_empty() {
            let size = NOTE_HEADER_SIZE + self.properties_size();
            out.push(Contribution::new(
                Standard::Properties,
                self.class.word_size(),
                [size],
                write_properties,
            ));
        }
        if let Some(style) = &options.build_id {
            let size = NOTE_HEADER_SIZE + elf::align_up(build_id_size(style) as u64, 4);
            out.push(Contribution::new(Standard::BuildId, 4, [size], write_blank_build_id));
        }
        if let Some(json) = &options.package_metadata {
            let size = NOTE_HEADER_SIZE + elf::align_up(json.len() as u64 + 1, 4);
            out.push(Contribution::new(Standard::Package, 4, [size], write_package_metadata));
        }
        if options.is_partial() {
            // The note is empty, and speaks by its flags.
            let note = Contribution::new(Standard::StackNote, 1, [0], |_, _, _| Ok(()));
            out.push(Contribution {
                flags: u32::from(self.has_executable_stack) * elf::SHF_EXECINSTR,
                ..note
            });
        }
        let comment =
            Contribution::new(Standard::Comment, 1, [comment(options).len() as u64 + 1], |image, _, out| {
                out.put_string(comment(image.link.options).as_bytes());
                Ok(())
            });
        out.push(Contribution { flags: elf::SHF_MERGE | elf::SHF_STRINGS, ..comment.with_entry_size(1) });
    }
}

/// An object's comments go on into the program, which another linker may make.
fn comment(options: &Options) -> &'static str {
    match options.is_partial() {
        true => concat!("Partial link: Sluice ", env!("CARGO_PKG_VERSION")),
        false => concat!("Linker: Sluice ", env!("CARGO_PKG_VERSION")),
    }
}

pub fn build_id_size(style: &BuildId) -> usize {
    match style {
        BuildId::Fast => 20,
        BuildId::Cryptographic(size) => *size,
        BuildId::Random => 16,
        BuildId::Given(bytes) => bytes.len(),
    }
}

fn write_properties(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    write_header(out, b"GNU", NT_GNU_PROPERTY_TYPE_0, image.notes.properties_size() as usize);
    for (&property, &value) in &image.notes.properties {
        let size = value_size(property, image.notes.class);
        out.put(property);
        out.put(size as u32);
        let is_untrue = property == GNU_PROPERTY_1_NEEDED && has_direct_access(image);
        if size > 0 {
            image.format().put(out, value & !(u64::from(is_untrue) * u64::from(INDIRECT_ACCESS)));
        }
    }
    Ok(())
}

/// One object's mark of indirect access does not hold for a program in which another object has moved a library's
/// symbol. The loader would go by the mark, and skip its check.
fn has_direct_access(image: &Image) -> bool {
    image.slots.entries.iter().any(|entry| {
        entry.traits.contains(Traits::IMPORTED) && entry.needs.intersects(Needs::COPY | Needs::CANONICAL)
    })
}

/// The id depends on the rest of the file, and is filled in last.
fn write_blank_build_id(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    write_header(out, b"GNU", NT_GNU_BUILD_ID, image.link.options.build_id.as_ref().map_or(0, build_id_size));
    out.take(out.remaining()).fill(0);
    Ok(())
}

fn write_package_metadata(image: &Image, _: usize, out: &mut Cursor) -> Result<()> {
    let json = image.link.options.package_metadata.as_deref().unwrap_or_default();
    write_header(out, b"FDO", NT_FDO_PACKAGING_METADATA, (json.len() + 1).next_multiple_of(4));
    out.put_bytes(json.as_bytes());
    out.take(out.remaining()).fill(0);
    Ok(())
}

fn write_header(out: &mut Cursor, owner: &[u8; 3], kind: u32, size: usize) {
    [4, size as u32, kind].into_iter().for_each(|word| out.put(word));
    out.put_string(owner);
}
