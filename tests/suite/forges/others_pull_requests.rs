//! Pull requests that people and other bots make: repairing, proving and reviewing them.

use super::story::*;
use crate::support::*;

on_every_forge!(a_bare_bump_validates_after_migrate, a_review_is_one_comment_that_follows_the_change);

async fn a_bare_bump_validates_after_migrate(forge: &impl TestForge) {
    let grant = "[[proof.plan]]\nrepositories = [\"*\"]\nenv = { TF_VAR_key = \"a-cloud-credential\" }\n";
    let mut story = Story::new(forge, &format!("{grant}[defaults]\nmajors = false\nminors = false")).await;
    let project = Project::example("helm-2");
    project.lock(".");
    project.write("untouched/main.tf", format!("{}{RELEASE}", helm("3.1.2")));
    project.write("unreadable/main.tf", "resource {{");
    // It is valid on both versions, so only the merge base shows that its default has changed.
    project.write("notes.tf", "data \"helm_template\" \"x\" {\n  name  = \"x\"\n  chart = \"x\"\n}\n\noutput \"notes\" {\n  value = data.helm_template.x.notes\n}\n");
    let repository = story.create("infra", project).await;
    story.start().await;

    // Renovate moves the constraint that excludes the release and the lock file, and nothing else.
    let (bump, clone) = ("renovate/helm-3.x", &repository.clone);
    clone.git("checkout --quiet --detach");
    clone.write("versions.tf", clone.read("versions.tf").replace("~> 2.17", "~> 3.0"));
    clone.terraform("init -upgrade");
    let bumped = repository.push(bump);
    let validate = || Ran::of(clone.command(tool("bin/terraform")).arg("validate")).code;
    assert_eq!(validate(), 1);

    let fork = forge.open_pull_from_fork("infra", bump).await;
    let refusals = story.ask(&repository, fork, "/regrade migrate\n/regrade plan").await;
    assert_eq!((refusals.matches("comes from a fork").count(), repository.tip(bump)), (2, bumped.clone()));
    assert!(!story.service().log().contains("validating"));

    let thread = forge.open_pull("infra", bump).await;
    let proof = story.ask(&repository, thread, "/regrade plan").await;
    for part in ["**Not ready: `validate` fails.**", "| valid | fails `validate` |", "## What the code still needs"] {
        assert_has(&proof, part);
    }
    assert!(!repository.statuses(bump).await[0].is_good);

    let reply = story.ask(&repository, thread, "/regrade migrate").await;
    for part in [
        "Added `",
        "credentials are kept for merged code. **Valid, with the same planned values for 1 of 1 resource.",
        "`helm/set-lists`",
        "render_subchart_notes",
        "| invalid | valid",
    ] {
        assert_has(&reply, part);
    }
    repository.at(bump, "checkout --quiet FETCH_HEAD");
    assert_eq!(clone.git("rev-parse HEAD^"), bumped);
    assert_eq!(clone.git("diff --name-only HEAD^ -- *.tf"), "main.tf\nmodules/app/main.tf");
    clone.terraform("init -lockfile=readonly");
    assert_has(&clone.terraform("version").stdout, "hashicorp/helm v3.1.2");
    assert_eq!(validate(), 0);
    assert!(repository.statuses(bump).await.pop().unwrap().is_good);

    assert_has(&story.ask(&repository, thread, "/regrade migrate").await, "nothing that regrade can rewrite");
    assert_eq!(repository.tip(bump), clone.git("rev-parse HEAD"));
    story.end().await;
}

const CLUSTER: &str = r#"resource "rancher2_cluster_v2" "main" {
  rke_config {
    dynamic "machine_pools" {
      for_each = var.pools
      content {
        name = machine_pools.key
      }
    }
  }
}
"#;

fn pools(names: &str) -> String {
    format!("pools = {{ {} }}\n", names.split(' ').map(|name| format!("{name} = 1")).collect::<Vec<_>>().join(", "))
}

async fn a_review_is_one_comment_that_follows_the_change(forge: &impl TestForge) {
    let mut story = Story::new(forge, &format!("{UNPROVED}[defaults]\ncleanup = false")).await;
    let versions =
        format!("{}variable \"pools\" {{}}\nprovider \"rancher2\" {{}}\n", requiring("rancher/rancher2", "13.1.4"));
    let files =
        [("versions.tf", versions.as_str()), ("main.tf", CLUSTER), ("terraform.tfvars", &pools("control worker"))];
    let repository = story.create("infra", Project::new(&files)).await;
    story.start().await;
    let reviewed = async |commit: String| {
        story.inbound.passed(&[&commit, "_request\""]).await;
        story.database.settle().await;
    };

    // A pull request cannot switch the review on, nor off.
    let commit = repository
        .commit_on("pools", &[("terraform.tfvars", &pools("control gpu worker")), (".regrade.toml", "review = true")]);
    let thread = forge.open_pull("infra", "pools").await;
    reviewed(commit).await;
    assert!(repository.said(thread).await.is_empty());
    repository.clone.write(".regrade.toml", "review = true");
    story.push(&repository).await;

    let review_of = async |files: &[(&str, &str)]| {
        reviewed(repository.commit_on("pools", files)).await;
        let [comment] = <[String; 1]>::try_from(repository.said(thread).await).unwrap();
        comment
    };
    let comment = review_of(&[("README.md", "More pools.")]).await;
    assert_has(
        &comment,
        "`rancher2_cluster_v2.main`: `rke_config.machine_pools` goes from `control, worker` to `control, gpu, worker`.",
    );
    assert!(!comment.contains("deprecated"), "what the base has already is not this change's fault: {comment}");

    let second = CLUSTER.replace("\"main\"", "\"second\"");
    let comment = review_of(&[("terraform.tfvars", &pools("control worker zeta")), ("second.tf", &second)]).await;
    assert_has(&comment, "adds deprecated or outdated syntax.**\n\n- `second.tf:4`");
    assert!(!comment.contains("shifts") && !comment.contains("main.tf"), "{comment}");

    let frozen = "{ for key, value in var.pools : format(\"%03d-%s\", try(index([\"control\", \"worker\", \"gpu\"], key), 999), key) => value }";
    let files = [
        ("terraform.tfvars", &*pools("control gpu worker")),
        ("second.tf", ""),
        ("main.tf", &CLUSTER.replace("var.pools", frozen)),
    ];
    assert_has(&review_of(&files).await, "is gone.");
    story.end().await;
}
