//! Puts invented values in the place of what providers compute at apply, such as ids. The code reads each resource
//! through a local that lays them over its attributes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Map, Value};

use super::super::code::{ResourceBlock, Use};
use crate::codebase::Module;
use crate::hcl::{Span, without_directives};
use crate::proof::workdir::block_text;

/// Tells each instance of a module its own address, since instances share their code.
const ADDRESS: &str = "regrade_address";

/// Those of one side.
#[derive(Default)]
pub struct Computed(pub BTreeMap<ResourceBlock, ComputedInBlock>);

#[derive(Default)]
pub struct ComputedInBlock {
    /// The attributes of an instance by its address, and those of a nested block by `ADDRESS.NAME.INDEX`.
    pub attributes: BTreeMap<String, Map<String, Value>>,
    /// The names of those nested blocks.
    pub nested: BTreeSet<String>,
}

/// `count` or `for_each`.
fn repetition(module: Module, kind: &str, labels: &[&str]) -> Option<&'static str> {
    let parts = module.declared_as(kind, labels);
    ["count", "for_each"].into_iter().find(|name| parts.iter().any(|(_, block)| block.body.has(name)))
}

fn local_for(resource: &str) -> String {
    format!("regrade_computed_{}", resource.replace('.', "--"))
}

impl Computed {
    /// The start of a reference that names such a resource, and what to read in its place.
    pub fn redirect(&self, module: Module, at: Use) -> Option<(Span, String)> {
        let (kind, [name, ..]) = at.expr.as_reference()? else { return None };
        let resource = format!("{kind}.{}", name.attribute()?);
        let is_read = !["import", "moved", "removed"].contains(&at.block.kind.as_str());
        let has_values = self.0.contains_key(&(module.dir.to_owned(), resource.clone()));
        (is_read && has_values).then(|| (at.expr.span.start..name.span.end, format!("local.{}", local_for(&resource))))
    }

    /// The blocks to add to a module.
    pub fn declarations(&self, module: Module) -> Result<String> {
        if self.0.is_empty() {
            return Ok(String::new());
        }
        let mut text = block_text("variable", &[ADDRESS], None, "default = \"\"");
        for ((_, resource), block) in self.0.iter().filter(|((dir, _), _)| dir == module.dir) {
            let (local, labels): (String, Vec<&str>) = (local_for(resource), resource.split('.').collect());
            // Not `try`, which gives an unknown value for an object that holds one.
            let with_values = |object: &str, address: &str| {
                format!("merge({object}, lookup(local.{local}--values, \"${{var.{ADDRESS}}}{address}\", {{}}))")
            };
            let instance = |object: &str, address: &str| {
                let mut nested = String::new();
                for name in &block.nested {
                    let element = with_values("block", &format!("{address}.{name}.${{index}}"));
                    nested += &format!(
                        "{name} = [for index, block in {}.{name} : {element}]\n",
                        with_values(object, address)
                    );
                }
                format!("merge({}, {{\n{nested}}})", with_values(object, address))
            };
            let each = instance("instance", &format!("{resource}[${{jsonencode(key)}}]"));
            let value = match repetition(module, "resource", &labels) {
                Some("count") => format!("[for key, instance in {resource} : {each}]"),
                Some(_) => format!("{{ for key, instance in {resource} : key => {each} }}"),
                None => instance(resource, resource),
            };
            let values = without_directives(&serde_json::to_string(&block.attributes)?);
            text += &format!("locals {{\n{local} = {value}\n{local}--values = {values}\n}}\n");
        }
        Ok(text)
    }

    /// What an override file must add to a module's calls.
    pub fn overrides(&self, module: Module) -> String {
        if self.0.is_empty() {
            return String::new();
        }
        let calls: BTreeSet<&str> = module.declared("module").filter_map(|(_, block)| block.label(0)).collect();
        let mut text = String::new();
        for call in calls.into_iter().filter(|call| module.callee(call).is_some()) {
            let key = match repetition(module, "module", &[call]) {
                Some("count") => "[${count.index}]",
                Some(_) => "[${jsonencode(each.key)}]",
                None => "",
            };
            let address = format!("{ADDRESS} = \"${{var.{ADDRESS}}}module.{call}{key}.\"");
            text += &block_text("module", &[call], None, &address);
        }
        text
    }
}
