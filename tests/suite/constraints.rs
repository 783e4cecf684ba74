//! Version constraints, against the real terraform where it has an opinion.

use proptest::prelude::*;
use regrade::codebase::Constraint;
use semver::Version;

use crate::support::*;

fn constraints() -> impl Strategy<Value = String> {
    let operator = prop::sample::select(vec!["", "= ", "!= ", "> ", ">=", ">= ", ">= ", "< ", "<= ", "~> ", "~>"]);
    let number = prop::collection::vec(0..3_u8, 1..4)
        .prop_map(|parts| parts.iter().map(u8::to_string).collect::<Vec<_>>().join("."));
    prop::collection::vec((operator, number).prop_map(|(operator, number)| format!("{operator}{number}")), 1..4)
        .prop_map(|terms| terms.join(", "))
}

#[test]
fn terraform_selects_the_same_version_and_writes_the_same_normal_form() {
    let mut releases: Vec<Version> = (1..27).map(|n| Version::new(n / 9, n / 3 % 3, n % 3)).collect();
    releases.extend(["3.0.0-rc1".parse().unwrap(), Version::new(3, 0, 0), "4.0.0-beta".parse().unwrap()]);
    let project = Project::new(&[]);
    releases.iter().for_each(|release| project.use_dummy_mirror("acme/widget", &[&release.to_string()]));
    let fixed = [
        "< 3, >=1.1, ~>2",
        "3.0.0-rc1",
        ">= 4.0.0-alpha",
        "~> 1.1.0, ~> 1.1, <= 1.1, >= 1.1, 1.1",
        "~> 2.0-a",
        "2, ~> 2.0-a",
        "~> 1+b, <= 1.0.0",
        "< 1.1.0+b",
        "^1.0",
        "1.x",
        "v1.1.0",
        ">= 1.0 < 2.0",
    ];
    for text in samples(60, constraints()).iter().map(String::as_str).chain(fixed) {
        project.write("main.tf", requiring("acme/widget", text));
        project.write(".terraform.lock.hcl", "");
        let is_installed = Ran::of(project.command(tool("bin/terraform")).arg("init")).code == 0;
        let constraint = text.parse::<Constraint>().ok();
        let ours = constraint
            .and_then(|constraint| Some((releases.iter().rfind(|release| constraint.allows(release))?, constraint)));
        assert_eq!(ours.is_some(), is_installed, "{text}");
        if let Some((version, constraint)) = ours {
            assert_has(
                &project.read(".terraform.lock.hcl"),
                &format!("version     = \"{version}\"\n  constraints = \"{constraint}\""),
            );
        }
    }
}

#[test]
fn a_constraint_keeps_its_style() {
    let cases = [
        ("~> 2.9", "3.1.2", None, "~> 3.1"),
        ("~>2", "3.1.2", None, "~>3"),
        ("~> 2.17.0", "3.1.2", None, "~> 3.1.2"),
        ("2.17.0", "3.1.2", None, "3.1.2"),
        ("= 2.17", "3.1.2", None, "= 3.1.2"),
        (">= 2.9", "3.1.2", None, ">= 2.9"),
        (">= 2.9", "3.1.2", Some("3.0.0"), ">= 3.0"),
        ("> 2.9.1", "3.1.2", Some("3.0.0"), ">= 3.0.0"),
        (">= 2.0, < 3.0, != 2.5.0", "3.1.2", Some("3.0.0"), ">= 3.0, < 4.0, != 2.5.0"),
        ("< 3", "3.1.2", Some("3.0.0"), ">= 3.0.0, < 4"),
        ("< 2.18", "3.1.2", None, "< 3.2"),
        ("<= 2.17.0", "3.1.2", None, "<= 3.1.2"),
        ("~> 3.0", "3.1.2", Some("3.0.0"), "~> 3.0"),
        ("~> 0.72", "0.73.2", Some("0.73.0"), "~> 0.73"),
        (">= 0.70, < 0.73", "0.73.2", Some("0.73.0"), ">= 0.73, < 0.74"),
        ("~> 2.9", "3.0.0-pre2", None, "3.0.0-pre2"),
        ("= 2.9", "3.0.0+b", None, "= 3.0.0+b"),
    ];
    for (old, target, floor, new) in cases {
        let floor: Option<Version> = floor.map(|floor| floor.parse().unwrap());
        assert_eq!(old.parse::<Constraint>().unwrap().moved_to(&target.parse().unwrap(), floor.as_ref()), new);
    }
}

#[test]
fn a_pinned_development_build_lies_in_its_own_range() {
    let version: Version = "0.0.0-dev".parse().unwrap();
    assert_eq!("= 0.0.0-dev, != 1".parse::<Constraint>().unwrap().range().low, version);
}

#[test]
fn a_moved_constraint_allows_the_target_and_nothing_below_the_floor_and_then_stays() {
    let version = || (0..4_u64, 0..4_u64, 0..4_u64).prop_map(|(major, minor, patch)| Version::new(major, minor, patch));
    let outcome = seeded(5_000).run(&(constraints(), version(), 0..4_u64), |(text, target, minor)| {
        let (old, floor) =
            (text.parse::<Constraint>().unwrap(), Version::new(target.major, minor.min(target.minor), 0));
        // Such a stack is held back before its constraints are touched.
        if old.bans(&target) || old.range().low > target {
            return Ok(());
        }
        let moved = old.moved_to(&target, Some(&floor));
        let new: Constraint = moved.parse().unwrap();
        prop_assert!(new.allows(&target) && new.range().low >= floor, "{moved}");
        prop_assert_eq!(new.moved_to(&target, Some(&floor)), moved);
        Ok(())
    });
    outcome.unwrap();
}
