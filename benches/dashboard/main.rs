//! Times every page of the running service, over HTTP, at full size and at a tenth of it: `cargo bench --bench dashboard`.
//! It needs Postgres's binaries, and fails if a page's 95th percentile is over the limit.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use regrade::store::Cluster;
use sha2::{Digest, Sha256};
use sqlx::{ConnectOptions, PgPool};

const REGRADE: &str = env!("CARGO_BIN_EXE_regrade");
const REPOSITORIES: usize = 10_000;
const LIMIT_MILLISECONDS: f64 = 200.0;
const REQUESTS: usize = 40;
const TOKEN: &str = "token-for-the-benchmark";
/// Of the person with partial access, who may write to half of these.
const READABLE: &str = "forge = 'seeded' AND abs(hashtext(name)) % 10 < 6";

/// `{repository}`, `{run}` and `{job}` stand for another id in each request.
const PAGES: &str = "/ /?group=org-3 /attention /pulls /pulls?verdict=ready&sort=repository /providers /providers/hashicorp/aws
    /providers/hashicorp/aws?state=manual&q=infra-a&page=2 /rollouts/hashicorp/aws /causes /repositories
    /repositories?provider=hashicorp/aws&sort=-behind&page=8 /repositories?q=a1 /repositories/{repository} /modules /findings
    /findings?rule=regrade/outdated-provider&outcome=manual /runs /runs?status=waiting /runs/{run} /changes?run={run} /jobs /jobs/{job}
    /rules /rules?provider=hashicorp/aws&page=10 /rules/regrade/outdated-provider /rules/helm/metadata /activity";

struct Service(Child);

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let (tenth, whole) = (measure(REPOSITORIES / 10).await?, measure(REPOSITORIES).await?);
    println!("\n95th percentile of {REQUESTS} requests, in ms\n");
    println!("| Page | Partial access, a tenth | Partial access | Growth | Admin token |\n|---|--:|--:|--:|--:|");
    for ((page, [small, _]), [partial, admin]) in PAGES.split_whitespace().zip(&tenth).zip(&whole) {
        println!("| `{page}` | {small:.0} | {partial:.0} | ×{:.1} | {admin:.0} |", partial / small);
    }
    let slowest = whole.iter().flatten().copied().fold(0.0, f64::max);
    ensure!(slowest < LIMIT_MILLISECONDS, "the slowest page took {slowest:.0} ms");
    Ok(())
}

/// For each page, the time with partial access and with the admin token.
async fn measure(size: usize) -> Result<Vec<[f64; 2]>> {
    let folder = tempfile::tempdir()?;
    let cluster = Cluster::start(Path::new(REGRADE), folder.path()).await?;
    let database = cluster.options.to_url_lossy().to_string();
    let (service, url) = serve(folder.path(), &database)?;
    let pool = PgPool::connect(&database).await?;
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
    // The service replaces the table of rules when that is first asked for.
    client.get(format!("{url}/rules")).bearer_auth(TOKEN).send().await?.error_for_status()?;
    seed(&pool, size).await?;
    let mut ids = Vec::new();
    for (name, source) in [
        (
            "{repository}",
            "standings s JOIN grants USING (repository_id), LATERAL (SELECT repository_id AS id) r ORDER BY roots DESC",
        ),
        ("{run}", "runs JOIN grants USING (repository_id) ORDER BY cardinality(modules) DESC"),
        ("{job}", "attempts JOIN grants USING (repository_id) WHERE id % 100 = 0"),
    ] {
        let query = sqlx::query_scalar(sqlx::AssertSqlSafe(format!("SELECT id FROM {source} LIMIT {REQUESTS}")));
        ids.push((name, query.fetch_all(&pool).await? as Vec<i64>));
    }
    let people = [("cookie", "regrade_session=partial".to_owned()), ("authorization", format!("Bearer {TOKEN}"))];
    let pages: Vec<&str> = PAGES.split_whitespace().collect();
    let mut times = vec![[Vec::new(), Vec::new()]; pages.len()];
    // Page after page in rounds, so that a busy moment does not fall on one of them alone.
    for round in 0..REQUESTS {
        for (page, times) in pages.iter().zip(&mut times) {
            let fill =
                |path: String, (name, ids): &(&str, Vec<i64>)| path.replace(name, &ids[round % ids.len()].to_string());
            let path = ids.iter().fold(page.to_string(), fill);
            for ((header, value), times) in people.iter().zip(times) {
                let started = Instant::now();
                let response = client.get(format!("{url}{path}")).header(*header, value).send().await?;
                let body = response.error_for_status()?.text().await?;
                times.push(started.elapsed().as_secs_f64() * 1000.0);
                let is_filled = body.contains("<td") || body.contains("class=\"steps\"") || path.contains("/helm/");
                ensure!(is_filled || size < REPOSITORIES, "{path} shows nothing");
            }
        }
    }
    eprintln!("load average: {}", std::fs::read_to_string("/proc/loadavg").unwrap_or_default().trim());
    drop(service);
    pool.close().await;
    cluster.stop().await?;
    let percentile = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[(times.len() * 95).div_ceil(100) - 1]
    };
    Ok(times.into_iter().map(|times| times.map(percentile)).collect())
}

/// It watches one empty repository, since it must watch something.
fn serve(folder: &Path, database: &str) -> Result<(Service, String)> {
    git2::Repository::init(folder.join("empty"))?;
    let server = format!("listen = \"127.0.0.1:0\"\ndata_dir = \"data\"\nadmin_token = {TOKEN:?}");
    std::fs::write(
        folder.join("config.toml"),
        format!("[server]\n{server}\n[database]\nurl = {database:?}\n[proof]\nlevel = \"none\""),
    )?;
    let mut command = Command::new(REGRADE);
    command
        .args(["serve", "--config", "config.toml", "--repo", "empty"])
        .current_dir(folder)
        .env("REGRADE_LOG", "error");
    let (mut service, mut greeting) = (Service(command.stdout(Stdio::piped()).spawn()?), String::new());
    BufReader::new(service.0.stdout.take().context("it has no output")?).read_line(&mut greeting)?;
    let url = greeting.split_whitespace().last().context("the service did not start")?.trim_end_matches('/').to_owned();
    Ok((service, url))
}

async fn seed(pool: &PgPool, size: usize) -> Result<()> {
    let key = hex::encode(Sha256::digest("regrade session  partial"));
    let session = format!(
        "INSERT INTO sessions (key, forge, login, checked_at) VALUES ('{key}', 'seeded', 'someone', now() + interval '1 day');
         INSERT INTO grants SELECT 1, id, id % 2 = 0 FROM repositories WHERE {READABLE}"
    );
    let seed = format!("SET bench.size = {size}; {}", include_str!("seed.sql"));
    // The session comes last, so that Postgres knows as little of it as of anyone who has just logged in.
    for statements in [seed, "VACUUM ANALYZE".to_owned(), "CHECKPOINT".to_owned(), session] {
        sqlx::raw_sql(sqlx::AssertSqlSafe(statements)).execute(pool).await?;
    }
    for table in ["standings", "grants", "roots", "usages", "findings", "runs", "attempts"] {
        let count: i64 =
            sqlx::query_scalar(sqlx::AssertSqlSafe(format!("SELECT count(*) FROM {table}"))).fetch_one(pool).await?;
        eprint!("{table}: {count}, ");
    }
    Ok(())
}
