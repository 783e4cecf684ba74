//! `rules coverage`.

use anyhow::{Result, ensure};

use super::Answer;
use super::args::{Boundary, Format, Packs};

use crate::finding::counted;
use crate::rewrite::coverage::{Coverage, Entry, Side};

pub async fn run(boundary: Boundary, packs: &Packs) -> Result<Answer> {
    let Boundary { provider, from, to, format } = boundary;
    ensure!(from < to, "`--from` must be an earlier release than `--to`");
    let upgrader = super::local::upgrader(packs, &[provider.to_string()], &[], None)?;
    let tool = upgrader.runner.tool(false)?;
    let (old, new) = (
        upgrader.schema_by(&provider, &from, async { Ok(tool.clone()) }).await?,
        upgrader.schema_by(&provider, &to, async { Ok(tool.clone()) }).await?,
    );
    let coverage = Coverage::of(&upgrader.catalog.packs_for(&provider), &Side::new(&from, &old), &Side::new(&to, &new));
    let needs_person = !coverage.faults.is_empty() || coverage.entries.iter().any(|entry| entry.rule.is_none());
    let output = match format {
        Format::Json => serde_json::to_string_pretty(&coverage)? + "\n",
        Format::Text => text(&coverage, &format!("{provider} {from} to {to}")),
    };
    Ok(Answer { output, needs_person })
}

fn status(entry: &Entry) -> &'static str {
    match &entry.rule {
        None => "MISSING",
        Some(_) if entry.is_rewritten => "rewritten",
        Some(_) => "reported",
    }
}

fn text(coverage: &Coverage, boundary: &str) -> String {
    let mut text = String::new();
    for entry in &coverage.entries {
        let detail = if entry.detail.is_empty() { String::new() } else { format!(" ({})", entry.detail) };
        let line = format!(
            "{:9}  {:10}  {}{detail}  {}",
            status(entry),
            entry.change.name(),
            entry.name,
            entry.rule.as_deref().unwrap_or_default()
        );
        text += &format!("{}\n", line.trim_end());
    }
    text.extend(coverage.faults.iter().map(|fault| format!("FAULT      {fault}\n")));
    for (release, rules) in &coverage.checked_in_source {
        text +=
            &format!("source     {release}: {}\n", rules.iter().map(String::as_str).collect::<Vec<&str>>().join(", "));
    }
    let count = |wanted: &str| coverage.entries.iter().filter(|entry| status(entry) == wanted).count();
    let (all, rewritten) = (coverage.entries.len(), count("rewritten"));
    let share = (100 * rewritten).checked_div(all).unwrap_or_default();
    let (reported, missing, faults) = (count("reported"), count("MISSING"), counted(coverage.faults.len(), "fault"));
    text + &format!(
        "\n{boundary}: {}; {rewritten} rewritten ({share}%), {reported} reported, {missing} without a rule; {faults}\n",
        counted(all, "change")
    )
}
