//! What is under way: pull requests, runs with their planned changes, jobs, and what people must do or have done.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::FromRow;
use strum::VariantNames;

use super::{Filter, GROUP, Kind, NAME, PROVIDER, REPOSITORY, Row, Table, filter};
use crate::id::{AttemptId, CommitSha, PullNumber, RepositoryId, RunId};
use crate::store::{Grade, Need};

pub(super) const VERDICT: Filter =
    filter("verdict", Kind::Choice(Grade::VARIANTS), "x.verdict = ?::verdict", "Only with this one");

#[derive(FromRow, Serialize, JsonSchema)]
pub struct TaskRow {
    pub repository_id: RepositoryId,
    pub repository: String,
    pub kind: Need,
    /// Backticks mark code, as in the detail.
    pub title: String,
    pub detail: String,
    pub roots: i32,
    pub run_id: Option<RunId>,
    /// As the repository's settings name them.
    pub reviewers: Vec<String>,
    pub since: DateTime<Utc>,
}

impl Row for TaskRow {
    const TABLE: Table = Table {
        name: "attention",
        about: "What needs a person: by kind, then by the root modules that it holds up, then by age",
        source: "SELECT x.*, r.name AS repository FROM visible r JOIN tasks x ON x.repository_id = r.id WHERE {filters}",
        filters: &[NAME, GROUP, filter("kind", Kind::Choice(Need::VARIANTS), "x.kind = ?", "Only these"), REPOSITORY],
        sorts: &["repository", "roots", "since"],
        order: "urgency, roots DESC, since, repository_id, title, detail",
    };
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct PullRow {
    pub repository_id: RepositoryId,
    pub repository: String,
    pub run_id: RunId,
    pub title: String,
    /// Null where it is for several, or for none. The filter finds it by each of them.
    pub provider: Option<String>,
    pub verdict: Grade,
    /// The first line of its description. Backticks mark code.
    pub evidence: String,
    pub roots: i32,
    pub branch: String,
    /// Null on plain git, as is the URL.
    pub number: Option<PullNumber>,
    pub url: Option<String>,
    pub updated_at: DateTime<Utc>,
}

impl Row for PullRow {
    const TABLE: Table = Table {
        name: "pulls",
        about: "regrade's open pull requests; on plain git, its branches",
        source: "SELECT DISTINCT x.repository_id, r.name AS repository, run_id, title, runs.provider, x.verdict,
                        coalesce(x.evidence, runs.verdict) AS evidence,
                        roots, branch, pull_number AS number, pull_url AS url, created_at AS updated_at
                 FROM visible r JOIN proposals x ON x.repository_id = r.id LEFT JOIN runs ON runs.id = run_id
                 WHERE is_offered AND {filters}",
        filters: &[NAME, GROUP, VERDICT, PROVIDER, REPOSITORY],
        sorts: &["repository", "verdict", "roots"],
        order: "run_id DESC",
    };
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct VerdictRow {
    pub verdict: Grade,
    pub pulls: i64,
}

impl Row for VerdictRow {
    const TABLE: Table = Table {
        name: "verdicts",
        about: "The number of open pull requests with each verdict",
        source:
            "SELECT verdict, count(DISTINCT run_id) AS pulls FROM visible r JOIN proposals x ON x.repository_id = r.id
                 WHERE is_offered AND {filters} GROUP BY 1",
        filters: &[GROUP, PROVIDER, REPOSITORY],
        sorts: &[],
        order: "verdict",
    };
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct RunRow {
    pub id: RunId,
    pub repository_id: RepositoryId,
    pub repository: String,
    pub title: String,
    /// `waiting`, `failed`, `publishing`, `draft` or `offered`.
    pub status: String,
    /// The first line of its description. Backticks mark code.
    pub verdict: String,
    pub is_draft: bool,
    /// Why it is not offered yet.
    pub waiting: Option<String>,
    pub error: Option<String>,
    pub branch: String,
    pub base_commit: CommitSha,
    pub head_commit: Option<CommitSha>,
    pub pull_number: Option<PullNumber>,
    pub pull_url: Option<String>,
    pub created_at: DateTime<Utc>,
}

impl Row for RunRow {
    const TABLE: Table = Table {
        name: "runs",
        about: "Each upgrade of one commit, newest first",
        source: "SELECT x.id, repository_id, r.name AS repository, title, status, verdict, is_draft, waiting, x.error, branch,
                        base_commit, head_commit, pull_number, pull_url, created_at
                 FROM visible r JOIN runs x ON x.repository_id = r.id,
                      LATERAL (SELECT CASE WHEN waiting IS NOT NULL THEN 'waiting' WHEN x.error IS NOT NULL THEN 'failed'
                                           WHEN head_commit IS NULL THEN 'publishing' WHEN is_draft THEN 'draft'
                                           ELSE 'offered' END AS status) s
                 WHERE {filters}",
        filters: &[
            NAME,
            GROUP,
            filter("status", Kind::Choice(&["waiting", "failed", "publishing", "draft", "offered"]), "status = ?", "Only these"),
            filter(
                "provider",
                Kind::Text,
                "x.provider = lower(?) OR edit->'releases' @> jsonb_build_array(jsonb_build_object('key', lower(?)))",
                PROVIDER.about,
            ),
            REPOSITORY,
            filter("id", Kind::Ids, "x.id = ANY(?)", "A run's id"),
        ],
        sorts: &["id"],
        order: "id DESC",
    };
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct JobRow {
    pub id: AttemptId,
    /// Null for the listing of a forge, which only the admin token sees.
    pub repository_id: Option<RepositoryId>,
    /// Or the forge.
    pub repository: String,
    /// Such as `scan`, `obey` or `discover`.
    pub kind: String,
    /// `running`, `done`, `failed`, `interrupted`, or `retried` for a failure that was tried again.
    pub status: String,
    pub error: Option<String>,
    /// The latest one.
    pub step: Option<String>,
    pub run_ids: Vec<RunId>,
    pub started_at: DateTime<Utc>,
    pub finished_at: Option<DateTime<Utc>>,
    pub can_write: bool,
}

impl Row for JobRow {
    const TABLE: Table = Table {
        name: "jobs",
        about: "Each attempt at a job that did some work or failed, newest first",
        source: "SELECT x.id, repository_id, coalesce(r.name, job->>'forge') AS repository, job->>'kind' AS kind, status, x.error,
                        (SELECT text FROM log_lines WHERE attempt_id = x.id AND level = 'step' ORDER BY position DESC LIMIT 1) AS step,
                        run_ids, started_at, finished_at, coalesce(can_write, true) AS can_write
                 FROM attempts x LEFT JOIN visible r ON x.repository_id = r.id
                 WHERE (r.id IS NOT NULL OR {is_admin} AND repository_id IS NULL) AND {filters}",
        filters: &[
            NAME,
            GROUP,
            filter("status", Kind::Choice(&["running", "done", "failed", "retried", "interrupted"]), "status = ?", "Only these"),
            REPOSITORY,
            filter("run", Kind::Ids, "run_ids && ?", "The id of a run that it made"),
            filter("id", Kind::Ids, "x.id = ANY(?)", "A job's id"),
        ],
        sorts: &["id"],
        order: "id DESC",
    };
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct ActionRow {
    pub id: i64,
    pub at: DateTime<Utc>,
    /// A login with its forge, or `admin token`.
    pub actor: String,
    /// `start` or `pause`, of a provider's rollout; or `retry`, of a job.
    pub action: String,
    /// The provider, or the job's id.
    pub subject: String,
    pub repository_id: Option<RepositoryId>,
    pub repository: Option<String>,
}

impl Row for ActionRow {
    const TABLE: Table = Table {
        name: "activity",
        about: "Who did what on the dashboard, newest first",
        source: "SELECT x.*, r.name AS repository FROM actions x LEFT JOIN visible r ON x.repository_id = r.id
                 WHERE (r.id IS NOT NULL OR {is_admin}) AND {filters}",
        filters: &[NAME, GROUP, REPOSITORY],
        sorts: &["id"],
        order: "id DESC",
    };
}

/// Gravest first.
const ACTIONS: [&str; 7] = ["destroy", "replace", "forget", "change", "add", "import", "move"];

#[derive(FromRow, Serialize, JsonSchema)]
pub struct ChangeRow {
    pub run_id: RunId,
    pub module: String,
    pub workspace: String,
    pub action: String,
    pub address: String,
    /// What changes, or what forces the replacement. Never a value.
    pub attributes: Vec<String>,
    /// The lists in which named entries change places.
    pub shifted: Vec<String>,
    /// Whether the code before the upgrade plans the same change.
    pub is_drift: bool,
}

impl Row for ChangeRow {
    const TABLE: Table = Table {
        name: "changes",
        about: "A run's plan summary, with the plans that CI reported: each planned action, with destroys and replacements first",
        source: "SELECT DISTINCT x.id AS run_id, module, workspace, action, address, attributes, coalesce(shifted, '{}') AS shifted,
                        coalesce(is_drift, false) AS is_drift
                 FROM visible r JOIN runs x ON x.repository_id = r.id,
                      LATERAL (SELECT module, workspace, plan_summary AS summary FROM proofs WHERE run_id = x.id
                               UNION ALL SELECT module, workspace, summary FROM plans
                               WHERE repository_id = r.id AND commit = head_commit) p,
                      jsonb_to_recordset(summary->'changes')
                          AS c(action text, address text, attributes text[], shifted text[], is_drift boolean)
                 WHERE {filters}",
        filters: &[
            Filter { is_required: true, ..filter("run", Kind::Ids, "x.id = ANY(?)", "A run's id") },
            filter("q", Kind::Search, "address ILIKE ?", "Part of the resource's address"),
            filter("action", Kind::Choice(&ACTIONS), "action = ?", "Only these"),
        ],
        sorts: &[],
        order: "array_position('{destroy,replace,forget,change,add,import,move}', action), run_id, module, workspace, address",
    };
}
