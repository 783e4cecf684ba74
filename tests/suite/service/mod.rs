//! The service on plain git: its own Postgres, the queue, the pages and the configuration.

#[cfg(target_os = "linux")]
mod checks;
mod earlier_release;
#[cfg(target_os = "linux")]
mod earlier_service;
mod faults;
mod operations;
mod plans;
mod settings;

use crate::support::*;

const WITH_TOKEN: &str = "admin_token = { env = \"REGRADE_ADMIN_TOKEN\" }";

fn outdated() -> Project {
    let project = Project::new(&[("versions.tf", &helm("~> 2.17")), ("main.tf", RELEASE)]);
    project.commit();
    project
}

#[tokio::test]
async fn a_local_repository_gets_a_branch_and_the_private_database_outlives_the_process() {
    let project = outdated();
    project.write("main.tf", "uncommitted work");
    project.git("add main.tf");
    configure(&project, WITH_TOKEN);
    project.regrade("serve --config ../config.toml --repo . --once").exits(0);
    assert_has(&project.git("show regrade/helm-3:main.tf"), "set = [");
    assert_eq!(
        (project.git("status --short"), project.read("main.tf")),
        ("M  main.tf".into(), "uncommitted work".into())
    );
    assert!(!project.outside("data/postgres/data/postmaster.pid").exists(), "Postgres was stopped");

    let service = Service::start(&project, "--repo .");
    assert_has(
        &project.regrade("serve --config ../config.toml --repo . --once").exits(2).stderr,
        "another regrade is using",
    );
    drop(service);
    let service = Service::start(&project, "--repo .");
    assert_eq!(service.run(1).await["head_commit"], project.git("rev-parse regrade/helm-3"));
    service.stop();
}

#[tokio::test]
async fn the_timer_notices_a_missed_push_and_a_new_release() {
    let project = Project::new(&[]);
    project.use_dummy_mirror("acme/widget", &["1.0.0", "2.0.0"]);
    let first = project.commit();
    configure(&project, &format!("{WITH_TOKEN}\nrescan_every = \"200ms\"\n[proof]\nlevel = \"none\""));
    let service = Service::start(&project, "--repo .");
    service.scanned(&first).await;
    project.write("versions.tf", requiring("acme/widget", "1.0.0"));
    project.commit();
    assert_has(service.run(1).await["description"].as_str().unwrap(), "no rules for acme/widget 2");
    project.use_dummy_mirror("acme/widget", &["2.1.0"]);
    let run = service.run(2).await;
    assert_eq!([&run["branch"], &run["title"]], ["regrade/widget-2", "Upgrade acme/widget 1.0.0 → 2.1.0"]);
}

#[tokio::test]
async fn a_job_survives_a_crash_in_mid_proof() {
    let (project, database) = (outdated(), Database::start().await);
    // It never answers, so the job is certain to be under way when the service is killed.
    project.write_script("../stuck/terraform", "#!/bin/sh\n[ $1 = version ] || exec sleep 600\n");
    let settings = format!("{WITH_TOKEN}\n[database]\nurl = {:?}\n", database.url);
    configure(&project, &format!("{settings}[proof]\nterraform = \"../stuck/terraform\""));
    let service = Service::start(&project, "--repo .");
    eventually("the proof", async || service.log().contains("validating").then_some(())).await;
    drop(service);
    assert_eq!(
        database.count("graphile_worker.jobs WHERE locked_at IS NOT NULL AND queue_name LIKE 'repository:%'").await,
        1
    );

    configure(&project, &settings);
    let service = Service::start(&project, "--repo .");
    assert_eq!(service.run(1).await["is_draft"], false);
    database.settle().await;
    assert_eq!(database.count("runs").await, 1);
}

