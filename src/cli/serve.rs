//! `serve`: starts the parts of the service in order, and stops them again.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures_util::FutureExt;
use sqlx::postgres::PgConnectOptions;
use tokio::net::TcpListener;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::{Answer, args, interrupted, print};
use crate::bot::{Bot, journal};
use crate::config::{self, Config, Secret};
use crate::forge::{self, Forge};
use crate::runner::Settings;
use crate::store::{Cluster, Store};
use crate::upgrade::Upgrader;
use crate::web;

/// The forge that `--repo` adds.
const COMMAND_LINE_FORGE: &str = "command-line";
const DEFAULT_LOG_LEVELS: &str = "regrade=info,graphile_worker=off,sqlx=error,warn";

pub async fn serve(args: args::Serve) -> Result<Answer> {
    start_logging();
    let config = configuration(&args.service)?;
    let connect = |forge: &config::Forge| Ok((forge.name.clone(), forge::connect(forge, &config.server.data_dir)?));
    let forges: BTreeMap<String, Box<dyn Forge>> = config.forges.iter().map(connect).collect::<Result<_>>()?;
    for (name, _) in forges.iter().filter(|(_, forge)| forge.setup().is_some()) {
        let page = config.server.public(&format!("setup/{name}")).filter(|_| !args.once).with_context(|| {
            format!("the forge `{name}`: give `token`, or `app_id` and `private_key`, or serve with `server.public_url` to create an App")
        })?;
        tracing::warn!("the forge `{name}` has no credentials yet; create its App at {page}");
    }
    let upgrader = upgrader(&config)?;
    if config.proof.runs_terraform() {
        match upgrader.runner.check_tools().and_then(|()| upgrader.runner.check_sandbox()) {
            Err(error) => tracing::warn!("upgrades will be drafts, since they cannot be proved: {error:#}"),
            Ok(()) if !crate::launch::can_confine() => {
                tracing::warn!("this system has no Landlock, so repository code can read all that regrade can")
            }
            Ok(()) => {}
        }
    }
    let listen = config.server.listen;
    let listener = if args.once {
        None
    } else {
        Some(TcpListener::bind(listen).await.with_context(|| format!("cannot listen on {listen}"))?)
    };
    let stop = interrupted()?.shared();
    let (options, cluster) = database(&config).await?;
    let run = async {
        let bot = Arc::new(Bot { store: Store::open(options).await?, config, forges, upgrader });
        match listener {
            Some(listener) => run_until(stop, bot, listener).await,
            None => run_once(stop, bot).await,
        }
    };
    let result = run.await;
    if let Some(cluster) = cluster {
        cluster.stop().await?;
    }
    result.map(|()| Answer { output: String::new(), needs_person: false })
}

/// Jobs keep all of regrade's own events, whatever is printed. A filter for each layer would be simpler, but those
/// lose the event that follows a query: sqlx asks whether it may log, and the answer sticks.
fn start_logging() {
    let asked = std::env::var("REGRADE_LOG").ok().and_then(|levels| levels.parse::<Targets>().ok());
    let printed = asked.or(DEFAULT_LOG_LEVELS.parse().ok()).unwrap_or_default();
    let noticed = printed.clone().with_target("regrade", tracing::Level::DEBUG);
    let writer = std::io::stderr.with_filter(move |event| printed.would_enable(event.target(), event.level()));
    let log = tracing_subscriber::fmt::layer().with_target(false).with_ansi(std::io::stderr().is_terminal());
    tracing_subscriber::registry().with(noticed).with(log.with_writer(writer)).with(journal::Recorder).init();
}

pub fn upgrader(config: &Config) -> Result<Upgrader> {
    let config::Proof { terraform, timeout, allow_unconfined, .. } = &config.proof;
    let upgrader = super::upgrader(
        &args::Packs { folders: config.upgrade.rule_folders.clone(), skipped: Vec::new() },
        &config.server.data_dir.join("cache"),
        &config.upgrade.lock_platforms,
        Settings {
            program: terraform.clone(),
            timeout: *timeout,
            allow_unconfined: *allow_unconfined,
            allowed: config.allow.clone(),
            downloads: config.download.clone(),
        },
    )?;
    config.defaults.check(&upgrader.catalog).map_err(|(_, error)| error.context("[defaults]"))?;
    Ok(upgrader)
}

pub fn configuration(args: &args::Service) -> Result<Config> {
    let mut config = args.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
    if !args.repositories.is_empty() {
        ensure!(
            config.forges.iter().all(|forge| forge.name != COMMAND_LINE_FORGE),
            "the forge name `{COMMAND_LINE_FORGE}` is kept for `--repo`"
        );
        config.forges.push(config::Forge::plain(COMMAND_LINE_FORGE, args.repositories.clone()));
    }
    ensure!(!config.forges.is_empty(), "there is nothing to watch: give `--repo`, or a `--config` with a [[forge]]");
    config.server.data_dir = std::path::absolute(&config.server.data_dir)?;
    Ok(config)
}

pub fn database_options(url: &Secret) -> Result<PgConnectOptions> {
    url.expose().parse().ok().context("`database.url` is not a Postgres URL")
}

async fn database(config: &Config) -> Result<(PgConnectOptions, Option<Cluster>)> {
    if let Some(url) = &config.database.url {
        return Ok((database_options(url)?, None));
    }
    let cluster = Cluster::start(&std::env::current_exe()?, &config.server.data_dir).await?;
    Ok((cluster.options.clone(), Some(cluster)))
}

async fn run_once(stop: impl Future<Output = ()>, bot: Arc<Bot>) -> Result<()> {
    let failures = tokio::select! {
        failures = bot.run_once() => failures,
        () = stop => anyhow::bail!("interrupted"),
    };
    ensure!(failures == 0, "{failures} of the jobs failed; the log above has the causes");
    Ok(())
}

async fn run_until(
    stop: impl Future<Output = ()> + Send + 'static,
    bot: Arc<Bot>,
    listener: TcpListener,
) -> Result<()> {
    let address = listener.local_addr()?;
    let home = bot.config.server.public("").unwrap_or_else(|| format!("http://{address}/"));
    let (token, link) = match &bot.config.server.admin_token {
        Some(token) => (token.clone(), home),
        None => Secret::random().map(|token| (token.clone(), format!("{home}login?token={}", token.expose())))?,
    };
    let router = web::router(bot.clone(), token)?;
    // Not logged: the link may hold the token.
    print(&format!("The dashboard is at {link}\n"))?;
    let worker = bot.clone();
    let work = bot.store.work(
        bot.config.server.workers.get(),
        move |job, attempt| worker.clone().handle(job, attempt).boxed(),
        stop,
    );
    tokio::select! {
        result = work => result.context("the job queue failed"),
        result = axum::serve(listener, router).into_future() => result.context("the web server failed"),
        () = bot.rescan_forever() => Ok(()),
    }
}
