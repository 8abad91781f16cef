//! Recent results that threads share. Each depends on its key alone, so no result depends on timing.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// So many are kept. Work moves on in order, so the older ones are of no more use.
const KEPT: usize = 4096;

#[derive(Debug)]
pub struct Memo<K, V>(Mutex<BTreeMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Ord, V: Clone> Memo<K, V> {
    /// The result for `key`. No lock is held while it is found.
    pub fn get(&self, key: K, find: impl FnOnce() -> V) -> V {
        let table = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = table().get(&key).cloned();
        known.unwrap_or_else(|| {
            let (found, mut table) = (find(), table());
            if table.len() >= KEPT {
                table.clear();
            }
            table.insert(key, found.clone());
            found
        })
    }
}
