//! What is known in closed form, and the digits that survive at extreme scales.

use num_bigfloat::ONE;

use super::*;
use crate::kernel::arith::{Double, Fast};
use crate::kernel::game::family::Span;
use crate::kernel::game::transition::{Kind, Side};

#[test]
fn one_jump_is_the_game_of_holroyd_and_martin() {
    for case in cases(&[1])
        .iter()
        .filter(|case| case.family.play == Play::Normal)
    {
        let (game, g) = (case.game::<Big>(FINE), |y| case.oracle.g(y));
        let (mut least, mut greatest) = (num_bigfloat::ZERO, ONE);
        while ONE - g(ONE - g(least)) - least > decimal("1e-35") {
            (least, greatest) = (ONE - g(ONE - g(least)), ONE - g(ONE - g(greatest)));
        }
        let found = with_effort(|effort| game.least(effort));
        assert_near(
            &game.win_and_draw(&found.loss, found.phase).0,
            least,
            28,
            case,
        );
        assert_near(&found.loss, ONE - greatest, 28, case);
    }
}

#[test]
fn the_first_centre_is_lambert_w_over_lambda() {
    // W(w exp w) = w.
    for w in ["1e-9", "0.5", "1", "3", "12"] {
        let w = Float::with_val(2 * FINE, rational(w));
        let lambda = Big::around(&(w.clone().exp() * &w), FINE);
        let game = family("poisson(t)", 1, Play::Normal).at(&lambda);
        let expected = Big::around(&(-w).exp(), FINE);
        assert_tight(
            &with_effort(|e| game.centre(e)),
            &expected,
            FINE - 30,
            "c_1",
        );
    }
}

#[test]
fn a_scan_finds_the_known_transitions() {
    let e = Big::around(&Float::with_val(2 * FINE, 1).exp(), FINE);
    let root = |n: u32, by: u32| Big::around(&(Float::with_val(2 * FINE, n).sqrt() / by), FINE);
    for (law, play, to, expected) in [
        ("poisson(t)", Play::Normal, None, e),
        ("binary(t)", Play::Normal, Some(1.into()), root(3, 2)),
        ("binary(t)", Play::Misere, Some(1.into()), root(9, 4)),
    ] {
        let (family, span) = (family(law, 1, play), Span { from: 0.into(), to });
        let mut found = family.scan(Kind::Continuous, &span);
        assert_eq!(found.len(), 1, "{law}");
        assert_eq!(found[0].draws(), Side::Above);
        found[0].refine(400);
        assert_tight(found[0].t(), &expected, 370, law);
    }
}

/// c, ℓ, the probability of a win, and H halfway to the centre.
fn landmarks<T: Enclosure>(family: &GameFamily, t: &str, bits: u32) -> [T; 4] {
    let game = family.at(&number::<T>(t, bits));
    let (centre, least) = with_effort(|effort| (game.centre(effort), game.least(effort)));
    let (win, _) = game.win_and_draw(&least.loss, least.phase);
    let h = game.h(&centre.div(&centre.int(2)));
    [centre, least.loss, win, h]
}

#[test]
fn large_lambda_and_large_k_keep_their_digits_on_the_hardware_tiers() {
    for (k, lambda) in [
        (2, "1e-12"),
        (2, "100"),
        (3, "5000"),
        (10, "20"),
        (10, "60"),
        (30, "100"),
        (40, "3"),
    ] {
        for play in PLAYS {
            let family = family("poisson(t)", k, play);
            let fine = landmarks::<Big>(&family, lambda, FINE);
            let fast = landmarks::<Fast>(&family, lambda, 53);
            let double = landmarks::<Double>(&family, lambda, 106);
            // Double-doubles have no room for exp(-5000), but must still hold it.
            let double_bits = if lambda == "5000" { None } else { Some(70) };
            for i in 0..4 {
                let what = format!("landmark {i} at k = {k}, λ = {lambda}, {play}");
                assert_tight(&fast[i], &fine[i], 24, &what);
                match double_bits {
                    Some(bits) => assert_tight(&double[i], &fine[i], bits, &what),
                    None => assert!(holds(&double[i], &fine[i]), "{what}"),
                }
            }
        }
    }
}

#[test]
fn the_hardware_tiers_agree_with_mpfr() {
    for case in cases(&[1, 2, 4]) {
        let fine = landmarks::<Big>(&case.family, case.t, FINE);
        let fast = landmarks::<Fast>(&case.family, case.t, 53);
        let double = landmarks::<Double>(&case.family, case.t, 106);
        for i in 0..4 {
            assert_tight(&fast[i], &fine[i], 28, &case);
            assert_tight(&double[i], &fine[i], 75, &case);
        }
    }
}
