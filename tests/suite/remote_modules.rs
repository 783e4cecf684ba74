//! Modules from registries and git repositories: what they require, moving them, and who may read them.

use serde_json::json;

use crate::support::*;

const WIDGET: &str = "acme/widget";

fn call(source: &str, version: &str) -> String {
    format!("module \"app\" {{\n  source  = \"{source}\"\n  version = \"{version}\"\n}}\n")
}

/// On widget 1.0.0 and the first of the module's `releases`, each of which has its constraint on the widget.
fn locked_with_module(releases: &[(&str, &str)]) -> (Project, Publisher) {
    let publisher = Publisher::start();
    for version in ["1.0.0", "1.5.0", "2.0.0"] {
        publisher.dummy_provider(WIDGET, version, &[&platform()]);
    }
    for (version, constraint) in releases {
        let files = [("main.tf", &calling("./inner")[..]), ("inner/main.tf", &requiring(WIDGET, constraint))];
        publisher.module("acme/app/widget", version, &files);
    }
    let project =
        Project::new(&[("main.tf", &requiring(WIDGET, "1.0.0")), ("app.tf", &call("acme/app/widget", releases[0].0))]);
    project.configure_terraform(&publisher.hosts());
    project.lock(".");
    (project, publisher)
}

#[test]
fn a_module_that_holds_the_provider_back_moves_to_its_newest_release_in_the_major_that_allows_it() {
    let releases =
        [("3.0.0", "< 2.0"), ("3.1.0", ">= 1.0"), ("3.2.0", ">=1.2, <3"), ("3.3.0", ">= 2.1"), ("4.0.0", ">= 2.0")];
    let (project, _publisher) = locked_with_module(&releases);
    assert_has(&project.regrade("check").exits(1).stdout, "4.0.0 is available; the module `app` is on 3.0.0");
    project.write("app.tf", call("acme/app/widget", "~> 3.0.0"));
    assert_has(&project.upgrade("").exits(0).message("regrade/outdated-module"), "`< 2.0.0`, so it moves to 3.2.0");
    assert_eq!(project.read("app.tf"), call("acme/app/widget", "~> 3.2.0"));
    let ours = project.read(".terraform.lock.hcl");
    assert_has(&ours, "constraints = \">= 1.2.0, 2.0.0, < 3.0.0\"");
    std::fs::remove_file(project.dir().join(".terraform.lock.hcl")).unwrap();
    project.lock(".");
    assert_eq!(ours, project.read(".terraform.lock.hcl"));
}

#[test]
fn a_module_with_no_release_that_works_lowers_the_target_and_is_named() {
    let (project, _publisher) = locked_with_module(&[("3.0.0", "< 2.0"), ("3.1.0", "< 2.0"), ("4.0.0", ">= 2.1")]);
    let blocked = "acme/widget 2.0.0 is blocked by a remote module. The module `app` \
        (`registry.terraform.io/acme/app/widget` 3.0.0) requires acme/widget `< 2.0.0`. No later release that would do";
    project.commit();
    configure(&project, "[proof]\nlevel = \"none\"");
    project.regrade("serve --config ../config.toml --repo . --once").exits(0);
    assert_eq!(project.git("branch --list regrade/* --format=%(refname:lstrip=3)"), "minors");
    assert_has(&project.git("show regrade/minors:app.tf"), "3.1.0");
    assert_has(&project.git("show regrade/minors:.terraform.lock.hcl"), "1.5.0");
    let lower = project.upgrade("").exits(0);
    assert_eq!(lower.json()["upgrades"][0]["to"], "1.5.0");
    assert_has(&lower.message("regrade/outdated-module"), blocked);
    let before = project.snapshot();
    let held = project.upgrade("").exits(1);
    assert_eq!(held.findings(), ["manual regrade/held-back app.tf:3"]);
    assert_has(&held.message("regrade/held-back"), blocked);
    assert_eq!(project.snapshot(), before);
}

