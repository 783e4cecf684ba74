//! Names a dependency, and the releases of it that people have ruled out. That also binds what an upgrade takes along.

use std::sync::Arc;
use std::time::Duration;

use semver::Version;

use crate::codebase::{Address, Call, Series, Source};
use crate::rewrite::{Catalog, Pack};

#[derive(Clone)]
pub enum Dependency {
    /// By its type or its source address.
    Provider(String),
    /// By its source, its short name or the name of its packs.
    Module(String),
}

type Allows = Arc<dyn Fn(&Version) -> bool + Send + Sync>;

#[derive(Clone, Default)]
pub struct Restrictions {
    by_dependency: Vec<(Dependency, Allows)>,
    /// No module leaves its major, and none takes a provider to another.
    pub keeps_majors: bool,
    /// Providers that no upgrade starts from.
    pub skipped_providers: Vec<String>,
    /// These two count where regrade chooses a provider's release itself. With the first, it moves only for a new major.
    pub keeps_minors: bool,
    pub min_release_age: Duration,
}

impl Restrictions {
    pub fn add(&mut self, dependency: Dependency, allows: impl Fn(&Version) -> bool + Send + Sync + 'static) {
        self.by_dependency.push((dependency, Arc::new(allows)));
    }

    pub fn skips(&self, provider: &Address) -> bool {
        self.skipped_providers.iter().any(|name| provider.is_called(name))
    }

    pub fn allows_provider(&self, provider: &Address, release: &Version) -> bool {
        self.by_dependency.iter().all(|(dependency, allows)| match dependency {
            Dependency::Provider(name) => !provider.is_called(name) || allows(release),
            Dependency::Module(_) => true,
        })
    }

    pub fn allows_module(&self, call: &Call, from: &Version, to: &Version, catalog: &Catalog) -> bool {
        if self.keeps_majors && Series::of(from) != Series::of(to) {
            return false;
        }
        self.by_dependency.iter().all(|(dependency, allows)| match dependency {
            Dependency::Module(name) => allows(to) || !is_called(call, name, catalog),
            Dependency::Provider(_) => true,
        })
    }
}

/// `name` may also be that of a pack.
pub fn is_called(call: &Call, name: &str, catalog: &Catalog) -> bool {
    let Ok(source) = call.source.parse::<Source>() else { return call.source == name.trim() };
    let is_its_pack = |pack: &Pack| pack.provider.name.eq_ignore_ascii_case(name.trim()) && pack.is_for_module(&source);
    source.is_called(name) || catalog.module_packs().any(is_its_pack)
}
