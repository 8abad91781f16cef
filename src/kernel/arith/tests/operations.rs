//! Each operation holds MPFR's correctly rounded result, and little else.

use rug::Float;
use rug::float::{Constant, Round};
use rug::ops::Pow;

use super::{Sampler, assert_tight, holds_rounded, on_every_tier, point};
use crate::kernel::arith::long_exp;
use crate::kernel::arith::real::{Enclosure, Real, Signed};
use crate::kernel::arith::tiers::{Big, Double, Fast};

struct Operation<T> {
    name: &'static str,
    ours: fn(&T, &T) -> T,
    mpfr: fn(&Float, &Float, u32, Round) -> Float,
}

fn operations<T: Enclosure>() -> Vec<Operation<T>> {
    macro_rules! table {
        ($(|$x:ident, $y:pat_param| $ours:expr => $mpfr:expr;)*) => {
            vec![$(Operation {
                name: stringify!($ours),
                ours: |$x: &T, $y| $ours,
                mpfr: |$x, $y, bits, round| Float::with_val_round(bits, $mpfr, round).0,
            }),*]
        };
    }
    table! {
        |x, y| x.add(y) => x + y;
        |x, y| x.sub(y) => x - y;
        |x, y| x.mul(y) => x * y;
        |x, y| x.div(y) => x / y;
        |x, y| x.max(y) => x.max_ref(y);
        |x, y| x.min(y) => x.min_ref(y);
        |x, y| x.pow(y) => x.pow(y);
        |x, _| x.neg() => -x;
        |x, _| x.abs() => x.abs_ref();
        |x, _| x.complement() => 1 - x;
        |x, _| x.sqr() => x.square_ref();
        |x, _| x.powi(0) => x.pow(0);
        |x, _| x.powi(5) => x.pow(5);
        |x, _| x.sqrt() => x.sqrt_ref();
        |x, _| x.exp() => x.exp_ref();
        |x, _| x.expm1() => x.exp_m1_ref();
        |x, _| x.exp_pair().0 => x.exp_ref();
        |x, _| x.exp_pair().1 => x.exp_m1_ref();
        |x, _| x.ln() => x.ln_ref();
        |x, _| x.ln1p() => x.ln_1p_ref();
    }
}

#[test]
fn results_hold_the_true_value() {
    fn check<T: Enclosure>(bits: u32, rounds: u32) {
        let mut sampler = Sampler(bits.into());
        for Operation { name, ours, mpfr } in operations::<T>() {
            for _ in 0..rounds {
                let ((x, xs), (y, ys)) = (sampler.enclosure(bits), sampler.enclosure(bits));
                let result = ours(&x, &y);
                let ys = &ys[..if name.contains("(y)") { ys.len() } else { 1 }];
                for (a, b) in xs.iter().flat_map(|a| ys.iter().map(move |b| (a, b))) {
                    let held = holds_rounded(&result, |bits, round| mpfr(a, b, bits, round));
                    assert!(held, "{name} is {result:?} for {x:?}, {y:?}");
                }
            }
        }
    }
    on_every_tier!(check, 3000);
}

/// Asserts that at points with sizes from 2^lo to 2^hi, the operations that `chosen` accepts lose at
/// most `lost` bits.
fn assert_loss<T: Enclosure>(bits: u32, (lo, hi): (i32, i32), lost: i32, chosen: fn(&str) -> bool) {
    let mut sampler = Sampler(1);
    for Operation { name, ours, mpfr } in operations::<T>() {
        for _ in (0..300).filter(|_| chosen(name)) {
            let short = bits.min(53);
            let (a, b) = (sampler.sized(short, lo, hi), sampler.sized(short, lo, hi));
            let value = mpfr(&a, &b, 2 * bits + 64, Round::Nearest);
            let result = ours(&point(&a, bits), &point(&b, bits));
            assert_eq!(result.is_known(), value.is_finite(), "{name} at {a}, {b}");
            if value.is_finite() {
                assert_tight(&result, &value, bits as i32 - lost);
            }
        }
    }
}

#[test]
fn results_at_points_are_tight() {
    let all = |name: &str| !name.contains("pow(");
    let no_exp = |name: &str| !name.contains("pow(") && !name.contains("exp");
    for sizes in [(-3, 1), (-12, -7), (-100, 2)] {
        assert_loss::<Fast>(53, sizes, 6, all);
        assert_loss::<Double>(106, sizes, 9, all);
        for bits in [24, 64, 200, 1600] {
            assert_loss::<Big>(bits, sizes, 5, all);
        }
    }
    assert_loss::<Fast>(53, (-3000, 26), 6, all);
    assert_loss::<Fast>(53, (15, 26), 6, all);
    assert_loss::<Fast>(53, (-1500, 1500), 6, no_exp);
    assert_loss::<Double>(106, (3, 8), 16, all);
    assert_loss::<Double>(106, (-150, 150), 9, no_exp);
    assert_loss::<Fast>(53, (-3, 1), 10, |name| name.contains("pow("));
}

