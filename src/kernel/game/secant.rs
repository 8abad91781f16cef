//! Divided differences of F and H, which keep their digits however near the two points are.

use super::Game;
use super::triangle::Chain;
use crate::kernel::arith::Real;
use crate::kernel::law::{Probability, Sample};

impl<T: Real> Game<T> {
    /// (G(a + uw) - G(a)) / u, for a sample at a.
    fn rise_per(&self, a: &Sample<T>, u: &T, w: &T) -> T {
        let h = u.mul(w).negated();
        w.mul(&self.law.secant(a, &a.argument.minus(&h), &h))
    }

    /// (F_j(x - u) - F_j(x)) / u for j = 0..k, given the chain at x.
    pub(super) fn chain_secants(&self, chain: &Chain<T>, u: &T) -> Vec<T> {
        let mut d = vec![u.int(0)];
        for (j, step) in chain.steps().enumerate() {
            d.push(self.rise_per(step, u, &d[j].add(&u.int(1))));
        }
        d
    }

    /// (H(x) - H(x - u)) / u and (F(x - u) - F(x)) / u, given the chain at x.
    pub(super) fn secants(&self, chain: &Chain<T>, u: &T) -> [T; 2] {
        let mut d = self.chain_secants(chain, u);
        let fall = d[self.k].clone();
        let mut v = vec![Probability::one(u)];
        v.extend(chain.steps().map(|step| step.value.clone()));
        for last in (1..=self.k).rev() {
            let y = v[last].p.sub(&self.shift);
            for j in 0..last {
                let a = self.law.sample(v[j].minus(&y));
                d[j] = self.rise_per(&a, u, &d[j].sub(&d[last]));
                v[j] = a.value;
            }
        }
        [d[0].neg(), fall]
    }
}
