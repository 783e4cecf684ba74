//! A pull request's description, with nothing folded: the verdict, what to do, what changed, and then the detail.

use std::collections::BTreeSet;

use super::changes::Changes;
use super::markdown::from_message;
use super::parts::{CHANGES, EDITS, NOTES, STEPS, TASKS, findings_list, list, section};
use super::proof::{first_line, proof_section};
use super::tasks::task_list;
use crate::codebase::{Range, Series};
use crate::finding::{Finding, Outcome, code};
use crate::proof::{Proof, Verdict};
use crate::rewrite::Catalog;
use crate::upgrade::{ReleaseNotes, Upgrade};

pub struct Description<'a> {
    pub upgrade: &'a Upgrade,
    pub catalog: &'a Catalog,
    pub findings: &'a [Finding],
    pub release_notes: &'a ReleaseNotes,
    pub proofs: &'a [Proof],
    pub verdict: &'a Verdict,
    /// What was checked.
    pub basis: &'a str,
}

impl Description<'_> {
    pub fn render(&self) -> String {
        let notes = self.findings.iter().filter(|finding| finding.outcome == Outcome::Note);
        let changes = Changes::of(self.upgrade, self.findings, self.catalog);
        first_line(self.verdict)
            + &section(TASKS, &task_list(self.findings))
            + &section(STEPS, &self.steps())
            + &section(CHANGES, &changes.by_kind(self.release_notes))
            + &section(NOTES, &findings_list(notes))
            + &section(EDITS, &changes.by_place())
            + &proof_section(self.proofs, self.basis)
    }

    fn steps(&self) -> String {
        let mut steps = Vec::new();
        for moved in &self.upgrade.moves {
            let Some((series, url)) = &moved.uncovered else { continue };
            let guide = url.as_ref().map_or("upgrade guide".to_owned(), |url| format!("[upgrade guide]({url})"));
            let provider = from_message(&moved.provider.to_string());
            steps.push(format!("No rules cover {provider} {series}. Read its {guide} before you merge."));
        }
        let (before, after) = self.stages();
        steps.extend(before.iter().chain(&self.upgrade.steps).chain(&after).map(|step| from_message(step)));
        list(steps.iter().enumerate().map(|(index, step)| format!("{}. {step}", index + 1)))
    }

    /// The steps for a module's major that must be applied before the next: the one that it leaves, or comes to.
    fn stages(&self) -> (BTreeSet<String>, BTreeSet<String>) {
        let (mut before, mut after) = (BTreeSet::new(), BTreeSet::new());
        for (call, release) in self.upgrade.moved_calls() {
            let (from, to) = (call.module.version.as_ref().map(Series::of), Series::of(&release));
            let Some(from) = from.filter(|from| *from < to) else { continue };
            let module = code(&call.module.location);
            for pack in self.catalog.crossed_module_packs(&call.site.call().source, &Range::ANY.low, &release) {
                let (Some(why), major) = (&pack.stop, Series::of(&pack.since)) else { continue };
                if major == from {
                    before.insert(format!("Before you merge, make sure that {module} {major} has been applied. {why}"));
                } else if major == to {
                    after.insert(format!(
                        "{module} {major} is a stage. Once this is merged, regrade proposes the next major version, \
                         if your settings and providers allow it. Apply this before you merge that."
                    ));
                }
            }
        }
        (before, after)
    }
}
