//! Running it for long, and as several processes.

use std::time::Duration;

use regrade::store::Store;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::WITH_TOKEN;
use crate::support::*;

async fn get(url: String) -> (u16, String) {
    let response = http().get(url).bearer_auth(ADMIN_TOKEN).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

#[tokio::test]
async fn a_web_process_queues_what_a_worker_then_does_and_both_can_be_watched() {
    let (project, database) = (Project::new(&[]), Database::start().await);
    project.use_dummy_mirror("acme/widget", &["1.0.0", "2.0.0"]);
    project.write("versions.tf", requiring("acme/widget", "1.0.0"));
    project.commit();
    configure(&project, WITH_TOKEN);
    assert_has(&project.regrade("serve --config ../config.toml --repo . --only web").exits(2).stderr, "database.url");

    let start = |part: &str| {
        let metrics = format!("127.0.0.1:{}", free_port());
        let server = format!("{WITH_TOKEN}\nmetrics_listen = {metrics:?}\ncache_size = \"1 kB\"");
        let forge =
            format!("name = \"plain\"\nkind = \"git\"\nrepositories = [\".\"]\nwebhook_secret = {WEBHOOK_SECRET:?}");
        let url = &database.url;
        configure(
            &project,
            &format!("{server}\n[database]\nurl = {url:?}\n[proof]\nlevel = \"none\"\n[[forge]]\n{forge}"),
        );
        let service = Service::start_with(&project, &format!("--only {part}"), &[("REGRADE_LOG_FORMAT", "json")]);
        (service, format!("http://{metrics}/metrics"))
    };
    project.write("../data/clones/99/pack", "x".repeat(10_000));
    let (web, web_metrics) = start("web");
    let signature = |body: &str| format!("sha256={}", sign(WEBHOOK_SECRET, body));
    assert_eq!(web.post("plain", &[("x-hub-signature-256", &signature("a"))], "a").await, 202);
    let metrics = get(web_metrics.clone()).await.1;
    assert_has(&metrics, "regrade_queue_jobs{state=\"due\"} 1\n");
    assert_has(&metrics, "regrade_request_seconds_count{route=\"/webhooks/{forge}\",status=\"202\"} 1\n");
    assert_eq!(get(format!("{}/metrics", web.url)).await.0, 404);

    let (worker, worker_metrics) = start("worker");
    assert_eq!(web.run(1).await["branch"], "regrade/widget-2");
    database.settle().await;
    assert_eq!(get(format!("{}/healthz", worker.url)).await.0, 200);
    assert_eq!(get(format!("{}/api/v1/runs", worker.url)).await.0, 404);
    assert_has(&get(worker_metrics).await.1, "regrade_job_seconds_count{kind=\"scan\",outcome=\"done\"}");
    assert!(!get(web_metrics).await.1.contains("regrade_job_seconds"));
    eventually("the trim", async || (!project.outside("data/clones/99").exists()).then_some(())).await;

    // The worker outlives a database that fails it.
    database.execute("ALTER TABLE graphile_worker._private_jobs RENAME TO away").await;
    eventually("the failure", async || worker.log().contains("the job queue failed").then_some(())).await;
    database.execute("ALTER TABLE graphile_worker.away RENAME TO _private_jobs").await;
    assert_eq!(web.post("plain", &[("x-hub-signature-256", &signature("c"))], "c").await, 202);
    database.settle().await;
    worker.stop();
    let lines: Vec<Value> = web.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let job = lines.iter().map(|line| &line["span"]).find(|job| job["kind"] == "scan").unwrap();
    assert!(job["id"].is_i64() && job["attempt"] == 1 && job["repository"].is_string(), "{job}");

    // A delivery that is under way at the signal is still answered.
    let address = web.url.trim_start_matches("http://").to_owned();
    let mut delivery = TcpStream::connect(&address).await.unwrap();
    let headers =
        format!("host: a\r\nexpect: 100-continue\r\ncontent-length: 1\r\nx-hub-signature-256: {}", signature("b"));
    delivery.write_all(format!("POST /webhooks/plain HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).await.unwrap();
    delivery.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();
    let stopped = tokio::task::spawn_blocking(|| web.stop());
    eventually("the port to close", async || TcpStream::connect(&address).await.err()).await;
    delivery.write_all(b"b").await.unwrap();
    let mut answer = String::new();
    delivery.read_to_string(&mut answer).await.unwrap();
    assert_has(&answer, "HTTP/1.1 202");
    stopped.await.unwrap();
    assert_eq!(database.count("deliveries").await, 3);
}

#[tokio::test]
async fn processes_share_one_timer_and_only_old_runs_that_were_replaced_are_forgotten() {
    let database = Database::start().await;
    let open = || Store::open(database.url.parse().unwrap());
    let (store, other) = tokio::try_join!(open(), open()).unwrap();
    let hour = Duration::from_secs(3600);
    assert!(store.claim_rescan("a", hour).await.unwrap());
    assert!(!other.claim_rescan("a", hour).await.unwrap());
    assert!(other.claim_rescan("a", Duration::ZERO).await.unwrap());
    database.execute("UPDATE rescans SET started_at = now() - interval '1 hour'").await;
    assert!(other.claim_rescan("a", hour).await.unwrap());

    database.execute("INSERT INTO repositories (forge, external_id, name) VALUES ('a', '1', 'infra')").await;
    let runs = "INSERT INTO runs (repository_id, branch, base_commit, fingerprint, modules, title, verdict, is_draft,
                                  description, diff, head_commit, pull_number, created_at)
                SELECT 1, branch, title, '', '{}', title, '', false, '', '', head, pull, now() - hours * interval '1 hour'
                FROM (VALUES ('linked', 'a', 'h0', 1, 9), ('replaced', 'a', 'h1', 1, 8), ('last of its pull', 'a', 'h2', 1, 7),
                             ('young', 'a', 'h3', 2, 0), ('latest', 'a', 'h4', 2, 0),
                             ('still the head', 'b', 'h5', NULL, 9), ('never pushed', 'b', NULL, NULL, 8),
                             ('old but latest', 'b', NULL, NULL, 7), ('merging', 'c', 'h6', 3, 9),
                             ('proposed', 'c', 'h7', 3, 8), ('on top', 'c', 'h8', 3, 7)) AS v(title, branch, head, pull, hours)";
    database.execute(runs).await;
    database.execute("UPDATE runs SET is_merging = title = 'merging'").await;
    database.execute("UPDATE runs SET modules = '{.}' WHERE title <> 'on top'").await;
    database.execute("INSERT INTO proposals VALUES (1, 1, NULL, NULL, 'ready', true, 1)").await;
    store.forget_old_runs(hour).await.unwrap();
    let kept: Vec<String> =
        sqlx::query_scalar("SELECT title FROM runs ORDER BY id").fetch_all(&database.pool).await.unwrap();
    assert_eq!(
        kept.join(", "),
        "linked, last of its pull, young, latest, still the head, old but latest, merging, proposed, on top"
    );
}

#[test]
fn bash_completes_a_flag() {
    let project = Project::new(&[]);
    project.write("completions", &project.regrade("completions bash").exits(0).stdout);
    let script = "source completions; COMP_WORDS=(regrade upgrade --dry); COMP_CWORD=2
                  _regrade regrade --dry upgrade; echo $COMPREPLY";
    assert_eq!(project.command("bash").args(["-c", script]).output().unwrap().stdout, b"--dry-run\n");
}

#[tokio::test]
async fn deliveries_that_arrive_together_are_each_taken_once_and_a_bad_one_fails_alone() {
    let (project, database) = (Project::new(&[]), Database::start().await);
    let forge = format!("name = \"acme\"\nkind = \"gitea\"\nurl = \"http://127.0.0.1:{}\"\ntoken = \"t\"", free_port());
    let (url, forge) = (&database.url, forge + "\nrepositories = [\"*\"]");
    configure(&project, &format!("[database]\nurl = {url:?}\n[[forge]]\n{forge}\nwebhook_secret = {WEBHOOK_SECRET:?}"));
    let web = Service::start(&project, "--only web");
    let push = async |delivery: usize| {
        // Postgres takes no NUL.
        let name = if delivery == 7 { "acme/\0".to_owned() } else { format!("acme/r{}", delivery % 5) };
        let id = if delivery == 7 { 99 } else { delivery % 5 };
        let repository = serde_json::json!({ "id": id, "full_name": name, "default_branch": "main" });
        let body = serde_json::json!({ "ref": "refs/heads/main", "repository": repository }).to_string();
        let (id, signature) = (delivery.to_string(), sign(WEBHOOK_SECRET, &body));
        let headers = [("x-gitea-event", "push"), ("x-gitea-delivery", &id), ("x-gitea-signature", &signature)];
        web.post("acme", &headers, &body).await
    };
    let statuses = futures_util::future::join_all((0..60).map(|number| push(number / 3))).await;
    for (delivery, repeats) in statuses.chunks(3).enumerate() {
        let mut repeats = repeats.to_vec();
        repeats.sort();
        assert_eq!(repeats, if delivery == 7 { [500; 3] } else { [200, 200, 202] }, "{delivery}");
    }
    let counts = [database.count("deliveries").await, database.count("graphile_worker.jobs").await];
    assert_eq!(counts, [19, 5]);
    web.stop();
}
