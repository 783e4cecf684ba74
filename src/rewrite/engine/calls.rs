//! Rewrites a call to a remote module, and the readers of its outputs: by the module's packs, and then by what the code
//! of its releases shows.

use std::collections::BTreeSet;

use semver::Version;

use super::passes::call_pass;
use crate::codebase::{
    Address, CallSite, Called, Constraint, File, Module, Package, Source, certain_inputs, is_json, tagged,
};
use crate::finding::{Builtin, Finding, Outcome, code};
use crate::hcl::{Expr, quoted};
use crate::rewrite::edit::{Changes, Rewrite};
use crate::rewrite::module_diff::{Difference, Judged, keep_addresses, report_members, update_inputs, update_readers};
use crate::rewrite::operation::{Pass, Release, RuleInfo, WrittenFor, adopt};
use crate::rewrite::references::Subject;
use crate::rewrite::rules::{Pack, Rule};

/// One release on a call's way.
pub struct Hop<'a> {
    pub release: &'a Version,
    pub code: Module<'a>,
    /// Those that the call crosses since the last hop, with the rules that are due.
    pub packs: Vec<(&'a Pack, Vec<&'a Rule>)>,
}

/// The `module` block that is rewritten, by its module's folder and its name.
struct Target<'a> {
    dir: &'a str,
    name: &'a str,
    /// The modules that may be edited.
    scope: &'a BTreeSet<&'a str>,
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
    pub fn move_call(&mut self, dir: &str, name: &str, old: Module, hops: &[Hop], scope: &BTreeSet<&str>) {
        let (target, subject) = (&Target { dir, name, scope }, &Subject::Call(name.to_owned()));
        let (deployed, mut previous, mut all_judged) = (self.called(target, old), old, Judged::new());
        for hop in hops {
            let (before, mut judged) = (self.called(target, previous), Judged::new());
            for (pack, rules) in &hop.packs {
                self.run_rules(target, pack, rules, WrittenFor::Old);
                judged.extend(rules.iter().flat_map(|rule| judged_by(rule)));
            }
            let (difference, judged) = (&Difference::of(previous, hop.code), &judged);
            self.by_difference(target, hop.release, |pass| update_readers(pass, subject, difference, judged));
            self.by_difference(target, hop.release, |pass| {
                for call in pass.blocks(subject) {
                    update_inputs(pass, call, difference, &before, judged);
                }
            });
            self.by_difference(target, hop.release, |pass| {
                for call in pass.blocks(subject) {
                    report_members(pass, call, difference, judged);
                }
            });
            all_judged.extend(judged.clone());
            previous = hop.code;
        }
        let Some((last, between)) = hops.split_last() else { return };
        let (now, between) = (self.called(target, last.code), Vec::from_iter(between.iter().map(|hop| hop.code)));
        self.by_difference(target, last.release, |pass| {
            if let Some(call) = pass.blocks(subject).first() {
                keep_addresses(pass, *call, [&deployed, &now], &between, &all_judged);
            }
        });
        drop_repeats(self.findings.entry(dir.to_owned()).or_default());
    }

    /// `release` under the call's present inputs.
    fn called<'r>(&self, target: &Target, release: Module<'r>) -> Called<'r> {
        let parts = self.codebase.module(target.dir).into_iter().flat_map(|caller| {
            caller.blocks_named("module", &[target.name]).flat_map(move |(file, it)| certain_inputs(caller, file, it))
        });
        Called::new(release, &parts.collect())
    }

    fn run_rules(&mut self, target: &Target, pack: &Pack, rules: &[&Rule], written_for: WrittenFor) {
        let subject = Subject::Call(target.name.to_owned());
        for rule in rules {
            for operation in &rule.operations {
                self.edit(target, (&pack.provider, &pack.since), rule.info(), written_for, |pass| {
                    call_pass(pass, &subject, operation.as_ref());
                });
            }
        }
    }

    fn by_difference(&mut self, target: &Target, release: &Version, work: impl FnOnce(&mut Pass)) {
        let rule = RuleInfo { id: Builtin::ModuleDifference.id(), ..RuleInfo::default() };
        let Ok(no_provider) = "module/difference".parse::<Address>() else { return };
        self.edit(target, (&no_provider, release), rule, WrittenFor::Old, work);
    }

    /// One pass, on code that was parsed again.
    fn edit(
        &mut self,
        target: &Target,
        (provider, since): (&Address, &Version),
        rule: RuleInfo,
        written_for: WrittenFor,
        work: impl FnOnce(&mut Pass),
    ) {
        let before = self.codebase.clone();
        let Some(module) = before.module(target.dir) else { return };
        let mut pass = Pass::new(module, Release { provider, publisher: provider, since, target: since }, written_for);
        pass.begin(rule);
        work(&mut pass);
        let is_edited = !self.absorb(vec![pass.changes], &before).is_empty();
        if is_edited && !pass.adoptions.is_empty() {
            let now = self.codebase.clone();
            self.absorb(adopt(&now, target.scope, rule.id, &pass.adoptions, &before), &now);
        }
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
                self.run_rules(&Target { dir: module.dir, name: site.name, scope }, pack, rules, written_for);
                if written_for == WrittenFor::Old {
                    self.set_release(module.dir, site.name, pack);
                }
            }
        }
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

fn judged_by(rule: &Rule) -> Judged {
    let mut judged: Judged = rule.differs.iter().map(|path| path.join(".").replace(".*", "")).collect();
    for operation in &rule.operations {
        let (names, kind) = (operation.names(), if operation.properties().is_about_outputs { "output" } else { "var" });
        judged.extend(names.handled.iter().chain(&names.written).map(|path| format!("{kind}.{}", path.join("."))));
    }
    judged
}

/// What is left to a person would otherwise be reported again for each later release.
fn drop_repeats(findings: &mut Vec<Finding>) {
    let mut seen: BTreeSet<(String, usize, String)> = BTreeSet::new();
    findings.retain(|finding| {
        let is_about_whole_call = finding.focus.starts_with("module ");
        let key = (
            finding.file.clone(),
            finding.line,
            if is_about_whole_call { finding.message.clone() } else { String::new() },
        );
        finding.outcome != Outcome::Manual || seen.insert(key) || finding.rule != Builtin::ModuleDifference.id()
    });
}
