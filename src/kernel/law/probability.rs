//! Probabilities with their complements, and points of the graph of G.

use crate::kernel::arith::{Jet, Real, Shape, Signed};

/// A number p with its complement q = 1 - p, so that neither loses its digits when it is small.
#[derive(Clone, Debug)]
pub struct Probability<T> {
    pub p: T,
    pub q: T,
}

impl<T: Real> Probability<T> {
    #[inline]
    pub fn new(p: T) -> Self {
        Self {
            q: p.complement(),
            p,
        }
    }

    #[inline]
    pub fn one(like: &T) -> Self {
        let (p, q) = (like.int(1), like.int(0));
        Self { p, q }
    }

    #[inline(always)]
    pub fn minus(&self, y: &T) -> Self {
        let (p, q) = (self.p.sub(y), self.q.add(y));
        Self { p, q }
    }
}

impl<T: Signed> Probability<Jet<T>> {
    /// p plus the variable of the newest group of `shape`, and so q minus it.
    pub fn perturbed(&self, shape: &'static Shape) -> Self {
        Self {
            p: self.p.perturbed(shape, 0),
            q: self.q.neg().perturbed(shape, 0).neg(),
        }
    }
}

/// A point of the graph of G.
#[derive(Clone, Debug)]
pub struct Sample<T> {
    pub argument: Probability<T>,
    pub value: Probability<T>,
}

impl<T: Real> Sample<T> {
    /// G(1) = 1.
    pub fn one(like: &T) -> Self {
        let (argument, value) = (Probability::one(like), Probability::one(like));
        Self { argument, value }
    }
}
