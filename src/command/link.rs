//! Runs a link, reports on it and exits.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use sluice::cli::DriverOptions;
use sluice::{Options, Record, Settings};
use sluice_graphs::render;
use sluice_stages::Store;

use super::exit::{exit, exit_leaving_helper};
use super::last_words::{self, Running};
use super::report::{self, Reporter};
use super::{Failure, log, print};

/// Never returns, so that nothing is ever dropped.
pub(super) fn link(options: &Options, driver: DriverOptions) -> ! {
    // While no file is open, so that none is mistaken for a descriptor that make has closed.
    let tokens = sluice_graphs::jobserver_from_env();
    let Running { store, driver, tokens } =
        last_words::prepare(Running { store: Store::for_last_link(), driver, tokens });
    let reporter = Reporter::new(driver);
    if let Err(failure) = log::install() {
        reporter.failure(&failure);
        exit(false);
    }
    let settings = Settings { tokens: tokens.clone(), ..driver.settings() };
    tracing::debug!(?options, ?settings, "linking");

    let linked = sluice_stages::link(options, store, &settings);
    reporter.diagnostics(&linked.diagnostics);
    let printed = if linked.listing.is_empty() { Ok(()) } else { print(linked.listing.as_bytes()) };
    let recorded = printed.and(linked.record.as_ref().map_or(Ok(()), |record| write_records(record, driver)));
    let succeeded = recorded.map_err(|failure| reporter.failure(&failure)).is_ok() && linked.succeeded;

    let helper = store.is_slow_to_drop() && !driver.no_fork;
    tracing::info!(succeeded, helper, "exiting");
    if helper { exit_leaving_helper(succeeded, store.outputs.replaced()) } else { exit(succeeded) }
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
