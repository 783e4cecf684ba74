//! Remote modules that hold a provider back: each is moved, or named.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::codebase::{Module, relocate};
use crate::finding::{Builtin, Finding, Outcome, code, folder};
use crate::upgrade::code::move_call;
use crate::upgrade::select::{Aim, newest, requirements};
use crate::upgrade::{Draft, ModuleReader, Selection, TargetRelease, Task};

pub struct Blocked {
    /// By root, why its versions cannot move.
    pub reasons: BTreeMap<String, Finding>,
    /// For each root in scope, the modules that block the target, or else those that block the newest release.
    pub notes: Vec<(String, Finding)>,
}

pub async fn move_blockers(
    draft: &mut Draft<'_>,
    modules: &ModuleReader<'_>,
    selection: &Selection<'_>,
    TargetRelease { version: target, releases, .. }: &TargetRelease<'_>,
    task: &Task<'_>,
) -> Result<Blocked> {
    let mut blocked: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
    for tree in selection.trees.iter().filter(|tree| tree.range().low <= *target) {
        for provider in selection.providers() {
            let aim = Aim { passes_stops: task.options.names_version, ..Aim::new(provider, target) };
            let now = draft.code.clone();
            let Some(root) = now.module(tree.root.dir) else { continue };
            for blocker in modules.blockers(root, aim).await {
                // Through a linked file, it may have moved already.
                let site =
                    draft.code.module(blocker.call.caller.dir).and_then(|it| it.remote_site(blocker.call.site.name));
                if site.is_some_and(|site| site.call() == blocker.call.site.call())
                    && let Some(release) = blocker.replacement(modules).await
                {
                    move_call(draft, modules, blocker.call, release, Some(blocker.describe()), task).await?;
                }
            }
            let Some(root) = draft.code.module(root.dir) else { continue };
            let mut findings = unmovable(modules, root, aim).await;
            relocate(&mut findings, &draft.code, draft.original);
            blocked.entry(root.dir.to_owned()).or_default().extend(findings);
        }
    }
    let reasons = blocked.iter().filter_map(|(root, all)| Some((root.clone(), all.first()?.clone()))).collect();
    let (newest, mut notes) = (releases.and_then(|all| newest(all, |release| release > target).ok()), Vec::new());
    let as_note = |finding| Finding { rule: Builtin::OutdatedModule.id().into(), outcome: Outcome::Note, ..finding };
    for root in selection.up_to(target).map(|tree| tree.root) {
        let mut findings = blocked.remove(root.dir).unwrap_or_default();
        if let (true, Some(newest)) = (findings.is_empty(), &newest) {
            // Whoever names a release is spared the schema of another.
            let aim = Aim { checks_code: !task.options.names_version, ..Aim::new(selection.provider, newest) };
            findings.extend(unmovable(modules, root, aim).await.into_iter().map(as_note));
        }
        notes.extend(findings.into_iter().map(|finding| (root.dir.to_owned(), finding)));
    }
    Ok(Blocked { reasons, notes })
}

async fn unmovable(modules: &ModuleReader<'_>, root: Module<'_>, aim: Aim<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for blocker in modules.blockers(root, aim).await {
        if blocker.replacement(modules).await.is_some() {
            continue;
        }
        let found = blocker.any_replacement(modules).await;
        let stop = found.as_ref().and_then(|it| blocker.call.stop_before(&modules.upgrader.catalog, &it.version));
        let (outlook, remedy) = match (found, stop.filter(|_| !aim.passes_stops)) {
            (Some(found), _) if !blocker.call.may_move_to(&found.version, modules) => (
                format!("Its release {} would do, but the settings or a comment rule it out.", found.version),
                "Allow that release of the module, or leave the provider where it is.".to_owned(),
            ),
            (Some(found), Some((major, why))) => {
                let name = found.call.package_name().unwrap_or_default();
                let command = code(format!("regrade upgrade --module {name} --to {major}"));
                (
                    format!("Its release {} would do, but {major} must be applied first. {why}", found.version),
                    format!("Run {command}, or merge that pull request. Apply it, and then upgrade the provider."),
                )
            }
            (Some(found), None) => (
                format!("Its release {} would do, but requires {}.", found.version, requirements(&found.reached())),
                "Allow those versions, then run regrade again.".to_owned(),
            ),
            (None, _) => (
                "No later release that would do was found.".to_owned(),
                "Ask its maintainers for one, or replace it.".to_owned(),
            ),
        };
        let (root, cause, Aim { provider, target, .. }) = (folder(root.dir), blocker.describe(), aim);
        let message = format!("In {root}, {provider} {target} is blocked by a remote module. {cause}. {outlook}");
        findings.push(blocker.call.site.place().manual(Builtin::HeldBack, message, remedy));
    }
    findings
}
