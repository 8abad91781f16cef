//! The law of the tree automaton that a fixed point gives, and its pivot rate.

use super::slack::{Slack, narrowed};
use crate::kernel::arith::{Dual, Enclosure, Jet, Real, Shape};
use crate::kernel::game::Game;
use crate::kernel::game::triangle::{Chain, Triangle};
use crate::kernel::law::Probability;

/// The fixed law from a fixed point x ≤ c.
pub struct FixedLaw<T> {
    pub draw: T,
    /// `wins[i]` has p_{i,j} for j = i + 1, ..., k.
    pub wins: Vec<Vec<T>>,
    pub pivot: T,
}

/// The values of G' from which the function h of Lemma 31 is made.
struct Slopes<T> {
    /// At the arguments of the chain.
    chain: Vec<T>,
    /// For each round of the triangle, g_j with g_0 - g_j.
    rounds: Vec<Vec<[T; 2]>>,
}

impl<T: Enclosure> Game<T> {
    pub fn law_at_centre(&self, centre: &T) -> FixedLaw<T> {
        let (game, jet) = (self.jet(), Jet::constant(centre.clone()));
        let pivot = game.pivot_at_centre(&jet, Shape::scalar(), &|renewal, _| renewal.rate());
        FixedLaw {
            draw: centre.int(0),
            wins: self.wins(&self.chain(centre)),
            pivot: pivot.base().clone(),
        }
    }

    /// For a fixed point `x` that is proved to lie left of the centre.
    pub fn law_with_draws(&self, x: &T) -> FixedLaw<T> {
        let chain = self.chain(x);
        let wins = self.wins(&chain);
        let slopes = Slopes {
            chain: chain.steps().map(|step| self.law.slope(step)).collect(),
            rounds: wins.iter().map(|gaps| self.round_slopes(gaps)).collect(),
        };
        FixedLaw {
            draw: self.epsilon(&chain),
            pivot: slopes.pivot(),
            wins,
        }
    }

    /// p_{i,j} is a gap of the triangle. For j = k it also has the misère leaves, of mass s.
    pub fn wins(&self, chain: &Chain<T>) -> Vec<Vec<T>> {
        let mut triangle = Triangle::of_chain(self, chain, self.k);
        let row = |i: usize| {
            let mut gaps = triangle.gaps.clone();
            gaps[self.k - 1 - i] = gaps[self.k - 1 - i].add(&self.shift);
            triangle.round();
            gaps
        };
        (0..self.k).map(row).collect()
    }

    /// Each g_j with g_0 - g_j. The arguments of a round are the sums of its `gaps` from each one on.
    fn round_slopes(&self, gaps: &[T]) -> Vec<[T; 2]> {
        let (law, zero) = (self.jet().law, self.shift.int(0));
        let (heads, tails) = (sums(&zero, gaps.iter()), sums(&zero, gaps.iter().rev()));
        let argument = |j: usize| Probability::new(tails[gaps.len() - j].clone());
        let both = |j: usize| {
            let fall =
                law.slope_increment([&argument(0), &argument(j)], &heads[j], Shape::scalar());
            [law.slope(&law.sample(argument(j))), fall].map(|x| x.base().clone())
        };
        (0..gaps.len()).map(both).collect()
    }
}

/// The sums of the first 0, 1, 2, ... `terms`.
fn sums<'a, T: Enclosure>(zero: &T, terms: impl Iterator<Item = &'a T>) -> Vec<Jet<T>> {
    let mut sums = vec![zero.clone()];
    for (n, term) in terms.enumerate() {
        sums.push(sums[n].add(term));
    }
    sums.into_iter().map(Jet::constant).collect()
}

impl<T: Enclosure> Slopes<T> {
    /// h(r), in the kind of number to which `lift` takes the slopes.
    fn h<R: Real>(&self, r: &R, lift: fn(&T) -> R) -> R {
        let (z, one) = (r.int(1).div(r), r.int(1));
        let (mut u, mut h) = (vec![r.int(0)], r.int(0));
        for (j, a) in self.chain.iter().enumerate() {
            u.push(u[j].add(&one).mul(&lift(a)).mul(&z));
        }
        for round in &self.rounds {
            let last = u[round.len()].clone();
            h = lift(&round[0][0]).mul(&last).mul(&z);
            for (u, [g, fall]) in u.iter_mut().zip(round) {
                *u = lift(g).mul(u).add(&lift(fall).mul(&last)).mul(&z);
            }
        }
        h
    }

    /// Solves h(r) = 1, from the bounds that h(1) and the degrees of h give.
    fn pivot(&self) -> T {
        let one = self.chain[0].int(1);
        let at_one = self.h(&one, T::clone);
        let root = |degree: usize| at_one.pow(&one.div(&one.float(degree as f64)));
        let range = root(self.chain.len() + 1).hull(&root(2 * self.chain.len()));
        let slack = |r: &T| Slack {
            value: self.h(r, T::clone).complement(),
            is_smooth: true,
        };
        let slope = |r: &T| self.h(&Dual::variable(r), Dual::fixed).slope.neg();
        narrowed(range, one.bits().into(), &slack, &slope)
    }
}
