//! `module` blocks, and what is known of the remote modules behind them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use semver::Version;
use serde::{Deserialize, Serialize};

use super::Module;
use crate::codebase::{Address, Codebase, Constraint, File, Package, Source, is_local};
use crate::finding::Place;
use crate::hcl::Expr;

/// Calls that multiply at each level could otherwise stall a job.
const MAX_CALLS: usize = 10_000;

/// What a `module` block may have besides its inputs.
pub const CALL_ARGUMENTS: [&str; 6] = ["count", "depends_on", "for_each", "providers", "source", "version"];

/// What a `module` block asks for, as written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Call {
    pub source: String,
    pub version: String,
}

/// A `module` block, after any overrides.
#[derive(Clone, Copy)]
pub struct CallSite<'a> {
    pub name: &'a str,
    pub source: (File<'a>, &'a Expr),
    pub version: Option<(File<'a>, &'a Expr)>,
}

/// A call at any depth of local modules.
#[derive(Clone, Serialize, Deserialize)]
pub struct NestedCall {
    /// The names of the blocks that lead to it, with dots between.
    pub key: String,
    pub call: Call,
    /// The callee's folder, if it is local.
    pub dir: Option<String>,
}

/// The release that a call selects.
pub struct RemoteModule {
    /// `host/path`.
    pub location: String,
    pub version: Option<Version>,
    pub is_from_registry: bool,
    /// Where its package is unpacked.
    pub package: PathBuf,
    pub dir: String,
    pub providers: BTreeMap<Address, Constraint>,
    pub terraform: Constraint,
    pub calls: Vec<NestedCall>,
    /// The whole package. Few runs need it, so it is read when first asked for.
    pub code: LazyLock<Option<Codebase>, Box<dyn FnOnce() -> Option<Codebase> + Send>>,
}

/// For each call, its module or why that could not be read.
pub type Remotes = BTreeMap<Call, Result<Arc<RemoteModule>, Gap>>;

/// Why a module could not be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Gap {
    pub cause: Cow<'static, str>,
    /// Whether its host was out of reach, so that it may be read later.
    pub is_transient: bool,
}

static NOT_FETCHED: Gap = Gap { cause: Cow::Borrowed("it was not fetched"), is_transient: false };

impl Call {
    /// See [`Source::package_name`]. `None` for a source that regrade cannot read.
    pub fn package_name(&self) -> Option<String> {
        Some(self.source.parse::<Source>().ok()?.package_name())
    }

    /// The same package and release, with the module in another folder of it.
    pub fn in_folder(&self, folder: &str) -> Self {
        let (address, query) = self.source.split_at(self.source.find('?').unwrap_or(self.source.len()));
        let old = self.source.parse().map(|source: Source| source.subdir).unwrap_or_default();
        let package = address.trim_end_matches('/').strip_suffix(&old).unwrap_or(address).trim_end_matches('/');
        let separator = if folder.is_empty() { "" } else { "//" };
        Self { source: format!("{package}{separator}{folder}{query}"), version: self.version.clone() }
    }

    /// A token can be a URL's user, its password or a part of its query.
    pub fn may_hold_secret(&self) -> bool {
        let mut query = self.source.split_once('?').into_iter().flat_map(|(_, query)| query.split('&'));
        query.any(|pair| !pair.starts_with("ref=") && !pair.starts_with("depth="))
            || match self.source.parse().map(|source: Source| source.package) {
                Ok(Package::Registry { .. }) => false,
                Ok(Package::Git { url, .. }) => {
                    url.password().is_some() || (url.scheme() != "ssh" && !url.username().is_empty())
                }
                Ok(Package::Archive(_)) | Err(_) => true,
            }
    }
}

impl CallSite<'_> {
    pub fn call(&self) -> Call {
        let text = |(file, expr): (File, &Expr)| expr.as_text().unwrap_or(file.source(&expr.span)).to_owned();
        Call { source: text(self.source), version: self.version.map(text).unwrap_or_default() }
    }

    /// Where the release is chosen.
    pub fn place(&self) -> Place {
        let (file, expr) = self.version.unwrap_or(self.source);
        file.place(&expr.span)
    }
}

impl RemoteModule {
    pub fn module(&self) -> Option<Module<'_>> {
        self.code.as_ref()?.module(&self.dir)
    }

    pub fn remote_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|nested| nested.dir.is_none()).map(|nested| &nested.call)
    }
}

