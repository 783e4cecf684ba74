//! Reports for people.

use std::io::IsTerminal;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::outcome::Report;
use crate::finding::{Finding, Outcome, counted, printable};
use crate::proof::{Comparison, Proof};

pub fn check(report: &Report) -> String {
    let mut text = crate::parallel::map(&report.findings, |finding| snippet(report, finding, true)).concat();
    let modules = counted(report.module_count, "module");
    if report.findings.is_empty() {
        return format!("No findings in {modules}.\n");
    }
    let count = |outcome: Outcome| report.findings.iter().filter(|finding| finding.outcome == outcome).count();
    let (fixable, manual) = (count(Outcome::Rewritten) + count(Outcome::Review), count(Outcome::Manual));
    text += &format!(
        "{} in {modules}: {fixable} for `regrade upgrade`, {manual} for a person.\n",
        counted(report.findings.len(), "finding")
    );
    text
}

pub fn upgrade(report: &Report) -> String {
    let (rewritten, others): (Vec<&Finding>, Vec<&Finding>) =
        report.findings.iter().partition(|finding| finding.outcome == Outcome::Rewritten);
    let lines = rewritten
        .iter()
        .map(|finding| format!("rewritten {}:{}: {}\n", printable(&finding.file), finding.line, finding.message));
    let mut paragraphs: Vec<String> = vec![report.diff.clone().unwrap_or_default(), lines.collect()];
    paragraphs.extend(others.iter().map(|finding| snippet(report, finding, false)));
    paragraphs.push(report.proofs.iter().map(proof).collect());
    let steps = report.steps.iter().enumerate();
    let steps: String = steps.map(|(index, step)| format!("  {}. {step}\n", index + 1)).collect();
    paragraphs.extend((!steps.is_empty()).then(|| format!("When you roll it out:\n{steps}")));
    paragraphs.push(summary(report));
    let paragraphs = paragraphs.iter().filter(|paragraph| !paragraph.is_empty());
    paragraphs
        .map(|paragraph| paragraph.strip_suffix("\n\n").map_or(paragraph.clone(), |text| format!("{text}\n")))
        .collect::<Vec<String>>()
        .join("\n")
}

fn summary(report: &Report) -> String {
    let prepared = report
        .prepares
        .iter()
        .map(|moved| format!("Apply this first. It prepares {}, which then needs `--applied`.\n", moved.summary));
    let moves: String = report.upgrades.iter().map(|moved| format!("{}\n", moved.summary)).chain(prepared).collect();
    let files = counted(report.changed_files.len(), "file");
    let changed = match (report.changed_files.is_empty(), report.diff.is_some()) {
        (true, _) => "Nothing was changed.".to_owned(),
        (false, true) => format!("{files} would change; this was a dry run."),
        (false, false) => format!("{files} changed."),
    };
    let unproved =
        if report.proofs.is_empty() && !report.changed_files.is_empty() { " The result was not proved." } else { "" };
    let manual = report.findings.iter().filter(|finding| finding.outcome == Outcome::Manual).count();
    let left = if manual > 0 { format!(" Left for a person: {}.", counted(manual, "place")) } else { String::new() };
    match report.verdict.as_ref().filter(|_| !report.proofs.is_empty()) {
        Some(verdict) => format!("{}\n{moves}{changed}\n", verdict.text),
        None => format!("{moves}{changed}{unproved}{left}\n"),
    }
}

fn proof(proof: &Proof) -> String {
    let tool = proof.tool.as_ref().map(|tool| format!(" ({tool})")).unwrap_or_default();
    let changes = proof.plan.iter().flat_map(|plan| &plan.changes).map(ToString::to_string);
    let details = proof
        .limit_beside_gaps()
        .into_iter()
        .chain(proof.errors.iter().map(ToString::to_string))
        .chain(changes)
        .chain(proof.comparison.iter().flat_map(Comparison::details));
    format!(
        "proof of {}: {}{tool}\n{}",
        proof.place(),
        proof.headline(),
        details.map(|line| format!("  {line}\n")).collect::<String>()
    )
}

fn snippet(report: &Report, finding: &Finding, is_preview: bool) -> String {
    let level = match finding.outcome {
        Outcome::Manual => Level::ERROR.with_name("manual"),
        Outcome::Review => Level::WARNING.with_name("review"),
        Outcome::Rewritten => Level::WARNING.with_name(if is_preview { "fixable" } else { "rewritten" }),
        Outcome::Note => Level::NOTE,
    };
    let (title, file) = (level.primary_title(&finding.message).id(&finding.rule), printable(&finding.file));
    let line = match report.code.file(&finding.file) {
        Some(file) => file.document.line(finding.line),
        None => report.code.text(&finding.file).and_then(|text| text.lines().nth(finding.line.saturating_sub(1))),
    };
    let group = match line.or(finding.source_line.as_deref()).map(|line| line.trim_start_matches('\u{feff}')) {
        Some(line) => {
            let focus = Some(finding.focus.as_str())
                .filter(|focus| !focus.is_empty() && line.contains(focus))
                .unwrap_or(line.trim());
            let start = line.find(focus).unwrap_or_default();
            title.element(
                Snippet::source(line)
                    .line_start(finding.line)
                    .path(&file)
                    .annotation(AnnotationKind::Primary.span(start..start + focus.len())),
            )
        }
        None => title.element(Origin::path(&file).line(finding.line)),
    };
    let group = group.elements(finding.remedy.iter().map(|remedy| Level::HELP.message(remedy)));
    let has_colour = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    format!("{}\n\n", if has_colour { Renderer::styled() } else { Renderer::plain() }.render(&[group]))
}
