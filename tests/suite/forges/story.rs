//! A service with a forge to work on, and the people who use it.

use crate::support::*;

pub const BRANCH: &str = "regrade/helm-3";
pub const UNPROVED: &str = "[proof]\nlevel = \"none\"\n";

pub struct Story<'a, F> {
    /// First, so that it is dropped before what it uses.
    service: Option<Service>,
    pub forge: &'a F,
    pub database: Database,
    /// Holds the service's configuration and data.
    pub operator: Project,
    /// regrade's requests to the forge pass through this one, and the forge's webhooks through the other.
    pub outbound: Proxy,
    pub inbound: Proxy,
}

/// A repository on the forge, with its owner's clone.
pub struct Repository<'a, F> {
    forge: &'a F,
    pub name: &'static str,
    pub clone: Project,
}

pub fn outdated() -> Project {
    Project::new(&[("versions.tf", &helm("~> 2.17")), ("main.tf", RELEASE)])
}

impl<'a, F: TestForge> Story<'a, F> {
    /// `rest` continues the `[[forge]]` table.
    pub async fn new(forge: &'a F, rest: &str) -> Self {
        let (database, operator) = (Database::start().await, Project::new(&[]));
        let story =
            Self { forge, database, operator, outbound: Proxy::to(forge.url()), inbound: Proxy::to(""), service: None };
        story.configure(&format!("{}{rest}", forge.config()));
        forge.deliver_to(&story.hook_url());
        story
    }

    pub fn configure(&self, forge_and_rest: &str) {
        let pace = if forge_and_rest.contains("write_interval") { "" } else { "write_interval = \"0s\"" };
        let rest = format!(
            "public_url = {:?}\nadmin_token = {{ env = \"REGRADE_ADMIN_TOKEN\" }}\n[database]\nurl = {:?}\n\
             [[forge]]\nname = \"acme\"\nurl = {:?}\nrepositories = [\"ACME*/infra*\"]\n{pace}\n{forge_and_rest}",
            self.inbound.url, self.database.url, self.outbound.url,
        );
        self.inbound.redirect(&format!("http://127.0.0.1:{}", configure(&self.operator, &rest)));
    }

    pub fn hook_url(&self) -> String {
        format!("{}/webhooks/acme", self.inbound.url)
    }

    pub fn service(&self) -> &Service {
        self.service.as_ref().unwrap()
    }

    /// Creates the repository, and pushes the project unless it is empty.
    pub async fn create(&self, name: &'static str, clone: Project) -> Repository<'a, F> {
        let is_empty = clone.snapshot().is_empty();
        clone.commit();
        clone.git(&format!("remote add origin {}", self.forge.create(name).await));
        if !is_empty {
            clone.git("push --quiet origin main");
        }
        Repository { forge: self.forge, name, clone }
    }

    /// Returns once the scan at start-up is over, so that only a webhook can start the next.
    pub async fn start(&mut self) {
        self.service = None;
        let log = self.operator.outside("service.log");
        let listings = || std::fs::read_to_string(&log).unwrap_or_default().matches(" listed ").count();
        let before = listings();
        self.service = Some(Service::start(&self.operator, ""));
        eventually("the first listing", async || (listings() > before).then_some(())).await;
        self.database.settle().await;
    }

    /// Stops the service, and checks that no secret was kept.
    pub async fn end(mut self) {
        let kept = format!("{}{}", self.database.dump().await, self.service().log());
        for secret in
            self.forge.secrets().iter().map(String::as_str).chain([WEBHOOK_SECRET, ADMIN_TOKEN, REPORT_SECRET])
        {
            assert!(!kept.contains(secret), "{secret} was kept");
        }
        self.service.take().unwrap().stop();
    }

    /// Commits and pushes to `main`, and waits until the service has dealt with it.
    pub async fn push(&self, repository: &Repository<'_, F>) {
        repository.push("main");
        self.dealt_with(&repository.tip("main")).await;
    }

    pub async fn dealt_with(&self, commit: &str) {
        self.inbound.passed(&[commit, "refs/heads/main"]).await;
        self.database.settle().await;
    }

    /// Merges the pull request, and brings the clone up to date.
    pub async fn merge(&self, repository: &Repository<'_, F>, thread: Thread) {
        self.forge.merge(repository.name, thread).await;
        repository.clone.git("pull --quiet --ff-only origin main");
        self.dealt_with(&repository.tip("main")).await;
    }

    /// A teammate gives a command. Returns its reply, having checked that there is one reaction and one reply.
    pub async fn ask(&self, repository: &Repository<'_, F>, thread: Thread, text: &str) -> String {
        let id = self.forge.comment(repository.name, thread, Who::Teammate, text).await;
        self.reply_to(repository, thread, id).await
    }

    pub async fn reply_to(&self, repository: &Repository<'_, F>, thread: Thread, id: i64) -> String {
        self.first_reply(repository, thread, id).await;
        self.database.settle().await;
        assert_eq!(self.forge.reactions(repository.name, id).await, ["eyes"]);
        let [reply] = <[String; 1]>::try_from(repository.replies(thread, id).await).unwrap();
        reply
    }

    /// Does not wait for other jobs to end.
    pub async fn first_reply(&self, repository: &Repository<'_, F>, thread: Thread, id: i64) -> String {
        let reply = async || {
            self.database.hurry().await;
            repository.replies(thread, id).await.pop()
        };
        eventually("a reply", reply).await
    }
}

impl<F: TestForge> Repository<'_, F> {
    /// Commits what is in the clone, and forces `branch` to that.
    pub fn push(&self, branch: &str) -> String {
        let commit = self.clone.commit();
        self.clone.git(&format!("push --quiet --force origin HEAD:refs/heads/{branch}"));
        commit
    }

