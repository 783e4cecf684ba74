//! Runs: one upgrade of one commit, with its proofs and plan summaries.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::{DateTime, Utc};
use semver::Version;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Store, storable, storable_json};
use crate::finding::{Finding, Outcome};
use crate::forge::{Proposal, PullRequest};
use crate::id::{CommitSha, PullNumber, RepositoryId, RunId};
use crate::proof::{Proof, ReportedPlan, Verdict};

#[derive(FromRow)]
pub struct Run {
    pub id: RunId,
    pub repository_id: RepositoryId,
    pub branch: String,
    pub base_commit: CommitSha,
    pub fingerprint: String,
    pub provider: Option<String>,
    pub target: Option<String>,
    pub modules: Vec<String>,
    pub title: String,
    pub verdict: String,
    pub is_draft: bool,
    pub waiting: Option<String>,
    pub head_commit: Option<CommitSha>,
    pub pull_number: Option<PullNumber>,
    pub error: Option<String>,
    pub created_at: DateTime<Utc>,
    /// regrade's own. The verdict and the description also take in `reported_plans`.
    pub proofs: Json<Vec<Proof>>,
    /// Those of `head_commit`.
    pub reported_plans: Json<Vec<ReportedPlan>>,
    /// The proofs that the verdict was drawn from, where they are not just `proofs`.
    pub shown: Option<Json<Vec<Proof>>>,
    /// These two count the accepted tasks too.
    pub manual: i32,
    pub review: i32,
    /// The ids of the tasks that its verdict counts as accepted.
    pub accepted: Vec<String>,
    pub edit: Json<Edit>,
}

/// What a run knows of the code, beyond its proofs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    /// What regrade's edit leaves to people.
    pub tasks: Vec<Task>,
    /// By root and provider, the release that the old code was judged on.
    pub versions_before: BTreeMap<String, BTreeMap<String, Version>>,
    /// All that people must still do or check at its commit.
    pub open_tasks: Vec<OpenTask>,
    /// Whether the branch's other commits were put on top of it again.
    pub is_replayed: bool,
    /// On top of a pull request: the roots that it is about.
    pub roots: Vec<String>,
    /// What regrade proposed it for, without what those take along.
    pub releases: Vec<Release>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Release {
    /// The provider or the module, as `Instructions` name it.
    pub key: String,
    pub version: Version,
    pub is_major: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub finding: Finding,
    /// A digest of the code that it is about.
    pub code: String,
    /// Whether a rule finds it on any commit. A `manual` one that is not found again holds until its code changes.
    pub is_found_again: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OpenTask {
    pub finding: Finding,
    /// The same on any commit, for as long as its code and its message are.
    pub id: String,
}

impl Run {
    /// Its own proofs, with the plans that CI reported laid over them, and those that it still lacks.
    pub fn evidence(&self) -> &[Proof] {
        self.shown.as_ref().unwrap_or(&self.proofs)
    }

    pub fn judged(&self) -> Verdict {
        self.judged_by(self.evidence(), &self.accepted)
    }

    /// Its verdict with other proofs, or with other tasks accepted.
    pub fn judged_by(&self, proofs: &[Proof], accepted: &[String]) -> Verdict {
        let open = |count: i32, outcome: Outcome| {
            let tasks = self.edit.open_tasks.iter().filter(|task| task.finding.outcome == outcome);
            let settled = tasks.filter(|task| accepted.contains(&task.id)).count();
            usize::try_from(count).unwrap_or_default().saturating_sub(settled)
        };
        let verdict = Verdict::new(proofs, open(self.manual, Outcome::Manual), open(self.review, Outcome::Review));
        verdict.with_accepted(accepted.len())
    }

    /// The most serious of the tasks that nobody has accepted.
    pub fn first_task(&self) -> Option<&Finding> {
        let open = self.edit.open_tasks.iter().filter(|task| !self.accepted.contains(&task.id));
        open.map(|task| &task.finding).min_by_key(|finding| finding.outcome)
    }

    /// The roots that it is about, also where it is not a proposal.
    pub fn roots(&self) -> Vec<String> {
        let proved = self.proofs.iter().map(|proof| &proof.module);
        let roots: BTreeSet<&String> = self.modules.iter().chain(&self.edit.roots).chain(proved).collect();
        roots.into_iter().cloned().collect()
    }

    /// Whether a job is about to push it or open it, or was cut short at that.
    pub fn is_publishing(&self) -> bool {
        self.head_commit.is_none() && self.waiting.is_none() && self.error.is_none()
    }
}

/// The long parts of a run, which lists do without.
#[derive(FromRow)]
pub struct RunText {
    pub description: String,
    pub diff: String,
}

pub struct NewRun<'a> {
    pub repository_id: RepositoryId,
    pub base_commit: &'a CommitSha,
    pub fingerprint: &'a str,
    pub provider: Option<String>,
    pub target: Option<String>,
    pub modules: Vec<String>,
    pub waiting: Option<&'a str>,
    pub proposal: &'a Proposal,
    pub verdict: &'a Verdict,
    pub diff: &'a str,
    pub proofs: &'a [Proof],
    /// The proofs that the verdict was drawn from.
    pub shown: &'a [Proof],
    pub edit: &'a Edit,
}

