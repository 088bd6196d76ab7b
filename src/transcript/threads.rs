use std::io;
use std::sync::LazyLock;
use std::thread::{self, JoinHandle};

/// Threads that are joined when this is dropped. None may outlive a call: Node can unload the addon afterwards.
#[derive(Default)]
pub struct Threads(Vec<JoinHandle<()>>);

impl Threads {
    /// How many can run at once.
    pub fn cores() -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        *CORES
    }

    pub fn spawn(&mut self, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
        thread::Builder::new().spawn(work).map(|thread| self.0.push(thread))
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}
