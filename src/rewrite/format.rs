//! Reads a pack file. Every mistake is an error that names its line.

use anyhow::{Context, Result, anyhow, bail, ensure};
use globset::Glob;
use semver::Version;

use super::pack::{Advice, Conversion, Operation, Pack, Presence, Rule, Shape, Stage, Subject, Unwrap};
use crate::codebase::{Address, parse_version};
use crate::finding::{Outcome, code, code_list};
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
    const OPERATIONS: [&str; 5] = ["to_object", "to_list", "unwrap", "remove", "advise"];
    fields.allow(
        &[&["why", "guide", "stage", "until", "risk", "provider_block", "resource", "data"][..], &OPERATIONS].concat(),
    )?;
    let mut subjects: Vec<Subject> = fields.flag("provider_block")?.then_some(Subject::Provider).into_iter().collect();
    subjects.extend(fields.texts("resource")?.into_iter().map(Subject::Resource));
    subjects.extend(fields.texts("data")?.into_iter().map(Subject::Data));
    ensure!(!subjects.is_empty(), fields.fault("a rule needs `resource`, `data` or `provider_block`"));
    let can_be_read = subjects.iter().any(|subject| !matches!(subject, Subject::Provider));
    let operations = block.body.blocks().map(|block| operation(fields.of(block), block, can_be_read));
    let operations = operations.collect::<Result<Vec<Operation>>>()?;
    ensure!(!operations.is_empty(), fields.fault(&format!("a rule needs one of {}", code_list(OPERATIONS))));
    Ok(Rule {
        id: format!("{}/{}", provider.name, fields.label(block)?),
        why: fields.required("why")?,
        guide: fields.text("guide")?,
        stage: fields.choice("stage", &[("required", Stage::Required), ("cleanup", Stage::Cleanup)])?,
        until: fields.version("until")?,
        risk: fields.text("risk")?,
        subjects,
        operations,
        examples: None,
    })
}

fn operation(fields: Fields, block: &Block, can_be_read: bool) -> Result<Operation> {
    Ok(match block.kind.as_str() {
        "to_object" | "to_list" => Operation::Convert(conversion(fields, block, can_be_read)?),
        "unwrap" => {
            fields.allow(&["presence"])?;
            Operation::Unwrap(Unwrap { path: path(fields.label(block)?), presence: presence(fields)? })
        }
        "remove" => {
            fields.allow(&["arguments"])?;
            Operation::Remove(fields.texts("arguments")?)
        }
        "advise" => Operation::Advise(advice(fields)?),
        other => bail!(fields.fault(&format!("{} is a setting, not a block", code(other)))),
    })
}

fn conversion(fields: Fields, block: &Block, can_be_read: bool) -> Result<Conversion> {
    let (shape, option) = match block.kind.as_str() {
        "to_object" => (Shape::Object, "presence"),
        "to_list" => (Shape::List, "unique"),
        other => bail!(fields.fault(&format!("{} is a setting, not a block", code(other)))),
    };
    fields.allow(&["keys", "as", "to_object", "to_list", option])?;
    let (name, new_name) = (fields.label(block)?.to_owned(), fields.text("as")?);
    ensure!(
        new_name.is_none() || !can_be_read,
        fields.fault("`as` is for provider blocks: it does not mend references")
    );
    ensure!(block.body.value("keys").is_some(), fields.missing("keys"));
    Ok(Conversion {
        attribute: new_name.unwrap_or_else(|| name.clone()),
        block: name,
        shape,
        keys: fields.texts("keys")?,
        nested: block
            .body
            .blocks()
            .map(|block| conversion(fields.of(block), block, can_be_read))
            .collect::<Result<_>>()?,
        unique: fields.text("unique")?,
        presence: presence(fields)?,
    })
}

fn presence(fields: Fields) -> Result<Presence> {
    fields.choice(
        "presence",
        &[("optional", Presence::Optional), ("always", Presence::Always), ("filled", Presence::Filled)],
    )
}

fn advice(fields: Fields) -> Result<Advice> {
    fields.allow(&["set", "unset", "read", "matching", "or_unknown", "stays_valid", "outcome", "remedy"])?;
    let paths = |name: &str| fields.texts(name).map(|texts| texts.iter().map(|text| path(text)).collect::<Vec<_>>());
    let (set, unset, read) = (paths("set")?, fields.texts("unset")?, paths("read")?);
    ensure!(set.len() + unset.len() + read.len() > 0, fields.fault("`advise` needs `set`, `unset` or `read`"));
    let matching = fields.text("matching")?.map(|pattern| Glob::new(&pattern)).transpose();
    Ok(Advice {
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
