//! What a release does to resources that exist: which upgrades a rule runs for, and who has to look.

use regrade::rewrite::{Advise, Catalog, Fill, Redirect};

use crate::support::*;

const BOX: &str = "resource \"widget_box\" \"a\" {\n  name = \"a\"\n}\n";
const REPORT: &str = "advise {\nunset = \"lid\"\nstays_valid = true\nremedy = \"Look.\"\n}";
const PIN: &str = "pin \"lid\" { value = \"shut\" }";

fn widgets(constraint: &str, rule: &str, code: &str) -> Project {
    let pack = format!(
        "provider = \"acme/widget\"\nrule \"lid\" {{\nresource = \"widget_box\"\nsince = \"1.5.0\"\nwhy = \"It opens.\"\n{rule}\n}}\n"
    );
    let versions = requiring("acme/widget", constraint);
    let project = Project::new(&[("../packs/widget.hcl", &pack), ("versions.tf", &versions), ("main.tf", code)]);
    project.use_dummy_mirror("acme/widget", &["1.3.0", "1.4.9", "1.5.0", "1.5.1", "1.8.0"]);
    project
}

/// Those of the rule alone.
fn outcomes(project: &Project, flags: &str) -> Vec<String> {
    let findings = project.upgrade(&format!("--dry-run --rule-folder ../packs {flags}")).findings();
    findings.iter().filter_map(|finding| Some(finding.split_once(" widget/lid ")?.0.to_owned())).collect()
}

#[test]
fn a_rule_runs_for_exactly_the_upgrades_that_cross_its_release() {
    let releases = ["1.3.0", "1.4.9", "1.5.0", "1.5.1", "1.8.0"];
    for (index, from) in releases.iter().enumerate() {
        for to in &releases[index + 1..] {
            let expected: &[&str] = if *from < "1.5.0" && *to >= "1.5.0" { &["rewritten"] } else { &[] };
            let found = outcomes(&widgets(from, PIN, BOX), &format!("--provider widget --to {to}"));
            assert_eq!(found, expected, "{from} to {to}");
        }
    }
}

#[test]
fn a_report_passes_over_code_that_never_had_the_old_behaviour() {
    let rule = REPORT.replace("unset", "introduced = \"1.4.0\"\nunset");
    for (from, count) in [("1.3.0", 0), ("1.4.9", 1), (">= 1.3", 1)] {
        assert_eq!(outcomes(&widgets(from, &rule, BOX), "").len(), count, "{from}");
    }
}

#[test]
fn the_outcome_follows_from_the_effect() {
    let effects = [
        ("none", "note"),
        ("changes_in_place", "note"),
        ("changes_access", "manual"),
        ("disrupts", "manual"),
        ("replaces", "manual"),
        ("loses_data", "manual"),
    ];
    for (effect, outcome) in effects {
        let rule = |operation: &str| format!("effect = \"{effect}\"\n{operation}");
        assert_eq!(outcomes(&widgets("1.3.0", &rule(REPORT), BOX), ""), [outcome], "{effect}");
        assert_eq!(outcomes(&widgets(">= 1.3", &rule(PIN), BOX), ""), [outcome], "{effect}, on an unknown version");
        assert_eq!(outcomes(&widgets("1.3.0", &rule(PIN), BOX), ""), ["rewritten"], "{effect}");
    }
    let ran = widgets("1.3.0", &format!("effect = \"replaces\"\n{REPORT}"), BOX).upgrade("--rule-folder ../packs");
    assert_has(&ran.exits(1).message("widget/lid"), "can replace what exists");
}

#[test]
fn a_report_on_an_unset_argument_sees_nulls_and_ignore_changes() {
    let cases: [(&str, &[&str]); 6] = [
        ("lid = \"shut\"", &[]),
        ("lid = null", &["manual"]),
        ("lid = var.lid", &["manual"]),
        ("lifecycle { ignore_changes = [lid] }", &[]),
        ("lifecycle { ignore_changes = all }", &[]),
        ("lifecycle { ignore_changes = [name] }", &["manual"]),
    ];
    for (line, expected) in cases {
        let code = BOX.replace("\n}", &format!("\n{line}\n}}")) + "variable \"lid\" { default = null }\n";
        assert_eq!(
            outcomes(&widgets("1.3.0", &format!("effect = \"replaces\"\n{REPORT}"), &code), ""),
            expected,
            "{line}"
        );
    }
}

#[test]
fn a_required_argument_that_may_be_null_is_no_finding() {
    let rule = REPORT.replace("stays_valid = true", "");
    for (line, count) in [("lid = lookup({}, \"lid\", null)", 0), ("lid = null", 1)] {
        let code = BOX.replace("\n}", &format!("\n{line}\n}}"));
        assert_eq!(outcomes(&widgets("1.3.0", &rule, &code), "").len(), count, "{line}");
    }
}

#[test]
fn a_harm_that_no_value_in_the_repository_brings_about_is_a_note() {
    let rule = format!("effect = \"replaces\"\n{}", REPORT.replace("unset", "when = old.name == \"big\"\nunset"));
    for (declaration, outcome) in [("default = \"small\"", "note"), ("default = \"big\"", "manual"), ("", "manual")] {
        let code = BOX.replace("= \"a\"", "= var.name")
            + &format!("variable \"name\" {{ {declaration} }}\nprovider \"widget\" {{}}\n");
        assert_eq!(outcomes(&widgets("1.3.0", &rule, &code), ""), [outcome], "{declaration}");
    }
}

