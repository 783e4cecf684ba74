//! The later releases of a remote module, and the calls that would select them.

use anyhow::Result;
use semver::Version;

use super::ModuleReader;
use crate::codebase::{Call, Constraint, Module, Package, RemoteModule, Source, tagged};
use crate::finding::{Builtin, Finding, Outcome, code};

impl ModuleReader<'_> {
    /// A note for each of the module's calls that is behind.
    pub async fn outdated(&self, module: Module<'_>) -> Vec<Finding> {
        let mut notes = Vec::new();
        for site in module.remote_sites() {
            let call = site.call();
            let Some(current) = module.codebase.remote(&call) else { continue };
            if let Some(((newest, _), version)) =
                self.later_releases(&call, current).await.last().zip(current.version.as_ref())
            {
                let message = format!(
                    "{} {newest} is available; the module {} is on {version}.",
                    code(&current.location),
                    code(site.name)
                );
                let note = site.place().finding(Builtin::OutdatedModule.id(), Outcome::Note, message);
                notes.push(note.with_remedy("Read its changelog, and move it yourself. regrade moves a module only where it holds a provider back, or has a rule pack."));
            }
        }
        notes
    }

    /// Stable ones, from the oldest. Their list was read along with `current`, so it is at hand.
    pub(super) async fn later_releases(&self, call: &Call, current: &RemoteModule) -> Vec<(Version, Call)> {
        if let Some(known) = self.releases.lock().await.get(call) {
            return known.clone();
        }
        let mut releases = self.releases_of(call).await.unwrap_or_default();
        releases.retain(|(release, _)| {
            release.pre.is_empty() && current.version.as_ref().is_some_and(|version| release > version)
        });
        releases.sort();
        self.releases.lock().await.insert(call.clone(), releases.clone());
        releases
    }

    /// Asks no host that the operator rules out.
    pub(super) async fn listed_releases(&self, call: &Call) -> Result<Vec<(Version, Call)>> {
        self.registry.allowed.check_module(&call.source.parse::<Source>()?.location(self.public_host))?;
        self.releases_of(call).await
    }

    async fn releases_of(&self, call: &Call) -> Result<Vec<(Version, Call)>> {
        match call.source.parse::<Source>()?.package {
            Package::Registry { host, path } => {
                let all = self.registry.module_releases(host.as_deref().unwrap_or(self.public_host), &path).await?;
                let written = Constraint::of_terraform(&call.version)?;
                let selecting = |release: &Version| {
                    // In the style that it has, unless that would select a later release.
                    let moved = written.moved_to(release, Some(release));
                    let selects_it = Constraint::of_terraform(&moved)
                        .is_ok_and(|moved| all.keys().rfind(|other| moved.allows(other)) == Some(release));
                    Call { version: if selects_it { moved } else { release.to_string() }, ..call.clone() }
                };
                Ok(all.keys().map(|release| (release.clone(), selecting(release))).collect())
            }
            Package::Git { url, reference: Some(current) } => {
                let (_, references) = self.references(&url).await?;
                let release = |name: &String| {
                    let tag = name.strip_prefix("refs/tags/")?;
                    let (_, version) =
                        tagged(tag).filter(|(prefix, _)| Some(*prefix) == tagged(&current).map(|(own, _)| own))?;
                    let source = call.source.replacen(&format!("ref={current}"), &format!("ref={tag}"), 1);
                    (source != call.source).then(|| (version, Call { source, ..call.clone() }))
                };
                // A branch may be named like a release.
                let is_tag = references.contains_key(&format!("refs/tags/{current}"));
                Ok(references.keys().filter(|_| is_tag).filter_map(release).collect())
            }
            _ => Ok(Vec::new()),
        }
    }
}
