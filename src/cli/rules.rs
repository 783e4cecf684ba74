//! `rules list`, `rules explain` and `rules test`.

use anyhow::Result;
use similar::TextDiff;

use super::args::{Rules, RulesCommand};
use super::{Answer, catalog};
use crate::finding::Builtin;
use crate::rewrite::{Catalog, Pack, Rule, check_example, examples};
use crate::worktree::read_pack_files;

pub async fn run(args: Rules) -> Result<Answer> {
    let output = match args.command {
        RulesCommand::List => list(&catalog(&args.packs)?),
        RulesCommand::Explain { id } => match Builtin::named(&id) {
            Some(builtin) => format!("{}\n\n{}\n", builtin.id(), builtin.why()),
            None => catalog(&args.packs)?.named(&id)?.into_iter().map(explain).collect::<Vec<String>>().join("\n"),
        },
        RulesCommand::Test { dir: Some(dir) } => return Ok(test(&Catalog::new(&read_pack_files(&dir)?)?)),
        RulesCommand::Coverage(boundary) => return super::coverage::run(boundary, &args.packs).await,
        RulesCommand::Test { dir: None } => return Ok(test(&catalog(&args.packs)?)),
    };
    Ok(Answer { output, needs_person: false })
}

fn list(catalog: &Catalog) -> String {
    let width = catalog.rules().map(|(_, rule)| rule.id.len()).max().unwrap_or_default();
    let lines = catalog.rules().map(|(pack, rule)| {
        let first_sentence = rule.why.split_inclusive(". ").next().unwrap_or_default().trim_end();
        format!("{:width$}  {:7}  {:8}  {first_sentence}\n", rule.id, pack.since.to_string(), rule.stage.name())
    });
    format!("{:width$}  {:7}  {:8}  WHY\n{}", "RULE", "SINCE", "STAGE", lines.collect::<String>())
}

fn explain((pack, rule): (&Pack, &Rule)) -> String {
    let until = rule.until.as_ref().map(|until| format!(", until {until}")).unwrap_or_default();
    let mut text =
        format!("{} ({}, since {} {}{until})\n\n{}\n", rule.id, rule.stage.name(), pack.provider, pack.since, rule.why);
    text.extend(rule.risk.iter().map(|risk| format!("For review: {risk}\n")));
    text.extend(rule.remedies().map(|remedy| format!("Remedy: {remedy}\n")));
    text.extend(rule.guide.as_ref().or(pack.guide.as_ref()).map(|guide| format!("Guide: {guide}\n")));
    if let Some(example) = examples(rule).unwrap_or_default().first() {
        text += &format!("\nExample: {}\n\n", example.title);
        for (path, before) in &example.before {
            let diff = TextDiff::from_lines(before, example.after.get(path).unwrap_or(before));
            text.extend(diff.iter_all_changes().map(|change| format!("{} {change}", change.tag())));
        }
    }
    text
}

fn test(catalog: &Catalog) -> Answer {
    let mut results: Vec<(String, Result<()>)> = Vec::new();
    for (pack, rule) in catalog.rules() {
        match examples(rule) {
            Ok(examples) => results.extend(examples.iter().map(|example| {
                (format!("{}: {}", rule.id, example.title), check_example(catalog, pack, rule, example))
            })),
            Err(error) => results.push((rule.id.clone(), Err(error))),
        }
    }
    let failed = results.iter().filter(|(_, result)| result.is_err()).count();
    let lines = results.iter().map(|(name, result)| match result {
        Ok(()) => format!("ok    {name}\n"),
        Err(error) => format!("FAIL  {name}: {error:#}\n"),
    });
    Answer {
        output: format!("{}\n{} passed, {failed} failed\n", lines.collect::<String>(), results.len() - failed),
        needs_person: failed > 0,
    }
}
