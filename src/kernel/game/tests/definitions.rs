//! The triangle, the deflation and the roots against the definitions, and the identities they obey.

use super::*;
use crate::kernel::arith::{Dual, Signed};
use crate::kernel::game::least::Phase;
use crate::kernel::game::triangle::Triangle;

/// Points of the domain on both sides of the centre, for the product and for the oracle.
fn points(game: &Game<Big>) -> Vec<(Big, BigFloat)> {
    let (centre, end) = with_effort(|e| (game.centre(e).estimate(), game.domain_end(e).estimate()));
    let point = |x: f64| format!("{x:.5e}");
    [
        0.01 * centre,
        0.5 * centre,
        0.99 * centre,
        0.5 * (centre + end),
    ]
    .map(|x| (number(&point(x), FINE), decimal(&point(x))))
    .into()
}

#[test]
fn the_triangle_gives_f_and_h() {
    for case in cases(&[1, 2, 3, 5]) {
        let (game, oracle) = (case.game::<Big>(FINE), case.oracle);
        for (x, at) in points(&game) {
            assert_near(&game.chain(&x).last.value.p, oracle.f(at), 33, &case);
            assert_near(&game.h(&x), oracle.h(at), 32, &case);
            assert_near(&game.floor().add(&game.rise(&x)), oracle.h(at), 32, &case);
        }
    }
}

#[test]
fn the_triangle_gives_g_and_gamma_on_any_row() {
    let entries = ["0.97", "0.9", "0.84", "0.8", "0.77", "0.75"];
    for case in cases(&[1, 2, 3, 5]) {
        let (game, row) = (case.game::<Big>(FINE), &entries[..=case.family.k]);
        let ours: Vec<Big> = row.iter().map(|x| number(x, FINE)).collect();
        let theirs: Vec<BigFloat> = row.iter().map(|x| decimal(x)).collect();
        let mut triangle = Triangle::of_row(&game, &ours).unwrap();
        assert_near(&triangle.finish(), case.oracle.gap(&theirs), 33, &case);
        assert!(!triangle.left_domain, "{case}");
    }
}

#[test]
fn the_automaton_is_made_of_gaps() {
    for case in cases(&[1, 2, 4])
        .iter()
        .filter(|case| case.family.play == Play::Normal)
    {
        let (game, k) = (case.game::<Big>(FINE), case.family.k);
        let (x, at) = points(&game).swap_remove(1);
        let (wins, f) = (game.wins(&game.chain(&x)), case.oracle.chain(at));
        assert_eq!(wins.concat().len(), k * (k + 1) / 2);
        for (i, j) in (1..=k).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let row = [&f[j - i - 1..=j - i], &f[k - i + 1..]].concat();
            assert_near(
                &wins[i][j - i - 1],
                case.oracle.gap(&row),
                33,
                format!("p_{i}_{j} of {case}"),
            );
        }
    }
}

#[test]
fn both_formulas_of_q_deflate_h() {
    for case in cases(&[1, 2, 4]) {
        let game = case.game::<Big>(FINE);
        for (x, at) in points(&game) {
            let chain = game.chain(&x);
            let epsilon = game.epsilon(&chain);
            for q in [game.deflated(&x), game.divided_triangle(&chain, &epsilon)] {
                assert_near(&epsilon.mul(&q), case.oracle.h(at) - at, 32, &case);
            }
        }
    }
}

#[test]
fn the_slope_identity_and_the_slope_bound_hold_at_the_centre() {
    for case in cases(&[1, 2, 3, 7]) {
        let game = case.game::<Big>(FINE);
        let c = with_effort(|effort| game.centre(effort));
        let (chain, h) = (game.chain(&c), game.dual().h(&Dual::variable(&c)));
        let f_slope = game.dual().chain(&Dual::variable(&c)).last.value.p.slope;
        assert_tight(&h.value, &c, 200, &case);
        assert_tight(&game.descent(&chain).neg(), &f_slope, 200, &case);
        let q = h.slope.complement().div(&f_slope.complement());
        assert_tight(&game.deflated_at_centre(&chain), &q, 200, &case);
        assert_tight(&game.deflated(&c), &q, 200, &case);
        assert!(!f_slope.sqr().is_below(&h.slope), "{case}");
    }
}

#[test]
fn the_loss_is_the_limit_of_the_orbit() {
    let mut phases = Vec::new();
    for case in cases(&[1, 2]) {
        let (game, oracle) = (case.game::<Big>(FINE), case.oracle);
        let (least, loss) = (
            with_effort(|e| game.least(e)),
            oracle.orbit().pop().unwrap(),
        );
        let (win, draw) = game.win_and_draw(&least.loss, least.phase);
        let expected = oracle.f(loss) - loss - oracle.shift();
        assert_near(&least.loss, loss, 30, &case);
        assert_near(&draw, expected, 30, &case);
        assert_near(&win, num_bigfloat::ONE - loss - expected, 30, &case);
        assert_eq!(
            least.phase == Phase::NoDraws,
            expected < decimal("1e-30"),
            "{case}"
        );
        phases.push(least.phase);
    }
    assert!(phases.contains(&Phase::Draws) && phases.contains(&Phase::NoDraws));
    assert!(!phases.contains(&Phase::Unknown));
}

#[test]
fn every_change_of_sign_of_h_minus_x_has_its_fixed_point() {
    for case in cases(&[1, 2]) {
        let game = case.game::<Big>(FINE);
        let (mut points, end) =
            with_boxes(500, true, |e| (game.fixed_points(e), game.domain_end(e)));
        // Where G'(1) = ∞, J has an infinite slope at the end of its domain.
        points.retain(|point| game.mean().is_known() || point.x.estimate() < 0.99 * end.estimate());
        assert!(points.iter().all(|point| point.unclear.is_none()), "{case}");
        assert_eq!(points.iter().filter(|point| point.centre).count(), 1);
        for point in &points {
            assert_tight(&game.h(&point.x), &point.x, 400, &case);
        }
        for i in 1..12 {
            let text = format!("{:.5e}", end.estimate() * (f64::from(i) / 12.0).powi(2));
            let (x, at) = (number::<Big>(&text, FINE), decimal(&text));
            let passed = points.iter().filter(|point| point.x.is_below(&x)).count();
            assert_eq!(case.oracle.h(at) > at, passed % 2 == 0, "{case} at {text}");
        }
    }
}
