//! What the scans and the runs come to, and what a job leaves behind.

use super::Visitor;
use crate::support::*;

const WIDGET: &str = "acme/widget";
const TOKEN: &str = "admin_token = { env = \"REGRADE_ADMIN_TOKEN\" }";

#[tokio::test]
async fn a_root_module_without_an_upgrade_says_why() {
    let publisher = Publisher::start();
    for (provider, version) in
        [WIDGET, "acme/skipped", "acme/capped"].iter().flat_map(|it| [(it, "1.0.0"), (it, "2.0.0")])
    {
        publisher.dummy_provider(provider, version, &[&platform()]);
    }
    publisher.module("acme/app/widget", "3.0.0", &[("main.tf", &requiring(WIDGET, "< 2.0"))]);
    let blocked =
        requiring(WIDGET, "1.0.0") + "module \"app\" {\n  source  = \"acme/app/widget\"\n  version = \"3.0.0\"\n}\n";
    let project = Project::new(&[
        (".regrade.toml", "skip_providers = [\"terraform\", \"skipped\"]\nceilings = { capped = \"< 2.0\" }"),
        ("blocked/main.tf", &blocked),
        ("blocked-too/main.tf", &blocked),
        ("broken/main.tf", "resource {{"),
        ("broken/versions.tf", &requiring(WIDGET, "2.0.0")),
        ("capped/main.tf", &requiring("acme/capped", "1.0.0")),
        ("current/main.tf", &(requiring(WIDGET, "~> 2.0") + "terraform {\n  required_version = \">= 1.5\"\n}\n")),
        ("current/.terraform-version", "1.9.8\n"),
        ("library/main.tf", &requiring(WIDGET, ">= 1.0")),
        ("skipped/main.tf", &requiring("acme/skipped", "1.0.0")),
        ("unpinned/main.tf", &(requiring(WIDGET, ">= 1.0") + "provider \"widget\" {}\n")),
    ]);
    project.configure_terraform(&publisher.hosts());
    let commit = project.commit();
    configure(&project, &format!("{TOKEN}\n[proof]\nlevel = \"none\""));
    let service = Service::start(&project, "--repo .");
    service.scanned(&commit).await;
    let admin = Visitor::admin(&service);
    assert_eq!(
        admin.rows("usages", "dir state version causes").await,
        [
            r#"blocked blocked 1.0.0 ["The module `registry.terraform.io/acme/app/widget`"]"#,
            r#"blocked-too blocked 1.0.0 ["The module `registry.terraform.io/acme/app/widget`"]"#,
            r#"broken unknown 2.0.0 ["Some of its files cannot be read"]"#,
            r#"unpinned unknown null ["No lock file or upper bound says which version is in use"]"#,
            r#"capped ignored 1.0.0 ["The settings or a comment rule out the newer releases"]"#,
            r#"skipped ignored 1.0.0 ["Left out by the settings"]"#,
            "current current 2.0.0 []",
            "library current null []",
        ]
    );
    assert_eq!(admin.rows("causes?provider=acme/widget", "state repositories roots").await[0], "blocked 1 2");
    assert_eq!(admin.rows("totals", "roots current blocked unknown ignored").await, ["8 2 2 2 2"]);
    assert_eq!(
        admin.rows("attention", "title roots").await,
        ["1 place cannot be read 1", "acme/widget is blocked by a module 2"]
    );
    assert_eq!(admin.rows("modules?q=current", "tool required_version").await, ["Terraform 1.9.8 >= 1.5.0"]);
    assert_eq!(
        admin.rows("modules?q=-too", "calls providers").await,
        [r#"["acme/app/widget 3.0.0"] ["acme/widget 1.0.0"]"#]
    );
}

#[tokio::test]
async fn a_root_modules_state_follows_its_findings_and_its_proof() {
    let random = requiring("hashicorp/random", "3.1.0");
    let by_hand =
        format!("{}{RELEASE}output \"all\" {{\n  value = helm_release.web.metadata[1 - 1].name\n}}\n", helm("2.17.0"));
    let project = Project::new(&[
        (".regrade.toml", "[[group]]\nname = \"first\"\npaths = [\"good\"]"),
        ("good/main.tf", &random),
        ("later/main.tf", &random),
        ("by-hand/main.tf", &by_hand),
        ("invalid/main.tf", &format!("{}output \"x\" {{\n  value = var.missing\n}}\n", helm("2.17.0"))),
        ("fine/main.tf", &helm("2.17.0")),
    ]);
    let commit = project.commit();
    configure(&project, &format!("{TOKEN}\n[proof]\nlevel = \"validate\""));
    let service = Service::start(&project, "--repo .");
    service.scanned(&commit).await;
    let admin = Visitor::admin(&service);
    assert_eq!(
        admin.rows("usages", "dir state target causes").await,
        [
            r#"invalid failed 3.1.2 ["Terraform says `Reference to undeclared input variable`"]"#,
            r#"by-hand manual 3.1.2 ["The rule `helm/metadata`"]"#,
            r#"fine review 3.1.2 ["It is only known to be valid"]"#,
            r#"good review 3.9.0 ["It is only known to be valid"]"#,
            r#"later waiting 3.9.0 ["Not opened: the group `first` goes first"]"#,
        ]
    );
    assert_eq!(admin.rows("verdicts", "verdict pulls").await, ["manual 1", "unproved 1"]);
    assert_has(&admin.rows("attention", "kind roots detail").await.concat(), "manual 3 `by-hand/main.tf:");
    assert_eq!(admin.rows("matches?rule=helm/metadata", "manual").await, ["1"]);
    let log = admin.json(&format!("jobs/{}", admin.rows("jobs", "id").await[0])).await["log"].to_string();
    for part in ["validating `invalid`", "- Installed hashicorp/helm", "terraform validate failed after", "var"] {
        assert_has(&log, part);
    }
}

#[tokio::test]
async fn a_failed_job_shows_its_cause_and_is_retried_and_its_log_has_no_credentials() {
    const SECRET: &str = "a-credential-for-plans";
    let (project, database) = (Project::new(&[]), Database::start().await);
    let telling = "variable \"key\" {\n  validation {\n    condition     = var.key == \"\"\n    error_message = \"Not ${var.key}.\"\n  }\n}\n";
    project.write("main.tf", requiring("hashicorp/random", "3.1.0") + "provider \"random\" {}\n" + telling);
    project.commit();
    let grant = format!("[[proof.plan]]\nrepositories = [\"**\"]\nenv = {{ TF_VAR_key = {SECRET:?} }}");
    configure(&project, &format!("{TOKEN}\n[database]\nurl = {:?}\n{grant}", database.url));
    let service = Service::start(&project, "--repo ../late");
    let admin = Visitor::admin(&service);
    eventually("a failure", async || admin.rows("jobs?status=failed", "id").await.pop()).await;
    database.settle().await;
    let [failed] = <[String; 1]>::try_from(admin.rows("jobs?status=failed", "id").await).unwrap();
    let page = admin.get(&format!("/jobs/{failed}")).await.1;
    assert!(page.contains("is not the top of a git repository") && page.contains("Retry now"), "{page}");
    assert_eq!(admin.rows("attention", "kind title").await, ["failed The scan failed"]);

    project.git("clone --quiet . ../late");
    assert_eq!(admin.post(&format!("/jobs/{failed}/retry")).await.0, 303);
    database.settle().await;
    assert_eq!(admin.post(&format!("/api/v1/jobs/{failed}/retry")).await.0, 409);
    assert_eq!(admin.rows("jobs", "status").await[..2], ["done", "retried"]);
    assert_eq!(admin.rows("activity", "actor action subject").await, [format!("admin token retry {failed}")]);
    assert_eq!(admin.rows("attention?kind=failed", "title").await, [""; 0]);
    let job = admin.rows("jobs", "id").await.remove(0);
    assert_has(&admin.get(&format!("/jobs/{job}")).await.1, "Not [redacted].");
    assert!(!database.dump().await.contains(SECRET));
}
