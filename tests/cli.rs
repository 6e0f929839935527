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
    assert_eq!(ask("ld", "-V"), format!("{gnu}  Supported emulations:\n   elf_x86_64\n"));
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
