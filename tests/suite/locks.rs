//! A proof runs the package that the lock file names.

use crate::support::*;

const LOCK: &str = ".terraform.lock.hcl";
const MISMATCH: &str = "matches no hash in the lock file";
const OTHER: &str = "windows_amd64";
const GADGET: &str = "acme/gadget";

/// `random` is upgraded, and `gadget` stays as it is locked.
fn published() -> (Project, Publisher) {
    let publisher = Publisher::start();
    for version in ["3.1.0", "3.9.0"] {
        publisher.random_provider("hashicorp/random", version);
    }
    publish_gadget(&publisher, "first build");
    let project = Project::new(&[
        ("main.tf", &(requiring("hashicorp/random", "3.1.0") + &calling("./gadget"))),
        ("gadget/main.tf", &requiring(GADGET, "1.0.0")),
    ]);
    project.configure_terraform(&publisher.hosts());
    project.terraform("get");
    project.terraform(&format!("providers lock -platform={OTHER} {GADGET}"));
    (project, publisher)
}

/// The real `random`, with `mark` at its end.
fn gadget(mark: &str) -> Vec<u8> {
    [random_program("3.1.0"), mark.into()].concat()
}

fn publish_gadget(publisher: &Publisher, mark: &str) {
    publisher.provider(GADGET, "1.0.0", vec![(&platform(), gadget(mark)), (OTHER, b"for Windows".to_vec())]);
}

/// With no cached package or proof.
fn prove(project: &Project, flags: &str) -> Ran {
    _ = std::fs::remove_dir_all(project.outside(".cache"));
    project.regrade(&format!("upgrade --dry-run --proof validate --provider random {flags}"))
}

fn without(lock: &str, kind: &str) -> String {
    lock.split_inclusive('\n').filter(|line| !line.contains(kind)).collect()
}

#[test]
fn a_lock_from_another_platform_passes_and_a_package_that_was_published_anew_does_not() {
    let (project, publisher) = published();
    let from_windows = project.read(LOCK);
    project.terraform(&format!("providers lock -platform={} -platform={OTHER} {GADGET}", platform()));
    let from_both = project.read(LOCK);
    for lock in [&from_windows, &without(&from_windows, "h1:"), &without(&from_windows, "zh:")] {
        project.write(LOCK, lock);
        prove(&project, "").exits(0);
    }
    assert_has(&prove(&project, "--pass-env HOME").exits(1).stdout, MISMATCH);

    // Its checksums and their signature are in order.
    publish_gadget(&publisher, "second build");
    for lock in [&from_windows, &without(&from_both, "zh:")] {
        project.write(LOCK, lock);
        assert_has(&prove(&project, "").exits(1).stdout, MISMATCH);
    }
    assert_has(&prove(&project, "--terraform tofu").exits(1).stdout, MISMATCH);
}

#[test]
fn an_unpacked_mirror_may_differ_from_the_registry_but_not_from_a_lock_that_was_made_from_it() {
    let (project, _publisher) = published();
    let program = format!("../mirror/registry.terraform.io/{GADGET}/1.0.0/{}/terraform-provider-gadget", platform());
    project.write_script(&program, gadget("our own build"));
    project.link("../mirror/registry.terraform.io/hashicorp", tool("mirror/registry.terraform.io/hashicorp"));
    project.use_mirror(&project.outside("mirror"));
    assert_has(&prove(&project, "").exits(0).stderr, "none for the build in your mirror");
    assert_has(&prove(&project, "--pass-env HOME").exits(1).stdout, MISMATCH);

    std::fs::remove_file(project.dir().join(LOCK)).unwrap();
    project.terraform(&format!("-chdir=gadget init -plugin-dir={}", project.outside("mirror").display()));
    std::fs::rename(project.dir().join("gadget").join(LOCK), project.dir().join(LOCK)).unwrap();
    assert!(!prove(&project, "").exits(0).stderr.contains("your mirror"));
    project.write_script(&program, gadget("not our build"));
    project.write("more.tf", "# So that the proof is made again, with the hashes that are cached.\n");
    assert_has(&project.regrade("upgrade --dry-run --proof validate --provider random").exits(1).stdout, MISMATCH);
}

#[test]
fn a_network_mirrors_package_must_match_what_the_mirror_lists() {
    let (project, publisher) = published();
    let (base, package) =
        (format!("/mirror/registry.terraform.io/{GADGET}"), format!("/files/gadget_1.0.0_{}.zip", platform()));
    let listed = format!("zh:{}", hex::encode(<sha2::Sha256 as sha2::Digest>::digest(publisher.get(&package))));
    publisher.put(&format!("{base}/index.json"), r#"{ "versions": { "1.0.0": {} } }"#);
    let archives = serde_json::json!({ "archives": { platform(): { "url": package, "hashes": [listed] } } });
    publisher.put(&format!("{base}/1.0.0.json"), archives.to_string());
    project.configure_terraform(&format!(
        "provider_installation {{\nnetwork_mirror {{\nurl = \"{}/mirror\"\n}}\nfilesystem_mirror {{\npath = {:?}\n}}\n}}\n",
        publisher.url,
        tool("mirror")
    ));
    std::fs::remove_file(project.dir().join(LOCK)).unwrap();
    prove(&project, "").exits(0);
    publish_gadget(&publisher, "second build");
    assert_has(&prove(&project, "").exits(1).stdout, "does not match the hashes that the mirror lists");
}

#[test]
fn terraform_0_11_gets_a_checked_download_of_the_newest_release_that_it_can_start() {
    let publisher = Publisher::start();
    for version in ["2.3.0", "3.9.0"] {
        publisher.random_provider("hashicorp/random", version);
    }
    publisher.dummy_provider("hashicorp/random", "2.4.0", &[&platform()]);
    let releases = [("2.3.0", "4"), ("2.4.0", "5.0"), ("3.9.0", "5.0")];
    let releases =
        releases.map(|(version, protocol)| serde_json::json!({ "version": version, "protocols": [protocol] }));
    publisher
        .put("/public/providers/hashicorp/random/versions", serde_json::json!({ "versions": releases }).to_string());
    let code = "provider \"random\" {\n  version = \"~> 2.3\"\n}\nresource \"random_pet\" \"a\" {\n  keepers {\n    a = 1\n  }\n}\n";
    let project = Project::new(&[("main.tf", code), (".terraform-version", "0.11.14")]);
    project.configure_terraform(&publisher.hosts());
    let ran = project.regrade("upgrade --dry-run --proof validate --rule terraform --format json");
    assert_eq!(ran.json()["proofs"][0]["valid_before"], true, "{}", ran.stdout);
}

#[test]
fn a_real_plan_also_gets_the_providers_that_only_its_state_needs() {
    let project = Project::new(&[
        ("main.tf", &(helm("~> 2.17") + "provider \"helm\" {}\n")),
        ("pet.tf", "resource \"random_pet\" \"a\" {}\n"),
    ]);
    project.terraform("init");
    project.terraform("apply -auto-approve");
    std::fs::remove_file(project.dir().join("pet.tf")).unwrap();
    let ran = project.regrade("upgrade --dry-run --proof plan --format json").exits(1);
    assert_eq!(ran.json()["proofs"][0]["plan"]["destroy"], 1, "{}", ran.stdout);
}
