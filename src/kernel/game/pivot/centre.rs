//! The pivot rate of the centre's law, and its derivatives (Lemma 30).

use super::renewal::{Renewal, renewal_links};
use super::slack::narrowed;
use crate::kernel::arith::{Enclosure, Jet, Real, Shape, Signed};
use crate::kernel::game::Game;
use crate::kernel::game::triangle::{Chain, Triangle};
use crate::kernel::roots::{Root, implicit};
use crate::kernel::work;

/// The bits of the weights that rounding may keep from ρ.
const GUARD: f64 = 8.0;
/// Weights with fewer correct bits are those of a box.
const POINT_BITS: f64 = 32.0;
/// Past so many bits for each row, elimination gains them faster than a better vector does.
const ROW_BITS: u32 = 64;

impl<T: Enclosure> Renewal<T> {
    /// Encloses ρ, for every valid law among those that gave the slopes.
    pub fn rate(&self) -> T {
        let bits = self.product().bits();
        let shorter = bits.min(ROW_BITS * self.k() as u32);
        let range = self.map(|x| x.convert(shorter)).by_vectors().convert(bits);
        let (range, goal) = (self.between().meet(&range), self.correct_bits() - GUARD);
        narrowed(range, goal, &|r| self.slack(r), &|r| self.slope(r))
    }

    fn correct_bits(&self) -> f64 {
        self.product().accuracy().min(self.product().bits().into())
    }

    /// The bounds of part 2. On a box, each end of the weights gives one that is sharp.
    fn by_vectors(&self) -> T {
        let bounds = |end: fn(&T) -> T, bits: f64| {
            let (power, v) = self.propose(end, bits);
            self.bounds(&power, &v)
        };
        let (first, bits) = (
            self.first_bounds(&self.product().mid()),
            self.correct_bits(),
        );
        let coarse = bits.max(0.0) + GUARD;
        first.meet(&match bits < POINT_BITS {
            true => bounds(T::lower, coarse).meet(&bounds(T::upper, coarse)),
            false => bounds(T::mid, bits),
        })
    }
}

impl<T: Signed> Game<Jet<T>> {
    /// ρ as a function of the parameters, which are jets of `shape`, given that of the `centre`.
    /// Given the matrix for the slopes in some unit, and that unit, `rate` encloses ρ in it.
    pub fn pivot_at_centre(
        &self,
        centre: &Jet<T>,
        shape: &'static Shape,
        rate: &dyn Fn(&Renewal<T>, &T) -> T,
    ) -> Jet<T> {
        let chain = self.chain_at_centre(centre);
        if self.k == 1 || self.law.is_linear() {
            return self.law.slope(chain.step(0));
        }
        work::borrow_jets(renewal_links(self.k), shape.len(), self.bits());
        let (unit, slopes, falls) = self.slopes_in_a_unit(&chain, shape);
        let values = |jets: &[Jet<T>]| Vec::from_iter(jets.iter().map(|x| x.base().clone()));
        let fixed = Renewal::new(values(&slopes), &values(&falls));
        let range = rate(&fixed, unit.base());
        if shape.len() == 1 {
            return unit.scaled(&range);
        }
        let (slope, moving) = (fixed.slope(&range), Renewal::new(slopes, &falls));
        let slack = |r: &Jet<T>| match moving.slack(r) {
            slack if slack.is_smooth => slack.value,
            _ => r.rough(r.base().unknown()),
        };
        implicit(&Root { range, slope }, shape, slack).mul(&unit)
    }

    /// A unit, and in it the a_j and the a_j - a_{j+1}. Where the slopes are nearly equal, a box
    /// would blur their differences, and so the unit is a_1.
    fn slopes_in_a_unit(
        &self,
        chain: &Chain<Jet<T>>,
        shape: &'static Shape,
    ) -> (Jet<T>, Vec<Jet<T>>, Vec<Jet<T>>) {
        let a = Vec::from_iter(chain.steps().map(|step| self.law.slope(step)));
        let (unit, first) = match a[self.k - 1].base().div(a[0].base()).estimate() > 0.5 {
            true => (a[0].clone(), chain.x.int(1)),
            false => (chain.x.int(1), a[0].clone()),
        };
        let (mut slopes, mut falls) = (vec![first], Vec::new());
        let gaps = Triangle::of_chain(self, chain, self.k - 1).gaps;
        for (j, gap) in gaps.iter().enumerate() {
            let ends = [j, j + 1].map(|j| &chain.step(j).argument);
            let fall = self.law.slope_increment(ends, gap, shape);
            falls.push(fall.meet(&a[j].sub(&a[j + 1])).div(&unit));
            slopes.push(slopes[j].sub(&falls[j]).meet(&a[j + 1].div(&unit)));
        }
        (unit, slopes, falls)
    }
}
