//! One scratch copy of a repository, and the terraform commands run in it. `modules` prepares the root, `install` and
//! `legacy` run `init`, and `plugin` speaks to a provider directly.

mod install;
mod legacy;
mod modules;
mod plugin;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use secrecy::ExposeSecret;
use semver::Version;
use tokio::process::Command;

pub use modules::Locked;
use modules::Prepared;
pub use plugin::Plugin;

use super::{Access, Env, Output, Runner, Tool, process};
use crate::codebase::{Address, LOCK_FILE, LockEntry};
use crate::hcl::{Document, quoted};
use crate::launch::{Launch, Network};
use crate::registry::ProviderPackage;
use crate::scratch::{self, Scratch};

/// What programs need in order to start, resolve names and check certificates.
const SYSTEM: &str = "/bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin \
    /usr/local/lib /usr/local/libexec /usr/local/share /nix/store /etc/alternatives /etc/ca-certificates /etc/pki/ca-trust \
    /etc/pki/tls/certs /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/group /etc/hosts \
    /etc/ld.so.cache /etc/localtime /etc/nsswitch.conf /etc/passwd /etc/resolv.conf /dev/random /dev/urandom";
/// It may hold a token, so it serves only commands that fetch.
const GIT_CONFIG: &str = "/etc/gitconfig";
const CLI_CONFIG: &str = "cli.tfrc";
const PROGRAMS: &str = "bin";
pub const NETWORK_VARIABLES: [&str; 8] =
    ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"];

pub struct Session<'a> {
    runner: &'a Runner,
    pub access: &'a Access,
    scratch: Scratch,
    /// Providers listen on sockets here, and a socket's path must be short.
    temporary: Scratch,
    /// Holds the CLI configuration, the mirror and stand-in programs, outside the folders that providers can write.
    settings: Scratch,
    /// Those that the mirror links to.
    packages: Mutex<Vec<ProviderPackage>>,
    prepared: Prepared,
    is_installed: OnceLock<()>,
}

impl<'a> Session<'a> {
    pub fn new(runner: &'a Runner, access: &'a Access) -> Result<Self> {
        runner.check_sandbox()?;
        let session = Self {
            runner,
            access,
            scratch: scratch::folder()?,
            temporary: scratch::short_folder()?,
            settings: scratch::folder()?,
            packages: Mutex::default(),
            prepared: Prepared::default(),
            is_installed: OnceLock::new(),
        };
        fs::create_dir(session.scratch.path().join("home"))?;
        fs::create_dir(session.mirror())?;
        let (mirror, hosts) = (quoted(&session.mirror().to_string_lossy()), &runner.registry.config.hosts);
        let text = format!("provider_installation {{\nfilesystem_mirror {{\npath = {mirror}\n}}\n}}\n{hosts}");
        fs::write(session.settings.path().join(CLI_CONFIG), text)?;
        Ok(session)
    }

    /// Links to the packages that this session may run. It can read no others.
    fn mirror(&self) -> PathBuf {
        self.settings.path().join("mirror")
    }

    fn keep(&self, package: ProviderPackage) {
        self.packages.lock().unwrap_or_else(PoisonError::into_inner).push(package);
    }

