//! Takes a plan's summary from a repository's own CI. The token alone says which repository that is.

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode};

use super::{Answer, App};
use crate::bot::Bot;
use crate::finding::{cause, code};
use crate::forge::header;
use crate::id::RepositoryId;
use crate::proof::ReportedPlan;

/// Room for some 50,000 changes.
pub const MAX_BYTES: usize = 8 << 20;

type Reply = (StatusCode, String);

pub async fn receive(app: App, headers: HeaderMap, body: Bytes) -> Answer<Reply> {
    let token = header(&headers, "authorization").strip_prefix("Bearer ").unwrap_or_default().trim();
    let plan = || anyhow::Ok(serde_json::from_slice::<ReportedPlan>(&body)?).and_then(ReportedPlan::checked);
    let (status, text) = match repository_of(&app.bot, token).await?.map(|id| (id, plan())) {
        Err(refusal) => refusal,
        Ok((_, Err(error))) => (StatusCode::BAD_REQUEST, format!("that is no plan summary: {}", cause(&error))),
        Ok((id, Ok(plan))) => {
            match plan.is_applied {
                true => app.bot.store.accept_apply(id, &plan).await?,
                false => app.bot.store.accept_plan(id, &plan).await?,
            }
            (StatusCode::ACCEPTED, "queued".to_owned())
        }
    };
    Ok((status, text + "\n"))
}

async fn repository_of(bot: &Bot, token: &str) -> anyhow::Result<Result<RepositoryId, Reply>> {
    let refuse = |reason: &str| Ok(Err((StatusCode::UNAUTHORIZED, reason.to_owned())));
    let mut reporters = bot.config.proof.reporters.iter();
    if let Some(reporter) = reporters.find(|it| it.secret.current().matches(token)) {
        let mut found = bot.store.find_repositories(Some(reporter.repository.trim()), None).await?;
        found.retain(|(_, forge)| bot.forges.contains_key(forge) && reporter.forge.iter().all(|only| only == forge));
        let name = code(&reporter.repository);
        if found.is_empty() {
            let advice = "If the name has passed to another repository, `proof.report` must add `#` and that one's id";
            return Ok(Err((StatusCode::NOT_FOUND, format!("regrade does not watch {name}. {advice}"))));
        }
        return Ok(only(&found, &name));
    }
    // Several forges may be one host, each with its own credentials.
    let issuers = bot.forges.iter().filter_map(|(name, forge)| Some((name, forge.issuer()?)));
    let issuers: Vec<_> = issuers.filter(|(_, issuer)| issuer.is_named_in(token)).collect();
    let Some((_, issuer)) = issuers.first() else {
        return refuse("the token is neither a secret in `proof.report` nor an OIDC token of a configured forge");
    };
    let Some(audience) = bot.config.server.public("") else {
        return refuse("OIDC tokens need `server.public_url`, which is their audience");
    };
    let id = match issuer.verify(token, audience.trim_end_matches('/')).await? {
        Ok(id) => id,
        Err(reason) => return refuse(&reason),
    };
    let mut found = bot.store.find_repositories(None, Some(&id)).await?;
    found.retain(|(_, forge)| issuers.iter().any(|(name, _)| *name == forge));
    Ok(only(&found, "the token's repository"))
}

fn only(found: &[(RepositoryId, String)], shown: &str) -> Result<RepositoryId, Reply> {
    match found {
        [(id, _)] => Ok(*id),
        [] => Err((StatusCode::NOT_FOUND, format!("regrade does not watch {shown}"))),
        _ => Err((StatusCode::CONFLICT, format!("several forges have {shown}; name one as `forge` in `proof.report`"))),
    }
}