#[tokio::test]
async fn everything_but_the_health_check_needs_a_login() {
    let project = outdated();
    configure(&project, "[proof]\nlevel = \"none\"");
    let service = Service::start(&project, "--repo .");
    let get = async |path: &str, cookie: &str| {
        http().get(format!("{}{path}", service.url)).header("cookie", cookie).send().await.unwrap()
    };
    assert_eq!(get("/healthz", "").await.status(), 200);
    for path in ["/", "/runs/1", "/api/v1/runs", "/api/v1/runs/1", "/api/v1/repositories", "/login?token=wrong"] {
        assert_eq!(get(path, "regrade_session=wrong").await.status(), 401, "{path}");
    }
    let link = &service.greeting.trim()[service.greeting.find("/login").unwrap()..];
    let login = get(link, "").await;
    let cookie = login.headers()["set-cookie"].to_str().unwrap();
    assert_has(cookie, "HttpOnly");
    assert_eq!(get("/", cookie.split(';').next().unwrap()).await.status(), 200);
    assert_eq!(get("/runs/99", cookie.split(';').next().unwrap()).await.status(), 404);
    assert!(!service.log().contains(link.rsplit('=').next().unwrap()));
    assert_eq!(
        service.post("command-line", &[("x-hub-signature-256", &sign("", "x"))], "x").await,
        401,
        "no secret, no webhook"
    );
}

#[tokio::test]
async fn a_repositorys_text_stays_text() {
    let dir = "<b>x`|[a](b) @team\n# ";
    let release = RELEASE.replace("\"web\" {", "\"<script>'; DROP TABLE runs; --\" { # <img src=x> \0");
    let project = Project::new(&[(&format!("{dir}/main.tf"), &format!("{}{release}", helm("~> 2.17")))]);
    project.commit();
    configure(&project, WITH_TOKEN);
    let service = Service::start(&project, "--repo .");
    let run = service.run(1).await;
    service.scanned(&project.git("rev-parse HEAD")).await;
    for page in [service.page("/modules").await, service.page("/runs/1").await] {
        assert_has(&page, "@team");
        assert!(
            ["<b>x", "<script>", "<img", "href=\"b\"", "href=\"#\""].iter().all(|markup| !page.contains(markup)),
            "{page}"
        );
    }
    let prose = pulldown_cmark::Parser::new(run["description"].as_str().unwrap())
        .filter(|event| !matches!(event, pulldown_cmark::Event::Code(_)));
    let prose = format!("{:?}", prose.collect::<Vec<_>>());
    assert!(!prose.contains("@team") && !prose.contains("Html") && !prose.contains("H1"), "{prose}");
}

#[tokio::test]
async fn one_repositorys_trouble_is_shown_and_the_others_carry_on() {
    let project = outdated();
    project.write("broken/main.tf", "resource {{");
    project.write("unknown/main.tf", requiring("acme/nothing", "1.0.0"));
    project.commit();
    let refusing = serve(|_| {
        axum::Router::new()
            .fallback(async || (axum::http::StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic realm=\"x\"")]))
    });
    let repositories =
        format!("--repo . --repo ../missing --repo {}/x.git", refusing.replace("://", "://user:hunter2@"));
    configure(&project, WITH_TOKEN);
    let once = project.regrade(&format!("serve --config ../config.toml --once {repositories}")).exits(2);
    assert_has(&once.stderr, "the server wants a valid token");

    let service = Service::start(&project, &repositories);
    assert_eq!(service.run(1).await["is_draft"], false);
    service.scanned(&project.git("rev-parse HEAD")).await;
    let page = service.page("/").await;
    for part in
        ["is not the top of a git repository", "broken/main.tf:1", "The releases of acme/nothing could not be listed"]
    {
        assert_has(&page, part);
    }
    assert!(!format!("{page}{}{}", once.stderr, service.api("repositories").await).contains("hunter2"));
}

#[tokio::test]
async fn a_signed_hook_starts_a_scan_of_plain_git() {
    let project = Project::new(&[]);
    let first = project.commit();
    let forge = format!(
        "[[forge]]\nname = \"own\"\nkind = \"git\"\nwebhook_secret = \"It's a Secret to Everybody\"\nrepositories = [{:?}]",
        project.dir()
    );
    configure(&project, &format!("{WITH_TOKEN}\n{forge}"));
    let service = Service::start(&project, "");
    service.scanned(&first).await;
    let second = project.commit();
    // The test vector in GitHub's documentation.
    let signature =
        [("x-hub-signature-256", "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17")];
    assert_eq!(service.post("own", &signature, "Hello, World?").await, 401);
    assert_eq!(service.post("other", &signature, "Hello, World!").await, 404);
    assert_eq!(service.post("own", &signature, "Hello, World!").await, 202);
    service.scanned(&second).await;
}

