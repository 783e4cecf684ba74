//! What the stories need of a forge. Its repositories belong to the organisation `acme`.

use serde::Deserialize;

use super::http;

/// The label that every repository has.
pub const LABEL: &str = "terraform";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Who {
    Owner,
    /// May write, but only through a team or a group.
    Teammate,
    /// May read and comment.
    Stranger,
    /// regrade's own account.
    Bot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thread {
    Issue(i64),
    Pull(i64),
}

/// A pull request or an issue, as its forge has it.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Pull {
    pub number: i64,
    pub branch: String,
    pub title: String,
    pub body: String,
    pub is_draft: bool,
    pub is_open: bool,
    pub labels: Vec<String>,
    pub reviewers: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Comment {
    pub is_bots: bool,
    pub body: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub is_good: bool,
    pub is_pending: bool,
    pub description: String,
}

pub trait TestForge {
    fn url(&self) -> &str;
    /// The keys of its `[[forge]]` table, other than the name, the URL and the repositories.
    fn config(&self) -> String;
    /// Text that must never be stored, logged or published.
    fn secrets(&self) -> Vec<String>;
    /// For a forge whose webhook is set by hand, and not by regrade.
    fn deliver_to(&self, _url: &str) {}
    /// Creates an empty repository, and returns its owner's URL for it.
    async fn create(&self, name: &str) -> String;
    /// Oldest first.
    async fn pulls(&self, name: &str) -> Vec<Pull>;
    async fn issues(&self, name: &str) -> Vec<Pull>;
    async fn open_pull(&self, name: &str, branch: &str) -> Thread;
    /// From a stranger's fork, whose branch is a copy of the one of that name here.
    async fn open_pull_from_fork(&self, name: &str, branch: &str) -> Thread;
    async fn open_issue(&self, name: &str) -> Thread {
        self.open_with(name, Who::Owner, "", "").await
    }
    /// A pull request with that description, or without a branch an issue.
    async fn open_with(&self, name: &str, who: Who, branch: &str, description: &str) -> Thread;
    /// Sets its title, its description and its draft state, as a person does in a browser.
    async fn edit_pull(&self, name: &str, who: Who, pull: &Pull);
    async fn set_open(&self, name: &str, thread: Thread, is_open: bool);
    /// Squashes it, and leaves its branch.
    async fn merge(&self, name: &str, thread: Thread);
    /// Protects `main`, so that a pull request waits for the team's CI.
    async fn require_check(&self, _name: &str) {}
    /// After a push, Gitea refuses to set a merge until it has looked for conflicts.
    async fn until_mergeable(&self, _name: &str, _thread: Thread) {}
    /// The team's CI succeeds, and the forge merges the pull request if it is set to.
    async fn pass_check(&self, name: &str, thread: Thread);
    async fn is_set_to_merge(&self, name: &str, thread: Thread) -> bool;
    async fn comment(&self, name: &str, thread: Thread, who: Who, text: &str) -> i64;
    async fn edit_comment(&self, name: &str, id: i64, text: &str);
    async fn comments(&self, name: &str, thread: Thread) -> Vec<Comment>;
    async fn reactions(&self, name: &str, comment: i64) -> Vec<String>;
    /// regrade's, oldest first.
    async fn statuses(&self, name: &str, commit: &str) -> Vec<Status>;
}

impl Who {
    pub const ALL: [Self; 4] = [Self::Owner, Self::Teammate, Self::Stranger, Self::Bot];

    pub fn login(self) -> &'static str {
        ["owner", "teammate", "stranger", "bot"][self as usize]
    }
}

impl Thread {
    pub fn number(self) -> i64 {
        let (Self::Issue(number) | Self::Pull(number)) = self;
        number
    }
}

impl Pull {
    pub fn thread(&self) -> Thread {
        if self.branch.is_empty() { Thread::Issue(self.number) } else { Thread::Pull(self.number) }
    }
}

/// A webhook as it was sent.
#[derive(Clone)]
pub struct Hook {
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Hook {
    /// 0 if nothing listens.
    pub async fn send(&self, url: &str) -> u16 {
        let request = http().post(url).body(self.body.clone());
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        request.send().await.map_or(0, |response| response.status().as_u16())
    }
}
