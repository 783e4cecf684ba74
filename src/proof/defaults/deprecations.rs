//! Finds what a release says of its deprecated arguments. Only recent releases have that in their schema. The others
//! say it in a warning, when they validate a block that sets the argument.

use anyhow::Result;

use super::sample::{Path, inside, reaching};
use super::to_msgpack;
use crate::codebase::schema::Body;
use crate::runner::Plugin;

/// Some types nest the same blocks in one another, many thousands of times.
const MAX_PER_TYPE: usize = 200;

/// Each deprecated path, with its text if the schema has it.
pub fn deprecated(body: &Body, within: &[String], found: &mut Vec<(Path, Option<String>)>) {
    for (name, attribute) in &body.attributes {
        if attribute.deprecated && found.len() < MAX_PER_TYPE {
            found.push((inside(within, name), attribute.deprecation_message.clone()));
        }
        if let Some(members) = &attribute.nested_type {
            deprecated(members, &inside(within, name), found);
        }
    }
    for (name, nested) in &body.block_types {
        if nested.block.deprecated && found.len() < MAX_PER_TYPE {
            found.push((inside(within, name), nested.block.deprecation_message.clone()));
        }
        deprecated(&nested.block, &inside(within, name), found);
    }
}

/// The warning that setting `path` adds.
pub async fn warning_of(plugin: &Plugin, key: (&str, &str), body: &Body, path: &[String]) -> Result<Option<String>> {
    // An argument is not looked at while one that must go with it is missing.
    for has_neighbours in [false, true] {
        let [without, with] = [false, true].map(|is_set| to_msgpack(&reaching(body, path, is_set, has_neighbours)));
        let (others, mut warnings) = (plugin.warnings(key, &without).await?, plugin.warnings(key, &with).await?);
        warnings.retain(|it| !others.contains(it) && format!("{} {}", it.0, it.1).to_lowercase().contains("deprecat"));
        if let Some((summary, detail)) = warnings.into_iter().next() {
            let text = if detail.is_empty() { summary } else { detail };
            return Ok(Some(text.rsplit("[DEPRECATED] ").next().unwrap_or_default().to_owned()));
        }
    }
    Ok(None)
}