#[tokio::test]
async fn a_grant_allows_a_plan_and_its_credentials_are_never_shown() {
    let variable = "variable \"key\" {\n  validation {\n    condition     = var.key == \"\"\n    error_message = \"Not ${var.key}.\"\n  }\n}\n";
    let project = Project::example("random-with-state");
    project
        .write("good/main.tf", format!("{}variable \"key\" {{}}\nprovider \"random\" {{}}\n", project.read("main.tf")));
    project.write("main.tf", format!("{}{variable}provider \"random\" {{}}\n", project.read("main.tf")));
    project.commit();
    configure(
        &project,
        &format!(
            "{WITH_TOKEN}\n[[proof.plan]]\nrepositories = [\"*/repository\"]\nenv = {{ TF_VAR_key = \"a-cloud-credential\" }}"
        ),
    );
    let service = Service::start(&project, "--repo .");
    let run = service.run(1).await;
    assert_eq!([&run["proofs"][0]["level"], &run["proofs"][1]["level"]], ["validate", "plan"]);
    assert_has(&run.to_string(), "Invalid value for variable");
    assert!(!format!("{run}{}", service.log()).contains("a-cloud-credential"));
}

#[test]
fn a_wrong_configuration_is_named_at_start_up() {
    let forge = "[[forge]]\nname = \"a\"\nkind = \"gitea\"\nurl = \"http://127.0.0.1:1\"\n";
    let reporter = |name: &str, secret: &str| format!("[[proof.report]]\nrepository = {name:?}\nsecret = {secret:?}\n");
    let long = "hunter2".repeat(3);
    let cases = [
        ("[server]\n\nlisen = \"x\"".to_owned(), "line 3: unknown field `lisen`"),
        (format!("{forge}tokn = \"hunter2\""), "line 5: unknown field `tokn`"),
        (format!("{forge}token = \"hunter2"), "line 5"),
        (format!("{forge}token = {{ env = \"NOT_SET\" }}"), "NOT_SET is not set"),
        (format!("{forge}token = {{ evn = \"hunter2\" }}"), "a secret is a string"),
        (reporter("a/b", "hunter2"), "must have at least 16 characters"),
        (reporter("a/b", &long) + &reporter("a/c", &long), "`a/b` and `a/c` have the same secret"),
        ("[[proof.plan]]\nrepositories = []\nenv.TF_WORKSPACE = \"a\"".to_owned(), "give `workspace`"),
        (forge.to_owned(), "the forge `a`: `token` is missing"),
        (format!("{forge}token = \"hunter2\""), "the forge `a`: `repositories` is missing"),
        (forge.replace("gitea", "gitlab") + "token = \"hunter2\"", "On GitLab anyone can add"),
        (format!("{forge}{forge}"), "two forges are called `a`"),
        (forge.replace("gitea", "github") + "app_id = 1\nprivate_key = \"hunter2\"", "not an RSA key"),
        ("\u{feff}[proof]\r\nlevel = \"all\"\r\n".to_owned(), "line 2: unknown variant `all`"),
        (
            format!(
                "[database]\nurl = \"postgres://u:hunter2@127.0.0.1:1/x\"\n[server]\nlisten = \"127.0.0.1:0\"\n{forge}token = \"x\"\nrepositories = [\"*\"]"
            ),
            "cannot connect to Postgres at 127.0.0.1:1",
        ),
        (String::new(), "there is nothing to watch"),
    ];
    for (config, expected) in cases {
        let ran = Project::new(&[("config.toml", &config)]).regrade("serve --config config.toml").exits(2);
        assert_has(&ran.stderr, expected);
        assert!(!ran.stderr.contains("hunter2"), "{}", ran.stderr);
    }
}

#[test]
fn every_key_of_the_example_configuration_is_known() {
    let example = std::fs::read_to_string(checkout().join("config.example.toml")).unwrap();
    // Keys that are switched off have no blank after their `#`; prose has one.
    let lines =
        example.lines().map(|line| line.strip_prefix('#').filter(|rest| !rest.starts_with(' ')).unwrap_or(line));
    let all_on =
        lines.collect::<Vec<_>>().join("\n").replace("{ env = ", "").replace("{ file = ", "").replace("\" }", "\"");
    let ran = Project::new(&[("config.toml", &all_on)]).regrade("serve --config config.toml").exits(2);
    assert_has(&ran.stderr, "give either `token`, or `app_id` and `private_key`");
}
