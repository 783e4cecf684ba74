//! GitLab's webhooks, which carry either the secret itself or a Standard Webhooks signature.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::Utc;
use http::HeaderMap;
use serde::Deserialize;
use serde_json::Value;

use super::{GitLab, wire};
use crate::config::Secret;
use crate::forge::ticks::changed_boxes;
use crate::forge::webhook::{header, is_signed};
use crate::forge::{Comment, Delivery, Event, Host, Refusal, Thread};
use crate::id::{CommentId, IssueNumber, PullNumber};

/// How far a signed delivery's time may be from ours.
const TOLERANCE_SECONDS: u64 = 5 * 60;

#[derive(Deserialize)]
struct Payload {
    project: wire::Project,
    #[serde(rename = "ref")]
    reference: Option<String>,
    user: Option<wire::User>,
    #[serde(default)]
    object_attributes: Attributes,
    #[serde(default)]
    changes: Value,
    merge_request: Option<Numbered<PullNumber>>,
    issue: Option<Numbered<IssueNumber>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attributes {
    id: CommentId,
    iid: PullNumber,
    action: Option<String>,
    /// Only an update that has it brings new commits.
    oldrev: Option<String>,
    description: Option<String>,
    note: String,
    system: bool,
}

#[derive(Deserialize)]
struct Numbered<N> {
    iid: N,
}

/// `None` for a plain secret.
pub fn signing_key(secret: &Secret) -> Option<Result<Vec<u8>>> {
    let key = BASE64_STANDARD.decode(secret.expose().strip_prefix("whsec_")?).ok().filter(|key| key.len() == 32);
    Some(key.context("a `webhook_secret` that starts with `whsec_` must go on with 32 bytes in base64"))
}

impl GitLab {
    /// A signing token is never accepted in the clear.
    pub(super) fn authenticate(&self, headers: &HeaderMap, body: &[u8]) -> Result<(), Refusal> {
        let is_genuine = match (&self.signing_key, &self.webhook_secret) {
            (Some(key), _) => {
                let time = header(headers, "webhook-timestamp");
                let message = [format!("{}.{time}.", header(headers, "webhook-id")).as_bytes(), body].concat();
                let signatures = header(headers, "webhook-signature").split(' ');
                let mut signatures = signatures.filter_map(|one| BASE64_STANDARD.decode(one.strip_prefix("v1,")?).ok());
                time.parse().is_ok_and(|time| Utc::now().timestamp().abs_diff(time) <= TOLERANCE_SECONDS)
                    && signatures.any(|signature| is_signed(key, &message, &signature))
            }
            (None, Some(secret)) => secret.matches(header(headers, "x-gitlab-token")),
            (None, None) => false,
        };
        if is_genuine { Ok(()) } else { Err(Refusal::Signature) }
    }
}

pub fn read(host: &Host, headers: &HeaderMap, body: &[u8]) -> Result<Option<Delivery>, Refusal> {
    let kind = header(headers, "x-gitlab-event").trim_start_matches("Confidential ");
    if !["Push Hook", "Merge Request Hook", "Issue Hook", "Note Hook"].contains(&kind) {
        return Ok(None);
    }
    // Not `X-Gitlab-Event-UUID`, which different deliveries can share.
    let id = ["webhook-id", "idempotency-key"].map(|name| header(headers, name)).into_iter().find(|id| !id.is_empty());
    let event = event(host, kind, serde_json::from_slice(body)?);
    Ok(event.map(|event| Delivery::new(id.unwrap_or_default(), body, event)))
}

fn event(host: &Host, kind: &str, payload: Payload) -> Option<Event> {
    let (repository, attributes) = (payload.project.wanted(host)?, payload.object_attributes);
    match (kind, attributes.action.as_deref()) {
        ("Push Hook", _)
            if payload.reference.as_deref()? == format!("refs/heads/{}", payload.project.default_branch.as_ref()?) =>
        {
            Some(Event::Changed(repository))
        }
        ("Merge Request Hook", Some("close" | "reopen" | "merge")) => Some(Event::Changed(repository)),
        ("Merge Request Hook", Some("open")) => {
            let description = description(Thread::Pull(attributes.iid), payload.user, attributes.description);
            Some(Event::Proposed(repository, attributes.iid, description))
        }
        ("Issue Hook", Some("open")) => {
            let thread = Thread::Issue(IssueNumber(attributes.iid.0));
            Some(Event::Commented(repository, description(thread, payload.user, attributes.description)?))
        }
        ("Merge Request Hook", Some("update")) if attributes.oldrev.is_some() => {
            Some(Event::Proposed(repository, attributes.iid, None))
        }
        ("Merge Request Hook", Some("update")) => {
            let [before, after] = ["previous", "current"].map(|side| payload.changes["description"][side].as_str());
            let ticks = changed_boxes(before?, after?, payload.user.map(Into::into).as_ref());
            Some(Event::Ticked(repository, attributes.iid, ticks))
        }
        // Before 16.11 there is no action, and no delivery for an edit.
        ("Note Hook", Some("create") | None) if !attributes.system => {
            let pull = payload.merge_request.map(|request| Thread::Pull(request.iid));
            let comment = Comment {
                id: attributes.id,
                thread: pull.or(payload.issue.map(|issue| Thread::Issue(issue.iid)))?,
                author: payload.user?.into(),
                body: attributes.note,
                // The payload's own comes in several formats.
                created_at: Utc::now(),
                is_edited: false,
            };
            Some(Event::Commented(repository, comment))
        }
        _ => None,
    }
}

fn description(thread: Thread, author: Option<wire::User>, text: Option<String>) -> Option<Comment> {
    Some(Comment::description(thread, author?.into(), text?, [Utc::now(); 2]))
}
