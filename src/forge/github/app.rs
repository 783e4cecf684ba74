//! What the App needs, and its creation from a manifest.

use std::fs;
use std::io::{ErrorKind, Write};

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::{GitHub, Installation};
use crate::codebase::is_word;
use crate::config::Secret;
use crate::finding::code_list;
use crate::forge::login::Dialect;
use crate::forge::{Fault, Setup};

const WRITES: [&str; 4] = ["contents", "issues", "pull_requests", "statuses"];
/// Those about installations always arrive, and cannot be subscribed to.
const EVENTS: [&str; 5] = ["issue_comment", "issues", "pull_request", "push", "repository"];

/// As GitHub gives it, and as it is kept: in a file that only the service's user can read.
#[derive(Serialize, Deserialize)]
struct CreatedApp {
    id: u64,
    html_url: String,
    pem: String,
    webhook_secret: Option<String>,
    client_id: Option<String>,
    client_secret: Option<String>,
}

impl GitHub {
    /// A secret in the configuration takes the place of the App's first one.
    pub(super) fn load_app(&self, webhook_secret: Option<Secret>) -> Result<()> {
        let text = match fs::read_to_string(&self.app_file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            text => text.with_context(|| format!("cannot read {}", self.app_file.display()))?,
        };
        let app: CreatedApp =
            serde_json::from_str(&text).ok().with_context(|| format!("{} is damaged", self.app_file.display()))?;
        self.allow_logins(Dialect::GitHubApp, app.client_id.zip(app.client_secret.map(Secret::from)))?;
        self.become_app(app.id, &app.pem.into(), webhook_secret.or(app.webhook_secret.map(Secret::from)))
    }
}

#[async_trait]
impl Setup for GitHub {
    fn form_url(&self, organization: Option<&str>, state: &str) -> Result<Url> {
        ensure!(organization.is_none_or(is_word), "an organization's name has only letters, digits and hyphens");
        let owner = organization.map(|name| format!("organizations/{name}/")).unwrap_or_default();
        Ok(Url::parse_with_params(&self.host.url(&format!("{owner}settings/apps/new")), [("state", state)])?)
    }

    fn manifest(&self, public_url: &str, webhook_url: &str, return_url: &str, login_url: &str) -> String {
        let permissions = WRITES.map(|name| (name, "write")).into_iter().chain([("metadata", "read")]);
        let manifest = json!({
            "name": "regrade",
            "description": "Upgrades Terraform providers: rewrites the code, proves it, and opens the pull request.",
            "url": public_url,
            "public": false,
            "hook_attributes": { "url": webhook_url },
            "redirect_url": return_url,
            "callback_urls": [login_url],
            "default_permissions": permissions.collect::<Value>(),
            "default_events": EVENTS,
        });
        manifest.to_string()
    }

    async fn finish(&self, code: &str) -> Result<String> {
        ensure!(is_word(code), "the code is not one of GitHub's");
        // Made first, since GitHub gives the key only once. Its mode is 0600.
        let folder = self.app_file.parent().context("the data folder has no name")?;
        let file = fs::create_dir_all(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder));
        let mut file = file.with_context(|| format!("cannot write to {}", folder.display()))?;
        // Whoever has the code gets the key, so no error may show the URL.
        let request = self.client.post(format!("{}/app-manifests/{code}/conversions", self.api_url)).json(&json!({}));
        let convert = async { request.send().await?.error_for_status()?.json::<CreatedApp>().await };
        let app = convert.await.map_err(reqwest::Error::without_url).context("GitHub did not accept the code")?;
        file.write_all(&serde_json::to_vec_pretty(&app)?)?;
        file.as_file().sync_all()?;
        file.persist_noclobber(&self.app_file)?;
        self.load_app(None)?;
        Ok(format!("{}/installations/new", app.html_url))
    }
}

pub(super) fn faults(installation: &Installation) -> Vec<Fault> {
    let page = &installation.html_url;
    let writes = WRITES.iter().filter(|name| installation.permissions.get(**name).is_none_or(|level| level != "write"));
    let events = EVENTS.iter().filter(|name| !installation.events.iter().any(|event| event == *name));
    let (id, mut faults) = (installation.id, Vec::new());
    for (verb, names) in [("may not write", code_list(writes)), ("gets no events for", code_list(events))] {
        if !names.is_empty() {
            let remedy = format!("Add them under the App's Permissions & events, then accept the change at {page}.");
            faults.push(Fault::new(format!("installation {id} {verb} {names}"), remedy));
        }
    }
    if installation.suspended_at.is_some() {
        faults.push(Fault::new(format!("installation {id} is suspended"), format!("Resume it at {page}.")));
    }
    faults
}
