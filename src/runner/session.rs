//! One scratch copy of a repository, and the terraform commands run in it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use secrecy::ExposeSecret;
use semver::Version;
use tempfile::TempDir;

use super::{Access, Output, Runner, Tool, process};
use crate::codebase::{Address, LOCK_FILE, LockEntry};
use crate::hcl::Document;
use crate::launch::Launch;

/// What programs need in order to start, resolve names and check certificates.
const SYSTEM: &str = "/bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin \
    /usr/local/lib /usr/local/libexec /usr/local/share /nix/store /etc/alternatives /etc/ca-certificates /etc/pki/ca-trust \
    /etc/pki/tls/certs /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/gitconfig /etc/group /etc/hosts \
    /etc/ld.so.cache /etc/localtime /etc/nsswitch.conf /etc/passwd /etc/resolv.conf /dev/random /dev/urandom";
const PROXY_VARIABLES: [&str; 6] = ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"];
const CERTIFICATE_VARIABLES: [&str; 2] = ["SSL_CERT_FILE", "SSL_CERT_DIR"];

pub struct Session<'a> {
    pub(super) runner: &'a Runner,
    access: &'a Access,
    scratch: TempDir,
    /// Providers listen on sockets here, and a socket's path must be short.
    temporary: TempDir,
    readable: Vec<PathBuf>,
    plugin_cache: PathBuf,
}

impl<'a> Session<'a> {
    pub fn new(runner: &'a Runner, access: &'a Access) -> Result<Self> {
        runner.check_sandbox()?;
        let scratch = tempfile::Builder::new().prefix("regrade-").tempdir().context("cannot make a scratch folder")?;
        let temporary =
            tempfile::Builder::new().prefix("regrade-").tempdir_in("/tmp").context("cannot make a folder in /tmp")?;
        // A run that has credentials trusts nothing that another repository's `init` left behind.
        let is_shared = access.is_empty() && fs::create_dir_all(&runner.plugin_cache).is_ok();
        let plugin_cache = if is_shared { runner.plugin_cache.clone() } else { scratch.path().join("providers") };
        fs::create_dir_all(&plugin_cache)?;
        fs::create_dir(scratch.path().join("home"))?;
        let mut readable: Vec<PathBuf> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
        readable.extend(CERTIFICATE_VARIABLES.iter().filter_map(std::env::var_os).map(PathBuf::from));
        readable.extend(runner.mirrors.iter().flat_map(|mirror| mirror_and_links(mirror)));
        readable.push(plugin_cache.clone());
        let cache = crate::hcl::quoted(&plugin_cache.to_string_lossy());
        let cli_config = format!(
            "plugin_cache_dir = {cache}\nplugin_cache_may_break_dependency_lock_file = true\n{}",
            runner.cli_config
        );
        fs::write(scratch.path().join("terraformrc"), cli_config)?;
        Ok(Self { runner, access, scratch, temporary, readable, plugin_cache })
    }

    /// Where the repository's copy goes. Write to it only before the first command, which may leave links there.
    pub fn code(&self) -> PathBuf {
        self.scratch.path().join("code")
    }

    /// Installs modules and providers, without the backend. Only this may write to the provider cache.
    pub async fn install(&self, tool: &Tool, module: &str) -> Result<Output> {
        self.install_with(tool, module, &[]).await
    }

    pub(super) async fn install_with(&self, tool: &Tool, module: &str, flags: &[String]) -> Result<Output> {
        let arguments: Vec<&str> = ["init", "-backend=false", "-input=false", "-no-color"]
            .into_iter()
            .chain(flags.iter().map(String::as_str))
            .collect();
        // Terraform's cache is not safe for two writers.
        let lock = File::create(self.plugin_cache.with_extension("lock"))?;
        let _lock = tokio::task::spawn_blocking(move || lock.lock().map(|()| lock)).await??;
        self.start(tool, module, &arguments, Some(&self.plugin_cache), &BTreeMap::new()).await
    }

    pub async fn run(&self, tool: &Tool, module: &str, arguments: &[&str]) -> Result<Output> {
        self.run_with(tool, module, arguments, &BTreeMap::new()).await
    }

    pub async fn run_with(
        &self,
        tool: &Tool,
        module: &str,
        arguments: &[&str],
        env: &BTreeMap<String, String>,
    ) -> Result<Output> {
        self.start(tool, module, arguments, None, env).await
    }

