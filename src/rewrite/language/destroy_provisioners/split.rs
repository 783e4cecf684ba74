//! Moves the provisioners that run on destroy to a `null_resource` of their own. Creating that runs nothing, and it is
//! destroyed just before the resource that they came from.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::inputs::{self, Input, outside_references};
use super::trigger;
use crate::codebase::{File, Module, shows_null};
use crate::finding::code;
use crate::hcl::{Block, Edits, Expr, Span, Step, quoted, substitute};
use crate::rewrite::edit::{Changes, settings};
use crate::rewrite::language::connection_host::connection;
use crate::rewrite::operation::address;
use crate::rewrite::template::{Declined, Instances, Scope};

/// `triggers` show in every plan, and are kept in the state.
const SECRETS: [&str; 6] = ["access_key", "credentials", "password", "private_key", "secret", "token"];

/// What blocks must get in `depends_on`, by file and offset. They are written together, so that each gets one list.
#[derive(Default)]
pub struct Dependencies<'a>(BTreeMap<(&'a str, usize), (File<'a>, &'a Block, BTreeSet<String>)>);

/// Returns the message and the remedy of the finding.
pub fn split<'a>(
    changes: &mut Changes<'a>,
    file: File<'a>,
    resource: &'a Block,
    provisioners: &[&'a Block],
    dependencies: &mut Dependencies<'a>,
) -> Result<(String, String), Declined> {
    let (module, document) = (changes.module, file.document);
    let blocks: Vec<&Block> = connection(resource).into_iter().chain(provisioners.iter().copied()).collect();
    let inputs = inputs::find(file, &blocks, true);
    let name = format!("{}_destroy", resource.label(1).unwrap_or_default());
    check(module, file, resource, &name, &inputs)?;

    let instances = Instances::of(&Scope::new(module, file, resource, resource));
    let instance = format!("{}{}", resource.labels.join("."), instances.index());
    let mut triggers = vec![("id".to_owned(), format!("{instance}.id"))];
    let mut edits = Edits::default();
    for input in &inputs {
        let value = substitute(&file.source(&input.expr.span).replace("\r\n", "\n"), "self", &instance);
        let value = if input.is_collection { format!("jsonencode({value})") } else { value };
        let key = store(&mut triggers, input.expr, value);
        let text = if input.is_collection {
            format!("jsondecode({})", trigger(&key))
        } else if shows_null(module, file, input.expr) {
            format!("lookup(self.triggers, {}, null)", quoted(&key))
        } else {
            trigger(&key)
        };
        edits.replace(input.expr.span.clone(), text);
    }
    let mut parts: Vec<String> = instances.line().into_iter().collect();
    parts.push(format!("triggers = {{\n{}\n}}", triggers.iter().map(|(key, it)| format!("{key} = {it}")).join("\n")));
    parts.extend(blocks.iter().map(|block| edits.take(document, &document.with_comments(&block.span))));
    let kept = triggers[1..].iter().map(|(key, _)| format!("triggers[{}]", quoted(key))).join(", ");
    let reason = "# A change to one of these would replace this resource, and so run its provisioner.";
    parts.push(format!("{reason}\nlifecycle {{\nignore_changes = [{kept}]\n}}"));
    let text = format!("\n\nresource \"null_resource\" {} {{\n{}\n}}", quoted(&name), parts.join("\n\n"));
    let text = text.replace("\r\n", "\n").replace('\n', document.newline());
    changes.edits(file).insert(document.with_comments(&resource.span).end, &text);

    let runs_on_create = resource.body.blocks_of("provisioner").count() > provisioners.len();
    let leaving = if runs_on_create { provisioners } else { &blocks[..] };
    let leaving: Vec<Span> = leaving.iter().map(|block| document.with_comments(&block.span)).collect();
    for span in &leaving {
        changes.edits(file).delete(document, span);
    }
    if runs_on_create {
        dependencies.keep_own(module, file, resource, &leaving);
    }
    let new = format!("null_resource.{name}");
    let message =
        format!("{}: what runs on destroy moves to {}, which stores what it reads.", address(resource), code(&new));
    let mut remedy = "Apply this by itself: the plan creates the new resource, and runs nothing. \
        The provisioner will use the values from that time, also if they change later."
        .to_owned();
    if !dependencies.wait_for(module, resource, &new) {
        remedy += " What reads the old resource through a value may now still exist when it runs.";
    }
    Ok((message, remedy))
}