#[test]
fn the_service_notices_a_modules_new_release_on_an_unchanged_commit() {
    let (project, publisher) = locked_with_module(&[("3.0.0", "< 2.0")]);
    project.commit();
    configure(&project, "[proof]\nlevel = \"none\"\n[defaults]\nminors = false");
    let serve = || {
        // Lists of releases are kept for a while.
        _ = std::fs::remove_dir_all(project.outside("data/cache"));
        project.regrade("serve --config ../config.toml --repo . --once").exits(0).stderr
    };
    serve();
    assert!(!serve().contains("reading the module"), "an unchanged repository is not read");
    publisher.module("acme/app/widget", "3.1.0", &[("main.tf", &requiring(WIDGET, ">= 1.0"))]);
    serve();
    assert_has(&project.git("show regrade/widget-2:app.tf"), "3.1.0");
}

#[test]
fn what_the_settings_rule_out_is_not_taken_along() {
    let (project, publisher) = locked_with_module(&[("3.0.0", "< 2.0")]);
    publisher.module("acme/app/widget", "4.0.0", &[("main.tf", &requiring(WIDGET, ">= 1.2"))]);
    configure(&project, "[proof]\nlevel = \"none\"");
    let branches = |settings: &str| {
        project.write(".regrade.toml", settings);
        project.commit();
        project.regrade("serve --config ../config.toml --repo . --once").exits(0);
        project.git("branch --list regrade/* --format=%(refname:lstrip=3)").replace('\n', " ")
    };
    assert_eq!(branches(""), "widget-2", "the provider's branch moves the call, so the module has none");
    assert_has(&project.git("log -1 --format=%s regrade/widget-2"), "1.0.0 → 2.0.0, with the module app 4.0.0");
    assert_eq!(branches("skip_providers = [\"widget\"]"), "");
    assert_eq!(branches("ceilings = { widget = \"1.1\" }"), "");
    assert_eq!(branches("ceilings = { widget = \"1\" }"), "module-app-4 widget-1");
    assert_has(&project.git("log -1 --format=%s regrade/module-app-4"), "4.0.0, with the provider acme/widget 1.5.0");
    assert_eq!(branches("ceilings = { widget = \"1\" }\nmodules = false"), "widget-1");
    assert_eq!(branches("majors = false"), "widget-1");
    assert_eq!(branches("skip_modules = [\"app\"]"), "widget-1");
    assert_eq!(branches("module_ceilings = { \"acme/app/widget\" = \"3\" }"), "widget-1");
}

#[test]
fn a_modules_branches_follow_the_settings_as_a_providers_do() {
    let (project, publisher) = locked_with_module(&[("3.0.0", ">= 1"), ("3.1.0", ">= 1"), ("4.0.0", ">= 1")]);
    // Only the module uses the provider now.
    std::fs::remove_file(project.dir().join("main.tf")).unwrap();
    project.write("live/main.tf", call("acme/app/widget", "3.0.0"));
    configure(&project, "[proof]\nlevel = \"none\"");
    let branches = |settings: &str| {
        project.write(".regrade.toml", settings);
        project.commit();
        project.regrade("serve --config ../config.toml --repo . --once").exits(0);
        project.git("branch --list regrade/* --format=%(refname:lstrip=3)").replace('\n', " ")
    };
    assert_eq!(branches(""), "module-app-4 widget-2");
    assert_eq!(branches("majors = false\ncombine_minors = false"), "module-app-3 widget-1");
    let only_modules = |settings: &str| branches(&format!("skip_providers = [\"widget\"]\n{settings}"));
    assert_eq!(only_modules("minors = false\nmodule_ceilings = { app = \"3\" }"), "");
    assert_eq!(only_modules("min_release_age = \"1 day\""), "");
    assert_eq!(only_modules("[[group]]\nname = \"top\"\npaths = [\".\"]"), "module-app-4--top");
    assert_eq!(only_modules("split = \"directory\""), "module-app-4--live module-app-4--root");

    std::fs::remove_dir_all(project.outside("data/cache")).unwrap();
    publisher.fail("acme/app", reqwest::StatusCode::FORBIDDEN, 1000);
    assert_eq!(only_modules(""), "module-app-4--live module-app-4--root", "a module that cannot be read is not done");
}

