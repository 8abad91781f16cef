//! The chain F_1, ..., F_k and the triangle that gives g_k and H in O(k²) calls of G.

use super::Game;
use crate::arith::{Enclosure, Real};
use crate::law::{Probability, Sample};
use crate::{Play, interrupt};

/// F_j(x) = G(F_{j-1}(x) - x), for j = 1..k.
#[derive(Clone, Debug)]
pub struct Chain<T> {
    pub x: T,
    /// The samples of G that give F_1, ..., F_{k-1}.
    pub inner: Vec<Sample<T>>,
    /// The sample that gives F_k.
    pub last: Sample<T>,
}

impl<T: Real> Chain<T> {
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Sample<T>> {
        self.inner.iter().chain([&self.last])
    }

    /// The sample that gives F_{j+1}.
    pub fn step(&self, j: usize) -> &Sample<T> {
        self.inner.get(j).unwrap_or(&self.last)
    }

    /// Whether x is proved to lie in the interior of the domain [0, c_{k-1}].
    pub fn is_inside(&self) -> bool {
        self.x.base().is_positive()
            && self
                .steps()
                .all(|step| step.argument.p.base().is_positive())
    }

    /// Whether x is proved to lie outside the domain.
    pub fn is_outside(&self) -> bool {
        self.x.base().is_negative()
            || self
                .steps()
                .any(|step| step.argument.p.base().is_negative())
    }
}

/// The row v_0, ..., v_last, on which a round does v_j ← G(s + v_j - v_last) and drops the last.
///
/// After i rounds from (x_0, ..., x_k), the gap v_j - v_{j+1} is
/// g_{i+1}(x_j, x_{j+1}, x_{k-i+1}, ..., x_k), or γ_{i+1} in misère play. Gaps are carried as
/// products of increments, as the difference of two entries would cancel.
pub struct Triangle<'a, T> {
    game: &'a Game<T>,
    /// 1 - v_j, for all entries but the last.
    complements: Vec<T>,
    /// v_j, where it may be needed to more digits than its complement gives.
    values: Vec<Option<T>>,
    /// Whether values may be dropped. They are, unless the domain has to be watched.
    is_lean: bool,
    /// v_last - s.
    subtracted: Probability<T>,
    /// As many of the gaps v_0 - v_1, v_1 - v_2, ... as were asked for.
    pub gaps: Vec<T>,
    /// Whether some argument of G was proved to lie outside [0, 1].
    pub left_domain: bool,
}

impl<'a, T: Real> Triangle<'a, T> {
    /// The row (x_0, ..., x_i), with its first gap. It needs two entries or more.
    pub fn of_row(game: &'a Game<T>, row: &[T]) -> Option<Self> {
        let (last, entries) = row.split_last()?;
        Some(Self {
            game,
            complements: entries.iter().map(T::complement).collect(),
            values: entries.iter().cloned().map(Some).collect(),
            is_lean: false,
            subtracted: Probability::new(last.sub(&game.shift)),
            gaps: vec![entries.first()?.sub(row.get(1)?)],
            left_domain: false,
        })
    }

    /// The row (F_0, ..., F_k), with its first `gaps` gaps.
    pub fn of_chain(game: &'a Game<T>, chain: &Chain<T>, gaps: usize) -> Self {
        let inner = chain.inner.iter().map(|step| step.value.clone());
        let entries = [Probability::one(&chain.x)].into_iter().chain(inner);
        let (values, complements) = entries.map(|v| (Some(v.p), v.q)).unzip();
        let mut gaps_so_far = vec![chain.step(0).value.q.clone()];
        for j in 1..gaps {
            let (a, b) = (chain.step(j - 1), &chain.step(j).argument);
            gaps_so_far.push(game.law.increment(a, b, &gaps_so_far[j - 1]));
        }
        Self {
            game,
            complements,
            values,
            is_lean: game.law.is_exponential(),
            subtracted: game.shifted_down(&chain.last),
            gaps: gaps_so_far,
            left_domain: false,
        }
    }

