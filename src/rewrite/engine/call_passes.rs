//! Runs a module's rules on one call, or on the objects inside its inputs. Each operation has a pass of its own.

use std::collections::BTreeSet;

use semver::Version;

use super::passes::call_pass;
use crate::codebase::{Address, Module};
use crate::finding::{Outcome, code};
use crate::hcl::Expr;
use crate::rewrite::edit::{Changes, Rewrite};
use crate::rewrite::operation::{Operation, Pass, Release, RuleInfo, WrittenFor, adopt};
use crate::rewrite::references::{Object, Objects, Subject};
use crate::rewrite::rules::{Pack, Rule};
use crate::rewrite::template::{Certainty, Scope};

/// The `module` block that is rewritten, by its module's folder and its name, and the release that it is rewritten for.
#[derive(Clone, Copy)]
pub struct CallRun<'a> {
    pub dir: &'a str,
    pub name: &'a str,
    /// The modules that may be edited.
    pub scope: &'a BTreeSet<&'a str>,
    pub publisher: &'a Address,
    /// The release that is in use, where that is known.
    pub from: Option<&'a Version>,
    pub release: &'a Version,
    pub written_for: WrittenFor,
}

impl<'a> CallRun<'a> {
    pub fn subject(&self) -> Subject {
        Subject::Call(self.name.to_owned())
    }

    fn pass(&self, module: Module<'a>, rule: RuleInfo<'a>) -> Pass<'a> {
        let Self { publisher, release, .. } = *self;
        let release = Release { provider: publisher, publisher, since: release, target: release };
        let mut pass = Pass::new(module, release, self.written_for);
        pass.begin(rule);
        pass
    }

    /// Those for a behaviour that the release in use already had.
    fn operations(self, rule: &Rule) -> Vec<&dyn Operation> {
        let is_due =
            |it: &&dyn Operation| self.from.zip(it.properties().introduced).is_none_or(|(from, first)| from >= first);
        rule.operations.iter().map(AsRef::as_ref).filter(is_due).collect()
    }

    /// An override file may set what `when` reads.
    fn is_ruled_out(&self, module: Module<'a>, rule: &Rule) -> bool {
        let (Some(when), [(file, call)]) = (&rule.when, module.declared_as("module", &[self.name])) else {
            return false;
        };
        when.certainty(&Scope::new(module, *file, call, call)) == Certainty::Fails
    }

    fn objects(&self, module: Module<'a>, rule: &'a Rule) -> Objects<'a> {
        let names = rule.operations.iter().map(|operation| operation.names());
        let edited = names.flat_map(|it| [it.handled, it.written].concat()).filter_map(|path| path.into_iter().next());
        let mut objects = Objects { edited: edited.collect(), ..Objects::default() };
        for call in module.blocks_named("module", &[self.name]) {
            for path in &rule.inside {
                objects.add_at(module, call, path);
            }
        }
        objects
    }
}

impl Rewrite {
    pub(super) fn run_call_rules(&mut self, run: CallRun, pack: &Pack, rules: &[&Rule]) {
        let run = CallRun { publisher: &pack.provider, release: &pack.since, ..run };
        for rule in rules {
            if self.codebase.module(run.dir).is_some_and(|module| run.is_ruled_out(module, rule)) {
                continue;
            }
            for operation in run.operations(rule) {
                if rule.is_on_call() {
                    self.edit_call(run, rule.info(), |pass| call_pass(pass, &run.subject(), operation));
                }
                let count = self.codebase.module(run.dir).map_or(0, |module| run.objects(module, rule).found.len());
                for position in 0..count {
                    if !self.edit_object(run, rule, operation, position, true) {
                        self.edit_object(run, rule, operation, position, false);
                    }
                }
            }
            self.report_hidden(run, rule);
        }
    }

    /// One pass, on code that was parsed again.
    pub(super) fn edit_call(&mut self, run: CallRun, rule: RuleInfo, work: impl Fn(&mut Pass)) {
        let before = self.codebase.clone();
        let Some(module) = before.module(run.dir) else { return };
        let mut pass = run.pass(module, rule);
        work(&mut pass);
        self.absorb_call_pass(run, pass);
        if !module.outline.tests.is_empty()
            && let Some(tested) = before.with_tests()
            && let Some(module) = tested.module(run.dir)
        {
            let mut pass = run.pass(module, rule);
            work(&mut pass);
            self.absorb_in_tests(vec![pass.changes], &tested);
        }
    }