    /// Puts a script on `PATH`, ahead of the system's programs.
    pub fn add_program(&self, name: &str, script: &str) -> Result<()> {
        let folder = self.settings.path().join(PROGRAMS);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(name), script)?;
        Ok(fs::set_permissions(folder.join(name), Permissions::from_mode(0o755))?)
    }

    /// Where the repository's copy goes. Write to it only before the first command, which may leave links there.
    pub fn code(&self) -> PathBuf {
        self.scratch.path().join("code")
    }

    /// The providers that `install` selected for the module.
    pub fn locked(&self, module: &str) -> Result<Vec<(Address, Version)>> {
        let lock = self.code().join(module).join(LOCK_FILE);
        ensure!(lock.symlink_metadata()?.is_file(), "the lock file was replaced by a link");
        let lock = Document::parse(fs::read_to_string(lock)?)?;
        Ok(LockEntry::all(&lock).map(|entry| (entry.provider, entry.version)).collect())
    }

    /// With no network.
    pub async fn run(&self, tool: &Tool, module: &str, args: &[&str]) -> Result<Output> {
        self.run_with(tool, module, args, &Env::new()).await
    }

    /// With no network, and with more variables.
    pub async fn run_with(&self, tool: &Tool, module: &str, args: &[&str], env: &Env) -> Result<Output> {
        self.start(tool, module, args, Network::Closed, env).await
    }

    /// Any program, with no network. It is refused where the sandbox cannot be enforced, whatever terraform may do.
    pub async fn run_program(&self, program: &Path, dir: &str, args: &[String], timeout: Duration) -> Result<Output> {
        if let Some(missing) = crate::launch::missing_confinement() {
            bail!("this system has no {missing} to confine it");
        }
        let mut command = self.command(program, dir, Network::Closed, &Env::new())?;
        command.args(args);
        process::run(command, timeout).await
    }

    /// For the commands of a real plan, which are the only ones that run a provider with a network.
    pub async fn run_on_real_state(&self, tool: &Tool, module: &str, args: &[&str], env: &Env) -> Result<Output> {
        ensure!(
            !self.prepared.is_unit,
            "only Terragrunt knows this unit's backend and inputs, so its plan must come from your own CI"
        );
        if args[0] == "init" {
            self.init(tool, module, args, Network::Open, env).await
        } else {
            self.start(tool, module, args, Network::Open, env).await
        }
    }

    async fn start(&self, tool: &Tool, module: &str, args: &[&str], network: Network, env: &Env) -> Result<Output> {
        let mut command = self.command(&tool.path, module, network, env)?;
        command.args(args);
        let (started, output) = (std::time::Instant::now(), process::run(command, self.runner.settings.timeout).await);
        let output = output.with_context(|| format!("`terraform {}` did not finish", args[0]))?;
        if !output.succeeded {
            // A provider that cannot write only fails to start, and its terraform blames the provider.
            for folder in [self.scratch.path(), self.temporary.path()] {
                crate::disk::ensure_free(folder, bytesize::ByteSize::mib(1))?;
            }
        }
        let outcome = if output.succeeded { "succeeded" } else { "failed" };
        tracing::debug!("terraform {} {outcome} after {:.1} s", args[0], started.elapsed().as_secs_f32());
        // What the other commands print may hold values from the state.
        for line in output.stdout.lines().filter(|line| args[0] == "init" && line.starts_with("- ")) {
            tracing::debug!("{}", crate::finding::printable(&self.redact(line)));
        }
        Ok(output)
    }

    /// In the sandbox, and with an environment of its own.
    fn command(&self, program: &Path, module: &str, network: Network, env: &Env) -> Result<Command> {
        let mut readable: Vec<PathBuf> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
        readable.extend([program.to_owned(), self.settings.path().to_owned()]);
        readable.extend(self.access.readable.iter().cloned().chain(links_in(&self.mirror())));
        // A proxy's address may hold a password.
        let mut inherited = Vec::new();
        if network == Network::Open {
            inherited.extend(NETWORK_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
            let certificates = inherited.iter().filter(|(name, _)| name.starts_with("SSL_"));
            readable.extend(certificates.map(|(_, path)| PathBuf::from(path)).chain([GIT_CONFIG.into()]));
        }
        let own = [self.scratch.path(), self.temporary.path(), Path::new("/dev/null")];
        let launch = Launch::confined(&self.runner.regrade, readable, own.map(Path::to_owned).into(), network);
        let mut command = launch.command(&self.runner.regrade, program)?;
        command.current_dir(self.code().join(module)).envs(inherited);
        command
            .env("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", self.settings.path().join(PROGRAMS).display()))
            .env("HOME", self.scratch.path().join("home"))
            .env("TMPDIR", self.temporary.path());
        command.envs([
            ("CHECKPOINT_DISABLE", "1"),
            ("TF_IN_AUTOMATION", "1"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("GIT_TERMINAL_PROMPT", "0"),
        ]);
        // A provider's socket is in a folder that only this user can enter, and making its certificates is slow.
        if network == Network::Closed && self.access.is_empty() {
            command.env("TF_DISABLE_PLUGIN_TLS", "1");
        }
        command.envs(env).envs(self.access.env.iter().map(|(name, value)| (name, value.expose_secret())));
        command.env("TF_CLI_CONFIG_FILE", self.settings.path().join(CLI_CONFIG));
        Ok(command)
    }

    /// Terraform's words, fit to be shown: without the credentials it was given, or this machine's scratch path.
    pub fn redact(&self, text: &str) -> String {
        let urls = NETWORK_VARIABLES.iter().filter_map(|name| url::Url::parse(&std::env::var(name).ok()?).ok());
        let proxies = urls.filter_map(|url| url.password().map(str::to_owned));
        let given = self.access.env.values().flat_map(|value| value.expose_secret().lines()).map(str::to_owned);
        // Shorter values are switches such as `1`, and would blot out ordinary words.
        let secrets = given.chain(proxies).filter(|secret| secret.len() >= 6);
        let text = secrets.fold(text.to_owned(), |text, secret| text.replace(&secret, "[redacted]"));
        text.replace(&format!("{}/", self.code().display()), "")
    }
}

/// The sandbox judges a link by its target. Package managers make links of a package's files too.
fn links_in(mirror: &Path) -> impl Iterator<Item = PathBuf> {
    const HOST_TO_BINARY: usize = 6;
    let entries = walkdir::WalkDir::new(mirror).follow_links(true).max_depth(HOST_TO_BINARY).into_iter().flatten();
    entries.filter(|entry| entry.path().is_symlink()).map(|entry| entry.into_path())
}
