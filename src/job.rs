//! One link, described for [`link`](crate::link).

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use crate::cli::{self, Invocation, Rejected, Request, UsageError};
use crate::{Files, Options, Settings};

/// What to link, how to schedule it, and where the files are.
///
/// Make one [from a command line](Self::from_args) or from [`Options`]. A clone shares the inputs' bytes.
#[derive(Clone, Debug, Default)]
#[must_use = "a job does nothing until it is given to `link`"]
pub struct Job {
    /// All that decides the output.
    pub options: Options,
    /// How many threads to use, and in which order they take tasks. This never changes the output.
    pub settings: Settings,
    /// Which files are in memory.
    pub files: Files,
}

impl Job {
    /// Reads ld's command line, without the program's name.
    ///
    /// `--threads` and `--schedule` become [`Settings`]. `--dump-dag`, `--time-trace` and `--stats` ask for
    /// [`Linked::record`](crate::Linked::record), and write nothing. Options that say how to print, such as
    /// `--no-warnings`, leave the diagnostics as they are. As in the command, `@FILE` is read from disk, and
    /// `LD_LIBRARY_PATH` and `LD_RUN_PATH` from the environment.
    ///
    /// ```
    /// let job = sluice::Job::from_args(["-shared", "x.o", "-o", "x.so", "--threads=2"])?;
    /// assert_eq!(job.settings.workers, Some(2));
    /// assert!(sluice::Job::from_args(["--no-such-option"]).is_err());
    /// # Ok::<(), sluice::cli::Rejected>(())
    /// ```
    pub fn from_args(arguments: impl IntoIterator<Item: Into<OsString>>) -> Result<Self, Rejected> {
        match cli::parse(arguments)? {
            Invocation { request: Request::Link(options), driver } => {
                Ok(Self { options: *options, settings: driver.settings(), files: Files::default() })
            }
            Invocation { driver, .. } => Err(Rejected { error: UsageError::NotALink, driver: driver.into() }),
        }
    }

    /// Supplies the file that the link will find at `path`, spelt exactly so. The bytes are not copied.
    ///
    /// It may be an object, an archive, a library, a script or a list, and hides any file on disk. `-Llib -lx`
    /// looks for `lib/libx.so`:
    ///
    /// ```
    /// let job = sluice::Job::from_args(["-shared", "-Llib", "-lx"])?;
    /// let linked = sluice::link(job.with_input("lib/libx.so", "ASSERT(0, found)").in_memory());
    /// assert_eq!(linked.into_result().unwrap_err().problem, sluice::Problem::Assertion("found".into()));
    /// # Ok::<(), sluice::cli::Rejected>(())
    /// ```
    pub fn with_input(
        mut self,
        path: impl Into<PathBuf>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Self {
        self.files.inputs.insert(path.into(), Arc::new(bytes));
        self
    }

    /// Lets the link read no input from disk: only those of [`Self::with_input`] exist.
    ///
    /// ```
    /// let job = sluice::Job::from_args(["-shared", "-b", "binary", "Cargo.toml"])?.in_memory();
    /// assert!(sluice::link(job.clone()).succeeded);
    /// assert!(!sluice::link(job.only_these_inputs()).succeeded);
    /// # Ok::<(), sluice::cli::Rejected>(())
    /// ```
    pub fn only_these_inputs(mut self) -> Self {
        self.files.only_these_inputs = true;
        self
    }

    /// Returns the output and any reports in [`Linked::outputs`](crate::Linked::outputs), and writes no file.
    pub fn in_memory(mut self) -> Self {
        self.files.outputs_in_memory = true;
        self
    }

    /// Returns the task graph as it ran, in [`Linked::record`](crate::Linked::record).
    ///
    /// ```
    /// use sluice::graphs::render;
    ///
    /// let job = sluice::Job::from_args(["-shared", "-b", "binary", "data"])?.with_input("data", [1, 2, 3]);
    /// let record = sluice::link(job.in_memory().recorded()).record.unwrap();
    /// assert!(record.actors.iter().any(|actor| actor.name == "resolve"));
    /// assert!(render::svg(&record).contains("resolve"));
    /// # Ok::<(), sluice::cli::Rejected>(())
    /// ```
    pub fn recorded(mut self) -> Self {
        self.settings.record = true;
        self
    }
}

impl From<Options> for Job {
    fn from(options: Options) -> Self {
        Self { options, ..Self::default() }
    }
}
