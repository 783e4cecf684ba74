//! The rules about backends. This file decides which are due, from the releases that may run a module.
//! `find` finds the backends, and `edit` rewrites one.

mod edit;
mod find;

use std::collections::BTreeMap;

use semver::Version;

use crate::codebase::{Constraint, MODERN, Module, Product, Range, is_override, parent};
use crate::finding::{Outcome, Place, code, code_list};
use crate::hcl::quoted;
use crate::rewrite::Rule;
use crate::rewrite::edit::{Changes, Rewrite, settings};
use crate::rewrite::rules::{Action, Facts, ProgramChange, Releases};
use find::{Backend, backends};

/// How one root runs a module.
#[derive(Clone)]
pub struct Run {
    pub product: Product,
    /// The releases that may run it after the upgrade.
    pub releases: Range,
    /// Those that did before, where the upgrade moves the root to another.
    pub moved_from: Option<Range>,
}

/// What to rewrite in a root that does not move.
#[derive(Clone, Copy)]
pub struct Extent {
    pub refused: When,
    pub deprecated: When,
    /// Whether the rest gets a note.
    pub notes_the_rest: bool,
}

/// Of the releases that may run the code, how many must refuse or deprecate the old form.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Never,
    All,
    /// `required_version` is then raised to a release that has the new form.
    Any,
}

/// One rule, as it bears on one module.
struct Case<'a> {
    change: &'a ProgramChange,
    runs: Vec<(&'a Run, &'a Releases)>,
}

impl Run {
    pub fn crosses(&self, release: &Version) -> bool {
        self.moved_from.as_ref().is_some_and(|old| old.is_below(release)) && !self.releases.is_below(release)
    }
}

impl Rewrite {
    /// `runs` has the modules to work on.
    pub fn update_backends(
        &mut self,
        runs: &BTreeMap<String, Vec<Run>>,
        rules: &[&Rule],
        facts: &Facts,
        extent: Extent,
    ) {
        let with_backend = self.codebase.modules_in(runs.keys()).filter(|module| !backends(*module).is_empty());
        let dirs: Vec<String> = with_backend.map(|module| module.dir.to_owned()).collect();
        if dirs.is_empty() {
            return;
        }
        // By module, the release that its new settings need, and the rule that wrote them.
        let mut floors: BTreeMap<&str, (&Version, &str)> = BTreeMap::new();
        for rule in rules {
            let Some(change) = &rule.program_change else { continue };
            let before = self.codebase.clone();
            let (mut all, mut needs) = (Vec::new(), Vec::new());
            for (dir, module) in dirs.iter().filter_map(|dir| Some((dir, before.module(dir)?))) {
                let runs = runs[dir].iter().filter_map(|run| Some((run, change.releases.get(&run.product)?)));
                let (case, mut changes) = (Case { change, runs: runs.collect() }, Changes::new(module, &rule.id));
                for backend in backends(module).iter().filter(|it| change.backends.iter().any(|kind| kind == it.kind)) {
                    case.apply(&mut changes, backend, facts, extent);
                }
                if let Some(floor) = case.floor().filter(|_| changes.has_edits()) {
                    needs.push((dir, module, floor));
                }
                all.push(changes);
            }
            let changed = self.absorb(all, &before);
            for (dir, module, floor) in needs {
                let is_higher = floors.get(dir.as_str()).is_none_or(|(known, _)| *known < floor);
                if is_higher && module.paths().any(|path| changed.contains(path)) {
                    floors.insert(dir, (floor, &rule.id));
                }
            }
        }
        let (before, mut all) = (self.codebase.clone(), Vec::new());
        for (dir, (floor, rule)) in floors {
            let Some(module) = before.module(dir) else { continue };
            let mut changes = Changes::new(module, rule);
            require(&mut changes, floor, runs[dir].iter().all(|run| run.moved_from.is_some()));
            all.push(changes);
        }
        self.absorb(all, &before);
    }
}

impl<'a> Case<'a> {
    fn apply(&self, changes: &mut Changes, backend: &Backend, facts: &Facts, extent: Extent) {
        let (action, Some((run, releases))) = (&self.change.action, self.strictest()) else { return };
        let listed = action.old_settings();
        let found: Vec<_> = backend.settings.iter().filter(|setting| listed.contains(&setting.name)).collect();
        let lacked = facts.required_settings.get(backend.kind).into_iter().flatten();
        let is_partial = backend.is_own && lacked.into_iter().any(|(name, _)| backend.setting(name).is_none());
        if found.is_empty() && !listed.is_empty() {
            if is_partial && releases.refused.as_ref().is_some_and(|refused| run.crosses(refused)) {
                let message = format!("{} gets settings at `init`, which regrade cannot see.", backend.name);
                let remedy = format!("{} Look for them in `-backend-config`.", self.history(&code_list(&listed)));
                changes.report(backend.place(&backend.kind_span), Outcome::Note, message, Some(&remedy));
            }
            return;
        }
        if matches!(action, Action::Add { settings, .. } if settings.iter().all(|(it, _)| backend.setting(it).is_some()))
        {
            return;
        }
        let place = backend.place(found.first().map_or(&backend.kind_span, |setting| &setting.name_span));
        let old = if found.is_empty() { "this type".to_owned() } else { code_list(found.iter().map(|it| it.name)) };
        let (is_due, message) = (self.is_due(extent), format!("{}: {}", backend.name, self.history(&old)));
        let unedited = if is_due && self.may_be_refused() { Outcome::Manual } else { Outcome::Note };
        if let Action::Report(_) = action {
            let is_noted = extent.notes_the_rest && !self.change.on_crossing && self.any_reaches(|it| Some(&it.since));
            // Reading another state takes no lock and writes nothing, so only a refusal matters there.
            if (is_due || is_noted) && (backend.is_own || self.may_be_refused()) {
                let outcome = if self.change.on_crossing { Outcome::Review } else { unedited };
                changes.report(place, outcome, message, self.change.remedy.as_deref());
            }
        } else if !is_due {
            if extent.notes_the_rest && !self.change.on_crossing {
                let command = code(format!("regrade upgrade --provider {} --cleanup", run.product.address().name));
                let remedy = format!("Run {command}, which also moves to a release that has the new form.");
                changes.report(place, Outcome::Note, message, Some(&remedy));
            }
        } else if let Err(obstacle) = self.edit(changes, backend, place.clone(), is_partial) {
            let remedy = self.change.remedy.as_deref().unwrap_or("Make the change by hand.");
            changes.report(place, unedited, format!("{message} It was left alone, since {obstacle}."), Some(remedy));
        }
    }

