//! Work inside someone else's process. It runs on a thread of its own, whose stack is large enough and
//! whose panic ends nothing else, while the caller's thread waits without the GIL.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use kjump::binding::{bug, cannot_start_threads, spawn};
use kjump::{Cancel, Error, Request, Result};
use pyo3::prelude::*;

/// How often the caller's thread looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);
/// How long work may take to wind up after Ctrl-C. Past that it does so in the background.
const GRACE: Duration = Duration::from_secs(1);

/// `error` as a `kjump.Error`.
pub fn raise(py: Python, error: Error) -> PyErr {
    let kind = format!("{:?}", error.kind());
    let span = error.span().map(|span| (&span.text, span.start));
    let parts = (
        error.to_string(),
        kind,
        error.message(),
        error.hints(),
        span,
    );
    let made = py
        .import("kjump._errors")
        .and_then(|module| module.call_method1("Error", parts));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// Waits for `work`, and calls `tick` meanwhile. An exception from that, or from a signal, cancels it.
fn wait<T: Send + 'static>(
    py: Python,
    cancel: &Cancel,
    tick: impl Fn() -> PyResult<()>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::sync_channel(1);
    spawn(move || drop(sender.send(work())))
        .map_err(|error| raise(py, cannot_start_threads(error)))?;
    let receiver = Mutex::new(receiver);
    let receive = |time| {
        let receiver = || receiver.lock().map_err(|_| RecvTimeoutError::Disconnected);
        py.detach(|| receiver()?.recv_timeout(time))
    };
    loop {
        match receive(TICK) {
            Ok(result) => return result.map_err(|error| raise(py, error)),
            Err(RecvTimeoutError::Disconnected) => return Err(raise(py, bug())),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Err(exception) = py.check_signals().and_then(|()| tick()) {
            cancel.request("interrupted by Ctrl-C");
            drop(receive(GRACE));
            return Err(exception);
        }
    }
}

/// Runs work on a finished result.
pub fn run<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    wait(py, &Cancel::default(), || Ok(()), work)
}

/// Runs `work` on a request that can be stopped. `progress` is told how many rows are done, and of how many.
pub fn call<T: Send + 'static>(
    py: Python,
    timeout: Option<Duration>,
    progress: Option<&Bound<PyAny>>,
    work: impl FnOnce(Request) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (cancel, began) = (Cancel::default(), Instant::now());
    let counts = Arc::new([0, 0].map(AtomicU64::new));
    let shared = counts.clone();
    let request = Request::new().cancel(&cancel).progress(move |done, total| {
        shared[0].fetch_max(done, Relaxed);
        shared[1].store(total, Relaxed);
    });
    let show = || {
        let counts = (counts[0].load(Relaxed), counts[1].load(Relaxed));
        progress.map_or(Ok(()), |progress| progress.call1(counts).map(drop))
    };
    let tick = || {
        if timeout.is_some_and(|timeout| began.elapsed() >= timeout) {
            cancel.request("the time ran out; raise the setting `timeout`");
        }
        show()
    };
    let result = wait(py, &cancel, tick, move || work(request))?;
    show().map(|()| result)
}
