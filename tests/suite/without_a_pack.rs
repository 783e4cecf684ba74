//! Majors that no pack covers, with real providers. Under the namespace `acme`, no built-in pack is for them.

use std::fs;

use crate::support::*;

const GROUP: &str = r#"resource "azuread_group" "this" {
  name = "admins" # shown in the portal
}

output "name" {
  value = azuread_group.this.name
}
"#;

const POD: &str = r#"resource "kubernetes_pod" "this" {
  metadata {
    name = "web"
  }

  spec {
    container {
      name  = "web"
      image = "nginx:1"
    }
  }
}
"#;

/// `code`, on the first of the two releases.
fn project(name: &str, releases: [&str; 2], code: &str) -> Project {
    let project = Project::new(&[("versions.tf", &requiring(&format!("acme/{name}"), releases[0])), ("main.tf", code)]);
    for release in releases {
        let (slot, program) =
            (format!("{name}/{release}/{}", platform()), format!("terraform-provider-{name}_v{release}"));
        let folder = project.outside(&format!("mirror/registry.terraform.io/acme/{slot}"));
        fs::create_dir_all(&folder).unwrap();
        let real = tool(&format!("mirror/registry.terraform.io/hashicorp/{slot}/{program}"));
        std::os::unix::fs::symlink(real, folder.join(program)).unwrap();
    }
    project.use_mirror(&project.outside("mirror"));
    project
}

#[test]
fn an_argument_gets_the_name_that_its_deprecation_gives() {
    let project = project("azuread", ["1.5.0", "2.53.1"], GROUP);
    let expected = ["review regrade/removed main.tf:2", "review regrade/removed main.tf:6"];
    assert_eq!(project.regrade("check --format json").findings()[..2], expected);
    // The mirror lacks this release, so the last one before the major has to do.
    let ran = project.upgrade("--provider azuread --from 1.4.0").exits(0);
    assert_eq!(ran.findings()[..2], expected);
    assert_has(&ran.message("regrade/no-rules"), "may have missed renames or changed defaults");
    assert_eq!(ran.json()["verdict"]["is_ready"], false);
    assert_has(&ran.stdout, "https://registry.terraform.io/providers/acme/azuread/2.53.1/docs");
    assert_eq!(
        project.read("main.tf"),
        GROUP.replace("  name =", "  display_name =").replace(".name", ".display_name")
    );
}

#[test]
fn a_rename_that_the_proof_objects_to_is_left_to_a_person() {
    // The new name does not take this value.
    let code = GROUP.replace("\"admins\"", "[\"admins\"]");
    let project = project("azuread", ["1.5.0", "2.53.1"], &code);
    let ran = project.regrade("upgrade --format json").exits(1);
    assert!(ran.findings().contains(&"manual regrade/removed main.tf:2".to_owned()), "{}", ran.stdout);
    assert_has(&ran.stdout, "It may be `display_name` now, but that did not pass the proof");
    assert_eq!(project.read("main.tf"), code);
}

#[tokio::test]
async fn the_service_pins_a_changed_default_and_says_that_no_rules_cover_the_upgrade() {
    let project = project("kubernetes", ["1.11.0", "2.38.0"], POD);
    project.commit();
    configure(&project, "admin_token = { env = \"REGRADE_ADMIN_TOKEN\" }");
    project.regrade("serve --config ../config.toml --repo . --once").exits(0);
    assert_has(&project.git("show regrade/kubernetes-2:main.tf"), "automount_service_account_token = false");
    let service = Service::start(&project, "--repo .");
    let run = service.run(1).await;
    let description = run["description"].as_str().unwrap();
    assert_has(
        description,
        "No rules cover acme/kubernetes 2. Read its [upgrade guide](https://registry.terraform.io/",
    );
    assert_has(description, "- [ ] `main.tf:6` `kubernetes_pod.this`: `spec.automount_service_account_token`");
    assert!(!description.contains("was `false`, and is now `true`"), "{description}");
    service.stop();
}

/// Release 3 of `random` has lost `b64`, and still takes `number`.
fn with_cleanup_rules(key: &str) -> Project {
    let pack = format!(
        "provider = \"hashicorp/random\"\nsince = \"2.1.0\"\n\
         rule \"old-output\" {{\nresource = \"random_id\"\nstage = \"cleanup\"\n{key}\nwhy = \"Because.\"\n\
         redirect \"b64\" {{ to = new.b64_url }}\n}}\n\
         rule \"old-name\" {{\nresource = \"random_string\"\nstage = \"cleanup\"\nwhy = \"Because.\"\n\
         rename \"number\" {{ to = \"numeric\" }}\n}}\n"
    );
    let code = "output \"id\" {\n  value = random_id.this.b64\n}\n\nresource \"random_id\" \"this\" {\n  byte_length = 4\n}\n\n\
        resource \"random_string\" \"this\" {\n  length = 4\n  number = false\n}\n";
    let versions = requiring("hashicorp/random", "2.3.0");
    Project::new(&[("versions.tf", &versions), ("main.tf", code), ("../packs/own.hcl", &pack)])
}

#[test]
fn a_cleanup_rule_runs_where_the_target_refuses_the_old_form() {
    let project = with_cleanup_rules("");
    let ran = project.upgrade("--skip-pack random@3 --rule-folder ../packs").exits(0);
    assert_eq!(ran.findings()[..2], ["rewritten random/old-output main.tf:2", "note regrade/schema main.tf:11"]);
    assert_has(&ran.message("regrade/no-rules"), "no rules for hashicorp/random 3");
    assert_has(&project.read("main.tf"), "random_id.this.b64_url");
    project.write("versions.tf", "");
    let unconstrained = project.upgrade("--skip-pack random@3 --provider random --from 2.3.0");
    assert_has(&unconstrained.message("regrade/no-rules"), "no rules for hashicorp/random 3");
    assert_has(&project.upgrade("--skip-pack random@9").exits(2).stderr, "no built-in pack called `random@9`");
    assert_has(&project.regrade("rules list --skip-pack random@3").stdout, "random/string-id");
}

#[test]
fn required_from_makes_a_cleanup_rule_run_from_that_release_on() {
    let project = with_cleanup_rules("required_from = \"2.5.0\"");
    project.use_dummy_mirror("hashicorp/random", &["2.3.0", "2.4.0", "2.5.0"]);
    let edits = |arguments: &str| {
        let ran = project.upgrade(&format!("--dry-run --rule-folder ../packs --provider random {arguments}"));
        ran.findings().iter().filter(|finding| finding.contains("random/old-output")).count()
    };
    assert_eq!(["--to 2.4", "--to 2.4 --cleanup", "--to 2.5", "--to 2.5 --cleanup"].map(edits), [0, 1, 1, 1]);
}

#[test]
fn a_draft_loads_and_has_a_rule_for_every_change() {
    let project = Project::new(&[]);
    let draft = project.regrade("rules draft hashicorp/helm 2.17.0 3.1.2").exits(0).stdout;
    assert_has(&draft, "to_list \"set\" {");
    assert_has(&draft, "# TODO: use `remove` if it had no effect");
    assert_has(&draft, "The provider says: This argument is deprecated");
    project.write("packs/3.0.hcl", draft);
    project
        .regrade("rules coverage hashicorp/helm --from 2.17.0 --to 3.1.2 --skip-pack helm --rule-folder packs")
        .exits(0);
    assert_has(&project.regrade("rules draft hashicorp/helm 3.1.2 2.17.0").exits(2).stderr, "an earlier release");
}
