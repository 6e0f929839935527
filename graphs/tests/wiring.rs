//! Ports, streams and fan-outs, as a user of the crate wires them.

use sluice_graphs::{Cause, Context, Dag, Failure, Schedule, Sender, Settings, take};
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};

type Cx<'a> = Context<'a, ()>;

fn every_setting() -> impl Iterator<Item = Settings> {
    let schedules = [Schedule::Stealing].into_iter().chain((0..8).map(Schedule::Random));
    schedules.flat_map(|schedule| {
        [1, 2, 5].map(|n| Settings { workers: Some(n), schedule: schedule.clone(), ..Default::default() })
    })
}

/// Runs one actor that cannot fail.
fn alone<T: Send + Sync>(settings: &Settings, body: impl FnOnce(&Cx) -> T + Send) -> T {
    let mut dag = Dag::<(), ()>::new(&());
    let port = dag.actor("alone", (), |cx: &Cx| Ok(body(cx)));
    assert_eq!(dag.run(settings).failures, []);
    port.into_value().unwrap()
}

fn workers(count: usize) -> Settings {
    Settings { workers: Some(count), ..Default::default() }
}

struct Text<'a>(&'a str);

fn split<'a>(cx: &Context<'_, Text<'a>>) -> Result<Vec<&'a str>, String> {
    Ok(cx.0.split(' ').collect())
}

fn measure(cx: &Context<'_, Text<'_>>, words: Arc<Vec<&str>>, long: Sender<usize>) -> Result<usize, String> {
    let lengths = cx.for_each("words", words.iter().enumerate(), |(index, word)| {
        if word.len() > 3 {
            long.send(index);
        }
        word.len()
    });
    Ok(lengths.iter().sum())
}

fn sort<'a>(_: &Context<'_, Text<'a>>, mut words: Vec<&'a str>) -> Result<Vec<&'a str>, String> {
    words.sort_unstable();
    Ok(words)
}

#[test]
fn results_borrow_and_a_taker_waits_for_readers() {
    let owned = String::from("water finds the lowest way down");
    for settings in every_setting() {
        let text = Text(&owned);
        let mut dag = Dag::<Text, String>::new(&text);
        let (long, long_words) = dag.mailbox("long", HashSet::new(), |set, index| assert!(set.insert(index)));
        let words = dag.actor("split", (), split);
        let letters = dag.actor("measure", (&words, &long), measure);
        let sorted = dag.actor("sort", take(words), sort);
        assert_eq!(dag.run(&settings).failures, []);
        assert_eq!(letters.into_value(), Some(26));
        assert_eq!(sorted.into_value().unwrap(), ["down", "finds", "lowest", "the", "water", "way"]);
        assert_eq!(long_words.into_value().unwrap(), HashSet::from([0, 1, 3, 5]));
    }
}

#[test]
fn a_mailbox_delivers_in_order_after_its_producers_fail() {
    for settings in every_setting() {
        let mut dag = Dag::<(), &str>::new(&());
        let (stream, received) = dag.mailbox("log", Vec::new(), Vec::push);
        let failed = dag.actor("fails", &stream, |_: &Cx, log: Sender<u32>| {
            (0..100).for_each(|n| log.send(n));
            Err::<(), _>("no")
        });
        dag.actor("cancelled", (&failed, &stream), |_: &Cx, _, log: Sender<u32>| {
            log.send(999);
            Ok(())
        });
        assert_eq!(
            dag.run(&settings).failures,
            [Failure { actor: "fails".into(), cause: Cause::Error("no") }]
        );
        assert_eq!(received.into_value().unwrap(), Vec::from_iter(0..100));
    }
}

#[test]
fn the_first_panicking_chunk_is_reported_and_the_others_still_run() {
    for settings in every_setting() {
        let ran = AtomicUsize::new(0);
        let mut dag = Dag::<(), ()>::new(&());
        dag.actor("panics", (), |cx: &Cx| {
            Ok(cx.for_each("chunks", 0..20, |index| {
                ran.fetch_add(1, SeqCst);
                assert!(index % 10 != 7, "chunk {index}");
            }))
        });
        let expected = Failure { actor: "panics".into(), cause: Cause::Panic("chunk 7".into()) };
        assert_eq!(dag.run(&settings).failures, [expected]);
        assert_eq!(ran.load(SeqCst), 20);
    }
}

