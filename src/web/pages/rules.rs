//! One rule: what it does, its before and after, and where it applies.

use std::collections::BTreeSet;

use askama::Template;
use axum::extract::{Path, RawQuery, State};
use axum::response::Html;
use schemars::JsonSchema;
use serde::Serialize;

use super::Answer;
use crate::finding::Builtin;
use crate::rewrite::{Catalog, Pack, examples};
use crate::store::tables::{MatchRow, Row, RuleRow, Selection};
use crate::web::view::{Filters, Frame, Grid, render};
use crate::web::viewer::{Viewer, selected};
use crate::web::{App, Failure};

/// Stands for the provider, where regrade finds something without a pack.
const OWN: &str = "regrade";
const EXAMPLES_OPEN: usize = 1;

#[derive(Default, Serialize, JsonSchema)]
pub struct WholeRule {
    id: String,
    provider: String,
    since: Option<String>,
    stage: Option<String>,
    /// Backticks mark code, as in the risk and the remedies.
    why: String,
    risk: Option<String>,
    remedies: Vec<String>,
    guide: Option<String>,
    examples: Vec<Example>,
}

#[derive(Serialize, JsonSchema)]
struct Example {
    title: String,
    files: Vec<ExampleFile>,
}

#[derive(Serialize, JsonSchema)]
struct ExampleFile {
    path: String,
    /// Null for a new file.
    before: Option<String>,
    /// Null where it stays as it is.
    after: Option<String>,
}

#[derive(Template)]
#[template(path = "rule.html")]
struct RulePage {
    frame: Frame,
    rule: WholeRule,
    filters: Filters,
    grid: Grid,
}

fn provider(pack: &Pack) -> String {
    if pack.provider.is_builtin() { pack.provider.name.clone() } else { pack.provider.to_string() }
}

pub fn providers(catalog: &Catalog) -> Vec<String> {
    let packs: BTreeSet<String> = catalog.rules().map(|(pack, _)| provider(pack)).collect();
    packs.into_iter().chain([OWN.to_owned()]).collect()
}

pub fn all(catalog: &Catalog) -> Vec<RuleRow> {
    let row = |id: &str, provider: String, why: &str| RuleRow {
        id: id.into(),
        provider,
        why: why.into(),
        ..RuleRow::default()
    };
    let packed = catalog.rules().map(|(pack, rule)| RuleRow {
        since: Some(pack.since.to_string()),
        stage: Some(rule.stage.name().to_owned()),
        ..row(&rule.id, provider(pack), &rule.why)
    });
    packed.chain(Builtin::ALL.iter().map(|own| row(own.id(), OWN.to_owned(), own.why()))).collect()
}

impl WholeRule {
    pub fn find(catalog: &Catalog, id: &str) -> Result<Self, Failure> {
        if let Some(own) = Builtin::named(id) {
            return Ok(Self { id: own.id().into(), provider: OWN.into(), why: own.why().into(), ..Self::default() });
        }
        let (pack, rule) = catalog.rule(id).ok_or(Failure::NotFound("rule"))?;
        let examples = examples(rule).unwrap_or_default().into_iter().map(|example| {
            let paths: BTreeSet<&String> = example.before.keys().chain(example.after.keys()).collect();
            let file = |path: &String| ExampleFile {
                path: path.clone(),
                before: example.before.get(path).cloned(),
                after: example.after.get(path).cloned(),
            };
            Example { files: paths.into_iter().map(file).collect(), title: example.title.clone() }
        });
        Ok(Self {
            id: rule.id.clone(),
            provider: provider(pack),
            since: Some(pack.since.to_string()),
            stage: Some(rule.stage.name().to_owned()),
            why: rule.why.clone(),
            risk: rule.risk.clone(),
            remedies: rule.remedies().map(str::to_owned).collect::<BTreeSet<String>>().into_iter().collect(),
            guide: rule.guide.clone().or(pack.guide.clone()),
            examples: examples.collect(),
        })
    }
}

impl ExampleFile {
    /// The lines of the file before and after, each with whether the other side lacks it.
    fn sides(&self) -> [Vec<(bool, String)>; 2] {
        let before = self.before.as_deref().unwrap_or_default();
        let diff = similar::TextDiff::from_lines(before, self.after.as_deref().unwrap_or(before));
        [similar::ChangeTag::Insert, similar::ChangeTag::Delete].map(|of_the_other| {
            let own = diff.iter_all_changes().filter(|change| change.tag() != of_the_other);
            own.map(|change| (change.tag() != similar::ChangeTag::Equal, change.value().trim_end().to_owned()))
                .collect()
        })
    }
}

pub async fn show(
    State(app): State<App>,
    viewer: Viewer,
    Path((pack, name)): Path<(String, String)>,
    RawQuery(query): RawQuery,
) -> Answer {
    let rule = WholeRule::find(&app.bot.upgrader.catalog, &format!("{pack}/{name}"))?;
    let (path, own) = (format!("/rules/{}", rule.id), selected::<MatchRow>(query)?);
    let selection: Selection = own.with("rule", &rule.id).on_page(own.page);
    let (page, filters) = tokio::try_join!(
        viewer.page::<MatchRow>(&selection),
        Filters::new(&viewer, (MatchRow::TABLE, "rule"), &own, &path, None)
    )?;
    let grid = Grid::whole(&page, &selection, &path, &["rule"]).titled("");
    Ok(Html(RulePage { frame: Frame::new(&viewer, "/rules", &rule.id).within(&own), rule, filters, grid }.render()?))
}
