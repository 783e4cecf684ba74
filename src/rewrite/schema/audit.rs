//! Reports, line by line, what the target's schema no longer has, newly requires or deprecates.

use std::collections::BTreeMap;

use crate::codebase::schema::{Body, Schema};
use crate::codebase::{Address, File, Module};
use crate::finding::{Builtin, Finding, Outcome, code, printable};
use crate::hcl::{Block, ExprKind, Item, Span, Step};
use crate::rewrite::operation::address;

/// Terraform's own arguments and blocks, which no schema lists.
const META: [&str; 9] =
    ["alias", "connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner", "version"];
const LOOK_IT_UP: &str = "The provider's upgrade guide should name the replacement; regrade found none that is safe.";

/// By kind and labels.
type Parts<'a> = BTreeMap<Vec<&'a str>, Vec<&'a Block>>;

/// `release` names the target in messages.
pub fn audit(module: Module, provider: &Address, schema: &Schema, release: &str) -> Vec<Finding> {
    findings_in(module, provider, schema, release, false)
}

/// The first thing that keeps a remote module from working. Modules set a read-only argument to what is usually null,
/// and Terraform accepts that.
pub fn first_refusal(module: Module, provider: &Address, schema: &Schema, release: &str) -> Option<Finding> {
    findings_in(module, provider, schema, release, true).into_iter().find(|it| it.outcome == Outcome::Manual)
}

fn findings_in(module: Module, provider: &Address, schema: &Schema, release: &str, spares_null: bool) -> Vec<Finding> {
    let blocks = module.blocks_of(provider);
    let mut parts = Parts::new();
    for (_, block) in &blocks {
        parts.entry(key(block)).or_default().push(block);
    }
    let mut findings = Vec::new();
    for (file, block) in &blocks {
        let mut audit = Audit { spares_null, file: *file, owner: address(block), release, findings: &mut findings };
        // An override file adds to a block, so neither part is complete by itself. A provider also reads its environment.
        let is_whole = block.kind != "provider" && parts[&key(block)].len() == 1;
        match schema.of_block(block) {
            Some(body) => {
                audit.deprecation(&block.span, "its type", body.deprecated, body.deprecation_message.as_deref());
                audit.block(block, body, &META, is_whole);
            }
            None => audit.manual(&block.span, "has no such type".to_owned(), LOOK_IT_UP),
        }
    }
    for file in module.files() {
        for expr in file.document.body.expressions() {
            let Some((owner, steps)) = expr.as_reference().and_then(|(root, steps)| referenced(&parts, root, steps))
            else {
                continue;
            };
            let Some((body, name)) = schema.of_block(owner).zip(steps.first().and_then(Step::name)) else { continue };
            let mut audit =
                Audit { spares_null, file, owner: file.shown(&expr.span), release, findings: &mut findings };
            if !body.attributes.contains_key(name) && !body.block_types.contains_key(name) {
                audit.manual(&expr.span, format!("has no output {}", code(name)), LOOK_IT_UP);
            }
        }
    }
    findings
}

fn key(block: &Block) -> Vec<&str> {
    [&block.kind].into_iter().chain(&block.labels).map(String::as_str).collect()
}

/// The block that a reference names, and the steps after its instance key.
fn referenced<'a>(parts: &Parts<'a>, root: &'a str, steps: &'a [Step]) -> Option<(&'a Block, &'a [Step])> {
    let (kind, type_name, steps) =
        if root == "data" { ("data", steps.first()?.name()?, &steps[1..]) } else { ("resource", root, steps) };
    let name = steps.first()?.name()?;
    let block = *parts.get(&[kind, type_name, name][..])?.first()?;

    Some((block, steps.get(1 + usize::from(block.is_repeated())..)?))
}

struct Audit<'a> {
    spares_null: bool,
    file: File<'a>,
    owner: String,
    release: &'a str,
    findings: &'a mut Vec<Finding>,
}

impl Audit<'_> {
    fn block(&mut self, block: &Block, schema: &Body, meta: &[&str], is_whole: bool) {
        for item in &block.body.items {
            let (name, span) = (code(item.name()), item.span());
            match (item, schema.attributes.get(item.name()), schema.block_types.get(item.name())) {
                (Item::Attribute(set), Some(attribute), _)
                    if !attribute.can_be_set()
                        && self.spares_null
                        && !matches!(set.value.kind, ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_)) => {}
                (_, Some(attribute), _) if !attribute.can_be_set() => {
                    let remedy = "Delete it, once a plan shows that it had no effect.";
                    self.manual(&span, format!("has {name} as read-only"), remedy);
                }
                (Item::Block(_), Some(attribute), _)
                    if !attribute.accepts_blocks() && super::conversion(item.name(), attribute).is_none() =>
                {
                    let remedy = "Write it with `=`, in the shape that the provider's documentation gives.";
                    self.manual(&span, format!("has {name} as an argument"), remedy);
                }
                (_, Some(attribute), _) => {
                    self.deprecation(&span, &name, attribute.deprecated, attribute.deprecation_message.as_deref())
                }
                (Item::Block(nested), _, Some(known)) => {
                    self.deprecation(&span, &name, known.block.deprecated, known.block.deprecation_message.as_deref());
                    if let Some(content) = nested.content() {
                        self.block(content, &known.block, &[], true);
                    }
                }
                (Item::Attribute(_), _, Some(_)) => {
                    self.manual(&span, format!("has {name} as a block"), "Write it as a block, or as a `dynamic` one.");
                }
                _ if meta.contains(&item.name()) => {}
                _ => self.manual(&span, format!("has no {name}"), LOOK_IT_UP),
            }
        }
        let arguments = schema.attributes.iter().filter(|(_, attribute)| attribute.required).map(|(name, _)| name);
        let blocks = schema.block_types.iter().filter(|(_, nested)| nested.min_items > 0).map(|(name, _)| name);
        for name in arguments.chain(blocks) {
            if is_whole && !block.body.has(name) {
                let remedy = "Set it to the value that is in the state.";
                self.manual(&block.span, format!("requires {}", code(name)), remedy);
            }
        }
    }

    fn deprecation(&mut self, span: &Span, what: &str, is_deprecated: bool, advice: Option<&str>) {
        if is_deprecated {
            let advice = advice.unwrap_or("It still works. The provider's documentation names the replacement.");
            self.report(span, Outcome::Note, format!("deprecates {what}"), &printable(advice));
        }
    }

    fn manual(&mut self, span: &Span, fact: String, remedy: &str) {
        self.report(span, Outcome::Manual, fact, remedy);
    }

    fn report(&mut self, span: &Span, outcome: Outcome, fact: String, remedy: &str) {
        let message = format!("{}: {} {fact}.", self.owner, self.release);
        self.findings.push(self.file.place(span).finding(Builtin::Schema.id(), outcome, message).with_remedy(remedy));
    }
}
