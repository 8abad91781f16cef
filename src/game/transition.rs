//! Solutions of the equations of a transition. They are local: one may lie where draws already
//! exist, and only a global proof tells.

use super::{Game, GameFamily, Span};
use crate::arith::{Big, Dual, Enclosure, Fast, Real};
use crate::interrupt;
use crate::solve::{Solution, System};

/// How far the search looks on an unbounded range to which the tail lemma does not apply.
pub const HORIZON: u32 = 1000;
/// Values of the parameter that the search samples.
const SAMPLES: i32 = 64;

/// How draws appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A fixed point leaves the centre: F(c) = c + s and H'(c) = 1.
    Continuous,
    /// A pair of fixed points is born left of the centre: H(x) = x and H'(x) = 1.
    Jump,
}

/// The side of a transition that has draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Side {
    /// Larger values of the parameter.
    Above,
    /// Smaller values of the parameter.
    Below,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if *self == Self::Jump {
            "jump"
        } else {
            "continuous"
        })
    }
}

impl std::fmt::Display for Side {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if *self == Self::Above {
            "above"
        } else {
            "below"
        })
    }
}

/// The equations in (x, t).
impl System for (Kind, &GameFamily) {
    fn residuals<R: Real>(&self, unknowns: &[R]) -> Vec<R> {
        let (x, game) = (&unknowns[0], self.1.at(&unknowns[1]));
        match self.0 {
            Kind::Continuous => {
                let chain = game.chain(x);
                vec![game.epsilon(&chain), game.deflated_at_centre(&chain)]
            }
            Kind::Jump => {
                let h = game.dual().h(&Dual::variable(x));
                vec![h.value.sub(x), h.slope.sub(&x.int(1))]
            }
        }
    }
}

/// A box in (x, t) with exactly one solution of the equations of its kind.
#[derive(Clone, Debug)]
pub struct LocalTransition {
    pub kind: Kind,
    /// The side on which H'(c) > 1, or on which the new pair exists.
    pub draws: Side,
    solution: Solution<Big>,
}

impl LocalTransition {
    /// Certifies a solution near (x, t), at which the law is valid and x is where it belongs.
    pub fn near(family: &GameFamily, kind: Kind, x: &Fast, t: &Fast) -> Option<Self> {
        Self::near_on(family, kind, [*x, *t])
            .or_else(|| Self::near_on::<Big>(family, kind, [x.convert(192), t.convert(192)]))
    }

    pub fn near_on<T: Enclosure>(family: &GameFamily, kind: Kind, guess: [T; 2]) -> Option<Self> {
        let solution = Solution::near(&(kind, family), &guess.map(|value| value.mid()))?;
        let (x, t, j) = (
            &solution.unknowns[0],
            &solution.unknowns[1],
            &solution.jacobian,
        );
        let game = family.at(t);
        let placed = match kind {
            Kind::Continuous => game.chain(x).is_inside(),
            Kind::Jump => game.side(x) == Some(std::cmp::Ordering::Less),
        };
        // The determinant is F'(c) - 1 times dQ(c)/dt, or -H'' ∂H/∂t.
        let determinant = j[0][0].mul(&j[1][1]).sub(&j[0][1].mul(&j[1][0]));
        let draws = if determinant.is_positive() {
            Side::Above
        } else {
            Side::Below
        };
        let solution = solution.to_big();
        (placed && determinant.is_nonzero() && family.is_valid(t)).then_some(Self {
            kind,
            draws,
            solution,
        })
    }

    pub fn x(&self) -> &Big {
        &self.solution.unknowns[0]
    }

    pub fn t(&self) -> &Big {
        &self.solution.unknowns[1]
    }

    pub fn refine(&mut self, family: &GameFamily, bits: u32) {
        self.solution.refine(&(self.kind, family), bits);
    }
}

impl GameFamily {
    /// The solutions of one kind that a scan of `span` finds, in increasing order. There may be others.
    pub fn scan(&self, kind: Kind, span: &Span) -> Vec<LocalTransition> {
        let count = |t: f64| {
            let game = self.at(&Fast::point(t));
            match kind {
                _ if game.is_subcritical() || game.contracts() => Some(0),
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
            .take_while(|_| !interrupt::requested());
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
        let within = |t: &Big| {
            let end = |value| Big::around(value, t.bits());
            !t.is_below(&end(&span.from)) && !span.to.as_ref().is_some_and(|to| end(to).is_below(t))
        };
        found.retain(|transition| within(transition.t()));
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
