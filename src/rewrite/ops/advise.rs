//! Reports what a rule cannot, or need not, rewrite.

use anyhow::{Context, Result, ensure};
use globset::{Glob, GlobMatcher};
use semver::Version;

use crate::codebase::{File, Module, shows_null};
use crate::finding::{Outcome, Place, code, code_list};
use crate::hcl::{Block, Expr, ExprKind, Item};
use crate::rewrite::defaults::Ruling;
use crate::rewrite::operation::{
    Change, Fields, Names, Operation, Pass, Properties, Stage, address, has_item, ignores_changes,
    is_left_to_other_part, sets,
};
use crate::rewrite::paths::Path;
use crate::rewrite::references::{Read, Subject, reads};
use crate::rewrite::template::{Certainty, Formula, Scope};

/// Reports code without editing it.
#[derive(Debug)]
pub struct Advise {
    /// Every block of the type.
    declared: bool,
    set: Vec<Path>,
    unset: Vec<Path>,
    read: Vec<Path>,
    /// Narrows `set` to values with a string that matches.
    matching: Option<GlobMatcher>,
    /// Whether a value that is not a literal counts as matching.
    or_unknown: bool,
    /// Narrows it to blocks for which this may hold.
    when: Option<Formula>,
    /// Leaves out the blocks whose `ignore_changes` has all of these.
    unless_ignored: Vec<Path>,
    /// The first release that had the old behaviour.
    introduced: Option<Version>,
    /// Narrows `set` to blocks that have all of it.
    together: bool,
    /// Narrows `read` to readers that depend on the order.
    by_position: bool,
    /// The code is valid on both sides, so only the version in use tells whether it is affected.
    stays_valid: bool,
    /// `None` leaves it to the rule's effect, where the code stays valid.
    outcome: Option<Outcome>,
    remedy: String,
}

pub fn parse(fields: Fields, _: &str) -> Result<Box<dyn Operation>> {
    let targets = ["declared", "set", "unset", "read"];
    let limits = ["matching", "or_unknown", "stays_valid", "together", "by_position", "when", "unless_ignored"];
    fields.allow(&[&targets[..], &limits, &["introduced", "outcome", "remedy"]].concat())?;
    let (declared, set, unset, read) =
        (fields.flag("declared")?, fields.paths("set")?, fields.paths("unset")?, fields.paths("read")?);
    let looks_for_some = declared || set.len() + unset.len() + read.len() > 0;
    ensure!(looks_for_some, fields.fault("`advise` needs `declared`, `set`, `unset` or `read`"));
    let matching = fields.text("matching")?.map(|pattern| Glob::new(&pattern)).transpose();
    let outcome = fields.choice("outcome", &[("manual", Outcome::Manual), ("note", Outcome::Note)])?;
    let matching = matching.with_context(|| fields.fault("`matching` is not a glob"))?;
    Ok(Box::new(Advise {
        declared,
        set,
        unset,
        read,
        matching: matching.map(|glob| glob.compile_matcher()),
        or_unknown: fields.flag("or_unknown")?,
        when: fields.formula("when"),
        unless_ignored: fields.paths("unless_ignored")?,
        introduced: fields.version("introduced")?,
        together: fields.flag("together")?,
        by_position: fields.flag("by_position")?,
        stays_valid: fields.flag("stays_valid")?,
        outcome: fields.body.value("outcome").and(Some(outcome)),
        remedy: fields.required("remedy")?,
    }))
}

impl Operation for Advise {
    fn names(&self) -> Names {
        let is_shallow = self.when.is_some() || self.stays_valid;
        let mut names =
            Names { is_shallow, written: self.unset.clone(), ..Names::handling(self.set.iter().chain(&self.read)) };
        if self.declared && !is_shallow {
            names.handled.push(Vec::new());
        }
        names.add_formulas(&[], &self.when);
        names
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn properties(&self) -> Properties<'_> {
        Properties {
            introduced: self.introduced.as_ref(),
            is_about_outputs: true,
            only_reports: true,
            warns_of_effect: true,
            remedy: Some(&self.remedy),
            ..Properties::default()
        }
    }

