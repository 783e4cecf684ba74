//! What `regrade report` makes of the files that people give it.

use serde_json::json;

use crate::support::*;

fn planned() -> (Project, String) {
    let project =
        Project::new(&[("envs/app/main.tf", "resource \"terraform_data\" \"a\" {\n  input = \"hunter2\"\n}\n")]);
    let terraform = |arguments: &str| project.terraform(&format!("-chdir=envs/app {arguments}")).stdout;
    terraform("workspace new prod");
    terraform("apply -auto-approve");
    project.write("../state.json", terraform("show -json"));
    project.write("envs/app/main.tf", "resource \"terraform_data\" \"a\" {\n  input = \"hunter2-é\"\n}\n");
    terraform("plan -target=terraform_data.a -out=../../../targeted");
    project.write("../targeted.json", terraform("show -json ../../../targeted"));
    project.write("../log.json", terraform("plan -json"));
    project.write("../text.json", terraform("plan -out=../../../saved"));
    let plan = terraform("show -json ../../../saved");
    (project, plan)
}

#[test]
fn a_plan_is_reduced_to_names_however_it_was_saved() {
    let (project, plan) = planned();
    let commit = project.commit();
    let pretty = serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(&plan).unwrap()).unwrap();
    let windows = format!("\u{feff}{}\r\n", pretty.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let summary = json!({
        "from_empty_state": false, "add": 0, "change": 1, "replace": 0, "destroy": 0, "import": 0, "move": 0, "forget": 0,
        "changes": [{ "action": "change", "address": "terraform_data.a", "attributes": ["input", "output"] }], "outputs": [],
    });
    for bytes in [plan.into_bytes(), windows.into_bytes(), wide] {
        project.write("../plan.json", bytes);
        let mut job = project.command(REGRADE);
        job.args(["report", "-", "--dry-run"]).current_dir(project.dir().join("envs/app"));
        assert_eq!(
            Ran::of(job.stdin(std::fs::File::open(project.outside("plan.json")).unwrap())).exits(0).json(),
            json!({ "commit": commit, "module": "envs/app", "workspace": "prod", "summary": summary })
        );
    }
}

