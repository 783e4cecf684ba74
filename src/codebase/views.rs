//! The same code, with files that rules otherwise pass over.

use std::sync::Arc;

use super::{Codebase, file_name, is_override, parent};
use crate::hcl::Document;

impl Codebase {
    /// `None` if none of its modules has a test.
    pub fn with_tests(&self) -> Option<Self> {
        if self.modules().all(|module| module.outline.tests.is_empty()) {
            return None;
        }
        let mut code = Self { sees_tests: true, answers: Arc::default(), ..self.clone() };
        for folder in Arc::make_mut(&mut code.folders).values_mut().filter(|it| !it.outline.tests.is_empty()) {
            folder.contents = Arc::default();
        }
        Some(code)
    }

    pub fn sees_tests(&self) -> bool {
        self.sees_tests
    }

    /// The module of the JSON file at `json` gets the file `path` in its place.
    pub fn replace_json(&mut self, json: &str, path: &str, document: Arc<Document>) {
        self.put(path, Some(document));
        let Some(folder) = Arc::make_mut(&mut self.folders).get_mut(parent(json)) else { return };
        let outline = Arc::make_mut(&mut folder.outline);
        outline.json.retain(|other| other != json);
        outline.unread.remove(json);
        outline.names.insert(file_name(path).to_lowercase());
        outline.files.push(path.to_owned());
        outline.files.sort_by_key(|path| is_override(path));
    }
}
