//! The machines that cases are linked for, and which cases run on each.

use std::env;

/// What cases are told of a machine: its name for `qemu-user`, the size of a pointer, how the names of relocation
/// sections start, and the compiler's flags for the two ways to reach a thread-local variable of any module.
const VARIABLES: [&str; 5] = ["emulator", "word", "rela", "tls_traditional", "tls_descriptors"];

pub struct Target {
    /// Also the folder of the cases that hold its instructions.
    pub name: &'static str,
    /// The prefix of Debian's cross tools. The host needs none.
    pub triple: Option<&'static str>,
    /// Those of [`VARIABLES`].
    values: [&'static str; 5],
}

#[rustfmt::skip]
pub const TARGETS: &[Target] = &[
    Target::new("x86_64", None, ["x86_64", "8", ".rela", "-mtls-dialect=gnu", "-mtls-dialect=gnu2"]),
    Target::new("i386", Some("i686-linux-gnu"), ["i386", "4", ".rel", "-mtls-dialect=gnu", "-mtls-dialect=gnu2"]),
    Target::new("aarch64", Some("aarch64-linux-gnu"), ["aarch64", "8", ".rela", "-mtls-dialect=trad", "-mtls-dialect=desc"]),
    Target::new("riscv64", Some("riscv64-linux-gnu"), ["riscv64", "8", ".rela", "-fPIC", "-fPIC"]),
    Target::new("arm", Some("arm-linux-gnueabihf"), ["arm", "4", ".rel", "-mtls-dialect=gnu", "-mtls-dialect=gnu2"]),
    Target::new("ppc64le", Some("powerpc64le-linux-gnu"), ["ppc64le", "8", ".rela", "-fPIC", "-fPIC"]),
];

impl Target {
    const fn new(name: &'static str, triple: Option<&'static str>, values: [&'static str; 5]) -> Self {
        Self { name, triple, values }
    }

    pub fn environment(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        VARIABLES
            .into_iter()
            .zip(self.values)
            .chain([("machine", self.name), ("triple", self.triple.unwrap_or_default())])
    }

    /// The one machine that a topic is for, if any. Some topics are about the system that the linker runs on.
    pub fn owning(topic: &str) -> Option<&'static Self> {
        if matches!(topic, "faults" | "selection") { TARGETS.first() } else { Self::named(topic) }
    }

    fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name == name)
    }

    /// Whether `SLUICE_TEST_TARGETS` asks for a variant. The cases of a target's own folder are in every share.
    pub fn runs(&self, variant: &str, is_own: bool) -> bool {
        let Ok(list) = env::var("SLUICE_TEST_TARGETS") else { return self.triple.is_none() || is_own };
        list.split([' ', ',']).filter(|word| !word.is_empty()).any(|word| {
            let (name, share) = word.split_once('/').unwrap_or((word, "1"));
            assert!(
                name == "all" || Self::named(name).is_some(),
                "SLUICE_TEST_TARGETS: `{name}` is no target"
            );
            let share: u64 = share.parse().expect("SLUICE_TEST_TARGETS: a share is written as NAME/N");
            // The name alone decides, so adding a case moves no other in or out.
            let hash = xxhash_rust::xxh3::xxh3_64(format!("{variant}@{}", self.name).as_bytes());
            (name == "all" || name == self.name) && (is_own || hash.is_multiple_of(share))
        })
    }
}
