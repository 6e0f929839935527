//! Seeded random DAGs under every policy, against a serial evaluation of the same plan.

use sluice_graphs::record::Status;
use sluice_graphs::{
    Cause, Clock, Context, Dag, Failure, Port, Record, Schedule, Sender, Settings, Stats, simulate,
};
use std::sync::Arc;

struct Step {
    /// Two earlier steps, or none.
    inputs: Option<(usize, usize)>,
    fan_outs: Vec<u64>,
    ending: Status,
}

fn plan(seed: u64) -> Vec<Step> {
    let mut random = fastrand::Rng::with_seed(seed);
    let steps = random.usize(1..25);
    let step = |index| Step {
        inputs: (index > 0 && random.u8(..5) > 0).then(|| (random.usize(..index), random.usize(..index))),
        fan_outs: (0..random.u8(..4)).map(|_| random.u64(..12)).collect(),
        ending: match random.u8(..30) {
            0 => Status::Failed,
            1 => Status::Panicked,
            _ => Status::Done,
        },
    };
    (0..steps).map(step).collect()
}

fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(7) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[derive(Debug, Default, PartialEq)]
struct Observed {
    values: Vec<Option<u64>>,
    failures: Vec<Failure<usize>>,
    messages: Vec<usize>,
}

fn evaluate(plan: &[Step]) -> Observed {
    let mut seen = Observed::default();
    for (index, step) in plan.iter().enumerate() {
        let start = match step.inputs {
            Some((a, b)) => seen.values[a].zip(seen.values[b]).map(|(a, b)| mix(a, b)),
            None => Some(index as u64),
        };
        let fan_out = |value, &count| (0..count).map(|item| mix(value, item)).fold(value, mix);
        let value = start.map(|start| step.fan_outs.iter().fold(start, fan_out));
        seen.values.push(value.filter(|_| step.ending == Status::Done));
        if value.is_some() {
            seen.messages.extend((0..step.fan_outs.iter().sum()).map(|_| index));
            let cause = match step.ending {
                Status::Failed => Cause::Error(index),
                Status::Panicked => Cause::Panic("planned".into()),
                _ => continue,
            };
            seen.failures.push(Failure { actor: format!("step {index}"), cause });
        }
    }
    seen
}

type Cx<'a> = Context<'a, Vec<Step>>;

fn act(cx: &Cx, index: usize, mut value: u64, log: &Sender<usize>) -> Result<u64, usize> {
    for &count in &cx[index].fan_outs {
        let chunk = |item| {
            sluice_graphs::exclusive(|| log.send(index));
            std::thread::yield_now();
            mix(value, item)
        };
        value = cx.for_each("items", 0..count, chunk).into_iter().fold(value, mix);
    }
    match cx[index].ending {
        Status::Failed => Err(index),
        Status::Panicked => std::panic::resume_unwind(Box::new("planned")),
        _ => Ok(value),
    }
}

fn run(plan: &Vec<Step>, workers: usize, schedule: Schedule) -> (Observed, Record) {
    let mut dag = Dag::new(plan);
    let (log, messages) = dag.mailbox("log", Vec::new(), Vec::push);
    let mut ports = Vec::<Port<u64>>::new();
    for (index, step) in plan.iter().enumerate() {
        let name = format!("step {index}");
        let join = move |cx: &Cx, a: Arc<u64>, b: Arc<u64>, log| act(cx, index, mix(*a, *b), &log);
        ports.push(match step.inputs {
            Some((a, b)) => dag.actor(&name, (&ports[a], &ports[b], &log), join),
            None => dag.actor(&name, &log, move |cx: &Cx, log| act(cx, index, index as u64, &log)),
        });
    }
    let outcome = dag.run(&Settings { workers: Some(workers), schedule, record: true, tokens: None });
    let mut messages = messages.into_value().unwrap();
    messages.sort_unstable();
    let values = ports.into_iter().map(Port::into_value).collect();
    (Observed { values, failures: outcome.failures, messages }, outcome.record.unwrap())
}

