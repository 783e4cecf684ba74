//! Joins what the latest scan saw with the runs, into each root module's state and the list of what needs a person.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::inventory::{BranchState, Due, Inventory, located};
use crate::bot::planning::TrackedModule;
use crate::bot::repo::Repo;
use crate::codebase::{Series, parse_version};
use crate::finding::{code, printable};
use crate::id::RunId;
use crate::proof::{self, Proof, StopReason, Verdict};
use crate::store::dashboard::{DashboardState, ModuleUsage, Proposal, Task, Usage};
use crate::store::{Grade, Need, Run, State};

/// A branch's latest run.
struct Latest<'a> {
    run: Run,
    due: &'a Due,
    is_offered: bool,
    /// Whether the branch's tip is somebody else's commit. The rest is about the tip.
    has_later_commit: bool,
    tip_run_id: RunId,
    proofs: Vec<Proof>,
    verdict: Verdict,
    /// The first thing that a person must do or check.
    concern: Option<String>,
}

pub async fn record_state(repo: &Repo<'_>) -> Result<()> {
    let (store, id) = (repo.store, repo.id);
    let Some(stored) = store.repository(id).await? else { return Ok(()) };
    let inventory: Inventory = store.inventory(id).await?.unwrap_or_default();
    let (open, unknown) = (store.open_branches(id).await?, Due::default());
    let mut latest = BTreeMap::new();
    for branch in inventory.due.keys().chain(&open).collect::<BTreeSet<&String>>() {
        let Some(run) = store.latest_run(id, branch).await? else { continue };
        let due = inventory.due.get(branch).unwrap_or(&unknown);
        let is_offered = open.contains(branch) || repo.tracker.is_none() && run.head_commit.is_some();
        // Otherwise it is the run of a pull request that is merged or closed.
        if is_offered || run.head_commit.is_none() && due.state != Some(BranchState::Declined) {
            let mut entry = Latest::of(run, due, is_offered);
            if is_offered && let Some(head) = store.followed_head(id, branch).await? {
                entry.move_to(store.run_at(id, branch, &head).await?);
            }
            latest.insert(branch.as_str(), entry);
        }
    }
    let mut state = join(&inventory, &latest);
    let failures = [
        ("The scan failed", stored.error.as_deref().map(|error| error.replace('`', "'"))),
        ("`.regrade.toml` cannot be read", stored.settings_error.clone()),
    ];
    for (title, error) in failures {
        state.tasks.extend(error.map(|error| task(&inventory, Need::Failed, title, error, inventory.roots.len())));
    }
    state.basis = serde_json::to_string(&stored.findings.0)?;
    store.record_dashboard_state(id, &state).await
}

fn join(inventory: &Inventory, latest: &BTreeMap<&str, Latest>) -> DashboardState {
    let mut state = DashboardState { roots: inventory.roots.clone(), ..DashboardState::default() };
    let on_its_branch = |(usage, branch): &(Usage, Option<String>)| {
        let mut usage = usage.clone();
        if let Some(branch) = branch {
            apply_branch(&mut usage, inventory.due.get(branch).and_then(|due| due.state), latest.get(branch.as_str()));
        }
        usage
    };
    for usage in inventory.modules.iter().map(on_its_branch) {
        let Some(root) = state.roots.iter_mut().find(|root| root.dir == usage.dir) else { continue };
        let Usage { provider: call, version, target, state, causes, run_id, .. } = usage;
        root.state = root.state.min(state);
        root.remote_modules.push(ModuleUsage { call, version, target, state, causes, run_id });
        root.remote_modules.sort_by_key(|module| module.state);
    }
    for usage in inventory.usages.iter().map(on_its_branch) {
        if let Some(root) = state.roots.iter_mut().find(|root| root.dir == usage.dir) {
            root.state = root.state.min(usage.state);
        }
        state.usages.push(usage);
    }
    for latest in latest.values() {
        let (Latest { run, is_offered, .. }, verdict) = (latest, latest.grade());
        for (provider, series) in providers_of(run) {
            state.proposals.push(Proposal {
                run_id: run.id,
                provider,
                series: series.map(|series| series.to_string()),
                verdict,
                evidence: latest.verdict.text.clone(),
                is_offered: *is_offered,
                roots: run.modules.len(),
            });
        }
        let kind = match verdict {
            Grade::Destroys => Need::Destroys,
            Grade::Failed => Need::Failed,
            Grade::Manual => Need::Manual,
            Grade::Review | Grade::Unproved if *is_offered => Need::Review,
            _ => continue,
        };
        let detail = match (latest.error(), &latest.concern) {
            (Some(error), _) => error.replace('`', "'"),
            (None, Some(concern)) if matches!(verdict, Grade::Manual | Grade::Review) => concern.clone(),
            _ => latest.verdict.text.clone(),
        };
        let task = task(inventory, kind, &run.title, detail, run.modules.len());
        let reviewers = latest.due.reviewers.clone().unwrap_or_else(|| inventory.reviewers.clone());
        state.tasks.push(Task { run_id: Some(latest.tip_run_id), since: Some(run.created_at), reviewers, ..task });
    }
    for (title, obstacle) in &inventory.obstacles {
        state.tasks.push(task(inventory, obstacle.kind, title, obstacle.detail.clone(), obstacle.roots));
    }
    state
}

/// The providers on whose pages the run shows, each with its target's series. There is always one entry.
fn providers_of(run: &Run) -> Vec<(Option<String>, Option<Series>)> {
    let releases = run.edit.releases.iter().filter(|release| TrackedModule::name_in(&release.key).is_none());
    let by_provider: BTreeMap<_, _> =
        releases.map(|it| (Some(it.key.clone()), Some(Series::of(&it.version)))).collect();
    if !by_provider.is_empty() {
        return by_provider.into_iter().collect();
    }
    let target = run.target.as_deref().and_then(|target| parse_version(target).ok());
    vec![(run.provider.clone(), target.map(|(target, _)| Series::of(&target)))]
}