#[test]
fn a_harm_to_what_was_made_elsewhere_is_for_a_person_where_the_code_imports_it() {
    let rule = format!("effect = \"replaces\"\n{}", REPORT.replace("unset", "when = is_imported()\nunset"));
    let import = |to: &str| format!("import {{\nto = {to}\nid = \"a\"\n}}\n");
    for (to, outcome) in [("widget_box.a", "manual"), ("widget_box.a[\"key\"]", "manual"), ("widget_box.b", "note")] {
        assert_eq!(outcomes(&widgets("1.3.0", &rule, &(import(to) + BOX)), ""), [outcome], "{to}");
    }
    let project = widgets("1.3.0", &rule, &(import("module.boxes[0].widget_box.a") + &calling("./boxes")));
    project.write("boxes/main.tf", requiring("acme/widget", ">= 1.0") + BOX);
    assert_eq!(outcomes(&project, ""), ["manual"]);
}

#[test]
fn a_report_ends_once_the_key_that_it_asks_for_is_ignored() {
    let rule =
        "advise {\ndeclared = true\nunless_ignored = \"labels.owner\"\nstays_valid = true\nremedy = \"Ignore it.\"\n}";
    for (entry, count) in [("labels[\"owner\"]", 0), ("labels", 0), ("labels[\"team\"]", 1)] {
        let code = BOX.replace("\n}", &format!("\nlifecycle {{ ignore_changes = [{entry}] }}\n}}"));
        assert_eq!(outcomes(&widgets("1.3.0", rule, &code), "").len(), count, "{entry}");
    }
}

#[test]
fn each_built_in_rule_for_code_that_stays_valid_declares_its_effect() {
    let catalog = Catalog::new(&Catalog::built_in_files()).unwrap();
    let mut undeclared = Vec::new();
    for (pack, rule) in catalog.rules() {
        let leaves_it_valid = rule.operations_of::<Fill>().any(|fill| fill.is_pin)
            || rule.operations_of::<Redirect>().any(|redirect| redirect.stays_valid)
            || rule.operations_of::<Advise>().next().is_some();
        let needs_one = rule.risk.is_some() || leaves_it_valid;
        if needs_one && rule.effect.is_none() && !pack.provider.is_builtin() {
            undeclared.push(&rule.id);
        }
    }
    assert!(undeclared.is_empty(), "{undeclared:?}");
}

fn upgraded(provider: &str, from: &str, to: &str, code: &str) -> (Project, Ran) {
    let source = format!("hashicorp/{provider}");
    let project = Project::new(&[("versions.tf", &requiring(&source, from)), ("main.tf", code)]);
    project.use_dummy_mirror(&source, &[to]);
    let ran = project.upgrade(&format!("--provider {provider} --to {to}"));
    (project, ran)
}

#[test]
fn an_app_with_an_allow_list_stays_shut_to_all_others() {
    let app = r#"resource "azurerm_windows_web_app" "wiki" {
  site_config {
    ip_restriction {
      ip_address = "198.51.100.0/24"
    }
  }
}
"#;
    for (from, to, is_pinned) in [
        ("3.62.1", "4.74.0", true),
        ("3.94.0", "3.95.0", true),
        ("3.62.1", "3.94.0", false),
        ("3.95.0", "4.74.0", false),
    ] {
        let (project, ran) = upgraded("azurerm", from, to, app);
        ran.exits(0);
        let code = project.read("main.tf");
        assert_eq!(
            code.contains("    ip_restriction_default_action = \"Deny\"\n"),
            is_pinned,
            "{from} to {to}: {code}"
        );
        assert!(!code.contains("scm_"));
    }
    let (project, ran) = upgraded("azurerm", ">= 3.0", "4.74.0", app);
    assert!(ran.exits(1).findings().contains(&"manual azurerm/app-unmatched-traffic main.tf:2".to_owned()));
    assert_eq!(project.read("main.tf"), app);
}

#[test]
fn what_would_be_replaced_is_ignored_or_left_to_a_person() {
    let kafka = "resource \"aws_msk_cluster\" \"a\" {\n  encryption_info {\n    encryption_in_transit {\n      in_cluster = true\n    }\n  }\n}\n";
    let resource = |kind: &str, lines: &str| format!("resource \"azurerm_{kind}\" \"a\" {{\n{lines}}}\n");
    let cases = [
        ("aws/broker-encryption", ">= 2.0", "6.46.0", kafka.to_owned()),
        (
            "azurerm/scale-set-extensions-4",
            "3.62.1",
            "4.74.0",
            resource("linux_virtual_machine_scale_set", "provision_vm_agent = false\n"),
        ),
        (
            "azurerm/machine-zone",
            "2.99.0",
            "3.62.1",
            resource("linux_virtual_machine", "virtual_machine_scale_set_id = \"a\"\n"),
        ),
    ];
    for (rule, from, to, code) in cases {
        let findings = upgraded(rule.split('/').next().unwrap(), from, to, &code).1.exits(1).findings();
        assert!(findings.iter().any(|finding| finding.starts_with(&format!("manual {rule} "))), "{rule}: {findings:?}");
    }
    let ignored = [
        ("iothub", "4.59.0", "min_tls_version"),
        ("machine_learning_compute_cluster", "3.62.1", "ssh_public_access_enabled"),
    ];
    for (kind, from, argument) in ignored {
        let (project, _) = upgraded("azurerm", from, "4.74.0", &resource(kind, ""));
        assert_has(&project.read("main.tf"), &format!("ignore_changes = [{argument}]"));
    }
}

#[test]
fn a_replica_names_neither_a_database_nor_a_user() {
    let replica = |lines: &str| {
        format!("resource \"aws_db_instance\" \"copy\" {{\n  replicate_source_db = \"main\"\n{lines}}}\n")
    };
    let old = replica("  name                = \"orders\"\n  username            = \"clerk\"\n");
    let (project, ran) = upgraded("aws", "3.74.1", "6.46.0", &old);
    ran.exits(0);
    assert_eq!(project.read("main.tf"), replica(""));
}
