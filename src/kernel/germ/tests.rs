//! Germs against MPFR, at points just above Λ and far beyond it.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rug::{Float, Rational};

use super::{Factor, Germ, Monomial};
use crate::kernel::Precision;
use crate::kernel::arith::{Big, Enclosure, Real, Signed};
use crate::kernel::ends::{Approach, Stretch};
use crate::kernel::expr::{Binding, Declaration, Expr, Grammar, Names};
use crate::kernel::game::Side;
use crate::kernel::law::Law;
use crate::kernel::quantity::{Evaluator, Scene};

/// Enough to see a rest of the order e^(-6λ) at λ = 200.
const BITS: u32 = 2560;

fn monomial_at(monomial: &Monomial, z: &Big) -> Big {
    let exponent = monomial.factors().fold(z.int(0), |sum, (factor, q)| {
        let level = match factor {
            Factor::Power(logs) => (0..=logs).fold(z.clone(), |x, _| x.ln()),
            Factor::Exponential(inner) => monomial_at(&inner, z),
        };
        sum.add(&level.mul(&q.enclose(BITS)))
    });
    exponent.exp()
}

fn germ_at(germ: &Germ, z: &Big) -> Big {
    let terms = germ.terms().iter().map(|(m, q)| (m, q.enclose(BITS)));
    let all = terms.chain(germ.rest().map(|(m, range)| (m, range.clone())));
    all.fold(z.int(0), |sum, (m, q)| sum.add(&monomial_at(m, z).mul(&q)))
}

/// The germ of `text` in t from `start` on, with exactly so many `terms`. `None` if it is unknown.
fn germ(
    law: &Law,
    text: &str,
    approach: &Approach,
    (start, terms, bits): (u32, usize, u32),
) -> Option<Germ> {
    let expr = Grammar::read_among(Names::of_variables(&|_| false), text, Grammar::sum).unwrap();
    let range = [Declaration::Range {
        name: "t".into(),
        from: 0.into(),
        to: None,
    }];
    let stretch = Stretch {
        terms,
        bits,
        ..approach.from(Big::around(start, 64))
    };
    let germ = stretch.expand(&Scene::new(law, &range, Vec::new(), [&expr]), |germs| {
        (germs.terms() == terms).then(|| germs.germ(&expr).ok())?
    });
    germ.filter(Germ::is_known)
}

/// The plain enclosure at one point.
fn value(law: &Law, text: &str, t: Expr) -> Big {
    let expr = Grammar::read_among(Names::of_variables(&|_| false), text, Grammar::sum).unwrap();
    let variables = [Declaration::Value(Binding {
        name: "t".into(),
        value: t,
    })];
    let scene = Scene::new(law, &variables, Vec::new(), [&expr]);
    let value = Precision::strict(BITS)
        .with_effort(|effort| Evaluator::at_point(&scene, BITS, effort)?.value(&expr));
    value.unwrap()
}

fn approach(point: Option<i32>, side: Side) -> Approach {
    let (variable, point) = ("t".into(), point.map(Expr::from));
    Approach {
        variable,
        point,
        side,
    }
}

/// Asserts that the germ holds the value at Λ times each of the `factors`. False if there is no germ.
#[track_caller]
fn holds(
    law: &str,
    text: &str,
    approach: &Approach,
    size: (u32, usize, u32),
    factors: &[Rational],
) -> bool {
    let law = &Law::from_canonical(law).unwrap();
    let Some(germ) = germ(law, text, approach, size) else {
        return false;
    };
    for z in factors.iter().map(|factor| factor.clone() * size.0) {
        let (bounds, value) = (
            germ_at(&germ, &Big::around(&z, BITS)),
            value(law, text, approach.at(&z)),
        );
        assert!(
            bounds.intersect(&value).is_some(),
            "{text} at z = {z}, {size:?}: {germ:?}"
        );
    }
    true
}

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Expressions that are positive for t > 0.
fn positive() -> impl Strategy<Value = String> {
    let leaves = [
        "t",
        "1/t",
        "2",
        "1/3",
        "pi",
        "t^2",
        "sqrt(t)",
        "exp(-t)",
        "log(1 + t)",
        "2^(1/t)",
    ];
    prop::sample::select(leaves.to_vec())
        .prop_map(String::from)
        .prop_recursive(3, 12, 2, |inner| {
            let forms = [
                "(A + B)",
                "(A)*(B)",
                "(A)/(B)",
                "log(1 + A)",
                "(A)^(3/2)",
                "exp(-1/(1 + A))",
                "max(A, B)",
                "(1 + A)^(1/(1 + B))",
            ];
            (prop::sample::select(forms.to_vec()), inner.clone(), inner)
                .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
        })
}

