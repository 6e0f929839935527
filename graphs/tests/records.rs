//! What is recorded, what is computed from a record, and how it is rendered.

use sluice_graphs::record::{Actor, Edge, FORMAT, FanOut, Interval, Status, TaskRun};
use sluice_graphs::render::{self, Curve, Format};
use sluice_graphs::{Clock, Context, Dag, EdgeKind, Record, Schedule, Sender, Settings, Stats, simulate};
use std::path::Path;

const HOSTILE: &str = "</script><img src=x> \"q\" \\N &lt; ]]> {data}";

type Cx<'a> = Context<'a, ()>;

/// A failed run whose names and subjects are full of markup.
fn recorded() -> Record {
    let mut dag = Dag::<(), ()>::new(&());
    let (log, _) = dag.mailbox("log", (), |(), _: u16| {});
    let first = dag.actor(HOSTILE, &log, |cx: &Cx, log: Sender<u16>| {
        Ok(cx.for_each(HOSTILE, 0..3, |index| {
            cx.describe(|| format!("{HOSTILE}\u{1b}\n{index}"));
            sluice_graphs::exclusive(|| sluice_graphs::exclusive(|| log.send(index)));
            std::hint::black_box(vec![1u8; 40 << 20]).len()
        }))
    });
    let second = dag.actor("fails", &first, |_: &Cx, _| Err::<(), _>(()));
    dag.actor("never", &second, |_: &Cx, _| Ok(()));
    dag.run(&Settings { record: true, ..Default::default() }).record.unwrap()
}

/// `a` fans out into chunks of 40, 10, 10 and 10 µs, with 5 µs before and after. The last 5 µs of
/// every chunk are exclusive. `b` takes 30 µs beside it, and `c` takes 10 µs after both.
fn by_hand() -> Record {
    let task = |id: &str, start: u64, end: u64| {
        let (start_ns, end_ns) = (start * 1000, end * 1000);
        TaskRun { id: id.into(), start_ns, end_ns, cpu_ns: (end_ns - start_ns) / 2, ..Default::default() }
    };
    let chunk = |(index, (start, end))| TaskRun {
        exclusive: vec![Interval { start_ns: end * 1000 - 5000, end_ns: end * 1000 }],
        ..task(&format!("a/0/{index}"), start, end)
    };
    let chunks = [(5, 45), (45, 55), (55, 65), (65, 75)].into_iter().enumerate().map(chunk).collect();
    let actor = |name: &str, segments, fan_outs| Actor {
        name: name.into(),
        status: Status::Done,
        segments,
        fan_outs,
        ..Default::default()
    };
    let actors = vec![
        actor(
            "a",
            vec![task("a/0", 0, 5), task("a/1", 75, 80)],
            vec![FanOut { label: "parts".into(), chunks }],
        ),
        actor("b", vec![task("b/0", 80, 110)], vec![]),
        actor("c", vec![task("c/0", 112, 122)], vec![]),
    ];
    let edge =
        |from| Edge { from, to: 2, kind: EdgeKind::Read, carries: "x::Y<'_, z::W>".into(), messages: 1 };
    let edges = vec![edge(0), edge(1)];
    Record {
        format: FORMAT,
        schedule: "stealing".into(),
        workers: 1,
        origin_ns: 0,
        wall_ns: 125_000,
        actors,
        edges,
    }
}

#[test]
fn a_failed_run_records_what_ran() {
    let record = recorded();
    let statuses: Vec<_> = record.actors.iter().map(|actor| actor.status).collect();
    assert_eq!(statuses, [Status::Done, Status::Done, Status::Failed, Status::Cancelled]);
    let edges: Vec<_> = record.edges.iter().map(|edge| (edge.kind, &*edge.carries, edge.messages)).collect();
    let result = std::any::type_name::<Vec<usize>>();
    assert_eq!(edges, [(EdgeKind::Stream, "u16", 3), (EdgeKind::Read, result, 1), (EdgeKind::Read, "()", 0)]);

    let actor = &record.actors[1];
    let chunk = &actor.fan_outs[0].chunks[2];
    assert_eq!(chunk.id, format!("{HOSTILE}/0/2"));
    assert!(chunk.subject.as_ref().unwrap().ends_with('2') && actor.segments[1].subject.is_none());
    assert_eq!(chunk.exclusive.len(), 1);
    assert!(chunk.cpu_ns > 0 && chunk.faults > 0 && actor.peak_rss_bytes > 1 << 20);
}

#[test]
fn a_subject_is_not_computed_unless_the_run_is_recorded() {
    let mut dag = Dag::<(), ()>::new(&());
    dag.actor("quiet", (), |cx: &Cx| {
        Ok(cx.for_each("one", [()], |()| cx.describe(|| -> String { unreachable!() })))
    });
    let outcome = dag.run(&Settings::default());
    assert!(outcome.failures.is_empty() && outcome.record.is_none());
}

#[test]
fn stats_match_a_worked_example() {
    let stats = Stats::of(&by_hand());
    let figures =
        [stats.work_ns, stats.span_ns, stats.serial_ns, stats.exclusive_ns, stats.overhead_ns, stats.idle_ns];
    assert_eq!(figures.map(|ns| ns / 1000), [120, 60, 50, 20, 2, 3]);
    assert_eq!((stats.parallelism, stats.exclusive_bound), (2.0, Some(6.0)));
    assert_eq!(stats.critical_path, ["a/0", "a/0/0", "a/1", "c/0"]);
}

