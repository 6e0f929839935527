//! Edited task-graph records. One that loads can be drawn, measured and simulated.
#![no_main]

use std::num::NonZeroUsize;
use std::sync::Arc;

use sluice_fuzz::{Corpus, attempt, fuzz_target, prepare};
use sluice_graphs::render::{self, Format};
use sluice_graphs::{Clock, Record, Schedule, simulate};

const FORMATS: [Format; 7] =
    [Format::Dot, Format::Svg, Format::Html, Format::GraphMl, Format::Json, Format::Trace, Format::Stg];

fuzz_target!(init: prepare(), |data: &[u8]| -> Corpus {
    attempt(data, || {
        if let Ok(record) = Record::from_json(str::from_utf8(data).ok()?) {
            use_record(Arc::new(record), data.len());
        }
        Some(())
    })
});

fn use_record(record: Arc<Record>, choice: usize) {
    FORMATS[choice % FORMATS.len()].render(&record);
    render::table(&record);
    render::critical_path_table(&record);
    let schedule = match choice % 5 {
        0 => Schedule::Stealing,
        1 => Schedule::Fifo,
        2 => Schedule::Random(1),
        3 => Schedule::CriticalPath(Some(record.clone())),
        _ => Schedule::Replay(record.clone()),
    };
    let clock = if choice.is_multiple_of(2) { Clock::Wall } else { Clock::Cpu };
    let simulated = simulate(&record, NonZeroUsize::MIN.saturating_add(choice % 3), &schedule, clock);
    render::diff(&record, &simulated);
}
