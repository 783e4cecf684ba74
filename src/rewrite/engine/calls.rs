//! Rewrites a call to a remote module, and the readers of its outputs: by the module's packs, and then by what the code
//! of its releases shows.

use std::collections::BTreeSet;

use semver::Version;

use super::call_passes::CallRun;
use crate::codebase::{
    Address, CallSite, Called, Constraint, File, Module, Package, Source, certain_inputs, is_json, tagged,
};
use crate::finding::{Builtin, Finding, Outcome, code};
use crate::hcl::{Expr, quoted};
use crate::rewrite::edit::{Changes, Rewrite};
use crate::rewrite::module_diff::{Difference, Judged, keep_addresses, report_members, update_inputs, update_readers};
use crate::rewrite::operation::{RuleInfo, WrittenFor};
use crate::rewrite::rules::{Pack, Rule};

/// One release on a call's way.
pub struct Hop<'a> {
    pub release: &'a Version,
    pub code: Module<'a>,
    /// Those that the call crosses since the last hop, with the rules that are due.
    pub packs: Vec<(&'a Pack, Vec<&'a Rule>)>,
    /// All those of its major. What they call harmless stays so.
    pub of_major: Vec<&'a Pack>,
}

/// Where a call stands towards a pack's release.
enum Position<'a> {
    /// With the expression that chooses the release, and its new text.
    Behind((File<'a>, &'a Expr), String),
    Reached,
    Unknown,
}

impl Rewrite {
    /// Rewrites the call `name` in `dir` from the release `old` for each of the `hops` in turn. It leaves the call's
    /// `source` and `version` as they are.
    pub fn move_call(
        &mut self,
        dir: &str,
        name: &str,
        (from, old): (&Version, Module),
        hops: &[Hop],
        scope: &BTreeSet<&str>,
    ) {
        let (Some((last, between)), Ok(publisher)) = (hops.split_last(), &"module/any".parse::<Address>()) else {
            return;
        };
        let mut run = CallRun {
            dir,
            name,
            scope,
            publisher,
            from: Some(from),
            release: last.release,
            written_for: WrittenFor::Old,
        };
        let (rule, subject) = (RuleInfo { id: Builtin::ModuleDifference.id(), ..RuleInfo::default() }, &run.subject());
        let original = self.codebase.clone();
        let (deployed, mut previous, mut all_judged) = (self.called(run, old), old, Judged::new());
        for hop in hops {
            run.release = hop.release;
            let mut judged: Judged = hop.of_major.iter().flat_map(|pack| &pack.rules).flat_map(harmless_in).collect();
            let before = self.called(run, previous);
            for (pack, rules) in &hop.packs {
                self.run_call_rules(run, pack, rules);
                judged.extend(rules.iter().flat_map(|rule| judged_by(rule)));
            }
            let (difference, judged) = (&Difference::of(previous, hop.code), &judged);
            self.edit_call(run, rule, |pass| update_readers(pass, subject, difference, judged));
            self.edit_call(run, rule, |pass| {
                for call in pass.blocks(subject) {
                    update_inputs(pass, call, difference, &before, judged);
                }
            });
            self.edit_call(run, rule, |pass| {
                for call in pass.blocks(subject) {
                    report_members(pass, call, difference, judged);
                }
            });
            all_judged.extend(judged.clone());
            previous = hop.code;
        }
        let (now, between) = (self.called(run, last.code), Vec::from_iter(between.iter().map(|hop| hop.code)));
        self.edit_call(run, rule, |pass| {
            if let Some(call) = pass.blocks(subject).first() {
                keep_addresses(pass, *call, [&deployed, &now], &between, &all_judged);
            }
        });
        self.simplify_since(&original);
        drop_repeats(self.findings.entry(dir.to_owned()).or_default());
    }

