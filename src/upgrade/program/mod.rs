//! Upgrades Terraform or OpenTofu itself: chooses the `target`, moves the `pins`, and rewrites the backends.

mod pins;
mod target;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use semver::Version;

use super::hold_back::{Reason, undo};
use super::{Draft, Goal, ModuleTree, Move, Task, Upgrader, module_dirs, root_modules};
use crate::codebase::{Codebase, Module, Product, Range, next_patch};
use crate::finding::{Builtin, Finding, Outcome, code, folder};
use crate::rewrite::language::{Extent, Facts, NEEDED_TODAY, Run, When};
use crate::rewrite::{Rewrite, Rule};

/// The rule that moves the pins.
const RULE: &str = "terraform/version";
/// It refuses what the rules in [`NEEDED_TODAY`] rewrite.
const FIRST_WITHOUT_OLD_SYNTAX: Version = Version::new(0, 15, 0);

/// `was_0_11` has the modules that this upgrade has converted. Their state must pass through 0.12, so they are left alone.
pub async fn upgrade<'a>(
    upgrader: &Upgrader,
    code: &'a Codebase,
    was_0_11: &BTreeSet<String>,
    task: &Task<'_>,
) -> Result<Draft<'a>> {
    let mut draft = Draft::unchanged(code);
    let (Some(pack), Some(extent)) = (task.catalog.language(), extent(task)) else { return Ok(draft) };
    let mut rules: Vec<&Rule> = pack.rules.iter().filter(|rule| !task.skips(pack, rule)).collect();
    if matches!(task.goal, Goal::Rules(_)) {
        rules.retain(|rule| task.chosen.contains(rule.id.as_str()));
    }
    let trees = trees(code, was_0_11, task);
    let is_wanted = |tree: &&ModuleTree| task.program().is_none_or(|product| tree.root.may_run_with(product));
    let has_rule = rules.iter().any(|rule| rule.id == RULE);
    if task.options.is_preview && has_rule {
        draft.report_all(trees.iter().filter_map(|tree| pins::outdated(tree.root, &pack.facts)));
    }

    let (mut moved_from, mut blocked, mut target) = (BTreeMap::new(), BTreeMap::new(), None);
    if let Some(product) = task.program().filter(|_| task.moves_versions() && has_rule) {
        let is_run = |module: Module| module.may_run_with(product) && !module.is_0_11();
        let other = code_for(product.other());
        ensure!(
            code.modules_in(&task.asked).any(is_run),
            "no module here is run with {product}; for code in 0.11 use `--rule terraform`, or else try {other}"
        );
        let Some(first) = trees.iter().filter(is_wanted).find(|tree| task.asked.contains(tree.root.dir)) else {
            return Ok(draft);
        };
        let (version, doubt) = target::choose(upgrader, product, &first.place, task).await?;
        draft.report(first.root.dir, doubt);
        for tree in trees.iter().filter(is_wanted) {
            let in_use = in_use(tree.root, product, task);
            if in_use.is_below(&version) {
                blocked.extend(pins::move_all(&mut draft, tree.root, product, &version)?.map(|it| (tree.root.dir, it)));
                moved_from.insert(tree.root.dir, in_use);
            } else if in_use.low > version && !task.targets().is_empty() {
                let message = format!(
                    "{} is on {product} {} or later, and regrade does not downgrade.",
                    folder(tree.root.dir),
                    in_use.low
                );
                let place = pins::limit(tree.root, product).map_or(tree.place.clone(), |(place, _)| place);
                blocked.insert(tree.root.dir, place.manual(Builtin::HeldBack, message, "Choose a later version."));
            }
        }
        target = Some((product, version));
    }

    let (mut runs, wanted) = (BTreeMap::<String, Vec<Run>>::new(), module_dirs(trees.iter().filter(is_wanted)));
    for tree in &trees {
        let Some(root) = draft.code.module(tree.root.dir) else { continue };
        let product = task.program().filter(|it| root.may_run_with(*it)).unwrap_or(root.product_or_default());
        let (mut releases, moved_from) = (root.program_range(product), moved_from.get(root.dir).cloned());
        if let Some((_, version)) = target.as_ref().filter(|(it, version)| *it == product && releases.low <= *version) {
            releases = releases.intersect(Range::below(&next_patch(version)));
        }
        let run = Run { product, releases, moved_from };
        for module in tree.modules.iter().filter(|module| wanted.contains(module.dir)) {
            runs.entry(module.dir.to_owned()).or_default().push(run.clone());
        }
    }
    let rewrite = rewrite(&draft.code, &runs, &rules, &pack.facts, extent);
    let findings = rewrite.findings.into_iter().flat_map(|(dir, all)| all.into_iter().map(move |it| (dir.clone(), it)));
    // Moving a pin moves no line, so these count in the original too.
    draft.report_all(findings);
    draft.code = rewrite.codebase;
    for tree in trees.iter().filter(|tree| moved_from.contains_key(tree.root.dir)) {
        let crossed = crossings(tree.root, &runs, &rules, &moved_from[tree.root.dir]);
        draft.report(tree.root.dir, crossed);
    }

    let found = draft.findings.clone();
    let kept = undo(&mut draft, &trees, &task.scope, |tree| {
        let dir = tree.root.dir;
        if !moved_from.contains_key(dir) {
            // Its version file would take it along, or a module that it shares would no longer allow its release.
            return target.as_ref().filter(|_| !is_wanted(&tree)).map(|_| Reason::Silent);
        }
        // The new release could not even run `init`.
        let mut own = tree.modules.iter().filter_map(|module| found.get(module.dir)).flatten();
        blocked.get(dir).or_else(|| own.find(|it| it.outcome == Outcome::Manual)).cloned().map(Reason::Reported)
    });
    // A root with no edit has nothing to take back.
    draft.report_all(
        blocked.into_iter().filter(|(dir, _)| task.asked.contains(dir)).map(|(dir, it)| (dir.to_owned(), it)),
    );
    let moved: Vec<Module> = kept.iter().map(|tree| tree.root).filter(|it| moved_from.contains_key(it.dir)).collect();
    if let Some((product, to)) = target.filter(|_| !moved.is_empty()) {
        let from = moved.iter().filter_map(|root| pins::limit(*root, product)).map(|(_, wanted)| wanted).collect();
        let modules = moved.iter().map(|root| (root.dir.to_owned(), None)).collect();
        draft.bump = Some(Move {
            provider: product.address(),
            from,
            to,
            modules,
            steps: Vec::new(),
            providers: Vec::new(),
            uncovered: None,
        });
    }
    draft.keep_findings_in(&task.asked);
    Ok(draft)
}

