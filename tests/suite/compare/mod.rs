//! The proof level `compare`, with real providers.

mod declared;
mod defaults;
mod errors;
mod gaps;
mod modules;

use serde_json::{Value, json};

use crate::support::*;

const PET: &str = r#"
variable "team" {}

resource "random_pet" "this" {
  prefix  = var.team
  keepers = { stage = "live", owner = var.team }
}

resource "random_password" "this" {
  length  = 12
  number  = false
  keepers = { seed = sensitive("hunter2-seed") }
}
"#;

/// The proof of an upgrade of `random` under a pack with this one rule.
fn proof_with(resource: &str, operation: &str) -> (Value, String) {
    let ran = project_with(PET, resource, operation).regrade("upgrade --format json --rule-folder ../packs");
    (ran.json()["proofs"][0].clone(), ran.stdout)
}

fn project_with(code: &str, resource: &str, operation: &str) -> Project {
    let pack = format!(
        "provider = \"hashicorp/random\"\nsince = \"3.5.0\"\nrule \"r\" {{\nresource = \"{resource}\"\nwhy = \"Because.\"\n{operation}\n}}\n"
    );
    Project::new(&[("main.tf", &(requiring("hashicorp/random", "3.1.0") + code)), ("../packs/random.hcl", &pack)])
}

/// The proof of a dry run under the project's packs, which must have this verdict, and the exit code that goes with it.
#[track_caller]
fn proved(project: &Project, verdict: &str) -> Value {
    proved_with(project, "", verdict)
}

#[track_caller]
fn proved_with(project: &Project, flags: &str, verdict: &str) -> Value {
    let ran = project.regrade(&format!("upgrade --dry-run --format json --rule-folder ../packs {flags}"));
    let proof = ran.json()["proofs"][0].clone();
    assert_eq!(proof["verdict"], verdict, "{}", ran.stdout);
    ran.exits(i32::from(verdict != "same_values"));
    proof
}

fn gaps(proof: &Value) -> Vec<String> {
    let all = proof["comparison"]["gaps"].as_array().unwrap().iter();
    all.map(|gap| ["address", "attribute", "reason"].map(|key| gap[key].as_str().unwrap()).join(" | ")).collect()
}

fn differences(proof: &Value) -> Vec<String> {
    let all = proof["comparison"]["differences"].as_array().unwrap().iter();
    all.map(|found| ["address", "attribute", "before", "after"].map(|key| found[key].as_str().unwrap()).join(" "))
        .collect()
}

#[test]
fn a_right_rewrite_is_quiet() {
    let (proof, _) = proof_with("random_password", "rename \"number\" { to = \"numeric\" }");
    assert_eq!((&proof["level"], &proof["passed"]), (&json!("compare"), &json!(true)), "{proof}");
    assert_eq!(proof["comparison"]["compared"], 2);
    assert_eq!(proof["comparison"]["invented_variables"], json!(["team"]));
}

#[test]
fn a_dropped_argument_is_shown_with_both_values() {
    let (proof, _) = proof_with("random_pet", "remove { arguments = \"prefix\" }");
    assert_eq!((&proof["level"], &proof["passed"]), (&json!("compare"), &json!(false)));
    assert_eq!(differences(&proof), ["random_pet.this prefix \"example1\" null"]);
}

#[test]
fn a_wrong_rename_is_caught_although_a_rule_made_it() {
    let (proof, _) = proof_with("random_pet", "rename \"prefix\" { to = \"separator\" }");
    assert_eq!(
        differences(&proof),
        ["random_pet.this prefix \"example1\" null", "random_pet.this separator \"-\" \"example1\""]
    );
}

#[test]
fn a_difference_that_the_rule_declares_is_quiet() {
    let (proof, _) = proof_with("random_pet", "differs = \"prefix\"\nremove { arguments = \"prefix\" }");
    assert_eq!(proof["passed"], true, "{proof}");
}

#[test]
fn a_sensitive_difference_is_named_and_not_shown() {
    let (proof, output) = proof_with("random_password", "remove { arguments = \"keepers\" }");
    assert_eq!(differences(&proof), ["random_password.this keepers (sensitive) (sensitive)"]);
    assert!(!output.contains("hunter2"));
}

const REMOTE: &str = r#"
terraform {
  backend "http" {}
}

variable "release" {
  type = object({ name = string, replicas = number, note = optional(string) })
}

variable "stage" {}

variable "with_extra" {
  default = false
}

data "terraform_remote_state" "cluster" {
  backend = "http"
  config  = { address = "https://state.invalid" }
}

