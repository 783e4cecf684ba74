//! All the packs that are known: those built in, and an operator's own.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use semver::Version;
use sha2::{Digest, Sha256};

use super::examples::sections;
use super::format::{read_built_in_file, read_pack_file};
use super::harmless::Harmless;
use super::index::index_of;
use super::pack::{Later, Pack, Rule, is_for};
use crate::codebase::{Address, Series, Source, join, parent};
use crate::rewrite::defaults::Decision;
use crate::rewrite::operation::Stage;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// The text of each `.hcl` pack and `.md` example file, by path. Only the built-in ones are borrowed.
pub type PackFiles = BTreeMap<String, Cow<'static, str>>;

pub struct Catalog {
    /// By the name that their rules' ids start with.
    groups: BTreeMap<String, Group>,
    /// From the operator's own files.
    harmless: Vec<Harmless>,
    files: PackFiles,
    digest: OnceLock<String>,
}

/// The packs of one name. Built-in ones are large, and most repositories need few of them, so they are read
/// when first asked for.
#[derive(Default)]
struct Group {
    files: PackFiles,
    /// The majors whose built-in packs are switched off.
    skipped: Vec<Series>,
    packs: OnceLock<Vec<Pack>>,
    harmless: OnceLock<Vec<Harmless>>,
    /// By its id in lower case, the position of each rule's pack, and its own in that.
    positions: OnceLock<HashMap<String, (usize, usize)>>,
}

impl Catalog {
    pub fn built_in_files() -> PackFiles {
        let files = BUILT_IN.dirs().flat_map(Dir::files);
        files.map(|file| (file.path().display().to_string(), file.contents_utf8().unwrap_or_default().into())).collect()
    }

    pub fn new(files: &PackFiles) -> Result<Self> {
        Self::without(files, &[])
    }

    /// Leaves out the built-in packs for each of these majors, with those for its minor releases.
    pub fn without(files: &PackFiles, skipped: &[(String, Series)]) -> Result<Self> {
        let (mut groups, mut own): (BTreeMap<String, Group>, PackFiles) = Default::default();
        for (path, text) in files {
            let is_built_in = matches!(text, Cow::Borrowed(_));
            let holder =
                if is_built_in { &mut groups.entry(parent(path).to_owned()).or_default().files } else { &mut own };
            holder.insert(path.clone(), text.clone());
        }
        for (name, series) in skipped {
            let missing = || format!("there is no built-in pack called `{name}@{series}`");
            let group = groups.get_mut(name).with_context(missing)?;
            ensure!(read_all(&group.files)?.0.iter().any(|(_, pack)| Series::of(&pack.since) == *series), missing());
            group.skipped.push(series.clone());
        }
        let (packs, harmless) = read_all(&own)?;
        let by_name = packs.into_iter().into_group_map_by(|(_, pack)| pack.provider.name.clone());
        for (name, packs) in BTreeMap::from_iter(by_name) {
            let group = groups.entry(name).or_default();
            group.packs = joined(group.read()?.into_iter().chain(packs))?.into();
        }
        Ok(Self { groups, harmless, files: files.clone(), digest: OnceLock::new() })
    }

