//! A round is one scan, one command or one look at new commits, over as many jobs as its proofs take. Each root's result is stored at once, so
//! a job can give way to waiting work, or be killed, and the next goes on from there.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use async_trait::async_trait;

use super::{Site, conclude, scan};
use crate::proof::{Entry, Ledger, Proof};
use crate::store::{Attempt, Job, Store};

/// How long a command waits before the roots that are under way are dropped for it.
const COMMAND_PATIENCE: Duration = Duration::from_secs(10);
/// A job that has waited less may be about to be picked up.
const QUEUE_PATIENCE: Duration = Duration::from_secs(2);
/// How long a job proves before it lets other jobs go first.
const SLICE: Duration = Duration::from_secs(30);
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A round that lay still for longer starts afresh, since its real plans are no longer news.
const MAX_PAUSE: Duration = Duration::from_secs(3600);

tokio::task_local! {
    static ROUND: Rc<Round>;
}

/// Ends a job early, and is no failure: it is queued again.
#[derive(Debug, thiserror::Error)]
#[error("it gave way to other work")]
pub struct GaveWay;

#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    Allowed,
    /// Somebody wants to see it proved again.
    Never,
}

pub struct Round {
    store: Store,
    repository_id: i64,
    name: String,
    is_queued: bool,
    /// When this job's slice is used up. It begins with the first proof.
    slice_end: Cell<Option<Instant>>,
    has_proved: Cell<bool>,
    looked_at: Cell<Instant>,
    progress: RefCell<Option<String>>,
}

/// A round's results, as a proof sees them.
pub struct Results {
    round: Rc<Round>,
    reuse: Reuse,
}

pub async fn scan(site: &Site<'_>, attempt: Attempt) -> Result<Vec<Job>> {
    match Round::new(site, "scan".to_owned(), attempt).run(Box::pin(scan::scan(site))).await {
        Err(error) if error.is::<GaveWay>() => Ok(vec![Job::Scan { repository_id: site.stored.id }]),
        result => result.map(|()| Vec::new()),
    }
}

pub async fn conclude(site: &Site<'_>, attempt: Attempt) -> Result<Vec<Job>> {
    match Round::new(site, "conclude".to_owned(), attempt).run(Box::pin(conclude::conclude(site))).await {
        Err(error) if error.is::<GaveWay>() => Ok(vec![Job::Conclude { repository_id: site.stored.id }]),
        result => result.map(|()| Vec::new()),
    }
}

impl Round {
    pub fn new(site: &Site, name: String, attempt: Attempt) -> Rc<Self> {
        Rc::new(Self {
            store: site.bot.store.clone(),
            repository_id: site.stored.id,
            name,
            is_queued: attempt != Attempt::Unqueued,
            slice_end: Cell::default(),
            has_proved: Cell::default(),
            looked_at: Instant::now().into(),
            progress: RefCell::default(),
        })
    }

    /// Every proof is made within [`Self::run`].
    pub fn current() -> Result<Rc<Self>> {
        Ok(ROUND.try_with(Rc::clone)?)
    }

    /// The round is over unless `work` gives way, or is cut short.
    pub async fn run<T>(self: Rc<Self>, work: impl Future<Output = Result<T>>) -> Result<T> {
        let result = ROUND.scope(self.clone(), work).await;
        match &result {
            Err(error) if error.is::<GaveWay>() => tracing::info!("giving way to waiting work, to go on after it"),
            _ => self.store.end_round(self.repository_id, &self.name).await?,
        }
        result
    }

    /// Such as "validating, with 12 of 500 roots done".
    pub fn progress(&self) -> Option<String> {
        self.progress.borrow().clone()
    }

    pub async fn results(self: Rc<Self>, reuse: Reuse) -> Result<Results> {
        if self.slice_end.get().is_none() {
            // Pushes between the slices may outdate what was proved. Ever longer ones get to the end in spite of that.
            let repeats = self.store.resume_round(self.repository_id, &self.name, MAX_PAUSE).await?;
            self.slice_end.set(Some(Instant::now() + SLICE * (1 + repeats)));
        }
        Ok(Results { round: self, reuse })
    }

    /// Fails with [`GaveWay`] if a command has waited long enough.
    pub async fn mind_commands(&self) -> Result<()> {
        if self.is_queued && self.looked_at.get().elapsed() >= LOOK_EVERY {
            self.looked_at.set(Instant::now());
            if self.store.waiting_behind(self.repository_id).await?.command >= COMMAND_PATIENCE.as_secs_f64() {
                return Err(GaveWay.into());
            }
        }
        Ok(())
    }

    /// Drops `work` for a command, since one root alone may take minutes.
    pub async fn unless_commanded<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let watch = async {
            loop {
                tokio::time::sleep(LOOK_EVERY).await;
                self.mind_commands().await?;
            }
        };
        tokio::select! {
            result = work => result,
            result = watch => result,
        }
    }
}

#[async_trait(?Send)]
impl Ledger for Results {
    async fn recall(&self, key: &str) -> Result<Option<Proof>> {
        let Round { store, repository_id, name, .. } = &*self.round;
        store.recall_proof(*repository_id, name, key, self.reuse == Reuse::Allowed).await
    }

    async fn keep(&self, entry: Entry<'_>) -> Result<()> {
        let Round { store, repository_id, name, has_proved, .. } = &*self.round;
        has_proved.set(true);
        store.keep_proof(*repository_id, name, entry).await
    }

    async fn may_go_on(&self) -> Result<()> {
        let Round { store, repository_id, is_queued, slice_end, has_proved, .. } = &*self.round;
        let has_had_its_turn = has_proved.get() && slice_end.get().is_some_and(|end| end <= Instant::now());
        if *is_queued
            && has_had_its_turn
            && store.waiting_behind(*repository_id).await?.any >= QUEUE_PATIENCE.as_secs_f64()
        {
            return Err(GaveWay.into());
        }
        Ok(())
    }

    fn show_progress(&self, step: &str, done: usize, total: usize) {
        let total = crate::finding::counted(total, "root");
        self.round.progress.replace(Some(format!("{step}, with {done} of {total} done")));
    }
}
