//! Where the centre's law stops being interpretable.

use crate::api::Request;
use crate::kernel::expr::{Symbol, plain};
use crate::kernel::game::GameKey;
use crate::kernel::proof::Certificate;
use crate::kernel::{Play, Result};
use crate::language::Number;
use crate::search::Answer;

/// Where the pivot rate of the centre's law passes 1, for Poisson laws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PivotThreshold {
    /// The longest jump.
    pub k: usize,
    /// The game.
    pub play: Play,
    /// The one solution of `npivot_k = 1` or `mpivot_k = 1`, if that was proved.
    pub value: Option<Number>,
    /// `ncrit_k` or `mcrit_k`, to as many digits.
    pub draws: Number,
    /// The proof that there is no other solution.
    pub certificate: Option<Certificate>,
}

impl Request {
    pub(super) fn pivot_threshold(
        &self,
        (play, k): GameKey,
        digits: usize,
    ) -> Result<Answer<PivotThreshold>> {
        let [rate, threshold] = [Symbol::Pivot, Symbol::Threshold].map(|name| plain(name(play), k));
        let request = self.with_at_least(digits)?;
        let mut draws = request.eval(&[threshold.to_string()])?.only_answer()?;
        let request = request.over("lambda", "0..inf");
        let mut found = request.solutions(&format!("{rate} = 1"), 1)?;
        let value = PivotThreshold {
            k,
            play,
            value: found.value.pop(),
            draws: draws.value.swap_remove(0),
            certificate: found.certificate,
        };
        Ok(Answer::new(value, [found.left, draws.left].concat()))
    }
}
