//! The checks that every example of every rule gets: its result in each way to save a file, a second run, and the
//! code that `left_alone` derives from it.

mod left_alone;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use similar::TextDiff;

use left_alone::{LeftAlone, requiring};

use crate::codebase::schema::Schema;
use crate::codebase::{
    Address, Codebase, Constraint, Outline, Range, gives_variables, local_sources, parent, parse_file,
};
use crate::hcl::{Document, is_laid_out};
use crate::rewrite::edit::settings;
use crate::rewrite::language::{Extent, Knowledge, Old, Run, SOURCE_MOVE, When, read_as_0_11};
use crate::rewrite::rules::Facts;
use crate::rewrite::{Catalog, Example, InUse, Pack, ProviderMove, Rewrite, Rule, Stage};

type Files = BTreeMap<String, String>;
type Respell = fn(&str) -> String;

/// How people's editors save a file. Each must give the same result, and be kept.
const SPELLINGS: [(&str, Respell); 6] = [
    ("as written", |text| text.to_owned()),
    ("with CRLF", |text| text.replace('\n', "\r\n")),
    ("with a BOM", |text| format!("\u{feff}{text}")),
    ("with no last newline", |text| text.trim_end().to_owned()),
    ("with tabs", with_tabs),
    // Code that is not formatted must come through byte for byte.
    ("beside untidy code", |text| {
        format!("{text}\nlocals   {{\n     untidy=[ 1 ,2 ]   # größe 大小\n  longer_name  = 2\n  }}\n")
    }),
];

/// Runs the whole pack, as an upgrade does, and compares the findings of `rule` alone. Returns notices, which do not
/// fail the example.
pub fn check_example(catalog: &Catalog, pack: &Pack, rule: &Rule, example: &Example) -> Result<Vec<String>> {
    let runner = Runner { catalog, pack, rule, is_alone: false };
    let expected: Files = example.before.clone().into_iter().chain(example.after.clone()).collect();
    ensure!(!example.before.is_empty(), "there is no `hcl before` block");
    for (path, text) in &example.after {
        let was_formatted = example.before.get(path).is_some_and(|before| is_laid_out(before));
        ensure!(!was_formatted || is_laid_out(text), "{path} was formatted, and no longer is");
    }
    for (spelling, respell) in SPELLINGS {
        // Heredocs and block comments keep their own indentation when they move.
        let mut texts = example.before.iter().chain(&expected).filter(|(path, _)| is_code(path));
        if spelling == "with tabs" && texts.any(|(_, text)| text.contains("<<") || text.contains("/*")) {
            continue;
        }
        let [before, expected] = [&example.before, &expected].map(|files| {
            let mut files = files.clone();
            for (path, text) in &mut files {
                // A new file takes only its line ends from the others.
                if is_code(path) && (example.before.contains_key(path) || spelling == "with CRLF") {
                    *text = respell(text);
                }
            }
            files
        });
        runner.check_result(example, &before, &expected).context(spelling)?;
    }
    let mut notices = Vec::new();
    for derived in left_alone_cases(pack, rule, example)? {
        notices.extend(check_left_alone(catalog, pack, rule, &derived)?);
    }
    Ok(notices)
}

/// One run on `files`, with nothing to compare it to.
pub fn run_example(catalog: &Catalog, pack: &Pack, rule: &Rule, files: &Files) -> Result<Rewrite> {
    Runner { catalog, pack, rule, is_alone: false }.run(files, "")
}

pub fn left_alone_cases(pack: &Pack, rule: &Rule, example: &Example) -> Result<Vec<LeftAlone>> {
    Ok(left_alone::derive(rule, &codebase(&pack.provider, &example.before)?))
}

