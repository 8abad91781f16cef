//! Jets and duals against derivatives in closed form.

use rug::Float;
use rug::ops::Pow;

use super::{Sampler, assert_tight, holds, holds_rounded, on_every_tier, point};
use crate::kernel::arith::dual::Dual;
use crate::kernel::arith::jet::Jet;
use crate::kernel::arith::real::{Enclosure, Real, Signed};
use crate::kernel::arith::shape::Shape;
use crate::kernel::arith::tiers::{Big, Double, Fast};

const FUNCTIONS: usize = 9;

fn exact(x: f64) -> Float {
    Float::with_val(2000, x)
}

fn factorial(n: usize) -> Float {
    Float::with_val(2000, Float::factorial(n as u32))
}

fn function<R: Real>(which: usize, x: &R) -> R {
    match which {
        0 => x.exp(),
        1 => x.neg().expm1(),
        2 => x.ln(),
        3 => x.ln1p(),
        4 => x.sqrt(),
        5 => x.int(1).div(&x.complement()),
        6 => x.powi(9),
        7 => x.pow(&x.int(-5).div(&x.int(2))),
        _ => x.exp_moment(0).mul(x),
    }
}

/// The nth derivative of `function`.
fn derivative(which: usize, x: &Float, n: usize) -> Float {
    let power = |x: Float, p: f64, n: usize| {
        (0..n).fold(x.pow(p - n as f64), |product, i| product * (p - i as f64))
    };
    let (x, sign) = (x.clone(), (-1_i32).pow(n as u32));
    match (which, n) {
        (1, 0) => (-x).exp_m1(),
        (1, _) => (-x).exp() * sign,
        (2, 0) => x.ln(),
        (2, _) => power(x, -1.0, n - 1),
        (3, 0) => x.ln_1p(),
        (3, _) => power(x + 1, -1.0, n - 1),
        (4, _) => power(x, 0.5, n),
        (5, _) => power(1 - x, -1.0, n) * sign,
        (6, _) => power(x, 9.0, n),
        (7, _) => power(x, -2.5, n),
        (8, 0) => x.exp_m1(),
        _ => x.exp(),
    }
}

fn variable<T: Enclosure>(x: T, shape: &'static Shape, index: usize) -> Jet<T> {
    Jet::constant(x).perturbed(shape, index)
}

#[test]
fn derivatives_in_one_variable_are_tight() {
    fn check<T: Enclosure>(bits: u32) {
        let (a, shape) = (exact(0.3), Shape::scalar().extend(1, 6));
        let (x, good) = (point::<T>(&a, bits), bits as i32 - 22);
        for which in 0..FUNCTIONS {
            let jet = function(which, &variable(x.clone(), shape, 0));
            for n in 0..=6 {
                assert_tight(
                    jet.derivative(shape, n).base(),
                    &derivative(which, &a, n),
                    good,
                );
            }
            let dual = function(which, &Dual::variable(&Dual::variable(&x)));
            for (n, found) in [dual.value.value, dual.slope.value, dual.slope.slope]
                .iter()
                .enumerate()
            {
                assert_tight(found, &derivative(which, &a, n), good);
            }
        }
    }
    check::<Fast>(53);
    check::<Double>(106);
    check::<Big>(200);
}

#[test]
fn derivatives_on_a_box_hold_those_at_its_points() {
    fn check<T: Enclosure>(bits: u32, _: u32) {
        let (points, shape) = ([0.25, 0.3, 0.375].map(exact), Shape::scalar().extend(1, 3));
        let x = point::<T>(&points[0], bits).hull(&point(&points[2], bits));
        for which in 0..FUNCTIONS {
            let jet = function(which, &variable(x.clone(), shape, 0));
            let dual = function(which, &Dual::variable(&x));
            assert!(bits < 8 || (jet.coefficient(3).is_known() && dual.slope.is_known()));
            for a in &points {
                assert!(holds(&dual.slope, &derivative(which, a, 1)));
                assert!(holds(
                    jet.derivative(shape, 3).base(),
                    &derivative(which, a, 3)
                ));
            }
        }
    }
    on_every_tier!(check, 0);
}

