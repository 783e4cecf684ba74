//! What `check` and `upgrade` print, and how they exit.

use serde_json::json;

use crate::support::*;

fn outdated() -> Project {
    Project::new(&[("versions.tf", &helm("~> 2.17")), ("main.tf", RELEASE)])
}

#[test]
fn check_shows_the_source_line_and_changes_nothing() {
    let project = outdated();
    let before = project.snapshot();
    let expected = r#"fixable[helm/set-lists]: `helm_release.web`: 1 `set` block becomes `set = […]`.
 --> main.tf:5:3
  |
5 |   set {
  |   ^^^

fixable[regrade/outdated-provider]: hashicorp/helm 3.1.2 is available: `~> 2.17` becomes `~> 3.1`.
 --> versions.tf:5:17
  |
5 |       version = "~> 2.17"
  |                 ^^^^^^^^^

2 findings in 1 module: 2 for `regrade upgrade`, 0 for a person.
"#;
    let ran = project.regrade("check").exits(1);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), (expected, ""));
    let sarif = project.regrade("check --format SARIF").exits(1).json();
    let location = json!({ "artifactLocation": { "uri": "main.tf" }, "region": { "startLine": 5 } });
    assert_eq!(
        (
            &sarif["runs"][0]["results"][0]["ruleId"],
            &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
        ),
        (&json!("helm/set-lists"), &location)
    );
    assert_eq!(project.snapshot(), before);
    project.upgrade("").exits(0);
    project.regrade("check").exits(0);
}

#[test]
fn a_dry_run_prints_the_diff_of_a_real_run() {
    let project = Project::new(&[("main.tf", RELEASE.trim_end())]);
    project.commit();
    project.write("../change.diff", project.regrade("upgrade --dry-run").exits(0).stdout);
    assert_eq!(project.git("status --short"), "");
    project.git("apply --index ../change.diff");
    project.git("commit --quiet -m Applied");
    let real = Project::new(&[("main.tf", RELEASE.trim_end())]);
    real.upgrade("").exits(0);
    assert_eq!(
        ["main.tf", "versions.tf"].map(|path| project.read(path)),
        ["main.tf", "versions.tf"].map(|path| real.read(path))
    );
}

#[test]
fn lines_count_in_the_file_as_it_is_afterwards() {
    let project = outdated();
    project.write("main.tf", format!("{RELEASE}{}", RELEASE.replace("web", "typo").replace("value", "vaule")));
    assert_eq!(project.upgrade("--dry-run").exits(1).findings()[1], "manual helm/set-lists main.tf:16");
    assert_eq!(project.upgrade("").exits(1).findings()[1], "manual helm/set-lists main.tf:18");
    assert_has(project.read("main.tf").lines().nth(17).unwrap(), "vaule");
}

#[test]
fn a_rule_by_itself_moves_no_version_and_says_when_it_needs_one() {
    let project = outdated();
    assert_has(
        &project.upgrade("--rule helm/set-lists").exits(1).message("regrade/held-back"),
        "needs hashicorp/helm 3.0.0 or later",
    );
    assert_eq!(project.read("main.tf"), RELEASE);
    project.write("versions.tf", helm("3.0.2"));
    assert_eq!(project.upgrade("--rule helm/postrender").exits(0).json()["changed_files"], json!([]));
    assert_eq!(project.upgrade("--rule HELM").exits(0).json()["changed_files"], json!(["main.tf"]));
}

#[test]
fn a_provider_and_a_version_are_taken_as_people_type_them() {
    for arguments in [
        "--provider Helm --to v3.1.2",
        "--provider hashicorp/helm --to 3",
        "--provider registry.terraform.io/hashicorp/helm --to 3.1 --from 2.17",
    ] {
        assert_eq!(outdated().upgrade(arguments).exits(0).json()["upgrades"][0]["to"], "3.1.2");
    }
}

#[test]
fn a_wrong_argument_is_an_error_that_names_it() {
    let cases = [
        (
            "upgrade --provider hlem",
            "no module here uses a provider called `hlem`; the providers in use are: `hashicorp/helm`",
        ),
        ("upgrade --provider helm --to three", "`three` is not a version"),
        ("upgrade --to 3.1.2", "--provider"),
        ("upgrade --rule helm/nothing", "no rule or pack called `helm/nothing`"),
        ("upgrade --lock-platform mac", "`mac` is not a platform"),
        ("check nowhere", "cannot open nowhere"),
        ("check main.tf", "give the folder"),
    ];
    for (arguments, expected) in cases {
        assert_has(&outdated().regrade(arguments).exits(2).stderr, expected);
    }
}

