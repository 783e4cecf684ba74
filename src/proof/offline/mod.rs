//! Reads `offline.hcl`: what each provider needs in order to plan with no account.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use globset::{GlobBuilder, GlobMatcher};
use semver::Version;

use crate::codebase::{Address, parse_version};
use crate::hcl::{Block, Document, Expr};
use crate::proof::request::Versions;

/// Invented lists get as many elements as a region has zones, since code often indexes them so.
pub const LIST_LENGTH: usize = 3;
/// Nothing can listen here, so as a proxy it fails a request at once. Providers would retry a name that does not resolve.
const NOWHERE: &str = "http://127.0.0.1:0";
const AZURE_GROUP: &str =
    "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/example/providers/Microsoft";

pub struct Offline {
    document: Document,
    values: Vec<(GlobMatcher, String)>,
    /// For each of `values`, the subjects and names that were given it so far.
    receivers: RefCell<BTreeMap<usize, Vec<String>>>,
}

/// What to change in a block.
pub struct Substitute<'a> {
    block: &'a Block,
    /// The lines to add.
    pub lines: &'a str,
}

impl Offline {
    pub fn read() -> Result<Self> {
        let document = Document::parse(include_str!("offline.hcl"))?;
        let values = pairs(document.body.value("values")).map(|(pattern, value)| {
            Ok((GlobBuilder::new(pattern).empty_alternates(true).build()?.compile_matcher(), value.to_owned()))
        });
        let values = values.collect::<Result<_>>().context("a pattern in offline.hcl")?;
        Ok(Self { document, values, receivers: RefCell::default() })
    }

    pub fn environment(&self) -> BTreeMap<String, String> {
        let pairs = pairs(self.document.body.value("environment"));
        pairs.map(|(name, value)| (name.to_owned(), value.replace("STAND_IN", NOWHERE))).collect()
    }

    /// What one release of a provider needs besides.
    pub fn environment_of(&self, provider: &Address, version: &Version) -> BTreeMap<String, String> {
        let mut environment = BTreeMap::new();
        for block in self.document.body.blocks_of("environment_before") {
            if let [name, end] = &block.labels[..]
                && *name == provider.name
                && Version::parse(end).is_ok_and(|end| *version < end)
            {
                for setting in block.body.attributes() {
                    environment.insert(setting.name.clone(), setting.value.as_text().unwrap_or_default().to_owned());
                }
            }
        }
        environment
    }

    pub fn is_local_data(&self, kind: &str) -> bool {
        texts(self.document.body.value("local_data")).any(|local| local == kind)
    }

