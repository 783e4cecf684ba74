//! Webhook signatures and payloads. Only the fields in use are read, so new ones and new actions do no harm.

use hmac::{Hmac, KeyInit, Mac};
use http::HeaderMap;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{Host, Repository};
use crate::config::Secret;

pub struct Delivery {
    /// The same when a delivery is repeated.
    pub id: String,
    pub event: Event,
}

pub enum Event {
    /// To the default branch.
    Push(Repository),
    RepositoriesChanged,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the signature is missing or wrong")]
    Signature,
    #[error("the payload cannot be read; the webhook's content type must be application/json ({0})")]
    Payload(#[from] serde_json::Error),
}

#[derive(Deserialize)]
pub struct ListedRepository {
    pub id: i64,
    pub full_name: String,
    #[serde(default)]
    pub default_branch: String,
    #[serde(default)]
    pub archived: bool,
    #[serde(default)]
    pub mirror: bool,
}

#[derive(Deserialize)]
struct Push {
    #[serde(rename = "ref")]
    reference: String,
    repository: ListedRepository,
    installation: Option<Installation>,
}

#[derive(Deserialize)]
pub struct Installation {
    pub id: i64,
    pub suspended_at: Option<String>,
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// `signature` is a hex HMAC-SHA256 of the body. With no secret configured, nothing is accepted.
pub fn verify(secret: Option<&Secret>, signature: &str, body: &[u8]) -> Result<(), Refusal> {
    let mac = secret.and_then(|secret| Hmac::<Sha256>::new_from_slice(secret.expose().as_bytes()).ok());
    let (mac, signature) =
        mac.zip(hex::decode(signature.trim_start_matches("sha256=")).ok()).ok_or(Refusal::Signature)?;
    mac.chain_update(body).verify_slice(&signature).map_err(|_| Refusal::Signature)
}

impl Delivery {
    pub fn new(id: &str, body: &[u8], event: Event) -> Self {
        Self { id: if id.is_empty() { hex::encode(Sha256::digest(body)) } else { id.to_owned() }, event }
    }
}

impl Host {
    pub(super) fn read_push(&self, body: &[u8]) -> Result<Option<Event>, Refusal> {
        let push: Push = serde_json::from_slice(body)?;
        let is_default = push.reference.strip_prefix("refs/heads/") == Some(&push.repository.default_branch);
        Ok(self
            .repository(&push.repository, push.installation.map(|installation| installation.id))
            .filter(|_| is_default)
            .map(Event::Push))
    }
}
