//! The plans that repositories' own CI reported, and the verdicts that follow from them.

use anyhow::Result;
use sqlx::types::Json;

use super::{Job, Run, Store, storable};
use crate::id::{CommitSha, PullNumber, RepositoryId};
use crate::proof::{Proof, ReportedPlan};

impl Store {
    /// Records it and queues its work in one transaction. It takes the place of an earlier plan of the same thing.
    pub async fn accept_plan(&self, repository_id: RepositoryId, plan: &ReportedPlan) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let insert = "INSERT INTO plans (repository_id, commit, module, workspace, summary) VALUES ($1, $2, $3, $4, $5)
                      ON CONFLICT (repository_id, commit, module, workspace) DO UPDATE SET summary = $5, reported_at = now()";
        bind!(insert, repository_id, &plan.commit, &plan.module, &plan.workspace, Json(&plan.summary))
            .execute(&mut *transaction)
            .await?;
        // The scan is for a plan of the default branch, which may release a `first` stage.
        for job in [Job::UpdateVerdicts { repository_id }, Job::Scan { repository_id }] {
            self.add(&mut transaction, job, None).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn reported_plans(&self, repository_id: RepositoryId, commit: &CommitSha) -> Result<Vec<ReportedPlan>> {
        let sql = "SELECT to_jsonb(p) FROM plans p WHERE repository_id = $1 AND commit = $2 ORDER BY module, workspace";
        let plans: Vec<Json<ReportedPlan>> = self.values(bind!(sql, repository_id, commit)).await?;
        Ok(plans.into_iter().map(|plan| plan.0).collect())
    }

    /// Each root with each workspace of which a plan on the existing state was reported lately, for any commit.
    pub async fn reported_workspaces(&self, repository_id: RepositoryId) -> Result<Vec<(String, String)>> {
        let sql = "SELECT DISTINCT module, workspace FROM plans
                   WHERE repository_id = $1 AND reported_at > now() - interval '30 days' AND summary->'from_empty_state' = 'false'";
        self.all(bind!(sql, repository_id)).await
    }

    /// Whether a plan came in lately, one of regrade's open pull requests has had one, a branch has a commit that
    /// regrade did not propose, or every pull request is to get a status.
    pub async fn has_verdicts_to_follow(&self, repository_id: RepositoryId) -> Result<bool> {
        let sql =
            "SELECT EXISTS (SELECT FROM plans WHERE repository_id = $1 AND reported_at > now() - interval '1 day')
                   OR EXISTS (SELECT FROM heads WHERE repository_id = $1)
                   OR EXISTS (SELECT FROM repositories WHERE id = $1 AND has_auto_merge)
                   OR EXISTS (SELECT FROM pulls JOIN runs r ON r.repository_id = $1 AND pull_number = number
                              WHERE pulls.repository_id = $1 AND is_open
                              AND (EXISTS (SELECT FROM proofs WHERE run_id = r.id AND plan_summary IS NOT NULL)
                                   OR EXISTS (SELECT FROM plans WHERE repository_id = $1 AND commit = head_commit)))";
        self.value(bind!(sql, repository_id)).await
    }

    /// `shown` are the proofs that it was drawn from, and `accepted` the ids of tasks.
    pub async fn record_verdict(
        &self,
        run: &Run,
        shown: &[Proof],
        accepted: &[String],
        description: &str,
    ) -> Result<()> {
        let sql =
            "UPDATE runs SET verdict = $2, is_draft = $3, shown = $4, description = $5, accepted = $6 WHERE id = $1";
        let verdict = run.judged_by(shown, accepted);
        let shown = (shown != run.proofs.as_slice()).then_some(Json(shown));
        let (text, description) = (storable(&verdict.text), storable(description));
        self.execute(bind!(sql, run.id, text, verdict.needs_person(), shown, description, accepted)).await
    }

    /// Whether regrade has set the pull request to merge, and not taken that back.
    pub async fn is_merging(&self, repository_id: RepositoryId, number: PullNumber) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM runs WHERE repository_id = $1 AND pull_number = $2 AND is_merging)";
        self.value(bind!(sql, repository_id, number)).await
    }

    pub async fn record_merging(
        &self,
        repository_id: RepositoryId,
        number: PullNumber,
        is_merging: bool,
    ) -> Result<()> {
        let sql = "UPDATE runs SET is_merging = $3 WHERE repository_id = $1 AND pull_number = $2";
        self.execute(bind!(sql, repository_id, number, is_merging)).await
    }
}
