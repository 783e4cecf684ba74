//! A private registry's token serves the owners that it was given for.

use super::identity::Moves;
use super::story::*;
use crate::support::*;

on_every_forge!(another_repository_gets_nothing_that_a_token_has_fetched);

async fn another_repository_gets_nothing_that_a_token_has_fetched(forge: &impl Moves) {
    let (publisher, provider, module) =
        (Publisher::start(), format!("{PRIVATE_HOST}/acme/random"), format!("{PRIVATE_HOST}/acme/pet/random"));
    for version in ["3.1.0", "3.9.0"] {
        publisher.random_provider(&provider, version);
    }
    publisher.module(&module, "1.0.0", &[("main.tf", "")]);
    let grant = format!("[[registry]]\nhost = {PRIVATE_HOST:?}\nowners = [\"acme/**/infra\"]\n");
    let mut story = Story::new(forge, &format!("[proof]\nlevel = \"validate\"\n{grant}")).await;
    story.operator.configure_terraform(&format!(
        "provider_installation {{\nfilesystem_mirror {{\npath = {:?}\n}}\ndirect {{\ninclude = [\"{PRIVATE_HOST}/*/*\"]\n}}\n}}\n\
         {}credentials {PRIVATE_HOST:?} {{\ntoken = {REGISTRY_TOKEN:?}\n}}\n",
        tool("mirror"),
        publisher.hosts()
    ));
    let granted = || Project::new(&[("main.tf", &(requiring(&provider, "3.1.0") + &calling(&module)))]);
    story.create("infra", granted()).await;
    story.start().await;
    assert_eq!(story.database.count("proofs WHERE passed AND valid_before").await, 1, "{}", story.service().log());

    // The lists, the packages and the module are now in the caches.
    let with_token = || publisher.requests("/private/").into_iter().filter(|has_token| *has_token).count();
    let before = with_token();
    let lock = format!("provider \"{provider}\" {{\nversion = \"3.1.0\"\n}}\n");
    let other = Project::new(&[
        ("provider/main.tf", &(helm("~> 2.17") + &calling("./inner"))),
        ("provider/inner/main.tf", &requiring(&provider, "3.1.0")),
        ("provider/.terraform.lock.hcl", &lock),
        ("module/main.tf", &(helm("~> 2.17") + &calling(&module))),
    ]);
    let other = story.create("infra-other", other).await;
    story.start().await;
    let pull = other.only_pull().await;
    assert!(pull.is_draft);
    assert_has(&pull.body, "wants a token");
    assert_eq!(story.database.count("proofs WHERE passed").await, 1, "{}", pull.body);
    assert_eq!(with_token(), before);

    // Nor does one that takes the name.
    forge.rename("infra", "infra-old").await;
    let namesake = story.create("infra", granted()).await;
    story.start().await;
    assert!(namesake.pulls().await.is_empty());
    assert_eq!(with_token(), before);
    assert!(!format!("{}{}", story.database.dump().await, story.service().log()).contains(REGISTRY_TOKEN));
    story.end().await;
}

#[test]
fn a_token_with_no_owners_serves_nobody_and_owners_must_name_their_forge() {
    let (publisher, provider) = (Publisher::start(), format!("{PRIVATE_HOST}/acme/widget"));
    for version in ["1.0.0", "2.0.0"] {
        publisher.dummy_provider(&provider, version, &[&platform()]);
    }
    let project = Project::new(&[("main.tf", &requiring(&provider, "1.0.0"))]);
    project.commit();
    let serve = |registry: &str| {
        configure(&project, &format!("[proof]\nlevel = \"none\"\n{registry}"));
        project.regrade("serve --config ../config.toml --repo . --once")
    };
    let credentials = format!("credentials {PRIVATE_HOST:?} {{\n  token = {REGISTRY_TOKEN:?}\n}}\n");
    project.configure_terraform(&(publisher.hosts() + &credentials));
    assert_has(&serve("").stderr, "serves no repository");
    assert!(!publisher.requests("/private/").contains(&true));

    project.configure_terraform(&publisher.hosts());
    let table = |owner: &str| format!("[[registry]]\nhost = {PRIVATE_HOST:?}\nowners = [{owner:?}]\n");
    assert_has(&serve(&table("acme")).exits(2).stderr, "must start with the name of a forge");
    assert_has(&serve(&table("command-line")).exits(2).stderr, "has no `token`");
    serve(&format!("{}token = {REGISTRY_TOKEN:?}", table("command-line"))).exits(0);
    assert_eq!(project.git("branch --list regrade/*"), "regrade/widget-2");
}
