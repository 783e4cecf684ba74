//! What an upgrade tells people beside its edits: the steps, the note for callers, and the wording of findings.

use std::collections::BTreeSet;

use regrade::rewrite::Catalog;
use serde_json::Value;

use crate::support::*;

const ADDRESS: &str = "resource \"azurerm_public_ip\" \"a\" {\n  sku = \"Basic\"\n}\n";
const SUBNET: &str = "resource \"azurerm_subnet\" \"a\" {\n  name = \"a\"\n}\n";

/// The report of an upgrade from `from` to `to`.
fn upgraded(project: &Project, provider: &str, from: &str, to: &str) -> Value {
    project.use_dummy_mirror(&format!("hashicorp/{provider}"), &[from, to]);
    project.upgrade(&format!("--provider {provider} --from {from} --to {to}")).json()
}

fn messages(report: &Value, rule: &str) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == rule);
    findings.map(|it| format!("{} {}", it["outcome"].as_str().unwrap(), it["message"].as_str().unwrap())).collect()
}

#[test]
fn steps_come_once_in_order_and_only_for_what_the_code_has() {
    let starts = |code: &str| -> Vec<String> {
        let project = Project::new(&[("versions.tf", &requiring("hashicorp/azurerm", "~> 2.99")), ("main.tf", code)]);
        let report = upgraded(&project, "azurerm", "2.99.0", "5.2.0");
        let steps = report["steps"].as_array().unwrap().iter();
        steps.map(|step| step.as_str().unwrap().split(' ').take(3).collect::<Vec<_>>().join(" ")).collect()
    };
    let common =
        ["Unset `ARM_PROVIDER_ENHANCED_VALIDATION` wherever", "Save the state", "Run `terraform init", "Stop if the"];
    assert_eq!(starts(ADDRESS), common);
    let workspace = "resource \"azurerm_log_analytics_workspace\" \"a\" {}\n";
    assert_eq!(starts(workspace), [&common[..], &["Destroying a Log"]].concat());
}

/// Steps count as one only if they have the same words.
#[test]
fn every_built_in_pack_words_the_common_steps_alike() {
    let catalog = Catalog::new(&Catalog::built_in_files()).unwrap();
    let mut steps: BTreeSet<&str> = BTreeSet::new();
    for (pack, rule) in catalog.rules().filter(|(pack, _)| pack.module.is_none()) {
        steps.extend(pack.steps.iter().map(|step| step.text.as_str()));
        steps.extend(rule.steps.iter().map(String::as_str));
    }
    for words in ["terraform state pull", "init -upgrade`, and"] {
        let found: Vec<_> = steps.iter().filter(|step| step.contains(words)).collect();
        assert_eq!(found.len(), 1, "{found:#?}");
    }
}

#[test]
fn a_raised_floor_is_noted_only_in_a_module_that_others_call() {
    let notes = |constraint: &str, more: &[(&str, &str)]| {
        let (versions, variable) = (helm(constraint), "variable \"name\" {}\n");
        let files =
            [("chart/versions.tf", &versions[..]), ("chart/main.tf", RELEASE), ("chart/variables.tf", variable)];
        let project = Project::new(&[&files[..], more].concat());
        messages(&upgraded(&project, "helm", "2.17.0", "3.1.2"), "regrade/breaks-callers")
    };
    let note = "note The module in `chart` now requires hashicorp/helm `>= 3.0.0`, so callers on a version before 3 fail at `init`.";
    assert_eq!(notes(">= 2.0", &[]), [note]);
    assert_eq!(notes(">= 2.0", &[("examples/main.tf", &calling("../chart"))]), [note]);
    assert!(notes(">= 2.0", &[("prod/main.tf", &calling("../chart"))]).is_empty());
    assert!(notes(">= 2.0", &[("chart/provider.tf", "provider \"helm\" {}\n")]).is_empty());
    // Its code suits both versions, so the floor stays.
    assert!(notes(">= 2.0", &[("chart/main.tf", "data \"helm_template\" \"a\" {}\n")]).is_empty());
}

#[test]
fn a_note_says_what_changed_and_a_list_takes_a_plural() {
    let project = Project::new(&[("main.tf", "resource \"aws_instance\" \"a\" {\n  user_data = \"#!/bin/sh\"\n}\n")]);
    assert_eq!(
        messages(&upgraded(&project, "aws", "5.100.0", "6.46.0"), "aws/instance-user-data"),
        [
            "note `aws_instance.a` sets `user_data`. The state and plans held a hash of `user_data`, and now hold it in clear text."
        ]
    );
    let record = "resource \"azurerm_private_dns_a_record\" \"a\" {\n  zone_name = var.zone\n  resource_group_name = var.group\n}\n";
    let call = "module \"dns\" {\n  source = \"./dns\"\n  depends_on = [module.other]\n}\n";
    let project = Project::new(&[("dns/main.tf", record), ("main.tf", call)]);
    let found = messages(&upgraded(&project, "azurerm", "4.81.0", "5.2.0"), "azurerm/private-dns-record-zone");
    assert_has(&found[0], "`resource_group_name` and `zone_name` stay as they are, because");
}

#[test]
fn a_pinned_value_is_ignored_too_only_if_the_old_version_let_it_drift() {
    for (from, is_ignored) in [("3.17.0", false), ("3.18.0", true)] {
        let project = Project::new(&[("main.tf", SUBNET)]);
        upgraded(&project, "azurerm", from, "4.74.0");
        let code = project.read("main.tf");
        assert_has(&code, "private_endpoint_network_policies = \"Enabled\"");
        assert_eq!(code.contains("ignore_changes = [private_endpoint_network_policies]"), is_ignored, "{from}");
    }
}
