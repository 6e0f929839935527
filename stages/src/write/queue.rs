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
/// A new buffer costs about as much as one wait, so a small file gets a shorter queue.
const CHUNKS_PER_BUFFER: usize = 16;
/// More than the one that it brings, so that a backlog shrinks.
const WRITES_PER_TURN: usize = 2;

pub struct Queue<'r> {
    sink: &'r Sink,
    arena: &'r Arena,
    buffer_size: usize,
    longest: usize,
    /// The most recently used is the likeliest to be in the cache.
    free: Mutex<Vec<Buffer<'r>>>,
    /// Each with its offset in the file and its length.
    filled: Mutex<Vec<(Buffer<'r>, u64, usize)>>,
    turn: Mutex<()>,
}

struct Buffer<'r> {
    bytes: &'r mut [u8],
    /// How many of the bytes have their pages.
    backed: usize,
}

impl<'r> Queue<'r> {
    pub fn new(sink: &'r Sink, arena: &'r Arena, buffer_size: usize, chunk_count: usize) -> Self {
        Self {
            sink,
            arena,
            buffer_size,
            longest: (chunk_count / CHUNKS_PER_BUFFER).clamp(2, LONGEST_QUEUE),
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
        let used = self.free.lock().pop();
        let mut buffer =
            used.unwrap_or_else(|| Buffer { bytes: self.arena.unbacked(self.buffer_size), backed: 0 });
        if size > buffer.backed {
            self.arena.back(&buffer.bytes[std::mem::replace(&mut buffer.backed, size)..size]);
        }
        let result = fill(&mut buffer.bytes[..size]);
        if result.is_err() {
            self.free.lock().push(buffer);
            return result;
        }
        let mut filled = self.filled.lock();
        filled.push((buffer, offset, size));
        let must_wait = filled.len() >= self.longest;
        drop(filled);
        let turn = if must_wait { Some(self.turn.lock()) } else { self.turn.try_lock() };
        turn.map_or(Ok(()), |_turn| self.write_out(WRITES_PER_TURN)).and(result)
    }

    pub fn flush(&self) -> Result<()> {
        self.write_out(usize::MAX)
    }

    fn write_out(&self, limit: usize) -> Result<()> {
        for (buffer, offset, size) in std::iter::from_fn(|| self.filled.lock().pop()).take(limit) {
            let written = self.sink.write_at(&buffer.bytes[..size], offset);
            self.free.lock().push(buffer);
            written?;
        }
        Ok(())
    }
}
