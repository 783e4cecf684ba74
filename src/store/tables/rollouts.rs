//! The preview and the progress of rollouts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::work::VERDICT;
use super::{GROUP, Kind, NAME, PROVIDER, REPOSITORY, Row, Table, filter};
use crate::store::Grade;

/// Each repository and provider with an upgrade that is due.
macro_rules! due {
    () => {
        " FROM visible r JOIN (
              SELECT due.*, CASE WHEN to_open = 0 THEN 'opened' WHEN is_paused THEN 'paused'
                                 WHEN NOT is_paused THEN 'running' ELSE 'pending' END AS status
              FROM (SELECT repository_id, provider, min(verdict) AS verdict, sum(roots) AS roots,
                           count(*) FILTER (WHERE NOT is_offered) AS to_open
                    FROM proposals WHERE series IS NOT NULL GROUP BY 1, 2) due
              LEFT JOIN rollouts USING (repository_id, provider)) x ON x.repository_id = r.id
          WHERE {filters}"
    };
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Upgrade {
    pub run_id: i64,
    pub title: String,
    pub verdict: Grade,
    /// Why it is not open yet. Null once it is.
    pub waiting: Option<String>,
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct RolloutRow {
    pub repository_id: i64,
    pub repository: String,
    pub provider: String,
    /// `pending`, `running`, `paused`, or `opened` where nothing is left to open.
    pub status: String,
    /// The gravest of its upgrades'.
    pub verdict: Grade,
    pub roots: i64,
    /// The pull requests that a start would open.
    pub to_open: i64,
    #[sqlx(json)]
    pub upgrades: Vec<Upgrade>,
    pub can_write: bool,
}

impl Row for RolloutRow {
    const TABLE: Table = Table {
        name: "rollouts",
        about: "The preview and the progress of rollouts: each repository in which a provider's upgrade is due",
        source: concat!("SELECT x.*, r.name AS repository, can_write,
                        (SELECT coalesce(jsonb_agg(jsonb_build_object('run_id', run_id, 'title', title, 'verdict', p.verdict,
                                                                      'waiting', waiting) ORDER BY run_id), '[]')
                         FROM proposals p JOIN runs ON runs.id = run_id
                         WHERE p.repository_id = r.id AND p.provider = x.provider AND p.series IS NOT NULL) AS upgrades", due!()),
        filters: &[
            NAME,
            GROUP,
            VERDICT,
            filter("status", Kind::Choice(&["pending", "running", "paused", "opened"]), "x.status = ?", "Only these"),
            PROVIDER,
            REPOSITORY,
        ],
        sorts: &["repository", "verdict", "roots", "status"],
        order: "to_open = 0, lower(repository), provider, repository_id",
    };
}

/// The sums of a selection of [`RolloutRow`].
#[derive(Default, FromRow, Serialize, JsonSchema)]
pub struct RolloutSums {
    pub pending: i64,
    pub running: i64,
    pub paused: i64,
    pub opened: i64,
    /// Of those with something left to open, the ones that may be started or paused.
    pub writable: i64,
    /// The pull requests that a start of those would open.
    pub to_open: i64,
    /// The most of those in one organisation, which sets the pace.
    pub most_in_one_organisation: i64,
}

impl Row for RolloutSums {
    const TABLE: Table = Table {
        name: "rollout-totals",
        about: "One row: the repositories of a selection of rollouts, by status",
        source: concat!("SELECT coalesce(sum(pending), 0)::bigint AS pending, coalesce(sum(running), 0)::bigint AS running,
                        coalesce(sum(paused), 0)::bigint AS paused, coalesce(sum(opened), 0)::bigint AS opened,
                        coalesce(sum(writable), 0)::bigint AS writable, coalesce(sum(to_open), 0)::bigint AS to_open,
                        coalesce(max(to_open), 0)::bigint AS most_in_one_organisation
                 FROM (SELECT count(*) FILTER (WHERE status = 'pending') AS pending, count(*) FILTER (WHERE status = 'running') AS running,
                              count(*) FILTER (WHERE status = 'paused') AS paused, count(*) FILTER (WHERE status = 'opened') AS opened,
                              count(*) FILTER (WHERE can_write AND to_open > 0) AS writable, sum(to_open) FILTER (WHERE can_write) AS to_open", due!(), " GROUP BY forge, lower(split_part(r.name, '/', 1))) organisations"),
        filters: RolloutRow::TABLE.filters,
        sorts: &[],
        order: "pending",
    };
}
