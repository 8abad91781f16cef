//! The least fixed point ℓ of H, and the three outcomes that follow from it.

use std::cmp::Ordering;

use super::equation::Equation;
use super::{Chain, Game};
use crate::arith::{Big, Dual, Enclosure, Fast, Jet, Real, Shape};
use crate::solve::{Budget, Effort, Function, Root, Zero, implicit, isolate};

/// Steps towards ℓ, after which a search is cheaper.
const MARCH_STEPS: usize = 20;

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
enum Located<T> {
    /// A simple root of this equation. There are draws unless it is that of the centre.
    Simple(Equation, Root<T>),
    Within(Phase, T),
}

impl<T: Enclosure> Game<T> {
    /// The tree is finite almost surely, so there are no draws.
    pub fn is_subcritical(&self) -> bool {
        self.mean().complement().is_positive()
    }

    /// -F'(H(0)) < 1, which gives H' < 1 on [H(0), c], so there are no draws.
    pub fn contracts(&self) -> bool {
        self.contraction_slack().is_positive()
    }

    /// 1 + F'(H(0)).
    pub fn contraction_slack(&self) -> T {
        self.descent(&self.chain(&self.floor())).complement()
    }

    /// Whether there are draws, without locating ℓ if a cheap test tells.
    pub fn phase(&self, effort: Effort) -> Phase {
        match () {
            _ if self.is_subcritical() || self.contracts() => Phase::NoDraws,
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
                self.convert::<Fast>(53).locate_least(effort.budget),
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
            self.improve(&mut least, game.locate_least(effort.budget), effort);
        }
        least
    }

    fn improve<S: Enclosure>(&self, least: &mut Least<T>, located: Located<S>, effort: Effort) {
        match located {
            Located::Simple(equation, root) => {
                let loss = self.sharpen(equation, &root, effort);
                let phase = match equation {
                    Equation::Centre => Phase::NoDraws,
                    _ => Phase::Draws,
                };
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
    pub(super) fn left_end(&self) -> T {
        let end = self.floor().lower().mul(&self.shift.float(0.75)).lower();
        if end.is_positive() { end } else { end.int(0) }
    }

    /// Moves a lower bound a on ℓ to the right, until H' < 1 from a to a fixed point. That takes a
    /// few steps except near a transition, and needs no search for the centre.
    fn march(&self, start: Chain<T>) -> Option<Located<T>> {
        let (game, mut chain, mut stride) = (self.dual(), start, 1.5);
        for _ in 0..MARCH_STEPS {
            let (a, rise) = (
                &chain.x,
                self.excess(&self.quick_apex(&chain)).sub(&chain.x),
            );
            let length = rise
                .upper()
                .mul(&a.float(stride))
                .add(&a.mul(&a.float(1e-9)));
            let range = a.hull(&a.add(&length).upper());
            let across = game.chain(&Dual::variable(&range));
            let slope = game.excess(&game.quick_apex(&across)).slope.sub(&a.int(1));
            if !across.is_inside() || !slope.is_known() {
                return None;
            }
            // H(x) - x is positive up to the lower end of this, and if it falls, negative beyond it.
            let zero = |slope: &T| a.sub(&rise.div(slope));
            if slope.is_negative() && zero(&slope).is_below(&range.upper()) {
                let root = Root {
                    range: range.meet(&zero(&slope)),
                    slope,
                };
                return self.only_fixed_point(root, &range, game.epsilon(&across));
            }
            let steepest = slope.lower().max(&a.int(-1));
            if !steepest.is_negative() || !rise.is_positive() {
                return None;
            }
            stride = 1.5 / -steepest.estimate();
            chain = self.chain(&zero(&steepest).min(&range.upper()).lower());
        }
        None
    }

    /// ℓ, given that `root` holds the only fixed point up to the end of `range`, and ε on `range`.
    fn only_fixed_point(&self, root: Root<T>, range: &T, epsilon: Dual<T>) -> Option<Located<T>> {
        let side = match epsilon.value.is_positive() {
            true => Ordering::Less,
            false => self.side(&range.upper())?,
        };
        let (equation, slope) = match side {
            Ordering::Less => (Equation::Fixed, root.slope),
            _ => (Equation::Centre, epsilon.slope),
        };
        let root = Root { slope, ..root }.refreshed(&(equation, self));
        Some(Located::Simple(equation, root.contract(&(equation, self))?))
    }

    /// ℓ is the first zero of Q, or the centre if none comes before it.
    fn locate_least(&self, budget: &Budget) -> Located<T> {
        let at_centre = || Located::Simple(Equation::Centre, self.locate_centre());
        if self.is_subcritical() {
            return at_centre();
        }
        let start = self.chain(&self.floor().lower().max(&self.shift.int(0)));
        if self.descent(&start).complement().is_positive() {
            return at_centre();
        }
        if let Some(located) = self.march(start) {
            return located;
        }
        let centre = self.locate_centre();
        let (q, c) = ((Equation::Deflated, self), &centre.range);
        let mut zeros = isolate(&q, self.left_end().hull(&c.upper()), budget);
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
    /// ℓ as a function of the parameters, which are jets of `shape`.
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
    /// The probabilities of a win, 1 - F(ℓ) + s, and of a draw, F(ℓ) - ℓ - s.
    pub fn win_and_draw(&self, loss: &T, phase: Phase) -> (T, T) {
        if phase == Phase::NoDraws && loss.base().estimate() < 0.5 {
            return (loss.complement(), loss.int(0));
        }
        let rest = self.shifted_down(&self.chain(loss).last);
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
}
