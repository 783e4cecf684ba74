//! The packs against the real providers on both sides of each boundary. Most need `scripts/test-large`.

use regrade::cli::root_calling;
use regrade::rewrite::{Catalog, Stage, examples};
use serde_json::{Value, json};

use crate::support::moto::Moto;
use crate::support::*;

const AWS: [&str; 5] = ["2.70.0", "3.74.1", "4.67.0", "5.100.0", "6.46.0"];
const AZUREAD: [&str; 3] = ["1.5.0", "2.53.1", "3.8.0"];
const AZURERM: [&str; 3] = ["2.99.0", "3.62.1", "4.74.0"];
const GOOGLE: [&str; 6] = ["2.18.1", "3.90.0", "4.84.0", "5.42.0", "6.49.2", "7.33.0"];
const KUBERNETES: [&str; 3] = ["1.13.3", "2.38.0", "3.1.0"];
const GITHUB: [&str; 2] = ["4.31.0", "5.45.0"];
const VAULT: [&str; 3] = ["3.0.1", "5.8.0", "5.9.0"];
const SMALL: [(&str, [&str; 2]); 5] = [
    ("archive", ["1.3.0", "2.8.0"]),
    ("local", ["1.4.0", "2.9.0"]),
    ("null", ["2.1.2", "3.3.0"]),
    ("random", ["2.3.0", "3.9.0"]),
    ("tls", ["3.1.0", "4.3.0"]),
];

/// Signs that an example needs a provider of its own, a file or a live cluster.
const NEEDS_MORE: [&str; 4] = ["provider \"", "-beta", "file(", "kubernetes_manifest"];

fn source_of(provider: &str) -> String {
    format!("{}/{provider}", if provider == "github" { "integrations" } else { "hashicorp" })
}

fn assert_covered(provider: &str, releases: &[&str]) {
    let project = Project::new(&[]);
    for pair in releases.windows(2) {
        let ran =
            project.regrade(&format!("rules coverage {} --from {} --to {}", source_of(provider), pair[0], pair[1]));
        let listed = ran.exits(0).stdout;
        assert_has(&listed, " 0 without a rule; 0 faults");
        assert_has(&listed, " 0 without a decision; ");
        println!("{}", listed.rsplit("\n\n").next().unwrap());
    }
}

/// One root, with a module for each example that the rules rewrite whole and that fits in a module.
fn examples_as_modules(provider: &str, [from, to]: [&str; 2], is_cleanup: bool) -> Option<Project> {
    let catalog = Catalog::new(&Catalog::built_in_files()).unwrap();
    let [from_version, to_version] = [from, to].map(|version| version.parse::<semver::Version>().unwrap());
    let rules = catalog.rules_near(provider).filter(|(pack, rule)| {
        let stage = if is_cleanup { Stage::Cleanup } else { Stage::Required };
        from_version < pack.since && pack.since <= to_version && rule.stage == stage && rule.checked_in.is_none()
    });
    let empty =
        [format!("provider \"{provider}\" {{}}\n"), format!("provider \"{provider}\" {{\n  features {{}}\n}}\n")];
    let (mut modules, mut has_edit) = (Vec::new(), false);
    for (_, rule) in rules {
        let added: Vec<&String> = rule.adds.iter().filter_map(|path| path.last()).collect();
        for (index, example) in examples(rule).unwrap().into_iter().enumerate() {
            let text = example.before.get("main.tf").filter(|_| example.before.len() == 1);
            let text = text.map(|text| text.replace(&empty[0], "").replace(&empty[1], ""));
            // Today's Terraform cannot start aws 1.
            let is_whole = example.findings.iter().all(|finding| !finding.starts_with("manual"))
                && !(provider == "aws" && example.title.starts_with("From version 1"));
            // Such a title names the release that the example was written for. The pair's first is too old for it.
            let is_whole = is_whole && !example.title.contains("(from ");
            // The old release refuses an argument that a later one added.
            let is_new = |text: &str| added.iter().any(|name| text.contains(&format!(" {name} ")));
            if let Some(text) =
                text.filter(|text| is_whole && !is_new(text) && !NEEDS_MORE.iter().any(|sign| text.contains(sign)))
            {
                let name = format!("{}-{index}", rule.id.replace('/', "-"));
                modules.push((name, [("main.tf".to_owned(), text)].into()));
                has_edit |= !example.after.is_empty();
            }
        }
    }
    // A clean-up that edits nothing has nothing to prove.
    if modules.is_empty() || (is_cleanup && !has_edit) {
        return None;
    }
    let (project, source) = (Project::new(&[]), source_of(provider).parse().unwrap());
    for (path, text) in root_calling(&source, Some(if is_cleanup { &to_version } else { &from_version }), modules) {
        project.write(&path, text);
    }
    Some(project)
}

fn assert_examples_compare(provider: &str, releases: &[&str]) {
    let (mut faults, mut compared) = (Vec::new(), 0);
    for (pair, flag) in releases.windows(2).flat_map(|pair| ["", "--cleanup"].map(|flag| (pair, flag))) {
        let Some(project) = examples_as_modules(provider, [pair[0], pair[1]], !flag.is_empty()) else { continue };
        let from = if flag.is_empty() { pair[0] } else { pair[1] };
        let arguments = format!("upgrade --provider {provider} --from {from} --to {} --format json {flag}", pair[1]);
        let proof = project.regrade(&arguments).json()["proofs"][0].clone();
        println!("{arguments}: compared {}", proof["comparison"]["compared"]);
        compared += proof["comparison"]["compared"].as_u64().unwrap_or_default();
        // Imports, and outputs that are unknown until apply, leave gaps.
        if proof["passed"] != true || proof["comparison"].is_null() {
            faults.push(format!("{arguments}: {proof:#}"));
        }
    }
    assert!(faults.is_empty() && compared > 0, "{}", faults.join("\n"));
}

