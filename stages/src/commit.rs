//! Commit: fills in the build id and gives the file its name. Until then nobody can see the output.

use std::sync::Arc;

use crate::classify::Standard;
use crate::context::Cx;
use crate::diagnostic::{Diagnostic, Errors, Problem, Result, Severity};
use crate::locate::Image;
use crate::options::BuildId;
use crate::synthetic::notes::{NOTE_HEADER_SIZE, build_id_size};
use crate::write::{Digest, Sink, transcribe};

pub fn commit(
    cx: &Cx,
    sink: Sink,
    image: Arc<Image>,
    digests: Vec<Digest>,
    remarks: Arc<Vec<Diagnostic>>,
) -> Result<()> {
    if cx.options.report.fatal_warnings && remarks.iter().any(|remark| remark.severity == Severity::Warning) {
        return Err(Problem::FatalWarnings.into());
    }
    let mut id = None;
    if let (Some(style), Some(note)) =
        (&cx.options.build_id, image.layout.portion(Standard::BuildId).filter(|note| note.is_written))
    {
        let (bytes, offset) = id.insert((build_id(style, digests)?, note.offset + NOTE_HEADER_SIZE));
        sink.write_at(bytes, *offset)?;
    }
    let sink = if image.resolved.directives.is_text() { transcribe(cx, &image, sink)? } else { sink };
    check_inputs(cx)?;
    if let Some(debug_file) = image.debug.file.lock().take() {
        debug_file.commit(cx, &image.layout, id.as_ref(), &sink)?;
    }
    sink.publish(cx.store)
}

/// Inputs are read in place, so one that was written to meanwhile may have been read half old and half new.
fn check_inputs(cx: &Cx) -> Result<()> {
    const FILES_PER_CHUNK: usize = 32;
    let mappings = cx.store.mappings();
    let changes = cx.for_each("check inputs", mappings.chunks(FILES_PER_CHUNK), |mappings| {
        mappings.iter().filter_map(|mapping| mapping.change()).collect::<Vec<_>>()
    });
    let mut errors = changes.concat();
    errors.sort_by_cached_key(|error| error.place.as_ref().map(ToString::to_string));
    errors.extend(cx.store.system_failure());
    Errors(errors).into_result()
}

fn build_id(style: &BuildId, mut digests: Vec<Digest>) -> Result<Vec<u8>> {
    let mut id = vec![0; build_id_size(style)];
    match style {
        BuildId::Given(bytes) => id.copy_from_slice(bytes),
        BuildId::Random => {
            rustix::rand::getrandom(&mut id[..], rustix::rand::GetRandomFlags::empty())
                .map_err(|cause| Problem::io("make a random build id", &cause.into()))?;
        }
        BuildId::Fast | BuildId::Cryptographic(_) => {
            digests.sort_unstable();
            let mut hasher = blake3::Hasher::new();
            for digest in digests {
                hasher.update(&digest.offset.to_le_bytes()).update(&digest.hash);
            }
            hasher.finalize_xof().fill(&mut id);
        }
    }
    Ok(id)
}
