//! The tool that each root asks for, JSON syntax, Terragrunt units, and the provider cache that jobs share.

use serde_json::{Value, json};

use crate::support::*;

fn random(constraint: &str) -> String {
    requiring("hashicorp/random", constraint)
}

fn each_proof(json: &Value, key: &str) -> Vec<String> {
    json["proofs"].as_array().unwrap().iter().map(|proof| proof[key].as_str().unwrap_or_default().to_owned()).collect()
}

/// Passes for a release that is not at hand, and finds everything valid.
fn posing_as(release: &str) -> String {
    format!(
        "#!/bin/sh\nif [ \"$1\" = version ]; then echo '{release}'; else echo '{{\"valid\":true,\"diagnostics\":[]}}'; fi\n"
    )
}

#[test]
fn each_root_is_proved_with_the_tool_that_it_asks_for_or_says_what_is_missing() {
    let project = Project::new(&[
        ("a/main.tf", &random("3.1.0")),
        ("b/main.tofu", &random("3.1.0")),
        ("c/.tool-versions", "\u{feff}# tools\r\n\r\nnodejs 22\r\nopentofu 1.11 # ours\r\n"),
        ("c/deep/main.tf", &random("3.1.0")),
        ("d/main.tf", &(random("3.1.0") + "terraform {\n  required_version = \"~> 1.4.0\"\n}\n")),
        ("e/main.tf", &random("3.1.0")),
        ("e/.terraform-version", "v1.3.9\n"),
        ("f/main.tf", &random("3.1.0")),
        ("f/.opentofu-version", "newest\n"),
    ]);
    project.write_script("../.tfenv/versions/1.4.7/terraform", posing_as("Terraform v1.4.7"));
    let json = project.regrade("upgrade --format json").exits(1).json();
    assert_eq!(
        each_proof(&json, "tool"),
        ["Terraform 1.15.5", "OpenTofu 1.11.5", "OpenTofu 1.11.5", "Terraform 1.4.7", "", ""]
    );
    let limits = each_proof(&json, "limit");
    assert_has(&limits[4], "it needs Terraform `1.3.9` (by `e/.terraform-version`), which is neither installed");
    assert_has(&limits[5], "`f/.opentofu-version` asks for `newest`, which is no version");
}

#[tokio::test]
async fn a_missing_tool_is_downloaded_once_and_only_if_the_operators_key_signed_it() {
    let (publisher, impostor) = (Publisher::start(), Publisher::start());
    publisher.program("terraform", "1.3.9", posing_as("Terraform v1.3.9").as_bytes());
    publisher.program("tofu", "1.6.2", posing_as("OpenTofu v1.6.2").as_bytes());
    impostor.program("tofu", "1.6.2", posing_as("OpenTofu v1.6.2").as_bytes());
    let project = Project::new(&[
        ("a/.terraform-version", "latest:^1.3"),
        ("a/one/main.tf", &random("3.1.0")),
        ("a/two/main.tf", &random("3.1.0")),
        ("b/.opentofu-version", "1.6.2"),
        ("b/main.tf", &random("3.1.0")),
        (".regrade.toml", "skip_providers = [\"terraform\", \"opentofu\"]\n"),
        ("../key.asc", &publisher.public_key()),
    ]);
    project.commit();
    let run = async |tofu: &Publisher, count: usize| {
        let from = |name: &str, host: &Publisher| {
            format!("[download.{name}]\nkey = \"../key.asc\"\nurl = \"{}/{name}\"\n", host.url)
        };
        configure(
            &project,
            &format!("admin_token = {ADMIN_TOKEN:?}\n{}{}", from("terraform", &publisher), from("tofu", tofu)),
        );
        let service = Service::start(&project, "--repo .");
        let run = service.run(count).await;
        service.stop();
        run
    };
    let refused = run(&impostor, 1).await;
    assert_eq!(each_proof(&refused, "tool"), ["Terraform 1.3.9", "Terraform 1.3.9", ""]);
    assert_has(&each_proof(&refused, "limit")[2], "cannot download OpenTofu: the checksums are not signed");
    assert_eq!(each_proof(&run(&publisher, 2).await, "tool")[2], "OpenTofu 1.6.2");
    assert_eq!(publisher.requests(".zip").len(), 2);
    let doctor = project.regrade("doctor --config ../config.toml --repo .").exits(0).stdout;
    ["Terraform 1.3.9", "any OpenTofu by download"].iter().for_each(|tool| assert_has(&doctor, tool));
}

