//! Roots, child modules, links, and the ways that a provider and its version are written.

use serde_json::json;

use crate::support::*;

fn two_roots_sharing_a_module() -> Project {
    let root = format!("{}provider \"helm\" {{}}\n{}", helm("~> 2.17"), calling("../../modules/app"));
    let project = Project::new(&[
        ("envs/prod/main.tf", &root),
        ("envs/test/main.tf", &root),
        ("modules/app/main.tf", &format!("{}{RELEASE}", helm(">= 2.9"))),
    ]);
    project.commit();
    project
}

#[test]
fn every_spelling_of_a_requirement_is_moved_and_still_validates() {
    let fork = RELEASE.replace("  name  = \"web\"", "  provider = charts\n\n  name  = \"web\"");
    let cases = [
        ("terraform {\n  required_providers {\n    helm = \"~> 2.9\"\n  }\n}\n", RELEASE, "helm = \"~> 3.1\""),
        ("provider \"helm\" {\n  version = \"2.17.0\"\n}\n", RELEASE, "version = \"3.1.2\""),
        (
            "terraform {\n  required_providers {\n    charts = { \"source\" : \"Registry.Terraform.io/HashiCorp/Helm\", version : \"< 3\" }\n  }\n}\n",
            &fork,
            "version : \">= 3.0.0, < 4\" }",
        ),
        (
            "terraform {\n  required_providers {\n    helm = {\n      source = \"hashicorp/helm\" # ours\n    }\n  }\n}\n",
            RELEASE,
            "source  = \"hashicorp/helm\" # ours\n      version = \">= 3.0.0\"\n",
        ),
        (
            "terraform {\n  required_providers {\n    helm = { source = \"hashicorp/helm\" }\n  }\n}\n",
            RELEASE,
            "{ source = \"hashicorp/helm\", version = \">= 3.0.0\" }",
        ),
        ("terraform {\n  required_providers {\n    helm = {}\n  }\n}\n", RELEASE, "{ version = \">= 3.0.0\" }"),
        ("terraform {\n  required_providers {}\n}\n", RELEASE, &helm(">= 3.0.0")),
        (
            "terraform { required_version = \">= 1.0\" }\n",
            RELEASE,
            "terraform {\n  required_version = \">= 1.0\"\n\n  required_providers {\n    helm = {\n",
        ),
    ];
    for (versions, release, expected) in cases {
        let project = Project::new(&[("versions.tf", versions), ("main.tf", release)]);
        let proof = &project.regrade("upgrade --format json").exits(0).json()["proofs"][0];
        assert_eq!((&proof["passed"], &proof["valid_before"]), (&json!(true), &json!(true)), "{versions}");
        assert_has(&project.read("versions.tf"), expected);
        project.terraform("fmt -check -diff");
    }
}

#[test]
fn an_implied_provider_gets_a_requirement_in_a_file_of_its_own() {
    let project = Project::new(&[("main.tf", RELEASE), ("versions.tf", "locals {}\n")]);
    assert_has(&project.upgrade("").exits(0).message("regrade/versions-unknown"), "inferred to be older than 3.0.0");
    assert_eq!((project.read("versions.tf"), project.read("versions2.tf")), ("locals {}\n".into(), helm(">= 3.0.0")));
}

#[test]
fn a_provider_that_only_shares_the_name_is_not_rewritten() {
    let project = Project::new(&[("versions.tf", &requiring("acme/helm", "2.0.0")), ("main.tf", RELEASE)]);
    project.use_dummy_mirror("acme/helm", &["3.0.0"]);
    project.upgrade("").exits(0);
    assert_eq!(project.read("main.tf"), RELEASE);
}

#[test]
fn roots_that_share_a_module_move_together_and_are_all_proved() {
    let project = two_roots_sharing_a_module();
    let json = project.regrade("upgrade --format json").exits(0).json();
    assert_eq!(json["changed_files"], json!(["envs/prod/main.tf", "envs/test/main.tf", "modules/app/main.tf"]));
    let proved: Vec<_> =
        json["proofs"].as_array().unwrap().iter().map(|proof| proof["module"].as_str().unwrap()).collect();
    assert_eq!(proved, ["envs/prod", "envs/test"]);
    assert_has(&project.read("modules/app/main.tf"), "\">= 3.0\"");
}

#[test]
fn an_edit_that_would_break_a_root_outside_the_folder_is_declined_naming_it() {
    let project = two_roots_sharing_a_module();
    for dir in ["envs/prod", "modules/app"] {
        let ran = project.upgrade(dir).exits(1);
        assert_has(&ran.message("regrade/held-back"), "`envs/test`");
        assert_eq!((ran.findings().len(), project.git("status --short")), (1, String::new()));
    }
    assert!(
        project
            .regrade("check modules/app --format json")
            .exits(1)
            .findings()
            .iter()
            .all(|finding| finding.starts_with("rewritten") && finding.contains(" modules/app/"))
    );
}

