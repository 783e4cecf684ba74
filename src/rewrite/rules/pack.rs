//! What a rule pack says. `docs/rules.md` describes the file format.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use semver::Version;

use super::facts::Facts;
use super::program_change::ProgramChange;
use super::step::Step;
use crate::codebase::{Address, Source};
use crate::hcl::Block;
use crate::rewrite::defaults::{Decision, Ruling};
use crate::rewrite::operation::{Change, Effect, ExpectedChange, Keeps, Operation, RuleInfo, Stage};
use crate::rewrite::ops::freeze_order::FreezeOrder;
use crate::rewrite::paths::Path;
use crate::rewrite::references::Subject;
use crate::rewrite::template::Formula;

/// The rules for one release of one provider.
#[derive(Debug)]
pub struct Pack {
    /// In a pack for a module, only the name counts.
    pub provider: Address,
    /// The sources of the modules that it is for.
    pub module: Option<Vec<String>>,
    /// The folder of its package that the module lies in from this release on.
    pub moves_to: Option<String>,
    /// Why this major of the module must be applied before the next one.
    pub stop: Option<String>,
    pub needed_from: Option<NeededFrom>,
    /// The types of companion providers, whose releases break in the same way.
    pub also: Vec<String>,
    pub since: Version,
    /// The oldest release that the rewrites of the stage `first` are safe on.
    pub first_on: Option<Version>,
    pub guide: Option<String>,
    /// The oldest Terraform that can run the release.
    pub terraform: Option<Version>,
    /// The first release after `since` without known serious faults, and what those were.
    pub recommended: Option<(Version, String)>,
    /// What people must do around the merge, in order.
    pub steps: Vec<Step>,
    pub rules: Vec<Rule>,
    /// Only in the pack for the language.
    pub facts: Facts,
}

/// A provider's release on which a module's earlier releases are valid, but go wrong.
#[derive(Debug)]
pub struct NeededFrom {
    pub provider: Address,
    pub version: Version,
    pub why: String,
}

/// A value that is worked out when it is first used.
pub type Later<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

/// Its own fields tell whether it is due. The rest is in its [`Details`], which most runs need of few rules.
#[derive(Debug)]
pub struct Rule {
    /// `<provider type>/<name>`.
    pub id: String,
    pub stage: Stage,
    pub until: Option<Version>,
    /// The release that refuses what a clean-up rule rewrites. Its pack has the rule too, as a required one.
    pub required_from: Option<Version>,
    pub subjects: Vec<Subject>,
    /// The Markdown file beside the pack that has its examples, and the part of it that does.
    pub examples: Later<Option<(String, String)>>,
    pub(super) details: Arc<Later<Details>>,
}

#[derive(Debug, Default)]
pub struct Details {
    pub why: String,
    /// `None` where the rule does not say, which counts as no effect.
    pub effect: Option<Effect>,
    /// The arguments that its release added, so that code which sets one is not older.
    pub adds: Vec<Path>,
    pub guide: Option<String>,
    /// The release whose source shows the names that no build's schema does.
    pub checked_in: Option<Version>,
    /// Makes the rule's rewrites a matter for review.
    pub risk: Option<String>,
    pub steps: Vec<String>,
    /// What a plan of the rewritten code needs in its environment.
    pub plan_env: Vec<(String, String)>,
    /// The values that the releases plan differently, to no effect.
    pub differs: Vec<Path>,
    /// In a pack for a module, the objects in the inputs that it works on, in place of the call.
    pub inside: Vec<Path>,
    /// The advice for a value in which those cannot be seen.
    pub otherwise: Option<String>,
    /// In a pack for a module, a call for which this is false is passed over.
    pub when: Option<Formula>,
    pub keeps: Vec<Keeps>,
    pub on_manual: OnManual,
    pub operations: Vec<Box<dyn Operation>>,
    /// The routes whose readers one of those points elsewhere.
    pub redirected: Vec<Path>,
    /// Only in the pack for the language.
    pub program_change: Option<ProgramChange>,
}