    /// s + v_j - v_last, from whichever of the values and their complements are smaller.
    #[inline]
    fn argument(&self, j: usize) -> Probability<T> {
        let (complement, y) = (&self.complements[j], &self.subtracted);
        let p = match &self.values[j] {
            Some(value) if y.p.base().estimate() <= 0.5 => value.sub(&y.p),
            _ => y.q.sub(complement),
        };
        let q = complement.add(&y.p);
        Probability { p, q }
    }

    /// Plays one round. False means that only two entries are left, and nothing was done.
    pub fn round(&mut self) -> bool {
        let last = self.complements.len() - 1;
        if last == 0 {
            return false;
        }
        let law = &self.game.law;
        self.gaps.truncate(last);
        for j in 0..=last {
            // Where G depends on the complement alone, most entries need nothing else.
            if self.is_lean && self.gaps.len() < j && j + 1 < last {
                let q = self.complements[j].add(&self.subtracted.p);
                if let Some(exponent) = law.exponent(&q) {
                    (self.values[j], self.complements[j]) = (None, exponent.expm1().negated());
                    continue;
                }
            }
            let sample = law.sample(self.argument(j));
            self.left_domain |= sample.argument.p.base().is_negative();
            self.left_domain |= sample.argument.q.base().is_negative();
            if j < self.gaps.len() {
                self.gaps[j] = law.increment(&sample, &self.argument(j + 1), &self.gaps[j]);
            }
            match j < last {
                true => {
                    (self.values[j], self.complements[j]) = (Some(sample.value.p), sample.value.q)
                }
                false => self.subtracted = self.game.shifted_down(&sample),
            }
        }
        self.complements.pop();
        true
    }

    /// Plays the remaining rounds, and returns g_k or γ_k of the row.
    pub fn finish(&mut self) -> T {
        while self.round() {
            // At large k and high precision, one triangle can outlast a timeout.
            if self.complements.len() > 64 && interrupt::requested() {
                return self.gaps[0].rough(self.gaps[0].base().unknown());
            }
        }
        let difference = self.argument(0).p.sub(&self.game.shift);
        self.gaps[0].meet(&difference)
    }
}

impl<T: Real> Game<T> {
    pub fn chain(&self, x: &T) -> Chain<T> {
        let mut last = self.law.sample(Probability::one(x).minus(x));
        let mut inner = Vec::with_capacity(self.k - 1);
        for _ in 1..self.k {
            let next = self.law.sample(last.value.minus(x));
            inner.push(std::mem::replace(&mut last, next));
        }
        Chain {
            x: x.clone(),
            inner,
            last,
        }
    }

    /// G(a) - s with its complement, for a sample at a.
    pub fn shifted_down(&self, a: &Sample<T>) -> Probability<T> {
        match self.play {
            Play::Normal => a.value.clone(),
            Play::Misere => Probability {
                p: self.excess(a),
                q: a.value.q.add(&self.shift),
            },
        }
    }

    /// The last sample of the triangle, at s + g_k(F_0, ..., F_k). Its excess is H(x).
    pub fn apex(&self, chain: &Chain<T>) -> Sample<T> {
        self.apex_and_gap(chain).0
    }

    fn apex_and_gap(&self, chain: &Chain<T>) -> (Sample<T>, T) {
        let mut triangle = Triangle::of_chain(self, chain, 1);
        let gap = triangle.finish();
        let p = gap.add(&self.shift);
        let q = match triangle.complements.len() {
            1 => triangle.argument(0).q.meet(&p.complement()),
            _ => p.complement(),
        };
        (self.law.sample(Probability { p, q }), gap)
    }

    /// H(x) - H(0), with no subtraction.
    pub fn rise(&self, x: &T) -> T {
        let (apex, gap) = self.apex_and_gap(&self.chain(x));
        self.law
            .increment(&apex, &Probability::new(self.shift.clone()), &gap)
    }

    /// H_k(x) in normal play, and J_k(x) in misère play.
    pub fn h(&self, x: &T) -> T {
        self.excess(&self.apex(&self.chain(x)))
    }

    /// ε = F(x) - x - s, which falls through 0 at the centre.
    pub fn epsilon(&self, chain: &Chain<T>) -> T {
        self.excess(&chain.last).sub(&chain.x)
    }
}
