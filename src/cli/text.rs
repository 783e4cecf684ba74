//! Reports for people.

use std::io::IsTerminal;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use itertools::Itertools;

use super::outcome::Report;
use crate::finding::{Finding, Outcome, counted, printable};
use crate::proof::{Comparison, Proof, Verdict};

/// With a `base`, the report has only what is new since that.
pub fn check(report: &Report, base: Option<&str>) -> String {
    let since = base.map(|base| format!(" since {}", printable(base))).unwrap_or_default();
    let modules = counted(report.module_count, "module") + &since;
    if report.findings.is_empty() {
        return format!("No findings in {modules}.\n");
    }
    let snippets = crate::parallel::map(&report.findings, |finding| snippet(report, finding)).concat();
    let count = |outcome: Outcome| report.findings.iter().filter(|finding| finding.outcome == outcome).count();
    let (fixable, manual) = (count(Outcome::Rewritten) + count(Outcome::Review), count(Outcome::Manual));
    let findings = counted(report.findings.len(), "finding");
    format!("{snippets}{findings} in {modules}: {fixable} for `regrade upgrade`, {manual} for a person.\n")
}

pub fn upgrade(report: &Report) -> String {
    let (rewritten, others): (Vec<&Finding>, Vec<&Finding>) =
        report.findings.iter().partition(|finding| finding.outcome == Outcome::Rewritten);
    let lines = rewritten.iter().map(|it| format!("rewritten {}:{}: {}\n", printable(&it.file), it.line, it.message));
    let mut paragraphs: Vec<String> = vec![report.diff.clone().unwrap_or_default(), lines.collect()];
    paragraphs.extend(others.iter().map(|finding| snippet(report, finding)));
    paragraphs.push(report.proofs.iter().map(proof).collect());
    if !report.steps.is_empty() {
        let steps: String = (1..).zip(report.steps).map(|(number, step)| format!("  {number}. {step}\n")).collect();
        paragraphs.push(format!("When you roll it out:\n{steps}"));
    }
    paragraphs.push(summary(report));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.iter().map(|text| if text.ends_with("\n\n") { &text[..text.len() - 1] } else { text }).join("\n")
}

fn summary(report: &Report) -> String {
    let mut moves: String = report.upgrades.iter().map(|moved| format!("{}\n", moved.summary)).collect();
    for moved in &report.module_upgrades {
        moves += &format!("{}\n", printable(&moved.describe()));
    }
    for moved in &report.prepares {
        moves += &format!("Apply this first. It prepares {}, which then needs `--applied`.\n", moved.summary);
    }
    let files = counted(report.changed_files.len(), "file");
    let changed = match (report.changed_files.is_empty(), report.diff.is_some()) {
        (true, _) => "Nothing was changed.".to_owned(),
        (false, true) => format!("{files} would change; this was a dry run."),
        (false, false) => format!("{files} changed."),
    };
    match &report.verdict {
        Some(verdict) if !report.proofs.is_empty() => format!("{}\n{moves}{changed}\n", verdict.text),
        Some(Verdict { manual, .. }) => {
            let unproved = if report.changed_files.is_empty() { "" } else { " The result was not proved." };
            let left =
                if *manual > 0 { format!(" Left for a person: {}.", counted(*manual, "place")) } else { "".into() };
            format!("{moves}{changed}{unproved}{left}\n")
        }
        None => format!("{moves}{changed}\n"),
    }
}

fn proof(proof: &Proof) -> String {
    let tool = proof.tool.as_ref().map(|tool| format!(" ({tool})")).unwrap_or_default();
    let mut details = Vec::from_iter(proof.limit_without_gaps());
    details.extend(proof.errors.iter().map(ToString::to_string));
    details.extend(proof.test_details());
    details.extend(proof.plan.iter().flat_map(|plan| &plan.changes).map(ToString::to_string));
    details.extend(proof.comparison.iter().flat_map(Comparison::details));
    let details: String = details.iter().map(|line| format!("  {line}\n")).collect();
    format!("proof of {}: {}{tool}\n{details}", proof.place(), proof.headline())
}

fn snippet(report: &Report, finding: &Finding) -> String {
    let level = match finding.outcome {
        Outcome::Manual => Level::ERROR.with_name("manual"),
        Outcome::Review => Level::WARNING.with_name("review"),
        // `upgrade` gives these a line each, and no snippet.
        Outcome::Rewritten => Level::WARNING.with_name("fixable"),
        Outcome::Note => Level::NOTE,
    };
    let (title, file) = (level.primary_title(&finding.message).id(&finding.rule), printable(&finding.file));
    let line = match report.code.file(&finding.file) {
        Some(file) => file.document.line(finding.line),
        None => report.code.text(&finding.file).and_then(|text| text.lines().nth(finding.line.saturating_sub(1))),
    };
    let group = match line.or(finding.source_line.as_deref()).map(|line| line.trim_start_matches('\u{feff}')) {
        Some(line) => {
            let focus =
                if !finding.focus.is_empty() && line.contains(&finding.focus) { &finding.focus } else { line.trim() };
            let start = line.find(focus).unwrap_or_default();
            let mark = AnnotationKind::Primary.span(start..start + focus.len());
            title.element(Snippet::source(line).line_start(finding.line).path(&file).annotation(mark))
        }
        None => title.element(Origin::path(&file).line(finding.line)),
    };
    let group = group.elements(finding.remedy.iter().map(|remedy| Level::HELP.message(remedy)));
    let has_colour = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    format!("{}\n\n", if has_colour { Renderer::styled() } else { Renderer::plain() }.render(&[group]))
}
