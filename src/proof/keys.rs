//! The one mistake in a rewrite that terraform itself would not report.

use super::Diagnostic;
use super::schemas::ByProvider;
use crate::codebase::Codebase;
use crate::finding::{Place, printable};
use crate::rewrite::schema::unknown_keys;

/// The keys in object attributes that the upgrade wrote, and that the installed providers do not have.
pub fn dropped(before: &Codebase, after: &Codebase, top: &str, schemas: &ByProvider) -> Vec<Diagnostic> {
    let unknown = |code: &Codebase| -> Vec<(Place, String)> {
        let modules = code.module(top).into_iter().flat_map(|top| top.tree());
        modules
            .flat_map(|module| {
                schemas.iter().flat_map(move |(provider, schema)| unknown_keys(module, provider, schema))
            })
            .collect()
    };
    let mut old = unknown(before);
    let new = unknown(after).into_iter().filter(|(place, key)| {
        let earlier = old.iter().position(|(old_place, old_key)| (&old_place.file, old_key) == (&place.file, key));
        earlier.map(|index| old.swap_remove(index)).is_none()
    });
    let diagnostics = new.map(|(place, key)| Diagnostic {
        file: Some(printable(&place.file)),
        line: Some(place.line),
        summary: "Unknown key".to_owned(),
        detail: format!("The provider's schema has no {}, and Terraform would drop it silently.", printable(&key)),
        is_preexisting: false,
    });
    diagnostics.collect()
}
