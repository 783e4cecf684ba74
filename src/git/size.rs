//! The limits on a repository's size.

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use git2::{ObjectType, Oid, Repository};

const MAX_FILES: usize = 500_000;

#[derive(Debug, thiserror::Error)]
pub enum TooLarge {
    #[error("the repository is too large: fetching it takes more than {0} (`limits.repository_size`)")]
    Fetch(ByteSize),
    #[error("the repository is too large: its files hold more than {0} (`limits.repository_size`)")]
    Bytes(ByteSize),
    #[error("the repository is too large: it has more than {MAX_FILES} files and folders")]
    Files,
}

/// Before anything is written, since a few objects can stand for any number of files.
pub fn check_tree(repository: &Repository, tree: Oid, limit: ByteSize) -> Result<()> {
    let (objects, mut pending, mut blobs, mut files) = (repository.odb()?, vec![tree], Vec::new(), 0);
    while let Some(tree) = pending.pop() {
        let tree = repository.find_tree(tree)?;
        files += tree.len();
        ensure!(files <= MAX_FILES, TooLarge::Files);
        for entry in &tree {
            match entry.kind() {
                Some(ObjectType::Tree) => pending.push(entry.id()),
                Some(ObjectType::Blob) => blobs.push(entry.id()),
                _ => {}
            }
        }
    }
    let mut bytes = 0;
    for blob in blobs {
        bytes += objects.read_header(blob)?.0 as u64;
        ensure!(bytes <= limit.as_u64(), TooLarge::Bytes(limit));
    }
    Ok(())
}
