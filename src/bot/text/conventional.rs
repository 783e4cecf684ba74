//! Tells from a repository's history whether it uses Conventional Commits, and in which way.

const TYPES: [&str; 12] =
    ["build", "chore", "ci", "deps", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test"];
/// Git and the forges write these, whatever the convention.
const AUTOMATIC: [&str; 5] = ["Merge ", "Revert \"", "Initial commit", "fixup! ", "squash! "];

struct Subject<'a> {
    kind: &'a str,
    scope: Option<&'a str>,
    summary: &'a str,
}

/// The template of a title, if most of `subjects` are conventional. The newest comes first.
pub fn title_template(subjects: &[String]) -> Option<String> {
    let written = subjects.iter().filter(|subject| !AUTOMATIC.iter().any(|start| subject.starts_with(start)));
    let conventional: Vec<Subject> = written.clone().filter_map(|subject| parse(subject)).collect();
    if conventional.len() * 2 <= written.count() {
        return None;
    }
    let kind = conventional.iter().find(|it| it.scope == Some("deps")).map_or("chore", |it| it.kind);
    // commitlint refuses a capital by default, and some checks of titles demand one.
    let capitals = conventional.iter().filter(|it| it.summary.starts_with(char::is_uppercase)).count();
    let summary = if capitals * 2 > conventional.len() { "{summary}" } else { "{lowercase_summary}" };
    Some(format!("{kind}(deps){{breaking}}: {summary}"))
}

fn parse(subject: &str) -> Option<Subject<'_>> {
    let (start, summary) = subject.split_once(": ")?;
    let start = start.strip_suffix('!').unwrap_or(start);
    let (kind, scope) = match start.split_once('(') {
        Some((kind, scope)) => (kind, Some(scope.strip_suffix(')')?)),
        None => (start, None),
    };
    let kind = TYPES.into_iter().find(|known| known.eq_ignore_ascii_case(kind))?;
    Some(Subject { kind, scope, summary: summary.trim_start() })
}
