//! The `sluice` command: everything that prints, exits or starts a process.

// Before it calls an ordinary `main`, Rust's runtime has glibc parse `/proc/self/maps` to find the
// stack. That costs more than reading a whole link line, so we take the arguments from C.
#![no_main]

mod command;

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

// SAFETY: With `no_main`, nothing else defines this symbol.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn main(count: c_int, strings: *const *const c_char) -> c_int {
    // SAFETY: Ignoring a signal runs no code. It keeps a closed pipe from changing our exit status.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    // SAFETY: The C runtime passes `count` terminated strings that last as long as the process.
    let argument = |index| unsafe { CStr::from_ptr(*strings.add(index)) };
    let mut arguments =
        (0..count as usize).map(|index| OsStr::from_bytes(argument(index).to_bytes()).to_owned());

    let called_as = PathBuf::from(arguments.next().unwrap_or_default());
    command::report_panics();
    let succeeded = std::panic::catch_unwind(|| command::main(&called_as, arguments));
    command::exit(succeeded.unwrap_or(false))
}
