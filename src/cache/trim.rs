//! Keeps the service's clones and caches under their cap. Nothing is removed while a job could be using it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use bytesize::ByteSize;
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

/// Each folder, and the depth of the entries that can only be removed whole. For providers that is
/// `sources/host/namespace/type/version`.
const AREAS: [(&str, usize); 8] = [
    ("clones", 1),
    ("cache/after-rewrite", 1),
    ("cache/modules", 1),
    ("cache/schemas", 1),
    ("cache/proofs", 1),
    ("cache/registry", 1),
    ("cache/providers", 5),
    ("cache/programs", 2),
];
/// Jobs share this lock, and a trim needs it alone.
const IN_USE: &str = "cache-use.lock";
/// A trim that is waiting holds this one, or a busy service would never let it in.
const ENTRANCE: &str = "cache-entrance.lock";
/// How long new jobs are held back for a trim that is not urgent.
const MAX_WAIT: Duration = Duration::from_secs(3);

struct Entry {
    area: PathBuf,
    path: PathBuf,
    bytes: u64,
    used_at: i64,
}

/// No process trims the caches of `data_dir` for as long as the result lives.
pub async fn hold(data_dir: &Path) -> Result<File> {
    let _entrance = lock(data_dir, ENTRANCE, File::try_lock_shared).await?;
    lock(data_dir, IN_USE, File::try_lock_shared).await
}

/// Over `cap`, removes what was used longest ago, and a fifth more so that jobs are seldom held up. Returns the size.
/// It waits for a long job only at one and a half times `cap`.
pub async fn trim(data_dir: &Path, cap: u64) -> Result<u64> {
    let folder = data_dir.to_owned();
    let size: u64 = tokio::task::spawn_blocking(move || entries(&folder).iter().map(|entry| entry.bytes).sum()).await?;
    if size <= cap {
        return Ok(size);
    }
    let alone = async {
        anyhow::Ok((lock(data_dir, ENTRANCE, File::try_lock).await?, lock(data_dir, IN_USE, File::try_lock).await?))
    };
    let max_wait = if size - cap > cap / 2 { Duration::MAX } else { MAX_WAIT };
    let Ok(locks) = tokio::time::timeout(max_wait, alone).await else { return Ok(size) };
    let locks = locks?;
    let folder = data_dir.to_owned();
    let left = tokio::task::spawn_blocking(move || {
        let _locks = locks;
        shrink(&folder, cap - cap / 5)
    });
    let left = left.await?;
    tracing::info!("trimmed the caches from {} to {}", ByteSize(size), ByteSize(left));
    Ok(left)
}

fn shrink(data_dir: &Path, goal: u64) -> u64 {
    let mut entries = entries(data_dir);
    entries.sort_by_key(|entry| entry.used_at);
    let mut size = entries.iter().map(|entry| entry.bytes).sum();
    for entry in entries {
        if size <= goal {
            break;
        }
        match remove(&entry) {
            Ok(()) => size -= entry.bytes,
            Err(error) => tracing::warn!("cannot remove {}: {error}", entry.path.display()),
        }
    }
    size
}

/// A folder is moved away first, since half of one would pass for the whole after a crash.
fn remove(Entry { area, path, .. }: &Entry) -> std::io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return fs::remove_file(path);
    }
    let moved = area.join(format!("regrade-removed-{}", getrandom::u64().unwrap_or_default()));
    fs::rename(path, &moved)?;
    fs::remove_dir_all(moved)?;
    _ = path.ancestors().skip(1).take_while(|parent| parent != area).try_for_each(fs::remove_dir);
    Ok(())
}

fn entries(data_dir: &Path) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (area, depth) in AREAS {
        let area = data_dir.join(area);
        let mut walk = WalkDir::new(&area).min_depth(1).into_iter();
        while let Some(found) = walk.next() {
            let Ok(found) = found else { continue };
            let is_scratch = found.depth() == 1 && found.file_name().to_string_lossy().starts_with("regrade-");
            if found.depth() == depth || is_scratch {
                if found.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                entries.push(measure(&area, found.into_path()));
            }
        }
    }
    entries
}

/// Only files tell when it was used, since this walk itself reads the folders.
fn measure(area: &Path, path: PathBuf) -> Entry {
    let (mut bytes, mut used_at) = (0, 0);
    let parts = WalkDir::new(&path).follow_root_links(false).into_iter().flatten();
    for metadata in parts.filter_map(|part| part.metadata().ok()) {
        bytes += metadata.blocks() * 512;
        if metadata.is_file() {
            used_at = used_at.max(metadata.atime()).max(metadata.mtime());
        }
    }
    Entry { area: area.to_owned(), path, bytes, used_at }
}

/// Polls, because a thread that waits for a lock cannot be stopped at shutdown.
async fn lock(data_dir: &Path, name: &str, attempt: fn(&File) -> Result<(), TryLockError>) -> Result<File> {
    let path = data_dir.join(name);
    let file = super::create_lock_file(&path)?;
    loop {
        match attempt(&file) {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(50)).await,
            Err(TryLockError::Error(error)) => return Err(error).context(format!("cannot lock {}", path.display())),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs::FileTimes;
    use std::time::SystemTime;

    use tokio::time::timeout;

    use super::*;

    #[tokio::test]
    async fn a_trim_waits_for_jobs_and_removes_whole_entries_that_were_used_longest_ago() {
        let data = tempfile::tempdir().unwrap();
        let (data, megabyte) = (data.path(), 1 << 20);
        let days_since_use = [
            ("postgres/data/base", 9),
            ("cache/providers/regrade-crashed/code/main.tf", 8),
            ("cache/providers/a/host/acme/old/1.0.0/linux_amd64/program", 7),
            ("clones/1/objects/pack", 6),
            ("cache/programs/tofu/1.9.0/tofu", 5),
            ("clones/2/objects/pack", 9),
            ("clones/2/HEAD", 1),
            ("cache/providers/a/host/acme/new/1.0.0/linux_amd64/program", 2),
            ("cache/modules/a/main.tf", 3),
        ];
        for (path, days) in days_since_use {
            let (path, mut content) = (data.join(path), vec![0; megabyte as usize]);
            getrandom::fill(&mut content).unwrap();
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, content).unwrap();
            let read_at = SystemTime::now() - Duration::from_secs(days * 86_400);
            let times = FileTimes::new().set_modified(SystemTime::UNIX_EPOCH).set_accessed(read_at);
            File::open(path).unwrap().set_times(times).unwrap();
        }
        let kept = || days_since_use.map(|(path, _)| data.join(path).exists());

        let job = hold(data).await.unwrap();
        assert_eq!(trim(data, 9 * megabyte).await.unwrap() / megabyte, 8);
        assert_eq!(trim(data, 7 * megabyte).await.unwrap() / megabyte, 8, "a little over, it leaves the job alone");
        let mut trimming = Box::pin(trim(data, 5 * megabyte + megabyte / 4));
        let moment = Duration::from_millis(100);
        while timeout(moment, hold(data)).await.is_ok() {
            assert!(timeout(moment, &mut trimming).await.is_err(), "it did not wait for the job");
        }
        assert_eq!(kept(), [true; 9]);

        drop(job);
        assert_eq!(trimming.await.unwrap() / megabyte, 4);
        assert_eq!(kept(), [true, false, false, false, false, true, true, true, true]);
        assert!(!data.join("cache/providers/a/host/acme/old").exists());
        hold(data).await.unwrap();
    }
}
