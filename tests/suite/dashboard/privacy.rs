//! What one person may read and another may not, on every page, API route and export.

use std::collections::{BTreeSet, VecDeque};

use serde_json::Value;

use super::Visitor;

/// All three have a word that nothing else has.
pub const REPOSITORY: &str = "acme-moonshot/infra-moonshot";
pub const FOLDER: &str = "moonshot-live";
pub const PROVIDER: &str = "acme/moonshot";
const WORD: &str = "moonshot";

/// `stranger` may read the organisation `acme`, and `owner` the private repository too.
pub async fn check(owner: &Visitor, stranger: &Visitor) {
    let id = owner.rows(&format!("repositories?q={WORD}"), "id").await.remove(0);
    let runs = owner.rows(&format!("runs?repository={id}"), "id").await;
    let jobs = owner.rows(&format!("jobs?repository={id}"), "id").await;
    assert!(!runs.is_empty() && !jobs.is_empty());
    let own_paths = runs.iter().map(|run| format!("/runs/{run}")).chain(jobs.iter().map(|job| format!("/jobs/{job}")));
    for path in own_paths.chain([format!("/repositories/{id}")]).flat_map(|path| [format!("/api/v1{path}"), path]) {
        let never_was = format!("{}/999", path.rsplit_once('/').unwrap().0);
        assert!(owner.get(&path).await.1.contains(WORD), "{path}");
        assert_eq!(stranger.get(&path).await, (404, stranger.get(&never_was).await.1), "{path}");
    }
    let start = format!("rollouts/start?provider=hashicorp/random&repository={id}");
    for path in [start.replace("start", "pause"), start, format!("jobs/{}/retry", jobs[0])] {
        assert_eq!(stranger.post(&format!("/api/v1/{path}")).await.0, 404, "{path}");
    }
    tables(owner, stranger, &id, &runs[0]).await;
    pages(owner, stranger).await;
}

/// The stranger gets just what the owner gets of `acme`, so totals leak nothing either.
async fn tables(owner: &Visitor, stranger: &Visitor, id: &str, run: &str) {
    let tables = owner.tables().await;
    assert!(tables.len() >= 20);
    for (table, parameters) in tables {
        let takes = |name: &str| parameters.iter().any(|parameter| parameter == name);
        let all = if table == "changes" { format!("run={run}") } else { String::new() };
        for route in [table.clone(), format!("{table}.csv")].map(|route| format!("/api/v1/{route}?{all}")) {
            let (seen, whole) = (stranger.get(&route).await, owner.get(&route).await);
            assert!(seen.0 == 200 && !seen.1.contains(WORD), "{route}: {seen:?}");
            assert_ne!(seen, whole, "{route} has nothing of the private repository, so this shows nothing");
            if takes("repository") {
                let aimed = stranger.get(&format!("{route}&repository={id}")).await;
                assert_eq!(aimed, stranger.get(&format!("{route}&repository=999")).await, "{route}");
            }
        }
        let seen = stranger.json(&format!("{table}?{all}")).await;
        match table.as_str() {
            "changes" => assert_eq!(seen["total"], 0),
            "rules" => {
                let sum = |rows: &Value| {
                    rows.as_array().unwrap().iter().map(|row| row["findings"].as_i64().unwrap()).sum::<i64>()
                };
                assert_eq!(sum(&seen["rules"]), sum(&owner.json("matches?group=acme").await["matches"]));
            }
            _ => assert_eq!(
                without_rights(seen),
                without_rights(owner.json(&format!("{table}?group=acme")).await),
                "{table}"
            ),
        }
    }
}

fn without_rights(mut answer: Value) -> Value {
    let tables = answer.as_object_mut().unwrap().values_mut().filter_map(Value::as_array_mut);
    for row in tables.flatten().filter_map(Value::as_object_mut) {
        row.retain(|name, _| {
            !["can_write", "writable", "to_open", "most_in_one_organisation"].contains(&name.as_str())
        });
    }
    answer
}

/// Follows the owner's links from page to page, and has the stranger ask for each.
async fn pages(owner: &Visitor, stranger: &Visitor) {
    let mut pending = VecDeque::from(["/", "/causes", "/findings"].map(str::to_owned));
    let (mut kinds, mut telling) = (BTreeSet::new(), 0);
    while let Some(path) = pending.pop_front() {
        let (status, whole) = owner.get(&path).await;
        assert_eq!(status, 200, "{path}");
        telling += usize::from(whole.contains(WORD));
        let (status, seen) = stranger.get(&path).await;
        // A page may repeat what was asked for, as it does for what does not exist.
        let expected = if path.contains(WORD) {
            stranger.get(&path.replace(WORD, "sunshots")).await
        } else {
            (status, seen.clone())
        };
        assert!([200, 404].contains(&status) && !expected.1.contains(WORD), "{path}: {seen}");
        assert_eq!((status, seen.replace(WORD, "sunshots")), expected, "{path}");
        for link in
            whole.replace("&#38;", "&").split("href=\"/").skip(1).map(|rest| rest.split(['"', '#']).next().unwrap())
        {
            let link = format!("/{link}");
            let (route, query) = link.split_once('?').unwrap_or((&link, ""));
            // One of each kind is enough: a page with a first filter, and one rule.
            let route = if route.starts_with("/rules/") && !route.contains("regrade/") { "/rules/" } else { route };
            if !route.starts_with("/api/")
                && kinds.insert((route.to_owned(), query.split('=').next().unwrap().to_owned()))
            {
                pending.push_back(link);
            }
        }
    }
    assert!(telling >= 20, "only {telling} of the owner's pages show the private repository");
}
