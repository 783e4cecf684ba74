//! One scratch copy of a repository, and the terraform commands run in it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use secrecy::ExposeSecret;
use semver::Version;

use super::stock::requiring;
use super::supply::Supplied;
use super::{Access, Output, Runner, Tool, process};
use crate::codebase::{Address, LOCK_FILE, LockEntry};
use crate::hcl::Document;
use crate::launch::Launch;
use crate::scratch::{self, Scratch};

/// What programs need in order to start, resolve names and check certificates.
const SYSTEM: &str = "/bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin \
    /usr/local/lib /usr/local/libexec /usr/local/share /nix/store /etc/alternatives /etc/ca-certificates /etc/pki/ca-trust \
    /etc/pki/tls/certs /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/gitconfig /etc/group /etc/hosts \
    /etc/ld.so.cache /etc/localtime /etc/nsswitch.conf /etc/passwd /etc/resolv.conf /dev/random /dev/urandom";
const CLI_CONFIG: &str = "cli.tfrc";
pub const NETWORK_VARIABLES: [&str; 8] =
    ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"];

pub struct Session<'a> {
    pub(super) runner: &'a Runner,
    access: &'a Access,
    scratch: Scratch,
    /// Providers listen on sockets here, and a socket's path must be short.
    temporary: Scratch,
    /// Holds the CLI configuration, outside the folders that providers can write.
    settings: Scratch,
    readable: Vec<PathBuf>,
    /// By module.
    supplied: Mutex<BTreeMap<String, Supplied>>,
    plugins: PathBuf,
}

/// A plugin cache for sessions that follow one another. It is not safe for two at once.
#[derive(Default)]
pub struct Plugins(OnceCell<Scratch>);

impl<'a> Session<'a> {
    pub fn new(runner: &'a Runner, access: &'a Access) -> Result<Self> {
        Self::sharing(runner, access, None)
    }

    pub fn sharing(runner: &'a Runner, access: &'a Access, plugins: Option<&Plugins>) -> Result<Self> {
        // Where the cache cannot be written, each session installs for itself.
        let stock = fs::create_dir_all(&runner.providers).is_ok().then_some(runner.providers.as_path());
        // A run that has credentials checks the lock file's hashes. An unpacked package cannot match a `zh:` one.
        let sources = runner.cli_config.for_sandbox(stock, !access.is_empty());
        Self::open(runner, access, &std::env::temp_dir(), &sources, plugins)
    }

    /// With registry tokens, and beside the shared cache, so that what it installs can be moved there.
    pub(super) fn for_stocking(runner: &'a Runner, access: &'a Access) -> Result<Self> {
        let beside = runner.providers.parent().context("the cache has no folder")?;
        Self::open(runner, access, beside, &runner.cli_config.with_tokens(&runner.providers), None)
    }

    fn open(
        runner: &'a Runner,
        access: &'a Access,
        within: &Path,
        sources: &str,
        plugins: Option<&Plugins>,
    ) -> Result<Self> {
        runner.check_sandbox()?;
        let (scratch, temporary) = (scratch::folder(within)?, scratch::folder(scratch::SHORT)?);
        let settings = scratch::folder(std::env::temp_dir())?;
        let mut readable: Vec<PathBuf> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
        let certificates = NETWORK_VARIABLES.iter().filter(|name| name.starts_with("SSL_"));
        readable.extend(certificates.filter_map(std::env::var_os).map(PathBuf::from));
        readable.extend(runner.mirrors.iter().flat_map(|mirror| mirror_and_links(mirror)));
        readable.extend([runner.providers.clone(), settings.path().join(CLI_CONFIG)]);
        let plugins = match plugins {
            Some(Plugins(shared)) => {
                let fresh = scratch::folder(within)?;
                shared.get_or_init(|| fresh).path().to_owned()
            }
            None => scratch.path().join("providers"),
        };
        let session =
            Self { runner, access, scratch, temporary, settings, readable, supplied: Mutex::default(), plugins };
        fs::create_dir(session.scratch.path().join("home"))?;
        fs::create_dir_all(session.own_providers())?;
        let cache = crate::hcl::quoted(&session.own_providers().to_string_lossy());
        let text = format!("plugin_cache_dir = {cache}\nplugin_cache_may_break_dependency_lock_file = true\n{sources}");
        fs::write(session.settings.path().join(CLI_CONFIG), text)?;
        Ok(session)
    }

    /// This session's own plugin cache.
    pub(super) fn own_providers(&self) -> PathBuf {
        self.plugins.clone()
    }

    pub(super) fn supplied(&self) -> MutexGuard<'_, BTreeMap<String, Supplied>> {
        self.supplied.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the repository's copy goes. Write to it only before the first command, which may leave links there.
    pub fn code(&self) -> PathBuf {
        self.scratch.path().join("code")
    }

