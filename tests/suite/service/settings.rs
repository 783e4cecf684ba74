//! Which branches each setting leads to, on plain git.

use axum::extract::Path;
use axum::routing::get;
use axum::{Json, Router};
use chrono::{Datelike, TimeDelta, Utc};
use serde_json::{Value, json};

use crate::support::*;

/// A repository that the service is run on once for each question.
struct Trial {
    project: Project,
    database: Database,
    log: std::cell::RefCell<String>,
}

impl Trial {
    async fn of(files: &[(&str, &str)], defaults: &str) -> Self {
        let (project, database) = (Project::new(files), Database::start().await);
        project.use_dummy_mirror("hashicorp/helm", &["2.16.0", "2.17.0", "3.0.2", "3.1.2"]);
        configure(
            &project,
            &format!("[database]\nurl = {:?}\n[proof]\nlevel = \"none\"\n[defaults]\n{defaults}", database.url),
        );
        Self { project, database, log: Default::default() }
    }

    /// Each branch, with its commit's subject and the files that it changes.
    fn with(&self, settings: impl AsRef<[u8]>) -> Vec<String> {
        self.project.write(".regrade.toml", settings);
        self.project.commit();
        self.log.replace(self.project.regrade("serve --config ../config.toml --repo . --once").exits(0).stderr);
        let branches = self.project.git("for-each-ref --format=%(refname:strip=3) refs/heads/regrade");
        let describe = |branch: &str| {
            let files = self
                .project
                .git(&format!("diff --name-only regrade/{branch}^ regrade/{branch}"))
                .replace("/main.tf", "");
            let subject = self.project.git(&format!("log -1 --format=%s regrade/{branch}"));
            let target = subject.split(" in ").next().unwrap().rsplit(' ').next().unwrap();
            format!("{branch} to {target}: {}", files.replace('\n', " "))
        };
        branches.lines().map(describe).collect()
    }

    async fn findings(&self) -> String {
        sqlx::query_scalar::<_, String>("SELECT message FROM findings")
            .fetch_all(&self.database.pool)
            .await
            .unwrap()
            .join("\n")
    }
}

const NONE: [&str; 0] = [];

fn root(version: &str) -> String {
    format!("{}provider \"helm\" {{}}\n{RELEASE}", helm(version))
}

#[tokio::test]
async fn the_target_keeps_within_the_settings() {
    let on_three = format!("{}provider \"helm\" {{}}\n", helm("3.0.2"));
    let trial =
        Trial::of(&[("old/main.tf", &root("2.16.0")), ("new/main.tf", &on_three)], "ceilings = { helm = \"3.0\" }")
            .await;
    assert_eq!(trial.with(""), ["helm-3 to 3.0.2: old"]);
    assert_eq!(trial.with("ceilings = { aws = \"5\" }"), ["helm-3 to 3.0.2: old"], "the operator's ceiling stays");
    assert_eq!(trial.with("ceilings.helm = \"< 3\""), ["helm-2 to 2.17.0: old"]);
    assert_eq!(trial.with("ceilings.helm = \"3\""), ["helm-3 to 3.1.2: new old"]);
    assert_eq!(trial.with("ceilings.helm = \"3\"\nminors = false"), ["helm-3 to 3.1.2: old"]);
    assert_eq!(trial.with("ceilings.helm = \"3\"\nmajors = false"), ["helm-2 to 2.17.0: old", "helm-3 to 3.1.2: new"]);
    assert_eq!(trial.with("skip_providers = [\"HashiCorp/Helm\"]"), NONE);
    trial.with("skip_rules = [\"helm/set-lists\"]");
    assert_has(&trial.project.git("show regrade/helm-3:old/main.tf"), "set {");

    let another_day = format!("days = [\"{}\"]", (Utc::now() + TimeDelta::days(2)).weekday());
    let outside = trial.with(format!("ceilings.helm = \"3\"\n[schedule]\n{another_day}"));
    assert_eq!(outside, ["helm-3 to 3.0.2: old"], "outside the schedule nothing is pushed");
    assert_eq!(trial.database.count("runs WHERE waiting = 'it is outside the schedule'").await, 1);
}

