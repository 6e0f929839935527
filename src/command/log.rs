//! `SLUICE_LOG`: a log of the link on standard error.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use super::Failure;

/// Installs a subscriber if the variable asks for one. Without it, an event costs one load.
pub(super) fn install() -> Result<(), Failure> {
    let Some(filter) = std::env::var_os("SLUICE_LOG").filter(|filter| !filter.is_empty()) else {
        return Ok(());
    };
    let targets: Targets = filter.to_string_lossy().parse().map_err(Failure::LogFilter)?;
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(false)
        .with_timer(uptime())
        .with_span_events(FmtSpan::CLOSE);
    tracing_subscriber::registry().with(targets).with(lines).init();
    Ok(())
}
