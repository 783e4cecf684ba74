//! Writes derived rules in the format of a pack, which is also how an upgrade comes to run them.

use anyhow::{Context, Result};
use itertools::Itertools;
use semver::Version;
use serde_json::Value;

use super::derive::{Action, DerivedRule};
use super::renames::{Form, Rename};
use crate::codebase::Address;
use crate::finding::code;
use crate::hcl::{constant_text, quoted};
use crate::rewrite::ops::convert::{Conversion, Shape};
use crate::rewrite::ops::unwrap::Presence;
use crate::rewrite::rules::{Pack, read_pack_file};

const LOOK_IT_UP: &str = "The provider's upgrade guide should say what to do.";

/// Each rule comes with its name.
pub fn pack_of(provider: &Address, since: &Version, rules: &[(String, &DerivedRule)]) -> Result<Pack> {
    let mut text = format!("provider = \"{provider}\"\nsince = \"{since}\"\n");
    for (name, rule) in rules {
        text += &rule_text(name, &rule.kind, &[&rule.type_name], &rule.body());
    }
    let (packs, _) = read_pack_file(&text)?.into_parts();
    packs.into_iter().next().context("there is no pack")
}

pub fn rule_text(name: &str, kind: &str, types: &[&str], body: &str) -> String {
    let subject = match types {
        _ if kind == "provider" => "provider_block = true".to_owned(),
        [only] => format!("{kind} = {}", quoted(only)),
        _ => format!("{kind} = [\n{}]", types.iter().map(|name| quoted(name) + ",\n").join("")),
    };
    format!("rule {} {{\n{subject}\n{body}}}\n", quoted(name))
}

impl DerivedRule {
    /// All of its `rule` block but the subject.
    pub fn body(&self) -> String {
        let path = self.path.join(".");
        let (label, name) = (quoted(&path), if path.is_empty() { "The type".to_owned() } else { code(&path) });
        let remedy = |advice: &Option<String>| line("remedy", advice.as_deref().unwrap_or(LOOK_IT_UP));
        let target =
            if path.is_empty() { "declared = true\n".to_owned() } else { format!("set = {label}\nread = {label}\n") };
        let (why, rest) = match &self.action {
            Action::Rename { rename, is_cleanup } => {
                let stage = if *is_cleanup { "stage = \"cleanup\"\n" } else { "" };
                (format!("{name} is now {}.", code(&rename.to)), stage.to_owned() + &self.rename_text(rename))
            }
            Action::Pin { old, new } => {
                let change = format!("{} to {}", code(old), code(new));
                let risk = format!("The default went from {change}. Delete the argument if you want the new one.");
                let pin = format!("{}\npin {label} {{\nvalue = {}\n}}\n", line("risk", &risk), literal(old));
                (format!("The default of {name} went from {change}."), pin)
            }
            Action::Convert(conversion) => {
                (format!("{name} is an argument now."), format!("\n{}", conversion_text(&path, conversion)))
            }
            Action::Gone { advice, .. } if path.is_empty() => {
                (format!("{name} is gone."), format!("\nadvise {{\n{target}{}}}\n", remedy(advice)))
            }
            Action::Gone { stays_readable, advice } => {
                let (state, flag) =
                    if *stays_readable { ("read-only", "stays_readable = true\n") } else { ("gone", "") };
                (format!("{name} is {state}."), format!("\ngone {{\npaths = {label}\n{flag}{}}}\n", remedy(advice)))
            }
            Action::Deprecated { advice } => {
                let advise = format!("advise {{\n{target}outcome = \"note\"\n{}}}\n", remedy(advice));
                (format!("{name} is deprecated."), format!("stage = \"cleanup\"\n\n{advise}"))
            }
            Action::Required => {
                let remedy = line("remedy", "Set it to the value that is in the state.");
                (format!("{name} is required."), format!("\nadvise {{\nunset = {label}\n{remedy}}}\n"))
            }
            Action::Retyped { how } => {
                let remedy = line("remedy", &format!("Its type went from {how}. Check that the code suits that."));
                (format!("{name} has another type."), format!("\nadvise {{\n{target}stays_valid = true\n{remedy}}}\n"))
            }
            Action::Default { old, new, advice } => {
                let change = format!("went from {} to {}", code(old), code(new));
                let advice = advice.as_deref().unwrap_or("Set it to the value that is in the state.");
                let remedy = line("remedy", &format!("Its default {change}. {advice}"));
                let advise = format!("\nadvise {{\nunset = {label}\nstays_valid = true\n{remedy}}}\n");
                (format!("The default of {name} {change}."), advise)
            }
        };
        line("why", &why) + &rest
    }

    fn rename_text(&self, Rename { to, form, is_named }: &Rename) -> String {
        let (old, within) = self.path.split_last().map_or(("", &[][..]), |(old, within)| (old, within));
        let basis = if *is_named { "The provider's deprecation names it" } else { "It has the same words" };
        let meaning = if *form == Form::Negated { "the opposite" } else { "the same" };
        let risk = format!("{basis}, but no plan shows what a value means. Check that {} means {meaning}.", code(to));
        let text = format!("{}\nrename {} {{\n{}", line("risk", &risk), quoted(&self.path.join(".")), line("to", to));
        let (value, equation) = match form {
            Form::Same => return text + "}\n",
            Form::Negated => ("!old", format!("(old.{old} == true) == (new.{to} == false)")),
            Form::Listed => ("[old]", format!("old.{old} == new.{to}")),
        };
        let label = if within.is_empty() { String::new() } else { quoted(&within.join(".")) + " " };
        format!("{text}value = {value}\n}}\n\nkeeps {label}{{\nequal = {equation}\n}}\n")
    }
}

fn conversion_text(path: &str, conversion: &Conversion) -> String {
    let keyword = if conversion.shape == Shape::List { "to_list" } else { "to_object" };
    let keys = conversion.keys.as_ref().map_or(literal(&"*".into()), |keys| literal(&keys.clone().into()));
    let presence = if matches!(conversion.presence, Presence::Unchanged) { "presence = \"unchanged\"\n" } else { "" };
    let nested =
        conversion.nested.iter().map(|nested| format!("\n{}", conversion_text(&nested.block, nested))).join("");
    format!("{keyword} {} {{\nkeys = {keys}\n{presence}{nested}}}\n", quoted(path))
}

fn line(key: &str, text: &str) -> String {
    format!("{key} = {}\n", quoted(text))
}

fn literal(value: &Value) -> String {
    constant_text(&::hcl::to_value(value).unwrap_or_default())
}
