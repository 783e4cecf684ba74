//! The command line. Scripts are written against it, so nothing here is renamed or taken away.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use semver::Version;

use crate::codebase::Address;
use crate::proof::Level;
use crate::upgrade::VersionPrefix;

/// Upgrades Terraform and OpenTofu providers: rewrites the code, and checks the result with terraform.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 if all is well, 1 if something needs your attention, 2 on an error.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// List outdated providers and the code that an upgrade would change; writes nothing
    #[command(
        after_help = "Exit status: 1 if a finding is at least as serious as --fail-on, 2 on an error, or else 0. \
        Notes alone do not fail, unless you pass --fail-on note."
    )]
    Check(Check),
    /// Rewrite the code, update constraints and lock files, and check the result
    #[command(
        after_help = "Exit status: 1 if a finding is `manual`, or the proof fails or is incomplete; 2 on an error, \
        with nothing written; or else 0, even with notes and `review` findings."
    )]
    Upgrade(Box<Upgrade>),
    /// Run the service that opens pull requests and shows the dashboard
    Serve(Serve),
    /// Send the summary of a plan from your CI to the service
    Report(Report),
    /// List, explain or test the rewrite rules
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
    /// Also use the rule files in this folder
    #[arg(long = "rule-folder", value_name = "DIR", global = true)]
    pub folders: Vec<PathBuf>,
    /// Do not use the built-in rules for this provider, or for one of its majors, such as aws@6
    #[arg(long = "skip-pack", value_name = "NAME", global = true)]
    pub skipped: Vec<String>,
}

#[derive(Args)]
pub struct Providers {
    /// Use only providers that match, such as 'hashicorp/*'; required on a system with no sandbox
    #[arg(long = "allow-provider", value_name = "PATTERN")]
    pub allowed: Vec<String>,
}

#[derive(Args)]
pub struct Check {
    /// A repository, or any module in one
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// Check only this provider, such as helm or hashicorp/helm; terraform or opentofu means the program [default: all]
    #[arg(long, value_name = "NAME")]
    pub provider: Option<String>,
    /// Report only what the work tree adds since it branched off this branch, tag or commit
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// The least serious finding that gives exit status 1
    #[arg(long, value_enum, value_name = "OUTCOME", default_value_t, ignore_case = true)]
    pub fail_on: FailOn,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: CheckFormat,
    /// Do not read the repository's .regrade.toml
    #[arg(long)]
    pub no_settings: bool,
    #[command(flatten)]
    pub providers: Providers,
    #[command(flatten)]
    pub packs: Packs,
}

#[derive(Args)]
pub struct Upgrade {
    /// Upgrade the modules in this folder, and the local modules they call
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// Upgrade only this provider, such as helm or hashicorp/helm; terraform or opentofu means the program [default: all]
    #[arg(long, value_name = "NAME", group = "dependency")]
    pub provider: Option<String>,
    /// Upgrade the calls to this remote module instead, such as terraform-aws-modules/vpc/aws
    #[arg(long, value_name = "SOURCE", group = "dependency", conflicts_with_all = ["rules", "from", "applied"])]
    pub module: Option<String>,
    /// The version to upgrade to; 3 means the newest 3.x [default: the newest]
    #[arg(long, value_name = "VERSION", requires = "dependency")]
    pub to: Option<VersionPrefix>,
    /// The version you are on [default: from the lock file, or else the constraint]
    #[arg(long, value_name = "VERSION", requires = "provider")]
    pub from: Option<VersionPrefix>,
    /// Run only this rule, or this provider's rules, and leave provider versions as they are
    #[arg(long = "rule", value_name = "ID", conflicts_with = "to")]
    pub rules: Vec<String>,
    /// Also rewrite what is deprecated but still works
    #[arg(long)]
    pub cleanup: bool,
    /// Confirm that you applied the rewrite which had to come first, so the version can change
    #[arg(long)]
    pub applied: bool,
    /// How far to check the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub proof: Level,
    /// Print a diff, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
    /// Do not read the repository's .regrade.toml
    #[arg(long)]
    pub no_settings: bool,
    /// Also write lock file hashes for this platform, such as darwin_arm64
    #[arg(long = "lock-platform", value_name = "OS_ARCH")]
    pub lock_platforms: Vec<String>,
    /// The terraform or tofu to run [default: the one each root module asks for]
    #[arg(long, value_name = "PROGRAM")]
    pub terraform: Option<PathBuf>,
    /// Pass these environment variables to terraform, such as 'AWS_*'; a plan always sees TF_VAR_* and TF_WORKSPACE
    #[arg(long = "pass-env", value_name = "PATTERN")]
    pub env_patterns: Vec<String>,
    /// Let terraform read this file or folder outside the repository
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
    /// Run only this part; another process on the same database runs the other
    #[arg(long, value_enum, value_name = "PART", ignore_case = true, conflicts_with = "once")]
    pub only: Option<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    /// Webhooks, the API and the dashboard
    Web,
    /// Scans, pull requests and other background jobs
    Worker,
}

#[derive(Args)]
pub struct Service {
    /// The configuration; see config.example.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// A plain git repository: regrade pushes branches to it, and opens no pull requests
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
    /// The base branch's plan, to tell existing drift from this change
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
    /// Report that this plan has been applied, so that later groups may follow
    #[arg(long, conflicts_with = "base")]
    pub applied: bool,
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
    /// Run the examples of the built-in rules, or of the rules in DIR
    Test { dir: Option<PathBuf> },
    /// List a provider's breaking changes between two releases, and the rule for each
    Coverage(Boundary),
    /// Print the first draft of a pack for the changes between two releases
    Draft(Draft),
    /// Put mistakes into the rules' output, and count how many `--proof compare` catches
    Mutate(Boundary),
}

#[derive(Args)]
pub struct Draft {
    /// A source address, such as hashicorp/aws
    pub provider: Address,
    /// The older release; the last before the major has the most deprecations
    pub from: Version,
    /// The newer release
    pub to: Version,
}

#[derive(Args)]
pub struct Boundary {
    /// A source address, such as hashicorp/aws
    pub provider: Address,
    /// The older release
    #[arg(long, value_name = "VERSION")]
    pub from: Version,
    /// The newer release
    #[arg(long, value_name = "VERSION")]
    pub to: Version,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum FailOn {
    /// No finding fails
    Never,
    /// What a person must change
    Manual,
    /// Also what regrade can rewrite, but with a risk
    Review,
    /// Also all else that `regrade upgrade` would change, a provider's version included
    #[default]
    #[value(alias = "rewritten")]
    Fixable,
    /// Any finding
    Note,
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
