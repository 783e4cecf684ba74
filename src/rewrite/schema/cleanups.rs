//! Finds the clean-up rules that an upgrade cannot do without, since its target refuses what they rewrite.

use semver::Version;

use crate::codebase::schema::Schema;
use crate::codebase::{Address, Module};
use crate::rewrite::coverage::Member;
use crate::rewrite::operation::sets;
use crate::rewrite::references::{Subject, reads, route};
use crate::rewrite::rules::Rule;

/// `rule` as a required rule of `release`, for those of its types that `modules` use in a way that `schema` refuses.
pub fn required(
    rule: &Rule,
    release: &Version,
    modules: &[Module],
    provider: &Address,
    schema: &Schema,
) -> Option<Rule> {
    let is_refused = |subject: &&Subject| {
        // Asking a built-in rule for its operations parses it.
        if !modules.iter().any(|module| !subject.blocks(*module, provider).is_empty()) {
            return false;
        }
        let (kind, name) = subject.key();
        let mut paths = rule.operations.iter().flat_map(|operation| operation.names().handled);
        let Some(known) = schema.of(kind, name).map(Member::of) else { return paths.any(|path| path.is_empty()) };
        paths.any(|path| {
            let is_set = |module: &Module| subject.blocks(*module, provider).iter().any(|(_, it)| sets(it, &path));
            let is_read = |module: &Module| !reads::readers(*module, provider, subject, &route(&path)).is_empty();
            (!known.accepts(&path) && modules.iter().any(is_set))
                || (!known.has(&path) && kind != "provider" && modules.iter().any(is_read))
        })
    };
    let subjects: Vec<Subject> = rule.subjects.iter().filter(is_refused).cloned().collect();
    if subjects.is_empty() {
        return None;
    }
    let mut required = rule.required_in(release);
    required.subjects = subjects;
    Some(required)
}

pub fn handles(rule: &Rule, key: (&str, &str), path: &[String]) -> bool {
    rule.subjects.iter().any(|subject| subject.key() == key)
        && rule.operations.iter().any(|operation| operation.names().handled.iter().any(|handled| handled == path))
}
