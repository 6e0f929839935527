//! Real links under every policy, under make, and on a machine with little to give, judged by their records.

use std::fs;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::process::{Command, Output};

use sluice_graphs::record::{Actor, Status, TaskRun};
use sluice_graphs::{Record, Stats};
use tempfile::TempDir;

const SEEDS: usize = 200;

/// Large enough for fan-outs that start threads, and with something to warn of and to collect.
const WORKING: &str = "gcc -B. -static main.o -Wl,--gc-sections,--build-id,--warn-common";
/// Fails with several errors, after several notes.
const FAILING: &str = "gcc -B. main.o broken.o -Wl,--gc-sections,--print-gc-sections";

const MAIN: &str = "char *gets(char *); int puts(const char *); void unused(void) {}
    int main(int count, char **words) { return count > 5 ? !gets(*words) : puts(\"ran\") < 0; }";
const BROKEN: &str = "void one(void), two(void); __attribute__((constructor)) void f(void) { two(); one(); }";

/// Stands in for the system: it has no threads to give, or says that the process is in a cgroup of the test's.
const SYSTEM: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#ifdef NO_THREADS
int pthread_create(void) { return EAGAIN; }
#else
int open64(const char *path, int flags, int mode) {
    int (*real)(const char *, int, int) = dlsym(RTLD_NEXT, "open64");
    return real(strcmp(path, "/proc/self/cgroup") ? path : "cgroup", flags, mode);
}
#endif
"#;

/// A scratch folder with the objects, in which `ld` is Sluice.
struct Desk(TempDir);

impl Desk {
    fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        symlink(env!("CARGO_BIN_EXE_sluice"), desk.0.path().join("ld")).unwrap();
        desk.write("main.c", MAIN);
        desk.write("broken.c", BROKEN);
        desk.succeed("gcc -c -ffunction-sections main.c broken.c");
        desk
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    fn read(&self, file: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(file)).ok()
    }

    fn run(&self, script: &str) -> Output {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.0.path());
        shell.env_remove("CARGO_MAKEFLAGS").env_remove("MAKEFLAGS").env_remove("MFLAGS").output().unwrap()
    }

    fn succeed(&self, script: &str) -> Output {
        let output = self.run(script);
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// Every record that a test reads is held to the rules.
    fn record(&self, file: &str) -> Record {
        let record = Record::load(&self.0.path().join(file)).unwrap();
        assert_nothing_began_early(&record);
        record
    }

    /// Makes a working program, and returns the record of its link.
    fn link(&self, prefix: &str, options: &str) -> Record {
        self.succeed(&format!("{prefix} {WORKING} -Wl,--dump-dag=run.json{options} && ./a.out"));
        self.record("run.json")
    }
}

/// This goes by the edges and the times of the tasks, and then holds the recorded blocks against those.
fn assert_nothing_began_early(record: &Record) {
    for (index, actor) in record.actors.iter().enumerate() {
        let mut awaited: Vec<_> =
            record.edges.iter().filter(|edge| edge.to == index).map(|edge| edge.from).collect();
        let mut heard: Vec<_> = actor.block_changes.iter().map(|change| change.by).collect();
        awaited.sort_unstable();
        heard.sort_unstable();
        assert_eq!(heard, awaited, "{}", actor.name);
        assert!(actor.block_changes.iter().map(|change| change.left).eq((0..awaited.len()).rev()));
        for change in &actor.block_changes {
            assert!(record.actors[change.by].tasks().all(|task| task.end_ns <= change.time_ns));
            assert!(actor.tasks().all(|task| change.time_ns <= task.start_ns), "{}", actor.name);
        }
        for (fan_out, around) in actor.fan_outs.iter().zip(actor.segments.windows(2)) {
            let is_inside =
                |chunk: &TaskRun| around[0].end_ns <= chunk.start_ns && chunk.end_ns <= around[1].start_ns;
            assert!(fan_out.chunks.iter().all(is_inside), "{}: {}", actor.name, fan_out.label);
        }
    }
}

fn tasks(record: &Record) -> impl Iterator<Item = &TaskRun> {
    record.actors.iter().flat_map(Actor::tasks)
}

/// The most tasks that ran at one moment, in all these links together.
fn most_busy(records: &[Record]) -> i32 {
    let mut changes = Vec::new();
    for record in records {
        let ends = tasks(record).flat_map(|task| [(task.start_ns, 1), (task.end_ns, -1)]);
        changes.extend(ends.map(|(time, change)| (record.origin_ns + time, change)));
    }
    changes.sort_unstable();
    let levels = changes.into_iter().scan(0, |busy, (_, change)| {
        *busy += change;
        Some(*busy)
    });
    levels.max().unwrap()
}

/// No run may pass the limit. On a busy machine a second worker can come too late, so only some run has to have one.
fn shares_up_to(limit: i32, run: impl Fn() -> Vec<Record>) {
    let mut counts =
        (0..50).map(|_| most_busy(&run())).inspect(|&busy| assert!(busy <= limit, "{busy} were busy"));
    assert!(counts.any(|busy| busy > 1));
}

/// Returns the messages, which have been the same each time.
fn try_every_schedule(link: &str) -> String {
    let desk = Desk::new();
    let expected = (desk.run(&format!("{link} -Wl,--threads=1")), desk.read("a.out"));
    desk.run(&format!("{link} -Wl,--threads=3,--dump-dag=first.json"));
    let named = ["stealing", "fifo", "critical-path", "critical-path:first.json", "replay:first.json"];
    let named = named.iter().flat_map(|name| [1, 2, 8].map(|threads| (name.to_string(), threads)));
    for (schedule, threads) in named.chain((0..SEEDS).map(|seed| (format!("random:{seed}"), 1 + seed % 5))) {
        let options = format!("--schedule={schedule},--threads={threads},--dump-dag=run.json");
        let found = (desk.run(&format!("rm -f a.out run.json; {link} -Wl,{options}")), desk.read("a.out"));
        assert_eq!(found.0, expected.0, "{options}");
        assert!(found.1 == expected.1, "{options} gives other bytes");
        assert!(desk.record("run.json").workers <= threads);
    }
    assert_eq!(expected.0.status.success(), expected.1.is_some());
    String::from_utf8(expected.0.stderr).unwrap()
}

#[test]
fn every_schedule_gives_the_same_bytes_and_warnings() {
    let messages = try_every_schedule(WORKING);
    assert!(messages.contains("gets") && !messages.contains("error"), "{messages}");
}

#[test]
fn every_schedule_gives_the_same_errors() {
    let messages = try_every_schedule(FAILING);
    assert!(
        ["symbol: one", "symbol: two", "unused section"].iter().all(|part| messages.contains(part)),
        "{messages}"
    );
}

#[test]
fn a_replay_on_one_worker_repeats_the_order() {
    let desk = Desk::new();
    let order = |schedule: &str| {
        let record = desk.link("", &format!(",--threads=1,--schedule={schedule}"));
        let mut tasks: Vec<_> = tasks(&record).collect();
        tasks.sort_by_key(|task| task.start_ns);
        tasks.into_iter().map(|task| task.id.clone()).collect::<Vec<_>>()
    };
    let (usual, shuffled) = (order("stealing"), order("random:7"));
    assert_ne!(usual, shuffled);
    assert_eq!(order("replay:run.json"), shuffled);
}

#[test]
fn a_record_names_the_inputs_and_covers_the_output() {
    let desk = Desk::new();
    let record = desk.link("", "");
    assert!(Stats::of(&record).slowest_inputs.iter().any(|input| input.name.ends_with("/libc.a")));
    let writer = record.actors.iter().find(|actor| actor.name == "write").unwrap();
    let mut written = 0;
    for chunk in writer.fan_outs.iter().filter(|fan_out| fan_out.label == "write").flat_map(|all| &all.chunks)
    {
        let range = chunk.subject.as_ref().unwrap().rsplit(' ').next().unwrap();
        let [start, end] = <[_; 2]>::from(range.split_once("..").unwrap());
        assert_eq!(start, format!("{written:#x}"));
        written = usize::from_str_radix(&end[2..], 16).unwrap();
    }
    assert_eq!(written, desk.read("a.out").unwrap().len());
}

#[test]
fn a_failed_link_leaves_its_record_and_its_page() {
    let desk = Desk::new();
    desk.run(&format!("{FAILING} -Wl,--dump-dag=run.json"));
    let record = desk.record("run.json");
    let status = |name| record.actors.iter().find(|actor| actor.name == name).unwrap().status;
    assert_eq!(["open", "mark", "write"].map(status), [Status::Done, Status::Failed, Status::Cancelled]);

    let output = desk.run(&format!("{FAILING} -Wl,--dump-dag -o 'my app'"));
    assert_eq!((output.status.success(), &output.stdout[..]), (false, &b"my app.html\n"[..]));
    assert!(desk.read("my app.html").unwrap().starts_with(b"<!doctype html>"));
}

/// Links under `make -j2`, and returns the records. Every third link fails.
fn make(recipe_prefix: &str, links: usize) -> Vec<Record> {
    let desk = Desk::new();
    let mut rules = format!("all:{}\n", (0..links).map(|number| format!(" app{number}")).collect::<String>());
    for number in 0..links {
        let (more, check) = if number % 3 == 2 { ("broken.o", "|| true") } else { ("", "&& ./$@") };
        let options = "-Wl,--threads=8,--dump-dag=$@.json -o $@ 2> $@.log";
        rules += &format!("app{number}:\n\t{recipe_prefix}{WORKING} {more} {options} {check}\n");
    }
    desk.write("Makefile", &rules);
    // At its exit make counts its tokens, and complains if one is missing.
    assert_eq!(String::from_utf8_lossy(&desk.succeed("make -j2").stderr), "");
    (0..links).map(|number| desk.record(&format!("app{number}.json"))).collect()
}

#[test]
fn under_make_with_two_slots_never_more_than_two_workers_are_busy() {
    assert_eq!(most_busy(&make("+", 13)), 2);
}

#[test]
fn under_make_a_lone_link_takes_the_free_slot() {
    shares_up_to(2, || make("+", 1));
}

#[test]
fn the_descriptors_that_make_has_closed_do_no_harm() {
    assert!(make("", 2).iter().all(|record| record.actors.iter().all(|actor| actor.status == Status::Done)));
}

#[test]
fn a_fifo_gets_its_tokens_back() {
    use std::io::{Read, Write};
    let desk = Desk::new();
    desk.succeed("mkfifo tokens");
    let path = desk.0.path().join("tokens");
    let mut fifo =
        fs::File::options().read(true).write(true).custom_flags(libc::O_NONBLOCK).open(&path).unwrap();
    fifo.write_all(b"ab").unwrap();
    // GCC 12 does not know a fifo, and takes it out of `MAKEFLAGS`.
    let flags = format!("CARGO_MAKEFLAGS='-j3 --jobserver-auth=fifo:{}'", path.display());
    shares_up_to(3, || vec![desk.link(&flags, ",--threads=8")]);
    assert!(!desk.run(&format!("{flags} {WORKING} broken.o -Wl,--threads=8")).status.success());
    let mut left = [0; 3];
    assert_eq!(fifo.read(&mut left).unwrap(), 2);
    assert!(matches!(&left, b"ab\0" | b"ba\0"));
}

#[test]
fn the_workers_follow_affinity_and_cgroup_quotas() {
    let desk = Desk::new();
    let on_one_processor =
        r"taskset -c $(awk -F'[^0-9]+' '/Cpus_allowed_list/ { print $2 }' /proc/self/status)";
    assert_eq!(desk.link(on_one_processor, "").workers, 1);

    desk.write("system.c", SYSTEM);
    desk.write("cgroup", &format!("0::/../../..{}\n", desk.0.path().display()));
    desk.succeed("gcc -shared -fPIC system.c -o system.so; touch cgroup.controllers");
    let processors = std::thread::available_parallelism().unwrap().get();
    for quota in 1..=processors.min(2) {
        desk.write("cpu.max", &format!("{quota}00000 100000\n"));
        assert_eq!(desk.link("LD_PRELOAD=./system.so", "").workers, quota);
    }
}

#[test]
fn a_link_carries_on_without_threads() {
    let desk = Desk::new();
    desk.write("system.c", SYSTEM);
    desk.succeed("gcc -shared -fPIC -DNO_THREADS system.c -o system.so");
    assert_eq!(desk.link("LD_PRELOAD=./system.so", ",--threads=8").workers, 1);
}
