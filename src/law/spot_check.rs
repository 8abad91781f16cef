//! Looks for a proof that an expression is not a generating function. Finding none proves nothing.

use rug::Rational;

use super::ARGUMENT;
use super::validity::invalid;
use crate::Result;
use crate::arith::{Big, Enclosure, Jet, Real, Shape};
use crate::expr::{Elementary, Expr, evaluate};

/// Points of expansion, in sixteenths.
const POINTS: [u32; 4] = [0, 5, 11, 15];
const ORDER: usize = 12;

/// An error if `g` is proved not to be a generating function, for all values in `scope`.
pub fn refute(g: &Expr, scope: &Elementary<Big>) -> Result<()> {
    for sixteenths in POINTS {
        let point = Rational::from((sixteenths, 16));
        let series = series(g, scope, &point)?;
        let point = Expr::Number(point);
        if let Some(n) = (0..=ORDER).find(|n| series.coefficient(*n).is_negative()) {
            return Err(invalid(format!(
                "its Taylor coefficient of order {n} at s = {point} is negative, \
                 and a generating function has none that is"
            )));
        }
        if series.base().complement().is_negative() {
            return Err(invalid(format!(
                "G({point}) is above 1, and a generating function rises to G(1) = 1"
            )));
        }
    }
    refute_total(g, scope)
}

/// The test of G(1) = 1. A formula may be 0/0 there, as (1 - s^3)/(3 - 3*s) is, and that passes.
fn refute_total(g: &Expr, scope: &Elementary<Big>) -> Result<()> {
    let total = g.substitute(&|name| (name == ARGUMENT).then(|| 1.into()));
    let total = total.folded();
    let differs = match total.rational() {
        Some(total) => total != 1,
        None => evaluate(&total, scope).is_ok_and(|total| total.complement().is_nonzero()),
    };
    match differs {
        true => Err(invalid(format!(
            "G(1) is {}, and must be 1: divide by that",
            total.brief()
        ))),
        false => Ok(()),
    }
}

fn series(g: &Expr, scope: &Elementary<Big>, point: &Rational) -> Result<Jet<Big>> {
    let (bits, shape) = (scope.bits, Shape::scalar().extend(1, ORDER));
    let s = Jet::constant(Big::around(point, bits)).perturbed(shape, 0);
    let constants = scope.values.iter().cloned();
    let constants = constants.map(|(name, value)| (name, Jet::constant(value)));
    let values = &constants.chain([(ARGUMENT.into(), s)]).collect::<Vec<_>>();
    evaluate(g, &Elementary { bits, values })
}
