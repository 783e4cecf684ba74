//! Providers that are released together, as `google` and `google-beta` are, move together.

use std::collections::BTreeSet;

use super::stacks::{Stack, stacks, top_dirs};
use super::{Request, Upgrade, Upgrader};
use crate::codebase::{Address, Codebase};
use crate::finding::{Builtin, Outcome, code};
use crate::worktree::Worktree;

type Sister<'a> = (Address, Vec<Stack<'a>>);

impl Upgrader {
    /// The stacks that use the provider or a sister, and each sister with its own.
    pub(super) fn family_stacks<'a>(
        &self,
        code: &'a Codebase,
        provider: &Address,
        scope: &BTreeSet<&str>,
        request: &'a Request,
    ) -> (Vec<Stack<'a>>, Vec<Sister<'a>>) {
        let mut all = stacks(code, provider, scope, request);
        let sisters: Vec<Sister> = self
            .sisters(provider, request)
            .map(|sister| (sister.clone(), stacks(code, &sister, scope, request)))
            .collect();
        let mut known = top_dirs(&all);
        all.extend(sisters.iter().flat_map(|(_, stacks)| stacks).filter(|stack| known.insert(stack.top.dir)).cloned());
        (all, sisters)
    }

    /// Whether it moves with another provider that is in use. Whoever asked for it alone is told so.
    pub(super) fn follows_another(
        &self,
        worktree: &Worktree,
        in_use: &BTreeSet<Address>,
        provider: &Address,
        request: &Request,
        upgrade: &mut Upgrade,
    ) -> bool {
        let leads = |other: &&Address| self.sisters(other, request).any(|sister| sister == *provider);
        let Some(leader) = in_use.iter().find(leads) else { return false };
        let scope: BTreeSet<&str> = worktree.scope.iter().map(String::as_str).collect();
        let stacks = stacks(&worktree.codebase, provider, &scope, request);
        if let Some(stack) = stacks
            .iter()
            .find(|stack| scope.contains(stack.top.dir) && request.provider.is_some() && request.moves_versions())
        {
            let finding = stack.place.clone().finding(
                Builtin::HeldBack.id(),
                Outcome::Note,
                format!("{provider} moves together with {leader}."),
            );
            upgrade.report(
                stack.top.dir,
                finding.with_remedy(format!("Upgrade with {}.", code(format!("--provider {}", leader.name)))),
            );
        }
        true
    }

    /// Where somebody else has moved the versions, each provider is taken as they left it.
    fn sisters(&self, provider: &Address, request: &Request) -> impl Iterator<Item = Address> {
        let packs = self
            .catalog
            .packs_for(provider)
            .into_iter()
            .filter(|pack| pack.provider.name == provider.name && request.bumped_from.is_none());
        let names: BTreeSet<&String> = packs.flat_map(|pack| &pack.also).collect();
        names.into_iter().map(|name| Address { name: name.clone(), ..provider.clone() })
    }
}
