//! Repositories, their groups and their root modules.

use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::FromRow;
use strum::VariantNames;

use super::{Filter, GROUP, Kind, NAME, PROVIDER, REPOSITORY, Row, Table, filter};
use crate::id::{CommitSha, RepositoryId};
use crate::store::State;
use crate::store::dashboard::ModuleUsage;

pub(super) const STATE: Filter =
    filter("state", Kind::Choice(State::VARIANTS), "x.state = ?::state", "Only in this state");
pub(super) const FOLDER: Filter =
    filter("q", Kind::Search, "r.name ILIKE ? OR x.dir ILIKE ?", "Part of a name or a folder");

/// Root modules, by state. One that uses several providers has the gravest of their states.
#[derive(Clone, Default, FromRow, Serialize, JsonSchema)]
pub struct Tally {
    pub roots: i64,
    pub current: i64,
    pub ready: i64,
    pub review: i64,
    pub manual: i64,
    pub blocked: i64,
    pub failed: i64,
    pub waiting: i64,
    pub unknown: i64,
    pub ignored: i64,
}

impl Tally {
    pub fn of(&self, state: State) -> i64 {
        let Self { failed, manual, blocked, review, ready, waiting, unknown, ignored, current, .. } = *self;
        [failed, manual, blocked, review, ready, waiting, unknown, ignored, current][state as usize]
    }
}

/// The columns of a [`Tally`], each between two pieces of SQL.
macro_rules! tally {
    ($before:literal, $after:literal) => {
        tally!($before, $after, "current" "ready" "review" "manual" "blocked" "failed" "waiting" "unknown" "ignored")
    };
    ($before:literal, $after:literal, $($state:literal)+) => {
        concat!($(", coalesce(", $before, $state, $after, ", 0)::bigint AS ", $state),+)
    };
}
pub(super) use tally;

#[derive(FromRow, Serialize, JsonSchema)]
pub struct Totals {
    pub repositories: i64,
    /// Those that have not been scanned yet.
    pub unscanned: i64,
    #[sqlx(flatten)]
    #[serde(flatten)]
    pub tally: Tally,
}

