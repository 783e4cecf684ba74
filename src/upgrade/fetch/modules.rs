//! Fetches remote modules, outside the sandbox and without running anything in them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{StreamExt, stream};
use semver::Version;
use tokio::sync::Mutex;

use super::git::Upstream;
use super::{Upgrader, package};
use crate::codebase::{Address, Call, Constraint, Gap, Module, Package, RemoteModule, Remotes, Series, Source, tagged};
use crate::finding::{Builtin, cause, code};
use crate::registry::{FetchError, LISTING_MAX_AGE};
use crate::upgrade::Restrictions;
use crate::worktree::{Origin, Worktree};

const FETCHES_AT_ONCE: usize = 6;
const MAX_MODULES: usize = 1000;

/// Reads on behalf of one repository, and asks for nothing twice.
pub struct ModuleReader<'a> {
    /// With the tokens that serve this repository.
    pub upgrader: Upgrader,
    origin: &'a Origin,
    pub public_host: &'a str,
    pub restrictions: Restrictions,
    known: Mutex<Remotes>,
    releases: Mutex<BTreeMap<Call, Vec<(Version, Call)>>>,
    pub(super) fits: Mutex<Fits>,
}

/// Which modules fit which provider, as far as one reader has found out.
#[derive(Default)]
pub struct Fits {
    /// One release stands for its whole major, since each schema costs a download. `None` if it could not be read.
    pub releases: BTreeMap<(Address, Series), Option<Version>>,
    /// By the module's package and folder.
    pub refusals: BTreeMap<(PathBuf, String, Address, Series), Option<String>>,
}

impl Upgrader {
    pub fn module_reader<'a>(&self, worktree: &'a Worktree) -> ModuleReader<'a> {
        self.reader(&worktree.origin, self.public_registry(&worktree.codebase))
    }

    fn reader<'a>(&self, origin: &'a Origin, public_host: &'a str) -> ModuleReader<'a> {
        let upgrader = match origin {
            Origin::Person => self.clone(),
            Origin::Service { repository, .. } => self.on_behalf_of(repository),
        };
        let (restrictions, known, releases, fits) = Default::default();
        ModuleReader { upgrader, origin, public_host, restrictions, known, releases, fits }
    }

    /// All that the call could move to, without a checkout. `None` if they cannot be listed, or the host is ruled out.
    pub async fn module_releases(&self, origin: &Origin, public_host: &str, call: &Call) -> Option<Vec<Version>> {
        let reader = self.reader(origin, public_host);
        let location = call.source.parse::<Source>().ok()?.location(public_host);
        reader.upgrader.registry.allowed.check_module(&location).ok()?;
        Some(reader.releases_of(call).await.ok()?.into_iter().map(|(release, _)| release).collect())
    }

    /// Adds the remote modules that bear on the scope, and a note for each that cannot be read.
    pub async fn read_remote_modules(&self, worktree: &mut Worktree) {
        let is_related = |caller: &Module| caller.tree().iter().any(|module| worktree.is_in_scope(module.dir));
        let related: Vec<Module> = worktree.codebase.modules().filter(is_related).collect();
        let calls = crate::parallel::map(&related, |module| module.remote_calls());
        let remotes = self.module_reader(worktree).read_all(calls.into_iter().flatten().collect()).await;
        worktree.codebase.add_remotes(remotes);
        for module in worktree.codebase.modules_in(&worktree.scope) {
            for site in module.remote_sites() {
                let Some(gap) = worktree.codebase.reached_by([site.call()]).gaps.pop() else { continue };
                let message = format!("What the module {} requires is unknown: {gap}.", code(site.name));
                let remedy = "Give regrade access to it, or check yourself that it allows the new versions.";
                worktree
                    .problems
                    .push((module.dir.to_owned(), site.place().note(Builtin::Unreadable, message, remedy)));
            }
        }
    }
}

