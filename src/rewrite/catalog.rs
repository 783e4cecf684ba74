//! All the packs that are known: those built in, and an operator's own.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

use super::examples::sections;
use super::format::read_pack;
use super::pack::{Pack, Rule, Stage};
use crate::codebase::{Address, join, parent};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// The text of each `.hcl` pack and `.md` example file, by path.
pub type PackFiles = BTreeMap<String, String>;

pub struct Catalog {
    packs: Vec<Pack>,
    digest: String,
}

impl Catalog {
    pub fn built_in_files() -> PackFiles {
        let files = BUILT_IN.dirs().flat_map(Dir::files);
        files
            .map(|file| (file.path().display().to_string(), String::from_utf8_lossy(file.contents()).into_owned()))
            .collect()
    }

    pub fn new(files: &PackFiles) -> Result<Self> {
        let (mut packs, mut ids, mut digest) = (Vec::<Pack>::new(), BTreeSet::new(), Sha256::new());
        for (path, text) in files.iter().filter(|(path, _)| path.ends_with(".hcl")) {
            let mut pack = read_pack(text).with_context(|| format!("rule pack {path}"))?;
            let shared_path = format!("{}.md", path.trim_end_matches(".hcl"));
            let shared = files.get(&shared_path).map(|text| sections(text)).unwrap_or_default();
            for rule in &mut pack.rules {
                ensure!(ids.insert(rule.id.clone()), "rule pack {path}: the rule {} exists already", rule.id);
                let name = &rule.id[pack.provider.name.len() + 1..];
                let own = files
                    .get_key_value(&join(parent(path), &format!("{name}.md")))
                    .map(|(path, text)| (path.clone(), text.clone()));
                rule.examples = own.or_else(|| Some((shared_path.clone(), (*shared.get(name)?).to_owned())));
                rule.guide = rule.guide.take().or_else(|| pack.guide.clone());
            }
            digest.update(text);
            match packs.iter_mut().find(|other| (&other.provider, &other.since) == (&pack.provider, &pack.since)) {
                Some(other) => other.join(pack),
                None => packs.push(pack),
            }
        }
        packs.sort_by(|a, b| (&a.provider, &a.since).cmp(&(&b.provider, &b.since)));
        Ok(Self { packs, digest: hex::encode(digest.finalize()) })
    }

    /// Changes whenever a pack does.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// In version order.
    pub fn packs_for<'a>(&'a self, provider: &Address) -> Vec<&'a Pack> {
        self.packs.iter().filter(|pack| pack.covers(provider)).collect()
    }

    /// In version order for each module.
    pub fn module_packs(&self) -> impl Iterator<Item = &Pack> {
        self.packs.iter().filter(|pack| pack.module.is_some())
    }

    /// The pack for the language itself, unless it is switched off.
    pub fn language(&self) -> Option<&Pack> {
        self.packs.iter().find(|pack| pack.provider.is_builtin())
    }

    pub fn rules(&self) -> impl Iterator<Item = (&Pack, &Rule)> {
        self.packs.iter().flat_map(|pack| pack.rules.iter().map(move |rule| (pack, rule)))
    }

    pub fn rule(&self, id: &str) -> Option<(&Pack, &Rule)> {
        self.rules().find(|(_, rule)| rule.id.eq_ignore_ascii_case(id))
    }

    /// The rules that `name` stands for: one id, or a whole provider's.
    pub fn named(&self, name: &str) -> Result<Vec<(&Pack, &Rule)>> {
        let named = self.rules().filter(|(pack, rule)| {
            rule.id.eq_ignore_ascii_case(name) || (pack.provider.is_called(name) && rule.stage != Stage::Request)
        });
        let named: Vec<(&Pack, &Rule)> = named.collect();
        ensure!(!named.is_empty(), "there is no rule or pack called `{name}`; `regrade rules list` shows them all");
        Ok(named)
    }
}
