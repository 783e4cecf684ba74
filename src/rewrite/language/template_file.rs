//! Replaces `data "template_file"` with a local that calls `templatefile`.

use std::collections::BTreeSet;

use super::CleanUpInput;
use crate::codebase::{File, Module, file_text};
use crate::finding::{Outcome, code};
use crate::hcl::{Block, Expr, ExprKind, Span, Step, is_identifier};
use crate::rewrite::edit::Changes;
use crate::rewrite::operation::address;

pub fn replace(changes: &mut Changes, input: &CleanUpInput) {
    let module = changes.module;
    let sources =
        module.blocks("data").filter(|(_, block)| block.labels.len() == 2 && block.labels[0] == "template_file");
    let mut replacements: Vec<Replacement> = Vec::new();
    for (file, block) in sources {
        match Replacement::new(module, file, block, input) {
            Ok(replacement) => replacements.push(replacement),
            Err(reason) => {
                let message = format!("{} stays, because {reason}.", address(block));
                let remedy = "The `template` provider is archived. Use `templatefile` or a string instead.";
                changes.report(file.place(&block.span), Outcome::Note, message, Some(remedy));
            }
        }
    }
    // One template may read another, so every reference is updated before any block moves.
    for data in &replacements {
        for (file, expr, steps) in &data.reads {
            changes.edits(*file).replace(expr.span.start..steps[1].span.end, format!("local.{}", data.name));
            let from = if steps[2].is_splat() { 2 } else { 2 + usize::from(data.block.is_repeated()) };
            let to = 2 + usize::from(data.block.is_repeated() || steps[2].is_splat());
            changes.edits(*file).replace(steps[from].span.start..steps[to].span.end, data.splat(steps));
        }
    }
    for data in &replacements {
        data.write(changes);
    }
}

struct Replacement<'a> {
    file: File<'a>,
    block: &'a Block,
    path: &'a Expr,
    name: String,
    /// Whether the template only puts variables into text, so that their types do not matter.
    is_plain: bool,
    reads: Vec<(File<'a>, &'a Expr, &'a [Step])>,
}

impl<'a> Replacement<'a> {
    fn new(module: Module<'a>, file: File<'a>, block: &'a Block, input: &CleanUpInput) -> Result<Self, String> {
        if let Some(other) = block.body.items.iter().find(|item| !["template", "vars", "count"].contains(&item.name()))
        {
            return Err(format!("it has {}", code(other.name())));
        }
        let read = block.body.value("template").ok_or("it has no `template`")?;
        let path = read.only_argument(&["file"]).ok_or("its template is not read with `file`")?;
        let template = file_text(module, file, read).ok_or("its template is out of sight")?;
        let is_plain = is_plain(template);
        if input.was_0_11 && !is_plain {
            return Err(
                "its template has `$$`, `%{` or expressions, which older releases of the provider read as 0.11 does"
                    .into(),
            );
        }
        let keys = block.body.value("vars").and_then(Expr::as_object).unwrap_or_default().iter();
        let calls_old_function = ["list(", "map("].iter().any(|call| {
            !is_plain && template.match_indices(call).any(|(at, _)| !template[..at].ends_with(char::is_alphabetic))
        });
        if calls_old_function || keys.filter_map(|(key, _)| key.as_text()).any(|key| !is_identifier(key)) {
            return Err("it has a function or a variable's name that `templatefile` refuses".into());
        }
        let label = &block.labels[1];
        let is_declared_twice = module.blocks_named("data", &block.labels).count() > 1;
        if is_declared_twice || module.is_named_outside_hcl("template_file") {
            return Err("an override, JSON or test file may use it".into());
        }
        let mut reads = Vec::new();
        for file in module.files() {
            let lifecycles = file.document.body.blocks().flat_map(|block| block.body.blocks_of("lifecycle"));
            let in_lifecycles = lifecycles.flat_map(|block| block.body.expressions());
            for expr in file.document.body.expressions().into_iter().chain(in_lifecycles) {
                let Some(("data", steps)) = expr.as_reference() else { continue };
                if steps.iter().take(2).map(Step::name).eq([Some("template_file"), Some(label.as_str())]) {
                    let at = 2 + usize::from(block.is_repeated() || steps.get(2).is_some_and(Step::is_splat));
                    if steps.get(at).and_then(Step::name) != Some("rendered") {
                        let reader = file.shown(&expr.span);
                        return Err(format!("{reader} uses more of it than `rendered`"));
                    }
                    reads.push((file, expr, steps));
                }
            }
        }
        let is_handed_on = |(file, expr, _): &(File, &Expr, &[Step])| {
            file.document.body.blocks().any(|block| {
                ["output", "locals"].contains(&block.kind.as_str()) && block.span.contains(&expr.span.start)
            })
        };
        if reads.iter().any(is_handed_on) && may_read_secret(module, block.body.expressions()) {
            return Err("it may hold a secret, which `templatefile` would mark, and an output would then refuse".into());
        }
        let is_taken = |name: &str| {
            module.local(name).is_some()
                || (name != label && module.blocks_named("data", &["template_file", name]).next().is_some())
        };
        let mut names = [label.clone(), format!("{label}_rendered")].into_iter();
        let name = names.find(|name| !is_taken(name)).ok_or("a local has its name")?;
        Ok(Self { file, block, path, name, is_plain, reads })
    }

