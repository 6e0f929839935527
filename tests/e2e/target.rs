//! The machines that cases are linked for, and which cases run on each.

use std::env;

pub struct Target {
    /// Also the folder of the cases that hold its instructions.
    pub name: &'static str,
    /// The prefix of Debian's cross tools. The host needs none.
    pub triple: Option<&'static str>,
    /// What `qemu-user` calls it.
    pub emulator: &'static str,
}

pub const TARGETS: &[Target] = &[
    Target { name: "x86_64", triple: None, emulator: "x86_64" },
    Target { name: "i386", triple: Some("i686-linux-gnu"), emulator: "i386" },
];

impl Target {
    pub fn named(name: &str) -> Option<&'static Self> {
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
