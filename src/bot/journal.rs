//! Keeps what a job logs, as it happens, for the dashboard. A job that says nothing and succeeds leaves no trace.

use std::cell::RefCell;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, timeout_at};
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer};

use crate::finding::cause;
use crate::store::{Job, LogLine, Store};

/// The target of an `info` that says what came of some steps, and is not one itself.
pub const RESULT: &str = "regrade::result";
const MAX_LINES: usize = 3000;
const MAX_LINE_CHARS: usize = 8000;
/// How long a line waits for others to be written with.
const GATHER: Duration = Duration::from_millis(250);

tokio::task_local! {
    static JOURNAL: Journal;
}

struct Journal {
    entries: UnboundedSender<Entry>,
    branch: RefCell<Option<String>>,
}

enum Entry {
    Line(LogLine),
    Run(i64),
    End { error: Option<String> },
}

/// Takes regrade's own events. `info` starts a step, and `debug` is what terraform said.
pub struct Recorder;

impl<S: Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &Event, _: Context<S>) {
        if !event.metadata().target().starts_with("regrade") {
            return;
        }
        _ = JOURNAL.try_with(|journal| {
            let mut text = String::new();
            event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| match field.name() {
                "message" => text.insert_str(0, &format!("{value:?}")),
                name => text += &format!(" {name}={value:?}"),
            });
            let level = match *event.metadata().level() {
                Level::ERROR => "error",
                Level::WARN => "warning",
                Level::INFO if event.metadata().target() != RESULT => "step",
                _ => "output",
            };
            let (text, branch) = (text.chars().take(MAX_LINE_CHARS).collect(), journal.branch.borrow().clone());
            _ = journal.entries.send(Entry::Line(LogLine { at: Utc::now(), level: level.to_owned(), branch, text }));
        });
    }
}

/// What is logged from now on is about this branch.
pub fn turn_to(branch: &str) {
    _ = JOURNAL.try_with(|journal| journal.branch.replace(Some(branch.to_owned())));
}

pub fn made_run(id: i64) {
    _ = JOURNAL.try_with(|journal| _ = journal.entries.send(Entry::Run(id)));
}

pub async fn kept<T>(store: &Store, job: &Job, work: impl Future<Output = Result<T>>) -> Result<T> {
    let (entries, pending) = unbounded_channel();
    // A task of its own, since the job's thread blocks in git and in parsing.
    let writer = tokio::spawn(write(store.clone(), job.clone(), Utc::now(), pending));
    let result = JOURNAL.scope(Journal { entries: entries.clone(), branch: RefCell::default() }, work).await;
    _ = entries.send(Entry::End { error: result.as_ref().err().map(cause) });
    if let Ok(Err(error)) = writer.await {
        tracing::warn!("cannot keep the job's log: {}", cause(&error));
    }
    result
}

async fn write(store: Store, job: Job, started_at: DateTime<Utc>, mut pending: UnboundedReceiver<Entry>) -> Result<()> {
    let (mut attempt, mut unwritten, mut count, mut last) = (None, Vec::new(), 0, String::new());
    let mut write_at: Option<Instant> = None;
    loop {
        let entry = match attempt.filter(|_| !unwritten.is_empty()) {
            None => pending.recv().await,
            Some(id) => match timeout_at(*write_at.get_or_insert(Instant::now() + GATHER), pending.recv()).await {
                Ok(entry) => entry,
                Err(_) => {
                    store.add_log_lines(id, &std::mem::take(&mut unwritten)).await?;
                    write_at = None;
                    continue;
                }
            },
        };
        let is_worth_keeping = match &entry {
            Some(Entry::Line(line)) => line.level == "step",
            Some(Entry::End { error }) => error.is_some(),
            Some(Entry::Run(_)) => true,
            None => false,
        };
        if attempt.is_none() && is_worth_keeping {
            attempt = Some(store.begin_attempt(&job, started_at).await?);
        }
        match (entry, attempt) {
            (Some(Entry::Line(line)), _) if line.text == last => {}
            (Some(Entry::Line(mut line)), _) => {
                (last, count) = (line.text.clone(), count + 1);
                if count == MAX_LINES {
                    (line.level, line.text) = ("warning".into(), "further output is left out".into());
                }
                unwritten.extend((count <= MAX_LINES || line.level != "output").then_some(line));
            }
            (Some(Entry::Run(run)), Some(id)) => store.link_run(id, run).await?,
            (Some(Entry::End { error }), Some(id)) => {
                store.add_log_lines(id, &unwritten).await?;
                return store.end_attempt(id, if error.is_some() { "failed" } else { "done" }, error.as_deref()).await;
            }
            (None, Some(id)) => {
                store.add_log_lines(id, &unwritten).await?;
                return store.end_attempt(id, "interrupted", None).await;
            }
            (_, None) => return store.supersede_attempts(&job).await,
        }
    }
}
