//! Tokens for private registries, from the places where Terraform looks for them.

use std::collections::BTreeMap;

use secrecy::SecretString;
use serde::Deserialize;

use super::Prefixes;
use crate::hcl::Document;

/// By host, in lower case.
pub type Tokens = BTreeMap<String, SecretString>;

/// Lets the service use a token on behalf of some repositories.
#[derive(Clone)]
pub struct TokenGrant {
    pub host: String,
    /// Over `forge/owner/name`.
    pub owners: Prefixes,
    /// Without it, the one that Terraform has for the host.
    pub token: Option<SecretString>,
}

/// A later source takes precedence: `terraform login`, `credentials` blocks, then `TF_TOKEN_…`.
pub fn find(config: &Document) -> Tokens {
    let blocks = config.body.blocks_of("credentials");
    let written =
        blocks.filter_map(|block| Some((block.labels.first()?.clone(), block.body.text("token")?.to_owned())));
    let variables = std::env::vars_os().filter_map(|(name, token)| {
        let host = name.to_str()?.strip_prefix("TF_TOKEN_")?.replace("__", "-").replace('_', ".");
        Some((host, token.into_string().ok()?))
    });
    let all = logins().unwrap_or_default().into_iter().chain(written).chain(variables);
    all.filter(|(_, token)| !token.trim().is_empty())
        .map(|(host, token)| (host.to_lowercase(), token.trim().into()))
        .collect()
}

fn logins() -> Option<Vec<(String, String)>> {
    #[derive(Deserialize)]
    struct Logins {
        credentials: BTreeMap<String, Login>,
    }
    #[derive(Deserialize)]
    struct Login {
        #[serde(default)]
        token: String,
    }
    let path = dirs::home_dir()?.join(".terraform.d/credentials.tfrc.json");
    let text = std::fs::read_to_string(&path).ok()?;
    let Ok(logins) = serde_json::from_str::<Logins>(text.trim_start_matches('\u{feff}')) else {
        tracing::warn!("{} is not as `terraform login` writes it, and is passed over", path.display());
        return None;
    };
    Some(logins.credentials.into_iter().map(|(host, login)| (host, login.token)).collect())
}
