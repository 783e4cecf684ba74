//! `rules draft`.

use anyhow::Result;

use super::Answer;
use super::args::Draft;
use crate::proof::SchemaSource;
use crate::rewrite::schema::draft;
use crate::upgrade::Upgrader;

pub async fn run(upgrader: &Upgrader, Draft { provider, from, to }: Draft) -> Result<Answer> {
    let tool = upgrader.runner.tool(false)?;
    let old = &upgrader.schema_of(&provider, &from, &tool).await?;
    let new = &upgrader.schema_of(&provider, &to, &tool).await?;
    let (old, new) = tokio::try_join!(
        upgrader.examine((&provider, &from), &tool, [old, new]),
        upgrader.examine((&provider, &to), &tool, [new, old]),
    )?;
    Ok(draft(&upgrader.catalog, &provider, &old, &new).into())
}
