//! The `sluice` command as users and build systems meet it.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const SLUICE: &str = env!("CARGO_BIN_EXE_sluice");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A folder to work in, with a cache of its own.
struct Sandbox(TempDir);

struct Ran {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, program: impl AsRef<OsStr>, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(line.split_whitespace()).current_dir(&self.0).env("XDG_CACHE_HOME", self.path("cache"));
        for inherited in ["SLUICE_LOG", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_TARGET_DIR"] {
            command.env_remove(inherited);
        }
        command
    }

    fn sluice(&self, line: &str) -> Ran {
        run(&mut self.command(SLUICE, line))
    }

    fn ld_dir(&self) -> PathBuf {
        self.sluice("--print-ld-dir").success().trim_end().into()
    }
}

fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

impl Ran {
    /// Standard output.
    #[track_caller]
    fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    /// Standard error.
    #[track_caller]
    fn failure(self) -> String {
        assert_eq!(self.status, Some(1), "{}", self.err);
        self.err
    }
}

#[test]
fn the_version_depends_on_the_name_it_is_called_by() {
    let sandbox = Sandbox::new();
    let folder = sandbox.ld_dir();
    let ask = |name, line| run(&mut sandbox.command(folder.join(name), line)).success();
    let own = format!("sluice v{VERSION} (compatible with GNU linkers)\n");
    let gnu = format!("GNU ld (sluice-{VERSION}) 2.44\n");
    for flag in ["-v", "--version"] {
        assert_eq!(sandbox.sluice(flag).success(), own);
        assert_eq!(ask("ld.sluice", flag), own);
        assert_eq!(ask("ld", flag), gnu);
    }
    assert!(
        ask("ld", "-V").starts_with(&format!("{gnu}  Supported emulations:\n   elf_x86_64\n   elf_i386\n"))
    );
    // libtool would take either for an ancient ld.
    assert!([own, gnu].iter().all(|line| !line.contains(" 0.") && !line.contains(" 1.")));
}

#[test]
fn meson_gets_the_version_from_a_whole_link_line() {
    let sandbox = Sandbox::new();
    let line = format!("-B{} -Wl,--version missing.o", sandbox.ld_dir().display());
    sandbox.write("missing.o", "");
    for compiler in ["gcc", "clang"] {
        assert!(run(&mut sandbox.command(compiler, &line)).success().starts_with("GNU ld (sluice"));
    }
    assert!(!sandbox.path("a.out").exists());
}

#[test]
fn linux_can_probe_for_an_option() {
    let sandbox = Sandbox::new();
    sandbox.sluice("-m elf_x86_64 -m elf_x86_64 -z noexecstack --start-group --end-group -v").success();
    sandbox.sluice("--no-such-option -v").failure();
    sandbox.sluice("-z no-such-keyword -v").failure();
}

#[test]
fn help_has_what_libtool_and_cmake_look_for() {
    let help = Sandbox::new().sluice("--help").success();
    for wanted in [": supported targets: elf", "no-whole-archive", "--push-state", "--pop-state"] {
        assert!(help.contains(wanted), "{wanted}");
    }
    // CMake passes this option to any linker whose help mentions it.
    let works = sluice::cli::parse(["--dependency-file=a.d", "a.o"]).is_ok();
    assert_eq!(help.contains("--dependency-file"), works);
}

#[test]
fn the_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/options.md");
    if std::env::var_os("SLUICE_BLESS").is_some() {
        fs::write(&path, sluice::cli::reference()).unwrap();
    }
    let current = fs::read_to_string(path).unwrap() == sluice::cli::reference();
    assert!(current, "run: SLUICE_BLESS=1 cargo test --test cli reference");
}

#[test]
fn the_man_page_and_completions_come_from_the_table() {
    let sandbox = Sandbox::new();
    assert!(sandbox.sluice("--print-man-page").success().contains(r"\-\-gc\-sections"));
    sandbox.write("complete.bash", &sandbox.sluice("--print-completions=bash").success());
    let script = "source complete.bash; COMP_WORDS=(sluice -z noexe); COMP_CWORD=2; _sluice sluice noexe -z; echo $COMPREPLY";
    assert_eq!(run(sandbox.command("bash", "-c").arg(script)).success(), "noexecstack\n");
}