fn schedules(seed: u64, earlier: &Record) -> [Schedule; 6] {
    let earlier = Arc::new(earlier.clone());
    [
        Schedule::Stealing,
        Schedule::Fifo,
        Schedule::CriticalPath(None),
        Schedule::CriticalPath(Some(Arc::clone(&earlier))),
        Schedule::Random(seed),
        Schedule::Replay(earlier),
    ]
}

/// No task began before its block reached zero, and no worker did two things at once.
fn assert_lawful(record: &Record) {
    assert_eq!(&Record::from_json(&sluice_graphs::render::json(record)).unwrap(), record);
    for actor in &record.actors {
        assert!(actor.block_changes.iter().map(|change| change.left).eq((0..actor.block).rev()));
        let opened = actor.block_changes.last().map_or(0, |change| change.time_ns);
        assert!(actor.tasks().all(|task| task.start_ns >= opened));
    }
    let graph = record.task_graph();
    for edge in graph.raw_edges() {
        assert!(graph[edge.source()].run.end_ns <= graph[edge.target()].run.start_ns);
    }
    let mut busy: Vec<_> =
        graph.node_weights().map(|task| (task.run.worker, task.run.start_ns, task.run.end_ns)).collect();
    busy.sort_unstable();
    assert!(busy.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].2 <= pair[1].1));
}

fn ids_by_start(record: &Record) -> Vec<&str> {
    let mut tasks: Vec<_> = record.actors.iter().flat_map(|actor| actor.tasks()).collect();
    tasks.sort_by_key(|task| task.start_ns);
    tasks.into_iter().map(|task| task.id.as_str()).collect()
}

#[test]
fn every_schedule_gives_the_serial_results_and_failures() {
    for seed in 0..60 {
        let (plan, other_plan) = (plan(seed), plan(seed / 2 * 2));
        let expected = evaluate(&plan);
        // Every second record is of another DAG, which a policy has to put up with.
        for schedule in schedules(seed, &run(&other_plan, 1, Schedule::Stealing).1) {
            for workers in [1, 2, 7] {
                let (observed, record) = run(&plan, workers, schedule.clone());
                assert_eq!(observed, expected, "seed {seed}, {schedule}, {workers} workers");
                assert_lawful(&record);
                let streamed = record.edges.iter().filter(|edge| edge.to == 0).map(|edge| edge.messages);
                assert_eq!(streamed.sum::<u64>(), expected.messages.len() as u64);
            }
        }
    }
}

#[test]
fn replay_repeats_a_random_order() {
    for seed in 0..40 {
        let mut plan = plan(seed);
        plan.iter_mut().for_each(|step| step.ending = Status::Done);
        let (_, first) = run(&plan, 1, Schedule::Random(seed));
        let (_, second) = run(&plan, 1, Schedule::Replay(Arc::new(first.clone())));
        assert_eq!(ids_by_start(&first), ids_by_start(&second), "seed {seed}");
    }
}

#[test]
fn one_simulated_worker_takes_tasks_in_the_order_of_a_real_one() {
    for seed in 0..40 {
        let plan = plan(seed);
        for schedule in schedules(seed, &run(&plan, 1, Schedule::Random(seed + 1)).1) {
            let (_, real) = run(&plan, 1, schedule.clone());
            let simulated = simulate(&real, 1.try_into().unwrap(), &schedule, Clock::Wall);
            assert_eq!(ids_by_start(&simulated), ids_by_start(&real), "seed {seed}, {schedule}");
            assert_eq!(simulated.wall_ns, Stats::of(&real).work_ns);
        }
    }
}

#[test]
fn a_simulation_is_lawful_and_within_its_bounds() {
    for seed in 0..30 {
        let (_, record) = run(&plan(seed), 1, Schedule::Stealing);
        let stats = Stats::of(&record);
        for schedule in schedules(seed, &record) {
            for workers in [2, 5, 64] {
                let simulated = simulate(&record, workers.try_into().unwrap(), &schedule, Clock::Wall);
                assert_lawful(&simulated);
                let least = stats.span_ns.max(stats.exclusive_ns).max(stats.work_ns / workers as u64);
                assert!((least..=stats.work_ns).contains(&simulated.wall_ns), "seed {seed}, {schedule}");
            }
        }
    }
}
