//! The chain F_1, ..., F_k and the triangle that gives g_k and H in O(k²) calls of G.

use super::Game;
use crate::kernel::arith::{Real, Signed};
use crate::kernel::law::{Probability, Sample};
use crate::kernel::{Play, cancel};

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
    /// All entries but the last.
    entries: Vec<Entry<T>>,
    /// Whether values may be dropped. They are, unless the domain has to be watched.
    is_lean: bool,
    /// v_last - s.
    subtracted: Probability<T>,
    /// As many of the gaps v_0 - v_1, v_1 - v_2, ... as were asked for.
    pub gaps: Vec<T>,
    /// Whether some argument of G was proved to lie outside [0, 1].
    pub left_domain: bool,
}

struct Entry<T> {
    /// 1 - v_j
    complement: T,
    /// v_j, where it may be needed to more digits than its complement gives.
    value: Option<T>,
}

impl<T> From<Probability<T>> for Entry<T> {
    #[inline(always)]
    fn from(Probability { p, q }: Probability<T>) -> Self {
        Self {
            complement: q,
            value: Some(p),
        }
    }
}

impl<'a, T: Real> Triangle<'a, T> {
    /// The row (x_0, ..., x_i), with its first gap. It needs two entries or more.
    pub fn of_row(game: &'a Game<T>, row: &[T]) -> Option<Self> {
        let (last, entries) = row.split_last()?;
        Some(Self {
            game,
            entries: (entries.iter().map(|v| Probability::new(v.clone()).into())).collect(),
            is_lean: false,
            subtracted: Probability::new(last.sub(&game.shift)),
            gaps: vec![entries.first()?.sub(row.get(1)?)],
            left_domain: false,
        })
    }

    /// The row (F_0, ..., F_k), with its first `gaps` gaps.
    pub fn of_chain(game: &'a Game<T>, chain: &Chain<T>, gaps: usize) -> Self {
        let mut entries = Vec::with_capacity(game.k);
        entries.push(Probability::one(&chain.x).into());
        for step in &chain.inner {
            entries.push(step.value.clone().into());
        }
        let mut gaps_so_far = Vec::with_capacity(gaps);
        for j in 0..gaps {
            gaps_so_far.push(match gaps_so_far.last() {
                None => chain.step(0).value.q.clone(),
                Some(gap) => game
                    .law
                    .increment(chain.step(j - 1), &chain.step(j).argument, gap),
            });
        }
        Self {
            game,
            entries,
            is_lean: game.law.is_exponential(),
            subtracted: game.shifted_down(&chain.last),
            gaps: gaps_so_far,
            left_domain: false,
        }
    }

    /// s + v_j - v_last, from whichever of the values and their complements are smaller.
    #[inline]
    fn argument(&self, j: usize) -> Probability<T> {
        let (Entry { complement, value }, y) = (&self.entries[j], &self.subtracted);
        let p = match value {
            Some(value) if y.p.base().estimate() <= 0.5 => value.sub(&y.p),
            _ => y.q.sub(complement),
        };
        let q = complement.add(&y.p);
        Probability { p, q }
    }

    /// Plays one round. False means that only two entries are left, and nothing was done (Lemma 1).
    pub fn round(&mut self) -> bool {
        let last = self.entries.len() - 1;
        if last == 0 {
            return false;
        }
        let law = &self.game.law;
        self.gaps.truncate(last);
        for j in 0..=last {
            // Where G depends on the complement alone, most entries need nothing else.
            let is_plain = self.gaps.is_empty() || (self.gaps.len() < j && j + 1 < last);
            if self.is_lean && is_plain && j < last {
                let q = self.entries[j].complement.add(&self.subtracted.p);
                if let Some(exponent) = law.exponent(&q) {
                    self.entries[j] = Entry {
                        complement: exponent.expm1().negated(),
                        value: None,
                    };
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
                true => self.entries[j] = sample.value.into(),
                false if self.game.play == Play::Normal => self.subtracted = sample.value,
                false => self.subtracted = self.game.shifted_down(&sample),
            }
        }
        self.entries.pop();
        true
    }

    /// Plays the remaining rounds, and returns s + v_0 - v_1. It is unknown after an interruption.
    fn last_argument(&mut self) -> Probability<T> {
        while self.round() {
            // At large k and high precision, one triangle can outlast a timeout.
            if self.entries.len() > 64 && cancel::requested() {
                let y = &self.subtracted.p;
                self.gaps.clear();
                return Probability::new(y.rough(y.base().unknown()));
            }
        }
        self.argument(0)
    }

    /// Plays the remaining rounds, and returns g_k or γ_k of the row.
    pub fn finish(&mut self) -> T {
        let argument = self.last_argument();
        self.gap(&argument)
    }

    fn gap(&self, last_argument: &Probability<T>) -> T {
        let difference = last_argument.p.sub(&self.game.shift);
        self.gaps
            .iter()
            .take(1)
            .fold(difference, |best, gap| gap.meet(&best))
    }
}

impl<T: Real> Game<T> {
    pub fn chain(&self, x: &T) -> Chain<T> {
        let mut argument = Probability::one(x).minus(x);
        let mut inner = Vec::with_capacity(self.k - 1);
        for _ in 1..self.k {
            let step = self.law.sample(argument);
            argument = step.value.minus(x);
            inner.push(step);
        }
        let last = self.law.sample(argument);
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
        self.law.sample(self.apex_argument(chain).0)
    }

    /// The same, at less cost where G depends on the complement alone. It carries no gap, so it is
    /// as good at a point, but wider on a box.
    pub(super) fn apex_without_gaps(&self, chain: &Chain<T>) -> Sample<T> {
        match self.play == Play::Normal && self.law.is_exponential() {
            true => self
                .law
                .sample(Triangle::of_chain(self, chain, 0).last_argument()),
            false => self.apex(chain),
        }
    }

    /// The argument of the apex, and the gap g_k by which it exceeds s.
    pub fn apex_argument(&self, chain: &Chain<T>) -> (Probability<T>, T) {
        let mut triangle = Triangle::of_chain(self, chain, 1);
        let argument = triangle.last_argument();
        let gap = triangle.gap(&argument);
        let p = gap.add(&self.shift);
        let q = argument.q.meet(&p.complement());
        (Probability { p, q }, gap)
    }

    /// H(x) - H(0), with no subtraction.
    pub fn rise(&self, x: &T) -> T {
        let (argument, gap) = self.apex_argument(&self.chain(x));
        let apex = self.law.sample(argument);
        self.law
            .increment(&apex, &Probability::new(self.shift.clone()), &gap)
    }

    /// H_k(x) in normal play, and J_k(x) in misère play (Lemma 1).
    pub fn h(&self, x: &T) -> T {
        self.excess(&self.apex(&self.chain(x)))
    }

    /// ε = F(x) - x - s, which falls through 0 at the centre.
    pub fn epsilon(&self, chain: &Chain<T>) -> T {
        self.excess(&chain.last).sub(&chain.x)
    }
}
