//! What operations may know of their rule.

use crate::finding::Outcome;
use crate::rewrite::paths::Path;

#[derive(Clone, Copy, Default)]
pub struct RuleInfo<'a> {
    pub id: &'a str,
    pub why: &'a str,
    pub stage: Stage,
    pub effect: Option<Effect>,
    pub risk: Option<&'a str>,
    /// The arguments that its release added.
    pub adds: &'a [Path],
    /// The routes whose readers one of its operations points elsewhere.
    pub redirected: &'a [Path],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    /// Must be applied on the old version, so it ships alone.
    First,
    #[default]
    Required,
    Cleanup,
    /// Runs only when it is named by its id.
    Request,
}

impl Stage {
    /// The default comes first.
    pub const ALL: [Self; 4] = [Self::Required, Self::First, Self::Cleanup, Self::Request];

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a release does to a resource that exists, where its code stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Effect {
    #[default]
    None,
    ChangesInPlace,
    /// In place too, but it opens the resource to others, or shuts its clients out.
    ChangesAccess,
    /// In place too, but it can interrupt or weaken a service, run something again, or raise its cost.
    Disrupts,
    Replaces,
    LosesData,
}

impl Effect {
    /// The default comes first.
    pub const ALL: [Self; 6] =
        [Self::None, Self::ChangesInPlace, Self::ChangesAccess, Self::Disrupts, Self::Replaces, Self::LosesData];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Of a finding about code that is still valid.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::None | Self::ChangesInPlace => Outcome::Note,
            Self::ChangesAccess | Self::Disrupts | Self::Replaces | Self::LosesData => Outcome::Manual,
        }
    }

    pub fn warning(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::ChangesInPlace => Some("Left as it is, that can change what exists in place."),
            Self::ChangesAccess => Some("Left as it is, that can change who has access."),
            Self::Disrupts => Some("Left as it is, that can disrupt a service or raise its cost."),
            Self::Replaces => Some("Left as it is, that can replace what exists."),
            Self::LosesData => Some("Left as it is, that can lose data."),
        }
    }
}
