//! H in O(k) calls of G, where the chain grows so fast that only a band of the triangle matters.

use super::Game;
use super::triangle::Chain;
use crate::kernel::arith::{Enclosure, Real, Signed};
use crate::kernel::law::{Probability, Sample};

/// For a shorter jump, O(k²) operations are no dearer than the ways to save them.
pub(super) const LEAST_K: usize = 10;
/// The band is this many bits more accurate than x is.
const SPARE_BITS: f64 = 12.0;

impl<T: Real<Base: Enclosure>> Game<T> {
    /// [`Self::apex`] at less cost. It is as good at a point, but may be wider on a box.
    pub fn quick_apex(&self, chain: &Chain<T>) -> Sample<T> {
        (self.banded_apex(chain)).unwrap_or_else(|| self.apex_without_gaps(chain))
    }

    /// The last sample of H = Φ(y_0, ..., y_{k-1}), with one crude enclosure for all but the first
    /// few y_m (Lemmas 2 and 35). `None` where that would cost digits.
    pub(super) fn banded_apex(&self, chain: &Chain<T>) -> Option<Sample<T>> {
        let first = (self.k >= LEAST_K).then(|| self.excess(&chain.last))?;
        let bits = (chain.x.base().accuracy().max(0.0) + SPARE_BITS).min(self.bits().into());
        let band = self.band(chain, &first, bits)?;
        let crude = self.trap(&chain.x, &first)?;
        let mut y = vec![first];
        for m in 1..band {
            y.push(self.excess(&self.descend(&chain.step(self.k - m - 1).value, &y)?));
        }
        let rest = std::iter::repeat_n(&crude, self.k - band);
        let apex = self.descend(&Probability::one(&crude), y.iter().chain(rest))?;
        let spare = apex.argument.p.base().log_magnitude() - crude.base().log_magnitude();
        (spare > bits).then_some(apex)
    }

    /// The last sample of f ← G(f - u), for each of the `subtracted` u in turn.
    fn descend<'a>(
        &self,
        start: &Probability<T>,
        subtracted: impl IntoIterator<Item = &'a T>,
    ) -> Option<Sample<T>>
    where
        T: 'a,
    {
        let mut subtracted = subtracted.into_iter();
        let mut argument = start.minus(subtracted.next()?);
        for u in subtracted {
            argument = self.law.at(&argument).minus(u);
        }
        Some(self.law.sample(argument))
    }

    /// How many of the y_m it takes until 1 - f exceeds the others by so many `bits`.
    fn band(&self, chain: &Chain<T>, first: &T, bits: f64) -> Option<usize> {
        let [x, y] = [&chain.x, first].map(|x| x.base().log_magnitude());
        let large = x + (x - y).max(0.0) + bits;
        let is_large = |step: &Sample<T>| step.value.q.base().log_magnitude() > large;
        Some(chain.inner[..2 * self.k / 3].iter().position(is_large)? + 1)
    }

    /// A set Z that holds x and Φ(x, Z, ..., Z), and so each y_m with m < k (Lemma 35).
    fn trap(&self, x: &T, first: &T) -> Option<T> {
        let size = |x: &T| x.map(&|c| c.abs().upper());
        let half = size(x).add(&size(first));
        let radius = half.add(&half).map(&T::Base::upper);
        let values = radius.base().hull(&x.base().int(0));
        let set = radius.map(&T::Base::symmetric).with_base(values);
        let rest = std::iter::repeat_n(&set, self.k - 1);
        let image = self.descend(&Probability::one(x), [x].into_iter().chain(rest))?;
        let image = self.excess(&image);
        let is_within = radius.sub(&size(&image)).all(&T::Base::is_nonnegative);
        (is_within && x.base().is_nonnegative() && image.base().is_nonnegative()).then_some(set)
    }
}
