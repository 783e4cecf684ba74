//! The verdict on a whole change, and its sentence. Backticks mark code.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::plan::Action;
use super::result::{Grade, Proof, TestRun, count_tests};
use crate::finding::{Finding, Outcome, code, counted};

/// The whole cause is among a proof's details.
const MAX_CAUSE_CHARS: usize = 300;

/// On a whole change: its weakest proof, and what it leaves to people.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Verdict {
    pub grade: Grade,
    /// Whether it can be merged on regrade's word alone.
    pub is_ready: bool,
    /// How many places need a person.
    pub manual: usize,
    /// How many rewrites have a named risk, or a step to take.
    pub review: usize,
    /// How many more of either kind a person has accepted. Absent if none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub accepted: usize,
    /// Backticks mark code.
    pub text: String,
}

impl Verdict {
    pub fn of(proofs: &[Proof], findings: &[Finding]) -> Self {
        let count = |outcome: Outcome| findings.iter().filter(|finding| finding.outcome == outcome).count();
        Self::new(proofs, count(Outcome::Manual), count(Outcome::Review))
    }

    pub fn new(proofs: &[Proof], manual: usize, review: usize) -> Self {
        let grade = proofs.iter().map(Proof::grade).min().unwrap_or(Grade::Unchecked);
        let person = match manual {
            0 => String::new(),
            1 => " 1 place needs a person.".to_owned(),
            _ => format!(" {} need a person.", counted(manual, "place")),
        };
        let tests = count_tests(proofs.iter().flat_map(|proof| &proof.tests)).filter(|_| !grade.is_failure());
        let tests = tests.map(|tests| format!(" {tests}.")).unwrap_or_default();
        let is_ready = grade.is_ready() && manual == 0 && review == 0;
        Self { grade, is_ready, manual, review, accepted: 0, text: sentence(grade, proofs) + &tests + &person }
    }

    /// An accepted task is settled, but changes no grade.
    pub fn with_accepted(mut self, accepted: usize) -> Self {
        if accepted > 0 {
            self.text += &format!(" {} accepted.", counted(accepted, "task"));
        }
        Self { accepted, ..self }
    }

    /// On a change or a commit that is still to be proved.
    pub fn not_yet() -> Self {
        Self {
            grade: Grade::Pending,
            is_ready: false,
            manual: 0,
            review: 0,
            accepted: 0,
            text: sentence(Grade::Pending, &[]),
        }
    }

    /// `upgrade` then exits with 1, a pull request is a draft, and its status does not succeed.
    pub fn needs_person(&self) -> bool {
        self.grade.falls_short() || self.manual > 0
    }

