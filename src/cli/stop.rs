//! Timeouts and Ctrl-C.
//!
//! Either asks the searches to stop. The runner waits [`GRACE`] for them, then reports without them.
//! If the process is still there after [`LAST_GRACE`], or at a second Ctrl-C, it is ended here.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::time::{Duration, Instant};

use crate::interrupt;
use crate::report::{Status, tell};

const GRACE: Duration = Duration::from_secs(2);
const LAST_GRACE: Duration = Duration::from_secs(4);

static REQUESTED_AT: OnceLock<Instant> = OnceLock::new();
static BY_USER: AtomicBool = AtomicBool::new(false);
static IS_WRITING: AtomicBool = AtomicBool::new(false);

/// Starts the clock, and listens for Ctrl-C.
pub fn watch(timeout: Option<Duration>) -> io::Result<()> {
    let (sender, presses) = mpsc::channel();
    let pressed = sender.clone();
    // Without a handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || pressed.send(()).unwrap_or_default());
    let watcher = std::thread::Builder::new().spawn(move || {
        let _keeps_the_channel_open = sender;
        BY_USER.store(
            presses
                .recv_timeout(timeout.unwrap_or(Duration::MAX))
                .is_ok(),
            Relaxed,
        );
        REQUESTED_AT.get_or_init(Instant::now);
        interrupt::request();
        while presses.recv_timeout(LAST_GRACE).is_err() && IS_WRITING.load(Relaxed) {}
        tell(format_args!("undecided: {}", reason()));
        std::process::exit(Status::Undecided.exit_code().into());
    });
    watcher.map(drop)
}

/// Whether the searches have had their time to return.
pub fn is_overdue() -> bool {
    REQUESTED_AT.get().is_some_and(|at| at.elapsed() > GRACE)
}

/// Why work was left undone.
pub fn reason() -> &'static str {
    match BY_USER.load(Relaxed) {
        true => "interrupted by Ctrl-C",
        false => "the time ran out; raise --timeout",
    }
}

/// Runs `write`, which a slow reader may hold up for any time: only Ctrl-C cuts it short.
pub fn patiently<T>(write: impl FnOnce() -> T) -> T {
    IS_WRITING.store(true, Relaxed);
    let result = write();
    IS_WRITING.store(false, Relaxed);
    result
}
