//! The game's formulas need only arithmetic and a sign, so they run on a type that is no interval.

use crate::kernel::Play;
use crate::kernel::arith::jet::Jet;
use crate::kernel::arith::real::{Real, Sealed, Signed};
use crate::kernel::arith::shape::Shape;
use crate::kernel::arith::tiers::Big;
use crate::kernel::game::Game;
use crate::kernel::law::Pgf;

const ORDER: usize = 4;

/// A function of ε, for all small ε > 0. Its sign is that of its first coefficient other than 0.
#[derive(Clone)]
struct Germ(Jet<Big>);

impl Germ {
    fn leading(&self) -> Option<Big> {
        let mut coefficients = (0..=ORDER).map(|n| self.0.coefficient(n));
        coefficients.find(|c| !c.is_zero())
    }
}

/// Hands operations to the jet.
macro_rules! forward {
    ($($name:ident($($other:ident)?)),*) => {$(
        fn $name(&self $(, $other: &Self)?) -> Self {
            Self(self.0.$name($(&$other.0)?))
        }
    )*};
}

impl Sealed for Germ {}

impl Real for Germ {
    type Base = Self;

    forward!(add(y), sub(y), mul(y), div(y), meet(y));
    forward!(neg(), sqr(), sqrt(), ln(), ln1p());

    fn constant(value: Self) -> Self {
        value
    }
    fn base(&self) -> &Self {
        self
    }
    fn with_base(self, value: Self) -> Self {
        value
    }
    fn map(&self, f: &impl Fn(&Self) -> Self) -> Self {
        f(self)
    }
    fn exp_pair(&self) -> (Self, Self) {
        (Self(self.0.exp()), Self(self.0.expm1()))
    }
    fn exp_moment(&self, n: usize) -> Self {
        Self(self.0.exp_moment(n))
    }
}

impl Signed for Germ {
    fn bits(&self) -> u32 {
        self.0.base().bits()
    }
    fn from_big(value: &Big, bits: u32) -> Self {
        Self(Jet::constant(Big::from_big(value, bits)))
    }
    fn float(&self, x: f64) -> Self {
        Self(Jet::constant(self.0.base().float(x)))
    }
    fn is_known(&self) -> bool {
        self.0.base().is_known()
    }
    fn is_positive(&self) -> bool {
        self.leading().is_some_and(|c| c.is_positive())
    }
    fn is_negative(&self) -> bool {
        self.neg().is_positive()
    }
    fn is_nonnegative(&self) -> bool {
        self.is_positive()
    }
    fn estimate(&self) -> f64 {
        self.0.base().estimate()
    }
    fn log_magnitude(&self) -> f64 {
        self.0.base().log_magnitude()
    }
    fn power_from_zero(&self, _: &Self) -> Self {
        self.unknown()
    }
    fn spanning(&self, _: &Self) -> Self {
        self.unknown()
    }
    fn max(&self, other: &Self) -> Self {
        match () {
            _ if self.is_below(other) => other.clone(),
            _ if other.is_below(self) => self.clone(),
            _ => self.unknown(),
        }
    }
}

#[test]
fn the_triangle_runs_on_germs() {
    let shape = Shape::scalar().extend(1, ORDER);
    let rate = Germ(Jet::constant(Big::around(0, 128)).perturbed(shape, 0));
    let game = Game::new(Pgf::Poisson { rate }, 2, Play::Normal, 128);
    let x = game.shift.float(0.5);
    let h = game.h(&x);
    // H_2(x) = G(G(1 - F_2) - G(F_1 - F_2)), which is 1 - λ + O(λ²) for the mean λ = ε.
    assert!(h.is_below(&x.int(1)) && x.is_below(&h));
    let slope = h.0.coefficient(1).estimate();
    assert!((slope + 1.0).abs() < 1e-30, "{slope}");
}
