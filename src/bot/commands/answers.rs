//! Replies that need no look at the repository.

use super::parse::{VERBS, closest, usage};
use crate::bot::markdown::{fenced, from_message};
use crate::finding::{Builtin, code};
use crate::rewrite::{Catalog, Explanation, Pack, Rule};

pub fn help() -> String {
    let effect = |verb: &str| match verb {
        "upgrade" => "Opens or updates that upgrade's pull request now",
        "migrate" => {
            "On a pull request, adds a commit with the rewrites that its code needs. On an issue, opens a pull request."
        }
        "plan" => "Proves the pull request's head again",
        "applied" => "Confirms that a merged `first` stage has been applied, which releases the bump",
        "rebase" => "Rebuilds regrade's branch on the base, unless it has someone else's commits",
        "recreate" => "Rebuilds it even then, and drops those commits",
        "ignore" => "Stops proposing that, as in `/regrade ignore major` or `/regrade ignore aws 6`",
        "unignore" => "Takes that back",
        "explain" => "Says what a rule or a pack does, and why",
        _ => "Shows this table",
    };
    let rows = VERBS.map(|verb| format!("| `{}` | {} |\n", usage(verb), effect(verb))).concat();
    format!("| Comment | Effect |\n|---|---|\n{rows}\nEach goes on a line of its own, and takes write access.\n")
}

pub fn explain(catalog: &Catalog, name: &str) -> String {
    if let Some(builtin) = Builtin::named(name) {
        return format!("`{}`: {}\n", builtin.id(), builtin.why());
    }
    match catalog.named(name).as_deref() {
        Err(_) => unknown_rule(catalog, name),
        Ok([(pack, rule)]) => explain_rule(pack, rule),
        Ok(rules) => rules.iter().map(|(_, rule)| format!("- `{}`: {}\n", rule.id, from_message(&rule.why))).collect(),
    }
}

pub fn unknown_rule(catalog: &Catalog, name: &str) -> String {
    let known = catalog.rules().flat_map(|(pack, rule)| [pack.provider.name.as_str(), &rule.id]);
    let guess = closest(name, known).map(|known| format!(" Did you mean {}?", code(known)));
    from_message(&format!("There is no rule or pack called {}.{}", code(name), guess.unwrap_or_default()))
}

fn explain_rule(pack: &Pack, rule: &Rule) -> String {
    let Explanation { scope, notes, guide, example } = Explanation::of(pack, rule);
    let mut text = format!("`{}` ({scope})\n\n{}\n", rule.id, from_message(&rule.why));
    text.extend(notes.iter().map(|note| format!("\n{}\n", from_message(note))));
    text.extend(guide.map(|url| format!("\n[Upgrade guide]({url})\n")));
    text.extend(example.iter().flat_map(|(_, diffs)| diffs).map(|diff| format!("\n{}", fenced("diff", diff))));
    text
}
