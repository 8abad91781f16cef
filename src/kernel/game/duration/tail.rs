//! The sums over the rest of an orbit, as power series at ℓ with a bounded remainder.
//!
//! The variable is y = (ℓ - x) / σ, in which H is h(y) = (ℓ - H(x)) / σ. With u = ℓ - x and
//! φ = u + F(x) - F(ℓ), the sums A = Σ φ(H^m x) and B = Σ (8 (m + 1) φ - 4u)(H^m x) solve
//!
//! ```text
//! A - A∘h = φ        B - B∘h = 8A - 4u
//! ```

use crate::kernel::arith::{Enclosure, Fast, Jet, Real, Shape};
use crate::kernel::cancel;
use crate::kernel::game::Game;

/// Enclosures of the exact Taylor coefficients of y¹, ..., yⁿ. No series has a constant term.
pub struct Series<'a, T> {
    game: &'a Game<T>,
    loss: &'a T,
    /// σ, a point near the radius of convergence, which keeps the coefficients in range.
    scale: T,
    h: Vec<T>,
    phi: Vec<T>,
    /// A and B.
    sums: [Vec<T>; 2],
}

/// A and B at one point.
pub struct Tail<T> {
    pub sums: [T; 2],
    /// An estimate of log₂ of the error in B that a point closer to ℓ would cure.
    pub truncation: f64,
}

/// The jets of h and φ about every point of `x`, without their values.
fn expand<T: Enclosure>(game: &Game<T>, x: &T, scale: &T, order: usize) -> [Jet<T>; 2] {
    let shape = Shape::scalar().extend(1, order);
    let u = Jet::constant(x.int(0)).perturbed(shape, 0).scaled(scale);
    let game = game.jet();
    let chain = game.chain(&u.neg().with_base(x.clone()));
    let h = game.excess(&game.apex(&chain)).map(&|c| c.div(scale).neg());
    [h, u.add(&chain.last.value.p)].map(|jet| match jet.base().is_known() {
        true => jet.with_base(x.int(0)),
        false => jet.padded(shape).map(&T::unknown),
    })
}

/// (c₁ y + ... + cₙ yⁿ + last yⁿ⁺¹) / y.
fn over_y<T: Real>(coefficients: &[T], last: &T, y: &T) -> T {
    (coefficients.iter()).rfold(last.clone(), |sum, c| sum.mul(y).add(c))
}

fn dot<'a, T: Real + 'a>(zero: T, a: &[T], b: impl IntoIterator<Item = &'a T>) -> T {
    (a.iter().zip(b)).fold(zero, |sum, (a, b)| sum.add(&a.mul(b)))
}

impl<'a, T: Enclosure> Series<'a, T> {
    /// `slack` is about 1 - H'(ℓ). `None` means an interruption.
    pub fn new(game: &'a Game<T>, loss: &'a T, slack: &T, order: usize) -> Option<Self> {
        let (scale, zero) = (loss.mul(slack).mid(), loss.int(0));
        let [h, phi] = expand(game, loss, &scale, order)
            .map(|jet| (1..=order).map(|i| jet.coefficient(i)).collect::<Vec<T>>());
        let [mut a, mut b] = [phi.clone(), vec![zero.clone(); order]];
        b[0] = scale.mul(&zero.int(-4));
        // The coefficients of h^{j+1}, from that of y^{j+1} on.
        let mut power = h.clone();
        for j in 0..order {
            if j > LAST_RESORT && cancel::requested() {
                return None;
            }
            let divisor = power[0].complement();
            a[j] = a[j].div(&divisor);
            b[j] = b[j].add(&a[j].mul(&zero.int(8))).div(&divisor);
            for (i, c) in power.iter().enumerate().skip(1) {
                a[j + i] = a[j + i].add(&a[j].mul(c));
                b[j + i] = b[j + i].add(&b[j].mul(c));
            }
            let product = |i: usize| dot(zero.clone(), &power[..=i], h[..=i].iter().rev());
            power = (0..power.len() - 1).map(product).collect();
        }
        let sums = [a, b];
        Some(Self {
            game,
            loss,
            scale,
            h,
            phi,
            sums,
        })
    }

