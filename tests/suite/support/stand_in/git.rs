//! The stand-ins' repositories, kept by real git.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::{Event, PullChange, Repository, Request, World};

/// The author and committer of what the forge commits by itself.
pub const FORGE_EMAIL: &str = "noreply@forge.invalid";

impl World {
    pub(super) fn create(&mut self, full_name: &str) {
        self.repositories.push(Repository { full_name: full_name.to_owned(), has_issues: true, hooks: Vec::new() });
        self.git(self.repositories.len() - 1, &["init", "--bare", "--initial-branch=main"], "").unwrap();
    }

    fn command(&self, repository: usize) -> Command {
        let mut command = Command::new("git");
        command.env("GIT_DIR", self.folder.path().join(repository.to_string()));
        command.args([
            "-c",
            "user.name=Forge",
            "-c",
            &format!("user.email={FORGE_EMAIL}"),
            "-c",
            "commit.gpgsign=false",
        ]);
        command
    }

    /// `None` if it fails.
    pub(super) fn git(&self, repository: usize, arguments: &[&str], input: &str) -> Option<String> {
        run(self.command(repository).args(arguments), input.as_bytes())
            .map(|output| String::from_utf8(output).unwrap().trim().to_owned())
    }

    pub(super) fn tips(&self, repository: usize) -> BTreeMap<String, String> {
        let listed =
            self.git(repository, &["for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads"], "");
        listed
            .unwrap()
            .lines()
            .map(|line| line.split_once(' ').unwrap())
            .map(|(name, tip)| (name.into(), tip.into()))
            .collect()
    }

    pub(super) fn head(&self, item: usize) -> String {
        let item = &self.items[item];
        self.tips(item.repository).remove(&item.pull.branch).unwrap_or("0".repeat(40))
    }

    /// Notes what `change` does to the branches. A pull request is closed when its branch goes.
    pub(super) fn watching<T>(&mut self, repository: usize, change: impl FnOnce(&Self) -> T) -> T {
        let before = self.tips(repository);
        let result = change(self);
        let after = self.tips(repository);
        for (branch, commit) in after.iter().filter(|(branch, tip)| before.get(*branch) != Some(tip)) {
            self.events.push(Event::Push { repository, branch: branch.clone(), commit: commit.clone() });
        }
        for item in 0..self.items.len() {
            let known = &self.items[item];
            let (old, new) = (before.get(&known.pull.branch), after.get(&known.pull.branch));
            match known.repository == repository && known.pull.is_open && !known.is_from_fork && old != new {
                true if new.is_none() => self.set_open(item, false),
                true => self.events.push(Event::Pull { item, change: PullChange::Pushed }),
                false => {}
            }
        }
        result
    }

    pub(super) fn squash(&mut self, item: usize) {
        let (repository, branch) = (self.items[item].repository, self.items[item].pull.branch.clone());
        self.watching(repository, |world| {
            let git = |arguments: &[&str]| world.git(repository, arguments, "").unwrap();
            let (tree, message) =
                (git(&["merge-tree", "--write-tree", "main", &branch]), git(&["log", "-1", "--format=%B", &branch]));
            git(&["update-ref", "refs/heads/main", &git(&["commit-tree", "-p", "main", "-m", &message, &tree])]);
        });
        self.items[item].is_merged = true;
        self.set_open(item, false);
    }

    pub(super) fn serve_git(&mut self, request: &Request) -> Response {
        let (name, rest) = request.uri.path()[1..].split_once(".git/").unwrap_or_default();
        let Some(repository) = self.repositories.iter().position(|known| known.full_name == name) else {
            return StatusCode::NOT_FOUND.into_response();
        };
        let mut backend = self.command(repository);
        backend.arg("http-backend").env_remove("GIT_DIR").env("GIT_PROJECT_ROOT", self.folder.path()).envs([
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("REMOTE_USER", "someone"),
            ("REQUEST_METHOD", request.method.as_str()),
            ("PATH_INFO", &format!("/{repository}/{rest}")),
            ("QUERY_STRING", request.uri.query().unwrap_or_default()),
            ("CONTENT_LENGTH", &request.body.len().to_string()),
            ("CONTENT_TYPE", request.header("content-type")),
            ("HTTP_CONTENT_ENCODING", request.header("content-encoding")),
        ]);
        let output = self.watching(repository, |_| run(&mut backend, &request.body).unwrap());
        let split = output.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
        let head = String::from_utf8_lossy(&output[..split]).into_owned();
        let field = |name: &str| head.lines().find_map(|line| line.strip_prefix(name));
        let status = field("Status: ").map_or(StatusCode::OK, |status| status[..3].parse().unwrap());
        (status, [("content-type", field("Content-Type: ").unwrap_or("text/plain"))], output[split + 4..].to_vec())
            .into_response()
    }
}

fn run(command: &mut Command, input: &[u8]) -> Option<Vec<u8>> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    output.status.success().then_some(output.stdout)
}
