//! Each shortcut against the long way, at a precision that leaves no doubt.

use num_bigfloat::{ONE, ZERO};

use super::*;
use crate::kernel::arith::{Double, Fast, Jet, Shape};
use crate::kernel::game::convex::is_convex;
use crate::kernel::game::{Phase, Stage, Track};

/// Games with long jumps, each with a value of t near its transition.
const LONG: [(&str, usize, Play, &str); 4] = [
    ("poisson(t)", 30, Play::Normal, "141.9"),
    ("poisson(t)", 40, Play::Misere, "86"),
    ("binomial(200, t)", 25, Play::Normal, "0.40445"),
    (
        "mix(0.5: poisson(t), 0.5: poisson(2*t))",
        25,
        Play::Normal,
        "122.39",
    ),
];

/// The game with a derivative in t, and x with two derivatives in log x.
fn jets<T: Enclosure>(family: &GameFamily, t: &T, x: &T) -> (Game<Jet<T>>, Jet<T>) {
    let first = Shape::scalar().extend(1, 1);
    let game = family.at(&Jet::constant(t.clone()).perturbed(first, 0));
    let change = Jet::constant(x.int(0)).perturbed(first.extend(1, 2), 0);
    (game, change.exp().scaled(x))
}

fn widened(x: &Big, share: f64) -> Fast {
    let x: Fast = x.convert(53);
    x.hull(&x.mul(&x.float(1.0 - share)))
}

#[test]
fn the_band_holds_the_triangle_with_all_its_derivatives() {
    for (law, k, play, t) in LONG {
        let (family, t) = (family(law, k, play), number::<Big>(t, 900));
        let c = with_effort(|effort| family.at(&t).centre(effort)).mid();
        let (game, x) = jets(&family, &t, &c);
        let fine = game.h(&x);
        for share in [0.0, 1e-6, 0.01] {
            let (game, x) = jets(&family, &widened(&t, share / 500.0), &widened(&c, share));
            let apex = game.banded_apex(&game.chain(&x));
            let h = game.excess(&apex.unwrap_or_else(|| panic!("{law}, {play}, {share}")));
            for i in 0..x.shape().len() {
                let bits = if share == 0.0 { 25 } else { 0 };
                assert!(holds(&h.coefficient(i), &fine.coefficient(i)), "{law}, {i}");
                assert!(
                    h.coefficient(i).accuracy() > f64::from(bits - 5),
                    "{law}, {i}"
                );
            }
        }
    }
}

#[test]
fn the_band_declines_where_the_later_entries_matter() {
    for (t, x) in [("1.1", "0.3"), ("200", "1e-86")] {
        let game = family("poisson(t)", 30, Play::Normal).at(&number::<Fast>(t, 53));
        assert!(game.banded_apex(&game.chain(&number(x, 53))).is_none());
    }
}

#[test]
fn the_low_orders_give_q_at_the_centre() {
    for (law, k, play, t) in LONG {
        let family = family(law, k, play);
        let game = family.at(&number::<Big>(t, 2500));
        let c = with_effort(|effort| game.centre(effort));
        let fine = game.deflated(&c);
        // The bound on the other orders is lost in rounding at some of these, and not at the rest.
        for bits in (64..800).step_by(24) {
            let game = game.convert::<Big>(bits);
            let q = game.deflated_at_centre(&game.chain(&c.convert(bits)));
            assert_tight(&q, &fine, bits - 32, law);
        }
    }
}

#[test]
fn the_curvature_is_that_of_the_triangle() {
    let short = cases(&[1, 2, 5])
        .into_iter()
        .map(|case| (case.family, case.t));
    let long = LONG.map(|(law, k, play, t)| (family(law, k, play), t));
    for (family, t) in short.chain(long) {
        let game = family.at(&number::<Big>(t, 900));
        let c = with_effort(|effort| game.centre(effort));
        let x = Jet::constant(c.clone()).perturbed(Shape::scalar().extend(1, 2), 0);
        let fine = game.jet().h(&x).coefficient(2);
        for bits in [8, 128, 900] {
            let found = game.curvature(&c, bits);
            assert!(holds(&found, &fine), "{family:?}");
            assert!(bits < 128 || found.log_width() < fine.log_magnitude().max(0.0) - 80.0);
        }
    }
}