#[tokio::test]
async fn a_release_waits_until_it_is_old_enough() {
    let trial = Trial::of(&[("a/main.tf", &root("2.16.0"))], "min_release_age = \"3 days\"").await;
    assert_eq!(trial.with(""), NONE, "a mirror gives no dates, so each release counts from when it was first seen");
    trial
        .database
        .execute("UPDATE releases SET first_seen_at = now() - interval '4 days' WHERE version <> '3.1.2'")
        .await;
    trial.project.regrade("serve --config ../config.toml --repo . --once").exits(0);
    assert_has(&trial.project.git("show regrade/helm-3:a/main.tf"), "3.0.2");

    let versions = json!({ "versions": (["2.16.0", "3.4.0", "3.5.0"].map(|version| json!({ "version": version }))) });
    let release = async |Path(version): Path<String>| {
        let published_at = Utc::now() - TimeDelta::days(if version == "3.5.0" { 2 } else { 30 });
        Json(json!({ "published_at": published_at, "source": "https://gitlab.com/acme/helm", "tag": version }))
    };
    let registry = serve(|_| {
        Router::new()
            .route("/hashicorp/helm/versions", get(Json(versions)))
            .route("/hashicorp/helm/{version}", get(release))
    });
    trial.project.configure_terraform(&format!(
        "host \"registry.terraform.io\" {{\n  services = {{ \"providers.v1\" = \"{registry}/\" }}\n}}\n"
    ));
    assert_eq!(trial.with(""), ["helm-3 to 3.4.0: a"]);
    let notes = "Release notes: [3.4.0](https://gitlab.com/acme/helm/-/tags/3.4.0).";
    assert_eq!(trial.database.count(&format!("runs WHERE description LIKE '%{notes}%'")).await, 1);
}

#[tokio::test]
async fn roots_are_split_by_directory_or_in_ordered_groups() {
    let files = [
        ("envs/staging/main.tf", &*root("2.17.0")),
        ("envs/prod/main.tf", &root("2.17.0")),
        ("tools/main.tf", &root("2.17.0")),
    ];
    let trial = Trial::of(&files, "").await;
    let groups =
        "[[group]]\nname = \"staging\"\npaths = [\"*/staging\"]\n[[group]]\nname = \"prod\"\npaths = [\"./envs/\"]\n";
    assert_eq!(trial.with(groups), ["helm-3--staging to 3.1.2: envs/staging"]);
    assert_eq!(trial.database.count("runs WHERE waiting = 'the group `staging` goes first'").await, 2);
    trial.project.git("merge --quiet regrade/helm-3--staging");
    assert_eq!(trial.with(groups), ["helm-3--prod to 3.1.2: envs/prod"]);
    trial.project.use_dummy_mirror("hashicorp/helm", &["3.2.0"]);
    assert_eq!(
        trial.with(groups),
        ["helm-3--prod to 3.1.2: envs/prod", "helm-3--staging to 3.2.0: envs/staging"],
        "prod gets only what staging has"
    );

    let caller = format!("{}provider \"helm\" {{}}\n{}", helm("2.17.0"), calling("../modules/app"));
    for (path, text) in [
        ("x/main.tf", &*caller),
        ("y/main.tf", &caller),
        ("modules/app/main.tf", RELEASE),
        ("envs-prod/main.tf", &root("2.17.0")),
    ] {
        trial.project.write(path, text);
    }
    let split = trial.with("split = \"Directory\"\nskip_paths = [\"tools/**\", \"envs/staging\"]");
    let without_digests: Vec<&str> = split.iter().map(|line| line.split_once(" to ").unwrap().1).collect();
    assert!(split[0].starts_with("helm-3--envs-prod-") && split[2].starts_with("helm-3--x "), "{split:?}");
    assert_eq!(without_digests.len(), 3);
    assert!(
        ["3.2.0: envs-prod", "3.2.0: envs/prod", "3.2.0: modules/app modules/app/versions.tf x y"]
            .iter()
            .all(|line| without_digests.contains(line)),
        "{split:?}"
    );
}

#[tokio::test]
async fn a_group_has_its_own_schedule_and_goes_on_by_itself_when_a_soak_ends() {
    let trial = Trial::of(&[("dev/main.tf", &helm("3.0.2")), ("prod/main.tf", &helm("2.17.0"))], "").await;
    let another_day = format!("schedule.days = [\"{}\"]", (Utc::now() + TimeDelta::days(2)).weekday());
    let settings = |dev: &str| format!("soak = \"3s\"\n[[group]]\nname = \"dev\"\npaths = [\"dev\"]\n{dev}");
    assert_eq!(trial.with(settings("")), ["helm-3--dev to 3.1.2: dev"], "prod does not even get what dev has had");
    assert_eq!(trial.database.count("repositories WHERE scan_key IS NOT NULL").await, 1, "rescans stay cheap");
    tokio::time::sleep(std::time::Duration::from_secs(3)).await;
    trial.project.regrade("serve --config ../config.toml --repo . --once").exits(0);
    assert_has(&trial.project.git("show regrade/helm-3--rest:prod/main.tf"), "3.0.2");

    trial.project.use_dummy_mirror("hashicorp/helm", &["3.2.0"]);
    let unchanged = ["helm-3--dev to 3.1.2: dev", "helm-3--rest to 3.0.2: prod"];
    assert_eq!(trial.with(settings(&format!("for_minors.{another_day}"))), unchanged);
    assert_eq!(trial.with(settings(&format!("for_majors.{another_day}")))[0], "helm-3--dev to 3.2.0: dev");
}