/// Lets the branch that moves a root module decide its state.
fn apply_branch(usage: &mut Usage, branch: Option<BranchState>, latest: Option<&Latest>) {
    usage.run_id = latest.map(|latest| latest.tip_run_id);
    let is_settled = |Latest { verdict, has_later_commit, .. }: &Latest| match usage.state {
        State::Manual => verdict.manual == 0 && (*has_later_commit || verdict.accepted > 0),
        State::Review => verdict.review == 0 && verdict.accepted > 0,
        _ => false,
    };
    if latest.is_some_and(is_settled) {
        (usage.state, usage.causes) = (State::Ready, Vec::new());
    }
    let own = latest.into_iter().flat_map(|latest| &latest.proofs).filter(|proof| proof.module == usage.dir);
    let worst = own.min_by_key(|proof| proof.grade());
    let grade = worst.map(Proof::grade);
    let (state, cause) = match latest {
        _ if branch == Some(BranchState::Declined) => (State::Ignored, "Its pull request was closed".to_owned()),
        _ if branch == Some(BranchState::Failed) => {
            (State::Failed, "The branch or the pull request could not be written".into())
        }
        _ if grade == Some(proof::Grade::Destroys) => (State::Manual, "The plan replaces or destroys resources".into()),
        _ if usage.state == State::Manual => return,
        _ if let Some(proof) = worst.filter(|proof| proof.grade().is_failure()) => (State::Failed, failure(proof)),
        None => (State::Waiting, "regrade is still working on it".to_owned()),
        Some(Latest { run, is_offered: false, .. }) => {
            (State::Waiting, format!("Not opened: {}", run.waiting.as_deref().unwrap_or("it is being published")))
        }
        _ if usage.state == State::Review => return,
        Some(latest) if latest.grade() == Grade::Ready => return,
        Some(latest) if latest.is_unseen() => (State::Review, "Its branch has someone else's commits".to_owned()),
        Some(_) => (State::Review, shortfall(grade).to_owned()),
    };
    (usage.state, usage.causes) = (state, vec![cause]);
}

/// Why a root with that grade, whose proof did not fail, is not ready.
fn shortfall(grade: Option<proof::Grade>) -> &'static str {
    match grade {
        Some(grade) if grade.is_ready() => "Another module in its pull request needs a person",
        Some(proof::Grade::PlanChanges) => "The plan has changes",
        Some(proof::Grade::NotCompared) => "Not all that the upgrade touches was compared",
        Some(proof::Grade::NotPlanned) => "It needs a plan on the real state",
        Some(proof::Grade::ValidOnly) => "It is only known to be valid",
        _ => "It is not proved",
    }
}

fn failure(proof: &Proof) -> String {
    match proof.errors.iter().find(|error| !error.is_preexisting).or(proof.errors.first()) {
        _ if proof.stopped_by(StopReason::Outage).is_some() => "A download is out of reach".to_owned(),
        Some(error) => format!("Terraform says {}", code(format!("{:.120}", error.summary))),
        None => format!("The proof: {}", proof.headline()),
    }
}

fn task(inventory: &Inventory, kind: Need, title: &str, detail: String, roots: usize) -> Task {
    let (title, reviewers) = (printable(title), inventory.reviewers.clone());
    Task { kind, urgency: kind as u8, title, detail, roots, run_id: None, reviewers, since: None }
}

impl<'a> Latest<'a> {
    fn of(run: Run, due: &'a Due, is_offered: bool) -> Self {
        let proofs = run.evidence().to_vec();
        let concern = if run.accepted.is_empty() { due.concern.clone() } else { run.first_task().map(located) };
        let verdict = if run.waiting.is_some() && proofs.is_empty() { Verdict::not_yet() } else { run.judged() };
        Self { due, is_offered, has_later_commit: false, tip_run_id: run.id, proofs, verdict, concern, run }
    }

    /// `tip` is the run of a later commit, once that is proved.
    fn move_to(&mut self, tip: Option<Run>) {
        self.has_later_commit = true;
        let Some(tip) = tip else {
            self.proofs.clear();
            self.verdict = Verdict { manual: self.verdict.manual, ..Verdict::not_yet() };
            return;
        };
        self.concern = tip.first_task().map(located);
        (self.tip_run_id, self.proofs, self.verdict) = (tip.id, tip.evidence().to_vec(), tip.judged());
    }

    /// Why regrade's own commit could not be published.
    fn error(&self) -> Option<&String> {
        if self.has_later_commit { None } else { self.run.error.as_ref() }
    }

    /// Whether the branch has a commit that the verdict is not about.
    fn is_unseen(&self) -> bool {
        self.due.state == Some(BranchState::EditedByOthers) && !self.has_later_commit
    }

    fn grade(&self) -> Grade {
        let verdict = &self.verdict;
        let is_out_of_step =
            self.is_unseen() || matches!(self.due.state, Some(BranchState::Declined | BranchState::Failed));
        if verdict.grade == proof::Grade::Destroys {
            Grade::Destroys
        } else if self.error().is_some() {
            Grade::Failed
        } else if verdict.manual > 0 {
            Grade::Manual
        } else if verdict.grade.is_failure() {
            Grade::Failed
        } else if self.concern.is_some() || is_out_of_step || verdict.grade == proof::Grade::PlanChanges {
            Grade::Review
        } else if verdict.is_ready {
            Grade::Ready
        } else {
            Grade::Unproved
        }
    }
}
