//! Reads a pack file. Every mistake is an error that names its line.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use semver::Version;

use super::facts::{Facts, Overlap};
use super::harmless::{Harmless, read_harmless};
use super::index::{Entry, outside};
use super::pack::{Details, NeededFrom, OnManual, Pack, Rule};
use super::program_change::{self, read_program_change};
use super::step::read_steps;
use crate::codebase::{Address, Product, Range, Source, parse_version};
use crate::finding::code;
use crate::hcl::{Block, Document, Expr, Item};
use crate::rewrite::operation::{Effect, Fields, Operation, Stage, read_keeps};
use crate::rewrite::ops::{KEYWORDS, Label};
use crate::rewrite::paths::alternatives;
use crate::rewrite::references::Subject;

const LANGUAGE_KEYS: [&str; 10] = [
    "provider",
    "steps",
    "maps",
    "sources",
    "former_sources",
    "hosts",
    "overlap",
    "terraform_releases",
    "opentofu_releases",
    "required_settings",
];

/// One file. Its rules may be for several releases.
pub struct PackFile {
    /// What the top of the file says. Without a `since` there, it is no pack by itself.
    top: Pack,
    has_since: bool,
    /// Of the rules that name another release.
    others: Vec<Pack>,
    pub harmless: Harmless,
}

pub fn read_pack_file(text: &str) -> Result<PackFile> {
    let document = Document::parse(text)?;
    let mut file = read_top(Fields::top(&document))?;
    for block in document.body.blocks_of("rule") {
        let fields = Fields::top(&document).of(block);
        let (head, details) = read_rule(fields, block, &file.top)?;
        ensure!(file.has_since || head.since.is_some(), fields.missing("since"));
        file.add(head, || details);
    }
    Ok(file)
}

/// As [`read_pack_file`], but each rule is parsed when some code first has its type. The `harmless` blocks are left
/// out, since only a proof needs them.
pub fn read_built_in_file(text: &'static str, index: &[Entry]) -> Result<PackFile> {
    let document = Document::parse(outside(text, index))?;
    let mut file = read_top(Fields::top(&document))?;
    let shared = Arc::new(Pack { guide: file.top.guide.clone(), ..file.top.empty_at(Range::ANY.low) });
    for entry in index.iter().filter(|entry| entry.kind == "rule") {
        let fields = Fields { body: &entry.head(), ..Fields::top(&document) };
        let head = read_head(fields, read_subjects(fields)?, &file.top.provider, Ok(entry.label))?;
        let (text, shared) = (&text[entry.span.clone()], shared.clone());
        let read = move || {
            let document = Document::parse(format!("{text}\n"))?;
            let block = document.body.blocks().next().context("there is no rule")?;
            read_rule(Fields::top(&document).of(block), block, &shared)
        };
        file.add(head, move || read().expect("the tests read every built-in rule").1);
    }
    Ok(file)
}

/// All but the rules.
fn read_top(pack: Fields) -> Result<PackFile> {
    let (module, since) = (Some(pack.names("module")?).filter(|it| !it.is_empty()), pack.version("since")?);
    let (provider, own): (Address, &[&str]) = match &module {
        Some(sources) => {
            for source in sources {
                source
                    .parse::<Source>()
                    .with_context(|| pack.fault("`module` is not the source of a remote module"))?;
            }
            (
                format!("module/{}", pack.required("name")?).parse()?,
                &["module", "name", "moves_to", "stop", "needed_from", "steps"],
            )
        }
        None => match pack.required("provider")?.parse::<Address>()? {
            language if language.is_builtin() => (language, &LANGUAGE_KEYS),
            provider => (provider, &["provider", "also", "first_on", "terraform", "recommended", "steps", "harmless"]),
        },
    };
    pack.allow(&[&["since", "guide", "rule"], own].concat())?;
    let is_about_release = |item: &Item| {
        ["first_on", "terraform", "recommended", "steps", "moves_to", "stop", "needed_from"].contains(&item.name())
    };
    ensure!(since.is_some() || !pack.body.items.iter().any(is_about_release), pack.missing("since"));
    let recommended = pack.body.blocks_of("recommended").next().map(|block| {
        let fields = pack.of(block);
        fields.allow(&["why"])?;
        anyhow::Ok((parse_version(fields.label(block)?)?.0, fields.required("why")?))
    });
    let needed_from = pack.body.blocks_of("needed_from").next().map(|block| {
        let fields = pack.of(block);
        fields.allow(&["provider", "why"])?;
        let (provider, version) = (fields.required("provider")?.parse()?, parse_version(fields.label(block)?)?.0);
        anyhow::Ok(NeededFrom { provider, version, why: fields.required("why")? })
    });
    Ok(PackFile {
        has_since: since.is_some(),
        others: Vec::new(),
        harmless: read_harmless(pack, &provider)?,
        top: Pack {
            guide: pack.text("guide")?,
            terraform: pack.version("terraform")?,
            recommended: recommended.transpose()?,
            steps: read_steps(pack, module.is_some())?,
            also: pack.texts("also")?,
            first_on: pack.version("first_on")?,
            facts: read_facts(pack)?,
            moves_to: pack.text("moves_to")?,
            stop: pack.text("stop")?,
            needed_from: needed_from.transpose()?,
            module,
            ..Pack::empty(provider, since.unwrap_or(Range::ANY.low))
        },
    })
}