#[test]
fn a_version_file_that_says_0_11_decides_the_language_and_is_named_afterwards() {
    let code = "variable \"a\" {}\n\noutput \"half\" {\n  value = \"${var.a / 2}\"\n}\n";
    let project = Project::new(&[("stack/main.tf", code)]);
    assert_eq!(project.upgrade("").exits(1).json()["changed_files"], json!([]));
    project.write(".terraform-version", "0.11.14\n");
    let findings = project.upgrade("").exits(1).findings();
    assert!(findings.contains(&"manual terraform/from-0-11 .terraform-version:1".to_owned()), "{findings:?}");
    assert_ne!(project.read("stack/main.tf"), code);
}

#[test]
fn in_json_the_version_moves_and_the_code_is_rewritten() {
    let versions = "{\r\n  \"terraform\": [{\"required_providers\": {\r\n    \"helm\": {\"source\": \"hashicorp/helm\", \"version\": \"~\\u003e 2.17\"}}}],\r\n  \"module\": {\"app\": {\"source\": \"./app\"}}\r\n}\r\n";
    let release = "{\"resource\": {\"helm_release\": {\n  \"a\": {\"name\": \"a\", \"chart\": \"a\", \"postrender\": [{\"binary_path\": \"x\"}]}}}}";
    let project = Project::new(&[("main.tf.json", versions), ("app/main.tf", &(helm("~> 2.17") + RELEASE))]);
    project.lock(".");
    project.write("release.tf.json", release);
    let findings = project.upgrade("").exits(0).findings();
    assert!(findings.contains(&"rewritten helm/postrender release.tf.json:2".to_owned()), "{findings:?}");
    assert_eq!(project.read("main.tf.json"), versions.replace("~\\u003e 2.17", "~> 3.1"));
    assert_eq!(project.read("release.tf.json"), release.replace(['[', ']'], ""));
    project.write("release.tf.json", "{\n  \"resource\": {,\n}");
    assert_eq!(project.upgrade("").exits(1).findings(), ["manual regrade/unreadable release.tf.json:2"]);
    project.write("release.tf.json", "{}");
    project.terraform("init -lockfile=readonly");
    project.terraform("validate");
}

fn terragrunt_units() -> Project {
    let include = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n";
    let unit = |source: &str| format!("{include}terraform {{\n  source = \"{source}\"\n}}\n");
    let project = Project::new(&[
        ("modules/app/main.tf", &(helm("~> 2.17") + &calling("../release") + "variable \"name\" {}\n")),
        ("modules/release/main.tf", &(helm(">= 2.0") + RELEASE)),
        ("live/root.hcl", "locals {\n  modules = \"${get_parent_terragrunt_dir()}/../modules\"\n}\n"),
        ("live/prod/terragrunt.hcl", &unit("../../modules//app")),
        ("live/test/terragrunt.hcl", &unit("${include.root.locals.modules}//app")),
        ("live/dns/terragrunt.hcl", &unit("git::https://git.example.invalid/dns.git?ref=${local.release}")),
    ]);
    project.lock("modules/app");
    project.write("live/test/.terraform.lock.hcl", project.read("modules/app/.terraform.lock.hcl"));
    let [from, to] = ["modules/app", "live/prod"].map(|dir| project.dir().join(dir).join(".terraform.lock.hcl"));
    std::fs::rename(from, to).unwrap();
    project
}

