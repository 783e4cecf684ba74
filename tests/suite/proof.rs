//! What terraform is asked, what is made of its answers, and what it cannot reach.

use serde_json::{Value, json};

use crate::support::*;

fn random(code: &str) -> Project {
    Project::new(&[
        ("versions.tf", &format!("{}provider \"random\" {{}}\n", requiring("hashicorp/random", "3.1.0"))),
        ("main.tf", code),
    ])
}

fn proof(project: &Project, arguments: &str, code: i32) -> Value {
    project.regrade(&format!("upgrade --dry-run --format json {arguments}")).exits(code).json()["proofs"][0].clone()
}

#[test]
fn a_summary_counts_every_kind_of_action_and_holds_no_value() {
    let data = |name: &str, body: &str| format!("resource \"terraform_data\" \"{name}\" {{\n{body}\n}}\n");
    let (same, old) = (data("same", "input = \"secret-1\""), data("old", ""));
    let project = random(
        &[
            same.clone(),
            old,
            data("gone", ""),
            data("forgotten", ""),
            data("edited", "input = \"secret-2\""),
            data("swapped", "triggers_replace = { secret-3 = 1 }"),
        ]
        .concat(),
    );
    project.terraform("init");
    project.terraform("apply -auto-approve");
    let rest = "moved {\nfrom = terraform_data.old\nto = terraform_data.renamed\n}\nimport {\nto = terraform_data.adopted\nid = \"secret-4\"\n}\n\
        removed {\nfrom = terraform_data.forgotten\nlifecycle {\ndestroy = false\n}\n}\noutput \"fresh\" {\nvalue = \"secret-5\"\n}\n";
    let parts = [
        same,
        data("renamed", ""),
        data("adopted", ""),
        data("new", ""),
        data("edited", "input = \"secret-6\""),
        data("swapped", "triggers_replace = { secret-3 = 2 }"),
        rest.into(),
    ];
    project.write("main.tf", parts.concat());
    let state = project.snapshot();
    let proof = proof(&project, "--proof plan", 1);
    let change = |action: &str, name: &str, attributes: &[&str]| json!({ "action": action, "address": format!("terraform_data.{name}"), "attributes": attributes, "is_drift": true });
    let changes = [
        change("destroy", "gone", &[]),
        change("replace", "swapped", &["triggers_replace"]),
        change("forget", "forgotten", &[]),
        change("change", "edited", &["input", "output"]),
        change("add", "new", &[]),
        change("import", "adopted", &[]),
        change("move", "renamed", &[]),
    ];
    let expected = json!({ "from_empty_state": false, "add": 1, "change": 1, "replace": 1, "destroy": 1, "import": 1, "move": 1, "forget": 1, "changes": changes, "outputs": ["fresh"], "has_base": true });
    assert_eq!((&proof["plan"], &proof["passed"]), (&expected, &json!(false)));
    assert!(!proof.to_string().contains("secret"));
    assert_eq!(project.snapshot(), state);
}

