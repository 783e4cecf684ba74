//! Links to the notes of the releases that an upgrade crosses. An address that would be a guess is left out.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use semver::Version;
use url::Url;

use super::{Move, RemoteCall, Upgrade, Upgrader};
use crate::codebase::{OPENTOFU_REGISTRY, Package, Product, Series, Source, TERRAFORM_REGISTRY, is_word, tagged};
use crate::registry::Provenance;

/// More would not fit on a line. The list of all releases is linked for the others.
const MAX_RELEASES: usize = 4;
const IN_TAG: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// By the name of a provider or a module's package, and the release that it moves to.
pub type ReleaseNotes = BTreeMap<(String, Version), Vec<Link>>;

pub struct Link {
    pub text: String,
    pub url: String,
}

/// A repository on a host whose pages are known.
struct Site {
    url: String,
    is_gitlab: bool,
}

impl Upgrader {
    pub async fn release_notes(&self, upgrade: &Upgrade) -> ReleaseNotes {
        let (host, mut notes) = (self.public_registry(&upgrade.before), ReleaseNotes::new());
        for moved in &upgrade.moves {
            let links = self.provider_notes(moved, host).await.unwrap_or_default();
            notes.insert((moved.provider.to_string(), moved.to.clone()), links);
        }
        // Of several calls to one module, the one that comes furthest crosses the most.
        for (call, to) in upgrade.moved_calls().into_iter().sorted_by_key(|(call, _)| call.module.version.clone()) {
            let Some(key) = call.site.call().package_name().map(|name| (name, to.clone())) else { continue };
            if let std::collections::btree_map::Entry::Vacant(entry) = notes.entry(key) {
                entry.insert(self.module_notes(call, &to, host).await.unwrap_or_default());
            }
        }
        notes
    }

    async fn provider_notes(&self, moved: &Move, host: &str) -> Option<Vec<Link>> {
        let (provider, from) = (&moved.provider, moved.modules.values().flatten().min());
        if let Some(product) = Product::of(provider) {
            let site = Site::of(&format!("https://github.com/{provider}"))?;
            let releases = self.program_releases(product).await.unwrap_or_default();
            let (chosen, _) = choose(releases.into_iter(), from, &moved.to);
            let links = chosen.iter().map(|release| site.release(release, &format!("v{release}")));
            return Some(links.chain([site.all_releases()]).collect());
        }
        let address = provider.on(host);
        let releases = self.registry.releases(&address).await.unwrap_or_default();
        let mut known = releases.versions;
        if !releases.is_complete && from.is_some_and(|from| Series::of(from) < Series::of(&moved.to)) {
            // A mirror holds a few releases by chance, and seldom the first of a major, whose notes matter most.
            known.extend(self.catalog.packs_for(provider).into_iter().map(|pack| pack.since.clone()));
            known.retain(|release| Series::of(release).0 == *release);
        }
        let (chosen, has_others) = choose(known.into_iter(), from, &moved.to);
        // The public registries take a provider only from this repository, and from such tags. A mirror may hold
        // anybody's private provider under a public name, but hardly under HashiCorp's.
        let is_public = provider.host.is_none() && (releases.is_complete || provider.namespace == "hashicorp");
        let usual = format!("https://github.com/{}/terraform-provider-{}", provider.namespace, provider.name);
        let mut found = Vec::new();
        for release in chosen {
            let provenance = match self.registry.provider_provenance(&address, &release).await {
                Some(named) if named.source.is_some() => named,
                _ if is_public => Provenance { source: Some(usual.clone()), tag: Some(format!("v{release}")) },
                _ => return None,
            };
            found.push((release, provenance));
        }
        links(found, has_others || !releases.is_complete)
    }