    /// Changes whenever a pack does.
    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| {
            let packs = self.files.iter().filter(|(path, _)| path.ends_with(".hcl"));
            hex::encode(packs.fold(Sha256::new(), |digest, (_, text)| digest.chain_update(&**text)).finalize())
        })
    }

    /// In version order.
    pub fn packs_for(&self, provider: &Address) -> Vec<&Pack> {
        // A built-in pack's companions are named after it.
        let groups =
            self.groups.iter().filter(|(name, group)| provider.name.starts_with(*name) || group.packs.get().is_some());
        groups.flat_map(|(_, group)| group.packs()).filter(|pack| pack.covers(provider)).collect()
    }

    /// For an upgrade between these releases. A rule decides only where the upgrade crosses its release.
    pub fn decisions(&self, provider: &Address, from: Option<&Version>, to: Option<&Version>) -> Vec<Decision> {
        let mut decisions = Vec::new();
        for pack in self.packs_for(provider) {
            if from.is_none_or(|from| *from < pack.since) && to.is_none_or(|to| pack.since <= *to) {
                for rule in pack.rules.iter().filter(|rule| matches!(rule.stage, Stage::Required | Stage::First)) {
                    decisions.extend(rule.decisions(from, to));
                }
            }
        }
        // Those that `harmless` blocks list hold whatever their release.
        let groups = self.groups.iter().filter(|(name, _)| provider.name.starts_with(*name));
        let files = groups.flat_map(|(_, group)| group.harmless()).chain(&self.harmless);
        let files = files.filter(|file| is_for(&file.provider, &file.also, provider));
        decisions.extend(files.flat_map(|file| file.decisions.clone()));
        decisions
    }

    /// The operator's own, in version order for each module.
    pub fn own_module_packs(&self) -> impl Iterator<Item = &Pack> {
        let groups = self.groups.values().filter(|group| group.files.is_empty());
        groups.flat_map(Group::packs).filter(|pack| pack.module.is_some())
    }

    /// Every pack for a module. A built-in one is named for the module's repository, which starts with `terraform-`.
    pub fn module_packs(&self) -> impl Iterator<Item = &Pack> {
        let groups =
            self.groups.iter().filter(|(name, group)| group.files.is_empty() || name.starts_with("terraform-"));
        groups.flat_map(|(_, group)| group.packs()).filter(|pack| pack.module.is_some())
    }

    /// Those that a call to `source` crosses after `from` and up to `to`, in order. They follow the module from one
    /// folder to another.
    pub fn crossed_module_packs(&self, source: &str, from: &Version, to: &Version) -> Vec<&Pack> {
        let Ok(mut source) = source.parse::<Source>() else { return Vec::new() };
        let crossed = self.module_packs().filter(|pack| *from < pack.since && pack.since <= *to);
        let mut packs = Vec::new();
        for (_, release) in &crossed.sorted_by_key(|pack| &pack.since).chunk_by(|pack| &pack.since) {
            let own: Vec<&Pack> = release.filter(|pack| pack.is_for_module(&source)).collect();
            source.subdir = own.iter().find_map(|pack| pack.moves_to.clone()).unwrap_or(source.subdir);
            packs.extend(own);
        }
        packs
    }

    /// The pack for the language itself, unless it is switched off.
    pub fn language(&self) -> Option<&Pack> {
        self.groups.get("terraform")?.packs().iter().find(|pack| pack.provider.is_builtin())
    }

    /// The source address that the provider has today.
    pub fn current_source<'a>(&'a self, provider: &'a Address) -> &'a Address {
        self.language().and_then(|pack| pack.facts.former_sources.get(provider)).unwrap_or(provider)
    }

    /// This reads every pack.
    pub fn rules(&self) -> impl Iterator<Item = (&Pack, &Rule)> {
        self.groups.values().flat_map(Group::rules)
    }

    /// The rules whose ids start with one of the names in `text`, which is an id, a pack's name or a source address.
    pub fn rules_near(&self, text: &str) -> impl Iterator<Item = (&Pack, &Rule)> {
        let names: BTreeSet<String> = text.split('/').map(str::to_lowercase).collect();
        names.into_iter().filter_map(|name| self.groups.get(&name)).flat_map(Group::rules)
    }

    pub fn rule(&self, id: &str) -> Option<(&Pack, &Rule)> {
        let id = id.to_ascii_lowercase();
        let group = self.groups.get(id.split('/').next()?)?;
        let (pack, rule) = *group.positions().get(&id)?;
        Some((&group.packs()[pack], &group.packs()[pack].rules[rule]))
    }

    /// The rules that `name` stands for: one id, or a whole provider's.
    pub fn named(&self, name: &str) -> Result<Vec<(&Pack, &Rule)>> {
        let named = self.rules_near(name).filter(|(pack, rule)| {
            rule.id.eq_ignore_ascii_case(name) || (pack.provider.is_called(name) && rule.stage != Stage::Request)
        });
        let named: Vec<(&Pack, &Rule)> = named.collect();
        ensure!(!named.is_empty(), "there is no rule or pack called `{name}`; `regrade rules list` shows them all");
        Ok(named)
    }
}