macro_rules! select_runs {
    ($rest:literal) => {
        concat!(
            "SELECT runs.id, repository_id, branch, base_commit, fingerprint, title, verdict,
                    provider, target, modules, waiting, manual, review, accepted, shown, edit,
                    is_draft, head_commit, pull_number, runs.error, created_at,
                    (SELECT coalesce(jsonb_agg(to_jsonb(p) || jsonb_build_object('plan', plan_summary) ORDER BY module, workspace), '[]')
                     FROM proofs p WHERE run_id = runs.id) AS proofs,
                    (SELECT coalesce(jsonb_agg(p ORDER BY module, workspace), '[]') FROM plans p
                     WHERE p.repository_id = runs.repository_id AND commit = head_commit) AS reported_plans
             FROM runs ",
            $rest
        )
    };
}

impl Store {
    pub async fn run(&self, id: RunId) -> Result<Option<(Run, RunText)>> {
        let run = self.optional(bind!(select_runs!("WHERE runs.id = $1"), id)).await?;
        let text = self.optional(bind!("SELECT description, diff FROM runs WHERE id = $1", id)).await?;
        Ok(run.zip(text))
    }

    /// Of those that regrade proposed. A run that a command made on top of a pull request names no modules.
    pub async fn latest_run(&self, repository_id: RepositoryId, branch: &str) -> Result<Option<Run>> {
        let sql = select_runs!(
            "WHERE repository_id = $1 AND branch = $2 AND modules <> '{}' ORDER BY created_at DESC LIMIT 1"
        );
        self.optional(bind!(sql, repository_id, branch)).await
    }

    /// The latest that is about this commit of the branch, whoever made the commit.
    pub async fn run_at(&self, repository_id: RepositoryId, branch: &str, commit: &CommitSha) -> Result<Option<Run>> {
        let sql = select_runs!(
            "WHERE repository_id = $1 AND branch = $2 AND head_commit = $3 ORDER BY created_at DESC LIMIT 1"
        );
        self.optional(bind!(sql, repository_id, branch, commit)).await
    }

    /// The latest that regrade proposed, of those that reached the pull request, or the branch where there are none.
    pub async fn offered_run(
        &self,
        repository_id: RepositoryId,
        branch: &str,
        number: Option<PullNumber>,
    ) -> Result<Option<Run>> {
        let sql = select_runs!(
            "WHERE repository_id = $1 AND branch = $2 AND modules <> '{}'
               AND (pull_number = $3 OR $3 IS NULL AND head_commit IS NOT NULL)
             ORDER BY created_at DESC LIMIT 1"
        );
        self.optional(bind!(sql, repository_id, branch, number)).await
    }

    /// The runs in which regrade edited the branch as it now is: its last proposal, and each `migrate` that is still on it.
    /// Oldest first.
    pub async fn edits(
        &self,
        repository_id: RepositoryId,
        branch: &str,
        number: Option<PullNumber>,
    ) -> Result<Vec<Run>> {
        let sql = select_runs!(
            "WHERE repository_id = $1 AND branch = $2 AND diff <> '' AND (pull_number = $3 OR $3 IS NULL AND head_commit IS NOT NULL)
             ORDER BY created_at"
        );
        let mut runs: Vec<Run> = self.all(bind!(sql, repository_id, branch, number)).await?;
        let start = runs.iter().rposition(|run| !run.modules.is_empty() && !run.edit.is_replayed);
        let last_proposal = runs.iter().rfind(|run| !run.modules.is_empty()).map(|run| run.id);
        runs.drain(..start.unwrap_or_default());
        runs.retain(|run| run.modules.is_empty() || Some(run.id) == last_proposal);
        Ok(runs)
    }

