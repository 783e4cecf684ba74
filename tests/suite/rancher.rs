//! The order of machine pools, with the real rancher2 provider and an existing state.

use serde_json::{Value, json};

use crate::support::*;

const CLUSTER: &str = r#"variable "pools" {
  type = map(object({ quantity = number }))
}

provider "rancher2" {
  api_url   = "https://127.0.0.1:1"
  token_key = "none:none"
}

resource "terraform_data" "machine_config" {
  for_each = var.pools
  input    = each.key
}

resource "rancher2_cluster_v2" "main" {
  name               = "main"
  kubernetes_version = "v1.31.1+rke2r1"

  rke_config {
    dynamic "machine_pools" {
      for_each = var.pools
      content {
        name     = machine_pools.key
        quantity = machine_pools.value.quantity
        machine_config {
          kind = "Amazonec2Config"
          name = machine_pools.key
        }
      }
    }
  }
}
"#;

fn set_pools(project: &Project, names: &[&str]) {
    let pools = names.iter().enumerate().map(|(index, name)| format!("{name} = {{ quantity = {} }}\n", index + 1));
    project.write("terraform.tfvars", format!("pools = {{\n{}}}\n", pools.collect::<String>()));
}

/// There is no Rancher to refresh from.
fn changes(project: &Project) -> Vec<Value> {
    project.terraform("plan -refresh=false -out=.terraform/plan");
    project.terraform("show -json .terraform/plan").json()["resource_changes"].as_array().unwrap().clone()
}

fn pool_names(changes: &[Value]) -> Vec<&str> {
    let pools = changes[0]["change"]["after"]["rke_config"][0]["machine_pools"].as_array().unwrap();
    pools.iter().map(|pool| pool["name"].as_str().unwrap()).collect()
}

/// A cluster whose state is what its own plan would create.
fn deployed(code: &str) -> Project {
    let project = Project::new(&[("versions.tf", &requiring("rancher/rancher2", "13.1.4")), ("main.tf", code)]);
    set_pools(&project, &["worker", "control"]);
    project.terraform("init");
    project.terraform("apply -auto-approve -target=terraform_data.machine_config");
    let mut attributes = changes(&project)[0]["change"]["after"].clone();
    attributes["id"] = json!("fleet-default/main");
    (attributes["labels"], attributes["annotations"], attributes["cluster_registration_token"]) =
        (json!({}), json!({}), json!([]));
    let schemas = project.terraform("providers schema -json").json();
    let version = &schemas["provider_schemas"]["registry.terraform.io/rancher/rancher2"]["resource_schemas"]["rancher2_cluster_v2"]
        ["version"];
    let mut state: Value = serde_json::from_str(&project.read("terraform.tfstate")).unwrap();
    let mut cluster = json!({ "mode": "managed", "type": "rancher2_cluster_v2", "name": "main", "provider": "provider[\"registry.terraform.io/rancher/rancher2\"]" });
    let resources = state["resources"].as_array_mut().unwrap();
    cluster["instances"] = json!([{ "schema_version": version, "attributes": attributes }]);
    resources.push(cluster);
    // The provider fills in blanks on its first plans.
    for _ in 0..3 {
        project.write("terraform.tfstate", state.to_string());
        let cluster = state["resources"].as_array_mut().unwrap().last_mut().unwrap();
        cluster["instances"][0]["attributes"] = changes(&project)[0]["change"]["after"].clone();
    }
    project
}

/// Terraform 1.15 calls a constructed state's resources updated even where nothing differs, so values are compared.
fn assert_nothing_changes(changes: &[Value]) {
    for change in changes.iter().map(|resource| &resource["change"]) {
        assert!(change["before"] == change["after"] && change["replace_paths"].is_null(), "{change}");
    }
}

#[test]
fn the_frozen_order_plans_no_change_and_a_new_pool_is_appended() {
    let project = deployed(CLUSTER);
    let before = changes(&project);
    assert_nothing_changes(&before);
    set_pools(&project, &["worker", "control", "batch"]);
    assert_eq!(pool_names(&changes(&project)), ["batch", "control", "worker"], "the fault is real");

    set_pools(&project, &["worker", "control"]);
    assert_eq!(
        project.regrade("check --format json").exits(1).findings(),
        ["review rancher2/stable-pool-order main.tf:21"]
    );
    project.regrade("upgrade --rule rancher2/stable-pool-order").exits(0);
    assert_eq!(changes(&project), before);
    project.regrade("check").exits(0);

    set_pools(&project, &["worker", "control", "batch"]);
    assert_eq!(pool_names(&changes(&project)), ["control", "worker", "batch"]);
    assert_has(&project.regrade("check").exits(1).stdout, "does not list `batch`");
}

#[test]
fn numbered_keys_only_move_the_machine_configs() {
    let by_value = CLUSTER
        .replace("var.pools", "local.pools")
        .replace("each.key", "each.value.name")
        .replace("name     = machine_pools.key", "name     = machine_pools.value.name");
    let pools = "locals {\n  pools = {\n    worker  = { name = \"worker\", quantity = 3 }\n    control = { name = \"control\", quantity = 1 }\n  }\n}\n";
    let project = deployed(
        &(by_value.replace("machine_pools.key", "terraform_data.machine_config[machine_pools.key].input") + pools),
    );
    assert_eq!(
        project.upgrade("--rule rancher2 --dry-run").exits(0).findings(),
        ["review rancher2/stable-pool-order main.tf:21"]
    );
    project.regrade("upgrade --rule rancher2/numbered-pool-keys").exits(0);
    let after = changes(&project);
    assert_nothing_changes(&after);
    assert_eq!(after.iter().filter(|change| change["previous_address"].is_string()).count(), 2);
    project.regrade("check").exits(0);
}

#[test]
fn no_order_is_frozen_where_the_real_keys_may_come_from_elsewhere() {
    let code = CLUSTER.replacen("}))\n", "}))\n  default = { control = { quantity = 1 } }\n", 1)
        + &requiring("rancher/rancher2", "13.1.4");
    let outcome = |files: &[(&str, &str)]| {
        let project = Project::new(&[&[("tf/main.tf", code.as_str())], files].concat());
        project
            .upgrade("--rule rancher2 --dry-run")
            .findings()
            .into_iter()
            .find_map(|finding| Some(finding.split_once(" rancher2/")?.0.to_owned()))
    };
    let pools = "pools = { batch = {}, control = {} }\n";
    let elsewhere: [&[(&str, &str)]; 5] = [
        &[("envs/prod.tfvars", pools)],
        &[("tf/prod/prod.tfvars", pools), ("tf/prod/backend.tf", "")],
        &[("live/terragrunt.hcl", &format!("inputs = {{\n{pools}}}\n"))],
        &[("tf/override.tf.json", r#"{ "//": { "metadata": {} } }"#)],
        &[("tf/terraform.tfvars", "pools = {}\n")],
    ];
    for files in elsewhere {
        assert!(outcome(files).is_some_and(|outcome| outcome != "review"), "{files:?}");
    }
    let another_roots = [("other/terraform.tfvars", pools), ("other/main.tf", "variable \"pools\" {}\n")];
    assert_eq!(outcome(&another_roots).unwrap(), "review");

    let overridden = r#"{ "variable": { "pools": { "default": { "batch": {}, "control": {} } } } }"#;
    let project = Project::new(&[("tf/main.tf", &code), ("tf/override.tf.json", overridden)]);
    assert_has(&project.upgrade("--rule rancher2").message("rancher2/stable-pool-order"), "`batch, control`");
}
