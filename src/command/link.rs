//! Runs a link, reports on it and exits.

use std::num::NonZeroUsize;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use sluice::cli::DriverOptions;
use sluice::{Options, Record, Settings, Store};
use sluice_graphs::render;

use super::exit::{exit, exit_leaving_helper};
use super::report::{self, Reporter};
use super::{Failure, log, print};

/// Below this, a helper process costs more than the teardown that it would take over.
const WORTH_A_HELPER: u64 = 16 << 20;

/// Never returns, so that nothing is ever dropped.
pub(super) fn link(options: &Options, driver: &DriverOptions) -> ! {
    // While no file is open, so that none is mistaken for a descriptor that make has closed.
    let tokens = sluice_graphs::jobserver_from_env();
    let reporter = Reporter::new(driver);
    if let Err(failure) = log::install() {
        reporter.failure(&failure);
        exit(false);
    }
    let settings = Settings {
        workers: driver.threads.map(NonZeroUsize::get),
        schedule: driver.schedule.clone(),
        record: driver.dump_dag.is_some() || driver.time_trace.is_some() || driver.stats,
        tokens,
    };
    tracing::debug!(?options, ?settings, "linking");

    let store = Store::default();
    let linked = sluice::link_in(&store, options, &settings);
    reporter.diagnostics(&linked.diagnostics);
    let printed = if linked.listing.is_empty() { Ok(()) } else { print(linked.listing.as_bytes()) };
    let recorded = printed.and(linked.record.as_ref().map_or(Ok(()), |record| write_records(record, driver)));
    let succeeded = recorded.map_err(|failure| reporter.failure(&failure)).is_ok() && linked.succeeded;

    let teardown_bytes = store.teardown_bytes();
    let helper = teardown_bytes > WORTH_A_HELPER && !driver.no_fork;
    tracing::info!(succeeded, teardown_bytes, helper, "exiting");
    if helper { exit_leaving_helper(succeeded, store.replaced_output()) } else { exit(succeeded) }
}

/// A failed link has a record too, which shows how far it got.
fn write_records(record: &Record, driver: &DriverOptions) -> Result<(), Failure> {
    let unwritable = |path: &Path, cause| Failure::Write { path: path.into(), cause };
    if driver.stats {
        report::write(&render::table(record));
    }
    if let Some(path) = &driver.dump_dag {
        render::write_file(record, path).map_err(|cause| unwritable(path, cause))?;
        if driver.print_dag_path {
            print(&[path.as_os_str().as_bytes(), b"\n"].concat())?;
        }
    }
    if let Some(path) = &driver.time_trace {
        std::fs::write(path, render::trace(record)).map_err(|cause| unwritable(path, cause))?;
    }
    Ok(())
}
