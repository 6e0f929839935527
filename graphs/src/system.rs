//! What the engine asks of the operating system beyond threads.

#![allow(unsafe_code)]

use crate::Tokens;
use parking_lot::Mutex;
use rustix::time::{ClockId, clock_gettime};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::os::unix::thread::JoinHandleExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;

/// Connects to the jobserver of GNU make or cargo, pipe or fifo, if the environment names one.
///
/// Call this before the process opens any file. Unless a recipe starts with `+`, make 4.3 names
/// descriptors that it has closed, and a file opened earlier would have taken one of their numbers.
pub fn jobserver_from_env() -> Option<Arc<dyn Tokens>> {
    // SAFETY: the descriptors are checked to be open pipes and are then duplicated, so the client
    // never closes one that belongs to someone else.
    let client = unsafe { jobserver::Client::from_env_ext(true) }.client.ok()?;
    Some(Arc::new(Jobserver { client, held: Mutex::default() }))
}

#[derive(Debug)]
struct Jobserver {
    client: jobserver::Client,
    /// A token is a byte, and make wants the same byte back. Dropping one writes it.
    held: Mutex<Vec<jobserver::Acquired>>,
}

impl Tokens for Jobserver {
    fn try_acquire(&self) -> bool {
        let mut held = self.held.lock();
        let Ok(Some(token)) = self.client.try_acquire() else { return false };
        held.push(token);
        true
    }

    fn release(&self) {
        self.held.lock().pop();
    }

    fn abandon(&self) {
        // The handler may have interrupted the holder of the lock.
        if let Some(mut held) = self.held.try_lock_for(std::time::Duration::from_millis(100)) {
            held.clear();
            std::mem::forget(held);
        }
    }
}

/// Moves a new thread off the caller's processor, and then lets it run anywhere again.
///
/// The kernel often queues a new thread behind its parent, above all in a virtual machine whose other
/// processors are asleep. It would wait there for the next balancing tick, which is longer than many a run.
pub(crate) fn send_elsewhere(thread: JoinHandle<()>) {
    // SAFETY: a set of processors is plain integers, and the handle keeps the thread's id valid. A failure
    // leaves the thread where it is.
    unsafe {
        let mut allowed = std::mem::zeroed::<libc::cpu_set_t>();
        let (size, here) = (size_of_val(&allowed), libc::sched_getcpu() as usize);
        if libc::sched_getaffinity(0, size, &mut allowed) == 0 && here < libc::CPU_SETSIZE as usize {
            let mut others = allowed;
            libc::CPU_CLR(here, &mut others);
            for set in [others, allowed] {
                libc::pthread_setaffinity_np(thread.as_pthread_t(), size, &set);
            }
        }
    }
}

/// The monotonic clock, which all processes share. `Instant` reads the same one, but does not show it.
pub(crate) fn now_ns() -> u64 {
    read_clock(ClockId::Monotonic)
}

fn read_clock(clock: ClockId) -> u64 {
    let time = clock_gettime(clock);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// What the calling thread has used since it started.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    /// User and kernel time.
    pub(crate) cpu_ns: u64,
    /// Minor and major page faults.
    pub(crate) faults: u64,
    /// Of the whole process. See [`PeakMemory`].
    peak_rss_bytes: u64,
}

impl Usage {
    pub(crate) fn now() -> Usage {
        // SAFETY: the structure is plain integers, for which zero is valid, and the call writes only to it.
        let usage = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            libc::getrusage(libc::RUSAGE_THREAD, &mut usage);
            usage
        };
        Usage {
            // `getrusage` has CPU times too, but they advance only with the scheduler's tick.
            cpu_ns: read_clock(ClockId::ThreadCPUTime),
            faults: (usage.ru_minflt + usage.ru_majflt) as u64,
            peak_rss_bytes: usage.ru_maxrss as u64 * 1024,
        }
    }
}

/// Follows the most memory that the process has had resident.
///
/// The kernel's own peak survives `exec`, so at first it may be that of the build tool that started
/// us. Until it rises above that, the peak is the largest of our own samples.
pub(crate) struct PeakMemory {
    inherited: u64,
    sampled: AtomicU64,
    statm: Option<File>,
}

impl PeakMemory {
    pub(crate) fn new() -> Self {
        let statm = File::open("/proc/self/statm").ok();
        PeakMemory { inherited: Usage::now().peak_rss_bytes, sampled: AtomicU64::new(0), statm }
    }

    pub(crate) fn bytes(&self) -> u64 {
        let peak = Usage::now().peak_rss_bytes;
        if peak <= self.inherited
            && let Some(resident) = self.resident_bytes()
        {
            return self.sampled.fetch_max(resident, Ordering::Relaxed).max(resident);
        }
        peak
    }

    fn resident_bytes(&self) -> Option<u64> {
        let mut line = [0; 128];
        let length = self.statm.as_ref()?.read_at(&mut line, 0).ok()?;
        let pages: u64 = str::from_utf8(&line[..length]).ok()?.split(' ').nth(1)?.parse().ok()?;
        Some(pages * rustix::param::page_size() as u64)
    }
}