#[test]
fn a_usage_error_is_text_colour_or_json() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.sluice("").failure(), "sluice: error: no input files\n");
    assert_eq!(
        sandbox.sluice("--color-diagnostics").failure(),
        "sluice: \x1b[1;31merror:\x1b[0m no input files\n"
    );
    let json: serde_json::Value = sandbox.sluice("--diagnostics-format=json -o").failure().parse().unwrap();
    assert_eq!((&json["code"], &json["message"]), (&"usage".into(), &"-o needs a value".into()));
}

#[test]
fn a_response_file_that_includes_itself_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("again", "@again @again");
    assert!(sandbox.sluice("@again").failure().contains("does one include itself?"));
}

#[test]
fn the_ld_dir_survives_races_and_is_repaired() {
    let sandbox = Sandbox::new();
    let start = |_| sandbox.command(SLUICE, "--print-ld-dir").stdout(Stdio::null()).spawn().unwrap();
    let racers: Vec<_> = (0..8).map(start).collect();
    assert!(racers.into_iter().all(|mut racer| racer.wait().unwrap().success()));

    let ld = sandbox.ld_dir().join("ld");
    assert!(ld.starts_with(sandbox.path("cache")));
    fs::remove_file(&ld).unwrap();
    symlink("stale", &ld).unwrap();
    sandbox.ld_dir();
    assert_eq!(ld.canonicalize().unwrap(), Path::new(SLUICE).canonicalize().unwrap());
}

#[test]
fn each_installed_copy_has_its_own_ld_dir() {
    let sandbox = Sandbox::new();
    run(sandbox.command("cp", "").arg(SLUICE).arg("copy")).success();
    let other = run(&mut sandbox.command(sandbox.path("copy"), "--print-ld-dir")).success();
    let other = Path::new(other.trim_end());
    assert_ne!(other, sandbox.ld_dir());
    assert!(other.join("ld").read_link().unwrap().ends_with("copy"));
}

#[test]
fn a_packaged_ld_dir_is_used_while_it_is_whole_and_safe() {
    let sandbox = Sandbox::new();
    let copy =
        "umask 022 && mkdir bin libexec && cp $0 bin && cp -R $(bin/sluice --print-ld-dir) libexec/sluice";
    run(sandbox.command("sh", "-c").args([copy, SLUICE])).success();
    let folder = sandbox.path("libexec/sluice");
    let ask = || run(&mut sandbox.command(sandbox.path("bin/sluice"), "--print-ld-dir")).success();
    let is_used = || Path::new(ask().trim_end()) == folder;
    assert!(is_used());
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    assert!(!is_used());
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    fs::remove_file(folder.join("ld.gold")).unwrap();
    assert!(!is_used());
}

#[test]
fn a_folder_that_others_can_change_is_not_used() {
    let sandbox = Sandbox::new();
    sandbox.ld_dir();
    fs::set_permissions(sandbox.path("cache/sluice"), fs::Permissions::from_mode(0o777)).unwrap();
    let ask = || run(sandbox.command(SLUICE, "--print-ld-dir").env("TMPDIR", sandbox.path("tmp")));
    let fallback = PathBuf::from(ask().success().trim_end());
    assert!(fallback.starts_with(sandbox.path("tmp")));
    fs::set_permissions(&fallback, fs::Permissions::from_mode(0o777)).unwrap();
    assert!(ask().failure().contains("only this user can change"));
}

#[test]
fn run_passes_arguments_and_the_status_through() {
    let sandbox = Sandbox::new();
    sandbox.write("words", "unread");
    assert_eq!(sandbox.sluice("--run echo @words --version").success(), "@words --version\n");
    assert_eq!(run(sandbox.command(SLUICE, "--run sh -c").arg("exit 7")).status, Some(7));
    assert!(sandbox.sluice("--run ld -v").success().contains("sluice"));
    assert!(sandbox.sluice("--run ./missing").failure().starts_with("sluice: error: cannot run ./missing"));
    assert!(sandbox.sluice("-s --run true").failure().contains("must come first"));
}

