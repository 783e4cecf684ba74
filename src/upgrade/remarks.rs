//! What people should know about a stack's version, beyond the edits.

use semver::Version;

use super::provider::ProviderUpgrade;
use super::stacks::Stack;
use crate::codebase::Series;

use crate::finding::{Builtin, Finding, Outcome, code};
use crate::rewrite::Pack;

impl ProviderUpgrade<'_> {
    pub(super) fn remarks(
        &self,
        stack: &Stack,
        target: &Version,

        needed: Option<&Version>,
        crossed: &[&Pack],
    ) -> Vec<Finding> {
        let provider = self.provider;
        let remark = |rule: Builtin, outcome: Outcome, message: String, remedy: String| {
            stack.place.clone().finding(rule.id(), outcome, message).with_remedy(remedy)
        };
        let mut remarks = Vec::new();
        if let Some(needed) = needed.filter(|_| stack.range().high.is_none()) {
            let message = format!(
                "No lock file or upper bound says which {provider} is in use; from the code, it was inferred to be older than {needed}."
            );
            remarks.push(remark(
                Builtin::VersionsUnknown,
                Outcome::Note,
                message,
                "Check that against the state, or commit a lock file.".into(),
            ));
        }
        if let Some((version, why)) =
            crossed.iter().filter_map(|pack| pack.recommended.as_ref()).find(|(version, _)| target < version)
        {
            remarks.push(remark(
                Builtin::Outdated,
                Outcome::Review,
                format!("{provider} {target} has known faults."),
                format!("Aim at {version} or later. {why}"),
            ));
        }
        let terraform = crossed.iter().filter_map(|pack| pack.terraform.as_ref()).max();
        for (place, allowed) in &stack.top.requirements().terraform {
            if let Some(terraform) = terraform.filter(|terraform| allowed.range().reaches_below(terraform)) {
                let message = format!(
                    "{provider} {target} needs Terraform {terraform}, and {} allows older ones.",
                    code(allowed)
                );
                remarks.push(
                    place
                        .clone()
                        .finding(Builtin::Outdated.id(), Outcome::Note, message)
                        .with_remedy("Check that nobody still runs one."),
                );
            }
        }
        remarks.extend(self.left_unedited(stack, target, needed.is_some()));
        remarks
    }

    /// A root that may be on any version is never called current.
    pub(super) fn unknown_version(&self, stack: &Stack, target: &Version) -> Option<Finding> {
        let range = stack.range();
        let message =
            format!("No lock file or upper bound says which {} is in use; the newest is {target}.", self.provider);
        let finding = stack.place.clone().finding(Builtin::VersionsUnknown.id(), Outcome::Note, message);
        let is_unknown = stack.top.is_root() && range.high.is_none() && range.reaches_below(&Series::of(target).0);
        is_unknown.then(|| finding.with_remedy("Commit `.terraform.lock.hcl`, or pass `--from`."))
    }
}
