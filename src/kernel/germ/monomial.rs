//! Monomials exp(Σ qᵢ Lᵢ), their order, and bounds on the small ones.

use std::cmp::Ordering;
use std::sync::Arc;

use super::constant::{Constant, merged};
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::work;

/// The precision of rests, and of the bounds that go into them.
pub(super) const REST_BITS: u32 = 64;
/// How deeply logarithms, or exponentials, may be nested, and how many levels a monomial may have.
const MAX_DEPTH: usize = 5;
const MAX_LEVELS: usize = 12;
/// Bounds stay above exp of this, so that their products and reciprocals are in range.
const LEAST_LOG: f64 = -1e7;

/// A function of z that tends to ∞.
#[derive(Clone, Debug)]
enum Level {
    /// z, log z, log log z, and so on.
    Log(usize),
    /// Any other monomial.
    Other(Monomial),
}

/// Its levels decrease, and no coefficient is 0. The default is 1.
#[derive(Clone, Debug, Default)]
pub struct Monomial(Arc<[(Level, Constant)]>);

/// The points z ≥ Λ on which germs hold, and how many terms they keep.
#[derive(Debug)]
pub struct Domain {
    /// Λ, log Λ, log log Λ, and so on, as long as they are positive.
    logs: Vec<Big>,
    pub terms: usize,
}

impl Domain {
    /// Λ is the lower end of `start`.
    pub fn new(start: &Big, terms: usize) -> Self {
        let start = Big::from_big(start, REST_BITS).lower();
        let logs = std::iter::successors(Some(start), |x| Some(x.ln().lower()));
        let logs = logs.take(MAX_DEPTH + 2).take_while(Big::is_positive);
        Self {
            logs: logs.collect(),
            terms,
        }
    }

    /// A positive number at or below the level on the whole stretch.
    fn least(&self, level: &Level) -> Option<Big> {
        match level {
            Level::Log(n) => self.logs.get(*n).cloned(),
            Level::Other(large) => {
                let bound = self.bound(&Monomial::default().over(large)?)?;
                Some(bound.int(1).div(&bound).lower())
            }
        }
    }

    /// A number at or above a monomial that tends to 0, on the whole stretch.
    pub fn bound(&self, small: &Monomial) -> Option<Big> {
        let upper = |(level, q): &(Level, Constant)| (level.clone(), q.enclose(REST_BITS).upper());
        let mut levels = Vec::from_iter(small.0.iter().map(upper));
        let mut sum = Big::around(0, REST_BITS);
        while let Some((level, q)) = levels.pop() {
            let least = self.least(&level)?;
            match (&level, levels.first_mut()) {
                _ if q.is_nonpositive() => sum = sum.add(&q.mul(&least)),
                // log L ≤ log y + L/y - 1. The monomial is greatest at the start, or where L = y.
                (Level::Log(n @ 1..), Some((Level::Log(top), rate))) => {
                    let mut y = self.logs.get(n - 1)?.clone();
                    if *top == n - 1 {
                        y = y.max(&q.div(&rate.mul(&y.float(-0.99)))).upper();
                    }
                    sum = sum.add(&q.mul(&y.ln().sub(&y.int(1))));
                    let is_next = |level: &Level| matches!(level, Level::Log(m) if *m == n - 1);
                    match levels.iter_mut().find(|(level, _)| is_next(level)) {
                        Some((_, next)) => *next = next.add(&q.div(&y)).upper(),
                        None => levels.push((Level::Log(n - 1), q.div(&y).upper())),
                    }
                }
                (_, Some((top, rate))) => {
                    let share = self.bound(&level.monomial().over(&top.monomial())?)?;
                    *rate = rate.add(&q.mul(&share)).upper();
                }
                (_, None) => return None,
            }
        }
        Some(sum.upper().max(&sum.float(LEAST_LOG)).exp().upper())
    }
}

impl Level {
    fn monomial(&self) -> Monomial {
        match self {
            Self::Log(n) => Monomial::of(Self::Log(n + 1), 1.into()),
            Self::Other(monomial) => monomial.clone(),
        }
    }

    fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Log(m), Self::Log(n)) => Some(n.cmp(m)),
            _ => self.monomial().compare(&other.monomial()),
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Log(_) => 0,
            Self::Other(inner) => 1 + inner.0.iter().map(|(l, _)| l.depth()).max().unwrap_or(0),
        }
    }
}

impl Monomial {
    fn of(level: Level, q: Constant) -> Self {
        Self([(level, q)].into())
    }

    /// z itself.
    pub fn scale() -> Self {
        Level::Log(0).monomial()
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    /// `Greater` if it tends to ∞, and `Less` if it tends to 0.
    pub fn trend(&self) -> Option<Ordering> {
        (self.0.first()).map_or(Some(Ordering::Equal), |(_, q)| q.sign())
    }

    /// The trend of the ratio of the two.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        work::spend(1);
        for ((a, p), (b, q)) in self.0.iter().zip(other.0.iter()) {
            let order = match a.compare(b)? {
                Ordering::Greater => p.sign(),
                Ordering::Less => q.sign().map(Ordering::reverse),
                Ordering::Equal => p.compare(q),
            };
            if order != Some(Ordering::Equal) {
                return order;
            }
        }
        match (self.0.get(other.0.len()), other.0.get(self.0.len())) {
            (Some((_, p)), _) => p.sign(),
            (_, Some((_, q))) => q.sign().map(Ordering::reverse),
            _ => Some(Ordering::Equal),
        }
    }

    fn combine(&self, other: &Self, divides: bool) -> Option<Self> {
        let levels = merged((&self.0, &other.0), divides, Level::compare)?;
        (levels.len() <= MAX_LEVELS).then(|| Self(levels.into()))
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        match () {
            _ if self.is_one() => Some(other.clone()),
            _ if other.is_one() => Some(self.clone()),
            _ => self.combine(other, false),
        }
    }

    pub fn over(&self, other: &Self) -> Option<Self> {
        self.combine(other, true)
    }

    pub fn pow(&self, exponent: &Constant) -> Self {
        let levels = (self.0.iter()).map(|(level, q)| (level.clone(), q.mul(exponent)));
        Self(levels.filter(|(_, q)| !q.is(0)).collect())
    }

    /// exp(q m), where this monomial m tends to ∞.
    pub(super) fn exp(&self, q: &Constant) -> Option<Self> {
        let level = match &self.0[..] {
            _ if q.is(0) => return Some(Self::default()),
            [(Level::Log(n @ 1..), one)] if one.is(1) => Level::Log(n - 1),
            _ => Level::Other(self.clone()),
        };
        (level.depth() <= MAX_DEPTH).then(|| Self::of(level, q.clone()))
    }

    /// The terms of its logarithm, if its levels are positive on the `stretch`.
    pub(super) fn ln(&self, stretch: &Domain) -> Option<Vec<(Self, Constant)>> {
        let term = |(level, q): &(Level, Constant)| {
            stretch.least(level).map(|_| (level.monomial(), q.clone()))
        };
        self.0.iter().map(term).collect()
    }

    /// Its factors, from the largest level down.
    pub fn factors(&self) -> impl Iterator<Item = (Factor, &Constant)> {
        self.0.iter().map(|(level, q)| match level {
            Level::Log(n @ 1..) => (Factor::Power(n - 1), q),
            _ => (Factor::Exponential(level.monomial()), q),
        })
    }
}

/// With its constant q.
pub enum Factor {
    /// The qth power of z, after so many logarithms.
    Power(usize),
    /// exp(q m).
    Exponential(Monomial),
}
