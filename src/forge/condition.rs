//! A condition on the writes of a piece of work. A write may wait long for its turn, or for a rate limit to end, so
//! the condition is checked after that.

use std::sync::Arc;

use anyhow::Result;
use futures_util::future::BoxFuture;

type Condition = dyn Fn() -> BoxFuture<'static, Result<()>> + Send + Sync;

tokio::task_local! {
    static CONDITION: Arc<Condition>;
}

/// Each write of `work` fails with the error of `condition`, if that has one just before it is sent.
pub async fn writing_only_if<T>(
    condition: impl Fn() -> BoxFuture<'static, Result<()>> + Send + Sync + 'static,
    work: impl Future<Output = T>,
) -> T {
    CONDITION.scope(Arc::new(condition), work).await
}

pub async fn check_write() -> Result<()> {
    match CONDITION.try_with(Arc::clone) {
        Ok(condition) => condition().await,
        Err(_) => Ok(()),
    }
}
