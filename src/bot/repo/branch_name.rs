//! The names of regrade's branches, such as `regrade/aws-6` and `regrade/aws-6-first--envs-prod`.

use std::fmt;

use semver::Version;

use crate::codebase::{Series, parse_version};

const PREFIX: &str = "regrade/";
const MINORS: &str = "minors";
const PROVIDER_GROUP: &str = "providers-";

#[derive(Clone, Debug, PartialEq)]
pub struct BranchName {
    /// A provider, `module-NAME`, or `terraform` for the language itself.
    pub subject: String,
    pub series: Series,
    pub purpose: Purpose,
    /// A group, a folder or a rule.
    pub part: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Purpose {
    #[strum(serialize = "")]
    Upgrade,
    #[strum(serialize = "-first")]
    FirstStage,
    #[strum(serialize = "-cleanup")]
    Cleanup,
}

impl BranchName {
    pub fn new(subject: String, release: &Version) -> Self {
        Self { subject, series: Series::of(release), purpose: Purpose::Upgrade, part: None }
    }

    pub fn for_language() -> Self {
        Self::new("terraform".to_owned(), &Version::new(1, 0, 0))
    }

    /// For several upgrades at once: those of a group of providers, or else the minors. It has no series, and so does
    /// not parse.
    pub fn combined(provider_group: Option<&str>, part: Option<&str>) -> String {
        let name = provider_group.map_or(MINORS.to_owned(), |name| format!("{PROVIDER_GROUP}{name}"));
        part.map_or(format!("{PREFIX}{name}"), |part| format!("{PREFIX}{name}--{part}"))
    }

    pub fn is_combined(branch: &str) -> bool {
        let name = branch.strip_prefix(PREFIX).and_then(|name| name.split("--").next());
        name.is_some_and(|name| name == MINORS || name.starts_with(PROVIDER_GROUP))
    }

    pub fn parse(branch: &str) -> Option<Self> {
        let name = branch.strip_prefix(PREFIX).filter(|_| !Self::is_combined(branch))?;
        let (name, part) = name.split_once("--").map_or((name, None), |(name, part)| (name, Some(part.to_owned())));
        let purposes = [Purpose::FirstStage, Purpose::Cleanup, Purpose::Upgrade];
        let (name, purpose) = purposes.into_iter().find_map(|it| Some((name.strip_suffix(<&str>::from(it))?, it)))?;
        let (subject, series) = name.rsplit_once('-')?;
        Some(Self { subject: subject.to_owned(), series: Series::of(&parse_version(series).ok()?.0), purpose, part })
    }

    /// Every name under the prefix counts, also one that does not parse.
    pub fn is_regrades(branch: &str) -> bool {
        branch.starts_with(PREFIX)
    }

    /// Errs towards yes: `google` also claims the branches of `google-beta`.
    pub fn may_be_about(branch: &str, subject: &str) -> bool {
        branch.starts_with(&format!("{PREFIX}{subject}-"))
    }
}

impl fmt::Display for BranchName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{PREFIX}{}-{}{}", self.subject, self.series, <&str>::from(self.purpose))?;
        self.part.as_ref().map_or(Ok(()), |part| write!(f, "--{part}"))
    }
}

#[test]
fn a_name_is_printed_as_it_was_parsed() {
    for (branch, purpose) in [
        ("regrade/google-beta-0.3-first--a--b", Purpose::FirstStage),
        ("regrade/aws-6--envs-first", Purpose::Upgrade),
        ("regrade/terraform-1-cleanup", Purpose::Cleanup),
    ] {
        let name = BranchName::parse(branch).unwrap();
        assert_eq!((name.to_string().as_str(), name.purpose), (branch, purpose));
    }
    assert_eq!(BranchName::parse("safety-1-first"), None);
}