    /// A splat made a list of one from a template with no `count`.
    fn splat(&self, steps: &[Step]) -> &'static str {
        if steps[2].is_splat() && !self.block.is_repeated() { if steps.len() > 4 { ".*" } else { "[*]" } } else { "" }
    }

    fn write(&self, changes: &mut Changes) {
        let (document, body) = (self.file.document, &self.block.body);
        let edits = changes.edits(self.file);
        let is_index =
            |expr: &&Expr| expr.as_reference().is_some_and(|(root, steps)| root == "count" && !steps.is_empty());
        for index in body.expressions().into_iter().filter(is_index) {
            edits.replace(index.span.clone(), "template_index");
        }
        let moved = [Some(self.path), body.value("vars"), body.value("count")];
        let path = edits.take(document, &self.path.span);
        let variables = body.value("vars").map_or("{}".to_owned(), |variables| {
            let is_text = |(_, value): &(Expr, Expr)| matches!(value.kind, ExprKind::Text(_) | ExprKind::Template(_));
            let are_texts = variables.as_object().is_some_and(|members| members.iter().all(is_text));
            let text = edits.take(document, &variables.span);
            if self.is_plain || are_texts {
                text
            } else {
                format!("{{ for name, value in {text} : name => tostring(value) }}")
            }
        });
        let mut value = format!("templatefile({path}, {variables})");
        if let Some(count) = body.value("count") {
            value = format!("[for template_index in range({}) : {value}]", edits.take(document, &count.span));
        }
        let is_moved = |comment: &Span| moved.iter().flatten().any(|expr| expr.span.contains(&comment.start));
        let staying = document.comments_in(&self.block.span).iter().filter(|comment| !is_moved(comment));
        let lines = ["locals {"].into_iter().chain(staying.map(|comment| document.source(comment))).map(str::to_owned);
        let lines: Vec<String> = lines.chain([format!("{} = {value}", self.name), "}".to_owned()]).collect();
        edits.replace(self.block.span.clone(), lines.join(document.newline()));
        let local = code(format!("local.{}", self.name));
        let message = format!("{} becomes {local}, which calls `templatefile`.", address(self.block));
        changes.rewrote(self.file.place(&self.block.span), message);
    }
}

/// A sensitive variable, or anything of a resource or module but its id, also through locals.
fn may_read_secret<'a>(module: Module<'a>, mut pending: Vec<&'a Expr>) -> bool {
    let is_sensitive = |(_, variable): (File, &Block)| variable.body.value("sensitive").is_some();
    let mut seen = BTreeSet::new();
    while let Some(expr) = pending.pop() {
        pending.extend(expr.children());
        let Some((root, steps)) = expr.as_reference() else { continue };
        let Some(name) = steps.first().and_then(Step::name) else { continue };
        let is_id = steps.last().and_then(Step::name) == Some("id");
        match root {
            "local" if seen.insert(name) => {
                pending.extend(module.blocks("locals").find_map(|(_, locals)| locals.body.value(name)))
            }
            "var" if module.blocks_named("variable", &[name]).any(is_sensitive) => return true,
            "local" | "var" | "count" | "path" | "terraform" => {}
            _ if is_id => {}
            _ => return true,
        }
    }
    false
}

fn is_plain(template: &str) -> bool {
    let text = template.replace("$${", "");
    let is_only_one = text.starts_with("${") && text.find('}') == Some(text.len() - 1);
    let names_variable = |rest: &str| rest.split_once('}').is_some_and(|(name, _)| is_identifier(name.trim()));
    !text.contains("$$")
        && !template.contains("$$$")
        && !text.contains("%{")
        && !is_only_one
        && text.split("${").skip(1).all(names_variable)
}
