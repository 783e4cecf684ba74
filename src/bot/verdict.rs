//! The first line of a pull request: what was proved, and what was not.

use crate::finding::{Finding, Outcome, code_list, counted};
use crate::proof::{Level, PlanSummary, Proof};

pub struct Verdict {
    /// Backticks mark code.
    pub text: String,
    pub is_draft: bool,
}

impl Verdict {
    pub fn of(proofs: &[Proof], findings: &[Finding]) -> Self {
        let manual = findings.iter().filter(|finding| finding.outcome == Outcome::Manual).count();
        let person = match manual {
            0 => String::new(),
            1 => " 1 place needs a person.".to_owned(),
            _ => format!(" {} need a person.", counted(manual, "place")),
        };
        Self { text: evidence(proofs) + &person, is_draft: manual > 0 || proofs.iter().any(|proof| !proof.passed) }
    }
}

/// The weakest result leads.
fn evidence(proofs: &[Proof]) -> String {
    let modules = |test: &dyn Fn(&Proof) -> bool| {
        let named: Vec<&str> = proofs.iter().filter(|proof| test(proof)).map(|proof| proof.module.as_str()).collect();
        (!named.is_empty()).then(|| if proofs.len() == 1 { String::new() } else { format!(" in {}", code_list(named)) })
    };
    let planned = |test: fn(&PlanSummary) -> bool| modules(&|proof| proof.plan.as_ref().is_some_and(test));
    let fails_anew = |proof: &Proof, level: Level| {
        !proof.passed && proof.level == level && proof.errors.iter().any(|error| !error.is_preexisting)
    };
    if proofs.is_empty() {
        "Not proved: proof is switched off.".to_owned()
    } else if let Some(place) = planned(PlanSummary::destroys) {
        format!("Do not merge as it is: the plan replaces or destroys resources{place}.")
    } else if let Some(place) = modules(&|proof| fails_anew(proof, Level::Validate)) {
        format!("Not ready: `validate` fails{place}.")
    } else if let Some(place) = modules(&|proof| fails_anew(proof, Level::Plan)) {
        format!("Not ready: `plan` fails{place}.")
    } else if let Some(place) = modules(&|proof| proof.level == Level::Compare && !proof.passed) {
        format!("Not ready: valid, but planned values differ{place}, in ways that no rule declares.")
    } else if let Some(place) = modules(&|proof| proof.level == Level::None) {
        format!("Not proved: terraform could not be run{place}.")
    } else if let Some(place) = modules(&|proof| !proof.passed) {
        format!("Not proved: `validate` fails{place} with or without this change.")
    } else if let Some(place) = planned(|plan| !plan.from_empty_state && !plan.is_no_op()) {
        format!("Valid, but the plan on the existing state has changes{place}. Read it before you merge.")
    } else if let Some(place) = modules(&|proof| proof.level == Level::Validate) {
        let place = if proofs.iter().all(|proof| proof.level == Level::Validate) { "" } else { &place };
        format!("Valid. No plan was made{place}, so the effect on running infrastructure is not proved.")
    } else if let Some(place) = modules(&|proof| proof.level == Level::Compare) {
        let comparisons = || proofs.iter().filter_map(|proof| proof.comparison.as_ref());
        let compared: usize = comparisons().map(|comparison| comparison.compared).sum();
        let all = counted(
            compared + comparisons().map(|comparison| comparison.not_compared.len()).sum::<usize>(),
            "resource",
        );
        let place = if proofs.iter().all(|proof| proof.level == Level::Compare) { "" } else { &place };
        format!(
            "Valid, with the same planned values for {compared} of {all}{place}. No plan on the real state was made."
        )
    } else if let Some(place) = planned(|plan| plan.from_empty_state) {
        format!("Valid, and planned from empty state{place}. The effect on running infrastructure is not proved.")
    } else {
        "No changes: a refreshed plan on the existing state creates, changes and destroys nothing.".to_owned()
    }
}