/// An edit is an error, and a finding is a notice.
pub fn check_left_alone(catalog: &Catalog, pack: &Pack, rule: &Rule, derived: &LeftAlone) -> Result<Vec<String>> {
    // Another rule of the pack may well be for the data source of the same name.
    let rewrite = match (Runner { catalog, pack, rule, is_alone: true }).run(&derived.files, "") {
        Ok(rewrite) => rewrite,
        Err(error) => return Ok(vec![format!("no code that must be left alone could be derived: {error}")]),
    };
    let mut notices = Vec::new();
    for part in &derived.parts {
        let (case, result) = (part.case, rewrite.codebase.text(&part.path).unwrap_or_default());
        // White space does not count, since an edit nearby may lay the block out anew.
        let [kept, all] = [part.text.as_str(), result].map(|text| text.split_whitespace().collect::<String>());
        let before = &derived.files[&part.path];
        ensure!(all.contains(&kept), "it edits the same code {case}\n{}", diff(&part.path, before, result));
        for finding in rewrite.findings.values().flatten() {
            if finding.file == part.path && part.lines.contains(&finding.line) {
                notices.push(format!("it reports the same code {case}: {}", finding.message));
            }
        }
    }
    Ok(notices)
}

#[derive(Clone, Copy)]
struct Runner<'a> {
    catalog: &'a Catalog,
    pack: &'a Pack,
    rule: &'a Rule,
    /// Whether the pack's other rules stay out.
    is_alone: bool,
}

impl Runner<'_> {
    /// That the result parses and keeps every comment is checked whenever edits are applied, and shows as a finding.
    fn check_result(self, example: &Example, before: &Files, expected: &Files) -> Result<()> {
        let first = self.run(before, "")?;
        let (mut found, mut messages) = (Vec::new(), String::new());
        for finding in first.findings.values().flatten() {
            if finding.rule == self.rule.id || finding.rule.starts_with("regrade/") {
                found.push(format!("{} {}:{}", finding.outcome.name(), finding.file, finding.line));
                messages += &format!("\n  {}:{} {}", finding.file, finding.line, finding.message);
            }
        }
        found.sort();
        compare(expected, &first.codebase, &format!("the result differs{messages}"))?;
        ensure!(found == example.findings, "expected the findings {:?}, and got {found:?}{messages}", example.findings);
        let second = self.run(expected, &format!(">= {}", self.pack.since))?;
        compare(expected, &second.codebase, "a second run changed the result")
    }

    fn run(self, files: &Files, constraint: &str) -> Result<Rewrite> {
        let Self { catalog, pack, rule, is_alone } = self;
        let no_facts = Facts::default();
        let facts = catalog.language().map_or(&no_facts, |language| &language.facts);
        let mut rewrite = Rewrite::new(&codebase(&pack.provider, files)?);
        let dirs: BTreeSet<String> = rewrite.codebase.modules().map(|module| module.dir.to_owned()).collect();
        let runs_with_it = |other: &&Rule| match (other.stage, rule.stage) {
            _ if other.id == rule.id => true,
            _ if is_alone => false,
            (Stage::Request, _) | (_, Stage::Request) => false,
            (stage, own) => stage != Stage::Cleanup || own == Stage::Cleanup || pack.provider.is_builtin(),
        };
        let rules: Vec<&Rule> = pack.rules.iter().filter(runs_with_it).collect();
        if pack.provider.is_builtin() {
            let read = |name: &str| files.get(name).map_or(Ok(BTreeMap::new()), |json| Schema::all(json));
            let (schemas, old_schemas) = (read("schema.json")?, read("old-schema.json")?);
            let knowledge = Knowledge { facts, schemas: &schemas, old_schemas: &old_schemas };
            match rule.stage {
                _ if rule.program_change.is_some() => upgrade_terraform(&mut rewrite, rule, facts),
                _ if rule.id == SOURCE_MOVE => {
                    for (old, new) in &facts.former_sources {
                        rewrite.move_source(&dirs.iter().map(String::as_str).collect::<Vec<_>>(), old, new);
                    }
                }
                Stage::Cleanup => rewrite.clean_up(&dirs, &[rule], facts),
                _ => drop(rewrite.convert(&Old::find(&rewrite.codebase, facts), &knowledge, &rules, &rules)),
            }
            return Ok(rewrite);
        }
        if facts.overlaps.get(&pack.provider.name).is_some_and(|overlap| pack.since <= overlap.from) {
            rewrite.codebase = read_as_0_11(&rewrite.codebase, &dirs);
        }
        let range = Range::below(&pack.since);
        let range = if rule.stage == Stage::Cleanup { Range::exactly(&pack.since) } else { range };
        let known = InUse { range, allowed: constraint.parse::<Constraint>()?.range(), is_bumped: false };
        let in_use: BTreeMap<String, InUse> = dirs.iter().map(|dir| (dir.clone(), known.clone())).collect();
        let scope: BTreeSet<&str> = dirs.iter().map(String::as_str).collect();
        if pack.module.is_some() {
            rewrite.run_on_calls(pack, &rules, &scope, true);
            return Ok(rewrite);
        }
        let used = Codebase::providers(rewrite.codebase.modules());
        let companions = used.into_iter().filter(|provider| pack.also.contains(&provider.name));
        let family: Vec<Address> = [pack.provider.clone()].into_iter().chain(companions).collect();
        let moving = |provider| ProviderMove { provider, target: &pack.since, in_use: in_use.clone(), scope: &scope };
        let moves: Vec<ProviderMove> = family.iter().map(moving).collect();
        rewrite.run_packs(&moves, &[pack], |_, other| runs_with_it(&other));
        Ok(rewrite)
    }
}

