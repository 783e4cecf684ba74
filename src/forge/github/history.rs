//! The earlier versions of a description, each with its editor. Only GraphQL has them.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::json;

use super::GitHub;
use crate::forge::ticks::changed_boxes;
use crate::forge::{DescriptionEvent, Repository, User};
use crate::id::{PullNumber, UserId};

/// GitHub lists the newest first.
const QUERY: &str = "query($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) { \
    pullRequest(number: $number) { userContentEdits(first: 100) { \
    nodes { editedAt diff editor { login ... on User { databaseId } ... on Bot { databaseId } } } } } } }";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    edited_at: DateTime<Utc>,
    /// The whole text, despite its name. Null once someone has deleted this version.
    diff: Option<String>,
    editor: Option<Editor>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Editor {
    login: String,
    database_id: Option<UserId>,
}

impl GitHub {
    pub(super) async fn edit_history(
        &self,
        repository: &Repository,
        number: PullNumber,
    ) -> Result<Vec<DescriptionEvent>> {
        let variables =
            json!({ "owner": repository.owner(), "name": repository.name.rsplit('/').next(), "number": number });
        let data = self.query(repository, "a description's history", QUERY, variables).await?;
        let nodes = data["repository"]["pullRequest"]["userContentEdits"]["nodes"].clone();
        let mut versions = serde_json::from_value::<Option<Vec<Version>>>(nodes)?.unwrap_or_default();
        versions.reverse();
        versions.sort_by_key(|version| version.edited_at);
        let (mut events, mut before) = (Vec::new(), None);
        for Version { diff, editor, .. } in versions {
            if let Some(after) = &diff {
                // Without the version before, nothing shows that this editor was the one who ticked.
                let editor = editor.filter(|_| before.is_some());
                let user = editor.and_then(|editor| Some(User { id: editor.database_id?, login: editor.login }));
                let ticks = changed_boxes(before.as_deref().unwrap_or_default(), after, user.as_ref());
                events.extend(ticks.into_iter().map(DescriptionEvent::Ticked));
            }
            before = diff;
        }
        Ok(events)
    }
}