/// What becomes of the rest of a root and its modules when the rule leaves a place to a person.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnManual {
    #[default]
    CarryOn,
    /// The rule edits nothing that shares a state with that place.
    EditNothing,
    /// The person must act on the old version, so the root stays on it.
    HoldBack,
}

impl Pack {
    /// Adds another file's rules for the same release.
    pub fn join(&mut self, other: Self) {
        self.rules.extend(other.rules);
        self.steps.extend(other.steps);
        self.facts.join(other.facts);
        self.also.extend(other.also);
        self.also.sort();
        self.also.dedup();
        self.first_on = self.first_on.take().max(other.first_on);
        self.terraform = self.terraform.take().max(other.terraform);
        self.recommended = self.recommended.take().max(other.recommended);
        self.guide = self.guide.take().or(other.guide);
        self.moves_to = self.moves_to.take().or(other.moves_to);
        self.needed_from = self.needed_from.take().or(other.needed_from);
        self.stop = self.stop.take().or(other.stop);
    }

    /// Whatever the protocol and the release.
    pub fn is_for_module(&self, called: &Source) -> bool {
        let mut sources = self.module.iter().flatten().filter_map(|source| source.parse::<Source>().ok());
        sources.any(|own| own.subdir == called.subdir && own.package_name() == called.package_name())
    }

    pub fn covers(&self, provider: &Address) -> bool {
        self.module.is_none() && is_for(&self.provider, &self.also, provider)
    }

    /// For rules of the same file that name a release of their own.
    pub fn empty_at(&self, since: Version) -> Self {
        Self { module: self.module.clone(), also: self.also.clone(), ..Self::empty(self.provider.clone(), since) }
    }

    pub fn empty(provider: Address, since: Version) -> Self {
        Self {
            provider,
            module: None,
            moves_to: None,
            stop: None,
            needed_from: None,
            also: Vec::new(),
            since,
            first_on: None,
            guide: None,
            terraform: None,
            recommended: None,
            steps: Vec::new(),
            rules: Vec::new(),
            facts: Facts::default(),
        }
    }
}

/// Code that names no source gets `hashicorp/<type>` from Terraform, whoever publishes the provider.
pub fn is_for(publisher: &Address, also: &[String], provider: &Address) -> bool {
    (publisher.name == provider.name || also.contains(&provider.name))
        && [publisher.namespace.as_str(), "hashicorp"].contains(&provider.namespace.as_str())
}

impl Deref for Rule {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.details
    }
}

impl Rule {
    /// A required rule with no end and no examples.
    pub fn new(id: String, subjects: Vec<Subject>, details: impl FnOnce() -> Details + Send + 'static) -> Self {
        let (examples, details): (Later<_>, Later<_>) = (Later::new(Box::new(|| None)), Later::new(Box::new(details)));
        let details = Arc::new(details);
        Self { id, stage: Stage::Required, until: None, required_from: None, subjects, examples, details }
    }

    /// This clean-up rule, for the pack of a `release` that refuses the old form.
    pub fn required_in(&self, release: &Version) -> Self {
        Self {
            id: self.id.clone(),
            stage: Stage::Required,
            until: self.until.clone(),
            required_from: Some(release.clone()),
            subjects: self.subjects.clone(),
            examples: Later::new(Box::new(|| None)),
            details: self.details.clone(),
        }
    }

    /// Whether an earlier pack has it as a clean-up rule.
    pub fn is_repeated(&self) -> bool {
        self.stage == Stage::Required && self.required_from.is_some()
    }

    pub fn effect(&self) -> Effect {
        self.effect.unwrap_or_default()
    }

