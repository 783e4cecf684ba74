//! What a webhook comes to, and its signature.

use hmac::{Hmac, KeyInit, Mac};
use http::HeaderMap;
use sha2::{Digest, Sha256};

use super::{Comment, Repository, Tick};
use crate::config::Secret;
use crate::id::PullNumber;

pub struct Delivery {
    /// The same when a delivery is repeated.
    pub id: String,
    pub event: Event,
}

pub enum Event {
    /// The default branch moved, or a pull request was closed or reopened.
    Changed(Repository),
    /// A pull request was opened, with that description, or got new commits.
    Proposed(Repository, PullNumber, Option<Comment>),
    /// Boxes were ticked or unticked in a pull request's description.
    Ticked(Repository, PullNumber, Vec<Tick>),
    /// A new comment, or the description of a new issue. Edits are no events.
    Commented(Repository, Comment),
    RepositoriesChanged,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the signature is missing or wrong")]
    Signature,
    #[error("the payload cannot be read; the webhook's content type must be application/json ({0})")]
    Payload(#[from] serde_json::Error),
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// `signature` is a hex HMAC-SHA256 of the body. With no secret configured, nothing is accepted.
pub fn verify(secret: Option<&Secret>, signature: &str, body: &[u8]) -> Result<(), Refusal> {
    let given = secret.zip(hex::decode(signature.trim_start_matches("sha256=")).ok());
    let is_right = given.is_some_and(|(secret, signature)| is_signed(secret.expose().as_bytes(), body, &signature));
    if is_right { Ok(()) } else { Err(Refusal::Signature) }
}

pub fn is_signed(key: &[u8], message: &[u8], signature: &[u8]) -> bool {
    Hmac::<Sha256>::new_from_slice(key).is_ok_and(|mac| mac.chain_update(message).verify_slice(signature).is_ok())
}

impl Event {
    pub fn repository(&self) -> Option<&Repository> {
        match self {
            Self::Changed(repository)
            | Self::Proposed(repository, ..)
            | Self::Ticked(repository, ..)
            | Self::Commented(repository, _) => Some(repository),
            Self::RepositoriesChanged => None,
        }
    }
}

impl Delivery {
    pub fn new(id: &str, body: &[u8], event: Event) -> Self {
        Self { id: if id.is_empty() { hex::encode(Sha256::digest(body)) } else { id.to_owned() }, event }
    }
}
