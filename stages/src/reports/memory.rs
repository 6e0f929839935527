//! `--print-memory-usage`: how full each memory region is, in GNU ld's table, which build tools parse.

use std::sync::Arc;

use crate::context::Cx;
use crate::diagnostic::Result;
use crate::layout::RegionUse;
use crate::locate::Image;

pub fn print_memory_usage(_: &Cx, image: Arc<Image>) -> Result<String> {
    let mut table = String::from("Memory region         Used Size  Region Size  %age Used\n");
    for &RegionUse { ref name, used, length } in &image.layout.regions {
        let share = if length == 0 {
            String::new()
        } else {
            format!("    {:6.2}%", used as f64 * 100.0 / length as f64)
        };
        table += &format!("{name:>16}: {}{}{share}\n", size(used), size(length));
    }
    Ok(table)
}

/// In the largest unit that divides it.
fn size(bytes: u64) -> String {
    let unit = [(30, "GB"), (20, "MB"), (10, "KB")]
        .into_iter()
        .find(|(shift, _)| bytes > 0 && bytes.trailing_zeros() >= *shift);
    unit.map_or_else(|| format!("{bytes:11} B"), |(shift, unit)| format!("{:10} {unit}", bytes >> shift))
}
