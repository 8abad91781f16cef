//! The least fixed point ℓ of H, and the three outcomes that follow from it.

use super::Game;
use super::equation::Equation;
use super::triangle::Chain;
use crate::kernel::Effort;
use crate::kernel::arith::{Big, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::law::Probability;
use crate::kernel::roots::{Function, Root, Zero, implicit, isolate};

/// What is proved about draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Their probability is exactly 0: ℓ = c.
    NoDraws,
    /// It is positive: ℓ < c.
    Draws,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Least<T> {
    /// Holds ℓ, whatever the phase.
    pub loss: T,
    pub phase: Phase,
    /// Whether ℓ is a simple fixed point, and so a smooth function of the parameters.
    pub simple: bool,
}

/// ℓ as found on one tier.
pub(super) enum Located<T> {
    /// A simple root of this equation. There are draws unless it is that of the centre.
    Simple(Equation, Root<T>),
    Within(Phase, T),
}

impl Equation {
    /// What follows if ℓ is a simple root of this equation.
    pub(super) fn phase(self) -> Phase {
        match self {
            Self::Centre => Phase::NoDraws,
            _ => Phase::Draws,
        }
    }
}

impl<T: Signed> Game<T> {
    /// The tree is finite almost surely, so there are no draws (Lemma 5).
    pub fn is_subcritical(&self) -> bool {
        self.mean().complement().is_positive()
    }

    /// -F'(H(0)) < 1, which gives H' < 1 on [H(0), c], so there are no draws (Lemma 7).
    pub fn contracts(&self) -> bool {
        self.contraction_slack().is_positive()
    }

    /// 1 + F'(H(0)).
    pub fn contraction_slack(&self) -> T {
        self.descent(&self.chain(&self.floor())).complement()
    }

    /// 1 - P_k - (1 - G'(s)) (P_1 + ... + P_{k-1}) at H(0). If it is positive, there are no draws
    /// (Lemma 34).
    pub fn damped_slack(&self) -> T {
        self.damped_slack_at(&self.chain(&self.floor()))
    }

    /// It rises with x, so a point left of H(0) serves too.
    fn damped_slack_at(&self, chain: &Chain<T>) -> T {
        let products = self.slope_products(&chain.inner, &chain.last);
        let (longest, others) = (&products[self.k - 1], &products[..self.k - 1]);
        let sum = others.iter().fold(chain.x.int(0), |sum, p| sum.add(p));
        let damping = self.law.slope(&self.origin()).complement();
        longest.add(&sum.mul(&damping)).complement()
    }
}

impl<T: Enclosure> Game<T> {
    /// Whether there are draws, without locating ℓ if a cheap test tells (Lemmas 5, 6 and 34).
    pub fn phase(&self, effort: Effort) -> Phase {
        match () {
            _ if self.is_subcritical() || self.damped_slack().is_positive() => Phase::NoDraws,
            _ if self
                .deflated_at_centre(&self.chain(&self.centre(effort)))
                .is_negative() =>
            {
                Phase::Draws
            }
            _ => self.least(effort).phase,
        }
    }

    /// Searches on the cheapest tier that separates ℓ from the other fixed points.
    pub fn least(&self, effort: Effort) -> Least<T> {
        let (target, loss) = (self.bits(), self.shift.unknown());
        let mut least = Least {
            loss,
            phase: Phase::Unknown,
            simple: false,
        };
        if effort.hardware {
            self.improve(
                &mut least,
                self.convert::<Fast>(53).locate_least(effort),
                effort,
            );
            if !T::MULTIPRECISION && target <= 53 {
                return least;
            }
        }
        let mut bits = 64;
        while !least.simple
            && (bits == 64 || (bits < target && effort.budget.exhausted().is_none()))
        {
            bits *= 2;
            let game = self.convert::<Big>(bits.min(target));
            self.improve(&mut least, game.locate_least(effort), effort);
        }
        least
    }

    fn improve<S: Enclosure>(&self, least: &mut Least<T>, located: Located<S>, effort: Effort) {
        match located {
            Located::Simple(equation, root) => {
                let loss = self.sharpen(equation, &root, effort);
                let phase = equation.phase();
                *least = Least {
                    loss,
                    phase,
                    simple: true,
                };
            }
            Located::Within(phase, range) => {
                least.loss = least.loss.meet(&range.convert(self.bits()));
                if phase != Phase::Unknown {
                    least.phase = phase;
                }
            }
        }
    }

    /// Where the search for fixed points starts: left of H(0), so that no root sits at the end.
    /// See Lemma 4.
    pub fn left_end(&self) -> T {
        let end = self.floor().lower().mul(&self.shift.float(0.75)).lower();
        if end.is_positive() { end } else { end.int(0) }
    }

    /// Tries the cheap ways first. Failing those, ℓ is the first zero of Q, or the centre if none
    /// comes before it (Lemmas 3 to 6, and 34).
    pub(super) fn locate_least(&self, effort: Effort) -> Located<T> {
        let at_centre = || Located::Simple(Equation::Centre, self.locate_centre());
        if self.is_subcritical() {
            return at_centre();
        }
        let start = self.chain(&self.floor().lower().max(&self.shift.int(0)));
        if self.damped_slack_at(&start).is_positive() {
            return at_centre();
        }
        if let Some((equation, root)) = self.march(start, effort.goal) {
            return Located::Simple(equation, root);
        }
        let centre = self.locate_centre();
        let (q, c) = ((Equation::Deflated, self), &centre.range);
        let mut zeros = isolate(&q, self.left_end().hull(&c.upper()), effort.budget);
        let first = match zeros.next() {
            None => return Located::Simple(Equation::Centre, centre),
            Some(Zero::Simple(mut root)) if root.range.is_below(c) => {
                // Newton's steps are too few to reach an ℓ thousands of decades below c.
                if !root.range.is_positive() {
                    root.range = root.range.meet(&self.h(&root.range));
                }
                return Located::Simple(Equation::Deflated, root);
            }
            Some(zero) => zero.range().clone(),
        };
        // No fixed point lies left of `first`. A witness bounds ℓ from above, and else c does.
        let lower = first.lower().min(&c.lower());
        let ranges = [first]
            .into_iter()
            .chain(zeros.map(|zero| zero.range().clone()));
        let beyond = |range: T| {
            let (lower, upper) = (range.lower(), range.upper());
            [upper.clone(), upper.add(&upper.sub(&lower)).upper()]
        };
        let is_witness = |x: &T| x.is_below(c) && q.value(x).is_negative();
        let midway = lower.mul(&c.lower()).sqrt().mid();
        if let Some(witness) = ranges
            .take(4)
            .flat_map(beyond)
            .chain([midway])
            .find(is_witness)
        {
            return Located::Within(Phase::Draws, lower.hull(&witness));
        }
        let steep = self.deflated_at_centre(&self.chain(c)).is_negative();
        Located::Within(
            if steep { Phase::Draws } else { Phase::Unknown },
            lower.hull(&c.upper()),
        )
    }
}

impl<T: Enclosure> Game<Jet<T>> {
    /// ℓ as a function of the parameters, which are jets of `shape` (Lemma 13).
    pub fn loss_jet(&self, least: &Least<T>, shape: &'static Shape) -> Jet<T> {
        let loss = &least.loss;
        match least.phase {
            _ if shape.len() == 1 || !least.simple => Jet::constant(loss.clone())
                .padded(shape)
                .rough(loss.clone()),
            Phase::NoDraws => self.centre_jet(loss, shape),
            _ => {
                let slope = (Equation::Deflated, &self.base()).dual(loss).slope;
                implicit(
                    &Root {
                        range: loss.clone(),
                        slope,
                    },
                    shape,
                    |x| self.deflated(x),
                )
            }
        }
    }
}

impl<T: Real> Game<T> {
    /// The probabilities of a win, 1 - F(ℓ) + s, and of a draw, F(ℓ) - ℓ - s (Lemma 4).
    pub fn win_and_draw(&self, loss: &T, phase: Phase) -> (T, T) {
        if phase == Phase::NoDraws && loss.base().estimate() < 0.5 {
            return (loss.complement(), loss.int(0));
        }
        win_and_draw(loss, self.shifted_down(&self.chain(loss).last), phase)
    }
}

/// The same, where `rest` is F(ℓ) - s.
pub(super) fn win_and_draw<T: Real>(loss: &T, rest: Probability<T>, phase: Phase) -> (T, T) {
    let draw = rest.p.sub(loss);
    match phase {
        Phase::NoDraws => (rest.q.meet(&loss.complement()), loss.int(0)),
        _ if draw.base().is_positive() => (rest.q, draw),
        _ => {
            let clamped = draw.base().max(&draw.base().int(0));
            (rest.q, draw.with_base(clamped))
        }
    }
}
