//! Runs: one upgrade of one commit, with its proofs and plan summaries.

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Store, storable};
use crate::forge::{Proposal, PullRequest};
use crate::proof::{Proof, ReportedPlan, with_reported};

#[derive(FromRow)]
pub struct Run {
    pub id: i64,
    pub repository_id: i64,
    pub branch: String,
    pub base_commit: String,
    pub fingerprint: String,
    pub provider: Option<String>,
    pub target: Option<String>,
    pub modules: Vec<String>,
    pub title: String,
    pub verdict: String,
    pub is_draft: bool,
    pub waiting: Option<String>,
    pub head_commit: Option<String>,
    pub pull_number: Option<i64>,
    pub error: Option<String>,
    pub created_at: DateTime<Utc>,
    /// regrade's own. The verdict and the description also take in `reported_plans`.
    pub proofs: Json<Vec<Proof>>,
    /// Those of `head_commit`.
    pub reported_plans: Json<Vec<ReportedPlan>>,
    pub manual: i32,
}

impl Run {
    /// Its own proofs, with the plans that CI reported laid over them.
    pub fn evidence(&self) -> Vec<Proof> {
        let awaited = self.modules.iter().filter(|_| self.proofs.is_empty() && !self.reported_plans.is_empty());
        let own: Vec<Proof> = self.proofs.iter().cloned().chain(awaited.map(|module| Proof::awaited(module))).collect();
        with_reported(&own, &self.reported_plans, |_| Default::default())
    }
}

/// The long parts of a run, which lists do without.
#[derive(FromRow)]
pub struct RunText {
    pub description: String,
    pub diff: String,
}

pub struct NewRun<'a> {
    pub repository_id: i64,
    pub base_commit: &'a str,
    pub fingerprint: &'a str,
    pub provider: Option<String>,
    pub target: Option<String>,
    pub modules: Vec<String>,
    pub waiting: Option<&'a str>,
    pub proposal: &'a Proposal,
    pub verdict: &'a str,
    pub diff: &'a str,
    pub proofs: &'a [Proof],
    /// How many places need a person.
    pub manual: usize,
}

