//! Sets an argument that became required to the value that the old version used.

use std::collections::BTreeSet;

use super::configurations::{Configuration, configurations};
use super::pack::Fill;
use super::pass::{Pass, address};
use super::settings::append;
use crate::codebase::File;
use crate::finding::{Outcome, code};
use crate::hcl::Block;

pub fn fill<'a>(pass: &mut Pass<'a>, file: File<'a>, owner: &'a Block, fill: &Fill) {
    let [within @ .., name] = &fill.path[..] else { return };
    // An override file adds to a block, so either part may have it.
    let parts = pass
        .module
        .blocks(&owner.kind)
        .filter(|(_, other)| other.labels == owner.labels && owner.kind != "provider")
        .count();
    for holder in
        owner.descend(within).into_iter().filter(|holder| holder.body.items.iter().all(|item| item.name() != name))
    {
        let (place, path) = (file.place(&holder.span), code(fill.path.join(".")));
        match from_provider(pass, owner, &fill.from_provider).filter(|_| parts <= 1) {
            Some(value) => {
                append(&mut pass.changes, file, holder, &format!("{name} = {value}"));
                pass.rewrote(
                    place,
                    format!(
                        "{}: {path} is now required, and gets the provider's {}.",
                        address(owner),
                        code(&fill.from_provider)
                    ),
                    None,
                );
            }
            None => {
                let message = format!(
                    "{}: {path} is now required, and the code does not show the provider's {}.",
                    address(owner),
                    code(&fill.from_provider)
                );
                pass.advise(place, Outcome::Manual, message, "Set it to the value that is in the state.");
            }
        }
    }
}

/// Another module's expression would mean something else here, so from a caller only a literal is taken.
fn from_provider(pass: &Pass, owner: &Block, argument: &str) -> Option<String> {
    let values = configurations(pass.module, &Configuration::of(owner)?)?.into_iter().map(|found| {
        let (module, file, provider) = found?;
        let value =
            provider.body.value(argument).filter(|value| module.dir == pass.module.dir || value.as_text().is_some())?;
        Some(file.document.source(&value.span).to_owned())
    });
    let mut values: BTreeSet<String> = values.collect::<Option<_>>()?;
    values.pop_first().filter(|_| values.is_empty())
}
