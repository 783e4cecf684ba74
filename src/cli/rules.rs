//! `rules list`, `rules explain` and `rules test`.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::args::{Boundary, Packs, Rules, RulesCommand};
use super::{Answer, catalog, coverage, draft, local, mutate};
use crate::finding::Builtin;
use crate::rewrite::{Catalog, Explanation, Pack, Rule, check_example, examples};
use crate::upgrade::Upgrader;
use crate::worktree::read_pack_files;

pub async fn run(args: Rules) -> Result<Answer> {
    Ok(match args.command {
        RulesCommand::List => list(&catalog(&args.packs)?).into(),
        RulesCommand::Explain { id } => Answer::from(match Builtin::named(&id) {
            Some(builtin) => format!("{}\n\n{}\n", builtin.id(), builtin.why()),
            None => catalog(&args.packs)?.named(&id)?.into_iter().map(explain).join("\n"),
        }),
        RulesCommand::Test { dir: Some(dir) } => test(&Catalog::new(&read_pack_files(&dir)?)?),
        RulesCommand::Test { dir: None } => test(&catalog(&args.packs)?),
        RulesCommand::Coverage(range) => coverage::run(&upgrader(&range, &args.packs)?, range).await?,
        RulesCommand::Draft(range) => {
            ensure!(range.from < range.to, "FROM must be an earlier release than TO");
            draft::run(&local::upgrader(&args.packs, &[range.provider.to_string()], &[], None)?, range).await?
        }
        RulesCommand::Mutate(range) => mutate::run(&upgrader(&range, &args.packs)?, range).await?,
    })
}

fn upgrader(range: &Boundary, packs: &Packs) -> Result<Upgrader> {
    ensure!(range.from < range.to, "`--from` must be an earlier release than `--to`");
    local::upgrader(packs, &[range.provider.to_string()], &[], None)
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
    let Explanation { scope, notes, guide, example } = Explanation::of(pack, rule);
    let mut text = format!("{} ({scope})\n\n{}\n", rule.id, rule.why);
    text.extend(notes.iter().map(|note| format!("{note}\n")));
    text.extend(guide.map(|guide| format!("Guide: {guide}\n")));
    text.extend(example.map(|(title, diffs)| format!("\nExample: {title}\n\n{}", diffs.concat())));
    text
}

fn test(catalog: &Catalog) -> Answer {
    let mut results: Vec<(String, Result<Vec<String>>)> = Vec::new();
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
        Ok(notices) => notices.iter().fold(format!("ok    {name}\n"), |text, notice| text + "note  " + notice + "\n"),
        Err(error) => format!("FAIL  {name}: {error:#}\n"),
    });
    let output = format!("{}\n{} passed, {failed} failed\n", lines.collect::<String>(), results.len() - failed);
    Answer { output, needs_person: failed > 0 }
}
