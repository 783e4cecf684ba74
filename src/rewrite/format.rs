//! Reads a pack file. Every mistake is an error that names its line.

use anyhow::{Context, Result, anyhow, bail, ensure};
use globset::Glob;
use semver::Version;

use super::pack::{
    Advice, Conversion, OnManual, Operation, Pack, Presence, Removal, Rename, Rule, Shape, Stage, Subject, Unwrap,
};
use crate::codebase::{Address, parse_version};
use crate::finding::{Outcome, code};
use crate::hcl::{Block, Body, Document, Expr, ExprKind};

pub fn read_pack(text: &str) -> Result<Pack> {
    let document = Document::parse(text)?;
    let pack = Fields { document: &document, body: &document.body, offset: 0 };
    pack.allow(&["provider", "since", "guide", "terraform", "recommended", "rule", "steps"])?;
    let provider: Address = pack.required("provider")?.parse()?;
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
        rules: document
            .body
            .blocks_of("rule")
            .map(|block| rule(pack.of(block), block, &provider))
            .collect::<Result<_>>()?,
        provider,
    })
}

fn rule(fields: Fields, block: &Block, provider: &Address) -> Result<Rule> {
    const SETTINGS: [&str; 11] = [
        "why",
        "guide",
        "stage",
        "until",
        "risk",
        "steps",
        "plan_env",
        "on_manual",
        "provider_block",
        "resource",
        "data",
    ];
    const OPERATIONS: [&str; 9] =
        ["to_object", "to_list", "to_map", "unwrap", "rename", "remove", "freeze_order", "number_keys", "advise"];
    fields.allow(&[&SETTINGS[..], &OPERATIONS].concat())?;
    let mut subjects: Vec<Subject> = fields.flag("provider_block")?.then_some(Subject::Provider).into_iter().collect();
    subjects.extend(fields.texts("resource")?.into_iter().map(Subject::Resource));
    subjects.extend(fields.texts("data")?.into_iter().map(Subject::Data));
    ensure!(!subjects.is_empty(), fields.fault("a rule needs `resource`, `data` or `provider_block`"));
    let operations = block.body.blocks().map(|block| operation(fields.of(block), block));
    let operations = operations.collect::<Result<Vec<Operation>>>()?;
    ensure!(!operations.is_empty(), fields.fault(&format!("a rule needs one of {}", OPERATIONS.join(", "))));
    let variables = fields.texts("plan_env")?;
    let variables =
        variables.iter().map(|text| text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())));
    let reactions =
        [("carry_on", OnManual::CarryOn), ("edit_nothing", OnManual::EditNothing), ("hold_back", OnManual::HoldBack)];
    Ok(Rule {
        guide: fields.text("guide")?,
        stage: fields.choice(
            "stage",
            &[("required", Stage::Required), ("cleanup", Stage::Cleanup), ("request", Stage::Request)],
        )?,
        until: fields.version("until")?,
        risk: fields.text("risk")?,
        steps: fields.texts("steps")?,
        plan_env: variables.collect::<Option<_>>().with_context(|| fields.fault("`plan_env` lists `NAME=value`"))?,
        on_manual: fields.choice("on_manual", &reactions)?,
        ..Rule::new(
            format!("{}/{}", provider.name, fields.label(block)?),
            fields.required("why")?,
            subjects,
            operations,
        )
    })
}

fn operation(fields: Fields, block: &Block) -> Result<Operation> {
    Ok(match block.kind.as_str() {
        "unwrap" => {
            fields.allow(&["presence"])?;
            Operation::Unwrap(Unwrap { path: path(fields.label(block)?), presence: presence(fields)? })
        }
        "rename" => {
            fields.allow(&["to", "value"])?;
            let value = block.body.value("value").map(|expr| fields.document.source(&expr.span).to_owned());
            Operation::Rename(Rename { path: path(fields.label(block)?), to: fields.required("to")?, value })
        }
        "remove" => {
            fields.allow(&["arguments", "only_empty"])?;
            Operation::Remove(Removal { paths: fields.paths("arguments")?, only_empty: fields.flag("only_empty")? })
        }
        "freeze_order" => {
            fields.allow(&[])?;
            Operation::FreezeOrder(path(fields.label(block)?))
        }
        "number_keys" => {
            fields.allow(&[])?;
            Operation::NumberKeys(path(fields.label(block)?))
        }
        "advise" => Operation::Advise(advice(fields)?),
        _ => {
            let mut within = path(fields.label(block)?);
            let name = within.pop().unwrap_or_default();
            Operation::Convert(within, conversion(fields, block, name)?)
        }
    })
}

fn conversion(fields: Fields, block: &Block, name: String) -> Result<Conversion> {
    let (shape, option) = match block.kind.as_str() {
        "to_object" => (Shape::Object, "presence"),
        "to_list" => (Shape::List, "unique"),
        "to_map" => (Shape::Map(fields.required("key")?), "key"),
        other => bail!(fields.fault(&format!("{} is a setting, not a block", code(other)))),
    };
    fields.allow(&["keys", "as", "to_object", "to_list", option])?;
    ensure!(block.body.value("keys").is_some(), fields.missing("keys"));
    let nested =
        block.body.blocks().map(|block| conversion(fields.of(block), block, fields.of(block).label(block)?.to_owned()));
    Ok(Conversion {
        attribute: fields.text("as")?.unwrap_or_else(|| name.clone()),
        block: name,
        shape,
        keys: Some(fields.texts("keys")?),
        nested: nested.collect::<Result<_>>()?,
        unique: fields.text("unique")?,
        presence: presence(fields)?,
    })
}

