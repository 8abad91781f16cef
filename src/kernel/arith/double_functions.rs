//! exp and log on the double-double tier. `docs/arithmetic.md` derives the error bounds.

use std::f64::consts::LOG2_E;
use std::sync::LazyLock;

use rug::float::Constant;

use super::ends::two_to;
use super::fast_functions::EXP_SERIES;
use super::real::{Enclosure, Real, Signed};
use super::tiers::{BITS, Big, Double, Fast, U};

/// exp reduces its argument by multiples of log 2 / `TABLE`.
const TABLE: i32 = 256;
/// Terms of the series that need both halves of a double-double.
const LONG_TERMS: usize = 5;
/// The terms after those, for which doubles suffice.
const SHORT_TERMS: usize = 5;

/// Constants of exp, enclosed by MPFR.
struct Constants {
    step: Double,
    /// 2^(j / `TABLE`) - 1, from j = -`TABLE` / 2 on.
    powers: Vec<Double>,
    /// 1/1!, 1/2!, ...
    series: [Double; LONG_TERMS],
}

static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| {
    let ln_2 = Big::around(Constant::Log2, 2 * BITS);
    let (one, step) = (ln_2.int(1), ln_2.div(&ln_2.int(TABLE)));
    let (root, first) = (step.exp(), one.float(0.5).sqrt());
    let powers = std::iter::successors(Some(first), |power| Some(power.mul(&root)));
    let powers = powers.map(|power| power.sub(&one).convert(BITS));
    let coefficient = |i| one.div(&one.int((1..=i as i32 + 1).product()));
    Constants {
        step: step.convert(BITS),
        powers: powers.take(TABLE as usize).collect(),
        series: std::array::from_fn(|i| coefficient(i).convert(BITS)),
    }
});

/// exp r - 1, for |r| ≤ 2⁻⁹.
#[inline]
fn small_expm1(r: &Double, series: &[Double; LONG_TERMS]) -> Double {
    let c = r.hi;
    let short = EXP_SERIES[LONG_TERMS - 1..][..SHORT_TERMS].iter();
    let (mut hi, mut lo) = (short.rfold(0.0, |sum, a| sum * c + a), 0.0);
    // Horner's rule for (exp c - 1) / c, where `lo` collects the exact errors of `hi`.
    for a in series.iter().rev() {
        let product = c * hi;
        let low = c.mul_add(hi, -product) + c * lo;
        hi = a.hi + product;
        lo = (product - (hi - a.hi)) + (a.lo + low);
    }
    let at_c = Double::new(hi, lo, 8.0 * U * U).mul(&r.float(c));
    // From c to r, by the mean value theorem.
    let slope = Double::new(1.0 + c * hi, 0.0, 2.0 * U + 1.002 * r.spread());
    at_c.add(&Double::new(r.lo, 0.0, r.rad).mul(&slope))
}

pub fn exp_pair(x: &Double) -> (Double, Double) {
    if !(x.hi.abs() < 600.0 && x.rad < two_to(-11)) {
        let (exp, expm1) = x.to_big().exp_pair();
        return (exp.convert(BITS), expm1.convert(BITS));
    }
    let (constants, one) = (&*CONSTANTS, x.int(1));
    let n = (x.hi * (LOG2_E * f64::from(TABLE)) + 0.5_f64.copysign(x.hi)) as i32;
    let r = x.sub(&constants.step.mul(&x.int(n)));
    let m = small_expm1(&r, &constants.series);
    let (whole, j) = (
        (n + TABLE / 2).div_euclid(TABLE),
        (n + TABLE / 2).rem_euclid(TABLE),
    );
    // exp x = 2^whole (1 + power) (1 + m). Leaving out the 1s keeps the digits of exp x - 1.
    let power = constants.powers[j as usize];
    let (power, rise) = match j == TABLE / 2 {
        true => (x.int(0), m),
        false => (power, power.add(&one).mul(&m)),
    };
    let exp = power.add(&one).add(&rise);
    if whole == 0 {
        return (exp, power.add(&rise));
    }
    let exp = exp.shifted(whole);
    (exp, exp.sub(&one))
}

/// log x = y + log(1 + d) for any y, with d = x exp(-y) - 1. `None` unless the `guess` makes d tiny.
fn corrected_log(x: &Double, x_minus_1: &Double, guess: Fast) -> Option<Double> {
    let y = x.float(guess.estimate());
    let (exp, expm1) = exp_pair(&y.neg());
    let d = match y.hi.abs() < 0.5 {
        true => x_minus_1.mul(&exp).add(&expm1),
        false => x.mul(&exp).sub(&x.int(1)),
    };
    let square = d.sqr();
    let rest = Double::new(0.0, 0.0, square.mul(&d).size());
    let correction = d.sub(&square.mul(&d.float(0.5))).add(&rest);
    (d.size() < two_to(-30)).then(|| y.add(&correction))
}

pub fn ln(x: &Double) -> Double {
    corrected_log(x, &x.sub(&x.int(1)), Fast::point(x.hi).ln())
        .unwrap_or_else(|| x.through_mpfr(Big::ln))
}

pub fn ln1p(x: &Double) -> Double {
    corrected_log(&x.add(&x.int(1)), x, Fast::point(x.hi).ln1p())
        .unwrap_or_else(|| x.through_mpfr(Big::ln1p))
}