    /// Installs modules and providers, without the backend.
    pub async fn install(&self, tool: &Tool, module: &str) -> Result<Output> {
        let mut wanted: BTreeMap<Address, String> = BTreeMap::new();
        for (provider, constraint) in self.supplied().get(module).iter().flat_map(|supplied| &supplied.providers) {
            let locked = self.locked(module).unwrap_or_default().into_iter().find(|(locked, _)| locked == provider);
            match locked {
                Some((_, version)) => wanted.insert(provider.clone(), version.to_string()),
                None if self.is_private(tool, provider) => wanted.insert(provider.clone(), constraint.to_string()),
                None => None,
            };
        }
        if let Some(failure) = self.stock(tool, wanted).await? {
            return Ok(failure);
        }
        let output = self.init(tool, module, &[]).await?;
        if output.succeeded {
            // No provider has been started yet, and the lock file names all that would be. Later jobs will want them too.
            let installed = self.locked(module).unwrap_or_default().into_iter();
            self.stock(tool, installed.map(|(provider, version)| (provider, version.to_string())).collect()).await?;
        }
        Ok(output)
    }

    /// Fails for a provider that is not allowed. Returns terraform's output where a private one cannot be had.
    async fn stock(&self, tool: &Tool, wanted: BTreeMap<Address, String>) -> Result<Option<Output>> {
        for (provider, constraint) in &wanted {
            self.runner.settings.allowed.check_provider(provider)?;
            if self.is_private(tool, provider) {
                if let Some(failure) = self.runner.stock(tool, provider, constraint, self.access).await? {
                    return Ok(Some(failure));
                }
            } else if self.access.is_empty() {
                // The module's own `init` can fetch it too, and reports what goes wrong.
                _ = self.runner.stock(tool, provider, constraint, self.access).await;
            }
        }
        Ok(None)
    }

    fn is_private(&self, tool: &Tool, provider: &Address) -> bool {
        self.runner.cli_config.is_private(&provider.on(tool.registry()))
    }

    pub(super) async fn init(&self, tool: &Tool, module: &str, flags: &[String]) -> Result<Output> {
        let arguments: Vec<&str> = ["init", "-backend=false", "-input=false", "-no-color"]
            .into_iter()
            .chain(flags.iter().map(String::as_str))
            .collect();
        self.run(tool, module, &arguments).await
    }

    /// The providers that `install` selected for the module.
    pub fn locked(&self, module: &str) -> Result<Vec<(Address, Version)>> {
        let lock = self.code().join(module).join(LOCK_FILE);
        ensure!(lock.symlink_metadata()?.is_file(), "the lock file was replaced by a link");
        let lock = Document::parse(fs::read_to_string(lock)?)?;
        Ok(LockEntry::all(&lock).map(|entry| (entry.provider, entry.version)).collect())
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
        let wants_backend = arguments[0] == "init" && !arguments.contains(&"-backend=false");
        ensure!(
            !(wants_backend && self.supplied().get(module).is_some_and(|supplied| supplied.is_unit)),
            "only Terragrunt knows this unit's backend and inputs, so its plan must come from your own CI"
        );
        self.start(tool, module, arguments, env).await
    }

    /// In a module itself, terraform would first want its backend. So it is asked in an empty one beside the code.
    pub async fn schemas_of(&self, tool: &Tool, releases: &[(Address, Version)]) -> Result<Output> {
        let wanted = || releases.iter().map(|(provider, version)| (provider, version.to_string()));
        if let Some(failure) =
            self.stock(tool, wanted().map(|(provider, version)| (provider.clone(), version)).collect()).await?
        {
            return Ok(failure);
        }
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        File::create_new(folder.path().join("main.tf"))?.write_all(requiring(wanted()).as_bytes())?;
        let module = folder.path().to_string_lossy();
        let installed = self.init(tool, &module, &[]).await?;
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
        env: &BTreeMap<String, String>,
    ) -> Result<Output> {
        let own = [self.scratch.path(), self.temporary.path(), &self.plugins, Path::new("/dev/null")];
        let launch = Launch::Confined {
            readable: self.readable.iter().chain(&self.access.readable).chain([&tool.path]).cloned().collect(),
            writable: own.into_iter().map(Path::to_owned).collect(),
        };
        let mut command = launch.command(&self.runner.regrade, &tool.path)?;
        let inherited = NETWORK_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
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
        command.env("TF_CLI_CONFIG_FILE", self.settings.path().join(CLI_CONFIG));
        let (started, output) = (std::time::Instant::now(), process::run(command, self.runner.settings.timeout).await);
        let output = output.with_context(|| format!("`terraform {}` did not finish", arguments[0]))?;
        if !output.succeeded {
            // A provider that cannot write only fails to start, and its terraform blames the provider.
            own[..2].iter().try_for_each(|folder| crate::disk::ensure_free(folder, bytesize::ByteSize::mib(1)))?;
        }
        let outcome = if output.succeeded { "succeeded" } else { "failed" };
        tracing::debug!("terraform {} {outcome} after {:.1} s", arguments[0], started.elapsed().as_secs_f32());
        // What the other commands print may hold values from the state.
        let said = output.stdout.lines().filter(|line| arguments[0] == "init" && line.starts_with("- "));
        said.for_each(|line| tracing::debug!("{}", crate::finding::printable(&self.redact(line))));
        Ok(output)
    }

    /// Terraform's words, fit to be shown: without the credentials it was given, or this machine's scratch path.
    pub fn redact(&self, text: &str) -> String {
        let proxies = NETWORK_VARIABLES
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