#[tokio::test]
async fn a_modules_minor_goes_with_the_providers_and_an_outage_takes_nothing_out() {
    let publisher = Publisher::start();
    for version in ["1.0.0", "1.1.0"] {
        publisher.dummy_provider("acme/one", version, &[&platform()]);
        publisher.module("acme/pets/random", version, &[("main.tf", "output \"name\" {\n  value = 1\n}\n")]);
    }
    let call = "module \"pets\" {\n  source  = \"acme/pets/random\"\n  version = \"1.0.0\"\n}\n";
    let code = requiring("acme/one", "1.0.0") + call;
    let trial = Trial::of(&[("dev/main.tf", &code), ("prod/main.tf", &code)], "").await;
    trial.project.configure_terraform(&publisher.hosts());
    let groups = "[[group]]\nname = \"dev\"\npaths = [\"dev\"]";
    assert_eq!(trial.with(groups), ["minors--dev to pets: dev"]);
    let commit = trial.project.git("show regrade/minors--dev");
    assert_has(&commit, "- Upgrade acme/one 1.0.0 → 1.1.0\n    - Upgrade the module pets 1.0.0 → 1.1.0");
    assert_eq!(commit.matches("\"1.1.0\"").count(), 2, "{commit}");

    let fail_listings = |times: usize| {
        publisher.fail("acme/one/versions", axum::http::StatusCode::NOT_FOUND, times);
        std::fs::remove_dir_all(trial.project.outside("data/cache")).unwrap();
    };
    fail_listings(usize::MAX);
    trial.with(groups);
    assert_eq!(trial.project.git("show regrade/minors--dev"), commit);
    assert_eq!(trial.database.count("runs WHERE waiting = 'the releases of `acme/one` cannot be listed'").await, 1);

    fail_listings(0);
    trial.project.git("merge --quiet --no-edit regrade/minors--dev");
    assert_eq!(trial.with(groups), ["minors--rest to pets: prod"]);
}

#[tokio::test]
async fn fixtures_and_vendored_folders_are_skipped_but_never_broken() {
    let (old, calls) =
        (root("2.17.0"), |source: &str| format!("{}provider \"helm\" {{}}\n{}", helm("2.17.0"), calling(source)));
    let files = [
        ("envs/test/main.tf", &*old),
        ("test/main.tf", &old),
        ("tool/testdata/main.tf", &old),
        ("modules/app/main.tf", &format!("{}{RELEASE}", helm("~> 2.17"))),
        ("modules/app/fixtures/basic/main.tf", &calls("../..")),
        ("vendor/chart/main.tf", RELEASE),
        ("uses-vendor/main.tf", &calls("../vendor/chart")),
    ];
    let trial = Trial::of(&files, "").await;
    assert_eq!(trial.with(""), ["helm-3 to 3.1.2: envs/test modules/app/fixtures/basic modules/app"]);
    assert_has(&trial.findings().await, "`uses-vendor` is left alone: it needs an edit to `vendor/chart/main.tf`");
    assert_has(&trial.with("skip_fixtures = false")[0], " test tool/testdata uses-vendor vendor/chart");
}

#[tokio::test]
async fn clean_up_has_its_own_branch_and_can_be_switched_off() {
    let trial =
        Trial::of(&[("a/main.tf", &format!("{}output \"x\" {{\n  value = \"${{var.x}}\"\n}}\n", root("2.17.0")))], "")
            .await;
    assert_eq!(trial.with(""), ["helm-3 to 3.1.2: a", "terraform-1-cleanup to syntax: a"]);
    assert_eq!(trial.with("cleanup = false"), ["helm-3 to 3.1.2: a"]);
}

#[tokio::test]
async fn no_other_upgrade_leaves_0_11_before_a_first_stage_is_applied() {
    let code = "provider \"google\" {\n  version = \"~> 1.20\"\n}\n\nprovider \"aws\" {\n  version = \"~> 1.60\"\n}\n\n\
resource \"google_compute_disk\" \"data\" {\n  disk_encryption_key_raw = \"${var.key}\"\n  labels {\n    \"team\" = \"a\"\n  }\n}\n";
    let trial = Trial::of(&[("a/main.tf", code)], "cleanup = false").await;
    trial.project.use_dummy_mirror("hashicorp/google", &["1.20.0", "2.20.3"]);
    trial.project.use_dummy_mirror("hashicorp/aws", &["1.60.0", "3.76.1"]);
    assert_eq!(trial.with(""), ["google-2-first to 2: a"]);
    assert_eq!(
        trial.database.count("runs WHERE branch = 'regrade/aws-3' AND waiting LIKE 'it leaves Terraform 0.11%'").await,
        1
    );
}