    fn report(&self, pass: &mut Pass, subject: &Subject) {
        let is_too_old = self.introduced.as_ref().is_some_and(|first| pass.in_use.is_below(first));
        if is_too_old || (self.stays_valid && (pass.is_new_code() || pass.module.codebase.sees_tests())) {
            return;
        }
        let follows_effect = self.stays_valid && pass.rule.effect.is_some();
        let outcome = self.outcome.unwrap_or(if follows_effect { Outcome::Note } else { Outcome::Manual });
        for (file, block) in pass.blocks(subject) {
            let scope = Scope::new(pass.module, file, block, block);
            let is_ignored =
                !self.unless_ignored.is_empty() && self.unless_ignored.iter().all(|path| ignores_changes(block, path));
            if is_ignored || self.when.as_ref().is_some_and(|when| when.certainty(&scope) == Certainty::Fails) {
                continue;
            }
            // It would take a value from outside the repository for the effect to come about.
            let is_unlikely = self.when.as_ref().is_some_and(|when| when.is_for_known_values(&scope, false));
            let report = |pass: &mut Pass, place: Place, message: String| match is_unlikely {
                true => pass.advise(place, outcome, pass.explained(&message), &self.remedy),
                false => pass.warn(place, outcome, pass.explained(&message), &self.remedy),
            };
            if self.declared {
                let change = match pass.rule.stage {
                    _ if self.stays_valid => "now behaves differently",
                    _ if self.when.is_some() => "may need a change",
                    Stage::Cleanup => "is of a type that is deprecated",
                    _ => "is of a type that is gone",
                };
                let message = format!("{} {change}.", address(block));
                report(pass, file.place(&block.span), message);
            }
            let set = match self.together {
                false => &self.set[..],
                true if self.set.iter().all(|path| sets(block, path)) => self.set.get(..1).unwrap_or_default(),
                true => &[],
            };
            for path in set {
                for (_, item) in block.items_at(path).into_iter().filter(|(_, item)| self.concerns(item)) {
                    let message = format!("{} sets {}.", address(block), code(path.join(".")));
                    report(pass, file.place(&item.span()), message);
                }
            }
            let unset = self.unset.iter().filter(|path| self.may_leave_unset(pass.module, file, block, path));
            let unset: Vec<String> = unset.map(|path| path.join(".")).collect();
            if !unset.is_empty() {
                let message = format!("{} leaves {} unset.", address(block), code_list(unset));
                report(pass, file.place(&block.span), message);
            }
        }
        for path in &self.read {
            if !self.stays_valid && !reads::may_be_read(pass.module, path) {
                continue;
            }
            let (found, name) = (pass.trace(subject, path), code(path.join(".")));
            for read in &found.reads {
                if !read.is_declaration && (!self.by_position || depends_on_order(read)) {
                    let message = format!("{} reads {name}.", read.shown());
                    pass.warn(read.place(), outcome, pass.explained(&message), &self.remedy);
                }
            }
            for (file, expr) in found.escapes {
                if self.stays_valid && pass.escapes.insert((file.path, expr.span.start)) {
                    let message = format!("{} is handed on whole, with {name}.", file.shown(&expr.span));
                    pass.warn(file.place(&expr.span), outcome, pass.explained(&message), &self.remedy);
                }
            }
        }
    }

    fn shows_old_code(&self, _: Module, _: &Block) -> bool {
        self.declared && !self.stays_valid && self.when.is_none()
    }

    fn may_apply_to(&self, block: &Block) -> bool {
        self.declared || !self.unset.is_empty() || self.set.iter().any(|path| has_item(block, &path[0]))
    }

    fn rulings_on_defaults(&self) -> Vec<(Path, Ruling)> {
        self.unset.iter().map(|path| (path.clone(), Ruling::Reported)).collect()
    }
}

fn depends_on_order(read: &Read) -> bool {
    let picks = |parent: &&Expr| parent.is_call_to(&["element", "slice", "index", "join", "zipmap"]);
    !read.is_ignore_entry && (read.is_indexed() || read.parents.last().is_some_and(picks))
}

impl Advise {
    fn may_leave_unset(&self, module: Module, file: File, owner: &Block, path: &[String]) -> bool {
        let (within, name) = path.split_at(path.len() - 1);
        let is_ignored = self.stays_valid && ignores_changes(owner, path);
        if is_ignored || is_left_to_other_part(module, file, owner, path) {
            return false;
        }
        // A required argument that turns out null fails aloud, and a default is taken in silence.
        let is_null = |item: &Item| match item {
            Item::Attribute(attribute) if self.stays_valid => shows_null(module, file, &attribute.value),
            _ => item.is_null(),
        };
        owner.descend(within).iter().any(|holder| holder.items_at(name).iter().all(|(_, item)| is_null(item)))
    }

    fn concerns(&self, item: &Item) -> bool {
        item.as_attribute().map_or(self.matching.is_none(), |attribute| self.matches(&attribute.value))
    }

    fn matches(&self, value: &Expr) -> bool {
        let Some(pattern) = &self.matching else { return true };
        match &value.kind {
            ExprKind::Text(text) => pattern.is_match(text),
            ExprKind::List(items) => items.iter().any(|item| self.matches(item)),
            ExprKind::Bool(value) => pattern.is_match(value.to_string()),
            ExprKind::Number(digits) => pattern.is_match(digits),
            ExprKind::Null => false,
            ExprKind::Object(members) => members.iter().any(|(key, _)| self.matches(key)),
            ExprKind::Call(name, maps) if name == "merge" => maps.iter().any(|map| self.matches(map)),
            _ => self.or_unknown,
        }
    }
}
