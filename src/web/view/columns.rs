//! How the tables of repositories, providers and rules are shown.

use super::badge::Badge;
use super::chart::Bar;
use super::grid::{Column, Part, Shown, column};
use super::render::{folder, number, percent, short_name};
use crate::id::RepositoryId;
use crate::store::State;
use crate::store::tables::*;

/// Of the items in one cell.
const SHOWN: usize = 3;

pub fn repository(name: &str, id: RepositoryId) -> Part {
    Part::Link(short_name(name).to_owned(), format!("/repositories/{id}"))
}

pub fn count(count: impl ToString) -> Vec<Part> {
    text(number(count))
}

pub fn text(text: impl Into<String>) -> Vec<Part> {
    vec![Part::Text(text.into())]
}

pub fn badge<'a>(status: impl Into<&'a str>) -> Vec<Part> {
    vec![Part::Badge(Badge::named(status.into()))]
}

fn rule(id: &str) -> Part {
    Part::Link(id.to_owned(), format!("/rules/{id}"))
}

fn codes(items: &[String]) -> Vec<Part> {
    let more = (items.len() > SHOWN).then(|| Part::More(items[SHOWN..].to_vec()));
    items.iter().take(SHOWN).cloned().map(Part::Code).chain(more).collect()
}

/// The remote modules with the gravest states come first, and those that do not fit are folded away.
fn calls(row: &RootRow) -> Vec<Part> {
    let (shown, mut parts) = (&row.remote_modules[..row.remote_modules.len().min(SHOWN)], Vec::new());
    for module in shown {
        parts.extend([Part::Code(module.call.clone()), Part::Badge(Badge::of(module.state))]);
        if let (Some(version), Some(target), true) = (&module.version, &module.target, module.state != State::Current) {
            let text = format!("{version} → {target}");
            parts.push(match module.run_id {
                Some(id) => Part::Link(format!("{text}, run {id}"), format!("/runs/{id}")),
                None => Part::Text(text),
            });
        }
        parts.extend(module.causes.first().cloned().map(Part::Note));
    }
    let rest = row.calls.iter().filter(|call| shown.iter().all(|module| module.call != **call));
    parts.extend(codes(&rest.map(|call| folder(call).to_owned()).collect::<Vec<_>>()));
    parts
}

fn progress(tally: &Tally) -> Vec<Part> {
    match tally.roots {
        0 => Vec::new(),
        all => vec![Part::Bar(Bar::of_states(tally, None)), Part::Text(format!("{}%", percent(tally.current, all)))],
    }
}

impl Shown for RepositoryRow {
    const TITLE: &str = "Repositories";
    const EMPTY: &str = "No repository has been found yet. `regrade doctor` says why.";

    fn columns() -> Vec<Column<Self>> {
        vec![
            column("Repository", "name", "lead", |row, _| {
                let error = row.error.as_ref().or(row.settings_error.as_ref());
                [repository(&row.name, row.id)].into_iter().chain(error.cloned().map(Part::Note)).collect()
            }),
            column("State", "state", "", |row, _| match (row.state, row.scanned_at) {
                (Some(state), _) => badge(state),
                (None, Some(_)) => vec![Part::Note("No Terraform code".into())],
                (None, None) => vec![Part::Note("Not scanned yet".into())],
            }),
            column("Current", "", "meter", |row, _| progress(&row.tally)),
            column("Roots", "roots", "count", |row, _| count(row.tally.roots)),
            column("Behind", "behind", "count", |row, _| count(row.behind)),
            column("Findings", "findings", "count", |row, _| count(row.findings)),
            column("Scanned", "scanned_at", "", |row, _| row.scanned_at.map(Part::Time).into_iter().collect()),
        ]
    }
}

impl Shown for RootRow {
    const TITLE: &str = "Root modules";
    const EMPTY: &str = "No root module has been found. They appear once a repository with `.tf` files is scanned.";

    fn columns() -> Vec<Column<Self>> {
        vec![
            column("Repository", "repository", "name", |row, _| vec![repository(&row.repository, row.repository_id)]),
            column("Folder", "", "path", |row, _| text(folder(&row.dir))),
            column("State", "state", "", |row, _| badge(row.state)),
            column("Runs on", "", "", |row, _| {
                [Part::Text(row.tool.clone())].into_iter().chain(row.required_version.clone().map(Part::Note)).collect()
            }),
            column("Providers", "", "stack", |row, _| codes(&row.providers)),
            column("Calls", "", "stack", |row, _| calls(row)),
        ]
    }
}

impl Shown for UsageRow {
    const TITLE: &str = "Root modules";
    const EMPTY: &str = "No root module uses a provider yet. They appear after the first scan.";