fn check(module: Module, file: File, resource: &Block, name: &str, inputs: &[Input]) -> Result<(), Declined> {
    if resource.label(0) != Some("null_resource") {
        return Err("the resource does not store that".to_owned());
    }
    if resource.body.has("lifecycle") || resource.body.has("provider") {
        return Err("it has a `lifecycle` or a `provider` of its own".to_owned());
    }
    if !module.declared_as("resource", &["null_resource", name]).is_empty() {
        return Err(format!("there is a {} already", code(format!("null_resource.{name}"))));
    }
    for input in inputs {
        let text = file.source(&input.expr.span);
        let words = format!("{} {text}", input.setting).to_lowercase();
        let is_marked = |(root, steps): &(&str, &[Step])| {
            let name = steps.first().and_then(Step::name).filter(|_| *root == "var").unwrap_or_default();
            module.blocks_named("variable", &[name]).any(|(_, variable)| variable.body.has("sensitive"))
        };
        let is_secret = SECRETS.iter().any(|word| words.contains(word));
        if (is_secret && !input.is_path) || outside_references(input.expr, false).iter().any(is_marked) {
            return Err(format!("{} may be a secret, which `triggers` would show", code(text)));
        }
        if text.starts_with("<<") {
            return Err("a heredoc in it has directives".to_owned());
        }
    }
    Ok(())
}

/// Returns the key, which is named for what `expr` reads.
fn store(triggers: &mut Vec<(String, String)>, expr: &Expr, value: String) -> String {
    if let Some((key, _)) = triggers.iter().find(|(_, stored)| *stored == value) {
        return key.clone();
    }
    let stem = match outside_references(expr, true).first() {
        Some(("data", steps)) => steps.iter().skip(1).filter_map(Step::attribute).join("_"),
        Some(("self", steps)) => steps.iter().rev().find_map(Step::attribute).unwrap_or_default().to_owned(),
        Some((_, steps)) => steps.iter().filter_map(Step::attribute).join("_"),
        None => String::new(),
    };
    let stem = if stem.is_empty() { "value".to_owned() } else { stem };
    let (mut key, mut count) = (stem.clone(), 1);
    while triggers.iter().any(|(taken, _)| *taken == key) {
        count += 1;
        key = format!("{stem}_{count}");
    }
    triggers.push((key.clone(), value));
    key
}

impl<'a> Dependencies<'a> {
    fn add(&mut self, file: File<'a>, block: &'a Block, address: String) {
        self.0.entry((file.path, block.span.start)).or_insert_with(|| (file, block, BTreeSet::new())).2.insert(address);
    }

    /// The provisioners that stay may rely on what only those that are `leaving` read.
    fn keep_own(&mut self, module: Module, file: File<'a>, resource: &'a Block, leaving: &[Span]) {
        let (mut lost, mut kept) = (BTreeSet::new(), BTreeSet::from([resource.labels.join(".")]));
        for expr in resource.body.expressions() {
            let is_leaving = leaving.iter().any(|span| span.contains(&expr.span.start));
            if is_leaving { &mut lost } else { &mut kept }.extend(block_named(module, expr));
        }
        for address in lost.difference(&kept) {
            self.add(file, resource, address.clone());
        }
    }

    /// What was destroyed before the provisioner ran must still be. False where some of that cannot be made to wait.
    fn wait_for(&mut self, module: Module<'a>, resource: &Block, new: &str) -> bool {
        let (old, mut is_complete) = (resource.labels.join("."), true);
        for (file, block) in module.files().flat_map(File::blocks).filter(|(_, it)| !std::ptr::eq(*it, resource)) {
            if !block.body.expressions().into_iter().any(|expr| block_named(module, expr).as_ref() == Some(&old)) {
                continue;
            }
            match block.body.value("depends_on") {
                Some(list) if list.as_list().is_some_and(|entries| !entries.is_empty()) => {}
                None if block.kind == "resource" => {}
                _ => {
                    is_complete = false;
                    continue;
                }
            }
            self.add(file, block, new.to_owned());
        }
        is_complete
    }

    pub fn write(self, changes: &mut Changes) {
        for (file, block, addresses) in self.0.into_values() {
            let Some(list) = block.body.value("depends_on") else {
                settings::append(changes, file, block, &format!("\ndepends_on = [{}]", addresses.iter().join(", ")));
                continue;
            };
            let is_tall = file.source(&list.span).contains('\n');
            let gap = if is_tall { file.document.newline() } else { " " };
            match list.as_list().and_then(<[Expr]>::last) {
                Some(last) => {
                    let entries: String = addresses.iter().flat_map(|address| [",", gap, address]).collect();
                    changes.edits(file).insert(last.span.end, &entries);
                }
                None => changes.edits(file).insert(list.span.start + 1, &addresses.iter().join(", ")),
            }
        }
    }
}

/// The address of the resource, the data source or the module that `expr` reads.
fn block_named(module: Module, expr: &Expr) -> Option<String> {
    // An entry of `depends_on` may still have its quotes.
    let names: Vec<&str> = match expr.as_reference() {
        Some((root, steps)) => [root].into_iter().chain(steps.iter().map_while(Step::attribute)).collect(),
        None => expr.as_text()?.split('.').collect(),
    };
    let (kind, labels, length) = match names[..] {
        ["module", name, ..] => ("module", vec![name], 2),
        ["data", of_type, name, ..] => ("data", vec![of_type, name], 3),
        [of_type, name, ..] => ("resource", vec![of_type, name], 2),
        _ => return None,
    };
    (!module.declared_as(kind, &labels).is_empty()).then(|| names[..length].join("."))
}
