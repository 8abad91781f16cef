//! The centre c: the one solution of F(x) = x + s.

use std::cmp::Ordering;
use std::f64::consts::LN_2;

use super::Game;
use super::equation::Equation;
use crate::kernel::arith::{Dual, Enclosure, Fast, Jet, Real, Shape, Signed};
use crate::kernel::law::Sample;
use crate::kernel::roots::{Function, Root, implicit};
use crate::kernel::{Effort, Play};

fn log_of<T: Enclosure>(x: &T) -> f64 {
    x.log_magnitude() * LN_2
}

/// About the middle of a parameter. It is no point, or p and 1 - p could contradict each other.
fn typical<T: Enclosure>(x: &T) -> T {
    let blur = x.float(0.5_f64.powi(x.bits().min(50) as i32 - 4));
    match x.accuracy() > 40.0 {
        true => x.clone(),
        false => x.mid().add(&x.mid().mul(&blur).symmetric()),
    }
}

impl<T: Signed> Game<T> {
    /// On which side of the centre `x` is proved to lie.
    ///
    /// Left needs x inside the domain, where ε falls. Right needs nothing: were x ≤ c, it would be
    /// in the domain, with ε ≥ 0 (Lemma 4).
    pub fn side(&self, x: &T) -> Option<Ordering> {
        let chain = self.chain(x);
        let epsilon = self.epsilon(&chain);
        match () {
            _ if !x.is_nonnegative() => None,
            _ if chain.is_outside() || epsilon.is_negative() => Some(Ordering::Greater),
            _ => (chain.is_inside() && epsilon.is_positive()).then_some(Ordering::Less),
        }
    }

    /// Whether 0 < x < c and H(x) < x, so that there are draws (Lemma 4).
    pub fn is_witness(&self, x: &T) -> bool {
        self.side(x) == Some(Ordering::Less) && self.h(x).is_below(x)
    }
}

impl<T: Enclosure> Game<T> {
    /// c_{k-1}, where the domain of F_k and H ends.
    pub fn domain_end(&self, effort: Effort) -> T {
        match self.k {
            1 => self.shift.int(1),
            k => Game::new(self.law.clone(), k - 1, Play::Normal, self.bits()).centre(effort),
        }
    }

    /// Encloses the centre at the game's precision.
    pub fn centre(&self, effort: Effort) -> T {
        self.centre_near(None, effort)
    }

    /// The same, where the search may start from a `guess`.
    pub fn centre_near(&self, guess: Option<&T>, effort: Effort) -> T {
        let start = guess.map(log_of);
        if !effort.hardware {
            return self.bracket_centre(start).range;
        }
        let rough = self.convert::<Fast>(53).bracket_centre(start);
        let centre = self.sharpen(Equation::Centre, &rough, effort);
        // A typed formula has no complement, so doubles may lose a tiny centre in 1 - x.
        match T::MULTIPRECISION && centre.accuracy() < 8.0 && self.floor().accuracy() > 64.0 {
            true => centre.meet(&self.bracket_centre(start).range),
            false => centre,
        }
    }

    pub fn locate_centre(&self) -> Root<T> {
        self.bracket_centre(None)
    }

    /// Brackets the centre between two points whose sides are proved, on this tier alone (Lemma 3).
    fn bracket_centre(&self, start: Option<f64>) -> Root<T> {
        let one = self.shift.int(1);
        let known = self
            .floor()
            .lower()
            .max(&one.int(0))
            .meet(&one.int(0).hull(&one))
            .hull(&one);
        let (log, spread) = self.guess_centre(start);
        let end = |side: Ordering| {
            let at = |offset: f64| one.float(log + f64::from(side as i8) * offset).exp().mid();
            let holds = |offset: f64| self.side(&at(offset)) == Some(side);
            let first = spread + 1e-13 * (1.0 + log.abs());
            // With wide parameters Newton stalls, so the bracket itself has to be tight.
            let mut tries = [1.02, 1.1, 1.25, 1.5]
                .into_iter()
                .chain((1..64).map(|i| 2_f64.powi(i)));
            let is_good = |offset: f64| !at(offset).is_inside(&known) || holds(offset);
            let factor = tries.find(|factor| is_good(factor * first))?;
            let mut good = factor * first;
            while factor < 1.1 && good > 0.1 * first.max(1.0) && holds(0.85 * good) {
                good *= 0.85;
            }
            let end = at(good);
            end.is_inside(&known).then_some(end)
        };
        let lower = end(Ordering::Less).unwrap_or_else(|| known.lower());
        let range = lower.hull(&end(Ordering::Greater).unwrap_or_else(|| known.upper()));
        let equation = (Equation::Centre, self);
        let root = Root {
            slope: equation.dual(&range).slope,
            range,
        };
        root.clone().contract(&equation).unwrap_or(root)
    }