    async fn module_notes(&self, call: RemoteCall<'_>, to: &Version, public_host: &str) -> Option<Vec<Link>> {
        let (host, path) = match call.site.call().source.parse::<Source>().ok()?.package {
            Package::Registry { host, path } => (host.unwrap_or(public_host.to_owned()), path),
            Package::Git { url, reference } => {
                let site = Site::of(&format!("https://{}{}", url.host_str()?, url.path()))?;
                // A call moves only among the tags that start as its own does.
                let old = reference?;
                let new = format!("{}{to}", tagged(&old)?.0);
                return Some(vec![site.release(to, &new), site.all_releases(), site.comparison(&old, &new)]);
            }
            Package::Archive(_) => return None,
        };
        let releases = self.registry.module_releases(&host, &path).await.ok()?;
        let (chosen, has_others) = choose(releases.keys().cloned(), call.module.version.as_ref(), to);
        // The public registries take a module only from this repository. Its tags may or may not start with `v`.
        let (owner, name, system) = path.split('/').collect_tuple()?;
        let is_public = [TERRAFORM_REGISTRY, OPENTOFU_REGISTRY].contains(&host.as_str());
        let usual = is_public.then(|| format!("https://github.com/{owner}/terraform-{system}-{name}"));
        let mut found = Vec::new();
        for release in chosen {
            let named = self.registry.module_provenance(&host, &path, releases.get(&release)?).await;
            let named = named.filter(|named| named.source.is_some());
            found.push((release, named.unwrap_or(Provenance { source: usual.clone(), tag: None })));
        }
        links(found, has_others)
    }
}

/// The releases that get a link, and whether others are crossed. Of many, they are the target and each new major.
fn choose(known: impl Iterator<Item = Version>, from: Option<&Version>, to: &Version) -> (Vec<Version>, bool) {
    let Some(from) = from else { return (vec![to.clone()], true) };
    let crossed = known.filter(|release| release > from && release < to && release.pre.is_empty());
    let crossed: BTreeSet<Version> = crossed.chain([to.clone()]).collect();
    let is_chosen = |it: &&Version| crossed.len() <= MAX_RELEASES || *it == to || Series::of(it).0 == **it;
    let chosen = crossed.iter().filter(is_chosen).tail(MAX_RELEASES).cloned().collect_vec();
    let has_others = chosen.len() < crossed.len();
    (chosen, has_others)
}

fn links(releases: Vec<(Version, Provenance)>, has_others: bool) -> Option<Vec<Link>> {
    let site_of = |provenance: &Provenance| Site::of(provenance.source.as_ref()?);
    let link = |(release, provenance): &(Version, Provenance)| {
        Some(site_of(provenance)?.release(release, provenance.tag.as_ref().filter(|tag| !tag.is_empty())?))
    };
    let mut links = releases.iter().filter_map(link).collect_vec();
    if has_others || links.len() < releases.len() {
        links.extend(site_of(&releases.last()?.1).map(|site| site.all_releases()));
    }
    Some(links)
}

impl Site {
    fn of(address: &str) -> Option<Self> {
        let url = Url::parse(address).ok()?;
        let (host, path) = (url.host_str()?, url.path().trim_matches('/').trim_end_matches(".git"));
        let depth = path.split('/').count();
        let is_known = (host == "github.com" && depth == 2) || (host == "gitlab.com" && depth >= 2);
        let is_plain = path.split(['/', '.']).all(|part| part.is_empty() || is_word(part));
        (is_known && is_plain).then(|| Self { url: format!("https://{host}/{path}"), is_gitlab: host == "gitlab.com" })
    }

    /// Both hosts show these pages for a tag that has no release, too.
    fn release(&self, release: &Version, tag: &str) -> Link {
        self.link(
            &release.to_string(),
            &format!("{}/{}", if self.is_gitlab { "tags" } else { "releases/tag" }, escaped(tag)),
        )
    }

    fn all_releases(&self) -> Link {
        self.link("all releases", "releases")
    }

    fn comparison(&self, old: &str, new: &str) -> Link {
        self.link("commits", &format!("compare/{}...{}", escaped(old), escaped(new)))
    }

    fn link(&self, text: &str, page: &str) -> Link {
        Link { text: text.to_owned(), url: format!("{}/{}{page}", self.url, if self.is_gitlab { "-/" } else { "" }) }
    }
}

fn escaped(tag: &str) -> String {
    utf8_percent_encode(tag, IN_TAG).to_string()
}
