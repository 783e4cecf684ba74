//! The command line. Scripts are written against it, so nothing here is renamed or taken away.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use semver::Version;

use crate::codebase::Address;
use crate::proof::Level;
use crate::upgrade::Wanted;

/// Upgrades Terraform and OpenTofu providers: rewrites the code, and proves the result.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 when nothing is left for a person, 1 when something is, 2 on an error."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report outdated providers, and the code that their upgrade would change
    Check(Check),
    /// Rewrite the code, move the versions, and prove the result
    Upgrade(Box<Upgrade>),
    /// Run the bot: webhooks, pull requests and the dashboard
    Serve(Serve),
    /// Send the summary of a plan from your CI to the service
    Report(Report),
    /// List, explain or test the rules
    Rules(Rules),
    /// Check the service's configuration, database, credentials, permissions and terraform
    Doctor(Service),
    /// Print the script that completes commands and flags in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Packs {
    /// A folder of your own rule packs, used beside the built-in ones
    #[arg(long = "rule-folder", value_name = "DIR", global = true)]
    pub folders: Vec<PathBuf>,
    /// Switch a provider's built-in rules off, in favour of your own or of its schema
    #[arg(long = "skip-pack", value_name = "NAME", global = true)]
    pub skipped: Vec<String>,
}

#[derive(Args)]
pub struct Providers {
    /// Use only providers that match, such as 'hashicorp/*'. Where there is no sandbox, no provider runs without it
    #[arg(long = "allow-provider", value_name = "PATTERN")]
    pub allowed: Vec<String>,
}

#[derive(Args)]
pub struct Check {
    /// A repository, or any module in one
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: CheckFormat,
    #[command(flatten)]
    pub providers: Providers,
    #[command(flatten)]
    pub packs: Packs,
}

#[derive(Args)]
pub struct Upgrade {
    /// Covers the modules under it, and the local modules they call
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// A type (helm) or a source address (hashicorp/helm) [default: every provider]
    #[arg(long, value_name = "NAME")]
    pub provider: Option<String>,
    /// The target; 3 or 3.1 means the newest release that starts so [default: the newest release]
    #[arg(long, value_name = "VERSION", requires = "provider")]
    pub to: Option<Wanted>,
    /// The version in use [default: the lock file's, or else the constraint's range]
    #[arg(long, value_name = "VERSION", requires = "provider")]
    pub from: Option<Wanted>,
    /// Run only this rule or pack, and move no version
    #[arg(long = "rule", value_name = "ID", conflicts_with = "to")]
    pub rules: Vec<String>,
    /// Also rewrite what is deprecated but still works
    #[arg(long)]
    pub cleanup: bool,
    /// Confirm that a `first` stage has been applied, which releases the bump
    #[arg(long)]
    pub applied: bool,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub proof: Level,
    /// Print a diff, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
    /// A platform to hash for lock files, such as darwin_arm64, beside this one
    #[arg(long = "lock-platform", value_name = "OS_ARCH")]
    pub lock_platforms: Vec<String>,
    /// The terraform or tofu to prove with [default: the one that each root asks for]
    #[arg(long, value_name = "PROGRAM")]
    pub terraform: Option<PathBuf>,
    /// Environment variables to let terraform see, such as 'AWS_*'; a plan always sees TF_VAR_* and TF_WORKSPACE
    #[arg(long = "pass-env", value_name = "PATTERN")]
    pub env_patterns: Vec<String>,
    /// A file or folder outside the repository to let terraform read
    #[arg(long = "allow-read", value_name = "PATH")]
    pub readable: Vec<PathBuf>,
    #[command(flatten)]
    pub providers: Providers,
    #[command(flatten)]
    pub packs: Packs,
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    pub service: Service,
    /// Handle every repository once, then exit
    #[arg(long)]
    pub once: bool,
    /// Run one half of the service, and leave the other to processes that share its database
    #[arg(long, value_enum, value_name = "PART", ignore_case = true, conflicts_with = "once")]
    pub only: Option<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    /// Webhooks, the API and the dashboard
    Web,
    /// Jobs and the timer
    Worker,
}

#[derive(Args)]
pub struct Service {
    /// The configuration; see config.example.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// A git repository with no forge: regrade pushes its branches, and the dashboard shows the rest
    #[arg(long = "repo", value_name = "PATH_OR_URL")]
    pub repositories: Vec<String>,
}

#[derive(Args)]
#[command(
    after_help = "REGRADE_URL is the service's address. REGRADE_TOKEN is the repository's secret, or GitLab's ID \
    token. On GitHub Actions, leave it out and give the job `id-token: write`."
)]
pub struct Report {
    /// The output of `terraform show -json PLANFILE`, or - for standard input
    #[arg(value_name = "PLAN.json")]
    pub plan: PathBuf,
    /// The same for the base branch, to tell drift from the change
    #[arg(long, value_name = "PLAN.json")]
    pub base: Option<PathBuf>,
    /// The root module, from the top of the repository [default: the current folder]
    #[arg(long, value_name = "PATH")]
    pub module: Option<String>,
    /// The workspace, or any name for the environment [default: the one that terraform has selected]
    #[arg(long, value_name = "NAME")]
    pub workspace: Option<String>,
    /// The commit that was planned [default: the one that is checked out]
    #[arg(long, value_name = "SHA")]
    pub commit: Option<String>,
    /// Print what would be sent, and send nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Rules {
    #[command(subcommand)]
    pub command: RulesCommand,
    #[command(flatten)]
    pub packs: Packs,
}

#[derive(Subcommand)]
pub enum RulesCommand {
    /// List every rule
    List,
    /// Say what a rule does and why, with an example
    Explain { id: String },
    /// Check every example of the built-in rules, or of the packs in DIR
    Test { dir: Option<PathBuf> },
    /// List what a provider's schema loses between two releases, and the rule for each
    Coverage(Boundary),
    /// Break what the rules between two releases write, and count how often the proof notices
    Mutate(Boundary),
}

#[derive(Args)]
pub struct Boundary {
    /// A source address, such as hashicorp/aws
    pub provider: Address,
    #[arg(long, value_name = "VERSION")]
    pub from: Version,
    #[arg(long, value_name = "VERSION")]
    pub to: Version,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum CheckFormat {
    #[default]
    Text,
    Json,
    Sarif,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}