impl Row for Totals {
    const TABLE: Table = Table {
        name: "totals",
        about: "One row: the root modules of all the repositories, by state",
        source: concat!(
            "SELECT count(*) AS repositories, count(*) FILTER (WHERE x.roots IS NULL) AS unscanned, coalesce(sum(roots), 0) AS roots",
            tally!("sum(", ")"),
            " FROM visible r LEFT JOIN standings x ON x.repository_id = r.id WHERE {filters}"
        ),
        filters: &[GROUP, REPOSITORY],
        sorts: &[],
        order: "roots",
    };
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct Group {
    pub name: String,
    pub repositories: i64,
}

impl Row for Group {
    const TABLE: Table = Table {
        name: "groups",
        about: "Organisations and groups, with those under them",
        source: "SELECT array_to_string(parts[:depth], '/') AS name, sum(repositories)::bigint AS repositories
                 FROM (SELECT string_to_array(parent, '/') AS parts, repositories FROM (
                           SELECT parent, count(*) AS repositories FROM visible r WHERE {filters} GROUP BY 1) parents) p,
                      generate_series(CASE WHEN '' = ANY(parts) THEN cardinality(parts) ELSE 1 END, cardinality(parts)) depth
                 GROUP BY 1",
        filters: &[GROUP],
        sorts: &["name", "repositories"],
        order: "lower(name), name",
    };
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct Day {
    /// In UTC.
    pub day: NaiveDate,
    pub roots: i64,
    pub current: i64,
}

impl Row for Day {
    const TABLE: Table = Table {
        name: "trend",
        about: "Root modules at the end of each of the last 90 days, and how many were current",
        source: "WITH chosen AS (SELECT id FROM visible r WHERE {filters}),
                 today AS (SELECT (now() AT TIME ZONE 'UTC')::date AS date, sum(roots) AS roots, sum(current) AS current
                           FROM standings JOIN chosen ON id = repository_id),
                 changes AS (SELECT day, sum(roots) AS roots, sum(current) AS current FROM shifts JOIN chosen ON id = repository_id
                             WHERE day > (SELECT (now() AT TIME ZONE 'UTC')::date - 90) GROUP BY 1)
                 SELECT * FROM (
                     SELECT date - ago AS day, (today.roots - coalesce(sum(changes.roots) OVER later, 0))::bigint AS roots,
                            (today.current - coalesce(sum(changes.current) OVER later, 0))::bigint AS current
                     FROM today CROSS JOIN generate_series(0, 89) ago LEFT JOIN changes ON day = date - ago
                     WINDOW later AS (ORDER BY ago ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)) days
                 WHERE roots > 0",
        filters: &[GROUP, REPOSITORY],
        sorts: &["day"],
        order: "day",
    };
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct RepositoryRow {
    pub id: RepositoryId,
    pub forge: String,
    pub name: String,
    pub web_url: Option<String>,
    /// The gravest of its root modules' states, or `failed` if its scan did. Null if it has none.
    pub state: Option<State>,
    #[sqlx(flatten)]
    #[serde(flatten)]
    pub tally: Tally,
    /// The root modules that are not current.
    pub behind: i64,
    pub findings: i64,
    pub scanned_commit: Option<CommitSha>,
    pub scanned_at: Option<DateTime<Utc>>,
    pub error: Option<String>,
    pub settings_error: Option<String>,
    pub can_write: bool,
}

impl Row for RepositoryRow {
    const TABLE: Table = Table {
        name: "repositories",
        about: "The repositories that regrade watches",
        source: concat!(
            "SELECT id, forge, name, web_url, state, coalesce(roots, 0)::bigint AS roots",
            tally!("", ""),
            ", coalesce(roots - current, 0)::bigint AS behind, coalesce(findings, 0)::bigint AS findings,
             scanned_commit, scanned_at, error, settings_error, can_write
             FROM visible r LEFT JOIN standings x ON x.repository_id = r.id WHERE {filters}"
        ),
        filters: &[
            NAME,
            GROUP,
            STATE,
            filter(
                "provider",
                Kind::Text,
                "r.id IN (SELECT repository_id FROM version_counts WHERE provider = lower(?))",
                PROVIDER.about,
            ),
            REPOSITORY,
        ],
        sorts: &["name", "state", "roots", "behind", "findings", "scanned_at"],
        order: "lower(name), id",
    };
}

#[derive(FromRow, Serialize, JsonSchema)]
pub struct RootRow {
    pub repository_id: RepositoryId,
    pub repository: String,
    pub dir: String,
    pub state: State,
    /// Terraform or OpenTofu, with the version that a version manager's file asks for.
    pub tool: String,
    pub required_version: Option<String>,
    /// Each with its version, if that is known.
    pub providers: Vec<String>,
    /// The modules that it calls: local folders, and remote sources with their versions.
    pub calls: Vec<String>,
    /// The state of each remote one that names a release. Gravest first.
    #[sqlx(json)]
    pub remote_modules: Vec<ModuleUsage>,
}

impl Row for RootRow {
    const TABLE: Table = Table {
        name: "modules",
        about: "Root modules, and modules that nothing in their repository calls",
        source: "SELECT repository_id, r.name AS repository, dir, state, tool, required_version, calls, remote_modules,
                        ARRAY(SELECT concat_ws(' ', provider, version) FROM usages u
                              WHERE u.repository_id = x.repository_id AND u.dir = x.dir ORDER BY 1) AS providers
                 FROM visible r JOIN roots x ON x.repository_id = r.id WHERE {filters}",
        filters: &[FOLDER, GROUP, STATE, REPOSITORY],
        sorts: &["repository", "state"],
        order: "state, repository, dir, repository_id",
    };
}
