//! A DAG that has nothing to do with linking: the commonest words of some text files.
//!
//! `cargo run -p sluice-graphs --example word_count -- run.html README.md docs/*.md`
//!
//! The first argument names the file that the record of the run goes to, in any format.

use sluice_graphs::{Context, Dag, Sender, Settings, render, take};
use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

type Cx<'a> = Context<'a, Vec<PathBuf>>;

struct Texts(Vec<String>);
struct Counts(HashMap<String, usize>);

fn main() -> io::Result<ExitCode> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let record_path = arguments.next().ok_or_else(|| io::Error::other("usage: word_count RECORD FILE..."))?;
    let paths = arguments.collect();

    let mut dag = Dag::new(&paths);
    let (warn, warnings) = dag.mailbox("collect warnings", Vec::new(), Vec::push);
    let texts = dag.actor("read", &warn, read);
    let counts = dag.actor("count words", &texts, count_words);
    let lines = dag.actor("count lines", &texts, count_lines);
    let summary = dag.actor("summarise", (take(counts), &lines), summarise);
    let outcome = dag.run(&Settings { record: true, ..Default::default() });

    let mut warnings = warnings.into_value().unwrap_or_default();
    warnings.sort();
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    outcome.failures.iter().for_each(|failure| eprintln!("error: {failure}"));
    print!("{}", summary.into_value().unwrap_or_default());
    render::write_file(&outcome.record.expect("it was asked for"), &record_path)?;
    Ok(if outcome.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read(cx: &Cx, warn: Sender<String>) -> io::Result<Texts> {
    let texts = cx.for_each("files", cx.iter(), |path| {
        cx.describe(|| path.as_path());
        let text = std::fs::read_to_string(path)?;
        if text.is_empty() {
            warn.send(format!("{} is empty", path.display()));
        }
        Ok(text)
    });
    texts.into_iter().collect::<io::Result<_>>().map(Texts)
}

fn count_words(cx: &Cx, texts: Arc<Texts>) -> io::Result<Counts> {
    let words = cx.for_each("files", cx.iter().zip(&texts.0), |(path, text)| {
        cx.describe(|| path.as_path());
        let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        tally(words.map(|word| (word.to_lowercase(), 1)))
    });
    Ok(tally(words.into_iter().flat_map(|counts| counts.0)))
}

fn tally(words: impl Iterator<Item = (String, usize)>) -> Counts {
    let mut counts = HashMap::new();
    words.for_each(|(word, count)| *counts.entry(word).or_default() += count);
    Counts(counts)
}

fn count_lines(cx: &Cx, texts: Arc<Texts>) -> io::Result<usize> {
    Ok(cx.for_each("files", &texts.0, |text| text.lines().count()).into_iter().sum())
}

fn summarise(_: &Cx, counts: Counts, lines: Arc<usize>) -> io::Result<String> {
    let mut counts = Vec::from_iter(counts.0);
    counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let top: String = counts.iter().take(10).map(|(word, count)| format!("{count:8} {word}\n")).collect();
    Ok(format!("{lines} lines, {} different words\n{top}", counts.len()))
}
