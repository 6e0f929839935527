//! GCC's IR in the output of `-r`.
//!
//! The IR of each object has sections of its own names, so objects can be joined without the compiler. But the plugin
//! of the final link takes the whole result for IR, and any machine code in it is lost.

use super::Pass;
use super::survey::GCC_IR;
use crate::context::Link;
use crate::diagnostic::{Problem, Result};
use crate::elf::{SHF_ALLOC, SHT_NOTE};
use crate::resolve::{Object, Resolved};

/// The common symbol by which GCC marks an object that has IR and no machine code.
pub const SLIM_MARK: &[u8] = b"__gnu_lto_slim";

/// Whether an object that has only IR can be linked as it is.
pub fn may_pass_on_ir(link: &Link) -> bool {
    link.options.is_partial()
        && match link.pass {
            Pass::Only => link.options.lto.plugin.is_none(),
            Pass::BeforeCompiling(_) => false,
            Pass::AfterCompiling(_) => true,
        }
}

/// Whether the output has the inputs' IR. If that does not describe all of it, their machine code goes on alone.
pub fn keeps_ir(link: &Link, resolved: &Resolved) -> Result<bool> {
    if !may_pass_on_ir(link) || !matches!(link.pass, Pass::Only) {
        return Ok(may_pass_on_ir(link));
    }
    let is_slim = |object: &&Object, mark| object.mentions.iter().any(|mention| mention.name() == mark);
    let slim = resolved
        .find(SLIM_MARK)
        .and_then(|mark| resolved.objects.iter().find(|object| is_slim(object, mark)));
    match (slim, resolved.objects.iter().find(|object| would_be_lost(object))) {
        // `--wrap` renames symbols only in machine code.
        (None, native) => Ok(native.is_none() && link.options.symbols.wrap.is_empty()),
        (Some(slim), Some(native)) => {
            let native = crate::Place::from(native.file.origin);
            let note = format!("it has to be compiled before it joins the machine code of {native}");
            Err(Problem::NeedsPlugin.at(slim.file.origin).with_note(note).into())
        }
        (Some(_), None) if link.options.symbols.wrap.is_empty() => Ok(true),
        (Some(slim), None) => Err(Problem::NeedsPlugin.at(slim.file.origin).into()),
    }
}

/// Whether an object has something to give, and no IR of GCC's that says so.
pub fn would_be_lost(object: &Object) -> bool {
    let file = &object.file.elf;
    let headers = || file.headers.iter().map(|header| header.get());
    let has_contents = headers().any(|header| {
        header.sh_flags & u64::from(SHF_ALLOC) != 0 && header.sh_size > 0 && header.sh_type != SHT_NOTE
    });
    (has_contents || object.mentions.iter().any(|mention| !mention.is_reference()))
        && !headers().any(|header| file.section_name_onwards(&header).starts_with(GCC_IR))
}