#[test]
fn run_gets_past_the_lld_that_rustc_bundles() {
    let sandbox = Sandbox::new();
    sandbox.write("main.rs", "fn main() {}");
    for driver in ["gcc", "clang"] {
        let line = format!("--run rustc main.rs -Clinker={driver} -Clink-arg=-Wl,--no-such-option");
        assert!(sandbox.sluice(&line).failure().contains("sluice: error: unknown option"));
    }
}

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n";
const START: &str =
    ".globl _start\n_start: mov $60, %eax\nmov $42, %edi\nsyscall\n.section .text.unused,\"ax\"\nret\n";

impl Sandbox {
    /// Makes `NAME.o`.
    fn assemble(&self, name: &str, source: &str) {
        self.write(&format!("{name}.s"), source);
        run(&mut self.command("as", &format!("--noexecstack {name}.s -o {name}.o"))).success();
    }

    /// Checks that Sluice linked `program` and that it greets.
    #[track_caller]
    fn check_hello(&self, program: &str) {
        let comment = run(&mut self.command("readelf", &format!("-p .comment {program}"))).success();
        assert!(comment.to_lowercase().contains("sluice"), "{program}: {comment}");
        assert_eq!(run(&mut self.command(self.path(program), "")).success(), "hello\n");
    }
}

#[test]
fn compilers_can_be_pointed_at_sluice() {
    let sandbox = Sandbox::new();
    sandbox.write("hello.c", HELLO);
    sandbox.write("hello.rs", "fn main() { println!(\"hello\") }");
    let folder = format!("-B{}", sandbox.ld_dir().display());
    for (compiler, line) in [
        ("gcc", format!("{folder} hello.c")),
        ("clang", format!("--ld-path={SLUICE} hello.c")),
        ("rustc", format!("-Clinker-features=-lld -Clink-arg={folder} hello.rs")),
    ] {
        run(&mut sandbox.command(compiler, &format!("{line} -o by-{compiler}"))).success();
        sandbox.check_hello(&format!("by-{compiler}"));
    }
}

#[test]
fn run_reaches_the_compilers_under_make() {
    let sandbox = Sandbox::new();
    sandbox.write("hello.c", HELLO);
    sandbox.write(
        "Makefile",
        "all:\n\
         \tgcc hello.c -o gcc\n\
         \tgcc -fuse-ld=gold hello.c -o gcc-gold\n\
         \tclang -Werror -c hello.c\n\
         \tclang -Werror hello.o -o clang\n\
         \tclang -fuse-ld=lld hello.o -o clang-lld\n",
    );
    let made = sandbox.sluice("--run make");
    assert_eq!((made.status, made.err.as_str()), (Some(0), ""));
    for program in ["gcc", "gcc-gold", "clang", "clang-lld"] {
        sandbox.check_hello(program);
    }
}

#[test]
fn run_reaches_cargo_and_keeps_the_users_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[package]\nname = 'hello'\nedition = '2024'\n[workspace]\n");
    sandbox.write("src/main.rs", "#[cfg(kept)] fn main() { println!(\"hello\") }");
    sandbox.write(".cargo/config.toml", "build.rustflags = ['--cfg=kept']\n");
    sandbox.sluice("--run cargo build --offline --target-dir gcc").success();
    sandbox.check_hello("gcc/debug/hello");

    let mut through_clang = sandbox.command(SLUICE, "--run cargo build --offline --target-dir clang");
    run(through_clang.env("RUSTFLAGS", "--cfg=kept -Clinker=clang")).success();
    sandbox.check_hello("clang/debug/hello");
}

#[test]
fn a_link_is_silent_unless_asked() {
    let sandbox = Sandbox::new();
    sandbox.assemble("start", START);
    sandbox.write("line", "\u{feff}-o 'my program'\r\nstart.o\r\n");
    let quiet = sandbox.sluice("@line");
    assert_eq!((quiet.status, quiet.out + &quiet.err), (Some(0), String::new()));
    assert_eq!(run(&mut sandbox.command(sandbox.path("my program"), "")).status, Some(42));

    assert!(sandbox.sluice("-v start.o").success().starts_with("sluice v"));
    assert!(sandbox.path("a.out").exists());
    let notes = sandbox.sluice("--gc-sections --print-gc-sections start.o").err;
    assert!(
        notes.starts_with("sluice: ") && notes.contains(".text.unused") && !notes.contains("error"),
        "{notes}"
    );
}

