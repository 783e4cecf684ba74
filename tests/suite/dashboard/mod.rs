//! The dashboard: in a browser, through each forge's login, and by its API.

mod api;
mod login;
mod privacy;
mod states;
mod steering;
mod walk;

use serde_json::Value;

use crate::support::*;

/// Somebody at the dashboard, without a browser.
struct Visitor {
    url: String,
    header: (&'static str, String),
}

impl Visitor {
    fn admin(service: &Service) -> Self {
        Self { url: service.url.clone(), header: ("authorization", format!("Bearer {ADMIN_TOKEN}")) }
    }

    fn with_session(service: &Service, session: &str) -> Self {
        Self { url: service.url.clone(), header: ("cookie", format!("regrade_session={session}")) }
    }

    async fn send(&self, request: reqwest::RequestBuilder) -> (u16, String) {
        let response = request.header(self.header.0, &self.header.1).send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }

    async fn get(&self, path: &str) -> (u16, String) {
        self.send(http().get(format!("{}{path}", self.url))).await
    }

    async fn json(&self, path: &str) -> Value {
        let (status, text) = self.get(&format!("/api/v1/{path}")).await;
        assert_eq!(status, 200, "{path}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    /// Some fields of each of a table's rows, joined by spaces.
    async fn rows(&self, path: &str, fields: &str) -> Vec<String> {
        let table = self.json(path).await[path.split('?').next().unwrap()].take();
        let shown = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
        let row = |row: &Value| fields.split(' ').map(|field| shown(&row[field])).collect::<Vec<_>>().join(" ");
        table.as_array().unwrap().iter().map(row).collect()
    }

    /// With the session's token, as regrade's own pages would send it.
    async fn post(&self, path: &str) -> (u16, String) {
        let token = self.json("session").await["csrf_token"].as_str().unwrap_or_default().to_owned();
        self.send(http().post(format!("{}{path}", self.url)).header("x-csrf-token", token)).await
    }

    /// The tables that the OpenAPI description names, each with its parameters.
    async fn tables(&self) -> Vec<(String, Vec<String>)> {
        let description = self.json("openapi.json").await;
        let table = |(path, item): (&String, &Value)| {
            let parameters = item["get"]["parameters"].as_array()?.iter();
            let names = parameters.map(|parameter| parameter["name"].as_str().unwrap().to_owned());
            Some((path[1..].strip_suffix(".csv")?.to_owned(), names.collect()))
        };
        description["paths"].as_object().unwrap().iter().filter_map(table).collect()
    }
}
