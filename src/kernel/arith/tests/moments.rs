//! Moments against their power series.

use rug::Float;

use super::{Sampler, assert_tight, holds, on_every_tier, point};
use crate::kernel::arith::real::{Enclosure, Real, Signed};
use crate::kernel::arith::tiers::{Big, Double, Fast};

/// Σ xʲ / (j! (n + j + 1)), to over 2000 bits for |x| ≤ 64.
fn series(x: &Float, n: usize) -> Float {
    let (mut term, mut sum) = (Float::with_val(2400, 1), Float::new(2400));
    for j in (1..).take_while(|&j| j < 1000) {
        sum += term.clone() / (n as u32 + j);
        term = term * x / j;
        if term.get_exp().is_none_or(|exponent| exponent < -2400) {
            break;
        }
    }
    sum
}

#[test]
fn moments_hold_the_series_on_intervals() {
    fn check<T: Enclosure>(bits: u32, rounds: u32) {
        let mut sampler = Sampler(bits.into());
        for _ in 0..rounds {
            let (a, b) = (sampler.sized(bits, -70, 4), sampler.sized(bits, -3, 4));
            let n = sampler.between(0, 12) as usize;
            let (x, value) = (point::<T>(&a, bits), series(&a, n));
            let wide = x.hull(&point(&b, bits)).exp_moment(n);
            assert!(holds(&x.exp_moment(n), &value), "{n} {x:?}");
            assert!(wide.is_known() && holds(&wide, &value) && holds(&wide, &series(&b, n)));
        }
    }
    on_every_tier!(check, 200);
}

#[test]
fn moments_are_tight_at_every_size_and_order() {
    let mut sampler = Sampler(1);
    for n in [0, 1, 2, 3, 7, 30, 100] {
        let sizes = (-20..=5).chain([-40, -60, -120, -1000]);
        let points = sizes.map(|size| sampler.sized(53, size, size));
        for a in points.chain([Float::new(53)]) {
            let value = series(&a, n);
            assert_tight(&point::<Fast>(&a, 53).exp_moment(n), &value, 42);
            assert_tight(&point::<Double>(&a, 106).exp_moment(n), &value, 88);
            assert_tight(&point::<Big>(&a, 500).exp_moment(n), &value, 460);
        }
    }
}

#[test]
fn moments_of_huge_and_unknown_arguments() {
    // Far to the left, Iₙ(x) is n! / |x|ⁿ⁺¹ but for a term of size exp x.
    let value = Float::with_val(200, 6) / 1e12 / 1e12 / 1e12 / 1e12;
    assert_tight(&Fast::point(-1e12).exp_moment(3), &value, 45);
    assert!(!Fast::point(1e12).exp_moment(3).is_known());
    assert!(!Fast::point(f64::NAN).exp_moment(3).is_known());
}