#[test]
fn a_cycle_is_refused_by_name() {
    let mut dag = Dag::<(), ()>::new(&());
    let bystander = dag.actor("bystander", (), |_: &Cx| Ok(()));
    let hen = dag.actor("hen", &bystander, |_: &Cx, _| Ok(()));
    let egg = dag.actor("egg", &hen, |_: &Cx, _| Ok(()));
    dag.after(&hen, &egg);
    let (stream, state) = dag.mailbox("inbox", (), |(), (): ()| {});
    dag.actor("echo", (&state, &stream), |_: &Cx, _, _| Ok(()));
    let causes: Vec<_> = dag.run(&workers(2)).failures.into_iter().map(|failure| failure.cause).collect();
    let cycle = |names: [&str; 2]| Cause::Cycle(names.map(String::from).into());
    assert_eq!(causes, [cycle(["hen", "egg"]), cycle(["inbox", "echo"])]);
    assert_eq!(bystander.into_value(), None);
}

#[test]
fn a_long_chain_of_actors_needs_no_deep_stack() {
    let mut dag = Dag::<(), ()>::new(&());
    let mut port = dag.actor("first", (), |_: &Cx| Ok(0));
    for _ in 0..30_000 {
        port = dag.actor("next", take(port), |_: &Cx, count: u32| Ok(count + 1));
    }
    assert_eq!(dag.run(&workers(1)).failures, []);
    assert_eq!(port.into_value(), Some(30_000));
}

#[test]
fn taking_a_result_that_a_reader_kept_is_a_failure() {
    let mut dag = Dag::<(), ()>::new(&());
    let number = dag.actor("make", (), |_: &Cx| Ok(1u8));
    dag.actor("keep", &number, |_: &Cx, number: Arc<u8>| Ok(number));
    dag.actor("take", take(number), |_: &Cx, number: u8| Ok(number));
    let cause = Cause::Panic("cannot take `u8`: a reader has kept it".into());
    assert_eq!(dag.run(&workers(1)).failures, [Failure { actor: "take".into(), cause }]);
}

#[test]
fn results_live_as_long_as_the_outcome() {
    let witness = Arc::new(());
    let mut dag = Dag::<(), ()>::new(&());
    let made = dag.actor("make", (), |_: &Cx| Ok(Arc::clone(&witness)));
    dag.actor("read", &made, |_: &Cx, _| Ok(()));
    drop(made);
    let outcome = dag.run(&workers(1));
    assert_eq!(Arc::strong_count(&witness), 2);
    drop(outcome);
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn chunks_own_their_items_and_may_fan_out_again() {
    for settings in every_setting() {
        let mut cells = [0; 64];
        let sums = alone(&settings, |cx| {
            cx.for_each("rows", cells.chunks_mut(8).enumerate(), |(row, cells)| {
                cx.for_each("cells", cells, |cell| *cell = row).len() * row
            })
        });
        assert_eq!(sums, [0, 8, 16, 24, 32, 40, 48, 56]);
        assert_eq!(cells, std::array::from_fn(|index| index / 8));
    }
}

#[test]
fn every_worker_joins_in_and_makes_one_scratch() {
    let (made, all_five) = (AtomicUsize::new(0), Barrier::new(5));
    let scratches = alone(&workers(5), |cx| {
        let make = || made.fetch_add(1, SeqCst);
        cx.for_each_with("meet", 0..50, make, |scratch, _| {
            all_five.wait();
            (*scratch, std::thread::current().id())
        })
    });
    assert_eq!(made.load(SeqCst), 5);
    assert_eq!(HashSet::<_>::from_iter(scratches).len(), 5);
}

#[test]
fn small_fan_outs_and_ready_actors_start_no_thread() {
    let mut dag = Dag::<(), ()>::new(&());
    for _ in 0..10 {
        dag.actor("small", (), |cx: &Cx| Ok(cx.for_each("three", 0..3, drop)));
    }
    assert_eq!(dag.run(&Settings { record: true, ..workers(8) }).record.unwrap().workers, 1);
}

#[test]
fn one_worker_runs_chunks_in_order_unless_the_schedule_is_random() {
    let order = |schedule| {
        let clock = AtomicUsize::new(0);
        alone(&Settings { schedule, ..workers(1) }, |cx| {
            cx.for_each("tick", 0..30, |_| clock.fetch_add(1, SeqCst))
        })
    };
    assert_eq!(order(Schedule::Stealing), Vec::from_iter(0..30));
    assert_eq!(order(Schedule::Random(1)), order(Schedule::Random(1)));
    assert_ne!(order(Schedule::Random(1)), order(Schedule::Random(2)));
}
