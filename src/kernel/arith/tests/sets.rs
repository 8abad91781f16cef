//! Enclosures as sets: ends, hulls, intersections, predicates and conversions.

use rug::{Float, Rational};

use super::{Sampler, assert_tight, holds, on_every_tier, point};
use crate::kernel::arith::real::{Enclosure, Real, Signed};
use crate::kernel::arith::tiers::{Big, Double, Fast};

#[test]
fn ends_hulls_and_intersections_lose_no_member() {
    fn check<T: Enclosure>(bits: u32, rounds: u32) {
        let mut sampler = Sampler(bits.into());
        for _ in 0..rounds {
            let ((x, xs), (y, ys)) = (sampler.enclosure::<T>(bits), sampler.enclosure::<T>(bits));
            let within = |a: &Float, ends: &[Float]| ends[0] <= *a && ends.iter().any(|b| a <= b);
            let (hull, common) = (x.hull(&y), x.intersect(&y));
            for a in xs.iter().chain(&ys) {
                assert!(holds(&hull, a), "{x:?} {y:?}");
                if within(a, &xs) && within(a, &ys) {
                    assert!(common.as_ref().is_some_and(|c| holds(c, a)), "{x:?} {y:?}");
                }
            }
            let (lower, upper) = (x.lower().to_big(), x.upper().to_big());
            let span = Big::new(lower.ends().0.clone(), upper.ends().1.clone());
            assert!(xs.iter().all(|a| holds(&span, a)), "{x:?}");
            assert!(x.to_big().intersect(&x.mid().to_big()).is_some(), "{x:?}");
        }
    }
    on_every_tier!(check, 20_000);
}

#[test]
fn predicates_hold_for_every_member() {
    fn check<T: Enclosure>(bits: u32, rounds: u32) {
        let mut sampler = Sampler(bits.into());
        for _ in 0..rounds {
            let ((x, xs), (y, ys)) = (sampler.enclosure::<T>(bits), sampler.enclosure::<T>(bits));
            let outer = y.to_big();
            for a in &xs {
                let inside = outer.ends().0 < a && a < outer.ends().1;
                let claims = [
                    (x.is_positive(), *a > 0),
                    (x.is_negative(), *a < 0),
                    (x.is_nonnegative(), *a >= 0),
                    (x.is_nonpositive(), *a <= 0),
                    (x.is_zero(), *a == 0),
                    (x.is_below(&y), ys.iter().all(|b| a < b)),
                    (x.is_inside(&y), inside),
                ];
                assert!(claims.iter().all(|&(said, is)| is || !said), "{x:?} {y:?}");
            }
        }
    }
    on_every_tier!(check, 20_000);
}

#[test]
fn plain_cases_are_decided_and_unknowns_are_not() {
    fn check<T: Enclosure>(bits: u32, _: u32) {
        let one = T::from_rational(&Rational::from(1), bits);
        let (wide, far, unknown) = (one.int(2).symmetric(), one.int(8), one.unknown());
        assert!(one.is_positive() && one.neg().is_negative() && wide.is_below(&far));
        assert!(one.is_inside(&wide) && !wide.is_inside(&wide) && !wide.is_nonzero());
        assert!(wide.intersect(&far).is_none());
        assert!(unknown.meet(&far).is_positive() && far.meet(&unknown).is_positive());
        assert!(!(unknown.is_nonzero() || unknown.is_nonnegative() || unknown.is_nonpositive()));
        assert!(!(unknown.is_zero() || unknown.is_below(&one) || one.is_below(&unknown)));
        assert!(!(unknown.is_inside(&wide) || one.is_inside(&unknown)));
        let derived = [
            unknown.lower(),
            unknown.upper(),
            unknown.mid(),
            one.hull(&unknown),
        ];
        assert!(derived.iter().all(|x| !x.is_known()));
    }
    on_every_tier!(check, 0);
}

#[test]
fn a_point_just_outside_a_ball_is_not_inside() {
    let ball = Fast::point(1.0).symmetric().convert::<Double>(106);
    let outside = ball.float(ball.rad).add(&ball.float(1e-25)).mid();
    assert!(!outside.is_inside(&ball) && !outside.neg().is_inside(&ball));
}

#[test]
fn conversions_lose_no_member() {
    fn check<T: Enclosure>(bits: u32, rounds: u32) {
        let mut sampler = Sampler(bits.into());
        for _ in 0..rounds {
            let (x, members) = sampler.enclosure::<T>(bits);
            let (fast, double) = (x.convert::<Fast>(53), x.convert::<Double>(106));
            let big = x.convert::<Big>(sampler.between(2, 130) as u32);
            for a in &members {
                assert!(holds(&x, a) && holds(&big, a), "{x:?}");
                assert!(holds(&fast, a) && holds(&double, a), "{x:?}");
            }
        }
    }
    on_every_tier!(check, 20_000);
}

#[test]
fn conversions_keep_the_digits() {
    let mut sampler = Sampler(5);
    for _ in 0..1000 {
        let a = sampler.sized(200, -800, 800);
        let (fast, double) = (point::<Fast>(&a, 53), point::<Double>(&a, 106));
        assert_tight(&fast, &a, 52);
        assert_tight(&double, &a, 103);
        assert_tight(&fast.convert::<Double>(106), &a, 51);
        assert_tight(&double.convert::<Fast>(53), &a, 50);
    }
}

#[test]
fn doubles_of_every_size_enter_exactly() {
    for x in [
        5e-324,
        -1e-310,
        f64::MIN_POSITIVE,
        1e-300,
        0.1,
        1e300,
        f64::MAX,
    ] {
        assert_tight(&Fast::point(x), &Float::with_val(53, x), 1000);
        assert_eq!(Fast::point(x).estimate(), x);
    }
}

#[test]
fn clamping_keeps_the_digits_of_a_tiny_number() {
    let value = Float::with_val(200, -2000).exp();
    let (tiny, one) = (Fast::point(-2000.0).exp(), Fast::point(1.0));
    let unit = one.hull(&one.int(0));
    for x in [
        tiny.min(&one),
        tiny.max(&one.neg()),
        tiny.meet(&unit),
        unit.meet(&tiny),
    ] {
        assert_tight(&x, &value, 48);
    }
    let clamped = tiny.symmetric().meet(&unit);
    assert!(clamped.is_nonnegative() && clamped.log_magnitude() < -2800.0);
}
