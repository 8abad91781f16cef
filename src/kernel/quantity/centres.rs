//! The centres that the boxes of one search share, as many have the same sides in the law's parameters.

use std::sync::Arc;

use crate::kernel::Memo;
use crate::kernel::arith::{Enclosure, Fast, Jet};
use crate::kernel::game::GameKey;

/// A game, and the shape and the coefficients of each parameter.
type Key = (GameKey, Vec<u64>);

/// Only the hardware tier uses them, so `verify` does not.
#[derive(Clone, Debug, Default)]
pub struct CentreJets(Arc<Memo<Key, Jet<Fast>>>);

impl CentreJets {
    /// What `find` gives, which must depend only on the game and on these `parameters`.
    pub fn at<T: Enclosure>(
        &self,
        game: GameKey,
        parameters: &[Jet<T>],
        find: impl FnOnce() -> Jet<T>,
    ) -> Jet<T> {
        let mut words = Vec::new();
        for jet in parameters {
            words.push(std::ptr::from_ref(jet.shape()).addr() as u64);
            let coefficients = (0..jet.shape().len()).map(|i| jet.coefficient(i));
            words.extend(coefficients.flat_map(|c| c.convert::<Fast>(53).to_words()));
        }
        let found = (self.0).get((game, words), || find().converted(&|c| c.convert(53)));
        found.converted(&|c| c.convert(53))
    }
}
