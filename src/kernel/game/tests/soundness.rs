//! Enclosures at starved precision, on a starved budget and on wide parameters hold the fine values.

use super::*;
use crate::kernel::arith::{Double, Fast, Jet, Shape, Signed};
use crate::kernel::game::Stage;
use crate::kernel::game::equation::Equation;
use crate::kernel::game::least::{Least, Phase};
use crate::search::point::Fixed;

/// Each case takes every `STRIDE`th precision, from a start of its own.
const STRIDE: usize = 7;

/// Every law, each with two or three choices of its parameter, k and the game.
fn some_cases() -> Vec<Case> {
    cases(&[1, 2, 3]).into_iter().step_by(5).collect()
}

/// All that is found by a search or by an iteration, for one game.
struct Survey<T> {
    least: Least<T>,
    fixed: Vec<Fixed<T>>,
    numbers: Vec<(&'static str, T)>,
}

fn survey<T: Enclosure>(family: &GameFamily, t: &T, boxes: u64, hardware: bool) -> Survey<T> {
    let shape = Shape::scalar().extend(1, 2);
    let (game, moving) = (
        family.at(t),
        family.at(&Jet::constant(t.clone()).perturbed(shape, 0)),
    );
    let centre = with_boxes(boxes, hardware, |effort| game.centre(effort));
    let least = with_boxes(boxes, hardware, |effort| game.least(effort));
    let fixed = with_boxes(boxes, hardware, |effort| game.fixed_points(effort));
    let moments = with_boxes(boxes, hardware, |effort| {
        // The longest series would only cost time.
        let bits = game.bits().min(220);
        let loss = least.loss.convert(bits);
        game.convert::<T>(bits).moments(
            &Least {
                loss,
                ..least.clone()
            },
            effort,
        )
    });
    let masses = with_boxes(boxes, hardware, |effort| game.distribution(6, effort));
    let early = with_boxes(boxes, hardware, |effort| {
        Stage::start(&moving).sharp_outcomes(&moving, 6, effort)
    });
    let loss = moving.loss_jet(&least, shape);
    let (win, draw) = moving.win_and_draw(&loss, least.phase);
    let centre = moving.centre_jet(&centre, shape);
    let jets = [
        (
            "ρ",
            moving.pivot_at_centre(&centre, shape, &|matrix, _| matrix.rate()),
        ),
        ("c", centre),
        ("ℓ", loss),
        ("win", win),
        ("draw", draw),
    ];
    let jets = jets
        .into_iter()
        .chain(early.map(|jet| ("outcome before 6", jet)));
    let coefficients = jets.flat_map(|(name, jet)| [0, 1, 2].map(|i| (name, jet.coefficient(i))));
    let numbers = (coefficients.chain([("ends", game.ends(&least))]))
        .chain(moments.enclosures.map(|moment| ("moment", moment)))
        .chain(masses.into_iter().map(|mass| ("mass", mass)))
        .collect();
    Survey {
        least,
        fixed,
        numbers,
    }
}

fn fine_survey(family: &GameFamily, t: &Rational) -> Survey<Big> {
    let mut survey = survey(family, &Big::around(t, FINE), 1000, true);
    survey.fixed.retain(|point| point.unclear.is_none());
    assert_ne!(survey.least.phase, Phase::Unknown);
    survey
}

/// Asserts that nothing in `coarse` contradicts `fine`, and counts its numbers that are known.
fn check<T: Enclosure>(coarse: &Survey<T>, fine: &Survey<Big>, what: &str) -> usize {
    let phase = coarse.least.phase;
    assert!(
        phase == Phase::Unknown || phase == fine.least.phase,
        "{what}: {phase:?}"
    );
    for (i, ((name, x), (_, fine))) in coarse.numbers.iter().zip(&fine.numbers).enumerate() {
        assert!(
            holds(x, fine),
            "{what}: number {i}, {name}: {x:?} misses {fine:?}"
        );
    }
    for point in &fine.fixed {
        let covers =
            |found: &Fixed<T>| holds(&found.x, &point.x) && (found.centre || !point.centre);
        assert!(
            coarse.fixed.iter().any(covers),
            "{what}: {point:?} is not in {:?}",
            coarse.fixed
        );
    }
    for found in coarse.fixed.iter().filter(|found| found.unclear.is_none()) {
        let inside = fine.fixed.iter().filter(|point| holds(&found.x, &point.x));
        assert_eq!(inside.count(), 1, "{what}: {found:?}");
    }
    coarse.numbers.iter().filter(|(_, x)| x.is_known()).count()
}

#[test]
fn starved_enclosures_hold_the_fine_values() {
    let (mut known, mut all) = (0, 0);
    for (i, case) in some_cases().iter().enumerate() {
        let (family, fine) = (&case.family, fine_survey(&case.family, &rational(case.t)));
        for bits in (2..=60).skip(i % STRIDE).step_by(STRIDE) {
            let coarse = survey(family, &number::<Big>(case.t, bits), 150, bits % 3 == 0);
            known += check(&coarse, &fine, &format!("{case}, {bits} bits"));
            all += fine.numbers.len();
        }
        for boxes in [0, 3, 20] {
            let coarse = survey(family, &number::<Double>(case.t, 106), boxes, true);
            check(&coarse, &fine, &format!("{case}, {boxes} boxes"));
        }
    }
    assert!(2 * known > all, "only {known} of {all} are known");
}

/// Checks the box from `t` - `width` to `t` against three of its members.
fn check_box(family: &GameFamily, t: &str, width: &Rational) -> usize {
    let members = [0, 1, 3].map(|thirds| rational(t) - width * Rational::from((thirds, 3)));
    let range = Big::around(&members[0], 64).hull(&Big::around(&members[2], 64));
    let fast = survey::<Fast>(family, &range.convert(53), 300, true);
    let big = survey(family, &range, 60, false);
    let check_member = |t: &Rational| {
        let (fine, what) = (
            fine_survey(family, t),
            format!("{family:?} at {t} in {range:?}"),
        );
        check(&big, &fine, &what);
        check(&fast, &fine, &what)
    };
    members.iter().map(check_member).sum()
}

#[test]
fn enclosures_on_wide_parameters_hold_the_fine_values() {
    let shares = ["1e-9", "1e-4", "0.003", "0.031", "0.43"].map(rational);
    let (cases, mut known) = (some_cases(), 0);
    for (case, share) in cases.iter().zip(shares.iter().cycle()) {
        known += check_box(&case.family, case.t, &(share * rational(case.t)));
    }
    assert!(known > 45 * cases.len(), "only {known} are known");
}

#[test]
fn boxes_across_and_beside_transitions_hold_the_fine_values() {
    let jump = "pmf(0: 1-t, 2: t/2, 10: t/2)";
    for (law, k, t, width) in [
        ("poisson(t)", 1, "2.8", "0.2"),
        ("poisson(t)", 2, "2.44", "0.06"),
        ("poisson(t)", 2, "2.39", "0.0001"),
        ("poisson(t)", 2, "2.43", "0.0001"),
        (jump, 1, "0.9793", "0.0004"),
        (jump, 1, "0.979", "0.00001"),
        ("pmf(0: 1-t, 1: 0.15*t, 20: 0.85*t)", 2, "0.9969", "0.0003"),
    ] {
        assert!(check_box(&family(law, k, Play::Normal), t, &rational(width)) > 0);
    }
}

/// Around each jump, H comes close to the diagonal left of the centre, or just crosses it.
#[test]
fn the_march_ends_at_the_first_fixed_point_or_refuses() {
    let (mut reached, mut refused) = (0, 0);
    for (law, k, transition) in [
        ("poisson(t)", 1, "2.718281828459045"),
        ("poisson(t)", 2, "2.410191166925046"),
        ("pmf(0: 1-t, 2: t/2, 10: t/2)", 1, "0.9791"),
        ("pmf(0: 1-t, 2: 0.15*t, 20: 0.85*t)", 1, "0.992192"),
        ("pmf(0: 1-t, 1: 0.15*t, 20: 0.85*t)", 2, "0.996732"),
    ] {
        let family = family(law, k, Play::Normal);
        for offset in (0..12).flat_map(|n| [1, -1].map(|sign| Rational::from((sign, 400 << n)))) {
            let t = rational(transition) + offset;
            let game = family.at(&Fast::from_rational(&t, 53));
            let Some((equation, root)) = game.march(game.chain(&game.floor().lower()), 70.0) else {
                refused += 1;
                continue;
            };
            let first = &fine_survey(&family, &t).fixed[0];
            assert!(holds(&root.range, &first.x), "{law} at {t}");
            assert_eq!(
                matches!(equation, Equation::Centre),
                first.centre,
                "{law} at {t}"
            );
            reached += 1;
        }
    }
    assert!(reached > 10 && refused > 10, "{reached}, {refused}");
}

#[test]
fn derivatives_in_the_parameter_are_limits_of_differences() {
    let (shape, step) = (Shape::scalar().extend(1, 2), number::<Big>("1e-40", FINE));
    for case in cases(&[2]) {
        let t = number::<Big>(case.t, FINE);
        let roots = |t: &Big| {
            let game = case.family.at(t);
            let (centre, least) = with_effort(|effort| (game.centre(effort), game.least(effort)));
            let pivot = game.law_at_centre(&centre).pivot;
            (centre, least, pivot)
        };
        let [below, at, above] = [t.sub(&step), t.clone(), t.add(&step)].map(|t| roots(&t));
        let moving = case.family.at(&Jet::constant(t).perturbed(shape, 0));
        let centre = moving.centre_jet(&at.0, shape);
        let pivot = moving.pivot_at_centre(&centre, shape, &|matrix, _| matrix.rate());
        for (jet, [a, b, c]) in [
            (centre, [&below.0, &at.0, &above.0]),
            (pivot, [&below.2, &at.2, &above.2]),
            (
                moving.loss_jet(&at.1, shape),
                [&below.1.loss, &at.1.loss, &above.1.loss],
            ),
        ] {
            let first = c.sub(a).div(&step.add(&step));
            let second = c.add(a).sub(&b.add(b)).div(&step.add(&step).mul(&step));
            for (i, difference) in [(1, first), (2, second)] {
                assert_near(
                    &jet.coefficient(i).sub(&difference),
                    num_bigfloat::ZERO,
                    50,
                    &case,
                );
            }
        }
    }
}

#[test]
fn the_centre_of_a_binomial_law_is_found_however_its_parameter_rounds() {
    let family = family("binomial(30, t)", 5, Play::Misere);
    for bits in 40..130 {
        let game = family.at(&number::<Big>("0.06540052525821641134887787902546", bits));
        let centre = with_boxes(1000, false, |effort| game.centre(effort));
        assert!(centre.accuracy() > f64::from(bits - 16), "{bits}");
    }
}
