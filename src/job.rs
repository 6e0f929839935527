//! One link, described for [`link`](crate::link).

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use crate::cli::{self, Invocation, Rejected, Request, UsageError};
use crate::{Files, Options, Settings};

/// What to link, how to schedule it, and where the files are.
#[derive(Clone, Default)]
pub struct Job {
    pub options: Options,
    pub settings: Settings,
    pub files: Files,
}

impl Job {
    /// Reads ld's command line, without the program's name.
    ///
    /// `--threads` and `--schedule` become [`Settings`]. `--dump-dag`, `--time-trace` and `--stats` ask for
    /// [`Linked::record`](crate::Linked::record), and write nothing.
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
    pub fn with_input(
        mut self,
        path: impl Into<PathBuf>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Self {
        self.files.inputs.insert(path.into(), Arc::new(bytes));
        self
    }

    /// Returns the output and any reports in [`Linked::outputs`](crate::Linked::outputs), and writes no file.
    pub fn in_memory(mut self) -> Self {
        self.files.outputs_in_memory = true;
        self
    }

    /// Returns the task graph as it ran, in [`Linked::record`](crate::Linked::record).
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