/// `compare` cannot plan on version 1, so its examples are left out.
#[test]
#[ignore = "needs large providers: scripts/test-large"]
fn every_change_from_azurerm_1_has_a_rule() {
    assert_covered("azurerm", &["1.44.0", "2.99.0"]);
}

macro_rules! large_providers {
    ($($provider:ident: $releases:expr),+) => {$(
        mod $provider {
            #[test]
            #[ignore = "needs large providers: scripts/test-large"]
            fn every_change_of_the_schema_and_of_a_default_has_a_rule() {
                super::assert_covered(stringify!($provider), &$releases);
            }

            #[test]
            #[ignore = "needs large providers: scripts/test-large"]
            fn the_examples_plan_the_same_values() {
                super::assert_examples_compare(stringify!($provider), &$releases);
            }
        }
    )+};
}

large_providers!(aws: super::AWS, azuread: super::AZUREAD, azurerm: super::AZURERM, google: super::GOOGLE, kubernetes: super::KUBERNETES);

/// Vault 3.0 cannot plan without a server, so its examples are not compared.
#[test]
#[ignore = "needs more providers: scripts/test-large"]
fn github_and_vault_are_covered() {
    assert_covered("vault", &VAULT);
    assert_covered("github", &GITHUB);
    assert_examples_compare("github", &GITHUB);
}

#[test]
#[ignore = "needs more providers: scripts/test-large"]
fn the_small_providers_are_covered_and_compare() {
    for (provider, releases) in SMALL {
        assert_covered(provider, &releases);
        if ["random", "tls"].contains(&provider) {
            assert_examples_compare(provider, &releases);
        }
    }
}

#[test]
fn coverage_names_a_change_without_a_rule_and_a_name_that_is_not_there() {
    let pack = "provider = \"hashicorp/random\"\nsince = \"3.0.0\"\nrule \"r\" {\nresource = \"random_id\"\nwhy = \"Because.\"\nrename \"b64\" { to = \"base64\" }\n}\n";
    let project = Project::new(&[("packs/random.hcl", pack)]);
    let command = "rules coverage hashicorp/random --from 2.3.0 --to 3.9.0";
    let own = project.regrade(&format!("{command} --skip-pack random --rule-folder packs")).exits(1).stdout;
    assert_has(&own, "rewritten  removed     random_id.b64 (output)  random/r");
    assert_has(&own, "MISSING    deprecated  random_password.number");
    assert_has(&own, "FAULT      random/r: 3.9.0 has no random_id.base64");
    assert_has(&own, "MISSING    default     random_password.numeric (absent to true)");
    assert_has(&own, "0 harmless, 0 pinned, 0 reported, 2 without a decision; 0 types not fully planned");
    let built_in = project.regrade(&format!("{command} --format json")).exits(0).json();
    assert_eq!(built_in["entries"].as_array().unwrap().len(), 3);
    let numeric = json!({
        "name": "random_password.numeric", "old": "absent", "new": "true", "decision": "harmless", "rule": "random/renamed",
    });
    assert_eq!((&built_in["defaults"][0], &built_in["unplanned"]), (&numeric, &json!({})));
}

#[test]
fn coverage_fails_on_a_default_alone_and_speaks_both_plugin_protocols() {
    let project = Project::new(&[]);
    for entry in std::fs::read_dir(checkout().join("rules/helm")).unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        if name.starts_with("3.0") {
            project.write(&format!("packs/{name}"), std::fs::read(entry.path()).unwrap());
        }
    }
    let command = "rules coverage hashicorp/helm --from 2.17.0 --to 3.1.2";
    let listed = project.regrade(&format!("{command} --skip-pack helm --rule-folder packs")).exits(1).stdout;
    assert_has(&listed, " 0 without a rule; 0 faults");
    assert_has(&listed, "MISSING    default     helm_release.take_ownership (absent to false)");
    assert_has(&project.regrade(command).exits(0).stdout, " 0 without a decision; 0 types not fully planned");
}

/// How many resources a plan changes, and how many it imports.
fn changed_and_imported(plan: &Value) -> (Vec<String>, usize) {
    let changes = plan["resource_changes"].as_array().unwrap();
    let changed = changes.iter().filter(|change| change["change"]["actions"] != json!(["no-op"]));
    let imported = changes.iter().filter(|change| !change["change"]["importing"].is_null());
    (changed.map(|change| change["address"].to_string()).collect(), imported.count())
}

#[tokio::test]
#[ignore = "needs aws and moto: scripts/test-large"]
async fn a_stack_on_aws_3_plans_nothing_on_6_and_only_imports_after_clean_up() {
    let (moto, project) = (Moto::start().await, Project::new(&[]));
    project.copy_in("../tests/stacks/aws-3/.", ".");
    project.write("provider.tf", moto.provider(3));
    moto.apply(&project);
    project.upgrade("--provider aws --to 6.46.0").exits(0);
    assert_eq!(changed_and_imported(&moto.plan(&project).json()), (Vec::new(), 0));

    project.upgrade("--provider aws --to 6.46.0 --cleanup").exits(0);
    let (changed, imported) = changed_and_imported(&moto.plan(&project).json());
    assert_eq!(changed, Vec::<String>::new());
    assert!(imported >= 20, "only {imported} imports");
    assert_eq!(moto.terraform(&project, "validate -json").json()["warning_count"], 0);

    moto.terraform(&project, "workspace new fresh");
    assert_has(
        &moto.terraform(&project, "plan -var import_existing=false").stdout,
        " to add, 0 to change, 0 to destroy",
    );
}
