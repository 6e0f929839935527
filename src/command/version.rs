//! The version line, in the forms by which build systems recognise a linker.

use sluice::cli::Banner;
use sluice_stages::options::Machine;

/// The release of GNU ld whose command line we answer to.
const GNU_LD_VERSION: &str = "2.44";

/// libtool and Meson look for `GNU`. CMake and Linux want `GNU ld (...) N.N` as the whole first line,
/// which we say only when called by another linker's name. libtool takes a space before `0.` or `1.`
/// for an ancient ld, so our own version never follows a space.
pub(super) fn text(called_as: &str, banner: Banner) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let mut text = if called_as.contains("sluice") {
        format!("sluice v{version} (compatible with GNU linkers)\n")
    } else {
        format!("GNU ld (sluice-{version}) {GNU_LD_VERSION}\n")
    };
    if banner == Banner::WithEmulations {
        text += "  Supported emulations:\n";
        text.extend(Machine::emulations().map(|(name, _)| format!("   {name}\n")));
    }
    text
}

/// glibc's build cuts the script out from between the two rules.
pub(super) fn script(text: Option<&str>) -> String {
    let rule = "=".repeat(50);
    text.map_or_else(String::new, |text| format!("using internal linker script:\n{rule}\n{text}{rule}\n"))
}
