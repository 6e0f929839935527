//! Wiring: actors are the nodes of a petgraph graph, and channels are its edges.

use crate::outcome::Results;
use crate::{Actor, Context, Inputs, Outcome, Port, Settings, Stream};
use petgraph::graph::{DiGraph, NodeIndex};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::Arc;

/// A graph of actors that share an `S` and fail with an `E`. Results may borrow for `'env`.
pub struct Dag<'env, S, E> {
    pub(crate) shared: &'env S,
    pub(crate) graph: ActorGraph,
    pub(crate) bodies: Vec<Body<'env, S, E>>,
    pub(crate) results: Results<'env>,
}

/// An actor with its channels attached: it receives, computes and sends.
pub(crate) type Body<'env, S, E> = Box<dyn FnOnce(&Context<'env, S>) -> Result<(), E> + Send + 'env>;

impl<'env, S: Sync, E: Send> Dag<'env, S, E> {
    pub fn new(shared: &'env S) -> Self {
        Dag { shared, graph: ActorGraph::default(), bodies: Vec::new(), results: Results::default() }
    }

    /// Adds an actor that calls `function` with a [`Context`] and one argument for each input.
    /// A record's task ids are made from `name`, so no two actors should share one.
    ///
    /// | Input | Argument | The actor waits for |
    /// |---|---|---|
    /// | `&Port<T>` | `Arc<T>` | the producer |
    /// | `take(Port<T>)` | `T` | the producer and its readers |
    /// | `&Stream<M>` | `Sender<M>` | nothing: the mailbox waits for it |
    pub fn actor<I, F, T>(&mut self, name: &str, inputs: I, function: F) -> Port<T>
    where
        I: Inputs<Ends: 'env, Arguments: 'env>,
        F: Actor<'env, S, I::Arguments, Output = Result<T, E>> + Send + 'env,
        T: Send + Sync + 'env,
    {
        let node = self.graph.add_node(name.to_owned());
        let ends = inputs.connect_all(&mut self.graph, node);
        let receive: fn(_, Option<&_>) -> _ = I::receive_all;
        let (sender, port) = Port::new(node.index());
        self.results.keep(port.inbox.clone());
        self.bodies.push(Box::new(move |cx| {
            let result = function.call(cx, receive(ends, cx.recorder()))?;
            assert!(sender.try_send(Arc::new(result)).is_ok(), "`results` keeps the channel open");
            Ok(())
        }));
        port
    }

    /// Adds an actor that folds the messages of a stream into `state`, and yields that state.
    ///
    /// A worker drains the mailbox when every producer has ended, failed or been cancelled, so the
    /// state is delivered after a failure too. Messages of different senders, and of different
    /// chunks, interleave in any order.
    pub fn mailbox<M, State>(
        &mut self,
        name: &str,
        mut state: State,
        mut handle: impl FnMut(&mut State, M) + Send + 'env,
    ) -> (Stream<M>, Port<State>)
    where
        M: Send + 'env,
        State: Send + Sync + 'env,
    {
        let (sender, receiver) = crossbeam::channel::unbounded();
        let port = self.actor(name, (), move |_: &Context<'env, S>| {
            receiver.try_iter().for_each(|message| handle(&mut state, message));
            Ok(state)
        });
        (Stream { mailbox: port.actor, sender }, port)
    }

    /// Makes one actor wait for another whose result it does not need, and fall with it.
    pub fn after<T, U>(&mut self, later: &Port<T>, earlier: &Port<U>) {
        let (from, to) = (NodeIndex::new(earlier.actor), NodeIndex::new(later.actor));
        self.graph.add_edge(from, to, Edge::new(EdgeKind::Order, ""));
    }

    /// Runs every actor that can run, with the calling thread as the first worker.
    ///
    /// An error or a panic cancels the actors that depend on the failed one and no others, so the
    /// same actors fail under every schedule. If the graph has a cycle, nothing runs.
    pub fn run(self, settings: &Settings) -> Outcome<'env, E> {
        crate::run::run(self, settings)
    }
}

/// The graph that runs. A node holds its actor's name.
pub type ActorGraph = DiGraph<String, Edge>;

/// One count on the block of the actor that it points to.
#[derive(Clone, Debug)]
pub struct Edge {
    pub kind: EdgeKind,
    /// The Rust type that the channel carries. Empty if there is no channel.
    pub carries: Cow<'static, str>,
}

impl Edge {
    pub(crate) fn new(kind: EdgeKind, carries: &'static str) -> Self {
        Edge { kind, carries: Cow::Borrowed(carries) }
    }
}

/// Why one actor waits for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EdgeKind {
    /// It shares the other's result.
    Read,
    /// It takes the other's result.
    Take,
    /// It is a mailbox that the other sends to. Only this kind does not pass a failure on.
    Stream,
    /// It only comes later.
    Order,
}

impl EdgeKind {
    /// The word that a record's JSON uses.
    pub fn name(self) -> &'static str {
        match self {
            EdgeKind::Read => "read",
            EdgeKind::Take => "take",
            EdgeKind::Stream => "stream",
            EdgeKind::Order => "order",
        }
    }
}
