//! The provider cache that all jobs share. To a repository's code it is a read-only mirror. It is filled by an `init`
//! in a folder that regrade wrote, which is also the only run that gets registry tokens.

use std::fs;
use std::path::Path;

use anyhow::Result;
use semver::Version;

use super::{Access, Output, Runner, Session, Tool};
use crate::cache::take_turn;
use crate::codebase::Address;
use crate::registry::own_platform;

/// Of `host/namespace/type/version/platform`.
pub const SLOT_DEPTH: usize = 5;

impl Runner {
    /// Adds the release of `provider` that `constraint` selects. Returns terraform's output if that fails.
    pub(super) async fn stock(
        &self,
        tool: &Tool,
        provider: &Address,
        constraint: &str,
        access: &Access,
    ) -> Result<Option<Output>> {
        let address = provider.on(tool.registry());
        let is_at_hand = || {
            let slot = Path::new(&address).join(constraint).join(own_platform());
            Version::parse(constraint).is_ok()
                && self.mirrors.iter().chain([&self.providers]).any(|dir| dir.join(&slot).is_dir())
        };
        if is_at_hand() {
            return Ok(None);
        }
        let _turn = take_turn(&self.providers.with_added_extension(address.replace(['/', ':'], "_"))).await?;
        if is_at_hand() {
            return Ok(None);
        }
        // The program may need those files in order to start.
        let access = Access { readable: access.readable.clone(), ..Access::default() };
        let session = Session::for_stocking(self, &access)?;
        fs::create_dir(session.code())?;
        fs::write(session.code().join("main.tf"), requiring([(provider, constraint.to_owned())]))?;
        let output = session.init(tool, ".", &[]).await?;
        if !output.succeeded {
            return Ok(Some(output));
        }
        let staged = session.own_providers();
        for slot in walkdir::WalkDir::new(&staged).min_depth(SLOT_DEPTH).max_depth(SLOT_DEPTH) {
            let slot = slot?;
            let place = self.providers.join(slot.path().strip_prefix(&staged)?);
            // A link leads to a mirror, or to this cache.
            if slot.file_type().is_dir() && !place.exists() {
                place.parent().map(fs::create_dir_all).transpose()?;
                fs::rename(slot.path(), place)?;
            }
        }
        Ok(None)
    }
}

/// A module that does nothing but require these providers.
pub fn requiring<'a>(providers: impl IntoIterator<Item = (&'a Address, String)>) -> String {
    let entries = providers.into_iter().enumerate().map(|(index, (provider, constraint))| {
        let version = if constraint.is_empty() { String::new() } else { format!(", version = \"{constraint}\"") };
        format!("p{index} = {{ source = \"{provider}\"{version} }}\n")
    });
    format!("terraform {{\nrequired_providers {{\n{}}}\n}}\n", entries.collect::<String>())
}