/// The coefficient of sⁱ tʲ uˡ in f(a + s + 2t + 3u) is f⁽ⁱ⁺ʲ⁺ˡ⁾(a) 2ʲ 3ˡ / (i! j! l!).
#[test]
fn mixed_derivatives_in_grouped_and_nested_shapes() {
    let a = exact(0.3);
    let (x, inner) = (point::<Big>(&a, 200), Shape::scalar().extend(2, 3));
    for outer in [0, 1, 2].map(|order| inner.extend(1, order)) {
        let change = |shape, index, n| variable(x.int(0), shape, index).scaled(&x.int(n));
        let sum = variable(x.clone(), inner, 0)
            .add(&change(inner, 1, 2))
            .add(&change(outer, 0, 3));
        for which in 0..FUNCTIONS {
            let jet = function(which, &sum);
            for entry in 0..outer.len() {
                let (powers, l) = (&inner.monomials()[entry % inner.len()], entry / inner.len());
                let (i, j) = (powers[0], powers[1]);
                let weight = exact(2.0).pow(j as u32) * exact(3.0).pow(l as u32);
                let weight = weight / factorial(i) / factorial(j) / factorial(l);
                let value = derivative(which, &a, i + j + l) * weight;
                assert_tight(&jet.coefficient(entry), &value, 160);
            }
        }
    }
}

#[test]
fn operands_of_different_shapes_act_as_if_padded() {
    let inner = Shape::scalar().extend(1, 2);
    let outer = inner.extend(2, 2);
    let number = |x| point::<Big>(&exact(x), 200);
    let small = variable(number(0.3), inner, 0).exp();
    let large = small
        .perturbed(outer, 0)
        .ln()
        .mul(&variable(number(0.7), outer, 1));
    let jets = [Jet::constant(number(1.5)), small, large];
    for operation in [Jet::add, Jet::sub, Jet::mul, Jet::div] {
        for (x, y) in jets.iter().flat_map(|x| jets.iter().map(move |y| (x, y))) {
            let (mixed, padded) = (
                operation(x, y),
                operation(&x.padded(outer), &y.padded(outer)),
            );
            for entry in 0..outer.len() {
                let gap = mixed.coefficient(entry).sub(&padded.coefficient(entry));
                assert!(!gap.is_nonzero() && gap.log_magnitude() < -170.0);
            }
        }
    }
}

#[test]
fn what_does_not_exist_is_unknown() {
    let shape = Shape::scalar().extend(1, 2);
    let known = |jet: Jet<Fast>| [0, 1, 2].map(|n| jet.derivative(shape, n).base().is_known());
    let (zero, negative) = (Fast::point(0.0), Fast::point(-2.0));
    let (at_zero, at_negative) = (variable(zero, shape, 0), variable(negative, shape, 0));
    assert_eq!(known(at_zero.sqrt()), [true, false, false]);
    assert_eq!(
        known(at_zero.pow(&Jet::constant(Fast::point(0.5)))),
        [true, false, false]
    );
    assert_eq!(known(at_zero.int(1).div(&at_zero)), [false; 3]);
    assert_eq!(known(at_zero.add(&at_zero.int(-1).ln())), [false; 3]);
    for which in [2, 3, 4, 7] {
        assert_eq!(known(function(which, &at_negative)), [false; 3]);
        assert!(!function(which, &Dual::variable(&negative)).slope.is_known());
    }
    assert!(!Dual::variable(&zero).sqrt().slope.is_known());
    assert!(!at_zero.exp().derivative(shape, 3).base().is_known());
}

#[test]
fn products_hold_at_coefficients_of_every_size() {
    fn check<T: Enclosure>(bits: u32, rounds: u32) {
        let (mut sampler, shape) = (Sampler(bits.into()), Shape::scalar().extend(1, 2));
        for _ in 0..rounds {
            let mut sample = || {
                let mut jet = variable(point::<T>(&exact(0.0), bits), shape, 0);
                let members = [0, 1, 2].map(|entry| {
                    let (coefficient, mut members) = sampler.enclosure(bits);
                    jet.set_coefficient(entry, coefficient);
                    members.swap_remove(sampler.next() as usize % members.len())
                });
                (jet, members)
            };
            let ((x, a), (y, b)) = (sample(), sample());
            // MPFR's dot product does not support terms past its range.
            if a.iter()
                .chain(&b)
                .all(|c| c.get_exp().unwrap_or(0).abs() < 1 << 20)
            {
                let dot = |bits, round| {
                    Float::with_val_round(bits, Float::dot(a.iter().zip(b.iter().rev())), round).0
                };
                assert!(holds_rounded(&x.mul(&y).coefficient(2), dot), "{x:?} {y:?}");
            }
        }
    }
    on_every_tier!(check, 10_000);
}
