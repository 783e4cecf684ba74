//! Whether packs cover every major on a root's way.

use crate::codebase::{Range, Series};
use crate::rewrite::{Pack, Rule};
use crate::upgrade::{ModuleTree, TargetRelease};

pub fn first_uncovered(tree: &ModuleTree, packs: &[&Pack], target: &TargetRelease) -> Option<Series> {
    let (range, version) = (tree.range(), &target.version);
    // A `required_from` makes a pack for its release, but says nothing of the other changes in it.
    let is_whole = |pack: &&&Pack| pack.rules.is_empty() || !pack.rules.iter().all(Rule::is_repeated);
    let covered = || packs.iter().filter(is_whole).map(|pack| &pack.since);
    let lower_bound = || Some(range.low.clone()).filter(|low| *low > Range::ANY.low);
    if range.high.is_some()
        && let Some(oldest) = tree.version_before(None, target.releases).or_else(lower_bound)
    {
        let next = |series: &Series| Some(series.next_towards(version));
        let mut on_the_way = std::iter::successors(next(&Series::of(&oldest)), next).take_while(|it| it.0 <= *version);
        return on_the_way.find(|series| covered().all(|since| *since != series.0));
    }
    // The version in use is unknown.
    Some(Series::of(version))
        .filter(|series| covered().all(|since| *since < series.0) && range.reaches_below(&series.0))
}
