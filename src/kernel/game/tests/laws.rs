//! G's differences, slopes and masses, for every kind of law.

use num_bigfloat::{ONE, ZERO};

use super::*;
use crate::kernel::arith::{Double, Fast, Jet, Shape};
use crate::kernel::law::{Pgf, Probability};

fn laws() -> impl Iterator<Item = Case> {
    cases(&[1])
        .into_iter()
        .filter(|case| case.family.play == Play::Normal)
}

/// G(a), 1 - G(a), G(a) - G(a - h), G[a - h, a] and G'(a), for a = 1 - q.
fn differences<T: Enclosure>(law: &Pgf<T>, q: &str, h: &str, bits: u32) -> [T; 5] {
    let probability = |q: Rational| Probability {
        p: T::from_rational(&(Rational::from(1) - &q), bits),
        q: T::from_rational(&q, bits),
    };
    let (a, b) = (
        law.sample(probability(rational(q))),
        probability(rational(q) + rational(h)),
    );
    let h = number(h, bits);
    let (increment, secant, slope) = (
        law.increment(&a, &b, &h),
        law.secant(&a, &b, &h),
        law.slope(&a),
    );
    [a.value.p, a.value.q, increment, secant, slope]
}

#[test]
fn differences_agree_with_values() {
    for case in laws() {
        let (law, g) = (case.game::<Big>(FINE).law, |y| case.oracle.g(y));
        for (q, h) in [
            ("0.3", "0.7"),
            ("0.001", "0.25"),
            ("0.9", "0.001"),
            ("0.6", "-0.35"),
        ] {
            let [value, complement, increment, secant, slope] = differences(&law, q, h, FINE);
            let (a, h, step) = (ONE - decimal(q), decimal(h), decimal("1e-14"));
            assert_near(&value, g(a), 36, &case);
            assert_near(&complement, ONE - g(a), 36, &case);
            assert_near(&increment, g(a) - g(a - h), 36, &case);
            assert_near(&secant, (g(a) - g(a - h)) / h, 33, &case);
            assert_near(
                &slope,
                (g(a + step) - g(a - step)) / (step + step),
                20,
                &case,
            );
        }
    }
}

#[test]
fn small_differences_keep_their_digits_on_the_hardware_tiers() {
    for case in laws() {
        let is_formula = matches!(case.game::<Fast>(53).law, Pgf::Formula(..));
        for (q, h) in [("0.4", "1e-40"), ("1e-30", "1e-70"), ("0.999", "1e-50")] {
            let fine = differences(&case.game::<Big>(2 * FINE).law, q, h, 2 * FINE);
            let fast = differences(&case.game::<Fast>(53).law, q, h, 53);
            let double = differences(&case.game::<Double>(106).law, q, h, 106);
            // A user's formula has no formula for its complement.
            for i in (0..5).filter(|&i| !(is_formula && i == 1)) {
                assert_tight(&fast[i], &fine[i], 38, format!("{case}: {i} at {q}"));
                assert_tight(&double[i], &fine[i], 85, format!("{case}: {i} at {q}"));
            }
        }
    }
}

#[test]
fn the_masses_are_the_coefficients_of_g() {
    for case in laws() {
        let (law, like) = (
            case.game::<Big>(FINE).jet().law,
            Jet::constant(number("0", FINE)),
        );
        let mass = |n| law.mass(n, &like, Shape::scalar()).unwrap().base().clone();
        let masses: Vec<Big> = (0..=20).map(mass).collect();
        assert_near(&masses[0], case.oracle.g(ZERO), 36, &case);
        // The masses that are left out add less than y²¹.
        for (y, places) in [("0.01", 36), ("0.1", 21)] {
            let at = number::<Big>(y, FINE);
            let sum = masses
                .iter()
                .rfold(at.int(0), |sum, mass| sum.mul(&at).add(mass));
            assert_near(&sum, case.oracle.g(decimal(y)), places, &case);
        }
    }
}