    fn columns() -> Vec<Column<Self>> {
        vec![
            column("Root module", "repository", "lead", |row, _| {
                vec![repository(&row.repository, row.repository_id), Part::Note(folder(&row.dir).replace('`', "'"))]
            }),
            column("Version", "", "", |row, _| {
                let version = row.version.as_deref().unwrap_or("Unpinned");
                text(match &row.target {
                    Some(target) if row.state != State::Current => format!("{version} → {target}"),
                    _ => version.to_owned(),
                })
            }),
            column("State", "state", "", |row, _| badge(row.state)),
            column("Why", "", "wide", |row, _| row.causes.iter().take(3).cloned().map(Part::Note).collect()),
            column("Run", "", "", |row, _| {
                row.run_id.map(|id| Part::Link(format!("Run {id}"), format!("/runs/{id}"))).into_iter().collect()
            }),
        ]
    }
}

impl Shown for ProviderRow {
    const TITLE: &str = "Providers";
    const EMPTY: &str = "No provider is in use yet. They appear once a repository with `.tf` files is scanned.";

    fn columns() -> Vec<Column<Self>> {
        vec![
            column("Provider", "provider", "name", |row, group| {
                vec![Part::Link(row.provider.clone(), group.at(&format!("/providers/{}", row.provider)))]
            }),
            column("Versions in use", "", "wide", |row, group| {
                let link = |series: &str| group.with("series", series).at(&format!("/providers/{}", row.provider));
                vec![Part::Bar(Bar::of_versions(&row.versions, &link))]
            }),
            column("Roots", "roots", "count", |row, _| count(row.tally.roots)),
            column("Behind", "behind", "count", |row, _| count(row.behind)),
            column("Current", "", "count", |row, _| text(format!("{}%", percent(row.tally.current, row.tally.roots)))),
        ]
    }
}

impl Shown for CauseRow {
    const TITLE: &str = "Causes";
    const EMPTY: &str = "Nothing is in the way. Merge what is ready.";

    fn columns() -> Vec<Column<Self>> {
        vec![
            column("Cause", "", "wide", |row, group| {
                let link = group.with("cause", &row.cause).at(&format!("/providers/{}", row.provider));
                vec![Part::Lead(row.cause.clone(), link)]
            }),
            column("Provider", "", "", |row, _| text(&row.provider)),
            column("State", "state", "", |row, _| badge(row.state)),
            column("Repositories", "repositories", "count", |row, _| count(row.repositories)),
            column("Roots", "roots", "count", |row, _| count(row.roots)),
        ]
    }
}

impl Shown for RuleRow {
    const TITLE: &str = "Rules";
    const EMPTY: &str = "There are no rules. Add a pack under `upgrade.rule_folders`.";

    fn columns() -> Vec<Column<Self>> {
        vec![
            column("Rule", "id", "wide", |row, _| {
                let first_sentence = row.why.split_inclusive(". ").next().unwrap_or_default();
                vec![
                    Part::Lead(row.id.replace('`', "'"), format!("/rules/{}", row.id)),
                    Part::Note(first_sentence.into()),
                ]
            }),
            column("Since", "", "", |row, _| row.since.clone().map(Part::Text).into_iter().collect()),
            column("Stage", "", "", |row, _| row.stage.iter().map(|it| Part::Text(Badge::named(it).label)).collect()),
            column("Repositories", "repositories", "count", |row, _| count(row.repositories)),
            column("Findings", "findings", "count", |row, _| count(row.findings)),
        ]
    }
}

impl Shown for MatchRow {
    const TITLE: &str = "Where it applies";
    const EMPTY: &str = "It finds nothing in the repositories that you can read, so there is nothing to do.";

    fn columns() -> Vec<Column<Self>> {
        vec![
            column("Repository", "repository", "wide", |row, _| vec![repository(&row.repository, row.repository_id)]),
            column("Findings", "findings", "count", |row, _| {
                let link = Selection::of("rule", &row.rule).with("repository", row.repository_id).at("/findings");
                vec![Part::Link(super::render::counted(row.findings, "place"), link)]
            }),
            column("For a person", "manual", "count", |row, _| count(row.manual)),
        ]
    }
}

impl Shown for FindingRow {
    const TITLE: &str = "Findings";
    const EMPTY: &str = "The latest scan found nothing to change. regrade looks again on each push and each release.";

    fn columns() -> Vec<Column<Self>> {
        vec![
            column("Repository", "", "name", |row, _| vec![repository(&row.repository, row.repository_id)]),
            column("Place", "", "path", |row, _| {
                let place = format!("{}:{}", row.file, row.line);
                vec![row.url.clone().map_or(Part::Text(place.clone()), |url| Part::Away(place, url))]
            }),
            column("Finding", "", "wide", |row, _| {
                [Part::Message(row.message.clone())].into_iter().chain(row.remedy.clone().map(Part::Note)).collect()
            }),
            column("Outcome", "", "stack", |row, _| vec![Part::Badge(Badge::named(&row.outcome)), rule(&row.rule)]),
        ]
    }
}
