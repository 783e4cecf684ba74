//! Gives a module in the scratch copy what terraform could not get by itself in the sandbox.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use semver::Version;
use serde_json::{Value, json};

use super::Session;
use crate::codebase::{Address, Constraint, Gap, LOCK_FILE, MODULES_FOLDER, Module, NestedCall};
use crate::runner::needs::{has_0_11_code, required_providers, test_callees};
use crate::worktree::copy_folder;

/// Remote modules may call one another in a circle.
const MAX_RECORDS: usize = 10_000;

/// What `install` and `run` must know of the module.
#[derive(Default)]
pub struct Prepared {
    pub is_unit: bool,
    pub providers: BTreeMap<Address, Constraint>,
    pub locked: BTreeMap<Address, Locked>,
    pub has_remote_modules: bool,
    /// Whether it may call a module that regrade has not fetched.
    pub has_unread_modules: bool,
    pub gaps: Vec<Gap>,
}

/// The release of a provider that a module is to run.
pub struct Locked {
    /// The public registry that the hashes are from, for a provider that names no other.
    pub host: String,
    pub version: Version,
    pub hashes: Vec<String>,
}

impl Session<'_> {
    /// Call it once the code is in place, and before the first command.
    pub fn prepare(&mut self, root: Module, locked: BTreeMap<Address, Locked>) -> Result<()> {
        let (dir, remote) = (self.code().join(root.dir), root.remote_modules());
        if let Some(source) = root.unit_source() {
            link_entries(&self.code().join(source.dir), &dir)?;
        }
        if !has_0_11_code(root) && (root.unit_source().is_some() || !remote.modules.is_empty()) {
            install_modules(root, &dir)?;
        }
        self.prepared = Prepared {
            is_unit: root.outline.unit.is_some(),
            providers: required_providers(root),
            locked,
            has_remote_modules: !remote.modules.is_empty(),
            has_unread_modules: !remote.gaps.is_empty()
                || root.tree().iter().any(|module| !module.is_fully_read())
                || !test_callees(root).is_empty(),
            gaps: remote.gaps.iter().copied().cloned().collect(),
        };
        Ok(())
    }

    /// After `prepare`, gives each call its own copy of its package. The arguments are of one `Installed`.
    pub fn copy_packages(&self, root: Module, packages: &BTreeMap<String, PathBuf>) -> Result<()> {
        let list = self.code().join(root.dir).join(MODULES_FOLDER).join("modules.json");
        if packages.is_empty() || !list.exists() {
            return Ok(());
        }
        for (folder, package) in packages {
            copy_folder(package, &self.code().join(folder))?;
        }
        let dirs: BTreeMap<String, String> =
            root.nested_calls().into_iter().filter_map(|nested| Some((nested.key, nested.dir?))).collect();
        let mut records: Value = serde_json::from_slice(&fs::read(&list)?)?;
        for record in records["Modules"].as_array_mut().into_iter().flatten() {
            if let Some(dir) = record["Key"].as_str().and_then(|key| dirs.get(key)) {
                record["Dir"] = json!(path_clean::clean(relative(root.dir, dir)));
            }
        }
        Ok(fs::write(list, records.to_string())?)
    }
}

/// Terragrunt runs a unit's source with the unit's own files laid over it.
fn link_entries(source: &Path, unit: &Path) -> Result<()> {
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let (name, link) = (entry.file_name(), unit.join(entry.file_name()));
        let is_terraforms = name == LOCK_FILE || name == ".terraform";
        if !is_terraforms && !unit.starts_with(entry.path()) && link.symlink_metadata().is_err() {
            std::os::unix::fs::symlink(entry.path(), link)?;
        }
    }
    Ok(())
}

/// Leaves the modules as an earlier `init` would have, so that none is fetched and no `source` need change.
fn install_modules(root: Module, dir: &Path) -> Result<()> {
    let mut copies: BTreeMap<&Path, PathBuf> = BTreeMap::new();
    let mut records: Vec<Value> = vec![json!({ "Key": "", "Source": "", "Dir": "." })];
    // Each call comes with the key of the remote module that it stands in, and that module's package.
    let mut pending: Vec<(String, Option<PathBuf>, NestedCall)> =
        root.nested_calls().into_iter().map(|nested| (String::new(), None, nested)).collect();
    while records.len() < MAX_RECORDS
        && let Some((prefix, package, NestedCall { key, call, dir: local })) = pending.pop()
    {
        let key = format!("{prefix}{key}");
        let (folder, version) = match (local, root.codebase.remote(&call)) {
            (Some(local), _) => {
                (package.map_or_else(|| relative(root.dir, &local), |package| package.join(&local)), None)
            }
            (None, Some(module)) => {
                if !copies.contains_key(module.package.as_path()) {
                    // No call has a name that starts with a digit.
                    let copy = Path::new(MODULES_FOLDER).join(copies.len().to_string());
                    copy_folder(&module.package, &dir.join(&copy))?;
                    copies.insert(&module.package, copy);
                }
                let copy = &copies[module.package.as_path()];
                pending
                    .extend(module.calls.iter().map(|nested| (format!("{key}."), Some(copy.clone()), nested.clone())));
                (copy.join(&module.dir), if module.is_from_registry { module.version.as_ref() } else { None })
            }
            (None, None) => continue,
        };
        let version = version.map(ToString::to_string).unwrap_or_default();
        records
            .push(json!({ "Key": key, "Source": call.source, "Version": version, "Dir": path_clean::clean(folder) }));
    }
    fs::create_dir_all(dir.join(MODULES_FOLDER))?;
    Ok(fs::write(dir.join(MODULES_FOLDER).join("modules.json"), json!({ "Modules": records }).to_string())?)
}

/// The path from one of the repository's folders to another.
fn relative(from: &str, to: &str) -> PathBuf {
    let [from, to] = [from, to].map(|dir| dir.split('/').filter(|part| *part != ".").collect::<Vec<&str>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    from[shared..].iter().map(|_| "..").chain(to[shared..].iter().copied()).collect()
}
