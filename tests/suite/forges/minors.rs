//! Several upgrades in one pull request.

use itertools::Itertools;

use super::pauses::steer;
use super::story::*;
use crate::support::*;

on_every_forge!(minors_go_together_and_can_be_steered_one_by_one, a_provider_that_fails_its_proof_is_split_off);

const MINORS: &str = "regrade/minors";

fn requiring_all(providers: &[(&str, &str)]) -> String {
    let entry = |(source, version): &(&str, &str)| {
        let name = source.rsplit('/').next().unwrap();
        format!("    {name} = {{\n      source  = \"{source}\"\n      version = \"{version}\"\n    }}\n")
    };
    format!("terraform {{\n  required_providers {{\n{}  }}\n}}\n", providers.iter().map(entry).join(""))
}

async fn minors_go_together_and_can_be_steered_one_by_one(forge: &impl TestForge) {
    let mut story = Story::new(forge, UNPROVED).await;
    for name in ["hashicorp/local", "hashicorp/null", "hashicorp/tls"] {
        story.operator.use_dummy_mirror(name, &["2.0.0", "2.1.0"]);
    }
    let a = requiring_all(&[("hashicorp/local", "2.0.0"), ("hashicorp/null", "2.0.0")]);
    let b = requiring_all(&[("hashicorp/null", "2.0.0"), ("hashicorp/tls", "2.0.0")]);
    let files = [("a/main.tf", &*a), ("b/main.tf", &b), (".regrade.toml", "combine_minors = false")];
    let repository = story.create("infra", Project::new(&files)).await;
    story.start().await;
    let versions = |root: &str| {
        let code = repository.read(MINORS, &format!("{root}/main.tf"));
        code.split('"').filter(|part| part.starts_with("2.")).join(" ")
    };
    let singles = repository.pulls().await;
    assert_eq!(repository.open_branches().await, ["regrade/local-2", "regrade/null-2", "regrade/tls-2"]);

    // They are closed with a word, but for the one that a person has worked on.
    story.add_commit(&repository, "regrade/tls-2", &[("b/notes.tf", "# A note\n")]).await;
    story.operator.use_dummy_mirror("hashicorp/local", &["2.2.0"]);
    story.operator.use_dummy_mirror("hashicorp/null", &["2.2.0"]);
    repository.clone.write(".regrade.toml", "ceilings.local = \"2.1\"");
    story.push(&repository).await;
    assert_eq!(repository.open_branches().await, ["regrade/tls-2", MINORS]);
    assert_has(&repository.said(singles[0].thread()).await[0], "now goes with others, on the branch `regrade/minors`");
    let minors = repository.newest_pull().await;
    assert_eq!(minors.title, "Upgrade local and null");
    assert_eq!([versions("a"), versions("b")], ["2.1.0 2.2.0", "2.2.0 2.0.0"]);
    let service = story.service();
    assert_eq!(service.api("pulls").await["total"], 2);
    for name in ["local", "null"] {
        for table in ["pulls", "runs"] {
            assert_eq!(
                service.api(&format!("{table}?provider=hashicorp/{name}")).await[table][0]["title"],
                minors.title
            );
        }
        assert_eq!(
            service.api(&format!("rollouts?provider=hashicorp/{name}")).await["rollouts"][0]["status"],
            "opened"
        );
    }

    let reply = story.ask(&repository, minors.thread(), "/regrade ignore major\n/regrade ignore local version").await;
    assert_has(&reply, "This pull request has several upgrades.");
    assert_has(&reply, "ignores `hashicorp/local` 2.x up to 2.1.0");
    assert_eq!(versions("a"), "2.0.0 2.2.0");
    story.ask(&repository, minors.thread(), "/regrade unignore local").await;

    // A pause holds one provider, and not the others.
    steer(&story, "pause?provider=hashicorp/null").await;
    story.ask(&repository, minors.thread(), "/regrade rebase").await;
    assert_eq!(versions("a"), "2.1.0 2.0.0");
    assert_eq!(repository.open_branches().await, ["regrade/tls-2", MINORS]);
    steer(&story, "start?provider=hashicorp/null").await;
    story.database.settle().await;

    let reply = story.ask(&repository, minors.thread(), "/regrade ignore").await;
    assert_has(&reply, "`hashicorp/local` 2.x up to 2.1.0; `hashicorp/null` 2.x up to 2.2.0");
    assert_eq!(repository.open_branches().await, ["regrade/tls-2"]);

    // A named group also takes its majors along.
    story.operator.use_dummy_mirror("hashicorp/null", &["3.0.0"]);
    repository.clone.write(".regrade.toml", "provider_groups.small = [\"local\", \"hashicorp/null\"]");
    story.push(&repository).await;
    assert_eq!(repository.open_branches().await, ["regrade/tls-2", "regrade/providers-small"]);
    story.end().await;
}

async fn a_provider_that_fails_its_proof_is_split_off(forge: &impl TestForge) {
    let mut story = Story::new(forge, "[proof]\nlevel = \"validate\"").await;
    // Each is the small `random` under another name. Its later release refuses a length of 0.
    for (name, version, real) in [
        ("one", "1.0.0", "3.1.0"),
        ("one", "1.1.0", "3.1.0"),
        ("two", "1.0.0", "3.1.0"),
        ("two", "1.1.0", "3.1.0"),
        ("random", "1.0.0", "3.1.0"),
        ("random", "1.1.0", "3.9.0"),
    ] {
        let folder =
            story.operator.outside(&format!("mirror/registry.terraform.io/acme/{name}/{version}/{}", platform()));
        std::fs::create_dir_all(&folder).unwrap();
        let real = tool(&format!("mirror/registry.terraform.io/hashicorp/random/{real}/{}", platform()));
        let mut files = std::fs::read_dir(real).unwrap().flatten();
        let program = files.find(|file| file.file_name().to_string_lossy().starts_with("terraform-provider")).unwrap();
        std::fs::copy(program.path(), folder.join(format!("terraform-provider-{name}"))).unwrap();
    }
    story.operator.use_mirror(&story.operator.outside("mirror"));
    let code = requiring_all(&[("acme/one", "1.0.0"), ("acme/random", "1.0.0")])
        + "resource \"random_string\" \"suffix\" {\n  length = 0\n}\n";
    let other = requiring("acme/two", "1.0.0");
    let repository = story.create("infra", Project::new(&[("app/main.tf", &code), ("other/main.tf", &other)])).await;
    story.start().await;
    let shown = async || repository.pulls().await.into_iter().map(|pull| (pull.branch, pull.title)).collect_vec();
    let expected = [(MINORS, "Upgrade one and two"), ("regrade/random-1", "Upgrade acme/random 1.0.0 → 1.1.0 in app")];
    assert_eq!(shown().await, expected.map(|(branch, title)| (branch.to_owned(), title.to_owned())));
    let pulls = repository.pulls().await;
    assert!(pulls[0].body.starts_with("**Valid.") && pulls[1].body.contains("`validate` fails"), "{pulls:?}");

    let (before, tip) = (shown().await, repository.tip(MINORS));
    repository.clone.write("README.md", "It stays so.");
    story.push(&repository).await;
    assert_eq!((shown().await, repository.tip(MINORS)), (before, tip));
    assert_eq!(story.service().log().matches("apart from the rest").count(), 1);
    story.end().await;
}
