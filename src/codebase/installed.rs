//! A root's code together with that of its remote modules, each in a folder of its own as if it were local.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Codebase, Folder, Module, Outline, join};

/// Where `init` puts remote modules, from the root.
pub const MODULES_FOLDER: &str = ".terraform/modules";
/// Remote modules may call one another in a circle. Further calls stay remote.
const MAX_PACKAGES: usize = 300;

pub struct Installed {
    pub code: Codebase,
    /// By its folder in `code`, where each call's package is unpacked. A folder is named after its call, so that it is
    /// the same for each release.
    pub packages: BTreeMap<String, PathBuf>,
}

/// The folder of the installed package that a file or a folder lies in.
pub fn package_of(path: &str) -> Option<&str> {
    let (_, rest) = path.split_once(MODULES_FOLDER)?;
    let inside = rest.strip_prefix('/')?.split_once('/').map_or(0, |(_, inside)| inside.len() + 1);
    Some(&path[..path.len() - inside])
}

impl Module<'_> {
    /// Whether it is the code of a remote module.
    pub fn is_installed(self) -> bool {
        package_of(self.dir).is_some()
    }
}

impl Installed {
    /// A module that cannot be read in full stays remote.
    pub fn of(root: Module) -> Self {
        let (mut code, mut packages) = (root.codebase.clone(), BTreeMap::new());
        let modules = join(root.dir, MODULES_FOLDER);
        let mut pending: VecDeque<(String, Module)> =
            root.tree().into_iter().map(|module| (module.dir.to_owned(), module)).collect();
        while let Some((dir, caller)) = pending.pop_front() {
            let prefix = match dir.strip_prefix(&format!("{modules}/")) {
                _ if dir == root.dir => String::new(),
                inside => format!("{}.", inside.unwrap_or(&dir).replace('/', ".")),
            };
            for site in caller.remote_sites() {
                let Some(remote) = root.codebase.remote(&site.call()) else { continue };
                let Some(tree) = remote.module().map(Module::tree) else { continue };
                let folder = format!("{modules}/{prefix}{}", site.name);
                let is_read = tree.iter().all(|module| module.is_fully_read() && !module.is_0_11());
                let has_room = packages.len() < MAX_PACKAGES && prefix.len() + site.name.len() < 250;
                if !is_read || !has_room || packages.contains_key(&folder) {
                    continue;
                }
                for module in tree {
                    code.install(&folder, module);
                    pending.push_back((inside(&folder, module.dir), module));
                }
                code.add_call(&dir, site.name, inside(&folder, &remote.dir));
                packages.insert(folder, remote.package.clone());
            }
        }
        if !packages.is_empty() {
            Arc::make_mut(&mut code.folders).sort_keys();
            (code.answers, code.groups) = Default::default();
        }
        Self { code, packages }
    }
}

fn inside(folder: &str, path: &str) -> String {
    if path == "." { folder.to_owned() } else { format!("{folder}/{path}") }
}

impl Codebase {
    /// Adds one module of a package that lies in `folder`.
    fn install(&mut self, folder: &str, module: Module) {
        let placed = |paths: &[String]| paths.iter().map(|path| inside(folder, path)).collect();
        let Outline { files, json, names, calls, .. } = module.outline;
        for (path, document) in module.outline.code_files().filter_map(|path| module.codebase.document(path)) {
            Arc::make_mut(&mut self.documents).insert(inside(folder, path).into(), document.clone());
        }
        let outline = Outline { files: placed(files), json: placed(json), names: names.clone(), ..Outline::default() };
        let (dir, entry) =
            (inside(folder, module.dir), Folder { outline: Arc::new(outline), contents: Arc::default() });
        Arc::make_mut(&mut self.folders).insert(dir.as_str().into(), entry);
        for (name, callee) in calls {
            self.add_call(&dir, name, inside(folder, callee));
        }
    }

    fn add_call(&mut self, caller: &str, name: &str, callee: String) {
        let callers = Arc::make_mut(&mut self.callers).entry(callee.as_str().into()).or_default();
        callers.entry(caller.to_owned()).or_default().push(name.to_owned());
        if let Some(folder) = Arc::make_mut(&mut self.folders).get_mut(caller) {
            Arc::make_mut(&mut folder.outline).calls.insert(name.to_owned(), callee);
        }
    }
}
