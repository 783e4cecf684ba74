//! The pack for Terraform's own language: the conversion from 0.11, and clean-up of what 0.11 left behind.
//! It also rewrites `backends` for later releases, and providers' `sources` where those have changed.

mod backends;
mod connection_host;
mod destroy_provisioners;
mod dialect;
mod from_0_11;
mod providers;
mod quoted_references;
mod sources;
mod spellings;
mod template_file;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};

pub use backends::{Extent, Run, When};
pub use dialect::{Old, read_as_0_11};
pub use from_0_11::RULE as CONVERSION;
pub use sources::{RULE as SOURCE_MOVE, source_obstacle};

use crate::codebase::schema::Schema;
use crate::codebase::{Address, Module};
use crate::finding::{Builtin, Finding, Outcome, Place, cause, folder};
use crate::hcl::{Document, quoted};
use crate::parallel;
use crate::rewrite::edit::{Changes, Rewrite, among, settings};
pub use crate::rewrite::rules::{Facts, Overlap};
use crate::rewrite::{Rule, Stage};

type CleanUp = fn(&mut Changes, &CleanUpInput);

pub struct Knowledge<'a> {
    pub facts: &'a Facts,
    pub schemas: &'a BTreeMap<Address, Schema>,
    /// Of the releases that the code was written for, where those are others.
    pub old_schemas: &'a BTreeMap<Address, Schema>,
}

/// The modules that were in 0.11.
pub struct Converted {
    pub done: BTreeSet<String>,
    pub stuck: BTreeSet<String>,
}

/// What a clean-up rule knows beyond the code.
struct CleanUpInput<'a> {
    facts: &'a Facts,
    was_0_11: bool,
}

/// The clean-up rules for what today's Terraform refuses.
pub const NEEDED_TODAY: [&str; 4] = [
    "terraform/quoted-types",
    "terraform/collection-functions",
    "terraform/connection-host",
    "terraform/destroy-provisioners",
];

const TEMPLATE_FILE: &str = "terraform/template-file";

const CLEAN_UPS: [(&str, CleanUp); 9] = [
    ("terraform/interpolation-only", spellings::interpolation_only),
    ("terraform/quoted-types", spellings::quoted_types),
    ("terraform/collection-functions", spellings::collection_functions),
    ("terraform/quoted-references", quoted_references::unquote),
    ("terraform/dot-index", spellings::dot_index),
    (TEMPLATE_FILE, template_file::replace),
    ("terraform/connection-host", connection_host::add),
    ("terraform/destroy-provisioners", destroy_provisioners::read_only_self),
    ("terraform/provider-version", providers::declare),
];

impl Rewrite {
    /// Converts the modules that are known to be in 0.11 or prove to be, and finishes them with the clean-up `rules`.
    /// Undecided ones get only the `harmless` rules, and only if both languages read them alike.
    pub fn convert(&mut self, old: &Old, knowledge: &Knowledge, rules: &[&Rule], harmless: &[&Rule]) -> Converted {
        let is_old = |dir: &str| old.suspects.contains(dir) || old.known.contains(dir);
        let groups = self.on_connected(is_old, |group| group.convert_connected(old, knowledge, rules, harmless));
        let done = groups.iter().flat_map(|it| it.done.clone()).collect();
        Converted { done, stuck: groups.into_iter().flat_map(|it| it.stuck).collect() }
    }

