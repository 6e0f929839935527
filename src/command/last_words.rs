//! What happens when the process cannot go on: a signal, a crash, an input cut short, or no more memory.
//!
//! The output has no name until it is whole, so there is little to undo: a temporary name, where the file system
//! needs one, and the jobserver's tokens.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::{c_int, c_void};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use sluice::cli::DriverOptions;
use sluice_graphs::Tokens;
use sluice_stages::Store;

use super::exit::exit;
use super::report::Reporter;

const INTERRUPTIONS: [c_int; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];
const CRASHES: [c_int; 5] = [libc::SIGABRT, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGSEGV];

static LINK: OnceLock<Running> = OnceLock::new();

pub(super) struct Running {
    pub store: Store,
    pub driver: DriverOptions,
    pub tokens: Option<Arc<dyn Tokens>>,
}

pub(super) fn prepare(link: Running) -> &'static Running {
    let link = LINK.get_or_init(|| link);
    // SAFETY: a zeroed `sigaction` is valid, and the handler has the signature that `SA_SIGINFO` calls for.
    unsafe {
        // Past the limit on file size, a write is to fail like any other.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        let (mut ours, mut before) = std::mem::zeroed::<(libc::sigaction, libc::sigaction)>();
        (ours.sa_sigaction, ours.sa_flags) = (handle as *const () as usize, libc::SA_SIGINFO);
        libc::sigfillset(&mut ours.sa_mask);
        for signal in INTERRUPTIONS.into_iter().chain(CRASHES) {
            libc::sigaction(signal, &ours, &mut before);
            // As under `nohup`.
            if before.sa_sigaction == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
    link
}

extern "C" fn handle(signal: c_int, details: *mut libc::siginfo_t, _: *mut c_void) {
    let reporter = give_up();
    if CRASHES.contains(&signal) {
        // SAFETY: the kernel passes the details of the signal.
        let address = unsafe { (*details).si_addr() }.addr();
        // Only our own readers touch the inputs, so this fault has interrupted neither a lock nor the allocator.
        let link = LINK.get().filter(|_| signal == libc::SIGBUS);
        if let Some(diagnostic) = link.and_then(|link| link.store.explain_fault(address)) {
            reporter.diagnostics(&[diagnostic]);
            exit(false);
        } else if sluice_stages::is_in_plugin() {
            reporter.last_words("plugin", "the compiler's plugin has crashed");
            exit(false);
        }
        reporter.last_words("internal", "internal error: the linker has crashed");
    }
    // SAFETY: the signal now has its usual effect, once this handler returns.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// Cleans up, and returns only in the first thread to call it.
fn give_up() -> Reporter<'static> {
    static IS_DYING: AtomicBool = AtomicBool::new(false);
    static BEFORE_THE_LINK: OnceLock<DriverOptions> = OnceLock::new();
    if IS_DYING.swap(true, Relaxed) {
        // Unless this is the same thread again, the first will have ended the process long before.
        std::thread::sleep(std::time::Duration::from_secs(2));
        exit(false);
    }
    let Some(link) = LINK.get() else { return Reporter::new(BEFORE_THE_LINK.get_or_init(Default::default)) };
    link.store.outputs.abandon();
    link.tokens.iter().for_each(|tokens| tokens.abandon());
    Reporter::new(&link.driver)
}

/// The system's allocator, except that a refusal ends the link with an ordinary error instead of an abort.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        or_die(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        or_die(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise.
        or_die(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[inline]
fn or_die(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        give_up().last_words("out-of-memory", "out of memory");
        exit(false);
    }
    memory
}
