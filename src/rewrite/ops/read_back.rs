//! Deletes an argument whose value the service now makes up, and points whatever shared that value at the output.

use anyhow::Result;

use crate::codebase::{File, Module};
use crate::finding::code;
use crate::hcl::{Block, Expr, ExprKind, Span, Step};
use crate::rewrite::edit::delete;
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, Phase, Properties, address, other_parts};
use crate::rewrite::paths::Path;
use crate::rewrite::references::Subject;
use crate::rewrite::template::Declined;

#[derive(Debug)]
struct ReadBack {
    name: String,
    /// As `TYPE.OUTPUT`, the outputs whose value is made up too, so that nothing needs it to be that very one.
    from: Vec<String>,
    otherwise: String,
}

/// The resource that the argument reads.
struct Source<'a> {
    block: &'a Block,
    key: Option<&'a Step>,
    output: &'a str,
}

/// Another expression that reads the source.
struct Sharer<'a> {
    file: File<'a>,
    expr: &'a Expr,
    /// The source's address, and its output with the dot.
    address: Span,
    output: Span,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["from", "otherwise"])?;
    let (from, otherwise) = (fields.names("from")?, fields.required("otherwise")?);
    Ok(Box::new(ReadBack { name: label.to_owned(), from, otherwise }))
}

impl Operation for ReadBack {
    fn names(&self) -> Names {
        Names { written: self.old_paths(), ..Names::handling(&self.old_paths()) }
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Change::Leaves(None).at_each(&self.old_paths())
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        let Some(attribute) = owner.body.attribute(&self.name) else { return };
        let (place, name) = (file.place(&attribute.span), code(&self.name));
        let sharers = match self.sharers(pass.module, file, owner, &attribute.value) {
            Ok(sharers) => sharers,
            Err(problem) => {
                let message = format!("{}: {name} can no longer be set. It stays, because {problem}.", address(owner));
                return pass.manual(place, message, &self.otherwise);
            }
        };
        delete(file.document, pass.edits(file), &attribute.span, None);
        pass.rewrote(place, format!("{}: {name} is deleted; the state keeps its value.", address(owner)), None);
        for Sharer { file, expr, address: source, output } in sharers {
            pass.edits(file).replace(source, owner.labels.join("."));
            pass.edits(file).replace(output, format!(".{}", self.name));
            let message = format!("{} now reads the {name} of {}.", file.shown(&expr.span), address(owner));
            pass.rewrote(file.place(&expr.span), message, None);
        }
    }

    fn old_paths(&self) -> Vec<Path> {
        vec![vec![self.name.clone()]]
    }

    fn properties(&self) -> Properties<'_> {
        Properties {
            phase: Phase::OwnPass { adds_types: false, updates_references: false },
            remedy: Some(&self.otherwise),
            ..Properties::default()
        }
    }
}

impl ReadBack {
    fn source<'a>(&self, module: Module<'a>, value: &'a Expr) -> Option<Source<'a>> {
        let (kind, [label, key @ .., output]) = value.as_reference()? else { return None };
        let [(_, block)] = module.declared_as("resource", &[kind, label.attribute()?]) else { return None };
        let output = output.attribute()?;
        let is_listed = key.len() <= 1 && self.from.contains(&format!("{kind}.{output}"));
        is_listed.then_some(Source { block, key: key.first(), output })
    }

    fn sharers<'a>(
        &self,
        module: Module<'a>,
        file: File,
        owner: &Block,
        value: &'a Expr,
    ) -> Result<Vec<Sharer<'a>>, Declined> {
        let value = if let ExprKind::Wrapped(inner) = &value.kind { inner } else { value };
        if value.is_null() {
            return Ok(Vec::new());
        }
        let source = self.source(module, value).ok_or("its value may be in use outside this code")?;
        if other_parts(module, owner).next().is_some() || module.outline.has_json() || !module.is_fully_read() {
            return Err("an override file, or one that cannot be edited, may use its value".to_owned());
        }
        let mut sharers = Vec::new();
        for file in module.files() {
            for block in file.document.body.blocks() {
                let mut all = block.body.expressions();
                all.extend(block.body.blocks_of("lifecycle").flat_map(|lifecycle| lifecycle.body.expressions()));
                for expr in all.into_iter().filter(|expr| !std::ptr::eq(*expr, value)) {
                    sharers.extend(source.sharer(module, owner, (file, block), expr)?);
                }
            }
        }
        if !sharers.is_empty() && !source.has_instances_of(module, file, owner) {
            return Err(format!("its instances may not be those of {}, which others read too", address(source.block)));
        }
        Ok(sharers)
    }
}

impl Source<'_> {
    /// `None` if `expr`, which stands in `block`, does not read the source.
    fn sharer<'a>(
        &self,
        module: Module,
        owner: &Block,
        (file, block): (File<'a>, &Block),
        expr: &'a Expr,
    ) -> Result<Option<Sharer<'a>>, Declined> {
        let Some((kind, [label, rest @ ..])) = expr.as_reference() else { return Ok(None) };
        let is_dependency = block.body.value("depends_on").is_some_and(|it| it.span.contains(&expr.span.start));
        if self.block.labels != [kind, label.name().unwrap_or_default()] || is_dependency || block.kind == "moved" {
            return Ok(None);
        }
        let shown = file.shown(&expr.span);
        let output = rest.get(usize::from(self.block.is_repeated())).filter(|it| it.attribute() == Some(self.output));
        let output = output.ok_or_else(|| format!("{shown} may hand its value on"))?;
        // A second resource of that kind gets a value of its own, and any other would make a cycle.
        let provider_of = |block: &Block| module.requirements().provider_of(block);
        if block.kind == "resource" && provider_of(block) == provider_of(owner) {
            return Err(format!("{} has the same value", address(block)));
        }
        if block.kind == "output" && !block.body.has("sensitive") && !module.has_caller() {
            return Err(format!("{} has the same value, and is not marked as sensitive", address(block)));
        }
        Ok(Some(Sharer { file, expr, address: expr.span.start..label.span.end, output: output.span.clone() }))
    }

    /// Whether each instance of `owner` reads the source's instance with its own key, and there are no others.
    fn has_instances_of(&self, module: Module, file: File, owner: &Block) -> bool {
        let Some(key) = self.key else { return !owner.is_repeated() };
        let [(home, _)] = module.declared_as("resource", &self.block.labels) else { return false };
        let alike = |name: &str| {
            let (own, other) = owner.body.value(name).zip(self.block.body.value(name))?;
            file.source(&own.span).split_whitespace().eq(home.source(&other.span).split_whitespace()).then_some(own)
        };
        let is_0_or_1 = |it: &Expr| matches!(&it.kind, ExprKind::Number(number) if number == "0" || number == "1");
        match key.index().map(|index| file.source(&index.span)) {
            Some("count.index") => alike("count").is_some(),
            Some("each.key") => alike("for_each").is_some(),
            _ if key.is_first_element() => alike("count").is_some_and(
                |count| matches!(&count.kind, ExprKind::Conditional(parts) if parts[1..].iter().all(is_0_or_1)),
            ),
            _ => false,
        }
    }
}
