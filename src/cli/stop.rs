//! Timeouts and Ctrl-C.
//!
//! Either cancels the call, which then returns what it has. If the process is still there after
//! [`LAST_GRACE`] and is not writing, or at a second Ctrl-C, it is ended here.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use crate::api::Status;
use crate::kernel::Cancel;
use crate::report::table::tell;

const LAST_GRACE: Duration = Duration::from_secs(4);

#[derive(Clone, Default)]
pub struct Watch {
    pub cancel: Cancel,
    /// Counts the starts and the ends of writes, so it is odd during one.
    writes: Arc<AtomicU64>,
}

impl Watch {
    /// Starts the clock, and listens for Ctrl-C.
    pub fn start(timeout: Option<Duration>) -> io::Result<Self> {
        let ((sender, presses), watch) = (mpsc::channel(), Self::default());
        let (pressed, Self { cancel, writes }) = (sender.clone(), watch.clone());
        // Without a handler, Ctrl-C still ends the process.
        let _ = ctrlc::set_handler(move || pressed.send(()).unwrap_or_default());
        std::thread::Builder::new().spawn(move || {
            let _keeps_the_channel_open = sender;
            let reason = match presses.recv_timeout(timeout.unwrap_or(Duration::MAX)) {
                Ok(()) => "interrupted by Ctrl-C",
                Err(_) => "the time ran out; raise --timeout",
            };
            cancel.request(reason);
            let mut seen = writes.load(Relaxed);
            while presses.recv_timeout(LAST_GRACE).is_err() {
                let before = std::mem::replace(&mut seen, writes.load(Relaxed));
                if seen == before && seen % 2 == 0 {
                    break;
                }
            }
            tell(format_args!("undecided: {reason}"));
            std::process::exit(Status::Undecided.exit_code().into());
        })?;
        Ok(watch)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.reason().is_some()
    }

    /// Runs `write`, which a slow reader may hold up for any time: only Ctrl-C cuts it short.
    pub fn patiently<T>(&self, write: impl FnOnce() -> T) -> T {
        self.writes.fetch_add(1, Relaxed);
        let result = write();
        self.writes.fetch_add(1, Relaxed);
        result
    }
}
