//! The words of a pull request and its commit.

use std::collections::BTreeSet;

use git2::Oid;
use itertools::Itertools;

use super::markdown::{cell, from_message};
use crate::codebase::{Range, Series};
use crate::finding::{Builtin, Finding, Outcome, code, printable};
use crate::proof::{Action, Proof, Verdict};
use crate::rewrite::Catalog;
use crate::upgrade::Upgrade;

const PLAN_HEADING: &str = "Plan summary";
const PROOF_HEADING: &str = "Proof";

pub struct Description<'a> {
    pub upgrade: &'a Upgrade,
    pub catalog: &'a Catalog,
    pub findings: &'a [Finding],
    pub proofs: &'a [Proof],
    pub verdict: &'a Verdict,
    /// What was checked.
    pub basis: &'a str,
}

pub fn title(subject: &str, upgrade: &Upgrade) -> String {
    let is_plain = |dir: &str| dir.len() <= 80 && dir.chars().all(|c| c.is_alphanumeric() || "/-_.".contains(c));
    let breaking = if breaks_callers(&upgrade.findings_in_changed_roots()) { "Breaking: " } else { "" };
    match &upgrade.proof_requests()[..] {
        [only] if only.module != "." && is_plain(&only.module) => format!("{breaking}{subject} in {}", only.module),
        _ => format!("{breaking}{subject}"),
    }
}

fn breaks_callers(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.rule == Builtin::BreaksCallers.id())
}

pub fn commit_message(title: &str, findings: &[Finding], catalog: &Catalog) -> String {
    let mut message = format!("{title}\n");
    let applied = findings.iter().filter(|finding| finding.is_edit()).map(|finding| &finding.rule).sorted().dedup();
    message.extend(applied.filter_map(|id| catalog.rule(id)).map(|(_, rule)| format!("\n{}\n", printable(&rule.why))));
    if breaks_callers(findings) {
        // Release tools take this footer for a new major.
        message += "\nBREAKING CHANGE: callers must import the new resources.\n";
    }
    message
}

impl Description<'_> {
    pub fn render(&self) -> String {
        let notes = self.findings.iter().filter(|finding| finding.outcome == Outcome::Note);
        first_line(self.verdict)
            + &self.uncovered()
            + &section("What changed", &self.changes())
            + &section("What needs a person", &self.for_people())
            + &section("Good to know", &findings_list(notes))
            + &proof_section(self.proofs, self.basis)
    }

    fn uncovered(&self) -> String {
        let mut text = String::new();
        for moved in &self.upgrade.moves {
            let Some((series, url)) = &moved.uncovered else { continue };
            let guide = url.as_ref().map_or("upgrade guide".to_owned(), |url| format!("[upgrade guide]({url})"));
            let provider = from_message(&moved.provider.to_string());
            text += &format!("\nNo rules cover {provider} {series}. Read its {guide} before you merge.\n");
        }
        text
    }

    fn changes(&self) -> String {
        let by_rule = self.findings.iter().filter(|it| it.is_edit()).into_group_map_by(|it| it.rule.as_str());
        let places = |findings: &[&Finding]| {
            list(findings.iter().map(|finding| format!("- {} {}", place(finding), from_message(&finding.message))))
        };
        let mut text = String::new();
        let packs: BTreeSet<&str> = by_rule.keys().filter_map(|id| id.split('/').next()).collect();
        for (pack, rule) in packs.into_iter().flat_map(|name| self.catalog.rules_near(name)) {
            let Some(findings) = by_rule.get(rule.id.as_str()) else { continue };
            let guide = rule.guide.as_ref().or(pack.guide.as_ref()).map(|url| format!(", [upgrade guide]({url})"));
            let (why, guide) = (from_message(&rule.why), guide.unwrap_or_default());
            text += &format!("{why} (`{}`{guide})\n\n{}\n", rule.id, places(findings));
        }
        for builtin in [Builtin::Removed, Builtin::ChangedDefault, Builtin::Schema, Builtin::ModuleDifference] {
            if let Some(findings) = by_rule.get(builtin.id()) {
                text += &format!("{}\n\n{}\n", builtin.why(), places(findings));
            }
        }
        let versions = [Builtin::Outdated, Builtin::OutdatedModule].into_iter().filter_map(|it| by_rule.get(it.id()));
        let moved = versions.flatten().copied().filter(|finding| finding.outcome == Outcome::Rewritten).collect_vec();
        if !moved.is_empty() {
            text += &format!("The version:\n\n{}", places(&moved));
        }
        text
    }

    /// The steps for a module's major that must be applied before the next: the one that it leaves, or comes to.
    fn stages(&self) -> (BTreeSet<String>, BTreeSet<String>) {
        let (mut before, mut after) = (BTreeSet::new(), BTreeSet::new());
        for (call, release) in self.upgrade.moved_calls() {
            let (from, to) = (call.module.version.as_ref().map(Series::of), Series::of(&release));
            let Some(from) = from.filter(|from| *from < to) else { continue };
            let module = code(&call.module.location);
            for pack in self.catalog.crossed_module_packs(&call.site.call().source, &Range::ANY.low, &release) {
                let (Some(why), major) = (&pack.stop, Series::of(&pack.since)) else { continue };
                if major == from {
                    before.insert(format!("Before you merge, make sure that {module} {major} has been applied. {why}"));
                } else if major == to {
                    after.insert(format!(
                        "{module} {major} is a stage. Once this is merged, regrade proposes the next major version, \
                         if your settings and providers allow it. Apply this before you merge that."
                    ));
                }
            }
        }
        (before, after)
    }

    fn for_people(&self) -> String {
        let tasks = task_list(self.findings);
        let (before, after) = self.stages();
        let steps = before.iter().chain(&self.upgrade.steps).chain(&after).enumerate();
        let steps: String = steps.map(|(index, step)| format!("{}. {}\n", index + 1, from_message(step))).collect();
        if steps.is_empty() { tasks } else { format!("{tasks}\nWhen you roll it out:\n\n{steps}") }
    }
}

