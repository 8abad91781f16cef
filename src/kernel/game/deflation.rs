//! Q = (H(x) - x) / ε, whose zeros are the fixed points other than the centre, and the slopes of
//! the chain that give Q at the centre.

use super::Game;
use super::band::LEAST_K;
use super::triangle::Chain;
use crate::kernel::arith::{Dual, Enclosure, Jet, Real, Shape, Signed};
use crate::kernel::cancel;
use crate::kernel::law::{Probability, Sample};

/// The d_j that the rounds of Lemma 3 leave: each as it was when it became the last of its row.
/// `secant(i, h)` is G[a - h, a] at the argument a = F_i - x. They are unknown after an interruption.
fn divided_rounds<T: Real>(k: usize, epsilon: &T, secant: &dyn Fn(usize, &T) -> T) -> Vec<T> {
    let mut d = vec![epsilon.int(0); k + 1];
    for m in 0..k {
        let rest = d[k - m].complement();
        for (j, d_j) in d[..k - m].iter_mut().enumerate() {
            let w = d_j.add(&rest);
            *d_j = w.mul(&secant(j + m, &epsilon.mul(&w)));
        }
        if k - m > 64 && cancel::requested() {
            return vec![epsilon.rough(epsilon.base().unknown()); k + 1];
        }
    }
    d
}

/// 1 - Σ b_n, from its terms of up to second order in the P_n and a bound on the others (Lemma 37).
/// `None` unless that bound is lost in rounding. `growth` is a guess at the largest P_{n+1} / P_n.
fn by_low_orders<T: Real>(p: &[T], growth: f64) -> Option<T> {
    let like = p[0].base();
    let z = like.float(growth.max(1.0).recip());
    let times_z = |x: T| x.map(&|c| c.mul(&z));
    let weighted = p
        .iter()
        .rfold(p[0].int(0), |sum, p| times_z(sum.add(&p.map(&Signed::abs))));
    let (slack, scale) = (weighted.complement(), z.powi(p.len() as u64));
    let bound = weighted.powi(3).div(&slack).map(&|c| c.div(&scale));
    let is_small = bound.base().log_magnitude() < -f64::from(like.bits());
    if !is_small || !slack.base().is_positive() {
        return None;
    }
    let (mut sum, mut pairs) = (p[0].int(0), p[0].int(0));
    for (short, long) in p.iter().zip(p.iter().rev()) {
        pairs = pairs.add(&long.mul(&sum));
        sum = sum.add(short);
    }
    let rest = bound.map(&|c| c.spanning(&c.neg()));
    Some(sum.complement().add(&pairs).add(&rest))
}

impl<T: Real> Game<T> {
    /// Q(x). Left of the centre it has the sign of H(x) - x, and at the centre that of 1 - H'(c).
    /// See Lemma 3.
    pub fn deflated(&self, x: &T) -> T {
        self.deflated_on(&self.chain(x))
    }

    /// The same, given the chain at x.
    pub(super) fn deflated_on(&self, chain: &Chain<T>) -> T {
        let (x, epsilon) = (&chain.x, self.epsilon(chain));
        // Each formula cancels where the other does not.
        let far = x
            .base()
            .is_below(&epsilon.base().abs().mul(&x.base().int(4)));
        match far {
            true => self.excess(&self.apex(chain)).sub(x).div(&epsilon),
            false => self.divided_triangle(chain, &epsilon),
        }
    }

    /// After m rounds the triangle's entries are F_{j+m} - ε d_j, and in the end Q = 1 - d_0 (Lemma 3).
    pub fn divided_triangle(&self, chain: &Chain<T>, epsilon: &T) -> T {
        let secant = |i: usize, h: &T| {
            let a = chain.step(i);
            self.law.secant(a, &a.argument.minus(h), h)
        };
        divided_rounds(self.k, epsilon, &secant)[0].complement()
    }

    /// P_1, ..., P_k, where P_j = a_k a_{k-1} ... a_{k-j+1} and a_j = G'(F_{j-1}(x) - x).
    /// They add up to -F'(x).
    pub(super) fn slope_products(&self, inner: &[Sample<T>], last: &Sample<T>) -> Vec<T> {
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
        let growth = || self.law.slope(chain.step(0)).base().estimate();
        if let Some(q) = (self.k >= LEAST_K)
            .then(|| by_low_orders(&p, growth()))
            .flatten()
        {
            return q;
        }
        let mut b: Vec<T> = Vec::with_capacity(self.k);
        for n in 0..self.k {
            let convolution = b.iter().zip(p[..n].iter().rev());
            b.push(convolution.fold(p[n].clone(), |rest, (b, p)| rest.sub(&b.mul(p))));
        }
        b.iter().fold(chain.x.int(1), |rest, b| rest.sub(b))
    }
}

impl<T: Enclosure> Game<T> {
    /// H''(c) / 2, as H = Φ(y_0, ..., y_{k-1}) with y_m = y_0 - ε d_{k-m} (Lemmas 2 and 3).
    ///
    /// At the centre the triangle's arguments are those of the chain, so G is needed at only k points.
    /// The d_j get only `bits`: for large k the result is tiny, but so is their share in it.
    pub fn curvature(&self, centre: &T, bits: u32) -> T {
        let (game, shape) = (self.jet(), Shape::scalar().extend(1, 2));
        let chain = game.chain(&Jet::constant(centre.clone()).perturbed(shape, 0));
        let expand = |step: &Sample<Jet<T>>| {
            let [p, q] =
                [&step.argument.p, &step.argument.q].map(|x| Jet::constant(x.base().clone()));
            game.law.at(&Probability { p, q }.perturbed(shape)).p
        };
        let g: Vec<Jet<T>> = chain.steps().map(expand).collect();
        let epsilon = game.epsilon(&chain).change(shape);

        // To first order, G[a - h, a] = G' + (2a - h) G'' / 2, where a and h are 0 at the centre.
        let short = |jet: &Jet<T>, n: usize| jet.coefficient(n).shortened(bits);
        let linear = |(g, step): (&Jet<T>, &Sample<Jet<T>>)| {
            let rate = short(&step.argument.p, 1);
            [short(g, 1), short(g, 2), rate.add(&rate)]
        };
        let linear = Vec::from_iter(g.iter().zip(chain.steps()).map(linear));
        let secant = |i: usize, h: &Dual<T>| {
            let [slope, half_bend, twice_a] = &linear[i];
            let (value, slope) = (slope.clone(), twice_a.sub(&h.slope).mul(half_bend));
            Dual { value, slope }
        };
        let (value, slope) = (short(&epsilon, 0), short(&epsilon, 1));
        let d = divided_rounds(self.k, &Dual { value, slope }, &secant);

        let mut f = chain.x.int(1);
        for (g, d) in g.iter().zip(d.iter().rev()) {
            let mut d_jet = Jet::constant(d.value.clone()).padded(shape);
            d_jet.set_coefficient(1, d.slope.clone());
            let y = chain.last.value.p.sub(&epsilon.mul(&d_jet));
            f = f.sub(&y).compose(|n| g.coefficient(n));
        }
        f.coefficient(2)
    }
}
