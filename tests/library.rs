//! The library as its users call it: in memory, many times over, and many links at once.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::RwLock;
use std::time::{Duration, Instant};

use sluice::{Job, Linked, Problem};

/// Counting the process's resources needs the other tests to stand still.
static PROCESS: RwLock<()> = RwLock::new(());
const OTHER_TESTS: usize = 5;

/// An object whose `_start` exits with `status`, and which is large enough for the link to start threads.
fn object(folder: &Path, status: u8) -> PathBuf {
    let (source, object) = (folder.join(format!("{status}.s")), folder.join(format!("{status}.o")));
    let text =
        format!(".globl _start\n_start: mov $60, %eax\nmov ${status}, %edi\nsyscall\n.data\n.fill 2000000\n");
    fs::write(&source, text).unwrap();
    assert!(Command::new("as").arg(&source).arg("-o").arg(&object).status().unwrap().success());
    object
}

fn link_in_memory(object: &Path) -> Linked {
    let job = Job::from_args(["in.o", "-o", "program", "-Map=map", "--build-id", "--threads=3"]).unwrap();
    sluice::link(job.with_input("in.o", fs::read(object).unwrap()).in_memory())
}

#[test]
fn a_link_in_memory_gives_the_command_s_bytes_and_writes_nothing() {
    let (_turn, folder) = (PROCESS.write(), tempfile::tempdir().unwrap());
    let (object, program) = (object(folder.path(), 7), folder.path().join("program"));
    let Linked { outputs, diagnostics, .. } = link_in_memory(&object);
    assert_eq!(diagnostics, []);
    assert_eq!(outputs.keys().map(|path| path.to_str().unwrap()).collect::<Vec<_>>(), ["map", "program"]);
    assert!(!Path::new("program").exists() && !Path::new("map").exists());

    let mut command = Command::new(env!("CARGO_BIN_EXE_sluice"));
    assert!(command.arg(&object).args(["--build-id", "-o"]).arg(&program).status().unwrap().success());
    assert!(fs::read(&program).unwrap() == outputs[Path::new("program")]);
    fs::write(&program, &outputs[Path::new("program")]).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(Command::new(&program).status().unwrap().code(), Some(7));
}

#[test]
fn a_library_search_finds_inputs_in_memory_and_can_be_kept_off_the_disk() {
    let (_turn, folder) = (PROCESS.read(), tempfile::tempdir().unwrap());
    let script = format!("INPUT({})", object(folder.path(), 1).display());
    let job = Job::from_args(["-Llib", "-lx"]).unwrap().with_input("lib/libx.so", script).in_memory();
    assert!(sluice::link(job.clone()).succeeded);
    let linked = sluice::link(job.only_these_inputs());
    assert!(format!("{:?}", linked.diagnostics).contains("1.o"));
    assert!(!linked.succeeded && linked.outputs.is_empty());
}

#[test]
fn typed_options_that_no_command_line_could_give_are_refused() {
    let _turn = PROCESS.read();
    for (size, layout) in [(0, "-shared"), (3, "-N"), (1 << 33, "-N")] {
        let mut job = Job::from_args([layout, "-b", "binary", "data"]).unwrap().with_input("data", "1");
        job.options.layout.common_page_size = Some(size);
        let error = sluice::link(job.in_memory()).into_result().unwrap_err();
        assert_eq!(error.to_string(), format!("the page size {size:#x} is not a power of two up to 2^32"));
    }
}

/// The plugin would compile the file on disk. It stays loaded, with a descriptor, so the others wait.
#[test]
fn ir_in_memory_is_refused_even_if_it_hides_a_file() {
    let (_turn, folder) = (PROCESS.write(), tempfile::tempdir().unwrap());
    let clang = |line: &str| {
        let done = Command::new("clang").args(line.split(' ')).current_dir(&folder).output().unwrap();
        assert!(done.status.success());
        done.stdout
    };
    fs::write(folder.path().join("x.c"), "int x = VALUE;").unwrap();
    clang("-c -flto -DVALUE=1 x.c");
    let (object, other) = (folder.path().join("x.o"), clang("-c -flto -DVALUE=2 x.c -o -"));
    let libraries = String::from_utf8(clang("-print-resource-dir")).unwrap();
    let plugin = Path::new(libraries.trim_end()).join("../../LLVMgold.so");
    let job = Job::from_args([Path::new("-shared"), Path::new("-plugin"), &plugin, &object]).unwrap();
    let error = sluice::link(job.with_input(object, other).in_memory()).into_result().unwrap_err();
    assert!(matches!(&error.problem, Problem::Unsupported(what) if what.contains("not on disk")), "{error}");
}

#[test]
fn links_at_the_same_time_do_not_disturb_one_another() {
    let (_turn, folder) = (PROCESS.read(), tempfile::tempdir().unwrap());
    let objects: Vec<_> = (0..6).map(|status| object(folder.path(), status)).collect();
    let alone: Vec<_> = objects.iter().map(|object| link_in_memory(object).outputs).collect();
    std::thread::scope(|scope| {
        for (object, alone) in objects.iter().zip(&alone) {
            scope.spawn(move || (0..5).for_each(|_| assert!(link_in_memory(object).outputs == *alone)));
        }
    });
}

#[test]
fn a_thousand_links_leak_no_memory_descriptor_or_thread() {
    let (_turn, folder) = (PROCESS.write(), tempfile::tempdir().unwrap());
    let (object, output) = (object(folder.path(), 0), folder.path().join("program"));
    let link_many = |count| {
        for round in 0..count {
            let option = ["--threads=2", "--require-defined=absent", "--stats"][round % 3];
            let job = Job::from_args([&object, Path::new(option), Path::new("-o"), &output]).unwrap();
            assert_eq!(sluice::link(job).succeeded, round % 3 != 1);
        }
    };
    let entries = |folder| fs::read_dir(folder).unwrap().count();
    let resident_pages = || {
        fs::read_to_string("/proc/self/statm").unwrap().split(' ').nth(1).unwrap().parse::<usize>().unwrap()
    };
    let threads = entries("/proc/self/task");
    link_many(50);
    let (descriptors, pages) = (entries("/proc/self/fd"), resident_pages());
    link_many(1000);
    // Workers are not waited for. The other tests' threads may have been started meanwhile.
    let deadline = Instant::now() + Duration::from_secs(60);
    while entries("/proc/self/task") > threads + OTHER_TESTS {
        assert!(Instant::now() < deadline, "threads have leaked");
        std::thread::yield_now();
    }
    assert_eq!(entries("/proc/self/fd"), descriptors);
    assert!(resident_pages() < pages + 128, "{pages} resident pages became {}", resident_pages());
}