impl<'a> Module<'a> {
    fn call_sites(self) -> Vec<CallSite<'a>> {
        let mut sites: BTreeMap<&str, CallSite> = BTreeMap::new();
        for (file, block) in self.declared("module") {
            let Some(name) = block.labels.first() else { continue };
            let value = |name: &str| Some((file, block.body.value(name)?));
            let earlier = sites.get(name.as_str()).copied();
            if let Some(source) = value("source").or(earlier.map(|site| site.source)) {
                let version = value("version").or(earlier.and_then(|site| site.version));
                sites.insert(name, CallSite { name, source, version });
            }
        }
        sites.into_values().collect()
    }

    /// Its own calls to remote modules.
    pub fn remote_sites(self) -> Vec<CallSite<'a>> {
        let is_remote = |site: &CallSite| !self.outline.calls.contains_key(site.name) && !is_local(&site.call().source);
        self.call_sites().into_iter().filter(is_remote).collect()
    }

    /// Those of the local modules that it calls, too.
    pub fn remote_calls(self) -> BTreeSet<Call> {
        self.tree().into_iter().flat_map(Self::remote_sites).map(|site| site.call()).collect()
    }

    /// Every call, as `terraform init` would list it. Remote modules are not entered.
    pub fn nested_calls(self) -> Vec<NestedCall> {
        let mut calls = Vec::new();
        let mut pending = Vec::from_iter(self.with_source().map(|root| (String::new(), root)));
        while calls.len() < MAX_CALLS
            && let Some((prefix, module)) = pending.pop()
        {
            for site in module.call_sites() {
                let (key, call, callee) = (format!("{prefix}{}", site.name), site.call(), module.callee(site.name));
                let is_cycle = |callee: &Self| callee.tree().iter().any(|called| called.dir == module.dir);
                pending.extend(callee.filter(|callee| !is_cycle(callee)).map(|callee| (format!("{key}."), callee)));
                let dir = module.outline.calls.get(site.name).cloned();
                if dir.is_some() || !is_local(&call.source) {
                    calls.push(NestedCall { key, call, dir });
                }
            }
        }
        calls
    }

    pub fn remote_modules(self) -> Reachable<'a> {
        self.codebase.reached_by(self.remote_calls())
    }

    /// The providers of its own code, and those of remote modules that its lock file holds at a version.
    pub fn tracked_providers(self) -> BTreeSet<Address> {
        let mut providers = self.tree_providers();
        if self.lock().is_some() {
            let remote = self.remote_modules().providers().into_iter();
            providers.extend(remote.filter(|provider| self.locked(provider).is_some()).cloned());
        }
        providers
    }

    pub fn remote_site(self, name: &str) -> Option<CallSite<'a>> {
        self.remote_sites().into_iter().find(|site| site.name == name)
    }
}

/// The remote modules behind some calls, however indirectly.
#[derive(Default)]
pub struct Reachable<'a> {
    pub modules: Vec<&'a RemoteModule>,
    /// Why the others could not be read.
    pub gaps: Vec<&'a Gap>,
}

impl<'a> Reachable<'a> {
    pub fn of(remotes: &'a Remotes, calls: impl IntoIterator<Item = Call>) -> Self {
        let mut seen: BTreeSet<Call> = calls.into_iter().collect();
        let (mut pending, mut reached) = (Vec::from_iter(seen.clone()), Self::default());
        while let Some(call) = pending.pop() {
            match remotes.get(&call) {
                Some(Ok(module)) => {
                    pending.extend(module.remote_calls().filter(|call| seen.insert((*call).clone())).cloned());
                    reached.modules.push(module);
                }
                Some(Err(cause)) => reached.gaps.push(cause),
                None => reached.gaps.push(&NOT_FETCHED),
            }
        }
        reached
    }

    pub fn providers(&self) -> BTreeSet<&'a Address> {
        self.modules.iter().flat_map(|module| module.providers.keys()).collect()
    }

    pub fn constraint(&self, provider: &Address) -> Constraint {
        self.modules.iter().filter_map(|module| module.providers.get(provider)).collect()
    }

    pub fn terraform(&self) -> Constraint {
        self.modules.iter().map(|module| &module.terraform).collect()
    }
}

impl Codebase {
    pub fn reached_by(&self, calls: impl IntoIterator<Item = Call>) -> Reachable<'_> {
        Reachable::of(&self.remotes, calls)
    }

    pub fn remote(&self, call: &Call) -> Option<&RemoteModule> {
        self.remotes.get(call)?.as_deref().ok()
    }

    pub fn add_remotes(&mut self, remotes: Remotes) {
        Arc::make_mut(&mut self.remotes).extend(remotes);
    }
}