/// As if each module had moved from the release before the rule's to those that its `required_version` allows.
fn upgrade_terraform(rewrite: &mut Rewrite, rule: &Rule, facts: &Facts) {
    let Some((&product, releases)) = rule.program_change.iter().flat_map(|change| &change.releases).next() else {
        return;
    };
    let mut runs = BTreeMap::new();
    for module in rewrite.codebase.modules() {
        let run =
            Run { product, releases: module.program_range(product), moved_from: Some(Range::below(&releases.since)) };
        runs.insert(module.dir.to_owned(), vec![run]);
    }
    let extent = Extent { refused: When::Any, deprecated: When::Any, notes_the_rest: false };
    rewrite.update_backends(&runs, &[rule], facts, extent);
}

fn compare(expected: &Files, codebase: &Codebase, fault: &str) -> Result<()> {
    let paths = codebase.modules().flat_map(|module| module.paths()).chain(expected.keys().map(String::as_str));
    for path in paths.filter(|path| is_code(path) || gives_variables(path)) {
        let (text, actual) = (expected.get(path).map_or("", String::as_str), codebase.text(path).unwrap_or_default());
        ensure!(actual == text, "{fault}\n{}", diff(path, text, actual));
    }
    Ok(())
}

fn diff(path: &str, expected: &str, actual: &str) -> String {
    TextDiff::from_lines(expected, actual).unified_diff().header("expected", path).to_string()
}

fn codebase(provider: &Address, files: &Files) -> Result<Codebase> {
    let mut documents: BTreeMap<String, Arc<Document>> = BTreeMap::new();
    // Examples leave out the source that a provider from another publisher needs.
    if !["hashicorp", "module"].contains(&provider.namespace.as_str()) {
        let requirement = requiring(&settings::entry(&provider.name, provider, ""));
        documents.insert("requirement".to_owned(), Arc::new(Document::parse(requirement)?));
    }
    let shared = Outline { files: documents.keys().cloned().collect(), ..Outline::default() };
    let mut outlines: BTreeMap<String, Outline> = BTreeMap::new();
    for (path, text) in files.iter().filter(|(path, _)| is_code(path)) {
        let document = parse_file(path, text.clone())
            .map_err(|finding| anyhow!("{path}:{}: {}", finding.line, finding.message))?;
        let outline = outlines.entry(parent(path).to_owned()).or_insert_with(|| shared.clone());
        outline.files.push(path.clone());
        for (call, _, dir) in local_sources(&document, |source| !source.contains("//")) {
            outline.calls.insert(call.to_owned(), dir.trim_start_matches("./").to_owned());
        }
        documents.insert(path.clone(), Arc::new(document));
    }
    let others = files.clone().into_iter().filter(|(path, _)| !is_code(path));
    let (variable_files, decoded): (Files, Files) = others.partition(|(path, _)| gives_variables(path));
    outlines.entry(".".to_owned()).or_default().decoded = decoded;
    Ok(Codebase::new(documents, outlines).with_variable_files(variable_files))
}

fn with_tabs(text: &str) -> String {
    let lines = text.split_inclusive('\n').map(|line| {
        let code = line.trim_start_matches("  ");
        "\t".repeat((line.len() - code.len()) / 2) + code
    });
    lines.collect()
}

fn is_code(path: &str) -> bool {
    path.ends_with(".tf")
}
