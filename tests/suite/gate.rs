//! `check` as a gate in CI, and the settings that it and `upgrade` obey.

use crate::support::*;

const SET_LISTS: &str = "rewritten helm/set-lists envs/app/main.tf:5";

fn project(constraint: &str) -> Project {
    let project = Project::new(&[("envs/app/versions.tf", &helm(constraint)), ("envs/app/main.tf", RELEASE)]);
    project.use_dummy_mirror("hashicorp/helm", &["2.16.0", "2.17.0", "3.0.2", "3.1.2"]);
    project.commit();
    project
}

#[test]
fn check_and_upgrade_obey_the_settings_also_from_a_subfolder() {
    let project = project("2.16.0");
    let targets = |arguments: &str| {
        let report = project.regrade(&format!("{arguments} envs/app --format json")).json();
        report["upgrades"].as_array().unwrap().iter().map(|it| it["to"].as_str().unwrap()).collect::<String>()
    };
    for (settings, target) in [
        ("", "3.1.2"),
        ("\u{feff}[ceilings]\r\nHelm = \"3.0\"\r\n", "3.0.2"),
        ("ceilings = { helm = \"1\" }", ""),
        ("majors = false", "2.17.0"),
        ("minors = false\nceilings = { helm = \"2\" }", ""),
        ("skip_providers = [\"hashicorp/helm\"]", ""),
    ] {
        project.write(".regrade.toml", settings);
        assert_eq!([targets("check"), targets("upgrade --dry-run --proof none")], [target; 2], "{settings}");
        project.regrade("check").exits(i32::from(!target.is_empty()));
    }
    assert_has(&project.regrade("upgrade --provider helm").exits(2).stderr, ".regrade.toml skips `helm`");
    assert_eq!(targets("check --no-settings"), "3.1.2");

    project.write(".regrade.toml", "majors = false\nceilings = { helm = \"3.0\" }\nskip_rules = [\"helm/set-lists\"]");
    assert_eq!(targets("upgrade --dry-run --proof none --provider helm --to 3"), "3.0.2");
    assert_has(&project.regrade("upgrade --provider helm --to 3.1").exits(2).stderr, "rule out hashicorp/helm 3.1.0");
    assert_has(&project.regrade("upgrade --rule helm/set-lists").exits(2).stderr, "skips `helm/set-lists`");
    project.write(".regrade.toml", "mayors = false");
    assert_has(&project.regrade("check envs").exits(2).stderr, "line 1: unknown field");

    // Without git, the file marks the top.
    std::fs::remove_dir_all(project.outside("repository/.git")).unwrap();
    project.write(".regrade.toml", "skip_paths = [\"envs/app\", \"modules\"]");
    assert_has(&project.regrade("check envs").exits(0).stderr, "leaves out every module");
    assert_has(&project.regrade("upgrade envs").exits(2).stderr, "leaves out every module");
    project.write("envs/new/main.tf", helm("2.16.0") + RELEASE);
    project.write("envs/calling/main.tf", helm("2.16.0") + "module \"m\" {\n  source = \"../../modules/m\"\n}\n");
    project.write("modules/m/main.tf", RELEASE);
    let ran = project.regrade("upgrade --proof none --format json").exits(1);
    assert_eq!(ran.json()["changed_files"], serde_json::json!(["envs/new/main.tf"]));
    assert_has(&ran.message("regrade/held-back"), "needs an edit to `modules/m/main.tf`, which is left out");
    assert_has(&project.regrade("check --provider aws").exits(2).stderr, "the providers in use are");
}

#[test]
fn fail_on_and_provider_choose_what_fails() {
    let project = project("2.17.0");
    project.write("envs/open/main.tf", "provider \"helm\" {}\n");
    project.write("envs/app/more.tf", requiring("acme/widget", "1.0.0") + "locals {\n  a = \"${path.module}\"\n}\n");
    project.use_dummy_mirror("acme/widget", &["1.0.0"]);
    for (arguments, status) in [
        ("", 1),
        ("--fail-on REWRITTEN", 1),
        ("--fail-on review", 0),
        ("--provider widget --fail-on note", 0),
        ("envs/open", 0),
        ("envs/open --fail-on note", 1),
    ] {
        project.regrade(&format!("check {arguments}")).exits(status);
    }
    project.write("envs/app/more.tf", "locals {\n  a = helm_release.web.metadata[1 - 1].name\n}\n");
    project.regrade("check --fail-on manual").exits(1);
    project.regrade("check --fail-on never").exits(0);
    assert_has(&project.regrade("check --help").stdout, "Notes alone do not fail");
}

#[test]
fn with_a_base_only_what_the_branch_adds_is_reported() {
    let project = project("2.16.0");
    let added = |dir: &str| project.regrade(&format!("check {dir} --base main --format json")).findings();
    // The base goes on by itself, and mends what the branch still has.
    project.git("branch feature");
    project.write("envs/app/main.tf", "");
    project.commit();
    project.git("checkout --quiet feature");

    project.write("envs/app/main.tf", format!("# Ours.\n{RELEASE}"));
    project.write("envs/app/versions.tf", helm("2.17.0"));
    assert_eq!(project.regrade("check --base main").exits(0).stdout, "No findings in 1 module since main.\n");
    project.write("envs/app/db.tf", RELEASE.replace("web", "db"));
    assert_eq!(added("envs/app"), ["rewritten helm/set-lists envs/app/db.tf:5"]);

    project.write("envs/app/db.tf", "");
    project.write("envs/app/main.tf", RELEASE);
    project.write("envs/app/versions.tf", helm("3.1.2"));
    assert_eq!(added("."), [SET_LISTS], "the bump breaks code that it leaves alone");
    project.write("envs/new/main.tf", helm("2.17.0"));
    assert_eq!(added("envs/new"), ["rewritten regrade/outdated-provider envs/new/main.tf:5"]);
    assert_has(&project.regrade("check --base nowhere").exits(2).stderr, "--base nowhere: there is no such branch");
}