    /// Adds a commit to `branch`, or to a new one from `main`, and leaves the clone on `main`.
    pub fn commit_on(&self, branch: &str, files: &[(&str, &str)]) -> String {
        let start = if self.tip(branch).is_empty() { "main" } else { branch };
        self.clone.git(&format!("fetch --quiet origin {start}"));
        self.clone.git("checkout --quiet --detach FETCH_HEAD");
        files.iter().for_each(|(path, text)| self.clone.write(path, text));
        let commit = self.push(branch);
        self.clone.git("checkout --quiet main");
        commit
    }

    /// Empty if there is no such branch.
    pub fn tip(&self, branch: &str) -> String {
        self.clone.git(&format!("ls-remote origin refs/heads/{branch}")).chars().take(40).collect()
    }

    /// Runs git with `FETCH_HEAD` at the branch.
    pub fn at(&self, branch: &str, command: &str) -> String {
        self.clone.git(&format!("fetch --quiet origin {branch}"));
        self.clone.git(command)
    }

    pub fn read(&self, branch: &str, path: &str) -> String {
        self.at(branch, &format!("show FETCH_HEAD:{path}"))
    }

    pub async fn pulls(&self) -> Vec<Pull> {
        self.forge.pulls(self.name).await
    }

    pub async fn open_branches(&self) -> Vec<String> {
        self.pulls().await.into_iter().filter(|pull| pull.is_open).map(|pull| pull.branch).collect()
    }

    pub async fn only_pull(&self) -> Pull {
        let [pull] = <[Pull; 1]>::try_from(self.pulls().await).unwrap();
        pull
    }

    pub async fn newest_pull(&self) -> Pull {
        self.pulls().await.pop().unwrap()
    }

    /// regrade's comments.
    pub async fn said(&self, thread: Thread) -> Vec<String> {
        let comments = self.forge.comments(self.name, thread).await.into_iter();
        comments.filter(|comment| comment.is_bots).map(|comment| comment.body).collect()
    }

    async fn replies(&self, thread: Thread, id: i64) -> Vec<String> {
        let marker = format!("<!-- regrade: reply to {id} -->\n");
        self.said(thread).await.iter().filter_map(|body| body.strip_prefix(&marker).map(str::to_owned)).collect()
    }

    pub async fn statuses(&self, branch: &str) -> Vec<Status> {
        self.forge.statuses(self.name, &self.tip(branch)).await
    }
}

pub const REPORT_SECRET: &str = "report-secret-for-tests";

impl<F: TestForge> Story<'_, F> {
    /// Reports a plan of the branch's tip, and waits until the service has dealt with it.
    pub async fn report(&self, repository: &Repository<'_, F>, branch: &str, arguments: &str) {
        let arguments = format!("{arguments} --commit {}", repository.tip(branch));
        repository.clone.report(&self.inbound.url, REPORT_SECRET, &arguments).exits(0);
        self.database.settle().await;
    }

    /// Somebody's commit on a pull request's branch, once the service has dealt with it.
    pub async fn add_commit(&self, repository: &Repository<'_, F>, branch: &str, files: &[(&str, &str)]) {
        let commit = repository.commit_on(branch, files);
        self.inbound.passed(&[&commit, "\"action\""]).await;
        self.database.settle().await;
    }
}

impl<F: TestForge> Repository<'_, F> {
    /// The table of the configuration that gives it a secret for reports.
    pub fn reporter(&self) -> String {
        let url = self.clone.git("remote get-url origin");
        let name = url.splitn(4, '/').last().unwrap().trim_end_matches(".git");
        format!("[[proof.report]]\nrepository = {name:?}\nsecret = {REPORT_SECRET:?}\n")
    }
}