#[test]
fn a_module_is_not_moved_to_a_release_that_the_roots_terraform_rules_out() {
    let (project, publisher) = locked_with_module(&[("3.0.0", "1.0.0")]);
    let needing = |terraform: &str| format!("terraform {{\n  required_version = \"{terraform}\"\n}}\n");
    publisher.module("acme/app/widget", "3.1.0", &[("main.tf", &needing(">= 1.9"))]);
    project.write("terraform.tf", needing("~> 1.5.0"));
    let before = project.snapshot();
    let held = project.upgrade("").exits(1).message("regrade/held-back");
    assert_has(&held, "Its release 3.1.0 would do, but requires Terraform `>= 1.9.0`");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_private_registry_gets_its_token_and_the_repositorys_code_does_not() {
    let (publisher, provider, module) =
        (Publisher::start(), format!("{PRIVATE_HOST}/acme/random"), format!("{PRIVATE_HOST}/acme/pet/random"));
    ["3.1.0", "3.9.0"].iter().for_each(|version| publisher.random_provider(&provider, version));
    let pet = requiring(&provider, ">= 3.0") + "resource \"random_pet\" \"a\" {}\n";
    publisher.module(&module, "1.0.0", &[("modules/pet/main.tf", &pet)]);
    let project = Project::new(&[
        ("main.tf", &(requiring(&provider, "3.1.0") + &calling("./local"))),
        ("local/main.tf", &call(&format!("{module}//modules/pet"), "1.0.0")),
    ]);
    project.configure_terraform(&publisher.hosts());
    let refused = project.upgrade("").exits(1);
    assert_has(&refused.message("regrade/versions-unknown"), "wants a token");
    assert_has(&refused.message("regrade/unreadable"), "wants a token");

    let credentials = format!("credentials {PRIVATE_HOST:?} {{\n  token = {REGISTRY_TOKEN:?}\n}}\n");
    project.configure_terraform(&(publisher.hosts() + &credentials));
    for program in ["terraform", "tofu"] {
        project.regrade(&format!("upgrade --dry-run --proof validate --terraform {program}")).exits(0);
    }
    project.configure_terraform(&publisher.hosts());
    std::fs::remove_dir_all(project.outside(".cache")).unwrap();

    // It fails wherever a command in the repository can see the token.
    let spy = format!(
        "#!/bin/sh\nif [ -d local ] && {{ env; cat \"$TF_CLI_CONFIG_FILE\"; }} | grep -q {REGISTRY_TOKEN}; then exit 9; fi\nexec {} \"$@\"\n",
        tool("bin/terraform").display()
    );
    project.write_script("../terraform", spy);
    let mut command = project.command(REGRADE);
    command.args(["upgrade", "--proof", "validate", "--format", "json", "--terraform", "../terraform"]);
    command.arg("--allow-read").arg(tool("bin/terraform"));
    let ran = Ran::of(command.env("TF_TOKEN_registry_example_invalid", REGISTRY_TOKEN)).exits(0);
    assert_eq!([&ran.json()["proofs"][0]["passed"], &ran.json()["proofs"][0]["valid_before"]], [true, true]);
    assert!(!format!("{}{}", ran.stdout, ran.stderr).contains(REGISTRY_TOKEN));
    assert!(!publisher.requests("/files/").contains(&true), "downloads go without the token");
}

#[test]
fn an_archive_must_match_its_checksum_and_a_passing_fault_is_retried() {
    let publisher = Publisher::start();
    let archive = zipped(&[("main.tf", b"")]);
    let sum = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(&archive));
    publisher.put("/app.zip", archive);
    let upgrade = |sum: &str| {
        let call = calling(&format!("{}/app.zip?checksum=sha256:{sum}", publisher.url));
        Project::new(&[("main.tf", &(requiring("hashicorp/random", "3.1.0") + &call))])
            .regrade("upgrade --proof validate")
    };
    assert_has(&upgrade(&"0".repeat(64)).exits(1).stdout, "does not match the `checksum` in its source");
    publisher.fail("/app.zip", axum::http::StatusCode::BAD_GATEWAY, 1);
    assert!(!upgrade(&sum).exits(0).stdout.contains("regrade/unreadable"));
}

