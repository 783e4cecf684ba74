//! Records webhook deliveries and queues their work. Those that arrive together share a transaction.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use sqlx::types::Json;
use tokio::sync::{mpsc, oneshot};

use super::repositories::{Source, upsert_all};
use super::{Job, Store};
use crate::forge::{Comment, Delivery, Event};

const BATCH: usize = 500;
/// Lets the next batch gather, so that a flood costs Postgres at most a hundred commits a second.
const PAUSE: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub struct DeliveryWriter(mpsc::Sender<Waiting>);

struct Waiting {
    forge: String,
    delivery: Delivery,
    answer: oneshot::Sender<Result<bool>>,
}

impl DeliveryWriter {
    pub fn start(store: Store) -> Self {
        let (sender, mut arrivals) = mpsc::channel(BATCH);
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while arrivals.recv_many(&mut batch, BATCH).await > 0 {
                store.answer(std::mem::take(&mut batch)).await;
                tokio::time::sleep(PAUSE).await;
            }
        });
        Self(sender)
    }

    /// Returns once the delivery and its job are committed; false for one that was seen before.
    pub async fn accept(&self, forge: &str, delivery: Delivery) -> Result<bool> {
        let (answer, answered) = oneshot::channel();
        self.0.send(Waiting { forge: forge.to_owned(), delivery, answer }).await?;
        answered.await?
    }
}

impl Store {
    async fn answer(&self, batch: Vec<Waiting>) {
        let answers: Vec<Result<bool>> = match self.accept_all(&batch).await {
            Ok(are_new) => are_new.into_iter().map(Ok).collect(),
            Err(error) if batch.len() == 1 => vec![Err(error)],
            // Postgres may have refused just one of them.
            Err(_) if self.ping().await.is_ok() => {
                let mut answers = Vec::new();
                for one in batch.chunks(1) {
                    answers.push(self.accept_all(one).await.map(|are_new| are_new[0]));
                }
                answers
            }
            Err(error) => batch.iter().map(|_| Err(anyhow::anyhow!("{error:#}"))).collect(),
        };
        for (waiting, answer) in batch.into_iter().zip(answers) {
            _ = waiting.answer.send(answer);
        }
    }

    async fn accept_all(&self, batch: &[Waiting]) -> Result<Vec<bool>> {
        let mut transaction = self.pool.begin().await?;
        let (forges, ids): (Vec<&str>, Vec<&str>) =
            batch.iter().map(|one| (one.forge.as_str(), one.delivery.id.as_str())).unzip();
        let record = "INSERT INTO deliveries (forge, id) SELECT * FROM unnest($1::text[], $2::text[])
                      ON CONFLICT DO NOTHING RETURNING forge, id";
        let mut unseen: HashSet<(String, String)> =
            sqlx::query_as(record).bind(forges).bind(ids).fetch_all(&mut *transaction).await?.into_iter().collect();
        let are_new: Vec<bool> =
            batch.iter().map(|one| unseen.remove(&(one.forge.clone(), one.delivery.id.clone()))).collect();
        let new = || batch.iter().zip(&are_new).filter(|(_, is_new)| **is_new).map(|(one, _)| one);
        let named = new().filter_map(|one| Some((one.forge.as_str(), one.delivery.event.repository()?)));
        let stored = upsert_all(&mut transaction, Source::Webhook, named).await?;
        let mut jobs = Vec::new();
        for Waiting { forge, delivery, .. } in new() {
            let Some(repository) = delivery.event.repository() else {
                jobs.push(Job::Discover { forge: forge.clone() });
                continue;
            };
            let repository_id = stored[&(forge.clone(), repository.id.clone())];
            let acknowledge =
                |comment: &Comment| Job::Acknowledge { repository_id, comment: comment.clone(), is_doubtful: false };
            match &delivery.event {
                Event::Changed(_) | Event::RepositoriesChanged => jobs.push(Job::Scan { repository_id }),
                Event::Proposed(_, number, description) => {
                    jobs.push(Job::Withdraw { repository_id, number: *number });
                    jobs.extend(description.iter().map(acknowledge));
                }
                Event::Ticked(_, number, ticks) => {
                    let sql =
                        "INSERT INTO ticks (repository_id, pull_number, tick) SELECT $1, $2, jsonb_array_elements($3)";
                    bind!(sql, repository_id, number, Json(ticks)).execute(&mut *transaction).await?;
                    jobs.push(Job::UpdateVerdicts { repository_id });
                }
                Event::Commented(_, comment) => jobs.push(acknowledge(comment)),
            }
        }
        self.add_all(&mut transaction, jobs).await?;
        transaction.commit().await?;
        Ok(are_new)
    }
}