#[test]
fn results_on_intervals_are_little_wider_than_the_range() {
    fn check<T: Enclosure>(bits: u32, width: i32) {
        let mut sampler = Sampler(2);
        for Operation { name, ours, mpfr } in operations::<T>() {
            let mut ends = || {
                let lo = sampler.sized(bits, -3, -2).abs();
                [lo.clone(), lo + sampler.sized(bits, width, width).abs()]
            };
            let (xs, ys) = (ends(), ends());
            let interval = |[lo, hi]: [Float; 2]| T::from_big(&Big::new(lo, hi), bits);
            let result = ours(&interval(xs.clone()), &interval(ys.clone())).to_big();
            let corner = |i: usize| mpfr(&xs[i / 2], &ys[i % 2], 2 * bits, Round::Nearest);
            let least = (1..4).map(corner).fold(corner(0), |a, b| a.min(&b));
            let range = (1..4).map(corner).fold(corner(0), |a, b| a.max(&b)) - least;
            let (lo, hi) = result.ends();
            assert!(hi.clone() - lo <= range * 1.01, "{name} at {bits} bits");
        }
    }
    check::<Fast>(53, -4);
    check::<Fast>(53, -30);
    check::<Double>(106, -20);
    check::<Double>(106, -80);
    for width in [-4, -40, -150] {
        check::<Big>(200, width);
        check::<Big>(1600, width);
    }
}

/// The bounds of the hardware series are nearly reached only at rare arguments, so take many.
#[test]
fn hardware_functions_hold_on_dense_samples() {
    fn check<T: Enclosure>(bits: u32, chosen: fn(&str) -> bool) {
        let mut sampler = Sampler(3);
        for Operation { name, ours, mpfr } in operations::<T>() {
            for _ in (0..20_000).filter(|_| chosen(name)) {
                let mut operand = || point::<T>(&sampler.sized(bits, -10, 3), bits).mid();
                let (x, y) = (operand(), operand());
                let (a, b) = (x.to_big(), y.to_big());
                let value = |bits, round| mpfr(a.ends().0, b.ends().0, bits, round);
                assert!(
                    holds_rounded(&ours(&x, &y), value),
                    "{name} at {x:?}, {y:?}"
                );
            }
        }
    }
    check::<Fast>(53, |name| name.contains("pair") || name.contains("ln"));
    check::<Double>(106, |name| {
        ["pair", "ln", "add", "mul", "div"]
            .iter()
            .any(|n| name.contains(n))
    });
}

/// The terms of second order in the shortcuts show only on the widest intervals that take them.
#[test]
fn shortcuts_of_big_hold_at_their_widest() {
    let mut sampler = Sampler(5);
    for Operation { name, ours, mpfr } in operations::<Big>() {
        for bits in [128, 1600].repeat(40) {
            let mut ends = || {
                let lo = sampler.sized(bits, -1, 12);
                [lo.clone(), (sampler.sized(bits, -35, -33) * &lo).abs() + lo]
            };
            let (xs, ys) = (ends(), ends());
            let interval = |[lo, hi]: [Float; 2]| Big::new(lo, hi);
            let result = ours(&interval(xs.clone()), &interval(ys.clone()));
            for i in 0..4 {
                let corner = |bits, round| mpfr(&xs[i / 2], &ys[i % 2], bits, round);
                assert!(holds_rounded(&result, corner), "{name} at {xs:?}, {ys:?}");
            }
        }
    }
}

#[test]
fn long_exponentials_hold_the_true_value_and_are_tight() {
    let mut sampler = Sampler(6);
    for size in [-66, -64, -63, -30, -3, -1, 0, 5, 28].repeat(3) {
        let bits = sampler.between(20_000, 33_000) as u32;
        // Short arguments leave blocks of zeros, or of ones if they are negative.
        let length = [2, 300, bits][sampler.between(0, 2) as usize];
        let x = Float::with_val(bits, sampler.sized(length, size, size));
        for Operation { name, ours, mpfr } in operations::<Big>() {
            if ["x.exp()", "x.expm1()"].contains(&name) {
                let result = ours(&point(&x, bits), &point(&x, bits));
                assert!(holds_rounded(&result, |bits, round| mpfr(
                    &x, &x, bits, round
                )));
                assert!(
                    result.accuracy() > f64::from(bits - 3),
                    "{name} near 2^{size}"
                );
            }
        }
        // Rounding to the precision of x would hide a small error in the guard bits.
        if let Some(exp) = long_exp::exp(&x) {
            let value = Float::with_val(2 * bits, x.exp_ref());
            assert!(*exp.ends().0 < value && value < *exp.ends().1);
        }
    }
}

