//! Upgrades of Terraform and OpenTofu themselves, their backends, and providers that changed their source address.

use crate::support::moto::Moto;
use crate::support::*;

const ROLE: &str = "role_arn = \"arn:aws:iam::123456789012:role/state\"";
const RESOURCE: &str = "resource \"terraform_data\" \"a\" {\n  input = 1\n}\n";

fn s3(settings: &str) -> String {
    let location = "bucket = \"state\"\n    key = \"a.tfstate\"\n    region = \"us-east-1\"";
    format!("terraform {{\n  backend \"s3\" {{\n    {location}\n    {settings}\n  }}\n}}\n")
}

fn allowing(constraint: &str) -> String {
    format!("terraform {{\n  required_version = \"{constraint}\"\n}}\n")
}

#[test]
fn a_backend_is_rewritten_only_for_a_release_that_has_the_new_form() {
    let project = Project::new(&[
        ("open/main.tf", &s3(ROLE)),
        ("pinned/main.tf", &s3(ROLE)),
        ("pinned/.terraform-version", "1.5.7\n"),
        ("tofu/main.tf", &s3(ROLE)),
        ("tofu/.opentofu-version", "1.12\n"),
        ("unknown/main.tf", &s3("force_path_style = true")),
        ("unknown/.terraform-version", "latest\n"),
        ("open/.terraform-version", "latest\n"),
    ]);
    assert_eq!(
        project.regrade("check --format json").exits(1).findings(),
        [
            "review terraform/s3-assume-role open/main.tf:1",
            "rewritten terraform/s3-assume-role open/main.tf:6",
            "note terraform/version pinned/.terraform-version:1",
            "note terraform/s3-assume-role pinned/main.tf:6",
            "rewritten terraform/s3-assume-role tofu/main.tf:6",
            "note terraform/s3-renamed unknown/main.tf:6",
        ]
    );
    assert_eq!(project.upgrade("").exits(0).json()["changed_files"], serde_json::json!(["open/main.tf"]));
    assert_has(&project.read("open/main.tf"), "required_version = \">= 1.6.0\"");
    assert_has(&project.read("open/main.tf"), &format!("assume_role = {{\n      {ROLE}\n    }}"));
}

#[test]
fn pins_move_together_in_their_own_style_or_not_at_all() {
    let project = Project::new(&[
        (".tool-versions", "helm 3.1.0\r\nterraform 1.2.9 # ours\r\n"),
        ("a/main.tf", &(s3(ROLE) + &calling("../common"))),
        ("b/main.tf", "terraform {\n  backend \"swift\" {}\n}\n"),
        ("common/main.tf", &allowing("~> 1.2.0")),
    ]);
    project.commit();
    let before = project.snapshot();
    let held = project.upgrade("--provider terraform --to 1.10").exits(1);
    assert_eq!(
        held.findings(),
        ["manual regrade/held-back a/main.tf:1", "manual terraform/removed-backends b/main.tf:2"]
    );
    project.write("b/main.tf", s3(""));
    let alone = project.upgrade("a --provider terraform --to 1.10").exits(1);
    assert_has(&alone.message("regrade/held-back"), "must move together with `b`, through `.tool-versions`");
    project.write("b/main.tf", "terraform {\n  backend \"swift\" {}\n}\n");
    assert_eq!(project.snapshot(), before);

    project.write("b/main.tf", s3(""));
    assert_eq!(project.upgrade("--provider terraform --to 1.10").exits(0).json()["upgrades"][0]["to"], "1.10.5");
    assert_eq!(project.read(".tool-versions"), "helm 3.1.0\r\nterraform 1.10.5 # ours\r\n");
    assert_eq!(project.read("common/main.tf"), allowing("~> 1.10.5"));
    assert_has(&project.read("a/main.tf"), "assume_role = {");
    let back = project.upgrade("--provider terraform --to 1.9").exits(1);
    assert_has(&back.message("regrade/held-back"), "regrade does not downgrade");
    assert_has(&project.upgrade("--provider opentofu").exits(2).stderr, "no module here is run with OpenTofu");
}

#[test]
fn the_proof_checks_a_backends_settings_and_claims_no_more() {
    let config = "bucket = \"state\", key = \"b.tfstate\", region = \"us-east-1\", force_path_style = true";
    let other =
        format!("data \"terraform_remote_state\" \"b\" {{\n  backend = \"s3\"\n  config = {{ {config} }}\n}}\n");
    let project = Project::new(&[("main.tf", &(s3(ROLE) + RESOURCE + &other + &allowing("~> 1.3.0")))]);
    let proved = project.regrade("upgrade --provider terraform --dry-run --format json").exits(1).json();
    let comparison = &proved["proofs"][0]["comparison"];
    assert_eq!((&proved["verdict"]["grade"], &comparison["compared"]), (&"not_compared".into(), &1.into()));
    let gaps: Vec<_> = comparison["gaps"].as_array().unwrap().iter().map(|gap| &gap["address"]).collect();
    assert_eq!(gaps, ["backend", "data.terraform_remote_state.b", "required_version"]);

    project.write("main.tf", "terraform {\n  backend \"s3\" {\n    role_arn = \"state\"\n  }\n}\n");
    let refused = project.regrade("upgrade --dry-run").exits(1).stdout;
    assert_has(&refused, "main.tf:4: Invalid ARN");
}

#[tokio::test]
#[ignore = "needs moto: scripts/test-large"]
async fn the_state_is_found_at_the_same_place() {
    let moto = Moto::start().await;
    assert!(http().put(format!("{}/state", moto.url)).send().await.unwrap().status().is_success());
    let old = format!("{ROLE}\n    endpoint = {0:?}\n    sts_endpoint = {0:?}\n    force_path_style = true", moto.url);
    let project = Project::new(&[("main.tf", &(s3(&old) + RESOURCE))]);
    // Of the programs at hand, only OpenTofu still takes `role_arn`.
    for arguments in [&["init"][..], &["apply", "-auto-approve"]] {
        Ran::of(project.command(tool("bin/tofu")).args(arguments).envs(moto.env())).exits(0);
    }
    project.upgrade("--provider terraform --cleanup").exits(0);
    assert_has(&project.read("main.tf"), "use_path_style");
    moto.terraform(&project, "init -reconfigure");
    assert_has(&moto.terraform(&project, "plan").stdout, "No changes.");
}

#[test]
fn a_provider_gets_its_new_source_in_every_module_and_in_the_lock_file() {
    let team = "resource \"github_team\" \"a\" {\n  name = \"a\"\n}\n";
    let project = Project::new(&[
        ("main.tf", &(requiring("hashicorp/github", "~> 5.0") + &calling("./team"))),
        ("team/main.tf", team),
    ]);
    project.use_dummy_mirror("hashicorp/github", &["5.45.0"]);
    project.use_dummy_mirror("integrations/github", &["5.45.0", "6.11.1"]);
    project.terraform("init");
    project.upgrade("--provider github --to 6").exits(0);
    assert_has(&project.read("main.tf"), &requiring("integrations/github", "~> 6.11"));
    assert_has(&project.read("team/versions.tf"), "source = \"integrations/github\"");
    assert!(!project.read(".terraform.lock.hcl").contains("hashicorp"));
    assert_has(&project.terraform("init -lockfile=readonly").stdout, "integrations/github v6.11.1");
}