impl ModuleReader<'_> {
    pub fn within(self, restrictions: &Restrictions) -> Self {
        Self { restrictions: restrictions.clone(), ..self }
    }

    /// Why something that it tried to read may be readable later.
    pub async fn outage(&self) -> Option<Gap> {
        self.known.lock().await.values().filter_map(|read| read.as_ref().err()).find(|gap| gap.is_transient).cloned()
    }

    /// These calls, and those that their modules make.
    pub async fn read_all(&self, mut calls: BTreeSet<Call>) -> Remotes {
        let mut remotes = Remotes::new();
        while !calls.is_empty() && remotes.len() < MAX_MODULES {
            let reads = stream::iter(calls).map(|call| self.read_once(call));
            remotes.extend(reads.buffer_unordered(FETCHES_AT_ONCE).collect::<Remotes>().await);
            let nested = remotes.values().flatten().flat_map(|module| module.remote_calls());
            calls = nested.filter(|call| !remotes.contains_key(call)).cloned().collect();
        }
        remotes
    }

    async fn read_once(&self, call: Call) -> (Call, Result<Arc<RemoteModule>, Gap>) {
        let known = self.known.lock().await.get(&call).cloned();
        let gap = |error| Gap { cause: cause(&error).into(), is_transient: FetchError::is_transient(&error) };
        let module = match known {
            Some(module) => module,
            None => self.read(&call).await.map(Arc::new).map_err(gap),
        };
        self.known.lock().await.insert(call.clone(), module.clone());
        (call, module)
    }

    async fn read(&self, call: &Call) -> Result<RemoteModule> {
        let source: Source = call.source.parse()?;
        let location = source.location(self.public_host);
        self.upgrader.registry.allowed.check_module(&location)?;
        tracing::info!("reading the module {}", code(&location));
        let (version, (package, subdir)) =
            self.select(&source, &call.version).await.with_context(|| code(&location))?;
        let key = format!("{} {} {subdir}", env!("CARGO_PKG_VERSION"), package.display());
        let contents = self.upgrader.modules.get_or(&key, Duration::MAX, async { package::read(&package, &subdir) });
        let contents = contents.await.with_context(|| code(&location))?;
        let providers =
            contents.providers.iter().map(|(provider, constraint)| Ok((provider.parse()?, constraint.parse()?)));
        let folder = package.clone();
        Ok(RemoteModule {
            code: LazyLock::new(Box::new(move || Some(Worktree::exactly(&folder).ok()?.codebase))),
            providers: providers.collect::<Result<_>>()?,
            terraform: contents.terraform.parse()?,
            is_from_registry: matches!(source.package, Package::Registry { .. }),
            calls: contents.calls,
            dir: contents.dir,
            location,
            version,
            package,
        })
    }

    /// The release that a fresh `terraform init` would install, with its package and its folder in that.
    async fn select(&self, source: &Source, constraint: &str) -> Result<(Option<Version>, (PathBuf, String))> {
        let Package::Registry { host, path } = &source.package else {
            let version = match &source.package {
                Package::Git { reference: Some(tag), .. } => tagged(tag).map(|(_, version)| version),
                _ => None,
            };
            return Ok((version, (self.fetch(&source.package, None).await?, source.subdir.clone())));
        };
        let (registry, host) = (&self.upgrader.registry, host.as_deref().unwrap_or(self.public_host));
        let (allowed, releases) = (Constraint::of_terraform(constraint)?, registry.module_releases(host, path).await?);
        let selected = releases.iter().rfind(|(version, _)| allowed.allows(version));
        let (version, name) = selected.with_context(|| format!("it has no release that fits {}", code(constraint)))?;
        // Its package may be one that only some tokens unlock.
        let release = format!("{host}/{path} {version} {}", registry.identity());
        let locate = async {
            let inner: Source = registry.module_source(host, path, name).await?.parse()?;
            Ok((self.fetch(&inner.package, Some(&release)).await?, inner.subdir))
        };
        // The package may be in a git repository that only some callers can read.
        let key = format!("{release} for {}", self.origin.identity());
        let max_age = |(package, _): &(PathBuf, String)| if package.is_dir() { Duration::MAX } else { Duration::ZERO };
        let (package, inner) = self.upgrader.modules.get_while_fresh(&key, max_age, locate).await?;
        Ok((Some(version.clone()), (package, format!("{inner}/{}", source.subdir))))
    }

    /// `release` names the content of an archive whose URL may change.
    async fn fetch(&self, package: &Package, release: Option<&str>) -> Result<PathBuf> {
        let (cache, registry) = (&self.upgrader.modules, &self.upgrader.registry);
        match package {
            Package::Registry { .. } => bail!("its registry points to another registry"),
            Package::Archive(url) => {
                let unpack = async |folder: PathBuf| {
                    let (url, checksum) = package::split_checksum(url);
                    let mut archive = registry.download(&url).await?;
                    if let Some(checksum) = checksum {
                        package::check(&mut archive, &checksum)?;
                    }
                    package::unpack(archive, &folder)
                };
                // Nothing says that a plain URL keeps its content.
                let today = || format!("checked {url} {}", chrono::Utc::now().date_naive());
                cache.folder(&release.map_or_else(today, str::to_owned), unpack).await
            }
            Package::Git { url, reference } => {
                let (upstream, references) = self.references(url).await?;
                let names = match reference {
                    Some(name) => vec![format!("refs/tags/{name}"), format!("refs/heads/{name}"), name.clone()],
                    None => vec!["HEAD".to_owned()],
                };
                let found = names.iter().find_map(|name| references.get_key_value(name));
                let commit = found.map(|(_, commit)| commit).or(reference.as_ref()).context("it has no commits")?;
                let export = async |folder: PathBuf| {
                    upstream.export(found.map(|(name, _)| name.as_str()), commit, &folder).await
                };
                cache.folder(&format!("{} {commit}", upstream.url), export).await
            }
        }
    }

    async fn references(&self, url: &url::Url) -> Result<(Upstream, BTreeMap<String, String>)> {
        let upstream = Upstream::new(url, self.origin, &self.upgrader.registry.allowed)?;
        let key = upstream.cache_key(self.origin);
        let references = self.upgrader.modules.get_or(&key, LISTING_MAX_AGE, upstream.references()).await?;
        Ok((upstream, references))
    }

    /// Stable ones, from the oldest. Their list was read along with `current`, so it is at hand.
    pub async fn later_releases(&self, call: &Call, current: &RemoteModule) -> Vec<(Version, Call)> {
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

    async fn releases_of(&self, call: &Call) -> Result<Vec<(Version, Call)>> {
        match call.source.parse::<Source>()?.package {
            Package::Registry { host, path } => {
                let host = host.as_deref().unwrap_or(self.public_host);
                let all = self.upgrader.registry.module_releases(host, &path).await?;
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
                // A branch may be named like a release.
                if !references.contains_key(&format!("refs/tags/{current}")) {
                    return Ok(Vec::new());
                }
                let release = |name: &String| {
                    let tag = name.strip_prefix("refs/tags/")?;
                    let (prefix, version) = tagged(tag)?;
                    let source = call.source.replacen(&format!("ref={current}"), &format!("ref={tag}"), 1);
                    let is_release = prefix == tagged(&current)?.0 && source != call.source;
                    is_release.then(|| (version, Call { source, ..call.clone() }))
                };
                Ok(references.keys().filter_map(release).collect())
            }
            _ => Ok(Vec::new()),
        }
    }
}
