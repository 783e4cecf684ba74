//! Chooses a root's tool, providers and files, and makes the cache key that covers them.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use semver::Version;

use super::{Prover, Step};
use crate::cache::Key;
use crate::codebase::{Module, Product};
use crate::proof::workdir::{Hashes, OldTool, Root, Schemas, Snapshot};
use crate::proof::{Level, Proof, ProofRequest, Sides, Versions};
use crate::runner::{Tool, has_0_11_code, required_providers, test_callees};

/// It brought `terraform_data`, which holds the stand-ins of `compare`.
const FIRST_COMPARABLE: Version = Version::new(1, 4, 0);

/// What the roots of one step have in common.
pub(super) struct Shared<'a> {
    snapshots: [Snapshot<'a>; 2],
    schemas: Schemas<'a>,
}

impl Prover<'_> {
    pub(super) fn shared<'s>(&'s self, sides: Sides<'s>) -> Shared<'s> {
        let snapshots = sides.map(|(worktree, code)| Snapshot::new(worktree, code));
        Shared { snapshots, schemas: Schemas::new(self.schemas) }
    }

    pub(super) async fn root<'s>(
        &'s self,
        step: Step,
        shared: &'s Shared<'s>,
        request: &ProofRequest,
    ) -> Result<Root<'s>> {
        let (Shared { snapshots, schemas }, has_access) = (shared, self.has_outside_access(step));
        let [old, new] = snapshots.each_ref().map(|snapshot| snapshot.code.module(&request.module));
        let tool = self.runner.tool_for(new.context("it is no module")?).await?;
        let tool_name = self.runner.name_of(&tool, self.access).await?;
        let old_tool = match old.zip(new) {
            Some((old, new)) if !request.was_0_11 => self.old_tool(old, new, &tool).await?,
            _ => OldTool::Same,
        };
        let providers =
            [self.selected(old, &request.before, &tool).await, self.selected(new, &request.after, &tool).await];
        let modules = [old, new].into_iter().flatten();
        let is_cacheable =
            !has_access && tool_name.is_some() && !request.was_0_11 && !modules.clone().any(has_unseen_inputs);
        let files = snapshots
            .each_ref()
            .map(|side| if has_access { side.whole() } else { side.reachable_from(&request.module) });
        let (request, is_cacheable) = (with_own_changes(request, modules), is_cacheable.into());
        Ok(Root { runner: self.runner, schemas, request, tool, old_tool, tool_name, files, providers, is_cacheable })
    }

    async fn old_tool(&self, old: Module<'_>, new: Module<'_>, tool: &Tool) -> Result<OldTool> {
        let has_moved =
            Product::ALL.into_iter().any(|product| old.program_range(product) != new.program_range(product));
        if !has_moved || has_0_11_code(old) || self.runner.allowed_version(tool, old).await?.is_some() {
            return Ok(OldTool::Same);
        }
        let Ok(own) = self.runner.tool_for(old).await else { return Ok(OldTool::Missing) };
        Ok(match self.runner.allowed_version(&own, old).await? {
            Some(version) if version >= FIRST_COMPARABLE => OldTool::Own(own),
            _ => OldTool::Missing,
        })
    }

    /// The release of each provider that the root is on. It is empty where no terraform runs the root.
    pub async fn selected_releases(&self, root: Option<Module<'_>>, pins: &Versions) -> Versions {
        let Some(module) = root else { return Versions::new() };
        let Ok(tool) = self.runner.tool_for(module).await else { return Versions::new() };
        self.selected(root, pins, &tool).await
    }

    /// A provider that nothing pins is on its newest release that fits. One that cannot be listed is left out.
    async fn selected(&self, root: Option<Module<'_>>, pins: &Versions, tool: &Tool) -> Versions {
        let mut selected = Versions::new();
        let Some(root) = root else { return selected };
        for (provider, constraint) in required_providers(root) {
            let mut version = pins.get(&provider).cloned().or_else(|| Some(root.locked(&provider)?.version));
            if version.is_none()
                && let Ok(releases) = self.runner.registry.releases(&provider.on(tool.registry())).await
            {
                version =
                    releases.versions.into_iter().rfind(|release| release.pre.is_empty() && constraint.allows(release));
            }
            selected.extend(version.map(|version| (provider, version)));
        }
        selected
    }

    pub(super) fn key(&self, step: Step, root: &Root, so_far: &Proof, hashes: &Hashes) -> Result<String> {
        // With no `..`, so that a new field cannot be left out of the key.
        let ProofRequest {
            module,
            before,
            after,
            is_rewritten,
            was_0_11,
            too_new_for_0_11,
            plan_env,
            expected,
            in_modules,
            backend_stand_ins,
        } = &root.request;
        let mut key = self.runner.identity(&root.tool)?;
        key = key.field("tool", &root.tool_name).field("step", step.doing());
        key = key.field("module", module).field("rewritten", is_rewritten).field("env", plan_env);
        key = key.field("0.11", (was_0_11, too_new_for_0_11)).field("expected changes", expected);
        key = match &root.old_tool {
            OldTool::Same => key,
            OldTool::Own(tool) => key.field("old tool", self.runner.identity(tool)?.finish()),
            OldTool::Missing => key.field("old tool", "missing"),
        };
        key = key.field("backend", backend_stand_ins).field("changes in modules", in_modules);
        for (side, pins) in [before, after].into_iter().enumerate() {
            key = key.field("files", root.files[side].digest(module, hashes)?);
            key = with_releases(with_releases(key, "pinned", pins), "selected", &root.providers[side]);
        }
        if self.has_outside_access(step) {
            key = key.field("level", self.level).field("workspace", self.workspace);
            key = key.field("variables", self.access.env.keys().collect::<Vec<_>>());
            for path in &self.access.readable {
                key = key.path("readable", path);
            }
        }
        // A step gives the same, whatever is asked for beyond it.
        Ok(key.field("so far", Proof { asked: Level::None, ..so_far.clone() }).finish())
    }
}

pub(super) fn with_releases(key: Key, name: &str, releases: &Versions) -> Key {
    key.field(name, releases.iter().map(|(provider, version)| format!("{provider} {version}")).collect::<Vec<_>>())
}

/// Whether terraform would fetch a module that regrade has not, or choose providers as 0.11 does.
fn has_unseen_inputs(root: Module) -> bool {
    let is_local = |callee: Option<Module>| callee.is_some_and(|callee| callee.remote_calls().is_empty());
    !root.remote_modules().gaps.is_empty()
        || root.tree().iter().any(|module| module.is_0_11() || !module.is_fully_read())
        || !test_callees(root).into_iter().all(|(_, callee)| is_local(callee))
}

/// What an upgrade means to do to other roots' resources must not outdate this one's result.
fn with_own_changes<'a>(request: &ProofRequest, roots: impl Iterator<Item = Module<'a>>) -> ProofRequest {
    let modules: Vec<Module> = roots.flat_map(Module::tree).collect();
    let resources = modules.iter().flat_map(|module| module.declared("resource"));
    let types: BTreeSet<&String> = resources.filter_map(|(_, block)| block.labels.first()).collect();
    let may_have_any = modules.iter().any(|module| !module.remote_sites().is_empty() || !module.is_fully_read());
    let mut request = request.clone();
    request.expected.retain(|expected| may_have_any || expected.may_bear_on(&types));
    request
}
