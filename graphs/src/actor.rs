//! How a plain function becomes an actor: its inputs turn into edges, then into arguments.

use crate::channel::Inbox;
use crate::dag::{ActorGraph, Edge, EdgeKind};
use crate::recorder::Recorder;
use crate::{Context, Port, Sender, Stream, Take};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use std::any::type_name;
use std::sync::Arc;

/// A function that takes a [`Context`] and then one argument for each input.
pub trait Actor<'env, S, Arguments> {
    type Output;

    fn call(self, cx: &Context<'env, S>, arguments: Arguments) -> Self::Output;
}

/// Something that an actor can name as an input: `&port`, `take(port)` or `&stream`.
pub trait Input {
    /// What the actor's function receives.
    type Argument;
    /// What is kept from wiring until the actor runs.
    #[doc(hidden)]
    type End: Send;

    #[doc(hidden)]
    fn connect(self, graph: &mut ActorGraph, actor: NodeIndex) -> Self::End;
    #[doc(hidden)]
    fn receive(end: Self::End, recorder: Option<&Recorder>) -> Self::Argument;
}

/// All the inputs of an actor: `()`, one [`Input`], or a tuple of up to sixteen.
pub trait Inputs {
    /// A tuple of what the actor's function receives.
    type Arguments;
    #[doc(hidden)]
    type Ends: Send;

    #[doc(hidden)]
    fn connect_all(self, graph: &mut ActorGraph, actor: NodeIndex) -> Self::Ends;
    #[doc(hidden)]
    fn receive_all(ends: Self::Ends, recorder: Option<&Recorder>) -> Self::Arguments;
}

impl<T: Send + Sync> Input for &Port<T> {
    type Argument = Arc<T>;
    type End = Arc<Inbox<T>>;

    fn connect(self, graph: &mut ActorGraph, actor: NodeIndex) -> Self::End {
        graph.add_edge(NodeIndex::new(self.actor), actor, Edge::new(EdgeKind::Read, type_name::<T>()));
        Arc::clone(&self.inbox)
    }

    fn receive(inbox: Self::End, _: Option<&Recorder>) -> Arc<T> {
        inbox.share().expect("the port belongs to another DAG, or was emptied before the run")
    }
}

impl<T: Send + Sync> Input for Take<T> {
    type Argument = T;
    type End = Arc<Inbox<T>>;

    fn connect(self, graph: &mut ActorGraph, actor: NodeIndex) -> Self::End {
        let producer = NodeIndex::new(self.0.actor);
        let reads = graph.edges(producer).filter(|edge| edge.weight().kind == EdgeKind::Read);
        let readers: Vec<_> = reads.map(|edge| edge.target()).collect();
        for reader in readers {
            graph.add_edge(reader, actor, Edge::new(EdgeKind::Order, ""));
        }
        graph.add_edge(producer, actor, Edge::new(EdgeKind::Take, type_name::<T>()));
        self.0.inbox
    }

    fn receive(inbox: Self::End, _: Option<&Recorder>) -> T {
        inbox.take().unwrap_or_else(|| panic!("cannot take `{}`: a reader has kept it", type_name::<T>()))
    }
}

impl<M: Send> Input for &Stream<M> {
    type Argument = Sender<M>;
    type End = (crossbeam::channel::Sender<M>, EdgeIndex);

    fn connect(self, graph: &mut ActorGraph, actor: NodeIndex) -> Self::End {
        let edge = Edge::new(EdgeKind::Stream, type_name::<M>());
        (self.sender.clone(), graph.add_edge(actor, NodeIndex::new(self.mailbox), edge))
    }

    fn receive((sender, edge): Self::End, recorder: Option<&Recorder>) -> Sender<M> {
        Sender { sender, sent: recorder.map(|recorder| recorder.message_counter(edge)) }
    }
}

impl<I: Input> Inputs for I {
    type Arguments = (I::Argument,);
    type Ends = I::End;

    fn connect_all(self, graph: &mut ActorGraph, actor: NodeIndex) -> I::End {
        self.connect(graph, actor)
    }

    fn receive_all(end: I::End, recorder: Option<&Recorder>) -> Self::Arguments {
        (I::receive(end, recorder),)
    }
}

/// Implements `Actor` and `Inputs` for the given tuple and for every shorter one.
macro_rules! tuples {
    () => { tuples!(@one); };
    ($first:ident $($rest:ident)*) => { tuples!(@one $first $($rest)*); tuples!($($rest)*); };
    (@one $($T:ident)*) => {
        #[allow(non_snake_case)]
        impl<'env, S, Function, Output, $($T),*> Actor<'env, S, ($($T,)*)> for Function
        where
            Function: FnOnce(&Context<'env, S>, $($T),*) -> Output,
        {
            type Output = Output;

            fn call(self, cx: &Context<'env, S>, ($($T,)*): ($($T,)*)) -> Output {
                self(cx, $($T),*)
            }
        }

        #[allow(non_snake_case, unused_variables, clippy::unused_unit)]
        impl<$($T: Input),*> Inputs for ($($T,)*) {
            type Arguments = ($($T::Argument,)*);
            type Ends = ($($T::End,)*);

            fn connect_all(self, graph: &mut ActorGraph, actor: NodeIndex) -> Self::Ends {
                let ($($T,)*) = self;
                ($($T.connect(graph, actor),)*)
            }

            fn receive_all(($($T,)*): Self::Ends, recorder: Option<&Recorder>) -> Self::Arguments {
                ($($T::receive($T, recorder),)*)
            }
        }
    };
}

tuples!(A B C D E F G H I J K L M N O P);
