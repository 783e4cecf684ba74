//! Releases and hashes from each kind of source, and the lock files that come of them.

use axum::Router;
use axum::http::StatusCode;
use serde_json::json;

use crate::support::*;

const OTHER: &str = "windows_amd64";
const PLATFORMS: [&str; 5] = ["darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64", OTHER];
const LOCK: &str = ".terraform.lock.hcl";

fn registry() -> Publisher {
    let publisher = Publisher::start();
    for version in ["2.0.0", "3.0.0-beta1", "1.0.0"] {
        publisher.dummy_provider("acme/widget", version, &PLATFORMS);
    }
    publisher
}

fn package_path() -> String {
    format!("/files/widget_2.0.0_{}.zip", platform())
}

fn host_block(url: &str) -> String {
    let services = format!("    \"providers.v1\" = \"{url}/v1\"\n    \"modules.v1\" = \"{url}/v1\"\n");
    format!("host \"registry.terraform.io\" {{\n  services = {{\n{services}  }}\n}}\n")
}

fn locked_widget() -> Project {
    let project = Project::new(&[("main.tf", &requiring("acme/widget", "~> 1.0"))]);
    project.use_dummy_mirror("acme/widget", &["1.0.0"]);
    project.lock(".");
    project
}

/// Real terraform installs the packed release, and has nothing to add to the lock file.
fn assert_terraform_accepts_the_lock(project: &Project, publisher: &Publisher) {
    project.write(
        &format!("../packed/registry.terraform.io/acme/widget/terraform-provider-widget_2.0.0_{}.zip", platform()),
        publisher.get(&package_path()),
    );
    project.use_mirror(&project.outside("packed"));
    let lock = project.read(".terraform.lock.hcl");
    assert_has(&lock, "version     = \"2.0.0\"");
    project.terraform("init");
    assert_eq!(project.read(".terraform.lock.hcl"), lock);
}

#[test]
fn only_that_providers_entry_changes_and_it_is_what_terraform_would_write() {
    let project = Project::example("helm-2");
    project.write("random/main.tf", requiring("hashicorp/random", "3.1.0"));
    project.write("more.tf", calling("./random"));
    project.lock(".");
    project.write("random/main.tf", requiring("hashicorp/random", ">= 3.1.0"));
    let random_entry = project.read(".terraform.lock.hcl").split_once("}\n").unwrap().1.to_owned();
    project.upgrade("--provider helm").exits(0);
    let ours = project.read(".terraform.lock.hcl");
    assert!(ours.ends_with(&random_entry) && random_entry.contains("3.1.0"));
    std::fs::remove_file(project.dir().join(".terraform.lock.hcl")).unwrap();
    project.lock(".");
    assert_eq!(ours.split_once("}\n").unwrap().0, project.read(".terraform.lock.hcl").split_once("}\n").unwrap().0);
}

#[test]
fn a_registry_gives_the_newest_stable_release_and_hashes_for_each_platform_and_is_asked_once() {
    let (project, publisher) = (locked_widget(), registry());
    project.configure_terraform(&publisher.hosts());
    project.regrade("check").exits(1);
    let listings = publisher.requests("/versions").len();
    assert_has(
        &project.regrade("upgrade --provider widget --to 2.5.0").exits(2).stderr,
        "has no release 2.5.0; its newest is 2.0.0",
    );
    assert_eq!(publisher.requests("/versions").len(), listings);
    let ran = project.upgrade(&format!("--lock-platform {OTHER}")).exits(0);
    assert_has(&ran.message("regrade/lock-file"), "for 1 platform that could not be identified");
    let lock = project.read(LOCK);
    assert_eq!((lock.matches("\"h1:").count(), lock.matches("\"zh:").count()), (2, PLATFORMS.len()));
    assert_terraform_accepts_the_lock(&project, &publisher);
}