    fn absorb_call_pass(&mut self, run: CallRun, pass: Pass) {
        let (before, has_edits) = (pass.module.codebase, pass.changes.has_edits());
        let is_refused = self.absorb(vec![pass.changes], before).is_empty() && has_edits;
        if !is_refused && !pass.adoptions.is_empty() {
            let now = self.codebase.clone();
            self.absorb(adopt(&now, run.scope, pass.rule.id, &pass.adoptions, before), &now);
        }
    }

    /// Operations add and delete whole lines. Where one must, and `may_lay_out`, this only gives the object's members
    /// lines of their own, and returns false.
    fn edit_object(
        &mut self,
        run: CallRun,
        rule: &Rule,
        operation: &dyn Operation,
        position: usize,
        may_lay_out: bool,
    ) -> bool {
        let before = self.codebase.clone();
        let Some(module) = before.module(run.dir) else { return true };
        let objects = run.objects(module, rule);
        let Some(object) = objects.found.get(position) else { return true };
        let mut pass = run.pass(module, rule.info());
        pass.object = Some((object.file, &object.block));
        call_pass(&mut pass, &run.subject(), operation);
        let (document, braces) = (object.file.document, &object.block.braces);
        // A block that is written beside the call leaves the object as it is.
        let edited = pass.changes.edited.get(object.file.path).map(|edits| edits.clone().take(document, braces));
        let edited = edited.filter(|text| text != document.source(braces));
        let merged = if object.merged_with.is_empty() { Merged::Edit } else { merge_verdict(object, operation) };
        let problem = match merged {
            _ if edited.is_none() => None,
            Merged::Skip => return true,
            Merged::Unsure => Some("it is merged with another value that may have a say"),
            Merged::Edit => object.is_shared.then_some("other code reads the local that it is in"),
        };
        if let Some(problem) = problem {
            let changes =
                Vec::from_iter(pass.changes.findings.iter().map(|finding| finding.message.as_str())).join(" ");
            let (mut pass, place) = (run.pass(module, rule.info()), object.file.place(&object.block.span));
            pass.decline(place, &object.block, "this object", problem, format!("Make this change by hand. {changes}"));
            self.absorb_call_pass(run, pass);
            return true;
        }
        let lines = |text: &str| text.matches(['\n', '=']).count();
        if may_lay_out && edited.is_some_and(|text| lines(&text) != lines(document.source(braces))) {
            let mut layout = Changes::new(module, &rule.id);
            object.spread_over_lines(layout.edits(object.file));
            if layout.has_edits() {
                self.absorb(vec![layout], &before);
                return false;
            }
        }
        self.absorb_call_pass(run, pass);
        true
    }

    fn report_hidden(&mut self, run: CallRun, rule: &Rule) {
        let before = self.codebase.clone();
        let Some(module) = before.module(run.dir) else { return };
        let is_harmless = rule.only_reports() && rule.effect.is_some_and(|effect| effect.outcome() == Outcome::Note);
        if run.written_for != WrittenFor::Old || run.operations(rule).is_empty() || is_harmless {
            return;
        }
        let (hidden, mut pass) = (run.objects(module, rule).hidden, run.pass(module, rule.info()));
        for (file, expr) in hidden {
            let shown = code(file.source(&expr.span).lines().next().unwrap_or_default());
            let message = format!(
                "{}: the code does not show what is in {shown}, so that was not rewritten for release {}.",
                code(format!("module.{}", run.name)),
                run.release
            );
            pass.manual(
                file.place(&expr.span),
                message,
                rule.otherwise.as_deref().unwrap_or("Change it where it comes from, by the module's upgrade guide."),
            );
        }
        self.absorb_call_pass(run, pass);
    }
}

enum Merged {
    Edit,
    Skip,
    Unsure,
}

/// For an operation that would edit one argument of a `merge`. A later argument overrules an earlier one.
fn merge_verdict(object: &Object, operation: &dyn Operation) -> Merged {
    let names = operation.names();
    let in_others = |name: &String| object.merged_with.iter().any(|other| other.member(name).is_some());
    let is_hidden = |other: &&Expr| other.as_object().is_none();
    let own: BTreeSet<&String> = names.handled.iter().chain(&names.read).filter_map(|path| path.first()).collect();
    if names.handled.is_empty() {
        // A default belongs in the first argument, and only if no other sets it.
        return match object.position {
            _ if names.written.iter().filter_map(|path| path.first()).any(in_others) => Merged::Skip,
            0 if !own.into_iter().any(in_others) => Merged::Edit,
            0 => Merged::Unsure,
            _ if object.merged_with.first().is_some_and(is_hidden) => Merged::Unsure,
            _ => Merged::Skip,
        };
    }
    let may_be_split = own.len() > 1 && (own.into_iter().any(in_others) || object.merged_with.iter().any(is_hidden));
    if may_be_split { Merged::Unsure } else { Merged::Edit }
}
