//! Sharing cores under a real GNU make. The recipes run this test program again, as the client.

use sluice_graphs::{Context, Dag, Settings, jobserver_from_env};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Barrier;

/// Runs `jobs` recipes under `make -j2`, each of which calls `test` with `CLIENT` set to a folder.
fn make(test: &str, recipe_prefix: &str, jobs: usize) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{test}-{}", std::process::id()));
    std::fs::create_dir_all(folder.join("busy")).unwrap();
    let targets: String = (0..jobs).map(|job| format!(" job{job}")).collect();
    let rules = format!("all:{targets}\n{targets}:\n\t{recipe_prefix}\"$$PROGRAM\" --exact {test}\n");
    std::fs::write(folder.join("Makefile"), rules).unwrap();

    let mut make = Command::new("make");
    make.arg("-j2").current_dir(&folder).env("CLIENT", folder.join("busy"));
    make.env("PROGRAM", std::env::current_exe().unwrap())
        .env_remove("CARGO_MAKEFLAGS")
        .env_remove("MAKEFLAGS");
    let output = make.output().expect("GNU make is installed");
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    // At its exit make counts its tokens, and complains if one is missing.
    assert!(output.status.success() && stderr.is_empty(), "{stdout}{stderr}");
    assert_eq!(stdout.matches("1 passed").count(), jobs);
    std::fs::remove_dir_all(folder).unwrap();
}

/// Runs a fan-out on up to eight workers, and then fails.
fn client(chunks: usize, chunk: impl Fn(usize) + Sync) {
    let tokens = jobserver_from_env();
    assert!(tokens.is_some());
    let mut dag = Dag::<(), ()>::new(&());
    dag.actor("work", (), |cx: &Context<'_, ()>| {
        cx.for_each("chunks", 0..chunks, &chunk);
        Err::<(), _>(())
    });
    let failures = dag.run(&Settings { workers: Some(8), tokens, ..Default::default() }).failures;
    assert_eq!(failures[0].cause, sluice_graphs::Cause::Error(()));
}

fn client_folder() -> Option<PathBuf> {
    std::env::var_os("CLIENT").map(PathBuf::from)
}

#[test]
fn two_job_slots_never_keep_more_than_two_workers_busy() {
    let Some(busy) = client_folder() else {
        return make("two_job_slots_never_keep_more_than_two_workers_busy", "+", 7);
    };
    client(40, |index| {
        let mark = busy.join(format!("{}-{index}", std::process::id()));
        // The lock makes a listing one moment's view.
        let locked = |act: &dyn Fn()| {
            let folder = std::fs::File::open(&busy).unwrap();
            folder.lock().unwrap();
            act();
        };
        locked(&|| {
            std::fs::write(&mark, "").unwrap();
            assert!(std::fs::read_dir(&busy).unwrap().count() <= 2);
        });
        std::thread::sleep(std::time::Duration::from_micros(300));
        locked(&|| std::fs::remove_file(&mark).unwrap());
    });
}

#[test]
fn a_free_token_is_used() {
    if client_folder().is_none() {
        return make("a_free_token_is_used", "+", 1);
    }
    let pair = Barrier::new(2);
    client(8, |_| _ = pair.wait());
}

#[test]
fn closed_descriptors_are_not_a_jobserver() {
    if client_folder().is_none() {
        return make("closed_descriptors_are_not_a_jobserver", "", 1);
    }
    // make 4.4 names a fifo instead, which any recipe can open.
    let has_fifo = std::env::var("MAKEFLAGS").unwrap().contains("fifo:");
    assert_eq!(jobserver_from_env().is_some(), has_fifo);
}
