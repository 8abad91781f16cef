//! Surveys of random expressions with poles, kinks and edges, against plain MPFR at single points.

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use rug::ops::Pow;
use rug::{Float, Rational};

use super::patch::Patch;
use super::subject::Function;
use super::survey::Survey;
use crate::kernel::arith::{Big, Fast};
use crate::kernel::expr::{self, Claim, Declaration, Expr, Operator};
use crate::kernel::law::Law;
use crate::kernel::proof::claim::{Signs, Statement};
use crate::kernel::{Precision, Result};

const BITS: u32 = 600;

/// The value at `x`, or NaN where there is none. Also NaN where rounding could hide that.
fn value(expr: &Expr, x: &Float) -> Float {
    let nan = || Float::with_val(BITS, f64::NAN);
    let parts = Vec::from_iter(expr.children().map(|child| value(child, x)));
    if parts.iter().any(|part| !part.is_finite()) {
        return nan();
    }
    let part = |i: usize| parts[i].clone();
    let result = match expr {
        Expr::Number(q) => return Float::with_val(BITS, q),
        Expr::Neg(_) => -part(0),
        Expr::Binary(Operator::Add, ..) => part(0) + part(1),
        Expr::Binary(Operator::Sub, ..) => part(0) - part(1),
        Expr::Binary(Operator::Mul, ..) => part(0) * part(1),
        Expr::Binary(Operator::Div, ..) => part(0) / part(1),
        Expr::Binary(Operator::Pow, _, y)
            if y.rational().is_none() && parts[0] <= 0 && (parts[0] < 0 || parts[1] <= 0) =>
        {
            nan()
        }
        Expr::Binary(Operator::Pow, ..) => part(0).pow(part(1)),
        Expr::Call(expr::Function::Exp, _) if parts[0] < -1e6 => nan(),
        Expr::Call(expr::Function::Exp, _) => part(0).exp(),
        Expr::Call(expr::Function::Log, _) => part(0).ln(),
        Expr::Call(expr::Function::Sqrt, _) => part(0).sqrt(),
        Expr::Call(expr::Function::Abs, _) => part(0).abs(),
        Expr::Call(expr::Function::Min, _) => part(0).min(&parts[1]),
        Expr::Call(expr::Function::Max, _) => part(0).max(&parts[1]),
        _ => return x.clone(),
    };
    let is_moderate = |y: &Float| y.get_exp().is_none_or(|exponent| exponent.abs() < 100);
    if result.is_finite() && is_moderate(&result) {
        result
    } else {
        nan()
    }
}

fn expressions() -> impl Strategy<Value = Expr> {
    use expr::Function::{Abs, Exp, Log, Max, Min, Sqrt};
    let halves = || (-4..=4).prop_map(|n: i32| Expr::from(Rational::from((n, 2))));
    let leaf = prop_oneof![3 => Just(Expr::variable("x")), 1 => halves()];
    leaf.prop_recursive(4, 14, 2, move |inner| {
        let operator = prop::sample::select(vec![Operator::Add, Operator::Sub, Operator::Mul, Operator::Div, Operator::Pow]);
        let (unary, binary) = (prop::sample::select(vec![Exp, Log, Log, Sqrt, Abs]), prop::sample::select(vec![Min, Max]));
        prop_oneof![
            5 => (operator, inner.clone(), inner.clone()).prop_map(|(operator, x, y)| Expr::binary(operator, x, y)),
            2 => (inner.clone(), halves()).prop_map(|(x, p)| x.pow(p)),
            4 => (unary, inner.clone()).prop_map(|(f, x)| Expr::Call(f, vec![x])),
            1 => (binary, inner.clone(), inner.clone()).prop_map(|(f, x, y)| Expr::Call(f, vec![x, y])),
            1 => (inner.clone(), inner.clone()).prop_map(|(x, y)| x.clone() * Expr::Call(Log, vec![x * y])),
            1 => inner.prop_map(|x| -x),
        ]
    })
}

fn survey(expr: &Expr, [from, to]: [Rational; 2], bits: u32) -> Result<Survey> {
    let range = Declaration::Range {
        name: "x".into(),
        from: from.into(),
        to: Some(to.into()),
    };
    let statement = Statement::new(
        &Law::from_canonical("poisson(1)")?,
        &Claim::about(expr.clone()),
        &[range],
        Vec::new(),
    )?;
    let function = Function::on_ranges(&statement, expr.clone());
    let patch: Patch = function.domain();
    Precision::up_to(bits).with_effort(|effort| match bits {
        53 => function.survey::<Fast>(&patch, (&[0], 3), bits, [effort; 2]),
        _ => function.survey::<Big>(&patch, (&[0], 3), bits, [effort; 2]),
    })
}

#[test]
fn bounds_and_trends_hold_at_every_point_with_a_value() {
    let config = ProptestConfig {
        cases: 6000,
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let (one_sided, steep) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let cases = (
        expressions(),
        -2..=2,
        -8..=2,
        0..3,
        prop::sample::select(vec![53, 3, 12, 64]),
    );
    let checked = runner.run(
        &cases,
        |(expr, centre, size, side, bits): (_, i32, i32, i32, _)| {
            let width = Rational::from(1) << size;
            let from: Rational = Rational::from((centre, 2)) - width.clone() * side / 2_u32;
            let Ok(survey) = survey(&expr, [from.clone(), from.clone() + &width], bits) else {
                return Ok(());
            };
            let shares = [
                0.0,
                1e-9,
                0.01,
                0.25,
                0.499,
                0.5,
                0.501,
                0.8,
                1.0 - 1e-9,
                1.0,
            ];
            let points = shares.map(|share| Float::with_val(BITS, &width) * share + &from);
            let values = Vec::from_iter(
                points
                    .iter()
                    .map(|x| value(&expr, x))
                    .filter(Float::is_finite),
            );
            prop_assert!(
                survey.void.is_none() || values.is_empty(),
                "{expr} has a value"
            );
            let slack = Rational::from(1) >> 300_u32;
            for y in values.iter().filter_map(Float::to_rational) {
                let is_outside = survey.is_at_most(&(y.clone() - &slack))
                    || survey.is_at_least(&(y.clone() + &slack));
                prop_assert!(!is_outside, "{expr} misses {}", y.to_f64());
                prop_assert!(
                    y != 0 || !survey.signs().is_within(Signs::NONZERO),
                    "{expr} is 0"
                );
            }
            if let Some(rises) = survey.trends[0] {
                let is_ordered = |a: &Float, b: &Float| {
                    (if rises { a.clone() - b } else { b.clone() - a }) < slack
                };
                prop_assert!(values.is_sorted_by(is_ordered), "{expr} has no trend");
                steep.set(steep.get() + u32::from(!survey.is_smooth && values.len() > 1));
            }
            one_sided.set(
                one_sided.get()
                    + u32::from(
                        !survey.counts && survey.signs() != Signs::ANY && !values.is_empty(),
                    ),
            );
            Ok(())
        },
    );
    checked.unwrap();
    assert!(
        one_sided.get() > 300 && steep.get() > 300,
        "{one_sided:?} {steep:?}"
    );
}
