//! The size report as JSON, which is also the treemap's data.

use serde_json::{Value, json};

use super::{Group, Liveness, Sizes};
use crate::context::Cx;

/// It rises when a field changes its meaning or goes away.
const FORMAT: u32 = 1;
const ROWS_PER_CHUNK: usize = 256;

/// Has one symbol to a line, and at most `limit` of them.
pub fn write(cx: &Cx, liveness: &Liveness, sizes: &Sizes, limit: usize) -> String {
    let group =
        |Group { name, own, retained }: &Group| json!({"name": name, "own": own, "retained": retained});
    let object = |(object, library): &(Group, usize)| {
        let mut object = group(object);
        object["library"] = (*library).into();
        object
    };
    let symbols = &sizes.symbols[..limit.min(sizes.symbols.len())];
    let lines = cx.for_each("write symbols", symbols.chunks(ROWS_PER_CHUNK), |rows| {
        let line = |row: &super::Row| {
            format!(
                r#"{{"name":{},"own":{},"retained":{},"object":{},"dominator":{}}}"#,
                Value::from(row.name(liveness)),
                row.own,
                row.retained,
                Value::from(liveness.object(row.node).map(|object| object.0)),
                Value::from(row.dominator),
            )
        };
        rows.iter().map(line).collect::<Vec<_>>().join(",\n")
    });
    format!(
        "{{\"format\":{FORMAT},\"output\":{},\"gc_sections\":{},\"live_bytes\":{},\n\
         \"libraries\":{},\n\"objects\":{},\n\"symbols\":[\n{}\n]}}\n",
        Value::from(liveness.resolved.directives.output_path(cx.options).to_string_lossy()),
        cx.options.gc_sections,
        sizes.live_bytes,
        sizes.libraries.iter().map(group).collect::<Value>(),
        sizes.objects.iter().map(object).collect::<Value>(),
        lines.join(",\n"),
    )
}
