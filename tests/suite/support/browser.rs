//! Headless Chromium, through ChromeDriver's WebDriver protocol.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use axum::http::Method;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::{Pid, geteuid};
use serde_json::{Value, json};

use super::{eventually, free_port, http, tool};

pub const ENTER: &str = "\u{e007}";
pub const TAB: &str = "\u{e004}";
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Browser {
    session: String,
    driver: Child,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub async fn start() -> Self {
        let (port, profile) = (free_port(), tempfile::tempdir().unwrap());
        let mut driver = Command::new(tool("bin/chromedriver"));
        driver.arg(format!("--port={port}")).env("TMPDIR", profile.path()).process_group(0);
        let driver = driver.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server";
        let mut arguments: Vec<String> = quiet.split(' ').map(str::to_owned).collect();
        arguments.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1".into());
        arguments.push(format!("--user-data-dir={}", profile.path().join("profile").display()));
        arguments.extend(geteuid().is_root().then(|| "--no-sandbox".into()));
        let mut browser = Self { session: format!("http://127.0.0.1:{port}/session"), driver, _profile: profile };
        eventually("ChromeDriver", async || http().get(format!("http://127.0.0.1:{port}/status")).send().await.ok())
            .await;
        let wanted = json!({
            "goog:chromeOptions": { "binary": tool("bin/chromium"), "args": arguments },
            "goog:loggingPrefs": { "browser": "SEVERE" },
            "timeouts": { "script": 240_000 },
        });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } })).await;
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        let axe = std::fs::read_to_string(tool("axe.min.js")).unwrap();
        browser
            .devtools(
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": format!("window.loadAxe = () => {{ {axe} \n}}") }),
            )
            .await;
        browser.look("light", 1280).await;
        browser
    }

    async fn call(&self, method: Method, path: &str, body: Value) -> Result<Value, Value> {
        let request = http().request(method, format!("{}{path}", self.session));
        let response = if body.is_null() { request } else { request.json(&body) }.send().await.unwrap();
        let (is_done, mut answer) = (response.status().is_success(), response.json::<Value>().await.unwrap());
        if is_done { Ok(answer["value"].take()) } else { Err(answer["value"]["message"].take()) }
    }

    async fn post(&self, path: &str, body: Value) -> Value {
        self.call(Method::POST, path, body).await.unwrap()
    }

    async fn devtools(&self, command: &str, parameters: Value) {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters })).await;
    }

    /// `theme` is `light` or `dark`.
    pub async fn look(&self, theme: &str, width: u32) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": theme }] });
        self.devtools("Emulation.setEmulatedMedia", features).await;
        let screen = json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", screen).await;
    }

    pub async fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url })).await;
    }

    pub async fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] })).await
    }

    pub async fn url(&self) -> String {
        self.evaluate("location.href").await.as_str().unwrap().to_owned()
    }

    /// Waits until the page shows `text`, and returns all that it shows, on one line.
    pub async fn sees(&self, text: &str) -> String {
        let script = json!({ "script": "return document.body.innerText.replace(/\\s+/g, ' ')", "args": [] });
        let (mut shown, mut last) = (String::new(), String::new());
        let look = async || {
            shown = self.call(Method::POST, "/execute/sync", script.clone()).await.ok()?.as_str()?.to_owned();
            if !shown.contains(text) && shown != last {
                eprintln!("waiting for {text:?} in: {shown}");
                last = shown.clone();
            }
            shown.contains(text).then(|| shown.clone())
        };
        eventually(text, look).await
    }

    /// A page that updates itself may replace an element between its finding and its use.
    async fn act_on(&self, xpath: &str, action: &str, body: Value) {
        let attempt = async || {
            let found = self.call(Method::POST, "/element", json!({ "using": "xpath", "value": xpath })).await.ok()?;
            let path = format!("/element/{}/{action}", found[ELEMENT].as_str()?);
            self.call(Method::POST, &path, body.clone()).await.inspect_err(|error| eprintln!("{error}")).ok()
        };
        eventually(xpath, attempt).await;
    }

    /// The first link or button that reads so.
    pub async fn click(&self, text: &str) {
        let xpath = format!("//*[self::a or self::button][starts-with(normalize-space(), '{text}')]");
        self.act_on(&xpath, "click", json!({})).await;
    }

    pub async fn tick(&self, label: &str) {
        self.act_on(&format!("//input[@aria-label='{label}']"), "click", json!({})).await;
    }

    pub async fn fill(&self, name: &str, text: &str) {
        self.act_on(&format!("//*[@name='{name}']"), "value", json!({ "text": text })).await;
    }

    pub async fn press(&self, key: &str) {
        let strokes = ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        self.post("/actions", json!({ "actions": [{ "type": "key", "id": "keyboard", "actions": strokes }] })).await;
    }

    pub async fn cookie(&self, name: &str) -> String {
        let cookie = self.call(Method::GET, &format!("/cookie/{name}"), Value::Null).await.unwrap();
        cookie["value"].as_str().unwrap().to_owned()
    }

    pub async fn forget_cookies(&self) {
        self.devtools("Network.clearBrowserCookies", json!({})).await;
    }

    /// What axe-core finds serious or critical on the page, and whether the page is wider than the screen.
    pub async fn faults(&self) -> Vec<String> {
        let scan = "(async () => {
            if (!window.axe) loadAxe();
            const { violations } = await axe.run({ resultTypes: ['violations'], preload: false });
            const serious = violations.filter((fault) => ['serious', 'critical'].includes(fault.impact));
            const faults = serious.map((fault) => `${fault.id}: ${fault.nodes[0].html} ${fault.nodes[0].failureSummary}`);
            const root = document.documentElement;
            return root.scrollWidth > root.clientWidth ? [...faults, 'it scrolls sideways'] : faults;
        })()";
        serde_json::from_value(self.evaluate(scan).await).unwrap()
    }

    /// Since the last call: failed scripts and loads, and breaches of the content security policy.
    pub async fn errors(&self) -> Vec<String> {
        let entries = self.post("/se/log", json!({ "type": "browser" })).await;
        entries.as_array().unwrap().iter().map(|entry| entry["message"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = killpg(Pid::from_raw(self.driver.id() as i32), Signal::SIGKILL);
        _ = self.driver.wait();
    }
}
