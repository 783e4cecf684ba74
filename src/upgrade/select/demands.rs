//! What a remote module's release asks of the root around it, beyond the provider that is being upgraded.

use semver::Version;

use crate::codebase::{Address, Constraint, Module, Reachable, Series};
use crate::upgrade::Restrictions;

/// From the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    Nothing,
    /// A later release of some provider, within its major.
    Minor,
    /// Another major of some provider, or a later Terraform than a version file selects.
    Major,
    /// An earlier provider, one that people have ruled out, or a Terraform that `required_version` rules out.
    Impossible,
}

/// The providers that are `moving` anyway do not count.
pub fn demand(root: Module, modules: &Reachable, moving: &[&Address], restrictions: &Restrictions) -> Demand {
    if !overlap(&root.required_version(), &modules.terraform()) {
        return Demand::Impossible;
    }
    let mut most = if admits_selected_terraform(root, modules) { Demand::Nothing } else { Demand::Major };
    for provider in modules.providers().into_iter().filter(|provider| !moving.contains(provider)) {
        let needed = modules.constraint(provider);
        most = most.max(match on_provider(root, provider, &needed) {
            Demand::Nothing => Demand::Nothing,
            Demand::Major if restrictions.keeps_majors => Demand::Impossible,
            _ if !restrictions.allows_provider(provider, &needed.range().low) => Demand::Impossible,
            demand => demand,
        });
    }
    most
}

/// The one that a version file selects.
pub fn admits_selected_terraform(root: Module, modules: &Reachable) -> bool {
    let pin = root.product().and_then(|product| root.pin(product)?.constraint());
    pin.is_none_or(|pin| overlap(&pin, &modules.terraform()))
}

pub fn on_provider(root: Module, provider: &Address, needed: &Constraint) -> Demand {
    let (own, lowest) = (root.tree_constraint(provider), needed.range().low);
    // The first release that the root cannot be on.
    let limit: Option<Version> = match root.locked(provider) {
        Some(entry) if needed.allows(&entry.version) => return Demand::Nothing,
        Some(entry) => Some(Version::new(entry.version.major, entry.version.minor, entry.version.patch + 1)),
        None if overlap(&own, needed) => return Demand::Nothing,
        None => own.range().high,
    };
    match limit {
        Some(limit) if limit <= Series::of(&lowest).0 => Demand::Major,
        Some(limit) if limit <= lowest => Demand::Minor,
        _ => Demand::Impossible,
    }
}

fn overlap(a: &Constraint, b: &Constraint) -> bool {
    let both = a.range().intersect(b.range());
    !both.is_below(&both.low)
}
