//! What release 0.1.0 stored still opens, and what it called ready is proved again.

use serde_json::{Value, json};

use super::WITH_TOKEN;
use crate::support::*;

#[tokio::test]
async fn its_proofs_open_and_count_for_nothing_until_they_are_made_again() {
    let code = requiring("hashicorp/random", "3.1.0") + "resource \"random_pet\" \"a\" {}\n";
    let project = Project::new(&[("good/main.tf", &code), (".regrade.toml", "split = \"directory\"")]);
    project.commit();
    let database = Database::start().await;
    sqlx::migrate!().run_to(7, &database.pool).await.unwrap();
    let rows = include_str!("earlier_release.sql").replace("/srv/infra", project.dir().to_str().unwrap());
    sqlx::raw_sql(sqlx::AssertSqlSafe(rows)).execute(&database.pool).await.unwrap();
    configure(&project, &format!("{WITH_TOKEN}\n[database]\nurl = {:?}\n", database.url));
    let grades = async |service: &Service| -> Vec<Value> {
        let rows = service.api("verdicts").await["verdicts"].take();
        rows.as_array().unwrap().iter().map(|row| row["verdict"].clone()).collect()
    };

    let web = Service::start(&project, "--repo . --only web");
    assert_eq!(grades(&web).await, ["failed", "unproved"]);
    assert_eq!(web.api("totals").await["totals"][0]["ready"], 0);
    let [bad, good] = [web.api("runs/1").await, web.api("runs/2").await].map(|run| run["proofs"][0].clone());
    assert_eq!(json!([bad["verdict"], bad["passed"], bad["errors"][0]["line"]]), json!(["not_proved", false, 11]));
    assert_eq!(
        json!([good["verdict"], good["level"], good["passed"], good["comparison"]["compared"]]),
        json!(["pending", "compare", true, 1])
    );
    assert_has(&web.page("/runs/2").await, "an earlier release of regrade");
    web.stop();

    let scan = || project.regrade("serve --config ../config.toml --repo . --once").exits(0);
    scan();
    let tip = project.git("rev-parse regrade/random-3--good");
    // The same again, where the branch is still what regrade would push.
    database.execute("UPDATE proofs SET asked = NULL").await;
    database.execute("UPDATE repositories SET scan_key = NULL").await;
    assert_has(&scan().stderr, "with the same planned values");
    assert_eq!(project.git("rev-parse regrade/random-3--good"), tip);
    let web = Service::start(&project, "--repo . --only web");
    assert_eq!(grades(&web).await, ["ready"]);
    web.stop();
}
