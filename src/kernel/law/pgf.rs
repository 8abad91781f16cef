//! The generating function G of a law, on enclosures and jets, without cancellation.

use std::sync::Arc;

use super::probability::{Probability, Sample};
use super::typed::Typed;
use crate::kernel::arith::{Dual, Jet, Real, Shape, Signed};
use crate::kernel::expr::Name;

/// Below this, the complement 1 - G is worth a formula of its own.
const SMALL: f64 = 1.0 / 64.0;

/// G for given parameters. Outside [0, 1] it follows its formula, with no clamping.
#[derive(Clone, Debug)]
pub enum Pgf<T> {
    /// exp(-rate (1 - y))
    Poisson {
        rate: T,
    },
    /// (1 - p + p y)ⁿ
    Binomial {
        n: u64,
        p: Probability<T>,
    },
    /// (1 + odds (1 - y))⁻ʳ
    NegativeBinomial {
        r: T,
        odds: T,
    },
    /// Powers in increasing order, with their weights.
    Polynomial(Vec<(u64, T)>),
    Mix(Vec<(T, Pgf<T>)>),
    /// A user's formula, and the values of its parameters.
    Formula(Arc<Typed>, Vec<(Name, T)>),
}

impl<T: Real> Pgf<T> {
    /// The same law with `f` applied to each parameter.
    pub fn map<U>(&self, f: &dyn Fn(&T) -> U) -> Pgf<U> {
        match self {
            Self::Poisson { rate } => Pgf::Poisson { rate: f(rate) },
            Self::Binomial { n, p } => Pgf::Binomial {
                n: *n,
                p: Probability {
                    p: f(&p.p),
                    q: f(&p.q),
                },
            },
            Self::NegativeBinomial { r, odds } => Pgf::NegativeBinomial {
                r: f(r),
                odds: f(odds),
            },
            Self::Polynomial(terms) => {
                Pgf::Polynomial(terms.iter().map(|(n, w)| (*n, f(w))).collect())
            }
            Self::Mix(parts) => {
                Pgf::Mix(parts.iter().map(|(w, part)| (f(w), part.map(f))).collect())
            }
            Self::Formula(formula, values) => {
                let values = values.iter().map(|(name, value)| (name.clone(), f(value)));
                Pgf::Formula(formula.clone(), values.collect())
            }
        }
    }

    /// Whether there is an [`exponent`](Self::exponent).
    pub fn is_exponential(&self) -> bool {
        matches!(self, Self::Poisson { .. } | Self::NegativeBinomial { .. })
    }

    /// Whether it is a Poisson law with a positive mean, which spares the usual law the full check on MPFR.
    pub fn is_plainly_valid(&self) -> bool {
        matches!(self, Self::Poisson { rate } if rate.base().is_positive())
    }

    /// Whether its form shows that no vertex has more than one child.
    pub fn is_linear(&self) -> bool {
        match self {
            Self::Binomial { n, .. } => *n == 1,
            Self::Polynomial(terms) => terms.iter().all(|(n, _)| *n <= 1),
            Self::Mix(parts) => parts.iter().all(|(_, part)| part.is_linear()),
            _ => false,
        }
    }

    /// log G(1 - q), for the laws whose G is an exponential.
    #[inline(always)]
    pub fn exponent(&self, q: &T) -> Option<T> {
        match self {
            Self::Poisson { rate } => Some(rate.mul(q).negated()),
            Self::NegativeBinomial { r, odds } => Some(r.mul(&odds.mul(q).ln1p()).negated()),
            _ => None,
        }
    }

    /// G(y).
    #[inline]
    pub fn at(&self, y: &Probability<T>) -> Probability<T> {
        if let Some(exponent) = self.exponent(&y.q) {
            let (p, minus_q) = exponent.exp_pair();
            return Probability {
                p,
                q: minus_q.negated(),
            };
        }
        self.without_exponent(y)
    }

    fn without_exponent(&self, y: &Probability<T>) -> Probability<T> {
        let mut value = Probability::new(self.plain(y));
        if value.q.base().estimate() < SMALL && !matches!(self, Self::Formula(..)) {
            value.q = value.q.meet(&self.increment(&Sample::one(&y.p), y, &y.q));
        }
        value
    }

    #[inline(always)]
    pub fn sample(&self, argument: Probability<T>) -> Sample<T> {
        Sample {
            value: self.at(&argument),
            argument,
        }
    }

    /// G(y) without its complement.
    pub(super) fn plain(&self, y: &Probability<T>) -> T {
        match self {
            Self::Poisson { .. } | Self::NegativeBinomial { .. } => self.at(y).p,
            Self::Binomial { n, p } => thinned(p, y).powi(*n),
            Self::Polynomial(terms) => {
                horner(terms).fold(y.p.int(0), |sum, (weight, step)| match step {
                    0 => sum.add(weight),
                    _ => sum.add(weight).mul(&y.p.powi(step)),
                })
            }
            Self::Mix(parts) => weighted_sum(parts, &y.p, |part| part.plain(y)),
            Self::Formula(formula, values) => formula.at(values.clone(), y),
        }
    }

    /// G(a) - G(b), for a sample at a, and h = a - b.
    pub fn increment(&self, a: &Sample<T>, b: &Probability<T>, h: &T) -> T {
        match self {
            Self::Poisson { rate } => (rate.mul(h).negated().expm1().negated())
                .times_exp(&a.value.p, || rate.mul(&a.argument.q).negated()),
            Self::Mix(parts) => weighted_sum(parts, h, |part| {
                part.increment(&part.sample(a.argument.clone()), b, h)
            }),
            // A formula's slope may be infinite where its values are not.
            Self::Formula(..) => a
                .value
                .p
                .sub(&self.plain(b))
                .meet(&self.secant(a, b, h).mul(h)),
            _ => self.secant(a, b, h).mul(h),
        }
    }

