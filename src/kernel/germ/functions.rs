//! The elementary functions of a germ, by Taylor's theorem (Lemma 23).

use std::cmp::Ordering::{Equal, Greater, Less};

use rug::float::Round;
use rug::{Float, Rational};

use super::constant::Constant;
use super::monomial::{Monomial, REST_BITS};
use super::sum::{Germ, Term};
use crate::kernel::arith::{Big, Enclosure, Real, Signed};

/// The bits of a rate that only bounds an exponential. Few keep later exponents short.
const RATE_BITS: u32 = 6;

fn over_factorial(x: Constant, n: usize) -> Constant {
    (2..=n).fold(x, |x, i| x.over(i))
}

fn whole(n: usize) -> Constant {
    Constant::Exact(n.into())
}

impl Germ {
    /// φ of a bounded germ, where `taylor(x, j, bits)` is φ⁽ʲ⁾(x)/j!.
    fn compose(&self, taylor: impl Fn(&Constant, usize, u32) -> Constant) -> Self {
        let range = self.range();
        let anywhere = |j| {
            let x = Constant::new(range.clone(), None);
            self.within(&taylor(&x, j, REST_BITS).enclose(REST_BITS))
        };
        let (limit, change) = match (
            self.leading().map_or(Some(Less), Monomial::trend),
            &self.terms[..],
        ) {
            (Some(Less), _) => (0.into(), self.clone()),
            (Some(Equal), [(_, limit), small @ ..]) => {
                let change = self.made(|| Some((small.to_vec(), self.rest.clone())));
                (limit.clone(), change)
            }
            _ => return anywhere(0),
        };
        let coefficient = |j| self.term(Monomial::default(), taylor(&limit, j, self.bits));
        let (mut sum, mut power, most) = (coefficient(0), change.clone(), self.most_terms());
        for j in 1.. {
            let Some(size) = power.leading() else { break };
            let is_negligible = |(last, _): &(Monomial, Big)| size.compare(last) != Some(Greater);
            if j > most || power.terms.is_empty() || sum.rest.iter().any(is_negligible) {
                return sum.add(&power.mul(&anywhere(j)));
            }
            sum = sum.add(&power.mul(&coefficient(j)));
            power = power.shortened(most - j).mul(&change);
        }
        sum
    }

    /// The germ as q m u, where u tends to 1 if there is a first term q m, and is bounded otherwise.
    fn factored(&self) -> Option<(Constant, Monomial, Self)> {
        let monomial = self.leading()?.clone();
        let q = self.terms.first().map_or(1.into(), |term| term.1.clone());
        q.sign()?;
        let inverse = self.term(monomial.pow(&(-1).into()), q.pow(&(-1).into(), self.bits));
        let unit = match self.terms.split_first() {
            // The first quotient is 1, although no enclosure would show it.
            Some((_, later)) => {
                let later = self.made(|| Some((later.to_vec(), self.rest.clone())));
                later.mul(&inverse).add(&self.int(1))
            }
            None => self.within(&self.relative()),
        };
        Some((q, monomial, unit))
    }

    /// A power of a positive germ, or a whole power of one that is not 0.
    pub(super) fn power(&self, p: &Constant) -> Self {
        let Some((q, monomial, unit)) = self.factored() else {
            return self.unknown();
        };
        let binomial = |j| {
            (0..j).fold(Constant::from(1), |c, i| {
                c.mul(&p.sub(&whole(i))).over(i + 1)
            })
        };
        let unit = unit.compose(|x, j, bits| binomial(j).mul(&x.pow(&p.sub(&whole(j)), bits)));
        match self.is_nonzero() {
            true => unit.mul(&self.term(monomial.pow(p), q.pow(p, self.bits))),
            false => self.unknown(),
        }
    }

    pub(super) fn logarithm(&self) -> Self {
        let Some((q, monomial, unit)) = self.factored() else {
            return self.unknown();
        };
        let large = self.made(|| match &self.stretch {
            _ if monomial.is_one() => Some((Vec::new(), None)),
            stretch => Some((monomial.ln(stretch.as_ref()?)?, None)),
        });
        let constant = self.term(Monomial::default(), q.ln(self.bits));
        (large.add(&constant)).add(&unit.sub(&self.int(1)).bounded_ln1p())
    }

    /// log(1 + x), for a bounded x.
    pub(super) fn bounded_ln1p(&self) -> Self {
        self.compose(|x, j, bits| match (x.add(&1.into()), j) {
            (y, 0) => y.ln(bits),
            (y, _) if y.sign() != Some(Greater) => y.ln(bits),
            (y, _) => y.neg().pow(&whole(j).neg(), bits).neg().over(j),
        })
    }

    /// Whether it tends to 0.
    pub(super) fn vanishes(&self) -> bool {
        self.leading()
            .is_none_or(|first| first.trend() == Some(Less))
    }

    fn is_bounded(&self) -> bool {
        self.leading()
            .is_none_or(|first| matches!(first.trend(), Some(Less | Equal)))
    }

    /// exp x, and exp x - 1.
    pub(super) fn exponentials(&self) -> (Self, Self) {
        let taylor = |x: &Constant, j, bits| over_factorial(x.exp(bits), j);
        if self.vanishes() {
            let less_one =
                self.compose(|x, j, bits| taylor(x, j, bits).sub(&i32::from(j == 0).into()));
            return (less_one.add(&self.int(1)), less_one);
        }
        let exp = match self.is_bounded() {
            true => self.compose(taylor),
            false => self.large_exponential().unwrap_or_else(|| self.unknown()),
        };
        let less_one = exp.sub(&self.int(1));
        (exp, less_one)
    }

    /// The terms that grow become a monomial. A rest that grows leaves only an upper bound.
    fn large_exponential(&self) -> Option<Self> {
        // Two exponents without formulas could not be compared if they were equal.
        let is_unnamed =
            |(monomial, q): &Term| monomial.trend() == Some(Greater) && q.formula().is_none();
        if let Some(first) = self.terms.iter().position(is_unnamed) {
            return Some(self.shortened(first).exp());
        }
        let (mut monomial, mut later) = (Monomial::default(), &self.terms[..]);
        while let [(first, q), others @ ..] = later
            && first.trend()? == Greater
        {
            (monomial, later) = (monomial.times(&first.exp(q)?)?, others);
        }
        let factor = match &self.rest {
            Some((last, range)) if last.trend()? == Greater => {
                let rate: Rational = Float::with_val_round(RATE_BITS, range.ends().1, Round::Up)
                    .0
                    .to_rational()?;
                monomial = monomial.times(&last.exp(&Constant::rational(rate, self.bits))?)?;
                self.within(&range.int(0).hull(&range.int(1)))
            }
            _ => self
                .made(|| Some((later.to_vec(), self.rest.clone())))
                .exp(),
        };
        Some(factor.mul(&self.term(monomial, 1.into())))
    }

    /// ∫ θⁿ exp(θx) dθ over [0, 1]. For a large x it follows by parts.
    pub(super) fn moment(&self, n: usize) -> Self {
        if self.is_bounded() {
            return self.compose(|x, j, bits| {
                let value = match x.is(0) {
                    true => Constant::from(1).over(n + j + 1),
                    false => Constant::new(x.enclose(bits).exp_moment(n + j), None),
                };
                over_factorial(value, j)
            });
        }
        let (exp, less_one) = self.exponentials();
        let by_parts = |below: Self, m| exp.sub(&below.mul(&self.float(m as f64))).div(self);
        (1..=n).fold(less_one.div(self), by_parts)
    }
}
