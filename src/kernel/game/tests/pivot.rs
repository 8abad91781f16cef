//! The checks of Lemmas 30 and 31 against bad proposals and starved precision.

use super::*;
use crate::kernel::game::{Phase, Renewal};

/// For the slopes 3, 1 and 1/2.
fn renewal(bits: u32) -> Renewal<Big> {
    let numbers = |texts: &[&str]| Vec::from_iter(texts.iter().map(|x| number::<Big>(x, bits)));
    Renewal::new(numbers(&["3", "1", "0.5"]), &numbers(&["2", "0.5"]))
}

#[test]
fn any_positive_proposal_gives_true_bounds_and_another_gives_none() {
    let (fine, matrix) = (renewal(FINE).rate(), renewal(64));
    let sizes = ["1e-30", "0.3", "1", "7", "1e20"].map(|x| number::<Big>(x, 64));
    for (power, x) in sizes
        .iter()
        .flat_map(|power| sizes.iter().map(move |x| (power, x)))
    {
        for place in 0..3 {
            let mut v = vec![x.int(1); 3];
            v[place] = x.clone();
            let bounds = matrix.bounds(power, &v);
            assert!(
                bounds.is_known() && holds(&bounds, &fine),
                "{power:?}, {v:?}"
            );
            v[place] = x.neg();
            assert!(!matrix.bounds(power, &v).is_known());
        }
        assert!(!matrix.bounds(&power.neg(), &sizes[..3]).is_known());
    }
}

#[test]
fn the_slack_has_the_sign_of_the_distance_on_either_side_of_its_poles() {
    let (fine, matrix, mut stopped) = (renewal(FINE).rate(), renewal(64), 0);
    for r in (1..300).map(|n| Big::around(&Rational::from((n, 97)), 64)) {
        let slack = matrix.slack(&r);
        assert!(slack.value.mul(&r.sub(&fine)).is_positive(), "{r:?}");
        assert_eq!(matrix.slope(&r).is_known(), slack.is_smooth);
        stopped += usize::from(!slack.is_smooth);
    }
    assert!(stopped > 10);
}

#[test]
fn a_starved_rate_away_from_the_centre_holds_the_fine_one() {
    let mut known = 0;
    for case in cases(&[1, 3]) {
        let game = case.game::<Big>(FINE);
        let least = with_effort(|effort| game.least(effort));
        if least.phase != Phase::Draws {
            continue;
        }
        let fine = game.law_with_draws(&least.loss).pivot;
        for bits in [3, 7, 12, 20, 33, 54] {
            let coarse = case
                .game::<Big>(bits)
                .law_with_draws(&least.loss.convert(bits));
            assert!(holds(&coarse.pivot, &fine), "{case}, {bits} bits");
            known += usize::from(coarse.pivot.is_known());
        }
    }
    assert!(known > 80, "only {known} are known");
}
