//! What an edit of regrade's leaves to people, and which of that a later commit has settled.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Head;
use crate::bot::planning::{Layout, UpgradeRequest};
use crate::cache::short_digest;
use crate::codebase::{Codebase, parent};
use crate::finding::{Finding, Outcome};
use crate::hcl::{Body, Document, Item};
use crate::store::{Edit, OpenTask, Task};
use crate::upgrade::{Upgrade, Upgrader};
use crate::worktree::Worktree;

/// `upgrade` was made in `layout`, and `findings` count in its new code. `base` is what the pull request is for.
pub async fn edit_of(
    upgrader: &Upgrader,
    upgrade: &Upgrade,
    findings: &[Finding],
    layout: Layout<'_>,
    base: &Codebase,
) -> Result<Edit> {
    let (mut edit, requests, worktree) = (Edit::default(), upgrade.proof_requests(), &edited(layout.worktree, upgrade));
    for request in &requests {
        let versions = request.before.iter().map(|(provider, version)| (provider.to_string(), version.clone()));
        edit.versions_before.insert(request.module.clone(), versions.collect());
    }
    // Some rules know the old code only by what regrade has rewritten, and so will not find their places again.
    let mut found_again = Vec::new();
    if findings.iter().any(|finding| finding.outcome == Outcome::Manual) {
        let roots: Vec<_> = requests.iter().filter_map(|request| worktree.codebase.module(&request.module)).collect();
        let request = UpgradeRequest::migration(layout.settings, base, false);
        found_again = request.run(upgrader, Layout { worktree, ..layout }, &roots).await?.1;
    }
    for finding in findings.iter().filter(|finding| finding.outcome <= Outcome::Review) {
        let is_found_again = found_again.iter().any(|it| is_same_task(finding, it));
        edit.tasks.push(Task { is_found_again, ..task_at(worktree, finding) });
    }
    edit.open_tasks = with_ids(&edit.tasks);
    Ok(edit)
}

/// For a finding that a rule has just made in `worktree`.
pub fn task_at(worktree: &Worktree, finding: &Finding) -> Task {
    Task { finding: finding.clone(), code: digest_at(worktree, finding), is_found_again: true }
}

/// An id leaves out the file and the line, since code moves. Tasks that agree in all else are numbered.
pub fn with_ids<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> Vec<OpenTask> {
    let (mut counts, mut open) = (BTreeMap::<String, usize>::new(), Vec::new());
    for Task { finding, code, .. } in tasks {
        let Finding { file, rule, outcome, message, .. } = finding;
        let key = serde_json::json!([parent(file), rule, outcome, message, code]).to_string();
        let count = counts.entry(key.clone()).or_default();
        *count += 1;
        open.push(OpenTask { finding: finding.clone(), id: short_digest(format!("{key} {count}"), 8) });
    }
    open
}

pub fn edited(worktree: &Worktree, upgrade: &Upgrade) -> Worktree {
    let mut edited = worktree.clone();
    edited.codebase = upgrade.after.clone();
    edited
}

/// The tasks of regrade's earlier edits on this pull request that still hold, and that `found` lacks.
/// A rewrite's risk always does. Both count in `worktree`.
pub async fn still_open(head: &Head<'_>, worktree: &Worktree, found: &[Finding]) -> Result<Vec<Task>> {
    let mut tasks: Vec<Task> = Vec::new();
    for mut task in head.edits().await?.into_iter().flat_map(|run| run.edit.0.tasks) {
        let is_manual = task.finding.outcome == Outcome::Manual;
        if is_manual && task.is_found_again {
            continue;
        } else if digest_at(worktree, &task.finding) != task.code {
            match line_of(worktree, &task.finding, &task.code) {
                Some(place) => (task.finding.file, task.finding.line) = place,
                None if is_manual => continue,
                // Its line may be any code's by now, so an acceptance is for the whole file.
                None => task.code = digest_of_file(worktree, &task.finding.file),
            }
        }
        let mut known = found.iter().chain(tasks.iter().map(|other| &other.finding));
        if !known.any(|other| is_same_task(&task.finding, other) && task.finding.message == other.message) {
            tasks.push(task);
        }
    }
    Ok(tasks)
}

