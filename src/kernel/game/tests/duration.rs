//! The moments of T against plain summation and closed forms, and what they cost.

use num_bigfloat::{ONE, ZERO};

use super::*;
use crate::kernel::arith::Signed;
use crate::language::Number;
use crate::search::point::Duration;
use crate::search::{Answer, Options};

/// P(T = 0), P(T = 1), ..., until the rest is negligible.
pub(super) fn masses(oracle: &Oracle) -> Vec<BigFloat> {
    let orbit = oracle.orbit();
    let f: Vec<_> = [ONE]
        .into_iter()
        .chain(orbit[1..].iter().map(|&x| oracle.f(x)))
        .collect();
    let pairs = (1..orbit.len()).flat_map(|m| [orbit[m] - orbit[m - 1], f[m - 1] - f[m]]);
    let at_once = (oracle.play == Play::Misere).then(|| oracle.shift());
    at_once.into_iter().chain(pairs).collect()
}

fn check_against_summation(case: &Case, places: u32) {
    let (game, masses) = (case.game::<Big>(160), masses(&case.oracle));
    let moment = |power: u32| {
        let terms = masses.iter().zip(0_u64..);
        terms.fold(ZERO, |sum, (&p, n)| {
            sum + p * BigFloat::from_u64(n.pow(power))
        })
    };
    let (ends, mean) = (moment(0), moment(1) / moment(0));
    let least = with_effort(|effort| game.least(effort));
    let moments = with_effort(|effort| game.moments(&least, effort));
    assert_near(&game.ends(&least), ends, 30, case);
    assert_near(&moments.enclosures[0], mean, places, case);
    assert_near(
        &moments.enclosures[1],
        moment(2) / ends - mean * mean,
        places,
        case,
    );
    for (found, &mass) in with_effort(|e| game.distribution(30, e))
        .iter()
        .zip(&masses)
    {
        assert_near(found, mass, 33, case);
    }
}

#[test]
fn the_series_agrees_with_plain_summation() {
    for case in cases(&[1, 2]) {
        check_against_summation(&case, 24);
    }
}

#[test]
fn the_series_agrees_with_plain_summation_on_both_sides_of_a_transition() {
    for t in ["0.86", "0.87"] {
        let (k, play, pgf) = (1, Play::Normal, |t, y| ONE - t + t * y * y);
        let oracle = Oracle {
            pgf,
            t: decimal(t),
            k,
            play,
        };
        let family = family("binary(t)", k, play);
        check_against_summation(&Case { family, t, oracle }, 22);
    }
}

fn duration(law: &str, k: usize, rounds: u64, options: Options) -> Answer<Duration> {
    let game = crate::Game::new(Law::parse(law).unwrap(), k as u64, Play::Normal);
    game.unwrap().duration(rounds, &options).unwrap()
}

fn digits(digits: u64) -> Options {
    Options::default().digits(digits).unwrap()
}

#[test]
fn on_a_path_single_steps_last_as_long_as_the_path() {
    let found = duration("pmf(0: 0.001, 1: 0.999)", 1, 0, digits(30)).value;
    assert_tight(&found.mean.enclosure(), &number("999", FINE), 100, "mean");
    assert_tight(
        &found.variance.enclosure(),
        &number("999000", FINE),
        100,
        "variance",
    );
}

#[test]
fn a_hundred_digits_next_to_the_transition_take_few_evaluations() {
    let found = duration("poisson(2.41)", 2, 0, digits(100));
    assert!(found.is_complete() && found.value.finite);
    let evaluations = found.value.evaluations;
    assert!((1000..100_000).contains(&evaluations), "{evaluations}");
}

#[test]
fn a_small_budget_leaves_bounds_that_hold() {
    let fine = duration("poisson(2.405)", 2, 0, digits(70)).value;
    let mut bounded = 0;
    for boxes in (1..60).step_by(3) {
        let found = duration("poisson(2.405)", 2, 0, digits(40).max_boxes(boxes).unwrap());
        for (x, fine) in [
            (&found.value.mean, &fine.mean),
            (&found.value.variance, &fine.variance),
        ] {
            assert!(holds(&x.enclosure(), &fine.enclosure()));
            assert!(number::<Big>(&x.lo(), FINE).is_below(&fine.enclosure()));
        }
        bounded += usize::from(!found.is_complete() && found.value.variance.hi() != "inf");
    }
    assert!(bounded > 0);
}

#[test]
fn at_a_transition_there_is_a_lower_bound_alone() {
    let found = duration("poisson(e)", 1, 2, digits(15).max_bits(128).unwrap());
    let Duration {
        mean,
        variance,
        finite,
        distribution,
        ..
    } = &found.value;
    assert!(!found.is_complete() && !finite);
    for moment in [mean, variance] {
        assert_eq!((moment.value(), moment.hi()), (None, "inf".into()));
        assert!(rational(&moment.lo()) > 100 && moment.to_string().ends_with(", inf]"));
    }
    assert!(distribution.iter().all(Number::is_decided));
}

#[test]
fn late_rounds_keep_their_digits() {
    // The last masses are near 1e-43000, so no plain difference could give them.
    let found = duration("poisson(1000)", 2, 100, digits(15).max_bits(192).unwrap());
    assert!(found.is_complete());
    let mass = |n: usize| found.value.distribution[n].enclosure();
    let ratio = mass(99).div(&mass(97)).div(&found.value.slope.enclosure());
    assert_near(&ratio, ONE, 14, "the masses fall by H'(ℓ)");
}
