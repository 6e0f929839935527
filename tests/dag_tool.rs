//! The `sluice-dag` program, on the sample records of the manual.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_sluice-dag");
const ONE_WORKER: &str = "docs/samples/cxx-1.json";
const TWO_WORKERS: &str = "docs/samples/cxx-2.json";

/// A scratch folder in which `docs` is the manual and `sluice-dag` is the program under test.
struct Desk(TempDir);

impl Desk {
    fn new() -> Desk {
        let folder = tempfile::tempdir().unwrap();
        let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
        std::os::unix::fs::symlink(docs, folder.path().join("docs")).unwrap();
        Desk(folder)
    }

    fn run(&self, script: &str) -> Output {
        let programs = Path::new(PROGRAM).parent().unwrap().display();
        let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
        Command::new("sh")
            .args(["-ec", script])
            .env("PATH", path)
            .env("XDG_CACHE_HOME", self.0.path())
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    fn stdout(&self, script: &str) -> String {
        let output = self.run(script);
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn stats(&self, record: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("sluice-dag stats --json {record}"))).unwrap()
    }
}

#[test]
fn the_commands_in_the_manual_lead_to_a_plot() {
    let desk = Desk::new();
    for block in desk.read("docs/scheduling.md").split("```sh\n").skip(1) {
        desk.stdout(block.split_once("```").unwrap().0);
    }
    assert!(desk.read("a.out.html").contains("critical-path with costs"));
    let plot = desk.read("speed-up.svg");
    for legend in [">stealing<", ">fifo<", ">random:1<", ">critical-path", ">work bound<", ">span bound"] {
        assert!(plot.contains(legend), "{legend}");
    }
    let csv = desk.read("speed-up.csv");
    assert_eq!(csv.lines().count(), 1 + 4 * 64);
    for line in csv.lines().skip(1) {
        let figures: Vec<f64> = line.split(',').skip(3).map(|figure| figure.parse().unwrap()).collect();
        assert!(1.0 <= figures[0] && figures[0] <= figures[1], "{line}");
    }
}

#[test]
fn the_manual_documents_every_field_of_a_record() {
    fn check(value: &Value, manual: &str) {
        for (key, value) in value.as_object().into_iter().flatten() {
            assert!(manual.contains(&format!("`{key}`")), "{key}");
            check(value, manual);
        }
        value.as_array().into_iter().flatten().for_each(|value| check(value, manual));
    }
    let desk = Desk::new();
    desk.stdout(&format!("sluice-dag render {TWO_WORKERS} -o again.json"));
    check(&serde_json::from_str(&desk.read("again.json")).unwrap(), &desk.read("docs/scheduling.md"));
}

#[test]
fn one_worker_needs_the_work_and_very_many_need_the_span() {
    let desk = Desk::new();
    desk.stdout(&format!("sluice-dag simulate {ONE_WORKER} --workers 1 -o one.json"));
    desk.stdout(&format!("sluice-dag simulate {ONE_WORKER} --workers 500 -o many.json"));
    let recorded = desk.stats(ONE_WORKER);
    assert_eq!(desk.stats("one.json")["wall_ns"].as_u64().unwrap(), recorded["work_ns"]);
    // Writes to the output file take turns.
    let [span, writes] = ["span_ns", "exclusive_ns"].map(|name| recorded[name].as_u64().unwrap());
    assert!((span..=span + writes).contains(&desk.stats("many.json")["wall_ns"].as_u64().unwrap()));
}

#[test]
fn render_writes_each_format() {
    let desk = Desk::new();
    let openings = [
        ("dot", "digraph"),
        ("svg", "<svg"),
        ("html", "<!doctype html>"),
        ("graphml", "<?xml"),
        ("json", "{\"format\":1"),
        ("trace", "{\"displayTimeUnit\""),
    ];
    for (extension, opening) in openings {
        desk.stdout(&format!("sluice-dag render {TWO_WORKERS} -o run.{extension}"));
        let text = desk.read(&format!("run.{extension}"));
        assert!(text.starts_with(opening) && text.contains("split unwind tables"), "{extension}");
    }
    let exported = desk.stdout(&format!("sluice-dag export {TWO_WORKERS}"));
    assert_eq!(exported.lines().next().unwrap(), desk.stats(TWO_WORKERS)["tasks"].to_string());
}

#[test]
fn diff_matches_phases_by_name() {
    let desk = Desk::new();
    let table = desk.stdout(&format!(
        "sed s/commit/conclude/g {ONE_WORKER} > renamed.json; sluice-dag diff {ONE_WORKER} renamed.json"
    ));
    let row = |name| {
        table.lines().find(|line| line.starts_with(name)).unwrap().split_whitespace().collect::<Vec<_>>()
    };
    assert_eq!((row("load")[3], row("total")[3]), ("+0.0%", "+0.0%"));
    assert_eq!((row("commit")[2], row("conclude")[1]), ("-", "-"));
}

#[test]
fn mistakes_are_explained() {
    let desk = Desk::new();
    let mistakes = [
        ("sluice-dag stats missing.json", "missing.json: No such file"),
        ("head -c 500 RECORD > cut.json; sluice-dag stats cut.json", "cut.json: not a task record"),
        ("echo '{\"format\":9}' > new.json; sluice-dag stats new.json", "has format 9"),
        ("sluice-dag render RECORD -o run.png", "must end in one of .dot"),
        ("sluice-dag export RECORD -o nowhere/run.stg", "cannot write nowhere/run.stg"),
        ("sluice-dag simulate RECORD --workers 0", "`0` is not a number from 1"),
        ("sluice-dag simulate RECORD --workers 8-2", "is empty"),
        ("sluice-dag simulate RECORD --workers 2 --schedule best", "unknown schedule `best`"),
        ("sluice-dag simulate RECORD --workers 2,4 -o run.html", "needs one number of workers"),
    ];
    for (script, complaint) in mistakes {
        let output = desk.run(&script.replace("RECORD", ONE_WORKER));
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && stderr.contains(complaint),
            "{script}\n{stderr}"
        );
    }
}