/// Release 0.1.0 kept only how many places need a person. They count until a file changes.
pub async fn unlisted(head: &Head<'_>) -> Result<usize> {
    let Some(run) = head.offered_run().await?.filter(|run| run.edit.tasks.is_empty()) else { return Ok(0) };
    Ok(if head.paths_changed_since(&run).is_some_and(|paths| paths.is_empty()) { run.manual.try_into()? } else { 0 })
}

fn is_same_task(a: &Finding, b: &Finding) -> bool {
    (&a.rule, a.outcome, &a.file, a.line) == (&b.rule, b.outcome, &b.file, b.line)
}

/// Of the innermost argument or block at the finding's line, or else of its whole file.
fn digest_at(worktree: &Worktree, finding: &Finding) -> String {
    let places = worktree.codebase.file(&finding.file).map(|file| places(file.document)).unwrap_or_default();
    match places.into_iter().rfind(|place| place.lines.contains(&finding.line)) {
        Some(place) => place.digest,
        None => digest_of_file(worktree, &finding.file),
    }
}

/// Where the code with that digest is now. It may have moved within its folder.
fn line_of(worktree: &Worktree, finding: &Finding, digest: &str) -> Option<(String, usize)> {
    let module = worktree.codebase.module(parent(&finding.file));
    let own = worktree.codebase.file(&finding.file);
    for file in own.into_iter().chain(module.into_iter().flat_map(|module| module.files())) {
        if let Some(place) = places(file.document).into_iter().find(|place| place.digest == digest) {
            return Some((file.path.to_owned(), *place.lines.start()));
        }
    }
    let is_unread = worktree.problems.iter().any(|(_, problem)| problem.file == finding.file);
    let is_unknown = own.is_none() && is_unread && finding.file.ends_with(".tf");
    let is_there = is_unknown || digest_of_file(worktree, &finding.file) == digest;
    if is_there { Some((finding.file.clone(), finding.line)) } else { None }
}

/// The worktree has read every file that a finding can be in, but for those that do not parse.
fn digest_of_file(worktree: &Worktree, path: &str) -> String {
    let module = worktree.codebase.modules().find(|module| module.outline.unread.contains_key(path));
    let unread = module.map(|module| module.outline.unread[path].as_str());
    let text = match worktree.codebase.text(path).or(unread) {
        Some(text) => text.to_owned(),
        None if worktree.root.join(path).symlink_metadata().is_ok_and(|file| file.is_file()) => {
            String::from_utf8_lossy(&std::fs::read(worktree.root.join(path)).unwrap_or_default()).into_owned()
        }
        None => String::new(),
    };
    digest(&text)
}

struct Place {
    lines: std::ops::RangeInclusive<usize>,
    /// Of its code and the headers of the blocks around it, without blanks and comments.
    digest: String,
}

/// Each block comes before what is in it.
fn places(document: &Document) -> Vec<Place> {
    let mut places = Vec::new();
    add_places(document, &document.body, "", &mut places);
    places
}

fn add_places(document: &Document, body: &Body, headers: &str, places: &mut Vec<Place>) {
    for item in &body.items {
        let span = item.span();
        let (mut code, mut start) = (headers.to_owned(), span.start);
        for comment in document.comments_in(&span) {
            code += &document.text[start..comment.start.max(start)];
            start = comment.end.min(span.end);
        }
        code += &document.text[start..span.end];
        places.push(Place { lines: document.line_of(span.start)..=document.line_of(span.end), digest: digest(&code) });
        if let Item::Block(block) = item {
            let headers = format!("{headers}{} {} ", block.kind, serde_json::json!(block.labels));
            add_places(document, &block.body, &headers, places);
        }
    }
}

fn digest(code: &str) -> String {
    short_digest(code.split_whitespace().collect::<String>(), 12)
}