impl PackFile {
    fn add(&mut self, head: Head, details: impl FnOnce() -> Details + Send + 'static) {
        let Head { id, stage, since, until, required_from, subjects } = head;
        let rule = Rule { stage, until, required_from, ..Rule::new(id, subjects, details) };
        if let Some(release) = &rule.required_from {
            self.others.push(Pack { rules: vec![rule.required_in(release)], ..self.top.empty_at(release.clone()) });
        }
        match since {
            Some(since) if !self.has_since || since != self.top.since => {
                self.others.push(Pack { rules: vec![rule], ..self.top.empty_at(since) });
            }
            _ => self.top.rules.push(rule),
        }
    }

    /// Several may be for one release.
    pub fn into_parts(mut self) -> (Vec<Pack>, Harmless) {
        if self.has_since {
            self.others.insert(0, self.top);
        }
        (self.others, self.harmless)
    }
}

fn read_facts(pack: Fields) -> Result<Facts> {
    let overlap = |block: &Block| {
        let fields = pack.of(block);
        fields.allow(&["from", "until"])?;
        let [from, until] = ["from", "until"].map(|name| fields.version(name)?.with_context(|| fields.missing(name)));
        Ok((fields.label(block)?.to_owned(), Overlap { from: from?, until: until? }))
    };
    let source = |(kind, host): (String, &Expr)| (kind, pack.document.source(&host.span).to_owned());
    let mut facts = Facts {
        hosts: pack.pairs("hosts")?.into_iter().map(source).collect(),
        maps: pack.texts("maps")?,
        sources: pack.texts("sources")?.iter().map(|source| source.parse()).collect::<Result<_>>()?,
        overlaps: pack.body.blocks_of("overlap").map(overlap).collect::<Result<_>>()?,
        ..Facts::default()
    };
    for (old, new) in pack.literal_pairs("former_sources")? {
        facts.former_sources.insert(old.parse()?, new.parse()?);
    }
    for (key, product) in [("terraform_releases", Product::Terraform), ("opentofu_releases", Product::OpenTofu)] {
        for release in pack.texts(key)? {
            facts.releases.entry(product).or_default().push(parse_version(&release)?.0);
        }
    }
    for (path, value) in pack.literal_pairs("required_settings")? {
        let (backend, name) =
            path.split_once('.').with_context(|| pack.fault("`required_settings` has `backend.setting`"))?;
        facts.required_settings.entry(backend.to_owned()).or_default().push((name.to_owned(), value));
    }
    Ok(facts)
}

/// What tells whether a rule is due. `build.rs` lists the keys that it is read from.
struct Head {
    id: String,
    stage: Stage,
    since: Option<Version>,
    until: Option<Version>,
    required_from: Option<Version>,
    subjects: Vec<Subject>,
}

fn read_head(fields: Fields, subjects: Vec<Subject>, provider: &Address, name: Result<&str>) -> Result<Head> {
    Ok(Head {
        stage: fields.choice("stage", &Stage::ALL.map(|stage| (stage.name(), stage)))?,
        since: fields.version("since")?,
        until: fields.version("until")?,
        required_from: fields.version("required_from")?,
        id: format!("{}/{}", provider.name, name?),
        subjects,
    })
}

fn read_subjects(fields: Fields) -> Result<Vec<Subject>> {
    let mut subjects = if fields.flag("provider_block")? { vec![Subject::Provider] } else { Vec::new() };
    subjects.extend(fields.names("resource")?.into_iter().map(Subject::Resource));
    subjects.extend(fields.names("data")?.into_iter().map(Subject::Data));
    subjects.extend(fields.names("ephemeral")?.into_iter().map(Subject::Ephemeral));
    Ok(subjects)
}