#[tokio::test]
async fn exoscale_gets_its_refresh_step_in_the_terminal_and_in_the_description() {
    let pool = "resource \"exoscale_sks_nodepool\" \"a\" {\n  kubelet_image_gc {\n    min_age = \"1h\"\n  }\n}\n";
    let project = Project::new(&[("versions.tf", &requiring("exoscale/exoscale", "~> 0.72.0")), ("main.tf", pool)]);
    project.use_dummy_mirror("exoscale/exoscale", &["0.72.0", "0.73.0", "0.73.2"]);
    project.commit();
    let early = project.regrade("upgrade --proof none --dry-run --provider exoscale --to 0.73.0").exits(0).stdout;
    assert_has(&early, "Aim at 0.73.2 or later");
    assert_has(&early, "2. Run `terraform apply -refresh-only`");
    configure(&project, "admin_token = { env = \"REGRADE_ADMIN_TOKEN\" }\n[proof]\nlevel = \"none\"");
    let run = Service::start(&project, "--repo .").run(1).await;
    assert_has(run["description"].as_str().unwrap(), "2. Run `terraform apply -refresh-only`");
    assert_eq!(
        project.git("show regrade/exoscale-0.73:versions.tf"),
        requiring("exoscale/exoscale", "~> 0.73.2").trim()
    );
    assert_has(&project.git("show regrade/exoscale-0.73:main.tf"), "kubelet_image_gc = {");
}

#[test]
fn a_jump_over_several_releases_is_a_chain_and_a_step_on_the_old_version_holds_it_back() {
    let code = "resource \"exoscale_dbaas\" \"a\" {\n  pg {}\n}\nresource \"exoscale_instance_pool\" \"a\" {\n  service_offering = \"small\"\n}\n";
    let project = Project::new(&[
        ("versions.tf", &requiring("exoscale/exoscale", ">= 0.67, < 0.68")),
        ("main.tf", code),
        ("key.tf", "resource \"exoscale_iam_access_key\" \"a\" {}\n"),
    ]);
    project.use_dummy_mirror("exoscale/exoscale", &["0.67.0", "0.76.0"]);
    let held = project.upgrade("").exits(1);
    assert_eq!(
        (held.findings(), &held.json()["changed_files"]),
        (vec!["manual exoscale/access-key key.tf:1".to_owned()], &json!([]))
    );
    project.write("key.tf", "");
    assert_eq!(project.upgrade("").exits(0).json()["steps"].as_array().unwrap().len(), 3);
    assert_eq!(
        project.read("main.tf"),
        code.replace("pg {", "pg = {").replace("service_offering = \"", "instance_type = \"standard.")
    );
    assert_has(&project.read("versions.tf"), ">= 0.76, < 0.77");
}

#[tokio::test]
async fn rafays_clean_up_waits_for_a_certain_version_and_brings_its_steps_and_its_plan_flag() {
    let cluster = "provider \"rafay\" {}\nresource \"rafay_eks_cluster\" \"a\" {\n  cluster_config {\n    node_groups {\n      name = \"a\"\n    }\n  }\n}\n";
    let project = Project::new(&[("main.tf", cluster)]);
    project.use_dummy_mirror("rafaysystems/rafay", &["1.1.65"]);
    for constraint in ["1.1.59", ">= 1.1.56"] {
        project.write("versions.tf", requiring("RafaySystems/rafay", constraint));
        assert_has(
            &project.upgrade("--rule rafay").exits(1).message("regrade/held-back"),
            "needs rafaysystems/rafay 1.1.60 or later",
        );
    }
    project.write("versions.tf", requiring("RafaySystems/rafay", "1.1.65"));
    project.commit();
    // There is no build of the provider, so a script reports what a plan would have been given.
    let script = "#!/bin/sh\ncase $1 in plan) echo \"Error: flag is $TF_RAFAY_EKS_MIGRATE_TO_MAP.\" >&2; exit 1;; providers) echo {};; esac\n";
    project.write_script("../terraform", script);
    configure(
        &project,
        "admin_token = { env = \"REGRADE_ADMIN_TOKEN\" }\n[proof]\nlevel = \"plan\"\nterraform = \"../terraform\"",
    );
    let run = Service::start(&project, "--repo .").run(1).await;
    assert_eq!(run["branch"], "regrade/rafay-1-cleanup");
    for part in ["2. Run `TF_RAFAY_EKS_MIGRATE_TO_MAP=true terraform apply -refresh-only`", "flag is true."] {
        assert_has(run["description"].as_str().unwrap(), part);
    }
}

#[test]
fn a_finding_follows_a_line_that_was_itself_rewritten() {
    let project = Project::example("helm-2");
    project.write(
        "modules/app/main.tf",
        project.read("modules/app/main.tf").replace("\"settings.${set.key}\"", "set.key"),
    );
    let findings = project.upgrade("").exits(0).findings();
    let line: usize = findings
        .iter()
        .find_map(|finding| finding.strip_prefix("note helm/set-lists modules/app/main.tf:"))
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(project.read("modules/app/main.tf").lines().nth(line - 1).unwrap().trim(), "name  = key");
}
