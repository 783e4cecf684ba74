//! Titles, commit messages, and commands after the rewrite, on plain git.

use crate::support::*;

const BRANCH: &str = "regrade/helm-3";

async fn unproved(dir: &str, commands: &str) -> (Project, Database) {
    let code = format!("{}provider \"helm\" {{}}\n{RELEASE}", helm("2.17.0"));
    let project = Project::new(&[(&format!("{dir}/main.tf"), &code), (&format!("{dir}/README.md"), "Old\n")]);
    let database = Database::start().await;
    project.use_dummy_mirror("hashicorp/helm", &["2.17.0", "3.0.0", "3.1.2"]);
    configure(&project, &format!("[database]\nurl = {:?}\n[proof]\nlevel = \"none\"\n{commands}", database.url));
    project.commit();
    (project, database)
}

/// Commits with each subject, and returns the message of regrade's commit.
fn message_after(project: &Project, subjects: &[&str]) -> String {
    project.git("add --all");
    for subject in subjects {
        project.write("../message", subject);
        project.git("commit --quiet --allow-empty --file ../message");
    }
    project.regrade("serve --config ../config.toml --repo . --once").exits(0);
    project.git(&format!("log -1 --format=%B {BRANCH}"))
}

async fn description(database: &Database) -> String {
    let latest = sqlx::query_scalar("SELECT description FROM runs ORDER BY id DESC LIMIT 1");
    latest.fetch_one(&database.pool).await.unwrap()
}

#[tokio::test]
async fn titles_and_commits_follow_the_history_or_a_template() {
    let (project, database) = unproved("environments/production/europe-west/customer-facing/storefront", "").await;
    let title = |subjects: &[&str]| message_after(&project, subjects).lines().next().unwrap().to_owned();
    let (moved, short) = ("hashicorp/helm 2.17.0 → 3.1.2", "…/europe-west/customer-facing/storefront");
    let plain = title(&["vpc: add a subnet", "feat: add a chart", "test: try it"]);
    assert_eq!(plain, format!("Upgrade {moved} in …/production/europe-west/customer-facing/storefront"));
    let subjects = ["fix(app)!: rename it", "Merge branch 'a'", "Upgrade a\n\nRegrade-Seal: 1-2", "Revert \"b\""];
    assert_eq!(title(&subjects), format!("chore(deps): upgrade {moved} in {short}"));
    let subjects = ["build(deps): Bump a", "docs: Say why", "ci: Pin it", "fix: Mend it"];
    assert_eq!(title(&subjects), format!("build(deps): Upgrade {moved} in {short}"));
    let notes = "https://github.com/hashicorp/terraform-provider-helm/releases";
    let links = format!("[3.0.0]({notes}/tag/v3.0.0), [3.1.2]({notes}/tag/v3.1.2), [all releases]({notes}).");
    assert_has(&description(&database).await, &links);

    let template = "commit_message = '''\r\n{title}\r\n\r\n{body}\r\n\r\nRefs: 7'''";
    project.write(".regrade.toml", format!("title = '[OPS] {{summary}}'\r\nsign_off = true\r\n{template}"));
    let message = message_after(&project, &["Choose"]);
    assert!(message.starts_with(&format!("[OPS] Upgrade {moved} in ")), "{message}");
    assert!(message.lines().skip(1).all(|line| line.chars().count() <= 72), "{message}");
    assert_has(&message, "\n\n`set`, `set_list` and");
    let trailers = project.git(&format!("log -1 --format=%(trailers) {BRANCH}"));
    assert!(trailers.starts_with("Refs: 7\nSigned-off-by: regrade <bot@regrade.invalid>\nRegrade-Seal: "), "{message}");
    project.write(".regrade.toml", "title = '{summary}'");
    assert_eq!(title(&["ci: go back"]), plain, "a signed-off commit is still known as regrade's own");

    project.write(".regrade.toml", "\ntitle = 'chore: {subject}'");
    project.commit();
    project.regrade("serve --config ../config.toml --repo . --once");
    assert_eq!(database.count("repositories WHERE settings_error LIKE 'line 2: `title` has `{subject}`%'").await, 1);
}

#[tokio::test]
async fn allowed_commands_run_confined_and_what_they_may_write_is_committed() {
    let secret = tempfile::NamedTempFile::new().unwrap();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let pry = format!(
        "(test -n \"$REGRADE_ADMIN_TOKEN\" || cat {} || : > /dev/tcp/127.0.0.1/{}) || echo Confined > confined.md",
        secret.path().display(),
        listener.local_addr().unwrap().port()
    );
    let works = [("docs", "grep -c 'set = ' main.tf > README.md; touch .cache"), ("pries", &pry)];
    let fails = [
        ("fails", "echo Half > README.md; echo No such table >&2; exit 3", "in `app`, it printed `No such table`"),
        ("strays", "echo >> main.tf", "it changed `app/main.tf`, which it may not write"),
        ("deletes", "rm README.md", "it deleted `app/README.md`"),
        ("links", "ln -s main.tf link.md", "it wrote `app/link.md`, which is or was a link"),
        ("floods", "yes | head -c 5000000 > big.md", "it wrote `app/big.md`, which is larger than 4 MiB"),
        ("garbles", "printf '\\377' > README.md", "it wrote `app/README.md`, which is not UTF-8 text"),
        ("hangs", "sleep 60", "it was stopped after 500ms"),
    ];
    let (mut commands, mut names) = (String::new(), vec!["Unknown"]);
    for (name, script) in works.into_iter().chain(fails.map(|(name, script, _)| (name, script))) {
        let timeout = if name == "hangs" { "500ms" } else { "1m" };
        commands += &format!("[after_rewrite.{name}]\nrun = ['bash', '-c', {script:?}]\n");
        commands += &format!("writes = ['**/*.md']\ntimeout = {timeout:?}\n");
        names.push(name);
    }
    let (project, database) = unproved("app", &commands).await;
    project.write(".regrade.toml", format!("after_rewrite = {names:?}"));
    message_after(&project, &["Choose"]);
    assert_eq!(project.git(&format!("diff --name-only main {BRANCH}")), "app/README.md\napp/confined.md\napp/main.tf");
    assert_eq!(project.git(&format!("show {BRANCH}:app/README.md")), "1");
    let description = description(&database).await;
    for (name, _, cause) in fails {
        assert_has(&description, &format!("The command `{name}` failed after the rewrite: {cause}"));
    }
    for part in ["8 places need a person", "There is no command `Unknown`", "`app/README.md:1` `docs` changed this"] {
        assert_has(&description, part);
    }
}

#[tokio::test]
async fn what_a_command_writes_is_what_is_proved() {
    let project = Project::new(&[("main.tf", &requiring("hashicorp/random", "3.1.0"))]);
    let database = Database::start().await;
    let command = r#"run = ["sh", "-c", "echo 'output \"b\" { value = var.missing }' > extra.tf"]"#;
    let rest = format!("[proof]\nlevel = 'validate'\n[after_rewrite.add]\n{command}\nwrites = ['*.tf']");
    configure(&project, &format!("[database]\nurl = {:?}\n{rest}\n[defaults]\nafter_rewrite = ['add']", database.url));
    project.commit();
    project.regrade("serve --config ../config.toml --repo . --once");
    let description = description(&database).await;
    assert!(description.starts_with("**Not ready: `validate` fails.**"), "{description}");
    assert_has(&description, "extra.tf:1: Reference to undeclared input variable");
    assert_has(&project.git("show regrade/random-3:extra.tf"), "var.missing");
}
