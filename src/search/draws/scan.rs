//! Looks for transitions in floats. What it finds are guesses, which Krawczyk's test certifies.

use crate::kernel::arith::{Enclosure, Fast, Real, Signed};
use crate::kernel::cancel;
use crate::kernel::game::{Game, GameFamily, Kind, LocalTransition, Span};

/// How far the search looks on an unbounded range to which the tail lemma does not apply.
pub const HORIZON: u32 = 1000;
/// Values of the parameter that the search samples.
const SAMPLES: i32 = 64;

impl GameFamily {
    /// A small integer at which the tail lemma applies, if the law is Poisson.
    pub fn tail_start(&self) -> Option<u32> {
        let candidates = (self.k as u32 + 1..).take(if self.is_poisson() {
            20 * self.k + 20
        } else {
            0
        });
        candidates
            .into_iter()
            .find(|&lambda| self.in_tail(&Fast::point(lambda.into())))
    }

    /// The solutions of one kind that a scan of `span` finds, in increasing order. There may be others.
    pub fn scan(&self, kind: Kind, span: &Span) -> Vec<LocalTransition> {
        let count = |t: f64| {
            let game = self.at(&Fast::point(t));
            match kind {
                _ if game.is_subcritical() || game.damped_slack().is_positive() => Some(0),
                Kind::Continuous => game.is_steep().map(usize::from),
                Kind::Jump => Some(
                    game.profile()
                        .windows(2)
                        .filter(|y| y[0].1 * y[1].1 < 0.0)
                        .count(),
                ),
            }
        };
        let samples = self
            .samples(span)
            .into_iter()
            .take_while(|_| !cancel::requested());
        let counts: Vec<_> = samples.filter_map(|t| Some((t, count(t)?))).collect();
        let step = if kind == Kind::Jump { 2 } else { 1 };
        let mut found: Vec<LocalTransition> = Vec::new();
        for pair in counts
            .windows(2)
            .filter(|pair| pair[0].1.abs_diff(pair[1].1) >= step)
        {
            let same = |t| count(t).is_some_and(|n| n.abs_diff(pair[0].1) < step);
            let t = boundary(pair[0].0, pair[1].0, same);
            found.extend(self.solve_near(kind, t));
        }
        found.sort_by(|a, b| a.t().estimate().total_cmp(&b.t().estimate()));
        found.dedup_by(|a, b| a.t().intersect(b.t()).is_some());
        found
    }

    /// Certifies a solution whose parameter is close to `t`.
    pub fn solve_near(&self, kind: Kind, t: f64) -> Option<LocalTransition> {
        let t = Fast::point(t);
        let game = self.at(&t);
        let starts = match kind {
            Kind::Continuous => vec![game.locate_centre().range],
            Kind::Jump => {
                // Where Q comes closest to 0 at a turning point.
                let profile = game.profile();
                let turns = profile
                    .windows(3)
                    .filter(|y| (y[1].1 - y[0].1) * (y[2].1 - y[1].1) <= 0.0);
                let mut turns: Vec<_> = turns.map(|y| y[1]).collect();
                turns.sort_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
                turns.into_iter().map(|(x, _)| x).take(3).collect()
            }
        };
        starts
            .iter()
            .find_map(|x| LocalTransition::near(self, kind, x, &t))
    }

    /// Points of `span`, crowded towards its ends, where a law changes fastest.
    pub fn samples(&self, span: &Span) -> Vec<f64> {
        let from = span.from.to_f64();
        let fractions = (0..=SAMPLES).map(|i| f64::from(i) / f64::from(SAMPLES));
        let tail = self.tail_start().map(f64::from);
        match (span.to.as_ref().map(rug::Rational::to_f64), tail) {
            (None, None) => fractions
                .map(|u| from + f64::from(HORIZON).powf(2.0 * u - 1.0))
                .collect(),
            (to, _) => {
                let to = to
                    .unwrap_or(f64::INFINITY)
                    .min(tail.unwrap_or(f64::INFINITY))
                    .max(from);
                let logistic = |u: f64| 1.0 / (1.0 + (-(6.8 * (u - 0.5)).sinh() * 1.2).exp());
                let inner = fractions.map(|u| from + (to - from) * logistic(u));
                let all = [from].into_iter().chain(inner).chain([to]);
                all.filter(|&t| self.is_valid(&Fast::point(t))).collect()
            }
        }
    }
}

/// Estimates where `is_left` stops holding between `left` and `right`.
pub fn boundary(mut left: f64, mut right: f64, is_left: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..24 {
        let middle = 0.5 * (left + right);
        *(if is_left(middle) {
            &mut left
        } else {
            &mut right
        }) = middle;
    }
    0.5 * (left + right)
}

impl Game<Fast> {
    /// An estimate of whether H'(c) > 1.
    pub fn is_steep(&self) -> Option<bool> {
        let q = self.deflated_at_centre(&self.chain(&self.locate_centre().range));
        q.is_known().then(|| q.mid().is_negative())
    }

    /// Estimates of log(H(x) / x) / (1 - w) at x = H(0)^{1-w} c^w, for some w in [0, 1). They have
    /// the sign of Q. There are fewer for large k, where each costs more.
    pub fn profile(&self) -> Vec<(Fast, f64)> {
        let (floor, centre) = (
            self.floor().mid().ln(),
            self.locate_centre().range.mid().ln(),
        );
        let count = (2000 / self.k).clamp(4, 48);
        let at = |i: usize| {
            let w = i as f64 / count as f64;
            let x = floor
                .add(&centre.sub(&floor).mul(&Fast::point(w)))
                .exp()
                .mid();
            let rise = self.h(&x).div(&x).ln().estimate() / (1.0 - w);
            (
                x,
                if i == 0 {
                    rise.max(f64::MIN_POSITIVE.sqrt())
                } else {
                    rise
                },
            )
        };
        (0..count).map(at).collect()
    }
}
