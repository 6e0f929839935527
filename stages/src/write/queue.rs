//! Filled buffers on their way to the file.
//!
//! The kernel lets one thread at a time write to a file, and the others spin. So a worker that finds another
//! one writing leaves its buffer here and fills the next.

use parking_lot::Mutex;

use super::Sink;
use crate::diagnostic::Result;
use crate::storage::Arena;

/// With this many waiting, a worker waits too. That bounds the memory.
const LONGEST_QUEUE: usize = 8;
/// More than the one that it brings, so that a backlog shrinks.
const WRITES_PER_TURN: usize = 2;

pub struct Queue<'r> {
    sink: &'r Sink,
    arena: &'r Arena,
    buffer_size: usize,
    /// The most recently used is the likeliest to be in the cache.
    free: Mutex<Vec<&'r mut [u8]>>,
    /// Each with its offset in the file and its length.
    filled: Mutex<Vec<(&'r mut [u8], u64, usize)>>,
    turn: Mutex<()>,
}

impl<'r> Queue<'r> {
    pub fn new(sink: &'r Sink, arena: &'r Arena, buffer_size: usize) -> Self {
        Self {
            sink,
            arena,
            buffer_size,
            free: Mutex::default(),
            filled: Mutex::default(),
            turn: Mutex::default(),
        }
    }

    /// Has `fill` produce `size` bytes, which reach the file at `offset` by the end of [`Self::flush`].
    pub fn write<R>(&self, offset: u64, size: usize, fill: impl FnOnce(&mut [u8]) -> Result<R>) -> Result<R> {
        if size > self.buffer_size {
            let mut bytes = vec![0; size];
            return fill(&mut bytes).and_then(|result| self.sink.write_at(&bytes, offset).map(|()| result));
        }
        let buffer = self.free.lock().pop().unwrap_or_else(|| self.arena.zeroed(self.buffer_size));
        let result = fill(&mut buffer[..size]);
        if result.is_err() {
            self.free.lock().push(buffer);
            return result;
        }
        let mut filled = self.filled.lock();
        filled.push((buffer, offset, size));
        let must_wait = filled.len() >= LONGEST_QUEUE;
        drop(filled);
        let turn = if must_wait { Some(self.turn.lock()) } else { self.turn.try_lock() };
        turn.map_or(Ok(()), |_turn| self.write_out(WRITES_PER_TURN)).and(result)
    }

    pub fn flush(&self) -> Result<()> {
        self.write_out(usize::MAX)
    }

    fn write_out(&self, limit: usize) -> Result<()> {
        for (buffer, offset, size) in std::iter::from_fn(|| self.filled.lock().pop()).take(limit) {
            let written = self.sink.write_at(&buffer[..size], offset);
            self.free.lock().push(buffer);
            written?;
        }
        Ok(())
    }
}
