//! What `explain` says of a rule, in a terminal or in a comment.

use similar::TextDiff;

use super::examples::examples;
use super::pack::{Pack, Rule};

/// Backticks mark code.
pub struct Explanation<'a> {
    /// Such as "required, since hashicorp/helm 3.0.0".
    pub scope: String,
    /// The effect, the risk and the remedies.
    pub notes: Vec<String>,
    pub guide: Option<&'a String>,
    /// The first one's title, and the whole diff of each of its files.
    pub example: Option<(String, Vec<String>)>,
}

impl<'a> Explanation<'a> {
    pub fn of(pack: &'a Pack, rule: &'a Rule) -> Self {
        let until = rule.until.as_ref().map(|until| format!(", until {until}")).unwrap_or_default();
        let required = rule.required_from.as_ref().map(|from| format!(", required from {from}")).unwrap_or_default();
        let effect = rule.effect().warning().map(str::to_owned);
        let risk = rule.risk.iter().map(|risk| format!("For review: {risk}"));
        let remedies = rule.remedies().map(|remedy| format!("Remedy: {remedy}"));
        let example = examples(rule).unwrap_or_default().first().map(|example| {
            let diffs = example.before.iter().map(|(path, before)| {
                let diff = TextDiff::from_lines(before, example.after.get(path).unwrap_or(before));
                diff.iter_all_changes().map(|change| format!("{} {change}", change.tag())).collect()
            });
            (example.title.to_string(), diffs.collect())
        });
        Self {
            scope: format!("{}, since {} {}{required}{until}", rule.stage.name(), pack.provider, pack.since),
            notes: effect.into_iter().chain(risk).chain(remedies).collect(),
            guide: rule.guide.as_ref().or(pack.guide.as_ref()),
            example,
        }
    }
}
