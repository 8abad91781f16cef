//! Every tier against plain MPFR, closed forms and exact rationals, on seeded samples.

mod decimal;
mod jets;
mod moments;
mod operations;
mod sets;

use rug::Float;
use rug::float::Round;

use super::real::Enclosure;
use super::tiers::Big;

/// Binary exponents at which some tier changes its method or ends its range.
const EDGES: [i32; 16] = [
    9,
    20,
    53,
    56,
    106,
    200,
    256,
    312,
    456,
    500,
    512,
    768,
    960,
    1022,
    1074,
    1 << 29,
];

/// Runs a generic check, given a precision and a number of rounds, on every tier.
macro_rules! on_every_tier {
    ($check:ident, $rounds:expr) => {
        $check::<crate::kernel::arith::Fast>(53, $rounds);
        $check::<crate::kernel::arith::Double>(106, $rounds);
        for bits in (2..=60).chain([65, 128, 500, 1600]) {
            $check::<crate::kernel::arith::Big>(bits, $rounds / 50);
        }
    };
}
use on_every_tier;

/// SplitMix64, so that the samples are the same everywhere.
struct Sampler(u64);

impl Sampler {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    fn between(&mut self, lo: i32, hi: i32) -> i32 {
        lo + (self.next() % (u64::from(lo.abs_diff(hi)) + 1)) as i32
    }

    fn sign(&mut self) -> i32 {
        2 * self.between(0, 1) - 1
    }

    /// A number of either sign, with a size from 2^lo to 2^(hi + 1).
    fn sized(&mut self, bits: u32, lo: i32, hi: i32) -> Float {
        let mut x = Float::with_val(bits, 1);
        for word in 1..=bits.div_ceil(64) {
            x += Float::with_val(64, self.next()) >> (64 * word);
        }
        (x * self.sign()) << self.between(lo, hi)
    }

    /// A number of any size, often at the edge of a method or a range.
    fn number(&mut self, bits: u32) -> Float {
        let edge = EDGES[self.between(0, 15) as usize] * self.sign() + self.between(-2, 2);
        let near = |centre: f64, offset: Float| offset + centre;
        match self.between(0, 11) {
            0 => Float::with_val(bits, self.between(-2, 2)),
            1 => Float::with_val(bits, self.sign()) << edge,
            2 | 3 => self.sized(bits, edge, edge),
            4 => self.sized(bits, -1200, 1200),
            5 => near(self.sign().into(), self.sized(bits, -110, -1)),
            6 => {
                let turn = f64::from(self.between(-9, 9)) * std::f64::consts::LN_2;
                near(
                    turn / [2.0, 512.0][self.between(0, 1) as usize],
                    self.sized(bits, -60, -20),
                )
            }
            7 => self.sized(bits, -30, 31),
            8 if self.between(0, 9) == 0 => {
                let end_of_mpfr = self.sign() * ((1 << 30) - 4);
                self.sized(bits, end_of_mpfr, end_of_mpfr)
            }
            _ => self.sized(bits, -4, 3),
        }
    }

    /// A point, a narrow interval or a wide one, with some of its members.
    fn enclosure<T: Enclosure>(&mut self, bits: u32) -> (T, Vec<Float>) {
        let a = self.number(bits);
        let b = match self.between(0, 3) {
            0 | 1 => a.clone(),
            2 => self.sized(bits, -(bits as i32), -1) * &a + &a,
            _ => self.number(bits),
        };
        let (lo, hi) = (a.clone().min(&b), a.max(&b));
        let x = T::from_big(&Big::new(lo.clone(), hi.clone()), bits);
        let middle = (Float::with_val(bits, &lo + &hi) >> 1_u32).clamp(&lo, &hi);
        let mut members = vec![lo.clone(), middle, hi.clone()];
        members.extend((lo < 0 && hi > 0).then(|| Float::new(bits)));
        members.dedup();
        (x, members)
    }
}

fn point<T: Enclosure>(x: &Float, bits: u32) -> T {
    T::from_big(&Big::new(x.clone(), x.clone()), bits)
}

/// Whether `x` is unknown or holds the number that `value` rounds to a precision, in a direction.
/// The ends of `x` are among the numbers rounded to, so the test is exact.
fn holds_rounded<T: Enclosure>(x: &T, value: impl Fn(u32, Round) -> Float) -> bool {
    let big = x.to_big();
    let (lo, hi) = big.ends();
    !x.is_known() || (*lo <= value(lo.prec(), Round::Down) && value(hi.prec(), Round::Up) <= *hi)
}

fn holds<T: Enclosure>(x: &T, value: &Float) -> bool {
    holds_rounded(x, |_, _| value.clone())
}

/// Asserts that `x` holds `value`, with a relative width of at most 2^-`bits`.
#[track_caller]
fn assert_tight<T: Enclosure>(x: &T, value: &Float, bits: i32) {
    assert!(holds(x, value), "{x:?} misses {value}");
    let big = x.to_big();
    let (lo, hi) = big.ends();
    let width = Float::with_val(64, hi - lo) << bits;
    assert!(
        width <= *value.as_abs(),
        "{x:?} lacks {bits} bits of {value:.30}"
    );
}
