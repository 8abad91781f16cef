//! The coordinates (w, t) in which `draws` proofs work, and the quantities that they test.
//!
//! x = H(0)^{1-w} c^w runs from H(0), below every fixed point, to the centre. So the region to
//! cover is a rectangle whatever the law, and it never leaves the domain of H.

use crate::kernel::Effort;
use crate::kernel::arith::{Dual, Enclosure, Jet, Real};
use crate::kernel::game::{Game, Games};
use crate::kernel::roots::Taylor;

/// A game of the family, with both ends of the w-axis as jets in t.
pub struct Frame<T> {
    pub game: Game<Jet<T>>,
    centre: T,
    log_floor: Jet<T>,
    log_centre: Jet<T>,
    /// log(c / H(0))
    length: Jet<T>,
}

/// log H(exp z).
fn h<R: Real<Base: Enclosure>>(game: &Game<R>, z: &R) -> R {
    game.log_excess(&game.quick_apex(&game.chain(&z.exp())))
}

impl<T: Enclosure> Frame<T> {
    /// `centre` encloses c for every value of the parameters `t`, which have one shape.
    pub fn new(games: Games, t: &[Jet<T>], centre: T) -> Self {
        let (game, shape) = (games.at(t), t[0].shape());
        let is_valid = || games.is_valid(&Vec::from_iter(t.iter().map(|t| t.base().clone())));
        let log_floor = game.log_excess(&game.origin());
        let mut log_centre = game.log_centre(&centre, shape);
        if shape.len() > 1 && !is_valid() {
            log_centre = log_centre.rough(centre.ln());
        }
        Self {
            length: log_centre.sub(&log_floor),
            game,
            centre,
            log_floor,
            log_centre,
        }
    }

    /// For a family with one parameter.
    pub fn at(games: Games, t: &T, effort: Effort) -> Self {
        let centre = games.at(std::slice::from_ref(t)).centre(effort);
        Self::new(games, &[Jet::constant(t.clone())], centre)
    }

    /// Tightens a frame on a box by Taylor forms, given the frame in its middle.
    pub fn tightened(self, taylor: &Taylor<T>, middle: &Self) -> Self {
        let tight = |jet: Jet<T>, middle| {
            let range = taylor.range(&jet, middle);
            jet.with_base(range)
        };
        let log_centre = tight(self.log_centre, &middle.log_centre);
        Self {
            centre: self.centre.meet(&log_centre.base().exp()),
            log_floor: tight(self.log_floor, &middle.log_floor),
            length: tight(self.length, &middle.length),
            log_centre,
            game: self.game,
        }
    }

    pub fn log_x(&self, w: &Jet<T>) -> Jet<T> {
        let blend = w
            .complement()
            .mul(&self.log_floor)
            .add(&w.mul(&self.log_centre));
        blend.meet(&self.log_floor.add(&w.mul(&self.length)))
    }

    /// The w of a given x.
    pub fn position(&self, x: &T) -> T {
        x.ln().sub(self.log_floor.base()).div(self.length.base())
    }

    /// φ = log H(x) - log x.
    pub fn phi(&self, w: &Jet<T>) -> Jet<T> {
        let z = self.log_x(w);
        h(&self.game, &z).sub(&z)
    }

    /// The derivatives of h(z) = log H(exp z) at z = log x, from the first, σ, to the `order`th.
    pub fn slopes(&self, w: &Jet<T>, order: usize) -> Vec<Jet<T>> {
        let z = self.log_x(w);
        if order == 1 && z.shape().len() == 1 {
            let h = h(&self.game.base().dual(), &Dual::variable(z.base()));
            let slope = if h.value.is_known() { h.slope } else { h.value };
            return vec![Jet::constant(slope)];
        }
        let shape = z.shape().extend(1, order);
        let h = h(&self.game, &z.perturbed(shape, 0));
        (1..=order).map(|n| h.derivative(shape, n)).collect()
    }

    /// Q(x).
    pub fn deflated(&self, w: &Jet<T>) -> Jet<T> {
        self.game.deflated(&self.log_x(w).exp())
    }

    /// q = Q(c).
    pub fn q(&self) -> Jet<T> {
        let change = self.log_centre.clone().with_base(self.centre.int(0));
        let centre = change
            .exp()
            .scaled(&self.centre)
            .with_base(self.centre.clone());
        self.game.deflated_at_centre(&self.game.chain(&centre))
    }

    /// H''(c) / 2. Its small terms get only `bits`.
    pub fn curvature(&self, bits: u32) -> T {
        self.game.base().curvature(&self.centre, bits)
    }
}