#[test]
fn an_error_that_the_code_had_already_is_told_from_a_new_one() {
    let template = "data \"helm_template\" \"a\" {\n  name  = \"a\"\n  chart = \"a\"\n  id    = \"a\"\n}\noutput \"a\" {\n  value = var.undeclared\n}\n";
    let project = Project::new(&[
        ("versions.tf", &helm("~> 2.17")),
        ("main.tf", &calling("./child")),
        ("child/main.tf", template),
    ]);
    let proof = proof(&project, "", 1);
    let errors: Vec<Value> = proof["errors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|error| json!([error["file"], error["line"], error["is_preexisting"]]))
        .collect();
    assert_eq!(errors, [json!(["child/main.tf", 4, false]), json!(["child/main.tf", 7, true])]);
    assert_eq!(proof["valid_before"], false);
}

#[test]
fn the_target_is_what_is_proved_and_not_the_newest_release() {
    let project = Project::new(&[("versions.tf", &helm(">= 2.0")), ("main.tf", RELEASE)]);
    let proof = proof(&project, "--provider helm --to 3.0.2", 1);
    assert_has(&proof["errors"].to_string(), "3.0.2");
    assert_eq!(proof["valid_before"], true);
}

#[test]
fn a_module_with_no_caller_is_validated_with_the_aliases_it_expects_and_not_planned() {
    let versions = helm("~> 2.17").replace("version =", "configuration_aliases = [helm.other]\nversion =");
    let project = Project::new(&[
        ("versions.tf", &versions),
        ("main.tf", &RELEASE.replace("  name  = \"web\"", "provider = helm.other\nname = \"web\"")),
    ]);
    let proof = proof(&project, "--proof plan", 0);
    assert_eq!(proof["level"], "compare");
    assert_has(proof["limit"].as_str().unwrap(), "a module that others call");
}

#[test]
fn a_repository_that_uses_opentofu_is_locked_for_it_and_proved_with_it() {
    let project = Project::example("helm-2");
    let tofu = |arguments: &[&str]| Ran::of(project.command(tool("bin/tofu")).args(arguments)).exits(0);
    tofu(&["init"]);
    let proof = &project.regrade("upgrade --proof plan --format json").exits(0).json()["proofs"][0];
    assert_eq!([&proof["tool"], &proof["level"]], ["OpenTofu 1.11.5", "plan"]);
    tofu(&["init", "-lockfile=readonly"]);
    tofu(&["validate"]);
}

/// An output that fails unless `condition` holds.
fn requiring_that(condition: &str) -> String {
    format!(
        "output \"probe\" {{\n  value = 1\n  precondition {{\n    condition     = path.module != \"\" && {condition}\n    error_message = \"Out of reach.\"\n  }}\n}}\n"
    )
}

#[test]
#[cfg(target_os = "linux")]
fn repository_code_reads_nothing_outside_unless_it_is_allowed() {
    let project = random("");
    project.write("../canary", "canary");
    project.write("main.tf", requiring_that(&format!("can(file({:?}))", project.outside("canary"))));
    assert_has(&proof(&project, "", 1)["errors"].to_string(), "Out of reach.");
    let allowed = proof(&project, "--proof plan --allow-read ../canary", 1);
    assert_eq!([&allowed["plan"]["outputs"], &allowed["verdict"]], [&json!(["probe"]), &json!("not_compared")]);
    project.link("link", "../canary");
    project.write("main.tf", requiring_that("can(file(\"link\"))"));
    assert_has(&proof(&project, "--allow-read ../canary", 1)["errors"].to_string(), "Out of reach.");
}

fn with_fake_terraform(script: &str) -> Project {
    let project = random("");
    project.write_script("../terraform", format!("#!/bin/sh\n{script}\n"));
    project
}

#[test]
fn terraform_sees_only_the_environment_that_it_is_given() {
    let project = with_fake_terraform("echo \"Error: $(env | cut -d= -f1 | sort | tr '\\n' ' ') $GIVEN\" >&2; exit 1");
    let mut command = project.command(REGRADE);
    command
        .args(["upgrade", "--terraform", "../terraform", "--pass-env", "GIV*"])
        .env("CANARY", "1")
        .env("GIVEN", "a-credential");
    let output = Ran::of(&mut command).exits(1).stdout;
    assert!(!output.contains("CANARY"), "{output}");
    for part in ["AWS_EC2_METADATA_DISABLED", "GIVEN", "[redacted]"] {
        assert_has(&output, part);
    }
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn a_terraform_that_hangs_is_stopped_with_its_children() {
    // The child has a name by which it can be found.
    let name = format!("regrade-test-child-{}", std::process::id());
    let project = with_fake_terraform(&format!("bash -c 'exec -a {name} sleep 600' & wait"));
    let is_running = || {
        let mut commands =
            std::fs::read_dir("/proc").unwrap().flatten().flat_map(|it| std::fs::read(it.path().join("cmdline")));
        commands.any(|command| command.starts_with(name.as_bytes()))
    };
    project.commit();
    configure(
        &project,
        "admin_token = { env = \"REGRADE_ADMIN_TOKEN\" }\n[proof]\nterraform = \"../terraform\"\ntimeout = \"1s\"",
    );
    let service = Service::start(&project, "--repo .");
    eventually("its child to start", async || is_running().then_some(())).await;
    let run = service.run(1).await;
    assert_has(run["description"].as_str().unwrap(), "it was stopped after 1s");
    assert_eq!(run["is_draft"], true);
    eventually("its child to end", async || (!is_running()).then_some(())).await;
}

#[test]
fn a_terraform_that_floods_its_output_is_stopped() {
    let project = with_fake_terraform("[ \"$1\" != validate ] || exec yes");
    assert_has(&proof(&project, "--terraform ../terraform", 1)["errors"].to_string(), "MiB of output");
}

#[test]
fn a_summary_says_when_named_entries_of_a_list_shift() {
    // A release that exists only in the state: planning it reads nothing from a cluster.
    let release = |names: [&str; 2]| {
        format!(
            "resource \"helm_release\" \"a\" {{\nname = \"a\"\nchart = \"./chart\"\nset = [for name in {names:?} : {{ name = name, value = 1 }}]\n}}\n"
        )
    };
    let project = random(&release(["x", "y"])).with_chart();
    project.write("helm.tf", "provider \"helm\" {\nversion = \"3.1.2\"\n}\n");
    let mut attributes = project.plan()["resource_changes"][0]["change"]["after"].clone();
    attributes["id"] = json!("a");
    let instances = json!([{ "schema_version": 2, "attributes": attributes }]);
    let resource = json!({ "mode": "managed", "type": "helm_release", "name": "a", "provider": "provider[\"registry.terraform.io/hashicorp/helm\"]", "instances": instances });
    project.write(
        "terraform.tfstate",
        json!({ "version": 4, "serial": 1, "lineage": "test", "resources": [resource] }).to_string(),
    );
    project.write("main.tf", release(["w", "x"]));
    let mut command = project.command(REGRADE);
    command
        .args(["upgrade", "--proof", "plan", "--pass-env", "TF_CLI_ARGS_plan"])
        .env("TF_CLI_ARGS_plan", "-refresh=false");
    assert_has(&Ran::of(&mut command).exits(0).stdout, "named entries of `set` shift position");
}

#[test]
fn drift_is_told_from_what_the_upgrade_changes() {
    let pack = "provider = \"hashicorp/random\"\nsince = \"3.5.0\"\nrule \"r\" {\nresource = \"random_pet\"\nwhy = \"Wrong.\"\nremove { arguments = \"prefix\" }\n}\n";
    let code = requiring("hashicorp/random", "3.1.0")
        + "provider \"random\" {}\nresource \"random_pet\" \"a\" {\n  prefix = \"a\"\n}\n";
    let project = Project::new(&[("main.tf", &code), ("../packs/random.hcl", pack)]);
    project.terraform("init");
    project.terraform("apply -auto-approve");
    project.write("more.tf", "resource \"terraform_data\" \"never_applied\" {}\n");
    let expected = json!([
        { "action": "replace", "address": "random_pet.a", "attributes": ["prefix"] },
        { "action": "add", "address": "terraform_data.never_applied", "attributes": [], "is_drift": true },
    ]);
    assert_eq!(proof(&project, "--proof plan --rule-folder ../packs", 1)["plan"]["changes"], expected);
}

#[test]
fn a_root_that_falls_short_of_the_level_asked_for_is_not_ready() {
    let verdict = |project: &Project, arguments: &str, code: i32| {
        let json = project.regrade(&format!("upgrade --dry-run --format json {arguments}")).exits(code).json();
        assert_eq!(json["verdict"]["grade"], json["proofs"][0]["verdict"]);
        json!([json["verdict"]["grade"], json["verdict"]["is_ready"], json["proofs"][0]["passed"]])
    };
    let empty = random("");
    assert_eq!(verdict(&empty, "", 1), json!(["not_compared", false, true]));
    assert_eq!(verdict(&empty, "--proof plan", 1), json!(["not_compared", false, true]));
    assert_eq!(verdict(&empty, "--proof validate", 0), json!(["valid_only", false, true]));
    assert_has(&empty.regrade("upgrade --dry-run").exits(1).stdout, "A plan on the real state settles it.");

    // The real plan lacks a variable, and the comparison invents it.
    let pet = random(
        "variable \"prefix\" {\n  type = string\n}\nresource \"random_pet\" \"a\" {\n  prefix = var.prefix\n}\n",
    );
    assert_eq!(verdict(&pet, "", 0), json!(["same_values", true, true]));
    assert_eq!(verdict(&pet, "--proof plan", 1), json!(["not_planned", false, true]));
    assert_eq!(proof(&pet, "--proof plan", 1)["stops"][0]["reason"], "cannot_plan");
}

#[test]
fn a_plan_from_empty_state_does_not_take_the_place_of_the_comparison() {
    let project = random("resource \"random_pet\" \"a\" {\n  prefix = \"a\"\n}\n");
    let pack = "provider = \"hashicorp/random\"\nsince = \"3.5.0\"\nrule \"r\" {\nresource = \"random_pet\"\nwhy = \"Wrong.\"\nremove { arguments = \"prefix\" }\n}\n";
    project.write("../packs/random.hcl", pack);
    let proof = proof(&project, "--proof plan --rule-folder ../packs", 1);
    assert_eq!([&proof["verdict"], &proof["plan"]["from_empty_state"]], [&json!("values_differ"), &json!(true)]);
}
