//! `report`: reduces a plan to its summary on this machine, and sends only that to the service.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use url::Url;

use super::{Answer, args, json};
use crate::finding::{code, folder, printable};
use crate::git::position;
use crate::proof::{DEFAULT_WORKSPACE, PlanSummary, ReportedPlan};

pub async fn report(args: args::Report) -> Result<Answer> {
    let mut summary = read(&args.plan)?;
    if let Some(base) = &args.base {
        summary.mark_drift(&read(base)?);
    }
    let here = || position(Path::new(".")).context("give `--module` and `--commit`, or run it in a git work tree");
    let module = args.module.map_or_else(|| here().map(|(module, _)| module), Ok)?;
    let commit = args.commit.map_or_else(|| here().map(|(_, commit)| commit.to_string()), Ok)?;
    let workspace = args.workspace.unwrap_or_else(selected_workspace);
    let plan = ReportedPlan { commit, module, workspace, summary, is_applied: args.applied }.checked()?;
    if args.dry_run {
        return Ok(json(&plan)?.into());
    }
    send(&plan).await?;
    let ReportedPlan { commit, module, workspace, summary, is_applied } = &plan;
    let (what, headline) = (if *is_applied { "the apply of " } else { "" }, summary.headline());
    Ok(format!("Reported {what}{} ({}) at {commit:.7}, {headline}.\n", folder(module), code(workspace)).into())
}

fn read(path: &Path) -> Result<PlanSummary> {
    let mut bytes = Vec::new();
    let (shown, done) = match path.to_str() {
        Some("-") => ("standard input".to_owned(), std::io::stdin().read_to_end(&mut bytes)),
        _ => (path.display().to_string(), std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))),
    };
    done.with_context(|| format!("cannot read {shown}"))?;
    PlanSummary::of_file(&bytes).context(shown)
}

/// CI systems set a variable that has no value to the empty string.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn selected_workspace() -> String {
    let data = PathBuf::from(variable("TF_DATA_DIR").unwrap_or_else(|| ".terraform".to_owned()));
    let selected = variable("TF_WORKSPACE").or_else(|| std::fs::read_to_string(data.join("environment")).ok());
    selected.unwrap_or_else(|| DEFAULT_WORKSPACE.to_owned())
}

async fn send(plan: &ReportedPlan) -> Result<()> {
    let url = variable("REGRADE_URL").context("REGRADE_URL is not set; it is the service's address")?;
    let url = Url::parse(&url).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let service = url.context("REGRADE_URL must be like https://regrade.example.com")?.origin().ascii_serialization();
    // A redirect would turn the POST into a GET that seems to succeed.
    let client = crate::forge::client()?;
    let token = match variable("REGRADE_TOKEN") {
        Some(token) => token,
        None => token_from_github(&client, &service).await?,
    };
    let request = client.post(format!("{service}/api/v1/plans")).bearer_auth(&token).json(plan);
    let response = request.send().await.with_context(|| format!("cannot reach {service}"))?;
    let status = response.status();
    let text = printable(&response.text().await.unwrap_or_default()).replace(&token, "[redacted]");
    ensure!(status == reqwest::StatusCode::ACCEPTED, "{service} did not take the plan: {status}: {text:.300}");
    Ok(())
}

async fn token_from_github(client: &reqwest::Client, audience: &str) -> Result<String> {
    let Some((url, pass)) = variable("ACTIONS_ID_TOKEN_REQUEST_URL").zip(variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN"))
    else {
        bail!("there is no token: set REGRADE_TOKEN, or on GitHub Actions give the job `id-token: write`");
    };
    let request = client.get(url).query(&[("audience", audience)]).bearer_auth(pass);
    let ask = async { request.send().await?.error_for_status()?.json::<Value>().await };
    let answer = ask.await.map_err(reqwest::Error::without_url).context("GitHub Actions gives no OIDC token")?;
    answer["value"].as_str().map(str::to_owned).context("GitHub Actions gives no OIDC token")
}
