//! Q = (H(x) - x) / ε, whose zeros are the fixed points other than the centre, and the slopes of
//! the chain that give Q at the centre.

use super::Game;
use super::triangle::Chain;
use crate::kernel::arith::{Enclosure, Jet, Real, Shape, Signed};
use crate::kernel::cancel;
use crate::kernel::law::{Probability, Sample};

impl<T: Real> Game<T> {
    /// Q(x). Left of the centre it has the sign of H(x) - x, and at the centre that of 1 - H'(c).
    /// See Lemma 3.
    pub fn deflated(&self, x: &T) -> T {
        let chain = self.chain(x);
        let epsilon = self.epsilon(&chain);
        // Each formula cancels where the other does not.
        let far = x
            .base()
            .is_below(&epsilon.base().abs().mul(&x.base().int(4)));
        match far {
            true => self.excess(&self.apex(&chain)).sub(x).div(&epsilon),
            false => self.divided_triangle(&chain, &epsilon),
        }
    }

    /// After m rounds the triangle's entries are F_{j+m} - ε d_j, and in the end Q = 1 - d_0 (Lemma 3).
    pub fn divided_triangle(&self, chain: &Chain<T>, epsilon: &T) -> T {
        let mut d = vec![epsilon.int(0); self.k + 1];
        for m in 0..self.k {
            let rest = d[self.k - m].complement();
            for (j, d_j) in d[..self.k - m].iter_mut().enumerate() {
                let (a, w) = (chain.step(j + m), d_j.add(&rest));
                let h = epsilon.mul(&w);
                *d_j = w.mul(&self.law.secant(a, &a.argument.minus(&h), &h));
            }
            if self.k - m > 64 && cancel::requested() {
                return epsilon.rough(epsilon.base().unknown());
            }
        }
        d[0].complement()
    }

    /// P_1, ..., P_k, where P_j = a_k a_{k-1} ... a_{k-j+1} and a_j = G'(F_{j-1}(x) - x).
    /// They add up to -F'(x).
    fn slope_products(&self, inner: &[Sample<T>], last: &Sample<T>) -> Vec<T> {
        let mut products = vec![self.law.slope(last)];
        for (j, step) in inner.iter().rev().enumerate() {
            products.push(products[j].mul(&self.law.slope(step)));
        }
        products
    }

    /// -F'(x).
    pub fn descent(&self, chain: &Chain<T>) -> T {
        let products = self.slope_products(&chain.inner, &chain.last);
        products.iter().fold(chain.x.int(0), |sum, p| sum.add(p))
    }

    /// The last sample of the chain at the centre c. F(c) = c + s is far tighter than its own value.
    fn last_at_centre(&self, chain: &Chain<T>) -> Sample<T> {
        Sample {
            argument: chain.last.argument.clone(),
            value: Probability::new(chain.x.add(&self.shift)),
        }
    }

    pub fn chain_at_centre(&self, centre: &T) -> Chain<T> {
        let chain = self.chain(centre);
        let last = self.last_at_centre(&chain);
        Chain { last, ..chain }
    }

    /// Q(c) = 1 - Σ b_n with b_n = P_n - Σ b_j P_{n-j}, given the chain at the centre c.
    /// As 1 - H'(c) = (1 - F'(c)) Q(c), draws exist wherever it is negative (Lemma 6).
    pub fn deflated_at_centre(&self, chain: &Chain<T>) -> T {
        let p = self.slope_products(&chain.inner, &self.last_at_centre(chain));
        let mut b: Vec<T> = Vec::with_capacity(self.k);
        for n in 0..self.k {
            let convolution = b.iter().zip(p[..n].iter().rev());
            b.push(convolution.fold(p[n].clone(), |rest, (b, p)| rest.sub(&b.mul(p))));
        }
        b.iter().fold(chain.x.int(1), |rest, b| rest.sub(b))
    }
}

impl<T: Enclosure> Game<T> {
    /// The Taylor series of H + s at the centre, in the one variable of `shape`.
    ///
    /// There the triangle's arguments are those of the chain, so G is needed at only k points.
    /// See Lemma 3.
    pub fn series_at_centre(&self, centre: &T, shape: &'static Shape) -> Jet<T> {
        let game = self.jet();
        let chain = game.chain(&Jet::constant(centre.clone()).perturbed(shape, 0));
        let expand = |step: &Sample<Jet<T>>| {
            let [p, q] =
                [&step.argument.p, &step.argument.q].map(|x| Jet::constant(x.base().clone()));
            game.law.at(&Probability { p, q }.perturbed(shape)).p
        };
        let g: Vec<Jet<T>> = chain.steps().map(expand).collect();
        let mut v = vec![chain.x.int(1)];
        v.extend(chain.steps().map(|step| step.value.p.clone()));
        for m in 0..self.k {
            let last = v[self.k - m].clone();
            let round =
                |(v, g): (&mut Jet<T>, &Jet<T>)| *v = v.sub(&last).compose(|n| g.coefficient(n));
            v.iter_mut().zip(&g[m..]).for_each(round);
        }
        v.swap_remove(0)
    }
}