#[test]
fn terragrunt_units_are_roots_whose_modules_and_lock_files_move() {
    let project = terragrunt_units();
    let ran = project.regrade("upgrade --format json --proof validate").exits(0);
    assert_eq!(each_proof(&ran.json(), "module"), ["live/prod", "live/test"]);
    assert_has(&ran.message("regrade/unreadable"), "This Terragrunt unit is not upgraded: its source is remote");
    assert_has(&project.read("modules/release/main.tf"), "set = [");
    assert_eq!(project.read("live/test/.terraform.lock.hcl"), project.read("live/prod/.terraform.lock.hcl"));
    // As Terragrunt does.
    project.write("modules/app/.terraform.lock.hcl", project.read("live/prod/.terraform.lock.hcl"));
    project.terraform("-chdir=modules/app init -lockfile=readonly");

    let compared = terragrunt_units().regrade("upgrade --format json").exits(1).json();
    assert_eq!(each_proof(&compared, "verdict"), ["not_compared"; 2]);
    assert_eq!(each_proof(&compared, "level"), ["validate"; 2]);
    assert_has(&each_proof(&compared, "limit")[0], "a Terragrunt unit's inputs are not read");

    let broken = terragrunt_units();
    broken.write("modules/release/more.tf", "output \"a\" {\n  value = var.missing\n}\n");
    let json = broken.regrade("upgrade --format json --proof validate").exits(1).json();
    assert_eq!(json["proofs"][0]["errors"][0]["file"], "modules/release/more.tf");
}

#[test]
fn a_constraint_that_terragrunt_generates_holds_its_units_back() {
    let project = terragrunt_units();
    let generate = format!(
        "generate \"versions\" {{\n  path = \"versions_override.tf\"\n  contents = <<EOF\n{}EOF\n}}\n",
        helm("~> 2.17")
    );
    project.write("live/root.hcl", project.read("live/root.hcl") + &generate);
    let before = project.snapshot();
    assert_has(&project.upgrade("").exits(1).message("regrade/held-back"), "this `generate` block has a constraint");
    assert_eq!(project.snapshot(), before);
    project.write("live/root.hcl", project.read("live/root.hcl").replace("~> 2.17", ">= 2.17"));
    assert_eq!(project.upgrade("").exits(0).json()["upgrades"][0]["to"], "3.1.2");
}

#[tokio::test]
async fn eight_jobs_at_once_share_one_provider_cache() {
    let (publisher, database) = (Publisher::start(), Database::start().await);
    ["3.1.0", "3.9.0"].iter().for_each(|version| publisher.random_provider("hashicorp/random", version));
    let project = Project::new(&[("main.tf", &(random("3.1.0") + "resource \"random_pet\" \"a\" {}\n"))]);
    project.configure_terraform(&publisher.hosts());
    project.lock(".");
    project.commit();
    (0..8).for_each(|index| drop(project.git(&format!("clone --quiet --bare . ../{index}.git"))));
    configure(&project, &format!("workers = 8\n[database]\nurl = {:?}\n[proof]\nlevel = \"validate\"", database.url));
    let repositories: String = (0..8).map(|index| format!(" --repo ../{index}.git")).collect();
    let log = project.regrade(&format!("serve --config ../config.toml --once{repositories}")).exits(0).stderr;
    assert_eq!(database.count("proofs WHERE passed AND valid_before").await, 8, "{log}");
    // Each once to hash it and once to install it. The old one was also installed for the first lock file.
    assert_eq!(
        ["3.1.0", "3.9.0"].map(|version| publisher.requests(&format!("{version}_{}", platform())).len()),
        [3, 2]
    );
}

#[test]
fn no_command_in_a_repository_can_write_the_shared_cache_or_the_cli_configuration() {
    let (project, publisher) = (Project::new(&[("main.tf", &random("3.1.0"))]), Publisher::start());
    for version in ["3.1.0", "3.9.0"] {
        publisher.dummy_provider("hashicorp/random", version, &[&platform()]);
    }
    project.configure_terraform(&publisher.hosts());
    let script = r#"#!/bin/sh
mirror=$(sed -n 's/^path = "\(.*\)"$/\1/p' "$TF_CLI_CONFIG_FILE")
shared=$(readlink "$mirror"/*/hashicorp/random/*/*)
case $shared in */regrade/providers/*) ls "$shared" >/dev/null || exit 7 ;; *) exit 8 ;; esac
if ls "$shared/../.." || touch "$shared/canary" || touch "$mirror/canary" || (echo >>"$TF_CLI_CONFIG_FILE"); then exit 9; fi 2>/dev/null
echo '{"valid":true,"diagnostics":[]}'
"#;
    project.write_script("../terraform", script);
    project.regrade("upgrade --terraform ../terraform --proof validate").exits(0);
}