    /// The last that regrade proposed on each pull request that a person has closed.
    pub async fn declined_runs(&self, repository_id: RepositoryId) -> Result<Vec<Run>> {
        let sql = select_runs!(
            "WHERE runs.id IN (SELECT DISTINCT ON (pull_number) id FROM runs WHERE repository_id = $1 AND is_declined
                               ORDER BY pull_number, created_at DESC)
             ORDER BY created_at DESC"
        );
        self.all(bind!(sql, repository_id)).await
    }

    /// Of any commit of the pull request.
    pub async fn latest_run_on(&self, repository_id: RepositoryId, number: PullNumber) -> Result<Option<Run>> {
        let sql = select_runs!("WHERE repository_id = $1 AND pull_number = $2 ORDER BY created_at DESC LIMIT 1");
        self.optional(bind!(sql, repository_id, number)).await
    }

    /// Whether a run was carried through on this pull request.
    pub async fn has_published(&self, repository_id: RepositoryId, number: PullNumber) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM runs WHERE repository_id = $1 AND pull_number = $2)";
        self.value(bind!(sql, repository_id, number)).await
    }

    /// What was never offered, and is no longer due, need not be shown.
    pub async fn forget_waiting_runs(&self, repository_id: RepositoryId, except_branches: &[&str]) -> Result<()> {
        let sql = "DELETE FROM runs WHERE repository_id = $1 AND waiting IS NOT NULL AND pull_number IS NULL AND branch <> ALL($2)";
        self.execute(bind!(sql, repository_id, except_branches)).await
    }

    /// It takes the place of an earlier attempt at the same upgrade of the same commit, and of a run that was waiting.
    pub async fn record_run(&self, run: NewRun<'_>) -> Result<RunId> {
        let mut transaction = self.pool.begin().await?;
        let id: RunId = sqlx::query_scalar(
            "INSERT INTO runs (repository_id, branch, base_commit, fingerprint, title, verdict, is_draft, description, diff,
                               provider, target, modules, waiting, manual, review, shown, edit)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17::jsonb)
             ON CONFLICT (repository_id, branch, base_commit, fingerprint) DO UPDATE
             SET title = $5, verdict = $6, is_draft = $7, description = $8, waiting = $13, manual = $14,
                 review = $15, accepted = '{}', is_declined = false, shown = $16, edit = $17::jsonb, head_commit = NULL, created_at = now()
             RETURNING id",
        )
        .bind(run.repository_id)
        .bind(&run.proposal.branch)
        .bind(run.base_commit)
        .bind(run.fingerprint)
        .bind(&run.proposal.title)
        .bind(storable(&run.verdict.text))
        .bind(run.proposal.is_draft)
        .bind(storable(&run.proposal.description))
        .bind(storable(run.diff))
        .bind(run.provider)
        .bind(run.target)
        .bind(run.modules)
        .bind(run.waiting)
        .bind(i32::try_from(run.verdict.manual)?)
        .bind(i32::try_from(run.verdict.review)?)
        .bind((run.shown != run.proofs).then_some(Json(run.shown)))
        .bind(storable_json(run.edit)?)
        .fetch_one(&mut *transaction)
        .await?;
        let sql = "DELETE FROM runs
                   WHERE repository_id = $1 AND branch = $2 AND waiting IS NOT NULL AND pull_number IS NULL AND id <> $3";
        bind!(sql, run.repository_id, &run.proposal.branch, id).execute(&mut *transaction).await?;
        bind!("DELETE FROM proofs WHERE run_id = $1", id).execute(&mut *transaction).await?;
        let sql = r#"INSERT INTO proofs (run_id, module, workspace, level, passed, tool, valid_before, "limit", errors, plan_summary, comparison,
                                         asked, failure, stops, tests)
                     SELECT $1, p.* FROM jsonb_to_recordset($2)
                     AS p(module text, workspace text, level text, passed boolean, tool text, valid_before boolean, "limit" text,
                          errors jsonb, plan jsonb, comparison jsonb, asked text, failure text, stops jsonb, tests jsonb)"#;
        bind!(sql, id, Json(run.proofs)).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(id)
    }

    pub async fn record_published(&self, id: RunId, head_commit: &CommitSha, pull: Option<&PullRequest>) -> Result<()> {
        let sql = "UPDATE runs SET head_commit = $2, pull_number = $3, pull_url = $4, error = NULL WHERE id = $1";
        let (number, url) = pull.map(|pull| (pull.number, &pull.url)).unzip();
        self.execute(bind!(sql, id, head_commit, number, url)).await
    }

    pub async fn record_unpublished(&self, id: RunId, error: &str) -> Result<()> {
        self.execute(bind!("UPDATE runs SET error = $2 WHERE id = $1", id, storable(error))).await
    }
}
