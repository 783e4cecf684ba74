//! What a path says about a file.

use std::path::Path;

pub const MOCK_SUFFIX: &str = ".tfmock.hcl";

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(dir, _)| dir)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn join(dir: &str, name: &str) -> String {
    if dir == "." { name.to_owned() } else { format!("{dir}/{name}") }
}

pub fn is_json(path: &str) -> bool {
    path.ends_with(".json")
}

/// A file of `terraform test`: runs, or the mocks that they use.
pub fn is_test(path: &str) -> bool {
    [".tftest.hcl", ".tofutest.hcl", MOCK_SUFFIX].iter().any(|suffix| path.ends_with(suffix))
}

pub fn is_override(path: &str) -> bool {
    let stem = Path::new(path.trim_end_matches(".json")).file_stem().and_then(|stem| stem.to_str());
    stem.is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
}

pub fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix))
}

pub fn gives_variables(path: &str) -> bool {
    [".tfvars", ".tfvars.json", "terragrunt.hcl"].iter().any(|suffix| path.ends_with(suffix))
}

/// Where the file comes among those that Terraform loads by itself in `dir`: `terraform.tfvars`, its JSON form, and then
/// `*.auto.tfvars` in either form. `None` for one that must be named.
pub fn load_order(dir: &str, path: &str) -> Option<u8> {
    match file_name(path) {
        _ if parent(path) != dir => None,
        "terraform.tfvars" => Some(0),
        "terraform.tfvars.json" => Some(1),
        name => [".auto.tfvars", ".auto.tfvars.json"].iter().any(|end| name.ends_with(end)).then_some(2),
    }
}

#[cfg(test)]
mod tests {
    use super::load_order;

    #[test]
    fn only_terraforms_own_names_in_the_modules_folder_are_loaded() {
        let order = |name: &str| load_order("app", &format!("app/{name}"));
        let loaded = ["terraform.tfvars", "terraform.tfvars.json", "a.auto.tfvars", "a.auto.tfvars.json"];
        assert_eq!(loaded.map(order), [0, 1, 2, 2].map(Some));
        let named =
            ["terraform.prod.tfvars", "terraform.tfvars.d/a.tfvars", "envs/a.auto.tfvars", "a.auto.tfvars.old.tfvars"];
        assert_eq!(named.map(order), [None; 4]);
    }
}