fn presence(fields: Fields) -> Result<Presence> {
    let choices = [
        ("optional", Presence::Optional),
        ("always", Presence::Always),
        ("filled", Presence::Filled),
        ("unchanged", Presence::Unchanged),
    ];
    fields.choice("presence", &choices)
}

fn advice(fields: Fields) -> Result<Advice> {
    fields.allow(&[
        "declared",
        "set",
        "unset",
        "read",
        "matching",
        "or_unknown",
        "stays_valid",
        "outcome",
        "remedy",
    ])?;
    let (declared, set, unset, read) =
        (fields.flag("declared")?, fields.paths("set")?, fields.texts("unset")?, fields.paths("read")?);
    ensure!(
        declared || set.len() + unset.len() + read.len() > 0,
        fields.fault("`advise` needs `declared`, `set`, `unset` or `read`")
    );
    let matching = fields.text("matching")?.map(|pattern| Glob::new(&pattern)).transpose();
    Ok(Advice {
        declared,
        set,
        unset,
        read,
        matching: matching
            .with_context(|| fields.fault("`matching` is not a glob"))?
            .map(|glob| glob.compile_matcher()),
        or_unknown: fields.flag("or_unknown")?,
        stays_valid: fields.flag("stays_valid")?,
        outcome: fields.choice("outcome", &[("manual", Outcome::Manual), ("note", Outcome::Note)])?,
        remedy: fields.required("remedy")?,
    })
}

fn path(text: &str) -> Vec<String> {
    text.split('.').map(str::to_owned).collect()
}

#[derive(Clone, Copy)]
struct Fields<'a> {
    document: &'a Document,
    body: &'a Body,
    offset: usize,
}

impl<'a> Fields<'a> {
    fn of(self, block: &'a Block) -> Self {
        Self { body: &block.body, offset: block.span.start, ..self }
    }

    fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    fn fault(self, message: &str) -> String {
        format!("line {}: {message}", self.document.line_of(self.offset))
    }

    fn missing(self, name: &str) -> String {
        self.fault(&format!("`{name}` is missing"))
    }

    fn allow(self, names: &[&str]) -> Result<()> {
        let Some(item) = self.body.items.iter().find(|item| !names.contains(&item.name())) else { return Ok(()) };
        bail!(self.at(item.span().start).fault(&format!(
            "unknown key {}; known here: {}",
            code(item.name()),
            names.join(", ")
        )))
    }

    fn label(self, block: &'a Block) -> Result<&'a str> {
        let [label] = block.labels.as_slice() else { bail!(self.fault(&format!("`{}` takes one label", block.kind))) };
        Ok(label)
    }

    fn string(self, expr: &Expr) -> Result<String> {
        // A heredoc is prose that was wrapped to fit the file.
        if matches!(&expr.kind, ExprKind::Template(parts) if parts.is_empty()) {
            let words: Vec<&str> = self.document.source(&expr.span).split_whitespace().collect();
            return Ok(words.get(1..words.len() - 1).unwrap_or_default().join(" "));
        }
        expr.as_text().map(str::to_owned).ok_or_else(|| anyhow!(self.at(expr.span.start).fault("expected a string")))
    }

    fn text(self, name: &str) -> Result<Option<String>> {
        self.body.value(name).map(|expr| self.string(expr)).transpose()
    }

    fn required(self, name: &str) -> Result<String> {
        self.text(name)?.with_context(|| self.missing(name))
    }

    /// One string stands for a list of one.
    fn texts(self, name: &str) -> Result<Vec<String>> {
        let items = self.body.value(name).map(|expr| expr.as_list().unwrap_or(std::slice::from_ref(expr)));
        items.unwrap_or_default().iter().map(|item| self.string(item)).collect()
    }

    fn paths(self, name: &str) -> Result<Vec<Vec<String>>> {
        Ok(self.texts(name)?.iter().map(|text| path(text)).collect())
    }

    fn version(self, name: &str) -> Result<Option<Version>> {
        let parsed = self.text(name)?.map(|text| parse_version(&text).with_context(|| self.fault(&code(name))));
        Ok(parsed.transpose()?.map(|(version, _)| version))
    }

    fn flag(self, name: &str) -> Result<bool> {
        match self.body.value(name) {
            None => Ok(false),
            Some(Expr { kind: ExprKind::Bool(value), .. }) => Ok(*value),
            Some(other) => bail!(self.at(other.span.start).fault("expected `true` or `false`")),
        }
    }

    /// The first choice is the default.
    fn choice<T: Copy>(self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let written = self.text(name)?;
        let chosen = choices.iter().find(|(word, _)| written.as_deref().is_none_or(|written| written == *word));
        let words = || choices.iter().map(|(word, _)| *word).collect::<Vec<&str>>().join(", ");
        chosen.map(|(_, value)| *value).with_context(|| self.fault(&format!("`{name}` is one of: {}", words())))
    }
}
