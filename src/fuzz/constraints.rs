//! Three lines: a constraint, the version to move it to, and a floor.

use semver::Version;

use crate::codebase::{Constraint, parse_version};

pub fn seeds() -> Vec<String> {
    let constraints =
        ["~> 2.17", "~>2.1.0", ">= 1.2, < 3", "= 2.0.0-rc1", "> 1, <= 2.5, != 2.1.0", "< 0.12", "v1+b", ""];
    let moves = ["3.1.2\n3.0.0", "0.13.0\n0.12.26", "3.0.0-beta1", "2.18"];
    constraints.iter().flat_map(|constraint| moves.map(|to| format!("{constraint}\n{to}"))).collect()
}

pub fn check(input: &str) {
    let mut lines = input.split('\n');
    let text = lines.next().unwrap_or_default();
    let versions: Vec<Version> = lines.take(2).filter_map(|line| Some(parse_version(line).ok()?.0)).collect();
    let of_terraform = Constraint::of_terraform(text);
    let constraint: Constraint = match text.parse() {
        Ok(constraint) => constraint,
        Err(error) => return assert!(!format!("{error:#}").contains(char::is_control), "the error is not plain text"),
    };
    assert!(text.contains('v') || of_terraform.is_ok(), "it is refused as a `required_version`");

    let normal: Constraint = constraint.normal_form().parse().expect("the normal form does not parse");
    assert_eq!(normal.normal_form(), constraint.normal_form(), "the normal form is not stable");
    assert!(constraint.without(&normal).is_empty() || text.contains("~>"), "the normal form lacks a term");
    let range = constraint.range();
    for version in versions.iter().chain([&range.low]).chain(&range.high) {
        let is_allowed = constraint.allows(version);
        assert!(!version.pre.is_empty() || normal.allows(version) == is_allowed, "the normal form differs\n{version}");
        assert!(!is_allowed || (range.low <= *version && !range.is_below(version)), "allowed out of range\n{version}");
        assert!(!is_allowed || !constraint.bans(version), "both allowed and banned\n{version}");
    }

    // As in an upgrade: forwards, to a release that is not banned, and whose numbers leave room for a ceiling.
    let has_room = |target: &Version| target.major.max(target.minor) < u32::MAX.into();
    let Some(target) = versions.first().filter(|it| range.low <= **it && !constraint.bans(it) && has_room(it)) else {
        return;
    };
    let floor = versions.get(1).filter(|floor| *floor <= target && floor.pre.is_empty() && floor.build.is_empty());
    let written = constraint.moved_to(target, floor);
    let moved: Constraint = written.parse().unwrap_or_else(|_| panic!("the moved one does not parse\n{written}"));
    assert!(moved.allows(target), "the moved one refuses its target\n{written}");
    // `~> 3.1` cannot say "from 3.1.2", so the floor counts to its minor.
    let lowest = floor.map(|floor| Version::new(floor.major, floor.minor, 0));
    assert!(lowest.is_none_or(|it| !moved.range().reaches_below(&it)), "the moved one reaches too low\n{written}");
    assert!(floor.is_some() || moved.moved_to(target, None) == written, "a second move changes it\n{written}");
}
