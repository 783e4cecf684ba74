//! The verdict's line, and the section that says what it rests on.

use git2::Oid;
use itertools::Itertools;

use super::markdown::{cell, from_message};
use super::parts::{list, section};
use crate::finding::code;
use crate::proof::{Action, Proof, Verdict};

const PLAN_HEADING: &str = "Plan summary";
const PROOF_HEADING: &str = "Proof";

pub fn on_top_of(base: impl std::fmt::Display) -> String {
    format!("on top of `{base:.7}`")
}

pub fn at(commit: Oid) -> String {
    format!("at `{commit:.7}`")
}

pub fn first_line(verdict: &Verdict) -> String {
    format!("**{}**\n", from_message(&verdict.text))
}

pub fn with_new_verdict(description: &str, verdict: &Verdict) -> String {
    first_line(verdict) + description.split_once('\n').map_or("", |(_, rest)| rest)
}

/// A stored description, with another verdict and another proof. The upgrade that it was rendered from is not stored.
pub fn with_new_proof(description: &str, verdict: &Verdict, proof_section: &str) -> String {
    let rest = description.split_once('\n').map_or("", |(_, rest)| rest);
    let end = [PLAN_HEADING, PROOF_HEADING].iter().find_map(|heading| rest.find(&format!("\n## {heading}\n")));
    format!("{}{}{proof_section}", first_line(verdict), &rest[..end.unwrap_or(rest.len())])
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
    lines.extend(proof.test_details());
    lines.extend(proof.comparison.iter().flat_map(|comparison| comparison.details()));
    lines.extend(proof.plan.iter().flat_map(|plan| &plan.changes).map(ToString::to_string));
    if let Some(plan) = proof.real_plan() {
        lines.extend(plan.outputs.iter().map(|name| format!("change output {}", code(name))));
    }
    let lines = list(lines.iter().map(|line| format!("- {}", from_message(line))));
    if lines.is_empty() { lines } else { format!("\nIn {}:\n\n{lines}", from_message(&proof.place())) }
}
