//! The HTML viewer in headless Chromium, which is looked for on `PATH` or named by `CHROMIUM`.

use sluice_graphs::{Context, Dag, Settings, render};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

const SUBJECT: &str = "</script><img src=x onerror=document.body.remove()>.o";

/// Uses the page as a person would, and leaves a line in its title for each thing that it saw.
const DRIVER: &str = r##"<script>
const seen = [];
const box = canvas.getBoundingClientRect();
const at = (time, row) => ({ clientX: box.left + toX(time), clientY: box.top + row.top + 3 });
const lane = rows.find((row) => row.label === "worker 0");
const slow = tasks.find((task) => task.input);
const middle = (slow.start_ns + slow.end_ns) / 2;

seen.push(`actors ${document.querySelectorAll("#graph .actor").length}, images ${document.images.length}`);
const pixel = pen.getImageData(toX(middle), lane.top + 2, 1, 1).data.slice(0, 3);
seen.push(`painted ${"#" + [...pixel].map((byte) => byte.toString(16)).join("") === colours[slow.actor]}`);
canvas.dispatchEvent(new PointerEvent("pointermove", at(middle, lane)));
seen.push(`tip ${tip.textContent.split("\n")[1] === slow.input}`);
canvas.dispatchEvent(new WheelEvent("wheel", { ...at(middle, lane), deltaY: -500 }));
seen.push(`zoomed ${view.to - view.from < whole / 2 && view.from < middle && middle < view.to}`);
canvas.dispatchEvent(new MouseEvent("dblclick"));
seen.push(`reset ${view.from === 0 && view.to === whole}`);
const row = [...document.querySelectorAll("#inputs tbody tr")].find((row) => row.title === slow.input);
row.click();
seen.push(`clicked ${view.to - view.from <= 1.31 * wall(slow)}`);
document.title = seen.join("; ");
</script></body>"##;

fn slow_chunk_among_many(cx: &Context<'_, ()>) -> Result<(), ()> {
    cx.for_each("files", 0..2000, |index| {
        if index == 1000 {
            cx.describe(|| Path::new(SUBJECT));
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
    });
    Ok(())
}

#[test]
fn the_viewer_draws_zooms_and_explains() {
    let chromium = std::env::var_os("CHROMIUM").unwrap_or("chromium".into());
    let mut dag = Dag::new(&());
    let read = dag.actor("read", (), slow_chunk_among_many);
    dag.actor(SUBJECT, &read, |_: &Context<'_, ()>, _| Err::<(), _>(()));
    let record = dag.run(&Settings { workers: Some(1), record: true, ..Default::default() }).record.unwrap();

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("viewer-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let page = folder.join("run.html");
    std::fs::write(&page, render::html(&record).replace("</body>", DRIVER)).unwrap();

    let mut browser = Command::new(chromium);
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--window-size=1400,900"]);
    if page.metadata().unwrap().uid() == 0 {
        // Chromium's sandbox refuses to start as root.
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", folder.join("profile").display())).arg("--dump-dom").arg(&page);
    let output = browser.output().unwrap();
    _ = std::fs::remove_dir_all(folder);

    let dom = String::from_utf8_lossy(&output.stdout);
    let title =
        dom.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>")).map(|(title, _)| title);
    let expected = "actors 2, images 0; painted true; tip true; zoomed true; reset true; clicked true";
    assert_eq!(title, Some(expected), "{}", String::from_utf8_lossy(&output.stderr));
}
