//! Writes the `import` blocks that give new resources what exists already. They work only in a root module, so a
//! module that is called hands the ids up through outputs.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use crate::codebase::{
    Codebase, Constraint, File, Module, Value, file_name, join, parse_version, possible_values, relocate,
};
use crate::finding::{Builtin, Finding, Outcome, Place, code, folder};
use crate::hcl::{Block, Document, ExprKind, quoted};
use crate::rewrite::edit::{Changes, settings};
use crate::rewrite::references::MAX_DEPTH;
use crate::rewrite::template::{Declined, Instances};

const FILE: &str = "imports.tf";
const SWITCH: &str = "import_existing";

/// The first releases of Terraform and of OpenTofu that can do something.
#[derive(Clone, Copy)]
pub struct Needs([u64; 2]);

/// A block that takes over what exists: an `import`, or a `moved` or `removed` that only needs a newer Terraform.
pub struct Adoption {
    pub dir: String,
    place: Place,
    needs: Needs,
    import: Option<Import>,
}

#[derive(Clone)]
struct Import {
    /// From the module that it has reached so far.
    address: String,
    /// An expression for the ids, by instance key.
    ids: String,
    is_repeated: bool,
    /// `[]` or `{}`.
    none: &'static str,
}

impl Adoption {
    pub const IMPORT_NEEDS: Needs = Needs([7, 10]);
    pub const MOVE_NEEDS: Needs = Needs([8, 10]);
    /// For a `moved` block that reaches into a remote module.
    pub const REMOTE_MOVE_NEEDS: Needs = Needs([3, 3]);
    pub const IMPORT_RISK: &str = "A plan should only import it. A new workspace has nothing to import: set `import_existing = false` there. Delete what is in `imports.tf` once every workspace is applied.";

    pub fn import(module: Module, place: Place, address: String, instances: &Instances, id: &str) -> Self {
        let none = if matches!(instances, Instances::ForEach(_)) { "{}" } else { "[]" };
        let import =
            Import { address, ids: instances.collected(id), is_repeated: !matches!(instances, Instances::One), none };
        Self { dir: module.dir.to_owned(), place, needs: Self::IMPORT_NEEDS, import: Some(import) }
    }

    /// For a block that works in any module.
    pub fn in_place(module: Module, place: Place, needs: Needs) -> Self {
        Self { dir: module.dir.to_owned(), place, needs, import: None }
    }
}

impl Needs {
    fn of(self, module: Module) -> Version {
        Version::new(1, self.0[usize::from(module.uses_opentofu())], 0)
    }
}

pub fn holds_imports(path: &str) -> bool {
    file_name(path).replace(|c: char| c.is_ascii_digit(), "") == FILE
}

/// Fails where something that runs the module is held below the release.
pub fn ensure_terraform(module: Module, needs: Needs) -> Result<(), Declined> {
    let subject = format!("{} {} {}", needs.0[0], needs.0[1], module.callers_key());
    (*module.codebase.remember("ceiling", subject, || find_old_terraform(module, needs))).clone()
}

fn find_old_terraform(module: Module, needs: Needs) -> Result<(), Declined> {
    for relative in module.sharing_state() {
        let needed = needs.of(relative);
        let constraints = relative.requirements().terraform.iter();
        let constraints =
            constraints.filter(|(_, allowed)| allowed.range().is_below(&needed)).map(|(place, _)| place.file.clone());
        let is_old = |wanted: &str| parse_version(wanted).is_ok_and(|(version, parts)| parts > 1 && version < needed);
        let pin = relative.outline.pins.first().filter(|pin| is_old(&pin.wanted)).map(|pin| pin.path.clone());
        if let Some(path) = constraints.chain(pin).next() {
            return Err(format!("that takes Terraform {needed} or later, which {} rules out", code(path)));
        }
    }
    Ok(())
}

/// `scope` holds the modules that may be edited. The adoptions' places count in `earlier`.
pub fn adopt<'a>(
    codebase: &'a Codebase,
    scope: &BTreeSet<&str>,
    rule: &'a str,
    adoptions: &[Adoption],
    earlier: &Codebase,
) -> Vec<Changes<'a>> {
    let (changes, blocks, added, raised) = Default::default();
    let mut writer = Writer { scope, rule, changes, blocks, added, raised };
    let mut findings: Vec<(Module, Finding)> = Vec::new();
    for adoption in adoptions {
        let Some(module) = codebase.module(&adoption.dir) else { continue };
        writer.raise_required_version(module, adoption.needs);
        let Some(import) = &adoption.import else { continue };
        for (message, remedy) in BTreeSet::from_iter(writer.pass_to_root(module, import, 0)) {
            let finding = adoption.place.clone().finding(Builtin::BreaksCallers.id(), Outcome::Review, message);
            findings.push((module, finding.with_remedy(remedy)));
        }
    }
    relocate(findings.iter_mut().map(|(_, finding)| finding), earlier, codebase);
    for (module, finding) in findings {
        writer.changes_of(module).findings.push(finding);
    }
    for (dir, blocks) in std::mem::take(&mut writer.blocks) {
        if let Some(module) = codebase.module(dir) {
            writer.write(module, &blocks);
        }
    }
    // Every module takes part, so that a file which others link to is not edited for one of them alone.
    let take = |module: Module<'a>| writer.changes.remove(module.dir).unwrap_or_else(|| Changes::new(module, rule));
    codebase.modules().map(take).collect()
}