#[test]
fn the_damped_bound_holds_only_without_draws_and_is_the_weaker_hypothesis() {
    let mut gained = 0;
    for mut case in cases(&[1, 2, 3, 5]) {
        if case.family.law == Law::parse("poisson(t)").unwrap() && case.t == "1.7" {
            (case.t, case.oracle.t) = ("1.1", decimal("1.1"));
        }
        let (game, oracle) = (case.game::<Big>(128), case.oracle);
        let holds = game.damped_slack().is_positive();
        assert!(holds || !game.contracts(), "{case}");
        if holds {
            let loss = oracle.orbit().pop().unwrap();
            let draw = oracle.f(loss) - loss - oracle.shift();
            assert!(draw < decimal("1e-30"), "{case}");
            gained += usize::from(!game.contracts());
        }
    }
    assert!(gained >= 3, "{gained}");
}

#[test]
fn the_secants_are_quotients_of_differences() {
    for case in cases(&[1, 3]) {
        let (game, oracle) = (case.game::<Big>(FINE), case.oracle);
        let text = format!("{:.4e}", game.floor().estimate());
        let (x, at) = (number::<Big>(&text, FINE), decimal(&text));
        let (u, step) = (x.mul(&x.float(0.25)), at * decimal("0.25"));
        let [h, f] = game.secants(&game.chain(&x), &u);
        assert_near(&h.mul(&u), oracle.h(at) - oracle.h(at - step), 32, &case);
        assert_near(&f.mul(&u), oracle.f(at - step) - oracle.f(at), 32, &case);
    }
}

#[test]
fn a_tiny_chance_of_a_long_game_needs_no_more_precision() {
    for case in cases(&[1, 2]) {
        let (fine, rough) = (case.game::<Big>(3000), case.game::<Big>(128));
        let (mut slow, mut quick) = (Stage::start(&fine), Stage::start(&rough));
        for n in [0, 1, 2, 61, 60, 7, 62] {
            let expected = slow.outcomes((&fine, n), |_, _, _| ());
            let found = with_effort(|effort| quick.sharp_outcomes(&rough, n, effort));
            for (found, expected) in found.iter().zip(&expected) {
                assert_tight(found, expected, 40, format!("{case}, n = {n}"));
            }
        }
    }
}

/// The mean duration by plain summation.
fn mean(oracle: &Oracle) -> BigFloat {
    let masses = super::duration::masses(oracle);
    let terms = masses.iter().zip(0_u64..);
    let sum = terms.fold(ZERO, |sum, (&p, n)| sum + p * BigFloat::from_u64(n));
    sum / masses.iter().fold(ZERO, |sum, &p| sum + p)
}

#[test]
fn the_jet_of_the_mean_duration_holds_its_difference_quotients() {
    fn jet<T: Enclosure>(family: &GameFamily, t: T, boxes: u64) -> Option<Jet<T>> {
        let shape = Shape::scalar().extend(1, 2);
        let game = family.at(&Jet::constant(t).perturbed(shape, 0));
        let loss = game.loss_jet(&with_effort(|effort| game.base().least(effort)), shape);
        with_boxes(boxes, true, |effort| game.mean_jet(&loss, shape, effort))
    }
    let (step, two) = (decimal("1e-8"), ONE + ONE);
    for case in cases(&[2]).iter().take(24) {
        let at = |t| mean(&Oracle { t, ..case.oracle });
        let [below, here, above] = [-step, ZERO, step].map(|change| at(case.oracle.t + change));
        let bend = (above + below - here - here) / (two * step * step);
        let expected = [here, (above - below) / (two * step), bend];
        let sharp = jet(&case.family, number::<Big>(case.t, 100), 1000).unwrap();
        let t = number::<Big>(case.t, 100);
        // Without a budget, the bound on the rest has to take the whole sum.
        let rough = [0, 1, 1000].map(|boxes| jet(&case.family, widened(&t, 1e-5), boxes));
        assert!(rough[2].is_some(), "{case}");
        for (i, expected) in expected.into_iter().enumerate() {
            assert_near(&sharp.coefficient(i), expected, 5, case);
            for jet in rough.iter().flatten() {
                assert!(
                    jet.coefficient(i)
                        .to_big()
                        .intersect(&sharp.coefficient(i))
                        .is_some()
                );
            }
        }
    }
}

