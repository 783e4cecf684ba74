//! Joins what the latest scan saw with the runs, into each root module's state and the list of what needs a person.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::Site;
use super::inventory::{Due, Fate, Inventory};
use crate::codebase::{Series, parse_version};
use crate::finding::{code, printable};
use crate::proof::{PlanSummary, Proof};
use crate::store::standing::{Proposal, Standing, Task, Usage};
use crate::store::{Grade, Need, Run, State};

/// A branch's latest run.
struct Latest<'a> {
    run: Run,
    due: &'a Due,
    is_offered: bool,
    /// Of the branch's tip, which may be a person's commit: the proofs, and the verdict.
    proofs: Vec<Proof>,
    verdict: String,
}

impl Site<'_> {
    /// The dashboard shows it from the next [`Self::record_standing`], with which every job ends.
    pub(super) async fn record_inventory(&self, inventory: &Inventory, commit: &str) -> Result<()> {
        let source =
            self.repository.web_url.as_ref().map(|url| format!("{url}/{}/{commit}/", self.forge.source_path()));
        self.bot.store.record_inventory(self.stored.id, inventory, source.as_deref()).await
    }

    pub(super) async fn record_standing(&self) -> Result<()> {
        let (store, id) = (&self.bot.store, self.stored.id);
        let Some(stored) = store.repositories(Some(id)).await?.pop() else { return Ok(()) };
        let inventory: Inventory = store.inventory(id).await?.unwrap_or_default();
        let (open, unknown) = (store.open_branches(id).await?, Due::default());
        let mut latest = BTreeMap::new();
        for branch in inventory.due.keys().chain(&open).collect::<BTreeSet<&String>>() {
            let Some(run) = store.latest_run(id, branch).await? else { continue };
            let due = inventory.due.get(branch).unwrap_or(&unknown);
            let is_offered = open.contains(branch) || self.forge.tracker().is_none() && run.head_commit.is_some();
            // Otherwise it is the run of a pull request that is merged or closed.
            if is_offered || run.head_commit.is_none() && due.fate != Some(Fate::Declined) {
                let on_top = if due.fate == Some(Fate::Theirs) { store.run_on_top_of(&run).await? } else { None };
                let tip = on_top.as_ref().unwrap_or(&run);
                let (proofs, verdict) = (tip.evidence(), tip.verdict.clone());
                latest.insert(branch.as_str(), Latest { run, due, is_offered, proofs, verdict });
            }
        }
        let mut standing = join(&inventory, &latest);
        let failures = [
            ("The scan failed", stored.error.as_deref().map(|error| error.replace('`', "'"))),
            ("`.regrade.toml` cannot be read", stored.settings_error.clone()),
        ];
        for (title, error) in failures {
            let roots = inventory.roots.len();
            standing.tasks.extend(error.map(|error| task(&inventory, Need::Failed, title, error, roots)));
        }
        standing.basis = format!("{:?}", stored.findings.0);
        store.record_standing(id, &standing).await
    }
}

fn join(inventory: &Inventory, latest: &BTreeMap<&str, Latest>) -> Standing {
    let mut standing = Standing { roots: inventory.roots.clone(), ..Standing::default() };
    for (usage, branch) in &inventory.usages {
        let mut usage = usage.clone();
        if let Some(branch) = branch {
            follow(&mut usage, inventory.due.get(branch).and_then(|due| due.fate), latest.get(branch.as_str()));
        }
        let root = standing.roots.iter_mut().find(|root| root.dir == usage.dir);
        root.into_iter().for_each(|root| root.state = root.state.min(usage.state));
        standing.usages.push(usage);
    }
    for latest in latest.values() {
        let (Latest { run, due, is_offered, .. }, verdict) = (latest, latest.grade());
        let target = run.target.as_deref().and_then(|target| parse_version(target).ok());
        standing.proposals.push(Proposal {
            run_id: run.id,
            provider: run.provider.clone(),
            series: target.map(|(target, _)| Series::of(&target).to_string()),
            verdict,
            is_offered: *is_offered,
            roots: run.modules.len(),
        });
        let kind = match verdict {
            Grade::Destroys => Need::Destroys,
            Grade::Failed => Need::Failed,
            Grade::Manual => Need::Manual,
            Grade::Review | Grade::Unproved if *is_offered => Need::Review,
            _ => continue,
        };
        let detail = match (&run.error, &due.concern) {
            (Some(error), _) => error.replace('`', "'"),
            (None, Some(concern)) if matches!(verdict, Grade::Manual | Grade::Review) => concern.clone(),
            _ => latest.verdict.clone(),
        };
        let task = task(inventory, kind, &run.title, detail, run.modules.len());
        standing.tasks.push(Task { run_id: Some(run.id), since: Some(run.created_at), ..task });
    }
    for (title, obstacle) in &inventory.obstacles {
        standing.tasks.push(task(inventory, obstacle.kind, title, obstacle.detail.clone(), obstacle.roots));
    }
    standing
}

