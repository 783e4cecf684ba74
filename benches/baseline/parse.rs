//! What `regrade check` is measured against: finds the code under a folder, reads it and parses it, and no more.

use anyhow::{Context, Result};
use regrade::codebase::{LOCK_FILE, parse_file};
use walkdir::WalkDir;

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).context("give a folder")?;
    let is_own =
        |entry: &walkdir::DirEntry| [".git", ".terraform", "node_modules"].iter().all(|it| entry.file_name() != *it);
    let (mut files, mut bytes) = (0, 0);
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_own) {
        let entry = entry?;
        let path = entry.path().to_string_lossy();
        if entry.file_type().is_file() && [".tf", ".tofu", ".tf.json", LOCK_FILE].iter().any(|end| path.ends_with(end))
        {
            let Ok(text) = std::fs::read_to_string(entry.path()) else { continue };
            (files, bytes) = (files + 1, bytes + text.len());
            drop(std::hint::black_box(parse_file(&path, text)));
        }
    }
    println!("{files} {bytes}");
    Ok(())
}