/// 1, a little more, and up to `most`.
fn factors(most: u32) -> impl Strategy<Value = Vec<Rational>> {
    (1..1000_u32, 2..most).prop_map(|(near, far)| {
        vec![
            1.into(),
            Rational::from((10_000 + near, 10_000)),
            far.into(),
        ]
    })
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn elementary_germs_hold_their_values(
        a in positive(), b in positive(), at_zero: bool, start in 2..60_u32, terms in 1..4_u32,
        bits in prop::sample::select(vec![16, 128]), factors in factors(3000),
    ) {
        let end = if at_zero { approach(Some(0), Side::Above) } else { approach(None, Side::Below) };
        holds("poisson(1)", &format!("{a} - ({b})"), &end, (start, 1 << terms, bits), &factors);
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn the_germs_of_the_game_hold_their_values(
        name in prop::sample::select(vec!["nl", "nw", "nd", "ml", "mw", "md", "c", "cm"]),
        k in 1..4_usize, is_slope: bool, point in prop::sample::select(vec![None, Some(0), Some(5)]),
        start in 20..50_u32, terms in 1..4_u32, factors in factors(5),
    ) {
        let text = if is_slope { format!("diff({name}_{k}, t)") } else { format!("{name}_{k}") };
        let end = approach(point, if point.is_some() { Side::Above } else { Side::Below });
        // The centre's series in log λ starts late, and a Taylor form needs a short stretch.
        let start = if point == Some(5) || point.is_none() && name.starts_with('c') { 10_000 * start } else { start };
        prop_assert!(holds("poisson(t)", &text, &end, (start, 1 << terms, 128), &factors) || terms == 1, "{text}");
    }
}

#[test]
fn the_germs_of_pivot_rates_hold_their_values() {
    let factors = [1, 2, 1000].map(Rational::from);
    let ends = [(None, 500_000), (Some(0), 200), (Some(5), 500_000)];
    for text in [
        "npivot_1",
        "mpivot_2",
        "npivot_3",
        "mpivot_4",
        "diff(npivot_2, t)",
        "diff(mpivot_3, t)",
    ] {
        for (point, start) in ends {
            let end = approach(
                point,
                if point.is_some() {
                    Side::Above
                } else {
                    Side::Below
                },
            );
            let known = [2, 4, 8]
                .map(|terms| holds("poisson(t)", text, &end, (start, terms, 128), &factors));
            assert!(known[2], "{text} at {point:?}");
        }
    }
}

#[test]
fn a_rest_is_bounded_where_it_peaks_after_the_start() {
    // t^10 e^-t is greatest at t = 10, where it is over 450 000, and it is 139 at the start.
    let (law, end) = (
        &Law::from_canonical("poisson(1)").unwrap(),
        &approach(None, Side::Below),
    );
    let range = germ(law, "1 + t^10*exp(-t)", end, (2, 2, 128))
        .unwrap()
        .range();
    let peak = Float::with_val(64, -10).exp() * 1e10 + 1;
    assert!(
        *range.ends().1 >= peak && *range.ends().1 < peak * 1.2,
        "{range:?}"
    );
}

#[test]
fn scales_beyond_powers_and_exponentials_are_ordered() {
    let (law, end) = (
        &Law::from_canonical("poisson(1)").unwrap(),
        &approach(None, Side::Below),
    );
    let ladder = [
        "log(log(t))",
        "log(t)",
        "t^3",
        "t^pi",
        "exp(sqrt(t))",
        "2^t",
        "exp(t)",
        "t^t",
        "exp(t^2)",
        "exp(exp(t))",
    ];
    for pair in ladder.windows(2) {
        let text = format!("{} - {}", pair[1], pair[0]);
        assert!(
            germ(law, &text, end, (100_000, 2, 128))
                .unwrap()
                .is_positive(),
            "{text}"
        );
    }
    // The first term has the other sign, but it does not yet outweigh the second.
    assert!(
        !germ(law, "2^t - t^1000", end, (1000, 2, 128))
            .unwrap()
            .is_nonzero()
    );
}