    /// The schemas of the providers that `install` selected for the module.
    pub async fn schemas(&self, tool: &Tool, module: &str) -> Result<Output> {
        // In the module itself, terraform would first want its backend. So it is asked in an empty one beside the code.
        let lock = self.code().join(module).join(LOCK_FILE);
        ensure!(!lock.is_symlink(), "the lock file was replaced by a link");
        let lock = Document::parse(fs::read_to_string(lock)?)?;
        let releases: Vec<(Address, Version)> =
            LockEntry::all(&lock).map(|entry| (entry.provider, entry.version)).collect();
        self.schemas_of(tool, &releases).await
    }

    pub async fn schemas_of(&self, tool: &Tool, releases: &[(Address, Version)]) -> Result<Output> {
        let entries = releases.iter().enumerate().map(|(index, (provider, version))| {
            format!("p{index} = {{ source = \"{provider}\", version = \"{version}\" }}\n")
        });
        let required: String = entries.collect();
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        File::create_new(folder.path().join("main.tf"))?
            .write_all(format!("terraform {{\nrequired_providers {{\n{required}}}\n}}\n").as_bytes())?;
        let module = folder.path().to_string_lossy();
        let installed = self.install(tool, &module).await?;
        if installed.succeeded {
            self.run(tool, &module, &["providers", "schema", "-json"]).await
        } else {
            Ok(installed)
        }
    }

    async fn start(
        &self,
        tool: &Tool,
        module: &str,
        arguments: &[&str],
        also_writable: Option<&Path>,
        env: &BTreeMap<String, String>,
    ) -> Result<Output> {
        let own = [self.scratch.path(), self.temporary.path(), Path::new("/dev/null")];
        let launch = Launch::Confined {
            readable: self.readable.iter().chain(&self.access.readable).chain([&tool.path]).cloned().collect(),
            writable: own.into_iter().chain(also_writable).map(Path::to_owned).collect(),
        };
        let mut command = launch.command(&self.runner.regrade, &tool.path)?;
        let inherited = PROXY_VARIABLES
            .iter()
            .chain(&CERTIFICATE_VARIABLES)
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.args(arguments).current_dir(self.code().join(module)).envs(inherited);
        command
            .env("PATH", "/usr/local/bin:/usr/bin:/bin")
            .env("HOME", self.scratch.path().join("home"))
            .env("TMPDIR", self.temporary.path());
        command.envs([
            ("CHECKPOINT_DISABLE", "1"),
            ("TF_IN_AUTOMATION", "1"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("GIT_TERMINAL_PROMPT", "0"),
        ]);
        command.envs(env).envs(self.access.env.iter().map(|(name, value)| (name, value.expose_secret())));
        command.env("TF_CLI_CONFIG_FILE", self.scratch.path().join("terraformrc"));
        process::run(command, self.runner.settings.timeout)
            .await
            .with_context(|| format!("`terraform {}` did not finish", arguments[0]))
    }

    /// Terraform's words, fit to be shown: without the credentials it was given, or this machine's scratch path.
    pub fn redact(&self, text: &str) -> String {
        let proxies = PROXY_VARIABLES
            .iter()
            .filter_map(|name| Some(url::Url::parse(&std::env::var(name).ok()?).ok()?.password()?.to_owned()));
        let given = self.access.env.values().flat_map(|value| value.expose_secret().lines()).map(str::to_owned);
        // Shorter values are switches such as `1`, and would blot out ordinary words.
        let secrets = given.chain(proxies).filter(|secret| secret.len() >= 6);
        let text = secrets.fold(text.to_owned(), |text, secret| text.replace(&secret, "[redacted]"));
        text.replace(&format!("{}/", self.code().display()), "")
    }
}

/// Package managers fill a mirror with links, and the sandbox judges a link by its target.
fn mirror_and_links(mirror: &Path) -> impl Iterator<Item = PathBuf> {
    const HOST_TO_BINARY: usize = 6;
    let entries = walkdir::WalkDir::new(mirror).follow_links(true).max_depth(HOST_TO_BINARY).into_iter().flatten();
    entries.filter(|entry| entry.depth() == 0 || entry.path().is_symlink()).map(|entry| entry.into_path())
}
