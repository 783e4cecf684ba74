//! `serve`: starts the parts of the service in order, and stops them again.

mod logging;
mod monitoring;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use axum::Router;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use sqlx::postgres::PgConnectOptions;
use tokio::net::TcpListener;

use super::args::Part;
use super::{Answer, args, interrupted, print};
use crate::bot::Bot;
use crate::config::{self, COMMAND_LINE_FORGE, Config, Secret};
use crate::forge::{self, Forge};
use crate::registry::CliConfig;
use crate::runner::Settings;
use crate::store::{Cluster, Store};
use crate::upgrade::Upgrader;
use crate::{disk, web};

/// How long requests that are under way may take after the signal to stop.
const REQUEST_GRACE: Duration = Duration::from_secs(10);
const QUEUE_PAUSE: Duration = Duration::from_secs(2);

/// Ends at the signal to stop.
type Stop = Shared<BoxFuture<'static, ()>>;

struct Listeners {
    main: TcpListener,
    metrics: Option<TcpListener>,
}

pub async fn serve(args: args::Serve) -> Result<Answer> {
    logging::start()?;
    let config = configuration(&args.service)?;
    ensure!(
        args.only.is_none() || config.database.url.is_some(),
        "`--only` needs `database.url`, since no other process can share the private database"
    );
    let connect = |forge: &config::Forge| Ok((forge.name.clone(), forge::connect(forge, &config.server.data_dir)?));
    let forges: BTreeMap<String, Box<dyn Forge>> = config.forges.iter().map(connect).collect::<Result<_>>()?;
    for (name, _) in forges.iter().filter(|(_, forge)| forge.setup().is_some()) {
        // The new App's key would reach only the process that created it.
        ensure!(args.only.is_none(), "the forge `{name}`: with `--only`, give `token`, or `app_id` and `private_key`");
        let page = if args.once { None } else { config.server.public(&format!("setup/{name}")) };
        let page = page.with_context(|| {
            format!("the forge `{name}`: give `token`, or `app_id` and `private_key`, or serve with `server.public_url` to create an App")
        })?;
        tracing::warn!("the forge `{name}` has no credentials yet; create its App at {page}");
    }
    let upgrader = upgrader(&config)?;
    if config.proof.runs_terraform() && args.only != Some(Part::Web) {
        match upgrader.runner.check_tools().and_then(|()| upgrader.runner.check_sandbox()) {
            Err(error) => tracing::warn!("upgrades will be drafts, since they cannot be proved: {error:#}"),
            Ok(()) => {
                if let Some(missing) = crate::launch::missing_confinement() {
                    tracing::warn!(
                        "this system has no {missing}, so repository code can read all that regrade can, or reach \
                         all that it can; only the providers in `allow.providers` are run"
                    )
                }
            }
        }
    }
    let listeners = if args.once { None } else { Some(Listeners::bind(&config.server).await?) };
    let stop = interrupted()?.boxed().shared();
    let (options, mut cluster) =
        database(&config).await.map_err(|error| disk::explain(error, &config.server.data_dir))?;
    let run = async {
        let bot = Arc::new(Bot {
            store: Store::open(options).await?,
            config,
            forges,
            upgrader,
            isolation_lock: Default::default(),
        });
        match listeners {
            Some(listeners) => run_until(stop, bot, listeners, args.only).await,
            None => run_once(stop, bot).await,
        }
    };
    let result = match &mut cluster {
        Some(cluster) => tokio::select! {
            result = run => result,
            never = cluster.keep_running() => never,
        },
        None => run.await,
    };
    if let Some(cluster) = cluster {
        cluster.stop().await?;
    }
    result.map(|()| String::new().into())
}

impl Listeners {
    async fn bind(server: &config::Server) -> Result<Self> {
        let bind = async |address: SocketAddr| {
            TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
        };
        let metrics = match server.metrics_listen {
            Some(address) => Some(bind(address).await?),
            None => None,
        };
        Ok(Self { main: bind(server.listen).await?, metrics })
    }
}

