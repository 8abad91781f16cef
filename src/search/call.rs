//! What belongs to one call of the library: its threads, its cancellation, and what it has proved.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use rayon::{ThreadPool, ThreadPoolBuilder};
use rug::float::{FreeCache, free_cache};

use super::answer::Answer;
use super::options::Options;
use crate::kernel::proof::draws::{Phases, ThresholdQuestion};
use crate::kernel::{Cancel, Error, ErrorKind, Result};

/// The stack of every thread that reads or evaluates expressions, which may be deeply nested.
const STACK_BYTES: usize = 16 << 20;

type Thresholds = HashMap<(ThresholdQuestion, Options), Result<Answer<Arc<Phases>>>>;

/// The default works on the caller's threads, and cannot be cancelled.
#[derive(Default)]
pub struct Call {
    pub cancel: Cancel,
    pool: Option<ThreadPool>,
    /// Every row of a table may ask for the same threshold.
    pub(super) thresholds: Mutex<Thresholds>,
    /// Simulations take turns, so that the limit on memory holds for all of them together.
    pub(super) forest: Mutex<()>,
}

impl Call {
    /// With `threads` of its own, or one for each core if that is 0.
    pub fn new(threads: usize, cancel: &Cancel) -> Result<Self> {
        let start = |worker: rayon::ThreadBuilder| {
            let cancel = cancel.clone();
            spawn(move || cancel.govern(|| worker.run())).map(drop)
        };
        // A panic shows as a missing result, and must not end the process.
        let builder = ThreadPoolBuilder::new()
            .num_threads(threads)
            .panic_handler(drop);
        let pool = builder
            .spawn_handler(start)
            .build()
            .map_err(cannot_start_threads)?;
        Ok(Self {
            cancel: cancel.clone(),
            pool: Some(pool),
            ..Self::default()
        })
    }

    /// Runs `work` on the call's threads, and waits for it.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Queues `work` for the call's threads.
    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        match &self.pool {
            Some(pool) => pool.spawn_fifo(work),
            None => work(),
        }
    }

    pub fn threads(&self) -> usize {
        self.pool
            .as_ref()
            .map_or(1, ThreadPool::current_num_threads)
    }
}

/// Starts a thread that is fit for expressions.
pub fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(|| {
            let result = work();
            // MPFR keeps constants for each thread, which would outlast it.
            free_cache(FreeCache::Local);
            result
        })
}

/// The error for a thread that the system refuses.
pub fn cannot_start_threads(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("cannot start a thread: {error}"))
        .hint("try a lower value of the setting `threads`")
}
