//! Releases and hashes from each kind of source, and the lock files that come of them.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::*;

const OTHER: &str = "windows_amd64";

fn package(platform: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in ["terraform-provider-widget_v2.0.0", "LICENSE"] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(platform.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn sum(platform: &str) -> String {
    hex::encode(Sha256::digest(package(platform)))
}

/// Speaks both protocols for `acme/widget`, and counts how often its versions are listed.
fn registry(listings: Arc<AtomicUsize>, is_tampered: bool) -> String {
    let versions = move || async move {
        listings.fetch_add(1, Ordering::Relaxed);
        Json(
            json!({ "versions": (["2.0.0", "3.0.0-beta1", "1.0.0"].map(|version| json!({ "version": version, "protocols": ["5.0"] }))) }),
        )
    };
    let download = |Path((os, arch)): Path<(String, String)>| async move {
        let platform = format!("{os}_{arch}");
        Json(
            json!({ "filename": format!("{platform}.zip"), "download_url": format!("/files/{platform}"), "shasums_url": "/sums", "shasum": sum(&platform) }),
        )
    };
    let router =
        Router::new()
            .route("/v1/acme/widget/versions", get(versions))
            .route("/v1/acme/widget/2.0.0/download/{os}/{arch}", get(download))
            .route(
                "/sums",
                get([platform().as_str(), OTHER]
                    .map(|platform| format!("{}  {platform}.zip\n", sum(platform)))
                    .concat()),
            )
            .route(
                "/files/{platform}",
                get(move |Path(platform): Path<String>| async move {
                    package(if is_tampered { "other" } else { &platform })
                }),
            )
            .route(
                "/mirror/registry.terraform.io/acme/widget/index.json",
                get(Json(json!({ "versions": { "1.0.0": {}, "2.0.0": {} } }))),
            )
            .route(
                "/mirror/registry.terraform.io/acme/widget/2.0.0.json",
                get(Json(json!({ "archives": { platform(): { "url": format!("/files/{}", platform()) } } }))),
            );
    serve(|_| router)
}

fn host_block(url: &str) -> String {
    format!("host \"registry.terraform.io\" {{\n  services = {{\n    \"providers.v1\" = \"{url}/v1\"\n  }}\n}}\n")
}

fn locked_widget() -> Project {
    let project = Project::new(&[("main.tf", &requiring("acme/widget", "~> 1.0"))]);
    project.use_dummy_mirror("acme/widget", &["1.0.0"]);
    project.lock(".");
    project
}

/// Real terraform installs the packed release, and has nothing to add to the lock file.
fn assert_terraform_accepts_the_lock(project: &Project) {
    project.write(
        &format!("../packed/registry.terraform.io/acme/widget/terraform-provider-widget_2.0.0_{}.zip", platform()),
        package(&platform()),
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
    let (project, listings) = (locked_widget(), Arc::new(AtomicUsize::new(0)));
    project.configure_terraform(&host_block(&registry(listings.clone(), false)));
    project.regrade("check").exits(1);
    assert_has(
        &project.regrade("upgrade --provider widget --to 2.5.0").exits(2).stderr,
        "has no release 2.5.0; its newest is 2.0.0",
    );
    project.upgrade(&format!("--lock-platform {OTHER}")).exits(0);
    assert_eq!(listings.load(Ordering::Relaxed), 1);
    let lock = project.read(".terraform.lock.hcl");
    assert_eq!((lock.matches("\"h1:").count(), lock.matches("\"zh:").count()), (2, 2));
    assert_has(&lock, &format!("zh:{}", sum(OTHER)));
    assert_terraform_accepts_the_lock(&project);
}

#[test]
fn a_network_mirror_and_a_packed_folder_serve_as_well() {
    let project = locked_widget();
    let url = registry(Arc::default(), false);
    project.configure_terraform(&format!("provider_installation {{\n  network_mirror {{\n    url = \"{url}/mirror\"\n  }}\n  direct {{\n    exclude = [\"acme/*\"]\n  }}\n}}\n"));
    project.upgrade("").exits(0);
    assert_terraform_accepts_the_lock(&project);
    let from_folder = locked_widget();
    from_folder.use_mirror(&project.outside("packed"));
    from_folder.upgrade("").exits(0);
    assert_eq!(from_folder.read(".terraform.lock.hcl"), project.read(".terraform.lock.hcl"));
}

#[test]
fn a_package_that_does_not_match_its_checksum_is_never_locked() {
    let project = locked_widget();
    project.configure_terraform(&host_block(&registry(Arc::default(), true)));
    assert_has(&project.upgrade("").message("regrade/lock-file"), "does not match its published checksum");
    assert!(!project.read(".terraform.lock.hcl").contains("hashes"));
}

#[test]
fn with_the_registry_down_check_still_shows_old_code_and_a_named_version_still_works() {
    let project = Project::new(&[("versions.tf", &helm("~> 2.17")), ("main.tf", RELEASE)]);
    project.lock(".");
    project
        .configure_terraform(&host_block(&serve(|_| Router::new().fallback(async || StatusCode::SERVICE_UNAVAILABLE))));
    let checked = project.regrade("check --format json").exits(1);
    assert_has(&checked.message("regrade/versions-unknown"), "503 Service Unavailable");
    assert_has(&checked.message("helm/set-lists"), "becomes");
    assert_eq!(project.upgrade("").exits(1).json()["changed_files"], json!([]));
    let named = project.upgrade("--provider helm --to 3.1.2").exits(0);
    assert_has(&named.message("regrade/versions-unknown"), "was skipped");
    assert_has(&named.message("regrade/lock-file"), "were skipped");
    project.use_mirror(&tool("mirror"));
    project.terraform("init");
    project.terraform("validate");
}

#[test]
fn losing_a_platform_is_said_and_a_remote_modules_constraint_is_kept_or_holds_back() {
    let project = locked_widget();
    project.use_dummy_mirror("acme/widget", &["2.0.0"]);
    project.write("remote.tf", calling("acme/thing/widget"));
    let lock = project.read(".terraform.lock.hcl").replace("hashes = [", "hashes = [\n    \"h1:another\",");
    project.write(".terraform.lock.hcl", lock.replace("~> 1.0", "~> 1.0, < 1.5.0"));
    assert_has(&project.upgrade("").exits(1).message("regrade/held-back"), "a remote module requires `< 1.5.0`");
    project.write(".terraform.lock.hcl", lock.replace("~> 1.0", ">= 0.5.0, ~> 1.0"));
    assert_has(&project.upgrade("").exits(0).message("regrade/lock-file"), "for 1 platform, and had them for 2");
    assert_has(&project.read(".terraform.lock.hcl"), "constraints = \">= 0.5.0, ~> 2.0\"");
}
