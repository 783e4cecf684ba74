//! Holds a remote module's code against a provider's schema. Few modules declare an upper bound, so their constraints
//! do not show that a new major breaks them.

use semver::Version;

use super::modules::ModuleReader;
use crate::codebase::{Address, Module, RemoteModule, Series};
use crate::finding::{cause, code};
use crate::rewrite::schema::first_refusal;

impl ModuleReader<'_> {
    /// The first thing in the module that the major of `target` refuses. Also `None` where there is no schema.
    pub async fn refusal(&self, remote: &RemoteModule, provider: &Address, target: &Version) -> Option<String> {
        if !remote.providers.contains_key(provider) {
            return None;
        }
        let (mut fits, major) = (self.fits.lock().await, (provider.clone(), Series::of(target)));
        let key = (remote.package.clone(), remote.dir.clone(), major.0.clone(), major.1.clone());
        if let Some(known) = fits.refusals.get(&key) {
            return known.clone();
        }
        let mut users: Vec<Module> = remote.module()?.tree();
        users.retain(|module| !module.blocks_of(provider).is_empty() && !module.is_0_11());
        if users.is_empty() {
            return None;
        }
        let release = fits.releases.entry(major.clone()).or_insert_with(|| Some(target.clone())).clone()?;
        let schema = match self.upgrader.schema(provider, &release, &users).await {
            Ok(schema) => schema,
            Err(error) => {
                tracing::warn!("modules are not checked against {provider} {release}: {}", cause(&error));
                fits.releases.insert(major, None);
                return None;
            }
        };
        let name = format!("{provider} {}", major.1);
        let first = users.iter().find_map(|module| first_refusal(*module, provider, &schema, &name));
        let refusal = first.map(|it| format!("{}, in {}", it.message.trim_end_matches('.'), code(&it.file)));
        fits.refusals.insert(key, refusal.clone());
        refusal
    }
}