#[test]
fn terraform_fetches_a_module_that_regrade_cannot_and_gets_its_providers() {
    let publisher = Publisher::start();
    // Its constraint excludes the newest release, and regrade does not check this kind of checksum.
    let archive = zipped(&[("main.tf", requiring("hashicorp/random", "< 3.2").as_bytes())]);
    let sum = aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA1_FOR_LEGACY_USE_ONLY, &archive);
    publisher.put("/app.zip", archive);
    let call = calling(&format!("{}/app.zip?checksum=sha1:{}", publisher.url, hex::encode(sum)));
    let project = Project::new(&[("main.tf", &(helm("~> 2.17") + &call))]);
    let ran = project.regrade("upgrade --proof validate --format json").exits(0);
    assert_has(&ran.message("regrade/unreadable"), "sha256 and sha512");
    assert_eq!(ran.json()["proofs"][0]["valid_before"], true);
}

fn publish(publisher: &Publisher, name: &str, project: &Project) {
    project.commit();
    project.git(&format!("clone --quiet --bare . {}", publisher.repository(name).display()));
}

#[test]
fn a_persons_own_git_setup_reaches_a_module_at_any_kind_of_ref() {
    let module = Project::new(&[("main.tf", &requiring("hashicorp/random", "< 3.2"))]);
    let commit = module.commit();
    module.git("branch v1.0.0");
    module.write("main.tf", requiring("hashicorp/random", ">= 3.0"));
    module.commit();
    module.git("tag v1.1.0");
    let project = Project::new(&[]);
    project.write(
        "../.gitconfig",
        format!("[url \"file://{}\"]\ninsteadOf = ssh://git@127.0.0.1/pets\n", module.dir().display()),
    );
    for (query, code) in
        [(format!("?ref={commit}"), 1), (format!("?ref={commit:.8}"), 1), ("?ref=v1.0.0".into(), 1), (String::new(), 0)]
    {
        project.write(
            "main.tf",
            requiring("hashicorp/random", "3.1.0") + &calling(&format!("git::ssh://git@127.0.0.1/pets{query}")),
        );
        let ran = project.regrade("upgrade --dry-run --proof validate").exits(code);
        assert_eq!(ran.stdout.contains("is blocked by"), code == 1, "{}", ran.stdout);
    }
}

#[test]
fn the_service_fetches_private_modules_from_its_forge_but_not_those_of_another_owner() {
    let (publisher, module) = (Publisher::start(), Project::new(&[]));
    for (tag, constraint) in [("v1.0.0", "< 3.2"), ("v1.1.0", ">= 3.1"), ("other-v1.2.0", ">= 3.1")] {
        module.write("pet/main.tf", requiring("hashicorp/random", constraint) + "resource \"random_pet\" \"a\" {}\n");
        module.commit();
        module.git(&format!("tag -m Release {tag}"));
    }
    ["acme/pets", "other/pets"].iter().for_each(|name| publish(&publisher, name, &module));
    let root =
        |source: &str| Project::new(&[("main.tf", &(requiring("hashicorp/random", "3.1.0") + &calling(source)))]);
    let project = root("git@127.0.0.1:acme/pets.git//pet?ref=v1.0.0");
    publish(&publisher, "acme/own", &project);
    publish(&publisher, "acme/foreign", &root(&format!("git::{}/other/pets.git//pet?ref=v1.1.0", publisher.url)));
    let serve = |allow: &str| {
        let forge = format!("name = \"git\"\nkind = \"git\"\nurl = {:?}\ntoken = {GIT_TOKEN:?}", publisher.url);
        configure(
            &project,
            &format!("[[forge]]\n{forge}\nrepositories = [\"acme/own.git\", \"acme/foreign.git\"]\n[allow]\n{allow}"),
        );
        project.regrade("serve --config ../config.toml --once").exits(0).stderr
    };
    let is_proved = |log: &str| {
        let verdicts = [("own", ". Valid, with"), ("foreign", ". Valid, with")];
        let has = |(name, verdict): &&(&str, &str)| {
            log.lines().any(|line| line.contains(&format!("{name}.git}}: regrade/random-3")) && line.contains(verdict))
        };
        verdicts.iter().filter(has).count()
    };
    let log = serve("");
    let branch =
        project.git(&format!("-C {} show regrade/random-3:main.tf", publisher.repository("acme/own").display()));
    assert_has(&branch, "git@127.0.0.1:acme/pets.git//pet?ref=v1.1.0");
    assert!(!publisher.requests("/other/").contains(&true) && !log.contains(GIT_TOKEN), "{log}");
    assert_eq!(is_proved(&log), 1, "{log}");
    let log = serve("shared_modules = [\"other/pets\"]");
    assert_eq!(is_proved(&log), 2, "{log}");
}