fn code_for(product: Product) -> String {
    code(format!("--provider {}", product.address().name))
}

/// `None` where the goal is about something else.
fn extent(task: &Task) -> Option<Extent> {
    let (is_named, is_about_all) = (task.program().is_some(), task.moves_everything());
    let on_cleanup = |when: When| if task.adds_cleanup() { when } else { When::Never };
    let (refused, deprecated, notes_the_rest) = match task.goal {
        Goal::Upgrade { .. } if is_named => (When::Any, on_cleanup(When::Any), true),
        Goal::Upgrade { .. } if is_about_all => (When::Any, on_cleanup(When::All), task.options.is_preview),
        Goal::FollowBump { .. } if is_about_all => (When::All, When::Never, false),
        Goal::Cleanup if is_named => (When::Never, When::All, false),
        Goal::Rules(_) => (When::Any, When::All, true),
        _ => return None,
    };
    Some(Extent { refused, deprecated, notes_the_rest })
}

/// Those outside the scope count too, since they may share a version file. A test's fixture has no state to harm.
fn trees<'a>(code: &'a Codebase, was_0_11: &BTreeSet<String>, task: &Task) -> Vec<ModuleTree<'a>> {
    let mut trees: Vec<ModuleTree> = root_modules(code).into_iter().map(ModuleTree::of_any_provider).collect();
    trees.retain(|ModuleTree { root, modules, .. }| {
        let is_old = |module: &Module| module.is_0_11() || was_0_11.contains(module.dir);
        let is_concerned = root.has_state() || modules.iter().any(|module| task.scope.contains(module.dir));
        let allows_only_0_11 = root.program_range(Product::Terraform).is_below(&crate::codebase::MODERN);
        is_concerned && !allows_only_0_11 && !modules.iter().any(is_old)
    });
    trees
}

fn in_use(root: Module, product: Product, task: &Task) -> Range {
    match &task.options.from {
        Some(from) if task.asked.contains(root.dir) => Range::exactly(from),
        _ => root.program_range(product),
    }
}

fn rewrite(
    code: &Codebase,
    runs: &BTreeMap<String, Vec<Run>>,
    rules: &[&Rule],
    facts: &Facts,
    extent: Extent,
) -> Rewrite {
    let mut rewrite = Rewrite::new(code);
    let with_old_syntax = runs.iter().filter(|(_, runs)| runs.iter().any(|run| run.crosses(&FIRST_WITHOUT_OLD_SYNTAX)));
    let dirs: BTreeSet<String> = with_old_syntax.map(|(dir, _)| dir.clone()).collect();
    if !dirs.is_empty() {
        let needed: Vec<&Rule> =
            rules.iter().copied().filter(|rule| NEEDED_TODAY.contains(&rule.id.as_str())).collect();
        rewrite.clean_up(&dirs, &needed, facts);
    }
    rewrite.update_backends(runs, rules, facts, extent);
    rewrite
}

/// What the rules say of the releases that a root passes, whatever its code.
fn crossings(root: Module, runs: &BTreeMap<String, Vec<Run>>, rules: &[&Rule], from: &Range) -> Vec<Finding> {
    let mut findings = Vec::new();
    let own = runs.get(root.dir).into_iter().flatten().find(|run| run.moved_from.as_ref() == Some(from));
    let Some((run, (place, _))) = own.and_then(|run| Some((run, pins::limit(root, run.product)?))) else {
        return findings;
    };
    for rule in rules {
        let Some(change) = rule.program_change.as_ref().filter(|change| change.backends.is_empty()) else { continue };
        if change.releases.get(&run.product).is_some_and(|releases| run.crosses(&releases.since)) {
            findings.push(Finding {
                remedy: change.remedy.clone(),
                ..place.clone().finding(&rule.id, Outcome::Review, &rule.why)
            });
        }
    }
    findings
}