pub fn upgrader(config: &Config) -> Result<Upgrader> {
    let config::Proof { terraform, timeout, allow_unconfined, .. } = &config.proof;
    let upgrader = super::upgrader(
        &args::Packs { folders: config.upgrade.rule_folders.clone(), skipped: Vec::new() },
        &config.server.data_dir.join("cache"),
        &config.upgrade.lock_platforms,
        CliConfig::from_environment()?.with_grants(config.registries.iter().map(|it| it.grant()).collect())?,
        Settings {
            program: terraform.clone(),
            timeout: *timeout,
            parallel: config.proof.parallel,
            allow_unconfined: *allow_unconfined,
            allowed: config.allow.clone(),
            downloads: config.download.clone(),
        },
    )?;
    config.defaults.check(&upgrader.catalog).map_err(|(_, error)| error.context("[defaults]"))?;
    Ok(Upgrader { level: config.proof.level, ..upgrader })
}

pub fn configuration(args: &args::Service) -> Result<Config> {
    let mut config = args.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
    if !args.repositories.is_empty() {
        ensure!(
            config.forges.iter().all(|forge| forge.name != COMMAND_LINE_FORGE),
            "the forge name `{COMMAND_LINE_FORGE}` is kept for `--repo`"
        );
        let (name, repositories) = (COMMAND_LINE_FORGE.to_owned(), args.repositories.clone());
        config.forges.push(config::Forge { name, repositories, ..Default::default() });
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

async fn run_once(stop: Stop, bot: Arc<Bot>) -> Result<()> {
    let failures = tokio::select! {
        failures = bot.run_once() => failures,
        () = stop => anyhow::bail!("interrupted"),
    };
    bot.remove_abandoned_scratch().await;
    bot.trim_caches().await;
    ensure!(failures == 0, "{failures} of the jobs failed; the log above has the causes");
    Ok(())
}

async fn run_until(stop: Stop, bot: Arc<Bot>, listeners: Listeners, only: Option<Part>) -> Result<()> {
    if let Some(listener) = listeners.metrics {
        tokio::spawn(axum::serve(listener, monitoring::start(bot.store.clone())?).into_future());
    }
    let address = listeners.main.local_addr()?;
    let router = if only == Some(Part::Worker) {
        print(&format!("The worker's health check is at http://{address}/healthz\n"))?;
        web::health_router(bot.clone())
    } else {
        dashboard(&bot, address).await?
    };
    let jobs = async {
        if only != Some(Part::Web) {
            work(stop.clone(), &bot).await;
        }
        Ok(())
    };
    tokio::try_join!(answer_requests(stop.clone(), listeners.main, router), jobs).map(drop)
}

async fn dashboard(bot: &Arc<Bot>, address: SocketAddr) -> Result<Router> {
    let home = bot.config.server.public("").unwrap_or_else(|| format!("http://{address}/"));
    let (token, link) = match &bot.config.server.admin_token {
        Some(token) => (token.clone(), home),
        None => Secret::random().map(|token| (token.clone(), format!("{home}login?token={}", token.expose())))?,
    };
    let router = web::router(bot.clone(), token)?;
    // Not logged: the link may hold the token.
    print(&format!("The dashboard is at {link}\n"))?;
    Ok(router.layer(axum::middleware::from_fn(monitoring::time_request)))
}

async fn answer_requests(stop: Stop, listener: TcpListener, router: Router) -> Result<()> {
    let server = axum::serve(listener, router).with_graceful_shutdown(stop.clone());
    tokio::select! {
        result = server.into_future() => result.context("the web server failed"),
        () = stop.then(|()| tokio::time::sleep(REQUEST_GRACE)) => Ok(()),
    }
}

/// The queue gives up at the first query that fails, so it is started again until the database is back.
async fn work(stop: Stop, bot: &Arc<Bot>) {
    let queue = async {
        loop {
            let worker = bot.clone();
            let handle = move |job, attempt| worker.clone().handle(job, attempt).boxed();
            let Err(error) = bot.store.work(bot.config.server.workers.get(), handle, stop.clone()).await else { break };
            tracing::error!("{:#}", bot.explain(anyhow!("the job queue failed: {error}")));
            if tokio::time::timeout(QUEUE_PAUSE, stop.clone()).await.is_ok() {
                break;
            }
        }
    };
    tokio::select! {
        () = queue => {}
        () = bot.keep_up_forever() => {}
    }
}