    /// `kind` is `provider` or `resource`.
    pub fn substitute(&self, kind: &str, name: &str) -> Option<Substitute<'_>> {
        let block = self.document.body.blocks().find(|block| block.kind == kind && block.labels == [name])?;
        let set = block.body.blocks_of("set").next();
        let lines = set.map_or("", |set| self.document.source(&(set.braces.start + 1..set.braces.end - 1)));
        Some(Substitute { block, lines })
    }

    /// The output whose value `output` repeats, and what stands in front of that value on these releases. `root` is
    /// `data` for a data source.
    pub fn same_value(&self, root: &str, kind: &str, output: &str, releases: &Versions) -> Option<(&str, &str)> {
        let is_about = |name: &str| {
            let name = if root == "data" { name.strip_prefix("data.") } else { Some(name) };
            name.and_then(|name| name.split_once('.')) == Some((kind, output))
        };
        let mut entries = self.document.body.blocks_of("same_value").map(|block| &block.body);
        let entry = entries.find(|entry| texts(entry.value("of")).any(is_about))?;
        let provider = kind.split('_').next()?;
        let (_, release) = releases.iter().find(|(address, _)| address.name == provider)?;
        let since = entry.text("since").and_then(|since| parse_version(since).ok());
        let prefix = entry.text("prefix").filter(|_| since.is_some_and(|(since, _)| since <= *release));
        Some((entry.text("as")?, prefix.unwrap_or_default()))
    }

    /// By their paths from the root module.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self.document.body.blocks_of("file");
        files.filter_map(|file| Some((file.label(0)?, file.body.text("text")?)))
    }

    /// Whether an error comes only of planning from empty state, with no account.
    pub fn needs_account(&self, error: &str) -> bool {
        let error = error.to_lowercase();
        texts(self.document.body.value("errors_without_account")).any(|sign| error.contains(sign))
    }

    /// Lower for a name that says more about its value. `owner` is the type of what it belongs to.
    pub fn rank_of(&self, owner: &str, name: &str) -> usize {
        let name = format!("{owner}.{name}").to_lowercase();
        let spellings = [name.as_str(), name.trim_end_matches('s')];
        let fits = |(pattern, _): &(GlobMatcher, String)| spellings.iter().any(|name| pattern.is_match(name));
        self.values.iter().position(fits).unwrap_or(self.values.len())
    }

    pub fn pattern_for(&self, owner: &str, name: &str) -> &str {
        self.pattern_at(self.rank_of(owner, name))
    }

    fn pattern_at(&self, rank: usize) -> &str {
        self.values.get(rank).map_or("", |(_, pattern)| pattern)
    }

    /// A string that no other `number` gives, nor [`Self::text_for`]. Nothing for a pattern that cannot hold a number.
    pub fn unique_text(pattern: &str, number: usize) -> Option<String> {
        let text = pattern.replace('~', AZURE_GROUP).replace("##", &format!("{:x}", 0xa0 + number));
        pattern.contains('#').then(|| text.replace('#', &(100 + number).to_string()))
    }

    /// A plausible string for `name`. It is another for each subject, name and position.
    pub fn text_for(&self, owner: &str, subject: &str, name: &str, position: usize) -> String {
        let (rank, receiver) = (self.rank_of(owner, name), format!("{subject} {name}"));
        let mut receivers = self.receivers.borrow_mut();
        let receivers = receivers.entry(rank).or_default();
        let earlier = receivers.iter().position(|other| *other == receiver).unwrap_or(receivers.len());
        if earlier == receivers.len() {
            receivers.push(receiver);
        }
        let serial = (earlier * LIST_LENGTH + position) % 99;
        let text = self.pattern_at(rank).replace('~', AZURE_GROUP);
        let text = text.replace("##", &format!("{:02}", serial + 1)).replace('#', &(serial + 1).to_string());
        text.replace('^', ["a", "b", "c", "d", "e", "f"][serial % 6])
    }
}

impl Substitute<'_> {
    /// False for a release before its `since`.
    pub fn suits(&self, release: &Version) -> bool {
        self.block.body.text("since").and_then(|since| Version::parse(since).ok()).is_none_or(|since| since <= *release)
    }

    /// Whether the provider still gives its defaults after it has failed to reach its service.
    pub fn plans_unconfigured(&self) -> bool {
        self.block.body.has("plans_unconfigured")
    }

    pub fn removes(&self, name: &str) -> bool {
        let lists = |list: &str| texts(self.block.body.value(list)).any(|listed| listed == name);
        match self.block.kind.as_str() {
            "provider" => !["alias", "version"].contains(&name) && !lists("keep"),
            _ => lists("drop"),
        }
    }
}

/// A script that stands in for `az`. The provider reads its identity from the token, and checks no signature.
pub fn azure_cli() -> String {
    let id = "11111111-1111-1111-1111-111111111111";
    let claims = serde_json::json!({ "oid": id, "tid": id, "appid": id }).to_string();
    include_str!("az.sh").replace("TOKEN", &format!("e30.{}.e30", BASE64_URL_SAFE_NO_PAD.encode(claims)))
}

fn texts(list: Option<&Expr>) -> impl Iterator<Item = &str> {
    list.and_then(Expr::as_list).unwrap_or_default().iter().filter_map(Expr::as_text)
}

fn pairs(object: Option<&Expr>) -> impl Iterator<Item = (&str, &str)> {
    let members = object.and_then(Expr::as_object).unwrap_or_default();
    members.iter().filter_map(|(key, value)| key.as_text().zip(value.as_text()))
}
