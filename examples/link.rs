//! Links through the library, with ld's command line, and prints how many milliseconds that took.

use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start = Instant::now();
    let job = sluice::Job::from_args(std::env::args_os().skip(1))?;
    let linked = sluice::link(job).into_result()?;
    println!("{:.3}", start.elapsed().as_secs_f64() * 1e3);
    linked.diagnostics.iter().for_each(|warning| eprintln!("{warning}"));
    Ok(())
}
