//! Day one in a large organisation, long texts, and settings that cannot be read.

use super::story::*;
use crate::support::*;

on_every_forge!(
    the_limits_hold_across_every_page_of_repositories,
    broken_settings_are_reported_once,
    a_long_and_hostile_text_stays_text
);

async fn the_limits_hold_across_every_page_of_repositories(forge: &impl TestForge) {
    let limits = "[limits]\nopen = 5\nhourly = 4\n[defaults]\nsplit = \"directory\"\nmax_open = 3\n";
    let limits = format!("{limits}labels = [\"{LABEL}\"]\nreviewers = [\"@teammate\"]");
    let mut story = Story::new(forge, &format!("{UNPROVED}{limits}")).await;
    let code = format!("{}{RELEASE}", helm("~> 2.17"));
    let mut repositories = Vec::new();
    for (name, roots) in [("infra-a", "abcd"), ("infra-b", "ab"), ("infra-c", "ab")] {
        let project = Project::new(&[]);
        roots.chars().for_each(|root| project.write(&format!("{root}/main.tf"), &code));
        repositories.push(story.create(name, project).await);
    }
    let open = async || {
        let mut counts = Vec::new();
        for repository in &repositories {
            counts.push(repository.open_branches().await.len());
        }
        (counts.iter().sum::<usize>(), counts)
    };
    story.operator.regrade("serve --once --config ../config.toml").exits(0);
    assert_eq!(open().await.0, 4);
    story.start().await;
    assert_eq!(open().await.0, 4);
    assert_eq!(story.service().api("repositories").await["repositories"].as_array().unwrap().len(), 3);
    assert_has(&story.service().page("/runs").await, "the organisation may get 4 pull requests an hour");

    story.database.execute("UPDATE pulls SET opened_at = opened_at - interval '61 minutes'").await;
    story.start().await;
    assert_eq!(open().await.0, 5);
    assert_has(&story.service().page("/runs").await, "the organisation may have 5 pull requests open");

    story.configure(&format!(
        "{}{UNPROVED}{}",
        forge.config(),
        limits.replace("open = 5", "open = 50").replace("= 4", "= 40")
    ));
    story.start().await;
    assert_eq!(open().await.1, [3, 2, 2]);
    assert_has(&story.service().page("/runs").await, "the repository may have 3 pull requests open");

    // Closing one makes room for the next, and asking goes past the limits.
    let (busy, pulls) = (&repositories[0], repositories[0].pulls().await);
    let oldest = busy.pulls().await.remove(0);
    assert_eq!((oldest.labels, oldest.reviewers), (vec![LABEL.to_owned()], vec!["teammate".to_owned()]));
    forge.set_open("infra-a", pulls[0].thread(), false).await;
    eventually("the fourth root", async || (busy.pulls().await.len() == 4).then_some(())).await;
    story.ask(busy, pulls[0].thread(), "/regrade upgrade").await;
    assert_eq!(open().await.1, [4, 2, 2]);
    story.end().await;
}

async fn broken_settings_are_reported_once(forge: &impl TestForge) {
    let mut story = Story::new(forge, UNPROVED).await;
    let project = outdated();
    project.write(".regrade.toml", "\u{feff}majors = true\r\n\r\n[proof]\r\nlevel = \"plan\"\r\n");
    let repository = story.create("infra", project).await;
    story.start().await;
    let only_issue = async || <[Pull; 1]>::try_from(forge.issues("infra").await).unwrap()[0].clone();
    let issue = only_issue().await;
    assert_eq!(issue.title, "regrade cannot read .regrade.toml");
    assert_has(&issue.body, "line 3: unknown field 'proof'");
    assert_has(&story.service().page("/attention").await, "line 3: unknown field");
    assert_has(&story.ask(&repository, issue.thread(), "/regrade upgrade helm").await, "line 3: unknown field");

    repository.clone.write(".regrade.toml", "cleanup = true\nskip_rules = [\"@everyone\\n/close\"]\n");
    story.push(&repository).await;
    assert_has(&only_issue().await.body, "`line 2: there is no rule or pack called '@everyone /close'");

    forge.set_open("infra", issue.thread(), false).await;
    story.push(&repository).await;
    assert!(!only_issue().await.is_open);
    assert_eq!(repository.clone.git("ls-remote origin regrade/*"), "");

    forge.set_open("infra", issue.thread(), true).await;
    repository.clone.write(".regrade.toml", "cleanup = true\n");
    story.push(&repository).await;
    assert!(!only_issue().await.is_open);
    repository.only_pull().await;
    story.end().await;
}

async fn a_long_and_hostile_text_stays_text(forge: &impl TestForge) {
    let mut story = Story::new(forge, UNPROVED).await;
    let dir = "@teammate closes #1\n/close\n```";
    let name = |number: usize| format!("release_{number}_{}", "x".repeat(200));
    let code = |number: usize| RELEASE.replace("\"web\" {", &format!("\"{}\" {{", name(number)));
    // No rule can place a `vaule`, so each is a task for a person, and those are never left out for their number.
    let releases: String =
        (0..300).map(|number| code(number).replace("value", "vaule")).chain((300..330).map(code)).collect();
    let repository = story
        .create("infra", Project::new(&[(&format!("{dir}/main.tf"), &format!("{}{releases}", helm("~> 2.17")))]))
        .await;
    story.start().await;
    let body = repository.only_pull().await.body;
    assert!(body.starts_with("**Not proved: proof is switched off. 300 places need a person.**"), "{body}");
    assert_has(&body, "- and 5 more");
    let outside_folds = body.split("\n<details>").map(|part| part.rsplit("\n</details>").next().unwrap());
    assert!(outside_folds.map(|part| part.matches('\n').count() + 1).sum::<usize>() <= 26, "{body}");
    assert_has(&body, &format!("[read the rest]({}/runs/1)", story.inbound.url));
    assert_has(&story.service().page("/runs/1").await, &name(299));
    let prose = pulldown_cmark::Parser::new(&body).filter(|event| !matches!(event, pulldown_cmark::Event::Code(_)));
    let prose = format!("{:?}", prose.collect::<Vec<_>>());
    assert!(
        !prose.contains("@teammate") && !prose.contains("CodeBlock") && !body.contains("#1") && !body.contains("\n/"),
        "{body}"
    );
    story.end().await;
}
