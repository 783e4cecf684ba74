//! What a rule of the language's pack says about a release of Terraform or OpenTofu, and about its backends.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use semver::Version;

use crate::codebase::{Product, parse_version};
use crate::rewrite::operation::Fields;

pub const KEYS: [&str; 15] = [
    "terraform",
    "opentofu",
    "on_crossing",
    "backend",
    "move",
    "only_with",
    "as_duration",
    "as_list",
    "as_url",
    "drop",
    "add",
    "beside",
    "becomes",
    "report",
    "remedy",
];

#[derive(Debug)]
pub struct ProgramChange {
    /// A product that is missing did not change.
    pub releases: BTreeMap<Product, Releases>,
    /// Whether the code is valid on both sides, so that only an upgrade across the release is concerned.
    pub on_crossing: bool,
    /// With none, the rule is about the release itself.
    pub backends: Vec<String>,
    pub action: Action,
    pub remedy: Option<String>,
}

#[derive(Debug)]
pub struct Releases {
    /// The one that made the change, and the first to accept the new form.
    pub since: Version,
    /// The first to refuse the old form, or to ignore it.
    pub refused: Option<Version>,
}

#[derive(Debug)]
pub enum Action {
    /// The others count only if `only_with` is set too.
    Move { settings: Vec<MovedSetting>, only_with: Option<String> },
    /// Each setting with the one value at which it may go, if it is not any.
    Drop(Vec<(String, Option<String>)>),
    /// Each setting with its value, for a backend that has the setting `beside`.
    Add { settings: Vec<(String, String)>, beside: String },
    /// Another name for the same backend.
    Becomes(String),
    /// With no setting, the backend itself.
    Report(Vec<String>),
}

#[derive(Debug)]
pub struct MovedSetting {
    pub from: String,
    /// The object that it moves into.
    pub within: Option<String>,
    pub to: String,
    pub form: Form,
}

/// What the new setting takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Same,
    /// The old one took seconds.
    Duration,
    List,
    /// The old one also took a bare host.
    Url,
}

pub fn read_program_change(fields: Fields) -> Result<Option<ProgramChange>> {
    let mut releases = BTreeMap::new();
    for (key, product) in [("terraform", Product::Terraform), ("opentofu", Product::OpenTofu)] {
        let mut versions = BTreeMap::new();
        for (name, version) in fields.literal_pairs(key)? {
            ensure!(name == "since" || name == "refused", fields.fault(&format!("`{key}` has `since` and `refused`")));
            versions.insert(name, parse_version(&version).with_context(|| fields.fault(key))?.0);
        }
        if !versions.is_empty() {
            let since = versions.remove("since").with_context(|| fields.missing("since"))?;
            releases.insert(product, Releases { since, refused: versions.remove("refused") });
        }
    }
    if releases.is_empty() {
        ensure!(KEYS.iter().all(|key| !fields.body.has(key)), fields.missing("terraform"));
        return Ok(None);
    }
    let (action, remedy) = (read_action(fields)?, fields.text("remedy")?);
    ensure!(remedy.is_some() || !matches!(action, Action::Report(_)), fields.missing("remedy"));
    let (on_crossing, backends) = (fields.flag("on_crossing")?, fields.texts("backend")?);
    Ok(Some(ProgramChange { releases, on_crossing, backends, action, remedy }))
}

fn read_action(fields: Fields) -> Result<Action> {
    let given = ["move", "drop", "add", "becomes", "report"].into_iter().filter(|key| fields.body.has(key));
    ensure!(given.count() <= 1, fields.fault("a rule has only one of `move`, `drop`, `add`, `becomes` and `report`"));
    if fields.body.has("move") {
        let mut settings = Vec::new();
        for (from, path) in fields.literal_pairs("move")? {
            let mut form = Form::Same;
            for (key, listed) in [("as_duration", Form::Duration), ("as_list", Form::List), ("as_url", Form::Url)] {
                if fields.texts(key)?.contains(&from) {
                    form = listed;
                }
            }
            let (within, to) = match path.split_once('.') {
                Some((within, to)) => (Some(within.to_owned()), to.to_owned()),
                None => (None, path),
            };
            settings.push(MovedSetting { from, within, to, form });
        }
        let has_one_target = settings.windows(2).all(|pair| pair[0].within == pair[1].within);
        ensure!(has_one_target, fields.fault("the settings of one `move` go into the same object"));
        return Ok(Action::Move { settings, only_with: fields.text("only_with")? });
    }
    if fields.body.value("drop").is_some_and(|value| value.as_object().is_some()) {
        let settings = fields.literal_pairs("drop")?.into_iter();
        return Ok(Action::Drop(settings.map(|(name, value)| (name, Some(value))).collect()));
    }
    if fields.body.has("drop") {
        return Ok(Action::Drop(fields.texts("drop")?.into_iter().map(|name| (name, None)).collect()));
    }
    if fields.body.has("add") {
        let settings = fields.pairs("add")?.into_iter();
        let settings = settings.map(|(name, value)| (name, fields.document.source(&value.span).to_owned())).collect();
        return Ok(Action::Add { settings, beside: fields.required("beside")? });
    }
    Ok(match fields.text("becomes")? {
        Some(name) => Action::Becomes(name),
        None => Action::Report(fields.texts("report")?),
    })
}

impl Action {
    /// The settings that show the old form. With none, the backend's type does.
    pub fn old_settings(&self) -> Vec<&str> {
        match self {
            Self::Move { settings, .. } => settings.iter().map(|moved| moved.from.as_str()).collect(),
            Self::Drop(settings) => settings.iter().map(|(name, _)| name.as_str()).collect(),
            Self::Add { beside, .. } => vec![beside],
            Self::Becomes(_) => Vec::new(),
            Self::Report(settings) => settings.iter().map(String::as_str).collect(),
        }
    }
}