#[test]
fn a_root_that_cannot_move_holds_back_only_those_it_shares_edits_with() {
    let project = two_roots_sharing_a_module();
    project.write("envs/test/old.tf", "terraform {\n  required_version = \"~> 0.14.0\"\n}\n");
    project.write("apart/main.tf", format!("{}{RELEASE}", helm("~> 2.17")));
    let ran = project.upgrade("").exits(1);
    assert_eq!(ran.json()["changed_files"], json!(["apart/main.tf"]));
    assert_has(&ran.stdout, "that needs Terraform 1.0.0, and `required_version` is `~> 0.14.0`");
    assert_has(&ran.stdout, "`envs/prod` was left alone: it must move together with `envs/test`");
}

#[test]
fn a_shared_module_that_needs_no_edit_ties_nothing() {
    let project = two_roots_sharing_a_module();
    project.write("modules/app/main.tf", helm(">= 2.9"));
    assert_eq!(project.upgrade("envs/prod").exits(0).json()["changed_files"], json!(["envs/prod/main.tf"]));
}

#[test]
fn without_git_local_sources_are_followed() {
    let project = two_roots_sharing_a_module();
    std::fs::remove_dir_all(project.dir().join(".git")).unwrap();
    assert_eq!(
        project.regrade("upgrade envs/prod --format json").exits(0).json()["changed_files"],
        json!(["envs/prod/main.tf", "modules/app/main.tf"])
    );
}

#[test]
fn a_linked_file_is_edited_once_and_stays_a_link() {
    let project = Project::new(&[
        ("common/versions.tf", &helm("2.17.0")),
        ("a/main.tf", RELEASE),
        ("b/main.tf", "provider \"helm\" {}\n"),
    ]);
    ["a", "b"].iter().for_each(|root| project.link(&format!("{root}/versions.tf"), "../common/versions.tf"));
    project.lock("b");
    project.write("common/versions.tf", helm(">= 2.9"));
    project.commit();
    assert_has(&project.upgrade("a").exits(1).message("regrade/held-back"), "`b`, through `common/versions.tf`");
    let json = project.regrade("upgrade --format json").exits(1).json();
    assert_eq!(json["changed_files"], json!(["a/main.tf", "b/.terraform.lock.hcl", "common/versions.tf"]));
    let verdicts: Vec<_> = json["proofs"].as_array().unwrap().iter().map(|proof| &proof["verdict"]).collect();
    assert_eq!(verdicts, ["same_values", "not_compared"], "`b` has no resource");
    assert!(project.dir().join("a/versions.tf").is_symlink());
    assert_eq!(project.read("a/versions.tf"), helm(">= 3.0"));
}

#[test]
fn an_override_file_decides_the_version_and_is_rewritten_too() {
    let project = Project::new(&[
        ("main.tf", &format!("{}{RELEASE}", helm("~> 1.0"))),
        ("a_override.tf", &format!("{}{RELEASE}", helm("~> 2.17"))),
    ]);
    assert_eq!(project.regrade("upgrade --format json").exits(0).json()["upgrades"][0]["from"], json!(["~> 2.17"]));
}

#[test]
fn a_root_on_an_unknown_version_is_never_called_current() {
    let project = Project::new(&[("main.tf", "provider \"helm\" {}\n")]);
    assert_eq!(project.regrade("check --format json").exits(0).findings(), ["note regrade/versions-unknown main.tf:1"]);
    project.lock(".");
    assert_eq!(project.regrade("check").exits(0).stdout, "No findings in 1 module.\n");
}

#[test]
fn nothing_is_downgraded_and_a_banned_release_is_passed_over() {
    let project = Project::new(&[("main.tf", &helm("3.1.2"))]);
    assert_has(
        &project.upgrade("--provider helm --to 2.17.0").exits(1).message("regrade/held-back"),
        "does not downgrade",
    );
    project.write("main.tf", helm("~> 2.9, != 3.1.2"));
    assert_eq!(project.upgrade("").exits(0).json()["changed_files"], json!([]));
}

#[test]
fn a_module_that_only_its_own_example_calls_is_proved_by_itself_too() {
    let project = Project::new(&[("main.tf", RELEASE), ("example/main.tf", &calling("../").repeat(2))]);
    let json = project.regrade("upgrade --format json").exits(1).json();
    let proofs: Vec<_> =
        json["proofs"].as_array().unwrap().iter().map(|proof| json!([proof["module"], proof["passed"]])).collect();
    assert_eq!(proofs, [json!([".", true]), json!(["example", false])]);
}