fn read_rule(fields: Fields, block: &Block, pack: &Pack) -> Result<(Head, Details)> {
    let (provider, is_for_module) = (&pack.provider, pack.module.is_some());
    const SETTINGS: [&str; 9] = ["why", "effect", "since", "until", "guide", "stage", "risk", "steps", "differs"];
    const OF_PROVIDERS: [&str; 6] = ["required_from", "adds", "checked_in", "plan_env", "keeps", "on_manual"];
    const SUBJECTS: [&str; 4] = ["provider_block", "resource", "data", "ephemeral"];
    let mut known = if is_for_module {
        [&SETTINGS[..], &["inside", "otherwise", "when"]].concat()
    } else {
        [&SETTINGS[..], &OF_PROVIDERS, &SUBJECTS].concat()
    };
    let keywords = KEYWORDS.iter().filter(|it| if is_for_module { it.on_calls } else { it.on_resources });
    known.extend(keywords.clone().map(|keyword| keyword.name));
    if provider.is_builtin() {
        known.extend(program_change::KEYS);
    }
    fields.allow(&known)?;
    let subjects = read_subjects(fields)?;
    // The rules for the language itself are written in Rust.
    if subjects.is_empty() && !provider.is_builtin() && !is_for_module {
        bail!(fields.fault("a rule needs `resource`, `data`, `ephemeral` or `provider_block`"));
    }
    let keeps = block.body.blocks_of("keeps").map(|block| read_keeps(fields.of(block), block));
    let keeps = keeps.flatten_ok().collect::<Result<_>>()?;
    let mut operations = Vec::new();
    for block in block.body.blocks().filter(|block| block.kind != "keeps") {
        operations.extend(read_operations(fields.of(block), block)?);
    }
    if let Some(fault) = operations.iter().find_map(|operation| operation.fault_with(&subjects)) {
        bail!(fields.fault(fault));
    }
    if operations.is_empty() && !provider.is_builtin() && !fields.body.has("differs") && !fields.body.has("adds") {
        let names = keywords.map(|keyword| keyword.name).join(", ");
        bail!(fields.fault(&format!("a rule needs one of {names}")));
    }
    let variables = fields.texts("plan_env")?;
    let variables =
        variables.iter().map(|text| text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())));
    let reactions =
        [("carry_on", OnManual::CarryOn), ("edit_nothing", OnManual::EditNothing), ("hold_back", OnManual::HoldBack)];
    let head = read_head(fields, subjects, provider, fields.label(block))?;
    if let Some(release) = &head.required_from {
        ensure!(head.stage == Stage::Cleanup, fields.fault("`required_from` is for a rule of the stage `cleanup`"));
        let is_later = release > head.since.as_ref().unwrap_or(&pack.since);
        ensure!(is_later, fields.fault("`required_from` must be later than `since`"));
    }
    let effect = fields.choice("effect", &Effect::ALL.map(|effect| (effect.name(), effect)))?;
    let details = Details {
        effect: fields.body.value("effect").and(Some(effect)),
        adds: fields.paths("adds")?,
        guide: fields.text("guide")?.or_else(|| pack.guide.clone()),
        checked_in: fields.version("checked_in")?,
        risk: fields.text("risk")?,
        steps: fields.texts("steps")?,
        plan_env: variables.collect::<Option<_>>().with_context(|| fields.fault("`plan_env` lists `NAME=value`"))?,
        otherwise: fields.text("otherwise")?,
        when: fields.formula("when"),
        inside: fields.paths("inside")?,
        differs: fields.paths("differs")?,
        keeps,
        on_manual: fields.choice("on_manual", &reactions)?,
        why: fields.required("why")?,
        redirected: operations.iter().filter_map(|it| it.properties().redirected_route.cloned()).collect(),
        operations,
        program_change: if provider.is_builtin() { read_program_change(fields)? } else { None },
    };
    Ok((head, details))
}

/// One for each path that the block's label stands for.
fn read_operations(fields: Fields, block: &Block) -> Result<Vec<Box<dyn Operation>>> {
    let Some(keyword) = KEYWORDS.iter().find(|keyword| keyword.name == block.kind) else {
        fields.label(block)?;
        bail!(fields.fault(&format!("{} is a setting, not a block", code(&block.kind))));
    };
    match (keyword.label, block.labels.is_empty()) {
        (Label::None | Label::Optional, true) => Ok(vec![(keyword.parse)(fields, "")?]),
        (Label::None, false) => bail!(fields.fault(&format!("`{}` takes no label", block.kind))),
        (Label::Optional | Label::Required, _) => {
            alternatives(fields.label(block)?).iter().map(|label| (keyword.parse)(fields, label)).collect()
        }
    }
}