macro_rules! select_runs {
    ($rest:literal) => {
        concat!(
            "SELECT runs.id, repository_id, branch, base_commit, fingerprint, title, verdict,
                    provider, target, modules, waiting, manual,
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
    pub async fn run(&self, id: i64) -> Result<Option<(Run, RunText)>> {
        let run = sqlx::query_as(select_runs!("WHERE runs.id = $1")).bind(id).fetch_optional(&self.pool).await?;
        let text = sqlx::query_as("SELECT description, diff FROM runs WHERE id = $1")
            .bind(id)
            .fetch_optional(&self.pool)
            .await?;
        Ok(run.zip(text))
    }

    /// Of those that regrade proposed. A run that a command made on top of a pull request names no modules.
    pub async fn latest_run(&self, repository_id: i64, branch: &str) -> Result<Option<Run>> {
        let query = sqlx::query_as(select_runs!(
            "WHERE repository_id = $1 AND branch = $2 AND modules <> '{}' ORDER BY created_at DESC LIMIT 1"
        ));
        Ok(query.bind(repository_id).bind(branch).fetch_optional(&self.pool).await?)
    }

    /// The latest that is about this commit of the branch, whoever made the commit.
    pub async fn run_at(&self, repository_id: i64, branch: &str, commit: &str) -> Result<Option<Run>> {
        let query = sqlx::query_as(select_runs!(
            "WHERE repository_id = $1 AND branch = $2 AND head_commit = $3 ORDER BY created_at DESC LIMIT 1"
        ));
        Ok(query.bind(repository_id).bind(branch).bind(commit).fetch_optional(&self.pool).await?)
    }

    /// That of a later commit on the same pull request, which a person or a command made.
    pub async fn run_on_top_of(&self, run: &Run) -> Result<Option<Run>> {
        let query = sqlx::query_as(select_runs!(
            "WHERE repository_id = $1 AND branch = $2 AND pull_number IS NOT DISTINCT FROM $3 AND created_at > $4
             ORDER BY created_at DESC LIMIT 1"
        ));
        let query = query.bind(run.repository_id).bind(&run.branch).bind(run.pull_number);
        Ok(query.bind(run.created_at).fetch_optional(&self.pool).await?)
    }

    /// Whether a run was carried through on this pull request.
    pub async fn has_published(&self, repository_id: i64, number: i64) -> Result<bool> {
        let query =
            sqlx::query_scalar("SELECT EXISTS (SELECT FROM runs WHERE repository_id = $1 AND pull_number = $2)");
        Ok(query.bind(repository_id).bind(number).fetch_one(&self.pool).await?)
    }

    /// What was never offered, and is no longer due, need not be shown.
    pub async fn forget_waiting_runs(&self, repository_id: i64, except_branches: &[&str]) -> Result<()> {
        let query = sqlx::query(
            "DELETE FROM runs WHERE repository_id = $1 AND waiting IS NOT NULL AND pull_number IS NULL AND branch <> ALL($2)",
        );
        query.bind(repository_id).bind(except_branches).execute(&self.pool).await?;
        Ok(())
    }

    /// It takes the place of an earlier attempt at the same upgrade of the same commit, and of a run that was waiting.
    pub async fn record_run(&self, run: NewRun<'_>) -> Result<i64> {
        let mut transaction = self.pool.begin().await?;
        let id: i64 = sqlx::query_scalar(
            "INSERT INTO runs (repository_id, branch, base_commit, fingerprint, title, verdict, is_draft, description, diff,
                               provider, target, modules, waiting, manual)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
             ON CONFLICT (repository_id, branch, base_commit, fingerprint) DO UPDATE
             SET title = $5, verdict = $6, is_draft = $7, description = $8, waiting = $13, manual = $14,
                 head_commit = NULL, created_at = now()
             RETURNING id",
        )
        .bind(run.repository_id)
        .bind(&run.proposal.branch)
        .bind(run.base_commit)
        .bind(run.fingerprint)
        .bind(&run.proposal.title)
        .bind(run.verdict)
        .bind(run.proposal.is_draft)
        .bind(storable(&run.proposal.description))
        .bind(storable(run.diff))
        .bind(run.provider)
        .bind(run.target)
        .bind(run.modules)
        .bind(run.waiting)
        .bind(i32::try_from(run.manual)?)
        .fetch_one(&mut *transaction)
        .await?;
        sqlx::query(
            "DELETE FROM runs
             WHERE repository_id = $1 AND branch = $2 AND waiting IS NOT NULL AND pull_number IS NULL AND id <> $3",
        )
        .bind(run.repository_id)
        .bind(&run.proposal.branch)
        .bind(id)
        .execute(&mut *transaction)
        .await?;
        sqlx::query("DELETE FROM proofs WHERE run_id = $1").bind(id).execute(&mut *transaction).await?;
        sqlx::query(
            r#"INSERT INTO proofs (run_id, module, workspace, level, passed, tool, valid_before, "limit", errors, plan_summary, comparison)
               SELECT $1, p.* FROM jsonb_to_recordset($2)
               AS p(module text, workspace text, level text, passed boolean, tool text, valid_before boolean, "limit" text,
                    errors jsonb, plan jsonb, comparison jsonb)"#,
        )
        .bind(id)
        .bind(Json(run.proofs))
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(id)
    }

    pub async fn record_published(&self, id: i64, head_commit: &str, pull: Option<&PullRequest>) -> Result<()> {
        let query = sqlx::query(
            "UPDATE runs SET head_commit = $2, pull_number = $3, pull_url = $4, error = NULL WHERE id = $1",
        );
        query
            .bind(id)
            .bind(head_commit)
            .bind(pull.map(|pull| pull.number))
            .bind(pull.map(|pull| &pull.url))
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn record_unpublished(&self, id: i64, error: &str) -> Result<()> {
        sqlx::query("UPDATE runs SET error = $2 WHERE id = $1")
            .bind(id)
            .bind(storable(error))
            .execute(&self.pool)
            .await?;
        Ok(())
    }
}