pub fn on_top_of(base: impl std::fmt::Display) -> String {
    format!("on top of `{base:.7}`")
}

pub fn at(commit: Oid) -> String {
    format!("at `{commit:.7}`")
}

fn task_list(findings: &[Finding]) -> String {
    let with = |outcome: Outcome| findings.iter().filter(move |finding| finding.outcome == outcome);
    let tasks = with(Outcome::Manual).chain(with(Outcome::Review));
    let tasks = list(tasks.map(|finding| format!("- [ ] {}", item(finding))));
    if tasks.is_empty() { "Nothing in the code.\n".to_owned() } else { tasks }
}

/// A description that was rendered with the tasks `old`, with `new` in their place.
pub fn with_tasks(description: &str, old: &[Finding], new: &[Finding]) -> String {
    description.replacen(&task_list(old), &task_list(new), 1)
}

pub fn first_line(verdict: &Verdict) -> String {
    format!("**{}**\n", from_message(&verdict.text))
}

fn section(heading: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("\n## {heading}\n\n{}\n", text.trim_end()) }
}

/// A stored description, with another verdict and another proof. The upgrade that it was rendered from is not stored.
pub fn with_new_proof(description: &str, verdict: &Verdict, proof_section: &str) -> String {
    let rest = description.split_once('\n').map_or("", |(_, rest)| rest);
    let end = [PLAN_HEADING, PROOF_HEADING].iter().find_map(|heading| rest.find(&format!("\n## {heading}\n")));
    format!("{}{}{proof_section}", first_line(verdict), &rest[..end.unwrap_or(rest.len())])
}

/// `new`, with the tasks ticked that people have ticked in `old`.
pub fn with_ticks(new: &str, old: &str) -> String {
    let done: BTreeSet<&str> =
        old.lines().filter_map(|line| line.strip_prefix("- [x] ").or(line.strip_prefix("- [X] "))).collect();
    list(new.lines().map(|line| match line.strip_prefix("- [ ] ").filter(|task| done.contains(task)) {
        Some(task) => format!("- [x] {task}"),
        None => line.to_owned(),
    }))
}

/// One list item for each.
pub fn findings_list<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    list(findings.into_iter().map(|finding| format!("- {}", item(finding))))
}

/// `basis` says what was checked.
pub fn proof_section(proofs: &[Proof], basis: &str) -> String {
    let plans = || proofs.iter().filter_map(|proof| proof.plan.as_ref());
    let Some(first) = proofs.first() else { return String::new() };
    let is_used = |action: &Action| *action != Action::Forget || plans().any(|plan| plan.count(*action) > 0);
    let actions = Action::ALL.into_iter().filter(|action| plans().next().is_some() && is_used(action)).collect_vec();
    let heads = actions.iter().map(|it| format!(" {}{} |", it.name()[..1].to_uppercase(), &it.name()[1..])).join("");
    let tool = first.tool.as_ref().map(|tool| format!(" with {}", from_message(tool))).unwrap_or_default();
    let columns = "--:|".repeat(actions.len());
    let mut text = format!("Checked {basis}{tool}.\n\n| Module | Before | After |{heads}\n|---|---|---|{columns}\n");
    let sorted = proofs.iter().sorted_by_key(|proof| proof.grade()).collect_vec();
    for proof in &sorted {
        let count = |action| proof.plan.as_ref().map_or("–".to_owned(), |plan| plan.count(action).to_string());
        let before = proof.valid_before.map_or("not checked", |is_valid| if is_valid { "valid" } else { "invalid" });
        let counts: String = actions.iter().map(|action| format!(" {} |", count(*action))).collect();
        text += &format!("| {} | {before} | {} |{counts}\n", cell(&proof.place()), cell(&proof.headline()));
    }
    text.extend(sorted.into_iter().map(details));
    if plans().any(|plan| !plan.from_empty_state && !plan.is_no_op() && !plan.has_base) {
        text += "\nThe base branch was not planned, so some of these changes may be drift that it has too.\n";
    }
    section(if plans().next().is_some() { PLAN_HEADING } else { PROOF_HEADING }, &text)
}

fn details(proof: &Proof) -> String {
    let mut lines = Vec::new();
    lines.extend(proof.limit_without_gaps().map(|limit| format!("The proof went no further: {limit}.")));
    lines.extend(proof.errors.iter().map(code));
    lines.extend(proof.comparison.iter().flat_map(|comparison| comparison.details()));
    lines.extend(proof.plan.iter().flat_map(|plan| &plan.changes).map(ToString::to_string));
    if let Some(plan) = proof.real_plan() {
        lines.extend(plan.outputs.iter().map(|name| format!("change output {}", code(name))));
    }
    let lines = list(lines.iter().map(|line| format!("- {}", from_message(line))));
    if lines.is_empty() { lines } else { format!("\nIn {}:\n\n{lines}", from_message(&proof.place())) }
}

fn place(finding: &Finding) -> String {
    from_message(&code(format!("{}:{}", finding.file, finding.line)))
}

fn item(finding: &Finding) -> String {
    let message = format!("{} {}", finding.message, finding.remedy.as_deref().unwrap_or_default());
    format!("{} {}", place(finding), from_message(&message))
}

fn list(lines: impl Iterator<Item = String>) -> String {
    lines.map(|line| line + "\n").collect()
}
