//! Links random orders of objects, archives and shared libraries, and compares the result with GNU ld's.

#[path = "e2e/linker.rs"]
#[allow(dead_code, reason = "shared with the end-to-end harness")]
mod linker;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use fastrand::Rng;

/// Assembly that defines or uses some names. `from_FILE_NAME` marks each definition, to tell who won.
fn random_source(rng: &mut Rng, file: &str, shared: bool) -> String {
    let mut source = format!(".data; member_{file}: .quad 0");
    for name in ["a", "b", "c", "d", "e"] {
        let body = format!(".type {name},%object; .size {name},8; from_{file}_{name}: {name}: .quad 1");
        source += &match rng.u8(..24) {
            0..3 => format!("; .globl {name}; {body}"),
            3..6 => format!("; .weak {name}; {body}"),
            6 if !shared => format!("; .comm {name},8,8"),
            7 if !shared => format!("; .globl {name}; .hidden {name}; {body}"),
            8 if !shared => format!("; .hidden {name}; .quad {name}"),
            9..13 => format!("; .quad {name}"),
            13 => format!("; .weak {name}; .quad {name}"),
            _ => String::new(),
        };
    }
    source
}

/// Shell commands that make the inputs, and the link line that uses them.
fn random_link(seed: u64) -> (String, Vec<String>) {
    let rng = &mut Rng::with_seed(seed);
    let (mut script, mut inputs) = (String::new(), Vec::new());
    for index in 0..rng.usize(3..7) {
        let kind = if index == 0 { 0 } else { rng.u8(..7) };
        let (is_archive, is_shared) = ((1..5).contains(&kind), kind >= 5);
        for member in 0..if is_archive { rng.usize(1..4) } else { 1 } {
            let file = format!("f{index}m{member}");
            script +=
                &format!("echo '{}' | as --noexecstack -o {file}.o\n", random_source(rng, &file, is_shared));
        }
        if is_archive {
            script += &format!("ar rcs f{index}.a f{index}m?.o\n");
        } else if is_shared {
            script += &format!("ld.bfd -shared f{index}m0.o -o f{index}.so\n");
        }
        inputs.push(match kind {
            0 => format!("f{index}m0.o"),
            1..4 => format!("f{index}.a"),
            4 if rng.bool() => format!("f{index}.a"),
            4 => format!("--whole-archive f{index}.a --no-whole-archive"),
            5 => format!("--as-needed f{index}.so"),
            _ => format!("--no-as-needed f{index}.so"),
        });
    }
    rng.shuffle(&mut inputs);
    if rng.u8(..3) == 0 {
        let start = rng.usize(..inputs.len());
        inputs.insert(rng.usize(start..=inputs.len()), "--end-group".into());
        inputs.insert(start, "--start-group".into());
    }
    if rng.bool() {
        inputs.insert(0, "-u link0 ../chain.a".into());
    }
    (script, inputs)
}

/// An archive in which each member needs the one before it. After so many passes, Sluice changes its way of
/// searching for the rest of the link.
const CHAIN: &str = r#"
    for link in $(seq 100 -1 0); do
        echo ".data; .globl link$link; link$link: .quad link$((link + (link < 100)))" | as --noexecstack -o $link.o
        members="$members $link.o"
    done
    rm -f chain.a && ar rcs chain.a $members"#;

fn shell(folder: &Path, script: &str) -> Result<String, String> {
    let result = Command::new("sh").args(["-ec", script]).current_dir(folder).output().unwrap();
    let text = String::from_utf8_lossy(&[result.stdout, result.stderr].concat()).into_owned();
    if result.status.success() { Ok(text) } else { Err(text) }
}

/// The members taken, the markers of the winning definitions, the commons, and the needed libraries in order.
fn outcome(folder: &Path, program: &Path, line: &str) -> Result<BTreeSet<String>, String> {
    shell(folder, &format!("'{}' -pie -e 0 --allow-shlib-undefined -z muldefs {line}", program.display()))?;
    let table = shell(folder, "nm --quiet --defined-only a.out")?;
    let symbols: Vec<Vec<_>> = table.lines().map(|line| line.split(' ').collect()).collect();
    let wins = |marker: &[&str]| {
        symbols.iter().any(|symbol| symbol[0] == marker[0] && marker[2].ends_with(&format!("_{}", symbol[2])))
    };
    let facts = symbols.iter().filter(|symbol| {
        let is_common = symbol[2].len() == 1 && symbol[1].eq_ignore_ascii_case("b");
        is_common || symbol[2].starts_with("member_") || (symbol[2].starts_with("from_") && wins(symbol))
    });
    let needed = shell(folder, "readelf -d a.out | grep -o 'f[0-9]*[.]so' | xargs echo needs")?;
    Ok(facts.map(|symbol| symbol[2].to_string()).chain([needed]).collect())
}

#[test]
fn resolution_agrees_with_gnu_ld() {
    let number = |name| env::var(name).ok().map(|value| value.parse::<u64>().expect("a number"));
    let seeds =
        number("SLUICE_TEST_SEED").map_or(0..number("SLUICE_TEST_SEEDS").unwrap_or(200), |n| n..n + 1);
    let top = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential");
    fs::create_dir_all(&top).unwrap();
    shell(&top, CHAIN).unwrap();
    let workers = thread::available_parallelism().unwrap().get();
    thread::scope(|scope| {
        for worker in 0..workers {
            let (folder, seeds) =
                (top.join(format!("link{worker}")), seeds.clone().skip(worker).step_by(workers));
            scope.spawn(move || compare(&folder, seeds));
        }
    });
}

fn compare(folder: &Path, seeds: impl Iterator<Item = u64>) {
    let (ours, gnu) = (linker::Linker::from_environment().program, Path::new("ld.bfd"));
    for seed in seeds {
        let _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder).unwrap();
        let (script, inputs) = random_link(seed);
        shell(folder, &script).unwrap();
        let line = inputs.join(" ");
        let found = outcome(folder, &ours, &line);
        let report = format!(
            "SLUICE_TEST_SEED={seed}\n{script}ld -pie -e 0 --allow-shlib-undefined -z muldefs {line}"
        );
        if let Ok(expected) = outcome(folder, gnu, &line) {
            assert_eq!(found, Ok(expected), "GNU ld's result is on the right.\n{report}");
        } else {
            // Naming the archives again at the end cures a wrong order and nothing else.
            let archives: Vec<_> = inputs.iter().filter(|input| input.ends_with(".a")).cloned().collect();
            let again = format!("{line} --start-group {} --end-group", archives.join(" "));
            let only_order = ours != gnu && outcome(folder, gnu, &again).is_ok();
            assert!(!only_order || found.is_ok(), "Only the order is wrong, but {found:?}\n{report}");
        }
    }
}