#[test]
fn a_diagnostic_has_its_place_in_text_and_json() {
    let sandbox = Sandbox::new();
    sandbox.assemble("start", ".globl _start\n_start: call absent\n");
    let text = sandbox.sluice("start.o").failure();
    assert!(text.starts_with("sluice: error: start.o:(.text+0x1): ") && text.contains("absent"), "{text}");

    let json: serde_json::Value =
        sandbox.sluice("--diagnostics-format=json start.o").failure().parse().unwrap();
    assert_eq!((&json["severity"], &json["code"]), (&"error".into(), &"undefined-symbol".into()));
    assert_eq!((&json["place"]["file"], &json["place"]["offset"]), (&"start.o".into(), &1.into()));
}

#[test]
fn a_warning_can_be_fatal_or_silenced() {
    let sandbox = Sandbox::new();
    sandbox.assemble("start", ".globl _start\n_start: call absent\n");
    let link = |options| sandbox.sluice(&format!("--warn-unresolved-symbols start.o {options}"));
    let warned = link("");
    assert!(warned.status == Some(0) && warned.err.starts_with("sluice: warning: "), "{}", warned.err);
    link("--fatal-warnings").failure();
    let silenced = link("--fatal-warnings -w");
    assert_eq!((silenced.status, silenced.err.as_str()), (Some(0), ""));
}

#[test]
fn the_status_is_true_when_a_helper_frees_a_large_link() {
    let sandbox = Sandbox::new();
    sandbox.assemble("start", START);
    sandbox.assemble("large", ".data\n.fill 20 << 20, 1, 7\n");
    let link = |line| run(sandbox.command(SLUICE, line).env("SLUICE_LOG", "sluice::command=info"));
    // The second link has an old output to free.
    for (line, status, helper) in [
        ("start.o large.o", 0, true),
        ("start.o large.o", 0, true),
        ("start.o large.o start.o", 1, true),
        ("start.o large.o --no-fork", 0, false),
        // A small link too may have a large old output to free.
        ("start.o", 0, true),
        ("start.o", 0, false),
    ] {
        let linked = link(line);
        assert_eq!(linked.status, Some(status), "{line}: {}", linked.err);
        assert!(linked.err.contains(&format!("helper={helper}")), "{line}: {}", linked.err);
        assert_eq!(run(&mut sandbox.command(sandbox.path("a.out"), "")).status, Some(42));
    }
}

#[test]
fn the_library_makes_the_same_bytes_as_the_command() {
    let sandbox = Sandbox::new();
    sandbox.assemble("start", START);
    sandbox.sluice("start.o --threads=3 --schedule=random:1").success();

    let line = [sandbox.path("start.o"), "-o".into(), sandbox.path("by-library")];
    let sluice::cli::Request::Link(options) = sluice::cli::parse(line).unwrap().request else { panic!() };
    assert!(sluice::link(*options).succeeded);
    assert_eq!(fs::read(sandbox.path("a.out")).unwrap(), fs::read(sandbox.path("by-library")).unwrap());
}

#[test]
fn a_link_is_recorded_even_if_it_fails() {
    let sandbox = Sandbox::new();
    sandbox.assemble("start", START);
    for (name, inputs, status) in [("good", "start.o", 0), ("bad", "start.o missing.o", 1)] {
        let linked =
            sandbox.sluice(&format!("{inputs} -o {name} --dump-dag --time-trace={name}.json --stats"));
        assert_eq!(linked.status, Some(status), "{}", linked.err);
        let read = |extension| fs::read_to_string(sandbox.path(name).with_extension(extension)).unwrap();
        assert!(read("html").contains("<html"));
        assert!(read("json").parse::<serde_json::Value>().unwrap()["traceEvents"].is_array());
        assert!(linked.err.contains("open"), "{}", linked.err);
    }
    assert!(sandbox.sluice("start.o --dump-dag=no/such.dot").failure().contains("cannot write no/such.dot"));
}
