//! exp and log on the hardware tier. The platform's own have no proved error bounds; those used
//! here are derived in `docs/arithmetic.md`, in units of u = 2⁻⁵³.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

use wide::f64x2;

use super::ends::{Ends, two_to};
use super::real::{Enclosure, Real, Signed};
use super::tiers::{Fast, STEP};

/// Covers a relative error of 3.5u, and the rounding of the bound itself.
const ERROR: f64 = 5.0 * two_to(-53);
/// log 2 to 32 bits, so that its products with integers below 2²¹ are exact.
const LN_2_HIGH: f64 = f64::from_bits(0x3FE6_2E42_FEE0_0000);
const LN_2_LOW: f64 = f64::from_bits(0x3DEA_39EF_3579_3C76);
/// Beyond this the reduction is not exact, and MPFR takes over.
const EXP_RANGE: f64 = 1e6;

/// 1/2!, 1/3!, ..., 1/13!
pub(super) const EXP_SERIES: [f64; 12] = {
    let (mut series, mut factorial, mut i) = ([0.0; 12], 1.0, 0);
    while i < series.len() {
        factorial *= (i + 2) as f64;
        series[i] = 1.0 / factorial;
        i += 1;
    }
    series
};

/// Bounds on numbers that `lo` and `hi` approximate to within 3.5u.
#[inline(always)]
fn bounds(lo: f64, hi: f64) -> Ends {
    Ends::new(lo, hi).widened(ERROR)
}

/// (n, m) with exp x ≈ 2ⁿ (1 + m), for two numbers x of a size up to `EXP_RANGE`.
#[inline(always)]
fn reduced_exp(x: f64x2) -> ([i32; 2], [f64; 2]) {
    // Adding it leaves the nearest integer in the last bits.
    const TO_INTEGER: f64 = 1.5 * two_to(52);
    let sum = x * LOG2_E + TO_INTEGER;
    let n = sum - TO_INTEGER;
    let r = (x - n * LN_2_HIGH) - n * LN_2_LOW;
    let square = r * r;
    let (mut even, mut odd) = (f64x2::splat(EXP_SERIES[10]), f64x2::splat(EXP_SERIES[11]));
    for i in [8, 6, 4, 2, 0] {
        even = even * square + EXP_SERIES[i];
        odd = odd * square + EXP_SERIES[i + 1];
    }
    let m = r + square * (even + r * odd);
    (sum.to_array().map(|n| n.to_bits() as i32), m.to_array())
}

#[inline(always)]
pub fn exp_pair(x: &Fast) -> (Fast, Fast) {
    if x.scale() < 0 || (x.scale() == 0 && x.ends_at(0).are_within(0.0, two_to(-56))) {
        // |x| ≤ 2⁻⁵⁶, so exp x is within one double of 1, and exp x - 1 of x.
        let one = match x.is_zero() {
            true => Fast::point(1.0),
            false => Fast::between(1.0_f64.next_down(), 1.0_f64.next_up()),
        };
        return (one, x.nudged());
    }
    exp_pair_by_series(x)
}

fn exp_pair_by_series(x: &Fast) -> (Fast, Fast) {
    if x.scale() != 0 || !x.ends_at(0).are_within(0.0, EXP_RANGE) {
        return exp_pair_out_of_range(x);
    }
    let ([low_n, high_n], [low_m, high_m]) = reduced_exp(f64x2::new([x.lo(), x.hi()]));
    let (near, factor) = (bounds(low_m, high_m), bounds(1.0 + low_m, 1.0 + high_m));
    if low_n == high_n && low_n.abs() < STEP / 2 {
        let exp = factor.scaled(two_to(low_n));
        let far = exp.add(Ends::new(-1.0, -1.0)).outward();
        return (
            Fast::new(exp, 0),
            Fast::new(if low_n == 0 { near } else { far }, 0),
        );
    }
    let exp = match high_n - low_n {
        gap @ 0..STEP => Fast::shifted(Ends::new(factor.lo(), factor.hi() * two_to(gap)), low_n),
        _ => (Fast::shifted(factor, low_n).lower()).hull(&Fast::shifted(factor, high_n).upper()),
    };
    let far = exp.sub(&Fast::point(1.0));
    let expm1 = match (low_n, high_n) {
        (0, _) => Fast::point(near.lo()).hull(&far.upper()),
        (_, 0) => far.lower().hull(&Fast::point(near.hi())),
        _ => far,
    };
    (exp, expm1)
}

#[cold]
fn exp_pair_out_of_range(x: &Fast) -> (Fast, Fast) {
    if !x.is_known() {
        return (*x, *x);
    }
    let (exp, expm1) = x.to_big().exp_pair();
    (exp.convert(x.bits()), expm1.convert(x.bits()))
}

/// log((1 + s) / (1 - s)) = 2 (s + s³/3 + ...), for |s| < 0.172 with a relative error of 2u.
fn log_ratio(s: f64) -> Fast {
    let square = s * s;
    let tail = (1..=10).rfold(0.0, |sum, n| (sum + 1.0 / f64::from(2 * n + 1)) * square);
    let log = 2.0 * (s + s * tail);
    Fast::new(bounds(log, log), 0)
}

/// log(x · 2^(256 scale)), for a normal x > 0.
fn ln_point(x: f64, scale: i32) -> Fast {
    let exponent = (x.to_bits() >> 52) as i32 - 1023;
    let exponent = exponent + i32::from(x * two_to(-exponent) > SQRT_2);
    let m = x * two_to(-exponent);
    let ln_2 = Fast::between(LN_2, LN_2.next_up());
    let whole = ln_2.mul(&Fast::point(f64::from(exponent + scale * STEP)));
    whole.add(&log_ratio((m - 1.0) / (m + 1.0)))
}

pub fn ln(x: &Fast) -> Fast {
    match x.is_positive() {
        true => ln_point(x.lo(), x.scale()).hull(&ln_point(x.hi(), x.scale())),
        false => x.unknown(),
    }
}

pub fn ln1p(x: &Fast) -> Fast {
    let at = |end: Fast| match end.scale() {
        // log(1 + x) = x / (1 + ξ), with ξ between 0 and x.
        ..0 => end.div(&end.hull(&end.int(0)).add(&end.int(1))),
        0 if (-0.29..0.41).contains(&end.lo()) => log_ratio(end.lo() / (2.0 + end.lo())),
        _ => ln(&end.add(&end.int(1))),
    };
    at(x.lower()).hull(&at(x.upper()))
}
