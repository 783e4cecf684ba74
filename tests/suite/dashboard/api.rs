//! The API against its own description, bad filters, and text that must stay text.

use boon::{Compiler, Schemas};
use serde_json::Value;

use super::Visitor;
use crate::support::*;

const FOLDERS: [&str; 4] = ["=HYPERLINK(\"x\")", "@SUM(1;2)", "<img src=x>,\"é\n'", "100%_\\"];

async fn serving(project: &Project) -> Service {
    FOLDERS.iter().for_each(|dir| project.write(&format!("{dir}/main.tf"), helm("~> 2.17") + RELEASE));
    let commit = project.commit();
    project.git("clone --quiet . ../<b>group/<i>name");
    configure(project, "admin_token = { env = \"REGRADE_ADMIN_TOKEN\" }\n[proof]\nlevel = \"none\"");
    let service = Service::start(project, "--repo ../<b>group/<i>name");
    service.scanned(&commit).await;
    service
}

#[tokio::test]
async fn every_route_answers_as_described_and_refuses_bad_parameters_with_a_message() {
    let project = Project::new(&[]);
    let service = serving(&project).await;
    let admin = Visitor::admin(&service);
    let description = admin.json("openapi.json").await;
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:api", description.clone()).unwrap();
    for (template, item) in description["paths"].as_object().unwrap() {
        let Some(parameters) = item["get"]["parameters"].as_array() else { continue };
        let path = template.replace("{id}", "1").replace("{pack}/{name}", "helm/metadata");
        let path = format!("/api/v1{path}?{}", if path.starts_with("/changes") { "run=1" } else { "" });
        let pointer = template.replace('/', "~1").replace('{', "%7B").replace('}', "%7D");
        let mut check = async |query: String, expected: u16| {
            let (status, text) = admin.get(&format!("{path}&{query}")).await;
            assert_eq!(status, expected, "{path}&{query}: {text}");
            if !template.ends_with(".csv") || status != 200 {
                let kind = if status == 200 { "200" } else { "4XX" };
                let schema = format!("urn:api#/paths/{pointer}/get/responses/{kind}/content/application~1json/schema");
                let index = compiler.compile(&schema, &mut schemas).unwrap();
                let answer: Value = serde_json::from_str(&text).unwrap();
                schemas.validate(&answer, index).unwrap_or_else(|fault| panic!("{path}: {fault:#}"));
            }
        };
        check(String::new(), 200).await;
        for parameter in parameters.iter().filter(|it| it["in"] == "query" && !template.ends_with(".csv")) {
            let (name, schema) = (parameter["name"].as_str().unwrap(), &parameter["schema"]);
            let (good, bad) = match (schema["enum"].as_array(), schema["type"].as_str().unwrap()) {
                (Some(choices), _) => (choices.iter().map(|it| it.as_str().unwrap()).collect(), vec!["x;--"]),
                (None, "string") => (vec!["%27%25%5C%FF?$1"], vec!["%00"]),
                (None, "array") => (vec!["1", "-9223372036854775808"], vec!["one", "9223372036854775808"]),
                _ => (vec!["2"], vec!["0", "99999999999999999999"]),
            };
            for (value, status) in good.iter().map(|it| (it, 200)).chain(bad.iter().map(|it| (it, 400))) {
                check(format!("{name}={value}"), status).await;
            }
        }
        assert_eq!(http().get(format!("{}{path}", service.url)).send().await.unwrap().status(), 401, "{path}");
    }
    for (path, status, message) in [
        ("/repositories?state=nope", 400, "cannot be <code>nope</code>. It is one of: failed, manual"),
        ("/?colour=red", 400, "There is no filter <code>colour</code>"),
        ("/rules?page=-1", 400, "must be a number from 1"),
        ("/api/v1/changes.csv", 400, "`run` is missing"),
        ("/repositories?page=9", 200, "Clear the filters"),
        ("/runs/x", 404, "There is no such run"),
        ("/providers/%00", 404, "There is no such provider"),
        ("/rules/helm/none", 404, "There is no such rule"),
        ("/none", 404, "There is no such page"),
    ] {
        let answer = admin.get(path).await;
        assert!(answer.0 == status && answer.1.contains(message), "{path}: {answer:?}");
    }
    let body = http()
        .post(format!("{}/api/v1/rollouts/start?provider=hashicorp/helm", service.url))
        .body("{\"repository\":[2]}");
    assert_has(&admin.send(body).await.1, "The selection goes in the URL");

    assert_has(
        &admin.post("/api/v1/rollouts/start?provider=hashicorp/helm&repository=").await.1,
        "`repository` is empty",
    );
    let findings = admin.rows("findings?per_page=500", "rule").await.len();
    assert_eq!((findings > 4, &admin.json("findings?per_page=2").await["total"]), (true, &findings.into()));
    assert_eq!(admin.rows("modules?q=%25_", "dir").await, [FOLDERS[3]], "a search has no wildcards");
    let rules = admin.rows("rules?provider=hashicorp/helm&sort=id", "id").await;
    assert!(rules.len() > 4 && rules.iter().all(|id| id.starts_with("helm/")));
    assert_eq!(admin.rows("rules?provider=hashicorp/helm&sort=id&per_page=2&page=2", "id").await, rules[2..4]);
    assert_has(&admin.get("/rules?sort=-id&per_page=2").await.1, "href=\"/rules?sort=-id&#38;per_page=2&#38;page=2\"");
}

#[tokio::test]
async fn names_and_paths_stay_text_in_pages_and_in_spreadsheets() {
    let project = Project::new(&[]);
    let service = serving(&project).await;
    let admin = Visitor::admin(&service);
    let pages = "/ /attention /pulls /providers/hashicorp/helm /rollouts/hashicorp/helm /repositories /repositories/1 /modules \
                 /findings /runs /runs/1 /jobs /jobs/2 /rules/helm/set-lists /repositories?q=%22%3E%3Cimg+src&group=%3Ci%3Ename";
    for path in pages.split(' ') {
        let (status, page) = admin.get(path).await;
        assert!(status == 200 && page.contains("&#60;i&#62;name"), "{path}: {page}");
        assert!(["<img", "<b>group", "<i>name"].iter().all(|markup| !page.contains(markup)), "{path}: {page}");
    }
    let export = http().get(format!("{}/api/v1/modules.csv?per_page=1", service.url)).bearer_auth(ADMIN_TOKEN);
    let export = export.send().await.unwrap().bytes().await.unwrap();
    let mut reader = csv::Reader::from_reader(export.strip_prefix("\u{feff}".as_bytes()).unwrap());
    assert_eq!(
        reader.headers().unwrap(),
        vec![
            "repository_id",
            "repository",
            "dir",
            "state",
            "tool",
            "required_version",
            "providers",
            "calls",
            "remote_modules"
        ]
    );
    let folders: Vec<String> = reader.records().map(|record| record.unwrap()[2].to_owned()).collect();
    assert_eq!(folders, [FOLDERS[3], FOLDERS[2], "'=HYPERLINK(\"x\")", "'@SUM(1;2)"]);
}