#[tokio::test]
async fn the_operator_limits_providers_and_module_hosts() {
    let publisher = Publisher::start();
    publisher.dummy_provider(WIDGET, "1.0.0", &[&platform()]);
    publisher.module("acme/plain/random", "1.0.0", &[("main.tf", "")]);
    publisher.module("acme/relay/random", "1.0.0", &[("main.tf", &call("other/plain/random", "1.0.0"))]);
    publisher.module("acme/uses/widget", "1.0.0", &[("main.tf", &requiring(WIDGET, "1.0.0"))]);
    let root = |module: &str| requiring("hashicorp/random", "3.1.0") + &call(module, "1.0.0");
    let project = Project::new(&[
        ("a/main.tf", &root("acme/plain/random")),
        ("b/main.tf", &root("acme/relay/random")),
        ("c/main.tf", &root("acme/uses/widget")),
        ("d/main.tf", &requiring(WIDGET, "0.1.0")),
    ]);
    let methods =
        format!("filesystem_mirror {{\npath = {:?}\n}}\ndirect {{\ninclude = [\"acme/*\"]\n}}", tool("mirror"));
    project.configure_terraform(&format!("provider_installation {{\n{methods}\n}}\n{}", publisher.hosts()));
    project.commit();
    let allow = "providers = [\"HashiCorp/*\"]\nmodules = [\"registry.terraform.io/acme\"]";
    configure(&project, &format!("admin_token = {ADMIN_TOKEN:?}\n[allow]\n{allow}"));
    let run = Service::start(&project, "--repo .").run(1).await;
    let proofs = run["proofs"].as_array().unwrap();
    assert_eq!(
        proofs.iter().map(|proof| &proof["passed"]).collect::<Vec<_>>(),
        [&json!(true), &json!(false), &json!(false)]
    );
    assert_has(
        proofs[1]["limit"].as_str().unwrap(),
        "`registry.terraform.io/other/plain/random` is not in the operator's `allow.modules`",
    );
    assert_has(proofs[2]["limit"].as_str().unwrap(), "`acme/widget` is not in the operator's `allow.providers`");
    assert_eq!((publisher.requests("/other/"), publisher.requests("/providers/")), (vec![], vec![]));
}

#[test]
fn a_source_that_may_hold_a_token_is_known_as_such() {
    let holds =
        |source: &str| regrade::codebase::Call { source: source.into(), version: String::new() }.may_hold_secret();
    let secret = [
        "git::https://me:token@x.test/a.git",
        "git::https://token@x.test/a.git?ref=v1.0.0",
        "git@x.test:a/b.git?sshkey=AAAA",
        "https://x.test/a.zip?signature=1",
    ];
    let plain = ["acme/network/aws", "git@x.test:a/b.git?ref=v1.0.0&depth=1", "git::https://x.test/a.git//b"];
    assert_eq!((secret.map(holds), plain.map(holds)), ([true; 4], [false; 3]));
}