#[test]
fn what_is_no_whole_plan_is_refused_with_the_cause_and_never_quoted() {
    let (project, plan) = planned();
    let made = [
        ("plan", plan.clone().into_bytes()),
        ("cut", plan.as_bytes()[..plan.find('é').unwrap() + 1].to_vec()),
        ("empty", b"\n".to_vec()),
        ("twice", plan.repeat(2).into_bytes()),
        ("wrapped", format!("[command]/bin/terraform show -json\n{plan}").into_bytes()),
        ("foreign", br#"{ "name": "hunter2", "version": "1.0.0" }"#.to_vec()),
        ("string", br#""hunter2""#.to_vec()),
        ("future", plan.replace("\"format_version\":\"1.", "\"format_version\":\"2.").into_bytes()),
        ("failed", plan.replace("\"errored\":false", "\"errored\":true").into_bytes()),
        ("odd", plan.replace("[\"update\"]", "\"hunter2\"").into_bytes()),
    ];
    made.iter().for_each(|(name, bytes)| project.write(&format!("../{name}.json"), bytes));
    let commit = format!("--module . --commit {}", "a".repeat(40));
    let cases = [
        ("../cut.json", "../cut.json: it is cut short"),
        ("../empty.json", "it is empty"),
        ("../twice.json", "there is more after the plan"),
        ("../wrapped.json", "terraform_wrapper: false"),
        ("../foreign.json", "it is JSON, but no plan"),
        ("../string.json", "it is JSON, but no plan"),
        ("../future.json", "its `format_version` is not one"),
        ("../failed.json", "the plan failed"),
        ("../odd.json", "not in a form that regrade knows"),
        ("../state.json", "it is a state"),
        ("envs/app/terraform.tfstate.d/prod/terraform.tfstate", "it is a state"),
        ("../log.json", "it is the log of `plan -json`"),
        ("../text.json", "it is not JSON at line 1"),
        ("../saved", "it is a saved plan"),
        ("../targeted.json", "as it does with `-target`"),
        ("../missing.json", "cannot read ../missing.json"),
        ("../plan.json --base ../cut.json", "../cut.json: it is cut short"),
        ("../plan.json", "give `--module` and `--commit`"),
        ("../plan.json --module . --commit abc1234", "the commit must be given in full"),
        (&format!("../plan.json {}", commit.replace('.', "../app")), "is not a path from the top"),
        (&format!("../plan.json {commit}"), "there is no token"),
    ];
    let service = Proxy::to("");
    for (arguments, cause) in cases {
        let error = project.report(&service.url, "", arguments).exits(2).stderr;
        assert_has(&error, cause);
        assert!(!error.contains("hunter2"), "{error}");
    }
    assert_eq!(service.requests(), [""; 0]);
}

#[tokio::test]
async fn the_commands_of_the_ci_snippets_report_the_branchs_commit() {
    let project = Project::new(&[("envs/app/main.tf", "resource \"terraform_data\" \"a\" {}\n")]);
    project.git(&format!("update-ref refs/remotes/origin/main {}", project.commit()));
    let commit = project.commit();
    let accept = axum::routing::post(axum::http::StatusCode::ACCEPTED);
    let service = Proxy::to(&serve(|_| axum::Router::new().route("/api/v1/plans", accept)));
    let snippet = |name: &str| {
        let text = std::fs::read_to_string(checkout().join("deploy/ci").join(name)).unwrap();
        yaml_rust2::YamlLoader::load_from_str(&text).unwrap().remove(0)
    };
    let (github, gitlab, atlantis) =
        (snippet("github-actions.yml"), snippet("gitlab-ci.yml"), snippet("atlantis.yaml"));
    let lines = gitlab["regrade-plan"]["script"].as_vec().unwrap().iter().map(|line| line.as_str().unwrap());
    let step = atlantis["workflows"]["infra"]["plan"]["steps"][2]["run"].as_str().unwrap();
    // Each with whether it plans the base too. Atlantis finds the plan that the script before it has left.
    let scripts = [
        (github["jobs"]["plan"]["steps"][2]["run"].as_str().unwrap().to_owned(), true),
        (lines.collect::<Vec<&str>>().join("\n"), false),
        (format!("cd envs/app\n{step}"), false),
    ];
    project.write("../bin/.keep", "");
    project.link("../bin/regrade", REGRADE);
    project.link("../bin/terraform1.15.5", tool("bin/terraform"));
    let home = project.outside("").display().to_string();
    let variables = format!(
        "PATH={home}/bin:$PATH RUNNER_TEMP={home} MODULE=envs/app DEFAULT_BRANCH=main CI_COMMIT_SHA={commit} \
         HEAD_BRANCH_NAME=regrade/aws-6 HEAD_COMMIT={commit} REPO_REL_DIR=envs/app WORKSPACE=default PLANFILE=regrade.tfplan \
         ATLANTIS_TERRAFORM_VERSION=1.15.5 REGRADE_SECRET_OF_INFRA=secret REGRADE_TOKEN=secret REGRADE_URL={}",
        service.url
    );
    for (index, (script, has_base)) in scripts.into_iter().enumerate() {
        let script = format!("export {variables}\n{script}");
        Ran::of(project.command("bash").args(["-eo", "pipefail", "-c", &script])).exits(0);
        assert_eq!(service.requests().len(), index + 1);
        let sent: serde_json::Value = serde_json::from_str(&service.passed(&[&commit]).await.body).unwrap();
        assert_eq!([&sent["module"], &sent["workspace"]], ["envs/app", "default"]);
        assert_eq!(sent["summary"]["has_base"] == true, has_base);
    }
}

#[test]
fn a_plan_of_only_some_resources_is_refused_also_where_it_does_not_say_so() {
    let code = "resource \"terraform_data\" \"a\" {}\nmodule \"app\" {\n  source = \"./app\"\n}\n";
    let project = Project::new(&[("main.tf", code), ("app/main.tf", "resource \"terraform_data\" \"b\" {}\n")]);
    let tofu = |arguments: &str| Ran::of(project.command(tool("bin/tofu")).args(arguments.split_whitespace())).exits(0);
    tofu("init");
    tofu("apply -auto-approve");
    for (flag, code) in [("", 0), ("-target=terraform_data.a", 2), ("-exclude=module.app", 2), ("-refresh-only", 2)] {
        tofu(&format!("plan {flag} -out=../saved"));
        project.write("../plan.json", tofu("show -json ../saved").stdout);
        let ran = project.regrade(&format!("report ../plan.json --dry-run --module . --commit {}", "a".repeat(40)));
        assert_eq!(ran.exits(code).stderr.contains("the plan leaves resources out"), code == 2);
    }
}
