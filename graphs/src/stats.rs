//! The figures that sum a record up: work, span, and where the time went.

use crate::record::{Actor, Record, Status, TaskRun};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const SLOWEST_INPUTS: usize = 10;

/// A run in figures. Times are wall-clock unless they say CPU.
#[derive(Clone, Debug, Serialize)]
pub struct Stats {
    pub workers: usize,
    pub wall_ns: u64,
    pub tasks: usize,
    /// The times of all tasks added up: what one worker would need.
    pub work_ns: u64,
    /// The length of the critical path: what any number of workers would need.
    pub span_ns: u64,
    /// Work over span: the most that workers can speed the run up.
    pub parallelism: f64,
    /// Time in [`exclusive`](crate::exclusive) spans.
    pub exclusive_ns: u64,
    /// Work over exclusive time: a second bound on the speed-up.
    pub exclusive_bound: Option<f64>,
    /// Time that actors spent outside their fan-outs.
    pub serial_ns: u64,
    pub cpu_ns: u64,
    pub faults: u64,
    /// Time in which a worker was free and the task that it ran next was ready. This holds the
    /// policy, the lock, wake-ups, the start of threads, and the recording itself.
    pub overhead_ns: u64,
    /// The rest of the workers' time.
    pub idle_ns: u64,
    /// The ids of the tasks on the critical path.
    pub critical_path: Vec<String>,
    pub phases: Vec<Phase>,
    /// The slowest comes first.
    pub slowest_inputs: Vec<Input>,
}

/// The tasks that name one input, across all actors.
#[derive(Clone, Debug, Serialize)]
pub struct Input {
    pub name: String,
    pub tasks: usize,
    pub work_ns: u64,
    pub faults: u64,
}

/// One actor in figures.
#[derive(Clone, Debug, Serialize)]
pub struct Phase {
    pub name: String,
    pub status: Status,
    pub start_ns: u64,
    #[serde(flatten)]
    pub cost: Cost,
    pub serial_ns: u64,
    /// Its share of the critical path.
    pub critical_ns: u64,
    pub peak_rss_bytes: u64,
    pub fan_outs: Vec<FanOuts>,
}

/// The fan-outs of one actor that have the same label, such as the rounds of a walk.
#[derive(Clone, Debug, Serialize)]
pub struct FanOuts {
    pub label: String,
    pub rounds: usize,
    #[serde(flatten)]
    pub cost: Cost,
}

/// What a group of tasks took.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Cost {
    pub tasks: usize,
    pub wall_ns: u64,
    pub work_ns: u64,
    pub cpu_ns: u64,
    pub faults: u64,
    pub longest_task_ns: u64,
}

impl Stats {
    pub fn of(record: &Record) -> Stats {
        let path = record.critical_path();
        let mut phases: Vec<_> = record.actors.iter().map(Phase::of).collect();
        for task in &path {
            phases[task.actor].critical_ns += task.run.wall_ns();
        }
        let total = |figure: fn(&Phase) -> u64| phases.iter().map(figure).sum::<u64>();
        let (work_ns, span_ns) = (total(|phase| phase.cost.work_ns), total(|phase| phase.critical_ns));
        let tasks: Vec<_> = record.actors.iter().flat_map(Actor::tasks).collect();
        let exclusive_ns = tasks.iter().map(|task| task.exclusive_ns()).sum();
        let overhead_ns = overhead(tasks.clone(), record.workers);
        let available_ns = record.wall_ns.saturating_mul(record.workers as u64);
        Stats {
            workers: record.workers,
            wall_ns: record.wall_ns,
            tasks: tasks.len(),
            work_ns,
            span_ns,
            parallelism: work_ns as f64 / span_ns.max(1) as f64,
            exclusive_ns,
            exclusive_bound: (exclusive_ns > 0).then(|| work_ns as f64 / exclusive_ns as f64),
            serial_ns: total(|phase| phase.serial_ns),
            cpu_ns: total(|phase| phase.cost.cpu_ns),
            faults: total(|phase| phase.cost.faults),
            overhead_ns,
            idle_ns: available_ns.saturating_sub(work_ns).saturating_sub(overhead_ns),
            critical_path: path.iter().map(|task| task.run.id.clone()).collect(),
            phases,
            slowest_inputs: slowest_inputs(&tasks),
        }
    }
}

fn slowest_inputs(tasks: &[&TaskRun]) -> Vec<Input> {
    let mut costs = BTreeMap::<&str, Cost>::new();
    for (input, &task) in tasks.iter().filter_map(|task| Some((task.input.as_ref()?, task))) {
        costs.entry(input).or_default().add(0, [task]);
    }
    let mut costs = Vec::from_iter(costs);
    costs.sort_by_key(|(_, cost)| Reverse(cost.work_ns));
    let input = |(name, Cost { tasks, work_ns, faults, .. }): (&str, _)| Input {
        name: name.into(),
        tasks,
        work_ns,
        faults,
    };
    costs.into_iter().take(SLOWEST_INPUTS).map(input).collect()
}

fn overhead(mut tasks: Vec<&TaskRun>, workers: usize) -> u64 {
    tasks.sort_by_key(|task| (task.start_ns, task.end_ns));
    let mut free_since = vec![0; workers];
    let delays = tasks.iter().map(|task| {
        let free = std::mem::replace(&mut free_since[task.worker], task.end_ns);
        task.start_ns.saturating_sub(free.max(task.ready_ns))
    });
    delays.fold(0, u64::saturating_add)
}

impl Phase {
    fn of(actor: &Actor) -> Phase {
        let mut fan_outs = Vec::<FanOuts>::new();
        for (fan_out, around) in actor.fan_outs.iter().zip(actor.segments.windows(2)) {
            let at = fan_outs.iter().position(|group| group.label == fan_out.label).unwrap_or_else(|| {
                fan_outs.push(FanOuts { label: fan_out.label.clone(), rounds: 0, cost: Cost::default() });
                fan_outs.len() - 1
            });
            fan_outs[at].rounds += 1;
            fan_outs[at].cost.add(around[1].start_ns.saturating_sub(around[0].end_ns), &fan_out.chunks);
        }
        let mut cost = Cost::default();
        cost.add(actor.interval().map_or(0, |time| time.end_ns - time.start_ns), actor.tasks());
        Phase {
            name: actor.name.clone(),
            status: actor.status,
            start_ns: actor.interval().map_or(0, |time| time.start_ns),
            cost,
            serial_ns: actor.segments.iter().map(TaskRun::wall_ns).sum(),
            critical_ns: 0,
            peak_rss_bytes: actor.peak_rss_bytes,
            fan_outs,
        }
    }
}

impl Cost {
    fn add<'a>(&mut self, wall_ns: u64, tasks: impl IntoIterator<Item = &'a TaskRun>) {
        self.wall_ns += wall_ns;
        for task in tasks {
            self.tasks += 1;
            self.work_ns += task.wall_ns();
            self.cpu_ns += task.cpu_ns;
            self.faults += task.faults;
            self.longest_task_ns = self.longest_task_ns.max(task.wall_ns());
        }
    }
}
