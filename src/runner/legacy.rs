//! Terraform 0.11, which has other flags, no JSON output and no mirrors.

use std::path::{Path, PathBuf};

use anyhow::Result;
use semver::Version;

use super::{Output, Session, Tool};

impl Session<'_> {
    /// The program that was named, or the first on `PATH` that says it is 0.11.
    pub async fn tool_for_0_11(&self) -> Option<Tool> {
        let names = self
            .runner
            .settings
            .program
            .iter()
            .map(PathBuf::as_path)
            .chain(["terraform-0.11", "terraform"].map(Path::new));
        let paths: Vec<PathBuf> = names.flat_map(which::which_all).flatten().flat_map(std::fs::canonicalize).collect();
        for tool in paths.into_iter().map(|path| Tool { path, is_opentofu: false }) {
            if self
                .run(&tool, ".", &["version"])
                .await
                .is_ok_and(|output| output.stdout.starts_with("Terraform v0.11."))
            {
                return Some(tool);
            }
        }
        None
    }

    /// With mirrors, it is shown each unpacked release in them that `may_use` accepts by type and version.
    pub async fn install_for_0_11(
        &self,
        tool: &Tool,
        module: &str,
        may_use: impl Fn(&str, &Version) -> bool,
    ) -> Result<Output> {
        const HOST_TO_PLATFORM: usize = 5;
        let name = |path: &Path, up: usize| Some(path.ancestors().nth(up)?.file_name()?.to_str()?.to_owned());
        let is_usable = |slot: &PathBuf| {
            let release = name(slot, 2).zip(name(slot, 1).and_then(|version| version.parse().ok()));
            release.is_some_and(|(kind, version)| may_use(&kind, &version))
        };
        let walks = self.runner.mirrors.iter().map(|mirror| {
            walkdir::WalkDir::new(mirror).follow_links(true).min_depth(HOST_TO_PLATFORM).max_depth(HOST_TO_PLATFORM)
        });
        let slots = walks.flatten().flatten().map(walkdir::DirEntry::into_path).filter(is_usable);
        let flags: Vec<String> = slots.map(|slot| format!("-plugin-dir={}", slot.display())).collect();
        self.install_with(tool, module, &flags).await
    }
}
