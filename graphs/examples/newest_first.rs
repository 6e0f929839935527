//! A new policy from outside the crate, in a real run and in the simulator.

use sluice_graphs::{Clock, Context, Dag, FanOutId, Policy, Schedule, Settings, Task, simulate};

/// One stack for all workers: the task that became ready last runs first.
#[derive(Default)]
struct NewestFirst(Vec<Task>);

impl Policy for NewestFirst {
    fn push(&mut self, _worker: usize, task: Task) {
        self.0.push(task);
    }

    fn pop(&mut self, _worker: usize, within: Option<FanOutId>) -> Option<Task> {
        let newest = self.0.iter().rposition(|task| task.is_within(within))?;
        Some(self.0.remove(newest))
    }
}

/// Later items take longer, so starting with them balances the workers better.
fn count_primes(cx: &Context<'_, ()>) -> Result<usize, ()> {
    let is_prime = |&n: &u32| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    let count = |block: u32| (block * 5000..(block + 1) * 5000).filter(|n| *n > 1).filter(is_prime).count();
    Ok(cx.for_each("blocks", 0..20, count).into_iter().sum())
}

fn main() {
    let schedule = Schedule::custom("newest-first", NewestFirst::default);
    let mut dag = Dag::new(&());
    let primes = dag.actor("count primes", (), count_primes);
    let settings = Settings { workers: Some(1), schedule: schedule.clone(), record: true, tokens: None };
    let record = dag.run(&settings).record.unwrap();
    println!("{} primes below 100,000", primes.into_value().unwrap());

    for schedule in [Schedule::Stealing, schedule] {
        let predicted = simulate(&record, 8.try_into().unwrap(), &schedule, Clock::Wall);
        println!("{schedule} on 8 workers: {} µs", predicted.wall_ns / 1000);
    }
}