    /// The divided difference G[b, a], for a sample at a, and h = a - b. It is G'(a) if h = 0.
    pub fn secant(&self, a: &Sample<T>, b: &Probability<T>, h: &T) -> T {
        let y = &a.argument;
        match self {
            Self::Poisson { rate } => self.slope(a).mul(&rate.mul(h).negated().exp_moment(0)),
            Self::Binomial { n, p } => {
                let (_, _, secant) = powers(&thinned(p, y), &thinned(p, b), *n);
                secant.mul(&p.p)
            }
            Self::NegativeBinomial { r, odds } => {
                // G(b) = G(a) exp(-r L), with exp L = 1 + h · rate.
                let rate = odds.div(&odds.mul(&y.q).add(&h.int(1)));
                let log = rate.mul(h).ln1p();
                let damping = r.neg().mul(&log).exp_moment(0).div(&log.exp_moment(0));
                a.value.p.mul(&r.mul(&rate).mul(&damping))
            }
            Self::Polynomial(terms) => {
                // Horner's scheme at b, and beside it the product rule for divided differences.
                let start = (h.int(0), h.int(0));
                let step = |(value, secant): (T, T), (weight, step): (&T, u64)| {
                    let ((at_a, at_b, between), value) =
                        (powers(&y.p, &b.p, step), value.add(weight));
                    (
                        value.mul(&at_b),
                        secant.mul(&at_a).add(&value.mul(&between)),
                    )
                };
                horner(terms).fold(start, step).1
            }
            Self::Mix(parts) => {
                weighted_sum(parts, h, |part| part.secant(&part.sample(y.clone()), b, h))
            }
            Self::Formula(formula, values) => {
                // G[b, a] is the mean of G'(b + θh) over θ in [0, 1].
                let shift = h.mul(&T::constant(h.base().int(0).spanning(&h.base().int(1))));
                let between = |start: T, a: &T, b: &T| {
                    let value = start.base().meet(&a.base().spanning(b.base()));
                    Dual::variable(&start.with_base(value))
                };
                let p = between(b.p.add(&shift), &y.p, &b.p);
                let q = Dual {
                    slope: h.int(-1),
                    ..between(b.q.sub(&shift), &y.q, &b.q)
                };
                let values = values
                    .iter()
                    .map(|(name, value)| (name.clone(), Dual::fixed(value)));
                let slope = formula.at(values.collect(), &Probability { p, q });
                let slope = if slope.value.base().is_known() {
                    slope.slope
                } else {
                    slope.value
                };
                slope.meet(&a.value.p.sub(&self.plain(b)).div(h))
            }
        }
    }

    /// G'(a), for a sample at a.
    #[inline]
    pub fn slope(&self, a: &Sample<T>) -> T {
        match self {
            Self::Poisson { rate } => rate.mul(&a.value.p),
            _ => self.secant(a, &a.argument, &a.argument.p.int(0)),
        }
    }
}

impl<T: Signed> Pgf<Jet<T>> {
    /// G'(a) - G'(b), for h = a - b and jets within `shape`. It is the derivative of an increment
    /// when both ends move, so it does not cancel either.
    pub fn slope_increment(
        &self,
        [a, b]: [&Probability<Jet<T>>; 2],
        h: &Jet<T>,
        shape: &'static Shape,
    ) -> Jet<T> {
        let shape = shape.extend(1, 1);
        let (a, b) = (self.sample(a.perturbed(shape)), b.perturbed(shape));
        self.increment(&a, &b, h).derivative(shape, 1)
    }
}

/// 1 - p + p y.
fn thinned<T: Real>(p: &Probability<T>, y: &Probability<T>) -> T {
    p.q.add(&p.p.mul(&y.p)).meet(&p.p.mul(&y.q).complement())
}

/// The weights from the highest power down, each with the distance to the next power.
fn horner<T>(terms: &[(u64, T)]) -> impl Iterator<Item = (&T, u64)> {
    let below = |i: usize| i.checked_sub(1).map_or(0, |i| terms[i].0);
    (terms.iter().enumerate().rev()).map(move |(i, (power, weight))| (weight, power - below(i)))
}

/// aⁿ, bⁿ and (aⁿ - bⁿ) / (a - b), the last as a sum of positive terms.
fn powers<T: Real>(a: &T, b: &T, n: u64) -> (T, T, T) {
    match n {
        0 => (a.int(1), a.int(1), a.int(0)),
        1 => (a.clone(), b.clone(), a.int(1)),
        _ => {
            let (at_a, at_b, between) = powers(a, b, n / 2);
            let (between, at_a, at_b) = (between.mul(&at_a.add(&at_b)), at_a.sqr(), at_b.sqr());
            match n % 2 {
                0 => (at_a, at_b, between),
                _ => (at_a.mul(a), at_b.mul(b), between.mul(a).add(&at_b)),
            }
        }
    }
}

fn weighted_sum<T: Real>(parts: &[(T, Pgf<T>)], like: &T, f: impl Fn(&Pgf<T>) -> T) -> T {
    (parts.iter()).fold(like.int(0), |sum, (weight, part)| {
        sum.add(&weight.mul(&f(part)))
    })
}