#[tokio::test]
async fn a_mistake_is_named_with_its_line_and_nothing_is_done() {
    let trial = Trial::of(&[("main.tf", &root("2.17.0"))], "").await;
    let cases: [(&[u8], &str); 12] = [
        (b"[provider_groups]\na = [\"aws\"]\nb = [\"AWS\"]", "line 3: `provider_groups` has `AWS` twice"),
        (b"[provider_groups]\na--b = []", "line 2: the group name `a--b`"),
        (b"\nmayors = false", "line 2: unknown field `mayors`"),
        (b"[[proof.plan]]\nenv = { KEY = { file = \"/etc/passwd\" } }", "line 1: unknown field `proof`"),
        (b"labels = [{ env = \"REGRADE_ADMIN_TOKEN\" }]", "line 1: invalid type: map, expected a string"),
        (b"[ceilings]\nhelm = \"three\"", "line 2: `three` is not a ceiling"),
        (b"skip_paths = [\"a[\"]", "line 1: error parsing glob"),
        (b"min_release_age = \"soon\"", "line 1: invalid value"),
        (b"[schedule]\n\ntimezone = \"Mars\"", "line 3: `Mars` is not a time zone"),
        (
            b"[[group]]\nname = \"a\"\npaths = []\n[[group]]\nname = \"a\"\npaths = []",
            "line 5: two groups are called `a`",
        ),
        (b"[[group]]\nname = \"../main\"\npaths = []", "line 2: the group name"),
        (b"\xff\xfem\0a\0", "line 1: the file is not saved as UTF-8"),
    ];
    for (settings, expected) in cases {
        assert_eq!(trial.with(settings), NONE);
        assert_has(&trial.log.borrow(), expected);
    }
}

#[tokio::test]
async fn the_schema_and_the_manual_have_exactly_the_keys_that_are_read() {
    let read = |path: &str| std::fs::read_to_string(checkout().join(path)).unwrap();
    let schema: Value = serde_json::from_str(&read("docs/regrade.schema.json")).unwrap();
    let trial = Trial::of(&[], "").await;
    let tables = [
        ("", "/properties"),
        ("[schedule]", "/definitions/schedule/properties"),
        ("[[group]]", "/properties/group/items/properties"),
        ("[for_minors]", "/definitions/overrides/properties"),
    ];
    let manual = read("docs/settings.md");
    let example = manual.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0;
    for (table, pointer) in tables {
        trial.with(format!("{table}\nunknown = 1"));
        let log = trial.log.borrow();
        let mut known: Vec<&str> =
            log.split_once("expected").unwrap().1.lines().next().unwrap().split('`').skip(1).step_by(2).collect();
        known.sort();
        let mut described: Vec<&str> =
            schema.pointer(pointer).unwrap().as_object().unwrap().keys().map(String::as_str).collect();
        described.sort();
        assert_eq!(described, known);
        known.iter().for_each(|key| assert_has(example, key));
    }
    trial.with(example);
    assert!(!trial.log.borrow().contains(".regrade.toml"), "{}", trial.log.borrow());

    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:settings", schema).unwrap();
    let index = compiler.compile("urn:settings", &mut schemas).unwrap();
    let is_valid = |text: &str| schemas.validate(&toml::from_str::<Value>(text).unwrap(), index).is_ok();
    assert!(is_valid(example) && !is_valid("mayors = true") && !is_valid("max_open = \"5\""));
}

#[tokio::test]
async fn terraform_itself_is_upgraded_where_it_is_pinned_or_refuses_a_backend() {
    let backend = |setting: &str| format!("terraform {{\n  backend \"s3\" {{\n    {setting}\n  }}\n}}\n");
    let (plain, deprecated) = (backend(""), backend("force_path_style = true"));
    let files = [("open/main.tf", &*deprecated), ("pinned/main.tf", &*plain), ("pinned/.terraform-version", "1.4.0\n")];
    let trial = Trial::of(&files, "").await;
    assert_eq!(trial.with("ceilings = { terraform = \"1.5\" }"), ["terraform-1 to 1.5.7: pinned/.terraform-version"]);
    assert_eq!(trial.with("skip_providers = [\"terraform\"]"), NONE);
    trial.project.write("open/main.tf", backend("role_arn = \"arn:aws:iam::123456789012:role/state\""));
    trial.project.write("pinned/main.tf", &deprecated);
    trial.project.write("pinned/.terraform-version", "1.15\n");
    assert_eq!(trial.with(""), ["terraform-1 to refuses: open", "terraform-backend-1-cleanup to syntax: pinned"]);
}