    /// `release` under the call's present inputs.
    fn called<'r>(&self, run: CallRun, release: Module<'r>) -> Called<'r> {
        let parts = self.codebase.module(run.dir).into_iter().flat_map(|caller| {
            caller.blocks_named("module", &[run.name]).flat_map(move |(file, it)| certain_inputs(caller, file, it))
        });
        Called::new(release, &parts.collect())
    }

    /// One pack by itself, without the module's code. Unless it `may_move`, a call that is behind is left as it is.
    pub fn run_on_calls(&mut self, pack: &Pack, rules: &[&Rule], scope: &BTreeSet<&str>, may_move: bool) {
        let (before, provider, since) = (self.codebase.clone(), &pack.provider, &pack.since);
        let is_its = |site: &CallSite| site.call().source.parse().is_ok_and(|source| pack.is_for_module(&source));
        for module in before.modules_in(scope).filter(|module| !module.is_0_11()) {
            for site in module.remote_sites().into_iter().filter(is_its) {
                let position = position(module, &site, since);
                let written_for = match position {
                    Position::Behind(..) if may_move && !is_json(site.source.0.path) => WrittenFor::Old,
                    Position::Reached => WrittenFor::New,
                    Position::Behind(..) if !may_move => continue,
                    _ => {
                        let (name, release) = (code(site.name), format!("{} {since}", provider.name));
                        let message = format!(
                            "The module {name} was not held against the rules for {release}: it is in JSON, or names no release."
                        );
                        let note = site.place().finding(Builtin::VersionsUnknown.id(), Outcome::Note, message);
                        let note = note.with_remedy("Give it a `version`, or a tag as its `ref`.");
                        self.report(vec![(module.dir.to_owned(), note)], &before);
                        continue;
                    }
                };
                let (dir, name) = (module.dir, site.name);
                let is_undone = |rule: &&Rule| {
                    rule.until
                        .as_ref()
                        .is_some_and(|until| matches!(self::position(module, &site, until), Position::Reached))
                };
                let rules = &Vec::from_iter(rules.iter().copied().filter(|rule| !is_undone(rule)));
                self.run_call_rules(
                    CallRun { dir, name, scope, publisher: provider, from: None, release: since, written_for },
                    pack,
                    rules,
                );
                if written_for == WrittenFor::Old {
                    self.set_release(module.dir, site.name, pack);
                }
            }
        }
        self.simplify_since(&before);
    }

    fn set_release(&mut self, dir: &str, name: &str, pack: &Pack) {
        let (now, release) = (self.codebase.clone(), &pack.since);
        let Some(module) = now.module(dir) else { return };
        let mut changes = Changes::new(module, Builtin::OutdatedModule.id());
        for site in module.remote_sites().into_iter().filter(|site| site.name == name) {
            if let Position::Behind((file, expr), text) = position(module, &site, release) {
                changes.edits(file).replace(expr.span.clone(), quoted(&text));
                if let (Some(folder), Some(_)) = (&pack.moves_to, site.version) {
                    let (file, source) = site.source;
                    changes.edits(file).replace(source.span.clone(), quoted(&site.call().in_folder(folder).source));
                }
                changes.rewrote(site.place(), format!("The module {} moves to {release}.", code(name)));
            }
        }
        self.absorb(vec![changes], &now);
    }
}

fn position<'a>(module: Module, site: &CallSite<'a>, release: &Version) -> Position<'a> {
    let call = site.call();
    match call.source.parse().map(|source: Source| source.package) {
        Ok(Package::Git { reference: Some(tag), .. }) => match tagged(&tag) {
            Some((_, version)) if version >= *release => Position::Reached,
            Some((prefix, _)) if call.source.contains(&format!("ref={tag}")) => Position::Behind(
                site.source,
                call.source.replacen(&format!("ref={tag}"), &format!("ref={prefix}{release}"), 1),
            ),
            _ => Position::Unknown,
        },
        Ok(Package::Registry { .. }) if let Ok(allowed) = Constraint::of_terraform(&call.version) => {
            // No lock file holds a module, so the newest release that is allowed is the one in use.
            let selected = module.codebase.remote(&call).and_then(|remote| remote.version.as_ref());
            match site.version {
                Some(version) if allowed.range().is_below(release) => {
                    Position::Behind(version, allowed.moved_to(release, Some(release)))
                }
                _ if !allowed.range().reaches_below(release)
                    || selected.is_some_and(|selected| selected >= release) =>
                {
                    Position::Reached
                }
                _ => Position::Unknown,
            }
        }
        _ => Position::Unknown,
    }
}

fn harmless_in(rule: &Rule) -> Judged {
    rule.differs.iter().map(|path| path.join(".").replace(".*", "")).collect()
}

fn judged_by(rule: &Rule) -> Judged {
    let mut judged = harmless_in(rule);
    for operation in &rule.operations {
        let (names, kind) = (operation.names(), if operation.properties().is_about_outputs { "output" } else { "var" });
        for path in names.handled.iter().chain(&names.written).map(|path| path.join(".")) {
            judged.extend(rule.is_on_call().then(|| format!("{kind}.{path}")));
            judged
                .extend(rule.inside.iter().map(|within| format!("var.{}.{path}", within.join(".")).replace(".*", "")));
        }
    }
    judged
}

/// What is left to a person would otherwise be reported again for each later rule or release.
fn drop_repeats(findings: &mut Vec<Finding>) {
    let mut kept: Vec<Finding> = Vec::new();
    for finding in findings.drain(..) {
        let is_vague = finding.rule == Builtin::ModuleDifference.id() && !finding.focus.starts_with("module ");
        let repeats = |earlier: &Finding| {
            (earlier.outcome, &earlier.file, earlier.line) == (Outcome::Manual, &finding.file, finding.line)
                && (is_vague || (&earlier.message, &earlier.remedy) == (&finding.message, &finding.remedy))
        };
        if finding.outcome != Outcome::Manual || !kept.iter().any(repeats) {
            kept.push(finding);
        }
    }
    *findings = kept;
}