    fn convert_connected(
        &mut self,
        old: &Old,
        knowledge: &Knowledge,
        rules: &[&Rule],
        harmless: &[&Rule],
    ) -> Converted {
        let (suspects, known) = (&among(&self.codebase, &old.suspects), among(&self.codebase, &old.known));
        let before = self.codebase.clone();
        let (old, problems) = dialect::with_variable_files(&read_as_0_11(&before, suspects), suspects);
        let mut conversion = from_0_11::convert(&old, suspects, knowledge);
        let mut dirs = dialect::spread(&before, suspects, known.union(&conversion.proven_old).cloned().collect());
        let mut findings: Vec<(String, Finding)> =
            conversion.differences.iter().filter(|(dir, _)| !dirs.contains(dir)).map(undecided).collect();
        let ambiguous = dialect::connected(&before, suspects, findings.iter().map(|(dir, _)| dir.clone()).collect());
        let alike = suspects.iter().filter(|dir| !dirs.contains(*dir) && !ambiguous.contains(*dir)).cloned().collect();
        if dirs != *suspects {
            conversion = from_0_11::convert(&old, &dirs, knowledge);
        }
        findings.extend(problems.into_iter().filter(|(dir, _)| dirs.contains(dir)));
        let mut documents: BTreeMap<&str, Document> = BTreeMap::new();
        let mut refusals: Vec<(Module, Finding)> = Vec::new();
        for module in old.modules_in(&dirs) {
            refusals.extend(dialect::unread_file(module).map(|finding| (module, finding)));
            for file in paths(module).filter_map(|path| old.file(path)) {
                match conversion.texts.get(file.path).map(|texts| checked(texts, file.document)) {
                    Some(Ok(document)) => _ = documents.insert(file.path, document),
                    Some(Err(error)) => refusals.push((module, refusal(file.path, module, &error))),
                    None => {}
                }
            }
        }
        // One Terraform runs a module with all that it calls, so they are converted together or not at all.
        let stuck =
            dialect::connected(&before, &dirs, refusals.iter().map(|(module, _)| module.dir.to_owned()).collect());
        dirs.retain(|dir| !stuck.contains(dir));
        findings.extend(refusals.into_iter().map(|(module, finding)| (module.dir.to_owned(), finding)));
        findings
            .extend(conversion.findings.into_iter().filter(|(dir, finding)| dirs.contains(dir) || !finding.is_edit()));
        for module in old.modules_in(&dirs) {
            for path in paths(module) {
                let Some(document) = documents.remove(path.as_str()) else { continue };
                if before.text(path) != Some(&document.text) {
                    let message = "This file is converted from Terraform 0.11.";
                    let finding = Place::line(path, 1).finding(CONVERSION, Outcome::Rewritten, message);
                    findings.push((module.dir.to_owned(), finding));
                }
                self.codebase.set(path, document);
            }
        }
        self.report(findings, &before);
        self.run_on(&dirs, CONVERSION, require_modern_terraform);
        self.run_clean_up(&dirs, rules, &CleanUpInput { facts: knowledge.facts, was_0_11: true });
        self.run_clean_up(&alike, harmless, &CleanUpInput { facts: knowledge.facts, was_0_11: false });
        Converted { done: dirs, stuck }
    }

    /// Runs the language's clean-up rules among `rules` on modern modules.
    pub fn clean_up(&mut self, dirs: &BTreeSet<String>, rules: &[&Rule], facts: &Facts) {
        let input = CleanUpInput { facts, was_0_11: false };
        let clean_up = |group: &mut Self| group.run_clean_up(&among(&group.codebase, dirs), rules, &input);
        self.on_connected(|dir| dirs.contains(dir), clean_up);
    }

    fn run_clean_up(&mut self, dirs: &BTreeSet<String>, rules: &[&Rule], input: &CleanUpInput) {
        let is_chosen = |id: &str| rules.iter().any(|rule| rule.id == id && rule.stage == Stage::Cleanup);
        for (id, clean_up) in CLEAN_UPS.into_iter().filter(|(id, _)| is_chosen(id)) {
            let before = self.codebase.clone();
            self.run_on(dirs, id, |changes| clean_up(changes, input));
            // The others only respell what people wrote.
            if id == TEMPLATE_FILE {
                self.simplify_since(&before);
            }
        }
    }

    fn run_on(&mut self, dirs: &BTreeSet<String>, rule: &str, edit: impl Fn(&mut Changes) + Sync) {
        let before = self.codebase.clone();
        let modules = before.modules_in(dirs).filter(|module| !module.is_0_11());
        let modules: Vec<Module> = modules.collect();
        let changes = parallel::map(&modules, |module| {
            let mut changes = Changes::new(*module, rule);
            edit(&mut changes);
            changes
        });
        self.absorb(changes, &before);
    }
}

/// Also what tells a later run that the module is modern.
fn require_modern_terraform(changes: &mut Changes) {
    if changes.module.requirements().terraform.is_empty() {
        settings::add(changes, None, &format!("required_version = {}", quoted(from_0_11::REQUIRED_VERSION)));
    }
}

fn paths<'a>(module: Module<'a>) -> impl Iterator<Item = &'a String> {
    module.outline.files.iter().chain(&module.outline.variable_files)
}

fn checked(texts: &BTreeSet<String>, old: &Document) -> Result<Document> {
    let [text] = Vec::from_iter(texts)[..] else { bail!("the modules that link to it need different edits") };
    let document = Document::parse(text).context("the result would not parse")?;
    ensure!(document.has_comments_of(old), "a comment would be lost");
    Ok(document)
}

fn refusal(path: &str, module: Module, error: &anyhow::Error) -> Finding {
    let (dir, cause) = (folder(module.dir), cause(error));
    let message = format!("This file keeps {dir} in Terraform 0.11, with the modules around it: {cause}.");
    let remedy = "Settle the other findings in it, then run regrade again.";
    Place::line(path, 1).manual(Builtin::RewriteRefused, message, remedy)
}

fn undecided((dir, difference): &(String, Finding)) -> (String, Finding) {
    let message =
        "Terraform 0.11 and later versions give this different values, and the code does not show which runs it.";
    let remedy = "Set `required_version` to `~> 0.11.14` to have it converted, or to `>= 0.12` if it is modern.";
    let finding = Finding { outcome: Outcome::Manual, message: message.to_owned(), ..difference.clone() };
    (dir.clone(), finding.with_remedy(remedy))
}
