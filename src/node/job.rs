//! A plan on a thread of its own, for `lib/plan-async.js`.
//!
//! It is the planner of `planTurn`, which waits whenever it needs messages of an array. JavaScript calls `advance`
//! and gets a promise of what the plan wants next, then calls it again with those messages. So the event loop
//! turns between any two batches, and no more than a few batches are in memory.
//!
//! The thread is not one of Node's pool, where it would hold up the host's file and DNS work.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use napi::bindgen_prelude::Object;
use napi::{Env, JsDeferred};

use super::array::{Supplier, Wanted};
use super::batch::Batch;
use super::error::{Error, Result, contain};
use super::js::{Js, Realm, Threw};
use super::planning::Planning;
use crate::thread::Plan;
use crate::transcript::Unavailable;

type Resolver = Box<dyn FnOnce(Env) -> napi::Result<Option<Object<'static>>> + Send>;

/// The promise that JavaScript is waiting for: of what the plan wants, or of `null` when it is made.
struct Awaited(JsDeferred<Option<Object<'static>>, Resolver>);

impl Awaited {
    fn resolve(self, wanted: Option<Wanted>) {
        self.0.resolve(Box::new(move |env| wanted.map(|wanted| wanted.to_js(&env)).transpose()));
    }
}

/// One call of `advance`. The first has no batch.
struct Step {
    batch: Option<Batch>,
    awaited: Awaited,
}

/// The JavaScript thread's end. Dropping it stops the plan, as happens when a worker is terminated.
pub struct Job {
    planning: Arc<Planning>,
    stop: Arc<AtomicBool>,
    /// `None` unless the plan has a thread.
    running: Option<Running>,
}

struct Running {
    steps: Sender<Step>,
    result: Receiver<Result<Plan>>,
}

impl Job {
    pub fn new(planning: Planning) -> Self {
        Self { planning: Arc::new(planning), stop: Arc::default(), running: None }
    }

    /// Says whether a thread could be started.
    pub fn start(&mut self) -> bool {
        let (steps, next_steps) = channel();
        let (finished, result) = channel();
        let (planning, stop) = (self.planning.clone(), self.stop.clone());
        let spawned = thread::Builder::new().name("continuity-plan".into()).spawn(move || {
            let Ok(Step { awaited, .. }) = next_steps.recv() else { return };
            let line =
                Line { steps: next_steps, awaited: Cell::new(Some(awaited)), asked: Cell::new(None), stop };
            // Nobody receives it if the job was dropped.
            let _ = finished.send(contain(|| planning.run(&line)));
            line.hang_up();
        });
        self.running = spawned.is_ok().then_some(Running { steps, result });
        self.running.is_some()
    }

    /// Hands the plan the batch that it wanted, and gives a promise of what it wants next.
    pub fn advance<'a>(&self, realm: Realm<'a>, batch: Option<Batch>) -> Result<Js<'a>> {
        let running = self.running.as_ref().ok_or(Error::Panicked)?;
        let (deferred, promise) = realm.env.create_deferred().map_err(Threw::from)?;
        running.steps.send(Step { batch, awaited: Awaited(deferred) }).map_err(|_| Error::Panicked)?;
        Ok(realm.value(promise)?)
    }

    /// The plan that the thread has made. Without a thread, it is made here and now.
    pub fn finish(&self, realm: Realm) -> Result<Plan> {
        match &self.running {
            Some(running) => running.result.try_recv().unwrap_or(Err(Error::Panicked)),
            None => self.planning.run(&realm),
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

/// The planning thread's end. It either holds the promise that JavaScript waits for, or has asked for a batch.
struct Line {
    steps: Receiver<Step>,
    awaited: Cell<Option<Awaited>>,
    asked: Cell<Option<Wanted>>,
    stop: Arc<AtomicBool>,
}

impl Line {
    /// Waits for the batch that was asked for. `None` if none was, or if the job was dropped.
    fn receive(&self) -> Option<Batch> {
        self.asked.take()?;
        let Step { batch, awaited } = self.steps.recv().ok()?;
        self.awaited.set(Some(awaited));
        batch
    }

    /// Tells JavaScript that the plan is made.
    fn hang_up(self) {
        self.receive();
        if let Some(awaited) = self.awaited.take() {
            awaited.resolve(None);
        }
    }
}

impl Supplier for Line {
    fn supply(&self, wanted: Wanted) -> std::result::Result<Batch, Unavailable> {
        if self.asked.get() != Some(wanted) {
            // An announced batch that is not wanted after all is thrown away.
            self.receive();
            self.announce(wanted);
        }
        self.receive().ok_or(Unavailable::Stopped)
    }

    fn announce(&self, wanted: Wanted) {
        if let Some(awaited) = self.awaited.take() {
            awaited.resolve(Some(wanted));
            self.asked.set(Some(wanted));
        }
    }

    fn stop_flag(&self) -> Arc<AtomicBool> {
        self.stop.clone()
    }
}
