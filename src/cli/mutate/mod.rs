//! `rules mutate`: breaks what the rules write, and counts how often `compare` notices.

mod batch;
mod cases;
mod judge;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde::Serialize;

use judge::{Judge, Judged, Verdict};

use super::Answer;
use super::args::{Boundary, Format, Packs};
use crate::proof::{Level, Shelf, Workspace};
use crate::rewrite::{Mutation, Stage};
use crate::runner::Access;

#[derive(Serialize)]
struct Report {
    /// The rules with an example that they edit.
    rules: usize,
    /// Those of them with no example that can be planned here.
    not_planned: Vec<String>,
    examples: Vec<Entry>,
    mutants: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    rule: String,
    verdict: Verdict,
    #[serde(flatten)]
    mutant: Option<Mutant>,
    detail: String,
}

#[derive(Serialize)]
struct Mutant {
    mutation: Mutation,
    description: String,
    is_in_written_line: bool,
}

pub async fn run(boundary: Boundary, packs: &Packs) -> Result<Answer> {
    ensure!(boundary.from < boundary.to, "`--from` must be an earlier release than `--to`");
    let upgrader = super::local::upgrader(packs, &[boundary.provider.to_string()], &[], None)?;
    let (rules, mut judged) = (cases::rules(&upgrader, &boundary)?, Vec::new());
    let unused = crate::scratch::folder(std::env::temp_dir())?;
    let (shelf, access, workspace) = (Shelf::open(unused.path().to_owned()), Access::default(), Workspace::default());
    let prover = &upgrader.prover(&shelf, &access, &workspace, Level::Compare);
    for stage in Stage::ALL {
        if let Some(upgraded) = cases::upgrade(&upgrader, &boundary, stage, &rules).await? {
            tracing::info!("trying {} cases of the stage {}", upgraded.cases.len(), stage.name());
            let judge = Judge { prover, provider: &boundary.provider, claim: &upgraded.claim };
            judged.extend(judge.judge(upgraded.cases).await?);
        }
    }
    let report = Report::new(rules.iter().map(|(rule, _)| rule.id.clone()).collect(), judged);
    let is_fault = |entry: &Entry| [Verdict::Missed, Verdict::FalseAlarm].contains(&entry.verdict);
    let needs_person = report.examples.iter().chain(&report.mutants).any(is_fault);
    let output = match boundary.format {
        Format::Json => serde_json::to_string_pretty(&report)? + "\n",
        Format::Text => report.text(&format!("{} {} to {}", boundary.provider, boundary.from, boundary.to)),
    };
    Ok(Answer { output, needs_person })
}

impl Report {
    fn new(mut rules: Vec<String>, judged: Vec<Judged>) -> Self {
        let (mut examples, mut mutants) = (Vec::new(), Vec::new());
        for Judged { case, verdict, detail } in judged {
            let mutant = case.mutant.map(|change| Mutant {
                mutation: change.mutation,
                description: change.description,
                is_in_written_line: change.is_in_written_line,
            });
            let list = if mutant.is_some() { &mut mutants } else { &mut examples };
            list.push(Entry { rule: case.rule, verdict, mutant, detail });
        }
        let planned: BTreeSet<&String> =
            examples.iter().filter(|entry| entry.verdict != Verdict::NotPlanned).map(|entry| &entry.rule).collect();
        let count = rules.len();
        rules.retain(|rule| !planned.contains(rule));
        Self { rules: count, not_planned: rules, examples, mutants }
    }

    fn text(&self, boundary: &str) -> String {
        let mut text = String::new();
        for Entry { rule, verdict, mutant, detail } in self.examples.iter().chain(&self.mutants) {
            let label = match verdict {
                Verdict::Missed => "MISSED",
                Verdict::FalseAlarm => "FALSE ALARM",
                Verdict::NotCompared => "not compared",
                _ => continue,
            };
            let what = mutant.as_ref().map_or("its own output", |mutant| &mutant.description);
            text += format!("{label:12}  {rule}: {what}. {detail}").trim_end();
            text += "\n";
        }
        let count = |verdict: Verdict| self.mutants.iter().filter(|entry| entry.verdict == verdict).count();
        let [caught, not_compared, missed] = [Verdict::Caught, Verdict::NotCompared, Verdict::Missed].map(count);
        text + &format!(
            "\n{boundary}: {} of {} rules planned; {caught} of {} mutants caught, {not_compared} not compared, {missed} missed\n",
            self.rules - self.not_planned.len(),
            self.rules,
            caught + not_compared + missed,
        )
    }
}
