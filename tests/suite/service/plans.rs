//! Real plans on plain git, and the guards around running a repository's code.

use serde_json::json;

use super::WITH_TOKEN;
use crate::support::*;

const SECRET: &str = "report-secret-for-tests";

fn reporter(project: &Project) -> String {
    format!("[[proof.report]]\nrepository = {:?}\nsecret = {SECRET:?}\n", project.dir())
}

#[tokio::test]
async fn a_first_stage_is_released_once_a_real_plan_of_the_base_is_a_no_op() {
    let pack = "provider = \"hashicorp/random\"\nsince = \"3.5.0\"\nrule \"r\" {\nresource = \"random_pet\"\nstage = \"first\"\n\
        why = \"It must go before the bump.\"\nremove { arguments = \"prefix\" }\n}\n";
    let (project, database) = (Project::new(&[("../packs/random.hcl", pack)]), Database::start().await);
    let states = project.outside("states");
    let terraform = |root: &str, arguments: &str| project.terraform(&format!("-chdir={root} {arguments}")).stdout;
    for root in ["granted", "reported"] {
        let backend = format!("terraform {{\n  backend \"local\" {{\n    path = {:?}\n  }}\n}}\n", states.join(root));
        let pet = "resource \"random_pet\" \"a\" {\n  prefix = \"a\"\n}\n";
        project.write(&format!("{root}/main.tf"), requiring("hashicorp/random", "3.1.0") + &backend + pet);
        terraform(root, "init");
        terraform(root, "apply -auto-approve");
    }
    project.regrade("upgrade --proof none --rule-folder ../packs");
    project.commit();
    configure(
        &project,
        &format!(
            "{WITH_TOKEN}\n[database]\nurl = {:?}\n[upgrade]\nrule_folders = [\"../packs\"]\n[defaults]\nsplit = \"directory\"\n\
             [proof]\nlevel = \"none\"\n[[proof.plan]]\nrepositories = [\"*\"]\npaths = [\"granted\"]\nreadable = [{states:?}]\n{}",
            database.url,
            reporter(&project)
        ),
    );
    let service = Service::start(&project, "--repo .");
    service.scanned(&project.git("rev-parse HEAD")).await;
    let report = async || {
        terraform("reported", "plan -out=.terraform/plan");
        project.write("../plan.json", terraform("reported", "show -json .terraform/plan"));
        project.report(&service.url, SECRET, "../plan.json --module reported").exits(0);
        database.settle().await;
        project.git("for-each-ref --format=%(refname:strip=3) refs/heads/regrade")
    };
    assert_eq!(report().await, "", "merged is not applied");
    terraform("granted", "apply -auto-approve");
    assert_eq!(report().await, "random-3--granted");
    terraform("reported", "apply -auto-approve");
    assert_eq!(report().await, "random-3--granted\nrandom-3--reported");

    // The service does not rely on the client's checks.
    let good = project.regrade("report ../plan.json --dry-run").exits(0).json();
    let with = |pointer: &str, value: serde_json::Value| {
        let mut body = good.clone();
        *body.pointer_mut(pointer).unwrap() = value;
        body.to_string()
    };
    let bodies = [
        (good.to_string()[..50].to_owned(), "EOF while parsing"),
        (project.read("../plan.json"), "missing field `commit`"),
        (with("/summary/destroy", json!(1)), "counts are not those of its changes"),
        (with("/summary/outputs", json!(["a\0"])), "holds a NUL"),
        (with("/workspace", json!("a\nb")), "the workspace must be one line"),
    ];
    for (body, cause) in bodies {
        let answer = http().post(format!("{}/api/v1/plans", service.url)).bearer_auth(SECRET).body(body);
        let answer = answer.send().await.unwrap();
        assert_eq!(answer.status(), 400);
        assert_has(&answer.text().await.unwrap(), cause);
    }
    service.stop();
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn without_a_sandbox_no_code_is_run_until_the_operator_accepts_that() {
    let (project, database) = (super::outdated(), Database::start().await);
    let trace = project.outside("trace");
    project.write_script("../terraform", format!("#!/bin/sh\n: >{trace:?}\nexec {:?} \"$@\"\n", tool("bin/terraform")));
    let serve = |rest: &str| {
        let proof = format!("[proof]\nlevel = \"validate\"\nterraform = \"../terraform\"\n{rest}");
        configure(&project, &format!("[database]\nurl = {:?}\n{proof}", database.url));
        let serve = || project.regrade("serve --config ../config.toml --repo . --once");
        without_call(nix::libc::SYS_landlock_create_ruleset, serve).exits(0).stderr
    };
    let log = serve("");
    assert_has(
        &log,
        "cannot be proved: this system has no Landlock to confine terraform; set `proof.allow_unconfined`",
    );
    assert_has(&log, "Not proved");
    assert!(!trace.exists());
    let log = serve("allow_unconfined = true");
    assert_has(&log, "repository code can read all that regrade can");
    assert_has(&log, "Not proved");
    let log = serve("allow_unconfined = true\n[allow]\nproviders = [\"hashicorp/*\"]");
    assert_has(&log, "Valid.");
    assert!(trace.exists());
}
