//! Reads a pack file. Every mistake is an error that names its line.

use anyhow::{Context, Result, ensure};
use semver::Version;

use super::fields::Fields;
use super::keeps::read_keeps;
use super::language::{Facts, Overlap};
use super::operations::{OPERATIONS, operations};
use super::pack::{Details, OnManual, Operation, Pack, Rule, Stage, Subject};
use super::retype::Keeping;
use crate::codebase::{Address, Source, parse_version};
use crate::hcl::{Block, Document};

pub fn read_pack(text: &str) -> Result<Pack> {
    let document = Document::parse(text)?;
    let pack = Fields { document: &document, body: &document.body, offset: 0 };
    let module = pack.text("module")?;
    let (provider, own): (Address, &[&str]) = match &module {
        Some(source) => {
            source.parse::<Source>().with_context(|| pack.fault("`module` is not the source of a remote module"))?;
            (format!("module/{}", pack.required("name")?).parse()?, &["module", "name"])
        }
        None => match pack.required("provider")?.parse::<Address>()? {
            language if language.is_builtin() => (language, &["provider", "steps", "maps", "sources", "overlap"]),
            provider => (provider, &["provider", "also", "first_on", "terraform", "recommended", "steps"]),
        },
    };
    pack.allow(&[&["since", "guide", "rule"], own].concat())?;
    let recommended = document.body.blocks_of("recommended").next().map(|block| {
        let fields = pack.of(block);
        fields.allow(&["why"])?;
        anyhow::Ok((parse_version(fields.label(block)?)?.0, fields.required("why")?))
    });
    Ok(Pack {
        since: pack.version("since")?.with_context(|| pack.missing("since"))?,
        guide: pack.text("guide")?,
        terraform: pack.version("terraform")?,
        recommended: recommended.transpose()?,
        steps: pack.texts("steps")?,
        also: pack.texts("also")?,
        first_on: pack.version("first_on")?,
        facts: facts(pack)?,
        rules: document
            .body
            .blocks_of("rule")
            .map(|block| {
                let (head, details) = rule(pack.of(block), block, &provider, module.is_some(), pack.text("guide")?)?;
                Ok(head.into_rule(|| details))
            })
            .collect::<Result<_>>()?,
        provider,
        module,
    })
}

fn facts(pack: Fields) -> Result<Facts> {
    let overlap = |block: &Block| {
        let fields = pack.of(block);
        fields.allow(&["from", "until"])?;
        let [from, until] = ["from", "until"].map(|name| fields.version(name)?.with_context(|| fields.missing(name)));
        Ok((fields.label(block)?.to_owned(), Overlap { from: from?, until: until? }))
    };
    Ok(Facts {
        maps: pack.texts("maps")?,
        sources: pack.texts("sources")?.iter().map(|source| source.parse()).collect::<Result<_>>()?,
        overlaps: pack.body.blocks_of("overlap").map(overlap).collect::<Result<_>>()?,
    })
}

/// What tells whether a rule is due.
pub struct Head {
    pub id: String,
    pub stage: Stage,
    pub until: Option<Version>,
    pub subjects: Vec<Subject>,
}

impl Head {
    pub fn into_rule(self, details: impl FnOnce() -> Details + Send + 'static) -> Rule {
        Rule { stage: self.stage, until: self.until, ..Rule::new(self.id, self.subjects, details) }
    }
}

/// `guide` is the pack's.
pub fn rule(
    fields: Fields,
    block: &Block,
    provider: &Address,
    is_for_module: bool,
    guide: Option<String>,
) -> Result<(Head, Details)> {
    const SETTINGS: [&str; 5] = ["why", "guide", "stage", "risk", "steps"];
    const OF_PROVIDERS: [&str; 10] = [
        "until",
        "checked_in",
        "plan_env",
        "differs",
        "keeps",
        "on_manual",
        "provider_block",
        "resource",
        "data",
        "ephemeral",
    ];
    const ON_CALLS: [&str; 10] =
        ["rename", "remove", "gone", "respell", "fill", "pin", "rewrite", "redirect", "change_type", "advise"];
    let own = if is_for_module { ON_CALLS.to_vec() } else { [&OF_PROVIDERS[..], &OPERATIONS].concat() };
    fields.allow(&[&SETTINGS[..], &own].concat())?;
    let mut subjects: Vec<Subject> = fields.flag("provider_block")?.then_some(Subject::Provider).into_iter().collect();
    subjects.extend(fields.names("resource")?.into_iter().map(Subject::Resource));
    subjects.extend(fields.names("data")?.into_iter().map(Subject::Data));
    subjects.extend(fields.names("ephemeral")?.into_iter().map(Subject::Ephemeral));
    // The rules for the language itself are written in Rust.
    ensure!(
        !subjects.is_empty() || provider.is_builtin() || is_for_module,
        fields.fault("a rule needs `resource`, `data`, `ephemeral` or `provider_block`")
    );
    let mut keeps = Vec::new();
    for block in block.body.blocks_of("keeps") {
        keeps.extend(read_keeps(fields.of(block), block)?);
    }
    let operations =
        block.body.blocks().filter(|block| block.kind != "keeps").map(|block| operations(fields.of(block), block));
    let operations: Vec<Operation> = operations.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let loses_state = |operation: &Operation| matches!(operation, Operation::Retype(retype) if matches!(retype.keeping, Keeping::Nothing));
    let is_data = |subject: &Subject| matches!(subject, Subject::Data(_));
    ensure!(
        operations
            .iter()
            .filter(|it| matches!(it, Operation::Retype(_)))
            .all(|it| subjects.iter().all(|subject| loses_state(it) == is_data(subject))),
        fields.fault("`become` needs `moved`, `import` or `forget` for a resource, and none of them for a data source")
    );
    ensure!(
        !operations.is_empty() || provider.is_builtin() || fields.body.value("differs").is_some(),
        fields.fault(&format!("a rule needs one of {}", OPERATIONS.join(", ")))
    );
    let variables = fields.texts("plan_env")?;
    let variables =
        variables.iter().map(|text| text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())));
    let reactions =
        [("carry_on", OnManual::CarryOn), ("edit_nothing", OnManual::EditNothing), ("hold_back", OnManual::HoldBack)];
    let head = Head {
        stage: fields.choice("stage", &Stage::ALL.map(|stage| (stage.name(), stage)))?,
        until: fields.version("until")?,
        id: format!("{}/{}", provider.name, fields.label(block)?),
        subjects,
    };
    let details = Details {
        guide: fields.text("guide")?.or(guide),
        checked_in: fields.version("checked_in")?,
        risk: fields.text("risk")?,
        steps: fields.texts("steps")?,
        plan_env: variables.collect::<Option<_>>().with_context(|| fields.fault("`plan_env` lists `NAME=value`"))?,
        differs: fields.paths("differs")?,
        keeps,
        on_manual: fields.choice("on_manual", &reactions)?,
        why: fields.required("why")?,
        operations,
    };
    Ok((head, details))
}