/// Lets the branch that moves a root module decide its state.
fn follow(usage: &mut Usage, fate: Option<Fate>, latest: Option<&Latest>) {
    usage.run_id = latest.map(|latest| latest.run.id);
    let own = || latest.into_iter().flat_map(|latest| latest.proofs.iter()).filter(|proof| proof.module == usage.dir);
    let plans = || latest.into_iter().flat_map(Latest::plans).filter(|(module, _)| *module == usage.dir);
    let (state, cause) = match latest {
        _ if fate == Some(Fate::Declined) => (State::Ignored, "Its pull request was closed".to_owned()),
        _ if fate == Some(Fate::Failed) => {
            (State::Failed, "The branch or the pull request could not be written".into())
        }
        _ if plans().any(|(_, plan)| plan.destroys()) => {
            (State::Manual, "The plan replaces or destroys resources".into())
        }
        _ if usage.state == State::Manual => return,
        _ if let Some(proof) = own().find(|proof| has_failed(proof)) => (State::Failed, failure(proof)),
        None => (State::Waiting, "regrade is still working on it".to_owned()),
        Some(Latest { run, is_offered: false, .. }) => {
            (State::Waiting, format!("Not opened: {}", run.waiting.as_deref().unwrap_or("it is being published")))
        }
        _ if usage.state == State::Review => return,
        _ if fate == Some(Fate::Theirs) => (State::Review, "Its branch has someone else's commits".to_owned()),
        _ if plans().any(|(_, plan)| has_changes(plan)) => (State::Review, "The plan has changes".to_owned()),
        Some(latest) => match latest.grade() {
            Grade::Ready => return,
            Grade::Unproved => (State::Review, "It is not proved".to_owned()),
            _ => (State::Review, "Another module in its pull request needs a person".to_owned()),
        },
    };
    (usage.state, usage.causes) = (state, vec![cause]);
}

fn failure(proof: &Proof) -> String {
    match proof.errors.iter().find(|error| !error.is_preexisting).or(proof.errors.first()) {
        Some(error) => format!("Terraform says {}", code(error.summary.chars().take(120).collect::<String>())),
        None => format!("The proof: {}", proof.headline()),
    }
}

fn has_failed(proof: &Proof) -> bool {
    !proof.passed && !proof.is_awaited()
}

fn has_changes(plan: &PlanSummary) -> bool {
    !plan.from_empty_state && !plan.is_no_op()
}

fn task(inventory: &Inventory, kind: Need, title: &str, detail: String, roots: usize) -> Task {
    let (title, reviewers) = (printable(title), inventory.reviewers.clone());
    Task { kind, urgency: kind as u8, title, detail, roots, run_id: None, reviewers, since: None }
}

impl Latest<'_> {
    /// Each with its module.
    fn plans(&self) -> impl Iterator<Item = (&str, &PlanSummary)> {
        self.proofs.iter().filter_map(|proof| Some((proof.module.as_str(), proof.plan.as_ref()?)))
    }

    fn grade(&self) -> Grade {
        let Self { run, due, .. } = self;
        if self.plans().any(|(_, plan)| plan.destroys()) {
            Grade::Destroys
        } else if run.manual > 0 && run.error.is_none() {
            Grade::Manual
        } else if run.error.is_some() || self.proofs.iter().any(has_failed) {
            Grade::Failed
        } else if due.concern.is_some() || due.fate.is_some() || self.plans().any(|(_, plan)| has_changes(plan)) {
            Grade::Review
        } else if run.is_draft || self.proofs.is_empty() || self.proofs.iter().any(Proof::is_awaited) {
            Grade::Unproved
        } else {
            Grade::Ready
        }
    }
}
