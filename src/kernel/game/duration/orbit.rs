//! The orbit x_m = H^m(0), and the law of T that it gives round by round.

use crate::kernel::arith::{Dual, Enclosure, Fast, Real, Signed};
use crate::kernel::game::Game;
use crate::kernel::law::Probability;
use crate::kernel::{Effort, Play, cancel};

/// log₂ of the width up to which the hardware tier's H' serves. It multiplies only an error.
const COARSE_SLOPE: f64 = -20.0;

/// Applies H again and again. Plain evaluation would widen x_m by a constant factor at each step,
/// so this uses the mean value form, which multiplies an error by H' and no more.
pub struct Orbit<'a, T> {
    game: &'a Game<T>,
    dual: Game<Dual<T>>,
    coarse: Option<Game<Dual<Fast>>>,
}

impl<T: Enclosure> Game<Dual<T>> {
    /// H' and F' on `x`.
    pub(super) fn slopes(&self, x: &T) -> [T; 2] {
        let chain = self.chain(&Dual::variable(x));
        let h = self.excess(&self.apex(&chain));
        [h, chain.last.value.p].map(|f| match f.value.is_known() {
            true => f.slope,
            false => f.value,
        })
    }
}

impl<'a, T: Enclosure> Orbit<'a, T> {
    pub fn new(game: &'a Game<T>, effort: Effort) -> Self {
        let coarse = effort.hardware.then(|| game.convert::<Fast>(53).dual());
        let dual = game.dual();
        Self { game, dual, coarse }
    }

    /// H(x) and F(x), for two evaluations of H, or three where the hardware tier does not serve.
    pub fn step(&self, x: &T, evaluations: &mut u64) -> (T, Probability<T>) {
        let coarse = (self.coarse.as_ref()).map(|game| game.slopes(&x.convert(53)));
        *evaluations += 1 + u64::from(coarse.is_some());
        let [h_slope, f_slope] = match coarse {
            Some([h, f]) if f.is_known() && h.is_known() && h.log_width() < COARSE_SLOPE => {
                [h, f].map(|slope| slope.convert(self.game.bits()))
            }
            _ => {
                *evaluations += 1;
                self.dual.slopes(x)
            }
        };
        let middle = x.mid();
        let (chain, offset) = (self.game.chain(&middle), x.sub(&middle));
        let h = self.game.excess(&self.game.apex(&chain));
        let fall = f_slope.mul(&offset).neg();
        (h.add(&h_slope.mul(&offset)), chain.last.value.minus(&fall))
    }

    /// P(T = 0), ..., P(T = rounds - 1). An interruption leaves the rest unknown.
    ///
    /// Each is a difference of neighbours, which cancels in the end. It is also a slope times the
    /// gap before, which is accurate in the end. One of the two keeps half of the working digits.
    pub fn distribution(&self, rounds: usize) -> Vec<T> {
        let game = self.game;
        let mut masses = Vec::with_capacity(rounds + 1);
        masses.extend((game.play == Play::Misere).then(|| game.shift.clone()));
        let (mut before, mut f_before) = (game.shift.int(0), Probability::one(&game.shift));
        let (mut x, mut gap) = (game.floor(), game.floor());
        while masses.len() < rounds && !cancel::requested() {
            let (next, f) = self.step(&x, &mut 0);
            let [h_slope, f_slope] = self.dual.slopes(&before.hull(&x));
            let win = fall(&f_before, &f).meet(&f_slope.mul(&gap).neg());
            let next_gap = next.sub(&x).meet(&h_slope.mul(&gap));
            masses.extend([gap, win].map(|mass| mass.meet(&x.int(0).hull(&x.int(1)))));
            (before, f_before, x, gap) = (x, f, next, next_gap);
        }
        masses.resize(rounds, x.unknown());
        masses
    }
}

/// a - b, from the values or from their complements, whichever keeps more digits.
pub fn fall<T: Real>(a: &Probability<T>, b: &Probability<T>) -> T {
    a.p.sub(&b.p).meet(&b.q.sub(&a.q))
}
