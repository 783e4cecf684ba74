//! What a provider can reach while it runs, and what runs where it cannot be confined.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};

use nix::libc::{SYS_landlock_create_ruleset, SYS_seccomp, SYS_unshare};

use crate::support::*;

const PET: &str = "provider \"random\" {}\nresource \"random_pet\" \"a\" {}\n";

/// Its mirror has the real `random`, behind a script that first runs `probe`.
fn with_test_provider(probe: &str) -> Project {
    let project = Project::new(&[("main.tf", &(requiring("hashicorp/random", "3.1.0") + PET))]);
    for version in ["2.3.0", "3.1.0", "3.9.0"] {
        let slot = format!("mirror/registry.terraform.io/hashicorp/random/{version}/{}", platform());
        let name = format!("terraform-provider-random_v{version}");
        project.write_script(&format!("../{slot}/{name}"), format!("#!/bin/bash\n{probe}\nexec \"${{0%/*}}/real\"\n"));
        project.link(&format!("../{slot}/real"), tool(&format!("{slot}/{name}")));
    }
    project.use_mirror(&project.outside("mirror"));
    project
}

#[test]
fn a_provider_reaches_a_loopback_listener_only_in_a_real_plan() {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    let project = with_test_provider(&format!(
        "(echo >/dev/tcp/127.0.0.1/{tcp_port}; echo >/dev/udp/127.0.0.1/{udp_port}) 2>/dev/null"
    ));
    let reached = || [tcp.accept().is_ok(), udp.recv(&mut [0]).is_ok()];

    // As in a container, which may make no namespace.
    let ran = without_call(SYS_unshare, || project.regrade("upgrade --dry-run --format json")).exits(0);
    assert_eq!(ran.json()["proofs"][0]["level"], "compare");
    assert_eq!(reached(), [false; 2], "in the default proof");

    project.regrade("upgrade --dry-run --proof validate --pass-env HOME").exits(0);
    assert_eq!(reached(), [false; 2], "with credentials");

    assert_has(&project.regrade("rules coverage hashicorp/random --from 2.3.0 --to 3.9.0").stdout, "2.3.0 to 3.9.0");
    assert_eq!(reached(), [false; 2], "for a schema");

    let modern = project.read("main.tf");
    project.write(
        "main.tf",
        "provider \"random\" {\n  version = \"2.3.0\"\n}\nresource \"random_pet\" \"a\" {\n  keepers {\n    a = \"b\"\n  }\n}\n",
    );
    project.write(".terraform-version", "0.11.14");
    let ran = project.regrade("upgrade --dry-run --format json --proof validate --provider random");
    assert_eq!(ran.json()["proofs"][0]["valid_before"], true, "{}", ran.stdout);
    assert_eq!(reached(), [false; 2], "under 0.11");

    std::fs::remove_file(project.dir().join(".terraform-version")).unwrap();
    project.write("main.tf", modern);
    project.regrade("upgrade --dry-run --proof plan").exits(0);
    assert_eq!(reached(), [true; 2], "in a real plan");
}

#[test]
fn a_provider_sees_neither_a_proxys_password_nor_a_package_that_its_root_does_not_use() {
    let other = "mirror/registry.terraform.io/acme/private/1.0.0/any/terraform-provider-private";
    let project = with_test_provider("if env | grep -q hunter2 || cat \"$OTHER\" 2>/dev/null; then exit 9; fi");
    project.write(&format!("../{other}"), "");
    let mut command = project.command(REGRADE);
    command.args(["upgrade", "--proof", "validate", "--pass-env", "OTHER"]).env("OTHER", project.outside(other));
    Ran::of(command.env("HTTPS_PROXY", format!("http://me:hunter2@127.0.0.1:{}", free_port()))).exits(0);
}

#[test]
fn where_landlock_cannot_refuse_unix_sockets_they_are_hidden() {
    let folder = tempfile::tempdir().unwrap();
    let (socket, trace) = (folder.path().join("a socket"), folder.path().join("trace"));
    let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    let project = with_test_provider(&format!("if [ -S {socket:?} ]; then echo seen; else echo hidden; fi >{trace:?}"));
    let upgrade = || project.regrade("upgrade --dry-run --proof validate --allow-provider hashicorp/*");
    without_call(SYS_landlock_create_ruleset, upgrade).exits(0);
    assert_eq!(std::fs::read_to_string(&trace).unwrap(), "hidden\n", "the test needs to be allowed namespaces");
    std::os::unix::net::UnixStream::connect(&socket).expect("it is hidden only inside");
}

#[test]
fn without_a_sandbox_the_command_line_runs_only_the_providers_that_are_named() {
    for (call, name) in [(SYS_landlock_create_ruleset, "Landlock"), (SYS_seccomp, "seccomp")] {
        let project = with_test_provider("");
        let upgrade = |flags: &str| {
            without_call(call, || project.regrade(&format!("upgrade --dry-run --proof validate {flags}")))
        };
        let refusal = format!("this system has no {name} to confine the provider `hashicorp/random`");
        assert_has(&upgrade("").exits(1).stdout, &refusal);
        assert_has(&upgrade("--allow-provider acme/*").exits(1).stdout, "is not in the operator's");
        upgrade("--allow-provider hashicorp/*").exits(0);

        let command = "terraform {\nencryption {\nkey_provider \"external\" \"a\" {\ncommand = [\"true\"]\n}\n}\n}\n";
        project.write("encryption.tf", command);
        assert_has(&upgrade("--allow-provider hashicorp/*").exits(1).stdout, "may run a command");
    }
}

#[test]
fn without_a_sandbox_no_provider_is_started_for_its_schema_or_for_a_test() {
    let traces = tempfile::tempdir().unwrap();
    let trace = traces.path().join("started");
    let project = with_test_provider(&format!(": >{trace:?}"));
    let unconfined = |arguments: &str| without_call(SYS_landlock_create_ruleset, || project.regrade(arguments));
    project.write("main.tf", requiring("hashicorp/random", "2.3.0") + PET);
    assert_has(&unconfined("check --skip-pack random").exits(1).stdout, "--allow-provider");
    assert!(!trace.exists());
    unconfined("check --skip-pack random --allow-provider hashicorp/random").exits(1);
    std::fs::remove_file(&trace).unwrap();

    let mirror = |path: &std::path::Path, name: &str| {
        format!("filesystem_mirror {{\npath = {path:?}\ninclude = [\"hashicorp/{name}\"]\n}}\n")
    };
    let mirrors = mirror(&project.outside("mirror"), "random") + &mirror(&tool("mirror"), "helm");
    project.configure_terraform(&format!("provider_installation {{\n{mirrors}}}\n"));
    project.write("main.tf", helm("~> 2.17"));
    project.write("a.tftest.hcl", "run \"a\" {\n  module {\n    source = \"./setup\"\n  }\n}\n");
    project.write("setup/main.tf", "resource \"random_pet\" \"a\" {}\n");
    let upgrade = "upgrade --dry-run --proof validate --provider helm --allow-provider hashicorp/helm";
    assert_has(&unconfined(upgrade).exits(1).stdout, "`hashicorp/random` is not in the operator's");
    assert!(!trace.exists());
    unconfined(&format!("{upgrade} --allow-provider hashicorp/random")).exits(0);
}
