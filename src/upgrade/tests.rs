//! What no command asks for: several targets in one goal.

use super::*;
use crate::cache::Cache;
use crate::proof::Level;
use crate::registry::{Allowed, CliConfig, Registry};
use crate::rewrite::{Catalog, PackFiles};
use crate::runner::{Runner, Settings};

#[tokio::test]
async fn each_target_moves_to_its_own_version_and_nothing_else_moves() -> Result<()> {
    let folder = crate::scratch::folder()?;
    let dir = folder.path();
    let main = |[a, b, c]: [&str; 3]| {
        let versions = format!("    a = \"{a}\"\n    b = \"{b}\"\n    c = \"{c}\"\n");
        format!("terraform {{\n  required_providers {{\n{versions}  }}\n}}\n")
    };
    std::fs::write(dir.join("main.tf"), main(["1.0.0"; 3]))?;
    let packs = PackFiles::new();
    // None of these providers is allowed, so no registry is asked.
    let (allowed, timeout) = (Allowed::only_providers(&["other/*".into()])?, std::time::Duration::from_secs(60));
    let (registry, downloads) =
        (Registry::new(CliConfig::from_environment()?, allowed.clone(), dir, &[])?, <_>::default());
    let settings = Settings { program: None, timeout, parallel: None, allow_unconfined: false, allowed, downloads };
    let (runner, cache) = (Runner::new(settings, registry.clone(), dir)?, Cache(dir.join("cache")));
    let upgrader = Upgrader {
        catalog: Catalog::new(&packs)?.into(),
        registry,
        runner,
        modules: cache.clone(),
        schemas: cache,
        level: Level::None,
        proofs: dir.join("proofs"),
    };
    let to = |dependency, to: &str| Target { dependency, to: VersionChoice::Matching(to.parse().unwrap()) };
    let [a, b] = ["a", "b"].map(|name| Dependency::Provider(name.into()));
    let goal = Goal::upgrade(vec![to(a, "1.1.0"), to(b, "1.2.0")]);

    let upgrade = upgrader.run(&Worktree::exactly(dir)?, &goal, &Options::default()).await?;

    assert_eq!(upgrade.after.text("main.tf"), Some(&*main(["1.1.0", "1.2.0", "1.0.0"])));
    assert_eq!(Vec::from_iter(upgrade.proof_requests()[0].after.values().map(ToString::to_string)), ["1.1.0", "1.2.0"]);
    Ok(())
}
