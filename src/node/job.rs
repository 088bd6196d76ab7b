//! A plan on a thread of its own, for `lib/plan-async.js`.
//!
//! It is the planner of `planTurn`, which waits whenever it needs messages of an array. JavaScript calls `advance`
//! and gets a promise of what the plan wants next, then calls it again with those messages. So the event loop
//! turns between any two batches, and nothing is read that `planTurn` would not read.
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
            let line = Line { steps: next_steps, awaited: Cell::new(Some(awaited)), stop };
            // Nobody receives it if the job was dropped.
            let _ = finished.send(contain(|| planning.run(&line)));
            if let Some(awaited) = line.awaited.take() {
                awaited.resolve(None);
            }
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

/// The planning thread's end.
struct Line {
    steps: Receiver<Step>,
    awaited: Cell<Option<Awaited>>,
    stop: Arc<AtomicBool>,
}

impl Supplier for Line {
    fn supply(&self, wanted: Wanted) -> std::result::Result<Batch, Unavailable> {
        self.awaited.take().ok_or(Unavailable::Stopped)?.resolve(Some(wanted));
        let Step { batch, awaited } = self.steps.recv().map_err(|_| Unavailable::Stopped)?;
        self.awaited.set(Some(awaited));
        batch.ok_or(Unavailable::Stopped)
    }

    fn stop_flag(&self) -> Arc<AtomicBool> {
        self.stop.clone()
    }
}
