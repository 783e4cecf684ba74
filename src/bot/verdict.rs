//! The first line of a pull request: what was proved, and what was not.

use crate::finding::{Finding, Outcome, counted};
use crate::forge::Label;
use crate::proof::{Action, Level, PlanSummary, Proof};

const DESTROYS: Label = Label { name: "regrade: destroys", color: "#cf222e" };
const NOT_READY: Label = Label { name: "regrade: not ready", color: "#bc4c00" };
const CHANGES: Label = Label { name: "regrade: changes", color: "#bf8700" };
const NOT_PLANNED: Label = Label { name: "regrade: not planned", color: "#6e7781" };
const NO_CHANGES: Label = Label { name: "regrade: no changes", color: "#2da44e" };
pub const LABELS: [Label; 5] = [DESTROYS, NOT_READY, CHANGES, NOT_PLANNED, NO_CHANGES];

pub struct Verdict {
    /// Backticks mark code.
    pub text: String,
    pub is_draft: bool,
    /// `None` where proof is switched off.
    pub label: Option<Label>,
    /// How many places need a person.
    pub manual: usize,
}

impl Verdict {
    pub fn of(proofs: &[Proof], findings: &[Finding]) -> Self {
        Self::new(proofs, findings.iter().filter(|finding| finding.outcome == Outcome::Manual).count())
    }

    pub fn new(proofs: &[Proof], manual: usize) -> Self {
        let person = match manual {
            0 => String::new(),
            1 => " 1 place needs a person.".to_owned(),
            _ => format!(" {} need a person.", counted(manual, "place")),
        };
        let is_draft = manual > 0 || proofs.iter().any(|proof| !proof.passed);
        let mut real_plans = proofs.iter().filter_map(Proof::real_plan);
        let label = if real_plans.clone().any(PlanSummary::destroys) {
            DESTROYS
        } else if manual > 0 || proofs.iter().any(|proof| !proof.passed && !proof.is_awaited()) {
            NOT_READY
        } else if real_plans.any(|plan| !plan.is_no_op()) {
            CHANGES
        } else if proofs.iter().all(Proof::shows_no_changes) {
            NO_CHANGES
        } else {
            NOT_PLANNED
        };
        Self { text: evidence(proofs) + &person, is_draft, label: (!proofs.is_empty()).then_some(label), manual }
    }

    pub fn destroys(&self) -> bool {
        self.label == Some(DESTROYS)
    }

    /// Whether every workspace of every module has a real plan, each is a no-op, and nothing is left for a person.
    pub fn is_harmless(&self) -> bool {
        self.label == Some(NO_CHANGES)
    }
}

/// "replaces `aws_db_instance.main` (forced by `engine`) and 2 more". What the change itself causes goes first.
fn losses(proofs: &[Proof]) -> String {
    let changes = proofs.iter().filter_map(|proof| proof.plan.as_ref()).flat_map(|plan| &plan.changes);
    let losses = changes.filter(|change| matches!(change.action, Action::Destroy | Action::Replace));
    let Some(first) = losses.clone().min_by_key(|change| change.is_drift) else { return String::new() };
    let verb = if first.action == Action::Replace { "replaces" } else { "destroys" };
    let drift = if losses.clone().all(|change| change.is_drift) { ", as the base's plan does" } else { "" };
    let more = match losses.count() - 1 {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    format!("{verb} {}{more}{drift}", first.subject())
}

/// " in `a`, `b` (`prod`) and 3 more"
fn places(proofs: &[&Proof]) -> String {
    const SHOWN: usize = 6;
    let mut names: Vec<String> = proofs.iter().take(SHOWN).map(|proof| proof.place()).collect();
    names.extend((proofs.len() > SHOWN).then(|| format!("{} more", proofs.len() - SHOWN)));
    match &names[..] {
        [most @ .., last] if !most.is_empty() => format!(" in {} and {last}", most.join(", ")),
        _ => format!(" in {}", names.concat()),
    }
}

/// The weakest result leads.
fn evidence(proofs: &[Proof]) -> String {
    let modules = |test: &dyn Fn(&Proof) -> bool| {
        let named: Vec<&Proof> = proofs.iter().filter(|proof| test(proof)).collect();
        (!named.is_empty()).then(|| if proofs.len() == 1 { String::new() } else { places(&named) })
    };
    let planned = |test: fn(&PlanSummary) -> bool| modules(&|proof| proof.plan.as_ref().is_some_and(test));
    let fails_anew = |proof: &Proof, level: Level| {
        !proof.passed && proof.level == level && proof.errors.iter().any(|error| !error.is_preexisting)
    };
    if proofs.is_empty() {
        "Not proved: proof is switched off.".to_owned()
    } else if let Some(place) = planned(PlanSummary::destroys) {
        format!("Do not merge as it is: the plan{place} {}.", losses(proofs))
    } else if let Some(place) = modules(&|proof| fails_anew(proof, Level::Validate)) {
        format!("Not ready: `validate` fails{place}.")
    } else if let Some(place) = modules(&|proof| fails_anew(proof, Level::Plan)) {
        format!("Not ready: `plan` fails{place}.")
    } else if let Some(place) = modules(&|proof| proof.level == Level::Compare && !proof.passed) {
        format!("Not ready: valid, but planned values differ{place}, in ways that no rule declares.")
    } else if let Some(place) = modules(&|proof| proof.level == Level::None && !proof.is_awaited()) {
        format!("Not proved: terraform could not be run{place}.")
    } else if let Some(place) = modules(&|proof| !proof.passed && !proof.is_awaited()) {
        format!("Not proved: `validate` fails{place} with or without this change.")
    } else if let Some(place) = modules(&Proof::is_awaited) {
        format!("Not proved: there is no plan of the latest commit{place}.")
    } else if let Some(place) = planned(|plan| !plan.from_empty_state && !plan.is_no_op()) {
        let is_drift = proofs.iter().filter_map(Proof::real_plan).all(|plan| plan.is_no_op() || plan.is_all_drift());
        let drift = if is_drift { ", to resources and attributes that the base's plan changes too" } else { "" };
        format!("Valid, but the plan on the existing state has changes{place}{drift}. Read it before you merge.")
    } else if let Some(place) = modules(&|proof| proof.level == Level::Validate) {
        let place = if proofs.iter().all(|proof| proof.level == Level::Validate) { "" } else { &place };
        format!("Valid. No plan was made{place}, so the effect on running infrastructure is not proved.")
    } else if let Some(place) = modules(&|proof| proof.level == Level::Compare)
        && proofs.iter().any(Proof::shows_no_changes)
    {
        format!("Valid, with no changes where it was planned. No plan on the real state was made{place}.")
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