impl Group {
    fn read(&self) -> Result<Vec<FromFile<'_>>> {
        let mut packs = read_all(&self.files)?.0;
        packs.retain(|(_, pack)| !self.skipped.contains(&Series::of(&pack.since)));
        Ok(packs)
    }

    fn packs(&self) -> &[Pack] {
        let read = || joined(self.read()?);
        self.packs.get_or_init(|| read().expect("the tests read every built-in pack"))
    }

    fn harmless(&self) -> &[Harmless] {
        self.harmless.get_or_init(|| {
            let has_some =
                |path: &str| index_of(path).is_some_and(|index| index.iter().any(|it| it.kind == "harmless"));
            let texts = self.files.iter().filter(|(path, _)| has_some(path));
            texts.map(|(_, text)| read_pack_file(text).expect("the tests read every built-in pack").harmless).collect()
        })
    }

    fn positions(&self) -> &HashMap<String, (usize, usize)> {
        self.positions.get_or_init(|| {
            let mut positions = HashMap::new();
            for (at, pack) in self.packs().iter().enumerate() {
                for (index, rule) in pack.rules.iter().enumerate() {
                    positions.entry(rule.id.to_ascii_lowercase()).or_insert((at, index));
                }
            }
            positions
        })
    }

    fn rules(&self) -> impl Iterator<Item = (&Pack, &Rule)> {
        let all = self.packs().iter().flat_map(|pack| pack.rules.iter().map(move |rule| (pack, rule)));
        all.filter(|(_, rule)| !rule.is_repeated())
    }
}

/// A pack, with its file's path.
type FromFile<'a> = (&'a str, Pack);

/// The rules get their examples too.
fn read_all(files: &PackFiles) -> Result<(Vec<FromFile<'_>>, Vec<Harmless>)> {
    let (mut all_packs, mut all_harmless) = (Vec::new(), Vec::new());
    for (path, text) in files.iter().filter(|(path, _)| path.ends_with(".hcl")) {
        let file = match (text, index_of(path)) {
            (Cow::Borrowed(text), Some(index)) => read_built_in_file(text, index),
            _ => read_pack_file(text),
        };
        let (mut packs, harmless) = file.with_context(|| format!("rule pack {path}"))?.into_parts();
        let shared_path = format!("{}.md", path.trim_end_matches(".hcl"));
        let markdown = files.get(&shared_path).cloned().unwrap_or_default();
        let shared = Arc::new(LazyLock::new(move || -> BTreeMap<String, (String, String)> {
            let found = |(name, text): (&str, &str)| (name.to_owned(), (shared_path.clone(), text.to_owned()));
            sections(&markdown).into_iter().map(found).collect()
        }));
        for rule in packs.iter_mut().flat_map(|pack| &mut pack.rules) {
            let name = rule.id[harmless.provider.name.len() + 1..].to_owned();
            let own_path = join(parent(path), &format!("{name}.md"));
            let (shared, own) = (shared.clone(), files.get(&own_path).cloned());
            let find = move || shared.get(&name).cloned().or(own.map(|text| (own_path, text.into_owned())));
            rule.examples = Later::new(Box::new(find));
        }
        all_packs.extend(packs.into_iter().map(|pack| (path.as_str(), pack)));
        all_harmless.push(harmless);
    }
    Ok((all_packs, all_harmless))
}

/// One pack for each release, in version order.
fn joined<'a>(files: impl IntoIterator<Item = FromFile<'a>>) -> Result<Vec<Pack>> {
    let (mut packs, mut ids): (Vec<Pack>, BTreeSet<String>) = Default::default();
    for (path, pack) in files {
        for rule in pack.rules.iter().filter(|rule| !rule.is_repeated()) {
            ensure!(ids.insert(rule.id.clone()), "rule pack {path}: the rule {} exists already", rule.id);
        }
        let is_same = |it: &Pack| (&it.provider, &it.module, &it.since) == (&pack.provider, &pack.module, &pack.since);
        match packs.iter_mut().find(|other| is_same(other)) {
            Some(other) => other.join(pack),
            None => packs.push(pack),
        }
    }
    packs.sort_by(|a, b| (&a.provider, &a.since).cmp(&(&b.provider, &b.since)));
    Ok(packs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pack_is_the_same_when_read_through_the_index() {
        let described = |(packs, _): (Vec<Pack>, Harmless)| {
            assert!(packs.iter().flat_map(|pack| &pack.rules).all(|rule| !rule.why.is_empty()));
            format!("{packs:?}")
        };
        let packs: Vec<_> = Catalog::built_in_files().into_iter().filter(|(path, _)| path.ends_with(".hcl")).collect();
        assert!(packs.len() > 100);
        for (path, text) in packs {
            let Cow::Borrowed(text) = text else { panic!("{path} was copied") };
            let lazy = read_built_in_file(text, index_of(&path).unwrap()).unwrap().into_parts();
            assert!(described(lazy) == described(read_pack_file(text).unwrap().into_parts()), "{path}");
        }
    }
}