    /// Whether it may be merged unread: it has no task, not even an accepted one, and each workspace of each root has a
    /// real plan that is a no-op.
    pub fn is_harmless(&self) -> bool {
        self.is_ready && self.accepted == 0 && self.grade == Grade::NoChanges
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// What `proofs` show, given that `grade` is the worst of theirs.
fn sentence(grade: Grade, proofs: &[Proof]) -> String {
    let mut worst: Vec<&Proof> = proofs.iter().filter(|proof| proof.grade() == grade).collect();
    // Only those that share the first one's cause are named with it.
    if let (Grade::NotProved | Grade::NotPlanned, Some(first)) = (grade, worst.first().copied()) {
        let kind = |proof: &Proof| (proof.failure, proof.stops.first().map(|stop| stop.reason));
        worst.retain(|proof| kind(proof) == kind(first));
    }
    let place = if proofs.len() > 1 { places(&worst) } else { String::new() };
    let unless_everywhere = if worst.len() == proofs.len() { "" } else { &place };
    match grade {
        Grade::Destroys => format!("Do not merge as it is: the plan{place} {}.", losses(&worst)),
        Grade::Invalid => format!("Not ready: `validate` fails{place}."),
        Grade::PlanFails => format!("Not ready: `plan` fails{place}."),
        Grade::ValuesDiffer => {
            format!("Not ready: valid, but planned values differ{place}, in ways that no rule declares.")
        }
        Grade::TestsFail => {
            let failed =
                Vec::from_iter(worst.iter().flat_map(|proof| proof.failed_tests()).map(TestRun::name).unique());
            let more = if failed.len() > 1 { format!(" and {} more", failed.len() - 1) } else { String::new() };
            let verb = if failed.len() > 1 { "do" } else { "does" };
            format!("Not ready: the test {}{more} passed before this change, and no longer {verb}.", failed[0])
        }
        Grade::NotProved => {
            match worst[0].stops.iter().rfind(|stop| stop.reason.is_transient()).or(worst[0].stops.first()) {
                Some(stop) if worst[0].failure.is_none() => format!("Not proved{place}: {}.", shortened(&stop.detail)),
                _ => format!("Not proved: `validate` fails{place} with or without this change."),
            }
        }
        Grade::Pending => "Not proved yet.".to_owned(),
        Grade::NotPlanned => {
            let stop = worst[0].stops.iter().find(|stop| stop.reason.wants_plan());
            let cause = stop.map_or("it has no real plan", |stop| &stop.detail);
            format!("Not planned{place}: {cause}. A plan on the real state settles it.")
        }
        Grade::NotCompared => {
            format!("Not compared{unless_everywhere}: {}. A plan on the real state settles it.", left_out(&worst))
        }
        Grade::PlanChanges => {
            let is_drift = worst.iter().all(|proof| proof.real_plan().is_some_and(|plan| plan.is_all_drift()));
            let drift = if is_drift { ", to resources and attributes that the base's plan changes too" } else { "" };
            format!("Valid, but the plan on the existing state has changes{place}{drift}. Read it before you merge.")
        }
        Grade::Unchecked => {
            let cause = worst.first().and_then(|proof| proof.limit());
            format!("Not proved: {}.", cause.as_deref().unwrap_or("proof is switched off"))
        }
        Grade::ValidOnly => format!(
            "Valid. No plan was made{unless_everywhere}, so the effect on running infrastructure is not proved."
        ),
        Grade::SameValues => {
            let (compared, all) = coverage(&worst);
            format!(
                "Valid, with the same planned values for {compared} of {}{unless_everywhere}. \
                 No plan on the real state was made{}.",
                counted(all, "resource"),
                if unless_everywhere.is_empty() { "" } else { " there" }
            )
        }
        // Whether a plan was refreshed is not in its JSON.
        Grade::NoChanges => {
            let plan = if proofs.iter().any(|proof| proof.is_reported) { "the reported plan" } else { "a plan" };
            format!("No changes: {plan} on the existing state creates, changes and destroys nothing.")
        }
    }
}

/// How many resources were compared, and how many there are.
fn coverage(proofs: &[&Proof]) -> (usize, usize) {
    let comparisons = || proofs.iter().filter_map(|proof| proof.comparison.as_ref());
    let compared: usize = comparisons().map(|comparison| comparison.compared).sum();
    (compared, compared + comparisons().map(|comparison| comparison.not_compared.len()).sum::<usize>())
}

/// The first thing that was not compared, or why nothing was.
fn left_out(proofs: &[&Proof]) -> String {
    let gaps: Vec<_> = proofs.iter().filter_map(|proof| proof.comparison.as_ref()).flat_map(|it| &it.gaps).collect();
    match gaps[..] {
        [] => proofs[0].stops.last().map_or("it is only known to be valid".to_owned(), |stop| shortened(&stop.detail)),
        [first, ref others @ ..] => {
            let dot = if first.attribute.is_empty() { "" } else { "." };
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            format!("{}{more}", code(format!("{}{dot}{}", first.address, first.attribute)))
        }
    }
}

fn shortened(cause: &str) -> String {
    let mut text: String = cause.trim_end_matches('.').chars().take(MAX_CAUSE_CHARS).collect();
    if cause.chars().count() > MAX_CAUSE_CHARS + 1 {
        text.push('…');
    }
    if text.matches('`').count() % 2 == 1 {
        text.push('`');
    }
    text
}

/// "replaces `aws_db_instance.main` (forced by `engine`) and 2 more". What the change itself causes goes first.
fn losses(proofs: &[&Proof]) -> String {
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
    if proofs.len() > SHOWN {
        names.push(format!("{} more", proofs.len() - SHOWN));
    }
    match &names[..] {
        [most @ .., last] if !most.is_empty() => format!(" in {} and {last}", most.join(", ")),
        _ => format!(" in {}", names.concat()),
    }
}
