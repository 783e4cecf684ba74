//! On whose behalf a repository is read, which decides how its private modules are reached.

use secrecy::SecretString;
use url::Url;

#[derive(Clone)]
pub enum Origin {
    /// With their own git and SSH setup.
    Person,
    Service {
        /// As `forge/owner/name`.
        repository: String,
        forge: Option<ForgeAccess>,
    },
}

#[derive(Clone)]
pub struct ForgeAccess {
    /// What the names of repositories are relative to.
    pub url: Url,
    /// The first part of this repository's name.
    pub owner: String,
    pub login: Option<(String, SecretString)>,
}

impl Origin {
    /// Equal for repositories that may read the same modules.
    pub fn identity(&self) -> String {
        match self {
            Self::Service { repository, forge: Some(forge) } => {
                // Two forges may have one address, and different tokens.
                format!("{} {}{}", repository.split('/').next().unwrap_or_default(), forge.url, forge.owner)
            }
            _ => String::new(),
        }
    }
}

impl ForgeAccess {
    /// `name` is what the forge calls the repository at `url`.
    pub fn new(url: &Url, name: &str, login: Option<(String, SecretString)>) -> Self {
        let (path, mut forge) = (url.path().trim_end_matches(".git"), url.clone());
        let base = path.strip_suffix(name).unwrap_or("/");
        forge.set_path(base);
        Self { url: forge, owner: path[base.len()..].split('/').next().unwrap_or_default().to_owned(), login }
    }
}
