//! Moves calls to remote modules, and rewrites them for each release on the way.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::codebase::{Call, Codebase, Module, Range, Series, relocate};
use crate::finding::{Builtin, Finding, Outcome, code};
use crate::hcl::quoted;
use crate::rewrite::{Hop, Pack, Rewrite, Rule, Stage};
use crate::upgrade::select::{ModuleRelease, RemoteCall, module_targets};
use crate::upgrade::{Draft, Goal, ModuleReader, Patch, Task, is_called};

/// For a goal that is about modules, or whose rules are.
pub async fn move_module_calls<'a>(
    reader: &ModuleReader<'_>,
    codebase: &'a Codebase,
    task: &Task<'_>,
) -> Result<Draft<'a>> {
    let mut draft = Draft::of(codebase, on_calls_that_stay(codebase, task), BTreeSet::new());
    let targets = module_targets(codebase, task)?;
    if targets.is_empty() && task.before_bump().is_none() {
        return Ok(draft);
    }
    for (caller, site) in
        codebase.modules_in(&task.asked).flat_map(|it| it.remote_sites().into_iter().map(move |site| (it, site)))
    {
        let key = (caller.dir.to_owned(), site.name.to_owned());
        if task.options.only_calls.as_ref().is_some_and(|only| !only.contains(&key)) {
            continue;
        }
        let now = draft.code.clone();
        let calls = now.module(caller.dir).map(RemoteCall::all_in).unwrap_or_default();
        let call = calls.into_iter().find(|call| call.site.name == site.name);
        let target = targets.iter().find(|(name, _)| is_called(&site.call(), name, task.catalog));
        match (call, target, task.before_bump()) {
            // Through a linked file, it may have moved already.
            (Some(call), Some((_, choice)), _) if call.site.call() == site.call() => {
                let (release, mut finding) = call.choose(reader, choice, task.options.names_version).await;
                relocate(&mut finding, &now, codebase);
                draft.report(caller.dir, finding);
                if let Some(release) = release {
                    move_call(&mut draft, reader, call, release, None, task).await?;
                }
            }
            (None, Some(_), _) => {
                let gap = codebase.reached_by([site.call()]).gaps.pop().map(ToString::to_string).unwrap_or_default();
                let message =
                    format!("The module {} is not upgraded, since it cannot be read: {gap}.", code(site.name));
                let remedy = "Check its `source` and its release, or give regrade access to it.";
                draft.report(caller.dir, [site.place().manual(Builtin::HeldBack, message, remedy)]);
            }
            (Some(call), None, Some(before)) => follow_bump(&mut draft, reader, call, before, task).await,
            _ => {}
        }
    }
    Ok(draft)
}

/// Rules on the calls that have reached their release. Built-in packs run so only when they are asked for.
fn on_calls_that_stay(code: &Codebase, task: &Task) -> Rewrite {
    let mut rewrite = Rewrite::new(code);
    let packs: Vec<&Pack> = match task.goal {
        Goal::Rules(_) => task.catalog.module_packs().collect(),
        _ => task.catalog.own_module_packs().collect(),
    };
    for pack in packs {
        let is_due = |rule: &&Rule| {
            task.chosen.contains(rule.id.as_str()) || (task.moves_everything() && runs(task, pack, rule))
        };
        let rules: Vec<&Rule> = pack.rules.iter().filter(is_due).collect();
        if !rules.is_empty() {
            rewrite.run_on_calls(pack, &rules, &task.asked, false);
        }
    }
    rewrite
}

fn runs(task: &Task, pack: &Pack, rule: &Rule) -> bool {
    let is_due = rule.stage == Stage::Required || (rule.stage == Stage::Cleanup && task.adds_cleanup());
    is_due && !task.skips(pack, rule)
}

/// Somebody else has moved the call, and left its inputs as they were.
async fn follow_bump(
    draft: &mut Draft<'_>,
    reader: &ModuleReader<'_>,
    now: RemoteCall<'_>,
    before: &Codebase,
    task: &Task<'_>,
) {
    let Some(site) = before.module(now.caller.dir).and_then(|caller| caller.remote_site(now.site.name)) else { return };
    let (old, new) = (site.call(), now.site.call());
    let Some(version) = now.module.version.clone().filter(|_| old != new) else { return };
    let remotes = reader.read_all([old.clone(), new.clone()].into()).await;
    let Some(Ok(module)) = remotes.get(&old).cloned() else { return };
    if module.location == now.module.location && module.version.as_ref().is_some_and(|old| *old < version) {
        let earlier = RemoteCall { site, module: &module, ..now };
        let way = earlier.way_to(reader, ModuleRelease { version, call: new, remotes }).await;
        rewrite_call(draft, earlier, &way, task);
    }
}

