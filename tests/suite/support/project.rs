//! A folder of Terraform code, with an environment of its own.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{REGRADE, Ran, checkout, tool};

pub const RELEASE: &str = r#"resource "helm_release" "web" {
  name  = "web"
  chart = "./chart"

  set {
    name  = "replicas"
    value = 2
  }
}
"#;

pub fn requiring(provider: &str, constraint: &str) -> String {
    let name = provider.rsplit('/').next().unwrap();
    format!(
        "terraform {{\n  required_providers {{\n    {name} = {{\n      source  = \"{provider}\"\n      version = \"{constraint}\"\n    }}\n  }}\n}}\n"
    )
}

pub fn helm(constraint: &str) -> String {
    requiring("hashicorp/helm", constraint)
}

pub fn calling(source: &str) -> String {
    format!("module \"app\" {{\n  source = \"{source}\"\n}}\n")
}

pub struct Project {
    home: TempDir,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self { home: tempfile::tempdir().unwrap() };
        fs::create_dir(project.dir()).unwrap();
        project.use_mirror(&tool("mirror"));
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn example(name: &str) -> Self {
        let project = Self::new(&[]);
        project.copy_in(&format!("{name}/."), ".");
        project
    }

    pub fn with_chart(self) -> Self {
        self.copy_in("helm-2/chart", "chart");
        self
    }

    pub fn copy_in(&self, example: &str, to: &str) {
        Ran::of(Command::new("cp").arg("-R").arg(checkout().join("examples").join(example)).arg(self.dir().join(to)))
            .exits(0);
    }

    pub fn dir(&self) -> PathBuf {
        self.outside("repository")
    }

    /// A path beside the repository.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.home.path().canonicalize().unwrap().join(name)
    }

    pub fn use_mirror(&self, mirror: &Path) {
        self.configure_terraform(&format!(
            "provider_installation {{\n  filesystem_mirror {{\n    path = {mirror:?}\n  }}\n}}\n"
        ));
    }

    /// A mirror whose packages can be installed and locked, but not started.
    pub fn use_dummy_mirror(&self, provider: &str, versions: &[&str]) {
        let name = provider.rsplit('/').next().unwrap();
        for version in versions {
            let path = format!(
                "../mirror/registry.terraform.io/{provider}/{version}/{}/terraform-provider-{name}",
                platform()
            );
            self.write(&path, version);
        }
        self.use_mirror(&self.outside("mirror"));
    }

    pub fn configure_terraform(&self, text: &str) {
        fs::write(self.outside("terraformrc"), text).unwrap();
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.dir().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_script(&self, path: &str, text: impl AsRef<[u8]>) {
        self.write(path, text);
        Ran::of(self.command("chmod").args(["+x", path])).exits(0);
    }

    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.dir().join(path)).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir().join(path)).unwrap()
    }

    /// Every file's bytes, to show that nothing changed.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries =
            walkdir::WalkDir::new(self.dir()).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        entries.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap())).collect()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.dir()).env_clear().env("HOME", self.outside("")).env("CHECKPOINT_DISABLE", "1");
        command.env("PATH", format!("{}:{}", tool("bin").display(), std::env::var("PATH").unwrap()));
        command.env("TF_CLI_CONFIG_FILE", self.outside("terraformrc")).env("REGRADE_ADMIN_TOKEN", super::ADMIN_TOKEN);
        command
    }

    pub fn regrade(&self, arguments: &str) -> Ran {
        Ran::of(self.command(REGRADE).args(arguments.split_whitespace()))
    }

    /// `report`, as a CI job runs it.
    pub fn report(&self, url: &str, token: &str, arguments: &str) -> Ran {
        let mut command = self.command(REGRADE);
        command.arg("report").args(arguments.split_whitespace());
        Ran::of(command.env("REGRADE_URL", url).env("REGRADE_TOKEN", token))
    }

    /// `upgrade` without a proof, as JSON.
    pub fn upgrade(&self, arguments: &str) -> Ran {
        self.regrade(&format!("upgrade --proof none --format json {arguments}"))
    }

    #[track_caller]
    pub fn terraform(&self, arguments: &str) -> Ran {
        Ran::of(self.command(tool("bin/terraform")).args(arguments.split_whitespace()).env("TF_CLI_ARGS", "-no-color"))
            .exits(0)
    }

    /// Terraform 0.11, after an `init` that sees only these releases of HashiCorp's providers.
    #[track_caller]
    pub fn terraform_0_11(&self, releases: &[&str], arguments: &str) -> Ran {
        let slot = |release: &&str| tool(&format!("mirror/registry.terraform.io/hashicorp/{release}/{}", platform()));
        let flags = releases.iter().map(|release| format!("-plugin-dir={}", slot(release).display()));
        let terraform = || {
            let mut command = self.command(tool("bin/terraform-0.11"));
            command.env("TF_DATA_DIR", self.outside("data-0.11"));
            command
        };
        _ = fs::remove_dir_all(self.outside("data-0.11"));
        Ran::of(terraform().args(["init", "-no-color"]).args(flags)).exits(0);
        Ran::of(terraform().args(arguments.split_whitespace()).env("TF_CLI_ARGS", "-no-color"))
    }

    /// Leaves a lock file, as a user would commit it.
    pub fn lock(&self, module: &str) {
        self.terraform(&format!("-chdir={module} init"));
        fs::remove_dir_all(self.dir().join(module).join(".terraform")).unwrap();
    }

    pub fn plan(&self) -> Value {
        self.terraform("init");
        self.terraform("plan -out=.terraform/plan");
        self.terraform("show -json .terraform/plan").json()
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        let identity = ["-c", "user.name=Tester", "-c", "user.email=tester@regrade.invalid"];
        Ran::of(self.command("git").args(identity).args(arguments.split_whitespace())).exits(0).stdout.trim().to_owned()
    }

    /// Commits everything, in a new repository if need be, and returns the commit.
    pub fn commit(&self) -> String {
        self.git("init --quiet --initial-branch=main");
        self.git("add --all -- . :(exclude,glob)**/.terraform/**");
        self.git("commit --quiet --allow-empty -m Change");
        self.git("rev-parse HEAD")
    }
}

pub fn platform() -> String {
    let slot = fs::read_dir(tool("mirror/registry.terraform.io/hashicorp/helm/3.1.2")).unwrap().next().unwrap();
    slot.unwrap().file_name().into_string().unwrap()
}