provider "helm" {
  kubernetes {
    host = data.terraform_remote_state.cluster.outputs.endpoint
  }
}

resource "helm_release" "web" {
  count      = var.with_extra ? 1 : 0
  name       = var.release.name
  repository = "https://charts.invalid"
  chart      = "web"
  namespace  = var.stage

  dynamic "set" {
    for_each = data.terraform_remote_state.cluster.outputs.zones
    content {
      name  = "zones[${set.key}]"
      value = set.value
    }
  }

  set {
    name  = "replicas"
    value = var.release.replicas
  }
}
"#;

#[test]
fn backends_remote_state_charts_and_variables_are_stood_in_for() {
    let project =
        Project::new(&[("main.tf", &(helm("2.17.0") + REMOTE)), ("stages/live.tfvars", "stage = \"live\"\n")]);
    let ran = project.regrade("upgrade --proof compare --format json").exits(0);
    let expected = json!({
        "compared": 1, "not_compared": [], "differences": [], "gaps": [], "invented_variables": ["release", "with_extra"],
        "variable_file": "stages/live.tfvars", "stand_ins": ["data.terraform_remote_state.cluster"],
    });
    assert_eq!(ran.json()["proofs"][0]["comparison"], expected);
    assert_eq!(ran.json()["proofs"][0]["level"], "compare");
    assert!(!project.read("main.tf").contains("regrade"));
}

#[test]
#[ignore = "needs large providers; scripts/test-large runs it"]
fn a_changed_default_is_caught() {
    let balancer = "variable \"location\" {}\n\nresource \"azurerm_lb\" \"this\" {\n  name                = \"web\"\n  location            = var.location\n  resource_group_name = \"net\"\n}\n";
    for (sku, expected) in [("", &["azurerm_lb.this sku \"Basic\" \"Standard\""][..]), ("  sku = \"Standard\"\n", &[])]
    {
        let code = requiring("hashicorp/azurerm", "3.62.1") + &balancer.replace("  name ", &format!("{sku}  name "));
        let ran =
            Project::new(&[("main.tf", &code)]).regrade("upgrade --skip-pack azurerm --proof compare --format json");
        assert_eq!(differences(&ran.json()["proofs"][0]), expected);
        assert_eq!(ran.json()["proofs"][0]["comparison"]["compared"], 1);
    }
}

#[test]
fn the_output_that_hands_import_ids_to_callers_is_no_difference() {
    let pack = "provider = \"hashicorp/random\"\nsince = \"3.5.0\"\nrule \"r\" {\nresource = \"random_password\"\nwhy = \"Because.\"\n\
        become \"random_string\" {\nimport = \"x\"\n}\n}\n";
    let code = requiring("hashicorp/random", "3.1.0") + "resource \"random_password\" \"a\" {\n  length = 8\n}\n";
    let project = Project::new(&[("main.tf", &code), ("../packs/random.hcl", pack)]);
    let proof = project.regrade("upgrade --format json --rule-folder ../packs").json()["proofs"][0].clone();
    assert_has(&project.read("imports.tf"), "output \"import_random_string_a\"");
    assert_eq!((&proof["comparison"]["compared"], differences(&proof)), (&json!(1), Vec::new()), "{proof}");
}

#[test]
fn a_quoted_boolean_in_a_provider_block_is_a_boolean() {
    let code = "provider \"kubernetes\" {\n  load_config_file = \"false\"\n  config_path      = \"kubeconfig\"\n}\n\n\
        resource \"kubernetes_namespace\" \"web\" {\n  metadata {\n    name = \"web\"\n  }\n}\n";
    let project = Project::new(&[("main.tf", &(requiring("hashicorp/kubernetes", "1.11.0") + code))]);
    let ran = project.regrade("upgrade --provider kubernetes --to 2.38.0 --format json");
    assert_eq!(ran.json()["proofs"][0]["comparison"]["differences"], json!([]), "{}", ran.stdout);
    assert!(!project.read("main.tf").contains("config_path"));
}

#[test]
fn the_mutation_run_counts_what_compare_catches() {
    let project = Project::new(&[]);
    let report = project.regrade("rules mutate hashicorp/helm --from 2.17.0 --to 3.1.2 --format json").exits(0).json();
    let mutants = report["mutants"].as_array().unwrap();
    let caught = |mutation: &str| mutants.iter().any(|it| it["mutation"] == mutation && it["verdict"] == "caught");
    assert!(["drop", "swap"].into_iter().all(caught), "{report:#}");
}