#[test]
fn terraform_and_tofu_accept_the_lock_file_as_it_is_and_it_keeps_the_teams_platforms() {
    let publisher = registry();
    publisher.dummy_provider("acme/gadget", "1.0.0", &PLATFORMS);
    for program in ["bin/terraform", "bin/tofu"] {
        let project = Project::new(&[
            ("main.tf", &(requiring("acme/widget", "~>1") + &calling("./app"))),
            ("app/main.tf", &(requiring("acme/widget", "<2, >=0.5") + &calling("../other"))),
            ("other/main.tf", &requiring("acme/gadget", ">= 1.0")),
        ]);
        project.configure_terraform(&publisher.hosts());
        let run = |arguments: &str| {
            let ran = Ran::of(project.command(tool(program)).args(arguments.split_whitespace())).exits(0);
            assert!(!ran.stdout.contains("Warning"), "{}", ran.stdout);
        };
        let lock_for_the_team =
            || run(&format!("providers lock -platform={} -platform=darwin_arm64 -platform={OTHER}", platform()));
        run("get");
        lock_for_the_team();
        let ran = project.upgrade("--provider widget").exits(0);
        assert!(ran.findings().iter().all(|finding| !finding.contains("regrade/lock-file")), "{}", ran.stdout);
        let ours = project.read(LOCK);
        assert_has(&ours, "version     = \"2.0.0\"\n  constraints = \">= 0.5.0, ~> 2.0, < 3.0.0\"");
        for arguments in ["init -lockfile=readonly", "init"] {
            std::fs::remove_dir_all(project.dir().join(".terraform")).unwrap();
            run(arguments);
            assert_eq!(project.read(LOCK), ours, "{program} {arguments}");
        }
        std::fs::remove_file(project.dir().join(LOCK)).unwrap();
        lock_for_the_team();
        assert_eq!(project.read(LOCK), ours, "{program} would write the same");
    }
}

#[test]
fn a_platform_that_the_new_release_lacks_is_named() {
    let (project, publisher) = (Project::new(&[("main.tf", &requiring("acme/widget", "1.0.0"))]), registry());
    publisher.dummy_provider("acme/widget", "2.1.0", &[&platform()]);
    project.configure_terraform(&publisher.hosts());
    project.terraform(&format!("providers lock -platform={OTHER}"));
    assert_has(&project.upgrade("").message("regrade/lock-file"), "2.1.0 has no build for `windows_amd64`");
}

#[test]
fn a_network_mirror_and_a_packed_folder_serve_as_well() {
    let (project, publisher) = (locked_widget(), registry());
    let (url, base) = (&publisher.url, "/mirror/registry.terraform.io/acme/widget");
    publisher.put(&format!("{base}/index.json"), json!({ "versions": { "1.0.0": {}, "2.0.0": {} } }).to_string());
    publisher.put(
        &format!("{base}/2.0.0.json"),
        json!({ "archives": { platform(): { "url": package_path() } } }).to_string(),
    );
    project.configure_terraform(&format!("provider_installation {{\n  network_mirror {{\n    url = \"{url}/mirror\"\n  }}\n  direct {{\n    exclude = [\"acme/*\"]\n  }}\n}}\n"));
    project.upgrade("").exits(0);
    assert_terraform_accepts_the_lock(&project, &publisher);
    let from_folder = locked_widget();
    from_folder.use_mirror(&project.outside("packed"));
    from_folder.upgrade("").exits(0);
    assert_eq!(from_folder.read(".terraform.lock.hcl"), project.read(".terraform.lock.hcl"));
}

