//! Writes all of an upgrade's files, or none.

use std::fs::{self, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::codebase::{Codebase, parent};

/// Brings the files under `root` from the state `before` to the state `after`.
pub fn write_all(root: &Path, before: &Codebase, after: &Codebase) -> Result<()> {
    let staged = after.changed_since(before).map(|path| {
        let file = stage(root, path, before.text(path), after.text(path).unwrap_or_default());
        Ok((path, file.with_context(|| format!("cannot write {path}; nothing was changed"))?))
    });
    let mut written: Vec<&str> = Vec::new();
    for (path, file) in staged.collect::<Result<Vec<(&str, NamedTempFile)>>>()? {
        if let Err(error) = file.persist(root.join(path)) {
            for path in written {
                let undone = before
                    .text(path)
                    .map_or_else(|| fs::remove_file(root.join(path)), |text| fs::write(root.join(path), text));
                undone.with_context(|| format!("cannot put {path} back after: {error}"))?;
            }
            bail!("cannot write {path}; nothing was changed: {error}");
        }
        written.push(path);
    }
    Ok(())
}

fn stage(root: &Path, path: &str, expected: Option<&str>, text: &str) -> Result<NamedTempFile> {
    let target = root.join(path);
    let permissions = match (fs::symlink_metadata(&target), expected) {
        (Err(error), None) if error.kind() == ErrorKind::NotFound => Permissions::from_mode(0o644),
        (metadata, _) => {
            let metadata = metadata?;
            ensure!(
                metadata.is_file() && Some(fs::read_to_string(&target)?.as_str()) == expected,
                "it changed after regrade read it"
            );
            metadata.permissions()
        }
    };
    let mut file = NamedTempFile::new_in(root.join(parent(path)))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(permissions)?;
    Ok(file)
}