#[test]
fn the_simulator_matches_a_worked_example() {
    let predict =
        |workers: usize, clock| simulate(&by_hand(), workers.try_into().unwrap(), &Schedule::Stealing, clock);
    assert_eq!(predict(1, Clock::Wall).wall_ns, 120_000);
    assert_eq!(predict(1, Clock::Cpu).wall_ns, 60_000);
    // The second worker takes `b` and then two chunks. The first of those ends at 50, not 45,
    // because it finds the resource taken.
    assert_eq!(predict(2, Clock::Wall).wall_ns, 75_000);
    let wide = predict(8, Clock::Wall);
    let ends: Vec<_> = wide.actors[0].fan_outs[0].chunks.iter().map(|chunk| chunk.end_ns / 1000).collect();
    assert_eq!((ends, wide.wall_ns), (vec![45, 15, 20, 25], 60_000));
}

#[test]
fn stg_lists_every_task_after_its_predecessors() {
    let text = render::stg(&by_hand());
    let numbers = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<usize>>();
    let rows: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).map(numbers).collect();
    assert_eq!(rows[0], [8]);
    let mut ends = Vec::new();
    for (number, row) in rows[1..].iter().enumerate() {
        assert_eq!((row[0], row[2]), (number, row.len() - 3));
        ends.push(row[1] + row[3..].iter().map(|&earlier| ends[earlier]).max().unwrap_or(0));
    }
    assert_eq!((ends.len(), ends[9]), (10, 60));
}

#[test]
fn types_lose_their_paths_and_lifetimes() {
    assert!(render::dot(&by_hand()).contains(r#"a0 -> a2 [label="Y<W>""#));
}

#[test]
fn text_stays_text_in_every_format() {
    let record = recorded();
    let curve = Curve { name: HOSTILE.into(), times: vec![(1, 9), (3, 4)] };
    for xml in
        [render::svg(&record), render::graphml(&record), render::speed_up_plot(&Stats::of(&record), &[curve])]
    {
        let document = roxmltree::Document::parse(&xml).unwrap();
        assert!(document.descendants().any(|node| node.text().is_some_and(|text| text.contains(HOSTILE))));
    }
    let html = render::html(&record);
    assert_eq!((html.matches("</script>").count(), html.matches("<img").count()), (2, 0));
    assert!(render::dot(&record).contains(r#"label="</script><img src=x> \"q\" \\N &amp;lt; ]]> {data}\n"#));
    assert!(!render::critical_path_table(&record).contains('\u{1b}'));

    let trace: serde_json::Value = serde_json::from_str(&render::trace(&record)).unwrap();
    assert_eq!(
        trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["name"] == HOSTILE).count(),
        4
    );
    assert_eq!(Record::from_json(&render::json(&record)).unwrap(), record);
}

#[test]
fn an_empty_dag_and_a_refused_one_render_and_simulate() {
    let settings = Settings { record: true, ..Default::default() };
    let mut cyclic = Dag::<(), ()>::new(&());
    let hen = cyclic.actor("hen", (), |_: &Cx| Ok(()));
    let egg = cyclic.actor("egg", &hen, |_: &Cx, _| Ok(()));
    cyclic.after(&hen, &egg);
    cyclic.after(&hen, &hen);
    for dag in [Dag::new(&()), cyclic] {
        let record = dag.run(&settings).record.unwrap();
        for extension in ["dot", "svg", "html", "graphml", "json", "trace", "stg"] {
            let text =
                Format::from_path(&Path::new("run").with_extension(extension)).unwrap().render(&record);
            assert!(!text.is_empty() && !text.contains("NaN"), "{extension}");
        }
        assert!(render::table(&record).contains("parallelism  0.0"));
        assert_eq!(simulate(&record, 2.try_into().unwrap(), &Schedule::Fifo, Clock::Wall).wall_ns, 0);
    }
}

#[test]
fn a_damaged_record_is_refused() {
    type Damage = fn(&mut Record);
    let damages: [(Damage, &str); 8] = [
        (|record| record.format += 1, "has format 2"),
        (|record| record.workers = 0, "0 workers"),
        (|record| record.edges[0].to = 9, "does not exist"),
        (|record| record.edges[0].from = 2, "wait for one another"),
        (|record| record.actors[0].segments.truncate(1), "do not alternate"),
        (|record| record.actors[1].segments[0].end_ns = 0, "`b/0` has an impossible"),
        (|record| record.actors[1].segments[0].worker = 1, "`b/0` has an impossible"),
        (|record| record.actors[1].segments[0].cpu_ns = u64::MAX, "too large"),
    ];
    for (damage, complaint) in damages {
        let mut record = by_hand();
        damage(&mut record);
        let error = Record::from_json(&render::json(&record)).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn schedules_parse_as_they_print() {
    for text in ["stealing", "fifo", "critical-path", "random:18"] {
        assert_eq!(text.parse::<Schedule>().unwrap().to_string(), text);
    }
    for text in ["", "random", "random:x", "fifo:1", "replay", "replay:no such file"] {
        assert!(text.parse::<Schedule>().is_err(), "{text}");
    }
}
