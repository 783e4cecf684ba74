//! Gives a `connection` the `host` that the provider supplied under 0.11.

use super::CleanUpInput;
use crate::finding::code;
use crate::hcl::Block;
use crate::rewrite::edit::{Changes, settings};
use crate::rewrite::operation::{address, other_parts};

pub fn add(changes: &mut Changes, input: &CleanUpInput) {
    let module = changes.module;
    for (file, resource) in module.blocks("resource") {
        let shared = connection(resource);
        let mut lacking: Vec<&Block> = Vec::new();
        for provisioner in resource.body.blocks_of("provisioner") {
            let connections: Vec<&Block> = connection(provisioner).into_iter().chain(shared).collect();
            let needs_host = provisioner.label(0) != Some("local-exec") || !connections.is_empty();
            if needs_host && !connections.iter().any(|connection| connection.body.has("host")) {
                lacking.push(provisioner);
            }
        }
        let Some(first) = lacking.first() else { continue };
        if other_parts(module, resource).any(|part| part.body.has("connection")) {
            continue;
        }
        let place = file.place(&shared.or(connection(first)).unwrap_or(first).span);
        let Some(host) = resource.label(0).and_then(|kind| input.facts.hosts.get(kind)) else {
            let message = "A `connection` needs a `host` now; in 0.11 the provider supplied one.".to_owned();
            changes.manual(place, message, "Set it from `self`, to the address that can be reached.");
            continue;
        };
        let line = format!("host = {host}");
        let own: Option<Vec<&Block>> = lacking.iter().map(|provisioner| connection(provisioner)).collect();
        match shared.map(|shared| vec![shared]).or(own) {
            Some(connections) => {
                for connection in connections {
                    settings::append_argument(changes, file, connection, &line);
                }
            }
            None => settings::append(changes, file, resource, &format!("\nconnection {{\n{line}\n}}")),
        }
        let message = format!("{} connects to {}, the address that 0.11 chose.", address(resource), code(host));
        changes.rewrote(place, message);
    }
}

pub fn connection(block: &Block) -> Option<&Block> {
    block.body.blocks_of("connection").next()
}
