//! What holds a root to a release of Terraform or OpenTofu: its version files, and each `required_version`.

use anyhow::Result;
use semver::Version;

use super::{RULE, code_for};
use crate::codebase::{Constraint, Module, Product};
use crate::finding::{Builtin, Finding, Outcome, Place, code, folder};
use crate::hcl::{Document, quoted};
use crate::rewrite::language::Facts;
use crate::upgrade::{Draft, Patch};

/// The pin with the lowest ceiling, and what it says.
pub fn limit(root: Module, product: Product) -> Option<(Place, String)> {
    let mut limits = Vec::new();
    if let Some(pin) = root.pin(product) {
        limits.push((pin.constraint().unwrap_or_default(), Place::line(&pin.path, pin.line), pin.wanted.clone()));
    }
    for (place, allowed) in root.tree().into_iter().flat_map(|module| &module.requirements().terraform) {
        limits.push((allowed.clone(), place.clone(), allowed.to_string()));
    }
    limits.retain(|(allowed, ..)| allowed.range().high.is_some());
    limits.into_iter().min_by_key(|(allowed, ..)| allowed.range().high).map(|(_, place, wanted)| (place, wanted))
}

/// A note, with its root, where a pin rules out the newest minor release that regrade knows.
pub fn outdated(root: Module, facts: &Facts) -> Option<(String, Finding)> {
    let product = root.product_or_default();
    let newest = facts.releases.get(&product)?.iter().max()?;
    let (place, wanted) = limit(root, product)?;
    if !root.program_range(product).is_below(&Version::new(newest.major, newest.minor, 0)) {
        return None;
    }
    let message =
        format!("{product} {}.{} is available, and {} rules it out.", newest.major, newest.minor, code(wanted));
    let remedy = format!("Upgrade with {}, and with `--to` for an earlier release.", code_for(product));
    Some((root.dir.to_owned(), place.finding(RULE, Outcome::Note, message).with_remedy(remedy)))
}

/// Returns what keeps the root from moving, for which its edits must be taken back.
pub fn move_all(draft: &mut Draft, root: Module, product: Product, target: &Version) -> Result<Option<Finding>> {
    let moved = |place: Place, old: &str, new: &str| {
        let message = format!("{product} {target} is available: {} becomes {}.", code(old), code(new));
        place.finding(RULE, Outcome::Rewritten, message)
    };
    let held = |place: Place, cause: String, remedy: &str| {
        let message = format!("In {}, {product} cannot move to {target}: {cause}.", folder(root.dir));
        Some(place.manual(Builtin::HeldBack, message, remedy))
    };
    let (mut blocker, mut patch) = (None, Patch::default());
    for pin in root.nearest_pins().filter(|pin| pin.product == product) {
        let place = Place::line(&pin.path, pin.line);
        if pin.constraint().is_some_and(|allowed| !allowed.range().is_below(target)) {
            continue;
        }
        // Another root may have moved it already.
        let edited = root.codebase.file(&pin.path).and_then(|file| pin.moved_to(&file.document.text, target));
        let Some((wanted, text)) = edited else {
            let cause = format!("regrade cannot write another release in place of {} here", code(&pin.wanted));
            blocker = held(place, cause, "Make this a plain file with a version such as `1.5.7`.");
            continue;
        };
        draft.code.set(&pin.path, Document::plain(text));
        draft.report(root.dir, [moved(place, &pin.wanted, &wanted)]);
    }
    for module in draft.code.module(root.dir).into_iter().flat_map(Module::tree) {
        for (file, expr) in module.required_versions() {
            let written = expr.as_text().unwrap_or(file.source(&expr.span));
            let Ok(allowed) = Constraint::of_terraform(written) else { continue };
            if allowed.range().is_below(target) {
                let text = allowed.moved_to(target, None);
                patch.edit(file).replace(expr.span.clone(), quoted(&text));
                patch.report(module.dir, moved(file.place(&expr.span), written, &text));
            }
            if allowed.bans(target) {
                let cause = "a constraint excludes that release".to_owned();
                blocker = held(file.place(&expr.span), cause, "Choose another version, or delete the `!=`.");
            }
        }
        for site in module.remote_sites() {
            let allowed = module.codebase.reached_by([site.call()]).terraform();
            if !allowed.allows(target) {
                let cause = format!("the module {} requires {}", code(site.name), code(allowed));
                blocker = held(site.place(), cause, "Upgrade that module first.");
            }
        }
    }
    for generated in root.generated() {
        let requirements = crate::codebase::Requirements::read(generated.file().as_slice());
        if let Some((_, allowed)) = requirements.terraform.iter().find(|(_, allowed)| !allowed.allows(target)) {
            let cause = format!("this `generate` block requires {}", code(allowed));
            blocker = held(generated.place(), cause, "Widen it to allow both releases, then run regrade again.");
        }
    }
    draft.apply(patch)?;
    Ok(blocker)
}
