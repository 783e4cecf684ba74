//! Terraform 0.11, which has other flags, no JSON output and no mirrors.

use std::path::{Path, PathBuf};

use anyhow::Result;
use semver::Version;

use super::stock::SLOT_DEPTH;
use super::{Output, Session, Tool};

impl Session<'_> {
    /// With mirrors, it is shown each unpacked release in them that `may_use` accepts by type and version.
    pub async fn install_for_0_11(
        &self,
        tool: &Tool,
        module: &str,
        may_use: impl Fn(&str, &Version) -> bool,
    ) -> Result<Output> {
        let name = |path: &Path, up: usize| Some(path.ancestors().nth(up)?.file_name()?.to_str()?.to_owned());
        let is_usable = |slot: &PathBuf| {
            let release = name(slot, 2).zip(name(slot, 1).and_then(|version| version.parse().ok()));
            release.is_some_and(|(kind, version)| may_use(&kind, &version))
        };
        let walks =
            self.runner.mirrors.iter().map(|mirror| {
                walkdir::WalkDir::new(mirror).follow_links(true).min_depth(SLOT_DEPTH).max_depth(SLOT_DEPTH)
            });
        let slots = walks.flatten().flatten().map(walkdir::DirEntry::into_path).filter(is_usable);
        let flags: Vec<String> = slots.map(|slot| format!("-plugin-dir={}", slot.display())).collect();
        self.init(tool, module, &flags).await
    }
}
