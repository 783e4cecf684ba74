//! Results kept on disk as JSON.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

pub struct Cache(pub PathBuf);

impl Cache {
    /// The stored result for `key` if it is younger than `max_age`, or else that of `compute`.
    pub async fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        max_age: Duration,
        compute: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let path = self.0.join(hex::encode(Sha256::digest(key)));
        let age = fs::metadata(&path).ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        if let Some(stored) =
            age.filter(|age| *age < max_age).and_then(|_| serde_json::from_slice(&fs::read(&path).ok()?).ok())
        {
            return Ok(stored);
        }
        let fresh = compute.await?;
        // A half-written entry does not parse, and is computed again.
        let json = serde_json::to_vec(&fresh)?;
        if let Err(error) = fs::create_dir_all(&self.0).and_then(|()| fs::write(&path, json)) {
            tracing::warn!("cannot write to the cache {}: {error}", self.0.display());
        }
        Ok(fresh)
    }
}