    /// An estimate of log₂ of the distance from ℓ at which B's error is 2^`tolerance`.
    pub fn reach(&self, tolerance: f64) -> f64 {
        let order = self.h.len() as f64;
        let last = self.sums[1].iter().enumerate().rev().take(2);
        let growth = last.map(|(j, c)| {
            let size = (c.log_magnitude() - self.sums[1][0].log_magnitude()) / j.max(1) as f64;
            self.sums[1][0].log_magnitude() + size * order
        });
        let next = growth.fold(f64::NEG_INFINITY, f64::max);
        self.scale.log_magnitude() + (tolerance - next) / (order + 1.0)
    }

    /// A(x) and B(x), for x_1 ≤ x ≤ ℓ. They are unknown unless H contracts [x, ℓ] towards ℓ.
    pub fn at(&self, x: &T, hardware: bool) -> Tail<T> {
        let (order, zero) = (self.h.len() as u64, x.int(0));
        let y = self.loss.sub(x).div(&self.scale).max(&zero);
        let range = y.hull(&zero);
        let [h_rest, phi_rest, a_rest, b_rest] = match hardware {
            true => self.remainders::<Fast>(x, &range, 53),
            false => self.remainders::<T>(x, &range, self.game.bits()),
        };
        // Each step multiplies y by a member of `ratio`.
        let ratio = over_y(&self.h, &h_rest, &range).max(&zero);
        let geometric = |power: u64| match ratio.complement().is_positive() {
            true => zero.int(1).div(&ratio.powi(power).complement()),
            false => zero.unknown(),
        };
        let a_error = phi_rest.add(&a_rest).mul(&geometric(order + 1));
        let b_error = (a_error.mul(&zero.int(8)).add(&b_rest)).mul(&geometric(order + 1));
        // Beyond the radius of convergence, these geometric sums are all there is.
        let rough_a = over_y(&self.phi, &phi_rest, &range).mul(&geometric(1));
        let rough_b =
            (rough_a.mul(&zero.int(8)).sub(&self.scale.mul(&zero.int(4)))).mul(&geometric(1));
        let [a, b] = &self.sums;
        Tail {
            truncation: b_error.mul(&range.powi(order + 1)).log_magnitude(),
            sums: [
                over_y(a, &a_error, &y).meet(&rough_a).mul(&y),
                over_y(b, &b_error, &y).meet(&rough_b).mul(&y),
            ],
        }
    }

    /// Lagrange's remainders on [x, ℓ], which is `range` in y: the coefficients of yⁿ⁺¹ in h, in φ,
    /// and in the polynomials of A and B composed with h. They need few digits.
    fn remainders<S: Enclosure>(&self, x: &T, range: &T, bits: u32) -> [T; 4] {
        let next = self.h.len() + 1;
        let (between, scale) = (x.hull(self.loss).convert(bits), self.scale.convert(bits));
        let [h, phi] = expand::<S>(&self.game.convert(bits), &between, &scale, next);
        let h = h.with_base(range.convert(bits));
        let last = |jet: &Jet<S>| jet.coefficient(next).convert::<T>(self.game.bits());
        let powers = std::iter::successors(Some(h.clone()), |power| Some(power.mul(&h)));
        let powers: Vec<T> = powers.take(next - 1).map(|power| last(&power)).collect();
        let [a, b] = self.sums.each_ref().map(|sum| dot(x.int(0), sum, &powers));
        [last(&h), last(&phi), a, b]
    }
}

/// The order for an orbit that was stopped early. It is cheap, so it ignores an interruption.
pub const LAST_RESORT: usize = 6;