    fn edit(&self, changes: &mut Changes, backend: &Backend, place: Place, is_partial: bool) -> Result<(), String> {
        if let Some((run, releases)) = self.runs.iter().find(|(run, releases)| run.releases.is_below(&releases.since)) {
            return Err(format!("a root that uses it stays below {} {}", run.product, releases.since));
        }
        let (module, action) = (changes.module, &self.change.action);
        let done = edit::edit(module, backend, action, changes.edits(backend.file))?;
        let message = format!("{}: {done}.", backend.name);
        if is_partial && matches!(action, Action::Move { .. }) {
            let remedy = "It gets more settings at `init`, which regrade cannot see. Make the same change in each \
                 `-backend-config`, since the old and the new form do not go together.";
            changes.report(place, Outcome::Review, message, Some(remedy));
        } else {
            changes.rewrote(place, message);
        }
        Ok(())
    }

    fn is_due(&self, extent: Extent) -> bool {
        if self.change.on_crossing {
            return self.runs.iter().any(|(run, releases)| run.crosses(&releases.since));
        }
        let holds = |when: When, release: fn(&Releases) -> Option<&Version>| match when {
            When::Never => false,
            When::All => self.runs.iter().all(|(run, it)| release(it).is_some_and(|it| run.releases.low >= *it)),
            When::Any => self.any_reaches(release),
        };
        // What is refused is no matter for a clean-up.
        if extent.refused == When::Never && self.may_be_refused() {
            return false;
        }
        self.runs.iter().any(|(run, releases)| run.moved_from.is_some() && !run.releases.is_below(&releases.since))
            || holds(extent.refused, |releases| releases.refused.as_ref())
            || holds(extent.deprecated, |releases| Some(&releases.since))
    }

    fn any_reaches(&self, release: fn(&Releases) -> Option<&Version>) -> bool {
        self.runs.iter().any(|(run, releases)| release(releases).is_some_and(|it| !run.releases.is_below(it)))
    }

    fn may_be_refused(&self) -> bool {
        self.any_reaches(|releases| releases.refused.as_ref())
    }

    /// The run whose product messages speak of.
    fn strictest(&self) -> Option<(&'a Run, &'a Releases)> {
        self.runs.iter().copied().max_by_key(|(run, releases)| (releases.refused.is_some(), run.moved_from.is_some()))
    }

    /// The release that the new form needs, where an earlier one may run the module.
    fn floor(&self) -> Option<&'a Version> {
        let lacking = self.runs.iter().filter(|(run, releases)| run.releases.reaches_below(&releases.since));
        lacking.map(|(_, releases)| &releases.since).filter(|since| **since > MODERN).max()
    }

    /// "Terraform 1.10.0 and later refuse `role_arn`."
    fn history(&self, old: &str) -> String {
        let Some((Run { product, .. }, Releases { since, refused })) = self.strictest() else { return String::new() };
        match refused {
            _ if self.change.on_crossing => format!("{product} {since} changed how it works."),
            Some(refused) => format!("{product} {refused} and later do not take {old}."),
            None => format!("{product} {since} and later deprecate {old}."),
        }
    }
}

/// Raises the module's `required_version` to `floor`. Unless that `is_expected`, it is for review.
fn require(changes: &mut Changes, floor: &Version, is_expected: bool) {
    let module = changes.module;
    let mut written =
        module.blocks("terraform").filter_map(|(file, it)| Some((file, it.body.value("required_version")?)));
    let (place, text) = if let Some((file, expr)) = written.by_ref().last() {
        let Some(old) = expr.as_text().and_then(|text| Constraint::of_terraform(text).ok()) else { return };
        let text = old.moved_to(floor, Some(floor));
        changes.edits(file).replace(expr.span.clone(), quoted(&text));
        (file.place(&expr.span), text)
    } else {
        let text = format!(">= {floor}");
        let Some(place) = add_required_version(changes, module, &text) else { return };
        (place, text)
    };
    let message = format!("The new backend settings need {}, which `required_version` now says.", code(text));
    if is_expected {
        changes.rewrote(place, message);
    } else {
        let remedy = "Nothing here says which release is in use. Check that nobody still runs an older one.";
        changes.report(place, Outcome::Review, message, Some(remedy));
    }
}

fn add_required_version(changes: &mut Changes, module: Module, constraint: &str) -> Option<Place> {
    let line = format!("required_version = {}", quoted(constraint));
    let own = module.blocks("terraform").filter(|(file, _)| parent(file.path) == module.dir && !is_override(file.path));
    let Some((file, block)) = own.min_by_key(|(_, block)| !block.body.has("required_providers")) else {
        settings::add(changes, None, &line);
        return backends(module).first().map(|backend| backend.place(&backend.kind_span));
    };
    settings::prepend(changes, file, block, &line);
    Some(file.place(&block.span))
}
