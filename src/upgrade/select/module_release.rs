//! Chooses the release that a module moves to, where the goal is about the module itself.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use semver::Version;

use super::demands::Demand;
use super::remote_call::{Fit, ModuleRelease, RemoteCall, newest_that_works};
use crate::codebase::{Call, Codebase, Module, Reachable, Series};
use crate::finding::{Builtin, Finding, code, code_list};
use crate::rewrite::{Pack, Stage};
use crate::upgrade::{Dependency, Goal, ModuleReader, Target, Task, VersionChoice, is_called};

/// The goal's targets for modules. Those with packs of the operator's own go to the major of their last pack, if the
/// goal is everything or names the whole pack.
pub fn module_targets(codebase: &Codebase, task: &Task) -> Result<Vec<(String, VersionChoice)>> {
    let mut targets = Vec::new();
    for Target { dependency, to } in task.targets() {
        let Dependency::Module(name) = dependency else { continue };
        let sites = codebase.modules_in(&task.asked).flat_map(Module::remote_sites);
        let calls: Vec<Call> = sites.map(|site| site.call()).collect();
        let meant = package_names(calls.iter().filter(|call| is_called(call, name, task.catalog)));
        let all = if calls.is_empty() { "none".to_owned() } else { code_list(package_names(&calls)) };
        let name_shown = code(name.trim());
        ensure!(!meant.is_empty(), "nothing here calls a module {name_shown}; the remote modules in use are: {all}");
        let is_clear = meant.len() == 1 || *to == VersionChoice::Newest;
        ensure!(is_clear, "{name_shown} may be {}; give the source", code_list(&meant));
        targets.push((name.clone(), to.clone()));
    }
    // A call moves only along with everything that the releases on its way require.
    let is_whole = |pack: &&Pack| {
        let on_the_way =
            task.catalog.module_packs().filter(|it| it.provider == pack.provider && it.since <= pack.since);
        let mut required = on_the_way.flat_map(|it| &it.rules).filter(|rule| rule.stage == Stage::Required).peekable();
        required.peek().is_some() && required.all(|rule| task.chosen.contains(rule.id.as_str()))
    };
    let packs: Vec<&Pack> = match task.goal {
        Goal::Rules(_) => task.catalog.module_packs().filter(is_whole).collect(),
        Goal::Upgrade { .. } if task.moves_everything() => task.catalog.own_module_packs().collect(),
        _ => Vec::new(),
    };
    for pack in packs.into_iter().rev() {
        let is_skipped = pack.rules.iter().all(|rule| task.skips(pack, rule));
        if !is_skipped && targets.iter().all(|(name, _)| *name != pack.provider.name) {
            targets.push((
                pack.provider.name.clone(),
                VersionChoice::Matching(Series::of(&pack.since).to_string().parse()?),
            ));
        }
    }
    Ok(targets)
}

fn package_names<'c>(calls: impl IntoIterator<Item = &'c Call>) -> BTreeSet<String> {
    calls.into_iter().filter_map(Call::package_name).collect()
}

impl RemoteCall<'_> {
    /// The release to move to, if any, and what keeps the call from the one that was asked for.
    pub async fn choose(
        &self,
        reader: &ModuleReader<'_>,
        choice: &VersionChoice,
        names_version: bool,
    ) -> (Option<ModuleRelease>, Option<Finding>) {
        let place = self.site.place();
        let Some(current) = &self.module.version else {
            let message = format!("{} names no release, so it is not upgraded.", self.describe());
            return (None, Some(place.note(Builtin::VersionsUnknown, message, "Give it a tag as its `ref`.")));
        };
        let mut majors = self.later_releases(reader).await;
        if let VersionChoice::Matching(prefix) = choice {
            for releases in majors.values_mut() {
                releases.retain(|(release, _)| prefix.matches(release));
            }
        }
        majors.retain(|_, releases| !releases.is_empty());
        if majors.is_empty() {
            return (None, self.lacks_release(choice, current));
        }
        majors = self.only_allowed(majors, reader);
        let Some((wanted, _)) = majors.values().flatten().next_back().cloned() else { return (None, None) };
        let stop = self.stop_before(&reader.upgrader.catalog, &wanted).filter(|_| !names_version);
        if let Some((last, _)) = &stop {
            majors = self.only_allowed(self.later_releases(reader).await, reader);
            majors.retain(|series, _| series <= last);
        }
        // A provider's major comes along only where a person asks for this release.
        let limit = if names_version { Demand::Major } else { Demand::Minor };
        let mut found = None;
        for releases in majors.values().rev() {
            let judge =
                async |it: &Reachable| if self.demand(it, &[], reader) > limit { Fit::TooNew } else { Fit::Works };
            found = newest_that_works(reader, releases, judge).await;
            if found.is_some() {
                break;
            }
        }
        if found.as_ref().is_some_and(|found| found.version == wanted) {
            return (found, None);
        }
        let (cause, remedy) = match stop {
            Some((major, why)) => (format!("{major} must be applied first. {why}"), "Apply this, then upgrade again."),
            None => self.obstacle(reader, majors.values().flatten().next_back().map(|(_, call)| call)).await,
        };
        // A package may have dropped one of its folders, whose last release then stays in use.
        if cause.contains("has no module in") {
            let message = format!("{} has no release {wanted}: the package no longer has its folder.", self.describe());
            return (
                found,
                Some(place.note(Builtin::OutdatedModule, message, "The module's upgrade guide may name a successor.")),
            );
        }
        let message = format!("{} cannot move to {wanted} yet: {cause}", self.describe());
        let is_refused = found.is_none() && names_version;
        let finding = match is_refused {
            true => place.manual(Builtin::HeldBack, message, remedy),
            false => place.note(Builtin::OutdatedModule, message, remedy),
        };
        (found, Some(finding))
    }

    fn lacks_release(&self, choice: &VersionChoice, current: &Version) -> Option<Finding> {
        let VersionChoice::Matching(prefix) = choice else { return None };
        if prefix.matches(current) || *current > prefix.version {
            return None;
        }
        let (cause, remedy) = match self.can_be_rewritten() {
            true => {
                ("it has no such release or tag", "Choose a release that exists. `regrade check` names the newest.")
            }
            false => ("the call is in JSON or in Terraform 0.11", "Move it yourself, by the module's upgrade guide."),
        };
        let message = format!("{} cannot move to {}: {cause}.", self.describe(), prefix.version);
        Some(self.site.place().manual(Builtin::HeldBack, message, remedy))
    }

    /// Why the release that `call` selects was not taken.
    async fn obstacle(&self, reader: &ModuleReader<'_>, call: Option<&Call>) -> (String, &'static str) {
        let remotes = reader.read_all(call.into_iter().cloned().collect()).await;
        let reached = Reachable::of(&remotes, call.cloned());
        match reached.gaps.first() {
            Some(gap) => (format!("that release cannot be read: {gap}."), "Check the module's source and its tags."),
            None => (format!("that requires {}.", requirements(&reached)), "Upgrade those first."),
        }
    }
}

/// "Terraform `>= 1.5.7` and hashicorp/aws `>= 6.0.0`"
pub fn requirements(modules: &Reachable) -> String {
    let providers = modules.providers().into_iter().map(|it| (it.to_string(), modules.constraint(it)));
    let all = [("Terraform".to_owned(), modules.terraform())].into_iter().chain(providers);
    let lowest = all.filter(|(_, constraint)| !constraint.is_empty());
    lowest.map(|(name, it)| format!("{name} {}", code(format!(">= {}", it.range().low)))).collect::<Vec<_>>().join(", ")
}