    pub fn info(&self) -> RuleInfo<'_> {
        let Details { why, effect, risk, adds, redirected, .. } = &**self.details;
        RuleInfo { id: &self.id, why, stage: self.stage, effect: *effect, risk: risk.as_deref(), adds, redirected }
    }

    pub fn operations_of<T: Operation>(&self) -> impl Iterator<Item = &T> {
        self.operations.iter().filter_map(|operation| operation.downcast())
    }

    pub fn remedies(&self) -> impl Iterator<Item = &str> {
        self.operations.iter().filter_map(|operation| operation.properties().remedy)
    }

    /// In `inside`, the empty path is the call itself.
    pub fn is_on_call(&self) -> bool {
        self.inside.is_empty() || self.inside.iter().any(|path| path[..] == [""])
    }

    pub fn only_reports(&self) -> bool {
        self.operations.iter().all(|operation| operation.properties().only_reports)
    }

    /// The `dynamic` blocks whose order it freezes.
    pub fn frozen_paths(&self) -> impl Iterator<Item = &Path> {
        self.operations_of::<FreezeOrder>().map(|freeze| &freeze.path)
    }

    /// For a block that is not edited, such as one in JSON.
    pub fn may_apply_to(&self, block: &Block) -> bool {
        self.is_about(block) && self.operations.iter().any(|operation| operation.may_apply_to(block))
    }

    pub fn must_fix_syntax_of(&self, block: &Block) -> bool {
        self.is_about(block) && self.operations.iter().any(|it| it.properties().fixes_syntax && it.may_apply_to(block))
    }

    pub fn is_about(&self, block: &Block) -> bool {
        self.subjects.iter().any(|subject| subject.matches_type(block))
    }

    /// Whether its expected changes are the release's own doing, and so hold where it edited nothing.
    pub fn holds_unedited(&self) -> bool {
        self.only_reports() || self.operations.iter().any(|operation| operation.properties().holds_unedited)
    }

    pub fn expected_changes(&self) -> Vec<ExpectedChange> {
        let mut all: Vec<(Path, Change)> = self.operations.iter().flat_map(|it| it.expected_changes()).collect();
        all.extend(self.differs.iter().map(|path| (path.clone(), Change::Differs)));
        all.extend(self.keeps.iter().map(|keeps| (keeps.within.clone(), Change::Keeps(keeps.clone()))));
        let mut expected = Vec::new();
        if self.program_change.is_some() {
            let (rule, name, path) = (self.id.clone(), "terraform_remote_state".to_owned(), vec!["config".to_owned()]);
            expected.push(ExpectedChange { rule, block_kind: "data", name, path, change: Change::Differs });
        }
        for subject in &self.subjects {
            let (block_kind, name) = match subject {
                Subject::Provider => ("provider", self.id.split('/').next().unwrap_or_default()),
                Subject::Call(_) => continue,
                _ => subject.key(),
            };
            for (path, change) in all.iter().cloned() {
                let (rule, name) = (self.id.clone(), name.to_owned());
                expected.push(ExpectedChange { rule, block_kind, name, path, change });
            }
        }
        expected
    }

    /// A rule decides on a default by pinning it, reporting it or letting it differ.
    pub(super) fn decisions(&self, from: Option<&Version>, to: Option<&Version>) -> Vec<Decision> {
        let mut rulings: Vec<(Path, Ruling)> = Vec::new();
        for operation in &self.operations {
            // The operation passes over older code, and so says nothing of it.
            if from.zip(operation.properties().introduced).is_none_or(|(from, first)| from >= first) {
                rulings.extend(operation.rulings_on_defaults());
            }
        }
        rulings.extend(self.differs.iter().map(|path| (path.clone(), Ruling::AnyValue)));
        if self.effect() != Effect::None && self.operations.iter().any(|it| it.properties().warns_of_effect) {
            rulings.extend(self.differs.iter().map(|path| (path.clone(), Ruling::Reported)));
        }
        // A later release has undone the harm.
        let is_fixed = to.is_some_and(|to| !self.applies_at(to));
        let mut decisions = Vec::new();
        for subject in &self.subjects {
            let Subject::Resource(resource) = subject else { continue };
            for (path, ruling) in &rulings {
                let ruling = if is_fixed { Ruling::AnyValue } else { ruling.clone() };
                let (by, resource, path) = (self.id.clone(), resource.clone(), path.clone());
                decisions.push(Decision { by, resource, path, ruling });
            }
        }
        decisions
    }

    pub fn applies_at(&self, target: &Version) -> bool {
        let is_in_its_stage = self.required_from.as_ref().is_none_or(|from| self.is_repeated() == (target >= from));
        is_in_its_stage && self.until.as_ref().is_none_or(|until| target < until)
    }
}
