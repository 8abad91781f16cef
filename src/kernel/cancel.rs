//! The request to stop one call. Searches poll it and return what they have.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// Stops a call from another thread. The call returns what it has certified, and the rest as left.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<OnceLock<(Instant, String)>>);

thread_local! {
    /// That of the call for which this thread works. Formulas poll it without passing it around.
    static CURRENT: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

impl Cancel {
    /// Asks the call to stop. The first `reason` is given for the rows that it does not finish.
    pub fn request(&self, reason: &str) {
        self.0.get_or_init(|| (Instant::now(), reason.into()));
    }

    /// Why the call was asked to stop, if it was.
    pub fn reason(&self) -> Option<&str> {
        self.0.get().map(|(_, reason)| reason.as_str())
    }

    pub(crate) fn since(&self) -> Option<Instant> {
        self.0.get().map(|(at, _)| *at)
    }

    /// The one that this thread obeys.
    pub(crate) fn current() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }

    /// Runs `f` on this thread, as part of the call.
    pub(crate) fn govern<T>(&self, f: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = f();
        CURRENT.set(outer);
        result
    }
}

#[inline]
pub fn requested() -> bool {
    CURRENT.with_borrow(|cancel| cancel.as_ref().is_some_and(|c| c.reason().is_some()))
}