struct Writer<'a, 's> {
    scope: &'s BTreeSet<&'s str>,
    rule: &'a str,
    changes: BTreeMap<&'a str, Changes<'a>>,
    blocks: BTreeMap<&'a str, Vec<String>>,
    added: BTreeSet<(&'a str, String)>,
    raised: BTreeSet<&'a str>,
}

impl<'a> Writer<'a, '_> {
    fn changes_of(&mut self, module: Module<'a>) -> &mut Changes<'a> {
        self.changes.entry(module.dir).or_insert_with(|| Changes::new(module, self.rule))
    }

    fn add(&mut self, module: Module<'a>, block: String) {
        if self.added.insert((module.dir, block.clone())) {
            self.blocks.entry(module.dir).or_default().push(block);
        }
    }

    /// Returns a message and a remedy for each way up that does not reach a root.
    fn pass_to_root(&mut self, module: Module<'a>, import: &Import, depth: usize) -> Vec<(String, String)> {
        let calls = module.calls_to_it();
        let is_run = module.is_root() || module.is_unit_source();
        if is_run && calls.is_empty() {
            self.raise_required_version(module, Adoption::IMPORT_NEEDS);
            self.add(module, switch_variable(module));
            self.add(module, import.block());
            self.switch_off_in_tests(module);
            return Vec::new();
        }
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_' && c != '-';
        let words = import.address.split(is_separator).filter(|word| !word.is_empty());
        let output = words.fold("import".to_owned(), |name, word| format!("{name}_{word}"));
        let description =
            quoted(&format!("The ids that the root module imports {} by.", import.address.replace('"', "'")));
        self.add(module, format!("output \"{output}\" {{\ndescription = {description}\nvalue = {}\n}}", import.ids));
        let through = |call: &str, ids: String| Import {
            address: format!("module.{call}.{}", import.address),
            ids,
            ..import.clone()
        };
        let gap = |call: &str, cause: String| {
            let Import { address, is_repeated, .. } = through(call, String::new());
            let key = if is_repeated { "[each.key]" } else { "" };
            let [each, to] = [format!("for_each = module.{call}.{output}"), format!("to = {address}{key}")].map(code);
            let remedy = format!(
                "In each such root module, add an `import` block with {each}, {to} and `id = each.value`. Without it nothing is destroyed, but Terraform tries to create what exists."
            );
            let (address, callee) = (code(&import.address), folder(module.dir));
            (format!("{address} must be imported by the callers of {callee}, {cause}."), remedy)
        };
        let mut gaps: Vec<(String, String)> = Vec::new();
        if !module.has_caller() {
            return vec![gap("NAME", "which are not in sight".to_owned())];
        }
        if is_run {
            gaps.push(gap("NAME", "and by itself where it is run as a root".to_owned()));
        }
        for (caller, file, call) in calls {
            let (name, shown) = (call.labels.concat(), folder(caller.dir));
            if !self.scope.contains(caller.dir) {
                gaps.push(gap(&name, format!("and {shown} is outside the folder that was upgraded")));
            } else if depth < MAX_DEPTH
                && let Some(keys) = call_keys(caller, file, call)
            {
                for call in keys.iter().map(|key| format!("{name}{key}")) {
                    let ids = format!("module.{call}.{output}");
                    let ids = if call == name { ids } else { format!("try({ids}, {})", import.none) };
                    gaps.extend(self.pass_to_root(caller, &through(&call, ids), depth + 1));
                }
            } else {
                gaps.push(gap(&format!("{name}[KEY]"), format!("and {shown} does not show the keys of its call")));
            }
        }
        gaps
    }

    /// A test starts from an empty state, and a mocked provider refuses to import.
    fn switch_off_in_tests(&mut self, module: Module<'a>) {
        for (file, _) in module.tests().filter(|(file, _)| !file.document.text.contains(SWITCH)) {
            let (body, line) = (&file.document.body, format!("{SWITCH} = false"));
            let Some(first) = body.blocks_of("run").next() else { continue };
            let is_run = body.blocks_of("run").any(|run| module.is_run_by(file, run));
            if !is_run || !self.added.insert((module.dir, file.path.to_owned())) {
                continue;
            }
            let changes = self.changes_of(module);
            match body.blocks_of("variables").next() {
                Some(variables) => settings::append(changes, file, variables, &line),
                None => {
                    let block = format!("variables {{\n{line}\n}}\n\n").replace('\n', file.document.newline());
                    changes.edits(file).insert(file.document.with_comments(&first.span).start, &block);
                }
            }
            changes
                .rewrote(file.place(&first.span), format!("A test has nothing to import, so it gets {}.", code(line)));
        }
    }

    fn raise_required_version(&mut self, module: Module<'a>, needs: Needs) {
        if !self.raised.insert(module.dir) {
            return;
        }
        let needed = needs.of(module);
        for (file, settings) in module.blocks("terraform") {
            let Some(expr) = settings.body.value("required_version") else { continue };
            let allowed = expr.as_text().and_then(|written| Constraint::of_terraform(written).ok());
            let Some(allowed) = allowed.filter(|it| it.range().reaches_below(&needed)) else { continue };
            let (raised, changes) = (allowed.moved_to(&needed, Some(&needed)), self.changes_of(module));
            changes.edits(file).replace(expr.span.clone(), quoted(&raised));
            let message = format!("`required_version` becomes {}, which the new blocks need.", code(raised));
            let remedy = "Check that nobody still runs an older Terraform.";
            changes.report(file.place(&expr.span), Outcome::Review, message, Some(remedy));
        }
    }

    fn write(&mut self, module: Module<'a>, blocks: &[String]) {
        let mut names =
            (1..).map(|count: usize| if count == 1 { FILE.to_owned() } else { format!("imports{count}.tf") });
        let is_usable = |name: &String| {
            module.outline.files.contains(&join(module.dir, name)) || !module.outline.names.contains(name)
        };
        let path = join(module.dir, &names.find(is_usable).unwrap_or_default());
        let existing = module.codebase.file(&path).map(|file| file.document);
        let newline =
            existing.or(module.files().next().map(|file| file.document)).map_or("\n", |document| document.newline());
        let text = existing.map_or("", |document| &document.text);
        let gap = match text.chars().next_back() {
            None => "",
            Some('\n') => "\n",
            Some(_) => "\n\n",
        };
        let blocks: Vec<&str> = blocks.iter().map(String::as_str).filter(|block| !block.is_empty()).collect();
        let added = format!("{gap}{}\n", blocks.join("\n\n")).replace('\n', newline);
        self.changes_of(module).edited.entry(path).or_default().insert(text.len(), &added);
    }
}

impl Import {
    fn block(&self) -> String {
        let document = Document::parse_expression(&self.ids).ok();
        let for_each = match document.as_ref().and_then(|it| Some((it, &it.expression()?.kind))) {
            // The test is that of the resource's `count`, so it does not fail where the switch is off.
            Some((document, ExprKind::Conditional(parts))) => {
                let [test, ids, none] = parts.each_ref().map(|part| document.source(&part.span));
                format!("var.{SWITCH} && ({test}) ? {ids} : {none}")
            }
            _ => format!("var.{SWITCH} ? {} : {}", self.ids, self.none),
        };
        let key = if self.is_repeated { "[each.key]" } else { "" };
        format!("import {{\nfor_each = {for_each}\n\nto = {}{key}\nid = each.value\n}}", self.address)
    }
}

/// Empty where the module has it already.
fn switch_variable(module: Module) -> String {
    if !module.declared_as("variable", &[SWITCH]).is_empty() {
        return String::new();
    }
    format!(
        "variable \"{SWITCH}\" {{\ndescription = \"Set to false in a new workspace, which has nothing to import.\"\ntype = bool\ndefault = true\n}}"
    )
}

/// Each index that a call's instances may have. A reference to all of them at once would wait for the import itself.
pub fn call_keys(caller: Module, file: File, call: &Block) -> Option<BTreeSet<String>> {
    if let Some(count) = call.body.value("count") {
        let bounds =
            if let ExprKind::Conditional(parts) = &count.kind { parts[1..].iter().collect() } else { vec![count] };
        let values = bounds.into_iter().flat_map(|bound| possible_values(caller, file, bound));
        let numbers: Vec<u64> = values.map(|value| value.constant()?.as_u64()).collect::<Option<_>>()?;
        return Some((0..numbers.into_iter().max()?).map(|index| format!("[{index}]")).collect());
    }
    let Some(collection) = call.body.value("for_each") else { return Some(BTreeSet::from([String::new()])) };
    let maps = possible_values(caller, file, collection).into_iter().map(Value::into_members);
    Some(maps.collect::<Option<Vec<_>>>()?.iter().flatten().map(|(key, _)| format!("[{}]", quoted(key))).collect())
}