#[test]
fn a_package_or_a_checksum_file_that_was_tampered_with_is_never_locked() {
    let sums = "/files/widget_2.0.0_SHA256SUMS";
    for (path, cause) in [
        (package_path(), "does not match its published checksum"),
        (sums.to_owned(), "not signed by the publisher's key"),
        (format!("{sums}.sig"), "not signed by the publisher's key"),
    ] {
        let (project, publisher) = (locked_widget(), registry());
        publisher.put(&path, publisher.get(&path.replace("2.0.0", "1.0.0")));
        project.configure_terraform(&publisher.hosts());
        let before = project.snapshot();
        assert_has(&project.upgrade("").exits(1).message("regrade/lock-file"), cause);
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn a_passing_fault_at_any_step_is_retried_and_a_lasting_one_changes_nothing() {
    let publisher = registry();
    let locked = || {
        let project = Project::new(&[("main.tf", &requiring("acme/widget", "1.0.0"))]);
        project.configure_terraform(&publisher.hosts());
        project.terraform(&format!("providers lock -platform={OTHER}"));
        project
    };
    let (undisturbed, project, broken_off) = (locked(), locked(), locked());
    undisturbed.upgrade("").exits(0);
    for part in ["/versions", "/1.0.0/download/windows", "/2.0.0/download/", "2.0.0_SHA256SUMS.sig", &package_path()] {
        let status = if part == "/versions" { StatusCode::TOO_MANY_REQUESTS } else { StatusCode::SERVICE_UNAVAILABLE };
        publisher.fail(part, status, 1);
    }
    project.upgrade("").exits(0);
    assert_eq!(project.read(LOCK), undisturbed.read(LOCK));

    // Without the old release's hashes, the new entry would lose that platform.
    publisher.fail("/1.0.0/download/windows", StatusCode::SERVICE_UNAVAILABLE, usize::MAX);
    let before = broken_off.snapshot();
    assert_has(&broken_off.upgrade("").exits(2).stderr, "503 Service Unavailable");
    assert_eq!(broken_off.snapshot(), before);

    broken_off.commit();
    configure(&broken_off, "[proof]\nlevel = \"none\"");
    let serve = || broken_off.regrade("serve --config ../config.toml --repo . --once");
    assert_has(&serve().stderr, "503 Service Unavailable");
    assert_eq!(broken_off.git("branch --list regrade/*"), "");
    publisher.fail("/1.0.0/download/windows", StatusCode::SERVICE_UNAVAILABLE, 0);
    serve().exits(0);
    assert_eq!(broken_off.git(&format!("show regrade/widget-2:{LOCK}")), undisturbed.read(LOCK).trim());
}

#[test]
fn with_the_registry_down_check_still_shows_old_code_and_a_named_version_moves_all_but_the_lock() {
    let project = Project::new(&[("versions.tf", &helm("~> 2.17")), ("main.tf", RELEASE)]);
    project.lock(".");
    project
        .configure_terraform(&host_block(&serve(|_| Router::new().fallback(async || StatusCode::SERVICE_UNAVAILABLE))));
    let checked = project.regrade("check --format json").exits(1);
    assert_has(&checked.message("regrade/versions-unknown"), "503 Service Unavailable");
    assert_has(&checked.message("helm/set-lists"), "becomes");
    assert_eq!(project.upgrade("").exits(1).json()["changed_files"], json!([]));
    let lock = project.read(LOCK);
    let named = project.upgrade("--provider helm --to 3.1.2").exits(1);
    assert_has(&named.message("regrade/versions-unknown"), "was skipped");
    assert_has(&named.message("regrade/lock-file"), "The lock stays on 2.17.0");
    assert_eq!(project.read(LOCK), lock);
    project.use_mirror(&tool("mirror"));
    project.terraform("init -upgrade");
    project.terraform("validate");
}

#[test]
fn losing_a_platform_is_said_and_an_unread_modules_constraint_is_kept_or_holds_back() {
    let project = locked_widget();
    project.use_dummy_mirror("acme/widget", &["2.0.0"]);
    let mirror = std::fs::read_to_string(project.outside("terraformrc")).unwrap();
    project.configure_terraform(&(mirror + &host_block(&serve(|_| Router::new()))));
    project.write("remote.tf", calling("acme/thing/widget"));
    let lock = project.read(".terraform.lock.hcl").replace("hashes = [", "hashes = [\n    \"h1:another\",");
    project.write(".terraform.lock.hcl", lock.replace("~> 1.0", "~> 1.0, < 1.5.0"));
    assert_has(&project.upgrade("").exits(1).message("regrade/held-back"), "a remote module requires `< 1.5.0`");
    project.write(".terraform.lock.hcl", lock.replace("~> 1.0", ">= 0.5.0, ~> 1.0"));
    assert_has(&project.upgrade("").exits(0).message("regrade/lock-file"), "for 1 platform, and had them for 2");
    assert_has(&project.read(".terraform.lock.hcl"), "constraints = \">= 0.5.0, ~> 2.0\"");
}
