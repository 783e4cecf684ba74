//! The first draft of a pack: every derived rule, each below a comment that says what is left to decide.

use std::collections::BTreeSet;

use itertools::Itertools;
use semver::Version;

use super::cleanups::handles;
use super::derive::{Action, DerivedRule, derive};
use super::guide::guide_to;
use super::release::Release;
use super::text::rule_text;
use crate::codebase::{Address, Series};
use crate::hcl::{lay_out, quoted};
use crate::rewrite::operation::Stage;
use crate::rewrite::rules::{Catalog, Pack};

pub fn draft(catalog: &Catalog, provider: &Address, old: &Release, new: &Release) -> String {
    let (series, packs) = (Series::of(&new.version), catalog.packs_for(provider));
    let since = if old.version < series.0 { &series.0 } else { &new.version };
    let guide = guide_to(&packs, provider, &series, &new.version).map(|url| format!("guide = {}\n", quoted(&url)));
    let mut text = format!(
        "# A draft, from what {provider} {} and {} show of themselves. Each TODO marks a decision.\n\
         # TODO: read the upgrade guide for what they do not show, such as values that are no longer accepted.\n\
         # TODO: check the link to the guide, and give each rule that edits code an example.\n\
         provider = \"{provider}\"\nsince = \"{since}\"\n{}",
        old.version,
        new.version,
        guide.unwrap_or_default()
    );
    // One change often comes to many types at once.
    let rules = derive(old, new);
    let key = |rule: &DerivedRule| {
        let alone = if rule.path.is_empty() { rule.type_name.clone() } else { String::new() };
        (rule.kind.clone(), rule.body(), to_decide(rule, &packs, since), alone)
    };
    let groups = rules.iter().into_group_map_by(|rule| key(rule));
    let mut names = BTreeSet::new();
    for ((kind, body, to_decide, _), rules) in
        groups.into_iter().sorted_by_key(|(key, all)| (all[0].shown(), key.clone()))
    {
        let wanted = name_of(&rules, provider);
        let mut choices = [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}-{number}")));
        let is_free =
            |name: &String| catalog.rule(&format!("{}/{name}", provider.name)).is_none() && names.insert(name.clone());
        let name = choices.find(is_free).unwrap_or_default();
        let types: Vec<&str> = rules.iter().map(|rule| rule.type_name.as_str()).collect();
        text += &format!("\n# TODO: {to_decide}\n{}", rule_text(&name, &kind, &types, &body));
    }
    lay_out(&text, "  ")
}

fn name_of(rules: &[&DerivedRule], provider: &Address) -> String {
    let DerivedRule { kind, type_name, path, .. } = rules[0];
    let mut parts: Vec<&str> = if kind == "resource" { Vec::new() } else { vec![kind] };
    if rules.len() == 1 && !type_name.is_empty() {
        parts.push(type_name.strip_prefix(&format!("{}_", provider.name)).unwrap_or(type_name));
    }
    parts.extend(path.iter().map(String::as_str));
    parts.join("-").replace('_', "-")
}

fn to_decide(rule: &DerivedRule, packs: &[&Pack], since: &Version) -> String {
    let cleanups = packs.iter().filter(|pack| pack.since < *since).flat_map(|pack| &pack.rules);
    let mut cleanups = cleanups.filter(|it| it.stage == Stage::Cleanup && it.required_from.is_none());
    let is_refused = matches!(rule.action, Action::Gone { .. } | Action::Rename { is_cleanup: false, .. });
    if is_refused && let Some(cleanup) = cleanups.find(|it| handles(it, (&rule.kind, &rule.type_name), &rule.path)) {
        return format!("give the clean-up rule {} `required_from = \"{since}\"`, and delete this one.", cleanup.id);
    }
    let text = match &rule.action {
        Action::Rename { .. } => "check in the provider's source that the meaning carries over, then delete `risk`.",
        Action::Pin { .. } => "replace `risk` with an `effect`, or make this a `harmless` entry.",
        Action::Convert(_) => "check when the new value is null, and what the references to it now get.",
        Action::Gone { .. } if rule.path.is_empty() => {
            "use `become` if another type takes its place, or name a remedy."
        }
        Action::Gone { .. } => "use `remove` if it had no effect, `rename` or `rewrite` if it moved, or name a remedy.",
        Action::Deprecated { .. } => "rewrite it if the new form means the same.",
        Action::Required => "use `fill` if the old release had a default.",
        Action::Retyped { .. } => "use `change_type`, `unwrap`, or `rename` with a `value`.",
        Action::Default { .. } => "use `pin`, give this an `effect`, or make it a `harmless` entry.",
    };
    text.to_owned()
}
