//! Typed channels: a port carries one result, a stream any number of messages.
//!
//! Nobody blocks on a channel. An actor runs only when its block is at zero, and by then all that
//! it receives has been sent.

use crossbeam::channel;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The result of an actor, to be named among the inputs of others.
///
/// `&port` gives a reader an `Arc<T>`, and [`take(port)`](take) gives the last one the `T`.
pub struct Port<T> {
    pub(crate) actor: usize,
    pub(crate) inbox: Arc<Inbox<T>>,
}

impl<T> Port<T> {
    pub(crate) fn new(actor: usize) -> (channel::Sender<Arc<T>>, Self) {
        let (sender, receiver) = channel::bounded(1);
        (sender, Port { actor, inbox: Arc::new(Inbox { receiver, received: Mutex::new(None) }) })
    }

    /// The result, after the run. `None` if the actor failed or was cancelled, or if a reader has
    /// kept its `Arc`.
    pub fn into_value(self) -> Option<T> {
        self.inbox.take()
    }
}

/// The receiving end of a port, which all its readers share.
pub struct Inbox<T> {
    receiver: channel::Receiver<Arc<T>>,
    /// The first reader leaves the result here for the others.
    received: Mutex<Option<Arc<T>>>,
}

impl<T> Inbox<T> {
    pub(crate) fn share(&self) -> Option<Arc<T>> {
        let mut received = self.received.lock();
        if received.is_none() {
            *received = self.receiver.try_recv().ok();
        }
        received.clone()
    }

    pub(crate) fn take(&self) -> Option<T> {
        let received = self.received.lock().take();
        Arc::into_inner(received.or_else(|| self.receiver.try_recv().ok())?)
    }
}

/// An input that owns a result. See [`take`].
pub struct Take<T>(pub(crate) Port<T>);

/// Asks for a result by value. The actor then also waits for every reader of the port, and since
/// the port is used up, no reader can be added later.
pub fn take<T>(port: Port<T>) -> Take<T> {
    Take(port)
}

/// The address of a mailbox. `&stream` among an actor's inputs gives it a [`Sender`].
pub struct Stream<M> {
    pub(crate) mailbox: usize,
    pub(crate) sender: channel::Sender<M>,
}

/// One actor's end of a stream. Its chunks may share it.
pub struct Sender<M> {
    pub(crate) sender: channel::Sender<M>,
    /// Present when the run is recorded.
    pub(crate) sent: Option<Arc<AtomicU64>>,
}

impl<M> Sender<M> {
    /// Queues a message without blocking. The messages of one thread arrive in order.
    pub fn send(&self, message: M) {
        if let Some(sent) = &self.sent {
            sent.fetch_add(1, Ordering::Relaxed);
        }
        assert!(self.sender.send(message).is_ok(), "a `Sender` outlived the actor that it was given to");
    }
}

impl<M> Clone for Sender<M> {
    fn clone(&self) -> Self {
        Sender { sender: self.sender.clone(), sent: self.sent.clone() }
    }
}