/// `call` is in the draft's current code. `cause` says why it has to move.
pub async fn move_call(
    draft: &mut Draft<'_>,
    reader: &ModuleReader<'_>,
    call: RemoteCall<'_>,
    target: ModuleRelease,
    cause: Option<String>,
    task: &Task<'_>,
) -> Result<()> {
    let (version, Call { source, version: constraint }) = (target.version.clone(), target.call.clone());
    draft.code.add_remotes(target.remotes.clone());
    let way = call.way_to(reader, target).await;
    rewrite_call(draft, call, &way, task);
    // A rule may have written another call.
    let calls = draft.code.module(call.caller.dir).map(Module::remote_sites).unwrap_or_default();
    let unread = calls.iter().map(|site| site.call()).filter(|it| draft.code.remote(it).is_none()).collect();
    draft.code.add_remotes(reader.read_all(unread).await);

    let (now, mut patch) = (draft.code.clone(), Patch::default());
    let Some(site) = now.module(call.caller.dir).and_then(|caller| caller.remote_site(call.site.name)) else {
        return Ok(());
    };
    for ((file, expr), text) in [(site.source, source)].into_iter().chain(site.version.map(|it| (it, constraint))) {
        if expr.as_text() != Some(&text) {
            patch.edit(file).replace(expr.span.clone(), quoted(&text));
        }
    }
    let message = match cause {
        Some(cause) => format!("{cause}, so it moves to {version}."),
        None => format!("{} moves to {version}.", call.describe()),
    };
    patch.report(call.caller.dir, site.place().finding(Builtin::OutdatedModule.id(), Outcome::Rewritten, message));
    for finding in on_the_way(call, &way, task) {
        patch.report(call.caller.dir, Finding { line: site.place().line, ..finding });
    }
    draft.apply(patch)
}

fn rewrite_call<'t>(draft: &mut Draft, call: RemoteCall, way: &[ModuleRelease], task: &Task<'t>) {
    let (Some(old), Some(last), true) =
        (call.module.version.as_ref().zip(call.module.module()), way.last(), call.can_be_rewritten())
    else {
        return;
    };
    let (mut packs, mut hops) = (call.packs_up_to(task.catalog, &last.version), Vec::new());
    for release in way {
        let Some(code): Option<Module> = release.remote().and_then(|remote| remote.module()) else { continue };
        let crossed = packs.extract_if(.., |pack| pack.since <= release.version);
        let is_due = |pack: &Pack, rule: &Rule| runs(task, pack, rule) && rule.applies_at(&last.version);
        let due = |pack: &'t Pack| (pack, Vec::from_iter(pack.rules.iter().filter(|rule| is_due(pack, rule))));
        let mut of_major = task.catalog.crossed_module_packs(&release.call.source, &Range::ANY.low, &release.version);
        of_major.retain(|pack| Series::of(&pack.since) == Series::of(&release.version));
        hops.push(Hop { release: &release.version, code, packs: crossed.map(due).collect(), of_major });
    }
    let mut rewrite = Rewrite::new(&draft.code);
    rewrite.move_call(call.caller.dir, call.site.name, old, &hops, &task.scope);
    draft.absorb(rewrite);
}

/// The majors that no pack covers, and a stop that is passed.
fn on_the_way(call: RemoteCall, way: &[ModuleRelease], task: &Task) -> Vec<Finding> {
    let Some(last) = way.last() else { return Vec::new() };
    let (packs, mut findings) = (call.packs_up_to(task.catalog, &last.version), Vec::new());
    let mut uncovered: Vec<Series> = way.iter().map(|release| Series::of(&release.version)).collect();
    uncovered.retain(|major| call.module.version.as_ref().is_some_and(|from| *from < major.0));
    uncovered.retain(|major| packs.iter().all(|pack| pack.since != major.0));
    if !uncovered.is_empty() {
        let majors = uncovered.iter().map(Series::to_string).collect::<Vec<String>>().join(", ");
        let module = code(&call.module.location);
        let message =
            format!("regrade has no rules for {module} {majors}, so only what its code shows was adapted or reported.");
        findings.push(call.site.place().note(Builtin::NoRules, message, "Read the module's changelog."));
    }
    if let Some((major, why)) = call.stop_before(task.catalog, &last.version) {
        let message = format!("{} goes past {major}, which should be applied first. {why}", call.describe());
        let name = call.site.call().package_name().unwrap_or_default();
        let command = code(format!("regrade upgrade --module {name} --to {major}"));
        let remedy = format!("If it is deployed, undo this, run {command}, apply that, and then upgrade again.");
        findings.push(call.site.place().manual(Builtin::OutdatedModule, message, remedy));
    }
    findings
}