    /// Estimates log c, and how far it varies with the parameters, by Newton's method on
    /// log(F - s) - log x, kept within a bracket.
    fn guess_centre(&self, start: Option<f64>) -> (f64, f64) {
        let typical = self.map(&typical);
        let (game, mut low, mut high) = (typical.dual(), log_of(&typical.floor()).max(-3e8), 0.0);
        let start = start.filter(|start| (low..high).contains(start));
        let (origin, mut log, mut slope) = (low - 1.0, start.unwrap_or(low), -1.0);
        for _ in 0..100 {
            let x = self.shift.float(log).exp().mid();
            let chain = game.chain(&Dual::variable(&x));
            let Dual { value, slope: rate } = game.excess(&chain.last);
            let gap = if value.is_positive() {
                log_of(&value) - log
            } else {
                f64::NAN
            };
            let left = gap > 0.0 && !chain.is_outside();
            *(if left { &mut low } else { &mut high }) = log;
            slope = rate.mul(&x).div(&value).estimate() - 1.0;
            let step = gap / slope;
            // A step is short also next to a zero of F - s, or at a root far outside the domain.
            let is_far_out = |link: &Sample<Dual<T>>| {
                let margin = x.mul(&x.float(1e-4));
                link.argument.p.value.add(&margin).is_negative()
            };
            if step.abs() < 1e-7 * (1.0 + log.abs()).sqrt()
                && gap.abs() < 0.5
                && (left || gap <= 0.0 && !chain.steps().any(is_far_out))
            {
                log -= step;
                break;
            }
            // c is often near H(0), and F flat there, so a step or a cut goes by distance from it.
            let (newton, reach) = (log - step, origin + 4.0 * (log - origin));
            log = match low < newton && newton < high {
                true => newton.min(reach),
                false => origin + ((low - origin) * (high - origin)).sqrt(),
            };
            if high - low < 1e-14 * (1.0 + log.abs()) {
                break;
            }
        }
        let x = self.shift.float(log).exp().mid();
        let value = self.excess(&self.chain(&x).last);
        let spread = (log_of(&value) - log) / slope;
        (
            log,
            if spread.is_finite() {
                spread.abs().min(1.0)
            } else {
                0.0
            },
        )
    }
}

impl<T: Enclosure> Game<Jet<T>> {
    /// log c as a function of the parameters, which are jets of `shape`, given an enclosure of c.
    ///
    /// The equation is log(F(x) - s) = log x, since c varies like an exponential.
    pub fn log_centre(&self, centre: &T, shape: &'static Shape) -> Jet<T> {
        let log = centre.ln();
        if shape.len() == 1 {
            return Jet::constant(log);
        }
        let scaled = Dual {
            value: centre.clone(),
            slope: centre.clone(),
        };
        let game = self.base().dual();
        let slope = game
            .log_excess(&game.chain(&scaled).last)
            .slope
            .sub(&centre.int(1));
        let residual = |change: &Jet<T>| {
            let chain = self.chain(&change.exp().scaled(centre));
            self.log_excess(&chain.last).sub(change)
        };
        implicit(
            &Root {
                range: centre.int(0),
                slope,
            },
            shape,
            residual,
        )
        .with_base(log)
    }

    /// c as a function of the parameters, which are jets of `shape`, given an enclosure of it.
    pub fn centre_jet(&self, centre: &T, shape: &'static Shape) -> Jet<T> {
        let change = self.log_centre(centre, shape).with_base(centre.int(0));
        change.exp().scaled(centre).with_base(centre.clone())
    }
}