#[test]
fn a_track_gives_the_outcomes_on_its_range_and_nowhere_else() {
    let mut phases = Vec::new();
    for case in cases(&[1, 2]) {
        let t = number::<Big>(case.t, FINE);
        let around = |share: f64| Fast::point(t.estimate() * (1.0 + share));
        let range = around(-1e-4).hull(&around(3e-4));
        let Some(track) = Track::new(&case.family, range, 40) else {
            continue;
        };
        let game = case.game::<Big>(FINE);
        let least = with_effort(|effort| game.least(effort));
        let (win, draw) = game.win_and_draw(&least.loss, least.phase);
        let short = track.outcomes(&t.convert::<Double>(106), 64.0).unwrap();
        let long = track.outcomes(&t.convert::<Big>(192), 170.0).unwrap();
        for (i, fine) in [least.loss, win, draw].iter().enumerate() {
            assert_tight(&short[i], fine, 50, &case);
            assert_tight(&long[i], fine, 150, &case);
        }
        assert!(track.outcomes(&around(4e-4).to_big(), 64.0).is_none());
        phases.push(least.phase);
    }
    assert!(
        phases.len() > 50 && phases.contains(&Phase::Draws) && phases.contains(&Phase::NoDraws)
    );
}

/// Whether the track on `ends` answers at each of 41 points. Every answer is checked.
fn answers_along_a_track(law: &str, k: usize, ends: [f64; 2]) -> Option<Vec<bool>> {
    let family = family(law, k, Play::Normal);
    let range = Fast::point(ends[0]).hull(&Fast::point(ends[1]));
    let track = Track::new(&family, range, 40)?;
    let is_answered = |i: i32| {
        let t = Fast::point(ends[0] + (ends[1] - ends[0]) * f64::from(i) / 42.0);
        let game = family.at(&t.convert::<Big>(FINE));
        let least = with_effort(|effort| game.least(effort));
        let (win, draw) = game.win_and_draw(&least.loss, least.phase);
        let found = track.outcomes(&t.convert::<Double>(106), 64.0);
        for (found, fine) in found.iter().flatten().zip([least.loss, win, draw]) {
            assert_tight(found, &fine, 45, format!("{law} at {t:?}"));
        }
        found.is_some()
    };
    Some((1..42).map(is_answered).collect())
}

#[test]
fn a_convex_track_answers_only_on_its_side_of_a_transition() {
    // The transition is at 2.41019, after the 30th point of the first range and the 11th of the second.
    let below = answers_along_a_track("poisson(t)", 2, [2.38, 2.422]).unwrap();
    assert!(
        below[..30].iter().all(|&is| is) && !below[30..].contains(&true),
        "{below:?}"
    );
    let above = answers_along_a_track("poisson(t)", 2, [2.409, 2.4132]).unwrap();
    assert!(
        !above[..11].contains(&true) && above[15..].iter().all(|&is| is),
        "{above:?}"
    );
}

#[test]
fn there_is_no_track_across_a_jump() {
    // The centre attracts on both sides, so only the test for convexity keeps it from passing for ℓ.
    let law = "pmf(0: 1-t, 2: t/2, 10: t/2)";
    assert!(answers_along_a_track(law, 1, [0.978, 0.98]).is_none());
}

#[test]
fn convexity_is_refused_where_any_point_lacks_it() {
    let (family, side) = (family("poisson(t)", 2, Play::Normal), |[a, b]: [f64; 2]| {
        Fast::point(a).hull(&Fast::point(b))
    });
    assert!(is_convex(
        &family,
        [[2.3, 2.4], [0.15, 0.25]].map(side),
        200
    ));
    assert!(!is_convex(&family, [[2.3, 2.4], [0.15, 0.25]].map(side), 1));
    // H'' is positive in the middle of this box, and negative at its highest x.
    assert!(!is_convex(
        &family,
        [[1.19, 1.4], [0.3, 0.4]].map(side),
        10_000
    ));
}
