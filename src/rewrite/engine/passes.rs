//! Runs operations over one module, in a pass for each [`Phase`].

use std::any::Any;
use std::collections::BTreeSet;

use super::due::{Due, due_in};
use crate::codebase::File;
use crate::finding::{Finding, code};
use crate::hcl::{Block, Item};
use crate::rewrite::edit::markers;
use crate::rewrite::operation::{InRule, Operation, Pass, Phase, Stage, address};
use crate::rewrite::references::{Subject, reads};
use crate::rewrite::rules::Rule;

pub fn shared_pass<'a>(mut pass: Pass<'a>, rules: &[Due<'a>]) -> Pass<'a> {
    let rules = due_in(pass.module, rules);
    pass.is_idle = rules.is_empty();
    // References come first: the text that holds them may then move, and takes their edits along.
    for_each_operation(&mut pass, &rules, |pass, subject, operation| {
        let knew = pass.saw_old_shape;
        if !matches!(operation.properties().phase, Phase::OwnPass { .. }) {
            update_references(pass, subject, operation);
        }
        // Inside `try`, an old name may be read by code that was written for both sides.
        if !operation.properties().changes_shape {
            pass.saw_old_shape = knew;
        }
    });
    for_each_operation(&mut pass, &rules, |pass, subject, operation| match operation.properties().phase {
        Phase::Shared => edit_blocks(pass, subject, operation),
        Phase::OwnPass { .. } => {
            pass.saw_old_shape |= !pass.is_clean_up()
                && pass.blocks(subject).iter().any(|(_, block)| operation.shows_old_code(pass.module, block));
        }
        Phase::Last => {}
    });
    pass
}

pub fn own_pass<'a>(mut pass: Pass<'a>, rule: &'a Rule, operation: &dyn Operation) -> Pass<'a> {
    pass.begin(rule.info());
    let tree = pass.module.tree();
    for subject in &rule.subjects {
        edit_blocks(&mut pass, subject, operation);
        let is_declared = tree.iter().any(|module| !subject.blocks(*module, pass.provider).is_empty());
        if is_declared || reads::is_handed(pass.module, subject) {
            update_references(&mut pass, subject, operation);
        }
    }
    pass
}

/// `last` holds the operations of `rules` that have this phase.
pub fn last_pass<'a>(mut pass: Pass<'a>, rules: &[Due<'a>], last: &[InRule<'a>]) -> Pass<'a> {
    let rules = due_in(pass.module, rules);
    for_each_operation(&mut pass, &rules, |pass, subject, operation| {
        if operation.properties().phase == Phase::Last {
            edit_blocks(pass, subject, operation);
        }
    });
    let mut types = BTreeSet::new();
    for each in last {
        if types.insert((each.operation as &dyn Any).type_id()) {
            each.operation.edit_module(&mut pass, last);
        }
    }
    pass
}

/// On a module call, each operation has a pass of its own.
pub fn call_pass(pass: &mut Pass, call: &Subject, operation: &dyn Operation) {
    if operation.properties().is_about_outputs {
        update_references(pass, call, operation);
    }
    edit_blocks(pass, call, operation);
}

fn for_each_operation<'a>(pass: &mut Pass<'a>, rules: &[Due<'a>], run: fn(&mut Pass<'a>, &Subject, &dyn Operation)) {
    for Due { rule, subjects } in rules {
        pass.begin(rule.info());
        for subject in subjects {
            for operation in &rule.operations {
                run(pass, subject, operation.as_ref());
            }
        }
    }
}

fn update_references(pass: &mut Pass, subject: &Subject, operation: &dyn Operation) {
    operation.report(pass, subject);
    if !matches!(subject, Subject::Provider) {
        operation.update_references(pass, subject);
        if pass.module.codebase.sees_tests() {
            operation.update_mocks(pass, subject);
        }
    }
}

fn edit_blocks(pass: &mut Pass, subject: &Subject, operation: &dyn Operation) {
    for (file, block) in pass.blocks(subject) {
        let reported = pass.changes.findings.len();
        if !pass.is_new_code() {
            report_out_of_sight(pass, file, block, operation);
        }
        operation.edit(pass, subject, file, block);
        if pass.rule.stage == Stage::First && pass.changes.findings[reported..].iter().any(Finding::is_edit) {
            markers::mark(&mut pass.changes, file, block, pass.release.publisher, pass.release.since);
        }
    }
}

/// Blocks that are assigned from an expression may hold what the operation looks for.
fn report_out_of_sight(pass: &mut Pass, file: File, owner: &Block, operation: &dyn Operation) {
    for path in operation.old_paths() {
        for (_, item) in (1..path.len()).flat_map(|length| owner.items_at(&path[..length])) {
            if matches!(item, Item::Attribute(attribute) if !attribute.value.is_empty()) {
                let (name, path) = (code(item.name()), code(path.join(".")));
                let message = format!("{}: {name} comes from an expression, which may set {path}.", address(owner));
                let remedy = "If it does, change it there, as `regrade rules explain` shows.";
                pass.manual(file.place(&item.span()), message, remedy);
            }
        }
    }
}