#[test]
fn double_exponentials_hold_the_true_value() {
    let mut sampler = Sampler(8);
    for round in 0..40_000 {
        // Next to the edge of a table's entry the series is at its worst, and near 0 nothing else adds to the radius.
        let edge = Float::with_val(106, Constant::Log2) * sampler.between(-3, 3) / 512;
        let x = match round % 3 {
            0 => edge + sampler.sized(106, -60, -9),
            1 => sampler.sized(53, -14, -9),
            _ => sampler.sized(106, -120, 8),
        };
        let (exp, expm1) = point::<Double>(&x, 106).exp_pair();
        assert!(
            holds_rounded(&exp, |bits, round| Float::with_val_round(
                bits,
                x.exp_ref(),
                round
            )
            .0),
            "{x}"
        );
        assert!(
            holds_rounded(&expm1, |bits, round| Float::with_val_round(
                bits,
                x.exp_m1_ref(),
                round
            )
            .0),
            "{x}"
        );
    }
}

#[test]
fn short_and_tiny_exponentials_hold_the_true_value_and_are_tight() {
    let mut sampler = Sampler(7);
    let all = operations::<Big>();
    let both = Vec::from_iter(
        all.iter()
            .filter(|one| one.name.starts_with("x.exp"))
            .take(2),
    );
    for round in 0..30_000 {
        let bits = sampler.between(2, if round % 10 == 0 { 2000 } else { 520 }) as u32;
        let x = match round % 3 {
            0 => sampler.sized(bits, -(bits as i32) - 12, 0),
            1 => sampler.sized(bits, -3, 21),
            // Next to the edge of a table's entry.
            _ => {
                let edge = Float::with_val(bits, Constant::Log2) * sampler.between(-999, 999);
                (edge >> (8 * sampler.between(0, 3)))
                    + sampler.sized(bits, -(bits as i32) - 30, -24)
            }
        };
        let y = sampler.sized(bits, -(bits as i32) - 22, -20).abs() * &*x.as_abs() + &x;
        for Operation { name, ours, mpfr } in &both {
            let (at_x, between) = (point(&x, bits), Big::new(x.clone(), y.clone()));
            let (at_x, between) = (ours(&at_x, &at_x), ours(&between, &between));
            for (result, x) in [(&at_x, &x), (&between, &x), (&between, &y)] {
                let value = |bits, round| mpfr(x, x, bits, round);
                assert!(
                    result.is_known() && holds_rounded(result, value),
                    "{name} at {x}"
                );
            }
            assert!(at_x.accuracy() > f64::from(bits) - 3.0, "{name} at {x}");
        }
    }
}

#[test]
fn an_unknown_operand_gives_an_unknown() {
    fn check<T: Enclosure>(bits: u32, rounds: u32) {
        let mut sampler = Sampler(4);
        for Operation { name, ours, .. } in operations::<T>() {
            for _ in 0..rounds {
                let (x, _) = sampler.enclosure::<T>(bits);
                assert!(!ours(&x.unknown(), &x).is_known(), "{name} with {x:?}");
                let right = ours(&x, &x.unknown());
                assert!(
                    !name.contains("(y)") || !right.is_known(),
                    "{name} with {x:?}"
                );
            }
        }
    }
    on_every_tier!(check, 200);
}

#[test]
fn exact_zeros_stay_exact() {
    fn check<T: Enclosure>(bits: u32, _: u32) {
        let third = T::from_rational(&(1, 3).into(), bits);
        let (zero, one) = (third.int(0), third.int(1));
        let sums = [one.sub(&one), zero.add(&zero), zero.lower(), zero.upper()];
        let products = [zero.mul(&third), third.mul(&zero), zero.div(&third)];
        let functions = [
            zero.expm1(),
            zero.ln1p(),
            one.ln(),
            zero.sqrt(),
            zero.pow(&third),
        ];
        for x in sums.iter().chain(&products).chain(&functions) {
            assert!(x.is_zero(), "{x:?}");
        }
    }
    on_every_tier!(check, 0);
}

#[test]
fn underflow_keeps_bounds_and_overflow_is_unknown() {
    fn check<T: Enclosure>(bits: u32, _: u32) {
        let huge = point::<T>(&Float::with_val(53, 1e12), bits);
        let tiny = huge.neg().exp();
        assert!(tiny.is_known() && !tiny.is_zero() && tiny.log_magnitude() < -900.0);
        assert!(!huge.exp().is_known());
        assert!(!huge.float(f64::INFINITY).is_known());
    }
    on_every_tier!(check, 0);
}
